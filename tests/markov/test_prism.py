"""The PRISM text, read back by a parser of the tests' own and solved by brute force."""

import os
import re
import subprocess
import sys
from collections import namedtuple
from fractions import Fraction
from unittest import mock

import games
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import prism as parser
from oracles import strategies

import bingoprob as bp
from bingoprob.markov import prism

# One state to a block, and blocks that several states share.
LAYOUTS = st.sampled_from(
    [{"_MOST_TRIES": 10**6}, {"_MOST_TRIES": 0}, {"_MOST_TRIES": 0, "_LARGEST_BLOCK": 2}]
)


def shown(text):
    """What the comments call each s."""
    return {int(s): name for s, name in re.findall(r"// s=(\d+) is (.*)", text)}


def labelled(text):
    names = shown(text)
    return {label: {names[s] for s in own} for label, own in parser.read(text)[2].items()}


def walk(purse):
    return {purse + 1: "18/37", purse - 1: "19/37"}


def both(start, step):
    return bp.Process(start, step), bp.Choices(start, lambda state: {"go": step(state)})


@settings(max_examples=60)
@given(games.small_games(games.SIGNED, most_states=8), LAYOUTS)
def test_the_text_holds_each_reachable_action_as_it_was_given(game, layout):
    choices, until = games.choices_of(game)
    with mock.patch.multiple(prism, **layout):
        text = choices.to_prism(until)
    kind, found, labels = parser.read(text)
    states = {s: int(name.partition(";")[0]) for s, name in shown(text).items()}
    anywhere = [[move for moves in actions for move in moves] for actions in game]
    assert (kind, states[0]) == ("mdp", 0)
    assert sorted(states.values()) == sorted(strategies.reach(anywhere, 0))
    assert labels == {"stop": {s for s, state in states.items() if until(state)}}
    for s, state in states.items():
        for written, moves in zip(found[s], game[state], strict=True):
            chances = {to: sum(p for other, p, _ in moves if other == to) for to, _, _ in moves}
            assert {states[to]: p for to, p, _ in written} == chances
            assert strategies.mean_amount(written) == strategies.mean_amount(moves)


@settings(max_examples=40)
@given(games.stopping_rules(games.SIGNED), LAYOUTS)
def test_a_process_read_back_has_our_mean_total(rule, layout):
    process, until = games.process_of(rule)
    with mock.patch.multiple(prism, **layout):
        kind, found, _ = parser.read(process.to_prism(until))
    assert (kind, strategies.best_means(found, 1)[0]) == ("dtmc", process.total(until).mean())


@settings(max_examples=40)
@given(games.small_games(games.COSTS, most_states=3), st.integers(0, 4))
def test_a_game_read_back_has_our_best_chance(game, prize):
    choices, until = games.choices_of(game)
    _, found, labels = parser.read(choices.to_prism(until, goal=prize.__eq__))
    best = choices.likeliest(prize.__eq__, until)
    assert strategies.best_chances(found, labels["goal"])[0] == best.value()


@pytest.mark.parametrize("model", both(2, walk))
@pytest.mark.parametrize(
    ("until", "goal", "stops", "goals"),
    [
        (lambda n: n == 0, lambda n: n == 4, {"0"}, {"4"}),
        (lambda n: n in (0, 4), lambda n: n == 4, {"0", "4"}, {"4"}),
        (lambda n: n == 0, lambda n: n in (0, 4), {"0"}, {"0", "4"}),
        (lambda n: n in (0, 4), lambda n: n == 9, {"0", "4"}, set()),
        (None, lambda n: n in (0, 4), set(), {"0", "4"}),
        (lambda n: [1, 0, 0, 0][n], lambda n: n == 4, {"0"}, {"4"}),  # until fails at the goal
        (lambda n: n == 2, lambda n: n == 4, {"2"}, set()),
        (lambda n: n == 0, lambda n: n == 2, set(), {"2"}),
    ],
)
def test_play_ends_at_either_label(model, until, goal, stops, goals):
    assert labelled(model.to_prism(until, goal=goal)) == {"stop": stops, "goal": goals}


def test_stops_goals_and_states_that_are_both_may_come_in_any_order():
    die = bp.Process(0, lambda _: dict.fromkeys(range(1, 7), "1/6"))
    text = die.to_prism(lambda n: n % 3 != 0, goal=lambda n: n > 0 and n % 3 != 1)
    assert labelled(text) == {"stop": set("1245"), "goal": set("2356")}


def test_play_need_not_end_and_moves_with_no_amounts_count_one():
    text = bp.Process(0, lambda n: {1 - n: 1, 5: 0}).to_prism(lambda n: n == 5)
    assert parser.read(text) == ("dtmc", [[[(1, 1, 1)]], [[(0, 1, 1)]]], {"stop": set()})


