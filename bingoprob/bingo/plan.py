"""The plan: which model and which route answer a question, and whether the work can be paid for.

Every answer takes two steps. First `counting/` turns a `Goal` into a tally: how many markings of a
card, for each number of hits, have not won, or lack d cells, or complete j shapes. That knows
nothing of balls. Then a model weighs the tally by the chance of those hits:

    one card whose marks are known     `Board`, or `PityBoard`, through `SeenCard` here
    one card after some called balls   `UnseenCard`
    many random cards                  `hall.py`

A game with replacement is the same game over the distinct balls drawn, and `redrawn` turns those
into calls. Costs are in the budget's units, of about a microsecond. Kernels charge for themselves:
the sweep, the truth tables, and the contraction of columns.
"""

from collections.abc import Iterable
from functools import partial
from itertools import chain, islice

from bingoprob.bingo import hall
from bingoprob.bingo.advice import AS_SAVING, AS_UNLETTERED
from bingoprob.bingo.counting.any_cells import by_counting, has_count
from bingoprob.bingo.counting.columns import Columns, require_waiting
from bingoprob.bingo.counting.lacking import by_lacking
from bingoprob.bingo.counting.markings import by_completed, losing
from bingoprob.bingo.counting.tallies import Groups, Tally, all_markings, subtract
from bingoprob.bingo.counting.truth_tables import (
    Completions,
    TruthTables,
    image,
    kept_part,
    symmetries,
)
from bingoprob.bingo.one_card import PityBoard, UnseenCard, by_differences, last_of
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.bingo.position import Position
from bingoprob.bingo.shares import Share, share_unit
from bingoprob.collecting.chains import SingleDraws
from bingoprob.collecting.laws import Occupancy, redrawn, wait_for, wait_with_pity
from bingoprob.collecting.odds import EqualOdds
from bingoprob.collecting.pity import Purse
from bingoprob.distributions.binomials import Successes
from bingoprob.distributions.conditioned import conditioned
from bingoprob.distributions.extremes import Extreme, SharedMinimum, Survival, extreme
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.scaled import scale
from bingoprob.errors import InputError, Mend, TooLarge
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import exactly
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import afford, attempt, charge, reserve
from bingoprob.runtime.caching import Cache, cached
from bingoprob.runtime.costs import SECOND, sum_cost
from bingoprob.runtime.routes import cheapest_route, prefer

# Truth tables visit all 2^cells markings, whatever the pattern. The sweep's work depends on the
# pattern instead, and grows quickly with its winning sets.
_QUICK_CELLS = 25  # truth tables of a 5×5 card take a fraction of a second
_MOST_TABLED = 36  # those of a 6×6 card take seconds, and of any larger one far too long
_VERY_FEW_SETS = 2  # the sweep of these beats even quick truth tables
_FEW_SETS = 20  # the sweep of these, such as a 6×6 card's 14 lines, beats slow ones
_TRIAL = SECOND / 4  # the work that a sweep may try, which is small beside slow truth tables

_INNER_CELLS = 16  # a table of 2^16 bits repays Python's overhead, and fits the processor's cache
_INNER_CELLS_BY_COLUMN = 12  # a tally by columns has many more entries to count in each table
_USUAL_SYMMETRIES = 8  # the turns and reflections of a square
_USEFUL_PART = 3 / 4  # of the inner cells: a symmetric part with fewer makes the tables too short

_CHANCE_BYTES = 150  # a value and its weights in a table, apart from their digits
_STATE_BYTES = 60  # a state of a hall, apart from its digits
_ONE_SHAPE_PASSES = 4  # the sums that `last_of` and its table take for each ball

_MANY_BALLS = "a game with this many balls"
_DEAR_PITY = "a board with this pity cost"
_LARGE: Cache[object] = Cache(1)  # a hall's sums may fill the memory, so only one is kept


# The cells that markings lack.


@cached(16)
def lacking(goal: Goal, groups: Groups, side: int, most: int | None = None) -> tuple[Tally, ...]:
    """Entry d counts the markings that lack exactly d cells, up to `most`.

    `side` is the side of a square card, whose symmetry may help, or else 0.
    """
    if has_count(goal, groups):
        return by_counting(goal, groups, most, lambda rest: lacking(rest, groups, side, most))
    sets = goal.winning_sets()
    farthest = min(map(int.bit_count, sets))
    if most is not None:
        farthest = min(farthest, most)
    swept = partial(by_lacking, sets, groups, range(farthest + 1))
    route = _lacking_route(len(sets), union(groups).bit_count())
    if route == "sweep":
        return swept()
    if route == "trial_sweep":
        tried = attempt(swept, _TRIAL)
        if tried is not None:
            return tried
    return _tables(goal, groups, side).by_lacking(farthest + 1)


