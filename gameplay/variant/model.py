"""The pydantic model of a variant: each key with its type, default and description.

To add a key, declare it here or in its game's record; validation and the schema derive from that. A
field of `session.Settings` takes the value of the field with the same name.
"""

from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, create_model

from gameplay.core import registry
from gameplay.core.colors import PALETTE
from gameplay.core.game import ArtSlot, Option
from gameplay.core.values import Json
from gameplay.design.studio import LevelFactory, get_studio
from gameplay.session.settings import Settings
from gameplay.session.texts import Catalog
from gameplay.variant import field_types
from gameplay.variant.field_types import (
    Boolean,
    Color,
    FieldType,
    ImagePath,
    ParseContext,
    SoundPath,
    StoreUrl,
    StrictModel,
    Text,
    create_field,
)
from gameplay.variant.localized import Localized, create_localized_type
from gameplay.variant.scene.model import Scene
from gameplay.variant.scene.rules import validate_scene
from gameplay.variant.texts import MAX_TEXT_LENGTH, get_default_english_texts, read_text_layers
from gameplay.variant.theme import THEMES
from gameplay.variant.theme.palette import MIN_PIECE_DISTANCE, get_color_distance
from gameplay.variant.video import Video

BOTH = "both"
HIDEABLE_ELEMENTS = (
    *("moves", "progress", "undo", "hint", "restart", "mute"),
    *("symbols", "frame", "title", "praise"),
)
_MAX_NUMBER = 1_000_000
_DEFAULTS = Settings()  # defined there because `main.py` runs the game without a variant

Count = Annotated[int, field_types.create_number_type(0, _MAX_NUMBER)]
Seconds = Annotated[float, field_types.create_number_type(0, _MAX_NUMBER, is_integer=False)]


BACKGROUND = ArtSlot("background", "Covers the screen.", 1280)
LOGO = ArtSlot("logo", "For the menu and the end card.", 720, is_rounded=True)
ICON = ArtSlot("icon", "The app's icon, for an ad's bar and its end card.", 320, is_rounded=True)
END_CARD = ArtSlot("endCard", "Covers the screen behind the end card.", 1280)
SHARED_ART = (
    BACKGROUND,
    LOGO,
    ICON,
    END_CARD,
    ArtSlot("hand", "The guiding hand, with its fingertip at the top.", 256, is_trimmed=True),
    ArtSlot("winPanel", "In place of the card behind a win.", 720),
    ArtSlot("losePanel", "In place of the card behind a loss.", 720),
)


_SOUND_FIELDS: dict[str, Any] = {
    name: (SoundPath | None, create_field(None, f"In place of the built-in {name}."))
    for name in field_types.SOUND_NAMES
}
Sounds = create_model("Sounds", __base__=StrictModel, **_SOUND_FIELDS)


class Assets(StrictModel):
    """The `assets` key. `get_variant_model` adds a field for each art slot."""

    bg_music: SoundPath | None = create_field(None, "Looped behind play.")
    sounds: Sounds = create_field(Sounds(), "Your own sounds, by the names of the built-in ones.")  # type: ignore[valid-type]
    font: Annotated[
        Localized[Path] | None, create_localized_type(field_types.create_path_type("font"))
    ] = create_field(None, "The font of all text.")
    images: Annotated[dict[str, ImagePath], BeforeValidator(field_types.drop_nulls)] = create_field(
        {}, "Background images, by the name that a level file gives its background."
    )


def _validate_piece_colors(colors: tuple[str, ...]) -> tuple[str, ...]:
    if len(colors) > len(PALETTE):
        raise ValueError(f"can have at most {len(PALETTE)} colours, not {len(colors)}")
    for first, second in combinations(colors, 2):
        if get_color_distance(first, second) < MIN_PIECE_DISTANCE:
            raise ValueError(f"has {first} and {second}, which a player could not tell apart")
    return colors


class Colors(StrictModel):
    button: Color | None = create_field(None, "Buttons. The colours that are not given follow it.")
    cta: Color | None = create_field(None, "The install button, and others that lead on.")
    panel: Color | None = create_field(None, "The card after a win or a loss.")
    accent: Color | None = create_field(None, "Progress, stars, hints and notices.")
    text: Color | None = create_field(None, "Headlines and plain text.")
    outline: Color | None = create_field(None, "The edge of headlines.")
    pieces: Annotated[
        Any, field_types.create_list_type(field_types.COLOR), AfterValidator(_validate_piece_colors)
    ] = create_field((), "The first, second and later colours of the pieces.")


