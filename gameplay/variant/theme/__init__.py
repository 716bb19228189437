"""The built-in themes, by `themeId`."""

import json

from gameplay.assets import ASSETS
from gameplay.core.values import Json

THEMES: dict[str, Json] = json.loads((ASSETS / "themes.json").read_bytes())
