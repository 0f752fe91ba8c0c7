"""Exact: the rational number that queries return.

The invariant: an Exact is in lowest terms, with its sign in the numerator. Inside the package,
`reduced` makes one from any two integers, and `coprime` from two that are known to be so already.
"""

from __future__ import annotations

import decimal
import math
import numbers
import operator
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, overload

import mpmath
import sympy

from bingoprob.display import if_cheap
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.integers import private_context, to_decimal, to_text
from bingoprob.numbers.numerals import parse_numeral, shortest_text
from bingoprob.numbers.rounding import format_ratio
from bingoprob.runtime.budget import charge
from bingoprob.runtime.costs import gcd_cost, power_cost
from bingoprob.stored import stored_as

_REPR_BITS = 200  # about 60 digits; the repr of a longer fraction is a summary
_COUNTED_BITS = 500_000  # the digits of such an integer are counted in a tenth of a second
_TYPESET_DIGITS = 10
_FREE_BITS = 2000  # arithmetic on less than this is not worth charging


if TYPE_CHECKING:
    from bingoprob.numbers.typed_fraction import TypedFraction as _Base
else:
    _Base = Fraction


def _with_decimal(name: str, exact: Exact, other: Decimal) -> object:
    """The operator `name`, as a Decimal that the caller's context rounds, like its own arithmetic.

    The steps before the last have digits to spare. Where even so they must round, ROUND_05UP keeps
    an inexact value off every tie, so that the last step still rounds the right way. A power
    is the exception: it is Decimal's own, of the fraction taken to those spare digits.
    """
    numerator, denominator = map(to_decimal, exact.as_integer_ratio())
    digits = sum(len(part.as_tuple().digits) for part in (numerator, denominator, other))
    wide = private_context(2 * digits + decimal.getcontext().prec, decimal.ROUND_05UP)
    wide.clear_traps()
    if name in ("__pow__", "__rpow__"):
        return getattr(wide.divide(numerator, denominator), name)(other)
    if name in ("__mul__", "__rmul__"):
        return wide.multiply(numerator, other) / denominator
    other_numerator = wide.multiply(other, denominator)  # over the same denominator
    operation = getattr(numerator, name)
    if name in ("__truediv__", "__rtruediv__"):
        return operation(other_numerator)
    with decimal.localcontext(wide):
        result = operation(other_numerator)  # a sum, a difference or a remainder
    return result / denominator


def _operator(name: str) -> Any:
    """Fraction's operator, made to return an Exact wherever it would return a Fraction."""
    inherited: Callable[[Fraction, object], object] = getattr(Fraction, name)

    def apply(self: Exact, other: object) -> object:
        if not isinstance(other, int | Fraction):
            if isinstance(other, Decimal):
                return _with_decimal(name, self, other)
            if isinstance(other, numbers.Rational):  # of sympy or numpy
                other = Exact(other)
        if isinstance(other, Fraction):
            bits = min(self.denominator.bit_length(), other.denominator.bit_length())
            if bits > _FREE_BITS:
                charge(2 * gcd_cost(bits), "exact arithmetic")
        result = inherited(self, other)
        if isinstance(result, Fraction):
            return coprime(result.numerator, result.denominator)
        return result

    apply.__name__ = name
    return apply


def _widened(name: str) -> Any:
    """Fraction's method, kept from multiplying in a numpy integer's 64 bits."""
    inherited = getattr(Fraction, name)

    def apply(self: Exact, other: object) -> object:
        if not isinstance(other, int | Fraction) and isinstance(other, numbers.Integral):
            other = Exact(other)
        return inherited(self, other)

    apply.__name__ = name
    return apply


