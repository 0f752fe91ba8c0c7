"""The JSON form of a table. Every number that is not a count of places is a string.

Each cell is stored twice: its text under "rows", and its value under "values". The reader trusts
neither. It checks that the two agree, and that a number's text holds nothing but a number, since
that text goes into CSV and LaTeX unescaped.
"""

import decimal
import json
import re
from collections import Counter
from dataclasses import asdict, dataclass
from decimal import Decimal
from typing import Any, TypeVar, get_args

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.numbers.integers import from_digits, to_text
from bingoprob.reading.arguments import read_choice
from bingoprob.tables.cells import BLANK, Cell, CellValue, Content, Rounding, Style

T = TypeVar("T")

FORMAT = "bingoprob-table"
FORMAT_VERSION = 1

_NUMERALS = {
    "integer": r"-?[0-9]+",
    "fraction": r"-?[0-9]+(?:/[0-9]+)?",
    "decimal": r"-?[0-9]+(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?",
}
_ENDING_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_BREAKDOWN = ("hits", "P(hits)", "P(win given hits)", "product")
_ODDS = re.compile(r"1 in [0-9]{1,3}(?:,[0-9]{3})*(?:/[0-9]{1,3}(?:,[0-9]{3})*|[.e][0-9e+]+)?")

PAY_SHEET = ("prize", "calls", "amount", "chance", "odds", "return")
_NO_VALUE_ON_A_PAY_SHEET = {"calls": "", "amount": "", "odds": "never"}  # the text, by header


def _kind(column: list[CellValue]) -> str:
    if any(isinstance(value, str) for value in column):
        return "text"
    if any(isinstance(value, Exact) for value in column):
        return "fraction"
    if any(isinstance(value, int) for value in column):
        return "integer"
    return "decimal"


def _stored_value(value: CellValue) -> str | None:
    if value is None:
        return None
    if isinstance(value, Decimal):
        return str(value).lower()
    if isinstance(value, int):
        return to_text(value)
    return str(value)


def to_json(table: Content) -> str:
    kinds = [_kind([row[i].value for row in table.rows]) for i in range(len(table.headers))]
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "library_version": table.version,
        "rules": [{"label": label, "model": model} for label, model in table.rules],
        "rounding": asdict(table.rounding),
        "caption": table.caption,
        "notes": table.notes,
        "columns": [{"name": name, "type": kind} for name, kind in zip(table.headers, kinds)],
        "rows": table.texts(),
        "values": [[_stored_value(cell.value) for cell in row] for row in table.rows],
    }
    if table.recipe is not None:
        document["recipe"] = json.loads(table.recipe)
    entries = [f'  "{key}": {_entry(value)}' for key, value in document.items()]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _entry(value: object) -> str:
    """A list has a line for each item, so that the rows read as rows."""
    if isinstance(value, list) and value:
        items = ",\n    ".join(json.dumps(item) for item in value)
        return f"[\n    {items}\n  ]"
    return json.dumps(value)


