"""Small levels with known winning and losing move sequences."""

from gameplay.core.registry import GAME_IDS, list_skins

RED, BLUE, GREEN = "#ff0000", "#0000ff", "#00aa00"

TUBES = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], [], []], "maxMoves": 4}
TUBES_WIN = [(0, 2), (1, 0), (1, 2)]
TUBES_LOSS = [(0, 2), (2, 3), (3, 2), (2, 3)]


def create_lanes_level(*colors, **keys):
    """Return an Arrow level with one short, unblocked path of each of `colors` per row."""
    arrows = [[[0, y, color], [1, y]] for y, color in enumerate(colors)]
    return {"row": len(colors), "col": 3, "arrows": arrows, **keys}


TRAY_LEVEL = create_lanes_level(RED, RED, RED, BLUE, BLUE, BLUE, trayCapacity=3)
TRAY_WIN = [0, 1, 2, 3, 4, 5]
TRAY_LOSS = [0, 3, 1]

# Path 0 faces path 1, which faces up.
BLOCKED_LEVEL = {
    "row": 3,
    "col": 3,
    "arrows": [[[0, 1, RED], [1, 1]], [[2, 1, RED], [2, 2]], [[0, 0, RED], [1, 0]]],
}

# Five unblocked vehicles of two seats, and three bays.
PASSENGER_LEVEL = {
    "row": 5,
    "col": 3,
    "trayCapacity": 3,
    "arrows": [
        {"points": [[0, y], [1, y]], "color": color, "seats": 2}
        for y, color in enumerate([RED, BLUE, GREEN, GREEN, BLUE])
    ],
    "passengers": [RED, BLUE, RED, [BLUE, 3], [GREEN, 4]],
}
PASSENGER_WIN = [0, 1, 4, 2, 3]
PASSENGER_LOSS = [2, 3, 1]

SKINS = [(game, skin.name) for game in GAME_IDS for skin in list_skins(game)]
