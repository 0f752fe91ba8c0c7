"""What a stage costs the hall: a function of its ending call and of its winners.

The stage ends in the window of at most one tier. So its cost is a sum with at most one term above
0, and each term is a function of the winners if the end is in that window, or else of 0 winners.
Where the winners make no difference, the ending call alone gives the cost.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bingoprob.bingo import plan
from bingoprob.bingo.night.programme import Tier, unpaid
from bingoprob.bingo.night.split import Split
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.position import Position
from bingoprob.bingo.window import WHENEVER, Window
from bingoprob.distributions.deferred import ByCases, Cases, Deferred, values_of
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.mapped import mapped
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.runtime.budget import charge, own_budget
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.stored import stored_as

_PART_COST = 15  # of working out what a prize costs, for one number of winners
_KEPT_TIERS = 1000  # more than any stage has


@dataclass(frozen=True)
class Costs(Caching):
    """The figures of a stage in a hall of `cards`. Its laws count money in whole `unit`s."""

    position: Position
    goal: Goal
    tiers: tuple[Tier, ...]
    split: Split
    cards: int
    fewest: int  # the least attendance of the night
    unit: Exact

    def _calls(self) -> Law:
        """Not kept, since the calls of every win of a long night would fill the memory."""
        return plan.calls(self.position, self.goal, self.cards)

    def mean_call(self) -> Number:
        mean = plan.likely_mean_call(self.position, self.winners())
        if mean is None:
            return self._calls().moment(1)
        return mean

    def winners(self) -> Law:
        return self._winners_in(WHENEVER)

    @lazy
    def _one_card(self) -> Law:
        """A hall can end on just the calls that one card can."""
        return plan.calls(self.position, self.goal, 1)

    def chance(self, window: Window) -> Number:
        """That the stage ends in this window."""
        known = self.certainty(window)
        if known is not None:
            return known
        return window.chance(self._calls())

    def certainty(self, window: Window) -> Exact | None:
        """0 or 1, if that chance is."""
        if not window.may_hold(self._one_card):
            return ZERO
        if window.must_hold(self._one_card):
            return ONE
        return None

    def mean(self, tier: Tier) -> Number:
        """The mean cost of one prize."""
        if self.certainty(tier.window) == 0:
            return ZERO
        if self.split.ignores_winners(tier.amount, self.cards):
            return self.chance(tier.window) * self.split.cost(tier.amount, 1)
        return self._by_winners(tier).moment(1) * self.unit

    @lazy
    def law(self) -> Law:
        """The cost of the whole stage."""
        every = [*self.tiers, Tier(unpaid(self.tiers), ZERO)]
        tiers = [tier for tier in every if self.certainty(tier.window) != 0]
        if all(self.split.ignores_winners(tier.amount, self.cards) for tier in tiers):
            parts = [self._by_call(tiers)]
        else:
            parts = [self._by_winners(tier) for tier in tiers if tier.amount]
        values = {n for part in parts for n in part.values() if n}
        if any(tier.amount == 0 for tier in tiers):
            values.add(0)
        if len(values) == 1:
            return Finite.certain(values.pop())
        return StageCost(self.goal, tuple(parts), tuple(sorted(values)))

    def _in_units(self, amount: Exact, winners: int) -> int:
        return int(self.split.cost(amount, winners) / self.unit)

    def _by_call(self, tiers: Sequence[Tier]) -> Law:
        cases = tuple((i, self._in_units(tier.amount, 1)) for i, tier in enumerate(tiers))
        values = values_of(cases)
        if len(values) == 1:
            return Finite.certain(values[0])
        windows = tuple(tier.window for tier in tiers)
        return Deferred(values, _by_window, (self._calls(), windows, cases))

    @cached(_KEPT_TIERS)
    def _by_winners(self, tier: Tier) -> Law:
        charge(self.cards * _PART_COST, "splitting a prize among this many cards")
        winners = self._winners_in(tier.window)
        return mapped(winners, tuple((k, self._in_units(tier.amount, k)) for k in winners.values()))

    @cached(_KEPT_TIERS)
    def _winners_in(self, window: Window) -> Law:
        """The winners if the stage ends in this window, which it may, and else 0."""
        if window != WHENEVER and window.must_hold(self._one_card):
            return self.winners()
        return plan.winners_in(
            self.position, self.goal, self.cards, window, least_of_night=self.fewest
        )


@stored_as("cost by call")
def _by_window(calls: Law, windows: Sequence[Window], cases: Cases) -> ByCases:
    return ByCases(cases, lambda tiers: total(windows[i].chance(calls) for i in tiers))


@dataclass(frozen=True)
class StageCost(Law):
    """The sum of `parts`, of which at most one is above 0. It is charged to its goal's budget."""

    goal: Goal
    parts: tuple[Law, ...]
    listed: tuple[int, ...]

    def _shape(self) -> Shape:
        long_tailed = any(part.shape.long_tailed for part in self.parts)
        return replace(Shape.of(self.listed), long_tailed=long_tailed, clustered=True)

    def _sf(self, n: int) -> Number:
        with own_budget(self.goal):
            return total(part.sf(n) for part in self.parts)

    def _pmf(self, n: int) -> Number:
        if not self.possible(n):
            return ZERO
        if n == 0:
            return 1 - self.sf(0)
        with own_budget(self.goal):
            return total(part.pmf(n) for part in self.parts)

    def _moment(self, order: int) -> Number:
        with own_budget(self.goal):
            return total(part.moment(order) for part in self.parts)

    def _table(self, last: int) -> Weights:
        """With no more bits than a mean takes, since those would take the hall's steps again."""
        chances = {n: self.pmf(n) for n in self.values(last)}
        chances[last + 1] = self.sf(last)
        return Weights.of_chances(chances)
