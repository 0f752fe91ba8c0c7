"""Mixtures of binomial laws: how many of many independent trials succeed."""

from dataclasses import dataclass, replace

import sympy

from bingoprob.distributions import plan
from bingoprob.distributions.law import Law, Shape, remembered
from bingoprob.kernels import binomial_sums  # not its Trials: old pickles seek another class here
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import ZERO, reduced
from bingoprob.runtime.options import precision
from bingoprob.runtime.progress import track
from bingoprob.symbolic import signs
from bingoprob.symbolic.expressions import WRITTEN_OUT, Expression, expression, index_symbol, raised

_SHORT_TABLE = 20  # up to this many trials, every count is worth a row
_KEPT_NEIGHBOURS = 8  # enough for the last value at each precision that a proof tries


@dataclass(frozen=True)
class Successes(Law):
    """The number of successes in `count` trials. Every value within `ends` is possible.

    With `together`, only the ends are: the trials succeed all at once or not at all.
    """

    trials: binomial_sums.Trials
    count: int
    ends: tuple[int, int]
    together: bool = False

    def _shape(self) -> Shape:
        if self.together:
            return Shape.of(self.ends)
        shape = Shape(*self.ends, gapless=True, long_tailed=self.count > _SHORT_TABLE)
        if self.trials.is_binomial:
            return replace(shape, log_concave=True, guide=self)
        return shape

    @remembered
    def _pmf(self, n: int) -> Number:
        if not self.possible(n):
            return ZERO
        return self.trials.pmf(n, self.count)

    def _sf(self, n: int) -> Number:
        # Sum from the nearer end, or from a neighbour that is already known.
        known = self._cache("neighbours", _KEPT_NEIGHBOURS)
        before: Number | None = known.get((n - 1, precision()))
        if before is None:
            chance = self._summed(n)
        else:
            chance = before - self._pmf(n)
        known.put((n, precision()), chance)
        return chance

    def _summed(self, n: int) -> Number:
        least, greatest = self.ends
        if self.together:
            return self._pmf(greatest)
        if greatest - n <= n - least:
            return self._among(range(n + 1, greatest + 1))
        return 1 - self._among(range(least, n + 1))

    def _among(self, counts: range) -> Number:
        return total(self._pmf(k) for k in track(plan.affordable(counts), "counts"))

    def _moment(self, order: int) -> Number:
        return from_binomial_moments(order, 0, lambda j: self.trials.binomial_moment(j, self.count))

    def _fractions(self) -> list[tuple[Expression, ...]]:
        """Each binomial law's weight, and its chances of a success and of a failure."""
        mixture = self.trials.whole
        denominators = mixture.divisor, mixture.scale, mixture.scale
        return [tuple(map(expression, map(reduced, term, denominators))) for term in mixture.terms]

    def pgf(self, z: Expression) -> Expression:
        if len(self.trials.whole.terms) > WRITTEN_OUT:
            return super().pgf(z)
        return sympy.Add(*(w * raised(a * z + b, self.count) for w, a, b in self._fractions()))

    def cdf_formula(self, n: Expression) -> Expression:
        if not self.trials.is_binomial:
            return super().cdf_formula(n)
        [(_, success, failure)] = self._fractions()
        m, k = self.count, index_symbol("k", n)
        partial = signs.Sum(signs.binomial(m, k) * success**k * failure ** (m - k), (k, 0, n))
        return sympy.Piecewise((partial, n < m), (1, True))
