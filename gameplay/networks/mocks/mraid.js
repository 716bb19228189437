// The subset of MRAID 2 and 3 that playables use. A test can simulate some SDKs by setting
// `mockHost.wrapsNumbers` (events pass an object) or `mockHost.startsExposed` (Prebid on Android).
((host) => {
  const listenersByEvent = {};
  const getViewportRect = () => ({ x: 0, y: 0, width: innerWidth, height: innerHeight });
  const noop = () => {};
  let state = "loading";

  // A call to one of these before the "ready" event is recorded in `host.prematureCalls`.
  const methodsRequiringReady = {
    isViewable: () => state !== "loading" && host.isShown,
    getPlacementType: () => "interstitial",
    getMaxSize: getViewportRect,
    getScreenSize: getViewportRect,
    getCurrentPosition: getViewportRect,
    getDefaultPosition: getViewportRect,
    getExpandProperties: getViewportRect,
    getOrientationProperties: () => ({ allowOrientationChange: true, forceOrientation: "none" }),
    supports: () => false,
    setOrientationProperties: noop,
    setExpandProperties: noop,
    useCustomClose: noop,
    expand: noop,
    resize: noop,
    close: noop,
    unload: noop,
  };
  for (const [name, method] of Object.entries(methodsRequiringReady)) {
    host.mraid[name] = () => {
      if (state === "loading") host.prematureCalls.push(`mraid.${name}()`);
      return method();
    };
  }
  Object.assign(host.mraid, {
    getVersion: () => `${host.mraidVersion}.0`,
    getState: () => state,
    addEventListener(event, listener) {
      listenersByEvent[event] ??= new Set();
      listenersByEvent[event].add(listener);
    },
    removeEventListener(event, listener) {
      listenersByEvent[event]?.delete(listener);
    },
  });

  function emitEvent(event, ...args) {
    for (const listener of [...(listenersByEvent[event] ?? [])]) listener(...args);
  }

  function setState(newState) {
    state = newState;
    emitEvent("stateChange", state);
  }

  function sendExposure(exposedPercentage) {
    if (host.mraidVersion < 3) return;
    const visibleRectangle = exposedPercentage ? getViewportRect() : null;
    const exposure = { exposedPercentage, visibleRectangle, occlusionRectangles: null };
    emitEvent("exposureChange", ...(host.wrapsNumbers ? [exposure] : Object.values(exposure)));
  }

  host.emitMraidEvent = emitEvent;
  host.sendViewable = () => {
    if (state === "loading") return;
    emitEvent("viewableChange", host.isShown);
    sendExposure(host.isShown ? 100 : 0);
  };
  host.sendVolume = (volumePercentage) =>
    emitEvent("audioVolumeChange", host.wrapsNumbers ? { volumePercentage } : volumePercentage);
  host.closeAd = () => setState("hidden");
  host.sendReady = () => {
    setState("default");
    emitEvent("ready");
    if (host.isShown) host.sendViewable();
    else if (host.startsExposed) sendExposure(100);
  };
  addEventListener("resize", () => emitEvent("sizeChange", innerWidth, innerHeight));
})(mockHost);
