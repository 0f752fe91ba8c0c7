"""The calls from the end of one stage to the end of another.

Both stages end on new balls. For one card it is enough to count its hits instead, since the order
of its cells says nothing of the calls on which they come.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import comb, inf
from typing import Any

from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.stages.endings import Endings, kept_endings, on
from bingoprob.bingo.stages.halls import PowerSums, ending_pairs
from bingoprob.bingo.stages.terms import WHAT
from bingoprob.bingo.stages.waits import WAIT_BYTES, Waits
from bingoprob.collecting.laws import wait_for
from bingoprob.collecting.odds import EqualOdds
from bingoprob.distributions import search
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.mixtures import Mixture, mixture
from bingoprob.errors import InputError
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.numbers.proof import sign
from bingoprob.reading.arguments import is_list, read_list, read_probability
from bingoprob.runtime.budget import charge, job, reserve
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.runtime.costs import product_cost
from bingoprob.stored import Stored
from bingoprob.symbolic.expressions import Expression

Pair = tuple[int, int]  # the hits or the new balls on which the two stages end

_CHANCE_BYTES = 250  # a value and its weights in a table, apart from their digits
_NEW_WAIT_COST = 15  # of making the wait for one pair, and its shape


def _ending_hits(two: Endings) -> dict[Pair, int]:
    """One card's weights, where they are not 0."""
    hits = range(1, two.balls + 1)
    weights = zip(product(hits, hits), two.along([on, on]))
    return {(a, b): weight for (b, a), weight in weights if weight}


