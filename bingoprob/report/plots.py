"""Figures, drawn by matplotlib. Values are proven to seven digits before they become floats."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from bingoprob.distributions.distribution import AMOUNTS, Distribution
from bingoprob.errors import InputError, MissingExtra, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import NumberLike, read_flag
from bingoprob.report import axes
from bingoprob.report.fits import PowerLaw, read_series
from bingoprob.runtime.budget import job
from bingoprob.tables.summaries import summary
from bingoprob.tables.tabulate import named_measures, read_columns, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PlotStyle = dict[str, Any]
Points = dict[Exact, Exact]

_MEANINGS = {
    "pmf": "chance of exactly",
    "cdf": "chance of at most",
    "sf": "chance of more than",
    "hazard": "chance, if reached, of",
}
_NOT_COUNTS = (*AMOUNTS, "share of the prize")
_VISIBLE = 1e-4  # the ends of a range are cut where every curve is this close to its limit
_DIGITS = 7
_CEILING = 2  # where the margin of a logarithmic axis stops, since no chance is above 1
_LEAST = 1e-280  # below this, the margin of a logarithmic axis would underflow
_FARTHEST = 10**300  # near the end of a float's range

_MOST_TICKS = 40  # more uneven values than this cannot each have a tick
_MOST_BESIDE = 100  # more bars than this are drawn edge to edge and overlaid, not side by side
_MOST_HEIGHTS = 12  # so few bars have their heights written, since a rare prize's is too low to see
_BESIDE_WIDTH = 0.8  # the part of a gap that bars side by side take
_THINNEST = 250  # among uneven values, a bar takes at least one part in this of the axis
_HAIRLINE = 0.5  # points; a thinner bar gets this outline, or it could fall between two pixels

_MOST_LARGE_MARKERS = 40
_WIDE_RANGE = 50  # a trend whose x grows by this factor gets a logarithmic scale
_FIT_STEPS = 100  # a fitted curve is drawn as this many straight pieces


def require_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise MissingExtra(
            'plots need matplotlib, the "plot" extra: pip install matplotlib, or in a checkout '
            'pip install ".[plot]"'
        ) from None


def _require_drawable(coordinates: Iterable[int | Fraction]) -> None:
    if not all(-_FARTHEST < coordinate < _FARTHEST for coordinate in coordinates):
        raise InputError("a plot cannot place a value beyond 1e300: use a table")


def _entry(handle: Any, style: PlotStyle) -> axes.LegendEntry:
    label = style["label"]
    return axes.LegendEntry(handle, str(label) if label else "")


# Distributions


class _Curve(NamedTuple):
    label: str
    chances: list[float]


@job
def plot(
    columns: Distribution | Mapping[Any, Distribution],
    *,
    show: Literal["pmf", "cdf", "sf", "hazard"] = "pmf",
    at: NumberLike | Iterable[NumberLike] | None = None,
    ax: Axes | None = None,
    log: bool = False,
    percent: bool = False,
    xlabel: str | None = None,
    **style: Any,
) -> Axes:
    """Draw the probabilities of distributions, over the rows that `table` would choose.

    A few values that lie far apart, such as prizes of 0, 2 and 10,000, are spaced evenly. It needs
    the "plot" extra.

    Parameters
    ----------
    columns : Distribution or mapping
        One Distribution, or labels mapped to several.
    show : {"pmf", "cdf", "sf", "hazard"}
        "pmf" is drawn as bars, and the others as steps.
    at : list of numbers, optional
        The values to draw, in place of those rows.
    ax : matplotlib Axes, optional
        Where to draw; by default, on a new figure.
    log : bool
        Give the probabilities a logarithmic scale, and keep the rows too flat to see without one.
    percent : bool
        Write the probabilities on the axis as percentages.
    xlabel : str, optional
        The name of the values; by default their ``quantity``, with ", n" if that is a count.
    **style
        Such as ``color`` or ``label``, for matplotlib's ``bar`` or ``plot``.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from bingoprob import BINGO75
    >>> ax = plot(BINGO75.calls("line"), show="cdf", ax=Figure().subplots())
    >>> ax.get_xlabel(), ax.get_ylabel()
    ('calls, n', 'chance of at most n')
    """
    measure = _read_measure(show)
    labelled = read_columns(columns)
    log = read_flag(log, "log")
    percent = read_flag(percent, "percent")
    require_matplotlib()
    exact_values, curves = _curves(labelled, measure, at)
    if log and not any(y > 0 for curve in curves for y in curve.chances):
        raise InputError(f"a logarithmic scale needs a chance above 0, and this {measure} has none")
    values = [n if isinstance(n, int) else float(n) for n in exact_values]
    ax = axes.prepared(ax)
    uneven = axes.is_uneven(values) and (ax.get_xscale() == "linear" or axes.is_spaced_evenly(ax))
    if uneven and len(values) <= _MOST_TICKS and not ax.has_data():
        axes.space_evenly(ax, exact_values)
    if at is None and not (log or ax.get_yscale() == "log" or uneven or measure == "hazard"):
        has_lower_tail = any(column.support()[0] < 0 for column in labelled.values())
        visible = _visible(measure, curves, has_lower_tail)
        values = values[visible]
        curves = [_Curve(label, chances[visible]) for label, chances in curves]
    with axes.styled(style, bars=measure == "pmf") as chosen:
        if measure == "pmf":
            entries = _bars(ax, values, curves, chosen, percent)
        else:
            # A hazard belongs to its value alone, and the others hold until the next.
            drawstyle = "steps-mid" if measure == "hazard" else "steps-post"
            entries = _steps(ax, values, curves, {"drawstyle": drawstyle, **chosen})
    if log:
        ax.set_yscale("log")
    if percent:
        ax.yaxis.set_major_formatter(lambda chance, _: f"{100 * chance:.10g}%")
    whole = all(isinstance(n, int) for n in exact_values)
    if xlabel is None:
        xlabel = _xlabel(ax, labelled.values(), whole)
    axes.name(ax, xlabel, _ylabel(ax, measure, str(xlabel)))
    if ax.get_xscale() == "linear" and whole:
        ax.locator_params(axis="x", integer=True)
    axes.extend_legend(ax, entries)
    return ax


def _read_measure(show: object) -> str:
    measures = named_measures(show)
    if len(measures) != 1:
        raise InputError(f"a plot shows one of {', '.join(_MEANINGS)}, not {short_repr(show)}")
    return measures[0]


def _curves(
    columns: dict[str, Distribution], measure: str, at: Any
) -> tuple[list[Any], list[_Curve]]:
    """The values of `table`'s rows, in order, and each column's chances at them."""
    if at is None:
        for span in summary(columns, show=["0.1%", "99.9%"]).records():  # cheaper than the table
            _require_drawable([span["0.1%"], span["99.9%"]])
    records = table(columns, show=measure, at=at, digits=_DIGITS).records()
    rows = {value: chances for value, *chances in (record.values() for record in records)}
    values = sorted(rows)
    _require_drawable(values)
    curves = []
    for place, label in enumerate(columns):
        curves.append(_Curve(label, [_height(rows[value][place]) for value in values]))
    return values, curves


def _height(chance: Decimal | None) -> float:
    """A hazard past the greatest value is not drawn."""
    if chance is None:
        return math.nan
    height = float(chance)
    return height if height >= _LEAST else 0.0


def _visible(measure: str, curves: list[_Curve], has_lower_tail: bool) -> slice:
    """The points to draw: up to the first that cannot be told from the curves' limits."""
    stop = max(_visible_length(curve.chances, measure == "cdf") for curve in curves)
    if not has_lower_tail:  # a count is drawn from its least value
        return slice(stop)
    from_the_end = max(_visible_length(curve.chances[::-1], measure == "sf") for curve in curves)
    return slice(max(len(curves[0].chances) - from_the_end, 0), stop)


