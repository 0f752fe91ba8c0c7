"""The sweep: take the cells one at a time, with a packed tally of markings for each state.

A shape is half-done once some of its cells have been swept, and others have not. Two markings of
the swept cells have the same future if they leave the same half-done shapes alive, so they share a
state. With w half-done shapes there are up to 2^w states, and most of this file looks for an order
of cells that keeps w small.

This is the transfer-matrix method, known for graphs as frontier-based search. `markings.py` and
`lacking.py` give the transitions.
"""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from operator import or_
from typing import TypeVar

from bingoprob.bingo.counting.tallies import COUNTING
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.costs import as_float, sum_cost
from bingoprob.runtime.progress import track

State = TypeVar("State")

_FEW_STATES = 30_000  # a sweep with fewer than this in all is over before a search would be
_SEARCH_STEPS = 300_000  # the work of a search for an order, which is a wait that nobody notices
_IMPROVING_ROUNDS = 3  # of moving each cell to its best place
_CROSSING_COST = 1 / 3  # of `crossings`, for each cell of each shape
_BOUND_COST = 1  # of `sure_states`, for each step and each cell of each shape
_STEP_COST = 2  # of a step of the sweep, apart from its states
_STATE_BYTES = 300  # a state's key and its places in two dictionaries


def sweep(
    start: State,
    transition: Callable[[dict[State, int], int], dict[State, int]],
    order: Sequence[int],
    growth: Mapping[int, int],
    passes: Mapping[int, int] | None = None,
    state_bits: int = 0,
    abreast: int = 1,
) -> dict[State, int]:
    """The states after `transition(states, cell)` for each cell in `order`.

    A transition takes all states at once, which spares a call for each. The rest sizes the job: a
    cell adds `growth[cell]` bits to a polynomial, and makes `passes[cell]` passes over a state of
    `state_bits`, in each of the sweeps that run `abreast`.
    """
    states = {start: 1}
    bits = state_bits
    for cell in track(order, "cells"):
        bits += growth[cell]
        count = abreast * len(states)
        each = _state_cost(bits)
        if passes:
            each += passes[cell] * sum_cost(state_bits)
        reserve(_bytes(count, bits), COUNTING)
        charge(_STEP_COST + count * each, COUNTING)
        states = transition(states, cell)
    return states


def _state_cost(bits: int) -> float:
    """Two look-ups, and a sum of polynomials for the cell marked and for the cell missed."""
    return 0.3 + 2 * sum_cost(bits)


def _bytes(states: int, bits: int) -> float:
    """The states before and after a cell are held at once."""
    return as_float(states) * (_STATE_BYTES + bits / 5)


def crossings(shapes: Sequence[int]) -> dict[int, int]:
    """For each cell, lowest first, the shapes through it, as a bit for each."""
    through = dict.fromkeys(members(union(shapes)), 0)
    for index, shape in enumerate(shapes):
        for cell in members(shape):
            through[cell] |= 1 << index
    return through


class Path:
    """The cells of some shapes, in `order`. Groups are taken in turn, to keep polynomials short.

    `through` has the shapes through each cell. Each of `spans` is the cells of a count, such as
    "any 5", which is half-done until the last of them.
    """

    def __init__(
        self, shapes: Sequence[int], groups: Sequence[int], spans: Sequence[int] = ()
    ) -> None:
        charge(sum(map(int.bit_count, shapes)) * _CROSSING_COST, COUNTING)
        self._shapes = shapes
        self.through = crossings(shapes)
        self.order: list[int] = []
        for group in groups:
            self.order += [cell for cell in self.through if cell & group]
        if len(groups) == 1:
            self._reorder(spans)

    def _reorder(self, spans: Sequence[int]) -> None:
        # A count's one-cell shapes are never half-done, so its span stands for them.
        counted = union(spans)
        guides = [*spans, *(s for s in self._shapes if s.bit_count() > 1 or not s & counted)]
        if len(spans) > 1 and _can_search(guides):
            charge(_SEARCH_STEPS, COUNTING)
            self.order = _searched(self.order, guides, crossings(guides))
        elif _can_search(self._shapes) and self._is_long():
            charge(_SEARCH_STEPS, COUNTING)
            self.order = _searched(self.order, self._shapes, self.through)

    def _is_long(self) -> bool:
        return _most_states(self.order, self.through) >= _FEW_STATES

    def afford(self, growth: Mapping[int, int], dearest: float = math.inf) -> None:
        """Refuse now if the states that these shapes are sure to make are past the limits.

        The proof is left out if its own work would be past `dearest`.
        """
        cost = _BOUND_COST * len(self.order) * sum(map(int.bit_count, self._shapes))
        if self._is_long() and cost <= dearest:
            charge(cost, COUNTING)
            afford_states(sure_states(self._shapes, self.order), self.order, growth)

    def half_done(self, step: int) -> int:
        """How many shapes are half-done after this many cells."""
        begun = union(self.through[cell] for cell in self.order[:step])
        unfinished = union(self.through[cell] for cell in self.order[step:])
        return (begun & unfinished).bit_count()


def afford_states(
    sure: Sequence[int], order: Sequence[int], growth: Mapping[int, int], state_bits: int = 0
) -> None:
    """Refuse now if a sweep with these numbers of states is past the limits."""
    bits = state_bits
    work = peak = 0.0
    for cell, states in zip(order, sure):
        bits += growth[cell]
        peak = max(peak, _bytes(states, bits))
        work += as_float(states) * _state_cost(bits)
    reserve(peak, COUNTING)
    afford(work, COUNTING)


# The search for an order: greedy starts, and then local search.


