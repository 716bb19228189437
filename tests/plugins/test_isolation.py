"""Shared code depends on no particular game, so that a plug-in's game needs no change to it."""

import pytest

from gameplay.core import registry
from gameplay.design.studio import get_studio
from tests.support.environment import ROOT


@pytest.mark.parametrize("game_id", ["ball_sort", "arrow_pick_match"])
def test_shared_source_names_no_game_specific_key(game_id):
    game = registry.get_game(game_id)
    other_slots = [
        slot for other in registry.list_games() if other is not game for slot in other.art_slots
    ]
    names = [record.key for record in (*game.options, *game.art_slots) if record not in other_slots]
    names += [factory.key for factory in get_studio(game_id).level_factories]
    names += [game.booster.name] if game.booster else []
    # A key that is also an English word matches only in quotes. A network also has a `cap`.
    search_terms = [f'"{name}"' if name.islower() else name for name in names if name != "cap"]
    search_terms.append("segments_mode")
    game_directories = [
        ROOT.joinpath(*record.package.split(".")) for record in registry.list_games()
    ]
    sources = [
        file for extension in ("py", "js") for file in (ROOT / "gameplay").rglob(f"*.{extension}")
    ]
    shared_files = [file for file in sources if not any(map(file.is_relative_to, game_directories))]
    matches = [
        (shared_file.name, term)
        for shared_file in shared_files
        for term in search_terms
        if term in shared_file.read_text("utf-8")
    ]
    assert matches == []
