"""What a table holds, apart from how it is written: its Content, made of Cells.

A Cell is a label or a number, with the text that shows it. A `Rounding` makes the cell of a number
from its formula, so that each digit shown is proven. A bare 0 or 1 means impossible or certain, and
is never the result of rounding.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from math import isqrt
from typing import Literal, get_args

from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.bounds import magnitude
from bingoprob.numbers.exact import ONE, ZERO, Exact, value_text
from bingoprob.numbers.integers import to_text
from bingoprob.numbers.proof import Formula, fixed, inverse, sign, significant
from bingoprob.reading.arguments import read_choice, read_digits, read_flag
from bingoprob.reading.digits import answer
from bingoprob.runtime.budget import reserve
from bingoprob.runtime.options import at_precision
from bingoprob.stored import Stored

CellValue = int | Exact | Decimal | str | None
Style = Literal["decimal", "percent", "one in"]

_DEFAULT_PLACES = 6
_LEAST_POSITIONAL = -7  # a number below 10 to this power would start with a long run of zeros
_LONGEST_ODDS = 10**30  # "1 in N" changes to scientific notation here
_ROUGH_BITS = 30  # enough to see the size of a number
_CELL_BYTES = 300  # the objects of one cell, apart from its digits


@dataclass(frozen=True)
class Cell(Stored):
    """`unrounded` is another right way to state a rounded quantile: as the value itself."""

    text: str
    value: CellValue
    unrounded: Cell | None = field(default=None, compare=False)

    @classmethod
    def count(cls, number: int | Exact) -> Cell:
        """A value of a distribution, exactly: as a decimal if that ends, and else as a fraction."""
        return cls(value_text(number), number)

    @classmethod
    def label(cls, text: str) -> Cell:
        return cls(text, text)


BLANK = Cell("", None)


@dataclass(frozen=True)
class Content(Stored):
    """`rules` pairs each label with its model. `notes` say what the rows leave out."""

    headers: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    rules: tuple[tuple[str, str], ...]
    rounding: Rounding
    version: str
    notes: tuple[str, ...] = ()
    caption: str | None = None
    recipe: str | None = field(default=None, compare=False)  # as JSON

    def texts(self, escape: Callable[[str], str] = str) -> list[list[str]]:
        """Each cell's text. A number is safe in any format, and `escape` makes a label so."""

        def text(cell: Cell) -> str:
            if isinstance(cell.value, str):
                return escape(cell.text)
            return cell.text

        return [[text(cell) for cell in row] for row in self.rows]

    def text_columns(self) -> set[int]:
        """The positions of the columns that hold a label."""
        positions: set[int] = set()
        for row in self.rows:
            positions.update(i for i, cell in enumerate(row) if isinstance(cell.value, str))
        return positions


