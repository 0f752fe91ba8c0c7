"""The wait for a set with copies or crafting, where the slots that share a rarity are alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law
from bingoprob.kernels.binomials import choose
from bingoprob.numbers.bounds import Number, magnitude, power, total, up_to, working_bits
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.packs.chain import chain_wait, most_states
from bingoprob.packs.halves import TiltedTable
from bingoprob.packs.poisson import TiltedSet
from bingoprob.packs.pools import CardSet
from bingoprob.packs.tilts import pool_means, saddle_point
from bingoprob.packs.waits import ByPacks, Chance, SetWait
from bingoprob.packs.ways import Ways
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import cached, lazy
from bingoprob.runtime.options import at_precision, precision
from bingoprob.runtime.routes import prefer

_SHORT_CHAIN = 5000  # states × slots, which take about a fifth of a second
_SHORT_WALK = 10**6  # those × packs
_TINY_CHAIN = 50  # its matrix can be squared, so no walk is too long
# A table serves the numbers of cards whose square roots lie in a stretch this long: 4 standard
# deviations of a Poisson count on each side. At its edge a half stretch then gains under 12 bits.
_STRETCH, _EDGE_BITS = 4, 12
# A table's bits beyond the precision, for its edges and its million roundings. They are then
# rounded up to a multiple of `_SHARED_BITS`, so that near precisions share their tables.
_GUARD, _SHARED_BITS = 30, 8
_COPY_COST = 10  # of one term of a binomial sum
_KEPT_TILTS = 64
_KEPT_TABLES = 3  # a search goes to and fro, and one table may take 70 MB


@dataclass(frozen=True)
class CraftWait(SetWait):
    """`drawn` is the wait for the kinds that are not for sale, if there are some and a price."""

    cards: CardSet
    drawn: Law | None = None

    def _ends(self) -> tuple[int, int | None]:
        return self.cards.ends()

    def _seems_finished(self, packs: int) -> bool:
        worth = incomplete = 0.0
        for group in self.cards.groups:
            for pool in group.pools:
                means = pool_means(pool, math.log(packs * group.count), 0, only_drawn=False)
                worth += means.worth
                if pool.must_be_drawn:
                    incomplete += means.incomplete
        return worth >= self.cards.price - 0.5 and incomplete < math.log(2)

    # A small set

    @lazy
    def _chain_size(self) -> int:
        return most_states(self.cards) * self.cards.slots

    def _is_small(self, packs: int = 1) -> bool:
        """Whether the chain is to serve, for a walk of so many packs."""
        routes = ["pack_chain", "card_counts"]
        size = self._chain_size
        if size > _SHORT_CHAIN or (size > _TINY_CHAIN and size * packs > _SHORT_WALK):
            routes.reverse()
        return prefer(*routes) == "pack_chain"

    @lazy
    def _chain(self) -> Law:
        return chain_wait(self.cards)

    def _generating(self) -> RationalFunction:
        return self._chain.generating

    # Exact chances

    @lazy
    def _ways(self) -> Ways:
        return Ways(self.cards)

    def _exact_sf(self, n: int) -> Number:
        if self.cards.price == 0:
            return 1 - self._ways.chance(n)
        return self._undrawn(n) + self._ways.chance(n)

    def _undrawn(self, n: int) -> Number:
        """The chance that a kind which is not for sale is still incomplete."""
        return ZERO if self.drawn is None else self.drawn.sf(n)

    # Bounds

    @lazy
    def _surely_paid(self) -> float:
        """The packs from which no worth falls short of the price, if there is a price."""
        packs = self.cards.surely_paid()
        return math.inf if packs is None or self.cards.price == 0 else packs

    @cached(_KEPT_TILTS, by_precision=True)
    def _tilted(self, served: range) -> TiltedSet:
        return TiltedSet(self.cards, saddle_point(self.cards, (served[0] + served[-1]) / 2))

    @cached(_KEPT_TABLES, by_precision=True)
    def _table_for(self, served: range) -> TiltedTable:
        return TiltedTable(self._tilted(served))

    def _stretch(self, n: int) -> range:
        slots = self.cards.slots
        root = math.isqrt(n * slots) // _STRETCH * _STRETCH
        start, stop = (-(-(edge**2) // slots) for edge in (root, root + _STRETCH))
        return range(max(start, self.least), stop)

    def _neighbours(self, n: int) -> range:
        """The numbers of packs that share a tilt with n.

        Toward the ends of the support the best tilt changes fast. So the stretch is halved for as
        long as that lowers Chernoff's bound, and with it the table's error, by much.
        """
        stretch = self._stretch(n)
        # A tilt must aim at packs whose worth may fall on either side of the price.
        served = range(stretch.start, int(min(stretch.stop, self._surely_paid)))
        while served[0] < served[-1]:
            middle = (served.start + served.stop) // 2
            half = range(served.start, middle) if n < middle else range(middle, served.stop)
            wide, narrow = (magnitude(self._tilted(each).bound(n)) for each in (served, half))
            if wide - narrow <= _EDGE_BITS:
                break
            served = half
        return served

    def _tilted_sf(self, n: int, undrawn: Number, bits: int) -> Number:
        """At a table's precision, for a result that needs only these `bits`."""
        served = self._neighbours(n)
        tilted = self._tilted(served)
        if tilted.pays:
            return 1 - self._table_for(served).chance(n)
        if self.drawn is not None:
            bound = tilted.bound(n)
            if magnitude(bound) < min(-bits, magnitude(undrawn) - bits // 2):
                return undrawn + up_to(bound)
        return undrawn + self._table_for(served).chance(n)

    def _mean_incomplete(self, n: int) -> Number:
        return total(
            _too_few(n * group.count, pool.each, pool.copies) * pool.missing
            for group in self.cards.groups
            for pool in group.pools
            if pool.missing
        )

    def _bounded_sf(self, n: int) -> Number:
        bits = working_bits()
        if self.cards.price == 0 and n > self.middle:
            # Bonferroni's first two inequalities. Kinds are negatively associated, so the second
            # sum is at most half the square of the first.
            first = self._mean_incomplete(n)
            if 2 * magnitude(first) < -bits:
                return first - up_to(first * first * Exact(1, 2))
        if n >= self._surely_paid:
            return self._undrawn(n)
        table_bits = -(-(bits + _GUARD) // _SHARED_BITS) * _SHARED_BITS
        return at_precision(table_bits, self._tilted_sf, n, self._undrawn(n), bits)

    def _sf(self, n: int) -> Number:
        if self._is_small(max(n, self.middle)):
            return self._chain.sf(n)
        if precision() is None:
            return self._exact_sf(n)
        return self._bounded_sf(n)

    def _moment(self, order: int) -> Number:
        if self._is_small() or (precision() is None and self.support[1] is None):
            return self._chain.moment(order)
        if precision() is None:
            self.sf(self.middle)  # a set that is out of reach is refused here, and so at once
            return super()._moment(order)
        return self.summed_moment(order, self._stretch(self.middle).start)

    def _falling(self, chance: Chance, packs: Iterable[int], order: int) -> ByPacks:
        """A small chance needs fewer bits of its own, and so its stretch needs a smaller table."""
        if self.cards.price == 0 or self.drawn is not None:  # the error need not fall with it
            yield from super()._falling(chance, packs, order)
            return
        bits = full = working_bits()
        for _, stretch in groupby(packs, self._stretch):
            for n in stretch:
                last = at_precision(bits, chance, n)
                yield n, last
            # Later packs weigh more in a moment. The first two are to share their tables.
            weight = Exact(max(n, self.middle), self.middle) ** max(order, 2)
            bits = int(min(max(full + magnitude(last * weight), full // 4), full))


def _too_few(cards: int, chance: Exact, copies: int) -> Number:
    """The chance that at least `copies` cards bring fewer than so many of one kind."""
    if chance == 1:
        return ZERO
    odds = chance / (1 - chance)
    charge(copies * _COPY_COST, "this query")
    return power(1 - chance, cards) * total(choose(cards, k) * odds**k for k in range(copies))
