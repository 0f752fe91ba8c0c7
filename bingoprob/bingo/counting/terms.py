"""The chance of a term: that a card has some cells by one call, more by a later call, and so on.

Read ways.py first. `Profiles` serves any game. `Unions` serves the plainest, where its terms merge
far more often: that is what puts dozens of different limits within reach.

(n)_k is the falling factorial, `perm(n, k)`.
"""

from collections import defaultdict
from itertools import pairwise, product
from math import comb, perm, prod
from operator import sub

from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.counting.tallies import marking_weights
from bingoprob.bingo.counting.ways import WHAT, PackedShapes, TermSum, Way
from bingoprob.bingo.patterns.grid import union
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Caching, cached
from bingoprob.runtime.costs import product_cost

PlainTerms = dict[tuple[int, ...], int]  # weights, by the new cells that each limit asks for
Needs = tuple[tuple[int, int], ...]  # rising limits, each with the least hits by then

_KEPT_PROFILES = 20_000  # a few megabytes, and more than a usual table has


class Unions:
    """Terms for a known card, with no ball put back and no win that counts hits.

    If u cells are due by earlier limits, d more fall within t calls in (t - u)_d ways. That factor
    goes into the weight at once, so a key needs only the union of cells and, above it, its size.
    """

    certain = 0
    cost = 0.8

    def __init__(self, cells: int, balls: int) -> None:
        self._width = cells.bit_length()
        self._size = cells.bit_count()
        self._balls = balls
        self.denominator = perm(balls, self._size)

    def without(self, weights: TermSum, way: Way, failing: PackedShapes) -> TermSum:
        limit, shape, _ = way
        width = self._width
        cell_bits = (1 << width) - 1
        following = weights.copy()
        for key, weight in weights.items():
            old = key >> width
            new = (shape & ~key).bit_count()
            if old + new <= limit and failing.none_inside((key | shape) & cell_bits):
                joined = (key | shape) + (new << width)
                following[joined] = following.get(joined, 0) - weight * perm(limit - old, new)
                if not following[joined]:
                    del following[joined]
        return following

    def trimmed(self, weights: TermSum, cells: int) -> TermSum:
        size_bits = -1 << self._width
        kept = cells | size_bits
        merged: TermSum = defaultdict(int)
        for key, weight in weights.items():
            merged[key & kept] += weight
        return {key: weight for key, weight in merged.items() if weight}

    def total(self, weights: TermSum) -> int:
        """The cells that a term does not ask for may fall on any of the other calls."""
        outcomes = 0
        for key, weight in self.trimmed(weights, 0).items():
            asked = key >> self._width
            outcomes += weight * perm(self._balls - asked, self._size - asked)
        return outcomes


