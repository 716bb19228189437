"""Lowers typed Python to the subset of the language that MicroPython supports.

Annotations, docstrings and other type-only constructs are removed, and a `NamedTuple` becomes a
subclass of `gameplay.hosts.canvas.polyfills.Record`. A construct whose semantics cannot be
preserved raises `BundlingError`.
"""

import ast
from typing import Any, NamedTuple

from gameplay.packaging.bytecode.syntax import (
    BundlingError,
    Function,
    Import,
    TypeParameter,
    collect_used_names,
    get_bound_name,
    strip_type_checking,
)

_POLYFILLS = ("Record", "slice_with_step")
_POLYFILL_IMPORT = "from gameplay.hosts.canvas.polyfills import {0} as _{0}"
_TYPING_MODULES = ("typing", "collections.abc", "__future__")
_TYPE_VARIABLES = ("TypeVar", "ParamSpec", "TypeVarTuple")
_TYPING_DECORATORS = ("final", "override")
_BUILT_IN_CLASSES = ("dict", "float", "frozenset", "int", "list", "set", "str", "tuple", "type")


class LoweredModule(NamedTuple):
    tree: ast.Module
    types: set[str]  # names of type aliases and type variables, which have no run-time value


def lower(source: str, file: object) -> LoweredModule:
    """Parse `source` and rewrite it for MicroPython. `file` is used in error messages."""
    tree = ast.parse(source, str(file))
    used, exported = collect_used_names(tree), _get_exported_names(tree)
    lowering = _LoweringTransformer(tree)
    lowering.visit(strip_type_checking(tree))
    lowering.validate_lowered_tree(ast.fix_missing_locations(tree), file)
    _ImportPruner(used - collect_used_names(tree) - exported).visit(tree)
    needed = [name for name in _POLYFILLS if f"_{name}" in collect_used_names(tree)]
    tree.body[:0] = [ast.parse(_POLYFILL_IMPORT.format(name)).body[0] for name in needed]
    return LoweredModule(tree, lowering.types)


class _Rewriter(ast.NodeTransformer):
    """A transformer that inserts `pass` into any block that it empties."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        blocks = [name for name in ("body", "finalbody") if getattr(node, name, None)]
        super().generic_visit(node)
        for name in blocks:
            if not getattr(node, name):
                setattr(node, name, [ast.Pass()])
        return node


class _LoweringTransformer(_Rewriter):
    def __init__(self, tree: ast.Module) -> None:
        self.types: set[str] = set()
        self._typing: dict[str, str] = {}  # local name -> original name, for `_TYPING_MODULES`
        self._classes = set(_BUILT_IN_CLASSES)
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                names = {alias.asname or alias.name: alias.name for alias in node.names}
                if node.module in _TYPING_MODULES:
                    self._typing |= names
                self._classes |= {name for name in names if _is_class_name(names[name])}
            elif isinstance(node, ast.ClassDef):
                self._classes.add(node.name)
        variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.arg)]
        self._classes -= set(map(get_bound_name, variables))

    def validate_lowered_tree(self, tree: ast.Module, file: object) -> None:
        for node in ast.walk(tree):
            if reason := self._get_error(node):
                raise BundlingError(file, getattr(node, "lineno", 1), reason)

    def _get_error(self, node: ast.AST) -> str | None:
        if get_bound_name(node) in self._typing:
            return f"{get_bound_name(node)} is both imported for types and defined here"
        if isinstance(node, ast.Name) and node.id in self._typing:
            return f"MicroPython has no {self._typing[node.id]}"
        if isinstance(node, ast.Name) and node.id in self.types and not get_bound_name(node):
            return f"{node.id} is only a type, and has no run-time value"
        if _is_union(node) and any(
            ast.unparse(part) in self._classes for part in _flatten_union(node)
        ):
            return "MicroPython has no union of types: start an alias with `type`"
        return None

    def _get_typing_name(self, node: ast.expr) -> str | None:
        """Return the original name of `node` or `node[...]` if it is from `_TYPING_MODULES`."""
        node = node.value if isinstance(node, ast.Subscript) else node
        return self._typing.get(node.id) if isinstance(node, ast.Name) else None

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module in _TYPING_MODULES else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: Function) -> ast.AST | None:
        if any(self._get_typing_name(decorator) == "overload" for decorator in node.decorator_list):
            return None
        node.returns = None
        return self.generic_visit(self._strip_typing_decorators(node))

    visit_AsyncFunctionDef = visit_FunctionDef

    def _strip_typing_decorators(self, node: Any) -> Any:
        node.decorator_list = [
            d for d in node.decorator_list if self._get_typing_name(d) not in _TYPING_DECORATORS
        ]
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        if _is_export_list(node):
            return None
        called = (
            self._get_typing_name(node.value.func) if isinstance(node.value, ast.Call) else None
        )
        if called in _TYPE_VARIABLES:
            self.types.add(ast.unparse(node.targets[0]))
            node.value = ast.Constant(None)
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        if self._get_typing_name(node.annotation) == "TypeAlias":
            self.types.add(ast.unparse(node.target))
            node.value = ast.Constant(None)
        return self.generic_visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_TypeAlias(self, node: ast.TypeAlias) -> ast.AST:
        self.types.add(node.name.id)
        return ast.copy_location(ast.Assign([node.name], ast.Constant(None)), node)

    def visit_TypeVar(self, node: TypeParameter) -> None:
        self.types.add(node.name)

    visit_ParamSpec = visit_TypeVarTuple = visit_TypeVar

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.cause, ast.Name):  # MicroPython would only print a warning
            node.cause = None
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        # mpy-cross strips line numbers only at -O3, which also strips asserts.
        error = ast.Call(_create_name_node("AssertionError"), [node.msg] if node.msg else [], [])
        check = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Raise(error)], [])
        return self.generic_visit(ast.copy_location(check, node))

    def visit_Call(self, node: ast.Call) -> Any:
        if self._get_typing_name(node.func) == "cast" and len(node.args) == 2:
            return self.visit(node.args[1])
        if ast.unparse(node.func) == "isinstance" and len(node.args) == 2:
            node.args[1] = _to_class_tuple(node.args[1])
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._classes:
            return node.value
        self.generic_visit(node)
        if isinstance(node.slice, ast.Slice) and node.slice.step and not _can_slice_natively(node):
            ends = [end or ast.Constant(None) for end in (node.slice.lower, node.slice.upper)]
            return ast.Call(
                _create_name_node("_slice_with_step"), [node.value, *ends, node.slice.step], []
            )
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        kinds = [self._get_typing_name(base) for base in node.bases]
        node.bases = [
            base.value if isinstance(base, ast.Subscript) else base
            for base, kind in zip(node.bases, kinds)
            if kind not in ("Generic", "Protocol", "NamedTuple")
        ]
        if "Protocol" in kinds:  # mypy ensures that subclasses implement the empty methods
            node.body = [
                statement for statement in node.body if not _is_empty_method(statement)
            ] or [ast.Pass()]
        if "NamedTuple" in kinds:
            fields = [statement for statement in node.body if isinstance(statement, ast.AnnAssign)]
            other_statements = [
                statement for statement in node.body if not isinstance(statement, ast.AnnAssign)
            ]
            node.bases = [_create_name_node("_Record")]
            node.body = _create_constructor(fields) + other_statements
        return self.generic_visit(self._strip_typing_decorators(node))


class _ImportPruner(_Rewriter):
    """Removes imports used only by annotations, so that their modules are not bundled."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit_ImportFrom(self, node: Import) -> ast.AST | None:
        node.names = [
            alias for alias in node.names if (alias.asname or alias.name) not in self._names
        ]
        return node if node.names else None

    visit_Import = visit_ImportFrom


