"""Logs of observations: their likelihood, and the shapes in which people bring them."""

import decimal
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob.distributions.many_chances import chances_at, in_one_pass

DIE = bp.distribution({1: 1, 2: 2, 3: 3})
WAIT = bp.Banner("0.6%").pulls()


def rounded(fraction, digits):
    context = decimal.Context(prec=digits, Emin=decimal.MIN_EMIN)
    return context.divide(fraction.numerator, fraction.denominator)


def ruin():
    process = bp.Process(3, lambda held: [(held + 1, "2/5"), (held - 1, "3/5")])
    return process.steps(until=lambda held: held in (0, 8))


MODELS = {
    "geometric": lambda: bp.Banner("1/7").pulls(),
    "repeated rate": lambda: bp.Banner("1/7").pulls(4),
    "pity": lambda: bp.Banner("2%", hard=30).pulls(3),
    "collection": lambda: bp.Collection(25).draws(),
    "copies": lambda: bp.Collection(4, copies=2).draws(),
    "odd steps": ruin,
    "sum": lambda: ruin().sum_of(2),
    "maximum": lambda: bp.Collection(6).draws().max_of(5),
    "minimum": lambda: bp.Collection(6).draws().min_with(ruin()).min_of(3),
    "capped": lambda: bp.Banner("1/7").pulls().capped(60),
    "range": lambda: bp.Collection(9).draws().given(at_least=15, at_most=70),
    "scaled": lambda: bp.Banner("1/7").pulls().times(3).plus(-8),
    "mixture": lambda: DIE.mix(bp.Banner("1/7").pulls),
    "finite": lambda: DIE.sum_of(25),
}


@pytest.mark.parametrize("name", MODELS)
def test_one_pass_gives_the_digits_of_each_fraction(name):
    model, oracle = MODELS[name](), MODELS[name]()
    values = list(range(-10, 90))
    for measure in ("pmf", "cdf", "sf"):
        truth = {n: rounded(getattr(oracle, measure)(n), 12) for n in values}
        found = in_one_pass(model._law, measure, values, 12, 20)
        assert len(found) > 30
        assert found == {n: truth[n] for n in found}
        assert chances_at(model._law, measure, values, 12) == truth


@pytest.mark.parametrize("name", MODELS)
def test_a_likelihood_is_the_product_of_its_chances(name):
    model, oracle = MODELS[name](), MODELS[name]()
    observed = [n for n in range(-10, 80) if oracle.pmf(n) > 0 for _ in range(n % 3 + 1)]
    unfinished = [*range(-2, 40), 7, 7]
    truth = math.prod(map(Fraction, oracle.pmf(observed) + oracle.sf(unfinished)))
    assert model.likelihood(observed, unfinished=unfinished, digits=25) == rounded(truth, 25)
    exact = model.likelihood(observed, unfinished=unfinished)
    assert type(exact) is bp.Exact
    assert exact.as_integer_ratio() == truth.as_integer_ratio()


@given(st.lists(st.integers(0, 4)), st.lists(st.integers(0, 3), max_size=3), st.integers(1, 8))
def test_small_logs_against_counting(observed, unfinished, digits):
    faces = [1, 2, 2, 3, 3, 3]
    ways = [faces.count(n) for n in observed] + [sum(f > n for f in faces) for n in unfinished]
    truth = Fraction(math.prod(ways), 6 ** len(ways))
    assert DIE.likelihood(observed, unfinished=unfinished) == truth
    assert DIE.likelihood(observed, unfinished=unfinished, digits=digits) == rounded(truth, digits)


def test_a_gap_with_no_least_value():
    gap = bp.Game(2, 2, 5, replace=True).stages(["row", "column"]).gap(0, 1)
    truth = math.prod(gap.pmf(range(-15, 15))) * gap.sf(-2)
    assert gap.likelihood(range(-15, 15), unfinished=[-2]) == truth > 0
    assert gap.likelihood(range(-15, 15), unfinished=[-2], digits=9) == rounded(truth, 9)
    assert gap.to_scipy().cdf(-3) == float(gap.cdf(-3))


def test_a_tie_rounds_to_even():
    coin = bp.distribution({0: 1, 1: 1})
    assert coin.likelihood([0, 1, 1], digits=2) == Decimal("0.12")


