// Selects the language by matching the device's tags against the staged `languages.json`.
((languages) => {
  var tags = [navigator.languages, navigator.language, "en"]
    .join()
    .toLowerCase()
    .replace(/_/g, "-");
  playableBridge.language = languages.table[tags.match(languages.pattern)[1]];
  document.documentElement.lang = playableBridge.language;
})($languages);
