"""What tables read from a Distribution or an Audit: formulas, to round in their own way."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from bingoprob.distributions.audit import Audit as Audit
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.evidence import Comparison as Comparison
from bingoprob.distributions.evidence import Run as Run
from bingoprob.distributions.law import Law
from bingoprob.distributions.negated import Negated, negate
from bingoprob.distributions.priced import Priced
from bingoprob.distributions.scaled import unscaled
from bingoprob.distributions.search import quantile, values_as_likely_as
from bingoprob.distributions.values import Value, value_of
from bingoprob.numbers.bounds import total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.numbers.proof import Formula, sign
from bingoprob.recipes.recipe import Recipe

# A few impossible values among whole ones still get rows, so that the rows run evenly.
_ROWS_PER_VALUE = 4
_FEW_ROWS = 20

_SHOWN = Exact(1, 10**6)  # the least chance of a row among clusters: the last of six places
_NOTED = Exact(1, 10**12)  # what those rows leave out gets a note from here: less is dear to prove
_SAMPLED_ROWS = 200  # of a cost with too many values, as in any table that is thinned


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

    def over(self, denominator: int) -> "Span":
        """From a law's whole values to those of its Distribution."""

        def divided(n: Value) -> Value:
            return value_of(int(n), denominator)

        listed = None
        if self.listed is not None:
            listed = list(map(divided, self.listed))
        first, last, unit = map(divided, (self.first, self.last, self.unit))
        return Span(first, last, unit, listed, self.scattered)


def span(column: Distribution, most: int, tail: Exact) -> Span:
    """The values worth a row: all, if there are under `most`; otherwise all but a `tail`."""
    law, denominator = column._law, column._denominator
    if isinstance(unscaled(law).law, Negated):  # its long tail is the lower one
        return _span(negate(law), most, tail, denominator == 1).negated().over(denominator)
    return _span(law, most, tail, denominator == 1).over(denominator)


def _span(law: Law, most: int, tail: Exact, whole: bool) -> Span:
    return _clusters(law, most) or _sampled_costs(law, most, tail) or _run(law, most, tail, whole)


def _clusters(law: Law, most: int) -> Span | None:
    """The likely values alone, since an even grid would miss them and ask for minute chances."""
    shape = law.shape
    if not shape.clustered or (shape.listed and len(shape.listed) <= _FEW_ROWS):
        return None
    values = list(islice(values_as_likely_as(law, _SHOWN), most))
    if not 0 < len(values) < most:
        return None
    scattered = sign(lambda: 1 - total(map(law.pmf, values)) - _NOTED) >= 0
    return Span(values[0], values[-1], shape.stride, values, scattered)


def _sampled_costs(law: Law, most: int, tail: Exact) -> Span | None:
    """The costs of evenly spaced counts of bundles, since few even sums of money are possible."""
    outer = unscaled(law)
    if not (isinstance(outer.law, Priced) and outer.law.law.shape.gapless):
        return None
    bundles = outer.law.law
    last = quantile(bundles, 1 - tail)
    if last - bundles.least < most:
        return None
    first = quantile(bundles, tail)
    counts = [*range(first, last, (last - first) // _SAMPLED_ROWS + 1), last]
    costs = sorted({outer.image(outer.law.image(n)) for n in counts})
    return Span(costs[0], costs[-1], law.shape.stride, costs)


def _run(law: Law, most: int, tail: Exact, whole: bool) -> Span:
    """From the least value on. Only `whole` values get rows for the gaps between them."""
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
            if len(values) >= most or (few_gaps and whole):
                values = None
    return Span(first, last, shape.stride, values, scattered)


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
