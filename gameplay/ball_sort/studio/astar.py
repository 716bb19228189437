# cython: auto_pickle=False, binding=False, cdivision=True, infer_types=True
"""A* search for Ball Sort, under both move rules and every tube key.

This is Cython in pure-Python mode. `hatch_build.py` compiles it and `compiled_search.py` loads it.

**States.** Every content that a tube can reach is enumerated beforehand as a `Stack`. A state is
one stack index per tube. States are hashed and compared as multisets, so tubes with equal keys are
interchangeable.

**Decisions.** Whenever a tube comes to hold one colour, the search branches: the tube is *final*,
and is never emptied, or *temporary*, and must be. Once a final tube has room for exactly the other
balls of its colour, it *absorbs* each of them as soon as it is exposed. Those moves are unavoidable
and only uncover other colours, so they need no branching.

**Rivals.** If a temporary tube could be a colour's only final tube, it is the *rival* of that
colour's other tubes. One with no more balls than the rival is not made final, since the solution
that makes the rival final is no longer.

**Whole runs.** A single-ball move that leaves its colour on top of the source changes nothing for
other colours, so it can be deferred. A successor therefore moves a whole run.

**Heuristic.** Every *unit* (a ball, or under the pour rule a run) outside the final tubes must
move, except those in bottom runs that can still become final.

A colour that fills several tubes can open a lock by completing any one of them. Neither absorption
nor whole runs applies to it while a tube is locked.
"""

from typing import Any

import cython
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcmp, memcpy, memset

from gameplay.ball_sort.board import Board, Locks, Specs
from gameplay.ball_sort.config import TubeSpec

_NONE = cython.declare(cython.int, -1)
_INFINITY = cython.declare(cython.int, 1 << 20)  # above `MAX_MOVES`
_RANK_COUNT = cython.declare(cython.int, 64)  # queue buckets per priority, for breaking ties
_MAX_BRANCHES = cython.declare(cython.int, 256)  # per expansion; more are queued unfinished

# The values of `Stack.status`. The last three hold one colour.
_EMPTY = cython.declare(cython.int, 0)
_LOCKED = cython.declare(cython.int, 1)
_MIXED = cython.declare(cython.int, 2)
_UNDECIDED = cython.declare(cython.int, 3)
_TEMPORARY = cython.declare(cython.int, 4)
_FINAL = cython.declare(cython.int, 5)

# A tube's keys and content. With one more ball on its top run, a stack has the next index.
Stack: Any = cython.struct(
    hash=cython.uint,
    status=cython.int,
    color=cython.int,  # of the top run, or of the complete tube that opens the lock
    source_mask=cython.ulonglong,  # the bit of `color` if the top run can move
    target_mask=cython.ulonglong,  # the bits of the colours that it accepts
    run_size=cython.int,
    run_count=cython.int,  # the runs that have yet to leave
    below=cython.int,  # the stack without its top run, or without its lock
    capacity=cython.int,
    free_count=cython.int,  # negative in an overfull tube
    is_complete=cython.bint,
    is_receive_only=cython.bint,
    lock_count=cython.int,
    bottom_color=cython.int,
    bottom_units=cython.int,
    units=cython.int,  # those that must move unless this becomes a final tube
    saving=cython.int,  # the moves saved if it does
    rival_units=cython.int,  # 0 unless it is a rival
    final_capacity=cython.int,  # 0 unless it is final
    tally=cython.int,  # scratch for `_are_equal`
)
Color: Any = cython.struct(
    ball_count=cython.int,
    min_capacity=cython.int,  # of the tubes that it can complete
    # Scratch for `_estimate_cost`.
    final_capacity=cython.int,
    rival_units=cython.int,
    max_saving=cython.int,
    total_saving=cython.int,
)
# A node is this header, followed by its state. Node 0 is the initial board, before any decision.
Node: Any = cython.struct(
    cost=cython.int, parent=cython.int, next=cython.int, is_superseded=cython.bint
)
Slot: Any = cython.struct(hash=cython.uint, node=cython.int)


