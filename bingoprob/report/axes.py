"""The Axes under a plot: their look, their labels, their legend and the spacing of their values.

matplotlib is optional, so each function imports what it needs of it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact, value_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which stay apart for colour-blind readers; dashes and marks do in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
_MARKERS = "os^Dv<"

_NARROW_LEGEND = 0.4  # of the figure's width: outside the Axes, a wider legend goes above them
_SPARSE = 3  # values are uneven if their bars would cover less than one part in this of the axis
_LEVEL_TICK_CHARACTERS = 70  # ticks whose labels take more than this are turned upright


# The look


def prepared(ax: Axes | None) -> Axes:
    from matplotlib.axes import Axes

    if ax is not None and not isinstance(ax, Axes):
        raise InputError(f"ax must be a matplotlib Axes, not {short_repr(ax)}")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=(6.4, 4), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="0.9", linewidth=0.6)
    ax.set_axisbelow(True)
    return ax


def _uses(ax: Axes) -> list[int]:
    """How many series on the Axes have each of our colours."""
    from matplotlib.colors import to_hex
    from matplotlib.container import BarContainer

    used = [to_hex(line.get_color()) for line in ax.lines]
    for bars in ax.containers:
        if isinstance(bars, BarContainer) and bars:
            used.append(to_hex(bars[0].get_facecolor()))
    return [used.count(colour) for colour in _COLOURS]


class Look(NamedTuple):
    colour: str
    dashes: Any
    marker: str


def next_look(ax: Axes) -> Look:
    """The least used colour, with its dashes and its marker."""
    uses = _uses(ax)
    place = uses.index(min(uses))
    turn = place + min(uses) * len(_COLOURS)
    return Look(_COLOURS[place], _DASHES[turn % len(_DASHES)], _MARKERS[turn % len(_MARKERS)])


def next_fit_dashes(ax: Axes) -> Any:
    """Fits are all black, the last colour."""
    return _DASHES[(_uses(ax)[-1] + 1) % len(_DASHES)]


@contextmanager
def styled(style: Mapping[str, Any], bars: bool = False) -> Iterator[dict[str, Any]]:
    """The user's options by their full names, so that `lw` overrides our `linewidth`."""
    from matplotlib.cbook import normalize_kwargs
    from matplotlib.lines import Line2D
    from matplotlib.patches import Rectangle

    try:
        yield normalize_kwargs(dict(style), Rectangle if bars else Line2D)
    except (AttributeError, TypeError, ValueError) as error:
        if not style:
            raise
        raise InputError(f"matplotlib refuses the style {short_repr(style)}: {error}") from None


def name(ax: Axes, xlabel: object, ylabel: object) -> None:
    for axis, label in ((ax.xaxis, xlabel), (ax.yaxis, ylabel)):
        text = "" if label is None else str(label)
        # The setting outlives the text, and the user may put mathematics here later.
        axis.set_label_text(text, parse_math="$" not in text)


# The legend


class LegendEntry(NamedTuple):
    """What was drawn, and its label. With `math`, dollar signs in the label are mathematics."""

    handle: Any
    label: str
    math: bool = False


def extend_legend(ax: Axes, drawn: list[LegendEntry]) -> None:
    """Add to the legend. It goes where no curve is, or else outside the Axes."""
    labelled = [entry for entry in drawn if entry.label]
    legend = ax.get_legend()
    if legend is not None:
        title = legend.get_title().get_text()
        kept = zip(legend.legend_handles, legend.get_texts())
        earlier = [
            LegendEntry(handle, text.get_text(), text.get_parse_math()) for handle, text in kept
        ]
    elif labelled:
        title = None
        ours = {id(entry.handle) for entry in drawn}
        others = zip(*ax.get_legend_handles_labels())
        earlier = [
            LegendEntry(handle, label, True) for handle, label in others if id(handle) not in ours
        ]
    else:
        return
    if not earlier and not labelled:
        return
    place = partial(_place_legend, ax, earlier + labelled, title)
    ax.autoscale_view()
    box = place(loc="best")
    if not _covers_data(ax, box):
        return
    if box.width < _NARROW_LEGEND * ax.figure.bbox.width:
        _make_room(ax, place(loc="upper left", bbox_to_anchor=(1, 1)))
    else:
        _make_room(ax, place(loc="lower left", bbox_to_anchor=(0, 1)))


