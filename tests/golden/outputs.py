"""Outputs that must not change unintentionally, each reduced to a digest.

Saves identify a level by its board, so the digests of deals, generated levels and level ids
never change. After an intended change to a report or a drawing, record those again with
`python -m tests.golden.outputs PREFIX`, where PREFIX is `report` or `drawing`.
"""

import hashlib
import io
import json
import sys
from contextlib import chdir, redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from gameplay import ball_sort
from gameplay.arrow_pick.studio.generator import shapes
from gameplay.cli.main import main
from gameplay.core import registry
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import select_build_kind
from gameplay.session.session import HINT, RESTART, UNDO
from gameplay.variant.reader import parse_variants
from tests.support.boards import SKINS

DIGEST_FILE = Path(__file__).with_name("digests.json")
GENERATE_ARGUMENTS = [
    "ball_sort --count 3",
    "ball_sort --colors 5 --capacity 3 --spare 1 --seed 7 --slack 2",
    "ball_sort --colors 7 --pour --hidden --seed -3",
    "ball_sort --colors 5 --difficulty medium",
    "ball_sort --colors 4 --spare 1 --trap",
    "arrow_pick_match --count 3",
    "arrow_pick_match --size 8x12 --colors 6 --tray 5 --difficulty 0.4 --seed 2",
    "arrow_pick_match --colors 6 --tray 4 --trap",
    "arrow_pick_match --no-tray --size 12x16 --lives 2 --time 90 --difficulty 0.3",
    "arrow_pick_match --shape heart --seed 5",
    "arrow_pick_match --no-tray --shape rocket --paint",
]
CUSTOM_LEVELS = [
    {"tubeCapacity": 2, "tubes": [["red", "blue"], ["blue", "red"], []]},
    {"tubeCapacity": 2, "tubes": [["red", "blue"], ["blue", "red"], []], "moveRule": "pour"},
    {"colorCount": 4, "seed": 9, "hidden": True},
    {"row": 3, "col": 3, "arrows": [[[0, y, "red"], [1, y]] for y in range(3)], "lives": 2},
]
INVALID_LEVELS = [
    {"tubeCapacity": 2, "tubes": [["red", "blue"], ["blue", "red"]]},
    {"tubeCapacity": 2, "tubes": [["red", "blue"], ["blue"], []]},
    {"row": 1, "col": 4, "arrows": [[[0, 0], [1, 0]], [[3, 0], [2, 0]]]},
    {"colorCount": "many"},
]
# The values of these `--json` keys are prose, so only their presence is recorded.
MESSAGE_KEYS = {"error", "errors", "reason", "warnings"}
AD_KEYS = {"storeUrl": "https://example.com/app", "endCard": {"afterLevels": 1}}


def run_command(*argv):
    """Return the exit code and the standard output of `playable`."""
    with redirect_stdout(io.StringIO()) as stdout:
        exit_code = main(list(argv))
    return exit_code, stdout.getvalue()


def generate_levels(arguments):
    exit_code, stdout = run_command("generate", *arguments.split())
    assert exit_code == 0
    return json.loads(stdout)


def generate_boards(arguments):
    """Return the generated levels. Any shortest Ball Sort solution is valid, so keep its length."""
    return [
        level | {"solution": len(level["solution"])} if "tubes" in level else level
        for level in generate_levels(arguments)
    ]


def deal_boards(move_rule):
    return [
        ball_sort.get_state(
            ball_sort.init(
                {"colorCount": colors, "tubeCapacity": capacity, "emptyTubeCount": empty_count}
                | {"seed": seed, "moveRule": move_rule}
            )
        )["tubes"]
        for colors, capacity, empty_count, seed in product((3, 6, 10), (3, 4, 5), (1, 2), (0, 41))
    ]


def fit_shapes(is_painted):
    masks = [
        shapes.create_shape_mask(name, size, False, is_painted)
        for name, size in product(shapes.SHAPE_NAMES, (None, (18, 30)))
    ]
    return [sorted(mask.cell_colors.items()) for mask in masks]


def report_levels(command):
    Path("levels.json").write_text(json.dumps(CUSTOM_LEVELS + INVALID_LEVELS))
    exit_code, stdout = run_command(command, "levels.json", "--json")
    return exit_code, [
        {key: bool(value) if key in MESSAGE_KEYS else value for key, value in row.items()}
        for row in map(json.loads, stdout.splitlines())
    ]


def stage_files(**keys):
    (variant,) = parse_variants(keys)
    return Stager(variant).stage("pygame", select_build_kind(variant)).files


def get_level_ids():
    settings = json.loads(stage_files(levels=CUSTOM_LEVELS, game="both")["settings.json"])
    return settings["level_ids"]


def draw_replay(game, skin, is_ad):
    """Return every frame's sprites while a level is played to a win, with each kind of action."""
    arguments = "--colors 3 --pour" if skin == "water" else "--colors 3"
    (level,) = generate_levels(f"{game} {arguments}")
    solution = list(map(registry.get_game(game).puzzle.convert_move_to_action, level["solution"]))
    actions = [*solution[:2], UNDO, RESTART, HINT, *solution]
    host = RecordingHost(stage_files(levels=[level], skin=skin, **(AD_KEYS if is_ad else {})))
    player = OffscreenPlayer(host, (844, 390) if is_ad else (390, 844), 0.0625)
    replay = [(0.25 * index, action) for index, action in enumerate(actions)]
    frames = [host.describe_frame() for _ in player.iter_replay_frames(replay, 6)]
    assert player.snapshot()["screen"] == ("end" if is_ad else "won")
    return frames


OUTPUTS = {
    **{f"deal {rule}": partial(deal_boards, rule) for rule in ("top_ball_only", "pour")},
    "shapes plain": partial(fit_shapes, False),
    "shapes painted": partial(fit_shapes, True),
    **{f"generate {argv}": partial(generate_boards, argv) for argv in GENERATE_ARGUMENTS},
    "level ids": get_level_ids,
    **{f"report {name}": partial(report_levels, name) for name in ("validate", "solve", "rate")},
    **{
        f"drawing {skin} {mode}": partial(draw_replay, game, skin, mode == "ad")
        for (game, skin), mode in product(SKINS, ("ad", "campaign"))
    },
}


def compute_digest(name):
    with TemporaryDirectory() as directory, chdir(directory):
        return hashlib.sha256(json.dumps(OUTPUTS[name]()).encode()).hexdigest()[:16]


def record_digests(prefix):
    digests = json.loads(DIGEST_FILE.read_bytes())
    digests |= {name: compute_digest(name) for name in OUTPUTS if name.startswith(prefix)}
    DIGEST_FILE.write_text(json.dumps(digests, indent=2) + "\n")


if __name__ == "__main__":
    record_digests(sys.argv[1])
