"""Proven lower bounds on the states of a sweep over many named cards, to refuse it at once.

The bound in `sweep.py` needs shapes that hardly overlap. Those of many cards share the same few
balls, so these bounds count markings of the balls instead: markings that have not won, and that no
two states confuse. Each gives a number of states for each cell in the order, and 0 if it has none.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import comb
from operator import or_

from bingoprob.bingo.counting.tallies import COUNTING
from bingoprob.bingo.counting.truth_tables import with_bit
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.runtime.budget import charge

Count = tuple[int, int]  # at least this many of these cells

# The markings of 26 cells are far more states than fit in memory, and take half a second to count.
WINDOW = 26
_INNER_CELLS = 14  # those of one truth table, which then fits the processor's cache
_WINDOW_COST = 400_000
_MOST_FREE_CELLS = 60  # the markings of these are past any budget, so more would add nothing
_COUNT_COST = 0.2  # of looking at one count, or at one cell of the basis


def states_of_shapes(
    shapes: Sequence[int], order: Sequence[int], window: int = WINDOW
) -> list[int]:
    """Count the markings of the first cells that complete no shape, and are unions of parts.

    A part is the swept cells of a half-done shape. Such a marking is the union of the parts that
    it leaves alive, so it has a state of its own. With the next cells all marked, those states
    stay apart until some shape ends.
    """
    states = [0] * len(order)
    if len(order) <= window:
        return states
    charge(_WINDOW_COST, COUNTING)
    cells = union(order[:window])
    finished = {shape for shape in shapes if not shape & ~cells}
    parts = {shape & cells for shape in shapes if shape & ~cells}
    count = _unions(parts, finished, order[:window])
    for step, swept in enumerate(accumulate(order[:-1], or_), 1):
        if step > window and any(not shape & ~swept for shape in shapes):
            break
        if step >= window:
            states[step] = count
    return states


def _unions(parts: set[int], finished: set[int], cells: Sequence[int]) -> int:
    """How many markings hold no finished shape, and hold a whole part through each marked cell."""
    markings = _Markings(cells)
    left_out = markings.holding(finished)
    for cell in cells:
        marked = markings.holding([cell])
        shown = markings.holding(part for part in parts if part & cell)
        # A marking with a part through the cell has the cell, so ^ leaves those with no such part.
        left_out = [out | (a ^ b) for out, a, b in zip(left_out, marked, shown)]
    return (1 << len(cells)) - sum(map(int.bit_count, left_out))


class _Markings:
    """Sets of markings of some cells: for each marking of the outer ones, a table of the inner."""

    def __init__(self, cells: Sequence[int]) -> None:
        inner, outer = cells[:_INNER_CELLS], cells[_INNER_CELLS:]
        self._all = (1 << 2 ** len(inner)) - 1
        self._having = {cell: with_bit(i, 2 ** len(inner)) for i, cell in enumerate(inner)}
        self._place = {cell: 1 << i for i, cell in enumerate(outer)}

    def holding(self, shapes: Iterable[int]) -> list[int]:
        """The markings that hold any of the shapes, by the fast zeta transform."""
        tables = [0] * 2 ** len(self._place)
        for shape in shapes:
            inner, outer = self._all, 0
            for cell in members(shape):
                if cell in self._having:
                    inner &= self._having[cell]
                else:
                    outer |= self._place[cell]
            tables[outer] |= inner
        for _ in self._place:  # each round takes the lowest outer cell, and makes it the highest
            missed, marked = tables[::2], tables[1::2]
            # Most tables are empty, and `|` would copy the other one.
            tables = missed + [a | b if a and b else a or b for a, b in zip(missed, marked)]
        return tables


def states_of_counts(
    counts: Sequence[Count], shapes: Sequence[int], order: Sequence[int]
) -> list[int]:
    """Count markings that meet no count, such as "any 5" on one card, and complete no shape.

    A state holds the hits of each count that has cells to come. If the counts through some cells
    are linearly independent, then those hits tell every marking of these cells from every other.
    """
    through = dict.fromkeys(order, 0)
    for index, (_, cells) in enumerate(counts):
        for cell in members(cells):
            through[cell] |= 1 << index
    unmet = [*counts, *((shape.bit_count(), shape) for shape in shapes)]
    states = []
    for step in range(len(order)):
        charge((len(unmet) + len(order) + step * _MOST_FREE_CELLS) * _COUNT_COST, COUNTING)
        unfinished = union(through[cell] for cell in order[step:])
        free = _independent({cell: through[cell] & unfinished for cell in order[:step]})
        states.append(_short_of_all(unmet, free))
    return states


def _independent(vectors: Mapping[int, int]) -> int:
    """Some cells whose vectors of bits are independent, by Gaussian elimination modulo 2."""
    basis: dict[int, int] = {}  # by the highest bit
    cells = 0
    for cell, vector in vectors.items():
        while vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if vector and len(basis) < _MOST_FREE_CELLS:
            basis[vector.bit_length()] = vector
            cells |= cell
    return cells


def _short_of_all(counts: Sequence[Count], cells: int) -> int:
    """At least this many markings of the cells meet no count, by Boole's inequality."""
    size = cells.bit_count()
    alike = Counter((wanted, (own & cells).bit_count()) for wanted, own in counts)
    markings = 0
    for hits in range(size + 1):
        winning = 0
        for (wanted, own), repeats in alike.items():
            for k in range(wanted, min(own, hits) + 1):
                winning += repeats * comb(own, k) * comb(size - own, hits - k)
        if winning >= comb(size, hits):
            break
        markings += comb(size, hits) - winning
    return markings
