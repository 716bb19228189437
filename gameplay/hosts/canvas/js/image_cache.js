// The images that Python has created. Each is rasterized on first use, and the work for a new
// screen is spread over several frames to avoid long tasks.
import { createCanvas, createRasterizer } from "./rasterizer.js";

const FRAME_BUDGET_MS = 20;
const COST_PER_PIXEL_MS = 20e-6; // estimated for a slow phone

export function createImageCache(screenContext, assetImages, constants) {
  const imagesById = new Map();
  const rasterizer = createRasterizer(
    (imageId) => getCanvas(imagesById.get(imageId)),
    assetImages,
    constants,
  );
  let lastImageId = 0;

  /** Rasterizes `image` on the first call. */
  function getCanvas(image) {
    if (!image.canvas) {
      image.canvas = createCanvas(image.width, image.height);
      rasterizer.drawShapes(image.canvas, JSON.parse(image.shapesJson), image.scale);
    }
    return image.canvas;
  }

  return {
    measureText: rasterizer.measureText,
    get: (imageId) => imagesById.get(imageId),
    getCanvas,

    add(shapesJson, width, height, scale) {
      // Even dimensions put the centre on a pixel boundary, so an untransformed image is sharp.
      const toEvenPixels = (length) => 2 * Math.max(1, Math.ceil((length * scale) / 2));
      const image = { shapesJson, scale, width: toEvenPixels(width), height: toEvenPixels(height) };
      imagesById.set(++lastImageId, image);
      return lastImageId;
    },

    release(imageId) {
      const { canvas } = imagesById.get(imageId);
      // Safari counts a canvas against its memory limit until its size is 0.
      if (canvas) setTimeout(() => (canvas.width = 0));
      imagesById.delete(imageId);
    },

    /**
     * Rasterizes `images` until the frame's budget is spent, or at least one of them if
     * `mustProgress`. Returns true if all are rasterized and time remains to present them.
     */
    rasterizeWithinBudget(images, frameStartTime, mustProgress) {
      const deadline = frameStartTime + FRAME_BUDGET_MS;
      let hasRasterized = false;
      for (const image of images) {
        if (image.canvas) continue;
        const estimatedEndTime = performance.now() + image.width * image.height * COST_PER_PIXEL_MS;
        if (estimatedEndTime > deadline && (hasRasterized || !mustProgress)) return false;
        // Browsers defer draw calls until the result is used. An off-screen draw flushes them.
        screenContext.drawImage(getCanvas(image), -2, -2, 1, 1);
        hasRasterized = true;
      }
      return !hasRasterized || performance.now() < deadline;
    },
  };
}
