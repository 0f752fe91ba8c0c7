"""Work and memory in bingo and collecting that must be counted, and advice that must be safe."""

import pickle
import random
from decimal import Context
from itertools import accumulate
from operator import or_

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob import BINGO75, Collection, Game, Pity
from bingoprob.bingo.counting import many_cards
from bingoprob.bingo.counting.markings import Automaton
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.stages import waits
from bingoprob.runtime import budget
from bingoprob.runtime.costs import SECOND


def named_cards(count):
    rng = random.Random(count)
    cards = []
    for _ in range(count):
        rows = [*map(list, zip(*(rng.sample(range(c, c + 15), 5) for c in range(1, 76, 15))))]
        rows[2][2] = None
        cards.append(bp.Card(rows))
    return cards


@budget.job
def work_of(question):
    question()
    return budget.WORK_LIMIT - budget.work_left()


def work_to_refuse(question, match="effort"):
    def refused():
        with pytest.raises(bp.TooLarge, match=match):
            question()

    return work_of(refused)


@pytest.mark.parametrize(
    ("win", "count"),
    [
        ("line", 200),
        ("line", 530),
        ("any 5", 30),
        ("any 5 or line", 100),
        pytest.param("line", 3000, marks=pytest.mark.slow),
        pytest.param("2 lines", 530, marks=pytest.mark.slow),
        pytest.param("blackout", 300, marks=pytest.mark.slow),
        pytest.param("any 3", 1000, marks=pytest.mark.slow),
    ],
)
def test_many_named_cards_are_refused_after_little_work(win, count):
    assert work_to_refuse(lambda: BINGO75.calls(win, named_cards(count))) < SECOND


@pytest.mark.parametrize(
    ("win", "count", "first"),
    [
        ("corners", 30, 4),
        ("any 2", 20, 2),
        pytest.param("corners", 100, 4, marks=pytest.mark.slow),
        pytest.param("blackout", 20, 24, marks=pytest.mark.slow),
    ],
)
def test_many_named_cards_with_few_states_answer(win, count, first):
    assert BINGO75.calls(win, named_cards(count)).support()[0] == first


def states_held(automaton):
    """The true number of states on reaching each cell."""
    states, sizes = {automaton.start}, []
    for cell in automaton.order:
        sizes.append(len(states))
        marked = {automaton.after_marking(state, cell) for state in states} - {None}
        following = marked | {automaton.after_missing(state, cell) for state in states}
        states = set(automaton.forget(dict.fromkeys(following, 1), cell))
    return sizes


SHAPES = st.lists(st.integers(1, 2**9 - 1), min_size=1, max_size=5)
COUNTS = st.tuples(st.integers(2, 4), st.sets(st.sampled_from([1 << i for i in range(9)])))
NEEDS = st.tuples(st.integers(1, 2), SHAPES) | COUNTS


@given(st.lists(st.lists(NEEDS, min_size=1, max_size=2), min_size=1, max_size=6), st.integers(1, 8))
def test_the_states_that_many_cards_are_sure_of_exist(clauses, window):
    goal = Goal.of([(k, tuple(shapes)) for k, shapes in clause] for clause in clauses)
    automaton = Automaton(goal, (goal.cells,))
    order = automaton.order
    by_shapes = many_cards.states_of_shapes(automaton._shapes, order, window)
    by_counts = many_cards.states_of_counts(automaton._counts, automaton._others, order)
    for held, *sure in zip(states_held(automaton), by_shapes, by_counts, strict=True):
        assert max(sure) <= held


def test_the_unions_of_parts_are_counted_exactly():
    rng, order = random.Random(1), [1 << i for i in range(20)]
    shapes = [sum(rng.sample(order, 4)) for _ in range(18)]
    swept = list(accumulate(order, or_))[16]
    unions = {0}
    for shape in shapes:
        if shape & ~swept:
            unions |= {cells | shape & swept for cells in unions}
    waiting = [cells for cells in unions if all(shape & ~cells for shape in shapes)]
    assert len(unions) > len(waiting) == many_cards.states_of_shapes(shapes, order, 17)[17]


def test_the_needs_of_many_cards_are_charged_as_the_sweep_runs():
    with bp.options(effort=0.02), pytest.raises(bp.TooLarge):
        BINGO75.calls("any 2 and line", named_cards(300))


