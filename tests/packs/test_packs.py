"""Known values of boosters and boxes, their input, and their words."""

import math
import pickle
from decimal import Decimal

import numpy as np
import pytest
import sympy

import bingoprob as bp
from bingoprob import Boosters, Box, Exact, Rarity, formulas

SMALL = [Rarity("common", 2, copies=2, earn=1, cost=4), Rarity("rare", 1, earn=3, cost=10)]
SLOT = {"common": "3/4", "rare": "1/4"}
REAL_SLOT = {"common": "71.65%", "rare": "22.84%", "epic": "4.42%", "legendary": "1.09%"}
BOX = Box({"A": 2, "B": 2, "other": 36})


def real_set():
    rarities = [
        Rarity("common", 49, copies=2, earn=5, cost=40),
        Rarity("rare", 36, copies=2, earn=20, cost=100),
        Rarity("epic", 27, copies=2, earn=100, cost=400),
        Rarity("legendary", 23, earn=400, cost=1600),
    ]
    return Boosters(rarities, [REAL_SLOT] * 5)


def test_two_unlike_slots():
    slots = [{"a": "9/10", "b": "1/10"}, {"a": "1/2", "b": "1/2"}]
    packs = Boosters([Rarity("a", 2), Rarity("b", 2)], slots).packs()
    assert packs.mean() == Exact(20664057941, 3801707283)
    chances = [list(slot.values()) for slot in slots]
    assert packs.cdf(7) == formulas.slots_cdf([2, 2], chances, 7)
    assert formulas.slots_cdf([2, 2], chances, "n").subs("n", 7).doit() == packs.cdf(7)


def test_rarities_that_share_no_slot_are_independent():
    rarities = [Rarity("u", 35), Rarity("r", 14), Rarity("h", 5)]
    slots = [{"u": "90%", "r": "5%", "h": "1.666%"}, {"u": "60%", "r": "20%", "h": "6.664%"}]
    scarce = Boosters(rarities, slots).packs()
    assert scarce.mean(digits=8) == Decimal("204.15088")
    whole = Boosters([*rarities, Rarity("c", 50)], [*slots, "c", "c", "c"]).packs()
    commons = bp.Collection(50).draws().priced(1, per=3)
    assert whole.cdf(200, digits=12) == scarce.max_with(commons).cdf(200, digits=12)
    assert whole.support() == (27, math.inf)
    assert whole.sf(10**9, digits=5) == scarce.sf(10**9, digits=5)


def test_single_copies_of_a_large_set():
    rarities = [Rarity(name, kinds) for name, kinds in zip(REAL_SLOT, (94, 81, 37, 33))]
    packs = Boosters(rarities, [REAL_SLOT] * 5).packs()
    with bp.options(effort=0.1):
        assert packs.mean(digits=8) == Decimal("2476.3986")
        assert packs.cdf(2340, digits=8) == Decimal("0.49691277")
        assert sympy.count_ops(packs.cdf_formula()) < 60


@pytest.mark.slow
def test_the_mean_of_five_linked_rarities():
    rarities = [Rarity(name, kinds) for name, kinds in zip("abcde", (35, 30, 30, 28, 25))]
    percents = (60, 20, 10, 6, 4), (30, 30, 20, 12, 8)
    slots = [{name: Exact(p, 100) for name, p in zip("abcde", slot)} for slot in percents]
    assert Boosters(rarities, slots).packs().mean(digits=8) == Decimal("851.25569")


def test_many_kinds_held_from_slots_that_differ():
    held = Boosters([Rarity("a", 100, copies=4)], ["a"] * 9 + [{"a": "1/3"}]).held("a", 60)
    with bp.options(effort=0.02):
        chances = held.pmf(list(range(101)), digits=12)
    mean = sum(kinds * chance for kinds, chance in enumerate(chances))
    assert abs(mean - held.mean(digits=12)) < Decimal("1e-8")


def test_one_rarity_is_a_collection_with_pity():
    packs = Boosters([Rarity("cell", 36, earn=1, cost=10)], ["cell"]).packs()
    draws = bp.Collection(36, pity=bp.Pity(10)).draws()
    assert (packs.mean(), packs.support()) == (draws.mean(), draws.support())
    assert packs.mean(digits=8) == Decimal("75.305363")
    assert packs.pmf([36, 80, 351], digits=9) == draws.pmf([36, 80, 351], digits=9)