class EndCard(StrictModel):
    after_levels: Annotated[int, field_types.create_number_type(0, _MAX_NUMBER)] = create_field(
        2, "Boards won. With 0, the ad is only its end card."
    )
    after_moves: Count = create_field(_DEFAULTS.end_after_moves, "Moves made. 0 is never.")
    after_seconds: Seconds = create_field(
        _DEFAULTS.end_after_seconds, "From the first tap. 0 is never."
    )
    after_idle: Seconds = create_field(
        _DEFAULTS.end_after_idle, "Seconds with no tap. 0 is never.", "afterIdleSeconds"
    )
    on_loss: Boolean = create_field(
        _DEFAULTS.end_on_loss, "A loss ends the ad. False offers another try."
    )
    moves_from_win: Count = create_field(
        _DEFAULTS.end_moves_from_win, "On the last board, so many moves short of a win. 0 is never."
    )
    style: Annotated[str, field_types.create_choice_type(["full", "overlay"])] = create_field(
        _DEFAULTS.end_style, "With overlay, the last board stays in view."
    )


class StoreLinks(StrictModel):
    ios: StoreUrl | None = create_field(None, "For iPhones and iPads.")
    android: StoreUrl | None = create_field(None, "For Android devices.")


def _expand_store_url(value: Any) -> Any:
    """Expand a single store URL to the same URL for `ios` and `android`."""
    if isinstance(value, dict):
        return value
    url = field_types.STORE_URL.parse(value, ParseContext())
    return {"ios": url, "android": url}


def _read_texts(value: Any, context: ParseContext) -> Catalog:
    loaded = read_text_layers(value, context.directory)
    context.files += loaded.sheet_paths
    context.messages += loaded.messages
    return loaded.catalog


def _create_texts_schema() -> Json:
    texts = {
        name: {"description": text, "type": ["string", "null"], "maxLength": MAX_TEXT_LENGTH}
        for name, text in get_default_english_texts().items()
    }
    language = {"type": ["object", "null"], "properties": texts, "additionalProperties": False}
    by_language = {"type": "object", "additionalProperties": language}
    layers = [by_language, {"type": "string", "x-kind": "path"}]
    layer_list = {"type": "array", "items": {"anyOf": [*layers, {"type": "null"}]}}
    return {"x-kind": "texts", "anyOf": [*layers, layer_list]}


_AXIS_SCHEMA = {"type": ["object", "null"], "additionalProperties": {"type": ["object", "null"]}}
_MATRIX = field_types.create_raw_type(
    {"type": "object", "additionalProperties": _AXIS_SCHEMA, "x-kind": "matrix"}
)
_LEVELS = field_types.create_raw_type(
    {
        "type": ["array", "string", "object"],
        "items": {"type": ["string", "object", "array", "null"]},
        "x-kind": "levels",
    }
)


