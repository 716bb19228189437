"""Seeded random levels with every tube key, and a brute-force solver over the reducer."""

from gameplay import ball_sort

KEYED_LEVEL = {
    "tubeCapacity": 2,
    "tubes": [
        [0, 1],
        [2, 0],
        [1, 0],
        {"balls": [0, 2], "lock": {"color": 1}},
        {"balls": [], "capacity": 1, "buffer": True},
        {"balls": [], "capacity": 4, "onlyColor": 0, "receiveOnly": True},
    ],
}
KEYED_WIN = [(2, 5), (0, 2), (0, 5), (1, 5), (3, 1), (3, 5)]  # the second move opens tube 3


def create_random_keyed_level(rng):
    """Create a small level whose counts usually fit its tubes."""
    capacity, color_count = rng.randint(2, 3), rng.randint(2, 3)
    tubes, balls = [], []
    for index in range(color_count + rng.randint(1, 3)):
        tube = {"balls": []}
        if rng.random() < 0.3:
            tube["capacity"] = rng.randint(1, 4)
        color = index if index < color_count else rng.randrange(color_count)
        if index < color_count or (len(balls) < 7 and rng.random() < 0.3):
            balls += [color] * tube.get("capacity", capacity)
        elif rng.random() < 0.3:
            tube["buffer"] = True
        if rng.random() < 0.15:
            tube["onlyColor"] = color
        if rng.random() < 0.1:
            tube["receiveOnly"] = True
        if rng.random() < 0.2:
            tube["lock"] = rng.choice(
                [{"tubes": rng.randint(1, 2)}, {"color": rng.randrange(color_count)}]
            )
        if rng.random() < 0.2:
            tube["hidden"] = rng.randint(1, 3)
        tubes.append(tube)
    rng.shuffle(balls)
    rng.shuffle(tubes)
    for ball in balls[rng.random() < 0.05 :]:
        targets = [tube for tube in tubes if len(tube["balls"]) < tube.get("capacity", capacity)]
        weights = [
            0.05 if "receiveOnly" in tube else 1 + 3 * len(tube["balls"]) for tube in targets
        ]
        rng.choices(targets, weights)[0]["balls"].append(ball)
    return {
        "tubeCapacity": capacity,
        "moveRule": rng.choice(["top_ball_only", "pour"]),
        "tubes": [tube if len(tube) > 1 else tube["balls"] for tube in tubes],
    }


def count_shortest_win(state):
    """Return the length of a shortest win by breadth-first search, or None if there is none."""
    states, visited = [state], {(state.board, state.locked)}
    for current in states:
        if ball_sort.check_win(current):
            return current.moves - state.moves
        for source, target, _ in ball_sort.find_valid_moves(current):
            successor = ball_sort.move_ball(current, source, target).new_state
            if (successor.board, successor.locked) not in visited:
                visited.add((successor.board, successor.locked))
                states.append(successor)
    return None
