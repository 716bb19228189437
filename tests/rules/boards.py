"""Level builders for tests: from a compact text notation, or seeded random."""

from gameplay import arrow_pick, ball_sort
from gameplay.core.colors import PALETTE

COLOR_NAMES = {"R": "red", "B": "blue", "G": "green", "Y": "yellow"}
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def create_tubes_level(notation, capacity=4, **keys):
    """Create a level from `notation` such as `RRB BBR -`: one word per tube, bottom first."""
    tubes = [[COLOR_NAMES[ball] for ball in word.strip("-")] for word in notation.split()]
    return {"tubeCapacity": capacity, "tubes": tubes, **keys}


def create_lanes_level(notation, **keys):
    """Create a level from `notation` such as `RB G`: one word per row of right-facing paths."""
    words = notation.split()
    arrows = [
        [[2 * x, y, COLOR_NAMES.get(car)], [2 * x + 1, y]]
        for y, word in enumerate(words)
        for x, car in enumerate(word)
    ]
    return {"row": len(words), "col": 2 * max(map(len, words)), "arrows": arrows, **keys}


def set_path_keys(level, index, **keys):
    """Return the Arrow `level` with path `index` as an object that has `keys`."""
    arrows, path = level["arrows"][:], level["arrows"][index]
    if isinstance(path, list):
        path = {"points": [point[:2] for point in path], "color": [*path[0], None][2]}
    arrows[index] = path | keys
    return level | {"arrows": arrows}


def create_random_tubes_level(rng, colors, capacity, spare_count):
    """Create a level with balls in random tubes, which may be partly full."""
    tubes = [[] for _ in range(colors + spare_count)]
    balls = list(range(colors)) * capacity
    rng.shuffle(balls)
    used_tubes = tubes[: rng.randint(colors, colors + spare_count)]
    for ball in balls:
        rng.choice([tube for tube in used_tubes if len(tube) < capacity]).append(ball)
    return {"tubeCapacity": capacity, "tubes": tubes}


def create_random_arrows_level(rng, colors, side=7):
    """Create a level with one short random path per item of `colors`: a palette index or None."""
    free = {(x, y) for x in range(side) for y in range(side)}
    arrows = []
    for color in colors:
        cells = [rng.choice(sorted(free))]
        free.remove(cells[0])
        for dx, dy in rng.choices(DIRECTIONS, k=2):
            step = (cells[-1][0] + dx, cells[-1][1] + dy)
            if step in free:
                free.remove(step)
                cells.append(step)
        arrows.append([list(cell) for cell in cells])
        if color is not None:
            arrows[-1][0].append(PALETTE[color])
    return {"row": side, "col": side, "arrows": arrows}


def is_solution(level, moves, segments_mode=0):
    """Return whether the reducer accepts all of `moves` and ends in a win."""
    if "arrows" in level:
        state = arrow_pick.init(arrow_pick.parse_level_json(level), segments_mode)
        for move in moves:
            state = arrow_pick.dispatch(state, {"type": "clickPath", "pathIndex": move})
        state_json = arrow_pick.get_state(state)
        return state_json["win"] and state_json["removedCount"] == len(moves)
    state = ball_sort.init(level)
    for source, target in moves:
        state = ball_sort.dispatch(state, {"type": "move", "from": source, "to": target})
    state_json = ball_sort.get_state(state)
    return state_json["win"] and state_json["moves"] == len(moves)
