"""The choice of a tilt for `poisson.py`, in floats. Any tilt gives true bounds; a good one, tight.

The best is the saddle point: on average each group then has its number of cards, and their worth
is the price. Both rise with their own factor, so each is found by a search.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bingoprob.distributions.search import first_true
from bingoprob.numbers.bounds import Number, power
from bingoprob.numbers.exact import Exact
from bingoprob.packs.pools import AlikeSlots, CardSet, Pool
from bingoprob.runtime.budget import charge

_GRAIN = 2**14  # a tilt's step changes the weight of one card by at most one part in this many
_STEEPEST = 40  # a point of worth multiplies a weight by at most e to this power
_LARGEST_LOG = 600  # keeps a rate within a float while a search overshoots
_POOL_COST, _COPY_COST = 8, 1.5  # of one pool's means
_WHAT = "a set of this many copies"


@dataclass(frozen=True)
class Factor:
    """The rational (1 + 1 / grain)^steps, which may be too long to write out."""

    grain: int
    steps: int

    @property
    def log(self) -> float:
        return self.steps * math.log1p(1 / self.grain)

    def power(self, exponent: int) -> Number:
        return power(Exact(self.grain + 1, self.grain), self.steps * exponent)


@dataclass(frozen=True)
class Tilt:
    """θ, the factor for a point of worth; and for each group t, the factor for a card."""

    per_point: Factor
    per_card: tuple[Factor, ...]


@dataclass(frozen=True)
class Means:
    cards: float
    worth: float
    incomplete: float  # kinds


def _log(chance: Exact) -> float:
    return math.log(chance.numerator) - math.log(chance.denominator)


def _complete(log_rate: float, copies: int) -> tuple[float, float]:
    """The logarithm of Σ rate^k / k! from k = copies on, and the mean of k under those weights."""
    rate = math.exp(min(log_rate, _LARGEST_LOG))
    log_first = copies * log_rate - math.lgamma(copies + 1)
    if rate > copies:
        short = sum(math.exp(k * log_rate - math.lgamma(k + 1) - rate) for k in range(copies))
        log_total = rate + math.log1p(-min(short, 0.9))
    else:
        total, term, k = 1.0, 1.0, copies
        while term > total / 1e9:
            k += 1
            term *= rate / k
            total += term
        log_total = log_first + math.log(total)
    return log_total, rate + copies * math.exp(min(log_first - log_total, 0))


def pool_means(pool: Pool, log_card: float, log_point: float, only_drawn: bool = True) -> Means:
    """Under a tilt. With `only_drawn`, given that a pool which is not for sale is complete."""
    charge(_POOL_COST + _COPY_COST * pool.copies, _WHAT)
    spares = 0.0
    if pool.spare:
        spares = math.exp(min(_log(pool.spare) + log_card + pool.earn * log_point, _LARGEST_LOG))
    if not pool.missing:
        return Means(spares, spares * pool.earn, 0)
    log_rate = _log(pool.each) + log_card
    log_complete, cards = _complete(log_rate + pool.earn * log_point, pool.copies)
    logs = {pool.copies: log_complete + (pool.cost - pool.earn) * pool.copies * log_point}
    if not (only_drawn and pool.must_be_drawn):
        for k in range(pool.copies):
            logs[k] = k * (log_rate + pool.cost * log_point) - math.lgamma(k + 1)
    largest = max(logs.values())
    weights = {k: math.exp(own - largest) for k, own in logs.items()}
    kinds = pool.missing / sum(weights.values())
    useful = kinds * sum(k * weight for k, weight in weights.items())
    spares += kinds * weights[pool.copies] * (cards - pool.copies)
    incomplete = kinds * sum(weight for k, weight in weights.items() if k < pool.copies)
    return Means(useful + spares, useful * pool.cost + spares * pool.earn, incomplete)


def _per_card(group: AlikeSlots, packs: float, per_point: Factor) -> Factor:
    # With no more than the required cards, the factor would be 0.
    cards = max(packs * group.count, group.required + 0.5)

    def has_enough(steps: int) -> bool:
        log_card = Factor(_GRAIN, steps).log
        return sum(pool_means(pool, log_card, per_point.log).cards for pool in group.pools) >= cards

    start = round(_GRAIN * math.log(cards))
    return Factor(_GRAIN, first_true(has_enough, (None, None), start, _GRAIN // 4))


def _worth(groups: Sequence[AlikeSlots], tilt: Tilt) -> float:
    return sum(
        pool_means(pool, per_card.log, tilt.per_point.log).worth
        for group, per_card in zip(groups, tilt.per_card)
        for pool in group.pools
    )


def saddle_point(cards: CardSet, packs: float) -> Tilt:
    grain = _GRAIN * max(max(pool.cost, pool.earn, 1) for pool in cards.pools)

    def tilt(steps: int) -> Tilt:
        per_point = Factor(grain, steps)
        return Tilt(per_point, tuple(_per_card(group, packs, per_point) for group in cards.groups))

    def pays(steps: int) -> bool:
        return _worth(cards.groups, tilt(steps)) >= cards.price - 0.5

    if cards.price == 0:
        return tilt(0)
    ends = -_STEEPEST * grain, _STEEPEST * grain
    return tilt(first_true(pays, ends, 0, _GRAIN // 4))
