"""The bounds of boosters hold the truth at precisions so low that each error term shows."""

import math
from fractions import Fraction

import pytest
from error_terms import assert_encloses

import bingoprob as bp
from bingoprob import Exact, Rarity
from bingoprob.numbers.bounds import exactly, total
from bingoprob.packs.halves import TiltedTable, untilting
from bingoprob.packs.poisson import TiltedSet, falling_weights, poisson_weights
from bingoprob.packs.terms import Terms
from bingoprob.packs.tilts import Factor, saddle_point
from bingoprob.packs.ways import Ways
from bingoprob.runtime.options import at_precision
from bingoprob.runtime.routes import forcing


def law_of(rarities, slots):
    return bp.Boosters(rarities, slots).packs()._law


def crafted(cost=9):
    rarities = [
        Rarity("a", 4, copies=2, earn=1, cost=4),
        Rarity("b", 2, earn=3, cost=cost),
        Rarity("c", 1, earn=7, cost=20),
        Rarity("d", 2, earn=1, cost=2),
    ]
    return law_of(rarities, [{"a": "3/4", "b": "1/6", "c": "1/12"}] * 2 + [{"d": "1/2"}])


def slotted():
    slots = [{"a": "9/10", "b": "1/10"}, {"a": "1/2", "b": "1/2"}]
    return law_of([Rarity("a", 4), Rarity("b", 3)], slots)


def upper_end(value):
    return value.ends(10**5)[1]


@pytest.mark.parametrize("cost", [9, None])
@pytest.mark.parametrize("aim", [5, 11, 20])
def test_the_lost_weight_of_a_tilted_table(aim, cost):
    """Whatever the tilt was chosen for, and on either side of the price."""
    law = crafted(cost)
    tilted = at_precision(20, TiltedSet, law.cards, saddle_point(law.cards, aim))
    table = at_precision(20, TiltedTable, tilted)
    for packs in (aim - 1, aim + 3):
        short = exactly(Ways(law.cards).chance, packs)
        truth = 1 - exactly(law._undrawn, packs) - short if tilted.pays else short
        assert_encloses(20, table.chance, packs, value=truth)
        assert truth <= upper_end(at_precision(20, tilted.bound, packs))


def test_the_rest_of_falling_weights():
    ratio = 230  # out of 256
    weights, bound = falling_weights(iter(lambda: (ratio, ratio), None), 8)
    assert all(w <= 256 * Fraction(ratio, 256) ** k for k, w in enumerate(weights, 1))
    assert bound >= Fraction(256 * ratio, 256 - ratio)
    # Here the first product is already too small to show.
    assert falling_weights(iter(lambda: (0, 200), None), 8)[1] >= Fraction(256 * 200, 56)


@pytest.mark.parametrize(("rate", "least"), [("1/9", 0), ("1/9", 3), ("47/3", 0), ("47/3", 2)])
def test_poisson_weights_are_below_the_truth(rate, least):
    rate = Exact(rate)
    column, divisor = at_precision(60, poisson_weights, rate, least, 12)
    low, _ = divisor.ends(1000)
    true = {k: rate**k / math.factorial(k) for k in range(least, 120)}
    assert sum(true.values()) <= low
    assert all(w * low <= true[k] * 2**12 for k, w in enumerate(column.weights, column.first))


@pytest.mark.parametrize("steps", [-1, 1])
def test_the_rounding_of_untilting(steps):
    factors, unit = at_precision(60, untilting, Factor(7, steps), range(0, 60, 3), 8)
    for worth, factor in factors.items():
        assert_encloses(60, unit.__mul__, factor, value=Exact(8, 7) ** (-steps * worth))


def test_a_far_shortfall_beside_kinds_that_must_be_drawn():
    rarities = [Rarity("a", 2, earn=1, cost=9), Rarity("b", 1)]
    law = law_of(rarities, [{"a": "1/2", "b": "1/16"}])
    undrawn = exactly(law.drawn.sf, 90)  # with no error of its own, which would hide the bound
    assert_encloses(40, law._tilted_sf, 90, undrawn, 10, value=exactly(law.sf, 90))


def test_the_second_of_bonferronis_terms_for_copies():
    with forcing("card_counts"):
        assert_encloses(10, law_of([Rarity("a", 3, copies=2)], ["a"]).sf, 25)


def test_the_dropped_terms_of_slots():
    for packs in (16, 19, 40):
        assert_encloses(4, slotted().sf, packs)


def test_an_early_chance_of_slots():
    assert_encloses(4, law_of([Rarity("a", 12)], ["a"]).sf, 12)


@pytest.mark.parametrize("order", [1, 2])
def test_the_dropped_terms_of_a_later_moment(order, monkeypatch):
    kept = Terms.tail_sums  # with more bits, as their own error would hide that of the others
    monkeypatch.setattr(Terms, "tail_sums", lambda *args: at_precision(80, kept, *args))
    law = law_of([Rarity("a", 4)], ["a"])
    truth = exactly(law.moment, order)
    truth += sum(exactly(law.cdf, n) * ((n + 1) ** order - n**order) for n in range(20))
    assert_encloses(4, law.later_moment, order, 20, value=truth)


@pytest.mark.parametrize("order", [1, 2])
def test_the_waits_under_the_start_of_a_moment(order):
    law = slotted()
    assert_encloses(30, law.moment_from, order, 9, value=exactly(law.moment, order))


@pytest.mark.parametrize("start", [0, 40])
def test_the_rounding_of_tail_sums(start):
    """One kind has one term, so that no roundings cancel."""
    rate = Exact(95, 97)
    terms = law_of([Rarity("a", 1)], [{"a": 1 - rate}])._whole.every_term
    for j in range(3):
        truth = -(rate ** (start + j)) / (1 - rate) ** (j + 1)
        for bits in range(20, 30):
            low, high = terms.rounded_tail_sums(start, 3, rate, bits)[j]
            assert low <= truth * 2**bits <= high


@pytest.mark.parametrize("order", [1, 2])
def test_the_ends_of_a_summed_moment(order):
    with forcing("pack_chain"):
        law = law_of([Rarity("a", 9, earn=1, cost=7)], ["a"])
        chances = {n: exactly(law.pmf, n) for n in law.values()}
    law = _InFractions(law.cards)
    vars(law)["chances"] = chances
    for terms, pick in ((law.terms_below, min), (law.terms_above, max)):
        truth = sum(pick(n, 16) ** order * p for n, p in chances.items()) - 16**order
        assert_encloses(6, lambda terms=terms: total(terms(order, 16)), value=truth)


class _InFractions(type(crafted())):
    """Its chances have no error, which could hide that of a sum."""

    def _sf(self, n):
        return sum(p for value, p in self.chances.items() if value > n)


@pytest.mark.parametrize("order", [1, 3])
def test_a_fresh_wait_bounds_the_rest(order):
    law = law_of([Rarity("a", 2)], [{"a": "1/9"}])
    for n in (2, 30):
        rest = exactly(law.moment, order) - sum(
            k**order * exactly(law.pmf, k) for k in range(n + 1)
        )
        assert rest <= exactly(law._rest, order, n)
    assert exactly(law.moment, 2 * order) <= law._high_moment(2 * order)