@dataclass(frozen=True)
class Rounding(Stored):
    """`places` or `digits`; with neither, exact fractions. `style` is how a chance is written."""

    places: int | None
    digits: int | None
    style: str

    @classmethod
    def read(cls, places: object, digits: object, exact: object, style: object) -> Rounding:
        chosen = [places is not None, digits is not None, read_flag(exact, "exact")]
        if chosen.count(True) > 1:
            raise InputError("choose only one of places, digits and exact")
        if not any(chosen):
            places = _DEFAULT_PLACES
        return cls(
            None if places is None else read_digits(places, "places", 0),
            None if digits is None else read_digits(digits),
            read_choice(style, "style", get_args(Style)),
        )

    @property
    def exact(self) -> bool:
        return self.places is None and self.digits is None

    @property
    def figures(self) -> int:
        """How many places or digits are asked for; 0 for exact fractions."""
        if self.places is not None:
            return self.places
        if self.digits is not None:
            return self.digits
        return 0

    def describe(self) -> str:
        if self.places is not None:
            return f"exact values rounded half-even to {self.places} decimal places"
        if self.digits is not None:
            return f"exact values rounded half-even to {self.digits} significant digits"
        return "exact fractions"

    def options(self) -> dict[str, object]:
        """The arguments that `read` takes to give this."""
        return {
            "places": self.places,
            "digits": self.digits,
            "exact": self.exact,
            "style": self.style,
        }

    def cell_bytes(self) -> int:
        """The memory of a cell, which holds its digits twice: as text and as a value."""
        return _CELL_BYTES + 2 * self.figures

    def reserve_cells(self, cells: int) -> None:
        reserve(cells * self.cell_bytes(), "a table of this size")

    def number(self, formula: Formula) -> Cell:
        """A quantity that is not a chance, such as a mean."""
        if self.places is not None:
            rounded = fixed(formula, self.places)
            return Cell(format(rounded, "f"), rounded)
        if self.digits is not None:
            rounded = significant(formula, self.digits)
            return Cell(decimal_text(rounded), rounded)
        value = answer(formula, None)
        return Cell(str(value), value)

    def quantiles(self, values: Sequence[int | Exact]) -> list[Cell]:
        """A column of a distribution's values: as they are, unless one has too many places."""
        unrounded = [Cell.count(value) for value in values]
        if all(map(self._leaves_unchanged, values)):
            return unrounded
        rounded = [self.number(partial(Exact, value)) for value in values]
        return [replace(cell, unrounded=own) for cell, own in zip(rounded, unrounded)]

    def _leaves_unchanged(self, value: int | Exact) -> bool:
        return isinstance(value, int) or self.number(partial(Exact, value)).value == value

    def std(self, variance: Formula) -> Cell:
        if self.digits is not None:
            rounded = significant(variance, self.digits, root=True)
            return Cell(decimal_text(rounded), rounded)
        if self.places is not None:
            root = _root_to_places(variance, self.places)
        else:
            root = _exact_root(variance)
        return self.number(lambda: root)

    def chance(self, formula: Formula, certainty: Callable[[], Exact | None] | None = None) -> Cell:
        """A probability. `certainty` gives 0 if it is impossible, 1 if certain, and else None."""
        if certainty is None:
            certainty = partial(_certainty, formula)
        known = certainty()
        if self.style == "one in":
            return self._odds(formula, known)
        if self.style == "percent":
            cell = self._share(lambda: formula() * 100, known, out_of=100)
            return Cell(f"{cell.text}%", cell.value)
        return self._share(formula, known, out_of=1)

    def _share(self, formula: Formula, known: Exact | None, out_of: int) -> Cell:
        if known is not None:
            return self._bare(int(known) * out_of)
        return _not_bare(self.number(formula), ("0", str(out_of)))

    def _odds(self, formula: Formula, known: Exact | None) -> Cell:
        if known == 0:
            return Cell("0", None)
        if known == 1:
            cell = self._bare(1)
        else:
            rounding = self
            if self.places is not None and _has_long_odds(formula):
                rounding = Rounding(None, self.places + 1, self.style)
            cell = _not_bare(rounding.number(lambda: inverse(formula)), ("1",))
        return Cell(f"1 in {cell.text}", cell.value)

    def _bare(self, number: int) -> Cell:
        """A whole number with no point, of the same type as the other values in its column."""
        value = Exact(number) if self.exact else Decimal(number)
        return Cell(str(number), value)


def label_text(key: object) -> str:
    """A key of a user's mapping, as a label. Python's `str` refuses a very long int."""
    if type(key) is int:
        return to_text(key)
    return str(key)


def decimal_text(number: Decimal) -> str:
    """Positional notation, unless that needs a long run of zeros or hides the precision."""
    if number.adjusted() >= _LEAST_POSITIONAL and int(number.as_tuple().exponent) <= 0:
        return format(number, "f")
    return format(number, "e")


def _exact_root(variance: Formula) -> Exact:
    square = Exact(answer(variance, None))
    root = Exact(isqrt(square.numerator), isqrt(square.denominator))
    if root * root != square:
        raise InputError(
            f"the std has no exact fraction, since the variance {short_repr(square)} is not a "
            "square",
            mends=[Mend('show "variance", or pass {} in place of exact', "digits", 15)],
        )
    return root


def _root_to_places(square: Formula, places: int) -> Exact:
    """The rounded square leaves two candidates, and the square of their midpoint decides."""
    scale = 10**places
    lower = isqrt(int(Exact(fixed(square, 2 * places)) * scale**2))
    midpoint = Exact(2 * lower + 1, 2 * scale)
    side = sign(lambda: square() - midpoint**2)
    if side > 0 or (side == 0 and lower % 2 == 1):  # a tie goes to the even one
        return Exact(lower + 1, scale)
    return Exact(lower, scale)


def _has_long_odds(chance: Formula) -> bool:
    """Whether the odds are past the longest. Their rough size spares most chances the proof."""
    if magnitude(at_precision(_ROUGH_BITS, inverse, chance)) < _LONGEST_ODDS.bit_length():
        return False
    return sign(lambda: chance() * _LONGEST_ODDS - 1) < 0


def _not_bare(cell: Cell, bare: tuple[str, ...]) -> Cell:
    """A value rounded to no places keeps its point, or it would read as impossible or certain."""
    if cell.text in bare:
        return Cell(f"{cell.text}.", cell.value)
    return cell


def _certainty(chance: Formula) -> Exact | None:
    if sign(chance) == 0:
        return ZERO
    if sign(lambda: chance() - 1) == 0:
        return ONE
    return None