def on_one_card(two: Endings, balls: int) -> Finite:
    """`two` is over the card's hits. Any k in a row take as many calls as the first k do."""
    cells = two.balls
    by_hits: dict[int, int] = defaultdict(int)
    for (a, b), weight in _ending_hits(two).items():
        by_hits[b - a] += weight
    bits = cells * balls.bit_length()
    reserve(2 * balls * (_CHANCE_BYTES + bits // 3), WHAT)
    charge(len(by_hits) * balls * (1 + cells * product_cost(bits, 1)), WHAT)
    weights = defaultdict(int, {0: by_hits.pop(0, 0) * comb(balls, cells)})
    for hits, weight in by_hits.items():
        k = abs(hits)
        direction = hits // k
        for n in range(k, balls - cells + k + 1):
            weights[direction * n] += weight * comb(n - 1, k - 1) * comb(balls - n, cells - k)
    return Finite.of(sorted(weights.items()))


def in_a_hall(two: Endings, cards: int) -> PowerSums:
    by_gap = defaultdict(list)
    for a, b, chance in ending_pairs(two):
        by_gap[b - a].append((chance, 1))
    return PowerSums.of({gap: PowerSum.combined(parts) for gap, parts in by_gap.items()}, cards)


def _lead(choice: Law, pairs: Sequence[Pair], balls: int, cage: int) -> Law:
    """The calls by which the second of a chosen pair is later, or else 0."""
    waits: dict[int, Law] = dict.fromkeys(range(len(pairs)), Finite.certain(0))
    for i, (a, b) in enumerate(pairs):
        if a < b:
            waits[i] = wait_for(EqualOdds(cage, balls - a), b - a)
    law = mixture(choice, waits)
    if isinstance(law, Mixture):
        return Waits(law.choice, law.branches)
    return law


def _swapped(pairs: Sequence[Pair]) -> list[Pair]:
    return [(b, a) for a, b in pairs]


def with_replacement(two: Endings, cage: int) -> Law:
    """On one card: a mixture, over the pairs of hits, of the wait from the one to the other."""
    weights = _ending_hits(two)
    pairs = list(weights)
    reserve(len(pairs) * WAIT_BYTES, WHAT)
    choice = Finite.of(enumerate(weights.values()))
    above = _lead(choice, pairs, two.balls, cage)
    if is_in_order(two):
        return above
    return TwoSided(above, _lead(choice, _swapped(pairs), two.balls, cage))


def is_in_order(two: Endings) -> bool:
    """Whether the second stage never ends first, on one card and so in any hall."""
    return all(a <= b for a, b in _ending_hits(two))


@dataclass(frozen=True)
class ReplacedHall(Stored, Caching):
    """Two stages of a hall with replacement, and the `calls` on which each ends.

    Their joint law grows as the square of the balls. The mean gap does without it.
    """

    goals: tuple[Goal, ...]
    unmade: tuple[Goal, ...]
    columns: Columns
    cards: int
    cage: int
    calls: tuple[Law, Law]

    def gap(self, in_order: bool) -> Law:
        if in_order:
            return HallGap(self)
        return TwoSidedHallGap(HallLead(self), HallLead(self, swapped=True), self)

    def mean_gap(self) -> Number:
        first, second = self.calls
        return second.moment(1) - first.moment(1)

    @lazy
    def pairs(self) -> tuple[Law, list[Pair]]:
        """The pairs of new balls on which the stages can end, and the law of their index."""
        two = kept_endings(self.goals, self.unmade, self.columns, self.columns.balls)
        chances = {}
        for a, b, chance in ending_pairs(two):
            chances[a, b] = chance
            reserve(len(chances) * WAIT_BYTES, WHAT)
        charge(len(chances) * _NEW_WAIT_COST, WHAT)
        return PowerSums.of(dict(enumerate(chances.values())), self.cards), list(chances)


@dataclass(frozen=True)
class HallLead(Law):
    """The calls by which a hall's second stage is later, or else 0; if `swapped`, its first."""

    hall: ReplacedHall
    swapped: bool = False

    @lazy
    def _law(self) -> Law:
        choice, pairs = self.hall.pairs
        if self.swapped:
            pairs = _swapped(pairs)
        return _lead(choice, pairs, self.hall.columns.balls, self.hall.cage)

    def _shape(self) -> Shape:
        return self._law.shape

    def _sf(self, n: int) -> Number:
        return self._law.sf(n)

    def _pmf(self, n: int) -> Number:
        return self._law.pmf(n)

    def _moment(self, order: int) -> Number:
        return self._law.moment(order)

    def _generating(self) -> RationalFunction:
        return self._law.generating

    def converges(self, size: Expression) -> bool:
        return self._law.converges(size)

    def pgf(self, z: Expression) -> Expression:
        return self._law.pgf(z)

    def cdf_formula(self, n: Expression) -> Expression:
        return self._law.cdf_formula(n)


class HallGap(HallLead):
    """Where the second stage never ends first, its lead is the gap."""

    def moment(self, order: int) -> Number:
        if order == 1:
            return self.hall.mean_gap()
        return super().moment(order)


@dataclass(frozen=True)
class TwoSided(Law):
    """`above` less `below`, of which one is always 0. It has no least value, and so no shape."""

    above: Law
    below: Law

    def _shape(self) -> Shape:
        raise InputError(
            "balls are replaced and the second stage may end first, so this gap has no least "
            "value. It has chances, moments, quantiles and a mode, but no table or operations"
        )

    def _sf(self, n: int) -> Number:
        if n >= 0:
            return self.above.sf(n)
        return self.below.cdf(-n - 1)

    def sf(self, n: int) -> Number:
        return self._sf(n)

    def pmf(self, n: int) -> Number:
        if n > 0:
            return self.above.pmf(n)
        if n < 0:
            return self.below.pmf(-n)
        return self.above.pmf(0) - self.below.sf(0)

    def moment(self, order: int) -> Number:
        if order == 0:
            return ONE
        if order % 2:
            return self.above.moment(order) - self.below.moment(order)
        return self.above.moment(order) + self.below.moment(order)

    def greatest(self) -> float:
        if self.above.support[1] is None:
            return inf
        # `above` is always 0, and so is `below` only where the stages end together.
        return -self.below.support[0]

    def quantile(self, q: Exact) -> float:
        if q == 0:
            return -inf
        if q == 1:
            return self.greatest()
        if sign(lambda: self.cdf(-1) - q) < 0:
            return search.quantile(self.above, q)
        return -search.first_true(lambda n: sign(lambda: self.below.sf(n) - q) < 0, (1, None), 1)

    def mode(self) -> int:
        """Go out from 0, until neither tail is as likely as the best value so far."""

        def lead(chance: Callable[[int], Number], n: int) -> int:
            return sign(lambda: chance(n) - self.pmf(best))

        best = distance = 0
        while lead(self.above.sf, distance) > 0 or lead(self.below.sf, distance) >= 0:
            distance += 1
            if lead(self.pmf, distance) > 0:
                best = distance
            if lead(self.pmf, -distance) >= 0:
                best = -distance
        return best


@dataclass(frozen=True)
class TwoSidedHallGap(TwoSided):
    hall: ReplacedHall

    def moment(self, order: int) -> Number:
        if order == 1:
            return self.hall.mean_gap()
        return super().moment(order)


class TwoSidedDistribution(Distribution):
    """The Distribution of a `TwoSided` law, whose searches cannot start from a least value."""

    _law: TwoSided

    @job
    def support(self) -> tuple[Any, Any]:
        return -inf, self._law.greatest()

    @job
    def quantile(self, q: object) -> Any:
        if is_list(q):
            return [self.quantile(each) for each in read_list(q, "q")]
        return self._law.quantile(read_probability(q, "q", parameter=False))

    @job
    def mode(self) -> Any:
        return self._law.mode()
