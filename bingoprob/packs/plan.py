"""From rarities and slots to a law: what matters to the wait, and which parts are independent."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bingoprob.collecting.laws import Occupancy
from bingoprob.collecting.odds import EqualOdds
from bingoprob.distributions.extremes import extreme
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.packs.crafting import CraftWait
from bingoprob.packs.held import KindsHeld
from bingoprob.packs.names import Name
from bingoprob.packs.pools import AlikeSlots, CardSet, Pool, with_the_rest
from bingoprob.packs.rarity import Rarity
from bingoprob.packs.slots import MANY_TERMS, SharedSlots, SlotWait
from bingoprob.packs.waits import SetWait
from bingoprob.runtime.routes import prefer

Chances = Mapping[Name, Exact]


@dataclass(frozen=True)
class _Need:
    """What a rarity means from now on. A `cost` of 0 is not for sale."""

    name: Name
    kinds: int
    missing: int
    copies: int
    earn: int
    cost: int

    @property
    def is_plain(self) -> bool:
        return self.copies == 1 and self.earn == 0 and self.cost == 0

    def pool(self, chance: Exact) -> Pool:
        if self.missing == 0:
            return Pool.of_spares(chance, self.earn)
        each = chance / self.kinds
        spare = each * (self.kinds - self.missing)
        return Pool(self.missing, self.copies, each, spare, self.earn, self.cost)


@dataclass(frozen=True)
class _Linked:
    """Rarities that share slots. Each sort of slot, by its chances of them, has its places."""

    needs: list[_Need]
    slots: dict[tuple[Exact, ...], list[int]]

    def shared(self) -> SharedSlots:
        slots = (
            (len(places), tuple(chance / need.kinds for need, chance in zip(self.needs, chances)))
            for chances, places in self.slots.items()
        )
        return SharedSlots(tuple(need.missing for need in self.needs), tuple(slots))

    def alike(self) -> AlikeSlots:
        if len(self.slots) > 1:
            raise self._unlike()
        [(chances, places)] = self.slots.items()
        pools = [need.pool(chance) for need, chance in zip(self.needs, chances)]
        return AlikeSlots(len(places), with_the_rest(pools))

    def _unlike(self) -> InputError:
        holders = (
            (need, [places[0] for chances, places in self.slots.items() if chances[i]])
            for i, need in enumerate(self.needs)
        )
        need, (first, second, *_) = next(pair for pair in holders if len(pair[1]) > 1)
        return InputError(
            f"slots[{first}] and slots[{second}] share the rarity {short_repr(need.name)} but are "
            "not alike, and with copies or crafting that is not supported. Any slots serve for one "
            "copy of each kind with nothing for sale; but that, or to average the slots, changes "
            "the answer"
        )

    @property
    def is_plain(self) -> bool:
        return all(need.is_plain for need in self.needs)

    def is_by_terms(self) -> bool:
        """Whether inclusion and exclusion is to serve."""
        if not self.is_plain:
            return False
        if len(self.slots) > 1:
            return True
        routes = ["slot_terms", "alike_slots"]
        if self.shared().size > MANY_TERMS:
            routes.reverse()
        return prefer(*routes) == "slot_terms"


def _linked(needs: Sequence[_Need], slots: Sequence[Chances]) -> list[_Linked]:
    """The independent parts of a pack, without the cards that can neither be wanted nor earn."""
    mattering = {need.name for need in needs if need.missing or need.earn}
    parts: list[set[Name]] = []
    for slot in slots:
        names = mattering.intersection(slot)
        if names:
            met = [part for part in parts if part & names]
            parts = [part for part in parts if not part & names] + [names.union(*met)]
    linked = []
    for part in parts:
        own = [need for need in needs if need.name in part]
        sorts: dict[tuple[Exact, ...], list[int]] = {}
        for place, slot in enumerate(slots):
            if part.intersection(slot):
                chances = tuple(slot.get(need.name, Exact(0)) for need in own)
                sorts.setdefault(chances, []).append(place)
        linked.append(_Linked(own, sorts))
    return linked


def wait(
    rarities: Sequence[Rarity], slots: Sequence[Chances], owned: Mapping[Name, int], points: int
) -> Law:
    """The packs until the set can be finished."""
    needs = []
    for rarity in rarities:
        missing = rarity.kinds - owned.get(rarity.name, 0) if rarity.copies else 0
        cost = rarity.cost if missing and rarity.cost else 0
        needs.append(_Need(rarity.name, rarity.kinds, missing, rarity.copies, rarity.earn, cost))
    drawn = {name for slot in slots for name in slot}
    if not any(need.earn for need in needs if need.name in drawn):
        unsold = [need for need in needs if need.name not in drawn and need.missing]
        _require_points(unsold, points)
        points -= _price(unsold)
        needs = [need for need in needs if need.name in drawn]
        if all(need.cost > points for need in needs if need.cost):  # nothing more can be bought
            return _wait([replace(need, cost=0) for need in needs], slots, 0)
    return _wait(needs, slots, max(_price(needs) - points, 0))


def _price(needs: Sequence[_Need]) -> int:
    return sum(need.missing * need.copies * need.cost for need in needs)


def _require_points(unsold: Sequence[_Need], points: int) -> None:
    if _price(unsold) > points:
        names = " and ".join(short_repr(need.name) for need in unsold)
        raise InputError(
            f"the rarity {names} is wanted, but it can be neither drawn nor bought: it is in no "
            f"slot, and no card of a pack earns toward its price of {_price(unsold)} points",
            mends=[Mend("give a rarity of the slots an {}", "earn")],
        )


def _required(needs: Sequence[_Need]) -> list[_Need]:
    """Only the kinds that are not for sale are wanted."""
    return [replace(need, earn=0) for need in needs if need.cost == 0]


def _wait(needs: Sequence[_Need], slots: Sequence[Chances], price: int) -> Law:
    """The wait for a `price`, after the points in hand, and for all that is not for sale."""
    if price == 0:
        needs = _required(needs)
    by_terms, by_cards = [], []
    for part in _linked(needs, slots):
        if part.is_by_terms():
            by_terms.append(part)
        else:
            by_cards.append(part)
    waits: list[SetWait] = []
    if by_terms:
        waits.append(SlotWait(tuple(part.shared() for part in by_terms)))
    if by_cards:
        waits.append(_crafting(by_cards, slots, price))
    if not waits:
        return Finite.certain(0)
    return extreme(tuple((law, 1) for law in waits), greatest=True)


def _crafting(parts: Sequence[_Linked], slots: Sequence[Chances], price: int) -> SetWait:
    groups = [part.alike() for part in parts]
    # Worth is counted in its greatest unit.
    unit = math.gcd(*(n for group in groups for p in group.pools for n in (p.earn, p.cost))) or 1
    for i, group in enumerate(groups):
        pools = (replace(p, earn=p.earn // unit, cost=p.cost // unit) for p in group.pools)
        groups[i] = replace(group, pools=tuple(pools))
    cards = CardSet(tuple(groups), -(-price // unit))
    if all(part.is_plain for part in parts):  # formulas, and late chances, still come from terms
        return SlotWait(tuple(part.shared() for part in parts), by_cards=CraftWait(cards))
    if price == 0 or not any(pool.must_be_drawn for pool in cards.pools):
        return CraftWait(cards)
    return CraftWait(cards, _wait([need for part in parts for need in part.needs], slots, 0))


def held(rarity: Rarity, chances: Sequence[Exact], owned: int, packs: int) -> Law:
    """The complete kinds of a rarity, from its chance in each slot that has it."""
    missing = rarity.kinds - owned
    if rarity.copies == 0 or missing == 0:
        return Finite.certain(rarity.kinds)
    if packs * len(chances) < rarity.copies:
        return Finite.certain(owned)
    sorts = Counter(chances)
    if rarity.copies == 1 and len(sorts) == 1:  # the plain collector
        odds = EqualOdds(rarity.kinds, missing, blank=1 - chances[0])
        return Occupancy(odds, packs * len(chances), owned)
    draws = tuple((packs * count, chance / rarity.kinds) for chance, count in sorts.items())
    return KindsHeld(rarity.kinds, missing, rarity.copies, draws)
