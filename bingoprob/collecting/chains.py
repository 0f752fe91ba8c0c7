"""Collecting as a Markov chain, draw by draw. A walk stops once its goal is held or paid for."""

from collections.abc import Callable, Sequence
from typing import cast

from bingoprob.collecting.odds import KEPT_STATES, EqualOdds, Lacking, Odds
from bingoprob.collecting.pity import Purse
from bingoprob.formulas.pity import next_draw
from bingoprob.markov.forward import Moves, StateWalk, Walk
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import sum_cost

WalkState = tuple[Lacking, int]  # what each class lacks, and the points in hand

_WHAT = "following every draw of this model"

# Finding a move with pity. The walk itself charges only for making it.
_STATE_COST = 2.5  # its outcomes are looked up, and its moves are counted for their memory
_OUTCOME_COST = 0.25
_WEIGHTS_COST = 0.45  # more, where purchases choose among classes
_CLASS_COST = 0.02  # a state's count for one class is copied, added up and hashed
_MOVE_BYTES = 200  # apart from those counts
_CLASS_BYTES = 8


def kinds_missing(state: WalkState) -> int:
    lacking, _ = state
    return sum(lacking)


def _after_spending(purse: Purse, spare: int, lacking: Lacking, points: int) -> WalkState | None:
    """The state that follows, or None once no more than `spare` kinds are left unpaid."""
    purchases, change = divmod(points, purse.pity.cost)
    if sum(lacking) - purchases <= spare:
        return None
    if purchases == 0 or not purse.eager:
        return lacking, points
    left, rarest = list(lacking), 0
    while purchases > left[rarest]:
        purchases -= left[rarest]
        left[rarest] = 0
        rarest += 1
    left[rarest] -= purchases
    return tuple(left), change


def any_draws(odds: Odds, purse: Purse, goal: int) -> StateWalk:
    """The walk until `goal` more kinds are held or paid for, with any packs or weights."""
    spare, earn, scale = odds.missing - goal, purse.pity.earn, odds.scale
    outcome_cost = _OUTCOME_COST
    if len(odds.lacking) > 1:
        outcome_cost += _WEIGHTS_COST + len(odds.lacking) * _CLASS_COST

    def moves(state: WalkState) -> Moves:
        lacking, points = state
        outcomes = odds.outcomes(lacking)
        charge(_STATE_COST + len(outcomes) * outcome_cost, _WHAT)
        found = []
        for weight, left, wasted in outcomes:
            after = _after_spending(purse, spare, left, points + wasted * earn)
            if after is not None:
                found.append((after, weight))
        return scale, found

    return _PityWalk(_after_spending(purse, spare, odds.lacking, purse.points), moves, purse, spare)


class _PityWalk(StateWalk):
    """A state has a count for each class of weights, so its moves alone may fill the memory."""

    def __init__(
        self, start: WalkState | None, moves: Callable[[WalkState], Moves], purse: Purse, spare: int
    ) -> None:
        super().__init__(start, moves)
        self._cost = purse.pity.cost
        self._spare = spare
        self._classes = len(start[0]) if start else 0

    def advance(self, step: int, size: int) -> int:
        if self._classes > 1:
            moves = sum(self._sure_moves(cast(WalkState, state)) for state in self.states())
            reserve(moves * (_MOVE_BYTES + self._classes * _CLASS_BYTES), _WHAT)
        return super().advance(step, size)

    def _sure_moves(self, state: WalkState) -> int:
        """One for each class that lacks a kind, unless one more kind ends the walk."""
        lacking, points = state
        if sum(lacking) - 1 - points // self._cost <= self._spare:
            return 0
        return len(lacking) - lacking.count(0)


def plain_draws(odds: Odds, goal: int) -> StateWalk:
    """The same with no pity."""
    spare = odds.missing - goal

    @cached(KEPT_STATES)
    def moves(state: WalkState) -> Moves:
        lacking, _ = state
        found = []
        for weight, left, _ in odds.outcomes(lacking):
            if sum(left) > spare:
                found.append(((left, 0), weight))
        return odds.scale, found

    return StateWalk((odds.lacking, 0), moves)


class SingleDraws(Walk):
    """Either walk, for equal odds and one kind a draw: the pity recursion of `formulas`.

    The number of useful draws fixes the points, so it is the whole state, and a list serves:
    `_weights[i]` is the weight of `_first + i` useful draws. Unless `replace`, no ball goes back.
    """

    def __init__(
        self, odds: EqualOdds, purse: Purse | None, goal: int, replace: bool = True
    ) -> None:
        self._odds = odds
        self._purse = purse
        self._goal = goal
        self._replace = replace
        self._eager = purse is not None and purse.eager
        self._unit = odds.unit
        self._draws = 0
        self._first = 0
        self._weights = [] if self._is_done(0) else [1]

    def weights(self) -> list[int]:
        return self._weights

    def states(self) -> list[WalkState]:
        counts = range(self._first, self._first + len(self._weights))
        return [((self._missing(useful),), 0) for useful in counts]

    def _paid_for(self, useful: int) -> int:
        if self._purse is None:
            return 0
        return self._purse.buys(self._draws - useful)

    def _is_done(self, useful: int) -> bool:
        return useful + self._paid_for(useful) >= self._goal

    def _missing(self, useful: int) -> int:
        if self._eager:
            return self._odds.missing - useful - self._paid_for(useful)
        return self._odds.missing - useful

    def rescale(self, numerator: int, denominator: int) -> None:
        weights = [weight * numerator // denominator for weight in self._weights]
        alive = [i for i, weight in enumerate(weights) if weight]
        if alive:
            self._first += alive[0]
            self._weights = weights[alive[0] : alive[-1] + 1]
        else:
            self._weights = []

    def _next_draw(self, total: int) -> tuple[Sequence[int], Sequence[int]]:
        """By state, the weights of a wasted draw and of a useful one, out of `total`."""
        unit, states = self._unit, len(self._weights)
        if self._eager:
            useful = [unit * self._missing(self._first + i) for i in range(states)]
            return [total - weight for weight in useful], useful
        # Each state lacks one kind fewer than the last, and a range needs no list.
        most = unit * self._missing(self._first)
        least = most - unit * states
        return range(total - most, total - least, unit), range(most, least, -unit)

    def advance(self, step: int, size: int) -> int:
        each_state = 0.1 + 3 * sum_cost(size)  # two short products and a sum
        charge(2 + len(self._weights) * each_state, _WHAT)
        total = self._odds.scale
        if not self._replace:
            total -= self._draws
        wasted, useful = self._next_draw(total)
        weights = next_draw(self._weights, wasted, useful)
        self._draws = step
        # Reaching the goal is a linear inequality in the state, so it cuts from an end.
        while weights and self._is_done(self._first + len(weights) - 1):
            weights.pop()
        while weights and self._is_done(self._first):
            del weights[0]
            self._first += 1
        self._weights = weights
        return total
