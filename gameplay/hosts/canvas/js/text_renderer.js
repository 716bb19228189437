// Measures and draws single lines of text.

const REFERENCE_FONT_SIZE = 100; // pixels; other sizes are drawn by scaling the context
const RIGHT_TO_LEFT_EMBEDDING = "\u202b";
const POP_DIRECTIONAL_FORMATTING = "\u202c";

/** `measuringContext` is a 2D context that nothing else uses. */
export function createTextRenderer(
  measuringContext,
  { fontNames, baselineOffset, rightToLeftMark },
) {
  // No East Asian font is listed, so that the browser selects one for the page's language.
  const font = `bold ${REFERENCE_FONT_SIZE}px ${fontNames}, system-ui, sans-serif`;
  const baselineY = baselineOffset * REFERENCE_FONT_SIZE;

  /** Called before every use, because a browser may reset any canvas to free memory. */
  function setFont(context) {
    context.lang = document.documentElement.lang;
    context.font = font;
  }

  /** Uses a bidi embedding, because not every browser's canvas supports `direction`. */
  const applyDirection = (text) =>
    text[0] === rightToLeftMark
      ? RIGHT_TO_LEFT_EMBEDDING + text + POP_DIRECTIONAL_FORMATTING
      : text;

  return {
    /** The width of `text` at font size 1. */
    measure(text) {
      setFont(measuringContext);
      return measuringContext.measureText(text).width / REFERENCE_FONT_SIZE;
    },
    draw(context, text, x, y, fontSize, color, outlineColor, outlineWidth) {
      const scale = fontSize / REFERENCE_FONT_SIZE;
      context.transform(scale, 0, 0, scale, x, y);
      setFont(context);
      context.textAlign = "center";
      if (outlineWidth) {
        context.strokeStyle = outlineColor;
        context.lineWidth = (2 * outlineWidth * REFERENCE_FONT_SIZE) / fontSize;
        context.strokeText(applyDirection(text), 0, baselineY);
        if (color === outlineColor) return; // a drop shadow, whose fill other text covers
      }
      context.fillStyle = color;
      context.fillText(applyDirection(text), 0, baselineY);
    },
  };
}
