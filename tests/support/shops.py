"""Strategies over the rules of boosters, and the library's model for them."""

from fractions import Fraction

from hypothesis import assume
from hypothesis import strategies as st
from oracles.packs import Shop, Tier

import bingoprob as bp

NAMES = "abcdefgh"


def boosters_of(shop):
    rarities = [
        bp.Rarity(name, tier.kinds, copies=tier.copies, earn=tier.earn, cost=tier.cost)
        for name, tier in zip(NAMES, shop.tiers)
    ]
    owned = {name: tier.owned for name, tier in zip(NAMES, shop.tiers)}
    slots = [dict(zip(NAMES, slot)) for slot in shop.slots]
    return bp.Boosters(rarities, slots).given(owned, shop.points)


def _slot(draw, rarities, among):
    weights = [draw(st.integers(1, 3)) if r in among else 0 for r in range(rarities)]
    whole = sum(weights) + draw(st.sampled_from([0, 0, 1]))
    return tuple(Fraction(weight, whole) for weight in weights)


@st.composite
def tiers(draw, kinds, plain=False):
    size = draw(st.integers(1, kinds))
    owned = draw(st.just(0) | st.integers(0, size))
    if plain:
        return Tier(size, owned=owned)
    copies = draw(st.sampled_from([1, 2, 1, 2, 0, 3]))
    cost = draw(st.sampled_from([4, 2, 6, 1, None, 3, None]))
    return Tier(size, copies, draw(st.sampled_from([1, 2, 0, 3])), cost, owned)


@st.composite
def any_slots(draw, kinds=3, plain=True):
    """Slots that may differ in any way. Every rarity is in some slot."""
    own = draw(st.lists(tiers(kinds, plain), min_size=1, max_size=3))
    among = st.sets(st.integers(0, len(own) - 1), min_size=1)
    slots = [_slot(draw, len(own), draw(among)) for _ in range(draw(st.integers(1, 3)))]
    assume(all(map(any, zip(*slots))))
    return Shop(tuple(own), tuple(slots))


@st.composite
def alike_slots(draw, kinds=2, rarities=3):
    """Up to two groups of alike slots, and perhaps a rarity that can only be bought."""
    own = draw(st.lists(tiers(kinds), min_size=1, max_size=rarities))
    groups = [draw(st.sampled_from([0, 0, 0, 1, 1, None])) for _ in own]
    slots = []
    for group in (0, 1):
        if among := {r for r in range(len(own)) if groups[r] == group}:
            slots += [_slot(draw, len(own), among)] * draw(st.integers(1, 2))
    unsold = [tier for tier, group in zip(own, groups) if group is None and tier.copies]
    earns = any(tier.earn for tier, group in zip(own, groups) if group is not None)
    assume(slots and all(tier.cost and earns for tier in unsold))
    points = draw(st.just(0) | st.integers(0, 9)) if any(tier.cost for tier in own) else 0
    return Shop(tuple(own), tuple(slots), points)
