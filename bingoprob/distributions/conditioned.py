"""A law, given that its value lies in a range."""

from dataclasses import dataclass, replace

import sympy

from bingoprob.distributions import plan
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape, remembered
from bingoprob.distributions.negated import Negated, negate
from bingoprob.distributions.scaled import Scaled, scale
from bingoprob.numbers.bounds import Number, exactly, power, total
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.numbers.proof import inverse
from bingoprob.symbolic.expressions import Expression, expression, power_series
from bingoprob.symbolic.layout import in_each_case, in_lines, scaled, zero_below


@dataclass(frozen=True)
class Conditioned(Law):
    """`first` and `last` are possible values of the law."""

    law: Law
    first: int
    last: int | None

    def _shape(self) -> Shape:
        own = self.law.shape
        shape = replace(own, least=self.first, greatest=self.last, listed=None, guide=None)
        return shape.among([self.law])

    def _above(self, n: int) -> Number:
        """The law's own chance of the values in range that are above n."""
        if self.last is None or self.last == self.law.support[1]:
            return self.law.sf(n)
        return self.law.cdf(self.last) - self.law.cdf(n)

    @remembered
    def _factor(self) -> Number:
        """One over the chance of the range."""
        return inverse(lambda: self._above(self.first - 1))

    def _sf(self, n: int) -> Number:
        return self._above(n) * self._factor()

    def _pmf(self, n: int) -> Number:
        if not self.possible(n):
            return ZERO
        return self.law.pmf(n) * self._factor()

    def _moment(self, order: int) -> Number:
        if plan.conditioned_moments(self.law, self.first, self.last) == "summed":
            return super()._moment(order)
        below = (self.law.pmf(n) * power(Exact(n), order) for n in self.law.values(self.first - 1))
        return (self.law.moment(order) - total(below)) * self._factor()

    def _high_moment(self, order: int) -> Number:
        return self.law._high_moment(order) * self._factor()

    def _generating(self) -> RationalFunction:
        own = self.law.generating
        _, denominator = own.polynomials()
        return self._fitted(denominator, own.scale, max(own.start, self.first), own.rates)

    def converges(self, size: Expression) -> bool:
        if self.law.shape.least is None:
            return super().converges(size)
        return self.last is not None or self.law.converges(size)

    @property
    def concise(self) -> bool:
        return self.law.concise

    def pgf(self, z: Expression) -> Expression:
        if self.last is not None or self.law.shape.least is None:
            return super().pgf(z)
        below = {n: exactly(self.law.pmf, n) for n in self.law.values(self.first - 1)}
        return (self.law.pgf(z) - power_series(below, z)) * expression(self._factor())

    def cdf_formula(self, n: Expression) -> Expression:
        if self.law.shape.least is None:
            return super().cdf_formula(n)
        below, factor = expression(self.law.cdf(self.first - 1)), expression(self._factor())
        inside = in_each_case(
            lambda cdf: in_lines(scaled(factor, in_lines(cdf - below))), self.law.cdf_formula(n)
        )
        if self.last is not None:
            ended = sympy.Piecewise((0, n < self.last), (1, True))
            inside = in_each_case(lambda cdf, done: done + (1 - done) * cdf, inside, ended)
        return zero_below(n, self.first, inside)


def conditioned(law: Law, low: int | None, high: int | None) -> Law | None:
    """The law given that low <= X <= high, or None if that is impossible."""
    if isinstance(law, Scaled):
        return _conditioned_inside(law, low, high)
    least, greatest = law.support
    if low is None and high is None:
        return law
    if isinstance(law, Negated) or (low is None and least is None):
        return _conditioned_from_above(law, low, high)
    if low is None:
        low = law.least
    first = next(filter(law.possible, law.onward(low)), None)
    if first is None or (high is not None and first > high):
        return None
    last = greatest
    if high is not None and high < law.shape.end:
        last = _last_possible(law, first, high)
    if first == last:
        return Finite.certain(first)
    if (first, last) == law.support:
        return law
    if isinstance(law, Conditioned):
        return Conditioned(law.law, first, last)
    return Conditioned(law, first, last)


def _conditioned_inside(outer: Scaled, low: int | None, high: int | None) -> Law | None:
    """The condition goes inside the factor and the shift."""
    if low is not None:
        low = outer.first_source(low)
    if high is not None:
        high = outer.last_source(high)
    inner = conditioned(outer.law, low, high)
    if inner is None:
        return None
    return scale(inner, outer.factor, outer.shift)


def _conditioned_from_above(law: Law, low: int | None, high: int | None) -> Law | None:
    """The condition goes on -X, so that a Conditioned law always has a least value."""
    ends = [None if end is None else -end for end in (high, low)]
    negated = conditioned(negate(law), *ends)
    if negated is None:
        return None
    return negate(negated)


def _last_possible(law: Law, first: int, high: int) -> int:
    if law.possible(high):  # the usual case, which needs no list of the values
        return high
    return next(filter(law.possible, reversed(law.between(first, high))))
