"""Every model against players, through the Dvoretzky–Kiefer–Wolfowitz bound."""

import random
from dataclasses import replace
from itertools import islice, takewhile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from models import (
    albums,
    banner_of,
    card_of,
    chains,
    collection_of,
    few,
    gachas,
    game_of,
    games,
    modern_gachas,
    pattern_of,
    points,
    wins,
)
from oracles import players
from oracles.players import Hall
from oracles.rules import Bingo, Win, straight_lines

import bingoprob as bp

SAMPLES = 2000
SIZES = [(3, 3), (3, 4), (2, 4)]


def agrees(samples, dist):
    return players.agrees(samples, lambda n: float(dist.cdf(n, digits=6)))


def sample(play, count=SAMPLES):
    rng = random.Random(2026)
    return [play(rng) for _ in range(count)]


def test_a_distribution_shifted_by_one_call_is_rejected():
    game, win = Bingo(3, 5, 90), Win(straight_lines(3, 5)[:3], needed=3)
    calls = [hall.calls for hall in sample(lambda rng: Hall(game, win, 1, rng).play())]
    exact = bp.BINGO90.calls("full house")
    assert agrees(calls, exact)
    assert not agrees(calls, exact.plus(1))
    assert not agrees(calls, exact.plus(-1))


@pytest.mark.slow
def test_treating_lettered_cards_as_independent_is_rejected():
    game, win = Bingo(3, 3, 30, lettered=True), Win(straight_lines(3, 3))
    calls = sample(lambda rng: Hall(game, win, 100, rng).play().calls)
    assert agrees(calls, bp.BINGO30.calls(cards=100))
    assert not agrees(calls, bp.BINGO30.calls().min_of(100))


@few
@given(st.data(), games(SIZES, spare=20), st.integers(1, 5))
def test_halls(data, game, cards):
    win, called = data.draw(wins(game)), data.draw(st.sets(st.integers(1, game.balls), max_size=1))
    assume(not any(win.made(game.free | {cell}) for cell in game.cells))
    model, pattern = game_of(game).given(called=called), pattern_of(game, win)
    halls = sample(lambda rng: Hall(game, win, cards, rng, called).play())
    assert agrees([hall.calls for hall in halls], model.calls(pattern, cards))
    assert agrees([hall.winners() for hall in halls], model.winners(pattern, cards))
    assert agrees([hall.lacking().count(1) for hall in halls], model.near_misses(pattern, cards))
    call = halls[0].calls
    timely = [hall.winners() * (hall.calls <= call) for hall in halls]
    assert agrees(timely, model.winners(pattern, cards, within=call))
    assert agrees(
        [h.winners() for h in halls if h.calls == call], model.winners(pattern, cards, on=call)
    )
    # In sixtieths, so that every share is whole.
    shares = [60 * win.made(hall.marks[0]) // hall.winners() for hall in halls]
    assert agrees(shares, model.share(pattern, 1, cards).times(60))


@few
@given(st.data(), games(SIZES, spare=20), st.integers(1, 4))
def test_races(data, game, cards):
    a, b = data.draw(wins(game, [])), data.draw(wins(game, []))

    def outcome(rng):
        marks = Hall(game, replace(a, joiner="or", other=b), cards, rng).play().marks
        return any(map(b.made, marks)) - any(map(a.made, marks))

    race = game_of(game).race(pattern_of(game, a), pattern_of(game, b), cards)
    assert agrees(
        sample(outcome), bp.distribution({-1: race.first(), 0: race.tie(), 1: race.second()})
    )


@few
@given(st.data(), games(SIZES, spare=20), st.integers(0, 7))
def test_one_card_after_a_budget(data, game, calls):
    assume(calls <= game.balls)
    win = data.draw(wins(game, ["or"]))
    model, pattern = game_of(game), pattern_of(game, win)
    halls = sample(lambda rng: Hall(game, win, 1, rng).play(calls))
    assert agrees([hall.lacking()[0] for hall in halls], model.away(pattern, calls))
    assert agrees([win.complete(hall.marks[0]) for hall in halls], model.completed(pattern, calls))
    assert agrees([len(hall.marks[0] - game.free) for hall in halls], model.hits(calls))


@pytest.mark.slow
@few
@given(st.data(), games([(3, 3), (2, 4)], spare=10, lettered=False), points(), st.integers(1, 3))
def test_boards_with_pity(data, game, rule, cards):
    game = replace(game, points=rule)
    win, cards = (data.draw(wins(game)), cards) if rule.spend == "last" else (Win((game.cells,)), 1)
    calls = sample(lambda rng: Hall(game, win, cards, rng).play().calls)
    assert agrees(calls, game_of(game).calls(pattern_of(game, win), cards))


@few
@given(st.data(), games(SIZES, spare=20), st.integers(1, 4))
def test_named_cards(data, game, count):
    win, cards = data.draw(wins(game)), sample(lambda rng: players.deal(game, rng), count)
    exact = game_of(game).calls(pattern_of(game, win), [card_of(game, card) for card in cards])
    assert agrees(sample(lambda rng: Hall(game, win, cards, rng).play().calls), exact)


@few
@given(st.data(), albums(10), st.integers(0, 20))
def test_collections(data, album, draws):
    need, collection = data.draw(st.integers(1, len(album.weights))), collection_of(album)
    assert agrees(sample(lambda rng: players.album_draws(album, need, rng)), collection.draws(need))
    kinds = sample(lambda rng: players.album_distinct(album, draws, rng))
    assert agrees(kinds, collection.distinct(draws))


@few
@given(gachas(30) | modern_gachas(8), st.integers(1, 4), st.integers(0, 40))
def test_banners_and_their_copies(gacha, items, budget):
    def wait(rng):
        return next(islice(players.gacha_arrivals(gacha, rng), items - 1, None))

    def yielded(rng):
        return len(list(takewhile(lambda pull: pull <= budget, players.gacha_arrivals(gacha, rng))))

    pairs, pulls = sample(lambda rng: (wait(rng), wait(rng))), banner_of(gacha).pulls(items)
    assert agrees([first for first, _ in pairs], pulls)
    assert agrees(list(map(min, pairs)), pulls.min_of(2))
    assert agrees(list(map(max, pairs)), pulls.max_of(2))
    assert agrees(list(map(sum, pairs)), pulls.sum_of(2))
    assert agrees(
        [min(max(2 * a, b), 30) for a, b in pairs], pulls.times(2).max_with(pulls).capped(30)
    )
    assert agrees([a for a, _ in pairs if a >= pairs[0][0]], pulls.given(at_least=pairs[0][0]))
    assert agrees([b * min(a, 3) for a, b in pairs], pulls.capped(3).mix(pulls.times))
    assert agrees(sample(yielded), banner_of(gacha).items(budget))


@few
@given(chains(9), st.integers(0, 9))
def test_processes(chain, steps):
    (rule, stops), process = chain, bp.Process(0, chain[0].__getitem__)
    runs = sample(lambda rng: players.chain_run(rule, stops, rng))
    assert agrees([made for made, _ in runs], process.steps(stops.__contains__))
    assert agrees([end for _, end in runs], process.outcome(stops.__contains__))
    states = sample(lambda rng: players.chain_run(rule, (), rng, steps)[1])
    assert agrees(states, process.after(steps))
