"""A night at a hall, against brute force and against played nights."""

import math
import pickle
import random
from fractions import Fraction

import pytest
from checks import assert_digits, assert_values, rounded
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from models import few, fewer, game_of, games, pattern_of, wins
from oracles import nights, players, stages

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Exact, Game, Prize
from bingoprob.runtime.routes import forcing

AMOUNTS = st.sampled_from([10, 7, 0, Fraction(5, 2), 10])
SPLITS = st.tuples(st.sampled_from([None, 1, Fraction(3, 2)]), st.sampled_from([0, 4, 11]))
TINY = Game(2, 2, 6)
JACKPOT = [Prize("blackout", 1000, within=52), Prize("blackout", 150)]
FIVE = [{"line": 50}, {"corners": 50}, {"X": 75}, {"six pack": 75}, JACKPOT]


@st.composite
def programmes(draw, game, most=2):
    known = draw(st.lists(wins(game), min_size=1, max_size=2))
    limit = st.none() | st.integers(0, game.balls - 1)
    prize = st.tuples(st.sampled_from(known), AMOUNTS, limit)
    return draw(st.lists(st.lists(prize, min_size=1, max_size=3), min_size=1, max_size=most))


def night_of(game, programme, cards, split, called=()):
    listed = [
        [Prize(pattern_of(game, win), amount, within=limit) for win, amount, limit in prizes]
        for prizes in programme
    ]
    model = game_of(game).given(called=called)
    return model.night(listed, cards, round_up=split[0], minimum=split[1])


def has_tied_stages(game, programme, sizes, split, called):
    for prizes in programme:
        places = nights.by_stage(game, prizes)
        for cards in sizes:
            draws = nights.draws(game, prizes, cards, called)
            costs = [
                {sum(nights.paid(prizes, [stage], draw, split).values()) for draw in draws}
                for stage in places
            ]
            if sum(len(values) > 1 for values in costs) > 1:
                return True
    return False


def check_cost(data, game, split):
    programme = data.draw(programmes(game))
    sizes = data.draw(st.sets(st.integers(1, 3), min_size=1, max_size=2))
    attendance = {n: Fraction(n, sum(sizes)) for n in sizes}
    called = data.draw(st.sets(st.integers(1, game.balls), max_size=1))
    try:
        night = night_of(game, programme, bp.distribution(attendance), split, called)
    except bp.InputError as error:
        assert called
        assert "several stages" in str(error) or "already made" in str(error)
        return
    law = nights.cost(game, programme, attendance, split, called)
    mean = sum(value * chance for value, chance in law.items())
    assert_digits(night.mean_cost, mean)
    assert night.break_even() == mean / sum(n * p for n, p in attendance.items())
    if has_tied_stages(game, programme, sizes, split, called):
        with pytest.raises(bp.InputError, match="joint law of the stages"):
            night.cost()
    else:
        assert_values(night.cost(), law)


@given(st.data(), games([(1, 2), (2, 2), (1, 3)], spare=1, replacing=False), SPLITS)
def test_the_cost_is_that_of_every_night(data, game, split):
    check_cost(data, game, split)


def test_it_is_by_the_likely_steps_too():
    with forcing("likely_steps"):
        cases = given(st.data(), games([(2, 2)], spare=1, replacing=False), SPLITS)
        few(cases(check_cost))()


@fewer
@given(st.data(), games([(2, 2), (1, 3)], spare=1, replacing=False), SPLITS, st.integers(1, 3))
def test_the_sheet_is_that_of_every_game(data, game, split, cards):
    [prizes] = programme = data.draw(programmes(game, most=1))
    draws, places = nights.draws(game, prizes, cards), nights.by_stage(game, prizes)

    def mean(figure):
        return sum(figure(draw) * chance for draw, chance in draws.items())

    *rows, total = night_of(game, programme, cards, split).table(exact=True).records()
    assert total["mean cost"] == sum(row["mean cost"] for row in rows)
    for i, (row, (_, amount, limit)) in enumerate(zip(rows, prizes, strict=True)):
        assert list(row.values())[2:] == [
            limit,
            amount,
            mean(lambda draw, i=i: i in nights.paid(prizes, places, draw, split)),
            mean(lambda draw, i=i: nights.paid(prizes, places, draw, split).get(i, 0)),
            mean(lambda draw, i=i: stages.ends(draw)[i]),
            mean(lambda draw, i=i: len(stages.winners(draw, i))),
            mean(lambda draw, i=i: len(stages.winners(draw, i)) > 1),
        ]


