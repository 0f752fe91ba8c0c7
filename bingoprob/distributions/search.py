"""Quantiles and modes, with every comparison proven."""

from collections.abc import Callable, Iterable
from itertools import count

from bingoprob.arithmetic.exact import Exact
from bingoprob.arithmetic.proof import sign
from bingoprob.distributions.law import Law, Support


def first_true(test: Callable[[int], bool], ends: Support, start: int, step: int = 1) -> int:
    """The least n within `ends` that passes a test which, once passed, stays passed."""
    least, greatest = ends
    failed, passed = least - 1, greatest
    probe = start
    while passed is None or failed + 1 < passed:
        if probe <= failed or (passed is not None and probe >= passed):
            probe = failed + 1 if passed is None else (failed + passed) // 2
            step = 0 if passed is not None else step
        if test(probe):
            passed, probe = probe, probe - step
        else:
            failed, probe = probe, probe + step
        step *= 2
    return passed


def quantile(law: Law, q: Exact) -> int:
    """The least n with cdf(n) >= q, for 0 < q < 1."""

    def reached(n: int) -> bool:
        return sign(lambda bits: law.cdf(n, bits) - q) >= 0

    return first_true(reached, law.support, *law.landmark())


def mode(law: Law) -> int:
    """The least of the likeliest values."""

    def lead(a: int, b: int) -> int:
        return sign(lambda bits: law.pmf(a, bits) - law.pmf(b, bits))

    if law.log_concave():
        return first_true(lambda n: lead(n, n + 1) >= 0, law.support, *law.landmark())

    # A likelier value than the median has at least the median's chance on either side of it.
    best = quantile(law, Exact(1, 2))
    median = best

    def enough_below(n: int) -> bool:
        return sign(lambda bits: law.cdf(n, bits) - law.pmf(median, bits)) >= 0

    if median > law.support[0]:
        best = first_true(enough_below, (law.support[0], median), median - 1, law.landmark()[1])
    for n in _values_after(law, best):
        if lead(n, best) > 0:
            best = n
        if n >= median and sign(lambda bits: law.sf(n, bits) - law.pmf(best, bits)) <= 0:  # noqa: B023
            break
    return best


def _values_after(law: Law, n: int) -> Iterable[int]:
    listed = law.listed_values()
    return count(n + 1) if listed is None else (value for value in listed if value > n)
