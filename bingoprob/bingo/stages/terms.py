"""The chance that one card has made none of some wins, as a polynomial in their limits.

Put the limits in rising order, t₁ ≤ t₂ ≤ ... Inclusion and exclusion (see counting/ways.py) writes
that chance as a signed sum of terms. A term asks for d₁ cells by t₁, for d₂ more by t₂, and so on,
u cells in all. With B balls its chance is

    (t₁)_d₁ (t₂ - d₁)_d₂ (t₃ - d₁ - d₂)_d₃ ... / (B)_u

where (n)_k is the falling factorial. The terms depend only on the order of the limits, so one
expansion for each order gives the chance at all limits at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from bingoprob.bingo.counting.any_cells import has_count
from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.counting.terms import PlainTerms, Profiles, Unions, with_hits
from bingoprob.bingo.counting.ways import (
    PackedShapes,
    TermSum,
    Way,
    essential,
    expand,
    ways_of,
)
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import union
from bingoprob.kernels.slots import Slots
from bingoprob.runtime.routes import prefer

WHAT = "the joint law of these stages"

_PACKED_CELLS = 49  # up to a 7×7 card, a packed weight is no larger than the rest of its term


def terms_of(
    goals: Sequence[Goal], unmade: Sequence[Goal], columns: Columns, cells: int
) -> PlainTerms:
    """For goals in order of their limits. The ranks 1, 2, ... stand for those, and 0 for now."""
    board = union(columns.groups)
    ranked = [*((goal, 0) for goal in unmade), *zip(goals, range(1, len(goals) + 1))]
    counts_hits = any(has_count(goal, (board,)) for goal, _ in ranked)
    route = "ranked_profiles"
    if not unmade and not counts_hits and cells.bit_count() <= _PACKED_CELLS:
        route = prefer("ranked_unions", "ranked_profiles")
    kind: _RankedUnions | _RankedProfiles
    if route == "ranked_unions":
        kind = _RankedUnions(cells, len(goals))
    else:
        ranks = list(range(len(goals) + 1))
        kind = _RankedProfiles(columns.within(cells), columns.balls, False, ranks, counts_hits)
    ways = essential(way for goal, rank in ranked for way in ways_of(goal, rank, board))
    return kind.by_new_cells(expand(kind, ways))


class _RankedUnions(Unions):
    """Terms for a known card, with no win that counts hits. These merge far more often.

    Without them, the stages "line" and "4 lines" of a 6×6 card would exceed the limit on work.

    A weight is a packed polynomial, whose degree is d₁. Above its cells, a key has a digit for each
    later rank: all the cells that are due by then.
    """

    def __init__(self, cells: int, stages: int) -> None:
        super().__init__(cells, cells.bit_count())
        self._stages = stages
        self._base = self._size + 1
        # Each cell is due at one rank or at none, and a term's weight is at most 2^cells in size.
        self._slots = Slots((2 * stages + 2) ** self._size, range(self._base))

    def without(self, weights: TermSum, way: Way, failing: PackedShapes) -> TermSum:
        rank, shape, _ = way
        cell_bits = (1 << self._width) - 1
        digits = sum(self._base ** (later - 2) for later in range(max(rank, 2), self._stages + 1))
        step = digits << self._width
        shift = self._slots.shift(1) if rank == 1 else 0
        following = weights.copy()
        for key, weight in weights.items():
            if failing.none_inside((key | shape) & cell_bits):
                new = (shape & ~key).bit_count()
                joined = (key | shape) + new * step
                following[joined] = following.get(joined, 0) - (weight << new * shift)
        return following

    def by_new_cells(self, weights: TermSum) -> PlainTerms:
        terms: PlainTerms = {}
        for key, packed in self.trimmed(weights, 0).items():
            digits = key >> self._width
            later = [digits // self._base**i % self._base for i in range(self._stages - 1)]
            for first, weight in self._slots.unpack(packed).items():
                terms[tuple(b - a for a, b in pairwise([0, first, *later]))] = weight
        return terms


class _RankedProfiles(Profiles):
    """Terms for any card. The limits are only ranks, so the terms are kept and not weighed."""

    def by_new_cells(self, weights: TermSum) -> PlainTerms:
        uncalled: TermSum = {}
        for (_, profile, needs), weight in self.trimmed(weights, 0).items():
            uncalled[profile, 0, 0, needs] = weight
        for column in range(len(self._columns.groups)):
            uncalled = self._after_column(column, uncalled)

        terms: PlainTerms = defaultdict(int)
        for (_, profile, old_hits, needs), weight in uncalled.items():
            own = {tuple(self.by_limit(profile)): weight}
            for rank, hits in needs:
                own = with_hits(own, rank, hits - old_hits, self._size - old_hits)
            for (now, *later), signed in own.items():
                if not now:  # no uncalled cell is marked now
                    terms[tuple(later)] += signed
        return {new: weight for new, weight in terms.items() if weight}
