"""The view model of the selected level: its analysis, editing tools and playtest."""

import json
from functools import lru_cache
from typing import Any

from gameplay.core import registry
from gameplay.core.colors import PALETTE
from gameplay.core.errors import InputError
from gameplay.core.puzzle import WON
from gameplay.core.values import Json
from gameplay.design.editing import EditorSupport, LevelProperty, PieceProperty, Swatch
from gameplay.design.studio import format_count, get_studio
from gameplay.editor.analysis.level_analysis import (
    INVALID,
    PENDING,
    UNKNOWN,
    UNWINNABLE,
    WINNABLE,
    AnalysisRequest,
    AnalysisResult,
)
from gameplay.editor.forms.controls import describe_option
from gameplay.editor.forms.texts import get_translations
from gameplay.editor.state.commands import read_tutorial_steps
from gameplay.editor.state.editor import Editor, require_editing
from gameplay.editor.state.playtest import PlaytestSession
from gameplay.variant.texts import get_default_english_texts

STATUS_TITLES = {
    PENDING: "Checking…",
    WINNABLE: "Winnable",
    UNWINNABLE: "Cannot be won",
    INVALID: "Not ready",
    UNKNOWN: "Not known",
}
_SELECT_ICON = "M5 3l14 8-6 2-3 7z"
_PALETTE_NAMES = (
    "Red Blue Yellow Green Violet Orange Cyan Pink White Brown "
    "Teal Lime Indigo Wine Slate Peach Olive Lilac Mint Charcoal"
)
_COLOR_NAMES = dict(zip(PALETTE, _PALETTE_NAMES.split(), strict=True))


def describe_level(editor: Editor) -> Json:
    editing = get_studio(editor.game).editing
    analysis, playtest = editor.get_analysis(), editor.playtest
    playtest_key = f"{playtest.moves} {playtest.controller.selected}" if playtest else ""
    level_view = {
        "key": f"{editor.get_image_key(editor.level)} {playtest_key}",
        "analysis": {
            "status": analysis.status,
            "title": _format_playtest_title(playtest, analysis)
            if playtest
            else STATUS_TITLES[analysis.status],
            "annotations": [
                {"text": text, "cellGroups": groups} for text, groups in analysis.annotations
            ],
            "solutionLength": len(analysis.solution),
            "par": analysis.par,
            "difficulty": analysis.difficulty,
            "hasUntriedMoves": analysis.has_untried_moves,
            "isComplete": analysis.is_complete,
        },
        "isReadOnly": editing is None,
        "anchorCell": editor.anchor_cell,
        "tutorial": [
            str(get_translations(step.text).get(editor.language, ""))
            for step in read_tutorial_steps(editor)
        ],
        "hasTutorial": bool(editor.level.get("tutorial")),
    }
    try:
        return level_view | _describe_board(editor, editing, analysis) if editing else level_view
    except InputError:  # the level is unreadable, which the analysis reports
        return level_view


def _format_playtest_title(playtest: PlaytestSession, analysis: AnalysisResult) -> str:
    if playtest.outcome == WON:
        return f"Won in {format_count(len(playtest.moves), 'move')}"
    if playtest.outcome:
        return get_default_english_texts().get(playtest.outcome, "Lost")
    if analysis.status == WINNABLE:
        return f"Winnable from here, in {format_count(len(analysis.solution), 'move')}"
    return "No win from here" if analysis.status == UNWINNABLE else STATUS_TITLES[analysis.status]


@lru_cache(maxsize=8)
def _read_board(request: AnalysisRequest) -> tuple[Any, list[int | None], list[Swatch]]:
    """Return the level's initial state, property values and swatches.

    Cached, since a level that specifies only `colorCount` is dealt again on every read.
    """
    level, editing = json.loads(request.level), require_editing(request.game)
    initial_state = registry.get_game(request.game).puzzle.create_state(
        level, json.loads(request.options)
    )
    return (
        initial_state,
        [setting.read(level) for setting in editing.properties],
        editing.list_swatches(level),
    )