class Exact(_Base):
    """A `Fraction` that stays `Exact`, and prints, formats and pickles at any size.

    With a float it gives a float, and with a Decimal a Decimal. A power whose exponent is not whole
    is a float too.

    Parameters
    ----------
    numerator : number or str
        A number, or text such as "0.6%" or "3/500".
    denominator : number or str, optional
        What it is divided by.

    Examples
    --------
    >>> red = Exact(18, 37)
    >>> 1 - red, f"{red:.2%}", Exact("0.6%")
    (Exact(19, 37), '48.65%', Exact(3, 500))
    """

    __slots__ = ()
    _numerator: int
    _denominator: int

    def __new__(cls, numerator: object = 0, denominator: object = None) -> Exact:
        a, b = _ratio(numerator)
        if denominator is not None:
            c, d = _ratio(denominator)
            if c == 0:
                raise ZeroDivisionError("an Exact cannot have the denominator 0")
            a, b = a * d, b * c  # (a / b) / (c / d)
        elif isinstance(numerator, Fraction):
            return coprime(a, b)
        if b < 0:
            a, b = -a, -b
        return reduced(a, b)

    if not TYPE_CHECKING:  # `typed_fraction.pyi` has their types
        __add__ = _operator("__add__")
        __radd__ = _operator("__radd__")
        __sub__ = _operator("__sub__")
        __rsub__ = _operator("__rsub__")
        __mul__ = _operator("__mul__")
        __rmul__ = _operator("__rmul__")
        __truediv__ = _operator("__truediv__")
        __rtruediv__ = _operator("__rtruediv__")
        __mod__ = _operator("__mod__")
        __rmod__ = _operator("__rmod__")
        __pow__ = _operator("__pow__")
        __floordiv__ = _widened("__floordiv__")
        __rfloordiv__ = _widened("__rfloordiv__")
        __lt__ = _widened("__lt__")
        __le__ = _widened("__le__")
        __gt__ = _widened("__gt__")
        __ge__ = _widened("__ge__")

        def __rpow__(self, base: Any, modulo: None = None) -> Any:
            if isinstance(base, numbers.Rational):
                return Exact(base) ** self
            if isinstance(base, Decimal):
                return _with_decimal("__rpow__", self, base)
            return super().__rpow__(base)

        def __divmod__(self, other: Any) -> Any:
            return self // other, self % other

        def __rdivmod__(self, other: Any) -> Any:
            return other // self, other % self

    def __neg__(self) -> Exact:
        return coprime(-self._numerator, self._denominator)

    def __pos__(self) -> Exact:
        return self

    def __abs__(self) -> Exact:
        return -self if self._numerator < 0 else self

    @overload
    def __round__(self, ndigits: None = None) -> int: ...
    @overload
    def __round__(self, ndigits: int) -> Exact: ...
    def __round__(self, ndigits: int | None = None) -> int | Exact:
        if ndigits is None:
            return super().__round__()
        return Exact(super().__round__(ndigits))

    def limit_denominator(self, max_denominator: int = 1_000_000) -> Exact:
        """The nearest Exact whose denominator is at most `max_denominator`.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").cdf(30).limit_denominator(10)
        Exact(1, 7)
        """
        return Exact(super().limit_denominator(max_denominator))

    def __str__(self) -> str:
        if self._denominator == 1:
            return to_text(self._numerator)
        return f"{to_text(self._numerator)}/{to_text(self._denominator)}"

    def __repr__(self) -> str:
        if _length(self) <= _REPR_BITS:
            return f"Exact({self._numerator}, {self._denominator})"
        above, below = (len(to_text(abs(part))) for part in self.as_integer_ratio())
        return f"<Exact of about {self:.15g}: {above} digits over {below}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For IPython. Only counting the digits of a vast fraction takes seconds."""
        if _length(self) <= _COUNTED_BITS:
            printer.text(repr(self))
        else:
            about = if_cheap(lambda: f" of about {_decimal_text(self)}")
            printer.text(f"<Exact{about}: {_length(self):,} bits long>")

    def _repr_latex_(self) -> str | None:
        return if_cheap(lambda: f"${_typeset(self)}$") or None

    def __format__(self, specification: str) -> str:
        return format_ratio(self._numerator, self._denominator, specification)

    def __reduce__(self) -> tuple[Any, ...]:
        # The oldest pickle protocols write integers in decimal, which Python limits.
        return _from_hex, (hex(self._numerator), hex(self._denominator))

    def __copy__(self) -> Exact:
        return self

    def __deepcopy__(self, memo: object) -> Exact:
        return self

    def _sympy_(self) -> Any:
        return sympy.Rational.from_coprime_ints(self._numerator, self._denominator)

    def _latex(self, printer: object) -> str:
        if self._denominator == 1:
            return str(self)
        sign = "- " if self < 0 else ""
        numerator, denominator = to_text(abs(self._numerator)), to_text(self._denominator)
        return rf"{sign}\frac{{{numerator}}}{{{denominator}}}"

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        value = mpmath.libmp.from_rational(self._numerator, self._denominator, precision, rounding)
        return mpmath.mp.make_mpf(value)


