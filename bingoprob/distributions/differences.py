"""The chances of a sum that has neither a least nor a greatest value, such as a wait less a wait.

Each is an infinite sum over the parts' values. There are two ways to it.

- Bounds. Each part is cut off where its tails are negligible, and the tables are convolved. What
  is cut off counts as the table's loss, and so is in every bound.
- Fractions. E[z^X] is a ratio N / (A B), where the roots of A, from the upper tails, lie outside
  the unit circle, and those of B lie inside it. In partial fractions it is P / A + Q / B. On that
  circle the first term expands in z^0, z^1, ... and the second in z^-1, z^-2, ... So P / A alone
  holds the chances from 0 up. The chances below 0 are those of the negated sum.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from bingoprob.distributions import plan
from bingoprob.distributions.extremes import positive_part
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Parts, Shape, Tabulated
from bingoprob.distributions.negated import negate
from bingoprob.kernels.polynomials import (
    RATIONAL,
    Polynomial,
    Z,
    inverse_modulo,
    long_division,
    multiply,
    reversal,
)
from bingoprob.kernels.weights import Weights, rounded_bits
from bingoprob.numbers.bounds import Number, is_vague, magnitude, rounded_down, working_bits

_FIRST_REACH = 16  # the search for the end of a tail starts this far out, and grows by half


# Bounds


def rounded_table(parts: Parts) -> Weights:
    """The table of the sum, less what lies far out in some part's tail."""
    first = 0
    tables = []
    for law, copies in parts:
        table = _without_tails(law)
        first += table.values[0] * copies
        from_zero = table.scaled(1, -table.values[0])
        tables.append(from_zero.times(copies, from_zero.values[-1] * copies + 1))
    return reduce(lambda a, b: a.plus(b, a.values[-1] + b.values[-1] + 1), tables).scaled(1, first)


def _without_tails(law: Law) -> Weights:
    bits = rounded_bits()
    if law.shape.least is not None:
        last = _reach(law)
        # Past `last` a table may lump all later values together, so those weights must go.
        weights = [(n, weight) for n, weight in law.table(last).items(1 << bits) if n <= last]
        return Weights.of(weights, 1 << bits)
    negated = negate(law)
    if negated.shape.least is not None:
        return _without_tails(negated).negated()
    values = law.between(-_reach(negated), _reach(law))
    return Weights.of(((n, max(rounded_down(law.pmf(n), bits), 0)) for n in values), 1 << bits)


def _reach(law: Law) -> int:
    """A value past which the chance is negligible. A poor choice would only widen the bounds."""
    if law.shape.greatest is not None:
        return law.shape.greatest
    distance = _FIRST_REACH * law.shape.stride
    while True:
        beyond = law.sf(law.shape.origin + distance)
        if is_vague(beyond) or magnitude(beyond) < -working_bits():
            return law.shape.origin + distance
        distance += distance // 2


# Fractions


class _Ratio(NamedTuple):
    """numerator / (outer × inner), by where the roots lie. `outer` is 1 at 0."""

    numerator: Polynomial
    outer: Polynomial
    inner: Polynomial


def _ratio(law: Law) -> _Ratio:
    """E[z^X] = E[z^max(X, 0)] + E[(1 / z)^max(-X, 0)] - 1."""
    above, outer = positive_part(law).generating.in_z()
    numerator, denominator = positive_part(negate(law)).generating.in_z()
    degree = max(numerator.degree(), denominator.degree())
    below, inner = reversal(numerator, degree), reversal(denominator, degree)
    return _Ratio(multiply(above, inner) + multiply(below - inner, outer), outer, inner)


def upper_half(parts: Parts) -> RationalFunction:
    """E[z^max(X, 0)], where X is the sum."""
    whole = _Ratio(RATIONAL.one, RATIONAL.one, RATIONAL.one)
    for law, copies in parts:
        ratio = _ratio(law)
        plan.afford_copies(copies, len(ratio.numerator))
        for _ in range(copies):
            whole = _Ratio(*map(multiply, whole, ratio))
    numerator, outer, inner = whole
    polynomial, _ = long_division(numerator, multiply(outer, inner))
    _, residue = long_division(numerator, outer)
    _, proper = long_division(multiply(residue, inverse_modulo(inner, outer)), outer)
    from_zero = multiply(polynomial, outer) + proper
    below_zero = 1 - from_zero.evaluate(Z, 1) / outer.evaluate(Z, 1)
    uppers = [positive_part(law).generating for law, _ in parts]
    scale = math.lcm(*(upper.scale for upper in uppers))
    rates = frozenset().union(*(upper.rates for upper in uppers))
    return RationalFunction.of_z(from_zero + outer * below_zero, outer, scale, rates)


@dataclass(frozen=True)
class Half(Tabulated):
    """max(X, 0), from its generating function."""

    function: RationalFunction

    def _shape(self) -> Shape:
        return Shape(0, None)

    def _table(self, last: int) -> Weights:
        return self.function.table(last)

    def _sf(self, n: int) -> Number:
        if tail := plan.tail_at(self, n):
            return tail.at(n)
        return super()._sf(n)

    def _generating(self) -> RationalFunction:
        return self.function
