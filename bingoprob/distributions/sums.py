"""Sums of independent variables."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import reduce

import sympy

from bingoprob.distributions import plan
from bingoprob.distributions.differences import Half, rounded_table, upper_half
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction, product
from bingoprob.distributions.law import Law, Parts, Shape, Tabulated
from bingoprob.distributions.negated import negate
from bingoprob.distributions.scaled import scale, unscaled
from bingoprob.kernels.convolution import convolve
from bingoprob.kernels.moments import cumulants_of, from_cumulants
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number, power, total
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.runtime.budget import attempt
from bingoprob.runtime.caching import cached, lazy
from bingoprob.runtime.options import precision
from bingoprob.symbolic.expressions import WRITTEN_OUT, Expression, raised
from bingoprob.symbolic.laws import has_many_fractions
from bingoprob.symbolic.layout import has_sum_or_product, in_lines
from bingoprob.symbolic.signs import Shown


@dataclass(frozen=True)
class Sum(Tabulated):
    """The sum of the parts, each taken its number of times."""

    parts: Parts

    def _shape(self) -> Shape:
        shapes = [law.shape for law, _ in self.parts]
        return Shape(
            least=sum(law.least * copies for law, copies in self.parts),
            greatest=self._greatest(),
            gapless=all(shape.gapless for shape in shapes),
            log_concave=all(shape.log_concave for shape in shapes),
            guide=self,
            stride=math.gcd(*(shape.stride for shape in shapes)),
            clustered=any(shape.clustered for shape in shapes),
        )

    def _greatest(self) -> int | None:
        greatest = 0
        for law, copies in self.parts:
            if law.shape.greatest is None:
                return None
            greatest += law.shape.greatest * copies
        return greatest

    def _table(self, last: int) -> Weights:
        """The convolution of the parts, each counted from its least value."""
        room = last - self.least
        tables = (
            law.table(law.least + room).scaled(1, -law.least).times(copies, room + 1)
            for law, copies in self.parts
        )
        return reduce(lambda a, b: a.plus(b, room + 1), tables).scaled(1, self.least)

    def _sf(self, n: int) -> Number:
        if tail := plan.tail_at(self, n):
            return tail.at(n)
        return super()._sf(n)

    def _pmf(self, n: int) -> Number:
        if plan.tail_at(self, n):
            return Law._pmf(self, n)
        # A rounded table cannot tell an impossible value from a very unlikely one.
        is_doubtful = precision() and not self.shape.gapless and not self.table(n).holds(n)
        if is_doubtful and not self._is_reachable(n):
            return ZERO
        return super()._pmf(n)

    def possible(self, n: int) -> bool:
        """Where the parts list their values, no minute chance needs to be worked out."""
        if not self.shape.gapless and all(law.shape.listed for law, _ in self.parts):
            return self.within(n) and self._is_reachable(n)
        return super().possible(n)

    def _is_reachable(self, n: int) -> bool:
        offset = n - self.least
        return offset in self._reachable(1 << offset.bit_length())

    @cached(2)
    def _reachable(self, room: int) -> dict[int, int]:
        """The possible values, counted from the least, that are below `room`."""
        found = {0: 1}
        for law, copies in self.parts:
            least = law.least
            own = {n - least: 1 for n in law.values(least + room) if law.possible(n)}
            for bit in range(copies.bit_length()):  # by repeated doubling
                if copies >> bit & 1:
                    found = _sumset(found, own, room)
                own = _sumset(own, own, room)
        return found

    def _moment(self, order: int) -> Number:
        """Cumulants add up."""
        rows = [[c * copies for c in cumulants_of(law.moment, order)] for law, copies in self.parts]
        return from_cumulants([total(column) for column in zip(*rows)])

    def _high_moment(self, order: int) -> Number:
        """By Jensen's inequality, a power of a mean is at most the mean of the powers."""
        count = sum(copies for _, copies in self.parts)
        powers = total(law._high_moment(order) * copies for law, copies in self.parts)
        return powers * power(Exact(count), order - 1)

    def _generating(self) -> RationalFunction:
        functions: Counter[RationalFunction] = Counter()
        for law, copies in self.parts:
            functions[law.generating] += copies
        return product(functions)

    def converges(self, size: Expression) -> bool:
        return all(law.converges(size) for law, _ in self.parts)

    @property
    def concise(self) -> bool:
        return all(law.concise and law.shape.start >= 0 for law, _ in self.parts)

    def pgf(self, z: Expression) -> Expression:
        formula = sympy.Mul(*(raised(law.pgf(z), copies) for law, copies in self.parts))
        if has_sum_or_product(formula):
            return in_lines(formula)
        return formula

    def cdf_formula(self, n: Expression) -> Expression:
        least, greatest = self.least, self.shape.greatest
        if self.concise and has_many_fractions(self):
            return Shown(self._cdf_by_pgf(n), super().cdf_formula(n))
        if self.concise and greatest is not None and greatest - least >= WRITTEN_OUT:
            return self._cdf_by_pgf(n)
        return super().cdf_formula(n)