def test_a_hundred_thousand_waits():
    waits = np.random.default_rng(1).geometric(0.006, 100_000)
    misses = int(waits.sum()) - len(waits) + 40
    with decimal.localcontext(prec=40, Emin=decimal.MIN_EMIN) as context:
        truth = Decimal("0.006") ** len(waits) * Decimal("0.994") ** misses
        context.prec = 15
        assert WAIT.likelihood(waits, unfinished=[40], digits=15) == +truth
    with pytest.raises(bp.TooLarge, match="digits"):
        WAIT.likelihood(waits)


@pytest.mark.parametrize("digits", [None, 5])
def test_one_impossible_value_makes_it_zero(digits):
    assert ruin().likelihood([*range(3, 99, 2), 50], digits=digits) == 0
    assert WAIT.likelihood([3, 2.5], digits=digits) == 0
    assert WAIT.likelihood([3, 0], digits=digits) == 0
    assert DIE.likelihood([1], unfinished=[3], digits=digits) == 0


@pytest.mark.parametrize(
    "log",
    [
        (3, 1, 3),
        iter([3, 1, 3]),
        ["3", 1.0, Fraction(3)],
        np.array([3, 1, 3], dtype=np.uint8),
        np.array([3, 1, 3], dtype=np.float32),
        pd.Series([3, 1, 3], index=[7, 8, 9]),
        pd.Series([3, 1, 3], dtype="Int64"),
        pd.Series([3, 1, 3], dtype="category"),
    ],
)
def test_every_kind_of_log(log):
    assert DIE.likelihood(log) == Fraction(1, 24)


def test_amounts_and_hits():
    price = DIE.times("0.1")
    for kind in (np.float64, np.float32):
        assert price.likelihood(np.array([0.3, 0.1], dtype=kind)) == Fraction(1, 12)
    assert price.likelihood([0.1 + 0.2], unfinished=[0.15, 0.2]) == Fraction(5, 24)
    assert price.likelihood([0.25]) == 0
    hit = bp.distribution({0: 3, 1: 1})
    assert hit.likelihood(np.array([True, False])) == hit.likelihood([True, False]) == 3 / 16


@pytest.mark.parametrize(
    ("log", "message"),
    [
        (3, "must be a list"),
        ({3: 2}, "must be a list"),
        ([1, None], "missing value"),
        (pd.Series([1, None]), "missing value"),
        (pd.Series([1, None], dtype="Int64"), "missing value"),
        (pd.DataFrame({"a": [1], "b": [2]}), "one column"),
        (pd.Series(pd.to_timedelta([1], unit="s")), "dates or times"),
        ([0, "many"], "not a number"),
        ([math.inf], "not a number"),
    ],
)
def test_a_bad_log_is_named(log, message):
    with pytest.raises(bp.InputError, match=message):
        DIE.likelihood(log)
    with pytest.raises(bp.InputError, match="unfinished"):
        DIE.likelihood([0], unfinished=log)


def test_a_series_gives_weights_by_its_index():
    counts = pd.Series([3, 2, 3, 1, 3, 2]).value_counts()
    assert bp.distribution(counts) == DIE
    assert bp.Table.from_json(bp.table(bp.distribution(counts)).to_json()).verify() == []
    assert bp.distribution(pd.Series([1, 2, 1, 2], index=[1, 2, 3, 3])) == DIE
    tenths = pd.Series([0.1, 0.2, 0.3], index=np.float32([0.1, 0.2, 0.3]), dtype="float32")
    assert bp.distribution(tenths) == DIE.times("0.1")
    for wrong in ([1, 2], pd.DataFrame({1: [2]}), pd.Series([1, None]), pd.Series({"a": 1})):
        with pytest.raises(bp.InputError):
            bp.distribution(wrong)


def test_quantiles_of_a_list():
    assert DIE.quantile([0, "1/6", "17%", 1]) == [1, 1, 2, 3]
    assert WAIT.quantile(np.array([0.5, 1])) == [116, math.inf]
    assert WAIT.quantile(pd.Series([0.5], index=[4])) == [116]
    assert DIE.quantile([]) == []
    with pytest.raises(bp.InputError, match="probability"):
        DIE.quantile([0.5, 95])


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series, lambda mask: [1, *mask], any])
def test_a_mask_of_unfinished_waits_is_refused(kind):
    wait = bp.Banner("1%").pulls()
    with pytest.raises(bp.InputError, match=r"not a mask.*\(\[30, 45\], unfinished=\[90\]\)"):
        wait.likelihood([30, 90, 45], unfinished=kind([False, True, False]))


def test_an_unfinished_wait_between_negative_values_is_rounded_down():
    assert bp.distribution({-1: 1, 0: 1, 1: 2}).likelihood([], unfinished=["-1/2"]) == 3 / 4
