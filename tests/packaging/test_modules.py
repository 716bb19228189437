"""Module collection for a bundle, the cross-module checks and the compiler cache."""

import importlib.metadata
from pathlib import Path

import pytest

from gameplay.common.files import write_tree
from gameplay.packaging.bytecode import compiler, modules
from gameplay.packaging.bytecode.syntax import BundlingError


@pytest.fixture
def write_package(runtime, tmp_path, monkeypatch):
    """Return a function that writes modules into a temporary `gameplay` package."""
    monkeypatch.setattr(modules, "_get_import_root", lambda name: tmp_path)
    monkeypatch.setattr(compiler, "_CHECKOUT_CACHE", tmp_path)

    def write(**sources):
        files = {f"{name}.py": text.encode() for name, text in sources.items()}
        write_tree(tmp_path / "gameplay", files | {"__init__.py": b""})

    return write


def list_module_names(files):
    return sorted(Path(path).stem for path in files if "__init__" not in path)


def test_bundle_omits_excluded_module_only_if_imported_lazily(write_package):
    main = """
from typing import TYPE_CHECKING
from gameplay.annotated import Thing
import gameplay.eager
if TYPE_CHECKING:
    import gameplay.checked
def show(thing: Thing):
    import gameplay.excluded, gameplay.lazy
"""
    write_package(main=main, annotated="", eager="", checked="", excluded="", lazy="")
    arguments = (["gameplay.main"], ["gameplay.eager", "gameplay.excluded"])
    assert list_module_names(modules.collect_bytecode(*arguments)) == ["eager", "lazy", "main"]
    assert list_module_names(modules.collect_sources(*arguments)) == [
        "annotated",
        "eager",
        "lazy",
        "main",
    ]


def test_bundle_rejects_missing_builtin_method_unless_a_module_defines_it(write_package):
    write_package(
        main="def f(x):\n    return x.title()", page="class Page:\n    def title(self): pass"
    )
    with pytest.raises(BundlingError, match=r"main\.py:2: MicroPython has no method title"):
        modules.collect_bytecode(["gameplay.main"])
    assert list_module_names(modules.collect_bytecode(["gameplay.main", "gameplay.page"])) == [
        "main",
        "page",
    ]


def test_bundle_rejects_call_of_imported_type_alias(write_package):
    write_package(kinds="type Row = list[int]", main="from gameplay.kinds import Row\nRow()")
    with pytest.raises(BundlingError, match=r"main\.py:2: gameplay.kinds.Row is only a type"):
        modules.collect_bytecode(["gameplay.main"])


UNSUPPORTED_STATEMENTS = [
    "import statistics",
    "import annotationlib",
    "from string.templatelib import Template",
    "from concurrent import interpreters",
    "from numpy import pi",
    "import PIL.Image",
    "'a'.encode('latin1')",
]
TYPE_CHECKING_IMPORT = (
    "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from gameplay.a import Box\n"
)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        *(
            (f"import dataclasses, pygame\ndef f():\n    {line}", "3: pygbag has no")
            for line in UNSUPPORTED_STATEMENTS
        ),
        ("try: pass\nexcept KeyError, ValueError: pass", "2: pygbag has Python 3.12"),
        ("x = 1\ny = t'{x}'", "2: pygbag has Python 3.12"),
        ("class Box:\n    def copy(self) -> Box: pass", "2: .* Box in quotes"),
        ("class Box:\n    inner: Box | None", "2: .* Box in quotes"),
        ("def f(*boxes: list[Box]): pass\nclass Box: pass", "1: .* Box in quotes"),
        ("box: Box | None = None\nclass Box: pass", "1: .* Box in quotes"),
        (TYPE_CHECKING_IMPORT + "def f(box: Box): pass", "4: .* Box in quotes"),
        (TYPE_CHECKING_IMPORT + "def f():\n    def g(box: Box): pass", "5: .* Box in quotes"),
    ],
)
def test_collect_sources_rejects_code_that_pygbag_cannot_run(write_package, source, problem):
    write_package(main=source)
    with pytest.raises(BundlingError, match=rf"main\.py:{problem}"):
        modules.collect_sources(["gameplay.main"])


@pytest.mark.parametrize(
    "source",
    [
        "class Box:\n    def copy(self) -> 'Box': pass",
        "class Box:\n    def f(self):\n        def g(box: Box): pass",
        "class Box[T]:\n    class Lid: pass\n    def f[U](self, a: T, b: U) -> Lid | int: pass",
        "type Boxes = list[Box]\nclass Box:\n    inner: Boxes",
        TYPE_CHECKING_IMPORT + "def f():\n    box: Box = g()",
        "from __future__ import annotations\n" + TYPE_CHECKING_IMPORT + "def f(box: Box): pass",
    ],
)
def test_collect_sources_accepts_resolvable_annotations(write_package, source):
    write_package(main=source)
    assert list_module_names(modules.collect_sources(["gameplay.main"])) == ["main"]


def test_compiler_cache_is_invalidated_by_source_or_compiler_version(
    write_package, tmp_path, monkeypatch
):
    compilations, real_compile = [], compiler.compile_source
    monkeypatch.setattr(
        compiler, "compile_source", lambda *args: compilations.append(1) or real_compile(*args)
    )

    def count_compilations_after(source):
        write_package(cached=source)
        monkeypatch.setattr(compiler, "_USED_RESULTS", {})  # as in a new process
        compiler._compute_toolchain_digest.cache_clear()
        compiler.compile_file(tmp_path / "gameplay/cached.py")
        compiler._compute_toolchain_digest.cache_clear()
        return len(compilations)

    assert [
        count_compilations_after("x = 1"),
        count_compilations_after("x = 1"),
        count_compilations_after("x = 2"),
    ] == [1, 1, 2]
    monkeypatch.setattr(importlib.metadata, "version", lambda name: "99.0")
    assert count_compilations_after("x = 2") == 3
