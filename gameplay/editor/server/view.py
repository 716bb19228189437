"""The page's view model as JSON: everything that it displays, except images."""

import secrets

from gameplay.core import registry
from gameplay.core.colors import PALETTE
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.board_renderer import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE
from gameplay.editor.forms import layer_form, texts, variant_form
from gameplay.editor.forms.generator_form import (
    describe_generator_fields,
    describe_level_set_fields,
)
from gameplay.editor.forms.text_table import describe_text_table
from gameplay.editor.forms.uploads import FILE_KINDS, MAX_UPLOAD_BYTES
from gameplay.editor.forms.variant_form import FILES_TAB
from gameplay.editor.server.creatives import describe_matrix, localize_issue
from gameplay.editor.server.level_view import describe_level
from gameplay.editor.state.editor import Editor
from gameplay.networks import NETWORKS
from gameplay.packaging.creative import is_store_link_missing
from gameplay.packaging.staging.build_kind import AD
from gameplay.preview.selection import FRAMED_NETWORKS
from gameplay.variant.model import BOTH
from gameplay.variant.problems import ValidationIssue, VariantError, get_value_at
from gameplay.variant.reader import has_required_variant_key, parse_variants
from gameplay.variant.variant import Variant

_COLLAPSED_HEADINGS = ("Sounds", "More pictures", texts.OTHER_TEXTS_HEADING)


class ViewModel:
    """Describes an editor for the page, and caches the form until the variant changes."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._cache_key: tuple[object, ...] = (None, None, None)
        self._variant_view: Json = {}

    def describe(self) -> Json:
        editor, document = self._editor, self._editor.document
        path = document.path
        cache_key = (editor.levels, editor.style, (editor.language, path))
        if cache_key != self._cache_key:
            self._cache_key, self._variant_view = cache_key, _describe_variant(editor)
        return self._variant_view | {
            "file": {
                "name": path.name,
                "stem": path.stem,
                "directory": str(path.absolute().parent),
            },
            "documentId": editor.document_id,
            "isSaved": document.is_saved,
            "hasFile": document.has_file,
            "hasConflict": document.has_conflict,
            "canUndo": document.history.can_undo or bool(editor.playtest and editor.playtest.moves),
            "canRedo": document.history.can_redo,
            "levelIndex": editor.level_index,
            "levels": [
                {
                    "key": editor.get_image_key(level),
                    "game": editor.get_request(level).game,
                    "status": editor.get_level_status(level),
                }
                for level in editor.levels.all
            ],
            "level": describe_level(editor) if editor.levels.all else None,
        }


def _describe_variant(editor: Editor) -> Json:
    variant, directory = editor.variant, editor.directory
    creatives, issues = _parse_creatives(editor)
    matrix = describe_matrix(editor, issues)
    creatives = creatives[matrix["creativeIndex"] :]  # the displayed one comes first
    issues = _format_issues(editor, issues)
    level_games = dict.fromkeys(str(registry.detect_game(level)) for level in editor.levels.all)
    games = list(creatives[0].games if creatives else level_games or registry.GAME_IDS)
    tabs: dict[str, list[Json]] = {}
    field_issues = set(filter(layer_form.is_layer_field_issue, issues))
    for title, fields in variant_form.get_fields_by_tab().items():
        rows = tabs[title] = []
        for field in fields:
            if variant_form.is_field_visible(field, games, variant):
                rows.append(variant_form.describe_field(field, variant, games, issues, directory))
                field_issues.update(
                    item for item in issues if variant_form.is_field_issue(field, item)
                )
            if field.kind == "texts":
                rows += texts.describe_text_fields(
                    variant, editor.language, games, issues, directory
                )
    key_paths = {row["keyPath"] for rows in tabs.values() for row in rows}
    return {
        "tabs": [
            {"title": title, "sections": _group_sections(rows)} for title, rows in tabs.items()
        ],
        "issues": [
            _describe_issue(item, variant)
            for item in issues
            if item not in field_issues and item.key_path not in key_paths
        ],
        "layers": layer_form.describe_layers(variant, editor.language, issues, directory),
        "textTable": describe_text_table(
            variant,
            games,
            issues,
            directory,
            [option for axis in matrix["axes"] for option in axis["options"]],
        ),
        "language": editor.language,
        "languages": texts.describe_languages(
            variant, editor.levels.all, editor.language, directory
        ),
        "matrix": matrix,
        "hasLink": bool(creatives and creatives[0].store_links),
        "hasAd": has_required_variant_key(editor.document.variant),
        "isAd": bool(creatives) and _is_ad(creatives[0]),
        "levelsInAd": len(AD.select_entries(creatives[0]))
        if _has_custom_levels(creatives)
        else None,
        "adKey": secrets.token_hex(4),
        "styleKey": editor.style.cache_key,
    }


def _group_sections(rows: list[Json]) -> list[Json]:
    headings = sorted(
        dict.fromkeys(row["heading"] for row in rows), key=_COLLAPSED_HEADINGS.__contains__
    )
    return [
        {
            "title": heading,
            "isCollapsed": heading in _COLLAPSED_HEADINGS,
            "fields": [row for row in rows if row["heading"] == heading],
        }
        for heading in headings
    ]


def _is_ad(creative: Variant) -> bool:
    """Return whether `creative` is meant as an ad, rather than as a set of levels or a game."""
    return bool(creative.store_links or {"end_card", "intro"} & creative.keys.model_fields_set)


def _has_custom_levels(creatives: list[Variant]) -> bool:
    return bool(creatives and creatives[0].custom_entries and not creatives[0].keys.level_mode)


def _parse_creatives(editor: Editor) -> tuple[list[Variant], list[ValidationIssue]]:
    """Return the variant's creatives and issues. Level errors are left to the level analysis."""
    variant = editor.document.variant
    default_keys = {} if has_required_variant_key(variant) else {"game": BOTH}
    try:
        creatives = parse_variants(default_keys | variant, editor.document.path, check_levels=False)
        issues = []
    except VariantError as error:
        creatives, issues = [], error.issues
    return creatives, issues


