// Forwards pointer, wheel and keyboard events to Python.

const BUTTON_KEYS = /^( |Enter|Tab)$/; // handled by the browser when the install button has focus
const SCROLLING_KEYS = /^( |Arrow.*|Page.*|Backspace)$/;

/** Converts a wheel event to a zoom step between -1 and 1. */
function getWheelSteps({ deltaY, deltaMode, ctrlKey }) {
  const pixelsPerStep = ctrlKey ? 20 : 100;
  const deltaPerStep = deltaMode ? 3 : pixelsPerStep; // a nonzero `deltaMode` counts lines or pages
  return Math.max(-1, Math.min(1, -deltaY / deltaPerStep));
}

/**
 * `getViewport` returns the width and height last sent to Python. `sendEvent` returns whether Python
 * handled the event. `onUserGesture` is called in the events that allow audio to start.
 */
export function addInputListeners(
  canvas,
  { getViewport, sendEvent, onUserGesture, wheelZoomFactor },
) {
  const activePointerIds = new Set();

  function getPosition(event) {
    const rect = canvas.getBoundingClientRect();
    const [width, height] = getViewport();
    const x = ((event.clientX - rect.left) * width) / (rect.width || 1);
    const y = ((event.clientY - rect.top) * height) / (rect.height || 1);
    return [x, y];
  }

  for (const type of ["down", "move", "up", "cancel"]) {
    addEventListener(`pointer${type}`, (event) => {
      const { pointerId } = event;
      if (type === "down" && !event.button) activePointerIds.add(pointerId);
      else if (type === "down" || !activePointerIds.has(pointerId)) return;
      else if (type !== "move") activePointerIds.delete(pointerId);
      sendEvent(type, ...getPosition(event), pointerId);
    });
  }

  // In an iframe, the wheel scrolls the parent page. A trackpad pinch sets `ctrlKey`, and zooms.
  function handleWheel(event) {
    if (self !== top && !event.ctrlKey) return;
    const zoomFactor = wheelZoomFactor ** getWheelSteps(event);
    if (sendEvent("wheel", ...getPosition(event), zoomFactor)) event.preventDefault();
  }
  addEventListener("wheel", handleWheel, { passive: false });

  addEventListener("keydown", (event) => {
    if (!event.key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.tagName === "BUTTON" && BUTTON_KEYS.test(event.key)) return;
    if (SCROLLING_KEYS.test(event.key)) event.preventDefault();
    const isTab = event.key === "Tab";
    if (event.repeat && !isTab && !event.key.startsWith("Arrow")) return;
    const keyName = (isTab && event.shiftKey ? "shift+" : "") + event.key.toLowerCase();
    const isHandled = sendEvent("key", keyName);
    if (isTab && isHandled) event.preventDefault();
  });
  for (const type of ["pointerup", "touchend", "keydown"]) addEventListener(type, onUserGesture);
  addEventListener("contextmenu", (event) => event.preventDefault());
}
