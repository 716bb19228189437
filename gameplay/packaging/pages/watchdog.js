// Reports a failure if startup neither completes nor throws. It counts timer ticks, not elapsed
// time, because a preloaded ad may be frozen.
(() => {
  var remainingSeconds = 20;
  var timerId = setInterval(() => {
    if (window.playable || playableBridge.hasFailed) {
      clearInterval(timerId);
    } else if (!document.hidden && --remainingSeconds === 0) {
      playableBridge.reportFailure("the game did not start");
    }
  }, 1000);
})();