def _visible_length(chances: list[float], tends_to_one: bool) -> int:
    distances = chances
    if tends_to_one:
        distances = [1 - y for y in chances]
    least = _VISIBLE * max(distances)
    last_seen = max((i for i, y in enumerate(distances) if y > least), default=len(chances))
    return last_seen + 2


def _bars(
    ax: Axes, values: list[float], curves: list[_Curve], style: PlotStyle, percent: bool
) -> list[axes.LegendEntry]:
    bar_count = len(values) * len(curves)
    beside = bar_count <= _MOST_BESIDE
    places = axes.places(ax, values)
    width = axes.least_gap(places)
    if axes.is_uneven(places):
        width = max(width, (places[-1] - places[0]) / _THINNEST)
    if beside:
        width *= _BESIDE_WIDTH / len(curves)
    overlaid = bool(ax.containers) or (len(curves) > 1 and not beside)
    entries = []
    for i, curve in enumerate(curves):
        shift = 0.0
        if beside:
            shift = width * (i - (len(curves) - 1) / 2)
        look = {
            "color": axes.next_look(ax).colour,
            "alpha": 0.6 if overlaid else 1,
            "width": width,
            "linewidth": None if "edgecolor" in style else 0,
            "label": curve.label,
            **style,
        }
        if len(values) > _THINNEST and "edgecolor" not in style:
            look["edgecolor"] = look.get("facecolor", look["color"])
            look["linewidth"] = style.get("linewidth", _HAIRLINE)
        centres = [place + shift for place in places]
        if axes.is_spaced_evenly(ax):
            positions, look["width"] = axes.bars_at(ax, centres, look["width"])
            bars = ax.bar(positions, curve.chances, **look)
            if bar_count <= _MOST_HEIGHTS:
                axes.write_heights(ax, centres, curve.chances, percent)
        else:
            bars = ax.bar(centres, curve.chances, **look)
        bars[0].sticky_edges.y.append(_CEILING)
        entries.append(_entry(bars, look))
    return entries


