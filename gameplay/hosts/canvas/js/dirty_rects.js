// Tracks the regions of the canvas that must be redrawn, as a short list of rectangles.
// A rect is `{ left, top, right, bottom }`, and bounds are `{ x, y, halfWidth, halfHeight }`.

const MAX_RECT_COUNT = 12; // above this, one more draw pass costs more than any merge
const RECT_OVERHEAD_PIXELS = 6000; // the fixed cost of one draw pass, as an equivalent area

export const intersectsBounds = (rect, { x, y, halfWidth, halfHeight }) =>
  x + halfWidth > rect.left &&
  x - halfWidth < rect.right &&
  y + halfHeight > rect.top &&
  y - halfHeight < rect.bottom;

const getArea = ({ left, top, right, bottom }) => (right - left) * (bottom - top);

const getUnion = (first, second) => ({
  left: Math.min(first.left, second.left),
  top: Math.min(first.top, second.top),
  right: Math.max(first.right, second.right),
  bottom: Math.max(first.bottom, second.bottom),
});

/** Merges `newRect` with the rect that adds the least overdraw, or appends it if that is cheaper. */
function insertRect(rects, newRect) {
  let minOverdraw = rects.length < MAX_RECT_COUNT ? RECT_OVERHEAD_PIXELS : Infinity;
  let bestIndex = -1;
  rects.forEach((rect, index) => {
    const overdraw = getArea(getUnion(rect, newRect)) - getArea(rect) - getArea(newRect);
    if (overdraw < minOverdraw) {
      minOverdraw = overdraw;
      bestIndex = index;
    }
  });
  if (bestIndex < 0) rects.push(newRect);
  else insertRect(rects, getUnion(rects.splice(bestIndex, 1)[0], newRect));
}

/** Adds a sprite's bounds to `dirtyRects`. An invisible sprite has a `halfWidth` of 0. */
export function addDirtyRect(dirtyRects, { x, y, halfWidth, halfHeight }) {
  if (!halfWidth) return;
  insertRect(dirtyRects, {
    left: x - halfWidth,
    top: y - halfHeight,
    right: x + halfWidth,
    bottom: y + halfHeight,
  });
}
