"""The creative that the page displays, and the option of `matrix` that receives its edits."""

from pathlib import Path

from gameplay.core.values import Json
from gameplay.editor.state.matrix_edits import get_base, get_patch, read_axes, set_patch
from gameplay.editor.state.option_patch import apply_patch, update_patch

type OptionPath = tuple[str, str]  # an axis, and the name of one of its options


class CreativeSelection:
    """Holds names, which undo or a reload may invalidate. Each method takes the whole variant."""

    def __init__(self) -> None:
        self.options: dict[str, str] = {}  # by axis
        self.edited_axis: str | None = None  # None edits the base, which every creative shares
        self._cache: tuple[Json, OptionPath, Json] | None = None

    def get_options(self, variant: Json) -> dict[str, str]:
        """Return the displayed creative's option on each axis. The default is the first."""
        return {
            axis: self.options[axis] if self.options.get(axis) in options else next(iter(options))
            for axis, options in read_axes(variant).items()
        }

    def get_edited_option(self, variant: Json) -> OptionPath | None:
        axis = self.edited_axis
        if axis is None or self.options.get(axis) not in read_axes(variant).get(axis, ()):
            return None
        return axis, self.options[axis]

    def get_creative_index(self, variant: Json) -> int:
        """Return the displayed creative's index in the order of `expand_matrix`."""
        index, selected_options = 0, self.get_options(variant)
        for axis, options in read_axes(variant).items():
            index = index * len(options) + list(options).index(selected_options[axis])
        return index

    def select_creative(self, variant: Json, creative_index: int) -> None:
        if self.get_edited_option(variant) is None:
            self.edited_axis = None
        self.options = get_creative_options(variant, creative_index)

    def get_edited_variant(self, variant: Json) -> Json:
        """Return `variant` as the form displays it. Equal arguments give the identical object."""
        if (option := self.get_edited_option(variant)) is None:
            return variant
        if not (self._cache and self._cache[0] is variant and self._cache[1] == option):
            patched_variant = apply_patch(get_base(variant), get_patch(variant, *option))
            self._cache = variant, option, patched_variant
        return self._cache[2]

    def apply_edit(self, variant: Json, edited_variant: Json, directory: Path) -> Json:
        """Return the whole variant for which `get_edited_variant` gives `edited_variant`."""
        if (option := self.get_edited_option(variant)) is None:
            return edited_variant
        patch = get_patch(variant, *option)
        patch = update_patch(get_base(variant), patch, edited_variant, directory)
        return set_patch(variant, *option, patch)


def get_creative_options(variant: Json, creative_index: int) -> dict[str, str]:
    """Return the option on each axis of the creative at `creative_index`."""
    selected_options: dict[str, str] = {}
    for axis, options in reversed(read_axes(variant).items()):
        creative_index, option_index = divmod(creative_index, len(options))
        selected_options = {axis: list(options)[option_index]} | selected_options
    return selected_options


def isolate_creative(variant: Json, options: dict[str, str]) -> Json:
    """Return `variant` with a `matrix` that expands to only the creative with `options`."""
    matrix = {axis: {name: variant["matrix"][axis][name]} for axis, name in options.items()}
    return variant | {"matrix": matrix}
