// The fallback card, shown when the game cannot run. No element is created before a failure.
((bridge, config) => {
  var CENTER_STYLE = "display:flex;align-items:center;justify-content:center;";
  // The build marks East Asian word boundaries, so a line breaks inside a word only on overflow.
  var WRAP_STYLE =
    "max-width:100%;white-space:pre-line;text-wrap:balance;word-break:keep-all;word-wrap:break-word;";
  var FULL_WIDTH_CHARACTERS = /[\u2e80-\ud7a3]/g;
  var LAYOUT_INTERVAL_MS = 500; // some webviews change size without a resize event

  // `fontSize` is in em, and is reduced for a text of more than `maxColumns` half-width characters.
  function appendText(tagName, text, fontSize, maxColumns, cssText, parentElement) {
    var element = bridge.appendElement(tagName, WRAP_STYLE + cssText, parentElement);
    var columnCount = text.replace(FULL_WIDTH_CHARACTERS, "xx").length || 1;
    var words = text.replace(config.rightToLeftMark, "").split(config.wordBreakMark);
    element.style.fontSize = `${fontSize * Math.min(1, Math.sqrt(maxColumns / columnCount))}em`;
    element.dir = text[0] === config.rightToLeftMark ? "rtl" : "ltr";
    words.forEach((word, index) => {
      if (index) bridge.appendElement("wbr", "", element);
      element.appendChild(document.createTextNode(word));
    });
    return element;
  }

  function appendCtaButton(label, parentElement) {
    var button = bridge.appendElement(
      "button",
      "font:inherit;width:17em;min-height:4.2em;margin-top:1.6em;padding:.4em 1em;" +
        `border:0;cursor:pointer;${config.buttonStyle}`,
      parentElement,
    );
    appendText("span", label, 1.8, 14, "display:block", button);
    bridge.bindCtaButton(button);
  }

  function updateLayout(card) {
    var viewport = bridge.measureViewport().split(",");
    var width = viewport[0];
    var height = viewport[1];
    var isLandscape = width / height > 1.1;
    var fontSize = Math.min(width / (isLandscape ? 46 : 23), height / (isLandscape ? 22 : 38), 26);
    card.style.flexDirection = isLandscape ? "row" : "column";
    card.style.fontSize = `${fontSize}px`;
  }

  // Returns "" if there is no such image, or if the script that holds the images did not run.
  function getImageUrl(role) {
    var file = config.imageFiles[`${role}@${bridge.language}`] || config.imageFiles[role];
    return bridge.payload?.imageUrls[file] || "";
  }

  // Returns the function that fits the content to the viewport.
  function appendDefaultContent(card, texts) {
    var logoContainer = bridge.appendElement(
      "div",
      `${CENTER_STYLE}flex:none;width:21em;height:17em;${config.glowStyle}`,
      card,
    );
    var logo = bridge.appendElement(
      "img",
      "width:17em;height:13em;object-fit:contain",
      logoContainer,
    );
    var textColumn = bridge.appendElement("div", "flex:none;width:20em", card);
    var messageSize = texts.title ? 1.3 : 1.9;
    logo.alt = "";
    logo.src = getImageUrl(config.logoRole) || config.defaultLogoUrl;
    if (texts.title) {
      appendText("h1", texts.title, 2.3, 22, "margin:0 0 .35em;font-weight:900", textColumn);
    }
    appendText("p", texts.message, messageSize, 44, "margin:0;font-weight:600", textColumn);
    if (texts.cta !== undefined) appendCtaButton(texts.cta, textColumn);
    return () => updateLayout(card);
  }

  function showCard() {
    var textsByLanguage = JSON.parse(decodeURIComponent(config.textsHex.replace(/../g, "%$&")));
    var texts = textsByLanguage[bridge.language];
    var coverUrl = getImageUrl(config.coverRole);
    var card = bridge.appendElement(
      "div",
      `${CENTER_STYLE}position:fixed;z-index:10;left:0;top:0;right:0;bottom:0;text-align:center;` +
        `font:800 1em/1.15 ${config.fontNames},ui-rounded,system-ui,-apple-system,Roboto,sans-serif;` +
        `background:${coverUrl && `url(${coverUrl}) center/cover,`}${config.gradient};` +
        config.textStyle,
    );
    var appendContent = bridge.appendSceneCard || appendDefaultContent;
    var fitContent;
    card.id = "fallback";
    if (window.WebAssembly && texts.notLoaded) texts.message = texts.notLoaded;
    fitContent = appendContent(card, texts, appendText, getImageUrl, config.defaultLogoUrl);
    fitContent();
    addEventListener("resize", fitContent);
    setInterval(fitContent, LAYOUT_INTERVAL_MS);
  }

  bridge.onfail = showCard;
  if (bridge.hasFailed) showCard();
  else if (!window.WebAssembly) bridge.reportFailure("this browser has no WebAssembly");
})(playableBridge, $config);
