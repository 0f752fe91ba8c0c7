"""The states of a hall, one of each kind: those that a symmetry of the columns leaves different."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import accumulate, combinations_with_replacement
from math import factorial, prod
from operator import mul
from typing import NamedTuple

from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.counting.tallies import Tally, hits_by_index
from bingoprob.kernels.binomials import binomial_row
from bingoprob.runtime.budget import charge

# These are plain tuples because there are millions of them.
NextBall = tuple[int, int, int]  # its column, the step that it makes in the index, balls left
HallState = tuple[int, int, int, tuple[NextBall, ...]]  # index, balls called, weight, moves
Block = tuple[HallState, list[HallState]]  # a state of some columns, and states of the others
Tallies = Sequence[list[Tally]]  # each list has a tally for each column

HALL = "a hall of these cards"  # the job that a refusal names

_NO_COLUMNS: list[HallState] = [(0, 0, 1, ())]
_MANY_BLOCKS = 5000  # past this the list of blocks is long, so each block grows instead
_LARGE_BLOCK = 500  # unless it has this many states already, which repays its overhead


class Symmetry(NamedTuple):
    """Sets of like columns, within which any two can change places.

    Those on the `left` can also change places with their mirror images, all at once. That is so for
    a pattern that may be turned round, such as a six pack, in which no two columns are alike.
    """

    plain: list[list[int]]
    left: list[list[int]]

    @classmethod
    def none(cls, count: int) -> Symmetry:
        return cls([[column] for column in range(count)], [])

    @classmethod
    def of(cls, columns: Columns, by_column: Tallies) -> Symmetry:
        moves = _Moves(columns, by_column)
        count = len(columns.groups)
        sets: list[list[int]] = []
        for column in range(count):
            for alike in sets:
                if moves.can_swap(alike[0], column):
                    alike.append(column)
                    break
            else:
                sets.append([column])
        own_images = [alike for alike in sets if sorted(_mirrored(alike, count)) == alike]
        if own_images == sets or not moves.keeps(_mirrored(range(count), count)):
            return cls(sets, [])
        return cls(own_images, [s for s in sets if s < sorted(_mirrored(s, count))])


def _mirrored(columns: Sequence[int], count: int) -> list[int]:
    return [count - 1 - column for column in columns]


class _Moves:
    """Tests of whether columns can change places, if their tallies move with them."""

    def __init__(self, columns: Columns, by_column: Tallies) -> None:
        self._hits = hits_by_index(columns.groups)
        charge(len(self._hits) * len(columns.groups), HALL)
        self._index = {key: i for i, key in enumerate(self._hits)}
        self._kinds = list(zip(map(int.bit_count, columns.groups), columns.called))
        self._by_column = by_column

    def can_swap(self, a: int, b: int) -> bool:
        places = list(range(len(self._kinds)))
        places[a], places[b] = b, a
        return self.keeps(places)

    def keeps(self, places: list[int]) -> bool:
        """`places` says where each column goes. Done twice, it must put them all back."""
        if [self._kinds[j] for j in places] != self._kinds:
            return False
        moved = [self._index[tuple([key[j] for j in places])] for key in self._hits]
        pairs: set[tuple[Tally, Tally]] = set()
        for tallies in self._by_column:
            pairs.update((tally, tallies[j]) for tally, j in zip(tallies, places))
        return all(tuple([tally[i] for i in moved]) == other for tally, other in pairs)


def in_blocks(columns: Columns, symmetry: Symmetry) -> list[Block]:
    """A state of each kind. Its weight is the sets of balls that give any state of that kind."""
    if symmetry.left:
        return _mirrored_blocks(columns, symmetry)
    *rest, inner = sorted((_states_of(columns, alike) for alike in symmetry.plain), key=len)
    outer = _NO_COLUMNS
    for states in rest:
        if len(outer) * len(states) < _MANY_BLOCKS or len(inner) > _LARGE_BLOCK:
            outer = together(outer, states)
        else:
            inner = together(states, inner)
    return [(state, inner) for state in outer]


def _mirrored_blocks(columns: Columns, symmetry: Symmetry) -> list[Block]:
    """The right half's state is the left's, or a later one, which then counts twice."""

    def states(sets: list[list[int]]) -> list[HallState]:
        return reduce(together, (_states_of(columns, alike) for alike in sets), _NO_COLUMNS)

    middle = states(symmetry.plain)
    right = states([_mirrored(alike, len(columns.groups)) for alike in symmetry.left])
    inner = together(right, middle)
    blocks: list[Block] = []
    for place, (index, calls, weight, moves) in enumerate(states(symmetry.left)):
        first, later = place * len(middle), (place + 1) * len(middle)
        blocks.append(((index, calls, weight, moves), inner[first:later]))
        blocks.append(((index, calls, 2 * weight, moves), inner[later:]))
    return blocks


def _states_of(columns: Columns, alike: list[int]) -> list[HallState]:
    """The states of these like columns alone, with their balls called in rising order."""
    strides = list(accumulate((left + 1 for left in columns.left), mul, initial=1))
    left = columns.left[alike[0]]
    sets = binomial_row(left)
    states = []
    for counts in combinations_with_replacement(range(left + 1), len(alike)):
        orders = factorial(len(counts)) // prod(map(factorial, Counter(counts).values()))
        moves = tuple((j, strides[j], left - c) for j, c in zip(alike, counts) if c < left)
        index = sum(strides[j] * c for j, c in zip(alike, counts))
        states.append((index, sum(counts), orders * prod(sets[c] for c in counts), moves))
    return states


def together(first: list[HallState], second: list[HallState]) -> list[HallState]:
    """The states of two separate sets of columns together."""
    states = []
    for index, calls, weight, moves in first:
        states += [(index + i, calls + n, weight * w, moves + m) for i, n, w, m in second]
    return states
