"""The documentation: its examples run, its links resolve, and it names every key."""

import re
import shlex

import numpy as np
import pytest
import soundfile
from PIL import Image

from gameplay.cli.main import main
from gameplay.variant.schema import build_schema
from gameplay.variant.texts import get_default_english_texts
from gameplay.variant.theme import THEMES
from tests.support.environment import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)
# Images that the examples assume the reader has.
IMAGE_COLORS = {"logo.png": "teal", "car.png": "teal", "beach.jpg": "tan"}
IMAGE_COLORS |= {"plum.png": "purple", "lime.png": "lime", "berry.png": "crimson"}
IMAGE_COLORS |= {"cat.png": "orange", "cat_saved.png": "gold", "button.png": "green"}
FAST_FLAGS = {"record": ["--size", "128x224", "--seconds", "6"], "pack": ["--static"]}
PAGES_WITH_EXAMPLES = [
    page
    for page in PAGES
    if re.search(r"```python|\nplayable (?!preview|edit)", page.read_text("utf-8"))
    and page.name != "plugins.md"  # tests/plugins runs it in subprocesses
]


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_docs_examples_run(page, runtime, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for image_name, color in IMAGE_COLORS.items():
        Image.new("RGB", (40, 60), color).save(image_name)
    soundfile.write("music.mp3", np.sin(np.arange(44_100) / 9) / 2, 44_100)
    example_count = 0
    for name, language, text in CODE_BLOCK.findall(page.read_text("utf-8")):
        if name:
            (tmp_path / name).write_text(text, "utf-8")
        elif language == "python":
            exec(text, {})
            example_count += 1
        for line in text.splitlines() if language == "sh" else ():
            argv = shlex.split(line, comments=True)
            if argv[:1] == ["playable"] and argv[1:2] not in (
                [],
                ["preview"],
                ["edit"],
                ["play"],
            ):
                assert main(argv[1:] + FAST_FLAGS.get(argv[1], [])) == 0, line
                example_count += 1
    assert example_count


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_docs_relative_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_docs_name_every_key_text_and_theme():
    def iter_keys(node):
        for part in node.get("anyOf", ()):
            yield from iter_keys(part)
        if isinstance(node.get("additionalProperties"), dict):
            yield from iter_keys(node["additionalProperties"])
        yield from node.get("propertyNames", {}).get("enum", ())
        for key, part in node.get("properties", {}).items():
            yield key
            yield from iter_keys(part)

    page = "".join(page.read_text("utf-8") for page in PAGES)
    names = {*iter_keys(build_schema()), *get_default_english_texts(), *THEMES}
    assert sorted(name for name in names if f"`{name}`" not in page) == []
