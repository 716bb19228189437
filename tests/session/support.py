"""Accessors for the play screen's `LevelFlow`, and the storage that past releases wrote."""

import json
from pathlib import Path

# Each release wrote its file's storage values while it was played. Do not edit them.
VERSION_1_STORAGE = json.loads(Path(__file__).with_name("saves_12d23b0.json").read_bytes())
# By case: the variant, its storage, and the stars and state that the release reported.
VERSION_2_CASES = json.loads(Path(__file__).with_name("saves_ca1e703.json").read_bytes())


def get_level_flow(game):
    return game.app.navigator.get_screen().level_flow


def get_state(game):
    return game.snapshot()["state"]


def get_solution(game):
    return get_level_flow(game).session.level["solution"]


def list_stars(game, level_count=1):
    levels, save_data = get_level_flow(game).levels, game.app.flow.save_data
    return [save_data.get_stars(levels, index) for index in range(level_count)]


def open_level(game, number):
    game.app.flow.open_level(get_level_flow(game).game.id, number - 1)
    game.step()
    game.wait_until_idle()


def win_level(game):
    game.play(get_solution(game))
    game.wait_for_screen("won")
    game.wait_until_idle()
