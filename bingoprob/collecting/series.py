"""Rational generating functions with integer coefficients, and their power series."""

from __future__ import annotations

from dataclasses import dataclass

from bingoprob.arithmetic import algebra
from bingoprob.arithmetic.algebra import INTEGRAL, Expression, Polynomial
from bingoprob.arithmetic.exact import Exact, reduced
from bingoprob.arithmetic.work import product_cost, reserve, spend

Terms = tuple[tuple[int, int], ...]  # rising degrees, with their coefficients

_WHAT = "this many pulls"


def _terms(poly: Polynomial) -> Terms:
    return tuple(sorted((degree, int(c)) for (degree,), c in poly.items()))


def _polynomial(terms: Terms) -> Polynomial:
    return INTEGRAL({(degree,): c for degree, c in terms})


@dataclass(frozen=True)
class Ratio:
    """top(z / scale) / bottom(z / scale), with bottom(0) = 1.

    The scale makes every coefficient whole: term n of a series stands for a chance times scale^n.
    """

    top: Terms
    bottom: Terms
    scale: int

    @classmethod
    def of(cls, top: Polynomial, bottom: Polynomial, scale: int) -> Ratio:
        return cls(_terms(top), _terms(bottom), scale)

    def polynomials(self) -> tuple[Polynomial, Polynomial]:
        return _polynomial(self.top), _polynomial(self.bottom)

    def cost(self, count: int) -> float:
        size, terms = self.scale.bit_length(), (*self.top, *self.bottom)
        return sum(
            (count - d) * (0.1 + 1.5 * product_cost((count - d) * size // 2, c.bit_length()))
            for d, c in terms
            if d < count
        )

    def times(self, series: list[int]) -> list[int]:
        """As many terms of this function times a series as the series has."""
        count = len(series)
        reserve(count * count * self.scale.bit_length() // 6, _WHAT)
        zeros = next((i for i, c in enumerate(series) if c), count)
        spend(self.cost(count - zeros) + count, _WHAT)
        result = [0] * count
        for degree, c in self.top:
            start = degree + zeros
            result[start:] = [r + c * s for r, s in zip(result[start:], series[zeros:])]
        for n in range(zeros + 1, count):
            result[n] -= sum([c * result[n - d] for d, c in self.bottom[1:] if d <= n])
        return result

    def running_totals(self, count: int) -> list[int]:
        """The series of this function over 1 - z: for a pgf, the cdf."""
        reserve(count * count * self.scale.bit_length() // 6, _WHAT)
        ones = [1]
        for _ in range(count - 1):
            ones.append(ones[-1] * self.scale)
        return self.times(ones)

    def _unscaled(self, terms: Terms) -> dict[int, Exact]:
        return {degree: reduced(c, self.scale**degree, self.scale) for degree, c in terms}

    def rational_polynomials(self) -> tuple[Polynomial, Polynomial]:
        top, bottom = (
            algebra.RATIONAL({(d,): algebra.rational(c) for d, c in self._unscaled(terms).items()})
            for terms in (self.top, self.bottom)
        )
        return top, bottom

    def expression(self, z: Expression) -> Expression:
        top, bottom = (algebra.power_series(self._unscaled(t), z) for t in (self.top, self.bottom))
        return top / bottom
