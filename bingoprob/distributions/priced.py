"""The cost of a number of units that are sold in bundles, each bundle at its own price.

Both steps are functions that never fall: from units to bundles, and from bundles to their cost. So
each chance is one of the source's, and an infinite tail is never cut off.
"""

import math
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise, takewhile

from bingoprob.distributions import plan
from bingoprob.distributions.extremes import extreme
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.scaled import scale
from bingoprob.kernels.binomials import differences
from bingoprob.kernels.moments import check_order
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.options import precision
from bingoprob.symbolic.expressions import Expression


@dataclass(frozen=True)
class Rising(Law):
    """A function of a law with a least value. The function never falls, and has no bound."""

    law: Law

    @abstractmethod
    def image(self, n: int) -> int: ...

    @abstractmethod
    def last_source(self, n: int) -> int:
        """The greatest integer whose image is at most n."""

    def _shape(self) -> Shape:
        own = self.law.shape
        if own.listed:
            return replace(Shape.of(map(self.image, own.listed)), long_tailed=own.long_tailed)
        greatest = None if own.greatest is None else self.image(own.greatest)
        return Shape(self.image(self.law.least), greatest, long_tailed=own.long_tailed, sparse=True)

    def onward(self, first: int) -> Iterator[int]:
        n = max(first, self.least)
        while (
            source := next(iter(self.law.onward(self.last_source(n - 1) + 1)), None)
        ) is not None:
            yield self.image(source)
            n = self.image(source) + 1

    def possible(self, n: int) -> bool:
        if not self.within(n):
            return False
        before, last = self.last_source(n - 1), self.last_source(n)
        sources = takewhile(lambda source: source <= last, self.law.onward(before + 1))
        return any(map(self.law.possible, sources))

    def _sf(self, n: int) -> Number:
        return self.law.sf(self.last_source(n))

    def _pmf(self, n: int) -> Number:
        before, last = self.last_source(n - 1), self.last_source(n)
        if last == before + 1:
            return self.law.pmf(last)
        if not self.possible(n):
            return ZERO
        return self.law.sf(before) - self.law.sf(last)

    def _moment(self, order: int) -> Number:
        if precision() is not None or self.shape.greatest is None:
            return super()._moment(order)
        # The tail sum from its far end, so that the source makes its exact table only once.
        steps = reversed(list(pairwise(self.values())))
        terms = [self.sf(n) * (m**order - n**order) for n, m in steps]
        return total(terms) + Exact(self.least**order)


