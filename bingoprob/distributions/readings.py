"""What tables read from a Distribution beyond its queries: formulas, to round in their own way."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.law import Law
from bingoprob.distributions.search import quantile
from bingoprob.distributions.values import Value
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.numbers.proof import Formula
from bingoprob.recipes.recipe import Recipe

# A few impossible values among whole ones still get rows, so that the rows run evenly.
_ROWS_PER_VALUE = 4
_FEW_ROWS = 20


def chance(column: Distribution, measure: str, n: Value) -> Formula:
    """The "pmf", "cdf" or "sf" at n."""
    return column._chance(measure, n)


def certainty(column: Distribution, measure: str, n: Value) -> Exact | None:
    """0 if that chance is of the impossible, 1 if of the certain, and else None."""
    point = n * column._denominator
    least, greatest = column._law.support
    if measure == "pmf":
        if point.denominator > 1 or not column._law.possible(point.numerator):
            return ZERO
        return ONE if least == greatest else None
    if point < least:
        return ZERO if measure == "cdf" else ONE
    if greatest is not None and point >= greatest:
        return ONE if measure == "cdf" else ZERO
    return None


def moment(column: Distribution, order: int) -> Formula:
    return partial(column._moment, order)


def variance(column: Distribution) -> Formula:
    return column._variance


def inner_quantile(column: Distribution, q: Exact) -> Value:
    """For 0 < q < 1, where it is never infinite."""
    return column._value(quantile(column._law, q))


class Span(NamedTuple):
    """Values from `first` to `last` at multiples of `unit`; or else only those `listed`."""

    first: Value
    last: Value
    unit: Value
    listed: Sequence[Value] | None = None
    scattered: bool = False  # whether possible values in between are left out


def span(column: Distribution, most: int, tail: Exact) -> Span:
    """The values worth a row: all, if there are under `most`; otherwise all but a `tail`."""
    law = column._law
    shape = law.shape
    values = law.likely_values(tail)
    scattered = values is not None
    if scattered:
        last = shape.greatest
        assert last is not None
    else:
        last = _last_row(law, most, tail)
        if shape.listed or shape.sparse:
            values = law.values(last)
            if len(values) >= most:
                last = quantile(law, 1 - tail)
                values = law.values(last)
            few_gaps = last - shape.least < max(_ROWS_PER_VALUE * len(values), _FEW_ROWS)
            if len(values) >= most or (few_gaps and column._denominator == 1):
                values = None
    listed = None
    if values is not None:
        listed = [column._value(n) for n in values]
    first, unit = column._value(shape.least), column._value(shape.stride)
    return Span(first, column._value(last), unit, listed, scattered)


def _last_row(law: Law, most: int, tail: Exact) -> int:
    """The greatest value, unless the support is too long to show."""
    shape = law.shape
    if shape.greatest is not None and not shape.long_tailed:
        short = (shape.greatest - shape.least) // shape.stride < most
        if short or shape.listed or shape.sparse:
            return shape.greatest
    return quantile(law, 1 - tail)


def recipe(column: Distribution) -> Recipe:
    return column._recipe
