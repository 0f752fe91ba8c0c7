"""The laws of a box, from which nothing is put back.

The items of the names that are needed come in a uniform order, wherever they lie among the others.
So the wait has two independent parts: how many of those items it takes, and where that one lies.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from math import comb

import sympy

from bingoprob.distributions.law import Law, Shape, Tabulated
from bingoprob.formulas.cards import hypergeometric
from bingoprob.kernels.binomials import binomial_row, choose
from bingoprob.kernels.convolution import convolve
from bingoprob.kernels.moments import from_binomial_moments, from_rising_moments
from bingoprob.kernels.weights import Weights, over_one_denominator
from bingoprob.numbers.bounds import Number, ratio
from bingoprob.numbers.exact import reduced
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.costs import gcd_cost, product_cost, short_division_cost
from bingoprob.symbolic import signs
from bingoprob.symbolic.expressions import Expression, expression, index_symbol

_FEW_VALUES = 1000  # up to this many, every value is worth a row
_WHAT = "a box of this many items"


def _hit_range(size: int, marked: int, draws: int) -> range:
    return range(max(marked + draws - size, 0), min(marked, draws) + 1)


def _hit_ways(size: int, marked: int, draws: int) -> Iterator[tuple[int, int]]:
    """Each number j of marked items among the draws, with its weight out of C(size, marked)."""
    hits = _hit_range(size, marked, draws)
    ways = choose(draws, hits[0]) * choose(size - draws, marked - hits[0])
    bits = min(size, min(marked, size - marked) * size.bit_length())
    each = 0.7 + 2 * short_division_cost(bits)
    for j in hits:
        charge(each, _WHAT)
        yield j, ways
        ways = ways * ((draws - j) * (marked - j)) // ((j + 1) * (size - draws - marked + j + 1))


@dataclass(frozen=True)
class BoxCount(Tabulated):
    """The hypergeometric law: how many of the `marked` items are among some draws."""

    size: int
    marked: int
    draws: int

    def _shape(self) -> Shape:
        hits = _hit_range(self.size, self.marked, self.draws)
        long = hits[-1] - hits[0] > _FEW_VALUES
        return Shape(hits[0], hits[-1], True, log_concave=True, long_tailed=long, guide=self)

    @lazy
    def _weights(self) -> Weights:
        # The law is symmetric in these two, and the lesser gives shorter weights.
        fewer, more = sorted((self.marked, self.draws))
        bits = min(self.size, min(fewer, self.size - fewer) * self.size.bit_length())
        reserve((self.shape.end - self.least) * (100 + bits // 4), _WHAT)
        return Weights.of(_hit_ways(self.size, fewer, more))

    def _table(self, last: int) -> Weights:
        return self._weights

    def _moment(self, order: int) -> Number:
        def binomial_moment(j: int) -> Number:
            return ratio(choose(self.marked, j) * choose(self.draws, j), choose(self.size, j) or 1)

        return from_binomial_moments(order, 0, binomial_moment)

    @property
    def concise(self) -> bool:
        return True

    def _chance_formula(self, k: Expression) -> Expression:
        return hypergeometric(self.size, self.marked, self.draws, k)

    def cdf_formula(self, n: Expression) -> Expression:
        k = index_symbol("k", n)
        partial = signs.Sum(self._chance_formula(k), (k, 0, n))
        return sympy.Piecewise((partial, n < self.support[1]), (1, True))

    def pgf(self, z: Expression) -> Expression:
        if z.is_number:
            return super().pgf(z)
        k = index_symbol("k", z)
        return signs.Sum(z**k * self._chance_formula(k), (k, *self.support))


@dataclass(frozen=True)
class BoxWait(Law):
    """The draws until every need is met. `needs` pairs a name's count with a need from 1 up."""

    size: int
    needs: tuple[tuple[int, int], ...]

    @lazy
    def _marked(self) -> int:
        """The items whose name is needed."""
        return sum(count for count, _ in self.needs)

    def _shape(self) -> Shape:
        least = sum(need for _, need in self.needs)
        greatest = self.size - min(count - need for count, need in self.needs)
        # Between the ends, some draws that fall short differ in one item from some that do not.
        # That item may come next, so no value is skipped.
        return Shape(
            least,
            greatest,
            gapless=True,
            log_concave=len(self.needs) == 1,  # the negative hypergeometric law
            long_tailed=greatest - least > _FEW_VALUES,
            guide=self,
        )

    @lazy
    def _enough(self) -> tuple[int, list[int]]:
        """A denominator, and by j the chance that j of the marked items meet every need."""
        marked = self._marked
        afford(marked * gcd_cost(marked // 2), _WHAT)
        ways = {0: 1}
        for count, need in self.needs:
            meeting = dict(enumerate(binomial_row(count)[need:], need))
            ways = convolve(ways, meeting, marked + 1)
        shares = [reduced(ways.get(j, 0), every) for j, every in enumerate(binomial_row(marked))]
        return over_one_denominator(shares)

    def _sf(self, n: int) -> Number:
        if len(self.needs) == 1:
            [(count, need)] = self.needs
            hits = _hit_ways(self.size, *sorted((count, n)))
            short = sum(ways for _, ways in takewhile(lambda hit: hit[0] < need, hits))
            return ratio(short, choose(self.size, min(count, n)))
        denominator, enough = self._enough
        every = choose(self.size, self._marked)
        terms = len(_hit_range(self.size, self._marked, n))
        charge(terms * product_cost(denominator.bit_length(), every.bit_length()), _WHAT)
        met = sum(enough[j] * ways for j, ways in _hit_ways(self.size, self._marked, n))
        return 1 - ratio(met, denominator * every)

    def _moment(self, order: int) -> Number:
        """The j-th marked item lies at T with E[C(T + r - 1, r)] = C(j + r - 1, r) × `stretch`."""
        if len(self.needs) == 1:
            [(_, need)] = self.needs
            denominator, last_needed = 1, {need: 1}
        else:
            denominator, enough = self._enough
            last_needed = {j: enough[j] - enough[j - 1] for j in range(1, len(enough))}

        def rising_moment(r: int) -> Number:
            charge(len(last_needed) * (1 + r * product_cost(denominator.bit_length(), 60)), _WHAT)
            among_marked = sum(weight * comb(j + r - 1, r) for j, weight in last_needed.items())
            stretch = reduced(choose(self.size + r, r), choose(self._marked + r, r))
            return ratio(among_marked, denominator) * stretch

        return from_rising_moments(order, rising_moment)

    @property
    def concise(self) -> bool:
        return len(self.needs) == 1

    def cdf_formula(self, n: Expression) -> Expression:
        if not self.concise:
            return super().cdf_formula(n)
        [(count, need)] = self.needs
        k = index_symbol("k", n)
        size = expression(self.size)
        short = signs.Sum(hypergeometric(size, count, n, k), (k, 0, need - 1))
        return sympy.Piecewise((1 - short, n < self.support[1]), (1, True))