def test_copies_with_nothing_for_sale_are_a_collection():
    rarities = [Rarity("a", 20, copies=3), Rarity("b", 5, copies=3)]
    packs = Boosters(rarities, [{"a": "4/7", "b": "2/7"}] * 4).packs()
    draws = bp.Collection(weights=[1] * 20 + [2] * 5, blank="1/7", copies=3).draws()
    for n in (19, 60, 400, 10**7):
        assert packs.sf(n, digits=8) == draws.sf(4 * n, digits=8)


def test_a_long_wait_for_a_small_set():
    packs = Boosters([Rarity("a", 30, copies=2)], [{"a": "1/1000"}]).packs()
    draws = bp.Collection(30, blank="999/1000", copies=2).draws()
    assert packs.cdf(170_000, digits=8) == draws.cdf(170_000, digits=8)


def test_a_small_set_with_crafting():
    assert Boosters(SMALL, [SLOT] * 2).packs().mean() == Exact(32286511591052681, 2**53)


def test_a_moment_whose_far_chances_have_fewer_bits():
    """The figures agree with a walk over every holding and purse."""
    rarities = [Rarity("a", 8, copies=2, earn=1, cost=4), Rarity("b", 4, earn=3, cost=12)]
    packs = Boosters(rarities, [{"a": "70%", "b": "20%"}] * 2).packs()
    assert packs.mean(digits=13) == Decimal("16.42908942752")
    assert packs.std(digits=12) == Decimal("2.50905638676")


def test_a_real_set():
    packs = real_set().packs()
    assert packs.cdf(320, digits=8) == Decimal("0.13233330")
    assert packs.support() == (21, 2778)


@pytest.mark.slow
def test_a_real_set_within_the_budget():
    assert real_set().packs().mean(digits=8) == Decimal("360.65349")
    assert real_set().packs().quantile(["50%", "99%"]) == [360, 449]
    assert real_set().packs().std(8) > 0
    assert bp.table(real_set().packs(), digits=8).records()[0]["n"] == 21


def test_the_fraction_for_a_real_set_is_refused_before_any_counting():
    for query in (lambda packs: packs.cdf(320), lambda packs: packs.mean()):
        packs = real_set().packs()
        with bp.options(effort=0.01), pytest.raises(bp.TooLarge, match="digits"):
            query(packs)
        assert packs._law._ways._by_cards[0].cache_info().misses == 0


def test_a_large_box():
    names = dict.fromkeys("abcdefghij", 4)
    draws = Box({**names, "other": 960}).draws(dict.fromkeys(names, 1))
    missed = (Exact(math.comb(1000 - 4 * j, 300), math.comb(1000, 300)) for j in range(11))
    assert draws.cdf(300) == sum((-1) ** j * math.comb(10, j) * p for j, p in enumerate(missed))
    assert draws.mean() == sum(draws.sf(list(range(1000))))
    vast = Box({"prize": 3, "other": 10**12})
    assert vast.draws("prize").mean() == Exact(10**12 + 4, 4)
    assert vast.count("prize", 10**11).mean() == Exact(3 * 10**11, 10**12 + 3)


def test_input_as_people_type_it():
    typed = Boosters(
        (Rarity("common", "2", copies=2.0, earn=np.int64(1), cost="4"), SMALL[1]),
        ({"rare": 0.25, np.str_("common"): "75%"}, {SMALL[0]: Exact(3, 4), "rare": "1/4"}),
    )
    assert typed == Boosters(SMALL, [SLOT] * 2)
    assert typed.given({"rare": 0}).rules == typed.rules
    assert typed.given({"rare": 1}, 3).given() == typed
    assert Box({5: np.int8(1), 4: "3"}).draws(5).mean() == Exact(5, 2)


