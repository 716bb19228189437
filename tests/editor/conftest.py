import json

import pytest

from tests.ads.conftest import ad_tab, playable  # noqa: F401
from tests.editor.editor_driver import EditorDriver
from tests.preview.conftest import preview  # noqa: F401


@pytest.fixture
def work_directory(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture
def start_editor(work_directory):
    """Return a function that opens `ad.json`, after writing any given levels or keys to it.

    Each call is a restart: it closes the editor that the previous call opened.
    """
    drivers = []

    def start(*levels, **keys):
        if drivers:
            drivers.pop().service.close()
        if levels or keys:
            variant = ({"levels": levels} if levels else {}) | keys
            (work_directory / "ad.json").write_text(json.dumps(variant))
        drivers.append(EditorDriver(work_directory / "ad.json"))
        return drivers[-1]

    yield start
    for driver in drivers:
        driver.service.close()