def _can_search(shapes: Sequence[int]) -> bool:
    """One greedy order compares every shape with every other."""
    return len(shapes) ** 2 <= _SEARCH_STEPS


def _searched(order: list[int], shapes: Sequence[int], through: dict[int, int]) -> list[int]:
    """The best order found from this one, in about _SEARCH_STEPS steps."""
    each = len(shapes) ** 2 + _IMPROVING_ROUNDS * len(order) ** 2
    stride = max(len(shapes) * each // _SEARCH_STEPS, 1)
    orders = [order, *(_shape_by_shape(shapes, through, first) for first in shapes[::stride])]
    if each < _SEARCH_STEPS // _IMPROVING_ROUNDS:
        for _ in range(_IMPROVING_ROUNDS):
            orders = [_improved(candidate, through) for candidate in orders]
    return min(orders, key=lambda candidate: _most_states(candidate, through))


def _gaps(order: Sequence[int], through: dict[int, int]) -> list[tuple[int, int]]:
    """Before each cell and after the last: the shapes begun, and those with cells to come."""
    touched = [through[cell] for cell in order]
    begun = accumulate(touched, or_, initial=0)
    unfinished = list(accumulate(reversed(touched), or_, initial=0))
    return list(zip(begun, reversed(unfinished)))


def _most_states(order: Sequence[int], through: dict[int, int]) -> int:
    """An upper bound on the states of a sweep, over all its steps."""
    return sum(1 << (begun & unfinished).bit_count() for begun, unfinished in _gaps(order, through))


def _shape_by_shape(shapes: Sequence[int], through: dict[int, int], first: int) -> list[int]:
    """Always finish the shape that begins the fewest others, and of those the nearest to done."""
    crossed = {shape: union(through[cell] for cell in members(shape)) for shape in shapes}
    order: list[int] = []
    swept = begun = 0

    def cost(shape: int) -> tuple[int, int, int]:
        return (crossed[shape] & ~begun).bit_count(), (shape & ~swept).bit_count(), shape

    shape = first
    while shape:
        order += members(shape & ~swept)
        swept |= shape
        begun |= crossed[shape]
        shape = min((other for other in crossed if other & ~swept), key=cost, default=0)
    return order


def _improved(order: list[int], through: dict[int, int]) -> list[int]:
    """Move each cell in turn to its best place."""
    for cell in list(order):
        order = [other for other in order if other != cell]
        gaps, own = _gaps(order, through), through[cell]
        # The states at each gap, if the cell is still to come there, and if it has been swept.
        to_come = [1 << (begun & (unfinished | own)).bit_count() for begun, unfinished in gaps]
        swept = [1 << ((begun | own) & unfinished).bit_count() for begun, unfinished in gaps]
        after = list(accumulate(reversed(swept)))
        costs = [a + b for a, b in zip(accumulate(to_come), reversed(after))]
        order.insert(costs.index(min(costs)), cell)
    return order


# A proven lower bound on the states of a sweep, so that a hopeless one is refused at once.
#
# Take the swept parts of k half-done shapes, and mark the cells of a random subset of them. If no
# part is covered by the others, and no finished shape is covered, then just that subset is alive
# and the card has not won. So each such subset is a state of its own. Leaving one shape uncovered
# only makes it likelier that another is, so their chances may be multiplied. That is the Harris
# inequality.


def sure_states(shapes: Sequence[int], order: Sequence[int]) -> list[int]:
    """For each cell in `order`, a number of states that the sweep must hold on reaching it."""
    swept_before = accumulate(order[:-1], or_, initial=0)
    return [_states_after(shapes, swept) for swept in swept_before]


def _states_after(shapes: Sequence[int], swept: int) -> int:
    finished = [shape for shape in shapes if not shape & ~swept]
    # A sweep may merge two shapes whose remaining cells are the same.
    remainders = Counter(shape & ~swept for shape in shapes)
    half_done = [s for s in shapes if s & swept and s & ~swept and remainders[s & ~swept] == 1]
    parts = [shape & swept for shape in half_done]
    # All the parts suit the lines of a grid, which hardly overlap; a few suit tangled shapes.
    return max(_distinct_subsets(family, finished) for family in (parts, _with_own_cells(parts)))


def _with_own_cells(parts: Sequence[int]) -> list[int]:
    """Some of the parts, each with a cell that is in no other."""
    own_cells: dict[int, int] = {}
    covered = 0
    for part in sorted(parts, key=int.bit_count):  # small parts leave room for more
        if part & ~covered and all(own & ~part for own in own_cells.values()):
            own_cells = {other: own & ~part for other, own in own_cells.items()}
            own_cells[part] = part & ~covered
            covered |= part
    return list(own_cells)


def _distinct_subsets(parts: Sequence[int], finished: Sequence[int]) -> int:
    """At least this many subsets of the parts cover no finished shape, and no other part."""
    through = crossings(parts)
    subsets = Fraction(2 ** len(parts))
    for shape in finished:
        subsets *= 1 - _chance_of_covering([through.get(cell, 0) for cell in members(shape)])
    for index, part in enumerate(parts):
        others = ~(1 << index)
        subsets *= 1 - _chance_of_covering([through[cell] & others for cell in members(part)])
    return int(subsets)


def _chance_of_covering(parts_by_cell: Sequence[int]) -> Fraction:
    """At most the chance that every cell has one of its parts, from cells that share no part."""
    ways, used = 1, 0
    for parts in sorted(parts_by_cell, key=int.bit_count):
        if not parts & used:
            ways *= 2 ** parts.bit_count() - 1
            used |= parts
    return Fraction(ways, 2 ** used.bit_count())
