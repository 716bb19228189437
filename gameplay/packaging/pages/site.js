addEventListener("load", () => {
  try {
    navigator.serviceWorker.register($worker).catch(() => {});
  } catch {
    // An http: or file: URL, or a sandboxed iframe, has no service worker. The game runs without it.
  }
});
