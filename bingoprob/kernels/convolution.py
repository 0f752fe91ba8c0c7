"""Exact products of polynomials whose coefficients are integers, none of them negative.

Long ones use Kronecker substitution (von zur Gathen and Gerhard, "Modern Computer Algebra"): write
the coefficients side by side as one number, multiply two such numbers, and read off the product's.
That is right so long as no coefficient overflows its slot. None exceeds the product of the two
polynomials' totals, so the slots are made wide enough for that.
"""

import decimal
import struct
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import starmap

from bingoprob.numbers.integers import PRINTABLE_DIGITS, private_context
from bingoprob.runtime import routes
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import as_float, product_cost

Coefficients = Mapping[int, int]  # by degree

_PRINTABLE_WIDTH = PRINTABLE_DIGITS // 3  # in bytes, each of which is under 3 digits
_WHAT = "a convolution of this length"


def pack(coefficients: Iterable[int], width: int) -> int:
    """One integer with `width` bytes for each coefficient.

    Adding, shifting and multiplying it does the same to the polynomial, in one C loop.
    """
    return int.from_bytes(b"".join([c.to_bytes(width, "little") for c in coefficients]), "little")


def unpack(packed: int, width: int, count: int) -> list[int]:
    """The first `count` coefficients of a packed polynomial."""
    # Highest first, as `int.from_bytes` reads by default, so that the whole loop runs in C.
    data = packed.to_bytes(max(count * width, (packed.bit_length() + 7) // 8))
    slots = struct.iter_unpack(f"{width}s", memoryview(data)[len(data) - count * width :])
    coefficients = list(starmap(int.from_bytes, slots))
    coefficients.reverse()
    return coefficients


def convolve(left: Coefficients, right: Coefficients, below: int) -> dict[int, int]:
    """The terms of a product whose degrees are under `below`."""
    left, right = _truncated(left, below), _truncated(right, below)
    if not left or not right:
        return {}
    left_bits, right_bits = sum(left.values()).bit_length(), sum(right.values()).bit_length()
    route = _plan(left, right, left_bits, right_bits)
    if route == "termwise":
        return _truncated(_termwise_product(left, right), below)
    a, b = _dense(left), _dense(right)
    first = min(left) + min(right)
    count = min(len(a) + len(b) - 1, below - first)
    multiply = _decimal_product if route == "transform" else _binary_product
    return dict(enumerate(multiply(a, b, left_bits + right_bits, count), first))


def _plan(left: Coefficients, right: Coefficients, left_bits: int, right_bits: int) -> str:
    """The cheapest route, with its work charged. The bits are those of each side's total."""
    width = _slot_bytes(left_bits + right_bits)
    left_slots = max(left) - min(left) + 1
    right_slots = max(right) - min(right) + 1
    slots = left_slots + right_slots
    pairs = len(left) * len(right)
    packed_product = product_cost(8 * width * left_slots, 8 * width * right_slots)
    work = {
        "packed": as_float(slots) / 2 + packed_product,
        "termwise": pairs * (0.15 + product_cost(left_bits, right_bits)),  # gaps cost it nothing
    }
    if width < _PRINTABLE_WIDTH:  # each slot goes through `str` and `int`, in quadratic time
        work["transform"] = as_float(slots) * (0.8 + width / 7 + width**2 / 3000) + 100
    route = routes.cheapest_route(**work)
    charge(work[route], _WHAT)
    reserve(min(pairs, slots) * (100 + 6 * width), _WHAT)
    return route


def _truncated(terms: Coefficients, below: int) -> dict[int, int]:
    return {degree: c for degree, c in terms.items() if degree < below}


def _dense(terms: Coefficients) -> list[int]:
    """Every coefficient from the least degree to the greatest."""
    return [terms.get(degree, 0) for degree in range(min(terms), max(terms) + 1)]


def _slot_bytes(bits: int) -> int:
    return bits // 8 + 1


def _termwise_product(left: Coefficients, right: Coefficients) -> Coefficients:
    product: dict[int, int] = defaultdict(int)
    for i, a in left.items():
        for j, b in right.items():
            product[i + j] += a * b
    return product


def _binary_product(left: list[int], right: list[int], bits: int, count: int) -> list[int]:
    """The first `count` coefficients of a product, where none has over `bits` bits."""
    width = _slot_bytes(bits)
    return unpack(pack(left, width) * pack(right, width), width, count)


def _decimal_product(left: list[int], right: list[int], bits: int, count: int) -> list[int]:
    """The same, with slots of decimal digits.

    `decimal` multiplies long numbers by a number-theoretic transform, in nearly linear time.
    Python's integers have only Karatsuba's method, which is too slow for the longest tables.
    """
    digits = bits * 31 // 100 + 1  # a bit is under 0.31 digits

    def packed(coefficients: list[int]) -> Decimal:
        return Decimal("".join([str(c).zfill(digits) for c in reversed(coefficients)]))

    product = private_context(decimal.MAX_PREC).multiply(packed(left), packed(right))
    text = format(product, "f").zfill(count * digits)
    ends = range(len(text), len(text) - count * digits, -digits)
    return [int(text[end - digits : end]) for end in ends]
