"""A hall that leaves out its unlikely states, or their mirror images, against the whole hall."""

import pickle
from fractions import Fraction
from math import comb

import pytest

import bingoprob as bp
from bingoprob.bingo import hall, likely_steps
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.hall_states import Symmetry
from bingoprob.bingo.patterns.pattern import read_win
from bingoprob.numbers.bounds import exactly
from bingoprob.runtime.options import at_precision
from bingoprob.runtime.routes import forcing

GAME = bp.Game(2, 3, 15, lettered=True)
TURNED = "XX/X. anywhere turned any way"


def hall_of(game, win):
    goal = game._position.goal(read_win(win))
    return goal, game._position.columns(None).within(goal.cells)


def encloses(bounds, value):
    low, high = bounds.ends(1000)
    return low <= value <= high


@pytest.mark.parametrize("cards", [1, 7, 300])
def test_a_state_that_is_left_out_is_reached_less_often_than_the_cutoff(cards):
    goal, columns = hall_of(bp.Game(2, 3, 24, lettered=True), "row")
    whole = hall.Hall(goal, columns, swaps=True)
    reach = {
        index: Fraction(weight, comb(24, calls))
        * Fraction(whole.waiting[index], whole.scale) ** cards
        for batch in whole.states()
        for index, calls, weight, _ in batch
    }
    for bits in range(1, 40):
        batches = whole.states(cutoff=hall.Cutoff(cards, bits))
        left_out = reach.keys() - {state[0] for batch in batches for state in batch}
        assert all(reach[index] * 2**bits < 1 for index in left_out)
        assert left_out or bits > 10


@pytest.fixture
def coarse(monkeypatch):
    """So much is left out that it outweighs every rounding."""
    monkeypatch.setattr(likely_steps.LikelySteps, "_cutoff", lambda self, _: hall.Cutoff(48, 12))


@pytest.mark.usefixtures("coarse")
@pytest.mark.parametrize("within", [None, 12])
def test_the_steps_that_are_left_out_are_bounded(within):
    with forcing("likely_steps"):
        trials = GAME.winners("row", 50, within=within)._law.trials
    for ask, count in [(trials.pmf, 0), (trials.pmf, 1), (trials.none_among, 5)]:
        assert encloses(at_precision(60, ask, count, 50), exactly(ask, count, 50))


@pytest.mark.usefixtures("coarse")
def test_a_moment_comes_mostly_from_steps_that_are_left_out():
    # Many cards win together after a rare run of balls in one column.
    with forcing("likely_steps"):
        moment = bp.Game(1, 2, 30, lettered=True).winners("row", 500)._law.trials.binomial_moment
    assert encloses(at_precision(60, moment, 30, 500), exactly(moment, 30, 500))


@pytest.mark.usefixtures("coarse")
def test_the_states_that_are_left_out_of_a_mean_call_are_bounded():
    game = bp.Game(2, 3, 36, lettered=True)
    with forcing("likely_steps"):
        trials = game.winners("row", 50)._law.trials
    assert encloses(at_precision(60, trials.mean_balls, 50), game.calls("row", 50).mean())


@pytest.mark.parametrize("game", [GAME, GAME.given(called=[1]), bp.Game(2, 2, 12, replace=True)])
@pytest.mark.parametrize("digits", [6, 20, 50])
def test_every_answer_is_the_whole_hall_s(game, digits):
    def answers():
        winners = game.winners("row", 120)
        laws = [winners, game.winners("row", 120, within=5), game.share("row", 3, 120)]
        laws += [game.winners("row", 120, on=11), pickle.loads(pickle.dumps(winners.map(abs)))]
        sheet = game.night([{"row": 7}], 120, round_up=1).table(digits=digits)
        return sheet, [
            (law.support(), law.std(digits), law.pmf([0, 1, 120], digits)) for law in laws
        ]

    with forcing("every_step"):
        expected = answers()
    with forcing("likely_steps"):
        assert answers() == expected


def test_winners_that_seldom_vary_may_still_vary():
    game = bp.Game(1, 2, 4, lettered=True)
    with forcing("likely_steps"):
        assert game.winners("blackout", 10**4, on=3).support() == (1, 10**4)
        assert game.winners("blackout", 10**4, on=4).support() == (10**4, 10**4)


@pytest.mark.parametrize(
    ("game", "win", "left"),
    [
        (bp.Game(2, 4, 12, lettered=True), TURNED, [[0], [1]]),
        (bp.Game(2, 5, 15, lettered=True), TURNED, [[0], [1]]),
        (bp.Game(2, 5, 10, lettered=True), "XX.../X.... or ...XX/....X", [[0], [1]]),
        (bp.Game(2, 4, 12, lettered=True), "XX../XX.. or ..XX/..XX", [[0, 1]]),
        (bp.Game(2, 4, 12, lettered=True).given(called=[1]), TURNED, []),
        (bp.Game(2, 4, 12, lettered=True, free="X.../...."), TURNED, []),
    ],
)
def test_mirror_images_are_visited_once(game, win, left):
    goal, columns = hall_of(game, win)
    tallies = [[losing(goal, columns.groups)] * game.columns]
    assert Symmetry.of(columns, tallies).left == left

    def answers():
        laws = [ask(win, 3) for ask in (game.calls, game.winners, game.near_misses)]
        races = [game.race(win, rival, 3).tie() for rival in ("row", "top line", "L")]
        return races, [law.variance() for law in laws]

    with forcing("every_state"):
        expected = answers()
    with forcing("column_swaps"):
        assert answers() == expected
