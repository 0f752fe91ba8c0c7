"""Sums of powers, as a rational or as proven bounds.

`PowerSum` gives Σ weight × base^m at one m, such as the chance that no card of m has won.
`SteppedPowers` gives it at every m up to some last one, as a table. `harmonic_sum` is Σ 1 / j^k.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import mul
from typing import Any

from bingoprob.kernels.monomials import Monomials, by_sign
from bingoprob.kernels.weights import Weights, rounded_bits
from bingoprob.numbers.bounds import SHORT, Number, between, magnitude, power, ratio, total
from bingoprob.numbers.exact import Exact, coprime, reduced
from bingoprob.numbers.integers import fast_power
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Caching, Stream, lazy
from bingoprob.runtime.costs import gcd_cost, power_cost, product_cost
from bingoprob.runtime.options import precision, with_extra_bits
from bingoprob.runtime.progress import track
from bingoprob.stored import Stored

_EXACT_BITS = 20 * SHORT  # exact powers of up to this many bits in all are quicker than bounds
_FEW_BASES = 2  # an interval for each of so few is quicker than setting up `Monomials`
_HARMLESS_LOSS = 8  # bits lost to cancellation that the guard bits of a proof absorb
_LEAST_EXTRA_BITS = 32  # extra bits come as this times a power of 2, so that sums share caches

# The last exact powers are kept, since callers go in steps; but only a few megabytes of them.
_KEPT_BITS = 2**25
_KEPT_POWERS = 5000

_BLOCK = 64  # stepped sums are made this many at a time, since a Stream copies itself to grow
_GUARD_FOR_STEPS = 16  # bits, for what a term loses in 65,000 steps

_WHAT = "this exact sum of powers"
_TABLE = "a table of this many chances"


@dataclass(frozen=True)
class PowerSum(Stored, Caching):
    """m ↦ Σ weight × (base / scale)^m / divisor, with 0 <= base <= scale.

    For bounds, the positive terms and the negative ones are enclosed apart, by `Monomials`, and
    then subtracted. So cancellation can widen the bounds, but cannot make them wrong.
    """

    bases: tuple[int, ...]
    weights: tuple[int, ...]
    scale: int
    divisor: int

    @classmethod
    def of(cls, weights: Mapping[int, int], scale: int, divisor: int = 1) -> PowerSum:
        """From a mapping of base to weight."""
        charge(len(weights) / 2, _WHAT)
        bases = [base for base, weight in weights.items() if weight]
        common = math.gcd(scale, *bases)
        smaller = tuple(base // common for base in bases)
        return cls(smaller, tuple(weights[base] for base in bases), scale // common, divisor)

    @classmethod
    def of_fractions(cls, terms: Iterable[tuple[Exact, int]]) -> PowerSum:
        """From pairs of base and weight."""
        pairs = list(terms)
        scale = math.lcm(*(base.denominator for base, _ in pairs))
        weights: dict[int, int] = defaultdict(int)
        for base, weight in pairs:
            weights[base.numerator * (scale // base.denominator)] += weight
        return cls.of(weights, scale)

    @classmethod
    def combined(cls, parts: Sequence[tuple[PowerSum, int]]) -> PowerSum:
        """Σ factor × part as one sum, in which equal bases meet."""
        scale = math.lcm(*(part.scale for part, _ in parts))
        divisor = math.lcm(*(part.divisor for part, _ in parts))
        each = 0.4 + product_cost(scale.bit_length(), divisor.bit_length())
        weights: dict[int, int] = defaultdict(int)
        for part, factor in parts:
            charge(len(part.bases) * each, _WHAT)
            base_factor = scale // part.scale
            weight_factor = factor * (divisor // part.divisor)
            for base, weight in zip(part.bases, part.weights):
                weights[base * base_factor] += weight * weight_factor
        return cls.of(weights, scale, divisor)

    @lazy
    def limit(self) -> Exact:
        """The value as m grows without end."""
        ones = sum(w for base, w in zip(self.bases, self.weights) if base == self.scale)
        return reduced(ones, self.divisor)

    def at(self, m: int) -> Number:
        size = m * (self.scale - 1).bit_length()  # of one power
        if precision() is None or size * len(self.bases) <= _EXACT_BITS:
            numerator = self._numerator(m, size)
            denominator = self.divisor * int(fast_power(self.scale, m))
            return ratio(numerator, denominator, self.scale * self.divisor)
        if len(self.bases) <= _FEW_BASES:
            powers = (power(reduced(base, self.scale), m) for base in self.bases)
            return total(map(mul, powers, self.weights)) * reduced(1, self.divisor)
        value = self._vanishing_part(m)
        if self.divisor != 1:
            value *= reduced(1, self.divisor)
        if self.limit:
            value += self.limit  # exactly, as the anchor of the bounds
        return value

    def _vanishing_part(self, m: int) -> Number:
        """Bounds on Σ weight × (base / scale)^m, over the bases below the scale."""
        plus, minus = self._signed_parts
        added = plus.bounds(m, 0)
        # The result is a chance. What the positive terms have above that must cancel.
        lost = magnitude(added) - self.divisor.bit_length()
        if lost <= _HARMLESS_LOSS or minus.count == 0:
            return added - minus.bounds(m, 0)
        extra = _LEAST_EXTRA_BITS
        while extra <= lost:
            extra *= 2
        return with_extra_bits(extra, plus.bounds, m, 0) - with_extra_bits(
            extra, minus.bounds, m, 0
        )

    @lazy
    def _signed_parts(self) -> tuple[Monomials, Monomials]:
        terms = [(w, 0, base) for base, w in zip(self.bases, self.weights) if base != self.scale]
        return by_sign(terms, self.scale)

    @lazy
    def _weight_bits(self) -> int:
        return max(map(int.bit_length, self.weights), default=0)

    def _numerator(self, m: int, size: int) -> int:
        """Σ weight × base^m, where a power has about `size` bits."""
        count = len(self.bases)
        reserve(size, _WHAT)
        cost = count * product_cost(size, self._weight_bits) + power_cost(size)
        kept = self._cache("powers", 1)
        previous = kept.get(m - 1)
        powers: Iterable[Any]
        if previous is None:
            cost += count * power_cost(size)
            charge(cost, _WHAT)
            powers = (fast_power(base, m) for base in track(self.bases, "exact powers", cost))
        else:
            charge(cost + count * product_cost(size, self.scale.bit_length()), _WHAT)
            powers = map(mul, previous, self.bases)
        if size * count <= _KEPT_BITS and count < _KEPT_POWERS:
            powers = kept.put(m, list(powers))
        return int(sum(map(mul, powers, self.weights)))


class SteppedPowers:
    """The law with P(X > n) = Σ weight × (base / scale)^n, from a mapping of base to weight.

    Each term is an integer out of 2^bits, carried from n to n + 1 by one product, rounded down.
    A step loses less than 1, and does not enlarge earlier losses, since no base exceeds the scale.
    So P(X > n) is off by at most count × n either way, and P(X = n) by twice that. Taking this off
    each entry puts the table at or below the truth, as `Weights` requires.
    """

    def __init__(self, weights: Mapping[int, int], scale: int) -> None:
        self._count = len(weights)
        self._bits = rounded_bits() + _spare_bits(self._count)
        reserve(self._count * (200 + self._bits // 3), _TABLE)
        terms = sorted(weights.items(), reverse=True)
        self._plus = _stepped([(base, w << self._bits) for base, w in terms if w > 0], scale)
        self._minus = _stepped([(base, -w << self._bits) for base, w in terms if w < 0], scale)

    def table(self, last: int) -> Weights:
        """The chances up to `last`, with all the rest at last + 1."""
        charge(last, _TABLE)
        reserve(last * (300 + self._bits // 2), _TABLE)
        one = 1 << self._bits
        plus, minus = _sums_up_to(self._plus, last), _sums_up_to(self._minus, last)
        survival = [one, *(a - b for a, b in zip(plus, minus)), 0]
        error = 2 * self._count * last
        chances = (max(before - after - error, 0) for before, after in pairwise(survival))
        return Weights.of(enumerate(chances), one)


def _spare_bits(count: int) -> int:
    return count.bit_length() + _GUARD_FOR_STEPS


def term_cost(bits: float, scale: int) -> float:
    """The work of carrying one term of `SteppedPowers` one step."""
    return 2.5 * product_cost(bits, scale.bit_length())


def _stepped(terms: list[tuple[int, int]], scale: int) -> Stream[list[int]]:
    """In blocks, Σ value × (base / scale)^n from below, for pairs (base, value) by falling base."""
    bases = [base for base, _ in terms]

    def block(values: list[int]) -> tuple[list[int], list[int]]:
        each = term_cost(max(values, default=0).bit_length(), scale)
        sums = []
        for _ in range(_BLOCK):
            charge(1 + len(values) * each, _TABLE)
            sums.append(sum(values))
            values = [value * base // scale for value, base in zip(values, bases)]
            while values and values[-1] == 0:  # the least bases die out first
                values.pop()
        return sums, values

    return Stream([value for _, value in terms], block)


def _sums_up_to(blocks: Stream[list[int]], last: int) -> list[int]:
    final_block = blocks[last // _BLOCK]  # first, so that the stream grows only once
    sums = []
    for index in range(last // _BLOCK):
        sums += blocks[index]
    return sums + final_block[: last % _BLOCK + 1]


def harmonic_sum(first: int, last: int, order: int) -> Number:
    """Σ 1 / j^order for j from first to last."""
    count = last - first + 1
    length = last.bit_length()
    bits = precision()
    if bits is None:
        # The denominator divides the product of the j, and lcm(1..last), of about 1.5 × last bits.
        denominator_bits = order * min(count * length, 3 * last // 2)
        afford(2 * count + gcd_cost(denominator_bits), _WHAT)
        return total(coprime(1, j**order) for j in range(first, last + 1))
    charge(count * (0.1 + 3 * product_cost(bits, order * length)), _WHAT)
    one = 1 << (bits + (order + 1) * length)
    low = sum(one // j**order for j in range(first, last + 1))
    return between(low, low + count, one)  # each term has lost less than 1
