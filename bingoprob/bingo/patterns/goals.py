"""Goal: a pattern laid on actual cells, which is all that the counting engines see.

A shape is a set of cells, held as a bit mask. A need is "at least k of these shapes". A clause is
an "and" of needs, and a goal is an "or" of clauses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, combinations

from bingoprob.bingo.patterns.grid import union
from bingoprob.kernels.binomials import choose
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import cached
from bingoprob.stored import Stored

Need = tuple[int, tuple[int, ...]]  # at least this many of these shapes

_WHAT = "listing the ways to win this pattern"

# Work, in the budget's microseconds.
_CLAUSE_COST = 20  # putting one clause in normal form
_SHAPES_PER_MICROSECOND = 8  # joined into a union
_TESTS_PER_MICROSECOND = 40  # of one set inside another, since most pairs are never reached


def _open_needs(clause: Iterable[Need]) -> list[Need]:
    """The needs that are not yet met, in order. A shape with no cell left is complete."""
    needs = set()
    for k, shapes in clause:
        lacking = k - shapes.count(0)
        if lacking > 0:
            needs.add((lacking, tuple(sorted(shape for shape in shapes if shape))))
    return sorted(needs)


@dataclass(frozen=True)
class Goal(Stored):
    """A win meets every need of some clause. An empty clause has been met already."""

    clauses: tuple[tuple[Need, ...], ...]

    @classmethod
    def of(cls, clauses: Iterable[Iterable[Need]]) -> Goal:
        """In a normal form, so that equal goals share their cached counts."""
        kept: set[tuple[Need, ...]] = set()
        singles: set[int] = set()  # shapes that win alone, which one clause gathers
        for clause in clauses:
            open_needs = _open_needs(clause)
            if not open_needs:
                return cls(((),))
            if any(k > len(shapes) for k, shapes in open_needs):
                continue
            if len(open_needs) == 1 and open_needs[0][0] == 1:
                singles.update(open_needs[0][1])
            else:
                kept.add(tuple(open_needs))
        if singles:
            kept.add(((1, tuple(sorted(singles))),))
        return cls(tuple(sorted(kept)))

    @classmethod
    def at_least(cls, k: int, shapes: Iterable[int]) -> Goal:
        return cls.of([[(k, tuple(shapes))]])

    def __or__(self, other: Goal) -> Goal:
        return Goal.of(self.clauses + other.clauses)

    def __and__(self, other: Goal) -> Goal:
        charge(_CLAUSE_COST * len(self.clauses) * len(other.clauses), _WHAT)
        return Goal.of(a + b for a in self.clauses for b in other.clauses)

    @property
    def won(self) -> bool:
        return () in self.clauses

    @property
    def cells(self) -> int:
        return union(union(shapes) for _, shapes in chain.from_iterable(self.clauses))

    def _changed(self, change: Callable[[tuple[int, ...]], Iterable[int]]) -> Goal:
        return Goal.of([(k, tuple(change(s))) for k, s in clause] for clause in self.clauses)

    def moved(self, move: Callable[[int], int]) -> Goal:
        """With each shape replaced by its image."""
        return self._changed(lambda shapes: map(move, shapes))

    def marked(self, cells: int) -> Goal:
        """What is left to do once these cells are marked."""
        if not cells:
            return self
        return self.moved(lambda shape: shape & ~cells)

    def without(self, cells: int) -> Goal:
        """The ways to win that use none of these cells."""
        return self._changed(lambda shapes: (s for s in shapes if not s & cells))

    def is_one_shape(self) -> bool:
        """Whether the goal comes to no more than marking all of its cells."""
        return len(self.clauses) == 1 and all(k == len(shapes) for k, shapes in self.clauses[0])

    @cached(8)
    def winning_sets(self) -> tuple[int, ...]:
        """The least sets of cells that win."""
        found: set[int] = set()
        for clause in self.clauses:
            partial = {0}
            for k, shapes in clause:
                charge(choose(len(shapes), k) * (1 + k // _SHAPES_PER_MICROSECOND), _WHAT)
                unions = set(map(union, combinations(shapes, k)))
                charge(len(partial) * len(unions), _WHAT)
                partial = {a | b for a in partial for b in unions}
            found |= partial
        charge(len(found) ** 2 / _TESTS_PER_MICROSECOND, _WHAT)
        least: list[int] = []
        for cells in sorted(found, key=int.bit_count):
            if all(smaller & ~cells for smaller in least):
                least.append(cells)
        return tuple(sorted(least))
