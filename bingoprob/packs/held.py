"""The kinds of one rarity that have all their copies, from any slots.

Let S_j be the sum, over the sets of j missing kinds, of the chance that none of them is complete.
Those are the binomial moments of the number still incomplete, and so they give its law.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from bingoprob.collecting.odds import shortfall_coefficients
from bingoprob.distributions.law import Law, Shape, remembered
from bingoprob.kernels.binomials import choose
from bingoprob.kernels.convolution import convolve
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.numbers.bounds import Number, power, ratio, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.packs.ways import short_ways
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Stream, lazy
from bingoprob.runtime.costs import product_cost
from bingoprob.runtime.options import with_extra_bits

Draws = Sequence[tuple[int, Exact]]  # numbers of cards, each with its chance of any one kind

_WHAT = "a rarity of this many kinds and copies"


def _none_complete(kinds: int, ways: Sequence[int], draws: Draws) -> Number:
    """The chance that the cards which fall on some kinds complete none.

    `ways[h]` counts how h given cards can do that. A sort of card with the chance p of each kind
    has the generating function (1 - kinds × p + p x)^cards, in which x marks such a card.
    """
    most = len(ways) - 1
    weights, denominator = {0: 1}, 1
    missed: Number = ONE
    for cards, chance in draws:
        hit, whole = chance.numerator, chance.denominator
        miss, reach = whole - kinds * hit, min(cards, most)
        bits = reach * (whole.bit_length() + cards.bit_length())
        charge((reach + 1) * (1 + 3 * product_cost(bits // 2, bits // 2)), _WHAT)
        own = {h: comb(cards, h) * hit**h * miss ** (reach - h) for h in range(reach + 1)}
        weights = convolve(weights, own, most + 1)
        denominator *= whole**reach
        missed = missed * power(1 - kinds * chance, cards - reach)
    return missed * ratio(sum(ways[h] * weight for h, weight in weights.items()), denominator)


@dataclass(frozen=True)
class KindsHeld(Law):
    """Of so many `kinds`, some are `missing` and have no copy; the others are complete."""

    kinds: int
    missing: int
    copies: int
    draws: tuple[tuple[int, Exact], ...]

    def _shape(self) -> Shape:
        owned = self.kinds - self.missing
        possible = sum(cards for cards, _ in self.draws)
        sure = sum(cards for cards, chance in self.draws if chance * self.missing == 1)
        # Sure cards that cannot all be spread too thinly can still all fall on one kind.
        fewest = 1 if sure > self.missing * (self.copies - 1) else 0
        most = min(possible // self.copies, self.missing)
        # To change one card changes the count by at most 1.
        return Shape(owned + fewest, owned + most, gapless=True, guide=self)

    @lazy
    def _short_ways(self) -> Stream[list[int]]:
        return short_ways(self.copies)

    @remembered
    def _binomial_moment(self, j: int) -> Number:
        """S_j."""
        if j > self.missing:
            return Exact(0)
        return _none_complete(j, self._short_ways[j], self.draws) * choose(self.missing, j)

    def _sf(self, n: int) -> Number:
        afford(self.missing * (n - self.least + 1) / 100, _WHAT)
        new = n + 1 - (self.kinds - self.missing)
        coefficients = shortfall_coefficients(self.missing, new).items()
        cancelled = 2 * self.missing  # bits, as the terms' sizes total under 3^missing

        def fewer() -> Number:
            return total(self._binomial_moment(j) * c for j, c in coefficients)

        return 1 - with_extra_bits(cancelled, fewer)

    def _moment(self, order: int) -> Number:
        # The number incomplete, less the kinds, is -X.
        negated = from_binomial_moments(order, -self.kinds, self._binomial_moment)
        return -negated if order % 2 else negated
