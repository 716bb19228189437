"""Rejects code that compiles, but would fail or behave differently on MicroPython."""

import ast
import builtins
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gameplay.core.registry import get_top_level_packages
from gameplay.packaging.bytecode import interpreter
from gameplay.packaging.bytecode.syntax import (
    Function,
    Import,
    SourceProblem,
    get_bound_name,
    iter_required_imports,
    list_imported_modules,
    raise_first_problem,
)

_PAGE_MODULE = "page"  # provided by the host's JavaScript
_POSITIONAL_ONLY_BUILTINS = ("bytes", "int", "pow", "round", "rsplit", "split", "str", "sum", "zip")
_HOOKS_NEVER_CALLED = (
    "__class_getitem__",
    "__del__",
    "__format__",
    "__getattribute__",
    "__index__",
    "__init_subclass__",
    "__missing__",
    "__round__",
)
_NAMES_DROPPED = ("__all__", "__annotations__", "__debug__", "__doc__", "_field_defaults", "_make")


class LinkInfo(NamedTuple):
    """One module's input to `check_bundle`. The dictionaries map a name to a line number."""

    types: list[str]  # type-only names that the module defines
    imports_used: dict[str, int]  # dotted names that it imports and uses at run time
    missing_method_calls: dict[str, int]  # calls of built-in methods that MicroPython lacks
    methods_defined: list[str]  # its own methods with the names of such built-in methods


def check_for_micropython(tree: ast.Module, file: object) -> None:
    """Raise `BundlingError` for the first unsupported construct in the lowered `tree`."""
    bound = {get_bound_name(node) for node in ast.walk(tree)}
    problems = [
        problem
        for node in iter_required_imports(tree)
        for problem in _find_import_problems(node, tree)
    ]
    problems += [
        problem for node in ast.walk(tree) for problem in _find_language_problems(node, bound)
    ]
    raise_first_problem(file, problems)


def collect_link_info(tree: ast.Module, types: set[str]) -> LinkInfo:
    nodes = list(ast.walk(tree))
    lines = {node.id: node.lineno for node in reversed(nodes) if isinstance(node, ast.Name)}
    used = {
        f"{node.module}.{alias.name}": lines[alias.asname or alias.name]
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if (alias.asname or alias.name) in lines
    }
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    methods = {callee.attr: callee.lineno for callee in called if isinstance(callee, ast.Attribute)}
    defined = {get_bound_name(node) for node in nodes if isinstance(node, Function)}
    defined |= {n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store}
    missing_methods = _get_missing_methods()
    missing_method_calls = {name: line for name, line in methods.items() if name in missing_methods}
    return LinkInfo(sorted(types), used, missing_method_calls, sorted(missing_methods & defined))


def check_bundle(modules: Mapping[str, tuple[Path, LinkInfo]]) -> None:
    """Run the cross-module checks. `modules` holds every module of one bundle, by name."""
    types = {f"{module}.{name}" for module, (_, links) in modules.items() for name in links.types}
    defined = {name for _, links in modules.values() for name in links.methods_defined}
    for file, links in modules.values():
        problems = [
            (line, f"{name} is only a type, and has no run-time value")
            for name, line in links.imports_used.items()
            if name in types
        ]
        problems += [
            (line, f"MicroPython has no method {name}")
            for name, line in links.missing_method_calls.items()
            if name not in defined
        ]
        raise_first_problem(file, problems)


def _find_import_problems(node: Import, tree: ast.Module) -> Iterator[SourceProblem]:
    modules = interpreter.load_capabilities().modules
    for module in list_imported_modules(node):
        if module.startswith("."):
            yield node.lineno, "a bundle supports only absolute imports"
        elif module in modules:
            for line, name in _list_used_names(node, module, tree):
                if name not in modules[module] and f"{module}.{name}" not in modules:
                    yield line, f"MicroPython has no {module}.{name}"
        elif module.partition(".")[0] not in {_PAGE_MODULE, *get_top_level_packages()}:
            yield node.lineno, f"MicroPython has no module {module}"


def _list_used_names(node: Import, module: str, tree: ast.Module) -> list[tuple[int, str]]:
    """Return `(line, name)` for each attribute of `module` that is used through `node`."""
    if isinstance(node, ast.ImportFrom):
        return [(node.lineno, alias.name) for alias in node.names]
    local_names = {alias.asname or module for alias in node.names if alias.name == module}
    return [
        (use.lineno, use.attr)
        for use in ast.walk(tree)
        if isinstance(use, ast.Attribute) and ast.unparse(use.value) in local_names
    ]


def _find_language_problems(node: ast.AST, bound: set[str | None]) -> Iterator[SourceProblem]:
    if isinstance(node, ast.Name) and node.id not in bound and node.id in _get_missing_builtins():
        yield node.lineno, f"MicroPython has no {node.id}"
    if isinstance(node, ast.Attribute) and node.attr in _NAMES_DROPPED:
        yield node.lineno, f"MicroPython has no {node.attr}"
    if isinstance(node, ast.Attribute) and node.attr[:2] == "__" != node.attr[-2:]:
        yield node.lineno, f"MicroPython does not mangle the private name {node.attr}"
    if isinstance(node, Function) and node.name in _HOOKS_NEVER_CALLED:
        yield node.lineno, f"MicroPython does not call {node.name}"
    if isinstance(node, ast.ClassDef) and node.keywords:
        yield node.lineno, "a class takes no keywords in MicroPython"
    if isinstance(node, ast.Call) and node.keywords:
        name = ast.unparse(node.func).rpartition(".")[2]
        if name in _POSITIONAL_ONLY_BUILTINS and name not in bound:
            yield node.lineno, f"{name} takes no keywords in MicroPython"


@cache
def _get_missing_builtins() -> set[str]:
    available_names = {*interpreter.load_capabilities().modules["builtins"], "__name__"}
    return {*dir(builtins), *_NAMES_DROPPED} - available_names - {"_"}


@cache
def _get_missing_methods() -> set[str]:
    kinds = (bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)
    methods = {name for kind in kinds for name in dir(kind) if not name.startswith("_")}
    return methods - set(interpreter.load_capabilities().methods)
