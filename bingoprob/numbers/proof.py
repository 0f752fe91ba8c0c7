"""Proven digits and proven comparisons: raise the precision until the bounds leave no doubt.

Rounding never reverses an order. So if both ends of a value's bounds round to one decimal, the
value does too. If they do not, the formula is worked again with twice the bits. This is Ziv's
strategy; see Ziv, "Fast evaluation of elementary mathematical functions with correctly rounded last
bit", ACM TOMS 17 (1991).

Bounds never settle a value that lies exactly on a boundary, such as 0.125 to two digits. Our values
are rational, so the fraction is tried as the precision rises, and that settles every case.
"""

import decimal
import itertools
import math
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import TypeVar

from bingoprob.errors import Mend, TooLarge
from bingoprob.numbers import rounding
from bingoprob.numbers.bounds import (
    Bounds,
    Number,
    enclosed,
    exactly,
    magnitude,
    power,
    reciprocal,
)
from bingoprob.numbers.exact import Exact
from bingoprob.numbers.integers import to_decimal
from bingoprob.numbers.rounding import Rounded
from bingoprob.runtime.budget import attempt, charge, with_mend, work_left
from bingoprob.runtime.costs import SECOND, gcd_cost, product_cost
from bingoprob.runtime.options import at_precision, precision

T = TypeVar("T")
Formula = Callable[[], Number]
Rounder = Callable[[int, int, int], Rounded]  # of a numerator, a denominator and a count of digits

_LEAST_DIGITS = 6  # fewer digits start at the same precision, so that they share cached tables
_GUARD_BITS = 24  # beyond the digits asked for, so that the first try seldom fails

# The fraction may take half the work that the bounds have taken. Each failure makes a tie likelier,
# so after these numbers of doublings it may take at least this much.
_EXACT_TRIALS = {2: SECOND / 200, 5: SECOND / 2, 8: math.inf}

# A value between 2^-this and 2^this is rounded as it stands. Any other is first scaled to near 1,
# since its own digits may not fit in memory.
_PLAIN_MAGNITUDE = 2000

_ADVISED_DIGITS = 15
_PASS_DIGITS = Mend("proven decimals are within the limits: pass {}", "digits", _ADVISED_DIGITS)
_TRY_DIGITS = "proven decimals may cost less, but may be refused too: try {} with a larger effort"


def exact_value(formula: Formula) -> Exact:
    """The fraction, for a caller who could ask for digits instead. A refusal says if that helps."""
    try:
        return exactly(formula)
    except TooLarge as error:
        in_digits = partial(significant, formula, _ADVISED_DIGITS)
        raise with_mend(error, in_digits, _PASS_DIGITS, _TRY_DIGITS) from None


def settle(formula: Formula, judge: Callable[[Number], T | None], digits: int = _LEAST_DIGITS) -> T:
    """The first verdict that `judge` can give on ever tighter values of `formula`."""
    bits = max(digits, _LEAST_DIGITS) * 10 // 3 + _GUARD_BITS  # a digit is under 10/3 bits
    budget = work_left()
    verdict = judge(at_precision(bits, formula))
    doublings = itertools.count(1)
    while verdict is None:
        bits *= 2
        least_trial = _EXACT_TRIALS.get(next(doublings), 0)
        charge(product_cost(bits, bits), "proving these digits")
        verdict = judge(at_precision(bits, formula))
        if verdict is None:
            spent = budget - work_left()
            fraction = attempt(lambda: exactly(formula), max(least_trial, spent / 2))
            if fraction is not None:
                verdict = judge(fraction)
    return verdict


def significant(formula: Formula, digits: int, root: bool = False) -> Decimal:
    """The value, or its square root, rounded half-even to significant digits."""
    return _decimal(settle(formula, lambda value: _significant(value, digits, root), digits))


def fixed(formula: Formula, places: int) -> Decimal:
    """The value rounded half-even to decimal places."""

    def judge(value: Number) -> Rounded | None:
        return _agreed(value, places, rounding.to_places)

    return _decimal(settle(formula, judge, places))


def sign(formula: Formula) -> int:
    """-1, 0 or 1."""

    def judge(value: Number) -> int | None:
        numerators = [end.numerator for end in _ends(value, 0)]
        if min(numerators) > 0:
            return 1
        if max(numerators) < 0:
            return -1
        return None if any(numerators) else 0

    return settle(formula, judge)


def inverse(formula: Formula) -> Number:
    """1 / a value that is not 0, with as many more bits as it takes to show that."""
    bits = precision()
    if bits is None:
        return 1 / exactly(formula)
    return settle(formula, reciprocal, digits=bits * 3 // 10)


def _ends(value: Number, digits: int) -> tuple[Exact, ...]:
    """Rationals that round to `digits` as the ends of the value's bounds do.

    `Bounds.ends` moves a minute offset out to 2^-resolution, and that crosses no boundary of
    rounding. Near an anchor p/q a boundary's denominator is about q × 10^digits at most, or
    q × 100^digits for a square root; so it is the anchor itself, or about 1 / (q² × 100^digits)
    away at least. Near an anchor of 0, `_PLAIN_MAGNITUDE` keeps the value far above the resolution.
    """
    if not isinstance(value, Bounds):
        return (value,)
    resolution = 8 * digits + 2 * value.anchor.denominator.bit_length() + 2 * _PLAIN_MAGNITUDE
    return value.ends(resolution)


def _agreed(value: Number, digits: int, rounder: Rounder) -> Rounded | None:
    """The decimal that both ends round to, or None if they differ."""
    results = set()
    bits = 4 * digits
    for end in _ends(value, digits):
        size = end.denominator.bit_length()
        charge(8 + gcd_cost(min(size, bits)) + product_cost(size, bits), "rounding")
        results.add(rounder(end.numerator, end.denominator, digits))
    return results.pop() if len(results) == 1 else None


def _significant(value: Number, digits: int, root: bool) -> Rounded | None:
    value, shift = _scaled(value)
    if root:
        result = _agreed(value, digits, rounding.root_to_digits)
        shift //= 2
    else:
        result = _agreed(value, digits, rounding.to_digits)
    if result is None:
        return None
    coefficient, exponent = result
    return coefficient, exponent + shift


def _scaled(value: Number) -> tuple[Number, int]:
    """value / 10^shift, of a plain magnitude, and the shift. That is even, for a root's sake."""
    if not isinstance(value, Bounds):
        return value, 0
    size = magnitude(value)
    if size == -math.inf or abs(size) <= _PLAIN_MAGNITUDE:
        return value, 0
    shift = rounding.decimal_exponent(int(size)) // 2 * 2
    return enclosed(value) * at_precision(value.bits, power, Exact(10), -shift), shift


def _decimal(result: Rounded) -> Decimal:
    coefficient, exponent = result
    if abs(exponent) > decimal.MAX_EMAX // 2:
        raise TooLarge("the result's exponent is past what a Decimal holds; choose a smaller job")
    return to_decimal(coefficient, exponent)
