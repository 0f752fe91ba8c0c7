"""The least and the greatest of several variables.

`Extreme` is for independent ones: the maximum is at most n if all are, and the minimum is above n
if all are. `SharedMinimum` is for those that are independent only once something they share is
known, as cards are under one caller.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import count, pairwise
from operator import mul

import sympy

from bingoprob.distributions import plan
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction, denominator_of_product
from bingoprob.distributions.law import Law, Parts, Shape, remembered
from bingoprob.distributions.negated import negate
from bingoprob.distributions.scaled import scale, unscaled
from bingoprob.kernels.polynomials import W
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import (
    Number,
    exactly,
    is_vague,
    magnitude,
    power,
    total,
    up_to,
    working_bits,
)
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.options import precision, with_extra_bits
from bingoprob.stored import Stored
from bingoprob.symbolic.expressions import Expression, index_symbol, raised
from bingoprob.symbolic.laws import has_many_fractions
from bingoprob.symbolic.layout import in_each_case, in_lines
from bingoprob.symbolic.signs import Shown


@dataclass(frozen=True)
class Extreme(Law):
    """The minimum of the parts, or with `greatest` their maximum."""

    parts: Parts
    greatest: bool

    def _shape(self) -> Shape:
        shapes = [law.shape for law, _ in self.parts]
        pick = max if self.greatest else min
        first = pick(shapes, key=lambda shape: shape.start)
        last = pick(shapes, key=lambda shape: shape.end)
        # The part that reaches furthest the other way has every value in between.
        widest = last if self.greatest else first
        return Shape(
            first.least,
            last.greatest,
            widest.gapless,
            long_tailed=any(shape.long_tailed for shape in shapes),
            guide=widest.guide,
        ).among([law for law, _ in self.parts])

    def _negated(self) -> Law:
        return extreme(
            tuple((negate(law), copies) for law, copies in self.parts), not self.greatest
        )

    def _side(self, law: Law) -> Callable[[int], Number]:
        """The chance that multiplies over the parts."""
        return law.cdf if self.greatest else law.sf

    def _sf(self, n: int) -> Number:
        sides = []
        for law, copies in self.parts:
            side = with_extra_bits(copies.bit_length(), self._side(law), n)
            sides.append(power(side, copies))
        every: Number = reduce(mul, sides)
        if self.greatest:
            return 1 - every
        return every

    def _pmf(self, n: int) -> Number:
        if not self.possible(n):
            return ZERO
        return super()._pmf(n)

    def _moment(self, order: int) -> Number:
        first, last = self.support
        if first is None:
            below = positive_part(negate(self)).moment(order)
            return positive_part(self).moment(order) + (-below if order % 2 else below)
        if last is not None and precision() is None and len(self.parts) == 1:
            return self._moment_of_copies(order, last)
        if tail := plan.tail_for_moments(self):
            return tail.moment(order)
        if self.greatest and last is None:
            nested = any(isinstance(unscaled(law).law, Extreme) for law, _ in self.parts)
            if plan.maximum_moments(self.parts, nested) == "union_bound":
                return self._moment_by_union(order)
        return super()._moment(order)

    def _moment_of_copies(self, order: int, last: int) -> Number:
        """The tail sum over one denominator, so that the long numbers meet no gcd."""
        [(law, copies)] = self.parts
        side = self._side(law)
        rises = ((exactly(side, n), m**order - n**order) for n, m in pairwise(self.values()))
        powers = PowerSum.of_fractions(rises).at(copies)
        if self.greatest:
            return Exact(last**order) - powers
        return Exact(self.least**order) + powers

    def _moment_by_union(self, order: int) -> Number:
        """A maximum's far terms from its parts' own moments, which halves the values to sum.

        With S(n) the sum of the parts' P(X > n), S (1 - S / 2) <= P(max > n) <= S. These are
        Bonferroni's first two inequalities; see W. Feller, "An Introduction to Probability Theory
        and Its Applications", vol. 1. No part may be negative, so that each n^order rises.
        """

        def over_parts(query: Callable[[Law, int], Number], n: int) -> Number:
            return total(
                with_extra_bits(m.bit_length(), query, law, n) * m for law, m in self.parts
            )

        first = min(law.least for law, _ in self.parts)
        near: Number = Exact(first**order)  # the tail sum before n
        far = over_parts(lambda law, k: law.moment(k) - first**k, order)  # that of S, from n on
        for n in count(first):
            union = over_parts(Law.sf, n)
            negligible = magnitude(near) - working_bits() * 3 // 4  # a precision has bits to spare
            if is_vague(union) or magnitude(far) + magnitude(union) < negligible:
                break
            rise = (n + 1) ** order - n**order
            near = near + self.sf(n) * rise
            far = far - union * rise
        return near + far - up_to(far * union * Exact(1, 2))

    @remembered
    def _high_moment(self, order: int) -> Number:
        """An upper bound on an even moment: an extreme is one of its parts."""
        return total(law._high_moment(order) * copies for law, copies in self.parts)

    def _tail(self) -> Tail | None:
        tails = [(law.tail, copies) for law, copies in self.parts if law.tail]
        if len(tails) < len(self.parts):
            return None
        origin = min(tail.origin for tail, _ in tails)
        powers = (self._turned(tail.counted_from(origin)).power(m) for tail, m in tails)
        return self._turned(reduce(Tail.times, powers))

    def _turned(self, tail: Tail) -> Tail:
        """From P(X > n) to the chance that multiplies over the parts, or back."""
        if self.greatest:
            return tail.complement()
        return tail

    def _generating(self) -> RationalFunction:
        if self.tail is not None:
            return super()._generating()
        functions = [(law.generating, copies) for law, copies in self.parts]
        common = math.prod(f.scale**copies for f, copies in functions)
        if self.greatest:
            # A cdf also has the rate 1, which is gone from the complement of the cdfs' product.
            cdfs = [(f.polynomials()[1] * (1 - f.scale * W), copies) for f, copies in functions]
            denominator = denominator_of_product(cdfs).exquo(1 - common * W)
        else:
            tails = [(f.polynomials()[1], copies) for f, copies in functions]
            denominator = denominator_of_product(tails)
        return self._fitted(denominator, common, max(f.start for f, _ in functions), ())

    @property
    def concise(self) -> bool:
        return all(law.concise or law.shape.start == law.shape.end for law, _ in self.parts)

    def converges(self, size: Expression) -> bool:
        if self.shape.least is None:
            below = positive_part(negate(self))
            return positive_part(self).converges(size) and below.converges(1 / size)
        return super().converges(size)

    def cdf_formula(self, n: Expression) -> Expression:
        if any(law.shape.least is None for law, _ in self.parts):
            return super().cdf_formula(n)

        def side(cdf: Expression) -> Expression:
            return cdf if self.greatest else 1 - cdf

        def extreme_cdf(*cdfs: Expression) -> Expression:
            sides = (raised(in_lines(side(f)), m) for f, (_, m) in zip(cdfs, self.parts))
            return in_lines(side(sympy.Mul(*sides)))

        return in_each_case(extreme_cdf, *(law.cdf_formula(n) for law, _ in self.parts))

    def pgf(self, z: Expression) -> Expression:
        if self.shape.least is None:
            return positive_part(self).pgf(z) + positive_part(negate(self)).pgf(1 / z) - 1
        listed = super().pgf(z)
        if z.is_number or not (self.concise and has_many_fractions(self)):
            return listed
        k, least = index_symbol("k", z), self.least
        beyond = 1 - self.cdf_formula(k)
        if least < 0 or beyond.has(sympy.Piecewise):
            return listed
        series = sympy.Sum(z**k * in_lines(beyond), (k, least, sympy.oo))
        return Shown(in_lines(z**least - (1 - z) * series), listed)


def extreme(parts: Parts, greatest: bool) -> Law:
    """The law of the least or the greatest. A shift and a factor that all share go outside it."""
    outers = [(unscaled(law), copies) for law, copies in parts]
    factor, shift = 1, 0
    if len({(outer.factor, outer.shift) for outer, _ in outers}) == 1:
        first, _ = outers[0]
        factor, shift = first.factor, first.shift
        parts = tuple((outer.law, copies) for outer, copies in outers)
    counts: Counter[Law] = Counter()
    for law, copies in parts:
        if isinstance(law, Extreme) and law.greatest == greatest:
            for inner, each in law.parts:
                counts[inner] += copies * each
        else:
            counts[law] += copies
    if counts.total() == 1:
        [only] = counts
        return scale(only, factor, shift)
    return scale(Extreme(tuple(counts.items()), greatest), factor, shift)


def positive_part(law: Law) -> Law:
    """max(X, 0). With that of -X, it splits any law in two that have a least value."""
    if law.shape.start >= 0:
        return law
    if law.shape.end <= 0:
        return Finite.certain(0)
    return extreme(((law, 1), (Finite.certain(0), 1)), greatest=True)


@dataclass(frozen=True)
class Survival(Stored, Caching):
    """rows[n] at m is the chance that all of m variables exceed n. Later rows are zero."""

    rows: tuple[PowerSum, ...]

    @lazy
    def support(self) -> tuple[int, int]:
        certain = [row for row in self.rows if row.limit == 1]
        possible = [row for row in self.rows if any(row.bases)]
        return len(certain), len(possible)

    @cached(2)
    def moment(self, order: int) -> PowerSum:
        """Σ ((n + 1)^order - n^order) rows[n]."""
        return PowerSum.combined(
            [(row, (n + 1) ** order - n**order) for n, row in enumerate(self.rows)]
        )


@dataclass(frozen=True)
class SharedMinimum(Law):
    """The least of `copies` variables; with None, its limit as they grow without end.

    `independent` is the same law as a plain minimum, where it is one, for its formula.
    """

    survival: Survival
    copies: int | None
    independent: Law | None = field(default=None, compare=False)

    def _shape(self) -> Shape:
        return Shape(*self.survival.support)

    def _at(self, powers: PowerSum) -> Number:
        if self.copies is None:
            return powers.limit
        return powers.at(self.copies)

    def _sf(self, n: int) -> Number:
        return self._at(self.survival.rows[n])

    def _moment(self, order: int) -> Number:
        return self._at(self.survival.moment(order))

    @property
    def concise(self) -> bool:
        return bool(self.independent and self.independent.concise)

    def cdf_formula(self, n: Expression) -> Expression:
        if self.independent:
            return self.independent.cdf_formula(n)
        return super().cdf_formula(n)
