"""Rejects code that would fail on pygbag's CPython 3.12 and its reduced standard library."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gameplay.core.registry import get_top_level_packages
from gameplay.packaging.bytecode.syntax import (
    BundlingError,
    Function,
    SourceProblem,
    get_bound_name,
    iter_imported_names,
    iter_required_imports,
    list_imported_modules,
    raise_first_problem,
    strip_type_checking,
)

_VERSION = (3, 12)
_VERSION_MESSAGE = "pygbag has Python {}.{}".format(*_VERSION)
_OMITTED_MODULES = {"decimal", "graphlib", "statistics", "wave"}
_NEWER_MODULES = {"annotationlib", "compression", "profiling"}
_NEWER_MODULES |= {"concurrent.interpreters", "math.integer", "string.templatelib"}


def parse_for_pygbag(file: Path) -> ast.Module:
    """Parse and check `file`, and return its tree without `TYPE_CHECKING` blocks."""
    try:
        tree = ast.parse(file.read_bytes(), file, feature_version=_VERSION)
    except SyntaxError as error:
        raise BundlingError(file, error.lineno or 1, f"{_VERSION_MESSAGE}: {error.msg}") from None
    defined = {get_bound_name(node) for node in ast.walk(tree)} - set(dir(builtins))
    strip_type_checking(tree)
    problems = [*_find_import_problems(tree), *_find_codec_problems(tree)]
    if "__future__.annotations" not in iter_imported_names(tree):
        problems += _find_annotation_problems(tree, defined)
    raise_first_problem(file, problems)
    return tree


def _find_import_problems(tree: ast.Module) -> Iterator[SourceProblem]:
    packages = sys.stdlib_module_names | {"pygame"} | get_top_level_packages()
    missing_modules = _OMITTED_MODULES | _NEWER_MODULES
    for node in iter_required_imports(tree):
        for name in [*list_imported_modules(node), *iter_imported_names(node)]:
            package = name.partition(".")[0]
            if package not in packages or {package, name} & missing_modules:
                yield node.lineno, f"pygbag has no module {name}"


def _find_codec_problems(tree: ast.Module) -> Iterator[SourceProblem]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and any(map(_is_latin_1, ast.walk(node))):
            yield node.lineno, "pygbag has no latin-1 codec"


def _is_latin_1(node: ast.AST) -> bool:
    text = node.value if isinstance(node, ast.Constant) else None
    return isinstance(text, str) and bool(re.fullmatch("(?i)latin.?1|iso.?8859.1", text))


def _find_annotation_problems(
    tree: ast.Module, defined: set[str | None]
) -> Iterator[SourceProblem]:
    """Yield forward references, which fail before Python 3.14 made annotations lazy."""
    first_lines = _find_definition_lines(tree)
    for annotation, is_in_function in _iter_evaluated_annotations(tree):
        for use in ast.walk(annotation):
            if isinstance(use, ast.Name) and use.id in defined:
                first = first_lines.get(use.id)
                if first is None or (use.lineno < first and not is_in_function):
                    yield use.lineno, f"{_VERSION_MESSAGE}, which needs {use.id} in quotes here"


def _find_definition_lines(tree: ast.Module) -> dict[str, int]:
    """Return the first line on which each name is bound. A class is bound after its body."""
    lines: dict[str, int] = {}
    node: Any
    for node in ast.walk(tree):
        if name := get_bound_name(node):
            line = node.lineno
            if isinstance(node, ast.ClassDef) and node.end_lineno:
                line = node.end_lineno + 1
            lines[name] = min(line, lines.get(name, line))
    return lines


def _iter_evaluated_annotations(
    node: ast.AST, is_in_function: bool = False
) -> Iterator[tuple[ast.expr, bool]]:
    """Yield `(annotation, is_in_function)`, except for locals, whose annotations never run."""
    if isinstance(node, Function):
        arguments = [item.annotation for item in ast.walk(node.args) if isinstance(item, ast.arg)]
        yield from ((item, is_in_function) for item in (*arguments, node.returns) if item)
    elif isinstance(node, ast.AnnAssign) and not is_in_function:
        yield node.annotation, False
    for child in ast.iter_child_nodes(node):
        yield from _iter_evaluated_annotations(child, is_in_function or isinstance(node, Function))
