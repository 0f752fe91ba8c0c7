"""A law as one of scipy's discrete distributions. Only `to_scipy` imports this, and so numpy.

scipy's public methods check and broadcast their arguments, and pass those inside the support to
the private ones here. Its defaults for these would sum the pmf, which loses a far tail.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import rv_discrete

from bingoprob.distributions.scipy_bridge.expectations import DEPTHS, float_expectation
from bingoprob.distributions.scipy_bridge.in_floats import InFloats
from bingoprob.stored import Function

_LEAST_UNIFORM = 2.0**-54  # stands in for a uniform draw of 0, which has no quantile
_INT64_END = 2.0**63


def _for_each(function: Callable[[list[float]], Sequence[float]], points: Any) -> Any:
    """Apply a function of a rising list to an array of any shape, once for each distinct entry."""
    points = np.asarray(points, dtype=float)
    if points.size == 0:
        return points
    distinct, places = np.unique(points, return_inverse=True)
    return np.array(function(distinct.tolist()), dtype=float)[places].reshape(points.shape)


class Discrete(rv_discrete):  # type: ignore[misc]
    """A distribution of bingoprob, in floats."""

    def __new__(cls, floats: InFloats, seed: Any = None) -> Any:
        return super().__new__(cls)

    def __init__(self, floats: InFloats, seed: Any = None) -> None:
        self._floats = floats
        least, greatest = floats.support()
        super().__init__(a=least, b=greatest, name="bingoprob", seed=seed)

    def _updated_ctor_param(self) -> dict[str, Any]:
        """Freezing makes a copy from these."""
        return {"floats": self._floats, "seed": self._ctor_param["seed"]}

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self._floats.law, self._floats.denominator
        return Function("scipy distribution"), arguments, {"_random_state": self._random_state}

    # Chances

    def _nonzero(self, k: Any) -> Any:
        """scipy would give no chance to a value that is not whole."""
        return np.isfinite(k)

    def _pmf(self, k: Any) -> Any:
        return _for_each(partial(self._floats.chances, "pmf"), k)

    def _cdf(self, k: Any) -> Any:
        return _for_each(partial(self._floats.chances, "cdf"), k)

    def _sf(self, k: Any) -> Any:
        return _for_each(partial(self._floats.chances, "sf"), k)

    def _logpmf(self, k: Any) -> Any:
        return _for_each(partial(self._floats.logarithms, "pmf"), k)

    def _logcdf(self, k: Any) -> Any:
        return self._logarithm("cdf", k, self._sf(k))

    def _logsf(self, k: Any) -> Any:
        return self._logarithm("sf", k, self._cdf(k))

    def _logarithm(self, measure: str, k: Any, complement: Any) -> Any:
        """The logarithm of a chance near 1 comes from its complement, which keeps more digits."""
        small = complement > 0.5
        result = np.log1p(-np.where(small, 0, complement))
        result[small] = _for_each(partial(self._floats.logarithms, measure), k[small])
        return result

    # Quantiles and samples

    def _ppf(self, q: Any) -> Any:
        return _for_each(self._floats.lower_quantiles, q)

    def _isf(self, q: Any) -> Any:
        return _for_each(self._floats.upper_quantiles, q)

    def _rvs(self, size: Any = None, random_state: Any = None) -> Any:
        """Inverse transform sampling, from the caller's generator or else scipy's."""
        return self._ppf(np.maximum(random_state.uniform(size=size), _LEAST_UNIFORM))

    def rvs(self, *args: Any, **options: Any) -> Any:
        """Random values: integers if every value is one, and otherwise floats."""
        # `rv_discrete` would cut 0.25 down to 0.
        values = super(rv_discrete, self).rvs(*args, **options)
        if self._floats.denominator > 1 or np.any(np.abs(values) >= _INT64_END):
            return values
        if np.ndim(values) == 0:
            return int(values)
        return values.astype(np.int64)

    # Moments and sums

    def _stats(self, moments: str = "mv") -> tuple[float | None, ...]:
        floats = self._floats
        mean = variance = skewness = excess_kurtosis = None
        if "m" in moments:
            mean = floats.moment(1)
        if "v" in moments:
            variance = floats.variance()
        if "s" in moments:
            skewness = floats.standardized_moment(3)
        if "k" in moments:
            excess_kurtosis = floats.standardized_moment(4, less=3)
        return mean, variance, skewness, excess_kurtosis

    def _munp(self, n: int) -> float:
        return self._floats.moment(int(n))

    def moment(self, order: Any, *args: Any, **options: Any) -> Any:
        """A raw moment. scipy would rebuild the first four from the rounded central ones."""
        if args or options or order not in (1, 2, 3, 4):
            return super().moment(order, *args, **options)
        return np.float64(self._munp(order))

    def _entropy(self) -> float:
        _, chances = self._floats.terms(-math.inf, math.inf, DEPTHS[0])
        return math.fsum(-chance * math.log(chance) for chance in chances)

    def expect(
        self,
        func: Callable[[Any], Any] | None = None,
        args: Any = (),
        loc: float = 0,
        lb: float | None = None,
        ub: float | None = None,
        conditional: bool = False,
        maxcount: int | None = None,
        tolerance: float | None = None,
        chunksize: int | None = None,
    ) -> Any:
        """E[func(X)] from `lb` to `ub`. scipy's own sum would stop at the first gap in the values.

        This one has at most `maxcount` terms, and ends once its farthest terms add up to less than
        `tolerance`. By default it goes on for as long as they matter. `chunksize` changes nothing.
        """
        low = -math.inf if lb is None else float(lb) - loc
        high = math.inf if ub is None else float(ub) - loc

        def function(values: Any) -> Any:
            if func is None:
                return values + loc
            return func(values + loc)

        total, chance = float_expectation(self._floats, function, low, high, maxcount, tolerance)
        if conditional:
            return total / chance
        return total
