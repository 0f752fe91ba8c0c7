"""The law of the amounts' sum, at a stop or after a fixed number of steps."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from bingoprob.distributions.finite import Finite
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape, Tabulated
from bingoprob.distributions.scaled import scale
from bingoprob.kernels.moments import check_order
from bingoprob.kernels.weights import Weights
from bingoprob.markov import absorption, graphs, plan
from bingoprob.markov.chain import Chain
from bingoprob.markov.laws import Steps
from bingoprob.markov.levels import Levels
from bingoprob.markov.moves import AMOUNTS, DENOMINATOR, TARGETS, WEIGHTS, Row
from bingoprob.markov.recurrences import recurrence
from bingoprob.numbers.bounds import Number, is_vague
from bingoprob.numbers.exact import ZERO
from bingoprob.numbers.proof import significant
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.options import precision

_FAR_STDS = 5  # a wait that has no memory is this far out once in 400 times
_ROUGH_DIGITS = 3
_WIDE_GAP = 32  # a larger amount may leave gaps that are worth stepping over


@dataclass(frozen=True)
class Total(Tabulated):
    """No amount is negative, and each state can stop at no further cost. See `total_law`."""

    chain: Chain

    def _shape(self) -> Shape:
        widest = max(max(row[AMOUNTS]) for row in self.chain.rows if row)
        return Shape(0, self.chain.greatest_total, guide=self, sparse=widest > _WIDE_GAP)

    @lazy
    def _levels(self) -> Levels:
        return Levels(self.chain)

    def _possible_totals(self, last: int) -> list[int]:
        """At least those up to the first that is `last` or more, which is within the support."""
        known = self._cache("possible", 1)
        totals: list[int] = known.get(0) or [0]
        if totals[-1] < last:
            reach = max(last, totals[-1] + self._growth(totals[-1]))
            plan.afford_levels(self._levels.chain, reach, "possible")
            totals = known.put(0, self._levels.possible(reach))
        return totals

    def _next_possible(self, n: int) -> int:
        totals = self._possible_totals(n)
        return totals[bisect_left(totals, n)]

    def possible(self, n: int) -> bool:
        return self.within(n) and self._next_possible(n) == n

    def onward(self, first: int) -> Iterable[int]:
        if self.shape.sparse:
            return self._possible_from(max(first, 0))
        return super().onward(first)

    def _possible_from(self, n: int) -> Iterator[int]:
        while self.within(n):
            n = self._next_possible(n)
            yield n
            n += 1

    def values(self, last: int | None = None) -> Sequence[int]:
        if not self.shape.sparse:
            return super().values(last)
        end = min(n for n in (self.support[1], last) if n is not None)
        totals = self._possible_totals(end)
        return totals[: bisect_right(totals, end)]

    def _table(self, last: int) -> Weights:
        if precision() is None:
            plan.afford_levels(self._levels.chain, last, "exact")
            return self._levels.exact(last)
        if plan.may_pass_the_limit(last):
            plan.afford_levels(self._levels.chain, min(last, self._far_tail), "rounded")
        return self._levels.rounded(last)

    @lazy
    def _far_tail(self) -> int:
        """Past here the totals do not count towards their limit, as a rounded pass may end soon."""
        mean = significant(lambda: self.moment(1), _ROUGH_DIGITS)
        std = significant(self.variance, _ROUGH_DIGITS, root=True)
        return int(mean) + _FAR_STDS * int(std)

    def _pmf(self, n: int) -> Number:
        # Bounds cannot tell an impossible value from a very unlikely one.
        chance = super()._pmf(n)
        return ZERO if is_vague(chance) and not self.possible(n) else chance

    def _moment(self, order: int) -> Number:
        check_order(order)
        return absorption.moment(self.chain, order)

    def _generating(self) -> RationalFunction:
        return self._fitted(*recurrence(self.chain))


def total_law(chain: Chain) -> Law:
    """For a chain that is sure to stop, with no negative amount on a cycle.

    Each amount is replaced by what the move adds to the least total that can still be had. That is
    never negative, and the changes along any run cancel but for the least total from the start.
    This is the reweighting of Johnson, "Efficient algorithms for shortest paths in sparse
    networks", J. ACM 24 (1977).
    """
    amounts = _amounts(chain)
    if (each := min(amounts, default=0)) > 0 and each == max(amounts):
        return scale(Steps(_divided(chain, each)), each)
    least = chain.least_totals()
    graphs.charge_states(len(chain.rows))

    def added(state: int, row: Row) -> list[int]:
        return [a + least[j] - least[state] for j, a in zip(row[TARGETS], row[AMOUNTS])]

    unit = 0  # it is found first, so that long amounts are copied only once
    for state, row in enumerate(chain.rows):
        if row and unit != 1:
            unit = math.gcd(unit, *added(state, row))
    if unit == 0:
        return Finite.certain(least[0])
    shared: dict[Hashable, tuple[int, ...]] = {}

    def reweighted(state: int, row: Row) -> Row:
        own = tuple([amount // unit for amount in added(state, row)])
        key = own, max(own).bit_length()  # the length tells powers of 2 apart, as hashes do not
        return row[DENOMINATOR], row[TARGETS], row[WEIGHTS], shared.setdefault(key, own)

    return scale(Total(chain.with_amounts(reweighted)), unit, least[0])


def _shared_amounts(chain: Chain) -> dict[int, tuple[int, ...]]:
    """The rows' tuples of amounts by identity, since long amounts are slow to hash and compare."""
    return {id(row[AMOUNTS]): row[AMOUNTS] for row in chain.rows if row}


def _amounts(chain: Chain) -> list[int]:
    return [amount for amounts in _shared_amounts(chain).values() for amount in amounts]


def _divided(chain: Chain, unit: int) -> Chain:
    if unit == 1:
        return chain
    divided = {key: tuple([a // unit for a in own]) for key, own in _shared_amounts(chain).items()}
    return chain.with_amounts(
        lambda _, row: (row[DENOMINATOR], row[TARGETS], row[WEIGHTS], divided[id(row[AMOUNTS])])
    )


def unrolled(chain: Chain, steps: int) -> Chain:
    """The chain that also stops after this many steps: it has a copy of a state for each step."""
    if chain.cyclic_components:
        plan.afford_unrolling(steps)
    rows: list[Row | None] = []
    layer, moves = [0], 0
    for _ in range(steps):
        first = len(rows) + len(layer)  # the number of the next layer's first state
        numbers: dict[int, int] = {}
        for state in layer:
            row = chain.rows[state]
            if row:
                targets = [numbers.setdefault(j, first + len(numbers)) for j in row[TARGETS]]
                row = row[DENOMINATOR], tuple(targets), row[WEIGHTS], row[AMOUNTS]
                moves += len(targets)
            rows.append(row)
        plan.charge_unrolling(len(layer), len(rows), moves)
        layer = list(numbers)
        if not layer:
            break
    return Chain((*rows, *[None] * len(layer)))
