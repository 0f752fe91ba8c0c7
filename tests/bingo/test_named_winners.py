"""Winners and shares among named cards, against every order of calls and against players."""

import pickle
import random
from collections import Counter
from fractions import Fraction

import pytest
from checks import assert_law, assert_values
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from models import card_of, fewer, game_of, games, pattern_of, wins
from oracles import named, players
from oracles.rules import Bingo, Win
from oracles.stages import law

import bingoprob as bp

PAIRS = bp.Game(1, 2, 5)
THREE = ["1 2", "2 3", "4 5"]


def dealt(data, game, most):
    """A seed that comes twice gives two equal cards."""
    seeds = data.draw(st.lists(st.integers(0, 20), min_size=1, max_size=most))
    cards = [players.deal(game, random.Random(seed)) for seed in seeds]
    mine = data.draw(st.lists(st.integers(0, len(cards) - 1), unique=True))
    return cards, [card_of(game, card) for card in cards], mine


def part(places, mine):
    return Fraction(len(places.intersection(mine)), len(places))


def or_nothing(chances):
    return chances + Counter({0: 1 - chances.total()})


def assert_every_order_agrees(data, game):
    win = data.draw(wins(game))
    cards, held, mine = dealt(data, game, most=5)
    called = data.draw(st.lists(st.integers(1, game.balls), unique=True, max_size=2))
    assume(not named.winning_places(game, win, cards, called))
    model, pattern = game_of(game).given(called=called), pattern_of(game, win)

    # A ball that comes again changes no winner.
    ended = named.endings(game, win, cards, called, game.balls, replace=False)
    assert_law(model.winners(pattern, held), law(ended, lambda end: len(end[1])))
    assert_values(model.share(pattern, mine, held), law(ended, lambda end: part(end[1], mine)))

    call = data.draw(st.integers(0, game.balls + 1))
    ended = named.endings(game, win, cards, called, call, game.replace)
    winners = law(ended, lambda end: len(end[1]))
    assert_law(model.winners(pattern, held, within=call), or_nothing(winners))
    shares = law(ended, lambda end: part(end[1], mine))
    assert_values(model.share(pattern, mine, held, call), or_nothing(shares))

    last = law({end: p for end, p in ended.items() if end[0] == call}, lambda end: len(end[1]))
    if last:
        given_the_call = {k: p / last.total() for k, p in last.items()}
        assert_law(model.winners(pattern, held, on=call), given_the_call)
    else:
        with pytest.raises(bp.InputError, match="can end on call"):
            model.winners(pattern, held, on=call)


@given(st.data(), games([(1, 2), (2, 2), (1, 4), (2, 3)]))
def test_against_every_order(data, game):
    assert_every_order_agrees(data, game)


@pytest.mark.slow
@given(st.data(), games([(3, 3), (2, 4)], spare=3))
def test_larger_games_against_every_order(data, game):
    assert_every_order_agrees(data, game)


@settings(max_examples=3)
@given(st.data(), games([(3, 3)], spare=9))
def test_against_players(data, game):
    win = data.draw(wins(game))
    cards, held, mine = dealt(data, game, most=4)
    model, pattern = game_of(game), pattern_of(game, win)
    rng = random.Random(2026)
    ends = [named.played(game, win, cards, rng) for _ in range(1000)]
    assert players.agrees(list(map(len, ends)), model.winners(pattern, held).cdf)
    twelfths = model.share(pattern, mine, held).times(12)
    assert players.agrees([int(12 * part(places, mine)) for places in ends], twelfths.cdf)


def test_a_card_with_balls_of_its_own_wins_most():
    means = [PAIRS.share("blackout", [place], THREE).mean() for place in range(3)]
    assert means == [Fraction(3, 10), Fraction(3, 10), Fraction(2, 5)]
    assert PAIRS.winners("blackout", THREE).pmf(2) == Fraction(2, 15)


