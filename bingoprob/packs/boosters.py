"""Boosters: packs with a card for each slot, whose spare cards may buy what is missing."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from bingoprob.display import html_table, preview
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.exact import ONE, Exact, as_index
from bingoprob.packs import plan
from bingoprob.packs.names import Name, read_entries, read_known, require_distinct
from bingoprob.packs.rarity import Rarity
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    read_count,
    read_list,
    read_probability,
)
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import charge, job

Slot = tuple[tuple[Name, Exact], ...]  # the chances above 0, in the order of the rarities

_CHANCE_COST = 20  # of reading one chance of a slot


@dataclass(frozen=True, init=False, repr=False)
class Boosters(Recorded, metaclass=Public):
    """A set of cards that comes in packs, with one card for each slot.

    Slots are independent, so a pack may hold a card twice. Spare cards earn points, which are
    counted after each whole pack, and saved until they buy all that is missing.

    Parameters
    ----------
    rarities : list of Rarity
        The cards of the set.
    slots : list
        For each card of a pack, a mapping of rarities' names to probabilities, or one name. These
        are not weights: what they leave of 1 is a card from outside the set.

    Attributes
    ----------
    rarities : tuple of Rarity
        The cards of the set.
    slots : tuple of mappings
        Each slot's probabilities, read-only.
    rules : str
        The set, the pack and the present position, in words.

    Notes
    -----
    Any slots serve where one copy of each kind is wanted and nothing is for sale. Otherwise
    `packs` needs the slots that share a rarity to be alike.

    Examples
    --------
    Twelve commons and six rares, in packs of two, where spares turn to dust:

    >>> rarities = [Rarity("common", 12, earn=5, cost=40), Rarity("rare", 6, earn=20, cost=100)]
    >>> boosters = Boosters(rarities, slots=[{"common": "80%", "rare": "20%"}] * 2)
    >>> boosters.packs().median()
    21
    """

    rarities: tuple[Rarity, ...]
    _slots: tuple[Slot, ...]
    _owned: tuple[tuple[Name, int], ...] = ()
    _points: int = 0

    @job
    def __init__(
        self, rarities: Iterable[Rarity], slots: Iterable[Mapping[Any, NumberLike] | Name]
    ) -> None:
        read = _read_rarities(rarities)
        vars(self).update(rarities=read, _slots=_read_slots(slots, [r.name for r in read]))
        drawn = {name for slot in self._slots for name, _ in slot}
        for rarity in read:
            if rarity.copies > 0 and rarity.cost is None and rarity.name not in drawn:
                raise InputError(
                    f"the rarity {short_repr(rarity.name)} is wanted, but it can be neither drawn "
                    "nor bought: put it in a slot, or give it a cost",
                    mends=[Mend("if it is not wanted, give it {}", "copies", 0)],
                )

    @property
    def slots(self) -> tuple[Mapping[Name, Exact], ...]:
        """Each slot's probabilities."""
        return tuple(MappingProxyType(dict(slot)) for slot in self._slots)

    @property
    def rules(self) -> str:
        """The set, the pack and the present position, in words."""
        parts = [rarity.rules for rarity in self.rarities]
        slots = (_slots_in_words(slot, count) for slot, count in Counter(self._slots).items())
        parts.append(f"a pack has {' and '.join(slots)}")
        if self._owned:
            held = ", ".join(f"{count} of {name!r}" for name, count in self._owned)
            parts.append(f"kinds already complete: {held}")
        if any(rarity.cost is not None for rarity in self.rarities):
            start = f", starting with {self._points}" if self._points else ""
            parts.append(f"points are spent once they finish the set{start}")
        return "; ".join(parts)

    def __repr__(self) -> str:
        return f"<Boosters: {self.rules}>"

    def _repr_html_(self) -> str:
        return preview("Boosters", self.rules, self._rarities_as_html)

    def _rarities_as_html(self) -> str:
        rows = []
        for rarity in self.rarities:
            per_pack = sum(slot.get(rarity.name, 0) for slot in self.slots)
            cost = "" if rarity.cost is None else rarity.cost
            cells = rarity.name, rarity.kinds, rarity.copies, per_pack, rarity.earn, cost
            rows.append(list(map(str, cells)))
        return html_table(["rarity", "kinds", "copies", "per pack", "earn", "cost"], rows, [0])

    def _as_recipe(self) -> Recipe:
        rarities = [rarity._as_recipe() for rarity in self.rarities]
        slots = [slot[0][0] if _is_sure(slot) else dict(slot) for slot in self._slots]
        recipe = call("Boosters", rarities, slots)
        if not self._owned and self._points == 0:
            return recipe
        return recipe.then("given", owned=dict(self._owned) or None, points=self._points or None)

    def _by_name(self) -> dict[Name, Rarity]:
        return {rarity.name: rarity for rarity in self.rarities}

    @job
    def packs(self) -> Distribution:
        """The packs from now until the set can be finished.

        Returns
        -------
        Distribution

        Examples
        --------
        The scarcer cards of a set, which come in the last two slots of a pack:

        >>> rarities = [Rarity("uncommon", 35), Rarity("rare", 14), Rarity("holo", 5)]
        >>> fourth = {"uncommon": "90%", "rare": "5%", "holo": "1.666%"}
        >>> fifth = {"uncommon": "60%", "rare": "20%", "holo": "6.664%"}
        >>> Boosters(rarities, [fourth, fifth]).packs().cdf(200, digits=8)
        Decimal('0.55885789')
        """
        law = plan.wait(self.rarities, self.slots, dict(self._owned), self._points)
        rules = Wording("packs until the set can be finished", self.rules)
        return Distribution(law, rules, "packs", _recipe=self._as_recipe().then("packs"))

    @job
    def held(self, rarity: Name | Rarity, packs: CountLike) -> Distribution:
        """The kinds of one rarity that have all their copies after some packs, before any purchase.

        Parameters
        ----------
        rarity : str
            The rarity's name.
        packs : int
            The number of packs from now.

        Returns
        -------
        Distribution
            It counts the kinds that are already owned.

        Examples
        --------
        >>> boosters = Boosters([Rarity("epic", 27, copies=2)], [{"epic": "4.42%"}] * 5)
        >>> boosters.held("epic", 100).mean(digits=4)
        Decimal('5.341')
        """
        by_name = self._by_name()
        name = _read_rarity(rarity, by_name)
        opened = read_count(packs, "packs")
        chances = [slot[name] for slot in self.slots if name in slot]
        law = plan.held(by_name[name], chances, dict(self._owned).get(name, 0), opened)
        question = f"kinds of {name!r} that are complete after {opened} packs, with none bought"
        recipe = self._as_recipe().then("held", name, opened)
        return Distribution(law, Wording(question, self.rules), "kinds", _recipe=recipe)

    @job
    def given(
        self, owned: Mapping[Any, CountLike] | None = None, points: CountLike = 0
    ) -> Boosters:
        """The Boosters from now on. The arguments state the whole present position.

        Parameters
        ----------
        owned : mapping, optional
            For a rarity's name, how many of its kinds are complete. The others have no copy.
        points : int
            The points in hand.

        Returns
        -------
        Boosters

        Examples
        --------
        >>> boosters = Boosters([Rarity("rare", 36, earn=1, cost=10)], ["rare"])
        >>> boosters.given(owned={"rare": 35}, points=8).packs().mean()
        Exact(71, 36)
        """
        by_name = self._by_name()
        counts = {}
        if owned is not None:
            for key, value in read_entries(owned, "owned", '{"rare": 12}'):
                name = _read_rarity(key, by_name)
                what = f"the owned kinds of {short_repr(name)}"
                counts[name] = read_count(value, what, 0, by_name[name].kinds)
        in_hand = read_count(points, "points")
        if in_hand > 0 and all(rarity.cost is None for rarity in self.rarities):
            raise InputError("points need something to buy: give a Rarity a cost")
        later = copy.copy(self)
        in_order = tuple((name, counts[name]) for name in by_name if counts.get(name))
        vars(later).update(_owned=in_order, _points=in_hand)
        return later


