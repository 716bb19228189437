"""The search space of the hint solver, in which one step clears a whole run of one colour.

**Idea.** A *run* is a maximal sequence of adjacent balls of one colour. A *bottom run* is at the
bottom of its tube. A step moves an entire top run onto the other exposed runs of its colour, or
into an empty tube. The search therefore skips the many boards that differ only by a ball moved back
and forth.

**Example**, with capacity 3 and tubes written bottom first. `BRR RBB -` has two first steps: move
RR into the empty tube, or BB. After the first the board is `B RBB RR`, and the only step moves BB
onto B. That leaves `BBB R RR`, which has only bottom runs, so the search ends. `iter_moves` then
adds the move that merges the two red runs. Two steps have found five moves, or three pours.

**Correctness.** Until an entire top run has left its tube, nothing changes for any other colour. So
every move can be deferred until the run that it takes a ball from must be cleared, and the
reordered solution is no longer. For the same reason a bottom run is cleared only when its tube is
needed. Pours solve the same boards, but under a move limit a rare solution by pours needs another
order.

**Encoding.** A position is one integer, and a step is a delta to add to it. From the low bits up it
holds a checksum, the number of runs cleared from each tube, the empty tube count, and one bit field
per colour with the size of each of its runs. A colour's steps depend only on its field, so they are
computed once per value and cached as a `SuccessorSet`.

**Cost.** A position's cost is the moves made plus `_get_move_lower_bound` for each colour. It never
decreases, and is exact at the goal.

A seed deals the first shuffle that this search solves within a budget. Changing the steps, their
order or their costs would therefore change the dealt boards.
"""

from collections.abc import Iterator

from gameplay.ball_sort.board import Board, apply_move, list_runs
from gameplay.ball_sort.config import Config
from gameplay.ball_sort.solver.transfers import (
    MAX_PLANS,
    ExposedRun,
    TransferPlan,
    count_plan_moves,
    list_transfer_plans,
)

_CHECKSUM_BITS = 30  # MicroPython hashes a long integer by its low bits alone
_EMPTY_COUNT_BITS = 8


# These classes use slots, because reading a slot is twice as fast as a named tuple's field.
class SearchStep:
    __slots__ = ("colors", "cost", "delta", "plan", "progress")

    def __init__(
        self,
        delta: int,
        cost: int,
        progress: int,
        plan: TransferPlan,
        colors: "tuple[ColorField, ...]",
    ) -> None:
        self.delta = delta  # added to the position
        self.cost = cost
        self.progress = progress  # the decrease in the number of runs left to clear
        self.plan = plan  # its indices are into `colors[-1].runs`
        self.colors = colors  # the colours whose fields it changes, with the moved colour last


class SuccessorSet:
    """The steps available to one colour, grouped by their effect on the empty tube count."""

    __slots__ = ("consuming", "is_forced", "neutral", "neutral_and_freeing")

    def __init__(
        self,
        neutral: list[SearchStep],
        freeing: list[SearchStep],
        consuming: list[SearchStep],
        is_forced: bool,
    ) -> None:
        self.neutral = neutral  # steps that neither free nor consume an empty tube
        self.neutral_and_freeing = neutral + freeing
        self.consuming = consuming
        self.is_forced = is_forced  # whether `neutral` dominates all other steps


class ColorField:
    """A colour's runs, and the location of its bit field in a position."""

    __slots__ = ("index", "mask", "runs", "shift", "successor_cache")

    def __init__(self, index: int, shift: int, bit_count: int) -> None:
        self.index, self.shift, self.mask = index, shift, (1 << bit_count) - 1
        self.runs: list[_Run] = []
        self.successor_cache: dict[int, SuccessorSet] = {}  # by the field's value


class _Run:
    __slots__ = ("colors", "delta", "offset", "size", "tube")

    def __init__(
        self, tube: int, offset: int, size: int, delta: int, colors: tuple[ColorField, ...]
    ) -> None:
        self.tube = tube
        self.offset = offset  # the number of balls below it
        self.size = size  # on the initial board
        self.delta = delta  # added to the position when the run below is exposed
        self.colors = colors  # the colour of the run below, if any, and then its own


_NO_SUCCESSORS = SuccessorSet([], [], [], False)


