"""Amounts: totals and chances against brute force, players and published figures."""

import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import games
import pytest
import sympy
from checks import assert_digits, assert_pgf, assert_values
from error_terms import assert_encloses
from games import COSTS, SIGNED, process_of, small_games, stopping_rules
from hypothesis import given
from hypothesis import strategies as st
from models import few, fewer
from oracles import players, strategies
from sympy.abc import z

import bingoprob as bp
from bingoprob import Exact, Process
from bingoprob.markov import levels, plan
from bingoprob.runtime import budget

LAST = 6


@given(stopping_rules(SIGNED))
def test_a_total_at_the_stop(rule):
    process, until = process_of(rule)
    total = pickle.loads(pickle.dumps(process.total(until)))
    assert_digits(total.mean, strategies.means(rule)[0])
    assert_digits(total.moment, strategies.second_moment(rule), 2)
    chances = strategies.totals_at_the_stop(rule, LAST)
    if sum(chances.values()) == 1:
        assert_values(total, chances)
        return
    assert total.support()[1] > LAST
    if chances:
        assert total.support()[0] == min(chances)
    for halves in range(-4, 2 * LAST + 1):
        value = Fraction(halves, 2)
        assert_digits(total.pmf, chances.get(value, 0), value)
    assert_digits(total.sf, 1 - sum(chances.values()), LAST)


@fewer
@given(stopping_rules(st.integers(-1, 3)))
def test_the_generating_function_of_a_total(rule):
    process, until = process_of(rule)
    total = process.total(until)
    pgf = total.pgf(z)
    assert_pgf(total, pgf, z)
    assert sympy.diff(sympy.cancel(pgf.doit()), z).subs(z, 1) == sympy.sympify(total.mean())


@fewer
@given(small_games(SIGNED, most_actions=1), st.integers(0, 4))
def test_a_total_after_some_steps(game, steps):
    [rule] = strategies.rules(game)
    process, until = process_of(rule)
    assert_values(process.total(until, steps=steps), strategies.totals_after(rule, steps))


@given(small_games(COSTS, most_states=6, most_actions=1))
def test_the_chance_of_a_goal(game):
    [rule] = strategies.rules(game)
    process, until = process_of(rule)
    goal = len(rule) - 1
    expected = strategies.payoffs(rule, {goal: 1})[0]
    assert_digits(lambda digits=None: process.chance(goal.__eq__, until, digits=digits), expected)


@fewer
@given(stopping_rules(COSTS), st.integers(8, 30))
def test_rounded_levels_enclose_the_chances(rule, bits):
    process, until = process_of(rule)
    law = process.total(until)._law
    for n in range(12):
        assert_encloses(bits, law.sf, n)
    assert_encloses(bits, law.moment, 3)


@few
@given(stopping_rules(st.integers(-2, 9)), st.integers(1, 9))
def test_against_players(rule, steps):
    process, until = process_of(rule)
    rng = random.Random(2026)
    for most, total in ((10**6, process.total(until)), (steps, process.total(until, steps=steps))):
        runs = [
            strategies.play(lambda s, _: rule[s], 0, lambda s, _: until(s), rng, most)[1]
            for _ in range(2000)
        ]
        assert players.agrees(runs, lambda n: float(total.cdf(n, digits=6)))  # noqa: B023


def upgrade(prices):
    def step(level):
        win = Fraction(1, 2 + 2 * (level == 2))
        return [(level + 1, win, prices[level]), (max(level - 1, 0), 1 - win, prices[level])]

    return Process(0, step).total(lambda level: level == 3)


def test_three_levels():
    cost = upgrade([10, 30, 100])
    assert (cost.mean(), cost.support(), cost.mode()) == (740, (140, math.inf), 140)
    assert cost.times("1/10").cdf(50) == upgrade([1, 3, 10]).cdf(50)
    assert upgrade([0.1, "0.30", Decimal("1.00")]).quantile("90%") * 100 == cost.quantile("90%")
    rows = bp.table(upgrade([1, 1000, 1500]), at=[2501, 2502, 2600], exact=True).records()
    assert [row["pmf"] for row in rows] == [Exact(1, 16), Exact(1, 32), Exact(1, 2**103)]


def test_without_amounts_a_total_counts_steps():
    coin = Process(0, lambda run: {run + 1: 0.5, 0: 0.5})
    steps = coin.steps(lambda run: run == 3)
    assert coin.total(lambda run: run == 3).cdf(20) == steps.cdf(20)
    assert coin.total(lambda run: run == 3, steps=9).mean() == steps.capped(9).mean()
    priced = Process(0, lambda run: [(run + 1, 0.5, 1.99), (0, 0.5, 1.99)])
    assert priced.steps(lambda run: run == 3) == steps
    assert priced.total(lambda run: run == 3).mean() == Exact("1.99") * 14


def test_the_forge():
    cost = Process(0, lambda level: games.forge(level)["try"]).total(lambda level: level == 9)
    assert (cost.mean(12), cost.std(12)) == (Decimal("7090.70909687"), Decimal("6872.62202387"))
    assert (
        cost.cdf(3000, 10) == Decimal("0.3357137261") == round(Decimal(float(cost.cdf(3000))), 10)
    )
    point = cost.quantile("99%")
    assert cost.cdf(point - 10, 9) < Decimal("0.99") <= cost.cdf(point, 9)