class VariantKeys(StrictModel):
    """The keys of every variant. `get_variant_model` adds the game-specific ones."""

    schema_file: Annotated[object, field_types.create_raw_type({"type": "string"})] = create_field(
        None, "For editors.", "$schema"
    )
    name: Text | None = create_field(None, "Shown on the menu, the end card and the browser's tab.")
    game: str | None = None
    skin: tuple[str, ...] = ()
    levels: Annotated[Any, _LEVELS] = create_field(
        None, "Level objects, or paths to level files. Without it, the built-in levels."
    )
    level_mode: Annotated[int, field_types.create_number_type(-(2**53), 2**53)] = create_field(
        0, "0 is the campaign; another number is the one level of that name."
    )
    allow_unwinnable: Boolean = create_field(False, "Build even if a level cannot be won.")
    theme: Annotated[str, field_types.create_choice_type(THEMES)] = create_field(
        _DEFAULTS.theme, "A built-in theme.", "themeId"
    )
    canvas_color: Color | None = create_field(
        None, "In place of the theme's backdrop.", "canvasBgColor"
    )
    bar_color: Color | None = create_field(None, "In place of the theme's bar.", "uiBarBgColor")
    colors: Colors = create_field(Colors(), "Custom colours. Shades and text colours are derived.")
    hide: Annotated[
        Any, field_types.create_list_type(field_types.create_choice_type(HIDEABLE_ELEMENTS))
    ] = create_field((), "Screen elements to hide. The board fills their space.")
    auto_hint: Boolean = create_field(
        _DEFAULTS.auto_hint, "Point at a good move when the player idles."
    )
    tutorial_lock: Boolean = create_field(
        _DEFAULTS.tutorial_lock, "During a tutorial, accept only its move."
    )
    intro: Annotated[str | None, field_types.create_choice_type(["fail"])] = create_field(
        None, "fail opens the ad with a demonstration that loses and rewinds."
    )
    assets: Assets = Assets()
    texts: Annotated[Catalog, FieldType(_read_texts, _create_texts_schema)] = create_field(
        {}, "Texts by language tag such as en or pt-BR, a CSV or .xlsx file, or a list of layers."
    )
    scene: Annotated[
        Scene, AfterValidator(validate_scene), Field(json_schema_extra={"x-kind": "scene"})
    ] = create_field(Scene(), "The layers of each screen: built-in parts to change, and your own.")
    end_card: EndCard = create_field(EndCard(), "When an ad ends: at the first of these.")
    video: Video = create_field(Video(), "How the record command plays this variant.")
    store_url: Annotated[
        StoreLinks, BeforeValidator(_expand_store_url, json_schema_input_type=StoreUrl | StoreLinks)
    ] = create_field(None, "Where the install button leads: a link, or one for each store.")
    site_url: Annotated[str, field_types.WEB_URL] | None = create_field(
        None, "Where the site will be published, for its link preview image."
    )
    file_name: Text | None = create_field(
        None, "Names each upload. {variant}, {network} and each {axis} of matrix are filled in."
    )
    matrix: Annotated[object, _MATRIX] = create_field(
        None, "Axes of named patches. Each creative takes one patch from each axis."
    )


def get_variant_model() -> type[VariantKeys]:
    """Return the model for the currently registered games and skins."""
    return _create_variant_model(
        tuple(registry.GAME_IDS), tuple(registry.list_skin_names(registry.GAME_IDS))
    )


def list_level_factories() -> list[LevelFactory]:
    return [factory for game in registry.GAME_IDS for factory in get_studio(game).level_factories]


@cache
def _create_variant_model(games: tuple[str, ...], skins: tuple[str, ...]) -> type[VariantKeys]:
    slots = [*SHARED_ART, *(slot for game in games for slot in registry.get_game(game).art_slots)]
    assets = create_model(
        "Assets",
        __base__=Assets,
        **{art_slot.key: _create_art_field(art_slot) for art_slot in slots},
    )
    fields: dict[str, Any] = {
        "game": (
            Annotated[str, field_types.create_choice_type([*games, BOTH])],
            create_field(None, "Inferred from levels. Both games open on a menu."),
        ),
        "skin": (
            Annotated[Any, field_types.create_list_type(field_types.create_choice_type(skins))],
            create_field((), "The skin of the pieces, or a list with one for each game."),
        ),
        "assets": (
            assets,
            create_field(assets(), "Your own files, by paths relative to this one."),
        ),
        **{
            option.key: _create_option_field(option)
            for game in games
            for option in registry.get_game(game).options
        },
        **{factory.key: _create_level_factory_field(factory) for factory in list_level_factories()},
    }
    return create_model("Variant", __base__=VariantKeys, **fields)


def _create_art_field(slot: ArtSlot) -> Any:
    field_type = (
        field_types.create_list_type(field_types.IMAGE_PATH)
        if slot.is_list
        else create_localized_type(field_types.IMAGE_PATH)
        if slot is LOGO
        else field_types.IMAGE_PATH
    )
    return Annotated[Any, field_type], create_field(None, slot.description, slot.key)


def _create_level_factory_field(factory: LevelFactory) -> Any:
    fields = {parameter.key: _create_option_field(parameter) for parameter in factory.parameters}
    return create_model(factory.key, __base__=StrictModel, **fields), create_field(
        None, factory.description, factory.key
    )


def _create_option_field(option: Option) -> Any:
    field_type = field_types.create_option_type(option)
    return Annotated[Any, field_type], create_field(option.default, option.description, option.key)
