// Mintegral shows its loading screen until `gameReady`, and calls `gameStart` when it removes it.
((bridge) => {
  var hasEnded;

  function callWhenDefined(globalName, callback) {
    bridge.enqueueCall(() => typeof window[globalName] === "function", callback);
  }

  bridge.setShown(false);
  window.gameStart = () => bridge.setShown(true);
  window.gameClose = () => bridge.setShown(false);
  bridge.onsignal = (event) => {
    if (event === "ready") {
      callWhenDefined("gameReady", () => window.gameReady());
    } else if (event === "end") {
      hasEnded = true;
      callWhenDefined("gameEnd", () => window.gameEnd());
    } else if (event === "retry" && hasEnded) {
      hasEnded = false;
      // Not every SDK defines `gameRetry`, so waiting for it could block the queue.
      callWhenDefined("gameEnd", () => {
        if (window.gameRetry) window.gameRetry();
      });
    }
  };
})(playableBridge);
