// Fonts are created from bytes, because a network's content security policy may forbid `data:` URLs.
// If a font fails to load, the browser falls back to a system font.
((bridge, base64ByName) => {
  function decodeBase64(base64) {
    var binaryString = atob(base64);
    var bytes = new Uint8Array(binaryString.length);
    var offset;
    for (offset = 0; offset < bytes.length; offset++) {
      bytes[offset] = binaryString.charCodeAt(offset);
    }
    return bytes;
  }

  // `name` is a family, or `FAMILY@TAG` for a font that only the language TAG uses.
  function loadFont(name) {
    var family = name.split("@")[0];
    var fontFace;
    if (name !== family && name !== `${family}@${bridge.language}`) return null;
    try {
      fontFace = new FontFace(family, decodeBase64(base64ByName[name]), { weight: "bold" });
      document.fonts.add(fontFace);
      return fontFace.load().catch(() => {});
    } catch {
      return null;
    }
  }

  bridge.fontLoadPromises = Object.keys(base64ByName).map(loadFont);
})(playableBridge, $fonts);
