"""Arrow Pick & Match skins. Each subpackage supplies a `PathStyle` to `PathSkin`."""
