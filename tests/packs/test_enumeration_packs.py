"""Boosters and boxes against every outcome of their rules, by every route."""

from collections import Counter
from fractions import Fraction

import pytest
from checks import assert_digits, assert_formulas, assert_law, assert_wait, rounded
from hypothesis import example, given
from hypothesis import strategies as st
from models import few, fewer
from oracles.packs import Shop, Tier, box_orders, box_wait
from shops import NAMES, alike_slots, any_slots, boosters_of

import bingoprob as bp
from bingoprob.runtime.options import at_precision
from bingoprob.runtime.routes import forcing

HORIZON = 6
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


def assert_first_chances(dist, chances):
    """Exactly and in digits, with the ends of the support where they are among them."""
    least, greatest = dist.support()
    for n, chance in enumerate(chances):
        assert (chance > 0) == (least <= n <= greatest)
        assert dist.pmf(n) == chance
        assert dist.cdf(n, digits=7) == rounded(sum(chances[: n + 1]), 7)


@fewer
@given(any_slots(), st.sampled_from(["whole_tail", "leading_tail"]))
def test_any_slots(shop, route):
    with forcing(route):
        assert_wait(boosters_of(shop).packs(), shop.first_waits(HORIZON))


@pytest.mark.parametrize("start", [0, 1, 9])
def test_moments_of_slots_from_any_start(start):
    shop = Shop((Tier(3), Tier(2), Tier(2)), ((HALF, THIRD, 0), (THIRD, THIRD, THIRD)))
    packs = boosters_of(shop).packs()
    for order in (1, 2, 3):
        gained = sum(packs.pmf(n) * (start**order - n**order) for n in range(start))
        found = at_precision(80, packs._law.later_moment, order, start)
        low, high = found.ends(1000)
        assert low <= packs.moment(order) + gained <= high < low + Fraction(1, 2**50)


@few
@given(any_slots(kinds=2))
def test_formulas_of_slots(shop):
    packs = boosters_of(shop).packs()
    assert_formulas(packs, range(5))


@fewer
@given(alike_slots())
def test_crafting_as_a_chain(shop):
    with forcing("pack_chain"):
        assert_wait(boosters_of(shop).packs(), shop.first_waits(HORIZON))


@fewer
@given(alike_slots())
@example(Shop((Tier(2), Tier(3, owned=1)), ((HALF, THIRD),) * 2))
def test_crafting_by_counts_of_cards(shop):
    with forcing("card_counts", "alike_slots"):
        assert_first_chances(boosters_of(shop).packs(), shop.first_waits(HORIZON))


@pytest.mark.slow
@given(alike_slots(kinds=3, rarities=4))
def test_larger_sets_by_counts_of_cards(shop):
    with forcing("card_counts"):
        packs = boosters_of(shop).packs()
        assert_first_chances(packs, shop.first_waits(HORIZON))
        digits = packs.mean(digits=9), packs.sf(30, digits=9)
    with forcing("pack_chain"):
        packs = boosters_of(shop).packs()
        assert digits == (packs.mean(digits=9), packs.sf(30, digits=9))


EDGES = {
    "a rarity that only earns": Shop((Tier(2, cost=3), Tier(4, 0, earn=2)), ((HALF, HALF),)),
    "one that can only be bought": Shop((Tier(2, earn=1), Tier(1, cost=3)), ((1, 0),)),
    "a spare worth more than a copy": Shop((Tier(3, 2, earn=5, cost=2),), ((1,),)),
    "a spare worth just a copy": Shop((Tier(3, earn=2, cost=2),), ((HALF,),) * 2),
    "points and no way to earn": Shop((Tier(3, cost=2), Tier(1, cost=3)), ((HALF, HALF),), 4),
    "a sure kind that is not for sale": Shop((Tier(1, 3), Tier(2, 1, 1, 4)), ((1, 0), (0, 1))),
    "a slot with a rest": Shop((Tier(2, earn=1, cost=2),), ((THIRD,),) * 2),
    "unlike slots beside crafting": Shop(
        (Tier(1), Tier(1), Tier(2, 1, 1, 2)), ((HALF, HALF, 0), (THIRD, HALF, 0), (0, 0, 1))
    ),
    "unlike slots, and nothing can be earned": Shop((Tier(2, cost=5),), ((HALF,), (THIRD,))),
    "unlike only in what is not wanted": Shop((Tier(2, 2), Tier(1, 0)), ((HALF, HALF), (HALF, 0))),
    "points for all that is for sale": Shop((Tier(2, 2, 1, 2), Tier(2)), ((HALF, HALF), (0, 1)), 8),
    "a finished set": Shop((Tier(2, 2, 1, 4, owned=1),), ((1,),), 8),
}


@pytest.mark.parametrize("name", EDGES)
def test_edges(name):
    shop = EDGES[name]
    shop = shop._replace(slots=tuple(tuple(map(Fraction, slot)) for slot in shop.slots))
    packs, chances = boosters_of(shop).packs(), shop.first_waits(9)
    assert_wait(packs, chances)
    assert_formulas(packs, range(6))


@pytest.mark.parametrize("name", list(EDGES)[:8])
def test_edges_by_counts_of_cards(name):
    mean = boosters_of(EDGES[name]).packs().mean()
    with forcing("card_counts"):
        packs = boosters_of(EDGES[name]).packs()
        assert packs.mean() == mean
        assert packs.mean(digits=8) == rounded(mean, 8)


def test_a_tie_is_settled_by_counting():
    shop = Shop((Tier(3, 2, earn=1, cost=3), Tier(2, earn=2, cost=5)), ((HALF, THIRD),) * 2)
    reached = sum(shop.first_waits(5))
    with forcing("card_counts"):
        packs = boosters_of(shop).packs()
        assert packs.quantile(reached) == 5
        assert packs.quantile(reached + Fraction(1, 10**40)) == 6


@fewer
@given(any_slots(plain=False).filter(lambda shop: len(shop.tiers) < 3), st.integers(0, 3))
def test_kinds_held(shop, packs):
    held = boosters_of(shop).held(NAMES[0], packs)
    assert_law(held, shop.held(0, packs))


def test_kinds_held_from_a_sure_slot_and_others():
    shop = Shop((Tier(2, 3),), ((Fraction(1),), (HALF,), (THIRD,)))
    for packs in range(1, 7):
        assert_law(boosters_of(shop).held(NAMES[0], packs), shop.held(0, packs))


@fewer
@given(st.dictionaries(st.sampled_from("abc"), st.integers(0, 2)), st.integers(1, 2), st.data())
def test_boxes(counts, others, data):
    need = {name: data.draw(st.integers(0, count)) for name, count in counts.items()}
    counts = {**counts, "d": others}
    box, orders = bp.Box(counts), box_orders(counts)

    def law(value):
        return {n: Fraction(ways, len(orders)) for n, ways in Counter(map(value, orders)).items()}

    assert_law(box.draws(need), law(lambda order: box_wait(order, need)))
    assert_law(box.draws("d"), law(lambda order: order.index("d") + 1))
    draws = data.draw(st.integers(0, box.size))
    assert_law(box.count("d", draws), law(lambda order: order[:draws].count("d")))


def test_formulas_of_a_box():
    box = bp.Box({"a": 4, "b": 2, "c": 9})
    for dist in (box.draws({"a": 2}), box.draws({"a": 2, "b": 1}), box.count("c", 8)):
        assert_formulas(dist, range(17))
    assert_digits(box.draws({"a": 3}).mean, bp.formulas.box_mean(15, 4, 3))
