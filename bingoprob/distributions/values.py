"""Rational values. A law is over the integers, so a Distribution divides it by one denominator."""

import math
from collections.abc import Iterable
from typing import TypeVar

from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.exact import Exact, reduced
from bingoprob.numbers.numerals import THOUSANDS_POINT, BinaryFloat, tidy
from bingoprob.reading.arguments import read_integer, read_number

Value = int | Exact
K = TypeVar("K")

_DOUBTFUL_DIGITS = 2  # of a float's sure digits, those that the caller's arithmetic may have spoilt


def value_of(n: int, denominator: int) -> Value:
    """A whole value is an int."""
    if n % denominator:
        return reduced(n, denominator)
    return n // denominator


def read_value(value: object, name: str) -> Value:
    """A value of a distribution. A float must be whole, or not look rounded."""
    if type(value) is int or isinstance(value, bool):
        return read_integer(value, name)
    if isinstance(value, str) and THOUSANDS_POINT.fullmatch(tidy(value).strip()):
        return read_integer(value, name)  # which says that it is ambiguous
    number = read_number(value, name, parameter=False)
    if number.denominator == 1:
        return number.numerator
    return read_number(value, name)


def is_flag(value: object) -> bool:
    """Whether it is True or False, Python's or numpy's."""
    return type(value).__name__ in ("bool", "bool_")


def read_result(value: object, name: str) -> Value:
    """What a caller's function returns, where True counts as 1."""
    if is_flag(value):
        return int(bool(value))
    return read_value(value, name)


def read_point(value: object, name: str, denominator: int) -> Value:
    """A value to compare with. A rounded float will do, unless it is too near a value to tell."""
    if binary := BinaryFloat.of(value):
        point = binary.value * denominator
        slack = Exact(1, 10 ** (binary.sure_digits - _DOUBTFUL_DIGITS))
        if math.floor(point * (1 - slack)) == math.floor(point * (1 + slack)):
            return Exact(binary.value) * denominator
    return read_value(value, name) * denominator


def on_lattice(pairs: Iterable[tuple[K, Value]]) -> tuple[tuple[tuple[K, int], ...], int]:
    """The same pairs with whole values, and the denominator that they are over."""
    keys, values = zip(*pairs)
    denominator, numerators = over_one_denominator(values)
    return tuple(zip(keys, numerators)), denominator
