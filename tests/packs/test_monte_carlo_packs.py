"""Boosters and boxes against players, at sizes that enumeration cannot reach."""

import random
from fractions import Fraction

import pytest
from hypothesis import given
from models import few
from oracles import players
from oracles.packs import Shop, Tier, box_items, box_wait
from shops import alike_slots, any_slots, boosters_of

import bingoprob as bp


def agrees(play, dist, count=600):
    rng = random.Random(2026)
    samples = [play(rng) for _ in range(count)]
    return players.agrees(samples, lambda n: float(dist.cdf(n, digits=6)))


def assert_agrees(shop):
    boosters, copies = boosters_of(shop), shop.tiers[0].copies
    assert agrees(lambda rng: shop.play(rng)[0], boosters.packs())
    assert agrees(lambda rng: shop.play(rng, 5)[1][0].count(copies), boosters.held("a", 5))


@few
@given(any_slots(kinds=6) | alike_slots(kinds=4))
def test_boosters(shop):
    assert_agrees(shop)


@pytest.mark.slow
@given(alike_slots(kinds=9, rarities=6))
def test_many_rarities(shop):
    assert_agrees(shop)


def test_a_wrong_price_is_rejected():
    shop = Shop((Tier(12, 2, earn=1, cost=4),), ((Fraction(1),),))
    dearer = shop._replace(tiers=(Tier(12, 2, earn=1, cost=6),))
    assert not agrees(lambda rng: shop.play(rng)[0], boosters_of(dearer).packs())


def test_a_box():
    counts, need = {"a": 5, "b": 12, "c": 3, "d": 80}, {"a": 2, "b": 7, "c": 1}
    box, items = bp.Box(counts), box_items(counts)
    assert agrees(lambda rng: box_wait(rng.sample(items, 100), need), box.draws(need))
    assert agrees(lambda rng: rng.sample(items, 40).count("b"), box.count("b", 40))
