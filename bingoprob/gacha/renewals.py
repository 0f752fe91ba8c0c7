"""Banners as renewal processes: after each featured item, the wait for the next starts afresh.

The first wait may differ from the later ones, so this is a delayed renewal process. A wait's
generating function is rational. The pulls for several items are a sum of waits, and there are at
least k items in n pulls just when k waits take at most n. See section 8.1 of H. C. Tijms,
"A First Course in Stochastic Models" (2003).

Polynomials are in W = z / scale, as in `RationalFunction`, so that every coefficient is an integer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import sympy

from bingoprob.distributions.generating import RationalFunction, exact_table
from bingoprob.distributions.law import ClosedForm, Law, Shape, Tabulated
from bingoprob.distributions.plan import tail_at
from bingoprob.distributions.sums import Sum
from bingoprob.gacha import plan
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.polynomials import INTEGRAL, Polynomial, W, multiply, rounded_ratio, terms_of
from bingoprob.kernels.weights import Weights, rounded_bits
from bingoprob.numbers.bounds import Number, ratio
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.caching import Stream, cached
from bingoprob.stored import Stored
from bingoprob.symbolic.banners import bends, featured_pgf, no_top_item, top_item_pgf
from bingoprob.symbolic.expressions import WRITTEN_OUT, Expression

_FEW_RATES = 4  # so few are clearer written out; and more straight lines make no short formula
_TERMS_TO_SAVE = 4  # a further factor in a denominator must save more terms than it costs
_SHORT_TABLE = 20  # the items in up to this many pulls are tabulated to the very end


# The generating function of one wait.


def _top_item(rates: Sequence[Exact], scale: int) -> tuple[Polynomial, Polynomial]:
    """The numerator and denominator of the generating function of the pulls for a top item."""
    weights = {}
    waiting = 1
    for n, rate in enumerate(rates, 1):
        weights[(n,)] = waiting * int(rate * scale)
        waiting *= int((1 - rate) * scale)
    # The last rate repeats as a geometric series; for a certain pull this denominator is 1.
    last = weights.pop((len(rates),)) * W ** len(rates)
    denominator = 1 - int((1 - rates[-1]) * scale) * W
    numerator = multiply(INTEGRAL(weights), denominator) + last
    # A long run at the first rate is geometric too, and collapses to a few terms.
    factor = 1 - int((1 - rates[0]) * scale) * W
    collapsed = multiply(numerator, factor)
    # With a first rate of 0 the factor would be 1 - z, and the moments at z = 1 would be 0 / 0.
    if rates[0] > 0 and len(collapsed) + _TERMS_TO_SAVE < len(numerator):
        return collapsed, denominator * factor
    return numerator, denominator


def _featured_item(
    ahead: Sequence[Exact], rates: Sequence[Exact], chances: Sequence[Exact], scale: int
) -> RationalFunction:
    """The next top item has the rates `ahead`, and later ones `rates`; call their pgfs A and G.

    `chances` are the featured chances after 0, 1, ... misses. The wait has the pgf A H_0, where
    H_i = f_i + (1 - f_i) G H_(i+1). The last chance repeats, so its H is f / (1 - (1 - f) G).
    """
    # Each f is hit / unit. To stay in integers, this works with A / unit, G / unit and unit × H.
    unit = math.lcm(*(chance.denominator for chance in chances))
    *hits, last_hit = (int(chance * unit) for chance in chances)
    a_numerator, a_denominator = _top_item(ahead, scale)
    g_numerator, g_denominator = _top_item(rates, scale)
    a_numerator = a_numerator.quo_ground(unit)
    g_numerator = g_numerator.quo_ground(unit)

    if last_hit == unit:
        h_numerator, h_denominator = INTEGRAL(unit), INTEGRAL.one
    else:
        h_numerator = g_denominator * last_hit
        h_denominator = g_denominator - g_numerator * (unit - last_hit)
        if not hits and a_denominator == g_denominator:  # it cancels between A and H_0
            h_numerator, a_denominator = INTEGRAL(last_hit), INTEGRAL.one
    for hit in reversed(hits):
        h_denominator = multiply(h_denominator, g_denominator)
        h_numerator = h_denominator * hit + multiply(g_numerator * (unit - hit), h_numerator)

    numerator = multiply(a_numerator, h_numerator)
    denominator = multiply(a_denominator, h_denominator)
    decays = [1 - rate for rate in (rates[0], ahead[0], rates[-1])]
    return RationalFunction.of(numerator, denominator, scale, decays)


def _wanted_item(first: RationalFunction, later: RationalFunction, among: int) -> RationalFunction:
    """Featured items have the pgfs A and then G, and each is wanted with chance p = 1 / among.

    The wait is a geometric number of them, with the pgf p A / (1 - (1 - p) G). The scale has
    `among` as a factor of its own, so that p A and p G have integer coefficients.
    """
    a_numerator, a_denominator = first.polynomials()
    g_numerator, g_denominator = later.polynomials()
    numerator = a_numerator.quo_ground(among)
    denominator = g_denominator - g_numerator.quo_ground(among) * (among - 1)
    if a_denominator != g_denominator:  # or else they cancel
        numerator = multiply(numerator, g_denominator)
        denominator = multiply(denominator, a_denominator)
    return RationalFunction.of(numerator, denominator, first.scale, first.rates | later.rates)


def _with_ceiling(wait: RationalFunction, ceiling: int) -> RationalFunction:
    """The pgf of min(X, ceiling)."""
    cdf = [*wait.running_totals(ceiling), wait.scale**ceiling]
    weights = (now - before * wait.scale for before, now in pairwise([0, *cdf]))
    terms = tuple((n, weight) for n, weight in enumerate(weights) if weight)
    return RationalFunction(terms, ((0, 1),), wait.scale)


@dataclass(frozen=True)
class HardPity(Stored):
    """The formulas of one wait: the rates before the certain pull, and the featured chances."""

    ahead: tuple[Exact, ...]
    rates: tuple[Exact, ...]
    chances: tuple[Exact, ...]

    @classmethod
    def of(
        cls, rates: tuple[Exact, ...], since: int, chances: tuple[Exact, ...]
    ) -> "HardPity | None":
        """None unless the rates run to a certain pull, along a few straight lines."""
        if rates[-1] == 1 and len(rates) > _FEW_RATES and len(bends(rates[:-1])) <= _FEW_RATES:
            return cls(rates[since:-1], rates[:-1], chances)
        return None

    def pgf(self, z: Expression) -> Expression:
        return featured_pgf(top_item_pgf(self.ahead, z), top_item_pgf(self.rates, z), self.chances)

    def top_item_cdf(self, n: Expression) -> Expression:
        early = 0
        if self.ahead:
            early = 1 - no_top_item(self.ahead, n)
        return sympy.Piecewise((early, n < len(self.ahead) + 1), (1, True))


# The laws.


@dataclass(frozen=True)
class ItemWait(Tabulated):
    """The pulls for one featured item. It is `endless` if no number of pulls is sure to do."""

    function: RationalFunction
    endless: bool
    formula: ClosedForm | None = field(default=None, compare=False)
    gapless: bool = field(default=False, compare=False)
    pity: HardPity | None = field(default=None, compare=False)

    def _shape(self) -> Shape:
        least, _ = self.function.numerator[0]
        if not self.endless:
            return Shape(least, self.function.start, self.gapless)
        return Shape(least, None, self.gapless, log_concave=self._has_one_rate())

    def _has_one_rate(self) -> bool:
        """One geometric wait, or a mixture of one and two, has the pmf (a + b n) r^n."""
        numerator, denominator = self.function.polynomials()
        degree = denominator.degree()
        one_root = degree == 1 or (degree == 2 and denominator.discriminant() == 0)
        return bool(one_root and numerator.degree() <= degree)

    def _table(self, last: int) -> Weights:
        if plan.item_wait(last) == "rounded_series":
            return self._rounded_table(last)
        return self.function.table(last)

    def _rounded_table(self, last: int) -> Weights:
        """From the linear recurrence of P(X > n), whose every step is off by under 1 for each term.

        With D the denominator, those errors reach later steps through 1 / D, whose series is never
        negative for a wait; so together they are multiplied by at most 1 / D(1).
        """
        bits = rounded_bits()
        denominator = self.function.denominator
        scale = self.function.scale
        at_one = sum(Exact(c, scale**d) for d, c in denominator)
        error = math.ceil(len(denominator) / at_one)
        numerator = terms_of(self.function.survival())
        beyond = rounded_ratio(numerator, denominator, scale, last + 1, bits)
        falls = pairwise([1 << bits, *beyond, 0])
        return Weights.of(enumerate(max(a - b - 2 * error, 0) for a, b in falls), 1 << bits)

    def _sf(self, n: int) -> Number:
        tail = tail_at(self, n)
        if tail is None:
            return super()._sf(n)
        return tail.at(n)

    def _pmf(self, n: int) -> Number:
        if tail_at(self, n) is None:
            return super()._pmf(n)
        return Law._pmf(self, n)

    def _moment(self, order: int) -> Number:
        return self.function.moment(order)

    def _generating(self) -> RationalFunction:
        return self.function

    @property
    def concise(self) -> bool:
        terms = len(self.function.numerator) + len(self.function.denominator)
        return self.pity is not None or (self.endless and terms <= WRITTEN_OUT)

    def pgf(self, z: Expression) -> Expression:
        if self.pity is not None and not z.is_number:
            return self.pity.pgf(z)
        if self.endless:
            return self.function.expression(z)
        return super().pgf(z)

    def cdf_formula(self, n: Expression) -> Expression:
        if self.pity is not None and not self.endless:
            if self.pity.chances[0] == 1:
                return self.pity.top_item_cdf(n)
            return self._cdf_by_pgf(n)
        if self.formula is not None:
            return self.formula(n)
        return super().cdf_formula(n)


@cached(8)
def item_wait(
    rates: tuple[Exact, ...], since: int, chances: tuple[Exact, ...], scale: int, ceiling: int
) -> ItemWait:
    """The wait from `since` pulls after a top item, with featured `chances` by further misses."""
    ahead = rates[min(since, len(rates) - 1) :]
    function = _featured_item(ahead, rates, chances, scale)
    gapless = all(rates) and all(chances)  # any pull may then bring a top item, and any be featured
    endless = rates[-1] < 1 or chances[-1] < 1
    if ceiling > 0 and (endless or ceiling < function.start):
        return ItemWait(_with_ceiling(function, ceiling), False, gapless=gapless)
    return ItemWait(function, endless, gapless=gapless, pity=HardPity.of(rates, since, chances))


@dataclass(frozen=True, kw_only=True)
class WantedWait(ItemWait):
    """The pulls for one of `among` featured items, whose waits are `first` and then `later`."""

    first: ItemWait = field(compare=False)
    later: ItemWait = field(compare=False)
    among: int = field(compare=False)

    @property
    def _has_long_parts(self) -> bool:
        """Whether its own terms are many, where the featured items have short formulas."""
        return not super().concise and self.first.concise and self.later.concise

    @property
    def concise(self) -> bool:
        return super().concise or self._has_long_parts

    def pgf(self, z: Expression) -> Expression:
        if z.is_number or not self._has_long_parts:
            return super().pgf(z)
        return self.first.pgf(z) / (self.among - (self.among - 1) * self.later.pgf(z))


def wanted_wait(first: ItemWait, later: ItemWait, among: int) -> WantedWait:
    function = _wanted_item(first.function, later.function, among)
    gapless = first.gapless and later.gapless  # any pull may then bring a featured item
    return WantedWait(function, True, gapless=gapless, first=first, later=later, among=among)


@dataclass(frozen=True)
class Pulls(Sum):
    """The pulls for several items: a sum of their waits."""

    parts: tuple[tuple[ItemWait, int], ...]

    def _table(self, last: int) -> Weights:
        if plan.several_items() == "convolution":
            return super()._table(last)
        passes = [(wait.function, copies) for wait, copies in self.parts]
        plan.afford_series(passes, last + 1 - self.least)
        # The product of the generating functions, over 1 - z, is the series of the cdf.
        (first, first_copies), *others = passes
        cdf = first.running_totals(last + 1)
        for function, copies in [(first, first_copies - 1), *others]:
            for _ in range(copies):
                cdf = function.times(cdf)
        return exact_table(cdf, first.scale)


@dataclass(frozen=True)
class Items(Law):
    """The items in `pulls` pulls: there are more than k if k + 1 waits fit."""

    first: ItemWait
    later: ItemWait
    pulls: int

    def _fitting(self, first: int | None, later: int | None) -> int:
        """The items, if the waits have these lengths. None is a wait that does not end in time."""
        if first is None or first > self.pulls:
            return 0
        if later is None:
            return 1
        return 1 + (self.pulls - first) // later

    def _shape(self) -> Shape:
        first_shortest, first_longest = self.first.support
        shortest, longest = self.later.support
        return Shape(
            self._fitting(first_longest, longest),
            self._fitting(first_shortest, shortest),
            gapless=self.first.gapless and self.later.gapless,
            long_tailed=self.pulls > _SHORT_TABLE,
        )

    def _chance(self, weight: int) -> Number:
        """From the last term of a series."""
        scale = self.first.function.scale
        return ratio(weight, scale**self.pulls, scale)

    @cached(1)
    def _by_series(self) -> Stream[int]:
        """The weight with which 1, 2, ... waits fit. The state is the series of their cdf."""

        def step(cdf: list[int] | None) -> tuple[int, list[int]]:
            if cdf is None:
                cdf = self.first.function.running_totals(self.pulls + 1)
            else:
                cdf = self.later.function.times(cdf)
            return cdf[-1], cdf

        return Stream(None, step)

    @cached(4, by_precision=True)
    def _by_convolution(self) -> Stream[Number]:
        """The chance that 1, 2, ... waits fit. The state is the table of their sum."""

        def step(arrival: Weights | None) -> tuple[Number, Weights]:
            if arrival is None:
                arrival = self.first.table(self.pulls)
            else:
                arrival = arrival.plus(self.later.table(self.pulls), self.pulls + 1)
            return arrival.cdf(self.pulls), arrival

        return Stream(None, step)

    def _sf(self, n: int) -> Number:
        if plan.several_items() == "convolution":
            arrivals = self._by_convolution()
            plan.afford_arrivals(self.later.table(self.pulls), n - arrivals.known)
            return arrivals[n]
        weights = self._by_series()
        zeros = self.first.least + n * self.later.least  # leading terms, which are free
        plan.afford_series([(self.later.function, n - weights.known)], self.pulls + 1 - zeros)
        return self._chance(weights[n])

    def _moment(self, order: int) -> Number:
        later = self.later.function
        if plan.item_moments(later, order, self.pulls) == "summed":
            return super()._moment(order)
        # E[C(items, j)] is the last term of first × later^(j - 1) / (1 - later)^j / (1 - z).
        # For j = 1 that is the renewal function.
        numerator, denominator = later.polynomials()
        renewals = RationalFunction.of(denominator, denominator - numerator, later.scale)
        one_more = RationalFunction.of(numerator, denominator - numerator, later.scale)
        series = self.first.function.running_totals(self.pulls + 1)
        moments = {}
        for j in range(1, order + 1):
            factor = renewals if j == 1 else one_more
            series = factor.times(series)
            moments[j] = self._chance(series[-1])
        return from_binomial_moments(order, 0, moments.__getitem__)