def _lacking_route(sets: int, cells: int) -> str:
    if cells > _MOST_TABLED:
        return "sweep"
    if cells <= _QUICK_CELLS and sets > _VERY_FEW_SETS:
        return prefer("truth_tables", "sweep", "trial_sweep")
    if sets <= _FEW_SETS:
        return prefer("sweep", "truth_tables", "trial_sweep")
    # Many sets may merge in the sweep, or may not, and only a trial shows which.
    return prefer("trial_sweep", "truth_tables", "sweep")


def _tables(goal: Goal, groups: Groups, side: int, shapes: tuple[int, ...] = ()) -> TruthTables:
    """A symmetry must keep each family of shapes in the goal, and any further `shapes`."""
    cells = union(groups)
    size = cells.bit_count()
    most = _INNER_CELLS_BY_COLUMN
    symmetric_work = None  # a symmetry would mix the hits of different columns
    if len(groups) == 1:
        most = _INNER_CELLS
        symmetric_work = 2**most + 2**size / _USUAL_SYMMETRIES
    if cheapest_route(every_marking=2**size, symmetry=symmetric_work) == "every_marking":
        side = 0
    elif size <= most:
        most = size // 2  # a symmetry acts on the outer cells, so there must be some
    families = [shapes, *(own for _, own in chain.from_iterable(goal.clauses))]
    group = symmetries(side, cells, families)
    inner = kept_part(cells, group, most)
    if len(group) == 1 or inner.bit_count() < int(most * _USEFUL_PART):
        inner = union(islice(chain.from_iterable(map(members, groups)), most))
        group = [move for move in group if image(inner, move) == inner]
    return TruthTables(goal.winning_sets(), groups, inner, group)


@cached(4)
def _completions(goal: Goal, shapes: tuple[int, ...], cells: int, side: int) -> list[Completions]:
    if cells.bit_count() > _MOST_TABLED:
        raise TooLarge(
            f"completed with pity is limited to {_MOST_TABLED} unmarked cells. away reaches "
            "further, but answers another question: the cells that a win lacks"
        )
    sets = goal.winning_sets()
    tables = _tables(goal, (cells,), side, shapes)
    levels = min(map(int.bit_count, sets)) + 1
    # Two passes for each number of shapes, and each follows two goals.
    work = 2 * len(shapes) * tables.cost(len(sets), 2 * levels)
    afford(work, "completed with pity on this board")
    return tables.completions(goal, shapes, levels)


# One card.


class SeenCard:
    """Questions about a card whose marks are known, with or without pity."""

    def __init__(self, position: Position, goal: Goal) -> None:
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
        return lacking(self._goal, (self._board.cells,), self._side)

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
        return model.completed(_completions(self._goal, shapes, board.cells, self._side), calls)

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
                saving = PityBoard(board, purse, lacking(goal, groups, self._side))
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


def one_card(position: Position, goal: Goal) -> SeenCard | UnseenCard:
    """The model that answers questions about one random card."""
    if position.called:
        return _unseen_card(position, goal)
    return SeenCard(position, goal)


def _unseen_card(position: Position, goal: Goal) -> UnseenCard:
    return UnseenCard(position.columns(1), position.rules.replace, goal, lacking)


def named_cards(position: Position, goal: Goal, cards: int) -> Law:
    """Cards that are held make one large board, whose cells are their balls."""
    try:
        return SeenCard(position, goal).calls()
    except TooLarge as error:
        if cards == 1:
            raise
        advice = (
            "or use {}, which changes the answer: it means that many random cards and not these. "
            "That assumes shuffled columns: cards whose columns are sorted take longer"
        )
        hint = Mend(advice, "cards", cards)
        cause = f"with {cards} named cards, {error.cause}"
        raise TooLarge(cause, mends=[*error.mends, hint]) from None


def hits(position: Position, calls: int) -> Law:
    if position.called:
        return _unseen_card(position, Goal.of([])).hits(calls)
    board = position.board()
    if board.replace:
        return Occupancy(EqualOdds(board.balls, board.size), calls, board.marked)
    return Finite.of(enumerate(board.hit_weights(calls), board.marked))


def winning_markings(position: Position, goal: Goal) -> Tally:
    board = position.board()
    groups = (board.cells,)
    return (0,) * board.marked + subtract(all_markings(groups), losing(goal, groups))


def still_waiting(now: Position, later: Position, goal: Goal) -> Exact:
    """The chance that a card which has not won now has not won with the later balls either."""
    cards = []
    for position in (now, later):
        columns = position.columns(None)
        cards.append(columns.with_marking(losing(goal, columns.groups)))
    before, after = require_waiting(cards)
    return Exact(after, before)


# Halls.


