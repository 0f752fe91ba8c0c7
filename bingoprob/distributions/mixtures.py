"""A draw from one of several laws, which is itself chosen at random."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce

import sympy

from bingoprob.distributions.averages import average
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.mapped import LazyMap, mapped
from bingoprob.distributions.negated import negate
from bingoprob.kernels.polynomials import least_multiple
from bingoprob.kernels.weights import GUARD, Weights, rounded_bits
from bingoprob.numbers.bounds import Number, magnitude, rounded_down, total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.runtime.options import precision, with_extra_bits
from bingoprob.symbolic.expressions import Expression, expression


@dataclass(frozen=True)
class Mixture(Law):
    """A draw from `branches[i]`, where i is drawn from `choice`."""

    choice: Law
    branches: tuple[Law, ...]

    def _shape(self) -> Shape:
        shapes = [branch.shape for branch in self.branches]
        return Shape(
            min(shapes, key=lambda shape: shape.start).least,
            max(shapes, key=lambda shape: shape.end).greatest,
            long_tailed=any(shape.long_tailed for shape in [*shapes, self.choice.shape]),
        ).among(self.branches)

    def _negated(self) -> Law:
        return replace(self, branches=tuple(map(negate, self.branches)))

    def likely_values(self, tail: Exact) -> Sequence[int] | None:
        if not (isinstance(self.choice, LazyMap) and self.shape.listed):
            return None
        likely = self.choice.likely_values(tail)
        return sorted({n for i in likely for n in self.branches[i].values()})

    def _averaged(self, figure: Callable[[int], Number], least: Exact, most: Exact) -> Number:
        """The mean of a figure of each branch, by its number, which is from `least` to `most`."""
        if isinstance(self.choice, LazyMap):  # its source's later values may not matter
            source, branch_of = self.choice.law, dict(self.choice.images)
            known = cache(figure)
            return average(source, branch_of, lambda n: known(branch_of[n]), least, most)
        numbers = range(len(self.branches))
        figures = zip(numbers, map(figure, numbers))
        return total(self.choice.pmf(i) * each for i, each in figures if each != 0)

    def _sf(self, n: int) -> Number:
        return self._averaged(lambda i: self.branches[i].sf(n), ZERO, ONE)

    def _pmf(self, n: int) -> Number:
        return self._averaged(lambda i: self.branches[i].pmf(n), ZERO, ONE)

    def _table(self, last: int) -> Weights:
        """The branches' tables together, since most values of a fine lattice are in none."""
        if precision() is None or isinstance(self.choice, LazyMap):
            return super()._table(last)
        bits = rounded_bits()
        weights: Counter[int] = Counter()
        for i, branch in enumerate(self.branches):
            share = max(rounded_down(with_extra_bits(GUARD, self.choice.pmf, i), bits), 0)
            for n, weight in branch.table(max(last, branch.least)).items(1 << bits):
                weights[min(n, last + 1)] += share * weight
        return Weights.of(((n, weights[n] >> bits) for n in sorted(weights)), 1 << bits)

    def _moment(self, order: int) -> Number:
        moments = [law.moment(order) for law in self.branches]
        bound = Exact(2) ** int(max(0, *map(magnitude, moments)))
        return self._averaged(moments.__getitem__, -bound, bound)

    def _high_moment(self, order: int) -> Number:
        return total(law._high_moment(order) for law in self.branches)

    def _generating(self) -> RationalFunction:
        functions = [law.generating for law in self.branches]
        scale = math.lcm(*(f.scale for f in functions))
        denominator = reduce(least_multiple, (f.polynomials(scale)[1] for f in functions))
        rates = frozenset().union(*(f.rates for f in functions))
        return self._fitted(denominator, scale, max(f.start for f in functions), rates)

    def converges(self, size: Expression) -> bool:
        return all(law.converges(size) for law in self.branches)

    def _mixed(self, formulas: list[Expression]) -> Expression:
        return sympy.Add(*(expression(self.choice.pmf(i)) * f for i, f in enumerate(formulas)))

    def pgf(self, z: Expression) -> Expression:
        return self._mixed([law.pgf(z) for law in self.branches])

    def cdf_formula(self, n: Expression) -> Expression:
        if self.shape.listed:
            return super().cdf_formula(n)
        return self._mixed([law.cdf_formula(n) for law in self.branches])


def mixture(law: Law, branches: Mapping[int, Law]) -> Law:
    """The law of a draw from branches[X]."""
    numbers = {branch: i for i, branch in enumerate(dict.fromkeys(branches.values()))}
    if len(numbers) == 1:
        return next(iter(numbers))
    if law.shape.long_tailed and all(branch.shape.start == branch.shape.end for branch in numbers):
        return mapped(law, tuple((n, branch.least) for n, branch in branches.items()))
    choice = mapped(law, tuple((n, numbers[branch]) for n, branch in branches.items()))
    return Mixture(choice, tuple(numbers))
