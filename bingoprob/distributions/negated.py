"""A law with its sign changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.scaled import Scaled, scale
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import Exact
from bingoprob.symbolic.expressions import Expression


@dataclass(frozen=True)
class Negated(Law):
    """-X, for a law that has a least value."""

    law: Law

    def _shape(self) -> Shape:
        own = self.law.shape
        listed = None
        if own.listed:
            listed = tuple(-n for n in reversed(own.listed))
        return Shape(
            least=None if own.greatest is None else -own.greatest,
            greatest=-self.law.least,
            gapless=own.gapless,
            log_concave=own.log_concave,
            listed=listed,
            guide=self if own.guide else None,
            stride=own.stride,
            sparse=own.sparse,
            clustered=own.clustered,
            anchor=-self.law.least,
        )

    def onward(self, first: int) -> Iterable[int]:
        return (-n for n in reversed(self.law.values(-first)))

    def likely_values(self, tail: Exact) -> Sequence[int] | None:
        values = self.law.likely_values(tail)
        if values is None:
            return None
        return [-n for n in reversed(values)]

    def possible(self, n: int) -> bool:
        return self.law.possible(-n)

    def _sf(self, n: int) -> Number:
        return self.law.cdf(-n - 1)

    def cdf(self, n: int) -> Number:
        return self.law.sf(-n - 1)

    def _pmf(self, n: int) -> Number:
        return self.law.pmf(-n)

    def _table(self, last: int) -> Weights:
        return self.law.table(-self.least).negated()

    def _moment(self, order: int) -> Number:
        moment = self.law.moment(order)
        return -moment if order % 2 else moment

    def variance(self) -> Number:
        return self.law.variance()

    def _high_moment(self, order: int) -> Number:
        return self.law._high_moment(order)

    def converges(self, size: Expression) -> bool:
        return self.law.converges(1 / size)

    def pgf(self, z: Expression) -> Expression:
        return self.law.pgf(1 / z)


def negate(law: Law) -> Law:
    """The law of -X. A factor and a shift stay outside."""
    if isinstance(law, Scaled):
        return scale(negate(law.law), law.factor, -law.shift)
    if isinstance(law, Negated):
        return law.law
    if isinstance(law, Finite):
        return Finite(law.weights.negated())
    if law.shape.least is None:
        return law._negated()
    return Negated(law)


def multiplied(law: Law, factor: int) -> Law:
    """The law of factor × X, for any whole factor."""
    if factor == 0:
        return Finite.certain(0)
    if factor < 0:
        return scale(negate(law), -factor)
    return scale(law, factor)
