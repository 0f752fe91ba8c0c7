"""A law stretched by a whole factor, and shifted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import sympy

from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape
from bingoprob.kernels.binomials import binomial_row
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number, power, total
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.symbolic.expressions import Expression, raised
from bingoprob.symbolic.layout import zero_below


@dataclass(frozen=True)
class Scaled(Law):
    """factor × X + shift, for a factor above 0."""

    law: Law
    factor: int
    shift: int

    def image(self, n: int) -> int:
        return self.factor * n + self.shift

    def first_source(self, n: int) -> int:
        """The least integer whose image is at least n."""
        return -((self.shift - n) // self.factor)

    def last_source(self, n: int) -> int:
        """The greatest integer whose image is at most n."""
        return (n - self.shift) // self.factor

    def _shape(self) -> Shape:
        own = self.law.shape
        only_shifted = self.factor == 1
        shape = Shape(
            least=None if own.least is None else self.image(own.least),
            greatest=None,
            gapless=own.gapless and only_shifted,
            log_concave=own.log_concave and only_shifted,
            long_tailed=own.long_tailed,
            stride=own.stride * self.factor,
            sparse=own.sparse,
            clustered=own.clustered,
            anchor=self.image(own.anchor),
        )
        if own.greatest is not None:
            shape = replace(shape, greatest=self.image(own.greatest))
        if own.listed:
            shape = replace(shape, listed=tuple(map(self.image, own.listed)))
        if own.guide:
            shape = replace(shape, guide=self)
        return shape

    def onward(self, first: int) -> Iterable[int]:
        return map(self.image, self.law.onward(self.first_source(first)))

    def likely_values(self, tail: Exact) -> Sequence[int] | None:
        values = self.law.likely_values(tail)
        if values is None:
            return None
        return list(map(self.image, values))

    def possible(self, n: int) -> bool:
        source = self.last_source(n)
        return self.image(source) == n and self.law.possible(source)

    def _sf(self, n: int) -> Number:
        return self.law.sf(self.last_source(n))

    def cdf(self, n: int) -> Number:
        return self.law.cdf(self.last_source(n))

    def _pmf(self, n: int) -> Number:
        source = self.last_source(n)
        if self.image(source) != n:
            return ZERO
        return self.law.pmf(source)

    def _table(self, last: int) -> Weights:
        return self.law.table(self.last_source(last)).scaled(self.factor, self.shift)

    def _moment(self, order: int) -> Number:
        """By the binomial theorem."""
        factor, shift = Exact(self.factor), Exact(self.shift)
        return total(
            self.law.moment(k) * power(factor, k) * power(shift, order - k) * ways
            for k, ways in enumerate(binomial_row(order))
            if shift or k == order
        )

    def variance(self) -> Number:
        return self.law.variance() * self.factor**2

    def _high_moment(self, order: int) -> Number:
        """|a X + b|^k <= 2^k (|a X|^k + |b|^k)."""
        stretched = self.law._high_moment(order) * self.factor**order
        bound: Number = (stretched + self.shift**order) * (1 << order)
        return bound

    def _tail(self) -> Tail | None:
        if self.factor > 1 or self.law.tail is None:
            return None
        return replace(self.law.tail, origin=self.law.tail.origin + self.shift)

    def _generating(self) -> RationalFunction:
        return self.law.generating.scaled(self.factor, self.shift)

    def converges(self, size: Expression) -> bool:
        return self.law.converges(raised(size, self.factor))

    @property
    def concise(self) -> bool:
        return self.law.concise

    def pgf(self, z: Expression) -> Expression:
        return raised(z, self.shift) * self.law.pgf(raised(z, self.factor))

    def cdf_formula(self, n: Expression) -> Expression:
        if self.law.shape.start < 0 < self.shift:  # a formula holds only from 0 on
            return super().cdf_formula(n)
        source = n - self.shift
        if self.factor > 1:
            source = sympy.floor(source / self.factor)
        formula = self.law.cdf_formula(source)
        if self.shift > 0:
            return zero_below(n, self.shift, formula)
        return formula


def unscaled(law: Law) -> Scaled:
    """Any law as a factor and a shift of one that has neither."""
    if isinstance(law, Scaled):
        return law
    return Scaled(law, 1, 0)


def scale(law: Law, factor: int, shift: int = 0) -> Law:
    """The law of factor × X + shift."""
    inner = unscaled(law)
    law = inner.law
    factor, shift = factor * inner.factor, factor * inner.shift + shift
    if (factor, shift) == (1, 0):
        return law
    stretched = Scaled(law, factor, shift)
    if isinstance(law, Finite):
        return Finite.written_out(stretched, law.weights.scaled(factor, shift))
    return stretched