@few
@given(st.data(), games([(2, 3), (3, 3)], spare=6), SPLITS, st.integers(1, 4))
def test_the_cost_is_that_of_played_nights(data, game, split, cards):
    programme = data.draw(programmes(game))
    places = [nights.by_stage(game, prizes) for prizes in programme]
    assume(all(len(own) == 1 for own in places))
    cost, rng = night_of(game, programme, cards, split).cost() * 2, random.Random(2026)
    halves = [
        2 * nights.played(game, programme, places, cards, split, rng, players.deal)
        for _ in range(1000)
    ]
    assert players.agrees(halves, lambda n: float(cost.cdf(n, digits=6)))


def test_limits_count_repeated_balls():
    game = Game(1, 2, 3, replace=True)
    prizes = [Prize("blackout", 9, within=2), Prize("blackout", 5, within=7)]
    row = game.night([prizes], 2, round_up=1).table(exact=True).records()[1]
    early, late = (game.winners("blackout", 2, within=limit) for limit in (2, 7))
    assert row["mean cost"] == 5 * (late.pmf(1) - early.pmf(1)) + 6 * (late.pmf(2) - early.pmf(2))


def test_wins_that_the_same_markings_make_are_one_stage():
    prizes = [Prize("3 rows", 100), Prize("full house", 100), Prize("any 15", 500, within=60)]
    night = BINGO90.night([prizes], 2)
    assert night.cost().support() == (100, 500)
    assert night.table(exact=True).records()[1]["chance paid"] == 0
    # These have equal counts of markings.
    assert BINGO90.night([{"top line": 1, "bottom line": 2}], 2).mean_cost() == 3


def test_a_jackpot_of_900_cards():
    cost = BINGO75.night(FIVE, 900).cost()
    assert [str(x) for x in (cost.mean(8), cost.std(8), cost.pmf(1250, 8))] == [
        "412.54666",
        "102.50484",
        "0.014760776",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cards", "figures"),
    [
        (900, "413.30271 102.50753 0.51881103"),
        (bp.distribution({600: 1, 900: 2, 1200: 1}), "413.29645 102.48669 0.52113512"),
    ],
)
def test_the_same_with_rounded_parts(cards, figures):
    cost = BINGO75.night(FIVE, cards, round_up=1, minimum=5).cost()
    assert f"{cost.mean(8)} {cost.std(8)} {cost.cdf(400, 8)}" == figures


@pytest.mark.slow
def test_two_stages_of_one_game():
    game = [Prize("line", 50), *JACKPOT]
    night = BINGO75.night([game], 900, round_up=1, minimum=5)
    assert str(night.mean_cost(8)) == "212.76352"
    with pytest.raises(bp.InputError, match='"line" and "blackout"'):
        night.cost()
    assert BINGO75.night([game], 900).cost().support() == (200, 1050)


def test_each_win_has_a_budget_of_its_own():
    def night(wins, cards):
        return BINGO90.night([{f"any {k}": 7} for k in wins], cards, round_up=1)

    with bp.options(effort=0.0005):
        assert night(range(5, 16), 40).cost().mean(4) > 77
    with bp.options(effort=0.0005), pytest.raises(bp.TooLarge):
        night([5], bp.distribution(dict.fromkeys(range(41, 52), 1))).mean_cost(4)


def test_progress_is_shown(capsys):
    with bp.options(progress=True):
        TINY.night([{"row": 1}, {"blackout": 2}], 2).mean_cost()
    assert "wins" in capsys.readouterr().err


@pytest.mark.parametrize(
    "cards", [3, bp.distribution({2: 1, 3: 2}), bp.distribution({1: 1, 2: 1}).map(lambda n: n + 1)]
)
@pytest.mark.parametrize("round_up", [None, "0.25"])
def test_a_night_pickles(cards, round_up):
    games = {"<b>": [Prize("row", "2.50", within=3, name="early"), Prize("row", 1)], 7: {"X": 2}}
    night = TINY.night(games, cards, round_up=round_up)
    assert pickle.loads(pickle.dumps(night)).table() == night.table()
    assert pickle.loads(pickle.dumps(night.cost())).variance() == night.cost().variance()
    assert "<b>" not in night._repr_html_()


