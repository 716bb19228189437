// A network's SDK may load after the ad. `enqueueCall(canRun, callback)` defers `callback` until
// `canRun()` is truthy, and runs the callbacks in FIFO order.
playableBridge.enqueueCall = (() => {
  var RETRY_INTERVAL_MS = 60;
  var pendingCalls = [];
  var retryTimerId;

  function flushCalls() {
    // The timer is set first, so that a callback that throws does not block those after it.
    clearTimeout(retryTimerId);
    if (pendingCalls.length) retryTimerId = setTimeout(flushCalls, RETRY_INTERVAL_MS);
    while (pendingCalls.length && pendingCalls[0].canRun()) pendingCalls.shift().callback();
  }

  return (canRun, callback) => {
    pendingCalls.push({ canRun: canRun, callback: callback });
    flushCalls();
  };
})();
