"""Errors as the page words them: counted from 1, with no flag, and tied to their field."""

import pytest

from gameplay.ball_sort.rules import init
from gameplay.core.errors import InputError, OperationError
from gameplay.editor.forms.messages import PageFormatter
from gameplay.editor.server.exports import VideoJob
from gameplay.packaging.staging.intro import create_intro_replay
from gameplay.variant.reader import read_variant
from tests.support.boards import TRAY_LEVEL, TUBES


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (TUBES | {"tubes": [[0, 0], [1, None]]}, "Tube 2 looks padded"),
        (TUBES | {"tubes": [{"balls": [0], "capacity": "tall"}, [0]]}, "Tube 1: capacity"),
        (TRAY_LEVEL | {"arrows": [[[0, 0], "x"]]}, "Path 1: "),
    ],
)
def test_analysis_counts_pieces_from_one_in_a_parser_error(start_editor, level, expected):
    annotations = start_editor(level).wait_for_analysis()["annotations"]
    assert annotations[0]["text"].startswith(expected)


def test_parser_error_counts_from_zero_outside_the_editor():
    with pytest.raises(InputError, match=r"^tube 1 looks padded"):
        init(TUBES | {"tubes": [[0, 0], [1, None]]})


def test_dialog_errors_name_their_field(start_editor):
    service = start_editor(TUBES).service
    response = service.run("add_level", {"game": "ball_sort", "options": {"colors": "999"}})
    assert response["errorKeyPath"] == ("colors",) and "--" not in response["error"]
    response = service.start_export(VideoJob(seconds="soon"))
    assert response["errorKeyPath"] == ("seconds",) and response["export"] is None
    assert response["error"] == "Seconds must be a number from 6 to 120."


def test_page_formatter_words_an_impossible_intro_without_a_flag(start_editor):
    variant = read_variant(start_editor({"tubeCapacity": 2, "tubes": [[0], [0], []]}).path)
    with pytest.raises(OperationError, match="--trap") as error:
        create_intro_replay(variant, variant.entries[0])
    assert "generate one with Trap turned on" in PageFormatter().format(error.value)
