// Save storage for the full game; an ad omits this script.
// Each function returns false if `localStorage` throws.
((bridge) => {
  var KEY_PREFIX = "playable-puzzles/";

  function catchStorageErrors(operation) {
    return (key, value) => {
      try {
        return operation(KEY_PREFIX + key, value);
      } catch {
        return false;
      }
    };
  }

  bridge.loadValue = catchStorageErrors((key) => localStorage.getItem(key));

  bridge.storeValue = catchStorageErrors((key, value) => {
    if (typeof value === "string") localStorage.setItem(key, value);
    else localStorage.removeItem(key);
    return true;
  });

  // Returns the keys joined by spaces, because pygbag marshals only primitive values.
  bridge.getStoredKeys = catchStorageErrors(() =>
    Object.keys(localStorage)
      .filter((key) => key.indexOf(KEY_PREFIX) === 0)
      .map((key) => key.slice(KEY_PREFIX.length))
      .join(" "),
  );
})(playableBridge);