class EndlessSum(Sum):
    """A sum with neither a least nor a greatest value. `differences.py` has its mathematics."""

    def _shape(self) -> Shape:
        shapes = [law.shape for law, _ in self.parts]
        return Shape(
            least=None,
            greatest=None,
            gapless=all(shape.gapless for shape in shapes),
            log_concave=all(shape.log_concave for shape in shapes),
            guide=self,
            stride=math.gcd(*(shape.stride for shape in shapes)),
            anchor=sum(law.shape.origin * copies for law, copies in self.parts),
        )

    def _negated(self) -> Law:
        return EndlessSum(_negated_parts(self.parts))

    @lazy
    def _above(self) -> Law:
        return Half(upper_half(self.parts))

    @lazy
    def _below(self) -> Law:
        return Half(upper_half(_negated_parts(self.parts)))

    @cached(4, by_precision=True)
    def _rounded(self) -> Weights:
        return rounded_table(self.parts)

    @cached(2)
    def _tails(self, work: float) -> tuple[Tail | None, ...]:
        """The closed forms above and below 0, if that much work finds them."""
        return attempt(lambda: (self._above.tail, self._below.tail), work) or (None, None)

    def _sf(self, n: int) -> Number:
        route = plan.endless_sum(self._tails)
        if route == "cut_tails":
            return self._rounded().sf(n)
        half, distance = (self._above, n) if n >= 0 else (self._below, -n - 1)
        if route == "closed_form":
            assert half.tail is not None
            beyond = half.tail.at(distance)
        else:
            beyond = half.sf(distance)
        return beyond if n >= 0 else 1 - beyond

    def _pmf(self, n: int) -> Number:
        if (n - self.shape.origin) % self.shape.stride:
            return ZERO
        if plan.endless_sum(self._tails) == "cut_tails":
            return self._rounded().pmf(n)
        return Law._pmf(self, n)

    def _generating(self) -> RationalFunction:
        return self._above.generating


def _negated_parts(parts: Parts) -> Parts:
    return tuple((negate(law), copies) for law, copies in parts)


def _sumset(left: dict[int, int], right: dict[int, int], room: int) -> dict[int, int]:
    return {n: 1 for n, ways in convolve(left, right, room).items() if ways}


def add(parts: Parts) -> Law:
    """The law of a sum. Its shifts, and a factor that its parts share, are taken outside."""
    shift, terms = 0, []
    for law, copies in parts:
        outer = unscaled(law)
        if law.shape.start == law.shape.end:
            shift += copies * law.least
        else:
            shift += copies * outer.shift
            terms += [(part, outer.factor, n * copies) for part, n in _summands(outer.law)]
    if not terms:
        return Finite.certain(shift)
    common = math.gcd(*(factor for _, factor, _ in terms))
    counts: Counter[Law] = Counter()
    for part, factor, copies in terms:
        counts[scale(part, factor // common)] += copies
    return scale(_sum(counts), common, shift)


def _summands(law: Law) -> Parts:
    """A sum of sums is one sum. A model's own kind of Sum stays whole, for its formulas."""
    if type(law) in (Sum, EndlessSum):
        assert isinstance(law, Sum)
        return law.parts
    return ((law, 1),)


def _sum(counts: Counter[Law]) -> Law:
    if counts.total() == 1:
        return next(iter(counts))
    parts = tuple(counts.items())
    if any(part.shape.least is None for part in counts):
        if any(part.shape.greatest is None for part in counts):
            return EndlessSum(parts)
        return negate(add(_negated_parts(parts)))
    law = Sum(parts)
    if all(isinstance(part, Finite) for part in counts):
        table = plan.whole_table(law)
        if table is not None:
            return Finite.written_out(law, table)
    return law
