"""Inclusion and exclusion over the ways to win, where each way has its own limit of calls.

A *way* is one set of cells, complete by one call. Write [w] for 1 if the way w comes true, and 0
if not. A card wins by none of its ways when

    (1 - [w₁]) (1 - [w₂]) ... (1 - [wₙ])

is 1, so the chance of that is this product's mean. Multiplied out, it is a sum of *terms*, each
the event that several ways all come true, and a term's chance has a closed form (see terms.py).

There would be 2ⁿ terms. Three things leave far fewer:

- Terms that ask for the same cells by the same calls merge. So a sum of terms is held as
  a `TermSum`: a signed integer for each term.
- A term that holds a way still to come is dropped, since [w] (1 - [w]) = 0.
- Once no way to come has a cell, a term need not say that it holds that very cell.

Ways are taken in order of their limits. So a cell is due by the limit of the first way to ask for
it, and a term's chance depends only on how many new cells each way has brought.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from bingoprob.bingo.counting.any_cells import by_hits
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.runtime.budget import charge, limit_size, reserve
from bingoprob.runtime.costs import sum_cost

WHAT = "a list of wins with this many overlapping shapes"  # of prizes, or of stages

_MOST_TERMS = 500_000  # the stated reach: this many fill about half of the memory allowed
_TERM_BYTES = 1000  # a term's key, and its places in the mappings that one step holds at once
_WEIGHT_BITS = 100  # a usual weight, before any payout is packed in it
_IMPLIES_COST = 1 / 6  # of asking whether one way implies another
_TEST_BITS_PER_UNIT = (
    4000  # `PackedShapes.none_inside` gets through this many bits in a unit of work
)

TermSum = dict[Any, int]  # by term; each `TermKind` has its own keys


class Way(NamedTuple):
    """By call `limit`, these `cells` are marked, and the card has at least `hits` hits."""

    limit: int
    cells: int
    hits: int = 0

    def implies(self, other: Way) -> bool:
        has_its_cells = not other.cells & ~self.cells
        return has_its_cells and self.limit <= other.limit and self.hits >= other.hits


def ways_of(goal: Goal, limit: int, board: int) -> list[Way]:
    """The ways to make a goal by a call. "Any k" cells of the `board` is one way, with k hits."""
    ways = []
    for hits, other_needs in by_hits(goal, board):
        for cells in Goal.of([other_needs]).winning_sets():
            ways.append(Way(limit, cells, hits))
    return ways


def essential(ways: Iterable[Way]) -> list[Way]:
    """In order of their limits, without any way that implies another."""
    easiest_first = sorted(set(ways), key=lambda way: (-way.limit, way.cells.bit_count(), way))
    kept: list[Way] = []
    for way in easiest_first:
        charge(len(kept) * _IMPLIES_COST, WHAT)
        if not any(map(way.implies, kept)):
            kept.append(way)
    return kept[::-1]


@dataclass(frozen=True, slots=True)
class PackedShapes:
    """Sets of cells side by side in one integer, to be tested all at once (SIMD within a register).

    Each set has a field of `width` bits, and above it one bit for a carry.
    """

    width: int
    fields: int = 0
    ones: int = 0  # 1 in each field
    full: int = 0  # every bit of each field
    carries: int = 0

    def plus(self, cells: int) -> PackedShapes:
        step = self.width + 1
        ones = self.ones << step | 1
        carries = ones << self.width
        return PackedShapes(self.width, self.fields << step | cells, ones, carries - ones, carries)

    def none_inside(self, cells: int) -> bool:
        """Whether each set has a cell outside these. Adding `full` carries out of such a field."""
        outside = self.fields & ~(cells * self.ones)
        return (outside + self.full) & self.carries == self.carries

    @property
    def cost(self) -> float:
        """The work of one test."""
        return self.carries.bit_length() / _TEST_BITS_PER_UNIT


@dataclass(frozen=True, slots=True)
class Ahead:
    """The ways still to come: all their `cells`, and the shapes of those that must fail."""

    cells: int
    failing: PackedShapes


class TermKind(Protocol):
    """How terms are keyed, and how likely each is."""

    certain: Any  # the key of the term that asks for nothing
    denominator: int  # the number of equally likely outcomes
    cost: float  # the work for each term in `without`

    def without(self, weights: TermSum, way: Way, failing: PackedShapes) -> TermSum:
        """The sum times (1 - [way]), less the new terms that hold one of the `failing` shapes."""

    def trimmed(self, weights: TermSum, cells: int) -> TermSum:
        """The same sum, with terms that name only these cells, and count the others."""

    def total(self, weights: TermSum) -> int:
        """The sum's mean, times the denominator."""


def expand(
    kind: TermKind, failing: list[Way], prizes: Sequence[list[Way]] = (), shifts: Sequence[int] = ()
) -> TermSum:
    """The product of (1 - [w]) over the `failing` ways, and of a factor for each prize.

    A prize is a list of ways. Its factor is 2 to the power of its shift if any comes true, and
    otherwise 1. No way may have an earlier limit than the one before it.
    """
    aheads = _what_follows(failing, prizes)
    weights = {kind.certain: 1}
    bits = _WEIGHT_BITS
    for way in failing:
        ahead = aheads.pop()
        weights = kind.trimmed(_charged_without(kind, weights, way, ahead, bits), ahead.cells)
    for ways, shift in zip(prizes, shifts):
        if not ways:
            continue
        lost = weights
        for way in ways:
            ahead = aheads.pop()
            lost = _charged_without(kind, lost, way, ahead, bits)
        lost = kind.trimmed(lost, ahead.cells)
        bits += shift
        _charge_step(len(lost) + len(weights), 1, bits)
        weights = _shifted_unless_lost(kind.trimmed(weights, ahead.cells), lost, shift)
    return weights


def _what_follows(failing: list[Way], prizes: Sequence[list[Way]]) -> list[Ahead]:
    """What follows each way, from the last way back to the first."""
    paying = [way for prize in prizes for way in prize]
    width = max((way.cells.bit_length() for way in failing + paying), default=0)
    reserve((len(failing) + len(paying)) ** 2 * width, WHAT)
    ahead = Ahead(0, PackedShapes(width))
    aheads = []
    for way in reversed(paying):
        aheads.append(ahead)
        ahead = replace(ahead, cells=ahead.cells | way.cells)
    for way in reversed(failing):
        aheads.append(ahead)
        shapes = ahead.failing
        if not way.hits:  # otherwise a term could hold its cells, and still not imply it
            shapes = shapes.plus(way.cells)
        ahead = Ahead(ahead.cells | way.cells, shapes)
    return aheads


def _charged_without(
    kind: TermKind, weights: TermSum, way: Way, ahead: Ahead, bits: int
) -> TermSum:
    _charge_step(len(weights), kind.cost + ahead.failing.cost, bits)
    return kind.without(weights, way, ahead.failing)


def _shifted_unless_lost(every: TermSum, lost: TermSum, shift: int) -> TermSum:
    """2^shift × (every - lost) + lost."""
    weights = {term: weight << shift for term, weight in every.items()}
    for term, weight in lost.items():
        weights[term] = weights.get(term, 0) + weight - (weight << shift)
    return {term: weight for term, weight in weights.items() if weight}


def _charge_step(terms: int, cost: float, bits: int) -> None:
    """Terms cancel and merge, so their number now says nothing sure of later steps."""
    limit_size(terms, _MOST_TERMS, WHAT, "terms")
    reserve(terms * (_TERM_BYTES + bits), WHAT)
    charge(3 + terms * (cost + 3 * sum_cost(bits)), WHAT)
