// The fallback card's content for a variant whose end card has a scene. The build measures the
// layers at several screen sizes, and the layout with the nearest aspect ratio is stretched to fit.
((bridge, config) => {
  var LANDSCAPE_RATIO = 1.15; // as in `Viewport.is_landscape`
  var TAG_NAMES = { cta: "button", title: "h1", headline: "p" };
  var FONT_SIZE_RATIOS = { cta: 0.46, title: 0.65, headline: 0.45 }; // to the layer's height
  var MIN_FONT_SIZE = 6;
  var LAYER_STYLE =
    "position:absolute;display:flex;align-items:center;justify-content:center;" +
    "box-sizing:border-box;margin:0;padding:0;border:0;font:inherit;background:none;";

  function selectLayout(width, height) {
    function getDistance(layout) {
      var ratio = layout.size[0] / layout.size[1];
      var isSameOrientation = ratio > 1 === width / height > LANDSCAPE_RATIO;
      return Math.abs(Math.log((ratio * height) / width)) + (isSameOrientation ? 0 : 100);
    }
    return config.layouts.reduce((best, layout) =>
      getDistance(layout) < getDistance(best) ? layout : best,
    );
  }

  function formatImageStyle(layer, url, shortSide) {
    var image = `url(${url}) center/${layer.fit || "contain"} no-repeat`;
    if (layer.slice) {
      return `border-image:url(${url}) ${layer.slice} fill/${layer.border * shortSide}px;`;
    }
    if (!layer.tint) return `background:${image};`;
    return `background:${image} ${layer.tint};background-blend-mode:multiply;-webkit-mask:${image};`;
  }

  function fitText(element, label, fontSize, width, height) {
    label.style.wordWrap = "normal";
    do {
      element.style.fontSize = `${fontSize}px`;
      fontSize *= 0.92;
    } while (
      fontSize > MIN_FONT_SIZE &&
      (label.offsetHeight > height || label.offsetWidth > width)
    );
  }

  bridge.appendSceneCard = (card, texts, appendText, getImageUrl, defaultLogoUrl) => {
    var lastState = "";

    function appendLayer(layer, left, top, width, height) {
      var url = layer.image ? getImageUrl(layer.image) : layer.id === "logo" && defaultLogoUrl;
      var margin = Math.min(width, height) * (url || layer.id === "cta" ? 0.3 : 0.05);
      var element = bridge.appendElement(
        TAG_NAMES[layer.id] || "div",
        `${LAYER_STYLE}left:${left}px;top:${top}px;width:${width}px;height:${height}px;` +
          (url ? formatImageStyle(layer, url, Math.min(width, height)) : "") +
          (layer.id === "cta" ? "cursor:pointer;" : "pointer-events:none;") +
          layer.style,
        card,
      );
      var label;
      if (layer.id === "cta") bridge.bindCtaButton(element);
      if (!layer.text) return;
      label = appendText("span", texts[layer.text], 1, Infinity, "max-width:none", element);
      element.style.padding = `0 ${margin * 0.75}px`;
      fitText(
        element,
        label,
        height * (FONT_SIZE_RATIOS[layer.id] || 0.85),
        width - margin * 1.5 + 1,
        height - margin,
      );
    }

    return () => {
      var viewport = bridge.measureViewport().split(",").map(Number);
      var state = `${viewport} ${document.fonts?.status}`; // a font changes the texts' sizes
      var top = viewport[3];
      var left = viewport[6];
      var width = viewport[0] - left - viewport[4];
      var height = viewport[1] - top - viewport[5];
      var layout = selectLayout(width, height);
      var scaleX = width / layout.size[0];
      var scaleY = height / layout.size[1];
      if (state === lastState) return;
      lastState = state;
      card.textContent = "";
      layout.boxes.forEach((box) => {
        var layer = config.layers[box[4]];
        if (layer.id === "background" && box.slice(0, 4).join() === `0,0,${layout.size}`) {
          appendLayer(layer, 0, 0, viewport[0], viewport[1]);
        } else {
          appendLayer(
            layer,
            left + box[0] * scaleX,
            top + box[1] * scaleY,
            box[2] * scaleX,
            box[3] * scaleY,
          );
        }
      });
    };
  };
})(playableBridge, $config);