def _is_sure(slot: Slot) -> bool:
    return len(slot) == 1 and slot[0][1] == 1


def _slots_in_words(slot: Slot, count: int) -> str:
    slots = "1 slot" if count == 1 else f"{count} slots"
    if _is_sure(slot):
        return f"{slots} of {slot[0][0]!r}"
    chances = [f"{name!r} {chance}" for name, chance in slot]
    rest = ONE - sum(chance for _, chance in slot)
    if rest > 0:
        chances.append(f"a card from outside the set {rest}")
    return f"{slots} with the chances ({', '.join(chances)})"


def _read_rarities(rarities: object) -> tuple[Rarity, ...]:
    entries = [rarities] if isinstance(rarities, Rarity) else read_list(rarities, "rarities")
    if not entries:
        raise InputError("rarities must hold at least one Rarity")
    for entry in entries:
        if not isinstance(entry, Rarity):
            raise InputError(
                f'each of the rarities must be like Rarity("rare", 36), not {short_repr(entry)}'
            )
    require_distinct((rarity.name for rarity in entries), "rarities")
    return tuple(entries)


def _read_rarity(value: object, names: Mapping[Name, object], where: str = "") -> Name:
    """A rarity's name, for which the Rarity itself may stand."""
    return read_known(value.name if isinstance(value, Rarity) else value, "rarity", names, where)


def _read_slots(slots: object, names: list[Name]) -> tuple[Slot, ...]:
    if isinstance(slots, str | Mapping):
        raise InputError(
            "slots must be a list, with an entry for each card of a pack: for five alike, write "
            f"[{short_repr(slots)}] * 5"
        )
    entries = read_list(slots, "slots")
    if not entries:
        raise InputError("slots must hold at least one slot")
    places = {name: place for place, name in enumerate(names)}
    return tuple(_read_slot(entry, f"slots[{i}]", places) for i, entry in enumerate(entries))


def _read_slot(slot: object, which: str, places: Mapping[Name, int]) -> Slot:
    if isinstance(slot, str | Rarity) or as_index(slot) in places:
        slot = {slot: 1}
    entries = read_entries(slot, f"{which}, if not a rarity's name,", '{"rare": "25%"}')
    if not entries:
        raise InputError(f"{which} names no rarity: leave out a slot that has no card of the set")
    charge(_CHANCE_COST * len(entries), "a pack of this many slots")
    names = [_read_rarity(key, places, f"{which} has an ") for key, _ in entries]
    require_distinct(names, which)
    chances = {
        name: read_probability(value, f"the chance of {short_repr(name)} in {which}")
        for name, (_, value) in zip(names, entries)
    }
    if (summed := sum(chances.values())) > 1:
        raise InputError(
            f"the chances in {which} total {summed}, which is over 1: they are not weights"
        )
    in_order = sorted(chances, key=places.__getitem__)
    return tuple((name, chances[name]) for name in in_order if chances[name] > 0)
