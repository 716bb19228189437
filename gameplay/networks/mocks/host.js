// Records an ad's calls to its network's SDK, and lets a test simulate the network's app.
window.mockHost = ((settings) => {
  const INPUT_EVENT_PATTERN =
    /^(click|pointer(up|down)|mouse(up|down)|touch(start|end)|key(up|down))/;
  const parentWindow = parent === window ? null : parent;
  const { isShown, mraidVersion, storeArgument } = settings;
  const [hideEvent, showEvent] = settings.visibilityEvents;
  const host = { calls: [], prematureCalls: [], isShown, mraidVersion, recordCall };

  function recordCall(name, args) {
    const call = {
      name,
      text: `${name}(${args.map((value) => JSON.stringify(value)).join(", ")})`,
      isStoreCall:
        settings.storeFunctions.includes(name) && (!storeArgument || args[0] === storeArgument),
      isInGesture: Boolean(window.event?.isTrusted && INPUT_EVENT_PATTERN.test(window.event.type)),
      timestamp: performance.now(),
    };
    host.calls.push(call);
    parentWindow?.postMessage({ mockCall: call }, "*");
    if (name === settings.readyFunction && host.isShown) setTimeout(callStartHook);
  }

  function callStartHook() {
    if (settings.hooks.length) window[settings.hooks[0]]?.();
  }

  /** `name` is a global function's, or has the form "object.method". */
  function installStub(name) {
    const [globalName, methodName] = name.split(".");
    const stub = (...args) => recordCall(name, args);
    if (!methodName) {
      window[globalName] = stub;
    } else if (globalName === "mraid") {
      host.mraid[methodName] = stub;
    } else {
      window[globalName] ??= {};
      window[globalName][methodName] = stub;
    }
  }

  // A network with no visibility API of its own hides the whole document.
  function setDocumentHidden(isHidden) {
    Object.defineProperties(document, {
      hidden: { value: isHidden, configurable: true },
      visibilityState: { value: isHidden ? "hidden" : "visible", configurable: true },
    });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }

  host.setShown = (isShown) => {
    host.isShown = isShown;
    if (settings.hasMraid) host.sendViewable();
    else if (hideEvent) dispatchEvent(new Event(isShown ? showEvent : hideEvent));
    else setDocumentHidden(!isShown);
    if (isShown && host.calls.some((call) => call.name === settings.readyFunction)) callStartHook();
  };

  // MRAID 3 notifies the ad of a mute. Otherwise the device mutes its output, with no notification.
  host.setMuted = (isMuted) => {
    if (settings.hasMraid && mraidVersion >= 3) host.sendVolume(isMuted ? 0 : 100);
    else host.setOutputMuted(isMuted);
  };

  // A network's own mock may override this before `start` is called.
  host.installStubs = () => settings.sdkFunctions.forEach(installStub);
  host.finishLoading = () => (settings.hasMraid ? host.sendReady() : host.installStubs());
  host.start = () => {
    if (settings.hasMraid || !settings.isLate) host.installStubs();
    if (settings.hasMraid && !settings.isLate) addEventListener("load", host.finishLoading);
  };

  // Messages to the parent, pop-ups and link clicks are recorded instead of performed.
  window.parent = { postMessage: (...args) => recordCall("parent.postMessage", args) };
  window.open = (url) => recordCall("open", [String(url)]);
  HTMLAnchorElement.prototype.click = function () {
    recordCall("open", [this.href]);
  };
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]:not([href^='#'], [href^='javascript:'])");
    if (!link || event.defaultPrevented) return;
    event.preventDefault();
    link.click();
  });

  addEventListener("message", ({ source, data }) => {
    if (source !== parentWindow || !data?.mockState) return;
    if (data.mockState.isShown !== host.isShown) host.setShown(data.mockState.isShown);
    host.setMuted(data.mockState.isMuted);
  });

  if (settings.hasMraid) host.mraid = {};
  else if (!isShown && !hideEvent) setDocumentHidden(true);
  else if (!isShown) addEventListener("DOMContentLoaded", () => host.setShown(host.isShown));
  return host;
})($settings);