def calls(position: Position, goal: Goal, cards: int | None) -> Law:
    """The ending call for random cards; with None, its limit for ever more of them."""
    position.require_one(cards)
    if cards == 1:
        return one_card(position, goal).calls()
    rules = position.rules
    card = SeenCard(position, goal)
    if goal.won:
        return Finite.certain(0)
    if card.purse and rules.lettered:
        raise InputError("many lettered cards with pity are not supported", mends=[AS_UNLETTERED])
    if card.purse:
        return SharedMinimum(card.hall_with_pity(card.purse), cards)
    columns = position.columns(cards)
    independent = None  # the same law as a plain minimum, which has a shorter formula
    if cards and not rules.lettered and not rules.replace:
        independent = Extreme(((calls(position, goal, 1), cards),), greatest=False)
    law = SharedMinimum(_survival(goal, columns), cards, independent)
    if rules.replace:
        return redrawn(law, EqualOdds(rules.balls, columns.balls))
    return law


def _hall(columns: Columns, cells: int) -> tuple[Columns, bool]:
    """The columns of a pattern on these cells, if they are within reach; and whether to swap."""
    columns = columns.within(cells)
    states = columns.states
    bits = union(columns.groups).bit_count() * columns.share.bit_length()
    reserve(states * (_STATE_BYTES + bits // 2), hall.HALL)
    route = cheapest_route(every_state=states, column_swaps=states // len(columns.groups))
    return columns, route == "column_swaps"


@cached(3)
def _survival(goal: Goal, columns: Columns) -> Survival:
    return hall.survival(goal, *_hall(columns, goal.cells))


@cached(_LARGE)
def _winners(goal: Goal, columns: Columns) -> hall.Counted:
    return hall.winners(goal, *_hall(columns, goal.cells))


@cached(_LARGE)
def _in_time(goal: Goal, columns: Columns, chances: tuple[Exact, ...]) -> hall.Counted:
    return hall.in_time(goal, *_hall(columns, goal.cells), chances)


@cached(_LARGE)
def _near_misses(goal: Goal, columns: Columns) -> hall.Counted:
    columns, swaps = _hall(columns, goal.cells)
    one_short = lacking(goal, columns.groups, 0, 1)[1]
    return hall.near_misses(goal, columns, swaps, one_short)


@cached(_LARGE)
def race(a: Goal, b: Goal, columns: Columns) -> tuple[PowerSum, ...]:
    return hall.race(a, b, *_hall(columns, a.cells | b.cells))


def winners(goal: Goal, columns: Columns, cards: int) -> Successes:
    mixture, varies = _winners(goal, columns)
    fewest = 1 if varies else cards
    return Successes(mixture, cards, (fewest, cards))


def near_misses(goal: Goal, columns: Columns, cards: int) -> Law:
    mixture, varies = _near_misses(goal, columns)
    most = cards - 1 if varies else 0
    return Successes(mixture, cards, (0, most))


def _new_ball_calls(position: Position, balls: int) -> list[Law]:
    """The call that brings each of the next new balls."""
    if not position.rules.replace:
        return [Finite.certain(k) for k in range(1, balls + 1)]
    cage = EqualOdds(position.rules.balls, balls)
    return [wait_for(cage, k) for k in range(1, balls + 1)]


def _timed_winners(
    goal: Goal, columns: Columns, cards: int, chances: tuple[Exact, ...], may_miss: bool
) -> Successes:
    """The winners, or 0 if the end is mistimed. New ball i + 1 is on time with `chances[i]`."""
    mixture, varies = _in_time(goal, columns, chances)
    if may_miss:
        return Successes(mixture, cards, (0, cards), together=not varies)
    fewest = 1 if varies else cards
    return Successes(mixture, cards, (fewest, cards))


def winners_within(position: Position, goal: Goal, cards: int, within: int | None) -> Law:
    """A hall can end as soon as one card can, and can last as long, but no longer."""
    if within is None:
        return winners(goal, position.columns(cards), cards)
    first, last = calls(position, goal, 1).support
    if within < first:
        return Finite.certain(0)
    columns = position.columns(cards)
    if last is not None and last <= within:
        return winners(goal, columns, cards)
    chances = tuple(exactly(call.cdf, within) for call in _new_ball_calls(position, columns.balls))
    return _timed_winners(goal, columns, cards, chances, may_miss=True)


def winners_on(position: Position, goal: Goal, cards: int, call: int) -> Law | None:
    """None if the game cannot end on that call. A hall can end just when one card can."""
    one = calls(position, goal, 1)
    if not one.possible(call):
        return None
    columns = position.columns(cards)
    chances = tuple(exactly(law.pmf, call) for law in _new_ball_calls(position, columns.balls))
    timed = _timed_winners(goal, columns, cards, chances, may_miss=one.support != (call, call))
    return conditioned(timed, 1, None)


def share(winners: Law, mine: int) -> tuple[Law, int]:
    """The law of my share, and its denominator."""
    if not mine or winners.support == (0, 0):
        return Finite.certain(0), 1
    assert isinstance(winners, Successes)
    cards = winners.count
    fewest, _ = winners.support
    if mine == cards or fewest == cards or winners.together:
        # Whoever wins, my share is mine / cards.
        is_won = extreme(((winners, 1), (Finite.certain(1), 1)), greatest=False)
        return scale(is_won, mine), cards
    unit = share_unit(cards)
    return Share(winners, mine, unit), unit
