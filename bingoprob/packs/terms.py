"""The terms of the inclusion and exclusion in `slots.py`, of which there may be millions.

A term leaves out some kinds of each rarity. Its `sets` is the signed count of the ways to do that,
and its `base` is the weight of the packs that have none of those kinds.

The rarities are taken in two halves, and one half's choices are sorted by size. So each choice of
the other half meets a first stretch of them, and that row of terms is worked as whole lists.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from operator import mul
from typing import NamedTuple

from bingoprob.kernels.binomials import binomial_row
from bingoprob.numbers.bounds import Number, between, working_bits
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.costs import product_cost

_CHOICE_COST, _CHOICE_BYTES = 2.5, 300  # of one half's choice, or of starting a row
_FILING_COST, _TERM_BYTES = 0.4, 200  # of a term that is kept by its base
_QUOTIENT_PRODUCTS = 3  # one term of one tail sum takes as long as so many products
WHAT = "inclusion and exclusion over this many rarities"


class SlotWeights(NamedTuple):
    """So many alike slots: a slot's whole weight, and that of one kind of each rarity."""

    slots: int
    whole: int
    each: list[int]


class _Choice(NamedTuple):
    """Kinds of some rarities to leave out, with their weight in each sort of slot."""

    size: float
    sets: int
    weights: tuple[int, ...]


class Terms:
    """Those whose `sizes`, one for each rarity's number left out, add up to `least` or more."""

    def __init__(
        self, sorts: Sequence[SlotWeights], sizes: Sequence[Sequence[float]], least: float
    ) -> None:
        self._sorts, self._sizes, self._least = sorts, sizes, least
        self.scale = math.prod(whole**slots for slots, whole, _ in sorts)
        largest_first = sorted(range(len(sizes)), key=lambda rarity: -len(sizes[rarity]))
        self._inner = sorted(self._choices(largest_first[::2]), key=lambda choice: -choice.size)
        self._outer = self._choices(largest_first[1::2])
        shortfalls = [least - choice.size for choice in self._inner]
        self._lengths = [bisect_right(shortfalls, choice.size) for choice in self._outer]
        self.count = sum(self._lengths)

    def _choices(self, rarities: Sequence[int]) -> list[_Choice]:
        """Those that the other rarities may still bring up to the least size."""
        choices = [_Choice(0, 1, (0,) * len(self._sorts))]
        needed = self._least - sum(map(max, self._sizes))
        for rarity in rarities:
            sizes = self._sizes[rarity]
            needed += max(sizes)
            signed = [(-1) ** k * sets for k, sets in enumerate(binomial_row(len(sizes) - 1))]
            longer: list[_Choice] = []
            for size, sets, weights in choices:
                kept = [k for k, own in enumerate(sizes) if size + own >= needed]
                charge(len(sizes) / 20 + len(kept) * _CHOICE_COST, WHAT)
                reserve(len(longer) * _CHOICE_BYTES, WHAT)
                for k in kept:
                    more = tuple(w + k * sort.each[rarity] for w, sort in zip(weights, self._sorts))
                    longer.append(_Choice(size + sizes[k], sets * signed[k], more))
            choices = longer
        return choices

    def _rows(self, term_cost: float) -> Iterator[tuple[int, list[int], list[int]]]:
        """A factor of all the row's sets, then the rest of each, and the bases."""
        term_cost += self._base_cost()
        row_cost = _CHOICE_COST * (1 + len(self._sorts))
        afford(len(self._outer) * row_cost + self.count * term_cost, WHAT)
        sets = [choice.sets for choice in self._inner]
        by_sort = list(zip(*(choice.weights for choice in self._inner)))
        for outer, length in zip(self._outer, self._lengths):
            charge(row_cost + length * term_cost, WHAT)
            bases = [1] * length
            for (slots, whole, _), taken, weights in zip(self._sorts, outer.weights, by_sort):
                left = whole - taken
                if slots == 1:  # the usual case, in which a power would double the time
                    bases = [base * (left - weight) for base, weight in zip(bases, weights)]
                else:
                    bases = [base * (left - w) ** slots for base, w in zip(bases, weights)]
            yield outer.sets, sets[:length], bases

    def _base_cost(self) -> float:
        half = self.scale.bit_length() / 2
        return sum(min(sort.slots, 3) for sort in self._sorts) * product_cost(half, half)

    def by_base(self) -> dict[int, int]:
        """The sets of all the terms with each base."""
        terms: dict[int, int] = defaultdict(int)
        for factor, sets, bases in self._rows(_FILING_COST):
            reserve(len(terms) * _TERM_BYTES, WHAT)
            for base, own in zip(bases, sets):
                terms[base] += factor * own
        return terms

    # Sums over all the packs from some start on

    @lazy
    def _all_sets(self) -> int:
        """The total of the terms' sets without their signs, which is what may cancel."""
        running = list(accumulate((abs(choice.sets) for choice in self._inner), initial=0))
        return sum(abs(outer.sets) * running[n] for outer, n in zip(self._outer, self._lengths))

    def tail_sums(self, start: int, orders: int, slowest: Exact) -> list[Number]:
        """For each j below `orders`, Σ sets × a^(start + j) / (1 - a)^(j + 1).

        The sum is over a = base / scale, without the 1 of the term that leaves nothing out.
        No other a is over `slowest`.
        """
        bits = working_bits() + (self._all_sets * (2 * start + 1)).bit_length()
        sums = self.rounded_tail_sums(start, orders, slowest, bits)
        return [between(low, high, 1 << bits) for low, high in sums]

    def rounded_tail_sums(
        self, start: int, orders: int, slowest: Exact, bits: int
    ) -> list[tuple[int, int]]:
        """Integers on either side of each, out of 2^bits."""
        scale = self.scale
        products = start.bit_length() + start.bit_count()
        term_cost = products * product_cost(bits, bits)
        term_cost += orders * _QUOTIENT_PRODUCTS * product_cost(bits, scale.bit_length())
        found = [0] * orders
        for factor, sets, bases in self._rows(term_cost):
            gaps = [scale - base for base in bases]
            powers = _powers(bases, scale, start, bits)
            values = [power * scale // gap if gap else 0 for power, gap in zip(powers, gaps)]
            for j in range(orders):
                if j > 0:
                    values = [v * b // gap if gap else 0 for v, b, gap in zip(values, bases, gaps)]
                found[j] += factor * sum(map(mul, sets, values))
        sums = []
        lost = 2 * start  # by any one power; each quotient magnifies that, and rounds again
        for own in found:
            lost = math.ceil(lost / (1 - slowest)) + 1
            error = lost * self._all_sets
            sums.append((own - error, own + error))
        return sums


def _powers(bases: list[int], scale: int, exponent: int, bits: int) -> list[int]:
    """Each (base / scale)^exponent out of 2^bits, by repeated squaring.

    No factor is over 1, so a product loses what both had lost, and 1 more. That comes to under
    2 × exponent.
    """
    if exponent == 0:
        return [1 << bits] * len(bases)
    powers = rates = [(base << bits) // scale for base in bases]
    for digit in f"{exponent:b}"[1:]:
        powers = [power * power >> bits for power in powers]
        if digit == "1":
            powers = [power * rate >> bits for power, rate in zip(powers, rates)]
    return powers
