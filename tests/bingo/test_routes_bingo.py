"""Every route of the bingo plan, forced, against brute force."""

import random
from dataclasses import replace
from unittest import mock

import pytest
from checks import assert_digits, assert_law, assert_wait
from hypothesis import assume, given
from hypothesis import strategies as st
from models import fewer, game_of, games, pattern_of, points, wins
from oracles import enumeration
from oracles.enumeration import Table, all_cards, margin
from oracles.players import deal
from oracles.rules import Win

import bingoprob as bp
from bingoprob.bingo import plan, seen_card
from bingoprob.bingo.patterns.pattern import read_win
from bingoprob.runtime.routes import cheapest_route, forcing, prefer

LACKING = ["sweep", "trial_sweep", "truth_tables every_marking", "truth_tables symmetry"]
SMALL = [(2, 2), (2, 3), (3, 2), (1, 4)]


def lacking(model, win, routes):
    position = model._position
    with forcing(*routes.split()):
        return plan.lacking(position.goal(read_win(win)), (position.board().cells,), position.side)


def dealt(game, win):
    return Table(game, win, [[deal(game, random.Random(0))]])


@pytest.mark.parametrize("routes", LACKING)
@fewer
@given(st.data(), games([(2, 2), (3, 3), (2, 5)]))
def test_cells_lacking_by_brute_force(routes, data, game):
    win = data.draw(wins(game))
    tallies = lacking(game_of(game), pattern_of(game, win), routes)
    found = {(k, d): n for d, tally in enumerate(tallies) for k, n in enumerate(tally) if n}
    assert found == enumeration.markings_by_lacking(win, game.cells, game.free)


@pytest.mark.parametrize(
    ("game", "win"),
    [
        (bp.BINGO75, "line or corners"),
        (bp.Game(5, 5), "10 lines"),
        (bp.Game(5, 5).given(marked=[(0, 0), (4, 4)]), "line"),
        (bp.Game(4, 5), "2 rows or six pack"),
        (bp.Game(4, 4), "3 lines"),
    ],
)
def test_symmetric_truth_tables_agree_with_the_sweep(game, win):
    assert lacking(game, win, "sweep") == lacking(game, win, "truth_tables symmetry")


def test_a_forced_symmetry_reaches_a_small_card():
    with mock.patch.object(plan, "TruthTables", wraps=plan.TruthTables) as tables:
        lacking(bp.Game(3, 3), "line", "truth_tables symmetry")
    _, _, inner, group = tables.call_args.args
    assert (inner.bit_count(), len(group)) == (4, 8)


@pytest.mark.parametrize("route", ["every_marking", "symmetry"])
@fewer
@given(st.data(), games([(2, 2), (3, 3)], spare=0), points(["last"]), st.integers(0, 3))
def test_completed_with_pity(route, data, game, rule, calls):
    game, win = replace(game, points=rule), data.draw(wins(game, ["or"]))
    table = dealt(game, win)
    with forcing(route):
        completed = game_of(game).completed(pattern_of(game, win), calls)
    assert_law(completed, table.first_card(calls, table.completed))


@pytest.mark.parametrize("route", ["one_shape", "difference_table"])
@fewer
@given(st.data(), games(SMALL))
def test_one_shape(route, data, game):
    win = Win((data.draw(st.frozensets(st.sampled_from(sorted(game.cells)), min_size=1)),))
    with forcing(route):
        calls = game_of(game).calls(pattern_of(game, win))
    assert_wait(calls, dealt(game, win).calls(8))


@fewer
@given(st.data(), games(SMALL))
def test_some_of_the_rows(data, game):
    rows = tuple(frozenset((r, c) for c in range(game.columns)) for r in range(game.rows))
    win = Win(rows, data.draw(st.integers(1, game.rows)))
    calls = game_of(game).calls(pattern_of(game, win))
    assert_wait(calls, dealt(game, win).calls(8))


@pytest.mark.parametrize("route", ["pity_chain", "pity_markings"])
@fewer
@given(games(SMALL), points(["last"]))
def test_blackout_with_pity(route, game, rule):
    game = replace(game, points=rule)
    with forcing(route):
        calls = game_of(game).calls("blackout")
    assert_wait(calls, dealt(game, Win((game.cells,))).calls(8))


@pytest.mark.parametrize("routes", ["every_state sweep", "column_swaps truth_tables"])
@fewer
@given(st.data(), games(SMALL, replacing=False))
def test_halls(routes, data, game):
    assume(len(all_cards(game)) <= 360)
    a, b = data.draw(wins(game)), data.draw(wins(game))
    joint = enumeration.hall(game, [a], 2)
    made = margin(enumeration.hall(game, [a, b], 2), 3)
    model, pattern = game_of(game), pattern_of(game, a)
    with forcing(*routes.split()):
        for i, question in enumerate((model.calls, model.winners, model.near_misses)):
            assert_law(question(pattern, 2), margin(joint, i))
        race = model.race(pattern, pattern_of(game, b), 2)
    assert_digits(race.first, made.get((True, False), 0))
    assert_digits(race.tie, made.get((True, True), 0))


def test_every_route_of_the_plan_is_named_here():
    with (
        forcing(),  # so that nothing is cached
        mock.patch.object(plan, "cheapest_route", wraps=cheapest_route) as chosen,
        mock.patch.object(plan, "prefer", wraps=prefer) as preferred,
        mock.patch.object(seen_card, "prefer", preferred),
    ):
        bp.BINGO30.calls("blackout")
        bp.BINGO30.near_misses("line", 2)
        bp.Game(2, 2, pity=bp.Pity(2)).calls("blackout")
    calls = chosen.call_args_list + preferred.call_args_list
    assert {name for call in calls for name in (*call.args, *call.kwargs)} == {
        *" ".join(LACKING).split(),
        *("one_shape", "difference_table", "pity_chain", "pity_markings"),
        *("every_state", "column_swaps"),
    }
