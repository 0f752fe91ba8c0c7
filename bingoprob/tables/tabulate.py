"""Tables of distributions: their columns, their rows, and a note on what the rows leave out."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import Any

from bingoprob.distributions import readings
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.values import Value, read_value, value_of
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.bounds import total
from bingoprob.numbers.exact import ONE, Exact, value_text
from bingoprob.numbers.proof import Formula
from bingoprob.reading.arguments import CountLike, NumberLike, is_list, read_choice, read_list
from bingoprob.recipes.recipe import call
from bingoprob.runtime.budget import afford, job
from bingoprob.runtime.progress import track
from bingoprob.tables.cells import BLANK, Cell, Rounding, Style, label_text
from bingoprob.tables.table import Table, assemble

MEASURES = ("pmf", "cdf", "sf", "hazard")

# Stored recipes rely on the default rows and on the notes, so these four cannot change.
_MOST_ROWS = 2000  # a longer default range is thinned
_THINNED_ROWS = 200  # to at most about this many rows
_TAIL = Exact(1, 1000)  # the chance that a long default range leaves out at an end
NOTE_ROUNDING = Rounding(None, 3, "decimal")

CELL_COST = 25  # the least work of rounding a cell, in microseconds


@job
def table(
    columns: Distribution | Mapping[Any, Distribution],
    *,
    show: str | Iterable[str] = ("pmf", "cdf"),
    at: NumberLike | Iterable[NumberLike] | None = None,
    places: CountLike | None = None,
    digits: CountLike | None = None,
    exact: bool = False,
    style: Style = "decimal",
    caption: str | bool | None = None,
    quantity: str = "n",
) -> Table:
    """A Table of probabilities, with a row for each value.

    The arguments from `places` to `caption` are the **options for cells**. Every call that makes a
    Table takes them. Give at most one of `places`, `digits` and `exact`.

    Parameters
    ----------
    columns : Distribution or mapping
        One Distribution, or labels mapped to several.
    show : str or list of str
        Any of "pmf", "cdf", "sf" and "hazard". A hazard past the greatest value is blank.
    at : number or list of numbers, optional
        The values for the rows. By default they are the support, or if that is long, all but the
        last thousandth of the probability, and a note says what is left out.
    places : int, optional
        Round each cell, by proof, to this many decimal places. The default is 6.
    digits : int, optional
        Round to this many significant digits instead.
    exact : bool
        Write fractions instead.
    style : {"decimal", "percent", "one in"}
        How a probability is written. A bare 0 or 1 means impossible or certain.
    caption : str or bool, optional
        Your own text, or True to state the rules, the rounding and the version.
    quantity : str
        The heading of the first column, such as "calls".

    Returns
    -------
    Table

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> table(BINGO75.calls("line"), at=[20, 30, 40], places=2, style="percent", quantity="call")
    call    pmf     cdf
      20  0.49%   2.29%
      30  1.96%  14.35%
      40  3.75%  44.56%
    """
    labelled = read_columns(columns)
    measures = _read_measures(show)
    rounding = Rounding.read(places, digits, exact, style)
    if at is None:
        values, scattered = _default_rows(labelled.values())
    else:
        values, scattered = _read_rows(at), False
    rows = _rows(values, list(product(labelled.values(), measures)), rounding)
    names = [_header(label, measure) for label, measure in product(labelled, measures)]
    heading = read_quantity(quantity, names)
    rules = {label: column.rules for label, column in labelled.items()}
    notes = _notes(labelled, values, by_default=at is None, scattered=scattered)
    recipes = {label: readings.recipe(column) for label, column in labelled.items()}
    # The default rows depend on every column, so they are listed if one cannot be made again.
    rows_follow = at is None and all(recipes.values())
    listed = None if rows_follow else values
    recipe = call("table", recipes, show=measures, at=listed, quantity=heading)
    return assemble([heading, *names], rows, rules, rounding, caption, notes, recipe)


# Reading the arguments


def read_columns(columns: object) -> dict[str, Distribution]:
    """Distributions by label; a lone one has the empty label."""
    if isinstance(columns, Distribution):
        return {"": columns}
    if not isinstance(columns, Mapping) or not columns:
        raise InputError(
            f"columns must be a Distribution, or map labels to them, not {short_repr(columns)}"
        )
    for label, column in columns.items():
        if not isinstance(column, Distribution):
            raise InputError(
                f"the column {short_repr(label)} must be a Distribution, not {short_repr(column)}"
            )
    labelled = {label_text(label): column for label, column in columns.items()}
    if len(labelled) < len(columns):
        raise InputError("two columns have labels that read the same: rename one")
    return labelled


def read_quantity(quantity: object, others: Collection[str]) -> str:
    """The header of the first column. `records` would lose a column that shared it."""
    if not isinstance(quantity, str) or not quantity.strip():
        raise InputError(f'quantity must be text such as "calls", not {short_repr(quantity)}')
    if quantity in others:
        raise InputError(
            f"quantity {short_repr(quantity)} heads another column: choose another word"
        )
    return quantity


def named_measures(show: object) -> list[str]:
    """The measures in a list, or in text such as "pmf, cdf", without repeats."""
    if isinstance(show, str):
        show = re.findall(r"[^\s,;]+", show)
    measures = [read_choice(name, "measure", MEASURES) for name in read_list(show, "show")]
    return list(dict.fromkeys(measures))


def _read_measures(show: object) -> list[str]:
    measures = named_measures(show)
    if not measures:
        raise InputError(f"show must name at least one of {', '.join(MEASURES)}")
    return measures


def _read_rows(at: object) -> list[Value]:
    if not is_list(at):
        at = [at]
    given = read_list(at, "at")
    if not given:
        raise InputError("at must hold at least one value")
    return [read_value(n, "each value of at") for n in given]


# The default rows


def _default_rows(columns: Collection[Distribution]) -> tuple[list[Value], bool]:
    """The whole support if it is short, or else all but the last thousandth of the chance.

    With the rows comes whether they are scattered: likely values, with others left out between.
    """
    spans = [readings.span(column, _MOST_ROWS, _TAIL) for column in columns]
    first = min(span.first for span in spans)
    last = max(span.last for span in spans)
    unit = min(span.unit for span in spans)

    def on_common_grid(span: readings.Span) -> bool:
        return not span.listed and span.unit == unit and (span.first - first) % unit == 0

    if all(map(on_common_grid, spans)) and last - first < _MOST_ROWS * unit:
        return _grid(first, last, unit), False
    if all(map(_is_short, spans)):
        rows: set[Value] = set()
        for span in spans:
            rows.update(_values_in(span))
        return sorted(rows), any(span.scattered for span in spans)
    start = min(readings.inner_quantile(column, _TAIL) for column in columns)
    step = unit * _round_step((last - start) // (_THINNED_ROWS * unit) + 1)
    start -= (start - first % unit) % step
    return _grid(start, last + step - unit, step), False


def _is_short(span: readings.Span) -> bool:
    return bool(span.listed) or span.last - span.first < _MOST_ROWS * span.unit


def _values_in(span: readings.Span) -> Iterable[Value]:
    if span.listed:
        return span.listed
    return _grid(span.first, span.last, span.unit)


def _round_step(least: int) -> int:
    """The first of 1, 2, 5, 10, 20, 50, ... that is at least `least`."""
    power = 1
    while 5 * power < least:
        power *= 10
    return next(step for step in (power, 2 * power, 5 * power) if step >= least)


def _grid(first: Value, last: Value, step: Value) -> list[Value]:
    points = (first + i * step for i in range((last - first) // step + 1))
    return [value_of(point.numerator, point.denominator) for point in points]


# The cells and the notes


def _header(label: str, measure: str) -> str:
    return f"{label} {measure}" if label else measure


def _rows(
    values: list[Value], columns: list[tuple[Distribution, str]], rounding: Rounding
) -> list[list[Cell]]:
    """The tight loop of a table. Each of `columns` is a Distribution with one measure."""
    afford(CELL_COST * len(values) * len(columns), "a table of this size")
    rounding.reserve_cells(len(values) * len(columns))
    rows = []
    for n in track(values, "rows"):
        chances = [_cell(column, measure, n, rounding) for column, measure in columns]
        rows.append([Cell.count(n), *chances])
    return rows


def _cell(column: Distribution, measure: str, n: Value, rounding: Rounding) -> Cell:
    if measure == "hazard" and n > column.support()[1]:
        return BLANK
    certainty = partial(readings.certainty, column, measure, n)
    return rounding.chance(readings.chance(column, measure, n), certainty)


def _notes(
    columns: Mapping[str, Distribution], rows: list[Value], by_default: bool, scattered: bool
) -> Iterator[str]:
    """The chance of an infinite tail; and of whatever else rows chosen `by_default` leave out."""
    first, last = min(rows), max(rows)
    for label, column in columns.items():
        least, greatest = column.support()
        parts = []
        if least == -math.inf or (by_default and least < first):
            below = _chance_without(readings.chance(column, "cdf", first), column, [first])
            parts.append(f"P(X < {value_text(first)}) = {below.text}")
        if greatest == math.inf or (by_default and greatest > last):
            above = _cell(column, "sf", last, NOTE_ROUNDING)
            parts.append(f"P(X > {value_text(last)}) = {above.text}")
        if scattered:
            others = _chance_without(lambda: ONE, column, rows)
            parts.append(f"P(any other value) = {others.text}")
        if parts:
            prefix = f"{label}: " if label else ""
            yield prefix + ", ".join(parts)


def _chance_without(chance: Formula, column: Distribution, values: list[Value]) -> Cell:
    """An event's chance, less that of some values in it."""
    parts = [readings.chance(column, "pmf", n) for n in values]
    return NOTE_ROUNDING.chance(lambda: chance() - total(part() for part in parts))
