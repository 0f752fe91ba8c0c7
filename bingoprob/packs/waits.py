"""What every wait for a set shares: a card never sets it back, and packs are independent.

So it skips no value. Between the ends, some n - 1 packs that fall short differ in one card from
some that do not, and that card may come in the next pack.

And after any n packs, what is left of the wait is at most a fresh wait. That bounds its tail.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.search import first_true
from bingoprob.numbers.bounds import Number, is_vague, magnitude, total, up_to, working_bits
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import LARGEST_COUNT
from bingoprob.runtime.caching import cached, lazy

Chance = Callable[[int], Number]
ByPacks = Iterator[tuple[int, Number]]  # each with its number of packs

SPARE_BITS = 4  # of the precision, which leaves enough for a variance to cancel
_SPREAD = 8  # a wait's std is guessed at one part in this many of its median


class SetWait(Law):
    """The packs until a set can be finished. It is not finished at the start."""

    @abstractmethod
    def _ends(self) -> tuple[int, int | None]: ...

    @abstractmethod
    def _seems_finished(self, packs: int) -> bool:
        """A guess in floats at whether the median is reached. It only starts searches."""

    @lazy
    def middle(self) -> int:
        least, greatest = self._ends()
        return first_true(self._seems_finished, (least, greatest or LARGEST_COUNT), least)

    def _shape(self) -> Shape:
        spread = self.middle // _SPREAD + 1
        guide = Finite.of([(self.middle - spread, 1), (self.middle + spread, 1)])
        return Shape(*self._ends(), gapless=True, long_tailed=True, guide=guide)

    @cached(4, by_precision=True)
    def _past_the_median(self) -> int:
        """An m with P(X > m) <= 1/2."""
        packs = self.middle
        while magnitude(self.sf(packs)) > -1:
            packs += packs // (4 * _SPREAD) + 1
        return packs

    def _norm(self, order: int) -> int:
        """At least E[X^order]^(1 / order).

        Each run of m packs finishes the set with chance 1/2 or more, so X is at most m times a
        geometric wait G, and E[G^k] <= k! 2^k <= (2k)^k.
        """
        return 2 * order * self._past_the_median()

    def _high_moment(self, order: int) -> Number:
        return Exact(self._norm(order) ** order)

    def _rest(self, order: int, n: int) -> Number:
        bound: Number = self.sf(n) * self._moment_past(order, n)
        return bound

    def _moment_past(self, order: int, n: int) -> int:
        """Past n, X is at most n and a fresh wait, and Minkowski's inequality adds their norms."""
        bound: int = (n + self._norm(order)) ** order
        return bound

    def summed_moment(self, order: int, start: int) -> Number:
        """The tail sum, outward from near the middle for as long as its terms matter."""
        self._past_the_median()  # now, while the tables of the middle are at hand
        terms = [*self.terms_above(order, start), *self.terms_below(order, start)]
        return total(terms) + Exact(start**order)

    def _falling(self, chance: Chance, packs: Iterable[int], order: int) -> ByPacks:
        """A chance that falls along these packs, as closely as a moment of this order needs it."""
        return ((n, chance(n)) for n in packs)

    def _negligible(self, order: int) -> int:
        """The magnitude below which a term cannot change a moment at this precision."""
        return int(self.middle**order).bit_length() - working_bits() + SPARE_BITS

    def terms_below(self, order: int, start: int) -> Iterator[Number]:
        """They total E[min(X, start)^order] - start^order."""
        for n, chance in self._falling(self.cdf, reversed(range(self.least, start)), order):
            earlier = chance * (self.least**order - (n + 1) ** order)  # as the cdf only rises
            if is_vague(chance) or magnitude(earlier) < self._negligible(order):
                yield up_to(earlier)
                return
            yield chance * (n**order - (n + 1) ** order)

    def terms_above(self, order: int, start: int) -> Iterator[Number]:
        """They total E[max(X, start)^order] - start^order."""
        for n, chance in self._falling(self.sf, count(start), order):
            vague = is_vague(chance)  # later chances are no clearer, so only more bits can help
            if vague or magnitude(chance) < self._negligible(order):
                later = chance * self._moment_past(order, n)
                if vague or magnitude(later) < self._negligible(order):
                    yield up_to(later)
                    return
            yield chance * ((n + 1) ** order - n**order)
