import json

import pytest

from gameplay import arrow_pick, ball_sort
from gameplay.assets import ASSETS
from gameplay.core.registry import GAME_IDS, get_game

REDUCERS = {"ball_sort": ball_sort, "arrow_pick_match": arrow_pick}
DOCUMENTS = {game: json.loads((ASSETS / f"pgs/{game}.json").read_bytes()) for game in GAME_IDS}
CASES = [
    pytest.param(game, case, id=f"{game}-{case['id']}")
    for game, document in DOCUMENTS.items()
    for case in document["testCases"]
]


@pytest.mark.parametrize(("game", "case"), CASES)
def test_pgs_case_reaches_expected_state(game, case):
    level, reducer = case["initialState"], REDUCERS[game]
    state = get_game(game).puzzle.create_state(level, level)
    for action in case.get("actions") or [case["action"]]:
        state = reducer.dispatch(state, action)
    state_json = reducer.get_state(state)
    assert {key: state_json[key] for key in case["expectedState"]} == case["expectedState"]


@pytest.mark.parametrize("game", GAME_IDS)
def test_pgs_document_has_case_for_every_rule_and_outcome(game):
    document = DOCUMENTS[game]
    assert (document["version"], document["gameplayType"]) == ("1.0", game)
    assert document["entities"] and document["algorithm"]
    rules = {*document["rules"], *document["loseCondition"], "winCondition"}
    assert {case["rule"] for case in document["testCases"]} == rules