def _steps(
    ax: Axes, values: list[float], curves: list[_Curve], style: PlotStyle
) -> list[axes.LegendEntry]:
    xs = [float(value) for value in values]
    entries = []
    for curve in curves:
        colour, dashes, _ = axes.next_look(ax)
        look = {
            "color": colour,
            "linestyle": dashes,
            "linewidth": 1.4,
            "label": curve.label,
            **style,
        }
        [line] = ax.plot(xs, curve.chances, **look)
        # The axis starts at 0, as for bars, but with no fixed limit that a log scale would keep.
        line.sticky_edges.y.extend([0, _CEILING])
        ax.update_datalim([(xs[0], 0)])
        entries.append(_entry(line, look))
    return entries


def _xlabel(ax: Axes, columns: Iterable[Distribution], whole: bool) -> str:
    quantities = {column.quantity for column in columns}
    quantity = quantities.pop() if len(quantities) == 1 else "value"
    if quantity == "value" and ax.get_xlabel():  # as when data go over their model
        return ax.get_xlabel()
    if whole and quantity not in _NOT_COUNTS:
        return f"{quantity}, n"
    return quantity


def _ylabel(ax: Axes, measure: str, xlabel: str) -> str:
    """Plain "chance" where the Axes hold another measure too."""
    others = tuple(words for other, words in _MEANINGS.items() if other != measure)
    if ax.get_ylabel() == "chance" or ax.get_ylabel().startswith(others):
        return "chance"
    if xlabel.endswith(", n"):
        return f"{_MEANINGS[measure]} n"
    return f"{_MEANINGS[measure]} this value"


# Trends