def _place_legend(ax: Axes, entries: list[LegendEntry], title: str | None, **where: Any) -> Any:
    """Draw the legend, and return its box."""
    handles = [entry.handle for entry in entries]
    # The labels go in afterwards: before 3.10, matplotlib drops those that start with "_".
    legend = ax.legend(handles, ["?"] * len(entries), frameon=False, title=title, **where)
    for text, entry in zip(legend.get_texts(), entries):
        text.set(text=entry.label, parse_math=entry.math)
    return legend.get_window_extent()


def _covers_data(ax: Axes, box: Any) -> bool:
    paths = (line.get_transform().transform_path(line.get_path()) for line in ax.lines)
    if any(path.intersects_bbox(box, filled=False) for path in paths):
        return True
    return any(bar.get_window_extent().overlaps(box) for bar in ax.patches)


def _make_room(ax: Axes, box: Any) -> None:
    """Shrink the Axes, at most by half, for a legend outside them, where no layout engine will."""
    figure: Any = ax.figure
    if figure.figure.get_layout_engine() is not None:
        return
    position = ax.get_position()
    cell = ax.get_subplotspec()
    room = cell.get_position(figure) if cell else position
    right, top = figure.transSubfigure.inverted().transform(box.max)
    width = max(position.width - max(right - room.x1, 0), position.width / 2)
    height = max(position.height - max(top - room.y1, 0), position.height / 2)
    ax.set_position((position.x0, position.y0, width, height))
    ax.set_in_layout(True)


# An axis on which a few values that lie far apart stand at even steps


def least_gap(values: Sequence[float]) -> float:
    return min((b - a for a, b in pairwise(values)), default=1)


def is_uneven(values: Sequence[float]) -> bool:
    """Whether bars as wide as the least gap would leave the axis mostly empty."""
    return values[-1] - values[0] > _SPARSE * len(values) * least_gap(values)


def is_spaced_evenly(ax: Axes) -> bool:
    return ax.get_xscale() == "function"


def space_evenly(ax: Axes, values: Sequence[int | Exact]) -> None:
    """The data keep their own coordinates, so that a later plot falls in the right place."""
    ticks = [float(value) for value in values]
    steps = range(len(values))
    forward, inverse = partial(_interpolated, ticks, steps), partial(_interpolated, steps, ticks)
    ax.set_xscale("function", functions=(forward, inverse))
    labels = [_tick_label(value) for value in values]
    characters = sum(len(label) + 2 for label in labels)
    ax.set_xticks(ticks, labels, rotation=90 if characters > _LEVEL_TICK_CHARACTERS else 0)


def _interpolated(xs: Sequence[float], ys: Sequence[float], points: Any) -> Any:
    """The broken line through these corners, running on at both ends, at an array of points."""
    ends = [-math.inf, *xs[1:-1], math.inf]
    rise = 0
    for i in range(len(xs) - 1):
        run = points.clip(ends[i], ends[i + 1]) - xs[i]
        rise += run * (ys[i + 1] - ys[i]) / (xs[i + 1] - xs[i])
    return ys[0] + rise


def _tick_label(value: int | Exact) -> str:
    """The very value: as a decimal if that ends, and else as a fraction."""
    integer_part, point, decimals = value_text(value).partition(".")
    if not point:
        return f"{Exact(value):,}"
    sign = "-" if value < 0 else ""
    return f"{sign}{abs(int(integer_part)):,}.{decimals}"


def places(ax: Axes, values: Sequence[float]) -> list[float]:
    """Where values stand along the axis."""
    if not is_spaced_evenly(ax):
        return list(values)
    return list(ax.xaxis.get_transform().transform([float(value) for value in values]))


def bars_at(ax: Axes, centres: list[float], width: float) -> tuple[list[float], list[float]]:
    """The centres and widths, as values, of bars at these places."""
    values_at = ax.xaxis.get_transform().inverted().transform
    lefts = values_at([centre - width / 2 for centre in centres])
    rights = values_at([centre + width / 2 for centre in centres])
    return list((lefts + rights) / 2), list(rights - lefts)


def write_heights(ax: Axes, centres: list[float], heights: list[float], percent: bool) -> None:
    values, _ = bars_at(ax, centres, 0)
    for x, y in zip(values, heights):
        if y:
            text = f"{100 * y:.3g}%" if percent else f"{y:.3g}"
            ax.annotate(text, (x, y), (0, 2), textcoords="offset points", ha="center", size="small")
