"""Proven bounds on the chance of finishing a large set with copies or crafting.

Give every kind an independent count k, with a weight of (p t)^k θ^worth / k!, where p is its
chance. Let Z be the total of all the weights, and Q = weight / Z. Then for N cards

    P(some counts) = Q(those counts) × Z × N! / t^N × θ^-worth.

That holds for any t and θ. This is Poissonization, with Cramér's tilt. Both are chosen so that
about N cards with about the price as their worth are the likeliest under Q. So few entries of Q
matter, one table of them serves every N nearby, and a tiny chance keeps its digits.

With θ >= 1 the sum is over the worths that reach the price, and otherwise over those below it.
Either way θ^-worth is at most θ^-price, so that bounds what the lost part of Q would add.
`halves.py` takes those sums.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import reduce
from itertools import accumulate, count
from operator import mul

from bingoprob.kernels.binomials import binomial_row
from bingoprob.numbers.bounds import (
    Number,
    enclosed,
    power,
    reciprocal,
    rounded_down,
    total,
    working_bits,
)
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.packs.columns import WHAT, Column, Columns
from bingoprob.packs.pools import CardSet, Pool
from bingoprob.packs.tilts import Factor, Tilt
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Stream, cached
from bingoprob.runtime.costs import product_cost

_STRIDE = 128  # factors whose exact product costs about one operation on bounds
_KEPT_PRECISIONS = 4


def rounded_up(value: Number, bits: int) -> int:
    return -rounded_down(-value, bits)


def _inverse(value: Number) -> Number:
    inverse = reciprocal(value)
    assert inverse is not None  # it is made of sums and products of what is above 0
    return inverse


@cached(_KEPT_PRECISIONS, by_precision=True)
def _factorials(stride: int) -> Stream[Number]:
    """Those of 0, stride, 2 × stride, ..."""

    def step(state: tuple[int, Number]) -> tuple[Number, tuple[int, Number]]:
        n, factorial = state
        charge(stride / 8, WHAT)
        return factorial, (n + stride, factorial * math.perm(n + stride, stride))

    return Stream((0, enclosed(ONE)), step)


def _factorial(n: int) -> Number:
    strides, left = divmod(n, _STRIDE)
    known = _factorials(_STRIDE)
    afford((strides - known.known) * _STRIDE / 8, WHAT)
    reserve(strides * (300 + working_bits() // 3), WHAT)
    return known[strides] * math.perm(n, left)


def falling_weights(ratios: Iterable[tuple[int, int]], bits: int) -> tuple[list[int], int]:
    """The running products of ratios that fall, each of which lies between two integers.

    All are out of 2^bits. They come rounded down while they show, with a bound on their whole sum.
    """
    low = high = one = 1 << bits
    weights: list[int] = []
    bound = 0
    for least, most in ratios:
        charge(0.6 + 3 * product_cost(bits, bits), WHAT)
        low, high = low * least >> bits, -(-high * most >> bits)
        if low == 0 and most < one:
            return weights, bound + high * one // (one - most) + 1  # a geometric series
        weights.append(low)
        bound += high
    return weights, bound


def poisson_weights(rate: Number, least: int, bits: int) -> tuple[Column, Number]:
    """The weights rate^k / k! from k = least on, over a divisor of at least their total."""
    low, high = rounded_down(rate, bits), rounded_up(rate, bits)
    mode = max(least, low >> bits)
    peak = power(rate, mode) * _inverse(_factorial(mode))
    later, above = falling_weights(((low // k, high // k + 1) for k in count(mode + 1)), bits)
    fewer = (k << 2 * bits for k in range(mode, least, -1))
    earlier, below = falling_weights(((k // high, k // low + 1) for k in fewer), bits)
    divisor = below + (1 << bits) + above
    weights = [(weight << bits) // divisor for weight in [*reversed(earlier), 1 << bits, *later]]
    return Column(mode - len(earlier), weights), peak * Exact(divisor, 1 << bits)


class TiltedPool:
    """One pool under a tilt. `divisor` is its factor of Z, or a little more."""

    def __init__(self, pool: Pool, per_card: Factor, per_point: Factor, bits: int) -> None:
        self._pool, self._bits = pool, bits
        spare_rate = per_card.power(1) * per_point.power(pool.earn)
        self._spares, self.divisor = poisson_weights(spare_rate * pool.spare, 0, bits)
        if pool.missing:
            self._complete, complete = poisson_weights(spare_rate * pool.each, pool.copies, bits)
            # The weights of one kind with 0, 1, ... copies, and last with all.
            self._kind = [complete * per_point.power((pool.cost - pool.earn) * pool.copies)]
            if not pool.must_be_drawn:
                rate = per_card.power(1) * per_point.power(pool.cost) * pool.each
                steps = (rate * Exact(1, k) for k in range(1, pool.copies))
                self._kind[:0] = accumulate(steps, mul, initial=ONE)
            self.divisor = self.divisor * power(total(self._kind), pool.missing)

    def _incomplete_kinds(self) -> dict[int, int]:
        """The binomial weights, where they show, of the number of kinds that are incomplete."""
        *short, complete = self._kind
        if not short:
            return {0: 1 << self._bits}
        whole = _inverse(total(self._kind))
        p, q, kinds = total(short) * whole, complete * whole, self._pool.missing
        weights = {
            j: rounded_down(power(p, j) * power(q, kinds - j) * sets, self._bits)
            for j, sets in enumerate(binomial_row(kinds))
        }
        return {j: weight for j, weight in weights.items() if weight > 0}

    def columns(self) -> Columns:
        """With j kinds incomplete, their cards and those of the others are independent."""
        pool, bits = self._pool, self._bits
        if not pool.missing:
            return Columns(pool.earn, {0: self._spares}, bits)
        incomplete = self._incomplete_kinds()
        fewest, most = min(incomplete), max(incomplete)
        on_short = {0: Column(0, [1 << bits])}
        if most > 0:
            short = self._kind[:-1]
            whole = _inverse(total(short))
            one_short = Column(0, [max(rounded_down(each * whole, bits), 0) for each in short])
            on_short = {fewest: one_short.times(fewest, bits)}
            for j in range(fewest, most):
                on_short[j + 1] = on_short[j].plus(one_short, bits)
        gain = pool.cost - pool.earn  # of a card that is wanted, over a spare
        others = self._complete.times(pool.missing - most, bits).plus(self._spares, bits)
        parts = []
        for j in range(most, fewest - 1, -1):
            cards = enumerate(on_short[j].weights, on_short[j].first)
            placings = [(gain * h, h, weight * incomplete.get(j, 0) >> bits) for h, weight in cards]
            parts.append((gain * (pool.missing - j) * pool.copies, others, placings))
            if j > fewest:
                others = others.plus(self._complete, bits)
        return Columns.summed(pool.earn, parts, bits)


class TiltedSet:
    """A set under a tilt. If that `pays`, its side is the price or more; otherwise it is below."""

    def __init__(self, cards: CardSet, tilt: Tilt) -> None:
        self.cards, self.tilt, self.bits = cards, tilt, working_bits()
        self.pays = tilt.per_point.steps >= 0
        self.pools = [
            [TiltedPool(pool, per_card, tilt.per_point, self.bits) for pool in group.pools]
            for group, per_card in zip(cards.groups, tilt.per_card)
        ]
        self.at_the_price = tilt.per_point.power(-cards.price)
        self._divisor = reduce(mul, (pool.divisor for pools in self.pools for pool in pools))

    def scale(self, packs: int) -> Number:
        """Z × Π N! / t^N, over the groups."""
        scale: Number = self._divisor
        for group, per_card in zip(self.cards.groups, self.tilt.per_card):
            scale = scale * _factorial(packs * group.count) * per_card.power(-packs * group.count)
        return scale

    def bound(self, packs: int) -> Number:
        """Chernoff's bound on the chance of the tilt's side, which needs no table."""
        return self.scale(packs) * self.at_the_price