def _create_constructor(fields: list[ast.AnnAssign]) -> list[ast.stmt]:
    """Return the `_fields` and `__init__` statements for a `NamedTuple` with `fields`."""
    names = [ast.unparse(field.target) for field in fields]
    stores = "; ".join(f"_self.{name} = {name}" for name in names) or "pass"
    source = f"_fields = {tuple(names)}\ndef __init__(_self, {', '.join(names)}): {stores}"
    lines: list[Any] = ast.parse(source).body
    lines[1].args.defaults = [field.value for field in fields if field.value]
    return lines


def _to_class_tuple(node: ast.expr) -> ast.expr:
    """Rewrite `isinstance`'s second argument: expand unions, and let `tuple` match `_Record`."""
    parts = [
        ast.Call(_create_name_node("type"), [part], []) if isinstance(part, ast.Constant) else part
        for part in (node.elts if isinstance(node, ast.Tuple) else _flatten_union(node))
    ]
    parts += [_create_name_node("_Record")] if "tuple" in map(ast.unparse, parts) else []
    return parts[0] if len(parts) == 1 else ast.Tuple(parts, ast.Load())


def _can_slice_natively(node: ast.Subscript) -> bool:
    """Return whether `node` slices a `list(...)` call, or is an assignment or `del` target."""
    callee = ast.unparse(node.value.func) if isinstance(node.value, ast.Call) else None
    return callee == "list" or not isinstance(node.ctx, ast.Load)


def _create_name_node(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _is_union(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr)


def _flatten_union(node: Any) -> list[ast.expr]:
    return _flatten_union(node.left) + _flatten_union(node.right) if _is_union(node) else [node]


def _get_exported_names(tree: ast.Module) -> set[str]:
    """Return the explicitly re-exported names: those in `__all__` or imported `x as x`."""
    names = {n.name for n in ast.walk(tree) if isinstance(n, ast.alias) and n.asname == n.name}
    for statement in tree.body:
        if isinstance(statement, ast.Assign) and _is_export_list(statement):
            names.update(ast.literal_eval(statement.value))
    return names


def _is_export_list(node: ast.Assign) -> bool:
    return ast.unparse(node.targets[0]) == "__all__"


def _is_empty_method(node: ast.stmt) -> bool:
    return isinstance(node, Function) and all(
        isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
        for statement in node.body
    )


def _is_class_name(name: str) -> bool:
    return name[0].isupper() and not name.isupper()
