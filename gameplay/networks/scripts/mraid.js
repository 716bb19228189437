// MRAID 2 and 3. Some SDKs declare `mraid` with `let`, so it is never read from `window`.
((bridge) => {
  var POLL_INTERVAL_MS = 200;
  var isListening, hasReportedVisibility, lastExposure;

  function reportVisibility(isShown) {
    hasReportedVisibility = true;
    bridge.isVisibilityConfirmed = true;
    bridge.setShown(isShown && isShown !== "false"); // some SDKs pass a string
  }

  function isViewable() {
    var value = mraid.isViewable ? mraid.isViewable() : true;
    return value && value !== "false" && mraid.getState() !== "hidden";
  }

  // Some SDKs wrap an event's number in an object, under `key`.
  function unwrapNumber(value, key) {
    return value && typeof value === "object" ? value[key] : value;
  }

  // Prebid reports 100% for an ad that is not yet viewable. So exposure shows the ad only if
  // `isViewable` agrees, or if it has risen from 0, since MRAID 3 SDKs may not update `isViewable`.
  function handleExposureChange(value) {
    var exposure = parseFloat(unwrapNumber(value, "exposedPercentage"));
    // biome-ignore lint/suspicious/noGlobalIsNan: ES5 has no Number.isNaN, and esbuild adds no polyfill
    if (isNaN(exposure)) return;
    if (exposure === 0 || lastExposure === 0 || isViewable()) reportVisibility(exposure > 0);
    lastExposure = exposure;
  }

  function addMraidListener(event, listener) {
    try {
      mraid.addEventListener(event, listener);
    } catch {
      // An MRAID 2 SDK may throw for an MRAID 3 event.
    }
  }

  function handleReady() {
    if (isListening) return;
    isListening = true;
    addMraidListener("viewableChange", reportVisibility);
    addMraidListener("exposureChange", handleExposureChange);
    addMraidListener("stateChange", (state) => {
      if (state !== "hidden") return;
      reportVisibility(false);
      bridge.emitEvent("close");
    });
    addMraidListener("sizeChange", () => {
      if (bridge.onchange) bridge.onchange();
    });
    addMraidListener("audioVolumeChange", (value) => {
      var volume = unwrapNumber(value, "volumePercentage");
      if (typeof volume === "number") bridge.setAudible(volume > 0); // null means unknown
    });
    pollViewability();
  }

  // The visibility event may have fired before the listener was added, or may never fire.
  function pollViewability() {
    if (hasReportedVisibility) return;
    if (isViewable()) reportVisibility(true);
    else setTimeout(pollViewability, POLL_INTERVAL_MS);
  }

  function pollReadyState() {
    if (mraid.getState() !== "loading") handleReady();
    else if (!isListening) setTimeout(pollReadyState, POLL_INTERVAL_MS);
  }

  // While `mraid` is undefined, as in an ordinary browser, the ad plays as visible.
  function connectToSdk() {
    if (typeof mraid === "undefined") return setTimeout(connectToSdk, POLL_INTERVAL_MS);
    bridge.setShown(false);
    addMraidListener("ready", handleReady);
    pollReadyState();
  }

  connectToSdk();
})(playableBridge);
