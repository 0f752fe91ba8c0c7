"""Binomial coefficients, and the transforms that they make of a list."""

import math
from collections.abc import Sequence
from itertools import pairwise

from sympy import ZZ
from sympy.polys.densetools import dup_shift

from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import gcd_cost, sum_cost

_FREE_FACTORS = 100  # a coefficient with no more factors than this is not worth charging
_LONG_DIVISIONS = (
    3  # `math.comb` divides at each halving, in about the time of so many at full size
)


def choose(n: int, k: int) -> int:
    """The binomial coefficient, charged to the job; 0 outside 0 <= k <= n."""
    if not 0 <= k <= n:
        return 0
    factors = min(k, n - k)
    if factors > _FREE_FACTORS:
        bits = factors * ((n // factors).bit_length() + 2)  # C(n, k) <= (e n / k)^k
        charge(_LONG_DIVISIONS * gcd_cost(bits), "a binomial coefficient")
    return math.comb(n, k)


def binomial_row(n: int) -> list[int]:
    """C(n, 0), ..., C(n, n)."""
    reserve(n * n // 8, "a row of binomial coefficients")
    row = [1]
    for k in range(n):
        row.append(row[-1] * (n - k) // (k + 1))
    return row


def differences(values: Sequence[int]) -> list[int]:
    """The forward differences of order 0, 1, 2, ... at the first value."""
    size = max(map(int.bit_length, values))
    charge(len(values) ** 2 * sum_cost(size) / 2, "this table of differences")
    found = []
    while values:
        found.append(values[0])
        values = [b - a for a, b in pairwise(values)]
    return found


def shifted(coefficients: Sequence[int]) -> list[int]:
    """p(u - 1) from p(u), with the highest degree first: a Taylor shift, by sympy's `dup_shift`."""
    size = max(map(int.bit_length, coefficients))
    charge(len(coefficients) ** 2 * sum_cost(size), "this table of differences")
    return [int(c) for c in dup_shift(list(map(ZZ, coefficients)), ZZ(-1), ZZ)]
