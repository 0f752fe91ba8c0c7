"""Interval arithmetic, so that one formula can give either a rational or proven bounds on it.

A formula works at the present `precision()`. With None it returns an Exact. With a number of bits
it returns Bounds, or an Exact where that is short.

The invariant: a Bounds contains the true value. Every operation rounds its lower end down and its
upper end up, so the precision decides only how wide the result is. A formula that leaves something
out, such as the rest of a series, adds `up_to` a bound on it. `proof.py` turns bounds into digits.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal
from typing import Any

from mpmath import libmp
from mpmath.libmp.libmpf import to_fixed
from mpmath.libmp.libmpi import mpi_add, mpi_div, mpi_mul, mpi_neg, mpi_pow_int

from bingoprob.numbers.exact import ONE, ZERO, Exact, coprime, reduced
from bingoprob.numbers.integers import fast_power, private_context
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import gcd_cost, power_cost, product_cost
from bingoprob.runtime.options import at_precision, precision

# mpmath's raw float, (negative, mantissa, exponent, length): ±mantissa × 2^exponent, where the
# mantissa has `length` bits. So its size is just under 2^(exponent + length).
RawFloat = Any
Interval = tuple[RawFloat, RawFloat]

SHORT = 512  # a rational of up to this many bits is cheaper than its bounds

_ROUGH_BITS = 30  # enough to tell a number's magnitude
_CALL_COST = 4  # the work of one interval operation, apart from its products
_FREE_PRODUCT_BITS = 500  # below this, the products cost little beside the call
_PLAIN_EXPONENT = 300  # a Decimal with a larger exponent is scaled, not written out as a ratio
_WHAT = "proving these digits"


def _enclose(numerator: int, denominator: int, bits: int) -> Interval:
    """The floats of `bits` bits on either side of a ratio."""
    if not numerator:
        return libmp.fzero, libmp.fzero
    # One short division; mpmath would first strip the long operands of their trailing zeros.
    shift = bits + 2 - numerator.bit_length() + denominator.bit_length()
    floor, remainder = divmod(numerator << max(shift, 0), denominator << max(-shift, 0))
    ceiling = floor + 1 if remainder else floor
    return (
        _raw_float(floor, -shift, bits, libmp.round_floor),
        _raw_float(ceiling, -shift, bits, libmp.round_ceiling),
    )


def _raw_float(mantissa: int, exponent: int, bits: int, rounding: str) -> RawFloat:
    # mpmath strips trailing zeros a byte at a time, which takes quadratic time for a short value.
    lowest_bit = mantissa & -mantissa
    zeros = max(lowest_bit.bit_length() - 1, 0)
    return libmp.from_man_exp(mantissa >> zeros, exponent + zeros, bits, rounding)


def _interval(value: Exact, bits: int) -> Interval:
    return _enclose(value.numerator, value.denominator, bits)


def _size(value: Exact) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _charge_products(bits: int, count: int = 1) -> None:
    """A product of two intervals takes up to four products of their ends."""
    cost: float = _CALL_COST
    if bits >= _FREE_PRODUCT_BITS:
        cost += 4 * product_cost(bits, bits)
    charge(count * cost, _WHAT)


@dataclass(slots=True)
class Bounds:
    """A number known to lie in anchor + offset, where the offset is an interval.

    The exact anchor keeps 1/2 - 10^-1000000 apart from 1/2, which no precision in reach could.
    The ends never hold more than `bits` bits: mpmath's addition rounds in the right direction
    only for such operands.
    """

    anchor: Exact
    offset: Interval
    bits: int

    def interval(self) -> Interval:
        """One interval around the value, with the anchor rounded into it."""
        if not self.anchor:
            return self.offset
        ends: Interval = mpi_add(_interval(self.anchor, self.bits), self.offset, self.bits)
        return ends

    def _with_short_anchor(self) -> Bounds:
        if _size(self.anchor) <= SHORT:
            return self
        return Bounds(ZERO, self.interval(), self.bits)

    def __add__(self, other: Number | int) -> Bounds:
        if not isinstance(other, Bounds):
            return Bounds(self.anchor + other, self.offset, self.bits)._with_short_anchor()
        bits = max(self.bits, other.bits)
        charge(_CALL_COST, _WHAT)
        anchor = self.anchor
        if other.anchor:  # most anchors are 0, and even adding 0 to an Exact is slow
            anchor += other.anchor
        return Bounds(anchor, mpi_add(self.offset, other.offset, bits), bits)._with_short_anchor()

    def __radd__(self, other: Exact | int) -> Bounds:
        return self + other

    def __neg__(self) -> Bounds:
        return Bounds(-self.anchor, mpi_neg(self.offset), self.bits)

    def __sub__(self, other: Number | int) -> Bounds:
        return self + -other

    def __rsub__(self, other: Exact | int) -> Bounds:
        return -self + other

    def __mul__(self, other: Number | int) -> Bounds:
        """(anchor + offset) × other = anchor × other + offset × other."""
        if not isinstance(other, Bounds):
            _charge_products(self.bits, 2)
            factor = _enclose(other.numerator, other.denominator, self.bits)
            anchor = self.anchor * other if self.anchor else ZERO
            offset = mpi_mul(self.offset, factor, self.bits)
            return Bounds(anchor, offset, self.bits)._with_short_anchor()
        bits = max(self.bits, other.bits)
        _charge_products(bits)
        product = Bounds(ZERO, mpi_mul(self.offset, other.interval(), bits), bits)
        if self.anchor:
            product += other * self.anchor
        return product

    def __rmul__(self, other: Exact | int) -> Bounds:
        return self * other

    def __pow__(self, exponent: int) -> Bounds:
        bits = self.bits
        _charge_products(bits, exponent.bit_length() // 2 + 1)
        if self.anchor == 1 and offset_magnitude(self) + exponent.bit_length() < -bits // 2:
            # The power is so near 1 that an interval would spend half its bits on saying so.
            # The mean value theorem keeps the anchor: (1 + x)^m = 1 + m x (1 + ξ)^(m - 1), for
            # some ξ between 0 and x.
            x = self - 1
            one_plus_xi = enclosed(1 + up_to(x))
            return 1 + x * exponent * one_plus_xi ** (exponent - 1)
        return Bounds(ZERO, mpi_pow_int(self.interval(), exponent, bits), bits)

    def ends(self, resolution: int) -> tuple[Exact, Exact]:
        """Rationals below and above the value, except that they overstate a minute offset.

        An end within 2^-resolution of the anchor is moved out to that distance, on its own side,
        since it might not fit in memory. The caller must know that the move decides nothing.
        """

        def rational(end: RawFloat) -> Exact:
            negative, mantissa, exponent, length = end
            if mantissa and exponent + length < -resolution:
                mantissa, exponent = 1, -resolution
            reserve(abs(exponent), "a number of this size")
            signed = -int(mantissa) if negative else int(mantissa)
            return self.anchor + coprime(signed << max(exponent, 0), 1 << max(-exponent, 0))

        low, high = self.offset
        return rational(low), rational(high)


Number = Exact | Bounds


def working_bits() -> int:
    """The precision, in a route that gives only bounds."""
    bits = precision()
    assert bits is not None
    return bits


def exactly(formula: Callable[..., Number], *args: Any) -> Exact:
    """A formula's value as a rational, whatever the present precision."""
    value = at_precision(None, formula, *args)
    assert not isinstance(value, Bounds)
    return value


