// Connects the game, on either host, to the page that embeds it. It is a separate ES5 script, so
// that it still runs in a browser that cannot parse the game's script.
// pygbag's stock template evaluates this file unbuilt, so it can have no build-time values.
window.playableBridge = (() => {
  var FALLBACK_TAP_DELAY_MS = 600; // a fallback card that interrupts play ignores taps for this long
  var DEFAULT_VIEWPORT_SIZE = [320, 480]; // a preloaded ad's viewport may be 0 by 0 until shown
  var MAX_CANVAS_PIXELS = 9e6; // a larger canvas costs memory for no visible gain
  // An iframe is in view when this fraction of it, or this many pixels, intersect the viewport.
  var MIN_INTERSECTION_RATIO = 0.3;
  var MIN_INTERSECTION_AREA = 300 * 250;
  var ENTER_KEY_CODE = 13;

  var ctaButton, safeAreaStyle, lastPressTarget, isPressIgnored, lastEvent;
  var isReady, hasSentImpression;
  var ignoreTapsUntil = 0;
  var isShown = true; // as reported by the ad network
  var isDocumentHidden = document.hidden;
  var isOutOfView = top !== window && Boolean(window.IntersectionObserver);
  var pendingEvents = []; // queued until the "impression" event has been sent

  var bridge = {
    // False pauses the clock, animation and audio. Loading and rendering do not depend on it.
    get isVisible() {
      return !bridge.hasFailed && isOnScreen();
    },
    isOnScreen: isOnScreen,
    isVisibilityConfirmed: false, // by MRAID or by a tap; until then `isShown` is only a default
    isSkipRequested: false, // the network has requested the end card
    isMuteRequested: false, // the network has requested a mute, which the player may undo
    isAudible: true,
    waitsForTap: false,
    hasFailed: false,
    hasEndCard: () => true, // overridden for a network that may show its own end card
    onchange: null, // set by the game's host; called when a flag or the viewport may have changed
    onfail: () => {}, // set by the fallback card
    onsignal: () => {}, // set by the network; receives the game's events, "impression" and "cta"
    openStore: () => {}, // set by the network
  };

  function hasViewportSize() {
    return innerWidth > 1 && innerHeight > 1;
  }

  function isOnScreen() {
    return isShown && !isDocumentHidden && !isOutOfView && hasViewportSize();
  }

  // An exception in the network's SDK must not stop the game.
  function notifyNetwork(event) {
    try {
      bridge.onsignal(event);
    } catch (error) {
      console.error(error);
    }
  }

  function flushPendingEvents() {
    if (isReady && !hasSentImpression && isOnScreen()) {
      hasSentImpression = true;
      notifyNetwork("impression");
    }
    while (hasSentImpression && pendingEvents.length) notifyNetwork(pendingEvents.shift());
  }

  function sendEvent(event) {
    lastEvent = event;
    if (event === "ready") {
      isReady = true;
      notifyNetwork(event);
    } else {
      pendingEvents.push(event);
    }
    flushPendingEvents();
  }

  function notifyChange() {
    flushPendingEvents();
    if (bridge.onchange) bridge.onchange();
  }

  bridge.setShown = (value) => {
    isShown = Boolean(value);
    notifyChange();
  };

  bridge.setAudible = (isAudible) => {
    bridge.isAudible = isAudible;
    notifyChange();
  };

  bridge.requestMute = () => {
    bridge.isMuteRequested = true;
    notifyChange();
  };

  bridge.requestSkip = () => {
    bridge.isSkipRequested = true;
    notifyChange();
  };

  bridge.appendElement = (tagName, cssText, parentElement) => {
    var element = document.createElement(tagName);
    element.style.cssText = cssText;
    return (parentElement || document.body).appendChild(element);
  };

  // Returns "width,height,pixelRatio,top,right,bottom,left", where the last four are safe-area
  // insets. It is a string because pygbag marshals only primitive values.
  bridge.measureViewport = () => {
    var sides = ["top", "right", "bottom", "left"];
    var padding = sides.map((side) => `env(safe-area-inset-${side})`).join(" ");
    safeAreaStyle ||= getComputedStyle(
      bridge.appendElement("div", `position:fixed;visibility:hidden;padding:${padding}`),
    );
    var size = hasViewportSize() ? [innerWidth, innerHeight] : DEFAULT_VIEWPORT_SIZE;
    var maxPixelRatio = Math.sqrt(MAX_CANVAS_PIXELS / (size[0] * size[1]));
    var pixelRatio = Math.min(window.devicePixelRatio || 1, maxPixelRatio);
    var insets = sides.map(
      (side) => parseFloat(safeAreaStyle.getPropertyValue(`padding-${side}`)) || 0,
    );
    flushPendingEvents(); // some webviews get their size without a resize event
    return size.concat(pixelRatio, insets).join();
  };

  // Opens the store synchronously in the click event, once per tap, independently of Python.
  bridge.bindCtaButton = (button) => {
    // A touch clicks the element under it at release, which may have appeared after the press.
    if (lastPressTarget !== button) isPressIgnored = true;
    button.style.webkitTapHighlightColor = "transparent";
    button.onkeydown = (event) => {
      if (event.repeat && event.keyCode === ENTER_KEY_CODE) event.preventDefault();
    };
    button.onclick = (event) => {
      if (event.isTrusted === false || (isPressIgnored && event.detail)) return;
      bridge.openStore();
      notifyNetwork("cta");
    };
  };

  // Centres a transparent button on `x`, `y`, over the install button that the game draws, to
  // receive its clicks. A `width` of 0 hides it.
  bridge.setCtaRect = (x, y, width, height, label) => {
    if (bridge.hasFailed) return;
    ctaButton ||= bridge.appendElement(
      "button",
      "position:fixed;z-index:9;padding:0;border:0;background:none;cursor:pointer",
    );
    ctaButton.setAttribute("aria-label", label);
    ctaButton.disabled = !width; // a hidden button keeps the focus until the next frame
    ctaButton.style.display = width ? "" : "none";
    ctaButton.style.left = `${x - width / 2}px`;
    ctaButton.style.top = `${y - height / 2}px`;
    ctaButton.style.width = `${width}px`;
    ctaButton.style.height = `${height}px`;
    bridge.bindCtaButton(ctaButton);
    if (!width) isPressIgnored = true;
  };

  // "cta" is dropped here because the button's click handler has already sent it.
  bridge.emitEvent = (event) => {
    if (event !== "cta" && !bridge.hasFailed) sendEvent(event);
  };

  bridge.reportFailure = (error) => {
    if (bridge.hasFailed) return;
    bridge.hasFailed = true;
    console[window.WebAssembly ? "error" : "warn"](error);
    if (ctaButton) document.body.removeChild(ctaButton);
    if (isReady || lastPressTarget) ignoreTapsUntil = performance.now() + FALLBACK_TAP_DELAY_MS;
    bridge.onfail();
    if (!isReady) sendEvent("ready");
    if (lastEvent !== "end") sendEvent("end");
  };

  // A trusted input event proves that the ad is visible, whatever the network has reported.
  function handlePress(event) {
    if (event.isTrusted === false) return;
    isPressIgnored = performance.now() < ignoreTapsUntil;
    lastPressTarget = event.target;
    bridge.isVisibilityConfirmed = true;
    if (isShown && !isDocumentHidden && !isOutOfView) return;
    isDocumentHidden = isOutOfView = false;
    bridge.setShown(true);
  }

  function handleIntersection(entries) {
    var entry = entries.pop();
    var area = entry.intersectionRect.width * entry.intersectionRect.height;
    isOutOfView = entry.intersectionRatio < MIN_INTERSECTION_RATIO && area < MIN_INTERSECTION_AREA;
    notifyChange();
  }

  var legacyPressEvent = "ontouchstart" in window ? "touchstart" : "mousedown";
  addEventListener(window.PointerEvent ? "pointerdown" : legacyPressEvent, handlePress, true);
  addEventListener("keydown", handlePress, true);
  addEventListener("resize", notifyChange);
  if (isOutOfView) {
    new IntersectionObserver(handleIntersection, {
      threshold: [0, 0.02, 0.05, 0.1, 0.2, MIN_INTERSECTION_RATIO],
    }).observe(document.documentElement);
  }
  document.addEventListener("visibilitychange", () => {
    isDocumentHidden = document.hidden;
    notifyChange();
  });

  return bridge;
})();
