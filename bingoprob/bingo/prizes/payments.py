"""What each rule of pay comes to: the chance of each prize, and the payout of one card or several.

The plan (plan.py) works out the chances that these formulas ask for.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from bingoprob.bingo.counting.ways import Way
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes.offers import (
    Offer,
    each_won,
    first_won,
    paid_at_all,
    silencers,
    superseding,
)
from bingoprob.bingo.prizes.plan import Payouts, PrizePlan
from bingoprob.bingo.prizes.totals import Target, common_unit
from bingoprob.numbers.bounds import Number, power
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.runtime.caching import Caching, lazy

Pay = Literal["highest", "first", "all", "supersede"]


class Payments(Caching):
    """Each prize is a target on the whole card, before any marks, and an amount."""

    def __init__(
        self,
        position: Position,
        prizes: Sequence[tuple[Target, Exact]],
        pay: Pay,
        cards: int,
        disjoint: bool,
    ) -> None:
        self._marked = position.marked or 0
        self._whole_targets = [target for target, _ in prizes]
        self._targets = [(goal.marked(self._marked), limit) for goal, limit in self._whole_targets]
        self._amounts = [amount for _, amount in prizes]
        self._pay = pay
        self._cards = cards
        self._disjoint = disjoint
        goals = [goal for goal, _ in self._targets]
        self._plan = PrizePlan(position, goals, cards if disjoint else 1)

    def can_be_won(self, prize: int) -> bool:
        return self._plan.none([self._targets[prize]]) != 1

    @lazy
    def one_misses(self) -> Exact:
        """The chance that a card wins nothing."""
        return self._plan.none(self._targets)

    def all_miss(self) -> Number:
        """The chance that no card wins anything."""
        if self._disjoint:
            return self._disjoint_miss
        return power(self.one_misses, self._cards)

    @lazy
    def _disjoint_miss(self) -> Exact:
        return self._plan.none_by_offers(self._targets, self._cards)

    @lazy
    def chances(self) -> list[Exact]:
        """The chance that each prize is paid to a card, at least once."""
        if self._pay == "all":
            return [1 - self._plan.none([target]) for target in self._targets]
        if self._pay == "supersede":
            return [self._chance_superseding(prize) for prize in range(len(self._targets))]
        # A prize is paid if it is won and no better one is.
        best_first = self._best_first()
        none = self._plan.none_of_the_first([self._targets[prize] for prize in best_first])
        chances = [ZERO] * len(best_first)
        for rank, prize in enumerate(best_first):
            chances[prize] = none[rank] - none[rank + 1]
        return chances

    def _best_first(self) -> list[int]:
        prizes = list(range(len(self._targets)))
        if self._pay == "highest":
            prizes.sort(key=lambda prize: -self._amounts[prize])
        return prizes

    def _chance_superseding(self, prize: int) -> Exact:
        if sum(offer.prize == prize for offer in self._offers) == 1:
            return self._times_paid[prize]
        return self._plan.by_offers(paid_at_all(self._offers, prize)).get(1, ZERO)

    @lazy
    def means(self) -> list[Exact]:
        """What each prize pays a card on average."""
        times = self._times_paid if self._pay == "supersede" else self.chances
        return [amount * paid for amount, paid in zip(self._amounts, times)]

    @property
    def mean(self) -> Exact:
        return sum(self.means, ZERO)

    @lazy
    def _times_paid(self) -> list[Exact]:
        """The mean number of payments of each prize: the sum of the chances of its offers."""
        times = [ZERO] * len(self._targets)
        for index, offer in enumerate(self._offers):
            before = silencers(self._offers, index)
            times[offer.prize] += self._none_of(before) - self._none_of([*before, offer.way])
        return times

    def _none_of(self, ways: list[Way]) -> Exact:
        by_limit = defaultdict(list)
        for way in ways:
            by_limit[way.limit].append(way.cells)
        return self._plan.none([(Goal.at_least(1, own), limit) for limit, own in by_limit.items()])

    def one_payout(self) -> Payouts:
        """The law of what one card is paid."""
        if self._pay == "supersede":
            return self._by_offers(1)
        if self._pay == "all":
            return self._plan.total(self._targets, self._amounts)
        law: Payouts = defaultdict(Exact, {ZERO: 1 - sum(self.chances, ZERO)})
        for amount, chance in zip(self._amounts, self.chances):
            law[amount] += chance
        return law

    def disjoint_payout(self) -> Payouts:
        """The law of what all the cards are paid, if they share no number."""
        return self._by_offers(self._cards)

    def _by_offers(self, cards: int) -> Payouts:
        law = self._plan.by_offers(self._offers, cards)
        return {units * self._unit: chance for units, chance in law.items()}

    @lazy
    def _unit(self) -> Exact:
        return common_unit(self._amounts)

    @lazy
    def _offers(self) -> list[Offer]:
        """The rule of pay as a list of offers, whose amounts count units."""
        offers = []
        for prize in self._best_first():
            if self._pay == "supersede":
                ways = self._plan.shapes(self._whole_targets[prize])
            else:
                ways = self._plan.ways([self._targets[prize]])
            units = int(self._amounts[prize] / self._unit)
            offers += [Offer(prize, way, units) for way in ways]
        if self._pay == "supersede":
            return superseding(offers, self._marked)
        if self._pay == "all":
            return each_won(offers)
        return first_won(offers)
