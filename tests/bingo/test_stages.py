"""Stages, against brute force, players, and figures that were worked out apart from the library."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import pytest
from checks import assert_digits, assert_law, assert_wait
from error_terms import assert_encloses
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from models import card_of, few, fewer, game_of, games, pattern_of, wins
from oracles import players
from oracles import stages as oracle
from oracles.enumeration import all_cards
from oracles.stages import ends, law

import bingoprob as bp
from bingoprob.numbers.bounds import is_vague
from bingoprob.runtime.options import at_precision
from bingoprob.runtime.routes import forcing

SMALL = [(2, 2), (1, 3), (3, 1), (2, 3), (1, 4), (1, 2)]
ROWS = ["row", "2 rows", "3 rows"]
HORIZON = 6


def some_stages(data, game):
    listed = data.draw(st.lists(wins(game), min_size=2, max_size=3))
    called = data.draw(st.lists(st.integers(1, game.balls), unique=True, max_size=2))
    return listed, [pattern_of(game, win) for win in listed], called


def assert_gap(gap, game, called, pairs):
    chances = oracle.gap_in_calls(game, called, pairs, HORIZON if game.replace else game.balls)
    if not game.replace:
        assert_law(gap, chances)
    elif all(a <= b for a, b in pairs):
        assert_wait(gap, [chances[n] for n in range(HORIZON + 1)])
    else:
        below = sum(p for (a, b), p in pairs.items() if b < a)
        below -= sum(p for n, p in chances.items() if n < 0)
        for n in range(-HORIZON, HORIZON + 1):
            below += chances[n]
            assert_digits(gap.pmf, chances[n], n)
            assert_digits(gap.cdf, below, n)
            if chances[n]:
                assert gap.quantile(below) == n
        greatest = math.inf if any(a < b for a, b in pairs) else max(b - a for a, b in pairs)
        assert gap.support() == (-math.inf, greatest)
        if max(chances.values()) > 1 - chances.total():
            assert gap.mode() == max(sorted(chances), key=chances.get)
        # New ball k + 1 takes a geometric wait.
        mean = square = 0
        for (a, b), p in pairs.items():
            left = [game.balls - len(called) - k for k in range(min(a, b), max(a, b))]
            means = [Fraction(game.balls, balls) for balls in left]
            mean += p * sum(means) * (1 if a < b else -1)
            square += p * (sum(means) ** 2 + sum(m * m - m for m in means))
        assert_digits(gap.mean, mean)
        assert_digits(gap.variance, square - mean**2)


def assert_stages(data, model, game, called, nights):
    count = len(model.wins)
    endings = law(nights, ends)
    limit = st.integers(0, game.balls + 1) | st.integers(game.balls // 2, game.balls) | st.none()
    limits = data.draw(st.lists(limit, min_size=count, max_size=count))
    in_time = sum(p * oracle.in_time(game, called, balls, limits) for balls, p in endings.items())
    assert_digits(model.cdf, in_time, *limits)

    i, j = data.draw(st.permutations(range(count)))[:2]
    assert_gap(model.gap(i, j), game, called, law(endings, lambda balls: (balls[i], balls[j])))
    assert_gap(model.calls(i), game, called, law(endings, lambda balls: (0, balls[i])))
    assert_law(model.winners(j), law(nights, lambda night: len(oracle.winners(night, j))))

    mine = data.draw(st.integers(1, model.cards) | st.just(0))
    won = law(nights, lambda night: oracle.prizes_won(night, mine))
    hall_routes = [["rounded_powers"], ["monomials"]]
    for routes in hall_routes if model.cards > 1 else [[]]:
        with forcing(*routes):
            assert_law(model.prizes_won(mine), won)
            for stages in ((i, j), range(count)):
                same = sum(p for night, p in nights.items() if oracle.same_winner(night, stages))
                assert_digits(model.same_winner, same, *stages)


def assert_hall(data, game, cards):
    assume(len(all_cards(game)) <= (360 if cards == 2 else 120))
    listed, patterns, called = some_stages(data, game)
    assume(any(oracle.is_waiting(game, listed, card, called) for card in all_cards(game)))
    model = game_of(game).given(called=called).stages(patterns, cards)
    nights = oracle.nights(game, listed, cards, called, all_cards(game))
    assert_stages(data, model, game, called, nights)


@fewer
@given(st.data(), games(SMALL, lettered=False), st.integers(2, 3))
def test_halls(data, game, cards):
    assert_hall(data, game, cards)


@pytest.mark.slow
@given(st.data(), games(SMALL, spare=3, lettered=False), st.integers(2, 3))
def test_more_halls(data, game, cards):
    assert_hall(data, game, cards)


@fewer
@given(st.data(), games(SMALL))
def test_one_random_card(data, game):
    assume(game.balls <= 6)
    listed, patterns, called = some_stages(data, game)
    position = game_of(game).given(called=called)
    if any(oracle.is_waiting(game, listed, card, called) for card in all_cards(game)):
        nights = oracle.nights(game, listed, 1, called, all_cards(game))
        assert_stages(data, position.stages(patterns), game, called, nights)
    else:
        with pytest.raises(bp.InputError, match="already"):
            position.stages(patterns)


@fewer
@given(st.data(), games(SMALL), st.booleans())
def test_a_card_that_is_named_or_marked(data, game, named):
    assume(game.balls <= 7)
    listed, patterns, called = some_stages(data, game)
    card = players.deal(game, random.Random(0))
    position, cards = game_of(game).given(marked=game.marks(card, called), calls=len(called)), 1
    if named:
        position, cards = game_of(game).given(called=called), card_of(game, card)
    if oracle.is_waiting(game, listed, card, called):
        nights = oracle.nights(game, listed, 1, called, [card])
        assert_stages(data, position.stages(patterns, cards), game, called, nights)
    else:
        with pytest.raises(bp.InputError, match="already"):
            position.stages(patterns, cards)


def assert_players_agree(data, game, cards):
    cards = 1 if game.lettered else cards
    listed, patterns, called = some_stages(data, game)
    called = called[:1]
    assume(not any(win.made(game.free | {cell}) for cell in game.cells for win in listed))
    model = game_of(game).given(called=called).stages(patterns, cards)
    rng = random.Random(2026)
    nights = [oracle.played(game, listed, cards, called, rng, players.deal) for _ in range(2000)]

    def agrees(samples, dist):
        return players.agrees(samples, lambda n: float(dist.cdf(n, digits=6)))

    def happens(events, chance):
        return abs(sum(events) / len(nights) - float(chance)) <= players.tolerance(len(nights))

    assert agrees([ends(night)[1] - ends(night)[0] for night in nights], model.gap(0, 1))
    assert agrees([oracle.prizes_won(night, 1) for night in nights], model.prizes_won(1))
    assert happens((oracle.same_winner(night, (0, 1)) for night in nights), model.same_winner(0, 1))
    limits = ends(nights[0])
    timely = (all(end <= limit for end, limit in zip(ends(night), limits)) for night in nights)
    assert happens(timely, model.cdf(*limits, digits=6))


@settings(max_examples=3)
@given(st.data(), games([(2, 3)], spare=6, lettered=False), st.integers(2, 3))
def test_against_players(data, game, cards):
    assert_players_agree(data, game, cards)


@pytest.mark.slow
@few
@given(st.data(), games([(3, 3), (2, 4)], spare=6), st.integers(1, 4))
def test_against_players_of_larger_games(data, game, cards):
    assert_players_agree(data, game, cards)


def assert_figures(found, figures):
    for value, figure in zip(found, map(Decimal, figures.split()), strict=True):
        assert Decimal(value).quantize(figure) == figure


def spread(gap):
    return [gap.mean(digits=15), gap.std()]


def test_ninety_ball_figures():
    one, twenty, hall = (bp.BINGO90.stages(ROWS, cards) for cards in (1, 20, 120))
    assert_figures(spread(one.gap(0, 1)), "12.9261363636 10.6360762148")
    assert_figures(spread(hall.gap(0, 2)), "38.3943162731 7.2995205288")
    assert_figures([twenty.gap(0, 2).std()], "9.2664316772")
    assert_figures(
        [s.same_winner(0, 2, digits=15) for s in (twenty, hall)], "0.1337672721 0.0399018653"
    )
    assert_figures([s.cdf(25, 45, 65, digits=15) for s in (one, hall)], "0.0000198251 0.0360413159")


@pytest.mark.slow
def test_ninety_ball_figures_of_three_stages():
    twenty, hall = (bp.BINGO90.stages(ROWS, cards) for cards in (20, 120))
    assert_figures([hall.same_winner(0, 1, 2, digits=15)], "0.0149997424")
    assert_figures([twenty.prizes_won(3).pmf(0, digits=15)], "0.6405313355")
    won = hall.prizes_won(6).pmf(range(4), digits=15)
    assert_figures(won, "0.8549636698 0.1259271575 0.0177079292 0.0014012435")


def test_seventy_five_ball_figures():
    hall = bp.Game(5, 5, 75, free="centre").stages(["line", "blackout", "corners"], 100)
    found = [*spread(hall.gap(0, 1)), hall.same_winner(0, 1, digits=15)]
    assert_figures(found, "47.51529464 4.47014525 0.02638978")
    gap = hall.gap(0, 2)
    found = [*spread(gap), hall.same_winner(0, 2, digits=15), gap.cdf(-1, digits=15)]
    assert_figures(found, "7.18573421 6.81305357 0.04579664 0.13071119")


def test_the_formula_of_a_ticket_s_rows_is_the_model_s_joint_law():
    ticket = bp.Game(3, 2, 8).stages(ROWS)
    chances = {t: bp.formulas.rows_pmf(2, 8, *t) for t in combinations(range(1, 9), 3)}
    assert sum(chances.values()) == 1
    for a, b, c in chances:
        within = sum(p for (x, y, z), p in chances.items() if x <= a and y <= b and z <= c)
        assert ticket.cdf(a, b, c) == within


def test_a_vast_hall_keeps_minute_chances_and_exact_zeros():
    cards = 10**6
    hall = bp.Game(1, 2, 3).stages(["X.", ".X"], cards)
    assert hall.gap(0, 1).mean(digits=5) == 0
    # The first ball marks each cell of a card with chance 1/3, and never both. So these chances
    # are 2 (2/3)^m, (2/3)^m and (1/3)^(m/2), to far more than 5 digits.
    missed = (Decimal(2) / 3) ** cards
    assert hall.same_winner(digits=5) == Decimal(f"{2 * missed:.4e}")
    assert hall.gap(0, 1).pmf(-1, 5) == Decimal(f"{missed:.4e}")
    lost = (Decimal(1) / 3) ** (cards // 2)
    assert hall.prizes_won(cards // 2).pmf(0, 5) == Decimal(f"{lost:.4e}")


@fewer
@given(st.data(), games([(3, 3), (3, 4)], lettered=False, replacing=False))
def test_both_kinds_of_terms_give_one_law(data, game):
    _, patterns, _ = some_stages(data, game)
    chances = []
    for route in ("ranked_unions", "ranked_profiles"):
        with forcing(route):
            chances.append(game_of(game).stages(patterns, 2).prizes_won(1).moment(2))
    assert chances[0] == chances[1]


@pytest.mark.parametrize("cards", [2, 30, 300, 900])
def test_rounded_powers_enclose_the_fraction(cards):
    hall = bp.Game(1, 2, 3).stages(["X.", ".X"], cards)
    assert_encloses(20, hall._plan.same_winner, [0, 1])
    for won in range(3):
        assert_encloses(20, hall.prizes_won(cards // 2)._law.pmf, won)
        # One other card cannot end both stages on the first ball, so its sum is minute.
        assert_encloses(20, hall.prizes_won(cards - 1)._law.pmf, won)


def test_a_minute_chance_of_losing_needs_no_more_bits_than_a_large_one():
    hall = bp.Game(2, 2, 9).stages(["any 2", "row", "blackout"], 900)
    for mine in (450, 899):
        won = hall.prizes_won(mine)
        for count in range(4):
            assert_encloses(20, won._law.pmf, count)
        assert won.pmf(0) < 2**-110
        assert not is_vague(at_precision(20, won._law.pmf, 0))


def test_the_table_names_wins_as_they_were_typed():
    hall = bp.Game(2, 2, 6).stages([" Full House ", "X.\n.X", bp.rows(1)])
    table = hall.table()
    assert [record["win"] for record in table.records()] == ["Full House", "X./.X", "row"]
    assert bp.Table.from_json(table.to_json()).verify() == []


def test_a_list_of_hall_sizes_is_not_taken_for_cards():
    with pytest.raises(bp.InputError, match="each size of hall"):
        bp.BINGO90.stages(["row"], [20, 120])


def test_a_large_hall_leaves_out_only_the_balls_that_cannot_matter():
    hall = bp.Game(2, 2, 9).stages(["blackout", "any 1", "row"], 700)
    assert_digits(hall.same_winner, hall.same_winner())
    for mine in (2, 698):
        won = hall.prizes_won(mine)
        for count in range(4):
            assert_digits(won.pmf, won.pmf(count), count)


def test_results_have_rules_recipes_and_pickles():
    game = bp.Game(2, 2, 7).given(called=[3])
    hall = game.stages(["row", bp.lines(2), "blackout"], 3)
    assert hall.rules == (
        "one draw through the stages 0 (row), 1 (2 lines) and 2 (blackout), on 3 random cards "
        f"under one caller, with none of these wins yet; {game.rules}"
    )
    assert repr(hall.gap(0, 2)).endswith(
        ".stages(['row', '2 lines', 'blackout'], cards=3).gap(0, 2)"
    )
    for model in (hall, game.stages(["row", "column"], ["1 2 / 3 4"])):
        assert pickle.loads(pickle.dumps(model)) == model
        results = [model.gap(0, 1), model.prizes_won(1), model.calls(1), model.winners(0)]
        for table in (model.table(caption=True), model.table(exact=True), *map(bp.table, results)):
            assert bp.Table.from_json(table.to_json()) == table
            assert table.verify() == []
        for result in results:
            assert model.rules in result.rules
            for each in (result, result.map(abs)):  # with a recipe, and without
                assert pickle.loads(pickle.dumps(each)).mean() == each.mean()


def test_a_gap_with_no_least_value():
    gap = bp.Game(1, 2, replace=True).stages(["X.", ".X"]).gap(0, 1)
    assert (gap.pmf(-2), gap.mode(), gap.quantile([0, "1/2", "4/5"])) == (
        0.125,
        -1,
        [-math.inf, -1, 2],
    )
    assert pickle.loads(pickle.dumps(gap)).support() == (-math.inf, math.inf)
    assert bp.summary(gap).verify() == []


def test_the_table_holds_the_answers_to_the_questions():
    hall = bp.Game(2, 2, 6).stages(["blackout", "row"], 3)
    first, second = hall.table(exact=True).records()
    assert (first["mean gap"], first["same winner"]) == (None, None)
    means = [hall.calls(1).mean(), hall.gap(0, 1).mean(), hall.winners(1).mean()]
    assert list(second.values()) == [1, "row", *means, hall.same_winner(0, 1)]


NIGHT = bp.BINGO90.stages(ROWS, 20)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: NIGHT.gap(0, 3), "no stage 3: the stages are numbered from 0 to 2"),
        (lambda: NIGHT.same_winner(-1, 0), "no stage -1"),
        (lambda: NIGHT.gap("row", 1), "by its number, 0"),
        (lambda: NIGHT.same_winner([]), "empty"),
        (lambda: NIGHT.prizes_won(21), "mine .* at most 20"),
        (lambda: NIGHT.cdf(25, 45), "a call for each stage, so 3 and not 2"),
        (lambda: NIGHT.cdf(25, -1, None), "the call for stage 1"),
        (lambda: bp.BINGO90.stages([]), "at least one win"),
        (lambda: bp.BINGO90.stages(set(ROWS)), "must be a list"),
        (lambda: bp.BINGO90.stages(ROWS, 0), "cards must be at least 1"),
        (lambda: bp.Game(3, 3, pity=bp.Pity(2)).stages(ROWS), "stages with pity"),
        (lambda: bp.Game(1, 2, free="X.").stages(["column"]), "free cells alone"),
        (lambda: bp.Game(2, 2).stages(["row"], ["1 2 / 3 4"] * 2), "one named card"),
        (lambda: bp.Game(2, 2).given(marked="X./..").stages(["row"], 2), "one card"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(bp.InputError, match=words):
        ask()


def test_a_joint_law_past_reach_is_refused():
    with pytest.raises(bp.TooLarge, match="joint law of these stages"):
        bp.BINGO90.stages(["any 5", *ROWS, "top line"], 20).prizes_won(1)
