// The geometry of a drag. A rect is `[left, top, width, height]`, and an axis is 0 (x) or 1 (y).
//
// `snapping` is `{ lines, distance }`: by axis the coordinates to snap to, and how near they must be.
// Each drag returns `{ rect, guides }`, with by axis the line that it snapped to, or undefined.
const AXES = [0, 1];
const MIN_SIZE = 8;
const MAX_SCREEN_FRACTION = 3; // the limit of a layer's `width` and `height`

const clamp = (value, minimum, maximum) => Math.min(Math.max(value, minimum), maximum);

/** The centre, start and end of `rect` on `axis`. The centre is first, so that it wins a tie. */
const getAnchors = (rect, axis) => [0.5, 0, 1].map((part) => rect[axis] + part * rect[axis + 2]);

/** The layer keys, in fractions of the screen, that describe a rect. */
export const toGeometry = ([left, top, width, height], [screenWidth, screenHeight]) => ({
  x: (left + width / 2) / screenWidth,
  y: (top + height / 2) / screenHeight,
  width: width / screenWidth,
  height: height / screenHeight,
});

export const getSnapLines = (rects) =>
  AXES.map((axis) => rects.flatMap((rect) => getAnchors(rect, axis)));

/** The smallest offset that puts one of `anchors` on a line of `axis`, and that line. */
function findSnap(anchors, axis, { lines, distance }) {
  const candidates = lines[axis]
    .flatMap((line) => anchors.map((anchor) => ({ line, offset: line - anchor })))
    .filter(({ offset }) => Math.abs(offset) < distance);
  return candidates.sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset))[0] ?? { offset: 0 };
}

/** Translates `startRect` by `delta`. Its centre cannot leave the screen, where it could be lost. */
export function moveRect(startRect, delta, screenSize, snapping) {
  const rect = [...startRect];
  const guides = AXES.map((axis) => {
    const [center] = getAnchors(startRect, axis);
    const [minimum, maximum] = [Math.min(0, center), Math.max(screenSize[axis], center)];
    rect[axis] += clamp(center + delta[axis], minimum, maximum) - center;
    const anchors = getAnchors(rect, axis);
    // Centring on the screen wins over a nearer line.
    const screenCenter = { ...snapping, lines: screenSize.map((length) => [length / 2]) };
    const centerSnap = findSnap(anchors.slice(0, 1), axis, screenCenter);
    const { line, offset } = centerSnap.line ? centerSnap : findSnap(anchors, axis, snapping);
    rect[axis] += offset;
    return line;
  });
  return { rect, guides };
}

/** Moves by `delta` the edges that `direction` selects: by axis -1 (start), 1 (end) or 0 (none). */
export function resizeRect(startRect, delta, screenSize, snapping, direction, keepsAspectRatio) {
  const snaps = AXES.map((axis) => {
    if (!direction[axis]) return { size: startRect[axis + 2] };
    const edge = startRect[axis] + (direction[axis] > 0 ? startRect[axis + 2] : 0) + delta[axis];
    const { line, offset } = findSnap([edge], axis, snapping);
    return { line, size: startRect[axis + 2] + direction[axis] * (delta[axis] + offset) };
  });
  if (keepsAspectRatio) {
    const factors = AXES.map((axis) => snaps[axis].size / startRect[axis + 2]);
    const leadingAxis = Number(Math.abs(delta[1]) > Math.abs(delta[0]));
    snaps[1 - leadingAxis] = { size: startRect[3 - leadingAxis] * factors[leadingAxis] };
  }
  const rect = [...startRect];
  for (const axis of AXES) {
    rect[axis + 2] = clamp(snaps[axis].size, MIN_SIZE, MAX_SCREEN_FRACTION * screenSize[axis]);
    if (direction[axis] < 0) rect[axis] += startRect[axis + 2] - rect[axis + 2];
  }
  return { rect, guides: snaps.map(({ line }) => line) };
}
