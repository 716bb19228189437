"""The variant's settings, resolved and stored as `settings.json`, and the player's preferences."""

from typing import NamedTuple

from gameplay.core.registry import GAME_IDS
from gameplay.core.values import Json
from gameplay.session.levels import LevelIds
from gameplay.session.replay import Replay

AD_FLOW, CAMPAIGN_FLOW = "gameplay.ui.ad.flow", "gameplay.ui.campaign.flow"
IDLE_HINT_LEVEL_COUNT = 3


class Settings(NamedTuple):
    flow_module: str = CAMPAIGN_FLOW  # its `FLOW` class implements `ui.flow.Flow`
    games: tuple[str, ...] = tuple(GAME_IDS)
    game_modules: dict[str, str] = {}  # by game id, the module that defines `GAME`
    options: Json = {}  # values of the games' `Option`s, by key
    skins: dict[str, tuple[str, str]] = {}  # by game id, the selected skin's name and module
    # The game, name, module and `suits` of each skin from `register_skin` that levels can select.
    plugin_skins: list[tuple[str, str, str, Json]] = []
    # By game, the ids of each level of `levels/<game>.json`. Default: `get_default_ids`.
    level_ids: dict[str, list[LevelIds]] = {}
    theme: str = "midnight"  # a key of `themes.json`; a level may select another
    piece_colors: dict[str, str] = {}  # the display colour, by palette colour
    hide: tuple[str, ...] = ()
    fingertip: tuple[float, float] = (0.5, 0)  # in the image `hand`, as fractions of its size
    auto_hint: bool = True
    # idle hints end at this level index; None: never
    idle_hints_until: int | None = IDLE_HINT_LEVEL_COUNT
    # By role (a key of the variant's `assets`, or the `imageKey` of a level's
    # background): the file under `pictures/`, its width and its height.
    images: dict[str, tuple[str, int, int]] = {}
    # By the role of an animated image: the role and the duration in seconds of each frame.
    animations: dict[str, list[tuple[str, float]]] = {}
    # By screen, each layer of the variant, as {"id", "portrait", "landscape"}. An `image` is
    # a role, a `text` a catalog key and a `sound` a sound's name. Empty if there is no scene.
    scene: dict[str, list[Json]] = {}
    # An ad's levels in order, each a game id and a level index. Empty for the full game.
    ad_boards: tuple[tuple[str, int], ...] = ()
    end_after_levels: int = 2  # with 0, the ad opens on its end card
    end_after_moves: int = 0  # 0 disables the limit, here and below
    end_after_seconds: float = 30  # from the first tap
    end_after_idle: float = 20
    end_on_loss: bool = True
    end_moves_from_win: int = 0
    end_style: str = "full"
    has_hint_pointer: bool = True  # False in a video, which draws its own pointer
    tutorial_lock: bool = False
    intro_replay: Replay = []  # a replay that loses an ad's first level


class Preferences:
    """The player's preferences, in memory only. `SaveData` extends it to persist them."""

    def __init__(self) -> None:
        self.choices: dict[str, bool] = {}

    def set_choice(self, name: str, value: bool) -> None:
        self.choices[name] = value
