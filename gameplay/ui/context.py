"""Services shared by all screens: animator, theme, texts, levels, images and audio."""

import json
from collections.abc import Callable
from typing import Any

from gameplay.core import registry
from gameplay.core.colors import PALETTE
from gameplay.core.game import Option, SkinEntry
from gameplay.core.values import Json
from gameplay.graphics.host import Host, Shape
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_HUD, Animator, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.session.levels import LevelList
from gameplay.session.settings import Preferences, Settings
from gameplay.session.texts import Texts
from gameplay.ui.layout import Viewport
from gameplay.ui.theme import Theme


class Context:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.animator = Animator(host)
        self.sprite_cache = SpriteGroup(self.animator)  # cleared on a resize or a theme change
        self.settings = Settings(**self._read_json("settings.json"))
        self._themes: dict[str, Json] = self._read_json("themes.json")
        self._theme_name = ""
        self.set_theme("")
        texts = Texts(*host.get_texts())
        self.language, self.get_text = texts.language, texts.get
        self.preferences = Preferences()  # `CampaignFlow` replaces it with `SaveData`
        self.view = Viewport(320, 480)
        self.has_input = False
        self.is_visible = True
        self._levels: dict[str, LevelList] = {}
        self._mute_listeners: list[Callable[[], None]] = []
        for game, module in self.settings.game_modules.items():
            registry.register(game, module)
        for game, name, module, suits in self.settings.plugin_skins:
            if all(
                (skin.name, skin.module) != (name, module) for skin in registry.list_skins(game)
            ):
                registry.register_skin(game, SkinEntry(name, module, suits))

    def set_theme(self, name: str) -> bool:
        """Select theme `name`, or the variant's if the build lacks it.

        Return whether it changed.
        """
        name = name if name in self._themes else self.settings.theme
        if name == self._theme_name:
            return False
        roles = self.settings.images
        has_background_image = any(
            role == "background" or role.startswith("level") for role in roles
        )
        self._theme_name, self.theme = name, Theme(self._themes[name], has_background_image)
        return True

    def get_levels(self, game: str) -> LevelList:
        if game not in self._levels:
            data = self.host.read_asset(f"levels/{game}.json")
            self._levels[game] = LevelList(game, data, self.settings.level_ids.get(game))
        return self._levels[game]

    def get_skin_entry(self, game: str, level: Json) -> SkinEntry:
        """Return the variant's skin for `game`, or else the default skin for `level`."""
        variant_skin = self.settings.skins.get(game)
        return (
            SkinEntry(variant_skin[0], variant_skin[1])
            if variant_skin
            else registry.select_default_skin(game, level)
        )

    def get_option(self, option: Option) -> int:
        return option.get_value(self.settings.options)

    def get_image_shape(
        self, role: str, width: float, height: float, cover: bool = False, opacity: float = 1
    ) -> Shape | None:
        """Return a shape of the variant's image for `role`, or None if there is no such image.

        The shape fits inside `width` by `height`, or with `cover` fills that size. An image for
        the current language, under `ROLE@TAG`, takes precedence.
        """
        images = self.settings.images
        image = images.get(f"{role}@{self.language}") or images.get(role)
        if image is None:
            return None
        file, source_width, source_height = image
        scale = (max if cover else min)(width / source_width, height / source_height)
        return ("picture", file, 0, 0, source_width * scale, source_height * scale, None, opacity)

    def draw_image(self, group: SpriteGroup, role: str, rect: Rect) -> Sprite | None:
        """Draw the variant's image for `role` inside `rect`. Return None if there is none."""
        image_shape = self.get_image_shape(role, rect.width, rect.height)
        if image_shape is None:
            return None
        return group.create_sprite_from_art(
            VectorImage([image_shape], rect.width, rect.height), Z_HUD
        ).set_transform(rect.x, rect.y)

    def layout_caption(self, text: str, rect: Rect, size: float) -> list[Shape]:
        """Return the shapes of `text` in `rect`, styled for display directly on the background."""
        return layout_text(self.host, text, rect, size, *self.theme.caption_style)

    def is_hidden(self, name: str) -> bool:
        """Return whether the variant hides the UI element `name`. A flat theme hides "frame"."""
        return name in self.settings.hide or (name == "frame" and self.theme.is_flat)

    def get_piece_color(self, color: str) -> str:
        """Map a level's `color` to its display colour. Symbols and images are keyed by `color`."""
        return self.settings.piece_colors.get(color, color)

    def get_confetti_colors(self) -> list[str]:
        return [self.get_piece_color(color) for color in PALETTE[:6]]

    def should_show_symbols(self) -> bool:
        """Return whether pieces display the symbol that identifies their colour."""
        return self.preferences.choices.get("symbols", True) and not self.is_hidden("symbols")

    def play_sound(self, sound: str) -> None:
        if self._is_audible("sound"):
            self.host.play_sound(sound)

    def is_muted(self) -> bool:
        return self.preferences.choices.get("muted", False)

    def toggle_mute(self) -> None:
        self.preferences.set_choice("muted", not self.is_muted())
        self.sync_music()
        for listener in self._mute_listeners:
            listener()

    def add_mute_listener(self, listener: Callable[[], None]) -> Callable[[], None]:
        """Call `listener` on each `toggle_mute`. Return a function that unsubscribes it."""
        self._mute_listeners.append(listener)
        return lambda: self._mute_listeners.remove(listener)

    def sync_music(self) -> None:
        self.host.set_music_enabled(self._is_audible("music"))

    def _is_audible(self, preference_name: str) -> bool:
        is_on = self.preferences.choices.get(preference_name, True) and not self.is_muted()
        return is_on and self.has_input and self.is_visible

    def _read_json(self, name: str) -> Any:
        return json.loads(self.host.read_asset(name))
