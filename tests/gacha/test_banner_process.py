"""A banner as a Process."""

import pickle
from fractions import Fraction
from functools import cache

import pytest
from checks import assert_law
from hypothesis import given
from hypothesis import strategies as st
from models import banner_of, fewer, modern_gachas
from oracles import enumeration

import bingoprob as bp
from bingoprob import Banner


@fewer
@given(modern_gachas(), st.integers(0, 12))
def test_totals_against_brute_force(gacha, pulls):
    process = pickle.loads(pickle.dumps(banner_of(gacha).process()))
    assert_law(process.total(steps=pulls), enumeration.gacha_items(gacha, pulls))


@pytest.mark.parametrize("name", Banner.presets())
def test_totals_of_presets(name):
    banner = Banner.preset(name).given(since=60, pulled=190)
    total, items = banner.process().total(steps=16), banner.items(16)
    assert [total.pmf(n) for n in range(5)] == [items.pmf(n) for n in range(5)]


@pytest.mark.parametrize("guaranteed", [False, True])
@pytest.mark.parametrize("misses", range(4))
def test_the_counter_of_a_preset(misses, guaranteed):
    banner = Banner.preset("genshin character").given(85, guaranteed, misses)
    process = banner.process()
    assert process.start[:3] == (85, misses, guaranteed)
    assert process.total(steps=9).mean() == banner.items(9).mean()


def test_states_are_readable_and_pickle():
    banner = Banner(schedule=["1/2", 0, 0], spark=10, ceiling=6).given(pulled=4)
    process = banner.process()
    assert repr(process.start) == (
        "(since=0, misses=0, guaranteed=False, to_spark=6, to_ceiling=2, in_schedule=1)"
    )
    assert banner.rules in process.rules
    copy = pickle.loads(pickle.dumps(process))
    assert copy == process
    assert copy.start.to_spark == 6


def test_best_play_between_two_banners():
    @cache
    def value(hero_since, owed, sword_since, left):
        """The same game, with its rules typed out."""
        if left == 0:
            return 0
        rate = 1 if hero_since >= 3 else Fraction(1, 5)
        featured = 1 if owed else Fraction(1, 2)
        hero = rate * featured * (1 + value(0, False, sword_since, left - 1))
        hero += rate * (1 - featured) * value(0, True, sword_since, left - 1)
        hero += (1 - rate) * value(hero_since + 1, owed, sword_since, left - 1)
        rate = 1 if sword_since >= 2 else Fraction(1, 4)
        sword = rate * (Fraction(1, 2) + value(hero_since, owed, 0, left - 1))
        sword += (1 - rate) * value(hero_since, owed, sword_since + 1, left - 1)
        return max(hero, sword)

    heroes = Banner("1/5", hard=4, featured="1/2", guarantee=True).given(since=1)
    swords = Banner("1/4", hard=3, among=2)
    hero, sword = heroes.process(), swords.process()

    def pulls(state):
        h, s, left = state
        return {
            "hero": [((to, s, left - 1), chance, won) for to, chance, won in hero.step(h)],
            "sword": [((h, to, left - 1), chance, won) for to, chance, won in sword.step(s)],
        }

    best = bp.Choices((hero.start, sword.start, 9), pulls).richest(lambda state: state[2] == 0)
    assert best.value() == value(1, False, 0, 9)
    assert best.value() > max(heroes.items(9).mean(), swords.items(9).mean())


def test_a_step_refuses_another_state():
    with pytest.raises(bp.InputError, match="its process's start"):
        Banner("1%").process().step(0)
