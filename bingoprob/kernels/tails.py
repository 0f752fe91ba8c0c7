"""Infinite tails in closed form, so that a moment can sum all of one exactly.

The idea: in most waits P(X > n) is a finite sum of geometric sequences, such as
3 (2/3)^n - 3 (1/3)^n + 0^n for three coupons. Where a rate repeats, it comes with a polynomial in
n. Such sums are closed under mixtures, complements and products, so maxima and minima have them
too.

What to know first:

- Every term is a multiple of C(n, d) × rate^(n - d), whose generating function is
  z^d / (1 - rate z)^(d + 1). So a Tail is the partial fractions of a rational function, and at
  z = 1 a term's sum over all n is 1 / (1 - rate)^(d + 1).
- A rate is an integer `base` over the Tail's one `scale`, so the work is all in integers.
- With rate 0, a term is 1 at n = d and 0 elsewhere. Such terms correct the first few values, where
  those do not follow the rule of the rest.

Nothing is cut off or rounded here. Bounds arise only in `PowerSum`, `ratio` and `total`.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy

from bingoprob.kernels.binomials import choose, differences
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import Number, exactly, ratio, total
from bingoprob.numbers.exact import ZERO, Exact, reduced
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.runtime.costs import gcd_cost, power_cost, product_cost
from bingoprob.runtime.options import precision, with_extra_bits

Expression = Any  # of sympy

# The weights of inclusion and exclusion have up to about this many bits for each term, and all of
# them cancel. Longer weights come from powers of the scale, which do not.
_CANCELLING_BITS = 4

_WHAT = "the closed form of this tail"


@dataclass(frozen=True, eq=False)
class Tail(Caching):
    """The sequence u(origin + n) = Σ weight × C(n, d) × base^(n - d) / (divisor × scale^n).

    `terms` maps (base, d) to a weight.
    """

    terms: Mapping[tuple[int, int], int]
    scale: int
    divisor: int = 1
    origin: int = 0

    @classmethod
    def of_fractions(cls, terms: Mapping[tuple[Exact, int], Exact], origin: int) -> Tail:
        """From the coefficients of C(n, d) × rate^(n - d), by (rate, d)."""
        scale = math.lcm(*(rate.denominator for rate, _ in terms))
        scaled = {}
        for (rate, d), c in terms.items():
            if c:
                bits = d * (scale - 1).bit_length()
                charge(power_cost(bits) + gcd_cost(min(bits, c.denominator.bit_length())), _WHAT)
                scaled[int(rate * scale), d] = c * scale**d
        divisor, weights = over_one_denominator(list(scaled.values()))
        return cls(dict(zip(scaled, weights)), scale, divisor, origin)

    @classmethod
    def mixed(cls, parts: Iterable[tuple[Tail, int]], scale: int, divisor: int = 1) -> Tail:
        """Σ factor × part / divisor, for parts with this scale, the divisor 1 and the origin 0."""
        terms: dict[tuple[int, int], int] = defaultdict(int)
        for part, factor in parts:
            charge(len(part.terms) * (0.3 + product_cost(part._bits(), factor.bit_length())), _WHAT)
            for key, weight in part.terms.items():
                terms[key] += factor * weight
        return cls(_without_zeros(terms), scale, divisor)

    # Values

    def at(self, index: int) -> Number:
        """u(index), from the origin on."""
        n = index - self.origin
        parts = []
        for d in self._lasting_degrees | {n}:  # a term of rate 0 counts only at n = d
            powers = self._by_degree.get(d)
            if powers is None or d > n:
                continue
            if d == 0:  # the commonest case, spared a product
                parts.append(powers.at(n))
            else:
                parts.append(powers.at(n - d) * choose(n, d))
        return total(parts)

    @lazy
    def _lasting_degrees(self) -> set[int]:
        return {d for base, d in self.terms if base}

    @lazy
    def _by_degree(self) -> dict[int, PowerSum]:
        """For each d, the factor of C(n, d), as a function of n - d."""
        groups: dict[int, dict[int, int]] = defaultdict(dict)
        for (base, d), weight in self.terms.items():
            groups[d][base] = weight
        return {
            d: PowerSum.of(weights, self.scale, self.divisor * self.scale**d)
            for d, weights in groups.items()
        }

    def start(self) -> int:
        """The index from which the terms with base 0 have no effect."""
        return self.origin + max((d + 1 for base, d in self.terms if base == 0), default=0)

    def poles(self) -> dict[int, int]:
        """The base of each rate of decay, with its multiplicity: its greatest d, plus 1."""
        return {base: d + 1 for base, d in sorted(self.terms) if base}

    def rates(self) -> list[Exact]:
        return [reduced(base, self.scale) for base in self.poles()]

    def fractions(self) -> list[tuple[Exact, int, Exact]]:
        """Each term as (rate, d, c), for c × C(n, d) × rate^(n - d)."""
        return [
            (reduced(base, self.scale), d, reduced(weight, self.divisor * self.scale**d))
            for (base, d), weight in self.terms.items()
        ]

    def _bits(self) -> int:
        """The size of the longest weight times a base."""
        return self.scale.bit_length() + self._weight_bits()

    def _weight_bits(self) -> int:
        return max(map(int.bit_length, self.terms.values()), default=0)

    def _degree(self) -> int:
        return max((d for _, d in self.terms), default=0)

    # New tails from old

    def counted_from(self, origin: int) -> Tail:
        """The same P(X > n) from an earlier origin. Before the present one it is 1."""
        gap = self.origin - origin
        if gap == 0:
            return self
        each = 20 + len(self.terms) * (1 + gcd_cost(gap * self._bits()))
        charge((gap + self.start() - origin) * each, _WHAT)
        terms: dict[tuple[Exact, int], Exact] = defaultdict(Exact)
        for rate, d, c in self.fractions():
            if rate == 0:
                continue
            # Vandermonde's identity: C(n - gap, d) = Σ C(n, e) C(-gap, d - e).
            for e in range(d + 1):
                ways = (-1) ** (d - e) * math.comb(gap + d - e - 1, d - e)
                terms[rate, e] += c * ways * rate ** (e - d - gap)
        # That rule holds from `start` on. Terms of rate 0 put the values before it right.
        rule = Tail.of_fractions(terms, origin)
        for index in range(origin, self.start()):
            value = 1 if index < self.origin else exactly(self.at, index)
            terms[ZERO, index - origin] = value - exactly(rule.at, index)
        return Tail.of_fractions(terms, origin)

    def every(self, step: int) -> Tail:
        """u(0), u(step), u(2 step), ..., from the first of those that is not before the origin."""
        origin = -(-self.origin // step)
        offset = origin * step - self.origin
        bits = step * self.scale.bit_length()
        terms: dict[tuple[Exact, int], Exact] = defaultdict(Exact)
        for rate, d, c in self.fractions():
            if rate == 0:
                if d >= offset and (d - offset) % step == 0:
                    terms[ZERO, (d - offset) // step] += c
                continue
            charge((d + 1) * (10 + 4 * power_cost(bits * (d + 1)) + gcd_cost(bits)), _WHAT)
            # By Newton's formula, C(offset + q step, d) = Σ C(q, e) Δ^e.
            deltas = differences([math.comb(offset + q * step, d) for q in range(d + 1)])
            for e, delta in enumerate(deltas):
                terms[rate**step, e] += c * delta * rate ** (offset - d + e * step)
        return Tail.of_fractions(terms, origin)

    def complement(self) -> Tail:
        """1 - u."""
        terms = {key: -weight for key, weight in self.terms.items()}
        constant = self.divisor + terms.pop((self.scale, 0), 0)  # the term of rate 1
        if constant:
            terms[self.scale, 0] = constant
        return Tail(terms, self.scale, self.divisor, self.origin)

    def times(self, other: Tail) -> Tail:
        """The product, value by value, of two sequences with one origin."""
        pairs = len(self.terms) * len(other.terms)
        terms_per_pair = 1 + min(self._degree(), other._degree()) / 2
        each = 0.6 + 2 * product_cost(self._bits(), other._bits())
        charge(pairs * terms_per_pair * each, _WHAT)
        term_bytes = 200 + (self._bits() + other._bits()) // 7
        terms: dict[tuple[int, int], int] = defaultdict(int)
        for (a, i), u in self.terms.items():
            reserve(2 * len(terms) * term_bytes, _WHAT)
            for (b, j), v in other.terms.items():
                # Two sets, by the size d of their union:
                # C(n, i) C(n, j) = Σ C(n, d) C(d, i) C(i, d - j).
                for d in range(max(i, j), i + j + 1):
                    ways = math.comb(d, i) * math.comb(i, d - j)
                    terms[a * b, d] += u * v * ways * a ** (d - i) * b ** (d - j)
        scale = self.scale * other.scale
        return Tail(_without_zeros(terms), scale, self.divisor * other.divisor, self.origin)

    def power(self, m: int) -> Tail:
        """u^m, for m >= 1."""
        # The result has at least this many rates, and its moments add a fraction for each.
        rates = m * (len(self.poles()) - 1) + 1
        afford(gcd_cost(rates * m * (self.scale - 1).bit_length() // 2), _WHAT)
        if len(self.terms) == 1 and m > 1:  # squaring pays only where the terms do not multiply
            half = self.power(m // 2)
            square = half.times(half)
            return square.times(self) if m % 2 else square
        result = self
        for done in range(1, m):
            afford((m - done) * len(result.terms) * len(self.terms) / 2, _WHAT)
            result = result.times(self)
        return result

    # The law whose P(X > n) is this sequence

    def moment(self, order: int) -> Number:
        """A raw moment. Large weights cancel, so it is worked with as many more bits."""
        lost = max(self._weight_bits() - self.divisor.bit_length(), 0)
        extra = lost if lost < _CANCELLING_BITS * len(self.terms) else 0
        return from_binomial_moments(
            order, self.origin, lambda j: with_extra_bits(extra, self._binomial_sum, j - 1)
        )

    @lazy
    def _by_base(self) -> dict[int, dict[int, int]]:
        groups: dict[int, dict[int, int]] = defaultdict(dict)
        for (base, d), weight in self.terms.items():
            groups[base][d] = weight
        return groups

    def _binomial_sum(self, j: int) -> Number:
        """Σ C(n, j) u(origin + n) over all n, which is E[C(X - origin, j + 1)]."""
        if precision() is None:
            # The denominator is about the lcm of the gaps. Small gaps share their primes, and
            # large ones hardly do.
            lcm_bits = min(len(self._by_base) * self.scale.bit_length() * 2 // 3, 2 * self.scale)
            afford(gcd_cost(lcm_bits * (j + 1)), "this exact moment")
        each = 2 + 2 * product_cost(self._bits(), self._bits())
        charge(len(self.terms) * (j + 1) * each, _WHAT)
        parts = [
            _sum_for_base(weights, base, self.scale - base, j)
            for base, weights in self._by_base.items()
        ]
        return total(parts) * reduced(self.scale, self.divisor)

    def pgf(self, z: Expression) -> Expression:
        """1 - (1 - z) Σ P(X > n) z^n, moved to the origin."""
        parts = (c * z**d / (1 - rate * z) ** (d + 1) for rate, d, c in self._sympy_fractions())
        return z**self.origin * (1 - (1 - z) * sympy.Add(*parts))

    def cdf_formula(self, n: Expression) -> Expression:
        """The values before `start` one by one, and then the rule."""
        y = n - self.origin
        terms = [(rate, d, c) for rate, d, c in self._sympy_fractions() if rate]
        rule = 1 - sympy.Add(*(c * sympy.binomial(y, d) * r ** (y - d) for r, d, c in terms))
        cases = []
        if self.origin:
            cases.append((0, n < self.origin))
        for index in range(self.origin, self.start()):
            cases.append((sympy.sympify(1 - exactly(self.at, index)), n <= index))
        return sympy.Piecewise(*cases, (rule, True))

    def _sympy_fractions(self) -> list[tuple[Expression, int, Expression]]:
        charge(500 * len(self.terms), "this formula")
        return [(sympy.sympify(rate), d, sympy.sympify(c)) for rate, d, c in self.fractions()]


def _without_zeros(terms: Mapping[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    return {key: weight for key, weight in terms.items() if weight}


def _sum_for_base(weights: Mapping[int, int], base: int, gap: int, j: int) -> Number:
    """Σ weight × C(n, j) C(n, d) base^(n - d) / scale^(n + 1), over each d and all n.

    `gap` is scale - base. As in `times`, C(n, j) C(n, d) = Σ C(n, d + i) C(d + i, i) C(d, j - i),
    and over all n, C(n, d + i) base^(n - d) / scale^(n + 1) sums to base^i / gap^(d + i + 1).
    """
    highest = max(weights) + j
    numerator = 0
    for d, weight in weights.items():
        for i in range(max(j - d, 0), j + 1):
            ways = math.comb(d + i, i) * math.comb(d, j - i)
            numerator += weight * ways * base**i * gap ** (highest - d - i)
    return ratio(numerator, gap ** (highest + 1))