def test_drop_dead():
    # Conroy, A Collection of Dice Problems, problem 66, whose last figure is cut and not rounded.
    five, thirty = (Process(n, games.drop_dead).total(lambda dice: dice == 0) for n in (5, 30))
    assert (five.mean(), five.pmf(0)) == (Exact(837242, 52117), Exact(978853, 4782969))
    assert thirty.mean() * 10**26 // 1 == 1726412371400800701809841213


def test_prizes_and_costs_in_a_game_of_fixed_length():
    red = Process("in", lambda _: [("in", "18/37", 1), ("in", "19/37", -1)]).total(steps=100)
    bets = bp.distribution({1: 18, -1: 19}).sum_of(100)
    assert (red.support(), red.cdf(0), red.moment(3)) == ((-100, 100), bets.cdf(0), bets.moment(3))
    assert red.rules == "the total after 100 steps; the rule from the state 'in'"


def dear(level):
    price = 48_371_200 + 110_000_001 * level + level**5
    return [(level + 1, "2/5", price), (max(level - 1, 0), "3/5", price)]


def test_prices_with_no_common_divisor():
    cost = Process(0, dear).total(lambda level: level == 12)
    rule = [[(to, Fraction(p), a) for to, p, a in dear(level)] for level in range(12)] + [[]]
    assert cost.mean() == strategies.means(rule)[0]
    assert cost.moment(2) == strategies.second_moment(rule)
    assert cost.cdf(cost.support()[0]) == Exact(2, 5) ** 12


@pytest.mark.parametrize("digits", [None, 6])
def test_a_cdf_out_of_reach_is_refused_before_its_pass(monkeypatch, digits):
    cost = Process(0, dear).total(lambda level: level == 12)
    monkeypatch.setattr(levels.Levels, "_in_order", None)
    monkeypatch.setattr(plan, "_MOST_TOTALS", 50_000)
    with pytest.raises(bp.TooLarge, match="down and then up"):
        cost.cdf(cost.mean() // 1, digits)


def test_so_is_one_with_no_cycle(monkeypatch):
    cost = Process(0, lambda n: [(n + 1, 0.5, 3**n), (n + 1, 0.5, 0)]).total((50).__eq__)
    monkeypatch.setattr(levels.Levels, "_in_order", None)
    monkeypatch.setattr(plan, "_MOST_TOTALS", 50_000)
    assert cost.mean() == Exact(3**50 - 1, 4)
    with pytest.raises(bp.TooLarge, match="down and then up"):
        cost.median()


@fewer
@given(stopping_rules(st.integers(0, 9)))
def test_the_levels_that_are_foreseen_do_follow(rule):
    process, until = process_of(rule)
    total, asked = process.total(until), []
    total.support()

    @budget.job
    def work_after_each_request():
        total.cdf(100)
        return [(units, left - budget.work_left()) for units, left in asked]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plan, "_FEW_MOVES", 0)
        patch.setattr(plan, "afford", lambda units, _: asked.append((units, budget.work_left())))
        if "Steps" not in repr(total._law):
            assert all(units <= done + 10 for units, done in work_after_each_request())


def test_a_far_tail_needs_no_level_past_its_weight():
    assert upgrade([1, 3, 10]).cdf(10**12, digits=6) == 1


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda n: [(n + 1, 0.5, 1), (n, 0.5)], "step(0) gives an amount for only some moves"),
        (lambda n: [(2, 1)] if n else [(1, 1, 5)], "step(0) gives amounts, and step(1) does not"),
        (lambda n: [(2, 1, 5)] if n else {1: 1}, "step(1) gives amounts, and step(0) does not"),
        (lambda n: [(2, 1, "ten")], "from the state 0 to 2, the amount"),
        (lambda n: [(2, 1, 0.1 + 0.2 + 1 / 3)], "the amount 0.6333333333333333 is a float"),
        (lambda n: {2: (1, 5)}, "to give an amount too, list triples"),
        (lambda n: [(2, 1, 5, 5)], "step(0) must map next states"),
        (lambda n: [(2, 0.5, 1), (0, 0.5, -1.5)], "from the state 0 to 0, the amount -1.5 is neg"),
        (lambda n: [(1, 1, 0)], "the stop may never come"),
    ],
)
def test_bad_amounts(step, cause):
    with pytest.raises(bp.InputError) as caught:
        Process(0, step).total(lambda n: n == 2)
    assert cause in str(caught.value)


def test_a_total_needs_an_end_within_reach():
    endless = Process(0, lambda _: [(0, 0.5, 1), (0, 0.5, 2)])
    with pytest.raises(bp.InputError, match=r"until=.*steps="):
        endless.total()
    with pytest.raises(bp.TooLarge, match="this many steps"):
        endless.total(steps=10**9)
    assert Process(0, lambda n: [(n + 1, 1, n)]).total((4).__eq__, steps=10**9).support() == (6, 6)


def test_expect_meets_every_value_of_a_sparse_total():
    moves = [(1, "1/4", 0), (1, "1/4", 1), (1, "1/2", 100)]
    total = Process(0, lambda _: moves).total(until=lambda state: state == 1)
    assert total.expect(lambda x: x) == Exact(201, 4)
    assert total.expect(lambda x: x, digits=4) == Decimal("50.25")
