// Fills a path with horizontal colour bands, as specified in gameplay/graphics/host.py.
// `bands` is a flat array of (color, top, sag) triples, ordered from top to bottom.

const VALUES_PER_BAND = 3;

/** `context` must have the sprite's transform. */
export function drawBands(context, { image, x, y, halfWidth, halfHeight, bands }, pixelRatio) {
  image.clipPath ??= new Path2D(JSON.parse(image.shapesJson)[0][1]);
  context.save();
  context.scale(image.scale, image.scale);
  context.clip(image.clipPath);
  context.setTransform(1, 0, 0, pixelRatio, x, y);
  for (let offset = 0; offset < bands.length; offset += VALUES_PER_BAND) {
    const top = bands[offset + 1];
    // The midpoint of this cubic Bézier curve is at 3/4 of its control points' displacement.
    const controlY = top + (bands[offset + 2] * 4) / 3;
    const nextOffset = offset + VALUES_PER_BAND;
    const bottom =
      nextOffset < bands.length
        ? bands[nextOffset + 1] + Math.abs(bands[nextOffset + 2]) + 1
        : halfHeight;
    context.fillStyle = `#${bands[offset].toString(16).padStart(6, "0")}`;
    context.beginPath();
    context.moveTo(-halfWidth, top);
    context.bezierCurveTo(-halfWidth, controlY, halfWidth, controlY, halfWidth, top);
    context.lineTo(halfWidth, bottom);
    context.lineTo(-halfWidth, bottom);
    context.fill();
  }
  context.restore();
}

/** The bounds that change when `newBands` replaces `sprite.bands`, which has the same length. */
export function getChangedBounds(sprite, newBands, pixelRatio) {
  const edges = [];
  for (let offset = 0; offset < newBands.length; offset += VALUES_PER_BAND) {
    const [oldColor, oldTop, oldSag] = sprite.bands.slice(offset);
    const [newColor, newTop, newSag] = newBands.slice(offset);
    if (newColor !== oldColor) return sprite;
    if (newTop !== oldTop || newSag !== oldSag) {
      edges.push(oldTop, oldTop + oldSag, newTop, newTop + newSag);
    }
  }
  const top = Math.min(...edges) * pixelRatio;
  const bottom = Math.max(...edges) * pixelRatio;
  return {
    x: sprite.x,
    y: sprite.y + Math.round((top + bottom) / 2),
    halfWidth: sprite.halfWidth,
    halfHeight: Math.ceil((bottom - top) / 2) + 2,
  };
}
