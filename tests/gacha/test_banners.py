"""Lists of featured chances, sparks, ceilings, schedules and presets."""

import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from checks import assert_formulas, assert_law, assert_pgf, assert_wait
from hypothesis import example, given
from hypothesis import strategies as st
from models import banner_of, fewer, modern_gachas
from oracles import enumeration
from oracles.rules import Gacha
from sympy.abc import z

import bingoprob as bp
from bingoprob import Banner
from bingoprob.runtime.routes import forcing

WITH_A_GUARANTEE = Gacha((Fraction(1, 4),), hard=3, featured=Fraction(1, 2), guarantee=True)
ROUTES = ["", "chain", "top_items", "top_items convolution", "top_items exact_series"]


@given(modern_gachas(), st.integers(0, 3), st.sampled_from(ROUTES))
@example(WITH_A_GUARANTEE, 2, "top_items exact_series")
@example(WITH_A_GUARANTEE, 2, "top_items convolution")
def test_pulls(gacha, items, route):
    with forcing(*route.split()):
        pulls = pickle.loads(pickle.dumps(banner_of(gacha).pulls(items)))
        assert_wait(pulls, enumeration.gacha_pulls(gacha, items, 16))


@given(modern_gachas(), st.integers(0, 14), st.sampled_from(ROUTES))
@example(WITH_A_GUARANTEE, 9, "top_items exact_series")
@example(WITH_A_GUARANTEE, 9, "top_items convolution")
def test_items(gacha, pulls, route):
    with forcing(*route.split()):
        assert_law(banner_of(gacha).items(pulls), enumeration.gacha_items(gacha, pulls))


@fewer
@given(modern_gachas(3), st.integers(1, 2))
def test_formulas(gacha, items):
    pulls = banner_of(gacha).pulls(items)
    assert_pgf(pulls, pulls.pgf(z), z)
    if pulls.support()[1] < 30:
        assert_formulas(pulls, range(12))


def test_known_values():
    listed = Banner("2%", soft=51, step="2.5%", hard=90, featured=["1/2", "1/2", 1])
    spark, ceiling = Banner("0.7%", spark=200), Banner("1%", featured="80%", ceiling=330).pulls()
    waits = [listed.pulls(), Banner.preset("arknights limited").pulls()]
    assert [str(wait.mean(digits=8)) for wait in waits] == ["60.053488", "95.741613"]
    waits = [spark.pulls(), spark.pulls(2), ceiling]
    assert [str(wait.mean(digits=9)) for wait in waits] == [
        "107.802007",
        "192.633959",
        "116.174043",
    ]
    assert (
        spark.pulls(2).cdf(200, digits=6) == spark.items(200).sf(1, digits=6) == Decimal("0.754614")
    )
    assert ceiling.support() == (1, 330)
    assert Banner(schedule=["3%"] * 9 + [1]).items(10).mean() == bp.Exact("1.27")


@pytest.mark.parametrize(
    "rules",
    [
        {"rate": "0.6%", "soft": 74, "step": "6%", "hard": 180},
        {"rate": ["1%", 1], "hard": 3},
        {"schedule": ["3%"] * 9 + [1], "hard": 11},
    ],
)
def test_an_idle_hard_pity_warns(rules):
    with pytest.warns(UserWarning, match="no effect.*ceiling or spark"):
        Banner(**rules)


def test_preset_names_are_read_as_typed():
    assert len(Banner.presets()) == 11
    assert Banner.preset("Girls' Frontline 2") == Banner.preset("girls-frontline-2-doll")
    assert "GGanalysis" in Banner.preset("Blue_Archive").source


@pytest.mark.parametrize(
    ("cause", "ask"),
    {
        "several presets": lambda: Banner.preset("genshin"),
        "did you mean 'blue archive'": lambda: Banner.preset("blu archive"),
        "either a rate or a schedule": lambda: Banner("1%", schedule=["1%"]),
        "schedule must be a list": lambda: Banner(schedule="1%"),
        "may never come": lambda: Banner(schedule=[0, 0]),
        "never comes": lambda: Banner("1%", featured=["1/2", 0]),
        "end the list with 1": lambda: Banner("1%", featured=[0.5, 0.75], guarantee=True),
        "featured after 1 misses": lambda: Banner("1%", featured=[0.5, 75]),
        "spark must be at least 1": lambda: Banner("1%", spark=0),
        "misses must be at most 3": lambda: Banner.preset("genshin character").given(misses=4),
    }.items(),
)
def test_refused(cause, ask):
    with pytest.raises(bp.InputError, match=cause):
        ask()


def test_a_pgf_just_inside_its_radius():
    pulls = Banner("1%", hard=90, featured="1/2").pulls()
    assert float(pulls.pgf("1.001")) == pytest.approx(
        sum(float(pulls.pmf(n, 12)) * 1.001**n for n in range(3000))
    )


def test_a_changed_rule_has_a_dated_name_and_the_old_one_keeps_its_figures():
    old, new = Banner.preset("blue archive"), Banner.preset("Blue Archive 2026")
    assert Banner.preset("blue") == old
    assert (old.pulls().mean(digits=6), new.pulls().mean(digits=6)) == (
        Decimal("107.802"),
        Decimal("90.0723"),
    )
    assert all(words in new.source for words in ("second-hand", "2026-07-29", "Japanese server"))


@pytest.mark.parametrize("name", Banner.presets())
def test_a_source_says_what_the_preset_assumes(name):
    source = Banner.preset(name).source
    assert all(words in source for words in ("2026", "server", "leaves out", "guaranteed=True"))


def test_what_the_presets_leave_out():
    limited, weapon = Banner.preset("arknights limited"), Banner.preset("genshin weapon")
    assert "free copy at pull 300" in limited.source
    assert limited.pulls(6).mean(digits=4) == Decimal("475.4")
    assert "fate point" in weapon.source.partition("guaranteed=True")[2]
    assert weapon.given(guaranteed=True).pulls().mean(digits=4) == Decimal("53.25")


def test_the_two_kinds_of_guaranteed_slot():
    assert Banner(schedule=["10%", "10%", 1]).items(3).mean() == bp.Exact(6, 5)
    assert Banner("10%").items(3).max_with(1).mean() == bp.Exact(1029, 1000)


def test_a_wait_too_long_for_exact_terms_still_has_digits():
    pulls = bp.Banner("0.6%", soft=74, step="6%", hard=90, featured="1%").pulls()
    assert str(pulls.sf(60_000, digits=9)) == "0.0000632675348"
