"""The figures of a whole night, from those of its stages.

Games are fresh draws, so given the attendance their costs are independent. The stages of one game
are not, and their joint law is out of reach; but a mean needs none, and neither does a sum in which
only one term is uncertain. Each distinct win is charged to a budget of its own.
"""

import math
from collections.abc import Callable, Iterable
from itertools import groupby

from bingoprob.bingo.night.costs import Costs
from bingoprob.bingo.night.programme import Stage, require_waiting_for
from bingoprob.bingo.night.split import Split
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.position import Position
from bingoprob.distributions.law import Law
from bingoprob.distributions.mixtures import mixture
from bingoprob.distributions.sums import add
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.numbers.proof import inverse
from bingoprob.runtime.budget import own_budget
from bingoprob.runtime.costs import SECOND
from bingoprob.runtime.progress import track


class NightPlan:
    """`attendance` is the law of the number of cards, whose possible values are `sizes`."""

    def __init__(
        self, position: Position, stages: list[Stage], split: Split, attendance: Law
    ) -> None:
        self._position = position
        self._stages = stages
        self._split = split
        self._attendance = attendance
        self._costs: dict[Costs, Costs] = {}
        self.sizes = [cards for cards in attendance.values() if attendance.possible(cards)]
        amounts = [tier.amount for stage in stages for tier in stage.tiers]
        self.unit = _common_unit([*amounts, split.minimum, split.round_up or split.minimum])

    def require_waiting(self) -> None:
        self._position.require_one(self.sizes[-1])
        if self._position.called:
            for stages in self._by_game():
                require_waiting_for(stages, self._position)

    def costs(self, stage: Stage, cards: int) -> Costs:
        """Stages that are alike share their figures."""
        fewest = self.sizes[0]
        costs = Costs(
            self._position, stage.goal, stage.tiers, self._split, cards, fewest, self.unit
        )
        return self._costs.setdefault(costs, costs)

    def _by_game(self) -> list[list[Stage]]:
        return [list(stages) for _, stages in groupby(self._stages, key=lambda stage: stage.game)]

    def by_win(self) -> Iterable[list[Stage]]:
        """The stages of each distinct win together, since they share a hall's sums."""
        stages: dict[Goal, list[Stage]] = {}
        for stage in self._stages:
            stages.setdefault(stage.goal, []).append(stage)
        return track(stages.values(), "wins", len(stages) * SECOND)

    def average(self, stage: Stage, figure: Callable[[Costs], Number]) -> Number:
        """A figure of a stage, averaged over the attendance."""
        with own_budget(stage.goal):
            figures = [figure(self.costs(stage, cards)) for cards in self.sizes]
        # A figure that is the same for all stays exact, even where the weights are only bounds.
        if all(isinstance(each, Exact) and each == figures[0] for each in figures):
            return figures[0]
        return total(self._attendance.pmf(n) * each for n, each in zip(self.sizes, figures))

    def mean_cost(self) -> Number:
        means = []
        for stages in self.by_win():
            for stage in stages:
                means.append(self.average(stage, _mean_cost))
        return total(means)

    def break_even(self) -> Number:
        """The price of a card at which the mean takings are the mean cost."""
        return self.mean_cost() * inverse(lambda: self._attendance.moment(1))

    def _law(self, stage: Stage, cards: int) -> Law:
        with own_budget(stage.goal):
            return self.costs(stage, cards).law

    def tied_stages(self) -> list[Stage]:
        """The stages of the first game that has several of uncertain cost, or else none."""
        for stages in self._by_game():
            if len(stages) == 1:
                continue
            for cards in self.sizes:
                uncertain = [stage for stage in stages if len(self._law(stage, cards).values()) > 1]
                if len(uncertain) > 1:
                    return uncertain
        return []

    def cost(self) -> Law:
        """In units, for a night with no `tied_stages`."""
        parts: dict[int, list[tuple[Law, int]]] = {cards: [] for cards in self.sizes}
        for stages in self.by_win():
            for cards, laws in parts.items():
                laws += [(self._law(stage, cards), 1) for stage in stages]
        return mixture(self._attendance, {cards: add(tuple(laws)) for cards, laws in parts.items()})


def _mean_cost(costs: Costs) -> Number:
    return total(map(costs.mean, costs.tiers))


def _common_unit(amounts: list[Exact]) -> Exact:
    """The greatest amount of which these are all multiples, and so is every cost."""
    if not any(amounts):
        return ONE
    denominator, numerators = over_one_denominator(amounts)
    return Exact(math.gcd(*numerators), denominator)
