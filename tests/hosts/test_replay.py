"""One replay through the whole app draws the same frames on CPython and on MicroPython."""

import pytest

from gameplay.core import registry
from gameplay.design.studio import get_studio
from gameplay.session.session import HINT, RESTART, UNDO
from tests.support.boards import BLUE, RED, SKINS
from tests.support.micropython import run_on_both_interpreters
from tests.support.scenes import create_full_scene

SCRIPT = """
import json
import gameplay.ui.campaign.flow  # the app imports it only by name
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.hosts.offscreen.player import OffscreenPlayer

def frames():
    host, known = RecordingHost(%r), 0
    player = OffscreenPlayer(host, (390, 844), 0.0625)
    for _ in player.iter_replay_frames(%r, 4):
        new = [host.images[image] for image in sorted(host.images) if image > known]
        known = max([known] + list(host.images))
        sprites = [(host.sprites[slot], host.crop_tops.get(slot)) for slot in sorted(host.sprites)]
        yield json.dumps([new, sprites, host.sounds[-3:], player.snapshot()])
"""
ARROWS = [[[0, y, color], [1, y]] for y, color in enumerate([RED, BLUE] * 2 + [RED])]
PASSENGER_KEYS = {"passengers": [[BLUE, 3], [RED, 6], [BLUE, 9], [RED, 6]]}
# Each game's level, and an action that it rejects.
LEVELS = {
    "ball_sort": ({"colorCount": 3, "hidden": True}, {"type": "move", "from": 4, "to": 4}),
    "arrow_pick_match": (
        {"row": 5, "col": 4, "lives": 3, "levelTime": 90}
        | {"arrows": [*ARROWS, [[3, 0, BLUE], [2, 0], [2, 2]]]},
        {"type": "clickPath", "pathIndex": 0},
    ),
}


def is_same(cpython_value, micropython_value):
    if isinstance(cpython_value, dict):
        return cpython_value.keys() == micropython_value.keys() and all(
            is_same(cpython_value[k], micropython_value[k]) for k in cpython_value
        )
    if isinstance(cpython_value, list):
        return len(cpython_value) == len(micropython_value) and all(
            map(is_same, cpython_value, micropython_value)
        )
    return cpython_value == micropython_value or (
        not isinstance(cpython_value, str) and abs(cpython_value - micropython_value) < 1e-6
    )


@pytest.mark.parametrize(
    ("game", "skin", "has_scene", "level_keys"),
    [(game, skin, False, {}) for game, skin in SKINS]
    + [(game, registry.list_skins(game)[-1].name, True, {}) for game in registry.GAME_IDS]
    + [("arrow_pick_match", skin, False, PASSENGER_KEYS) for skin in ("buses", "lines")],
)
def test_replay_draws_same_frames_on_both_interpreters(
    staged, tmp_path, game, skin, has_scene, level_keys
):
    level, rejected_action = LEVELS[game]
    entry = next(entry for entry in registry.list_skins(game) if entry.name == skin)
    level = entry.level_defaults | level | level_keys
    moves = get_studio(game).solve(level, {}).moves
    win = [registry.get_game(game).puzzle.convert_move_to_action(move) for move in moves]
    actions = [rejected_action, *win[:2], UNDO, RESTART, UNDO, *win[1:3], HINT, *win[3:]]
    replay = [(0.25 * index, action) for index, action in enumerate(actions)]
    scene = create_full_scene(tmp_path, is_ad=False) if has_scene else None
    files = staged(levels=[level], skin=skin, scene=scene)
    script = SCRIPT % ({name: files[name] for name in files if name.endswith(".json")}, replay)
    cpython_value, micropython_value = run_on_both_interpreters(script, "frames")
    assert len(cpython_value) == len(micropython_value) and cpython_value[-1][-1]["screen"] == "won"
    assert [
        index
        for index in range(len(cpython_value))
        if not is_same(cpython_value[index], micropython_value[index])
    ] == []
