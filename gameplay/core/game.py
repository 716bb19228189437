"""The records that describe a game to the rest of the engine."""

from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from gameplay.core.controller import Controller
from gameplay.core.puzzle import Puzzle
from gameplay.core.values import Json


class Option(NamedTuple):
    """A typed parameter: a variant key, a flag of `playable generate` or a level's property.

    `gameplay.design.options` parses its values and derives its JSON Schema. Without `value_type`,
    it is a choice if it has `choices`, a boolean if `default` is one, and otherwise an integer.
    """

    key: str
    default: bool | int | str | None
    description: str
    minimum: int = 0  # inclusive minimum of a number, or of each side of a size
    maximum: int = 0  # inclusive maximum
    label: str = ""  # shown in the editor; derived from `key` if empty
    is_rule: bool = True  # False if it is only visual, so that all its values share one save
    choices: tuple[str, ...] = ()
    value_type: Literal["", "number", "curve", "size", "shape"] = ""
    presets: tuple[tuple[str, float], ...] = ()  # names that are accepted in place of a number

    def get_value(self, options: Json) -> int:
        """Return the value of a boolean or integer option in `options`, or `default`."""
        return cast(int, options.get(self.key, self.default))


class ArtSlot(NamedTuple):
    """A key of a variant's `assets` that supplies an image to this game's skins."""

    key: str
    description: str
    max_side: int  # in pixels; a larger image is downscaled
    is_tinted: bool = False  # converted to greyscale, then tinted with each piece's colour
    is_list: bool = False  # one image for each colour
    is_trimmed: bool = False  # its transparent margin is cropped
    is_rounded: bool = False  # trimmed, and given round corners if it is fully opaque
    is_container: bool = False  # must have a transparent interior, which `KEY.json` describes
    label: str = ""  # as in `Option`


PIECES = ArtSlot(
    "pieces", "A picture for each colour of piece.", 192, is_list=True, is_trimmed=True
)


class SkinEntry(NamedTuple):
    """Registers one skin of a game. Its module is imported only when the skin is displayed."""

    name: str
    module: str  # its `SKIN` is a subclass of `gameplay.ui.skin.Skin`
    suits: Json = {}  # level keys and values that select this skin if the variant names none
    level_defaults: Json = {}  # added to each level if the variant names this skin
    sounds: tuple[str, ...] = ()  # sounds that a build without this skin omits
    post_slots: tuple[str, ...] = ()  # container art slots that it draws as a solid post


class Booster(NamedTuple):
    """A game-specific button, which the full game displays beside undo and hint."""

    name: str  # also the `type` of its action
    icon: tuple[str, str]  # SVG path data to fill and to stroke, 100 units wide
    key: str  # keyboard shortcut


class Game[S](NamedTuple):
    """A game's rules, controller, skins and options. A game's module exports it as `GAME`."""

    id: str
    # Contains `texts.json`, `studio` and, for a packed campaign, `unpacking`. These are loaded by
    # name, because no page needs them at start-up.
    package: str
    level_keys: tuple[str, ...]  # a JSON object with any of these keys is a level of this game
    puzzle: Puzzle[S]
    controller: type[Controller[S]]
    skins: tuple[SkinEntry, ...]  # the first is the default
    options: tuple[Option, ...] = ()
    art_slots: tuple[ArtSlot, ...] = ()
    booster: Booster | None = None
    # Modules that are imported only inside functions, each with a predicate on a canonical level.
    # A build carries one only if its predicate is true for one of the build's levels.
    level_modules: tuple[tuple[str, Callable[[Json], bool]], ...] = ()
    # Maps a canonical level to the form that identifies it in saves: with no keys of a piece that
    # only affect layout, and no object in `level_keys`, since MicroPython's dicts have no order.
    get_identity: Callable[[Json], Json] = lambda level: level

    def has_level(self, raw_level: Json) -> bool:
        """Return whether the JSON object `raw_level` is a level of this game."""
        return any(raw_level.get(key) is not None for key in self.level_keys)