def _length(value: Exact) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _decimal_text(value: Exact) -> str:
    """Rounding takes a power of ten as long as the value's exponent."""
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    charge(4 * power_cost(abs(exponent)), "showing this number")
    return f"{value:.{_TYPESET_DIGITS}g}"


def _typeset(value: Exact) -> str:
    """The fraction and its decimal in LaTeX; of a long fraction, only the decimal."""
    is_short = _length(value) <= _REPR_BITS
    if is_short and value.denominator == 1:
        return str(value)
    text = _decimal_text(value)
    mantissa, _, exponent = text.partition("e")
    decimal_form = mantissa
    if exponent:
        decimal_form += rf" \times 10^{{{int(exponent)}}}"
    if not is_short:
        return rf"\approx {decimal_form}"
    relation = "=" if Exact(text) == value else r"\approx"
    return rf"\displaystyle {value._latex(None)} {relation} {decimal_form}"


def as_index(value: Any) -> int | None:
    """The integer that anything with `__index__` stands for."""
    try:
        return operator.index(value)
    except TypeError:
        return None


def _ratio(value: object) -> tuple[int, int]:
    """A numerator and a denominator, which need not be in lowest terms."""
    if isinstance(value, numbers.Rational):
        return int(value.numerator), int(value.denominator)
    integer = as_index(value)
    if integer is not None:
        return integer, 1
    if isinstance(value, str | Decimal | numbers.Real):
        return parse_numeral(shortest_text(value), "the value")
    raise InputError(f"{short_repr(value)} is not a number: write it like 12, '0.6%' or '3/500'")


@stored_as("exact")
def _from_hex(numerator: str, denominator: str) -> Exact:
    return coprime(int(numerator, 16), int(denominator, 16))


def coprime(numerator: int, denominator: int) -> Exact:
    """An Exact from a ratio that is in lowest terms, with its sign in the numerator."""
    value = object.__new__(Exact)
    value._numerator, value._denominator = numerator, denominator
    return value


def reduced(numerator: int, denominator: int, base: int = 0) -> Exact:
    """numerator / denominator, for a denominator above 0.

    A small `base` that every prime of the denominator divides spares the gcd of two long numbers.
    """
    if denominator.bit_length() > _FREE_BITS:
        if base and numerator:
            return _reduced_by_base(numerator, denominator, base)
        charge(gcd_cost(min(numerator.bit_length(), denominator.bit_length())), "an exact fraction")
    common = math.gcd(numerator, denominator)
    return coprime(numerator // common, denominator // common)


def _reduced_by_base(numerator: int, denominator: int, base: int) -> Exact:
    """Each gcd here has one short operand.

    Every prime that the two still share divides `base`. Squaring what was just cancelled keeps that
    true, and cancels a high power of a prime in few steps.
    """
    while True:
        common = math.gcd(math.gcd(numerator, base), denominator)
        if common == 1:
            return coprime(numerator, denominator)
        numerator //= common
        denominator //= common
        base = common**2


def value_text(value: int | Exact) -> str:
    """Exactly: as a decimal if that ends, and else as a fraction."""
    if isinstance(value, int):
        return to_text(value)
    places = value.denominator.bit_length()  # no fewer than its factors of 2, or of 5
    if 10**places % value.denominator:
        return str(value)
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


ZERO = coprime(0, 1)
ONE = coprime(1, 1)
