"""The joint law of a number of cards and their worth, in integers that are rounded down.

As in `Weights`, every weight is at or below the truth, so what a table lacks of 1 bounds the error
of any sum of its entries. A product too small to show is never formed, and is simply lost too.

Most cards of a half are spares of its commonest pool. So an entry is filed under its excess: its
worth, less what that many such spares would earn. A column has one excess, and runs over the
numbers of cards. Columns are few and long, and each is packed in one integer while they are added.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, repeat
from operator import rshift
from typing import NamedTuple

from bingoprob.kernels.convolution import convolve, pack, unpack
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import product_cost, sum_cost

Placing = tuple[int, int, int]  # for a column: more excess, more cards, and a weight to multiply by

_PLACING_COST = 1.2  # apart from its long arithmetic
_ENTRY_COST = 0.35  # of packing or unpacking one weight
WHAT = "a set of this many cards and rarities"


class Column(NamedTuple):
    """The weights of `first`, `first` + 1, ... cards."""

    first: int
    weights: list[int]

    @classmethod
    def rounded(cls, first: int, products: Sequence[int], bits: int) -> Column:
        """From weights that have `bits` too many, without the zeros at either end."""
        weights = list(map(rshift, products, repeat(bits)))
        shown = list(compress(range(len(weights)), weights))
        if not shown:
            return cls(0, [])
        return cls(first + shown[0], weights[shown[0] : shown[-1] + 1])

    @property
    def stop(self) -> int:
        return self.first + len(self.weights)

    def plus(self, other: Column, bits: int) -> Column:
        """The law of the sum of two independent numbers of cards."""
        length = len(self.weights) + len(other.weights)
        sums = convolve(dict(enumerate(self.weights)), dict(enumerate(other.weights)), length)
        return Column.rounded(self.first + other.first, [sums[i] for i in range(len(sums))], bits)

    def times(self, copies: int, bits: int) -> Column:
        """The same for independent copies, by repeated squaring."""
        result = Column(0, [1 << bits])
        for digit in f"{copies:b}":
            result = result.plus(result, bits)
            if digit == "1":
                result = result.plus(self, bits)
        return result


@dataclass(frozen=True)
class Columns:
    """Weights out of 2^bits, by excess. An entry's worth is its excess + `earn` × its cards."""

    earn: int
    by_excess: dict[int, Column]
    bits: int

    @classmethod
    def summed(
        cls, earn: int, parts: Sequence[tuple[int, Column, Sequence[Placing]]], bits: int
    ) -> Columns:
        """The sum of each column, which has an excess of its own, in each of its placings."""
        parts = [part for part in parts if part[1].weights and part[2]]
        if not parts:
            return cls(earn, {}, bits)
        reaches = {id(placings): placings for _, _, placings in parts}.values()
        shifts = [cards for placings in reaches for _, cards, _ in placings]
        first = min(column.first for _, column, _ in parts) + min(shifts)
        length = max(column.stop for _, column, _ in parts) + max(shifts) - first
        width = 2 * bits // 8 + 1  # in bytes. The products total at most 1, so no sum overflows.
        slot = 8 * width
        sums: dict[int, int] = {}
        for excess, column, placings in parts:
            windows = _Windows(column, bits, width)
            lengths = [windows[weight.bit_length()].length for _, _, weight in placings]
            shown = len(lengths) - lengths.count(0)
            adding = shown * (_PLACING_COST + sum_cost(length * slot))
            charge(len(placings) / 3 + adding + product_cost(sum(lengths) * slot, bits / 2), WHAT)
            for more, cards, weight in compress(placings, lengths):
                start, _, packed = windows[weight.bit_length()]
                placed = packed * weight << (start + cards - first) * slot
                sums[excess + more] = sums.get(excess + more, 0) + placed
                reserve(len(sums) * length * width, WHAT)
        columns, entries = {}, 0
        for excess in sorted(sums):
            packed = sums.pop(excess)
            empty = ((packed & -packed).bit_length() - 1) // slot
            filled = packed.bit_length() // slot + 1 - empty
            entries += filled
            charge(4 + 4 * sum_cost(length * slot) + filled * _ENTRY_COST, WHAT)
            reserve(entries * (40 + bits // 7), WHAT)
            products = unpack(packed >> empty * slot, width, filled)
            column = Column.rounded(first + empty, products, bits)
            if column.weights:
                columns[excess] = column
        return cls(earn, columns, bits)

    @property
    def size(self) -> int:
        return sum(len(column.weights) for column in self.by_excess.values())

    @property
    def span(self) -> range:
        """The numbers of cards."""
        columns = self.by_excess.values()
        first = min((column.first for column in columns), default=0)
        return range(first, max((column.stop for column in columns), default=0))

    def total(self) -> int:
        return sum(sum(column.weights) for column in self.by_excess.values())

    def plus(self, other: Columns) -> Columns:
        """The law of the cards of both, which are independent."""
        charge(other.size / 3, WHAT)
        placings = [
            (excess + (other.earn - self.earn) * cards, cards, weight)
            for excess, column in other.by_excess.items()
            for cards, weight in enumerate(column.weights, column.first)
        ]
        parts = [(excess, column, placings) for excess, column in self.by_excess.items()]
        return Columns.summed(self.earn, parts, self.bits)

    def rows(self) -> Iterator[tuple[int, Iterable[int]]]:
        """Each number of cards, with its weight in every column."""
        span = self.span
        charge(len(span) * len(self.by_excess) / 25, WHAT)
        padded = [
            [0] * (column.first - span.start) + column.weights + [0] * (span.stop - column.stop)
            for column in self.by_excess.values()
        ]
        return zip(span, zip(*padded))


class _Window(NamedTuple):
    first: int
    length: int
    packed: int


class _Windows(dict[int, _Window]):
    """By the bit length of a weight, the part of a column whose products with it may show."""

    def __init__(self, column: Column, bits: int, width: int) -> None:
        charge(5 + len(column.weights) * _ENTRY_COST, WHAT)
        self._first, self._bits, self._slot = column.first, bits, 8 * width
        self._packed = pack(column.weights, width)
        self._from_first = list(accumulate(column.weights, max))
        self._from_last = list(accumulate(reversed(column.weights), max))

    def __missing__(self, weight_bits: int) -> _Window:
        charge(2 + 3 * sum_cost(self._packed.bit_length()), WHAT)
        least = 1 << max(self._bits - weight_bits, 0)
        start = bisect_left(self._from_first, least)
        stop = len(self._from_last) - bisect_left(self._from_last, least)
        length = max(stop - start, 0) if weight_bits else 0
        packed = self._packed >> start * self._slot & (1 << length * self._slot) - 1
        window = self[weight_bits] = _Window(self._first + start, length, packed)
        return window
