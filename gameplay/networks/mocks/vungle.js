// Vungle's tokens are strings, and are set just before "ad-event-init", after the page has loaded.
window.VungleHelper = {};
mockHost.tokens = { START_MUTED: "false" };
addEventListener("load", () => {
  VungleHelper.tokens = mockHost.tokens;
  dispatchEvent(new Event("ad-event-init"));
});