# Making numbers


def enclosed(value: Number, bits: int | None = None) -> Bounds:
    """`value` as Bounds with no anchor. An Exact is rounded to `bits`, or else to the precision."""
    if isinstance(value, Bounds):
        return Bounds(ZERO, value.interval(), value.bits)
    if not bits:
        bits = working_bits()
    return Bounds(ZERO, _interval(value, bits), bits)


def ratio(numerator: int, denominator: int, base: int = 0) -> Number:
    """numerator / denominator. See `reduced` for `base`."""
    if numerator == denominator:
        return ONE
    bits = precision()
    if bits is None or denominator.bit_length() <= SHORT or numerator == 0:
        return reduced(numerator, denominator, base)
    charge(_CALL_COST + 2 * product_cost(denominator.bit_length(), bits), _WHAT)
    return Bounds(ZERO, _enclose(numerator, denominator, bits), bits)


def between(low: int, high: int, denominator: int) -> Bounds:
    """A number from low / denominator to high / denominator."""
    bits = working_bits()
    _charge_products(bits, 2)
    below, _ = _enclose(low, denominator, bits)
    _, above = _enclose(high, denominator, bits)
    return Bounds(ZERO, (below, above), bits)


def between_decimals(low: Decimal, high: Decimal) -> Bounds:
    """A number from low to high."""
    exponent = max((end.adjusted() for end in (low, high) if end), default=0)
    if abs(exponent) > _PLAIN_EXPONENT:
        unrounded = private_context(MAX_PREC)
        near_one = (end.scaleb(-exponent, unrounded) for end in (low, high))
        return between_decimals(*near_one) * power(Exact(10), exponent)
    bits = working_bits()
    _charge_products(bits, 3)
    below, _ = _enclose(*low.as_integer_ratio(), bits)
    _, above = _enclose(*high.as_integer_ratio(), bits)
    return Bounds(ZERO, (below, above), bits)