@dataclass(frozen=True)
class Bundles(Rising):
    """ceil(X / per), where X is above -per."""

    per: int

    def image(self, n: int) -> int:
        return -(-n // self.per)

    def last_source(self, n: int) -> int:
        return n * self.per

    def _shape(self) -> Shape:
        own, shape = self.law.shape, super()._shape()
        if own.gapless:
            # Sums over runs of one length keep a sequence log-concave.
            return replace(shape, gapless=True, sparse=False, log_concave=own.log_concave)
        return shape

    def _moment(self, order: int) -> Number:
        if tail := plan.tail_for_moments(self):
            return tail.moment(order)
        return super()._moment(order)

    def _high_moment(self, order: int) -> Number:
        """There are no more bundles than units."""
        return self.law._high_moment(order)

    def _tail(self) -> Tail | None:
        if self.law.tail is None:
            return None
        return self.law.tail.every(self.per)

    def _generating(self) -> RationalFunction:
        if self.tail is not None:
            return super()._generating()
        own = self.law.generating
        steps = own.every(self.per)
        return self._fitted(steps.polynomials()[1], steps.scale, self.image(own.start), steps.rates)

    def cdf_formula(self, n: Expression) -> Expression:
        return self.law.cdf_formula(n * self.per)


@dataclass(frozen=True)
class Priced(Rising):
    """The cost of X bundles: the `opening` prices, and then the `cycle` again and again."""

    opening: tuple[int, ...]
    cycle: tuple[int, ...]

    @property
    def has_free_bundles(self) -> bool:
        """Without any, no two counts of bundles cost the same."""
        return 0 in self.opening + self.cycle

    @lazy
    def _opening_costs(self) -> list[int]:
        return list(accumulate(self.opening, initial=0))

    @lazy
    def _cycle_costs(self) -> list[int]:
        return list(accumulate(self.cycle, initial=0))

    def image(self, n: int) -> int:
        if n < len(self.opening):
            return self._opening_costs[n]
        return self._in_the_cycle(n)

    def _in_the_cycle(self, n: int) -> int:
        """The cost of n bundles after the opening. Before its end, it is the same rule run back."""
        rounds, more = divmod(n - len(self.opening), len(self.cycle))
        return self._opening_costs[-1] + rounds * self._cycle_costs[-1] + self._cycle_costs[more]

    def last_source(self, n: int) -> int:
        if n < self._opening_costs[-1]:
            return bisect_right(self._opening_costs, n) - 1
        rounds, left = divmod(n - self._opening_costs[-1], self._cycle_costs[-1])
        more = bisect_right(self._cycle_costs, left) - 1
        return len(self.opening) + rounds * len(self.cycle) + more

    def _moment(self, order: int) -> Number:
        if self.shape.greatest is not None:
            return super()._moment(order)
        if precision() is None or plan.tail_for_moments(self.law):
            return self._moment_by_rounds(order)
        return super()._moment(order)

    def _moment_by_rounds(self, order: int) -> Number:
        """Σ (cost(k + 1)^order - cost(k)^order) P(X > k), taken by the place of k in the cycle.

        With k = place + q × length, that rise is a polynomial g(q), and P(X > k) = P(Q > q), where
        Q = ceil((X - place) / length). Then Σ g(q) P(Q > q) = Σ Δ^j g(0) E[C(Q, j + 1)]. The
        bundles of the opening add what they differ by from the cycle's rule.
        """
        check_order(order)

        def rise(k: int) -> int:
            return int(self._in_the_cycle(k + 1) ** order - self._in_the_cycle(k) ** order)

        terms = []
        for k in reversed(range(len(self.opening))):
            true_rise = self.image(k + 1) ** order - self.image(k) ** order
            terms.append(self.law.sf(k) * (true_rise - rise(k)))
        length = len(self.cycle)
        for place in range(length):
            rounds = _bundles(scale(self.law, 1, -place), length)
            deltas = differences([rise(place + q * length) for q in range(order)])
            terms += [_binomial_moment(rounds, j + 1) * delta for j, delta in enumerate(deltas)]
        return total(terms)

    def _high_moment(self, order: int) -> Number:
        bound: Number = self.law._high_moment(order) * max(self.opening + self.cycle) ** order
        return bound

    def _tail(self) -> None:
        return None  # a round of several prices has roots of unity among its rates

    def _generating(self) -> RationalFunction:
        own = self.law.generating
        steps = own.every(len(self.cycle)).scaled(self._cycle_costs[-1], 0)
        start = self.image(max(own.start, len(self.opening)))
        return self._fitted(steps.polynomials()[1], steps.scale, start, ())


def _binomial_moment(law: Law, j: int) -> Number:
    """E[C(X, j)], from the raw moments in X (X - 1) ... (X - j + 1)."""
    factors = [1]
    for i in range(j):
        factors = [lower - i * own for lower, own in zip([0, *factors], [*factors, 0])]
    falling = total(law.moment(k) * factor for k, factor in enumerate(factors) if factor)
    return falling * (ONE / math.factorial(j))


def _bundles(law: Law, per: int) -> Law:
    if per == 1:
        return law
    return Bundles(law, per)


def priced(law: Law, prices: Sequence[int], per: int, cycle: bool) -> Law:
    """The cost of X units, from 0 up. Without `cycle`, the last price repeats."""
    unit = math.gcd(*prices)
    if unit == 0:
        return Finite.certain(0)
    bundles = _bundles(law, per)
    steps = [price // unit for price in prices]
    if not cycle and steps[-1] == 0:  # from some bundle on, the rest are free
        while steps[-1] == 0:
            steps.pop()
        bundles = extreme(((bundles, 1), (Finite.certain(len(steps)), 1)), greatest=False)
    if set(steps) == {1}:
        return scale(bundles, unit)
    if cycle:
        return scale(Priced(bundles, (), tuple(steps)), unit)
    return scale(Priced(bundles, tuple(steps[:-1]), (steps[-1],)), unit)
