"""Every rule of pay as one list of offers, from which a card's whole payout follows.

An *offer* is an amount for one `Way`: some cells, marked by some call. Go down the list, and pay
each offer that is won, unless one that was paid before *silences* it. The rules of pay differ only
in the order of the list, and in what silences what.

Take a card of two cells, a and b, and 2 calls from 4 balls. Both cells pay 6, either pays 1, and
only the highest prize is paid:

    offer   cells   amount   silences
      0      a b      6        1, 2
      1      a        1        2
      2      b        1

Write [a] for 1 if a is marked in time, and 0 if not. Then on every card

    z^payout = 1 + (z - 1) [a] + (z - 1) [b] + (z⁶ - 2z + 1) [a b].

The means of [a], [b] and [a b] are 1/2, 1/2 and 1/6, so that of z^payout is 1/6 + 2z/3 + z⁶/6.
Its coefficients are the chances of being paid 0, 1 and 6.

This file makes the list, and decisions.py turns any list into such a sum. So a new rule of pay is
one more function here. It must keep to this: whatever silences an offer also silences all that
this offer would have.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bingoprob.bingo.counting.ways import WHAT, Way
from bingoprob.runtime.budget import charge

_PAIR_COST = 0.1  # of comparing two offers


class Offer(NamedTuple):
    """One way to win the prize of this index, for a whole number of units of money."""

    prize: int
    way: Way
    amount: int
    silences: int = 0  # bit i is offer i of the list; only the later offers matter


def first_won(offers: Sequence[Offer]) -> list[Offer]:
    """Only the first offer that is won is paid: each silences all."""
    every = (1 << len(offers)) - 1
    return [offer._replace(silences=every) for offer in offers]


def each_won(offers: Sequence[Offer]) -> list[Offer]:
    """Every prize that is won is paid, once: an offer silences those of its own prize."""
    by_prize: dict[int, int] = defaultdict(int)
    for i, offer in enumerate(offers):
        by_prize[offer.prize] |= 1 << i
    return [offer._replace(silences=by_prize[offer.prize]) for offer in offers]


def superseding(offers: Sequence[Offer], marked: int) -> list[Offer]:
    """Each won shape is paid once, at its best amount: an offer silences the shapes inside it.

    The ways are whole shapes: `marked` cells need no call, but count in what lies inside what.
    """
    largest_first = sorted(offers, key=lambda offer: (-offer.way.cells.bit_count(), -offer.amount))
    charge(len(offers) ** 2 * _PAIR_COST, WHAT)
    listed = []
    for offer in largest_first:
        limit, cells, _ = offer.way
        inside = sum(
            1 << i for i, other in enumerate(largest_first) if not other.way.cells & ~cells
        )
        listed.append(offer._replace(way=Way(limit, cells & ~marked), silences=inside))
    return listed


def silencers(offers: Sequence[Offer], index: int) -> list[Way]:
    """The ways of the offers that silence this one. It is paid if it is won, and they all fail."""
    charge(index * _PAIR_COST, WHAT)
    return [offer.way for offer in offers[:index] if offer.silences >> index & 1]


def paid_at_all(offers: Sequence[Offer], prize: int) -> list[Offer]:
    """Offers that pay 1 just when the given ones pay this prize at least once."""
    every = (1 << len(offers)) - 1
    changed = []
    for offer in offers:
        if offer.prize == prize:
            changed.append(offer._replace(amount=1, silences=every))
        else:
            changed.append(offer._replace(amount=0))
    return changed