def replaced_gap(balls, wins=("row", "corners"), cards=10):
    return Game(3, 5, balls, replace=True).stages(list(wins), cards).gap(0, 1)


@pytest.mark.slow
@pytest.mark.parametrize("wins", [("row", "corners"), ("row", "2 rows")])
def test_a_mean_gap_with_replacement_needs_no_joint_law(wins):
    game = Game(3, 5, 900, replace=True)
    first, second = (game.calls(win, 10).mean(12) for win in wins)
    assert work_of(lambda: replaced_gap(900, wins).mean(5)) < 2 * SECOND
    assert replaced_gap(900, wins).mean(5) == Context(prec=5).plus(second - first)


@pytest.mark.parametrize("called", [[], [1, 2, 3]])
@pytest.mark.parametrize("wins", [("row", "corners"), ("row", "blackout"), ("blackout", "row")])
def test_that_mean_is_the_joint_laws(wins, called):
    game = Game(2, 3, 9, replace=True).given(called=called)
    gap = game.stages(list(wins), 3).gap(0, 1)
    law = pickle.loads(pickle.dumps(gap._law))
    assert gap.mean() == law._law.moment(1)


def test_the_waits_of_a_gap_are_counted_in_memory():
    with bp.options(effort=0.03), pytest.raises(bp.TooLarge, match="memory"):
        replaced_gap(120).variance(5)


def test_long_waits_are_not_kept(monkeypatch):
    expected = replaced_gap(18).cdf(30)
    monkeypatch.setattr(waits, "_KEPT_BYTES", 0)
    gap = replaced_gap(18)
    assert gap.cdf(30) == expected
    waits_of_gap = [getattr(wait, "law", wait) for wait in gap._law._law.branches]
    assert not any("tail" in vars(wait) for wait in waits_of_gap)


def test_the_moves_of_many_weights_are_refused_before_they_are_made():
    collection = Collection(weights=range(1, 1001), pity=Pity(3, spend="asap"))
    assert work_to_refuse(lambda: collection.draws().mean(), "memory") < SECOND


def test_the_outcomes_of_a_vast_pack_are_charged():
    odds = Collection(20_000, pack=3000)._odds()
    assert work_of(lambda: odds.outcomes((10_000,))) > 15 * SECOND / 1000


PITY, EAGER = Game(2, 2, 6, pity=Pity(2)), Game(2, 2, 6, pity=Pity(2, spend="asap"))
TWO_CARDS = ["1 2 / 3 4", "1 5 / 2 6"]
OTHER_MODELS = {
    "lettered stages": lambda: BINGO75.stages(["line", "blackout"], 900).gap(0, 1),
    "lettered pay table": lambda: BINGO75.pay_table({"line": 1}, calls=30, cards=2),
    "lettered pity": lambda: Game(2, 2, lettered=True, pity=Pity(2)).calls(cards=2),
    "named stages": lambda: Game(2, 2, 6).stages(["row"], TWO_CARDS),
    "named pity": lambda: PITY.calls("row", TWO_CARDS),
    "named and many": lambda: BINGO75.calls("line", named_cards(30)),
    "stages with pity": lambda: PITY.stages(["row"]),
    "winners with pity": lambda: PITY.winners("row", 2),
    "pay table with pity": lambda: PITY.pay_table({"row": 1}, calls=3),
    "eager row": lambda: EAGER.calls("row"),
    "eager hall": lambda: EAGER.calls("blackout", 2),
    "marks in a hall": lambda: Game(2, 2, 6).given(marked="X./..", calls=1).calls("row", 2),
    "packs of copies": lambda: Collection(6, pack=2, copies=2),
}


@pytest.mark.parametrize("name", OTHER_MODELS)
def test_advice_of_another_model_says_that_the_answer_changes(name):
    with pytest.raises(bp.BingoprobError, match="changes the answer"):
        OTHER_MODELS[name]()


def test_a_refusal_of_stages_names_no_pay_table():
    stages = Game(7, 7, 60).stages(["line", "3 lines"])
    with bp.options(effort=0.01), pytest.raises(bp.TooLarge, match=r"^a list of wins"):
        stages.cdf(20, 30)
