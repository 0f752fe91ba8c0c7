"""The laws of collecting: the draws for a number of kinds, and the kinds after a number of draws.

Each answers for the other, since n draws bring more than k kinds just when k + 1 kinds take at most
n draws. The laws of pity, and of a game played with replacement, are built on those two.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise

import sympy

from bingoprob.collecting import costs, plan, poisson_counts, poisson_times
from bingoprob.collecting.chains import kinds_missing
from bingoprob.collecting.odds import EqualOdds, Odds, is_equal_single
from bingoprob.collecting.pity import Purse
from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Shape, Tabulated
from bingoprob.distributions.search import first_true
from bingoprob.kernels import polynomials
from bingoprob.kernels.moments import (
    check_order,
    from_binomial_moments,
    from_cumulants,
    from_rising_moments,
)
from bingoprob.kernels.polynomials import Z
from bingoprob.kernels.power_sums import SteppedPowers, harmonic_sum
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number, power, total
from bingoprob.numbers.exact import ZERO, reduced
from bingoprob.reading.arguments import LARGEST_COUNT
from bingoprob.runtime.budget import attempt
from bingoprob.runtime.caching import Cache, cached, lazy, precision_key
from bingoprob.runtime.costs import SECOND
from bingoprob.symbolic.expressions import WRITTEN_OUT, Expression, expression
from bingoprob.symbolic.signs import Shown

_WORK_TO_EXPAND = SECOND  # a cdf's expanded form only makes it quicker to evaluate


@dataclass(frozen=True)
class Wait(Law):
    """The draws until `new` more kinds are held."""

    odds: Odds
    new: int

    def _shape(self) -> Shape:
        least, greatest = self.odds.wait_range(self.new)
        # A sum of geometric waits is log-concave.
        geometric = is_equal_single(self.odds)
        return Shape(least, greatest, gapless=True, log_concave=geometric, guide=self)

    def _tail(self) -> Tail:
        if plan.wait_series(self.odds, self.new) == "subset_sums":
            assert isinstance(self.odds, UnequalOdds)
            return self.odds.shortfall_by_subset_sums(self.new)
        return self.odds.shortfall(self.new)

    @property
    def _series(self) -> Tail:
        assert self.tail is not None
        return self.tail

    @lazy
    def _query_counter(self) -> Iterator[int]:
        """Counts the chances asked for, so that the plan can tell when a table would pay."""
        return count(1)

    @property
    def _walks(self) -> Cache[Weights]:
        """By precision. It is kept by hand, since the plan asks whether a walk has been made."""
        return self._cache("walks", 4)

    def _walked(self) -> Weights:
        table = self._walks.get(precision_key())
        if table is None:
            table = plan.plain_walk(self.odds, self.new).stopping_time(LARGEST_COUNT)
            self._walks.put(precision_key(), table)
        return table

    @cached(4, by_precision=True)
    def _stepped(self) -> SteppedPowers:
        series = self._series
        assert series.divisor == 1 and series.origin == 0
        assert all(degree == 0 for _, degree in series.terms)
        weights = {base: weight for (base, _), weight in series.terms.items()}
        return SteppedPowers(weights, series.scale)

    @cached(32, by_precision=True)
    def _stepped_table(self, last: int) -> Weights:
        return self._stepped().table(last)

    def _table(self, last: int) -> Weights:
        route = plan.wait_table(self.odds, self.new, last)
        if route == "rounded_walk":
            return self._walked()
        if route == "stepped_series":
            return self._stepped().table(last)
        return super()._table(last)

    def _sf(self, n: int) -> Number:
        walked = self._walks.get(precision_key()) is not None
        route = plan.shortfall(self.odds, self.new, n, next(self._query_counter), walked)
        if route == "whole_series":
            return self._series.at(n)
        if isinstance(self.odds, EqualOdds):
            return self._equal_sf(self.odds, route, n)
        assert isinstance(self.odds, UnequalOdds)
        return self._unequal_sf(self.odds, route, n)

    def _equal_sf(self, odds: EqualOdds, route: str, n: int) -> Number:
        # A table's error is absolute, so it says little about a far tail.
        if route == "rounded_walk" and self._walked().is_clear_above(n):
            return self._walked().sf(n)
        return odds.bonferroni(self.new, n)

    def _unequal_sf(self, odds: UnequalOdds, route: str, n: int) -> Number:
        if route == "first_terms":
            return odds.first_terms(n)
        if route == "poisson_counts":
            return poisson_counts.shortfall(odds, self.new, n)
        table = self._stepped_table(1 << n.bit_length())
        if table.is_clear_above(n):
            return table.sf(n)
        return self._series.at(n)

    def _moment(self, order: int) -> Number:
        route = plan.wait_moments(self.odds, self.new)
        if route == "geometric_waits":
            assert isinstance(self.odds, EqualOdds)
            return _geometric_moment(self.odds, self.new, order)
        if route == "poisson_times":
            assert isinstance(self.odds, UnequalOdds)
            rising_moment = partial(poisson_times.rising_moment, self.odds, self.new)
            return from_rising_moments(order, rising_moment)
        return self._series.moment(order)

    @property
    def concise(self) -> bool:
        return self.odds.concise

    def pgf(self, z: Expression) -> Expression:
        # At a number, the tail's like terms are collected and their work is charged.
        if not self.odds.has_sets or (z.is_number and isinstance(self.odds, UnequalOdds)):
            return super().pgf(z)
        formula = self.odds.pgf(self.new, z)
        if z.is_number:
            return formula.doit()
        if self.concise:
            return formula
        return Shown(formula, super().pgf(z))

    def cdf_formula(self, n: Expression) -> Expression:
        if not self.odds.has_sets:
            return super().cdf_formula(n)
        formula = self.odds.wait_formula(self.new, n)
        if self.concise:
            return formula
        expanded = attempt(partial(super().cdf_formula, n), _WORK_TO_EXPAND)
        if expanded is None:
            return formula
        return Shown(formula, expanded)


def _geometric_moment(odds: EqualOdds, new: int, order: int) -> Number:
    """Single draws are independent geometric waits, one for each new kind, whose cumulants add."""
    check_order(order)
    # With j kinds missing, the next takes `one_kind` / j draws on average. Sum the means' powers.
    one_kind = reduced(odds.scale, odds.unit)
    fewest, most = odds.missing - new + 1, odds.missing
    sums = [power(one_kind, r) * harmonic_sum(fewest, most, r) for r in range(1, order + 1)]
    # A geometric wait of mean x has the cumulants x, and then x (x - 1) d/dx of the last.
    polynomial = Z
    cumulants = []
    for r in range(1, order + 1):
        factors = polynomials.coefficients(polynomial, r + 1)[1:]
        cumulants.append(total(s * c for s, c in zip(sums, factors)))
        polynomial = polynomials.multiply(Z * (Z - 1), polynomial.diff(Z))
    return from_cumulants(cumulants)


def wait_for(odds: Odds, new: int) -> Law:
    if new <= 0:
        return Finite.certain(0)
    return Wait(odds, new)


@dataclass(frozen=True)
class Occupancy(Law):
    """`owned` kinds, and the new ones that `draws` draws bring."""

    odds: Odds
    draws: int
    owned: int = 0

    @property
    def _size(self) -> int:
        return self.owned + self.odds.missing

    def _shape(self) -> Shape:
        fewest, most = self.odds.new_range(self.draws)
        # The generating function of a plain occupancy count has only real roots.
        plain = is_equal_single(self.odds) and self.odds.blank == 0
        return Shape(
            self.owned + fewest,
            self.owned + most,
            gapless=not self.odds.blank_packs,
            log_concave=plain,
            guide=self,
        )

    @cached(1)
    def _exact_chances(self) -> Weights:
        return Weights.of(enumerate(self.odds.weights_by_new(self.draws), self.owned))

    @cached(4, by_precision=True)
    def _rounded_chances(self) -> Weights:
        if isinstance(self.odds, UnequalOdds):
            return poisson_counts.kinds_held(self.odds, self.draws).scaled(1, self.owned)
        walk = plan.plain_walk(self.odds, self.odds.missing, self.draws)
        return walk.after(self.draws, lambda state: self._size - kinds_missing(state), self._size)

    def _chances(self) -> Weights | None:
        """The whole table, or None if each chance is to come from a wait."""
        route = plan.occupancy(self.odds, self.draws)
        if route == "occupancy_waits":
            return None
        if route == "occupancy_table":
            return self._exact_chances()
        return self._rounded_chances()

    def _sf(self, n: int) -> Number:
        table = self._chances()
        if table is None:
            return wait_for(self.odds, n + 1 - self.owned).cdf(self.draws)
        return table.sf(n)

    def _pmf(self, n: int) -> Number:
        if 0 < n - self.owned < self.odds.forced:
            return ZERO  # every pack was blank, or one brought more than this
        table = self._chances()
        if table is None:
            return super()._pmf(n)
        return table.pmf(n)

    def _moment(self, order: int) -> Number:
        if plan.held_moments(self.odds, order, self.draws) == "summed":
            return super()._moment(order)
        # The S_j are the binomial moments of the number missing. That, less the size, is -X.
        negated = from_binomial_moments(
            order, -self._size, lambda j: self.odds.avoided(j, self.draws)
        )
        return -negated if order % 2 else negated

    @property
    def concise(self) -> bool:
        return self.odds.concise

    def cdf_formula(self, n: Expression) -> Expression:
        if not self.concise:
            return super().cdf_formula(n)
        return 1 - self.odds.missing_formula(self._size - 1 - n, expression(self.draws))


# Pity. A draw that brings no new kind earns points. So the draws made and the new kinds among them
# say how many kinds are paid for, and the goal is a linear inequality in those two counts.


@dataclass(frozen=True)
class PityWait(Tabulated):
    """The draws until `goal` more kinds are held or paid for.

    Its support needs the draws made and the new kinds drawn to say whether the goal is reached.
    They do, unless packs may be blank or an eager purse starts with enough for a purchase.
    """

    odds: Odds
    purse: Purse
    goal: int

    def finishes(self, draws: int, new: int) -> bool:
        wasted = draws * self.odds.pack - new
        return new + self.purse.buys(wasted) >= self.goal

    def _ends_finish(self, draws: int) -> list[bool]:
        """Whether the fewest and the most new kinds finish. The condition is linear in between."""
        return [self.finishes(draws, new) for new in self.odds.new_range(draws)]

    def may_finish(self, draws: int) -> bool:
        return any(self._ends_finish(draws))

    def must_finish(self, draws: int) -> bool:
        return all(self._ends_finish(draws))

    def _shape(self) -> Shape:
        # Inside the support, some unfinished state differs from a finished one only in whether one
        # item was new. The next draw can bring an item of the sort that it lacks, and so finish.
        # Early purchases limit the new kinds in a pack, which this argument does not allow for.
        return Shape(
            first_true(self.may_finish, (0, None), 0),
            first_true(self.must_finish, (0, None), 0),
            gapless=self.odds.pack == 1 or not self.purse.eager,
        )

    @cached(4, by_precision=True)
    def whole_table(self) -> Weights:
        last = plan.longest(self.odds, self.purse, self.goal)
        walk = plan.pity_walk(self.odds, self.purse, self.goal, last)
        return walk.stopping_time(last, costs.exact_walk(self.odds, self.goal, last))

    def _table(self, last: int) -> Weights:
        return self.whole_table()

    @cached(4)
    def _without_pity(self, new: int) -> Law:
        return wait_for(self.odds, new)

    def _sf(self, n: int) -> Number:
        if plan.pity_chance(self.odds, self.purse, self.goal) == "pity_walk":
            return self.whole_table().sf(n)
        # Inside the support one end of the range of new kinds finishes, and the other does not.
        fewest, most = self.odds.new_range(n)
        most_finish = self.finishes(n, most)
        turn = first_true(lambda new: self.finishes(n, new) == most_finish, (fewest, most), most)
        wait = self._without_pity(turn)
        if most_finish:
            return wait.sf(n)
        return wait.cdf(n)  # a duplicate is worth more than a new kind, so the lucky are late

    def _pmf(self, n: int) -> Number:
        return Law._pmf(self, n)

    def _moment(self, order: int) -> Number:
        if plan.pity_moments(self.odds, self.purse) == "pity_walk":
            return super()._moment(order)
        return Law._moment(self, order)

    @property
    def concise(self) -> bool:
        if self.purse.eager or self.odds.blank_packs:
            return False
        return self.odds.concise and self.purse.pity.earn < self.purse.pity.cost

    def cdf_formula(self, n: Expression) -> Expression:
        if not self.concise:
            return super().cdf_formula(n)
        odds = self.odds
        pity = self.purse.pity
        spare = self.purse.points + pity.earn * odds.pack * n - self.goal * pity.cost
        # Each new kind saves a purchase and earns nothing.
        gain = pity.cost - pity.earn
        most = sympy.floor((spare + odds.missing * gain) / gain)
        return odds.missing_formula(most, n)


def wait_with_pity(odds: Odds, purse: Purse, goal: int) -> Law:
    if purse.buys(0) >= goal:
        return Finite.certain(0)
    wait = PityWait(odds, purse, goal)
    if plan.pity_wait(odds, purse, goal) == "pity_on_demand":
        return wait
    formula = wait.cdf_formula if wait.concise else None
    return Finite(wait.whole_table(), formula)


def held_with_pity(odds: Odds, purse: Purse, draws: int, owned: int) -> Law:
    """The kinds held after this many draws, with those bought."""
    size = owned + odds.missing
    if draws >= plan.longest(odds, purse, odds.missing):
        return Finite.certain(size)
    if purse.eager or odds.blank_packs:
        walk = plan.pity_walk(odds, purse, odds.missing, draws)
        return Finite(walk.after(draws, lambda state: size - kinds_missing(state), size))
    # A saver buys nothing until the points finish the whole collection.
    wait = PityWait(odds, purse, odds.missing)
    if wait.must_finish(draws):
        return Finite.certain(size)
    if not wait.may_finish(draws):
        return Occupancy(odds, draws, owned)
    plan.afford_series(odds)
    weights: Counter[int] = Counter()
    for new, weight in enumerate(odds.weights_by_new(draws)):
        if wait.finishes(draws, new):
            weights[size] += weight
        else:
            weights[owned + new] += weight
    return Finite.of(sorted(weights.items()))


# Draws with replacement, from the same game without it. New balls still arrive in a uniform order,
# so the game ends on the same new ball, and only the waits between new balls are added.


@dataclass(frozen=True)
class Redrawn(Law):
    """The draws until a random number, `new`, of new balls have come."""

    new: Law
    odds: EqualOdds

    @property
    def _most_new(self) -> int:
        return self.new.values()[-1]

    def _shape(self) -> Shape:
        least = self.new.least
        _, greatest = self.odds.wait_range(self._most_new)
        return Shape(least, greatest, gapless=least > 1)

    def _tail(self) -> Tail:
        plan.afford_redraws(len(self.new.values()), self._most_new)
        weights = dict(self.new.table(self._most_new).items())
        plan.charge_redraws(self.odds, weights)
        waits = ((self.odds.shortfall(new), weight) for new, weight in weights.items() if new > 0)
        return Tail.mixed(waits, self.odds.scale, sum(weights.values()))

    def _closed_form(self) -> Tail | None:
        if plan.redraws(tabulated=isinstance(self.new, Finite)) == "closed_form":
            return self.tail
        return None

    def _sf(self, n: int) -> Number:
        tail = self._closed_form()
        if tail is not None:
            return tail.at(n)
        seen = Occupancy(self.odds, n)
        return total(seen.pmf(k) * self.new.sf(k) for k in range(min(n + 1, self._most_new)))

    def _moment(self, order: int) -> Number:
        tail = self._closed_form()
        if tail is not None:
            return tail.moment(order)
        # Summation by parts: each further ball adds to the moment, if the game needs that ball.
        moments = (wait_for(self.odds, k).moment(order) for k in range(self._most_new + 1))
        rises = (after - before for before, after in pairwise(moments))
        return total(rise * self.new.sf(k) for k, rise in enumerate(rises))

    def pgf(self, z: Expression) -> Expression:
        counts = self.new.values()
        if len(counts) > WRITTEN_OUT:
            return super().pgf(z)
        return sum(expression(self.new.pmf(k)) * wait_for(self.odds, k).pgf(z) for k in counts)


def redrawn(new: Law, odds: EqualOdds) -> Law:
    if new.least == new.shape.greatest:
        return wait_for(odds, new.least)
    return Redrawn(new, odds)
