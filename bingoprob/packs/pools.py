"""A set with copies or crafting, as its routes see it, and the ends of the wait for it.

A card is worth its cost while its kind lacks a copy, since it saves a purchase, and after that it
is worth what a spare earns. The set can be finished once every kind that is not for sale is
complete, and the cards' worth reaches the `price`: that of all the missing copies, less the points
in hand. Worth never falls, so that is so after n packs just when the wait is at most n.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from bingoprob.distributions.search import first_true
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.stored import Stored


@dataclass(frozen=True)
class Pool(Stored):
    """The cards of one rarity in one slot. What a slot leaves over is a pool that earns nothing."""

    missing: int  # the kinds with no copy yet
    copies: int
    each: Exact  # the chance of any one of those
    spare: Exact  # the chance of a card that was never wanted
    earn: int
    cost: int  # 0 if it is not for sale

    @classmethod
    def of_spares(cls, chance: Exact, earn: int) -> Pool:
        return cls(0, 1, ZERO, chance, earn, 0)

    @property
    def wanted(self) -> int:
        return self.missing * self.copies

    @property
    def chance(self) -> Exact:
        return self.missing * self.each + self.spare

    @property
    def must_be_drawn(self) -> bool:
        return self.missing > 0 and self.cost == 0

    @property
    def can_be_missed(self) -> bool:
        """Whether any number of packs may fail to bring a kind that is not for sale."""
        return self.must_be_drawn and self.each < 1


@dataclass(frozen=True)
class AlikeSlots(Stored):
    """So many slots of a pack, with the same pools, commonest first. No other slot has those."""

    count: int
    pools: tuple[Pool, ...]

    @property
    def scale(self) -> int:
        """The denominator of every chance."""
        return math.lcm(*(p.denominator for pool in self.pools for p in (pool.each, pool.spare)))

    @property
    def required(self) -> int:
        """The copies that are not for sale."""
        return sum(pool.wanted for pool in self.pools if pool.must_be_drawn)

    def most_worth(self, cards: int) -> float:
        """Of so many cards that include the required ones; minus infinity if they are too few."""
        offers = [(pool.cost, pool.wanted) for pool in self.pools if pool.cost]
        cards -= self.required
        options = [_best(offers, None, cards)]
        for pool in self.pools:
            options.append(_best_with_spares(offers, pool, pool.cost, pool.earn, cards))
        return max(options)

    def least_worth(self, cards: int) -> float:
        """Of so many cards, whichever they are."""
        offers = [(-pool.cost, pool.wanted) for pool in self.pools]
        options = [_best(offers, None, cards)]
        for pool in self.pools:
            options.append(_best_with_spares(offers, pool, -pool.cost, -pool.earn, cards))
        return -max(options)


def _best(offers: list[tuple[int, int]], spare: int | None, cards: int) -> float:
    """The greatest total of so many cards, from pairs of value and number and from any spares."""
    if cards < 0:
        return -math.inf
    if spare is not None:
        offers = [*offers, (spare, cards)]
    worth = 0
    for value, number in sorted(offers, reverse=True):
        taken = min(number, cards)
        worth += value * taken
        cards -= taken
    return -math.inf if cards else worth


def _best_with_spares(
    offers: list[tuple[int, int]], pool: Pool, value: int, spare: int, cards: int
) -> float:
    """The same with the spares of one pool, which is all that the best can need."""
    is_required = (value, pool.wanted) not in offers  # and so its kinds are already complete
    if pool.spare or is_required:
        return _best(offers, spare, cards)
    # One kind must be complete before any card is spare.
    others = list(offers)
    others.remove((value, pool.wanted))
    others.append((value, pool.wanted - pool.copies))
    return value * pool.copies + _best(others, spare, cards - pool.copies)


@dataclass(frozen=True)
class CardSet(Stored):
    """The independent `groups` of a pack. With a `price` of 0, no card earns or costs anything."""

    groups: tuple[AlikeSlots, ...]
    price: int

    @property
    def pools(self) -> list[Pool]:
        return [pool for group in self.groups for pool in group.pools]

    @property
    def slots(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def _ample(self) -> int:
        """After so many packs, either worth is past the price, or more packs need not raise it."""
        return self.price + sum(pool.wanted for pool in self.pools) + 1

    def _may_finish(self, packs: int) -> bool:
        return sum(group.most_worth(packs * group.count) for group in self.groups) >= self.price

    def _surely_pays(self, packs: int) -> bool:
        return sum(group.least_worth(packs * group.count) for group in self.groups) >= self.price

    def surely_paid(self) -> int | None:
        """The fewest packs whose worth is sure to reach the price, if any are."""
        if not self._surely_pays(self._ample):
            return None
        return first_true(self._surely_pays, (0, self._ample), 0)

    def ends(self) -> tuple[int, int | None]:
        """The fewest and the most packs."""
        least, paid = first_true(self._may_finish, (0, self._ample), 0), self.surely_paid()
        if paid is None or any(pool.can_be_missed for pool in self.pools):
            return least, None
        return least, max(least, paid)


def with_the_rest(pools: list[Pool]) -> tuple[Pool, ...]:
    """These pools and what they leave of a slot, the commonest first.

    Cards that were never wanted join any pool that earns the same, so that there are few pools.
    """
    rest = Pool.of_spares(1 - sum((pool.chance for pool in pools), ZERO), 0)
    kept = [pool for pool in pools if pool.missing]
    for spares in [*pools, rest]:
        if spares.missing or not spares.spare:
            continue
        alike = next((i for i, pool in enumerate(kept) if pool.earn == spares.earn), None)
        if alike is None:
            kept.append(spares)
        else:
            kept[alike] = replace(kept[alike], spare=kept[alike].spare + spares.spare)
    return tuple(sorted(kept, key=lambda pool: -pool.chance))
