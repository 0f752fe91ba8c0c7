"""The work of arithmetic on long integers, in the budget's units of about a microsecond.

The coefficients are rough timings of CPython's integers. They steer plans and refusals, and never
touch a result.
"""

import math

SECOND = 1_000_000
_ASTRONOMICAL = 10**40  # sizes are capped here, so that estimates stay within a float
_LIMB = 30  # bits in one digit of a CPython integer
_KARATSUBA_CUTOFF = 70  # limbs, from which CPython multiplies by Karatsuba's method
_KARATSUBA_EXPONENT = 0.585  # log2(3) - 1


def as_float(size: float) -> float:
    return float(min(size, _ASTRONOMICAL))


def sum_cost(bits: float) -> float:
    """The work of adding integers of this size, or of multiplying one by a small one."""
    return 0.06 + min(bits, _ASTRONOMICAL) / 25_000


def short_division_cost(bits: float) -> float:
    """The work of dividing an integer of this size by a small one."""
    return as_float(bits) / 4000


def product_cost(bits: float, other: float) -> float:
    """The work of multiplying two integers: long multiplication, then Karatsuba's."""
    short, long = sorted((as_float(bits) / _LIMB + 1, as_float(other) / _LIMB + 1))
    passes = short
    if short >= _KARATSUBA_CUTOFF:
        passes = _KARATSUBA_CUTOFF * math.pow(short / _KARATSUBA_CUTOFF, _KARATSUBA_EXPONENT)
    return 0.06 + long * passes / 800


def power_cost(bits: float) -> float:
    """The work of an integer power whose result has this size."""
    return 0.3 + product_cost(bits // 2, bits // 2)


def gcd_cost(bits: float) -> float:
    """The work of a greatest common divisor or a long division."""
    return 0.3 + as_float(bits) / 400 + as_float(bits) ** 2 / 700_000


def decimal_cost(bits: float) -> float:
    """The work of `Decimal(integer)`."""
    return as_float(bits) ** 2 / 600_000
