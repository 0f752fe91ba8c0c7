"""Work that grows with the length of numbers or formulas is counted, and advice is tried."""

from fractions import Fraction

import pytest
import sympy
from sympy.abc import n

import bingoprob as bp
from bingoprob import Banner, Choices, Collection, Exact, Process
from bingoprob.markov import symbolic
from bingoprob.numbers.proof import exact_value, significant
from bingoprob.runtime import budget
from bingoprob.runtime.costs import SECOND


@budget.job
def work_of(compute):
    before = budget.work_left()
    compute()
    return before - budget.work_left()


def ladder(rungs, amount):
    """Each rung pays its amount, or ends the climb."""
    process = Process(1, lambda k: [(k + 1, "1/2", amount(k)), (0, "1/2", 0)])
    return process.total(until=lambda k: k in (0, rungs))


def doubling(s):
    return {"double": [(2 * s, "1/2", 1), (0, "1/2", 1)], "stop": [(0, 1, -s)]}


def test_a_game_that_doubles_for_ever_is_refused():
    with bp.options(effort="1/200"), pytest.raises(bp.TooLarge, match="let until end the play"):
        Choices(1, doubling).cheapest(lambda s: s == 0)


def test_states_that_share_hashes_are_charged_for_their_comparisons():
    def search(state_of):
        numbers = {state_of(k): k for k in range(1000)}
        process = Process(state_of(0), lambda s: {state_of(numbers[s] + 1): 1})
        return work_of(lambda: process.steps(until=lambda s: numbers[s] == 999))

    modulus = 2**61 - 1  # integers that differ by this have one hash
    assert search(lambda k: k * modulus) > search(lambda k: k * 2**61) + 999**2 / 2 * 0.02


def test_long_amounts_count_as_memory():
    with bp.options(effort="1/100"), pytest.raises(bp.TooLarge, match=r"states.*memory"):
        ladder(1000, lambda k: k << 80_000)


def test_a_common_denominator_of_the_amounts_counts_as_memory():
    with bp.options(effort="1/100"), pytest.raises(bp.TooLarge, match=r"one denominator.*memory"):
        ladder(6000, lambda k: Fraction(1, k))


def test_one_long_amount_counts_for_every_state_before_it():
    process = Process(0, lambda k: [(k + 1, 1, 1 << 200_000 if k == 999 else 1)])
    with bp.options(effort="1/100"), pytest.raises(bp.TooLarge, match="memory"):
        process.total(until=lambda k: k == 1000)


@pytest.mark.parametrize(("order", "digits"), [(8, None), (1, 6)])
def test_arithmetic_on_long_amounts_is_charged(order, digits):
    total = ladder(40, lambda k: 3**40_000 + k)
    with bp.options(effort="1/100"), pytest.raises(bp.TooLarge, match="solving"):
        total.moment(order, digits)


def test_a_dense_component_is_refused_before_it_is_solved():
    size = 120
    process = Process(0, lambda _: dict.fromkeys(range(size + 1), Exact(1, size + 1)))
    wait = process.steps(until=lambda state: state == size)

    def refused():
        with pytest.raises(bp.TooLarge, match="connected states"):
            wait._law.moment(1)

    with bp.options(effort="1/30"):
        assert work_of(refused) < SECOND / 10


def test_a_cdf_has_a_case_only_where_it_rises():
    moves = {
        0: [(4, "1/6", 1), (1, "5/6", 33)],
        1: [(2, "1/6", 33), (3, "5/6", 0)],
        2: [(2, "1/3", 33), (2, "1/9", 0), (2, "5/9", 1000)],
    }
    total = Process(0, moves.get).total(until=lambda state: state > 2, steps=5)
    law = bp.distribution({0: 1, "1/2": 1}).plus(total)
    formula = law.cdf_formula(n)
    assert len(formula.args) < 50
    assert not formula.has(sympy.Or)
    for value in (0, 1, 2, 33, 34, 66, 67, 500, 1066, 1067, 3066, 3067):
        assert formula.subs(n, value) == law.cdf(value)


def test_each_operation_on_a_formula_s_cases_is_charged():
    die = bp.distribution(dict.fromkeys(range(60), 1))
    wait = Banner("1/2").pulls()
    plain = work_of(lambda: (die.cdf_formula(n), wait.cdf_formula(n)))
    assert work_of(lambda: die.max_with(wait).cdf_formula(n)) > 1.5 * plain


def test_the_tail_of_a_sum_is_charged():
    law = Collection(40).draws().plus(Collection(39).draws())._law
    function = law.generating
    assert work_of(function.poles) > len(function.denominator) ** 2


def test_a_value_of_a_tail_costs_nothing_for_the_corrections_before_it():
    tail = Banner("1/2").pulls().plus(bp.distribution({0: 1, 200: 1}))._law.tail
    assert tail.at(150) == (1 + Exact(1, 2**150)) / 2
    assert work_of(lambda: tail.at(150)) < 150


def test_a_formula_that_is_too_long_to_rewrite_is_left_as_it_is(monkeypatch):
    p = sympy.Symbol("p")
    pity = Process(0, lambda k: {-1: 1} if k == 9 else {-1: p, k + 1: 1 - p})
    short = pity.mean_formula(lambda k: k < 0)
    monkeypatch.setattr(symbolic, "_WORTH_REWRITING", 0)
    long = pity.mean_formula(lambda k: k < 0)
    assert sympy.count_ops(long) > sympy.count_ops(short)
    assert sympy.cancel(long - short) == 0


def advice_for(formula):
    with pytest.raises(bp.TooLarge) as caught:
        budget.job(exact_value)(formula)
    assert (caught.value.mends[-1].argument, caught.value.mends[-1].value) == ("digits", 15)
    return caught.value.mends[-1].advice


def test_digits_alone_are_advised_where_they_are_enough():
    law = bp.BINGO90.calls(cards=10**9)._law
    assert "effort" not in advice_for(lambda: law.moment(1))


def test_digits_are_not_promised_where_they_are_refused_too():
    process = Process(0, lambda _: dict.fromkeys(range(61), Exact(1, 61)))
    law = process.steps(until=lambda state: state == 60)._law
    with bp.options(effort="1/3000"):
        assert "may be refused too" in advice_for(lambda: law.moment(1))
        with pytest.raises(bp.TooLarge):
            budget.job(significant)(lambda: law.moment(1), 15)
