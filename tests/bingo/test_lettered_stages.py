"""The stages of a lettered hall, which have no joint law."""

import pickle
import random

import pytest
from checks import assert_law
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from models import fewer, game_of, games, pattern_of, wins
from oracles import players
from oracles import stages as oracle
from oracles.enumeration import all_cards
from oracles.stages import ends, law

import bingoprob as bp

HALL = bp.BINGO30.stages(["line", "blackout"], 20)


@fewer
@given(st.data(), games([(2, 2), (1, 2), (1, 3)], lettered=True, replacing=False))
def test_against_every_deal(data, game):
    listed = data.draw(st.lists(wins(game), min_size=2, max_size=2))
    called = data.draw(st.lists(st.integers(1, game.balls), unique=True, max_size=2))
    deals = all_cards(game)
    waiting = [card for card in deals if oracle.is_waiting(game, listed, card, called)]
    assume(waiting and game.balls <= 6)
    model = game_of(game).given(called=called).stages([pattern_of(game, w) for w in listed], 2)
    nights = oracle.nights(game, listed, 2, called, deals)
    served = 0
    for i, win in enumerate(listed):
        if waiting == [card for card in deals if oracle.is_waiting(game, [win], card, called)]:
            served += 1
            assert_law(model.calls(i), law(nights, lambda n, i=i: ends(n)[i]))
            assert_law(model.winners(i), law(nights, lambda n, i=i: len(oracle.winners(n, i))))
        else:
            with pytest.raises(bp.InputError, match=f"stage {i} is not supported"):
                model.calls(i)
    if served == 2:
        row = model.table(exact=True).records()[1]
        assert row["mean gap"] == sum(p * (ends(n)[1] - ends(n)[0]) for n, p in nights.items())
        assert row["same winner"] is None


@settings(max_examples=3)
@given(st.data(), games([(2, 3)], spare=6, lettered=True))
def test_against_players(data, game):
    listed = data.draw(st.lists(wins(game), min_size=2, max_size=2))
    model = game_of(game).stages([pattern_of(game, win) for win in listed], 3)
    rng = random.Random(2026)
    nights = [oracle.played(game, listed, 3, [], rng, players.deal) for _ in range(1000)]
    assert players.agrees([ends(night)[1] for night in nights], model.calls(1).cdf)
    assert players.agrees([len(oracle.winners(n, 0)) for n in nights], model.winners(0).cdf)


def test_a_line_is_served_once_balls_could_have_made_one():
    now = bp.BINGO30.given("1 11 21")
    stages = now.stages(HALL.wins, 5)
    assert stages.winners(0).mean() == now.winners("line", 5).mean()
    for ask in (lambda: stages.calls(1), lambda: stages.winners(1), stages.table):
        with pytest.raises(bp.InputError, match=r"stage 1 is not supported.*changes the answer"):
            ask()


def test_stages_that_are_alike_have_no_mean_gap_in_any_hall():
    table = bp.BINGO30.stages(["top line", "bottom line"], 10**7).table(digits=4)
    assert table.records()[1]["mean gap"] == 0


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("cdf", (5, 20)), ("gap", (0, 1)), ("same_winner", ()), ("prizes_won", (3,))],
)
def test_what_needs_a_joint_law_is_refused_by_name(name, arguments):
    with pytest.raises(bp.InputError, match=f"{name} is not supported in a lettered hall"):
        getattr(HALL, name)(*arguments)


def test_it_is_stored_and_shown():
    assert pickle.loads(pickle.dumps(HALL)) == HALL
    for table in (HALL.table(), bp.table(HALL.calls(1)), bp.table(HALL.winners(0))):
        assert bp.Table.from_json(table.to_json()).verify() == []
    assert "mean gap" in bp.Game(2, 2, 6, lettered=True).stages(HALL.wins, 3)._repr_html_()