class Profiles(Caching):
    """Terms for any game: with replacement, after called balls, or with wins that count hits.

    A key is a union of cells, a profile and `Needs`. The *profile* says how many new cells each of
    the `limits` asks of each column. It is one integer, with a digit for each column and limit, so
    that adding two adds their counts. The first limit is 0, which only called cells can meet.
    """

    certain = (0, 0, ())
    cost = 2.5

    def __init__(
        self, columns: Columns, balls: int, replace: bool, limits: list[int], counts_hits: bool
    ) -> None:
        self._columns = columns
        self._balls = balls
        self._replace = replace
        self.limits = limits
        self._counts_hits = counts_hits
        self.cells = union(columns.groups)
        self._size = self.cells.bit_count()
        self._most_uncalled = min(self._size, balls)
        self._base = self._size + 1
        self._column_base: int = self._base ** len(limits)

        # An outcome is a card and a run. With replacement a run is a ball for each call, and
        # without it, a call for each cell.
        factors = limits[-1] if replace else self._most_uncalled
        bits = factors * balls.bit_length()
        self._product_cost = product_cost(bits, bits)
        afford(self._most_uncalled**2 * self._product_cost, "a list of wins with this many calls")
        runs = balls**factors if replace else perm(balls, factors)
        self.denominator: int = columns.cards * runs

    def without(self, weights: TermSum, way: Way, failing: PackedShapes) -> TermSum:
        following = weights.copy()
        profiles: dict[int, int] = {}  # by the new cells, which many terms share
        for (cells, profile, needs), weight in weights.items():
            if not failing.none_inside(cells | way.cells):
                continue
            new = way.cells & ~cells
            if new not in profiles:
                profiles[new] = self.profile(new, way.limit)
            if way.hits:
                needs = _with_need(needs, way)
            joined = (cells | way.cells, profile + profiles[new], needs)
            following[joined] = following.get(joined, 0) - weight
            if not following[joined]:
                del following[joined]
        return following

    def profile(self, cells: int, limit: int) -> int:
        """The profile that asks for these cells by this limit."""
        by_column = 0
        for group in reversed(self._columns.groups):
            by_column = by_column * self._column_base + (cells & group).bit_count()
        place: int = self._base ** self.limits.index(limit)
        return by_column * place

    def key(self, due: list[Way]) -> tuple[int, Needs]:
        """The profile and needs of the term of these ways, which are in order of their limits."""
        cells = profile = 0
        needs: Needs = ()
        for way in due:
            profile += self.profile(way.cells & ~cells, way.limit)
            cells |= way.cells
            if way.hits:
                needs = _with_need(needs, way)
        return profile, needs

    def covered(self, profile: int, limit: int) -> int:
        """The profile of a term, where also every cell is due by this limit."""
        place: int = self._base ** self.limits.index(limit)
        covered = 0
        for column, group in enumerate(self._columns.groups):
            column_place: int = self._column_base**column
            sooner = profile // column_place % place
            rest = group.bit_count() - sum(self.by_limit(sooner))
            covered += (sooner + rest * place) * column_place
        return covered

    def by_limit(self, profile: int) -> list[int]:
        """The new cells that each limit asks for, in the profile of one column."""
        return [profile // self._base**i % self._base for i in range(len(self.limits))]

    def trimmed(self, weights: TermSum, cells: int) -> TermSum:
        merged: TermSum = defaultdict(int)
        for (own, profile, needs), weight in weights.items():
            merged[own & cells, profile, needs] += weight
        return {key: weight for key, weight in merged.items() if weight}

    def total(self, weights: TermSum) -> int:
        """Column by column, take out the cells that are called already. Then weigh the rest."""
        terms: TermSum = {}
        for (_, profile, needs), weight in self.trimmed(weights, 0).items():
            terms[profile, 0, 0, needs] = weight
        for column in range(len(self._columns.groups)):
            terms = self._after_column(column, terms)
        return sum(
            weight * self._runs(uncalled, hits, needs)
            for (_, uncalled, hits, needs), weight in terms.items()
            if weight
        )

    def _after_column(self, column: int, terms: TermSum) -> TermSum:
        """A key is the profile of the columns to come; that of the uncalled cells of the columns
        before, as if they were one column; those columns' hits; and the needs.
        """
        following: TermSum = defaultdict(int)
        for (profile, uncalled, hits, needs), weight in terms.items():
            later_columns, own = divmod(profile, self._column_base)
            splits = self._splits(column, own)
            charge(len(splits) * (0.6 + weight.bit_length() / 5000), WHAT)
            reserve(len(following) * (700 + weight.bit_length() / 3), WHAT)
            for (own_uncalled, own_hits), cards in splits.items():
                key = (later_columns, uncalled + own_uncalled, hits + own_hits, needs)
                following[key] += weight * cards
        return following

    @cached(_KEPT_PROFILES)
    def _splits(self, column: int, profile: int) -> dict[tuple[int, int], int]:
        """A column's cards, by the profile that is left to call and (if they matter) the hits."""
        size = self._columns.groups[column].bit_count()
        called = self._columns.called[column]
        cards_by_hits = marking_weights(size, self._columns.share, called)
        asked = self.by_limit(profile)
        parts = [*asked, size - sum(asked)]  # the last is the cells that no limit asks for
        choices = [range(min(part, called) + 1) for part in parts]
        charge(prod(map(len, choices)) * (2 + len(parts) / 2), WHAT)

        splits: dict[tuple[int, int], int] = defaultdict(int)
        for marked in product(*choices):
            hits = sum(marked)
            if not cards_by_hits[hits] or marked[0] < asked[0]:
                continue  # no card has so many hits, or a cell that is due now is not marked
            uncalled = profile - sum(k * self._base**i for i, k in enumerate(marked[:-1]))
            kept_hits = hits if self._counts_hits else 0
            splits[uncalled, kept_hits] += prod(map(comb, parts, marked)) * cards_by_hits[hits]
        return splits

    def _runs(self, profile: int, old_hits: int, needs: Needs) -> int:
        """The runs of calls that mark a profile's cells in time, and bring the hits needed."""
        asked = self.by_limit(profile)
        least_hits = dict(needs)
        levels = tuple(
            (new, least_hits.get(limit, 0) - old_hits) for limit, new in zip(self.limits, asked)
        )
        size = self._size - old_hits if self._counts_hits else self._most_uncalled
        by_hits = self._by_hits(size, levels)
        if self._replace:
            runs = sum(by_hits)
        else:
            # The cells that are not hit come after the last limit.
            late = self._balls - self.limits[-1]
            runs = sum(ways * perm(late, size - hits) for hits, ways in enumerate(by_hits))
            runs *= perm(self._balls - size, self._most_uncalled - size)
        # Every choice of the cells asked for has been counted, and they are all alike.
        return runs // perm(size, sum(asked))

    @cached(_KEPT_PROFILES)
    def _by_hits(self, size: int, levels: tuple[tuple[int, int], ...]) -> list[int]:
        """Runs up to a limit by their hits, times the choices among those of the cells asked for.

        `levels` has, for each limit so far, the new cells that it asks for and the least hits.
        """
        if not levels:
            return [1] + [0] * size
        charge(size * size / 2 * (0.15 + self._product_cost), WHAT)
        starts = [0, *self.limits]
        calls = starts[len(levels)] - starts[len(levels) - 1]
        runs = [0] * (size + 1)
        for before, ways in enumerate(self._by_hits(size, levels[:-1])):
            if ways:
                for more, more_ways in enumerate(self._new_hits(size - before, calls)):
                    runs[before + more] += ways * more_ways

        new, least_hits = levels[-1]
        old = sum(cells for cells, _ in levels[:-1])
        chosen = [0] * (size + 1)
        for hits in range(max(least_hits, old + new), size + 1):
            chosen[hits] = runs[hits] * perm(hits - old, new)
        return chosen

    @cached(_KEPT_PROFILES // 4)
    def _new_hits(self, cells: int, calls: int) -> list[int]:
        """The ways for these calls to hit 0, 1, ... of the unmarked cells."""
        if not self._replace:
            return [comb(cells, k) * perm(calls, k) for k in range(cells + 1)]
        charge(cells * (cells / 10 + self._product_cost), WHAT)
        # The runs that hit only among k given cells. Their k-th difference hits all k of them.
        differences = [(self._balls - cells + k) ** calls for k in range(cells + 1)]
        ways = []
        for k in range(cells + 1):
            ways.append(comb(cells, k) * differences[0])
            differences = [b - a for a, b in pairwise(differences)]
        return ways


def with_hits(terms: PlainTerms, level: int, hits: int, cells: int) -> PlainTerms:
    """The terms, where also so many of the `cells` are hit by the limit of this level.

    By generalised inclusion and exclusion, at least k of some events happen with chance
    Σ (-1)^(j-k) C(j-1, k-1) S_j, where S_j adds up the chances of each j of them together. Here an
    event is that a cell which is not yet due by this limit is marked by then.
    """
    result: PlainTerms = defaultdict(int)
    for new, weight in terms.items():
        short = hits - sum(new[: level + 1])
        if short <= 0:
            result[new] += weight
            continue
        parts = [*new[level + 1 :], cells - sum(new)]  # the cells that are due later, or never
        charge(prod(part + 1 for part in parts) * (2 + len(parts)), WHAT)
        for taken in product(*(range(part + 1) for part in parts)):
            j = sum(taken)
            if j >= short:
                sooner = (*new[:level], new[level] + j, *map(sub, new[level + 1 :], taken))
                sets = prod(map(comb, parts, taken))
                result[sooner] += weight * sets * (-1) ** (j - short) * comb(j - 1, short - 1)
    return result


def _with_need(needs: Needs, way: Way) -> Needs:
    """The needs with a way's, whose limit is the latest so far."""
    if needs and needs[-1][1] >= way.hits:
        return needs
    earlier = [(limit, hits) for limit, hits in needs if limit < way.limit]
    return (*earlier, (way.limit, way.hits))
