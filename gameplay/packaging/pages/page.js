// Styles are set from script, because a content security policy may forbid inline style sheets.
((bridge, backgroundColor) => {
  var NO_GESTURES_STYLE = ";touch-action:none;-webkit-user-select:none;user-select:none";
  var rootStyle = `margin:0;height:100%;overflow:hidden;background:${backgroundColor}`;
  // This disables overscroll bounce. In an iframe it would also stop wheel scrolling of the parent.
  if (top === window) rootStyle += ";overscroll-behavior:none";
  document.documentElement.style.cssText = rootStyle;
  document.body.style.cssText = rootStyle + NO_GESTURES_STYLE;
  var canvas = document.getElementById("canvas");
  canvas.style.cssText = "position:fixed;left:0;top:0;width:100%;height:100%;outline:0";

  // iOS ignores `touch-action` in an iframe, where a pan or pinch would move the parent page.
  // Buttons are excluded, since a cancelled `touchmove` can suppress their click.
  function cancelTouchMove(event) {
    if (event.cancelable) event.preventDefault();
  }
  canvas.addEventListener("touchmove", cancelTouchMove, { passive: false });

  // Only an error in a `data-game` script is fatal: one in a network's script must not end the ad.
  function handleError(event) {
    var script = event.target.tagName ? event.target : document.currentScript;
    if (script?.hasAttribute("data-game")) {
      bridge.reportFailure(event.message || "the game's script could not be loaded");
    }
  }
  addEventListener("error", handleError, true);
})(playableBridge, $color);
