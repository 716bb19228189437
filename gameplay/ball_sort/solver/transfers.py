"""Enumerates the plans that clear a run by distributing it over exposed runs of its colour."""

# (free slots above the run, index among its colour's runs, ball count)
type ExposedRun = tuple[int, int, int]
# (source run index, target run index, ball count): one pour, or that many single-ball moves.
type Transfer = tuple[int, int, int]
type TransferPlan = tuple[Transfer, ...]

MAX_PLANS = 2000  # per run; a list of this length may be truncated


def list_transfer_plans(
    source: ExposedRun,
    exposed_runs: list[ExposedRun],
    is_pour_rule: bool,
    max_plans: int = MAX_PLANS,
) -> list[TransferPlan]:
    """Return the plans that move all of `source` onto the other `exposed_runs`.

    Enumeration stops soon after `max_plans` plans.
    """
    _, run_index, ball_count = source
    other_runs = [run for run in exposed_runs if run[1] != run_index]
    if len(other_runs) == 1:  # by far the most common case
        free_slots, target, _ = other_runs[0]
        return [((run_index, target, ball_count),)] if ball_count <= free_slots else []
    if _count_free_slots(other_runs) < ball_count:
        return []
    if is_pour_rule and max_plans > 1:
        return _list_pour_plans([source] + other_runs, max_plans)
    return _list_single_ball_plans(
        run_index, ball_count, [run for run in other_runs if run[0]], max_plans
    )


def count_plan_moves(plan: TransferPlan, is_pour_rule: bool) -> int:
    return len(plan) if is_pour_rule else sum([ball_count for _, _, ball_count in plan])


def _count_free_slots(exposed_runs: list[ExposedRun]) -> int:
    return sum([free_slots for free_slots, _, _ in exposed_runs])


def _list_single_ball_plans(
    source: int, ball_count: int, targets: list[ExposedRun], max_plans: int
) -> list[TransferPlan]:
    """Return the distributions of `ball_count` balls over `targets`.

    The first plan fills the targets in order, so it is also valid as pours.
    """
    if not ball_count:
        return [()]
    (free_slots, target, _), other_runs = targets[0], targets[1:]
    if not other_runs:
        return [((source, target, ball_count),)]
    plans: list[TransferPlan] = []
    for transfer_count in range(
        min(ball_count, free_slots), max(0, ball_count - _count_free_slots(other_runs)) - 1, -1
    ):
        if len(plans) >= max_plans:
            break
        first_transfer: TransferPlan = ((source, target, transfer_count),) if transfer_count else ()
        plans += [
            first_transfer + remaining_plan
            for remaining_plan in _list_single_ball_plans(
                source, ball_count - transfer_count, other_runs, max_plans
            )
        ]
    return plans


def _list_pour_plans(exposed_runs: list[ExposedRun], max_plans: int) -> list[TransferPlan]:
    """Breadth-first search for the pour sequences that empty `exposed_runs[0]`.

    A pour always moves as many balls as fit, so it can help to fill one target from another first.
    """
    initial_sizes = bytes([ball_count for _, _, ball_count in exposed_runs])
    queue: list[tuple[bytes, TransferPlan]] = [(initial_sizes, ())]
    visited, plans = {initial_sizes}, []
    for sizes, plan in queue:
        for source, ball_count in enumerate(sizes):
            for target, (free_slots, run_index, initial_size) in enumerate(exposed_runs):
                transfer_count = min(ball_count, free_slots + initial_size - sizes[target])
                if (
                    source == target
                    or not transfer_count
                    or (source and transfer_count == ball_count)
                ):
                    continue
                new_sizes = bytearray(sizes)
                new_sizes[source] -= transfer_count
                new_sizes[target] += transfer_count
                next_sizes, next_plan = (
                    bytes(new_sizes),
                    plan + ((exposed_runs[source][1], run_index, transfer_count),),
                )
                if next_sizes in visited:
                    continue
                visited.add(next_sizes)
                if next_sizes[0]:
                    queue.append((next_sizes, next_plan))
                else:
                    plans.append(next_plan)
        if len(plans) >= max_plans:
            break
    return plans