def _describe_board(editor: Editor, editing: EditorSupport, analysis: AnalysisResult) -> Json:
    initial_state, values, swatches = _read_board(editor.get_request(editor.level))
    playtest = editor.playtest
    state = playtest.state if playtest else initial_state
    return {
        "title": editing.title,
        "tools": [
            {"name": item.name, "description": item.description, "icon": item.icon}
            | {"takesColor": item.takes_color, "joinsTaps": item.joins_taps}
            for item in editing.tools
        ]
        + ([_describe_select_tool(editor.game, editing)] if editing.piece_properties else []),
        "swatches": [
            _describe_swatch(item, editor.style.get_display_color(item.display_color))
            for item in swatches
        ],
        "properties": [
            _describe_property(level_property, value)
            for level_property, value in zip(editing.properties, values)
            if value is not None
        ],
        "piece": None if playtest else _describe_selected_piece(editor, editing, initial_state),
        "queue": _describe_queue(editor, editing),
        "labels": list(editing.get_cell_labels(initial_state).items())
        if editing.get_cell_labels and not playtest
        else [],
        "commands": [
            {"name": item.name, "description": item.description} for item in editing.commands
        ],
        "shapes": editing.shape_names,
        "traps": analysis.traps
        and [editing.get_move_cells(state, move) for move in analysis.traps],
        "playtest": playtest
        and {
            "turn": len(playtest.moves),
            "isTutorial": playtest.is_tutorial,
            "isVideo": playtest.is_video,
            "next": editing.get_move_cells(state, analysis.solution[0])
            if analysis.solution
            else None,
        },
    }


def _describe_select_tool(game: str, editing: EditorSupport) -> Json:
    piece_name = registry.get_game(game).controller.piece_name
    drag_text = ", or drag it to another position" if editing.move_piece else ""
    return {
        "name": "Select",
        "description": f"Tap a {piece_name} to edit its settings{drag_text}.",
        "icon": _SELECT_ICON,
        "selectsPiece": True,
        "pieceName": piece_name,
        "settingLabels": [
            describe_option(setting.option)["label"] for setting in editing.piece_properties
        ],
        "movesPiece": bool(editing.move_piece),
    }


def _describe_selected_piece(editor: Editor, editing: EditorSupport, state: Any) -> Json | None:
    piece = editor.selected_piece
    if piece is None or editing.list_piece_cells is None:
        return None
    try:
        cells = editing.list_piece_cells(state, piece)
    except IndexError:  # an edit or an undo has removed the piece
        return None
    piece_name = registry.get_game(editor.game).controller.piece_name
    return {
        "index": piece,
        "title": f"{piece_name.capitalize()} {piece + 1}",
        "cells": cells,
        "properties": [
            _describe_property(piece_property, value)
            | ({"kind": "swatch"} if piece_property.is_color else {})
            for piece_property in editing.piece_properties
            if (value := piece_property.read(editor.level, piece)) is not None
        ],
    }


def _describe_queue(editor: Editor, editing: EditorSupport) -> Json | None:
    if editing.queue is None or (runs := editing.queue.read(editor.level)) is None:
        return None
    return {
        "title": editing.queue.title,
        "lengthField": describe_option(editing.queue.length_option),
        "runs": [run._asdict() for run in runs],
    }


def _describe_property(setting: LevelProperty | PieceProperty, value: int | str) -> Json:
    return describe_option(setting.option) | {
        "name": setting.name,
        "value": value,
        "enabledValue": setting.enabled_value,
    }


def _describe_swatch(swatch: Swatch, display_color: str) -> Json:
    return {
        "color": swatch.color,
        "displayColor": display_color,
        "name": _COLOR_NAMES.get(display_color, display_color)
        if swatch.color
        else "Automatic colour",
        "pieceCount": swatch.piece_count,
        "hasInvalidCount": swatch.has_invalid_count,
    }