def test_the_rules_state_the_rest_of_a_slot_and_the_position():
    boosters = Boosters(SMALL, ["common", {"rare": "1/4"}, "common"]).given({"common": 1}, 2)
    assert boosters.packs().rules == (
        "packs until the set can be finished; 'common': 2 kinds, 2 copies of each, a spare earns "
        "1, a copy costs 4; 'rare': 1 kind, a spare earns 3, a copy costs 10; a pack has 2 slots "
        "of 'common' and 1 slot with the chances ('rare' 1/4, a card from outside the set 3/4); "
        "kinds already complete: 1 of 'common'; points are spent once they finish the set, "
        "starting with 2"
    )
    assert BOX.draws("A").rules == (
        "draws until holding 1 of 'A'; a box of 2 of 'A', 2 of 'B', 36 of 'other'; no item is put "
        "back"
    )


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (
            lambda: Boosters(SMALL, [SLOT, "rate"]),
            r"slots\[1\] has an unknown rarity 'rate'.*'rare'",
        ),
        (lambda: Boosters(SMALL, [SLOT, {}]), r"slots\[1\] names no rarity"),
        (lambda: Boosters(SMALL, [{"common": 1, "rare": "1%"}]), "101/100.*not weights"),
        (lambda: Boosters(SMALL, [{"common": 75}]), 'write "75%"'),
        (lambda: Boosters(SMALL, SLOT), "slots must be a list"),
        (lambda: Boosters(SMALL, [["3/4", "1/4"]]), r"slots\[0\].*must be a mapping"),
        (lambda: Boosters(SMALL, []), "at least one slot"),
        (lambda: Boosters([], ["a"]), "at least one Rarity"),
        (lambda: Boosters([("a", 3)], ["a"]), "must be like Rarity"),
        (lambda: Boosters(SMALL * 2, [SLOT]), "'common' comes twice"),
        (lambda: Boosters([*SMALL, Rarity("promo", 1)], [SLOT]), "'promo'.*neither drawn nor"),
        (lambda: Boosters([Rarity("a", 2), SMALL[1]], ["a"]).packs(), "'rare'.*neither drawn nor"),
        (lambda: Boosters(SMALL, [SLOT, SLOT, "rare"]).packs(), r"\[0\] and slots\[2\].*alike"),
        (lambda: Boosters(SMALL, [SLOT]).given({"rare": 2}), "of 'rare' must be at most 1"),
        (lambda: Boosters(SMALL, [SLOT]).given(2), "owned must be a mapping"),
        (lambda: Boosters([Rarity("a", 2)], ["a"]).given(points=1), "something to buy"),
        (lambda: Boosters(SMALL, [SLOT]).held("epic", 3), "unknown rarity 'epic'"),
        (lambda: Rarity("a", 0), "kinds of 'a' must be at least 1"),
        (lambda: Rarity("a", 2, cost=0), "None if it is not for sale"),
        (lambda: Rarity(None, 2), "must be text"),
        (lambda: BOX.draws({"A": 3}), "need of 'A' is 3, but the box holds 2"),
        (lambda: BOX.draws("C"), "unknown item 'C'"),
        (lambda: BOX.draws(["A", "B"]), "must be a mapping"),
        (lambda: BOX.count("A", 41), "at most 40"),
        (lambda: Box({"A": 0}), "at least one item"),
        (lambda: Box({"A": -1}), "count of 'A' must be at least 0"),
        (lambda: formulas.slots_cdf([2], [["1/2", "1/2"]], 3), "a chance for each"),
        (lambda: formulas.box_mean(9, 2, 3), "at most the 2 prizes"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(bp.InputError, match=words):
        ask()


def test_points_in_hand_may_buy_what_no_pack_holds():
    boosters = Boosters([Rarity("a", 2), SMALL[1]], ["a"])
    assert boosters.given(points=10).packs().mean() == 3


def test_models_are_immutable_and_pickle():
    boosters = Boosters(SMALL, [SLOT, SLOT]).given({"common": 1}, 2)
    for model in (SMALL[0], boosters, BOX):
        assert pickle.loads(pickle.dumps(model)) == model
        assert hash(model) == hash(pickle.loads(pickle.dumps(model)))
        with pytest.raises(AttributeError):
            model.rules = ""
    for mapping in (boosters.slots[0], BOX.items):
        with pytest.raises(TypeError):
            mapping["common"] = 1


def test_results_with_no_recipe_pickle():
    boosters = Boosters([Rarity("a", 9, copies=2, earn=1, cost=9), Rarity("b", 2)], ["a", "b"])
    for dist in (boosters.packs(), boosters.held("a", 9), BOX.draws("A"), BOX.count("A", 9)):
        mean = dist.mean(digits=6)
        assert pickle.loads(pickle.dumps(dist._law)) == dist._law
        assert dist.mean(digits=6) == mean


def test_the_formula_of_slots_is_short():
    slots = [{"a": "9/10", "b": "1/10"}, {"a": "1/2", "b": "1/2"}]
    packs = Boosters([Rarity("a", 35), Rarity("b", 14)], slots).packs()
    assert sympy.count_ops(packs.cdf_formula()) < 40
    assert sympy.count_ops(packs.pgf()) < 80