def test_its_tables_verify():
    night = TINY.night([{"row": 7}], bp.distribution({2: 1, 3: 2}), round_up=1, minimum="2.5")
    tables = [night.table(summary=True), night.table(cards=[1, 4]), bp.table(night.cost())]
    assert [bp.Table.from_json(table.to_json()).verify() for table in tables] == [[], [], []]


def test_an_attendance_may_be_worked_out():
    halves = bp.distribution({"1/2": 1, "3/2": 1})
    plain = TINY.night([{"row": 7}], bp.distribution({1: 1, 3: 1}), round_up=1).mean_cost()
    for cards in (halves * 2, halves.plus(halves).given(at_most=1).mix(lambda _: halves * 2)):
        assert TINY.night([{"row": 7}], cards, round_up=1).mean_cost() == plain


def test_an_amount_is_never_rounded_to_the_places_of_a_sheet():
    def amounts(amount):
        return TINY.night([{"row": amount}], 1).table(places=2).records()[0]["amount"]

    assert (str(amounts("2.5")), amounts("1/3")) == ("2.50", Exact(1, 3))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"games": {}}, "at least one game"),
        ({"games": []}, "at least one game"),
        ({"games": "line"}, "games must map"),
        ({"games": {"row": 50}}, "in the game 'row', prizes must list Prizes"),
        ({"games": {"a": []}}, "in the game 'a', prizes must hold"),
        ({"games": {1: {"row": 1}, "1": {"row": 1}}}, "read the same"),
        ({"games": [[Prize("row", 1, within=7)]]}, "only 6 balls"),
        ({"cards": 0}, "attendance"),
        ({"cards": 2.5}, "attendance"),
        ({"cards": [600, 900]}, "attendance.*Distribution"),
        ({"cards": bp.distribution({0: 1, 2: 1})}, "attendance.*may be 0"),
        ({"cards": bp.distribution({"1.5": 1})}, "attendance.*may be 1.5"),
        ({"cards": bp.Banner("1/2").pulls()}, "attendance.*finitely many"),
        ({"round_up": 0}, "round_up must be above 0"),
        ({"round_up": -1}, "round_up"),
        ({"minimum": -math.inf}, "minimum"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(bp.InputError, match=words):
        TINY.night(**{"games": [{"row": 1}], "cards": 2} | arguments)


def test_other_models_are_refused_by_name():
    with pytest.raises(bp.InputError, match="night with pity"):
        Game(2, 2, pity=bp.Pity(2)).night([{"row": 1}], 2)
    with pytest.raises(bp.InputError, match="several stages"):
        TINY.given(called=[1, 2]).night([{"row": 1, "blackout": 2}], 2)
    with pytest.raises(bp.InputError, match="marked describes one card"):
        TINY.given(marked="X./..", calls=1).night([{"row": 1}], 2)


def test_a_table_of_the_cost_has_its_likely_values():
    games = [{"row": 7}, [Prize("blackout", 100, within=5), Prize("blackout", 10)]]
    for cards in (12, bp.distribution({10: 1, 12: 2})):
        cost = Game(2, 2, 12).night(games, cards, round_up="0.01").cost()
        # Each of 12 winners gets under a cent too much, of each prize.
        near = [least + Exact(cents, 100) for least in (17, 107) for cents in range(24)]
        chances = dict(zip(near, cost.pmf(near)))
        assert sum(chances.values()) == 1
        likely = {n: chance for n, chance in chances.items() if chance >= Exact(1, 10**6)}
        table = bp.table(cost, show="pmf", exact=True)
        assert {row["n"]: row["pmf"] for row in table.records()} == likely
        assert f"P(any other value) = {rounded(1 - sum(likely.values()), 3):f}" in str(table)
        assert [row["n"] for row in bp.table(200 - cost).records()] == sorted(
            200 - n for n in likely
        )


def test_a_plot_of_the_cost_asks_for_no_minute_chance():
    games = [{"line": 50}, {"corners": 75}, [Prize("blackout", 1000, within=30)]]
    cost = Game(4, 4, 48, lettered=True).night(games, 300, round_up="0.01").cost()
    with bp.options(effort=0.1):
        bars = bp.plot(cost, ax=Figure().subplots()).patches
    assert sum(bar.get_height() for bar in bars) == pytest.approx(1, abs=1e-4)