def test_each_of_the_manuals_three_cards_beats_the_next():
    game = Bingo(2, 3, 9, frozenset(), False, False)
    row = Win(tuple(frozenset((r, c) for c in range(3)) for r in range(2)))
    texts = ("459678", "139478", "245389")
    a, b, c = ({int(ball): divmod(i, 3) for i, ball in enumerate(text)} for text in texts)
    for pair in ([a, b], [b, c], [c, a]):
        ended = named.endings(game, row, pair, [], 9, replace=False)
        mean = game_of(game).share("row", [0], [card_of(game, card) for card in pair]).mean()
        assert mean == sum(p * part(places, [0]) for (_, places), p in ended.items()) > 1 / 2


def test_a_strip_has_one_winner_and_no_favourite():
    strip = [[range(n + row, n + row + 5) for row in (0, 5, 10)] for n in range(1, 91, 15)]
    assert bp.BINGO90.winners("2 rows", strip).support() == (1, 1)
    assert bp.BINGO90.share("row", (4, 1), strip).pmf(1) == Fraction(1, 3)


@fewer
@given(st.integers(0, 12))
def test_one_card_with_pity_wins_when_its_calls_end(call):
    game, card = bp.Game(2, 2, 6, replace=True, pity=bp.Pity(2)), bp.Card("1 2 / 3 4")
    in_time = game.calls("row", card).cdf(call)
    assert game.winners("row", card, within=call).pmf(1) == in_time
    assert game.share("row", [0], card, call).mean() == in_time


@pytest.mark.slow
def test_the_shares_of_three_real_cards_add_up():
    cards = [
        "3 16 31 50 61 / 7 20 44 46 75 / 11 29 * 58 70 / 1 22 35 47 64 / 14 18 40 53 66",
        "7 26 35 51 73 / 14 23 44 55 63 / 6 19 * 48 65 / 12 22 32 54 70 / 11 16 33 47 69",
        "2 29 44 47 66 / 11 17 38 60 62 / 9 20 * 51 73 / 3 25 31 56 68 / 15 23 42 49 71",
    ]
    shares = [bp.BINGO75.share("line", [place], cards, within=30).mean() for place in range(3)]
    assert sum(shares) == bp.BINGO75.calls("line", cards).cdf(30)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: PAIRS.winners("blackout", THREE, on=3),
        lambda: PAIRS.share("blackout", {2, 0}, THREE, within=3),
        lambda: PAIRS.share("blackout", [], THREE),
        lambda: PAIRS.given("fig").winners("row", [bp.Card(t, words=True) for t in ("a b", "b c")]),
    ],
)
def test_results_are_stored(ask):
    table = bp.table(pickle.loads(pickle.dumps(ask())))
    assert table == bp.table(ask())
    assert bp.Table.from_json(table.to_json()).verify() == []


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: PAIRS.share("row", 1, THREE), "list of 0-based places"),
        (lambda: PAIRS.share("row", [3], THREE), "place in mine.*from 0.*3"),
        (lambda: PAIRS.share("row", [-1], THREE), "place in mine.*-1"),
        (lambda: PAIRS.share("row", [0.5], THREE), "place in mine"),
        (lambda: PAIRS.share("row", [True, False], THREE), "place in mine"),
        (lambda: PAIRS.share("row", [1, "1"], THREE), "place 1 twice"),
        (lambda: PAIRS.share("row", [0], set(THREE)), "must be a list"),
        (lambda: PAIRS.share("row", [0], 3), "only among named cards"),
        (lambda: PAIRS.winners("row", []), "at least one Card"),
        (lambda: PAIRS.given("4 5").winners("row", THREE), "card 3 has already made"),
        (lambda: PAIRS.given(marked="X.", calls=1).winners("row", THREE), "not with marked"),
        (lambda: bp.Game(1, 2, 5, pity=bp.Pity(2)).winners("row", THREE), "with pity"),
        (lambda: bp.Game(1, 2, 5, free="X.").winners("column", ["* 1"]), "free cells alone"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(bp.InputError, match=words):
        ask()
