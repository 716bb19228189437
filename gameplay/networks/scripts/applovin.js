// AppLovin's analytics events. AppLovin requires an outcome for every started challenge, a retry
// only after a failure, and at least 50 ms between challenge events.
((bridge) => {
  var CHALLENGE_INTERVAL_MS = 55;
  var ANALYTICS_NAMES = {
    ready: "LOADED",
    impression: "DISPLAYED",
    start: "CHALLENGE_STARTED",
    progress25: "CHALLENGE_PASS_25",
    progress50: "CHALLENGE_PASS_50",
    progress75: "CHALLENGE_PASS_75",
    win: "CHALLENGE_SOLVED",
    lose: "CHALLENGE_FAILED",
    retry: "CHALLENGE_RETRY",
    end: "ENDCARD_SHOWN",
    cta: "CTA_CLICKED",
  };
  var isChallengeActive, hasLostChallenge, hasEnded;
  var lastChallengeEventTime = -Infinity;

  function trackEvent(name) {
    var isChallengeEvent = /^CHALLENGE/.test(name);

    function canSend() {
      if (typeof ALPlayableAnalytics === "undefined") return false;
      // The ad may have been hidden while this was queued, or MRAID may not have loaded yet.
      if (name === "DISPLAYED") return bridge.isVisibilityConfirmed && bridge.isOnScreen();
      if (!isChallengeEvent) return true;
      return performance.now() - lastChallengeEventTime >= CHALLENGE_INTERVAL_MS;
    }

    bridge.enqueueCall(canSend, () => {
      ALPlayableAnalytics.trackEvent(name);
      if (isChallengeEvent) lastChallengeEventTime = performance.now();
    });
  }

  function abortChallenge() {
    if (isChallengeActive) handleEvent("lose");
  }

  function handleEvent(event) {
    if (event === "end" || event === "close") abortChallenge();
    if (event === "win" || event === "lose") isChallengeActive = false;
    if (/^(start|progress|retry)/.test(event)) isChallengeActive = true;
    var isSuppressed = (event === "retry" && !hasLostChallenge) || (event === "end" && hasEnded);
    if (/^(win|lose|retry)/.test(event)) hasLostChallenge = event === "lose";
    if (event === "end") hasEnded = true;
    if (ANALYTICS_NAMES[event] && !isSuppressed) trackEvent(ANALYTICS_NAMES[event]);
  }

  bridge.waitsForTap = true;
  bridge.onsignal = handleEvent;
  addEventListener("pagehide", abortChallenge);
  trackEvent("LOADING");
})(playableBridge);
