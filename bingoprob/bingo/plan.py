"""The plan: which model and which route answer a question, and whether the work can be paid for.

Every answer takes two steps. First `counting/` turns a `Goal` into a tally: how many markings of a
card, for each number of hits, have not won, or lack d cells, or complete j shapes. That knows
nothing of balls. Then a model weighs the tally by the chance of those hits:

    one card whose marks are known     `Board`, or `PityBoard`, through `SeenCard`
    one card after some called balls   `UnseenCard`
    many random cards                  `hall.py`
    the winners among named cards      `named_winners.py`

A game with replacement is the same game over the distinct balls drawn, and `redrawn` turns those
into calls. Costs are in the budget's units, of about a microsecond. Kernels charge for themselves:
the sweep, the truth tables, and the contraction of columns.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

from bingoprob.bingo import hall, named_winners
from bingoprob.bingo.advice import AS_UNLETTERED
from bingoprob.bingo.counting.any_cells import by_counting, has_count
from bingoprob.bingo.counting.columns import Columns, require_waiting
from bingoprob.bingo.counting.lacking import by_lacking
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.counting.tallies import Groups, Tally, all_markings, subtract
from bingoprob.bingo.counting.truth_tables import (
    Completions,
    TruthTables,
    image,
    kept_part,
    symmetries,
)
from bingoprob.bingo.hall_states import HALL
from bingoprob.bingo.likely_steps import LARGE, HallGame, LikelySteps, every_step
from bingoprob.bingo.one_card import UnseenCard
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.bingo.position import Position
from bingoprob.bingo.seen_card import SeenCard
from bingoprob.bingo.shares import Share, share_unit
from bingoprob.bingo.window import WHENEVER, Window
from bingoprob.collecting.laws import Occupancy, redrawn, wait_for
from bingoprob.collecting.odds import EqualOdds
from bingoprob.distributions.binomials import Successes
from bingoprob.distributions.conditioned import conditioned
from bingoprob.distributions.extremes import Extreme, SharedMinimum, Survival, extreme
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.scaled import scale
from bingoprob.errors import InputError, Mend, TooLarge
from bingoprob.kernels.binomial_sums import Trials
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number, exactly
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import afford, attempt, reserve
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import SECOND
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

_STATE_BYTES = 60  # a state of a hall, apart from its digits

_FEW_STATES = 20_000  # every step of so few takes a fraction of a second
_FEW_CARDS = 48  # a smaller hall is likely to reach too many of its states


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


def one_card(position: Position, goal: Goal) -> SeenCard | UnseenCard:
    """The model that answers questions about one random card."""
    if position.called:
        return _unseen_card(position, goal)
    return _seen_card(position, goal)


def _seen_card(position: Position, goal: Goal) -> SeenCard:
    return SeenCard(position, goal, lacking, _completions)


def _unseen_card(position: Position, goal: Goal) -> UnseenCard:
    return UnseenCard(position.columns(1), position.rules.replace, goal, lacking)


def named_cards(position: Position, goal: Goal, cards: int) -> Law:
    """Cards that are held make one large board, whose cells are their balls."""
    with _advising_random_cards(cards):
        return _seen_card(position, goal).calls()


def winners_of_named_cards(
    position: Position, goals: Sequence[Goal], mine: frozenset[int], last: int | None
) -> named_winners.Chances:
    """The chances of my winners and the others, in games that end by the `last` call."""
    if len(goals) == 1:
        return named_winners.of_one_card(named_cards(position, goals[0], 1), bool(mine), last)
    with _advising_random_cards(len(goals)):
        return named_winners.of_several_cards(position, goals, mine, last)


@contextmanager
def _advising_random_cards(cards: int) -> Iterator[None]:
    try:
        yield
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
    before, after = require_waiting([now.waiting(goal), later.waiting(goal)])
    return Exact(after, before)


# Halls.


def calls(position: Position, goal: Goal, cards: int | None) -> Law:
    """The ending call for random cards; with None, its limit for ever more of them."""
    position.require_one(cards)
    if cards == 1:
        return one_card(position, goal).calls()
    rules = position.rules
    card = _seen_card(position, goal)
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


def _hall_columns(columns: Columns, cells: int) -> tuple[Columns, bool]:
    """The columns of a pattern on these cells, if they are within reach; and whether to swap."""
    columns = columns.within(cells)
    states = columns.states
    bits = union(columns.groups).bit_count() * columns.share.bit_length()
    reserve(states * (_STATE_BYTES + bits // 2), HALL)
    route = cheapest_route(every_state=states, column_swaps=states // len(columns.groups))
    return columns, route == "column_swaps"


@cached(3)
def _survival(goal: Goal, columns: Columns) -> Survival:
    return hall.survival(goal, *_hall_columns(columns, goal.cells))


@cached(LARGE)
def _near_misses(goal: Goal, columns: Columns) -> hall.Counted:
    columns, swaps = _hall_columns(columns, goal.cells)
    one_short = lacking(goal, columns.groups, 0, 1)[1]
    return hall.near_misses(goal, columns, swaps, one_short)


@cached(LARGE)
def race(a: Goal, b: Goal, columns: Columns) -> tuple[PowerSum, ...]:
    return hall.race(a, b, *_hall_columns(columns, a.cells | b.cells))


def _trials(
    goal: Goal,
    columns: Columns,
    cards: int,
    chances: tuple[Exact, ...] | None,
    least_of_night: int | None,
) -> tuple[Trials, bool]:
    """The winners of a hall, and whether their number varies.

    A night passes its least attendance. All its halls then share their steps, and do not hold on to
    them.
    """
    game = HallGame(goal, *_hall_columns(columns, goal.cells), chances)
    if game.columns.states > _FEW_STATES and (cards >= _FEW_CARDS or least_of_night):
        route = prefer("likely_steps", "every_step")
    else:
        route = prefer("every_step", "likely_steps")
    if route == "every_step":
        return every_step(game)
    # Steps that serve fewer cards serve these too, so halls of about one size share theirs.
    fewest = least_of_night or cards
    low_bits = max(fewest.bit_length() - 2, 0)
    steps = LikelySteps(game, fewest >> low_bits << low_bits, holds=least_of_night is None)
    return steps, steps.varies


def winners(
    goal: Goal, columns: Columns, cards: int, least_of_night: int | None = None
) -> Successes:
    mixture, varies = _trials(goal, columns, cards, None, least_of_night)
    fewest = 1 if varies else cards
    return Successes(mixture, cards, (fewest, cards))


def likely_mean_call(position: Position, winners: Law) -> Number | None:
    """The mean ending call of the hall with these winners, if its likely states can give it."""
    if position.rules.replace or not isinstance(winners, Successes):
        return None
    if not isinstance(winners.trials, LikelySteps):
        return None
    return winners.trials.mean_balls(winners.count)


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
    goal: Goal,
    columns: Columns,
    cards: int,
    chances: tuple[Exact, ...],
    may_miss: bool,
    least_of_night: int | None = None,
) -> Successes:
    """The winners, or 0 if the end is mistimed. New ball i + 1 is on time with `chances[i]`."""
    mixture, varies = _trials(goal, columns, cards, chances, least_of_night)
    if may_miss:
        return Successes(mixture, cards, (0, cards), together=not varies)
    fewest = 1 if varies else cards
    return Successes(mixture, cards, (fewest, cards))


def winners_within(position: Position, goal: Goal, cards: int, within: int | None) -> Law:
    return winners_in(position, goal, cards, Window(0, within))


def winners_in(
    position: Position, goal: Goal, cards: int, window: Window, least_of_night: int | None = None
) -> Law:
    """The winners, or 0 for an end outside the window. A hall can end just when one card can."""
    if window == WHENEVER:
        return winners(goal, position.columns(cards), cards, least_of_night)
    one = calls(position, goal, 1)
    if not window.may_hold(one):
        return Finite.certain(0)
    columns = position.columns(cards)
    if window.must_hold(one):
        return winners(goal, columns, cards, least_of_night)
    new_balls = _new_ball_calls(position, columns.balls)
    chances = tuple(exactly(window.chance, call) for call in new_balls)
    return _timed_winners(
        goal, columns, cards, chances, may_miss=True, least_of_night=least_of_night
    )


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