@cython.final
@cython.cclass
class _Array:
    """A growable C array."""

    data: cython.p_char
    item_size: cython.Py_ssize_t
    length: cython.Py_ssize_t
    capacity: cython.Py_ssize_t

    def __init__(self, item_size: int, length: int = 0) -> None:
        self.item_size = item_size
        self.extend(length)

    def __dealloc__(self) -> None:
        free(self.data)

    @cython.cfunc
    def extend(self, count: cython.Py_ssize_t) -> cython.int:
        """Append `count` zeroed items, and return the index of the first. The data may move."""
        if self.length + count >= self.capacity:
            capacity = self.length * 3 // 2 + count + 1
            data = realloc(self.data, capacity * self.item_size or 1)
            if not data:
                raise MemoryError
            self.data, self.capacity = cython.cast(cython.p_char, data), capacity
        memset(self.get(self.length), 0, count * self.item_size)
        self.length += count
        return self.length - count

    @cython.cfunc
    @cython.exceptval(check=False)
    def get(self, index: cython.Py_ssize_t) -> cython.p_void:
        return self.data + index * self.item_size


@cython.cclass
class _Rules:
    """The stacks of one board, and the moves and the heuristic over them."""

    tube_count: cython.int
    color_count: cython.int
    stride: cython.int  # the stacks per top run: one for each size
    is_pour_rule: cython.bint
    has_locks: cython.bint
    stack_array: _Array
    color_array: _Array
    stacks: cython.pointer[Stack]
    colors: cython.pointer[Color]

    @cython.cfunc
    def _create_stacks(self, board: Board, specs: Specs, locked: Locks) -> list[int]:
        """Enumerate the stacks, and return the state of `board`."""
        balls, kinds = b"".join(board), [TubeSpec(*spec[:4]) for spec in specs]
        self.tube_count, self.color_count = len(board), max(balls, default=0) + 1
        self.stride = max(map(len, board), default=0)
        self.stack_array = _Array(cython.sizeof(Stack))
        self.color_array = _Array(cython.sizeof(Color), self.color_count)
        self.colors = cython.cast(cython.pointer[Color], self.color_array.data)
        kind_balls = dict.fromkeys(kinds, b"")
        for kind, tube in zip(kinds, board):
            kind_balls[kind] += tube
            self.stride = max(self.stride, kind.capacity)
        final_kinds = []  # by colour
        for color in range(self.color_count):
            ball_count = balls.count(color)
            final_kinds.append(
                [
                    kind
                    for kind in kind_balls
                    if not kind.is_buffer
                    and kind.capacity <= ball_count
                    and (kind.only_color in (None, color) or color in kind_balls[kind])
                ]
            )
            capacities = [kind.capacity for kind in final_kinds[color]]
            self.colors[color].ball_count = ball_count
            self.colors[color].min_capacity = min(capacities, default=_INFINITY)
        empty_stacks = {kind: self._add_kind(kind, final_kinds) for kind in kind_balls}
        state = []
        for tube, kind, spec, is_locked in zip(board, kinds, specs, locked):
            index: cython.int = empty_stacks[kind]
            for ball in tube:
                if self.stacks[index].color in (_NONE, ball):
                    index = self._push_balls(index, ball, 1)
                else:
                    index = self._add_run(index, ball, _MIXED, empty_stacks[kind], False)
            state.append(self._add_lock(index, spec) if is_locked else index)
        return state

    @cython.cfunc
    def _add_stack(self, template: cython.int) -> cython.pointer[Stack]:
        """Append a copy of stack `template`, or a zeroed stack for `_NONE`."""
        index = self.stack_array.extend(1)
        self.stacks = cython.cast(cython.pointer[Stack], self.stack_array.data)
        if template != _NONE:
            self.stacks[index] = self.stacks[template]
        self.stacks[index].hash = _mix_bits(_mix_bits(index + 1))
        return self.stacks + index

    @cython.cfunc
    def _add_kind(self, kind: TubeSpec, final_kinds: list[list[TubeSpec]]) -> cython.int:
        """Add the empty stack of `kind`, then its one-colour stacks. Return the first's index."""
        empty: cython.int = self.stack_array.length
        stack = self._add_stack(_NONE)
        stack.color, stack.capacity, stack.free_count = _NONE, kind.capacity, kind.capacity
        stack.is_receive_only, stack.is_complete = kind.is_receive_only, False
        for color in range(self.color_count):
            if kind.only_color in (None, color):
                stack.target_mask |= _get_bit(color)
        for color in range(self.color_count):
            is_final_kind = kind in final_kinds[color]
            is_rival = final_kinds[color] == [kind] and not self._can_fill_several(color)
            for status in (_UNDECIDED, _TEMPORARY, _FINAL):
                first = self._add_run(
                    empty, color, status if is_final_kind else _TEMPORARY, empty, is_rival
                )
                self.stacks[first + kind.capacity - 1].is_complete = is_final_kind
        return empty

    @cython.cfunc
    def _add_run(
        self,
        below: cython.int,
        color: cython.int,
        status: cython.int,
        empty: cython.int,
        is_rival: cython.bint,
    ) -> cython.int:
        """Add a stack for each size of a run on stack `below`, and return the first's index."""
        size: cython.int
        for size in range(1, self.stride + 1):
            units: cython.int = 1 if self.is_pour_rule else size
            stack = self._add_stack(below)
            stack.status, stack.color, stack.run_size, stack.below = status, color, size, below
            stack.free_count -= size
            stack.is_complete = False
            stack.source_mask = 0 if stack.is_receive_only else _get_bit(color)
            stack.target_mask = self.stacks[empty].target_mask & _get_bit(color)
            if stack.free_count <= 0:
                stack.target_mask = 0
            if status != _FINAL or stack.free_count < 0:
                stack.run_count += 1
            if status != _FINAL:
                is_stuck: cython.bint = stack.is_receive_only and status != _UNDECIDED
                stack.units = _INFINITY if is_stuck else stack.units + units
            if status != _MIXED:
                stack.bottom_color, stack.bottom_units = color, units
                stack.final_capacity = stack.capacity if status == _FINAL else 0
                stack.saving = units if status == _UNDECIDED else 0
                stack.rival_units = units if status == _TEMPORARY and is_rival else 0
            elif (
                color == stack.bottom_color
                and self.colors[color].ball_count == stack.capacity
                and not self.is_pour_rule
            ):
                stack.saving = max(0, stack.saving - size)  # these balls must leave and return
        return self.stack_array.length - self.stride

    @cython.cfunc
    def _add_lock(self, unlocked: cython.int, spec: TubeSpec) -> cython.int:
        stack = self._add_stack(unlocked)
        stack.status, stack.below, stack.lock_count = _LOCKED, unlocked, spec.lock_count
        stack.color = _NONE if spec.lock_color is None else spec.lock_color
        stack.source_mask, stack.target_mask, stack.is_complete = 0, 0, False
        self.has_locks = True
        return self.stack_array.length - 1

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _can_fill_several(self, color: cython.int) -> cython.bint:
        return self.colors[color].ball_count > self.colors[color].min_capacity

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _push_balls(self, index: cython.int, color: cython.int, count: cython.int) -> cython.int:
        """Return the index of stack `index` with `count` more balls, of `color`."""
        is_empty: cython.bint = self.stacks[index].status == _EMPTY
        return index + count + (3 * self.stride * color if is_empty else 0)

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _open_locks(self, state: cython.p_int) -> cython.bint:
        """Open the locks that `state` satisfies, and return whether there were any."""
        complete_count: cython.int = 0
        complete_mask: cython.ulonglong = 0
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if stack.is_complete:
                complete_count += 1
                complete_mask |= _get_bit(stack.color)
        has_opened: cython.bint = False
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if (
                stack.status == _LOCKED
                and complete_count >= stack.lock_count
                and (stack.color == _NONE or complete_mask & _get_bit(stack.color))
            ):
                state[tube], has_opened = stack.below, True
        return has_opened

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _is_order_free(self, state: cython.p_int, color: cython.int) -> cython.bint:
        """Return False if the order of the moves of `color` can decide whether a lock opens."""
        if self.has_locks and self._can_fill_several(color):
            for tube in range(self.tube_count):
                if self.stacks[state[tube]].status == _LOCKED:
                    return False
        return True

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _find_absorber(self, state: cython.p_int, color: cython.int) -> cython.int:
        """Return the tube that absorbs `color`, or `_NONE`."""
        absorber, outside_count = _NONE, self.colors[color].ball_count
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if stack.status == _FINAL and stack.color == color:
                outside_count -= min(stack.run_size, stack.capacity)
                if stack.target_mask:
                    absorber = tube
        if absorber != _NONE and self.stacks[state[absorber]].free_count == outside_count:
            return absorber if self._is_order_free(state, color) else _NONE
        return _NONE

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _can_be_final(self, state: cython.p_int, undecided: cython.pointer[Stack]) -> cython.bint:
        """Return whether the colour has balls for one more final tube, and no rival as good."""
        ball_count = self.colors[undecided.color].ball_count
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if stack.color == undecided.color:
                if stack.rival_units >= undecided.bottom_units:
                    return False
                ball_count -= stack.final_capacity
        return ball_count >= undecided.capacity

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _estimate_cost(self, state: cython.p_int) -> cython.int:
        """Return a lower bound on the moves that solve `state`.

        A rival's balls move twice, unless a bottom run with more balls becomes final.
        """
        stacks, colors, tube_count = self.stacks, self.colors, self.tube_count
        estimate: cython.int = 0
        for tube in range(tube_count):
            stack = stacks + state[tube]
            color = colors + stack.bottom_color
            estimate += stack.units
            color.final_capacity += stack.final_capacity
            color.rival_units = max(color.rival_units, stack.rival_units)
        for tube in range(tube_count):
            stack = stacks + state[tube]
            color = colors + stack.bottom_color
            beats_rival: cython.int = (stack.saving > 0) & (stack.bottom_units > color.rival_units)
            color.max_saving = max(color.max_saving, stack.saving + color.rival_units * beats_rival)
            color.total_saving += stack.saving
        rival_factor: cython.int = not self.is_pour_rule
        for index in range(self.color_count):
            color = colors + index
            ball_count = color.ball_count - color.final_capacity
            if ball_count >= 2 * color.min_capacity:
                final_count = ball_count // color.min_capacity
                estimate -= min(color.total_saving, color.max_saving * final_count)
            else:
                needs_tube: cython.int = ball_count >= color.min_capacity
                estimate += (color.rival_units * rival_factor - color.max_saving) * needs_tube
            color.final_capacity = color.rival_units = color.max_saving = color.total_saving = 0
        return estimate

    @cython.final
    @cython.cfunc
    @cython.exceptval(check=False)
    def _are_equal(self, state: cython.p_int, other: cython.p_int) -> cython.bint:
        """Return whether `state` and `other` have the same stacks, in any order."""
        if not memcmp(state, other, self.tube_count * cython.sizeof(cython.int)):
            return True
        for tube in range(self.tube_count):
            self.stacks[state[tube]].tally += 1
            self.stacks[other[tube]].tally -= 1
        difference: cython.int = 0
        for tube in range(self.tube_count):
            difference |= self.stacks[state[tube]].tally
            self.stacks[state[tube]].tally = self.stacks[other[tube]].tally = 0
        return not difference


