"""A table to and from plain records: a user's own rows, and pandas.

A column holds one type, as the JSON form requires. A Decimal may have been rounded already, so it
never gains zeros, and is never written as certain.
"""

import math
import numbers
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal
from itertools import chain
from typing import Any

from bingoprob.errors import InputError, MissingExtra, short_repr, unknown
from bingoprob.numbers.exact import Exact, as_index, value_text
from bingoprob.numbers.integers import private_context, to_decimal
from bingoprob.reading.arguments import is_list, read_list, read_number
from bingoprob.reading.columns import is_missing
from bingoprob.runtime.budget import reserve
from bingoprob.tables.cells import (
    BLANK,
    Cell,
    CellValue,
    Content,
    Rounding,
    decimal_text,
    label_text,
)

Figure = int | Exact | Decimal
GivenColumns = list[tuple[object, list[object]]]  # each key with its values, as they were given

_EXAMPLE = '[{"cards": 1, "chance": Exact(1, 3)}]'
_POINTER_BYTES = 8


@dataclass(frozen=True)
class Records:
    """Columns by header. `asked` is whether the caller chose the rounding, or left the default."""

    columns: dict[str, list[CellValue]]
    rounding: Rounding
    asked: bool

    @classmethod
    def read(cls, records: object, rounding: Rounding, asked: bool) -> "Records":
        split = _frame_columns if hasattr(records, "iloc") else _dict_columns
        given = split(records)
        cells = sum(len(values) for _, values in given)
        if cells == 0:
            raise InputError(f"records must hold at least one row and column, as in {_EXAMPLE}")
        rounding.reserve_cells(cells)
        columns = {}
        for key, values in given:
            columns[label_text(key)] = [
                _read_value(value, f"{short_repr(key)} in row {row}", asked)
                for row, value in enumerate(values, 1)
            ]
        if len(columns) < len(given):
            raise InputError("two columns have names that read the same: rename one")
        return cls(columns, rounding, asked)

    def rows(self, chances: object) -> list[tuple[Cell, ...]]:
        """The cells. `chances` names the columns that take the style, or is None to guess them."""
        styled = self._chance_columns(chances)
        columns = [self._cells(values, name in styled) for name, values in self.columns.items()]
        return list(zip(*columns))

    def describe(self) -> str:
        """A caption that claims nothing about where the numbers came from."""
        values = chain.from_iterable(self.columns.values())
        if self.rounding.exact or not any(isinstance(value, Decimal) for value in values):
            return f"Cells are {self.rounding.describe()}."
        which = "Shorter decimals" if self.asked else "Decimals"
        return f"{which} are as given, and other cells are {self.rounding.describe()}."

    def _chance_columns(self, named: object) -> list[str]:
        if named is None:
            return [name for name, values in self.columns.items() if _seem_chances(values)]
        if not is_list(named):
            named = [named]
        names = [label_text(key) for key in read_list(named, "chances")]
        for name in names:
            if name not in self.columns:
                raise unknown("column", name, self.columns)
            if not all(0 <= number <= 1 for number in _numbers(self.columns[name])):
                raise InputError(
                    f"the column {short_repr(name)} is in chances, but is not from 0 to 1"
                )
        return names

    def _cells(self, values: list[CellValue], chances: bool) -> list[Cell]:
        types = {type(number) for number in _numbers(values)}
        cells = [self._cell(value, chances, types) for value in values]
        if any(isinstance(value, str) for value in values):  # then its numbers are text too
            return [Cell.label(cell.text) if cell.text else cell for cell in cells]
        return cells

    def _cell(self, value: CellValue, is_chance: bool, types: set[type[Figure]]) -> Cell:
        """`types` are those of the numbers in the value's column."""
        if value is None:
            return BLANK
        if isinstance(value, str):
            return Cell.label(value)
        if is_chance:
            return self._chance(value)
        if isinstance(value, int):
            if types == {int}:
                return Cell.count(value)
            if Exact not in types and not self.asked:
                value = to_decimal(value)
        if isinstance(value, Decimal) and self._keeps(value):
            return Cell(self._decimal_text(value), value)
        exact = Exact(value)
        return self.rounding.number(lambda: exact)

    def _chance(self, chance: Figure) -> Cell:
        if not isinstance(chance, Decimal) or self.rounding.style == "one in":
            return self._exact_chance(Exact(chance))
        written, unit = chance, ""
        if self.rounding.style == "percent":
            written, unit = private_context(MAX_PREC).scaleb(chance, 2), "%"
        if _exponent(written) > 0:  # 50%, and not 5e+1%
            written = to_decimal(int(written))
        if self._keeps(written):
            return Cell(self._decimal_text(written) + unit, written)
        exact = Exact(chance)
        if self.rounding.exact:
            return self._exact_chance(exact)
        return self.rounding.chance(lambda: exact, certainty=lambda: None)

    def _exact_chance(self, chance: Exact) -> Cell:
        return self.rounding.chance(lambda: chance)

    def _keeps(self, number: Decimal) -> bool:
        """Whether a Decimal stays as it is, since the rounding would not shorten it."""
        if self.rounding.places is not None:
            return not self.asked or -_exponent(number) <= self.rounding.places
        if self.rounding.digits is not None:
            return len(number.as_tuple().digits) <= self.rounding.digits
        return False

    def _decimal_text(self, number: Decimal) -> str:
        """A Decimal of just the places asked for is written as the rounded cells beside it are."""
        if self.asked and -_exponent(number) == self.rounding.places:
            return format(number, "f")
        return decimal_text(number)