def _typed(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(f"{short_repr(value)} should be a {kind.__name__}")
    return value


def _number(text: str, kind: str) -> int | Exact | Decimal:
    if not re.fullmatch(_NUMERALS[kind], text):
        raise ValueError(f"{short_repr(text)} is not a number of the type {kind}")
    if kind == "integer":
        size = from_digits(text.removeprefix("-"))
        return -size if text.startswith("-") else size
    if kind == "fraction":
        return Exact(text)
    with decimal.localcontext(decimal.Context(traps=[])):
        number = Decimal(text)
    if not number.is_finite():
        raise ValueError(f"the exponent of {short_repr(text)} is out of range")
    return number


def _shown_value(text: str, kind: str, style: str) -> CellValue:
    """The number that a cell shows: 25 for "25%", and 4 for "1 in 4"."""
    if kind != "integer" and style == "percent":
        text = text.removesuffix("%")
    if kind != "integer" and style == "one in":
        text = text.removeprefix("1 in ")
    if kind == "fraction" and _ENDING_DECIMAL.fullmatch(text):  # as 1/4 is written 0.25
        return Exact(text)
    return _number(text, kind)


def _rounds_to(chance: Exact, text: str, rounding: Rounding) -> bool:
    # A text too short for its digits is wrong, however long they would take to work out.
    long_enough = chance in (0, 1) or len(text) >= rounding.figures
    return 0 <= chance <= 1 and long_enough and rounding.chance(lambda: chance).text == text


@dataclass(frozen=True)
class _Column:
    """A stored column, which reads each of its cells from a text and a stored value."""

    header: str
    kind: str
    rounding: Rounding
    in_breakdown: bool
    in_pay_sheet: bool

    def read(self, text: Any, stored: Any, strict: bool) -> Cell:
        try:
            return Cell(text, self._value(_typed(text, str), stored))
        except ValueError:
            if strict:
                raise
            # A damaged cell keeps its stored value as text, so that it equals no right cell.
            return Cell(str(text), f"{stored} ")

    def _value(self, text: str, stored: Any) -> CellValue:
        if self.in_pay_sheet:  # it has blanks in its totals, and odds in any style
            if stored is None and text == _NO_VALUE_ON_A_PAY_SHEET.get(self.header):
                return None
            if self.header == "odds" and _ODDS.fullmatch(text):
                text = text.removeprefix("1 in ").replace(",", "")
        if text == BLANK.text and stored is None:
            return None
        value: CellValue
        if self.kind == "text":
            value = text
            agree = text == stored
        elif stored is None:
            value = None
            agree = self._shows_impossible_odds(text)
        else:
            value = _number(_typed(stored, str), self.kind)
            agree = self._shows(text, value, stored)
        if not agree:
            raise ValueError(
                f"the cell {short_repr(text)} contradicts its value {short_repr(stored)}"
            )
        return value

    def _shows_impossible_odds(self, text: str) -> bool:
        holds_odds = self.rounding.style == "one in" and self.kind != "integer"
        return text == "0" and holds_odds and not self.in_breakdown

    def _shows(self, text: str, value: CellValue, stored: str) -> bool:
        if self.in_breakdown and isinstance(value, Exact):  # the chance behind the rounded text
            return _rounds_to(value, text, self.rounding)
        return text == stored or value == _shown_value(text, self.kind, self.rounding.style)


def _read_rounding(stored: dict[str, Any]) -> Rounding:
    """Not `Rounding.read`, whose limits would refuse a table that was made with more effort."""
    places, digits = stored["places"], stored["digits"]
    both = places is not None and digits is not None
    for count, least in ((places, 0), (digits, 1)):
        if count is not None and (_typed(count, int) < least or both):
            raise ValueError(f"{short_repr(stored)} is not a rounding")
    return Rounding(places, digits, read_choice(stored["style"], "style", get_args(Style)))


def _read(document: dict[str, Any], strict: bool) -> Content:
    described = [_typed(column, dict) for column in _typed(document["columns"], list)]
    if not described:
        raise ValueError("it has no columns")
    headers = tuple(_typed(column["name"], str) for column in described)
    kinds = [read_choice(column["type"], "type", [*_NUMERALS, "text"]) for column in described]
    texts = _typed(document["rows"], list)
    values = _typed(document["values"], list)
    if len(texts) != len(values) or any(len(_typed(r, list)) != len(kinds) for r in texts + values):
        raise ValueError("its rows, values and columns differ in length")
    rounding = _read_rounding(_typed(document["rounding"], dict))
    rules = [_typed(rule, dict) for rule in _typed(document["rules"], list)]
    is_breakdown = headers == _BREAKDOWN and bool(rules)  # a user's records have no rules
    columns = [
        _Column(header, kind, rounding, is_breakdown, in_pay_sheet=headers == PAY_SHEET)
        for header, kind in zip(headers, kinds)
    ]
    rows = []
    for row_texts, row_values in zip(texts, values):
        cells = zip(columns, row_texts, row_values)
        rows.append(tuple(column.read(text, stored, strict) for column, text, stored in cells))
    recipe = document.get("recipe")
    return Content(
        headers=headers,
        rows=tuple(rows),
        rules=tuple((_typed(rule["label"], str), _typed(rule["model"], str)) for rule in rules),
        rounding=rounding,
        version=_typed(document["library_version"], str),
        notes=tuple(_typed(note, str) for note in _typed(document["notes"], list)),
        caption=_text_or_none(document["caption"]),
        recipe=None if recipe is None else json.dumps(recipe),
    )


def _text_or_none(value: Any) -> str | None:
    return None if value is None else _typed(value, str)


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader of the file might see the first of two values, while the last is checked."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"this table is damaged: it has the same key twice, {short_repr(key)}")
    return dict(pairs)


def from_json(text: object, strict: bool = True) -> Content:
    """Unless `strict`, a cell that contradicts its value is kept, for `verify` to report."""
    if not isinstance(text, str | bytes):
        raise InputError(f"from_json reads JSON text, not {short_repr(text)}")
    if isinstance(text, str):
        text = text.lstrip("\ufeff")  # a byte order mark, which `json` passes over only in bytes
    try:
        document = json.loads(text, object_pairs_hook=_each_key_once)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f'this JSON is not a table: it lacks "format": "{FORMAT}"')
    version = document.get("format_version")
    if type(version) not in (int, float):
        raise InputError(f"this table is damaged: its format_version is {short_repr(version)}")
    if version != FORMAT_VERSION:
        raise InputError(
            f"this table has format version {short_repr(version)}, and this release reads version "
            f"{FORMAT_VERSION}: upgrade bingoprob"
        )
    try:
        return _read(document, strict)
    except KeyError as error:
        raise InputError(f"this table is damaged: it lacks {error}") from None
    except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"this table is damaged: {error}") from None