class RunSearchSpace:
    """The `SearchSpace` of a board that satisfies `is_standard_board`.

    With `is_approximate`, it tries one transfer plan per run and compares positions only under
    `key_mask`. That may miss the shortest solution, but never all solutions, because exposed balls
    can always be redistributed.
    """

    def __init__(self, board: Board, config: Config, is_approximate: bool) -> None:
        color_count = len(b"".join(board)) // config.capacity
        self._board = board
        self._capacity = config.capacity
        self._is_pour_rule = config.pours
        self._max_plans = 1 if is_approximate else MAX_PLANS
        self._buried_size = config.capacity + 1  # sentinel size of a run that is not exposed
        self._size_bits = len(bin(self._buried_size)) - 2
        self._empty_count_shift = _CHECKSUM_BITS + len(board) * self._size_bits
        self._empty_count_unit = 1 << self._empty_count_shift
        self._empty_count_mask = self._empty_count_unit * ((1 << _EMPTY_COUNT_BITS) - 1)
        self._colors: list[ColorField] = []
        self.key_mask = (self._empty_count_unit << _EMPTY_COUNT_BITS) - 1 if is_approximate else 0
        self.is_complete = True  # False once a list of transfer plans has been truncated
        self.successor_sets = [_NO_SUCCESSORS] * color_count
        self.initial_step = SearchStep(0, 0, 0, (), ())

    def precompute(self) -> Iterator[None]:
        """Index the runs, and compute `initial_step`, whose delta is the initial position."""
        run_counts, runs_by_tube = [1] * len(self.successor_sets), []
        for tube in self._board:
            runs_by_tube.append(list_runs(tube))
            for color, _, _ in runs_by_tube[-1]:
                run_counts[color] += 1
            yield
        shift = self._empty_count_shift + _EMPTY_COUNT_BITS
        for index, run_count in enumerate(run_counts):
            self._colors.append(ColorField(index, shift, run_count * self._size_bits))
            shift += run_count * self._size_bits
        position = runs_to_clear = cost = 0
        for index, runs in enumerate(runs_by_tube):
            yield
            position += self._add_tube(index, runs)
            runs_to_clear += max(0, len(runs) - 1)
        for color_field in self._colors:
            yield
            cost += self._get_move_lower_bound(
                color_field.runs, [run.size for run in color_field.runs]
            )
            # A virtual empty tube for this colour, numbered after the real tubes.
            color_field.runs.append(
                _Run(
                    len(runs_by_tube) + color_field.index,
                    0,
                    0,
                    self._empty_count_unit,
                    (color_field,),
                )
            )
        self.initial_step = SearchStep(position, cost, -runs_to_clear, (), tuple(self._colors))

    def get_steps(
        self, position: int, last_step: SearchStep, successor_sets: list[SuccessorSet]
    ) -> list[SearchStep] | None:
        """Return the steps from `position`, and update `successor_sets` for `last_step`.

        Returns None after filling a cache entry, so that the caller can yield and call again.
        """
        for color in last_step.colors:
            value = position >> color.shift & color.mask
            if value not in color.successor_cache:
                color.successor_cache[value] = self._compute_successors(color, value)
                return None
            successor_sets[color.index] = color.successor_cache[value]
        steps: list[SearchStep] = []
        has_empty_tube = position & self._empty_count_mask
        # After a step that only frees a tube, the next step must consume that tube.
        if last_step.progress or not last_step.plan:
            for successors in successor_sets:
                if successors.neutral_and_freeing:
                    if successors.is_forced:
                        return successors.neutral
                    steps += (
                        successors.neutral if has_empty_tube else successors.neutral_and_freeing
                    )
        if has_empty_tube:
            for successors in successor_sets:
                steps += successors.consuming
        return steps

    def iter_moves(self, steps: list[SearchStep]) -> Iterator[tuple[int, int]]:
        """Yield the moves of `steps` between real tubes, then those that merge the bottom runs."""
        tubes = self._board
        real_tubes: dict[int, int] = {}
        for source_id, target, ball_count in _iter_tube_transfers(steps):
            if target >= len(tubes) and target not in real_tubes:
                real_tubes[target] = tubes.index(b"")
            source, target = real_tubes.get(source_id, source_id), real_tubes.get(target, target)
            tubes = apply_move(tubes, source, target, ball_count)
            if source_id in real_tubes and not tubes[source]:
                del real_tubes[source_id]
            yield from [(source, target)] * (1 if self._is_pour_rule else ball_count)
        final_tubes: dict[int, int] = {}
        for _, index in sorted([(-len(tube), index) for index, tube in enumerate(tubes) if tube]):
            final_tube = final_tubes.setdefault(tubes[index][0], index)
            if final_tube != index:
                yield from [(index, final_tube)] * (1 if self._is_pour_rule else len(tubes[index]))

    def _add_tube(self, index: int, runs: list[tuple[int, int, int]]) -> int:
        """Register the `runs` of tube `index`, and return its term of the initial position."""
        depth_delta = (1 << _CHECKSUM_BITS + index * self._size_bits) + pow(index + 2, 7) % 65521
        position = 0 if runs else self._empty_count_unit
        delta = self._empty_count_unit
        colors_below: tuple[ColorField, ...] = ()
        for color_index, offset, size in runs:
            color = self._colors[color_index]
            shift = color.shift + len(color.runs) * self._size_bits
            color.runs.append(_Run(index, offset, size, delta, colors_below + (color,)))
            position += (size if offset == runs[-1][1] else self._buried_size) << shift
            delta, colors_below = depth_delta + (size - self._buried_size << shift), (color,)
        return position

    def _compute_successors(self, color: ColorField, value: int) -> SuccessorSet:
        """Return the steps available to `color` when its bit field equals `value`."""
        runs, capacity = color.runs, self._capacity
        sizes, bottom_runs, upper_runs = [], [], []
        spare_slots = 0  # current and future free slots, except above exposed bottom runs
        for run_index, run in enumerate(runs):
            ball_count = value >> run_index * self._size_bits & (1 << self._size_bits) - 1
            is_buried = ball_count == self._buried_size
            sizes.append(run.size if is_buried else ball_count)
            free_slots = capacity - run.offset - sizes[-1]
            if is_buried:
                spare_slots += free_slots
            elif ball_count and run.offset:
                spare_slots += free_slots
                upper_runs.append((free_slots, run_index, ball_count))
            elif ball_count:
                bottom_runs.append((free_slots, run_index, ball_count))
        if not upper_runs and len(bottom_runs) < 2:
            return _NO_SUCCESSORS
        lower_bound = self._get_move_lower_bound(runs, sizes)
        bottom_runs.sort()
        upper_runs.sort(reverse=True)
        if len(bottom_runs) == 1 and bottom_runs[0][2] > spare_slots:
            # This bottom run can never be cleared, so adding to it now is never worse.
            return SuccessorSet(
                self._list_clearing_steps(color, sizes, lower_bound, upper_runs[:1], bottom_runs),
                [],
                [],
                True,
            )
        exposed_runs = bottom_runs + upper_runs
        empty_tube = [(capacity, len(runs) - 1, 0)]
        neutral = self._list_clearing_steps(color, sizes, lower_bound, upper_runs, exposed_runs)
        consuming = (
            []
            if bottom_runs
            else self._list_clearing_steps(
                color, sizes, lower_bound, upper_runs, empty_tube + upper_runs
            )
        )
        return SuccessorSet(
            neutral,
            self._list_clearing_steps(color, sizes, lower_bound, bottom_runs, exposed_runs),
            consuming,
            False,
        )

    def _list_clearing_steps(
        self,
        color: ColorField,
        sizes: list[int],
        lower_bound: int,
        sources: list[ExposedRun],
        exposed_runs: list[ExposedRun],
    ) -> list[SearchStep]:
        """Return a step for each plan that moves one of `sources` onto `exposed_runs`.

        If `exposed_runs[0]` is an empty tube, only the plans that use it are kept.
        """
        steps, runs, size_bits = [], color.runs, self._size_bits
        _, first_index, first_size = exposed_runs[0]
        for source in sources:
            plans = list_transfer_plans(source, exposed_runs, self._is_pour_rule, self._max_plans)
            self.is_complete = self.is_complete and len(plans) < MAX_PLANS
            run = runs[source[1]]
            uncover_delta = run.delta if first_size else run.delta - self._empty_count_unit
            for plan in plans:
                new_sizes, delta = sizes[:], 0
                for run_index, target, ball_count in plan:
                    new_sizes[run_index] -= ball_count
                    new_sizes[target] += ball_count
                    delta += (ball_count << target * size_bits) - (
                        ball_count << run_index * size_bits
                    )
                if first_size or new_sizes[first_index]:
                    cost = (
                        count_plan_moves(plan, self._is_pour_rule)
                        + self._get_move_lower_bound(runs, new_sizes)
                        - lower_bound
                    )
                    progress = 1 if run.offset else 0
                    steps.append(
                        SearchStep(
                            (delta << color.shift) + uncover_delta, cost, progress, plan, run.colors
                        )
                    )
        return steps

    def _get_move_lower_bound(self, runs: list[_Run], sizes: list[int]) -> int:
        """Return a lower bound on the moves of one colour, whose `runs` have these `sizes`.

        Every ball must move except those of one bottom run, and a ball above that run must move
        twice. Such a ball can be poured along with another, so it costs no second pour.
        """
        if self._is_pour_rule:
            bottom_flags = [not run.offset for run, size in zip(runs, sizes) if size]
            return len(bottom_flags) - any(bottom_flags)
        best_saving = saving = 0
        tube = -1
        for run, size in zip(runs, sizes):
            if not run.offset:
                best_saving, saving, tube = (
                    best_saving if best_saving > saving else saving,
                    size,
                    run.tube,
                )
            elif run.tube == tube:
                saving -= size
        return self._capacity - max(best_saving, saving)


def _iter_tube_transfers(steps: list[SearchStep]) -> Iterator[tuple[int, int, int]]:
    for step in steps:
        for source, target, ball_count in step.plan:
            runs = step.colors[-1].runs
            yield runs[source].tube, runs[target].tube, ball_count
