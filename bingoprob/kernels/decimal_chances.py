"""Bounds on P(X > n) at thousands of values, from a closed form or from a table.

They are intervals of Decimals, which cost a few microseconds a value where `Bounds` cost a hundred.
The invariant is the same: an interval contains the true chance, however few digits it has.
"""

import decimal
import math
from bisect import bisect_right
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.integers import private_context, to_decimal
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import gcd_cost, product_cost

DecimalInterval = tuple[Decimal, Decimal]

_ZERO, _ONE = Decimal(0), Decimal(1)
IMPOSSIBLE = _ZERO, _ZERO
CERTAIN = _ONE, _ONE

_LEAST_EXPONENT = -(10**17)  # a power below 2 to this might underflow a Decimal
_VALUE_COST = 3  # the work of one value, apart from its arithmetic
_WHAT = "the chances of this many values"


def _product_cost(digits: int) -> float:
    bits = digits * 10 // 3
    return 0.2 + product_cost(bits, bits)


class Intervals:
    """Arithmetic on intervals of numbers that are not negative, with each end rounded outwards."""

    def __init__(self, digits: int) -> None:
        self.digits = digits
        self._down = private_context(digits, decimal.ROUND_FLOOR)
        self._up = private_context(digits, decimal.ROUND_CEILING)
        self._cost = 2 * _product_cost(digits)

    def of(self, number: Fraction) -> DecimalInterval:
        above, below = number.as_integer_ratio()
        return self._down.divide(above, below), self._up.divide(above, below)

    def around(self, rounded: Decimal) -> DecimalInterval:
        """A chance that was rounded to these digits. Only 0 rounds to 0."""
        if rounded == 0:
            return IMPOSSIBLE
        return self._down.next_minus(rounded), self._up.next_plus(rounded)

    def total(self, parts: Sequence[DecimalInterval]) -> DecimalInterval:
        charge(len(parts) * self._cost, _WHAT)
        low = reduce(self._down.add, (low for low, _ in parts), _ZERO)
        high = reduce(self._up.add, (high for _, high in parts), _ZERO)
        return low, high

    def minus(self, a: DecimalInterval, b: DecimalInterval) -> DecimalInterval:
        """A difference that is a chance, and so is not negative."""
        return max(_ZERO, self._down.subtract(a[0], b[1])), self._up.subtract(a[1], b[0])

    def complement(self, a: DecimalInterval) -> DecimalInterval:
        return self.minus(CERTAIN, a)

    def times(self, a: DecimalInterval, b: DecimalInterval) -> DecimalInterval:
        charge(self._cost, _WHAT)
        return self._down.multiply(a[0], b[0]), self._up.multiply(a[1], b[1])

    def over(self, a: DecimalInterval, b: DecimalInterval) -> DecimalInterval:
        """A quotient. Where the divisor may be 0 it must be a chance, and so at most 1."""
        if b[0] == 0:
            return _ZERO, _ONE
        charge(self._cost, _WHAT)
        return self._down.divide(a[0], b[1]), self._up.divide(a[1], b[0])

    def power(self, a: DecimalInterval, exponent: int) -> DecimalInterval:
        if exponent == 0:
            return CERTAIN
        result = a
        for digit in f"{exponent:b}"[1:]:
            result = self.times(result, result)
            if digit == "1":
                result = self.times(result, a)
        return result

    def product_of_lines(
        self, slope: DecimalInterval, chances: Sequence[DecimalInterval]
    ) -> DecimalInterval:
        """∏ (1 + slope × chance), for a slope of one sign that is above -1."""
        charge(2 * len(chances) * self._cost, _WHAT)
        least, greatest = slope
        if greatest < 0:  # a line that falls is lowest at the greater chance
            chances = [(high, low) for low, high in chances]
        lows = [self._down.fma(least, chance, _ONE) for chance, _ in chances]
        highs = [self._up.fma(greatest, chance, _ONE) for _, chance in chances]
        return reduce(self._down.multiply, lows, _ONE), reduce(self._up.multiply, highs, _ONE)


def survival_in_table(
    table: Weights, values: Sequence[int], places: int
) -> dict[int, DecimalInterval]:
    """P(X > n) at each value. A table's weights are too small by at most its loss, in all."""
    one = 10**places
    last = table.denominators[-1]
    charge(len(values) * (_VALUE_COST + 3 * product_cost(last.bit_length(), 4 * places)), _WHAT)
    loss = one - table.running[-1] * one // last
    scaled = private_context(decimal.MAX_PREC).scaleb
    above = {}
    for n in values:
        i = bisect_right(table.values, n)
        high = one - table.running[i] * one // table.denominators[i]
        low = max(high - 1 - loss, 0)  # the division has lost less than 1
        above[n] = scaled(low, -places), scaled(high, -places)
    return above


