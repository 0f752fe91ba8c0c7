"""The stages of a lettered hall, one at a time. Their joint law is out of reach."""

from collections.abc import Sequence

from bingoprob.bingo import plan
from bingoprob.bingo.advice import AS_UNLETTERED
from bingoprob.bingo.counting.columns import require_waiting
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.counting.tallies import Tally
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.position import Position
from bingoprob.distributions.law import Law
from bingoprob.errors import InputError
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ZERO


def no_joint_law(question: str) -> InputError:
    return InputError(
        f"{question} is not supported in a lettered hall, since it needs the joint law of the "
        "stages. calls, winners and table are, and table has the mean gaps",
        mends=[AS_UNLETTERED],
    )


class LetteredPlan:
    """Each stage is the game of its own win, as `Game.calls` and `Game.winners` have it."""

    def __init__(self, position: Position, goals: Sequence[Goal], cards: int) -> None:
        self._position = position
        self._goals = goals
        self._cards = cards
        self._columns = position.columns(cards)
        self._any_goal = Goal.of(clause for goal in goals for clause in goal.clauses)

    def _losing(self, goal: Goal) -> Tally:
        return losing(goal, self._columns.groups)

    def require_waiting(self) -> None:
        if self._position.called:
            require_waiting([self._position.waiting(self._any_goal)])

    def _alone(self, stage: int) -> Goal:
        """Its goal, if it tells nothing more of a card that no other stage has ended either."""
        goal = self._goals[stage]
        position = self._position
        if position.called and position.waiting(goal) != position.waiting(self._any_goal):
            raise InputError(
                f"stage {stage} is not supported in a lettered hall after these calls: they could "
                "have ended another stage, and that they have not needs a joint law. The game's "
                "own calls and winners assume only that their one win is not yet made, which "
                "changes the answer"
            )
        return goal

    def calls(self, stage: int) -> Law:
        return plan.calls(self._position, self._alone(stage), self._cards)

    def winners(self, stage: int) -> Law:
        return plan.winners_within(self._position, self._alone(stage), self._cards, None)

    def mean_gap(self, first: int, second: int) -> Number:
        # Such as the top and the bottom line. No bounds could prove the digits of their 0.
        if self._losing(self._alone(first)) == self._losing(self._alone(second)):
            return ZERO
        return self.calls(second).moment(1) - self.calls(first).moment(1)
