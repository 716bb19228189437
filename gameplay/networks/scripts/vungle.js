// Vungle may open the store on "complete". So it is sent at most once, only at the end of a game
// that the user played, and never just after a press of the install button, which sends "download".
((bridge) => {
  var CTA_COOLDOWN_MS = 1000;
  var RETRY_INTERVAL_MS = 200;
  var hasUserPlayed, hasSentComplete, isCtaPressed, hasRequestedMute;
  var lastCtaTime = -Infinity;

  function sendComplete() {
    if (hasSentComplete) return;
    var isInCooldown = isCtaPressed || performance.now() - lastCtaTime < CTA_COOLDOWN_MS;
    if (isInCooldown || !bridge.isOnScreen()) return setTimeout(sendComplete, RETRY_INTERVAL_MS);
    hasSentComplete = true;
    parent.postMessage("complete", "*");
  }

  function handlePress(event) {
    if (!event.isTrusted || event.key === "Tab") return;
    isCtaPressed = Boolean(event.target.closest("button"));
    if (!isCtaPressed) hasUserPlayed = true;
  }

  function handleRelease() {
    if (isCtaPressed) lastCtaTime = performance.now();
    isCtaPressed = false;
  }

  function applyStartMutedToken() {
    var startMuted = window.VungleHelper?.tokens?.START_MUTED;
    if (hasRequestedMute || !/^true$/i.test(startMuted)) return;
    hasRequestedMute = true; // only once, so that the player can unmute
    bridge.requestMute();
  }

  bridge.onsignal = (event) => {
    if (event === "cta") lastCtaTime = performance.now();
    if (event === "end" && hasUserPlayed) sendComplete();
  };
  ["pointerdown", "keydown"].forEach((type) => {
    addEventListener(type, handlePress, true);
  });
  ["pointerup", "pointercancel", "keyup", "blur"].forEach((type) => {
    addEventListener(type, handleRelease);
  });
  addEventListener("ad-event-pause", () => bridge.setShown(false));
  addEventListener("ad-event-resume", () => bridge.setShown(true));
  addEventListener("ad-event-init", applyStartMutedToken);
  applyStartMutedToken();
})(playableBridge);