def _exponent(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def _dict_columns(records: object) -> GivenColumns:
    if not is_list(records):
        raise InputError(f"records must be a list such as {_EXAMPLE}, not {short_repr(records)}")
    rows = read_list(records, "records")
    for place, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(
                f"row {place} must be a dict of cells by header, not {short_repr(row)}"
            )
    keys = dict.fromkeys(chain.from_iterable(rows))
    reserve(_POINTER_BYTES * len(keys) * len(rows), "a table of this size")
    return [(key, [row.get(key) for row in rows]) for key in keys]


def _frame_columns(frame: Any) -> GivenColumns:
    # A Series maps its index to its values. A DataFrame's unnamed integers only number its rows.
    named = any(name is not None for name in frame.index.names)
    if frame.ndim == 1:
        frame = frame.to_frame().reset_index(allow_duplicates=True)
    elif named or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    return [(key, list(column.array)) for key, column in frame.items()]


def _read_value(value: Any, place: str, asked: bool) -> CellValue:
    if isinstance(value, str) or type(value).__name__ in ("bool", "bool_"):
        return str(value)
    if is_missing(value):
        return None
    integer = as_index(value)
    if integer is not None:
        return integer
    if isinstance(value, numbers.Rational):
        return Exact(value)
    if isinstance(value, Decimal) and value.is_finite():
        return value if value else value.copy_abs()  # no -0
    if isinstance(value, numbers.Real) and abs(value) != math.inf:
        return _read_float(value, place, asked)
    raise InputError(f"{place} must be text, a finite number or None, not {short_repr(value)}")


def _read_float(value: object, place: str, asked: bool) -> Figure:
    """As it was typed. pandas makes floats of whole numbers that share a column with a blank."""
    try:
        number = read_number(value, place)
    except InputError:
        raise InputError(
            f"{place} is the float {value}, whose digits may be rounded: give an Exact or a "
            "Decimal, or round it first"
        ) from None
    if number.denominator == 1:
        return number.numerator
    if asked:
        return number
    return Decimal(value_text(number))


def _numbers(values: list[CellValue]) -> list[Figure]:
    return [value for value in values if value is not None and not isinstance(value, str)]


def _seem_chances(values: list[CellValue]) -> bool:
    found = _numbers(values)
    return all(0 <= n <= 1 for n in found) and not all(isinstance(n, int) for n in found)


def to_pandas(table: Content) -> Any:
    try:
        import pandas
    except ImportError:
        raise MissingExtra(
            'to_pandas needs pandas, the "pandas" extra: pip install pandas, or in a checkout '
            'pip install ".[pandas]"'
        ) from None
    text_columns = table.text_columns()
    columns = {}
    for place in range(len(table.headers)):
        cells = [row[place] for row in table.rows]
        values = [cell.value for cell in cells]
        if place in text_columns:
            columns[place] = pandas.Series(values)
        elif _floats_would_misstate(cells):
            # pandas would turn ints beside a blank or a fraction into floats.
            is_whole = all(type(value) is int for value in values)
            columns[place] = pandas.Series(values, dtype=None if is_whole else object)
        else:
            columns[place] = pandas.Series(list(map(_shown_float, cells)), dtype=float)
    return pandas.DataFrame(columns).set_axis(list(table.headers), axis="columns")


def _floats_would_misstate(cells: list[Cell]) -> bool:
    """Whether the column has a whole number, such as a state or a count, that no float equals."""
    return any(type(cell.value) is int and _shown_float(cell) != cell.value for cell in cells)


def _shown_float(cell: Cell) -> float:
    """From the text, since a breakdown's value is its chance in every style."""
    if cell.value is None:
        return math.nan
    numeral = cell.text.removeprefix("1 in ").removesuffix("%").replace(",", "")
    if "/" not in numeral:
        return float(numeral)
    try:
        return float(Exact(numeral))
    except OverflowError:
        return -math.inf if numeral.startswith("-") else math.inf
