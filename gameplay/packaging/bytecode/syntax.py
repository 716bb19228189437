"""AST utilities and the error type shared by the lowering pass and the checks."""

import ast
from collections.abc import Iterator

from gameplay.core.errors import OperationError

Function = ast.FunctionDef | ast.AsyncFunctionDef
Import = ast.Import | ast.ImportFrom
TypeParameter = ast.TypeVar | ast.ParamSpec | ast.TypeVarTuple
type SourceProblem = tuple[int, str]  # (line number, message)


class BundlingError(OperationError):
    """A source line that would fail or behave differently in a bundle."""

    def __init__(self, file: object, line: int, reason: str) -> None:
        super().__init__(f"{file}:{line}: {reason}")


def raise_first_problem(file: object, problems: list[SourceProblem]) -> None:
    if problems:
        raise BundlingError(file, *min(problems))


def strip_type_checking(tree: ast.Module) -> ast.Module:
    """Replace each `if TYPE_CHECKING` in `tree` by its `else` branch, in place."""
    _TypeCheckingStripper().visit(tree)
    return tree


def collect_used_names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def get_bound_name(node: ast.AST) -> str | None:
    """Return the name that `node` binds, if any."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    if isinstance(node, Function | ast.ClassDef | ast.ExceptHandler | TypeParameter):
        return node.name
    return node.arg if isinstance(node, ast.arg) else None


def list_imported_modules(node: Import) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return ["." * node.level + (node.module or "")]


def iter_imported_names(tree: ast.AST) -> Iterator[str]:
    """Yield every candidate module name: `from a import b` yields `a` and `a.b`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def iter_top_level_imports(node: ast.AST) -> Iterator[str]:
    """Like `iter_imported_names`, but skip imports inside functions."""
    if isinstance(node, Import):
        yield from iter_imported_names(node)
    elif not isinstance(node, Function):
        for child in ast.iter_child_nodes(node):
            yield from iter_top_level_imports(child)


def iter_required_imports(node: ast.AST) -> Iterator[Import]:
    """Yield the import statements that are not guarded by `except ImportError`."""
    if isinstance(node, Import):
        yield node
    is_caught = isinstance(node, ast.Try) and any(
        "ImportError" in collect_used_names(handler.type)
        for handler in node.handlers
        if handler.type
    )
    for child in ast.iter_child_nodes(node):
        if not (is_caught and isinstance(node, ast.Try) and child in node.body):
            yield from iter_required_imports(child)


class _TypeCheckingStripper(ast.NodeTransformer):
    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        test = ast.unparse(node.test)
        if test == "not TYPE_CHECKING":
            return node.body
        return (node.orelse or [ast.Pass()]) if test == "TYPE_CHECKING" else node
