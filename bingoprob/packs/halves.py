"""The sums of a tilted table of `poisson.py`, on one side of the price.

The pools of the largest group are joined in two halves, and the tilt is taken out of each entry.
For each way to share the cards between them, one half is summed against the other's running totals.
Each other group has its own number of cards, so its worth only moves the price.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate, compress, pairwise, repeat
from operator import mul, sub
from typing import NamedTuple

from bingoprob.kernels.convolution import convolve
from bingoprob.numbers.bounds import (
    Number,
    between,
    rounded_down,
    up_to,
)
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.packs.columns import WHAT, Column, Columns
from bingoprob.packs.poisson import TiltedSet, rounded_up
from bingoprob.packs.tilts import Factor
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import as_float, product_cost

_CHANCES_PER_TABLE = 50  # about how many are asked of one table, for a moment
_PRODUCT_COST, _FILING_COST = 0.02, 0.5  # in a join, of a pair of entries and of an entry made
_ROW_COST, _LOOK_UP_COST = 5, 0.22  # of a row and of an entry, in the sum for one chance
_ADDING_COST = 0.05  # of an entry that needs no look-up


def untilting(per_point: Factor, worths: Iterable[int], bits: int) -> tuple[dict[int, int], Number]:
    """An integer for each worth, and a unit, whose product holds θ^-worth."""
    rising = sorted(set(worths), reverse=per_point.steps > 0)
    one = 1 << bits
    if not rising or per_point.steps == 0:
        return dict.fromkeys(rising, 1), ONE
    gaps = {before - after for before, after in pairwise(rising)}
    per_worth = abs(per_point.log) / math.log(2)  # in bits
    longest = bits + per_worth * abs(rising[-1] - rising[0])
    longest_step = bits + per_worth * max(map(abs, gaps), default=0)
    charge(len(rising) * (1 + 3 * product_cost(longest / 2, longest_step)), WHAT)
    reserve(len(rising) * longest / 8, WHAT)
    steps = {}
    for gap in gaps:
        step = per_point.power(gap)
        steps[gap] = rounded_down(step, bits), rounded_up(step, bits)
    low = high = one
    factors, slack = {rising[0]: one}, 0
    for before, after in pairwise(rising):
        least, most = steps[before - after]
        low, high = low * least >> bits, -(-high * most >> bits)
        factors[after] = low
        slack = max(slack, ((high - low) << bits) // low + 1)
    return factors, per_point.power(-rising[0]) * between(one, one + slack, one * one)


class Row(NamedTuple):
    """The entries for one number of cards, by rising excess. All share one more `factor`."""

    excesses: list[int]
    weights: list[int]
    factor: int


class Half:
    """Some pools' table by rows, in which weight × factor × `unit` holds Q × θ^-worth."""

    def __init__(self, columns: Columns, per_point: Factor) -> None:
        bits, self.earn = columns.bits, columns.earn
        self.kept = Exact(columns.total(), 1 << bits)
        excesses = list(columns.by_excess)
        by_excess, excess_unit = untilting(per_point, excesses, bits)
        by_cards, cards_unit = untilting(per_point, (self.earn * n for n in columns.span), bits)
        self.unit = excess_unit * cards_unit * Exact(1, 1 << bits)
        factors = [by_excess[excess] for excess in excesses]
        self.bits = bits + max(factors, default=0).bit_length()
        self.bytes = columns.size * (50 + self.bits // 7)
        charge(columns.size * (0.1 + 2 * product_cost(bits, self.bits - bits)), WHAT)
        reserve(2 * self.bytes, WHAT)
        self.rows = {}
        for cards, row in columns.rows():
            weights = list(map(mul, filter(None, row), compress(factors, row)))
            if weights:
                factor = by_cards[self.earn * cards]
                self.rows[cards] = Row(list(compress(excesses, row)), weights, factor)

    def accumulate(self, from_the_greatest: bool) -> None:
        """Make each row's weights running totals: entry i is of those from i on, or before i."""
        for _, weights, _ in self.rows.values():
            if from_the_greatest:
                weights[:] = reversed(list(accumulate(reversed(weights), initial=0)))
            else:
                weights[:] = list(accumulate(weights, initial=0))

    def by_worth(self, cards: int) -> dict[int, int]:
        excesses, weights, factor = self.rows.get(cards, Row([], [], 0))
        charge(len(weights) * (0.2 + product_cost(self.bits, factor.bit_length())), WHAT)
        return {x + self.earn * cards: weight * factor for x, weight in zip(excesses, weights)}


def _against(row: Row, totals: Row, needed: int, look_up_cost: float) -> int:
    """Σ weight × the running total at the excess that is still needed, over a row's entries.

    Rare cards spread a row far wider than the totals. So most of its entries fall short with any
    of those, or suffice with any, and only the ones between are looked up.
    """
    excesses, weights, _ = row
    start = bisect_left(excesses, needed - totals.excesses[-1])
    stop = bisect_left(excesses, needed - totals.excesses[0])
    short = weights[:start] if totals.weights[-1] else []
    enough = weights[stop:] if totals.weights[0] else []
    charge((stop - start) * look_up_cost + (len(short) + len(enough)) * _ADDING_COST, WHAT)
    rests = map(sub, repeat(needed), excesses[start:stop])
    places = map(bisect_left, repeat(totals.excesses), rests)
    looked_up: int = sum(map(mul, weights[start:stop], map(totals.weights.__getitem__, places)))
    return sum(short) * totals.weights[-1] + looked_up + sum(enough) * totals.weights[0]


def _joined(tables: Sequence[Columns], bits: int) -> Columns:
    if not tables:
        return Columns(0, {0: Column(0, [1 << bits])}, bits)
    return reduce(Columns.plus, tables)


class _Joining(NamedTuple):
    """Rough figures for joining some tables. They only choose the halves."""

    work: float
    entries: float
    rows: float
    width: float  # of a row, in excess

    @classmethod
    def of(cls, tables: Sequence[Columns]) -> _Joining:
        products, entries, rows, excesses, unit = 0.0, 1.0, 1.0, 0.0, 0
        for i, table in enumerate(tables):
            own, apart = list(table.by_excess) or [0], table.earn - tables[0].earn
            unit = math.gcd(unit, apart, *(excess - own[0] for excess in own))
            # Independent spreads add in squares.
            rows = math.hypot(rows, len(table.span))
            excesses = math.hypot(excesses, own[-1] - own[0], apart * len(table.span))
            if i > 0:
                products += entries * table.size
            entries = min(entries * table.size, rows * (excesses / (unit or 1) + 1))
        return cls(products * _PRODUCT_COST + entries * _FILING_COST, entries, rows, excesses + 1)


def _first_half(tables: Sequence[Columns], other_worths: float) -> int:
    """How many of a group's pools are best joined in the half that has running totals."""

    def work(pools: int) -> float:
        first, second = _Joining.of(tables[:pools]), _Joining.of(tables[pools:])
        looked_up = min(first.width / second.width, 1)
        each = _ADDING_COST / 2 + looked_up * _LOOK_UP_COST
        one_sum = second.rows * _ROW_COST + second.entries * each
        return first.work + second.work + _CHANCES_PER_TABLE * other_worths * one_sum

    return min(range(1, len(tables) + 1), key=work)


class TiltedTable:
    """The entries of Q that show, for every number of cards near those of the tilt."""

    def __init__(self, tilted: TiltedSet) -> None:
        self._tilted = tilted
        bits, per_point = tilted.bits, tilted.tilt.per_point
        groups = [[pool.columns() for pool in pools] for pools in tilted.pools]
        self._main = main = max(range(len(groups)), key=lambda i: _Joining.of(groups[i]))
        others = {i: _joined(tables, bits) for i, tables in enumerate(groups) if i != main}
        worths = math.prod(len(table.by_excess) for table in others.values())
        split = _first_half(groups[main], as_float(worths))
        self._totals = Half(_joined(groups[main][:split], bits), per_point)
        self._totals.accumulate(from_the_greatest=tilted.pays)
        self._summed = Half(_joined(groups[main][split:], bits), per_point)
        self._others = {i: Half(table, per_point) for i, table in others.items()}
        every = [self._totals, self._summed, *self._others.values()]
        self._unit = reduce(mul, (half.unit for half in every))
        self._lost = ONE - math.prod(half.kept for half in every)

    def _weight(self, cards: int, price: int) -> int:
        """Of so many cards in the main group, whose worth is on our side of a price."""
        totals, summed = self._totals, self._summed
        each = _LOOK_UP_COST + product_cost(totals.bits, summed.bits)
        found = 0
        for own, row in summed.rows.items():
            other = totals.rows.get(cards - own)
            if other is None:
                continue
            factors = row.factor.bit_length(), other.factor.bit_length() + totals.bits + summed.bits
            charge(_ROW_COST + product_cost(*factors), WHAT)
            needed = price - summed.earn * own - totals.earn * (cards - own)
            found += _against(row, other, needed, each) * row.factor * other.factor
        return found

    def chance(self, packs: int) -> Number:
        """That every kind which is not for sale is drawn, and the worth is on the tilt's side."""
        tilted = self._tilted
        groups, price = tilted.cards.groups, tilted.cards.price
        by_worth = {0: 1}
        for i, half in self._others.items():
            own = half.by_worth(packs * groups[i].count)
            by_worth = convolve(by_worth, own, max(by_worth, default=0) + max(own, default=0) + 1)
        cards = packs * groups[self._main].count
        weights = ((weight, price - worth) for worth, weight in by_worth.items() if weight)
        found = sum(weight * self._weight(cards, left) for weight, left in weights)
        weighed = self._unit * found + up_to(self._lost * tilted.at_the_price)
        chance: Number = tilted.scale(packs) * weighed
        return chance