@job
def plot_trend(
    series: Mapping[Any, Any],
    *,
    fit: PowerLaw | Mapping[Any, PowerLaw] | None = None,
    ax: Axes | None = None,
    xlabel: str = "cards",
    ylabel: str = "mean calls",
    log: bool = False,
    **style: Any,
) -> Axes:
    """Draw y against x, such as the mean call against the cards in a hall.

    A wide range of x gets a logarithmic scale. It needs the "plot" extra.

    Parameters
    ----------
    series : mapping
        x mapped to y, or labels mapped to several such mappings.
    fit : PowerLaw or mapping, optional
        A curve to draw over them, or labels mapped to several.
    ax : matplotlib Axes, optional
        Where to draw; by default, on a new figure.
    xlabel, ylabel : str
        The names of the axes.
    log : bool
        Give y a logarithmic scale.
    **style
        Such as ``color`` or ``marker``, for matplotlib to draw each series with.

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from bingoprob import BINGO90
    >>> means = {cards: BINGO90.calls("row", cards).mean() for cards in (1, 10, 100)}
    >>> plot_trend(means, ax=Figure().subplots()).get_xscale()
    'log'
    """
    data = _read_trends(series)
    fits = _read_fits(fit)
    xs = list(chain.from_iterable(data.values()))
    ys = list(chain.from_iterable(points.values() for points in data.values()))
    _require_drawable(xs + ys)
    log = read_flag(log, "log")
    if log and min(ys) <= 0:
        raise InputError("a logarithmic scale needs every y above 0")
    least, greatest = float(min(xs)), float(max(xs))
    if fits and least <= 0:
        raise InputError("a power law can be drawn only where every x is above 0")
    require_matplotlib()
    ax = axes.prepared(ax)
    with axes.styled(style) as chosen:
        entries = [_trend(ax, label, points, chosen) for label, points in data.items()]
    entries += [_fitted(ax, label, curve, least, greatest) for label, curve in fits.items()]
    if 0 < least * _WIDE_RANGE <= greatest:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:,.10g}")
    if log:
        ax.set_yscale("log")
    axes.name(ax, xlabel, ylabel)
    axes.extend_legend(ax, entries)
    return ax


def _read_trends(series: object) -> dict[str, Points]:
    """Series by label; a lone one has the empty label."""
    if not isinstance(series, Mapping) or not series:
        raise InputError(f"series must map labels to mappings of x to y, not {short_repr(series)}")
    if not any(isinstance(points, Mapping) for points in series.values()):
        return {"": read_series(series, "each series")}
    data = {}
    for label, points in series.items():
        if type(label) is int:
            label = Exact(label)  # which prints at any length
        data[str(label)] = read_series(points, "each series")
    return data


def _read_fits(fit: object) -> Mapping[Any, PowerLaw]:
    if fit is None:
        return {}
    fits: Mapping[Any, Any] = fit if isinstance(fit, Mapping) else {"": fit}
    if not all(isinstance(curve, PowerLaw) for curve in fits.values()):
        raise InputError(f"fit must come from fit_power_law, not {short_repr(fit)}")
    return fits


def _trend(ax: Axes, label: str, points: Points, style: PlotStyle) -> axes.LegendEntry:
    colour, _, marker = axes.next_look(ax)
    look = {
        "color": colour,
        "marker": marker,
        "linewidth": 0.8,
        "markersize": 4 if len(points) <= _MOST_LARGE_MARKERS else 2,
        "label": label,
        **style,
    }
    [line] = ax.plot([float(x) for x in points], [float(y) for y in points.values()], **look)
    return _entry(line, look)


def _fitted(
    ax: Axes, label: object, curve: PowerLaw, least: float, greatest: float
) -> axes.LegendEntry:
    sign = "−" if curve.floor < 0 else "+"
    power = f"{float(curve.scale):.5g} / x^{float(curve.exponent):.4g}"
    text = f"{label} fit: {power} {sign} {abs(float(curve.floor)):.4g}".strip()
    dashes = axes.next_fit_dashes(ax)
    xs = [least * (greatest / least) ** (step / _FIT_STEPS) for step in range(_FIT_STEPS + 1)]
    ys = [float(curve(x)) for x in xs]
    [line] = ax.plot(xs, ys, linewidth=1, color="black", linestyle=dashes, label=text)
    return axes.LegendEntry(line, text)