def _format_issues(editor: Editor, issues: list[ValidationIssue]) -> list[ValidationIssue]:
    """Return `issues` and those of the images, with the key paths of the form's fields."""
    option = editor.creative.get_edited_option(editor.document.variant)
    local_issues = [localize_issue(issue, option) for issue in issues]
    all_issues = map(
        editor.levels.formatter.format_issue, [*local_issues, *editor.style.list_image_issues()]
    )
    return list(dict.fromkeys(map(texts.to_field_issue, all_issues)))


def _describe_issue(issue: ValidationIssue, variant: Json) -> Json:
    is_removable = (
        issue.key_path[:1] != ("levels",) and get_value_at(variant, issue.key_path) is not None
    )
    return {"text": issue.message, "keyPath": issue.key_path if is_removable else None}


_PLAY_LABELS = {
    "win": "wins",
    "near-miss": "nearly wins",
    "fail": "fails",
    "fail-then-win": "fails, then wins",
}
_SIZE_LABELS = {"1080x1920": "9:16", "1080x1350": "4:5", "1080x1080": "1:1", "1920x1080": "16:9"}


def describe_constants() -> Json:
    editings = {game: get_studio(game).editing for game in registry.GAME_IDS}
    return {
        "games": [
            {
                "id": game,
                "title": editing.title,
                "generator": describe_generator_fields(game),
                "levelSet": describe_level_set_fields(game),
            }
            for game, editing in editings.items()
            if editing
        ],
        "networks": [
            {
                "id": network.id,
                "label": network.title,
                "isFramed": network.id in FRAMED_NETWORKS,
                "isAdNetwork": network.is_ad_network,
                "needsLink": is_store_link_missing(network, {}),
            }
            for network in NETWORKS.values()
        ],
        "videoFields": [
            _create_choice_field("play", "The player", _PLAY_LABELS)
            | {"default": None, "unset": "as set under Ad"},
            _create_choice_field("size", "Shape", _SIZE_LABELS),
            {"keyPath": ["seconds"], "kind": "number", "label": "Seconds", "default": "as set"},
        ],
        "layerForm": layer_form.describe_layer_form(),
        "minImageSize": MIN_IMAGE_SIZE,
        "maxImageSize": MAX_IMAGE_SIZE,
        "palette": PALETTE,
        "filesTab": FILES_TAB,
        "maxUploadBytes": MAX_UPLOAD_BYTES,
        "imageExtensions": FILE_KINDS["picture"].extensions,
    }


def _create_choice_field(name: str, label: str, labels: dict[str, str]) -> Json:
    choices = [{"value": value, "label": text} for value, text in labels.items()]
    field = {"keyPath": [name], "kind": "choice", "label": label}
    return field | {"choices": choices, "default": choices[0]["value"]}
