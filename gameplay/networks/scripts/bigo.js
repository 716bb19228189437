playableBridge.onsignal = (event) => {
  playableBridge.enqueueCall(
    () => window.BGY_MRAID,
    () => {
      if (event === "ready") window.BGY_MRAID.gameReady();
      if (event === "end") window.BGY_MRAID.gameEnd();
    },
  );
};
