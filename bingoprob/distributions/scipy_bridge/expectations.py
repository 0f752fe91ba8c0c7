"""scipy's `expect`: a sum in floats, which goes on into a tail until its terms are negligible.

A rare value can still matter, if the function is large there. So the sum is judged by its farthest
terms, and not by the chance that is left out.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bingoprob.distributions.scipy_bridge.in_floats import InFloats
from bingoprob.errors import InputError, short_repr, warn

DEPTHS = (30, 60, 120, 240, 307)  # an endless tail is cut at 10^-depth; floats end at 10^-308
_RARE = 1e-25  # only a value this rare can be next to such a cut
_EDGE = 32  # one in this many terms, at each end, counts as farthest
_NEGLIGIBLE = 2.0**-53  # a part of the sum that no float would show
_CLOSE_ENOUGH = 1e-10  # scipy's own default tolerance: no warning is given within it


def float_expectation(
    floats: InFloats,
    function: Callable[[Any], Any],
    low: float,
    high: float,
    maxcount: int | None,
    tolerance: float | None,
) -> tuple[Any, Any]:
    """The sum of function(x) pmf(x) from low to high, and the sum of pmf(x)."""
    if maxcount is not None and not maxcount >= 1:
        raise InputError(f"maxcount must be at least 1, not {short_repr(maxcount)}")
    least, greatest = floats.support()
    first, last = max(low, least), min(high, greatest)
    is_endless = math.isinf(first) or math.isinf(last)
    for depth in DEPTHS:
        values, chances = map(np.array, floats.terms(low, high, depth))
        kept = _around_the_median(chances, maxcount)
        terms = _results(function, values[kept]) * chances[kept]
        sizes = np.abs(terms)
        edge = np.sum(sizes[_next_to_a_cut(values, chances, kept, first, last)])
        whole = np.sum(sizes)
        if not is_endless or len(terms) < len(values) or not np.isfinite(whole):
            break
        # While every term is 0, the function may be one that starts farther out.
        if whole > 0 and edge <= (tolerance or _NEGLIGIBLE * whole):
            break
    has_diverged = is_endless and not np.isfinite(whole)
    if has_diverged or edge > (tolerance or _CLOSE_ENOUGH * whole):
        warn(
            f"expect(): sum did not converge in {len(terms)} terms, so this result may be far "
            "from the expectation, which may be infinite",
            RuntimeWarning,
        )
    return np.sum(terms), np.sum(chances[kept])


def _around_the_median(chances: Any, maxcount: int | None) -> slice:
    """The run of at most `maxcount` terms that scipy would sum, as it goes out from the median."""
    if maxcount is None or maxcount >= len(chances):
        return slice(0, len(chances))
    count = int(maxcount)
    median = int(np.searchsorted(np.cumsum(chances), np.sum(chances) / 2))
    start = min(max(median - count // 2, 0), len(chances) - count)
    return slice(start, start + count)


def _next_to_a_cut(values: Any, chances: Any, kept: slice, first: float, last: float) -> Any:
    """A mask of the kept terms that are farthest out, at each end where terms are left out."""
    count = kept.stop - kept.start
    if count == 0:
        return np.zeros(0, dtype=bool)
    places = np.arange(count)
    lowest, highest = places <= count // _EDGE, places[::-1] <= count // _EDGE
    rare = chances[kept] < _RARE * np.sum(chances)
    by_count = (lowest & (kept.start > 0)) | (highest & (kept.stop < len(values)))
    by_chance = (lowest & (values[0] > first)) | (highest & (values[-1] < last))
    return by_count | (by_chance & rare)


def _results(function: Callable[[Any], Any], values: Any) -> Any:
    """The function of floats, since 2**x wraps round in silence for an array of integers."""
    with np.errstate(over="ignore"):  # the caller warns of a sum that is not finite
        try:
            return function(values.astype(float))
        except (TypeError, IndexError):  # it needs integers, as x & 1 and prices[x] do
            return function(values)
