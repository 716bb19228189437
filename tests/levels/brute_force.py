"""Reference breadth-first searches over every legal move, independent of the real solvers."""

from gameplay import arrow_pick


def iter_bfs_layers(level):
    """Yield the sets of positions first reached after 0, 1, 2... moves."""
    capacity, is_pour_rule = level["tubeCapacity"], level.get("moveRule") == "pour"
    layer = {tuple(sorted(map(tuple, level["tubes"])))}
    visited = set(layer)
    while layer:
        yield layer
        layer = {
            successor
            for board in layer
            for successor in _iter_successors(board, capacity, is_pour_rule)
        } - visited
        visited |= layer


def find_min_move_count(level):
    for move_count, layer in enumerate(iter_bfs_layers(level)):
        for board in layer:
            if all(tube == tube[:1] * level["tubeCapacity"] for tube in board):
                return move_count
    return None


def _iter_successors(board, capacity, is_pour_rule):
    for source_index, source in enumerate(board):
        for target_index, target in enumerate(board):
            if (
                source_index != target_index
                and source
                and len(target) < capacity
                and target[-1:] in ((), source[-1:])
            ):
                other_tubes = [
                    tube
                    for index, tube in enumerate(board)
                    if index not in (source_index, target_index)
                ]
                new_source, new_target = source[:-1], target + source[-1:]
                while (
                    is_pour_rule and new_source[-1:] == source[-1:] and len(new_target) < capacity
                ):
                    new_source, new_target = new_source[:-1], new_target + new_source[-1:]
                yield tuple(sorted([*other_tubes, new_source, new_target]))


def can_clear(state):
    """Return whether any sequence of taps wins the Arrow Pick `state`."""
    layer = [state]
    while layer:
        if any(map(arrow_pick.check_win, layer)):
            return True
        successors = [
            arrow_pick.dispatch(current, {"type": "clickPath", "pathIndex": index})
            for current in layer
            for index in arrow_pick.find_free_paths(current)
            if not arrow_pick.lose_reason(current)
        ]
        layer = list(
            {
                (successor.remaining, successor.vehicles): successor for successor in successors
            }.values()
        )
    return False
