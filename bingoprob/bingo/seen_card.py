"""A card whose marks are known: each question, put to `Board`, `PityBoard` or the chain of pity."""

from collections.abc import Callable, Iterable

from bingoprob.bingo.advice import AS_SAVING
from bingoprob.bingo.counting.markings import by_completed, losing
from bingoprob.bingo.counting.tallies import Groups, Tally, all_markings
from bingoprob.bingo.counting.truth_tables import (
    Completions,
)
from bingoprob.bingo.one_card import PityBoard, by_differences, last_of
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members
from bingoprob.bingo.position import Position
from bingoprob.collecting.chains import SingleDraws
from bingoprob.collecting.laws import redrawn, wait_for, wait_with_pity
from bingoprob.collecting.odds import EqualOdds
from bingoprob.collecting.pity import Purse
from bingoprob.distributions.extremes import Survival
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.errors import InputError
from bingoprob.numbers.bounds import exactly
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import sum_cost
from bingoprob.runtime.routes import prefer

_CHANCE_BYTES = 150  # a value and its weights in a table, apart from their digits
_ONE_SHAPE_PASSES = 4  # the sums that `last_of` and its table take for each ball

_MANY_BALLS = "a game with this many balls"
_DEAR_PITY = "a board with this pity cost"


class SeenCard:
    """Questions about a card whose marks are known, with or without pity.

    The plan gives it `lacking` and `completions`, which count markings by their best routes.
    """

    def __init__(
        self,
        position: Position,
        goal: Goal,
        lacking: Callable[[Goal, Groups, int], tuple[Tally, ...]],
        completions: Callable[[Goal, tuple[int, ...], int, int], list[Completions]],
    ) -> None:
        self._count_lacking = lacking
        self._count_completions = completions
        self._board = position.board()
        self._goal = goal
        self._side = position.side
        self.purse = None
        if position.rules.pity:
            self.purse = Purse(position.rules.pity, position.points)
        if self.purse and self.purse.eager and not self._is_blackout():
            raise InputError(
                'spend="asap" is defined for blackout only: in any other pattern the result '
                f"depends on which cell is bought. {AS_SAVING}"
            )

    def _is_blackout(self) -> bool:
        goal, cells = self._goal, self._board.cells
        spared = (goal.marked(cells ^ cell).won for cell in members(cells))
        return goal.cells == cells and (goal.is_one_shape() or not any(spared))

    def _lacking(self) -> tuple[Tally, ...]:
        return self._count_lacking(self._goal, (self._board.cells,), self._side)

    def _saving(self, purse: Purse) -> PityBoard:
        return PityBoard(self._board, purse, self._lacking())

    def _chain(self, purse: Purse) -> SingleDraws:
        board = self._board
        return SingleDraws(EqualOdds(board.balls, board.size), purse, board.size, board.replace)

    def calls(self) -> Law:
        goal, board = self._goal, self._board
        if goal.won:
            return Finite.certain(0)
        if self.purse:
            return self._calls_with_pity(self.purse)
        size = goal.cells.bit_count()  # cells outside the pattern are as good as off the card
        route = "difference_table"
        if goal.is_one_shape():  # it has a closed form, and needs no counting
            route = prefer("one_shape", "difference_table")
        if not board.replace:
            return self._winning_ball(route, board.balls)
        odds = EqualOdds(board.balls, size)
        if route == "one_shape":
            return wait_for(odds, size)
        return redrawn(self._winning_ball(route, size), odds)

    def _winning_ball(self, route: str, balls: int) -> Finite:
        """Which of this many distinct balls wins."""
        size = self._goal.cells.bit_count()
        if route == "one_shape":
            _pay_for_table(size, balls, _ONE_SHAPE_PASSES)
            return last_of(size, balls)
        losers = losing(self._goal, (self._goal.cells,))
        _pay_for_table(size, balls, passes=size)
        return by_differences(losers, balls)

    def _calls_with_pity(self, purse: Purse) -> Law:
        board, size = self._board, self._board.size
        if purse.eager:  # only the chain knows when a cell is bought
            route = "pity_chain"
        elif self._is_blackout():  # one count is its state, in place of a tally
            route = prefer("pity_chain", "pity_markings")
        else:
            route = "pity_markings"
        if route == "pity_chain":
            if board.replace:
                return wait_with_pity(EqualOdds(board.balls, size), purse, size)
            return Finite(self._chain(purse).stopping_time(board.balls))
        model = self._saving(purse)
        bits = model.longest * board.balls.bit_length()
        # A chance for each call, and for each of those three sums for each number of hits.
        reserve(model.longest * bits // 7, _DEAR_PITY)
        charge(model.longest * size * (0.6 + 3 * sum_cost(bits)), _DEAR_PITY)
        return model.calls()

    def hall_with_pity(self, purse: Purse) -> Survival:
        if purse.eager:
            raise InputError(f'many cards with spend="asap" are not supported. {AS_SAVING}')
        board, model = self._board, self._saving(purse)
        terms = model.longest
        if board.replace:  # each call has a term for each number of distinct balls
            terms *= min(model.longest, board.balls)
        charge(terms * board.size / 2, _DEAR_PITY)
        return model.survival()

    def by_hits(self, calls: int) -> Iterable[tuple[int, int, int]]:
        board, purse = self._board, self.purse
        if not purse:
            return board.by_hits(losing(self._goal, (board.cells,)), calls)
        if purse.eager:
            raise InputError('breakdown with spend="asap" is not supported: hits do not decide it')
        return board.by_hits(self._saving(purse).losers(calls), calls)

    def away(self, calls: int) -> Finite:
        purse = self.purse
        if not purse:
            return self._board.law_of(dict(enumerate(self._lacking())), calls)
        if purse.eager:
            return Finite(self._chain(purse).after(calls, lambda state: sum(state[0]), 0))
        return self._saving(purse).away(calls)

    def completed(self, shapes: tuple[int, ...], calls: int) -> Law:
        board, purse = self._board, self.purse
        if purse and len(shapes) == 1:
            won = exactly(self.away(calls).pmf, 0)
            return Finite.of_fractions({0: 1 - won, 1: won})
        if purse and purse.eager:
            raise InputError('completed with spend="asap" is defined for "blackout" only')
        if not purse or not purse.buys(calls):
            return board.law_of(by_completed(shapes, (board.cells,)), calls)
        if purse.pity.spend == "best":
            return self._most_shapes(shapes, purse, calls)
        model = PityBoard(board, purse, ())
        needed = self._cells_needed(shapes)
        if needed:
            return model.cells_held(needed, shapes.count(0), calls)
        completions = self._count_completions(self._goal, shapes, board.cells, self._side)
        return model.completed(completions, calls)

    def _most_shapes(self, shapes: tuple[int, ...], purse: Purse, calls: int) -> Law:
        """At least k shapes can be had just when the points can finish the win "k shapes"."""
        board, groups = self._board, (self._board.cells,)
        counts = range(1, len(shapes) + 1)
        at_least = {}
        # The middle counts have the most winning sets, so a job that must fail does so first.
        for k in sorted(counts, key=lambda k: abs(2 * k - len(shapes))):
            goal = Goal.at_least(k, shapes)
            if goal.won:
                at_least[k] = all_markings(groups)
            else:
                saving = PityBoard(board, purse, self._count_lacking(goal, groups, self._side))
                at_least[k] = saving.winners(calls)
        return board.law_of_count([at_least[k] for k in counts], calls)

    def _cells_needed(self, shapes: tuple[int, ...]) -> int:
        """k, if the shapes are the unmarked cells and the goal is any k of them; otherwise 0."""
        every_cell = tuple(members(self._board.cells))
        if self._goal.won or tuple(filter(None, shapes)) != every_cell:
            return 0
        needed, _ = self._goal.clauses[0][0]
        return needed if self._goal == Goal.at_least(needed, every_cell) else 0


def _pay_for_table(cells: int, balls: int, passes: int) -> None:
    """A chance for each ball, whose denominator is about C(balls, cells), in this many sums."""
    bits = min(cells, balls - cells + 1) * balls.bit_length()
    reserve(balls * (_CHANCE_BYTES + bits // 3), _MANY_BALLS)
    charge(balls * (0.5 + passes * sum_cost(bits)), _MANY_BALLS)