@pytest.mark.parametrize("size", [2**31 - 1, 2**31, 2**63, 7**6000], ids=int.bit_length)
def test_numbers_of_any_length_are_whole(size):
    p = Fraction(1, size)
    process = bp.Process(0, lambda n: [(1, p, -size), (0, 1 - p, -size)])
    assert parser.read(process.to_prism(bool))[1][0] == [[(1, p, -size), (0, 1 - p, -size)]]


class Raw(str):
    __repr__ = str.__str__


ODD = [
    *(Raw(f"a{end}endmodule") for end in "\n\r\v\f\x1c\x85\u2028\u2029\0\x1a\x7f\ud800"),
    *["\"'\\", "龍 é 🎲", "/* //", "x" * 10**5, Raw("\\"), Raw("\n" * 10**4)],
    *[10**5000, (1, 10**5000), object(), frozenset(), frozenset({10**5000})],
]


@pytest.mark.parametrize("odd", ODD, ids=map(str, range(len(ODD))))
def test_states_and_actions_stay_inside_comments(odd):
    def text(name):
        def options(state):
            return {name: {name: "1/3", "end": "2/3"}}

        return bp.Choices(name, options).to_prism(lambda state: state == "end")

    assert re.fullmatch(r"([ -~]{0,1000}\n)*", text(odd))
    assert re.sub("//.*", "", text(odd)) == re.sub("//.*", "", text("plain"))


def test_a_state_may_be_too_deep_for_python_to_print():
    state = ()
    for _ in range(2000):
        state = (state,)
    assert parser.read(bp.Process(state, walk).to_prism(lambda _: True))[2] == {"stop": {0}}


def test_a_function_s_name_is_escaped_too():
    def 歩く(purse):
        return walk(purse)

    title = bp.Process(0, 歩く).to_prism(lambda n: True).splitlines()[0]
    assert title == r"// Written by bingoprob from the rule \u6b69\u304f and the stop."


def test_sets_are_sorted_and_addresses_left_out():
    state = namedtuple("Hand", "sets mark")(frozenset({frozenset({10, 9, 16}), 8}), object())
    assert shown(bp.Process(state, walk).to_prism(lambda _: True)) == {
        0: "Hand(sets=frozenset({8, frozenset({9, 10, 16})}), mark=<object object>)"
    }


@pytest.mark.slow
def test_every_run_gives_the_same_text():
    code = (
        "import bingoprob as bp\n"
        "draw = lambda held: [(held | {kind}, '1/4') for kind in 'abcd']\n"
        "print(bp.Process(frozenset('ab'), draw).to_prism(lambda held: len(held) == 4))"
    )
    seeded = [os.environ | {"PYTHONHASHSEED": seed} for seed in "123"]
    assert len({subprocess.check_output([sys.executable, "-c", code], env=e) for e in seeded}) == 1


def test_a_large_rule_has_few_commands():
    text = bp.Process(1, walk).to_prism(lambda n: n in (0, 6000))
    assert (len(shown(text)), text.count("->")) == (6001, 7)


P = sympy.Symbol("p")


@pytest.mark.parametrize("kind", [0, 1])
@pytest.mark.parametrize(
    ("step", "until", "goal", "cause"),
    [
        (lambda n: {1: P, 0: 1 - P}, bool, None, "the chance p is not rational"),
        (lambda n: {1: 1 / sympy.pi, 0: 1 - 1 / sympy.pi}, bool, None, "1/pi is not rational"),
        (lambda n: [(1, 1, P)], bool, None, "to 1, the amount"),
        (lambda n: [(1, 1, float("inf"))], bool, None, "to 1, the amount"),
        (lambda n: {}, bool, None, "the chances total 0"),
        (walk, None, None, "until must be a function"),
        (walk, 3, bool, "until must be a function"),
        (walk, bool, 3, "goal must be a function"),
    ],
)
def test_what_the_text_cannot_hold_is_refused_by_name(kind, step, until, goal, cause):
    with pytest.raises(bp.InputError, match=cause):
        both(0, step)[kind].to_prism(until, goal=goal)


def test_a_state_with_no_action_is_refused():
    with pytest.raises(bp.InputError, match="the state 0 has no action"):
        bp.Choices(0, lambda _: {}).to_prism(bool)


@pytest.mark.parametrize("model", both(1, walk))
def test_states_with_no_bound_are_refused(model):
    with bp.options(effort=0.001), pytest.raises(bp.TooLarge, match="let until end the play"):
        model.to_prism(lambda purse: purse == 0)


def test_the_start_and_step_of_a_process_make_an_action():
    start = (3,)
    process = bp.Process(start, lambda at: [((at[0] - 1,), "1/4", 2), (at, "3/4", 2)])
    shop = bp.Choices(process.start, lambda at: {"try": process.step(at), "buy": [((0,), 1, 25)]})
    assert process.start is start
    assert bp.Process(0, walk).step is walk
    assert shop.cheapest(lambda at: at == (0,)).value() == 24
