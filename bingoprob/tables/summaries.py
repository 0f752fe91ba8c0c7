"""Tables of means, spreads and quantiles."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from bingoprob.distributions import readings
from bingoprob.distributions.distribution import Distribution
from bingoprob.errors import InputError
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    is_list,
    read_choice,
    read_list,
    read_probability,
)
from bingoprob.recipes.recipe import call
from bingoprob.runtime.budget import job
from bingoprob.runtime.progress import track
from bingoprob.tables.cells import Cell, Rounding, Style
from bingoprob.tables.table import Table, assemble
from bingoprob.tables.tabulate import read_columns, read_quantity

Statistic = Callable[[Iterable[Distribution], Rounding], list[Cell]]  # it makes one column


def _means(rows: Iterable[Distribution], rounding: Rounding) -> list[Cell]:
    return [rounding.number(readings.moment(row, 1)) for row in rows]


def _variances(rows: Iterable[Distribution], rounding: Rounding) -> list[Cell]:
    return [rounding.number(readings.variance(row)) for row in rows]


def _stds(rows: Iterable[Distribution], rounding: Rounding) -> list[Cell]:
    return [rounding.std(readings.variance(row)) for row in rows]


def _modes(rows: Iterable[Distribution], rounding: Rounding) -> list[Cell]:
    return rounding.quantiles([row.mode() for row in rows])


def _quantiles(q: NumberLike, rows: Iterable[Distribution], rounding: Rounding) -> list[Cell]:
    values: list[Any] = [row.quantile(q) for row in rows]
    if math.inf in values:
        raise InputError('an infinite support has no 100% point: ask for one such as "99.9%"')
    if -math.inf in values:
        raise InputError(
            'a support with no least value has no 0% point: ask for one such as "0.1%"'
        )
    return rounding.quantiles(values)


_STATISTICS: dict[str, Statistic] = {
    "mean": _means,
    "variance": _variances,
    "std": _stds,
    "median": partial(_quantiles, "1/2"),
    "mode": _modes,
}
# A comma between digits, or a space before "%", belongs to its number, but not in 0.05,0.95.
_NAME = r"(?:[^\s,;]|(?<=\d),(?=\d)(?!\d+\.)|\s(?=%))+"


@job
def summary(
    columns: Distribution | Mapping[Any, Distribution],
    *,
    show: NumberLike | Iterable[NumberLike] = ("mean", "std", "median"),
    places: CountLike | None = None,
    digits: CountLike | None = None,
    exact: bool = False,
    style: Style = "decimal",
    caption: str | bool | None = None,
    quantity: str = "label",
) -> Table:
    """A Table of statistics, with a row for each label.

    Parameters
    ----------
    columns : Distribution or mapping
        Labels mapped to Distributions. A lone Distribution gives one row with no label.
    show : str or list
        Any of "mean", "variance", "std", "median", "mode", and quantiles such as "95%".
    places, digits, exact, style, caption
        The options for cells: see `table`. With `exact`, a std that is not rational is refused.
        Quantiles and modes are rounded only if one in their column has more places than are asked
        for. `style` changes no cell here, since none is a probability.
    quantity : str
        The heading of the labels, such as "cards".

    Returns
    -------
    Table

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> calls = {win: BINGO75.calls(win) for win in ("line", "blackout")}
    >>> summary(calls, show=["mean", "std", "95%"], places=2, quantity="win")
    win        mean   std  95%
    line      41.37  9.85   57
    blackout  72.96  2.39   75
    """
    labelled = read_columns(columns)
    statistics = _read_statistics(show)
    rounding = Rounding.read(places, digits, exact, style)
    rounding.reserve_cells(len(labelled) * len(statistics))
    heading = read_quantity(quantity, statistics)
    cells: dict[str, list[Cell]] = {}
    if any(labelled):
        cells[heading] = [Cell.label(label) for label in labelled]
    for name, statistic in statistics.items():
        cells[name] = statistic(track(labelled.values(), name), rounding)
    rules = {label: column.rules for label, column in labelled.items()}
    recipes = {label: readings.recipe(column) for label, column in labelled.items()}
    recipe = call("summary", recipes, show=[*statistics], quantity=heading)
    return assemble(list(cells), zip(*cells.values()), rules, rounding, caption, (), recipe)


def named_statistics(text: str) -> list[str]:
    """The names in text such as "mean, 99.5%"."""
    return re.findall(_NAME, text)


def _read_statistics(show: Any) -> dict[str, Statistic]:
    """The function that makes each column, by its header."""
    if isinstance(show, str):
        names = named_statistics(show)
    elif is_list(show):
        names = read_list(show, "show")
    else:
        names = [show]
    statistics: dict[str, Statistic] = {}
    for name in names:
        if isinstance(name, str) and not re.search(r"\d", name):
            word = read_choice(name, "statistic", _STATISTICS)
            statistics[word] = _STATISTICS[word]
        else:
            q = read_probability(name, "each quantile in show", parameter=False)
            statistics[str(name).strip()] = partial(_quantiles, q)
    if not statistics:
        raise InputError(f'show must name one of {", ".join(_STATISTICS)}, or a quantile like "5%"')
    return statistics
