"""Storm's exact engine gives our fractions, from the text of `to_prism`."""

import doctest
import re
import sys
from fractions import Fraction
from math import inf
from unittest import mock

import games
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import pyplot
from oracles import strategies
from test_docs import PAGES, blocks

import bingoprob as bp
from bingoprob.markov import prism
from bingoprob.numbers.integers import from_digits

pytestmark = pytest.mark.slow

MEAN, CHANCE = 'R{"total"}=? [F "stop"]', 'P=? [F "goal"]'
LEAST, GREATEST = 'R{"total"}min=? [F "stop"]', 'R{"total"}max=? [F "stop"]'
BEST_CHANCE = 'Pmax=? [F "goal"]'
MOST_TRIES = st.sampled_from([0, 10**6])  # states share blocks, or do not
OWN_RULE = re.compile(r"Process\(|Choices\(|\.process\(")


@pytest.fixture(scope="module")
def storm(tmp_path_factory):
    stormpy = pytest.importorskip("stormpy")
    path = tmp_path_factory.mktemp("storm") / "rule.prism"

    def check(text, question):
        path.write_text(text, encoding="ascii")
        program = stormpy.parse_prism_program(str(path))
        properties = stormpy.parse_properties(question, program)
        model = stormpy.build_model[stormpy.Rational](program, properties)
        result = stormpy.model_checking(model, properties[0], only_initial_states=True)
        answer = str(result[model.initial_states[0]]).split()[0]
        if answer == "inf":
            return inf
        sign = -1 if answer.startswith("-") else 1
        return sign * Fraction(*map(from_digits, answer.removeprefix("-").split("/")))

    return check


def without_amounts(process):
    def step(state):
        moves = process.step(state)
        return moves if isinstance(moves, dict) else [move[:2] for move in moves]

    return bp.Process(process.start, step)


# For each question: its text, its property and our fraction; or None if the text cannot ask it.


def steps(process, until):
    return without_amounts(process).to_prism(until), MEAN, process.steps(until).mean()


def total(process, until=None, *, steps=None):
    if steps is None:
        return process.to_prism(until), MEAN, process.total(until).mean()


def chance(process, goal, until=None, *, digits=None):
    return process.to_prism(until, goal=goal), CHANCE, process.chance(goal, until)


def cheapest(choices, until):
    return choices.to_prism(until), LEAST, choices.cheapest(until).value()


def richest(choices, until):
    return choices.to_prism(until), GREATEST, choices.richest(until).value()


def likeliest(choices, goal, until=None, *, budget=None):
    if budget is None:
        best = choices.likeliest(goal, until)
        return choices.to_prism(until, goal=goal), BEST_CHANCE, best.value()


QUESTIONS = {bp.Process: [steps, total, chance], bp.Choices: [cheapest, richest, likeliest]}


def questions_in(examples, monkeypatch):
    """Run these examples, and note each of the QUESTIONS that they ask."""
    asked = []

    def noting(method, question):
        def noted(*args, **kwargs):
            if sys._getframe(1).f_code.co_filename.startswith("<doctest"):
                asked.append(question(*args, **kwargs))
            return method(*args, **kwargs)

        return noted

    for model, questions in QUESTIONS.items():
        for question in questions:
            name = question.__name__
            monkeypatch.setattr(model, name, noting(getattr(model, name), question))
    session = doctest.DocTestParser().get_doctest(examples, {"Exact": bp.Exact}, "page", "page", 0)
    failed, _ = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    pyplot.close("all")
    assert failed == 0
    return [question for question in asked if question]


def test_each_rule_of_the_manual(storm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts = {}
    for page in PAGES:
        examples = "\n".join(blocks(page, "pycon"))
        if OWN_RULE.search(examples):
            with monkeypatch.context() as patch:
                asked = questions_in(examples, patch)
            for text, question, ours in asked:
                assert storm(text, question) == ours, (page, text.splitlines()[0])
            counts[page] = len(asked)
    assert all(
        counts[page] for page in ("README.md", "tutorial.md", "own-rules.md", "best-play.md")
    )


@settings(max_examples=150)
@given(
    games.small_games(games.SIGNED, most_states=6, most_actions=1), st.integers(0, 7), MOST_TRIES
)
def test_random_rules(storm, game, prize, most_tries):
    rule = next(strategies.rules(game))
    process, until = games.process_of(rule)
    with mock.patch.object(prism, "_MOST_TRIES", most_tries):
        text, question, ours = chance(process, prize.__eq__, until)
        assert storm(text, question) == ours
        # `total` refuses some of these, so the oracle says what the mean is.
        assert storm(process.to_prism(until), MEAN) == strategies.means(rule).get(0, inf)


@settings(max_examples=150)
@given(games.stopping_rules(games.SIGNED))
def test_random_totals(storm, rule):
    text, question, ours = total(*games.process_of(rule))
    assert storm(text, question) == ours


@settings(max_examples=200)
@given(games.small_games(games.SIGNED), st.integers(0, 5), MOST_TRIES)
def test_random_games(storm, game, prize, most_tries):
    choices, until = games.choices_of(game)
    with mock.patch.object(prism, "_MOST_TRIES", most_tries):
        text, question, ours = likeliest(choices, prize.__eq__, until)
        assert storm(text, question) == ours
        text = choices.to_prism(until)
    if 0 not in strategies.best_means(game, 1):
        assert storm(text, LEAST) == inf
        return
    if 0 not in strategies.unbounded(game, -1):
        assert storm(text, LEAST) == choices.cheapest(until).value()
    if 0 not in strategies.unbounded(game, 1):
        ours = choices.richest(until).value()
        is_sure = storm(text, 'Pmin=? [F "stop"]') == 1
        assert storm(text, GREATEST) == (ours if is_sure else inf)
        negated = [[[(to, p, -a) for to, p, a in moves] for moves in own] for own in game]
        assert storm(games.choices_of(negated)[0].to_prism(until), LEAST) == -ours


@pytest.mark.parametrize("most_tries", [0, 10**6])
@pytest.mark.parametrize("size", [2**31 - 1, 2**31, 2**63, 7**6000], ids=int.bit_length)
def test_long_numbers(storm, size, most_tries, monkeypatch):
    def step(n):
        p = Fraction(n + 1, size)
        return [(n + 1, p, -size * n), (n, 1 - p, Fraction(n, 3))]

    monkeypatch.setattr(prism, "_MOST_TRIES", most_tries)
    text, question, ours = total(bp.Process(0, step), lambda n: n == 3)
    assert storm(text, question) == ours


def test_a_start_where_play_is_over(storm):
    for model, mean in (bp.Process(0, games.drop_dead), MEAN), (bp.Choices(0, games.shop), LEAST):
        text = model.to_prism(lambda _: True, goal=lambda _: False)
        assert (storm(text, mean), storm(text, BEST_CHANCE)) == (0, 0)


def test_a_game_of_twenty_thousand_states(storm):
    def pull(state):
        held, since = state
        rate = Fraction(since + 1, 100)
        pulls = [((held + 1, 0), rate, 1), ((held, since + 1), 1 - rate, 1)]
        return {"pull": pulls, "buy": [((held + 1, since), 1, 8 + held % 9)]}

    text, question, ours = cheapest(bp.Choices((0, 0), pull), lambda state: state[0] == 200)
    assert text.count("// s=") > 20_000
    assert storm(text, question) == ours
