"""Ball Sort levels that use every tube key, and a move sequence that wins both."""

KEYED_TUBES = {
    "tubeCapacity": 3,
    "moveRule": "pour",
    "tubes": [
        {"balls": [1, 1, 0], "hidden": 2},
        {"balls": [0, 2, 1]},
        {"balls": [3, 0, 0], "lock": {"tubes": 3}},
        {"balls": [0, 3, 3], "lock": {"color": 1}},
        {"balls": [2, 2], "onlyColor": 2},
        {"balls": [0, 0, 0], "capacity": 8, "onlyColor": 0, "receiveOnly": True},
        {"balls": [], "capacity": 1, "buffer": True},
        # Sorted already, so it is complete as soon as it opens.
        {"balls": [4, 4], "capacity": 2, "hidden": 1, "lock": {"color": 2}},
    ],
}
ICE, CURTAIN, TAGGED, GIANT, BUFFER, SORTED_CURTAIN = range(2, 8)
# The second move opens `CURTAIN`. The third opens `SORTED_CURTAIN`, which opens `ICE`.
KEYED_TUBES_WIN = [(0, 5), (1, 0), (1, 4), (1, 6), (6, 5), (2, 5), (3, 2), (3, 5)]

POSITIONS = [[0, 0], [1, 0], [3, 0], [4, 0], [0, 1], [2, 1], [3.5, 1], [1, 1]]
POSITIONED_TUBES = KEYED_TUBES | {
    "tubes": [
        tube | {"position": position}
        for tube, position in zip(KEYED_TUBES["tubes"], POSITIONS, strict=True)
    ]
}
