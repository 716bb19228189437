import os
import sys

import pytest

from gameplay.core import registry
from gameplay.plugins import load_plugins
from tests.editor.conftest import start_editor, work_directory  # noqa: F401
from tests.plugins.tutorial import install_package, write_tutorial_files
from tests.preview.conftest import ad_tab, playable, preview  # noqa: F401


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The working directory, with the tutorial's package installed here and for subprocesses."""
    write_tutorial_files(tmp_path)
    install_package(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    registrations = registry.get_registrations()
    load_plugins.cache_clear()
    yield tmp_path
    load_plugins.cache_clear()
    registry.restore_registrations(registrations)
    for name in [name for name in sys.modules if name.partition(".")[0] == "my_puzzles"]:
        del sys.modules[name]
