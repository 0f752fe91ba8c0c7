"""Offers that are paid whatever else is won, as a factor of z^payout. Read decisions.py first.

An offer w of amount a has the factor 1 + (z^a - 1) [w]. If its limit is later than all of a term's,
what it adds to that term's profile depends only on the term's cells. So the product of such factors
is worked out once for each set of cells. Sets merge once no offer to come tells them apart.
"""

from collections.abc import Collection, Sequence

from bingoprob.bingo.counting.terms import Profiles
from bingoprob.bingo.counting.ways import WHAT, Way
from bingoprob.bingo.patterns.grid import union
from bingoprob.kernels.slots import Slots
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import sum_cost

LateFactor = tuple[tuple[int, int], ...]  # each profile that is added, with a packed polynomial

_SET_COST = 1.5  # of taking one set of cells through one offer
_SET_BYTES = 150  # of a set of cells in a set or a mapping
_PROFILE_COST = 0.6  # of one profile of a product, apart from its polynomial


class LateOffers:
    """These `offers`, each a way and an amount."""

    def __init__(self, offers: Sequence[tuple[Way, int]]) -> None:
        self._offers = sorted(offers)  # a cell is due by the first limit to ask for it
        self.cells = union(way.cells for way, _ in offers)
        # The sizes of one offer's coefficients total 3, so those of a product total at most this.
        self.largest: int = 3 ** len(offers)
        self._slots = Slots.for_sums(self.largest, [amount for _, amount in offers])

    def factors(self, held: Collection[int], profiles: Profiles) -> dict[int, LateFactor]:
        """The product of all the factors, for a term that holds each of these sets of cells."""
        steps = []
        sets = set(held)
        listed = 0
        for i, (way, amount) in enumerate(self._offers):
            listed += len(sets)
            reserve(listed * _SET_BYTES, WHAT)
            charge(len(sets) * _SET_COST, WHAT)
            ahead = union(later.cells for later, _ in self._offers[i + 1 :])
            steps.append((way, self._slots.shift(amount), sets, ahead))
            sets = {(cells | more) & ahead for cells in sets for more in (0, way.cells)}

        # Most sets share their product with others, so each product is kept once, under a number.
        products: list[LateFactor] = [((0, 1),)]
        numbers = dict.fromkeys(sets, 0)
        for way, shift, sets, ahead in reversed(steps):
            added = {
                new: profiles.profile(new, way.limit) for new in {way.cells & ~c for c in sets}
            }
            cases: dict[tuple[int, int, int], int] = {}
            earlier = {}
            for cells in sets:
                lost, won = numbers[cells & ahead], numbers[(cells | way.cells) & ahead]
                earlier[cells] = cases.setdefault(
                    (lost, won, added[way.cells & ~cells]), len(cases)
                )
            entries = sum(len(products[lost]) + len(products[won]) for lost, won, _ in cases)
            bits = self._slots.bits
            reserve(entries * (_SET_BYTES + bits / 8), WHAT)
            charge(entries * (_PROFILE_COST + 2 * sum_cost(bits)), WHAT)
            distinct: dict[LateFactor, int] = {}
            by_case = []
            for lost, won, profile in cases:
                product = _with_offer(products[lost], products[won], profile, shift)
                by_case.append(distinct.setdefault(product, len(distinct)))
            products = list(distinct)
            numbers = {cells: by_case[case] for cells, case in earlier.items()}
        return {cells: products[number] for cells, number in numbers.items()}

    def terms(self, product: LateFactor) -> list[tuple[int, int, int]]:
        """Each added profile and payout of a product, with its coefficient."""
        charge(len(product) * len(self._slots.degrees) * _PROFILE_COST, WHAT)
        terms = []
        for profile, packed in product:
            terms += [(profile, payout, c) for payout, c in self._slots.unpack(packed).items()]
        return terms


def _with_offer(lost: LateFactor, won: LateFactor, added: int, shift: int) -> LateFactor:
    """lost + (z^amount - 1) won, where the offer adds to each profile of `won`."""
    product = dict(lost)
    for profile, packed in won:
        product[profile + added] = product.get(profile + added, 0) + (packed << shift) - packed
    return tuple(sorted(product.items()))
