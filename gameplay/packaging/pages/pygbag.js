// Adapts the page to pygbag's loader. It runs before the loader.
((bridge, config) => {
  var progressBar = document.getElementById("progress");
  var isReady = false;

  // The loader parses the query string and the fragment as a command line, which can name code to run.
  if (location.search || location.hash) history.replaceState(null, "", location.pathname);

  // The loader resets and hides the bar after the runtime's download, although more downloads follow.
  new MutationObserver(() => {
    if (!progressBar.hidden) return;
    progressBar.hidden = false;
    progressBar.removeAttribute("value");
  }).observe(progressBar, { attributeFilter: ["hidden"] });

  var originalOnSignal = bridge.onsignal;
  bridge.onsignal = (event) => {
    if (event === "ready") {
      isReady = true;
      progressBar.style.display = "none";
    }
    originalOnSignal(event);
  };
  if (bridge.hasFailed) progressBar.style.display = "none";

  // Propagation is stopped because the loader's own listeners call `alert` for each error.
  function handleError(event) {
    var error = event.error || event.reason;
    var isLoadError = !isReady && (event.target === window || event.target.tagName === "SCRIPT");
    var isDomException = error instanceof DOMException; // such as audio blocked before a gesture
    var isCrash = window.WebAssembly && error instanceof WebAssembly.RuntimeError;
    event.stopImmediatePropagation();
    if (isCrash || (isLoadError && !isDomException)) {
      bridge.reportFailure(error || "pygbag could not be loaded");
    }
  }
  addEventListener("error", handleError, true);
  addEventListener("unhandledrejection", handleError, true);

  // The loader only logs a failed download, and then waits indefinitely.
  var originalFetch = window.fetch;
  var cdnRootUrl = config.cdn.replace(/[^/]+\/$/, "");
  window.fetch = (resource, options) => {
    function handleFetchFailure() {
      if (!isReady && String(resource).indexOf(cdnRootUrl) === 0) {
        bridge.reportFailure(`failed to download ${resource}`);
      }
    }
    var responsePromise = originalFetch.call(window, resource, options);
    responsePromise.then((response) => {
      if (response.status >= 400) handleFetchFailure();
    }, handleFetchFailure);
    return responsePromise;
  };

  // SDL cancels every wheel event. In an iframe, it gets only pinch gestures, which set `ctrlKey`.
  function filterWheelEvent(event) {
    if (top !== window && !event.ctrlKey) event.stopPropagation();
  }
  addEventListener("wheel", filterWheelEvent, true);

  // Python does not run in a hidden tab, so it cannot pause SDL's audio itself.
  document.addEventListener("visibilitychange", () => {
    var audioContext = window.Module?.SDL2?.audioContext;
    audioContext?.[document.hidden ? "suspend" : "resume"]().catch(() => {});
  });
})(playableBridge, config);
