"""Reads the tutorial in docs/plugins.md, whose package is the plug-in under test."""

import re
import shlex
import subprocess
import sys
import tomllib

from tests.support.environment import ROOT

BLOCKS = re.findall(
    r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```",
    (ROOT / "docs/plugins.md").read_text("utf-8"),
    re.DOTALL,
)


def get_block(language):
    """Return the tutorial's only block in `language` that is not a file."""
    (text,) = [text for name, other, text in BLOCKS if other == language and not name]
    return text


def list_commands():
    return [shlex.split(line) for line in get_block("sh").splitlines()]


def write_tutorial_files(directory):
    for name, _, text in BLOCKS:
        if name:
            (directory / name).parent.mkdir(exist_ok=True)
            (directory / name).write_text(text, "utf-8")


def install_package(directory):
    """Write the metadata that `pip install -e .` derives from pyproject.toml, without a network."""
    project = tomllib.loads((directory / "pyproject.toml").read_text("utf-8"))["project"]
    name, version = project["name"], project["version"]
    metadata_directory = directory / f"{name.replace('-', '_')}-{version}.dist-info"
    metadata_directory.mkdir(exist_ok=True)
    (metadata_directory / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    lines = []
    for group, entry_points in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{key} = {value}" for key, value in entry_points.items())]
    (metadata_directory / "entry_points.txt").write_text("\n".join(lines))


def replace_text(path, old_text, new_text):
    text = path.read_text("utf-8")
    assert old_text in text
    path.write_text(text.replace(old_text, new_text), "utf-8")


def run_playable(*arguments):
    command = [sys.executable, "-m", "gameplay", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8")
