// Retains the sprites that Python has set, and redraws only the dirty rects of the canvas.
import { drawBands, getChangedBounds } from "./bands.js";
import { addDirtyRect, intersectsBounds } from "./dirty_rects.js";
import { createImageCache } from "./image_cache.js";

const MAX_DEFERRED_FRAMES = 12; // after this many, a partly rasterized scene is presented
const MAX_SMOOTHED_SCALE = 4; // only solid colours are scaled this far, and they need no smoothing

/**
 * `assetImages` maps file names to decoded image elements. `constants` is the result of
 * `get_host_constants` in gameplay/packaging/pages/payload.py.
 */
export function createCompositor(canvas, assetImages, constants) {
  const context = canvas.getContext("2d", { alpha: false });
  const spritesBySlot = new Map();
  const imageCache = createImageCache(context, assetImages, constants);
  const dirtyRects = [];
  const pendingImages = new Set(); // those that sprites use and that may not be rasterized yet
  let drawOrder = null; // the sprites from back to front, or null when it must be sorted again
  let pixelRatio = 1;
  let pendingCanvasSize = null; // in device pixels; applied when the next frame is presented
  let deferredFrameCount = 0;
  let clipEdges = []; // left, top, right and bottom from `setClipRect`, in device pixels

  /** Undone by `context.restore()`. */
  function pushClip(left, top, right, bottom) {
    context.save();
    context.resetTransform();
    context.beginPath();
    context.rect(left, top, right - left, bottom - top);
    context.clip();
  }

  function redrawRect(rect) {
    let isClipped = false;
    pushClip(rect.left, rect.top, rect.right, rect.bottom);
    for (const sprite of drawOrder) {
      const { image, x, y, a, b, c, d } = sprite;
      if (!sprite.halfWidth || !intersectsBounds(rect, sprite)) continue;
      if (isClipped !== (Math.floor(sprite.z) === constants.clippedDepth)) {
        isClipped = !isClipped;
        if (isClipped) pushClip(...clipEdges);
        else context.restore();
      }
      const isCropped = sprite.cropTop > rect.top;
      if (isCropped && sprite.cropTop >= rect.bottom) continue;
      if (isCropped) pushClip(rect.left, sprite.cropTop, rect.right, rect.bottom);
      context.globalAlpha = sprite.alpha;
      context.imageSmoothingEnabled = sprite.isSmoothed;
      context.setTransform(a, b, c, d, x, y);
      if (sprite.bands.length) drawBands(context, sprite, pixelRatio);
      else if (image.canvas) context.drawImage(image.canvas, -image.width / 2, -image.height / 2);
      if (isCropped) context.restore();
    }
    if (isClipped) context.restore();
    context.restore();
  }

  /** Sets the sprite's matrix (`a` to `d`, as in DOMMatrix) and bounds, in device pixels. */
  function setTransform(sprite, x, y, scaleX, scaleY, angle) {
    // Rounded, because a rotation by an exact multiple of 90° is drawn much faster.
    const cos = Math.round(Math.cos(angle) * 1e6) / 1e6;
    const sin = Math.round(Math.sin(angle) * 1e6) / 1e6;
    const isPixelAligned = cos * sin === 0 && Math.abs(scaleX) === 1 && Math.abs(scaleY) === 1;
    sprite.isSmoothed =
      !isPixelAligned && scaleX < MAX_SMOOTHED_SCALE && scaleY < MAX_SMOOTHED_SCALE;
    sprite.x = Math.round(x * pixelRatio);
    sprite.y = Math.round(y * pixelRatio);
    sprite.a = cos * scaleX;
    sprite.b = sin * scaleX;
    sprite.c = -sin * scaleY;
    sprite.d = cos * scaleY;
    const { width, height } = sprite.image;
    const isVisible = sprite.alpha > 0 && scaleX && scaleY;
    const boundsWidth = Math.abs(sprite.a) * width + Math.abs(sprite.c) * height;
    const boundsHeight = Math.abs(sprite.b) * width + Math.abs(sprite.d) * height;
    sprite.halfWidth = isVisible ? Math.ceil(boundsWidth / 2) : 0;
    sprite.halfHeight = isVisible ? Math.ceil(boundsHeight / 2) : 0;
  }

  return {
    measureText: imageCache.measureText,
    getPixelSize: () => 1 / pixelRatio,
    isRasterizing: () => deferredFrameCount > 0,
    hasDirtyRects: () => dirtyRects.length > 0,

    createImage: (shapesJson, width, height, unitSize) =>
      imageCache.add(shapesJson, width, height, unitSize * pixelRatio),

    releaseImage(imageId) {
      pendingImages.delete(imageCache.get(imageId));
      imageCache.release(imageId);
    },

    setClipRect(...edges) {
      clipEdges = edges.map((edge) => Math.round(edge * pixelRatio));
    },

    resize(width, height, newPixelRatio) {
      pixelRatio = newPixelRatio;
      pendingCanvasSize = [Math.round(width * pixelRatio), Math.round(height * pixelRatio)];
    },

    setSprite(slot, ...parameters) {
      const [imageId, z, x, y, scaleX, scaleY, angle, alpha, ...bands] = parameters;
      let sprite = spritesBySlot.get(slot);
      if (sprite?.parameters.length === parameters.length && sprite.cropTop === -Infinity) {
        const firstChangedIndex = parameters.findIndex(
          (value, index) => value !== sprite.parameters[index],
        );
        if (firstChangedIndex < 0) return;
        if (firstChangedIndex >= parameters.length - bands.length) {
          addDirtyRect(dirtyRects, getChangedBounds(sprite, bands, pixelRatio));
          sprite.parameters = parameters;
          sprite.bands = bands;
          return;
        }
      }
      if (sprite) {
        addDirtyRect(dirtyRects, sprite);
      } else {
        sprite = { slot };
        spritesBySlot.set(slot, sprite);
      }
      if (sprite.z !== z) drawOrder = null;
      sprite.parameters = parameters;
      sprite.bands = bands;
      sprite.image = imageCache.get(imageId);
      sprite.z = z;
      sprite.alpha = alpha;
      sprite.cropTop = -Infinity;
      setTransform(sprite, x, y, scaleX, scaleY, angle);
      if (!sprite.image.canvas && !bands.length) pendingImages.add(sprite.image);
      addDirtyRect(dirtyRects, sprite);
    },

    cropSprite(slot, top) {
      const sprite = spritesBySlot.get(slot);
      sprite.cropTop = Math.round(top * pixelRatio);
      addDirtyRect(dirtyRects, sprite);
    },

    removeSprite(slot) {
      if (!spritesBySlot.has(slot)) return;
      addDirtyRect(dirtyRects, spritesBySlot.get(slot));
      spritesBySlot.delete(slot);
      drawOrder = null;
    },

    /**
     * Redraws the dirty rects, and returns false if images remain to be rasterized.
     * A `frameStartTime` of 0 rasterizes all of them, with no time budget.
     */
    render(frameStartTime) {
      if (!dirtyRects.length) return true;
      drawOrder ??= [...spritesBySlot.values()].sort(
        (first, second) => first.z - second.z || first.slot - second.slot,
      );
      if (!frameStartTime) pendingImages.forEach(imageCache.getCanvas);
      const isComplete =
        !frameStartTime ||
        !pendingImages.size ||
        imageCache.rasterizeWithinBudget(pendingImages, frameStartTime, deferredFrameCount > 0);
      deferredFrameCount = isComplete ? 0 : deferredFrameCount + 1;
      if (!isComplete && deferredFrameCount <= MAX_DEFERRED_FRAMES) return false;
      if (pendingCanvasSize) [canvas.width, canvas.height] = pendingCanvasSize;
      pendingCanvasSize = null;
      dirtyRects.forEach(redrawRect);
      if (!isComplete) return false;
      dirtyRects.length = 0;
      pendingImages.clear();
      return true;
    },
  };
}