def up_to(value: Number) -> Bounds:
    """A number somewhere from 0 to `value`, which may be negative."""
    bounds = enclosed(value)
    low, high = bounds.offset
    if libmp.mpf_sign(low) > 0:
        low = libmp.fzero
    if libmp.mpf_sign(high) < 0:
        high = libmp.fzero
    return Bounds(ZERO, (low, high), bounds.bits)


# Arithmetic that turns to bounds where a rational would be long


def power(base: Number, exponent: int) -> Number:
    """base^exponent. The exponent may be negative for an Exact base."""
    if exponent == 0:
        return ONE
    if exponent == 1:
        return base
    if isinstance(base, Bounds):
        return base**exponent
    if exponent < 0:
        return power(1 / base, -exponent)
    if base in (0, 1):
        return base
    bits = precision()
    size = _size(base) * exponent
    if bits is not None and size > SHORT:
        # A power multiplies the base's relative error by its exponent.
        return enclosed(base, bits + exponent.bit_length()) ** exponent
    charge(2 * power_cost(size), "this exact power")
    numerator = int(fast_power(base.numerator, exponent))
    denominator = int(fast_power(base.denominator, exponent))
    return coprime(numerator, denominator)


def reciprocal(value: Number) -> Number | None:
    """1 / value, or None while the bounds do not exclude zero."""
    if not isinstance(value, Bounds):
        return 1 / value
    low, high = value.interval()
    if libmp.mpf_sign(low) * libmp.mpf_sign(high) <= 0:
        return None
    charge(2 * gcd_cost(value.bits), _WHAT)
    return Bounds(ZERO, mpi_div((libmp.fone, libmp.fone), (low, high), value.bits), value.bits)


def total(terms: Iterable[Number]) -> Number:
    """A sum. Pairwise summation lets exact denominators grow late, when few terms are left."""
    parts = list(terms)
    if not parts:
        return ZERO
    charge(2 * len(parts), "this sum")
    while len(parts) > 1:
        if precision() is not None:
            parts = [enclosed_if_long(part) for part in parts]
        sums = [a + b for a, b in zip(parts[::2], parts[1::2])]
        if len(parts) % 2:
            sums.append(parts[-1])
        parts = sums
    return parts[0]


def enclosed_if_long(value: Number) -> Number:
    """Bounds in place of a long rational, if there is a precision."""
    if isinstance(value, Bounds) or _size(value) <= SHORT or precision() is None:
        return value
    return enclosed(value)


# Reading numbers


def magnitude(value: Number) -> float:
    """An integer e with |value| < 2^e, and not far above the least; -inf for zero."""
    return offset_magnitude(enclosed(value, _ROUGH_BITS))


def offset_magnitude(value: Number) -> float:
    """The magnitude of the part of a value that is not its anchor; for an Exact, of all of it."""
    if not isinstance(value, Bounds):
        value = enclosed(value, _ROUGH_BITS)
    sizes = (exponent + length for _, mantissa, exponent, length in value.offset if mantissa)
    return max(sizes, default=-math.inf)


def is_vague(chance: Number) -> bool:
    """Whether a chance is lost in its own error: its bounds differ by more than a factor of 2."""
    if not isinstance(chance, Bounds):
        return False
    low, high = chance.interval()
    return bool(libmp.mpf_lt(libmp.mpf_shift(low, 1), high))


def rounded_down(value: Number, bits: int) -> int:
    """An integer at or below value × 2^bits."""
    low, _ = enclosed(value, bits).offset
    negative, _, exponent, length = low
    if exponent + length < -bits:  # gmpy2 cannot shift by as many places as this might need
        return -1 if negative else 0
    return int(to_fixed(low, bits))
