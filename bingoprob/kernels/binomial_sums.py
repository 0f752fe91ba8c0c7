"""Sums of binomial chances, as a rational or as proven bounds.

In a hall the cards are independent once the state of the draw is known. So a count of cards is
binomial in each state, and its law is a mixture over the states. No error analysis is needed here:
every bound comes from `Monomials` or `PowerSum`.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bingoprob.errors import TooLarge
from bingoprob.kernels.binomials import choose
from bingoprob.kernels.monomials import Monomials, Term, by_sign
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number, enclosed, ratio, working_bits
from bingoprob.numbers.exact import ONE, ZERO, Exact, reduced
from bingoprob.numbers.integers import fast_power
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.costs import power_cost, product_cost
from bingoprob.runtime.options import precision
from bingoprob.runtime.progress import track
from bingoprob.runtime.routes import prefer
from bingoprob.stored import Stored

_EXACT_BITS = 10_000  # exact powers of up to this many bits in all are quicker than their bounds
_MOST_TRIALS = 10**12  # keeps every power within the exponents of a Decimal
_WHAT = "counting among this many cards"


class _Event(NamedTuple):
    """The results of one trial that count: 1 for each that does."""

    success: int
    failure: int


_SUCCESS = _Event(success=1, failure=0)
_FAILURE = _Event(success=0, failure=1)
_EITHER = _Event(success=1, failure=1)


class Trials(Protocol):
    """What a count of successes asks of a BinomialMixture, or of a quicker stand-in for one."""

    @property
    def whole(self) -> BinomialMixture: ...
    @property
    def is_binomial(self) -> bool: ...
    def pmf(self, k: int, m: int) -> Number: ...
    def binomial_moment(self, j: int, m: int) -> Number: ...
    def none_among(self, given: int, m: int) -> Number: ...


@dataclass(frozen=True)
class BinomialMixture(Stored, Caching):
    """P(k of m) = Σ weight × C(m, k) × (success / scale)^k × (failure / scale)^(m - k) / divisor.

    A term is (weight, success, failure). Negative weights take away the cases that do not count.
    """

    terms: tuple[Term, ...]
    scale: int
    divisor: int

    @classmethod
    def of(
        cls, weights: Mapping[tuple[int, int], int], scale: int, divisor: int
    ) -> BinomialMixture:
        """From a mapping of (success, failure) to weight."""
        charge(len(weights), _WHAT)
        common = math.gcd(scale, *(math.gcd(*pair) for pair in weights))
        terms = tuple(
            (weight, success // common, failure // common)
            for (success, failure), weight in weights.items()
            if weight
        )
        return cls(terms, scale // common, divisor)

    @property
    def whole(self) -> BinomialMixture:
        return self

    @property
    def is_binomial(self) -> bool:
        return len(self.terms) == 1

    def pmf(self, k: int, m: int) -> Number:
        """The chance that just k of m trials succeed."""
        charge(12, _WHAT)
        if self._route(m) == "monomials":
            self._limit_trials(m)
            return self._by_monomials(k, m, self._ways(m, k))
        return self._pmf_by_powers(k, m)

    def in_order(self, k: int, m: int) -> Number:
        """The chance that the first k of m trials succeed, and the others fail."""
        if self._route(m) == "monomials":
            self._limit_trials(m)
            return self._by_monomials(k, m, ONE)
        if 2 * k <= m:
            return self._power_sum(k, _SUCCESS, _FAILURE).at(m - k)
        return self._power_sum(m - k, _FAILURE, _SUCCESS).at(k)

    def binomial_moment(self, j: int, m: int) -> Number:
        """E[C(successes, j)] in m trials."""
        if j > m:
            return ZERO
        return self._power_sum(j, _SUCCESS, _EITHER).at(m - j) * choose(m, j)

    def none_among(self, given: int, m: int) -> Number:
        """The chance that none of `given` of the m trials succeeds."""
        if 2 * given <= m:
            return self._power_sum(given, _FAILURE, _EITHER).at(m - given)
        return self._power_sum(m - given, _EITHER, _FAILURE).at(given)

    def _route(self, m: int) -> str:
        if precision() is None:
            return "exact_powers"
        if m * self.scale.bit_length() * len(self.terms) <= _EXACT_BITS:
            return prefer("exact_powers", "monomials")
        return prefer("monomials", "exact_powers")

    @staticmethod
    def _limit_trials(m: int) -> None:
        if m > _MOST_TRIALS:
            raise TooLarge(f"chances of counts are limited to {_MOST_TRIALS:,} trials")

    def _by_monomials(self, k: int, m: int, ways: Number) -> Number:
        plus, minus = self._signed_parts
        return (plus.bounds(m, k, ways) - minus.bounds(m, k, ways)) * reduced(1, self.divisor)

    @lazy
    def _signed_parts(self) -> tuple[Monomials, Monomials]:
        return by_sign(self.terms, self.scale)

    def _ways(self, m: int, k: int) -> Number:
        """Bounds on C(m, k), from C(m, k - 1) if that was asked for lately."""
        known = self._cache("ways", 64)
        bits = working_bits()
        before: Number | None = known.get((m, k - 1, bits))
        if before is None:
            ways: Number = Exact(choose(m, k))
        else:
            ways = before * reduced(m - k + 1, k)
        ways = enclosed(ways, bits + m.bit_length())  # spare bits for up to m such steps
        known.put((m, k, bits), ways)
        return ways

    def _pmf_by_powers(self, k: int, m: int) -> Number:
        size = m * self.scale.bit_length()
        afford(power_cost(size), _WHAT)
        if 2 * k < m:
            return self._power_sum(k, _SUCCESS, _FAILURE).at(m - k) * choose(m, k)
        cost = len(self.terms) * 2 * power_cost(size)
        charge(cost, _WHAT)
        weighted = sum(
            weight * fast_power(success, k) * fast_power(failure, m - k)
            for weight, success, failure in track(self.terms, "exact powers", cost)
        )
        numerator = int(weighted) * choose(m, k)
        return ratio(numerator, self.divisor * self.scale**m, self.divisor * self.scale)

    @cached(3)
    def _power_sum(self, k: int, first: _Event, rest: _Event) -> PowerSum:
        """n ↦ the chance of `first` in each of k trials, and of `rest` in each of n more.

        The k-th powers are exact and go into the weights, so k should be the smaller count.
        """
        size = k * self.scale.bit_length()
        each = 0.3 + power_cost(size) + product_cost(size, self.divisor.bit_length())
        charge(len(self.terms) * each, _WHAT)
        weights: dict[int, int] = defaultdict(int)
        for weight, success, failure in self.terms:
            factor = first.success * success + first.failure * failure
            base = rest.success * success + rest.failure * failure
            weights[base] += weight * factor**k
        return PowerSum.of(weights, self.scale, self.divisor * self.scale**k)
