"""Boosters and boxes by their rules, card by card: every outcome, or one at random."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple


class Tier(NamedTuple):
    kinds: int
    copies: int = 1
    earn: int = 0
    cost: int | None = None
    owned: int = 0


class Shop(NamedTuple):
    """Each slot lists a chance for each tier. A binder lists each tier's copies of each kind."""

    tiers: tuple[Tier, ...]
    slots: tuple[tuple[Fraction, ...], ...]
    points: int = 0

    def first_binder(self):
        return tuple((0,) * (t.kinds - t.owned) + (t.copies,) * t.owned for t in self.tiers)

    def bill(self, binder):
        """The points that would finish the set, or None if none would."""
        bill = 0
        for tier, held in zip(self.tiers, binder):
            lacking = tier.kinds * tier.copies - sum(held)
            if lacking and tier.cost is None:
                return None
            bill += lacking * (tier.cost or 0)
        return bill

    def is_finished(self, binder, points):
        bill = self.bill(binder)
        return bill is not None and bill <= points

    def filed(self, binder, points, rarity, kind):
        held = list(binder[rarity])
        if held[kind] == self.tiers[rarity].copies:
            return binder, points + self.tiers[rarity].earn
        held[kind] += 1
        return (*binder[:rarity], tuple(sorted(held)), *binder[rarity + 1 :]), points

    def after_a_pack(self, chances):
        for slot in self.slots:
            before, chances = chances, Counter()
            for (binder, points), chance in before.items():
                chances[binder, points] += chance * (1 - sum(slot))
                for rarity, (tier, own) in enumerate(zip(self.tiers, slot)):
                    for kind in range(tier.kinds):
                        chances[self.filed(binder, points, rarity, kind)] += (
                            chance * own / tier.kinds
                        )
            chances = +chances
        return chances

    def first_waits(self, last):
        """The chances of finishing after 0, 1, ..., `last` packs."""
        playing, found = {(self.first_binder(), self.points): Fraction(1)}, []
        for _ in range(last + 1):
            found.append(sum(p for state, p in playing.items() if self.is_finished(*state)))
            playing = {state: p for state, p in playing.items() if not self.is_finished(*state)}
            playing = self.after_a_pack(playing)
        return found

    def held(self, rarity, packs):
        chances = {(self.first_binder(), 0): Fraction(1)}
        for _ in range(packs):
            chances = self.after_a_pack(chances)
        found = Counter()
        for (binder, _), chance in chances.items():
            found[binder[rarity].count(self.tiers[rarity].copies)] += chance
        return found

    def play(self, rng, packs=None):
        """The packs opened and the last binder: when the set is finished, or after so many."""
        binder, points, opened = self.first_binder(), self.points, 0
        slots = [[float(chance) for chance in (*slot, 1 - sum(slot))] for slot in self.slots]
        while opened < packs if packs is not None else not self.is_finished(binder, points):
            opened += 1
            for slot in slots:
                [rarity] = rng.choices(range(len(slot)), slot)
                if rarity < len(self.tiers):
                    kind = rng.randrange(self.tiers[rarity].kinds)
                    binder, points = self.filed(binder, points, rarity, kind)
        return opened, binder


def box_items(counts):
    return [name for name, count in counts.items() for _ in range(count)]


def box_orders(counts):
    """Every distinct order of a box's items. All are equally likely."""
    return sorted(set(permutations(box_items(counts))))


def box_wait(order, need):
    lacking, draws = Counter(need), 0
    while +lacking:
        lacking[order[draws]] -= 1
        draws += 1
    return draws
