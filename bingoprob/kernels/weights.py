"""Weights: a table of chances in integers, exact or rounded down, and the sum of two such tables.

The invariant: every weight is at or below the truth. The true chances total 1, so whatever a table
lacks of 1, its loss, bounds the error of any sum of its entries. So a rounded table needs no count
of its roundings, and an exact table is just one that has lost nothing. Sums and products of such
weights, rounded down, keep the invariant; a difference would not.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, compress
from operator import mul, ne

from bingoprob.kernels.convolution import convolve
from bingoprob.numbers.bounds import SHORT, Number, between, ratio, rounded_down, working_bits
from bingoprob.numbers.exact import Exact, reduced
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import gcd_cost, product_cost
from bingoprob.runtime.options import precision
from bingoprob.stored import Stored

GUARD = 40  # the bits beyond the precision that a rounded table keeps, for 10^12 roundings

_CLEAR_BITS = 12  # a chance this far above the loss has 3 sure digits, enough to be of use
_FEW_STEPS = 3  # the product of so few distinct steps is a short `base`
_WHAT = "a table of this many chances"


def rounded_bits() -> int:
    """A rounded table's weights are out of 2 to this power."""
    return working_bits() + GUARD


def over_one_denominator(chances: Sequence[Fraction | int]) -> tuple[int, list[int]]:
    """The least common denominator, and each numerator over it."""
    common = 1
    for chance in chances:
        if common.bit_length() > SHORT:
            charge(4 * product_cost(common.bit_length(), chance.denominator.bit_length()), _WHAT)
            reserve(len(chances) * common.bit_length() // 4, _WHAT)
        common = math.lcm(common, chance.denominator)
    return common, [chance.numerator * (common // chance.denominator) for chance in chances]


@dataclass(frozen=True)
class Weights(Stored):
    """The chance of the first i values is running[i] / denominators[i].

    Each denominator divides the next, so the early chances of a long wait stay short. In a rounded
    table they are all the same. Each of their primes divides `base`, if that is not 0.
    """

    values: tuple[int, ...]
    running: tuple[int, ...]
    denominators: tuple[int, ...]
    base: int = 0

    @classmethod
    def of(cls, weights: Iterable[tuple[int, int]], denominator: int = 0) -> Weights:
        """From pairs of value and weight, by rising value. With no denominator, their total is."""
        kept = [(n, weight) for n, weight in weights if weight]
        running = tuple(accumulate([weight for _, weight in kept], initial=0))
        if denominator == 0:
            denominator = running[-1]
        return cls(tuple([n for n, _ in kept]), running, (denominator,) * len(running))

    @classmethod
    def of_chances(cls, chances: Mapping[int, Number]) -> Weights:
        """From chances that total 1; exact ones may instead be relative."""
        pairs = sorted(chances.items())
        exact = {n: chance for n, chance in pairs if isinstance(chance, Exact)}
        if len(exact) == len(pairs):
            _, numerators = over_one_denominator(list(exact.values()))
            return cls.of(zip(exact, numerators))
        bits = rounded_bits()
        return cls.of(((n, max(rounded_down(chance, bits), 0)) for n, chance in pairs), 1 << bits)

    @classmethod
    def of_running(cls, running: Sequence[int], steps: Sequence[int]) -> Weights:
        """From P(X <= n) × steps[0] × ... × steps[n], for n = 0, 1, ..."""
        without_a_rise = map(mul, [0, *running], steps)
        possible = list(map(ne, running, without_a_rise))
        distinct = set(steps)
        return cls(
            values=tuple(compress(range(len(running)), possible)),
            running=(0, *compress(running, possible)),
            denominators=(1, *compress(accumulate(steps, mul), possible)),
            base=math.prod(distinct) if len(distinct) <= _FEW_STEPS else 0,
        )

    # Chances

    def _loss(self) -> int:
        """What the table lacks of 1, out of the last denominator."""
        return self.denominators[-1] - self.running[-1]

    def _weight(self, i: int) -> int:
        """The weight of values[i - 1], out of denominators[i]."""
        before, now = self.denominators[i - 1], self.denominators[i]
        if before is now:  # spares a long division
            return self.running[i] - self.running[i - 1]
        return self.running[i] - self.running[i - 1] * (now // before)

    def _chance(self, weight: int, denominator: int) -> Number:
        """The chance of some values, from the sum of their weights."""
        if self.running[-1] == self.denominators[-1]:
            return ratio(weight, denominator, self.base)
        return between(weight, weight + self._loss(), self.denominators[-1])

    def cdf(self, n: int) -> Number:
        i = bisect_right(self.values, n)
        if precision() is None:  # the commonest look-up of all, so it skips two calls
            return reduced(self.running[i], self.denominators[i], self.base)
        return self._chance(self.running[i], self.denominators[i])

    def sf(self, n: int) -> Number:
        i = bisect_right(self.values, n)
        if self._loss():
            return self._chance(self.running[-1] - self.running[i], self.denominators[-1])
        return self._chance(self.denominators[i] - self.running[i], self.denominators[i])

    def pmf(self, n: int) -> Number:
        i = bisect_right(self.values, n)
        listed = i > 0 and self.values[i - 1] == n
        return self._chance(self._weight(i) if listed else 0, self.denominators[i])

    def holds(self, n: int) -> bool:
        """Whether n has any weight."""
        i = bisect_right(self.values, n)
        return i > 0 and self.values[i - 1] == n

    def is_clear_above(self, n: int) -> bool:
        """Whether a rounded table's weight above n is far more than its loss."""
        above = self.running[-1] - self.running[bisect_right(self.values, n)]
        return above >> _CLEAR_BITS > self._loss()

    def moment(self, order: int, farthest: int) -> Number:
        """E[X^order], where no value is further than `farthest` from 0; so neither is the loss."""
        denominator = self.denominators[-1]
        size = order * farthest.bit_length()
        each = product_cost(size, size) + 3 * product_cost(size, denominator.bit_length())
        charge(len(self.values) * each, "a moment of this order")
        found = 0  # out of denominators[i]
        for i, n in enumerate(self.values, 1):
            step = self.denominators[i] // self.denominators[i - 1]
            found = found * step + n**order * self._weight(i)
        error = self._loss() * farthest**order
        if error:
            return between(found - error, found + error, denominator)
        return ratio(found, denominator, self.base)

    def items(self, denominator: int = 0) -> Iterator[tuple[int, int]]:
        """Each value with its weight out of the last denominator, or rounded down to another."""
        last = self.denominators[-1]
        if denominator == 0:
            denominator = last
        each = 0.3
        if self.denominators[0] != denominator:
            each += 3 * product_cost(last.bit_length() // 2, denominator.bit_length())
        charge(len(self.values) * each, _WHAT)
        for i, n in enumerate(self.values, 1):
            if self.denominators[i] == denominator:
                yield n, self._weight(i)
            else:
                yield n, self._weight(i) * denominator // self.denominators[i]

    # New tables from old

    def scaled(self, factor: int, shift: int) -> Weights:
        """The table of factor × X + shift, for a factor above 0."""
        values = tuple([factor * n + shift for n in self.values])
        return Weights(values, self.running, self.denominators, self.base)

    def negated(self) -> Weights:
        """The table of -X. No later values may be lumped together in this one."""
        pairs = [(-n, weight) for n, weight in self.items()]
        return replace(Weights.of(reversed(pairs), self.denominators[-1]), base=self.base)

    def plus(self, other: Weights, cap: int) -> Weights:
        """The table of min(X + Y, cap), for independent X and Y that are never negative."""
        if precision() is None:
            sums = _capped_sums(dict(self.items()), dict(other.items()), cap)
            # Unreduced, the denominator would double in length at each step.
            charge(len(sums) * gcd_cost(self.denominators[-1].bit_length()), _WHAT)
            common = math.gcd(*reversed(sums.values()))
            return Weights.of((n, weight // common) for n, weight in sorted(sums.items()))
        bits = rounded_bits()
        one = 1 << bits
        sums = _capped_sums(dict(self.items(one)), dict(other.items(one)), cap)
        return Weights.of(((n, weight >> bits) for n, weight in sorted(sums.items())), one)

    def times(self, copies: int, cap: int) -> Weights:
        """The same for the sum of independent copies, by repeated squaring."""
        if precision() is None:
            reserve(copies * (self.denominators[-1] - 1).bit_length(), _WHAT)
        result = self
        for digit in f"{copies:b}"[1:]:
            result = result.plus(result, cap)
            if digit == "1":
                result = result.plus(self, cap)
        return result


def _capped_sums(left: dict[int, int], right: dict[int, int], cap: int) -> dict[int, int]:
    """The weights of min(x + y, cap). The cap's is exactly the sum of the products left out."""
    sums = convolve(left, right, cap)
    sums[cap] = sum(left.values()) * sum(right.values()) - sum(sums.values())
    return sums
