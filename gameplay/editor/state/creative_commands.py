"""The commands of the Creatives tab. `commands` registers them."""

from typing import Annotated

from pydantic import AfterValidator, Field, InstanceOf

from gameplay.editor.state import matrix_edits
from gameplay.editor.state.editor import Editor
from gameplay.editor.state.option_patch import remove_override

EditorInstance = InstanceOf[Editor]
Name = Annotated[str, AfterValidator(lambda name: " ".join(name.split()))]
NonEmptyKeyPath = Annotated[tuple[str, ...], Field(min_length=1)]


def select_creative(editor: EditorInstance, creative_index: Annotated[int, Field(ge=0)]) -> None:
    """Display another creative. If an option is being edited, edit that creative's instead."""
    editor.creative.select_creative(editor.document.variant, creative_index)


def select_option(editor: EditorInstance, axis: str | None = None, option: str = "") -> None:
    """Display `option`, and redirect edits to it. With no `axis`, edit the base variant."""
    if axis is not None:
        matrix_edits.get_patch(editor.document.variant, axis, option)
        editor.creative.options[axis] = option
    editor.creative.edited_axis = axis


def add_axis(editor: EditorInstance, name: Name) -> None:
    editor.update_document(matrix_edits.add_axis(editor.document.variant, name))


def rename_axis(editor: EditorInstance, axis: str, name: Name) -> None:
    variant, creative = (
        matrix_edits.rename_axis(editor.document.variant, axis, name),
        editor.creative,
    )
    if axis in creative.options:
        creative.options[name] = creative.options[axis]
    if creative.edited_axis == axis:
        creative.edited_axis = name
    editor.update_document(variant)


def remove_axis(editor: EditorInstance, axis: str) -> None:
    editor.update_document(matrix_edits.remove_axis(editor.document.variant, axis))
    if editor.creative.edited_axis == axis:
        select_option(editor)
    editor.notice = "Axis deleted. Undo restores it."


def add_option(editor: EditorInstance, axis: str, copied_option: str | None = None) -> None:
    """Append an option, and display it. It is empty, or a copy of `copied_option`."""
    variant = editor.document.variant
    patch = {} if copied_option is None else matrix_edits.get_patch(variant, axis, copied_option)
    variant, option = matrix_edits.add_option(variant, axis, patch)
    editor.creative.options[axis] = option
    editor.update_document(variant)


def rename_option(editor: EditorInstance, axis: str, option: str, name: Name) -> None:
    variant = matrix_edits.rename_option(editor.document.variant, axis, option, name)
    if editor.creative.options.get(axis) == option:
        editor.creative.options[axis] = name
    editor.update_document(variant)


def remove_option(editor: EditorInstance, axis: str, option: str) -> None:
    editor.update_document(matrix_edits.remove_option(editor.document.variant, axis, option))
    editor.notice = "Option deleted. Undo restores it."


def reset_override(
    editor: EditorInstance, axis: str, option: str, key_paths: list[NonEmptyKeyPath]
) -> None:
    """Remove `key_paths` from the patch of `option`, as one undo step."""
    variant = editor.document.variant
    base, patch = matrix_edits.get_base(variant), matrix_edits.get_patch(variant, axis, option)
    for key_path in key_paths:
        patch = remove_override(base, patch, key_path, editor.directory)
    editor.update_document(matrix_edits.set_patch(variant, axis, option, patch))


COMMANDS = (
    select_creative,
    select_option,
    add_axis,
    rename_axis,
    remove_axis,
    add_option,
    rename_option,
    remove_option,
    reset_override,
)