class _Term(NamedTuple):
    """coefficient × n (n - 1) ... (n - degree + 1) × rate^n."""

    rate: Decimal
    degree: int
    coefficient: Decimal


@cached(4)
def _terms(tail: Tail, digits: int) -> list[_Term]:
    """The terms that last beyond the tail's start, with the slowest to decay first."""
    divide = private_context(digits).divide
    scale = to_decimal(tail.scale)
    terms = []
    for (base, degree), weight in sorted(tail.terms.items(), reverse=True):
        if base > 0:
            denominator = tail.divisor * base**degree * math.factorial(degree)
            charge(10 + gcd_cost(weight.bit_length()) + gcd_cost(denominator.bit_length()), _WHAT)
            coefficient = divide(to_decimal(weight), to_decimal(denominator))
            terms.append(_Term(divide(to_decimal(base), scale), degree, coefficient))
    return terms


class _Powers:
    """Powers of the rates, by squaring, in the present context. They are kept, as gaps recur."""

    def __init__(self, rates: list[Decimal], cost: float) -> None:
        self._known = {0: [_ONE] * len(rates), 1: rates}
        self._cost = cost

    def of_first(self, count: int, exponent: int) -> list[Decimal]:
        """Those of `count` rates at least. The count must never rise from call to call."""
        if exponent not in self._known:
            charge(2 * count * self._cost, _WHAT)
            half = self.of_first(count, exponent // 2)[:count]
            powers = list(map(mul, half, half))
            if exponent % 2:
                powers = list(map(mul, powers, self._known[1]))
            self._known[exponent] = powers
        return self._known[exponent]


def survival_in_tail(tail: Tail, values: Sequence[int], digits: int) -> dict[int, DecimalInterval]:
    """P(X > n) at each of the rising values where the tail's rule holds and can be bounded.

    From one value to the next, each term takes a single multiplication.

    A rounding changes a number by at most half a `unit` of itself. A term at n has met at most
    2n + 1 of them in its coefficient and its power, however the factors were grouped, and
    `degree` + 1 after that. Adding a term or the error, or dropping a term that is negligible, errs
    by under a unit of the sum of all their sizes. So n + degree + 2 + the number of terms bounds
    the units, to first order; twice that covers the higher orders, and the bound's own rounding.
    """
    terms = _terms(tail, digits)
    degrees = [term.degree for term in terms]
    degree = max(degrees)
    other_roundings = degree + 2 + len(terms)
    first = max(tail.start() - tail.origin, degree)
    # Farther out, the roundings would be too many for the first order to lead, or r^n too small.
    last = min(10 ** (digits - 2) - other_roundings, -_LEAST_EXPONENT // tail.scale.bit_length())
    steps = [n - tail.origin for n in values if first <= n - tail.origin <= last]
    if not steps:
        return {}
    above = {}
    with decimal.localcontext(private_context(digits)):
        unit = to_decimal(1, 1 - digits)
        relative_error = 2 * (steps[-1] + other_roundings) * unit
        factor_digits = len(str(steps[-1]))  # of each factor in n (n - 1) ...
        cost = _product_cost(digits)
        powers = _Powers([term.rate for term in terms], cost)
        sizes = [term.coefficient for term in terms]  # each times rate^n
        reached = 0
        for n in steps:
            charge(_VALUE_COST + (3 * len(sizes) + degree) * cost, _WHAT)
            sizes = list(map(mul, sizes, powers.of_first(len(sizes), n - reached)))
            reached = n
            # The first term decays most slowly, so one that is negligible beside it stays so.
            negligible = sizes[0].adjusted() - digits
            while sizes[-1].adjusted() + degrees[len(sizes) - 1] * factor_digits < negligible:
                sizes.pop()
            parts = sizes
            if degree > 0:
                falling = list(accumulate(range(n, n - degree, -1), mul, initial=_ONE))
                parts = [size * falling[d] for size, d in zip(sizes, degrees)]
            total = sum(parts, _ZERO)
            error = relative_error * sum(map(abs, parts))
            above[n + tail.origin] = max(_ZERO, total - error), total + error
    return above
