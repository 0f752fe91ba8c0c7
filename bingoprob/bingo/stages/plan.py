"""The plan: which joint law each question about stages needs, and over which balls.

A joint law of s stages has (balls + 1)^s entries, so each question takes only its own stages. The
chance of ending in time needs no such table, but only a pay table's chance of winning nothing.
"""

from collections.abc import Mapping, Sequence

from bingoprob.bingo import plan
from bingoprob.bingo.counting.columns import require_waiting
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes.plan import PrizePlan
from bingoprob.bingo.stages import gaps, halls
from bingoprob.bingo.stages.endings import Endings, kept_endings
from bingoprob.bingo.stages.limits import all_in_time, outlasting_with_repeats
from bingoprob.collecting.laws import redrawn
from bingoprob.collecting.odds import EqualOdds
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ONE
from bingoprob.runtime.caching import Caching, cached


class StagePlan(Caching):
    """The stages of these `goals` on so many `cards`, none of which has made any of them yet."""

    def __init__(self, position: Position, goals: Sequence[Goal], cards: int) -> None:
        self._position = position
        self._goals = goals
        self._cards = cards
        self._columns = position.columns(cards)
        self._prizes = PrizePlan(position, goals)
        self._unmade: tuple[Goal, ...] = ()  # what the called balls say of a card
        if position.called:
            self._unmade = tuple(dict.fromkeys(goals))

    def require_waiting(self) -> None:
        if self._unmade:
            any_goal = Goal.of(clause for goal in self._unmade for clause in goal.clauses)
            require_waiting([self._columns.with_marking(losing(any_goal, self._columns.groups))])

    def _over_balls(self, stages: Sequence[int]) -> Endings:
        goals = tuple(self._goals[i] for i in stages)
        return kept_endings(goals, self._unmade, self._columns, self._columns.balls)

    def _over_hits(self, stages: Sequence[int]) -> Endings:
        """Where some of a card's cells have been called, other balls stand in for them."""
        goals = tuple(self._goals[i] for i in stages)
        cells = union(goal.cells for goal in (*goals, *self._unmade)).bit_count()
        return kept_endings(goals, self._unmade, self._columns, min(cells, self._columns.balls))

    def calls(self, stage: int) -> Law:
        if not self._unmade:
            return plan.calls(self._position, self._goals[stage], self._cards)
        one = self._over_balls([stage])
        law: Law = Finite.of_survival(one.waiting, one.scale)
        if self._cards > 1:
            law = halls.ending_ball(one, self._cards)
        if self._position.rules.replace:
            return redrawn(law, EqualOdds(self._position.balls, one.balls))
        return law

    def winners(self, stage: int) -> Law:
        if self._cards == 1:
            return Finite.certain(1)
        return halls.winners(self._over_balls([stage]), self._cards)

    def gap(self, first: int, second: int) -> Law:
        if self._goals[first] == self._goals[second]:
            return Finite.certain(0)
        both, cage = [first, second], self._position.balls
        if not self._position.rules.replace:
            if self._cards == 1:
                return gaps.on_one_card(self._over_hits(both), cage)
            return gaps.in_a_hall(self._over_balls(both), self._cards)
        if self._cards == 1:
            return gaps.with_replacement(self._over_hits(both), cage)
        goals = (self._goals[first], self._goals[second])
        calls = (self.calls(first), self.calls(second))
        return gaps.HallGap(goals, self._unmade, self._columns, self._cards, cage, calls)

    def same_winner(self, stages: Sequence[int]) -> Number:
        distinct = {self._goals[i]: i for i in sorted(stages)}
        if self._cards == 1 or len(distinct) == 1:
            return ONE
        return self._same_winner(tuple(distinct.values())).chance(self._cards)

    @cached(1)
    def _same_winner(self, stages: tuple[int, ...]) -> halls.SameWinner:
        return halls.SameWinner(self._over_balls(stages))

    def prizes_won(self, mine: int) -> Law:
        count = len(self._goals)
        if mine == 0:
            return Finite.certain(0)
        if mine == self._cards:
            return Finite.certain(count)
        return halls.PrizesWon(self._over_balls(range(count)), mine, self._cards - mine).law()

    def in_time(self, limits: Mapping[int, int]) -> PowerSum:
        """By the number of cards: these stages all end by their limits."""
        return all_in_time(limits, self._outlasting)

    def _outlasting(self, limits: Mapping[int, int]) -> PowerSum:
        position = self._position
        if not position.rules.replace:
            limits = {stage: min(limit, position.balls) for stage, limit in limits.items()}
        elif self._cards > 1 and limits:
            law = self._over_balls(sorted(limits, key=limits.__getitem__))
            return outlasting_with_repeats(law, sorted(limits.values()), position.balls)
        chance = self._prizes.none([(self._goals[i], limit) for i, limit in limits.items()])
        return PowerSum.of_fractions([(chance, 1)])
