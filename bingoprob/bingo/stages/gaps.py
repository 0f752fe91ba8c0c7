"""The calls from the end of one stage to the end of another.

Both stages end on new balls. For one card it is enough to count its hits instead, since the order
of its cells says nothing of the calls on which they come.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import comb

from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.stages.endings import Endings, kept_endings, on
from bingoprob.bingo.stages.halls import PowerSums, ending_pairs
from bingoprob.bingo.stages.terms import WHAT
from bingoprob.bingo.stages.waits import WAIT_BYTES, Waits
from bingoprob.collecting.laws import wait_for
from bingoprob.collecting.odds import EqualOdds
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.mixtures import Mixture, mixture
from bingoprob.distributions.negated import negate
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.costs import product_cost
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


def _waits_between(choice: Law, pairs: Sequence[Pair], balls: int, cage: int) -> Law:
    """The calls from the first new ball of a chosen pair to the second, which may be earlier."""
    waits = {}
    for i, (a, b) in enumerate(pairs):
        wait = wait_for(EqualOdds(cage, balls - min(a, b)), abs(b - a))
        waits[i] = wait if a <= b else negate(wait)
    law = mixture(choice, waits)
    if isinstance(law, Mixture):
        return Waits(law.choice, law.branches)
    return law


def with_replacement(two: Endings, cage: int) -> Law:
    """On one card: a mixture, over the pairs of hits, of the wait from the one to the other."""
    weights = _ending_hits(two)
    reserve(len(weights) * WAIT_BYTES, WHAT)
    return _waits_between(Finite.of(enumerate(weights.values())), list(weights), two.balls, cage)


@dataclass(frozen=True)
class HallGap(Law):
    """The gap between two stages of a hall with replacement, which end on these `calls`.

    Their joint law grows as the square of the balls. The mean does without it, and every other
    query is passed on to the mixture over it.
    """

    goals: tuple[Goal, ...]
    unmade: tuple[Goal, ...]
    columns: Columns
    cards: int
    cage: int
    calls: tuple[Law, Law]

    def moment(self, order: int) -> Number:
        if order == 1:
            first, second = self.calls
            return second.moment(1) - first.moment(1)
        return self._law.moment(order)

    @lazy
    def _law(self) -> Law:
        two = kept_endings(self.goals, self.unmade, self.columns, self.columns.balls)
        chances = {}
        for a, b, chance in ending_pairs(two):
            chances[a, b] = chance
            reserve(len(chances) * WAIT_BYTES, WHAT)
        charge(len(chances) * _NEW_WAIT_COST, WHAT)
        choice = PowerSums.of(dict(enumerate(chances.values())), self.cards)
        return _waits_between(choice, list(chances), self.columns.balls, self.cage)

    def _shape(self) -> Shape:
        return self._law.shape

    def _negated(self) -> Law:
        return negate(self._law)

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
