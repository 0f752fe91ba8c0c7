"""`cdf_formula` and `pgf` agree with `cdf` and `pmf`, whatever operations came before."""

import math
import pickle

import pytest
import sympy
from chains import MODELS, built, chain

import bingoprob as bp
from bingoprob import Banner, Exact, distribution, formulas

n, z, p, h = sympy.symbols("n z p h")


def assert_cdf_agrees(dist):
    try:
        formula = dist.cdf_formula(n)
    except bp.InputError as error:
        assert "no closed form" in str(error)
        return
    far = max(math.ceil(dist.quantile("99/100")), 0)
    for k in {*range(min(far, 22)), far, far + 1}:
        assert formula.subs(n, k) == sympy.sympify(dist.cdf(k)), k


def assert_pgf_agrees(dist):
    """At 0, at 1, and at a point so small that each early chance shows in the value."""
    formula, (least, _), unit = dist.pgf(z), dist.support(), dist._denominator
    if least == -math.inf:  # its series converges only near 1, where its slope is the mean
        assert formula.subs(z, 1) == 1
        assert formula.doit().diff(z).subs(z, 1) == sympy.sympify(dist.mean())
        return
    if least >= 0:
        assert formula.subs(z, 0) == sympy.sympify(dist.pmf(0))
    assert formula.subs(z, 1) == 1
    root, steps = Exact(1, 7), range(int(least * unit), int(least * unit) + 25)
    first = sum(dist.pmf(Exact(k, unit)) * root**k for k in steps)
    rest = Exact(formula.subs(z, sympy.sympify(root**unit))) - first
    assert 0 <= rest <= dist.sf(Exact(steps[-1], unit)) * root**steps.stop


def assert_agrees(text):
    dist = built(text)
    assert_cdf_agrees(dist)
    assert_pgf_agrees(dist)


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_a_chain_of_operations(seed):
    assert_agrees(chain(seed))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(MODELS), 600))
def test_many_chains_of_operations(seed):
    assert_agrees(chain(seed))


@pytest.mark.parametrize(
    "text",
    [
        "Game(2, 2, 6).near_misses('row', 3)",
        "Game(2, 2, 6).away('row', 2)",
        "Game(2, 2, 6).completed('row', 3)",
        "Game(2, 2, 6, pity=Pity(2)).calls('row')",
        "Game(2, 2, 8).calls('row', [Card([[1, 2], [3, 4]]), Card([[1, 5], [6, 4]])])",
        "Game(2, 2, 8).given(called=[1, 2]).calls('row', 2)",
        "Game(2, 2, 8).given(marked='X./..', calls=2).calls('row')",
        "Collection(4).given(owned=4).draws()",
        "Game(2, 2, 6).stages(['row', 'column'], 2).gap(0, 1)",
        "Game(2, 2, 6).stages(['row', 'blackout'], 3).prizes_won(1)",
        "Process(0, lambda k: [(k + 1, '1/3', 2), (k, '2/3', '1/2')]).total(lambda k: k == 2)",
        "Process(0, lambda k: [(k + 1, '1/3', -2), (k, '2/3', 1)]).total(lambda k: k == 2)",
        "Collection(1).draws()",
        "Banner(1).pulls(2)",
        "Banner(0, hard=3).pulls()",
        "Banner([0, '1/2']).pulls()",
        "Banner('1/2').items(0)",
    ],
)
def test_rarer_questions_and_certain_answers(text):
    assert_agrees(text)


def test_cases_below_the_least_value_are_not_merged_in():
    small = distribution({1: 1, 2: 1, 3: 1}).given(at_least=2).max_with(2).cdf_formula(n)
    assert [small.subs(n, k) for k in range(5)] == [0, 0, Exact(1, 2), 1, 1]
    sparked = Banner("1%", spark=10).pulls(2).given(at_least=12).capped(18)
    assert sparked.cdf_formula(n).subs(n, 12) == Exact(1, 100)
    assert_cdf_agrees(sparked)


def test_equal_cases_are_printed_as_one():
    late = distribution({4: 1, 6: 1}).max_with(distribution({5: 1, 7: 1})).cdf_formula(n)
    assert str(late) == "Piecewise((0, n < 5), (1/4, n < 6), (1/2, n < 7), (1, True))"


def test_a_shifted_sum_with_negative_values():
    dist = Banner("1/2").pulls().plus(distribution({-3: 1, 0: 1})).plus(2)
    assert dist.cdf_formula(n).subs(n, 0) == Exact(1, 4)


@pytest.mark.parametrize(
    "text, chance",
    [
        ("distribution({-1: 1, 0: 1}).plus(Banner('1/2').pulls())", "1/4"),
        ("Collection(3).draws().plus(-3)", "2/9"),
        ("Banner('1/2').pulls().plus(-3).given(at_least=0)", "1/2"),
        ("Banner('1/2').pulls().plus(-3).max_with(0)", "7/8"),
        ("Game(2, 2, 12).calls('row').plus(-2).times('1/2')", "1/33"),
        ("Banner('1/2').pulls(300).plus(distribution({-300: 1, 0: 1}))", Exact(1, 2**301)),
    ],
)
def test_a_pgf_at_zero_where_a_part_has_negative_values(text, chance):
    assert built(text).pgf(z).subs(z, 0) == sympy.sympify(chance)


@pytest.mark.parametrize("rate, mean", [(0, 6), (1, 1), (sympy.Rational(1, 2), Exact(63, 32))])
def test_a_banner_s_mean_at_the_ends_of_its_rate(rate, mean):
    for formula in (formulas.banner_mean(p, 6), formulas.banner_mean(p, h)):
        for made in (
            formula,
            formula.doit(),
            sympy.simplify(formula),
            pickle.loads(pickle.dumps(formula)),
        ):
            assert made.subs(p, rate).subs(h, 6) == made.subs(h, 6).subs(p, rate) == mean
        assert sympy.sympify(sympy.srepr(formula)).subs({p: rate, h: 6}) == mean
        assert sympy.lambdify((p, h), formula)(float(rate), 6) == float(mean)
    assert formulas.banner_mean(rate, h).subs(h, 6) == mean


def test_a_banner_s_mean_is_still_its_quotient():
    mean, quotient = formulas.banner_mean(p, h), (1 - (1 - p) ** h) / p
    assert sympy.simplify(mean - quotient) == 0
    assert sympy.latex(mean) == sympy.latex(quotient)
    assert mean.diff(p) == quotient.diff(p)
    assert sympy.limit(formulas.banner_mean(p, 6), p, 0) == 6
    assert sympy.solve(formulas.banner_mean(p, 2) - sympy.Rational(3, 2), p) == [Exact(1, 2)]
