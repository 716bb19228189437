// Tapjoy is notified once that play has ended. It may request a skip to the ad's end card, or
// disable that end card in favour of its own.
((bridge) => {
  var hasEnded;

  function callWhenLoaded(callback) {
    bridge.enqueueCall(() => window.TJ_API, callback);
  }

  callWhenLoaded(() => window.TJ_API.setPlayableAPI({ skipAd: bridge.requestSkip }));
  bridge.hasEndCard = () => window.TJ_API?.directives?.showEndCard !== false;
  bridge.onsignal = (event) => {
    if (event !== "end" || hasEnded) return;
    hasEnded = true;
    callWhenLoaded(() => window.TJ_API.objectiveComplete());
    callWhenLoaded(() => window.TJ_API.gameplayFinished());
  };
})(playableBridge);
