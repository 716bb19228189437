// Rasterizes the shapes that gameplay/graphics/host.py specifies.
import { createTextRenderer } from "./text_renderer.js";

export function createCanvas(width, height) {
  const canvas = document.createElement("canvas");
  canvas.width = width;
  canvas.height = height;
  return canvas;
}

/** Converts a colour, or a "linear" or "radial" gradient, to a value for `fillStyle`. */
function createPaintStyle(context, paint) {
  if (typeof paint === "string") return paint;
  const [type, x, y, endXOrRadius, endY] = paint;
  const gradient =
    type === "linear"
      ? context.createLinearGradient(x, y, endXOrRadius, endY)
      : context.createRadialGradient(x, y, 0, x, y, endXOrRadius);
  const stops = paint[paint.length - 1];
  for (let index = 0; index < stops.length; index += 2) {
    gradient.addColorStop(stops[index], stops[index + 1]);
  }
  return gradient;
}

/** Strokes `path`, or fills it if `strokeWidth` is 0. */
function paintPath(context, path, paint, strokeWidth) {
  context.lineWidth = strokeWidth;
  context[strokeWidth ? "strokeStyle" : "fillStyle"] = createPaintStyle(context, paint);
  context[strokeWidth ? "stroke" : "fill"](path);
}

function drawBox(context, x, y, width, height, cornerRadius, paint, strokeWidth) {
  const path = new Path2D();
  const radius = Math.max(0, cornerRadius);
  // Clockwise from the bottom right corner.
  for (let corner = 0; corner < 4; corner++) {
    const centerX = x + (corner % 3 ? -1 : 1) * (width / 2 - radius);
    const centerY = y + (corner < 2 ? 1 : -1) * (height / 2 - radius);
    path.arc(centerX, centerY, radius, (corner * Math.PI) / 2, ((corner + 1) * Math.PI) / 2);
  }
  path.closePath();
  paintPath(context, path, paint, strokeWidth);
}

function drawPath(context, svgData, paint, strokeWidth, x, y, scaleX, scaleY) {
  context.transform(scaleX, 0, 0, scaleY, x, y);
  paintPath(context, new Path2D(svgData), paint, strokeWidth);
}

function createTintedImage(image, color) {
  const canvas = createCanvas(image.width, image.height);
  const context = canvas.getContext("2d");
  context.fillStyle = color;
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const operation of ["multiply", "destination-in"]) {
    context.globalCompositeOperation = operation;
    context.drawImage(image, 0, 0);
  }
  return canvas;
}

/** `getCanvasById` returns a cached image's canvas. `assetImages` is keyed by file name. */
export function createRasterizer(getCanvasById, assetImages, constants) {
  const textRenderer = createTextRenderer(createCanvas(1, 1).getContext("2d"), constants);

  function drawCachedImage(context, imageId, x, y, degrees) {
    const { a: scale, e: originX, f: originY } = context.getTransform();
    const canvas = getCanvasById(imageId);
    const centerX = Math.round(originX + x * scale);
    const centerY = Math.round(originY + y * scale);
    context.setTransform(1, 0, 0, 1, centerX, centerY);
    context.rotate((degrees * Math.PI) / 180);
    context.imageSmoothingEnabled = degrees % 90 !== 0; // a multiple of 90° needs no resampling
    context.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
  }

  function drawAssetImage(context, fileName, x, y, width, height, tint, opacity) {
    const image = assetImages[fileName];
    if (!image) return; // it failed to decode, which is not fatal
    context.globalAlpha = opacity;
    context.imageSmoothingEnabled = true;
    context.imageSmoothingQuality = "high";
    const source = tint ? createTintedImage(image, tint) : image;
    context.drawImage(source, x - width / 2, y - height / 2, width, height);
    context.globalAlpha = 1;
  }

  function drawNineSlice(context, fileName, width, height, border, tint, opacity) {
    const image = assetImages[fileName];
    if (!image) return;
    // Edges are whole pixels, so that no seam shows between two slices.
    const getSpans = (...size) => {
      const corner = Math.floor(Math.min(...size) * border);
      return size.map((length) => [
        [0, corner],
        [corner, length - 2 * corner],
        [length - corner, corner],
      ]);
    };
    const { a: scale, e: originX, f: originY } = context.getTransform();
    const size = [width, height].map((length) => Math.max(1, Math.round(length * scale)));
    const [sourceColumns, sourceRows] = getSpans(image.width, image.height);
    const [columns, rows] = getSpans(...size);
    context.setTransform(1, 0, 0, 1, originX - (size[0] >> 1), originY - (size[1] >> 1));
    context.imageSmoothingEnabled = true;
    context.imageSmoothingQuality = "high";
    context.globalAlpha = opacity;
    const sourceImage = tint ? createTintedImage(image, tint) : image;
    sourceColumns.forEach(([sourceX, sourceWidth], column) => {
      sourceRows.forEach(([sourceY, sourceHeight], row) => {
        const [[x, sliceWidth], [y, sliceHeight]] = [columns[column], rows[row]];
        const source = [sourceX, sourceY, sourceWidth, sourceHeight];
        if (sourceWidth && sourceHeight) {
          context.drawImage(sourceImage, ...source, x, y, sliceWidth, sliceHeight);
        }
      });
    });
    context.globalAlpha = 1;
  }

  const drawFunctionsByType = {
    box: drawBox,
    path: drawPath,
    text: textRenderer.draw,
    stamp: drawCachedImage,
    picture: drawAssetImage,
    slices: drawNineSlice,
  };

  return {
    measureText: textRenderer.measure,
    drawShapes(canvas, shapes, scale) {
      const context = canvas.getContext("2d");
      context.lineCap = context.lineJoin = "round";
      for (const [type, ...parameters] of shapes) {
        context.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
        drawFunctionsByType[type](context, ...parameters);
      }
    },
  };
}
