"""What tables read from a Distribution or an Audit: formulas, to round in their own way."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from bingoprob.distributions.audit import Audit as Audit
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.evidence import Comparison as Comparison
from bingoprob.distributions.evidence import Run as Run
from bingoprob.distributions.law import Law
from bingoprob.distributions.negated import Negated, negate
from bingoprob.distributions.scaled import unscaled
from bingoprob.distributions.search import quantile
from bingoprob.distributions.values import Value, value_of
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.numbers.proof import Formula
from bingoprob.recipes.recipe import Recipe

# A few impossible values among whole ones still get rows, so that the rows run evenly.
_ROWS_PER_VALUE = 4
_FEW_ROWS = 20


def chance(column: Distribution, measure: str, n: Value) -> Formula:
    """The "pmf", "cdf", "sf" or "hazard" at n."""
    return column._chance(measure, n)


def certainty(column: Distribution, measure: str, n: Value) -> Exact | None:
    """0 if that chance is of the impossible, 1 if of the certain, and else None."""
    point = n * column._denominator
    shape = column._law.shape
    if measure in ("pmf", "hazard"):
        if point.denominator > 1 or not column._law.possible(point.numerator):
            return ZERO
        is_certain = point == shape.end and (measure == "hazard" or point == shape.start)
        return ONE if is_certain else None
    if point < shape.start:
        return ZERO if measure == "cdf" else ONE
    if point >= shape.end:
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

    def negated(self) -> "Span":
        listed = None
        if self.listed is not None:
            listed = [-value for value in reversed(self.listed)]
        return Span(-self.last, -self.first, self.unit, listed, self.scattered)


def span(column: Distribution, most: int, tail: Exact) -> Span:
    """The values worth a row: all, if there are under `most`; otherwise all but a `tail`."""
    outer = unscaled(column._law)
    if isinstance(outer.law, Negated):  # its long tail is the lower one
        return _span(negate(column._law), column._denominator, most, tail).negated()
    return _span(column._law, column._denominator, most, tail)


def _span(law: Law, denominator: int, most: int, tail: Exact) -> Span:
    shape = law.shape
    first = quantile(law, tail) if shape.least is None else shape.least
    values = law.likely_values(tail)
    scattered = values is not None
    if scattered:
        last = shape.greatest
        assert last is not None
    else:
        last = _last_row(law, first, most, tail)
        if shape.listed or shape.sparse:
            values = law.between(first, last)
            if len(values) >= most:
                last = quantile(law, 1 - tail)
                values = law.between(first, last)
            few_gaps = last - first < max(_ROWS_PER_VALUE * len(values), _FEW_ROWS)
            if len(values) >= most or (few_gaps and denominator == 1):
                values = None
    listed = None
    if values is not None:
        listed = [value_of(n, denominator) for n in values]
    ends_and_unit = (value_of(n, denominator) for n in (first, last, shape.stride))
    first_value, last_value, unit = ends_and_unit
    return Span(first_value, last_value, unit, listed, scattered)


def _last_row(law: Law, first: int, most: int, tail: Exact) -> int:
    """The greatest value, unless the support is too long to show."""
    shape = law.shape
    if shape.greatest is not None and not shape.long_tailed:
        short = (shape.greatest - first) // shape.stride < most
        if short or shape.listed or shape.sparse:
            return shape.greatest
    return quantile(law, 1 - tail)


def recipe(column: Distribution) -> Recipe:
    return column._recipe


def comparison(audit: Audit) -> Comparison:
    return audit._comparison


def audit_recipe(audit: Audit) -> Recipe:
    return audit._as_recipe()
