"""The interface between the editor and a game. An edit maps a raw level to a new one.

An impossible edit raises `InputError`, whose message tells the designer what to do instead. A tool
raises `IndexError` for a cell outside the board. An edit that renumbers pieces also renumbers the
tutorial, with `remap_tutorial`.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.core.game import Option
from gameplay.core.puzzle import Move, Task
from gameplay.core.values import Json
from gameplay.graphics.rect import Rect

type Cell = tuple[int, int]  # a board coordinate, such as a grid cell or a ball's slot
type CellGroup = Sequence[Cell]  # adjacent cells, which are outlined together

ANY_COLOR = ""  # as a tool's colour, it lets the game choose


class EditorTool(NamedTuple):
    """An edit that is applied by pressing or dragging on the board."""

    name: str
    description: str
    icon: str  # SVG path data to stroke, in a 24 x 24 box
    apply: Callable[[Json, CellGroup, str], Json]  # (level, cells crossed, colour) -> level
    takes_color: bool = False
    joins_taps: bool = False  # whether two taps count as a drag between them


class LevelProperty(NamedTuple):
    """Binds a boolean or integer `Option` to a level. It is hidden while `read` returns None."""

    option: Option
    read: Callable[[Json], int | None]
    write: Callable[[Json, int], Json]
    enabled_value: int = 0  # if set, 0 disables the property, and a step up from 0 gives this

    @property
    def name(self) -> str:
        return self.option.key


class PieceProperty(NamedTuple):
    """As `LevelProperty`, for the selected piece, whose index both functions take."""

    option: Option
    read: Callable[[Json, int], int | str | None]
    write: Callable[[Json, int, Any], Json]
    enabled_value: int = 0
    is_color: bool = False  # if set, the value is a `Swatch.color`, or "" for none

    @property
    def name(self) -> str:
        return self.option.key


class ColorRun(NamedTuple):
    color: str  # a `Swatch.color`
    length: int


class QueueProperty(NamedTuple):
    """A level's sequence of colours, edited as runs. It is hidden while `read` returns None."""

    title: str
    length_option: Option  # the label and the limits of a run's length
    read: Callable[[Json], list[ColorRun] | None]
    write: Callable[[Json, list[ColorRun]], Json]
    suggest_run: Callable[[Json], ColorRun]  # returns the run that Add inserts
    generate: Callable[[Json, str], Json]  # (level, seed) -> the level with a winnable queue


class LevelCommand(NamedTuple):
    name: str
    description: str
    run: Callable[[Json, str], Json]  # (level, seed) -> level


class Swatch(NamedTuple):
    color: str  # the value that is passed to `EditorTool.apply`
    display_color: str  # `#rrggbb`
    piece_count: int = 0
    has_invalid_count: bool = False  # whether `piece_count` makes the level invalid


class Annotation(NamedTuple):
    """A message about a level, and the cells to outline.

    `#rrggbb` in `text` is drawn as a swatch.
    """

    text: str
    runs: Sequence[CellGroup] = ()


class RepairResult(NamedTuple):
    level: Json
    changes: list[str]  # one phrase each, such as "added an empty tube"


class EditorSupport(NamedTuple):
    """The tools, properties and queries that the editor needs to edit a game's levels."""

    title: str
    blank_level: Json
    tools: tuple[EditorTool, ...]
    properties: tuple[LevelProperty, ...]
    commands: tuple[LevelCommand, ...]
    list_swatches: Callable[[Json], list[Swatch]]
    # Returns a level's structural errors. Neither this nor `describe_unsolvable` searches.
    find_errors: Callable[[Json], list[Annotation]]
    # Given the initial state of an unsolvable level with no errors, returns the reasons.
    describe_unsolvable: Callable[[Any], list[Annotation]]
    # Returns a small change that makes the level valid and solvable under the given options.
    repair_level: Callable[[Json, Mapping[str, Any]], Task[RepairResult]]
    # Returns the level as it is drawn during editing.
    get_display_level: Callable[[Json], Json]
    # Returns each cell's screen rectangle, given a drawn instance of one of the game's skins.
    get_cell_rects: Callable[[Any], dict[Cell, Rect]]
    # These two take a state. A move has one cell group, or two for its source and target.
    get_piece_at: Callable[[Any, Cell], int | None]
    get_move_cells: Callable[[Any, Move], list[CellGroup]]
    # If a move identifies a container rather than a piece: returns the colour that it moves.
    get_moved_color: Callable[[Any, Move], str] | None = None
    # (level, one of `shape_names` or an image path, seed) -> a level of that shape, same rules.
    apply_shape: Callable[[Json, str | Path, str], Json] | None = None
    shape_names: tuple[str, ...] = ()
    # Returns the level with its current outline stored, so that later commands stay inside it.
    record_shape: Callable[[Json], Json] | None = None
    # If there are any, the editor adds a Select tool, which needs `list_piece_cells`.
    piece_properties: tuple[PieceProperty, ...] = ()
    # (state, piece) -> its cells. Raises `IndexError` if there is no such piece.
    list_piece_cells: Callable[[Any, int], CellGroup] | None = None
    # (level, its drawn skin, piece, dx, dy) -> the level after a drag by that many pixels.
    move_piece: Callable[[Json, Any, int, float, float], Json] | None = None
    # Given the display level's state, returns the `#rrggbb` of each cell that the skin conceals.
    get_concealed_colors: Callable[[Any], dict[Cell, str]] | None = None
    # Given the initial state, returns short texts for the values that the skin does not draw.
    get_cell_labels: Callable[[Any], dict[Cell, str]] | None = None
    queue: QueueProperty | None = None
    # For the table of levels: returns the piece count, by which it sorts, and a short description.
    describe_size: Callable[[Json], tuple[int, str]] | None = None


def update_keys(level: Json, **updates: object) -> Json:
    """Return a copy of `level` with `updates` applied. A value of None removes its key."""
    return {
        key: value
        for key, value in (level | updates).items()
        if value is not None or key not in updates
    }


BRUSH_ICON = "M19 3l2 2-9 10-3-3zM8 14c-3 0-2 4-5 5 4 2 8 1 8-2z"
ERASER_ICON = "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M9 20h12"