@cython.final
@cython.cclass
class AStar(_Rules):
    """A resumable search for a solution of at most `max_moves` moves.

    A node's priority is its cost, plus the heuristic, plus `run_weight` for each run that has yet
    to leave. With a `run_weight` of 0, the solution is a shortest one.
    """

    max_moves: cython.int
    run_weight: cython.int
    reopens: cython.bint  # whether a shorter path to a known state matters
    nodes: _Array
    table: _Array  # open addressing with linear probing; its length is a power of 2
    buckets: _Array  # the first node of a linked list, for each priority and rank
    first_bucket: cython.int  # no lower bucket has a node
    runs_per_rank: cython.int
    successor_count = cython.declare(cython.longlong, visibility="readonly")
    # The current expansion.
    parent: cython.int
    parent_cost: cython.int
    branch_count: cython.int
    scratch_states: _Array  # one for each level of recursion
    move_log: _Array  # `source << 8 | target` for each move since `parent`
    traced_node: cython.int  # if set, successors are compared with this node instead of queued
    traced_moves: list[tuple[int, int]]

    def __init__(
        self,
        board: Board,
        specs: Specs,
        locked: Locks,
        is_pour_rule: bool,
        max_moves: int | None,
        run_weight: int,
    ) -> None:
        self.is_pour_rule, self.run_weight = is_pour_rule, run_weight
        self.reopens = not run_weight or max_moves is not None
        self.max_moves = _INFINITY // 2 if max_moves is None else min(max_moves, _INFINITY // 2)
        state = self._create_stacks(board, specs, locked)
        state_size, ball_count = self.tube_count * cython.sizeof(cython.int), sum(map(len, board))
        self.nodes = _Array(cython.sizeof(Node) + state_size, 1)
        self.table = _Array(cython.sizeof(Slot), 1024)
        self.buckets = _Array(cython.sizeof(cython.int))
        self.scratch_states = _Array(state_size, _MAX_BRANCHES + 4)
        self.move_log = _Array(cython.sizeof(cython.int), ball_count + self.stride)
        for tube in range(self.tube_count):
            self._get_state(0)[tube] = state[tube]
        self.runs_per_rank = 1 + ball_count // _RANK_COUNT
        self._expand(0)

    @property
    def byte_count(self) -> int:
        """The memory that the nodes and the hash table occupy."""
        return self.nodes.length * self.nodes.item_size + self.table.length * self.table.item_size

    def advance(self, successor_count: cython.longlong) -> tuple[tuple[int, int], ...] | bool:
        """Search until at least `successor_count` more successors have been generated.

        Returns the moves of a solution, False if there is none, or True if there is work left.
        """
        successor_count += self.successor_count
        while self.successor_count < successor_count:
            heads = cython.cast(cython.p_int, self.buckets.data)
            while self.first_bucket < self.buckets.length and not heads[self.first_bucket]:
                self.first_bucket += 1
            if self.first_bucket == self.buckets.length:
                return False
            index = heads[self.first_bucket]
            heads[self.first_bucket] = self._get_node(index).next
            if not self.first_bucket % _RANK_COUNT:
                return self._trace_moves(index)
            if not self._get_node(index).is_superseded:
                self._expand(index)
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _get_node(self, index: cython.int) -> cython.pointer[Node]:
        return cython.cast(cython.pointer[Node], self.nodes.get(index))

    @cython.cfunc
    @cython.exceptval(check=False)
    def _get_state(self, index: cython.int) -> cython.p_int:
        return cython.cast(cython.p_int, self._get_node(index) + 1)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _copy_state(self, state: cython.p_int) -> cython.p_int:
        """Copy a scratch `state` to the next scratch state, and return that."""
        memcpy(state + self.tube_count, state, self.tube_count * cython.sizeof(cython.int))
        return state + self.tube_count

    @cython.cfunc
    def _expand(self, index: cython.int) -> cython.void:
        """Queue the successors of node `index`."""
        self.parent, self.parent_cost, self.branch_count = index, self._get_node(index).cost, 0
        state = cython.cast(cython.p_int, self.scratch_states.data)
        memcpy(state, self._get_state(index), self.tube_count * cython.sizeof(cython.int))
        absorbed_mask = self._get_absorbed_mask(state)
        is_settled: cython.bint = index != 0
        accepted_mask: cython.ulonglong = 0  # the colours that any tube accepts
        shared_mask: cython.ulonglong = 0  # and those that two do
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            is_settled &= stack.status != _UNDECIDED
            shared_mask |= accepted_mask & stack.target_mask
            accepted_mask |= stack.target_mask
        if not is_settled:
            self._apply_forced_steps(state, 0, absorbed_mask, _NONE, _NONE)
            return
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if (
                stack.status == _FINAL
                and stack.free_count >= 0
                and stack.source_mask & absorbed_mask
            ):
                continue
            if stack.source_mask & (shared_mask if stack.target_mask else accepted_mask):
                self._move_from(state, 0, absorbed_mask, tube, 0)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _get_absorbed_mask(self, state: cython.p_int) -> cython.ulonglong:
        mask: cython.ulonglong = 0
        for tube in range(self.tube_count):
            stack = self.stacks + state[tube]
            if stack.status == _FINAL and (
                not self._can_fill_several(stack.color)
                and (stack.target_mask or not stack.free_count)
                or self._find_absorber(state, stack.color) != _NONE
            ):
                mask |= _get_bit(stack.color)
        return mask

    @cython.cfunc
    def _move_from(
        self,
        state: cython.p_int,
        cost: cython.int,
        absorbed_mask: cython.ulonglong,
        source: cython.int,
        first_target: cython.int,
    ) -> cython.void:
        """Branch on each useful move from tube `source` to a tube from `first_target` on."""
        stack, previous = self.stacks + state[source], _NONE
        for target in range(first_target, self.tube_count):
            target_stack = self.stacks + state[target]
            if not stack.source_mask & target_stack.target_mask:
                continue
            if target == source or state[target] == previous:
                continue
            previous = state[target]
            is_cleared: cython.bint = stack.run_size <= (
                target_stack.free_count if self.is_pour_rule else 1
            )
            if is_cleared and (stack.status == _FINAL or stack.below == state[target]):
                continue
            if target_stack.status == _EMPTY and self._has_rival(state, stack.color, target):
                continue
            is_continued: cython.bint = not (
                is_cleared or self.is_pour_rule or stack.status == _FINAL
            ) and self._is_order_free(state, stack.color)
            successor = self._copy_state(state)
            self._move(successor, cost, source, target)
            new_source, new_target = (
                self.stacks + successor[source],
                self.stacks + successor[target],
            )
            mask = absorbed_mask
            if stack.status == _FINAL or new_target.is_complete:
                mask = self._get_absorbed_mask(successor)
            elif not (
                is_continued
                or new_source.source_mask & mask
                or new_source.is_complete
                or _UNDECIDED in (new_source.status, new_target.status)
            ):
                self._queue(successor, cost + 1)  # it is settled already
                continue
            self._apply_forced_steps(
                successor, cost + 1, mask, source if is_continued else _NONE, target
            )

    @cython.cfunc
    @cython.exceptval(check=False)
    def _has_rival(self, state: cython.p_int, color: cython.int, empty: cython.int) -> cython.bint:
        """Return whether `color` has a rival that is as good a target as the tube `empty`."""
        if not self.is_pour_rule:
            for tube in range(self.tube_count):
                stack = self.stacks + state[tube]
                if stack.rival_units and stack.color == color and stack.below == state[empty]:
                    return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def _move(
        self, state: cython.p_int, cost: cython.int, source: cython.int, target: cython.int
    ) -> cython.void:
        stack, free_count = self.stacks + state[source], self.stacks[state[target]].free_count
        count: cython.int = min(stack.run_size, free_count) if self.is_pour_rule else 1
        state[target] = self._push_balls(state[target], stack.color, count)
        state[source] = stack.below if count == stack.run_size else state[source] - count
        cython.cast(cython.p_int, self.move_log.data)[cost] = source << 8 | target

    @cython.cfunc
    def _apply_forced_steps(
        self,
        state: cython.p_int,
        cost: cython.int,
        absorbed_mask: cython.ulonglong,
        source: cython.int,
        first_target: cython.int,
    ) -> cython.void:
        """Absorb, open locks, decide, and finish the run of tube `source`. Then queue `state`."""
        while True:
            undecided = _NONE
            for tube in range(self.tube_count):
                stack = self.stacks + state[tube]
                while stack.source_mask & absorbed_mask and stack.status != _FINAL:
                    self._move(state, cost, tube, self._find_absorber(state, stack.color))
                    stack, cost = self.stacks + state[tube], cost + 1
                    if tube == source:
                        source = _NONE
                if stack.status == _UNDECIDED:
                    undecided = tube
            if not (self.has_locks and self._open_locks(state)):
                break
            absorbed_mask = self._get_absorbed_mask(state)
        if undecided == _NONE and source == _NONE or self.branch_count >= _MAX_BRANCHES:
            self._queue(state, cost)
            return
        self.branch_count += 1
        if undecided == _NONE:
            self._move_from(state, cost, absorbed_mask, source, first_target)
            return
        can_be_final = self._can_be_final(state, self.stacks + state[undecided])
        successor = self._copy_state(state)
        successor[undecided] += self.stride
        self._apply_forced_steps(successor, cost, absorbed_mask, source, first_target)
        if can_be_final:
            state[undecided] += 2 * self.stride
            self._apply_forced_steps(
                state, cost, self._get_absorbed_mask(state), source, first_target
            )

    @cython.cfunc
    def _queue(self, state: cython.p_int, move_count: cython.int) -> cython.void:
        """Add `state`, reached `move_count` moves after `parent`, unless it is a duplicate."""
        cost = self.parent_cost + move_count
        state_size = self.tube_count * cython.sizeof(cython.int)
        if self.traced_node:
            if cost == self._get_node(self.traced_node).cost and not memcmp(
                state, self._get_state(self.traced_node), state_size
            ):
                log = cython.cast(cython.p_int, self.move_log.data)
                self.traced_moves = [
                    (log[move] >> 8, log[move] & 255) for move in range(move_count)
                ]
            return
        self.successor_count += 1
        state_hash: cython.uint = 0
        run_count: cython.int = 0
        for tube in range(self.tube_count):
            state_hash += self.stacks[state[tube]].hash
            run_count += self.stacks[state[tube]].run_count
        slot = self._find_slot(state_hash, state)
        if slot.node and (not self.reopens or self._get_node(slot.node).cost <= cost):
            return
        bound = cost + self._estimate_cost(state)
        if bound > self.max_moves:
            return
        if slot.node:
            self._get_node(slot.node).is_superseded = True
        # Fewer runs rank first, and only a solved state has rank 0.
        rank: cython.int = min(run_count, 1 + run_count // self.runs_per_rank, _RANK_COUNT - 1)
        bucket = (bound + self.run_weight * run_count) * _RANK_COUNT + rank
        if bucket >= self.buckets.length:
            self.buckets.extend(bucket + 1 - self.buckets.length)
        self.first_bucket = min(self.first_bucket, bucket)
        index = self.nodes.extend(1)
        node, head = self._get_node(index), cython.cast(cython.p_int, self.buckets.get(bucket))
        node.cost, node.parent, node.next = cost, self.parent, head[0]
        head[0], slot.hash, slot.node = index, state_hash, index
        memcpy(self._get_state(index), state, state_size)
        if 2 * index > self.table.length:
            self._grow_table()

    @cython.cfunc
    @cython.exceptval(check=False)
    def _find_slot(self, state_hash: cython.uint, state: cython.p_int) -> cython.pointer[Slot]:
        """Return the slot that holds `state`, or else a free one. A null `state` matches none."""
        index: cython.Py_ssize_t = state_hash
        while True:
            slot = cython.cast(cython.pointer[Slot], self.table.get(index & self.table.length - 1))
            if not slot.node or (
                slot.hash == state_hash
                and state != cython.NULL
                and self._are_equal(state, self._get_state(slot.node))
            ):
                return slot
            index += 1

    @cython.cfunc
    def _grow_table(self) -> cython.void:
        old_table = self.table
        self.table = _Array(cython.sizeof(Slot), 2 * old_table.length)
        for index in range(old_table.length):
            slot = cython.cast(cython.pointer[Slot], old_table.get(index))
            if slot.node:
                self._find_slot(slot.hash, cython.NULL)[0] = slot[0]

    @cython.cfunc
    def _trace_moves(self, index: cython.int) -> tuple[tuple[int, int], ...]:
        """Return the moves that reach node `index`, by expanding each of its ancestors again."""
        moves: list[tuple[int, int]] = []
        while index:
            self.traced_node, index = index, self._get_node(index).parent
            self._expand(index)
            moves[:0] = self.traced_moves
        return tuple(moves)


@cython.cfunc
@cython.exceptval(check=False)
def _get_bit(color: cython.int) -> cython.ulonglong:
    return cython.cast(cython.ulonglong, 1) << color


@cython.cfunc
@cython.exceptval(check=False)
def _mix_bits(value: cython.uint) -> cython.uint:
    value *= cython.cast(cython.uint, 0x45D9F3B)
    return value ^ value >> 16
