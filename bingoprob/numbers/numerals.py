"""Numbers as people write them: 0.006, 0,6 %, 3/500, 1 in 200, 6e-3.

A binary float stands for the decimal that was typed, not for its own value. So it is first turned
back into text, and then read like any other numeral.
"""

from __future__ import annotations

import math
import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.integers import from_digits, to_text
from bingoprob.numbers.rounding import to_digits
from bingoprob.runtime.budget import limit_size, refuse
from bingoprob.runtime.options import settings

THOUSANDS_POINT = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # ambiguous where a whole number is expected

_THOUSANDS_COMMA = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # ambiguous anywhere
_PLAIN = re.compile(
    r"(?P<sign>[-+]?) ?(?P<integer>\d*)(?:[.,](?P<fraction>\d*))?(?:e(?P<exponent>[-+]?\d{1,30}))?"
)
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}(?P<separator>[ ,.'’])\d{3}(?:(?P=separator)\d{3})*"
    r"(?:(?!(?P=separator))[.,]\d+)?"
)
_DIVIDED_BY = re.compile(r"[/⁄∕]| in ")
_PER = {"%": 100, "‰": 1000}
_DASHES = dict.fromkeys("−‐‑‒–—", "-")
_INVISIBLE = dict.fromkeys("\ufeff\u200b\u2060\xad")
_PLAIN_CHARACTERS = str.maketrans(_DASHES | _INVISIBLE)

# A short numeral must not stand for an integer of over a million digits, which is slow to build.
_LARGEST_EXPONENT = 1_000_000
_LARGEST_BINARY_EXPONENT = 3 * _LARGEST_EXPONENT

_DOUBLE_BITS = 53
_DOUBLE_DIGITS = 15
_BITS_BY_BYTES = {2: 11, 4: 24, 8: _DOUBLE_BITS}  # the mantissas of numpy's floats
_LONG_DOUBLE_BITS = 64
_LOG10_OF_2 = Fraction(30103, 10**5)
_HALF_ULP = Fraction(1, 2)  # a decimal this near to a float is stored as that float
_FEW_ULPS = 8  # what a few steps of arithmetic leave, as in 0.7 / 100 or 1 - 0.993


def tidy(text: str) -> str:
    """Text with wide characters, odd spaces and dashes made plain, and invisible ones gone."""
    if text.isascii():
        return text
    return "".join(map(_normalized, text)).translate(_PLAIN_CHARACTERS)


def _normalized(character: str) -> str:
    if unicodedata.category(character) == "No":  # the digits of ² or ½ would join those before it
        return character
    return unicodedata.normalize("NFKC", character)


def parse_numeral(text: str, name: str) -> tuple[int, int]:
    """The numerator and the denominator, not reduced, of the number in `text`."""
    numeral = " ".join(tidy(text).lower().split())
    per = 1
    if numeral[-1:] in _PER:
        per = _PER[numeral[-1]]
        numeral = numeral[:-1]
    parts = [part.strip() for part in _DIVIDED_BY.split(numeral, maxsplit=1)]
    if len(parts) == 1:
        numerator, denominator = _parse_decimal(parts[0], text, name)
        return numerator, denominator * per
    dividend, divisor = parts
    if THOUSANDS_POINT.fullmatch(divisor):
        raise ambiguous(name, text, divisor)
    a, b = _parse_decimal(dividend, text, name)
    c, d = _parse_decimal(divisor, text, name)
    if c <= 0:
        raise InputError(f"{name} {short_repr(text)} needs a denominator above 0")
    return a * d, b * c * per  # (a / b) / (c / d)


def _parse_decimal(part: str, text: str, name: str) -> tuple[int, int]:
    """The same for a part with no slash. `text` and `name` serve the errors."""
    if _THOUSANDS_COMMA.fullmatch(part):
        raise ambiguous(name, text, part)
    part = re.sub(r"(?<=\d)_(?=\d)", "", part)
    match = _PLAIN.fullmatch(part)
    if match is None and (grouped := _GROUPED.fullmatch(part)):
        match = _PLAIN.fullmatch(part.replace(grouped["separator"], ""))
    if match is None or not (match["integer"] or match["fraction"]):
        raise InputError(
            f"{name} {short_repr(text)} is not a number: write it like 12, 0.6% or 3/500"
        )
    fields = match.groupdict(default="")
    exponent = int(fields["exponent"]) if fields["exponent"] else 0
    limit = _LARGEST_EXPONENT * settings().effort
    if abs(exponent) > limit:
        refuse(f"{name} {short_repr(text)}", "digits", abs(exponent) / limit)
    coefficient = from_digits(fields["integer"] + fields["fraction"])
    if fields["sign"] == "-":
        coefficient = -coefficient
    exponent -= len(fields["fraction"])
    if exponent >= 0:
        return coefficient * 10**exponent, 1
    return coefficient, 10**-exponent


def ambiguous(name: str, text: str, numeral: str) -> InputError:
    """The error for a `numeral` in the text, such as 1.645 or 10,000, with both of its readings."""
    integer_part, fraction = re.split(r"[.,]", numeral)
    as_thousands = integer_part + fraction
    fraction = fraction.rstrip("0")
    if not fraction:
        as_decimal = integer_part
    elif len(fraction) == 3:
        as_decimal = f"{integer_part}.{fraction}0"  # a fourth place cannot be read as thousands
    else:
        as_decimal = f"{integer_part}.{fraction}"
    before, _, after = " ".join(tidy(text).split()).rpartition(numeral)
    return InputError(
        f"{name} {short_repr(text)} is ambiguous: "
        f"write {before}{as_thousands}{after} or {before}{as_decimal}{after}"
    )


# Binary floats


@dataclass(frozen=True)
class BinaryFloat:
    """A finite float's very value, and the bits in the mantissa of its type."""

    value: Fraction
    bits: int

    @classmethod
    def of(cls, number: Any) -> BinaryFloat | None:
        """From a float of Python, numpy, mpmath or sympy; None for anything else, NaN included."""
        if hasattr(number, "_mpf_"):
            return cls._of_mpf(number)
        is_numpy = hasattr(number, "itemsize") and not hasattr(number, "__index__")
        if not (isinstance(number, float) or is_numpy) or not math.isfinite(number):
            return None
        bits = _DOUBLE_BITS
        if is_numpy:
            bits = _BITS_BY_BYTES.get(number.itemsize, _LONG_DOUBLE_BITS)
        return cls(Fraction(*number.as_integer_ratio()), bits)

    @classmethod
    def _of_mpf(cls, number: Any) -> BinaryFloat | None:
        negative, mantissa, exponent, length = number._mpf_
        if exponent and not mantissa:  # an infinity, or NaN
            return None
        limit_size(abs(exponent), _LARGEST_BINARY_EXPONENT, "a float of this size", "digits")
        size = int(mantissa) * Fraction(2) ** exponent
        # sympy's Float records its precision, and mpmath's mpf does not.
        bits = getattr(number, "_prec", max(length, _DOUBLE_BITS))
        return cls(-size if negative else size, bits)

    @property
    def sure_digits(self) -> int:
        """Any decimal of this many digits survives being stored in the type."""
        return max(math.floor((self.bits - 1) * _LOG10_OF_2), 1)

    def decimal(self, digits: int, ulps: Fraction | int) -> str | None:
        """The nearest decimal of that many digits, if within that many units in the last place."""
        numerator, denominator = self.value.as_integer_ratio()
        coefficient, exponent = to_digits(numerator, denominator, digits)
        leading_bit = numerator.bit_length() - denominator.bit_length()
        ulp = Fraction(2) ** (leading_bit + 1 - self.bits)
        if abs(coefficient * Fraction(10) ** exponent - self.value) > ulps * ulp:
            return None
        return f"{to_text(coefficient)}e{exponent}"

    def short_decimal(self) -> str | None:
        """The short decimal that this is, but for a little arithmetic.

        It has 3/5 of the sure digits at most. The rest must be noughts, which is seldom by chance.
        """
        if self.value.denominator == 1:
            return None
        digits = min(self.sure_digits, _DOUBLE_DIGITS) * 3 // 5
        return self.decimal(max(digits, 1), _FEW_ULPS)


def shortest_text(number: Any) -> str:
    """A number as text. A float is its shortest decimal, or a long whole one its very value."""
    binary = BinaryFloat.of(number)
    if binary is None:
        return str(number)
    digits = binary.sure_digits
    text = binary.decimal(digits, _HALF_ULP)
    if text is None and binary.value.denominator == 1:
        return to_text(binary.value.numerator)
    if isinstance(number, float):
        return float.__repr__(number)  # numpy's subclass would print the name of its type
    if not hasattr(number, "_mpf_"):
        return str(number)
    while text is None:  # an mpf's own text has too few digits
        digits += 1
        text = binary.decimal(digits, _HALF_ULP)
    return text
