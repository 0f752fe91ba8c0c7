"""Checking and converting the values that callers pass in."""

import numbers
import re
import sys
from collections.abc import Iterable, Mapping, Sized
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any, SupportsIndex

from bingoprob.errors import InputError, NotWhole, TooLarge, short_repr, unknown
from bingoprob.numbers.exact import Exact, as_index, reduced
from bingoprob.numbers.integers import private_context
from bingoprob.numbers.numerals import (
    THOUSANDS_POINT,
    BinaryFloat,
    ambiguous,
    parse_numeral,
    shortest_text,
    tidy,
)
from bingoprob.runtime.budget import limit_size, refuse, size_limit

NumberLike = int | float | str | Fraction | Decimal | SupportsIndex
CountLike = NumberLike  # of which the value must be whole

LARGEST_COUNT = 10**60

_FLOAT_DIGITS = 12  # people type no more, so a longer float came of arithmetic
_MANY_ULPS = 10**4  # what a subtraction of near numbers may leave
_MOST_DIGITS = 1_000_000
_LONGEST_LIST = 1_000_000


class Omitted(int):
    """A default of 0 that differs from a 0 which the caller gave."""


OMITTED = Omitted()


def read_number(value: object, name: str, *, parameter: bool = True) -> Exact:
    """A rational. As a model's `parameter`, a float must not look like a rounded value."""
    if isinstance(value, bool) or not (is_real(value) or isinstance(value, str)):
        raise InputError(
            f"{name} must be a number such as 12, '0.6%' or '3/500', not {short_repr(value)}"
        )
    if isinstance(value, numbers.Rational) or as_index(value) is not None:
        return Exact(value)
    text = shortest_text(value)
    number = reduced(*parse_numeral(text, name))
    binary = BinaryFloat.of(value)
    if not parameter or binary is None:
        return number
    most = min(binary.sure_digits, _FLOAT_DIGITS)
    significant_digits = re.sub(r"\D", "", text.lower().partition("e")[0]).strip("0")
    if len(significant_digits) <= most:
        return number
    short = binary.short_decimal()
    if short is not None:
        return Exact(short)
    readings = [*_likely_meant(number, binary, most), text]
    choice = " or ".join(f'"{reading}"' for reading in readings)
    raise InputError(
        f"{name} {text} is a float of over {most} digits, so it may be rounded: "
        f"write {choice}, in quotes, or pass Exact(x) to take a float x as it stands"
    )


def _likely_meant(number: Exact, binary: BinaryFloat, digits: int) -> list[str]:
    """A simple fraction or a shorter decimal that a long float may stand for, as a hint only."""
    fraction = number.limit_denominator(10 ** (digits // 2))
    agreeing_digits = min(binary.sure_digits, sys.float_info.dig) - 1
    if 0 < abs(fraction - number) * 10**agreeing_digits < abs(number):
        return [str(fraction)]
    near = binary.decimal(digits * 3 // 4, _MANY_ULPS)
    if near is not None:
        return [str(Decimal(near).normalize(private_context(digits)))]
    return []


def is_real(value: object) -> bool:
    return isinstance(value, Decimal | numbers.Real) or as_index(value) is not None


def read_probability(value: object, name: str, *, parameter: bool = True) -> Exact:
    chance = read_number(value, name, parameter=parameter)
    if not 0 <= chance <= 1:
        cause = f"{name} must be a probability from 0 to 1, not {short_repr(value)}"
        if 1 < chance <= 100 and str(value).rstrip()[-1].isdigit():  # not "101%" itself
            cause += f': for a percentage write "{value}%"'
        raise InputError(cause)
    return chance


def read_integer(value: object, name: str) -> int:
    if type(value) is int:
        return value
    wrong = InputError(f"{name} must be a whole number, not {short_repr(value)}")
    if isinstance(value, str):
        text = tidy(value).strip()
        if THOUSANDS_POINT.fullmatch(text):
            raise ambiguous(name, value, text)
        if "%" in text or not re.search(r"\d", text):
            raise wrong
    elif isinstance(value, bool) or not is_real(value):
        raise wrong
    number = read_number(value, name, parameter=False)
    if number.denominator != 1:
        raise NotWhole(wrong.cause)
    return number.numerator


def read_count(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    count = read_integer(value, name)
    if count < least:
        raise InputError(f"{name} must be at least {least}, not {short_repr(count)}")
    if most is not None and count > most:
        raise InputError(f"{name} must be at most {short_repr(most)}, not {short_repr(count)}")
    if count > LARGEST_COUNT:
        refuse(f"{name} = {short_repr(count)}", "digits", LARGEST_COUNT)
    return count


def read_digits(value: object, name: str = "digits", least: int = 1) -> int:
    digits = read_count(value, name, least)
    limit_size(digits, _MOST_DIGITS, f"{name}={short_repr(digits)}", "digits")
    return digits


def read_flag(value: object, name: str) -> bool:
    if type(value).__name__ not in ("bool", "bool_", "int") or value not in (False, True):
        raise InputError(f"{name} must be True or False, not {short_repr(value)}")
    return bool(value)


def plain_words(text: str) -> str:
    """Text in lower case, with hyphens and spare spaces made single spaces."""
    return " ".join(tidy(text).lower().replace("-", " ").replace("_", " ").split())


def read_choice(value: object, name: str, choices: Iterable[str]) -> str:
    names = list(choices)
    if isinstance(value, str) and (words := plain_words(value)) in names:
        return words
    raise unknown(name, value, names)


def is_list(value: object) -> bool:
    if isinstance(value, int | str | bytes) or getattr(value, "ndim", None) == 0:
        return False
    return isinstance(value, Iterable) and not isinstance(value, Mapping)


def read_list(value: Any, name: str) -> list[Any]:
    if not is_list(value):
        raise InputError(f"{name} must be a list, not {short_repr(value)}")
    # A data frame would iterate over its column labels.
    rows = value.to_numpy() if hasattr(value, "to_numpy") else value
    what = f"the list of {name}"
    if isinstance(rows, range):  # `len` fails on a very long one
        limit_size((rows.stop - rows.start) // rows.step, _LONGEST_LIST, what, "entries")
    elif isinstance(rows, Sized):
        limit_size(len(rows), _LONGEST_LIST, what, "entries")
    most = size_limit(_LONGEST_LIST)
    entries = list(islice(rows, most + 1))
    if len(entries) > most:
        raise TooLarge(
            f"{what} has over {most:,} entries, and may never end: give a list if it does"
        )
    return entries


def require_function(value: object, name: str) -> None:
    if not callable(value):
        raise InputError(
            f"{name} must be a function such as lambda n: n > 9, not {short_repr(value)}"
        )
