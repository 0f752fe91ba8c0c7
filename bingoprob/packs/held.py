"""The kinds of one rarity that have all their copies, from any slots.

Let S_j be the sum, over the sets of j missing kinds, of the chance that none of them is complete.
Those are the binomial moments of the number still incomplete, and so they give its law.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import mul

from bingoprob.collecting.odds import shortfall_coefficients
from bingoprob.distributions.law import Law, Shape, remembered
from bingoprob.kernels.binomials import choose
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import Number, power, ratio, total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.packs.ways import short_ways
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Stream, lazy
from bingoprob.runtime.costs import product_cost
from bingoprob.runtime.options import with_extra_bits

Draws = Sequence[tuple[int, Exact]]  # numbers of cards, each with its chance of any one kind

_WHAT = "a rarity of this many kinds and copies"


def _binomial_product(factors: Sequence[tuple[int, int]]) -> Iterator[int]:
    """The coefficients of P = Π (1 + u x)^n, from pairs of n and u.

    Each follows from those before it, as P' = Σ n u P / (1 + u x).
    """
    coefficient, quotients = 1, [0] * len(factors)
    for degree in range(1, sum(n for n, _ in factors) + 2):
        yield coefficient
        quotients = [coefficient - u * last for (_, u), last in zip(factors, quotients)]
        coefficient = sum(n * u * own for (n, u), own in zip(factors, quotients)) // degree


def _none_complete(kinds: int, ways: Sequence[int], draws: Draws) -> Number:
    """The chance that the cards which fall on some kinds complete none.

    `ways[h]` counts how h given cards can do that. A sort of card with the chance p of each kind
    has the generating function (1 - kinds × p + p x)^cards, in which x marks such a card.
    """
    factor: Number = ONE
    numbers, odds = [], []
    for cards, chance in draws:
        missed = 1 - kinds * chance
        if missed == 0:  # every one of these cards falls on the kinds
            ways = ways[cards:]
            if not ways:
                return ZERO
            factor = factor * power(chance, cards)
        else:
            factor = factor * power(missed, cards)
            numbers.append(cards)
            odds.append(chance / missed)
    scale, weights = over_one_denominator(odds)
    most = min(len(ways) - 1, sum(numbers))
    step = (scale + sum(map(mul, numbers, weights))).bit_length()
    bits = most * step // 2  # of a coefficient, on average
    each = (3 + 3 * len(odds)) * (0.2 + product_cost(bits, step))
    charge((most + 1) * (each + product_cost(bits, ways[most // 2].bit_length())), _WHAT)
    found = 0
    for own, coefficient in zip(ways, _binomial_product(list(zip(numbers, weights)))):
        found = found * scale + own * coefficient
    return factor * ratio(found, scale**most)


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
