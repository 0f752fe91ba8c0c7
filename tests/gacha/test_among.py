"""One wanted item among several. `models.modern_gachas` joins that with every other rule."""

import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from checks import assert_digits, assert_formulas, assert_pgf
from sympy.abc import z

import bingoprob as bp
from bingoprob import Banner
from bingoprob.cli import main
from bingoprob.runtime.routes import forcing

SOFT = {"rate": "5.1%", "soft": 9, "step": "51%", "hard": 10, "featured": "1/2", "guarantee": True}


def test_known_values():
    assert Banner(1, featured="1/2", guarantee=True, among=3).pulls().mean() == Fraction(9, 2)
    assert Banner(1, featured="1/6", guarantee=True).pulls().mean() == Fraction(11, 6)
    assert Banner(**SOFT, among=3).pulls().mean(digits=8) == Decimal("34.449264")


def test_a_ceiling_gives_any_of_them_and_a_spark_the_wanted_one():
    assert Banner("1%", ceiling=1, among=4).pulls().pmf(1) == Fraction(1, 4)
    assert Banner("1%", spark=1, among=4).pulls().pmf(1) == 1
    # Only where the first pull gave none is the second sure to be featured.
    second = Fraction(1, 2) * Fraction(1, 2) + Fraction(1, 4) * Fraction(1, 4)
    assert Banner("1/2", ceiling=2, among=2).pulls().pmf(2) == second


def test_formulas():
    assert_formulas(Banner("1/3", featured="1/2", among=3).pulls(2), range(8))
    assert_formulas(Banner("1/3", ceiling=3, spark=5, among=2).pulls(), range(8))
    pulls = Banner(**SOFT, among=3).given(since=7).pulls()
    assert_pgf(pulls, pulls.pgf(z), z)


@pytest.mark.parametrize("ceiling", [None, 7])
def test_a_rounded_series(ceiling):
    banner = Banner(**SOFT, among=3, ceiling=ceiling).given(since=2)
    exact = banner.pulls().sf(150)
    with forcing("rounded_series"):
        assert_digits(banner.pulls().sf, exact, 150)


def test_rules_recipes_and_the_command(capsys):
    pulls = Banner("1%", spark=200, among=3).pulls()
    assert pulls.rules == (
        "pulls for 1 wanted item; rate 1/100; one of 3 equally likely featured items is wanted; "
        "every 200 pulls also buy a wanted item"
    )
    assert pickle.loads(pickle.dumps(pulls)).cdf(9) == pulls.cdf(9)
    assert bp.Table.from_json(bp.table(pulls, at=[50]).to_json()).verify() == []
    main(["banner", "1%", "--spark", "200", "--among", "3", "--format", "json"])
    assert pulls.rules in capsys.readouterr().out


@pytest.mark.parametrize("among", [0, "1/3", [1, 2], None])
def test_refused(among):
    with pytest.raises(bp.InputError, match="among"):
        Banner("1%", among=among)
