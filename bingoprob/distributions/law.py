"""Law: what every kind of distribution computes, as a rational or as bounds.

A law is over the integers. Its chances and moments are worked out at the present `precision()`:
they are exact if that is None, and may otherwise be bounds. The public methods handle the ends of
the support and keep results; a kind of law fills in the ones with an underscore. Its formulas are
in `symbolic/laws.py`.

A law may have no greatest value, no least, or neither. Every model has a least value, and so do the
laws that have a `table`, `values` or a `tail`. The others come of negating an infinite law.
"""

from __future__ import annotations

import heapq
import math
from abc import abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby, pairwise, takewhile

from bingoprob.distributions.generating import RationalFunction
from bingoprob.kernels.polynomials import Polynomial, W, multiply_all
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import GUARD, Weights
from bingoprob.numbers.bounds import (
    Bounds,
    Number,
    exactly,
    is_vague,
    magnitude,
    offset_magnitude,
    power,
    total,
    up_to,
)
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.numbers.proof import sign
from bingoprob.reading.arguments import LARGEST_COUNT
from bingoprob.runtime.budget import afford, charge, refuse
from bingoprob.runtime.caching import Caching, cached, lazy, precision_key
from bingoprob.runtime.options import at_precision, precision, with_extra_bits
from bingoprob.stored import Stored
from bingoprob.symbolic.expressions import Expression
from bingoprob.symbolic.laws import HasFormulas

Support = tuple[int | None, int | None]  # None stands for no such end
Parts = tuple[tuple["Law", int], ...]  # each law with its number of copies
ClosedForm = Callable[[Expression], Expression]

VALUE_COST = 12  # the work of any one value, apart from its arithmetic
_KEPT_BYTES = 30_000_000  # of each kind of result, for one law
_ENTRY_BYTES = 700  # of a kept number and its key, apart from its digits
_KEPT_TABLES = 12  # one for each precision that a proof may try
_HIGHER = 8  # the rest of a moment is bounded through one of this many times its order
_SPARE_BITS = 16  # a precision has this many more bits than its digits need


def _footprint(value: Number) -> int:
    """About its bytes. It holds two long integers, at 7.5 bits to the byte."""
    bits = value.bits if isinstance(value, Bounds) else value.denominator.bit_length()
    return _ENTRY_BYTES + bits // 3


remembered = cached(_KEPT_BYTES, by_precision=True, size=_footprint)


@dataclass(frozen=True)
class Shape:
    """What is known of a law without working out a chance. Claim only what is proven."""

    least: int | None
    greatest: int | None
    gapless: bool = False  # every integer between the ends is possible
    log_concave: bool = False  # the pmf rises and then falls
    long_tailed: bool = False  # most of a finite support is too unlikely to be worth a row
    listed: tuple[int, ...] | None = None  # the possible values, in order
    guide: Law | None = None  # a law whose mean is cheap, and a good start for a search
    stride: int = 1  # any two values differ by a multiple of this
    sparse: bool = False  # far fewer values are possible than the stride allows
    sources: tuple[Law, ...] = ()  # laws whose possible values, between the ends, are this one's
    clustered: bool = False  # the likely values lie in a few clusters, with minute chances between
    anchor: int = 0  # where there is no least value, the strides run from here

    @classmethod
    def of(cls, values: Iterable[int]) -> Shape:
        """From all the possible values."""
        listed = tuple(sorted(set(values)))
        least, greatest = listed[0], listed[-1]
        return cls(least, greatest, gapless=greatest - least < len(listed), listed=listed)

    @property
    def start(self) -> float:
        """The least value, or minus infinity."""
        return -math.inf if self.least is None else self.least

    @property
    def origin(self) -> int:
        """A point from which every value is a whole number of strides."""
        return self.anchor if self.least is None else self.least

    @property
    def end(self) -> float:
        """The greatest value, or infinity."""
        return math.inf if self.greatest is None else self.greatest

    def among(self, laws: Sequence[Law]) -> Shape:
        """This shape, where a value between the ends is possible if it is so in any of the laws."""
        shapes = [law.shape for law in laws]
        own = replace(self, clustered=any(shape.clustered for shape in shapes))
        lists = [shape.listed for shape in shapes if shape.listed]
        if len(lists) == len(shapes):
            values = Shape.of(n for n in set().union(*lists) if self.start <= n <= self.end)
            return replace(own, gapless=values.gapless, listed=values.listed)
        if self.gapless:
            return replace(own, sparse=False, sources=())
        sparse = any(shape.sparse or shape.stride > 1 or shape.listed for shape in shapes)
        return replace(own, sparse=sparse, sources=tuple(laws))


class Law(Stored, Caching, HasFormulas):
    """A distribution over the integers.

    A kind gives `_shape` and `_sf`, and for an infinite support `_tail` or `_generating`. It may
    also give a quicker `_pmf`, `_moment` or `_table`, and shorter formulas.
    """

    # Which values are possible

    @abstractmethod
    def _shape(self) -> Shape: ...

    @lazy
    def shape(self) -> Shape:
        return self._shape()

    @lazy
    def support(self) -> Support:
        return self.shape.least, self.shape.greatest

    @lazy
    def least(self) -> int:
        """The least value, of a law that has one."""
        assert self.shape.least is not None
        return self.shape.least

    def _negated(self) -> Law:
        """The law of -X, in the same kind. Only a kind that may have no least value gives it."""
        raise NotImplementedError

    def within(self, n: int) -> bool:
        """Whether n is between the ends of the support."""
        least, greatest = self.support
        return (least is None or least <= n) and (greatest is None or n <= greatest)

    def possible(self, n: int) -> bool:
        """Whether P(X = n) is above 0."""
        shape = self.shape
        if shape.listed:
            return shape.listed[bisect_right(shape.listed, n) - 1] == n
        if not self.within(n):
            return False
        if shape.sources:
            return any(law.possible(n) for law in shape.sources)
        return shape.gapless or sign(lambda: self.pmf(n)) > 0

    def onward(self, first: int) -> Iterable[int]:
        """The integers from `first` on that may be possible, in order."""
        shape = self.shape
        if shape.least is not None:
            first = max(first, shape.least)
        if shape.listed:
            return shape.listed[bisect_left(shape.listed, first) :]
        if shape.sources:
            merged = heapq.merge(*(law.onward(first) for law in shape.sources))
            return takewhile(self.within, (n for n, _ in groupby(merged)))
        first += (shape.origin - first) % shape.stride
        return takewhile(self.within, count(first, shape.stride))

    def values(self, last: int | None = None) -> Sequence[int]:
        """The same from the least, up to the greatest or to `last`."""
        end = min(n for n in (self.shape.greatest, last) if n is not None)
        return self.between(self.least, end)

    def between(self, first: int, last: int) -> Sequence[int]:
        """The same from `first` to `last`, which are not past the ends."""
        shape, what = self.shape, "a sum over this whole support"
        if shape.listed:
            return shape.listed[bisect_left(shape.listed, first) : bisect_right(shape.listed, last)]
        if shape.sparse:
            found = []
            for n in takewhile(lambda n: n <= last, self.onward(first)):
                charge(VALUE_COST, what)
                found.append(n)
            return found
        afford((last - first) // shape.stride * VALUE_COST, what)
        return range(first + (shape.origin - first) % shape.stride, last + 1, shape.stride)

    def likely_values(self, tail: Exact) -> Sequence[int] | None:
        """Values that hold all but `tail` of the chance, if they are not simply the least ones."""
        return None

    # Chances

    @abstractmethod
    def _sf(self, n: int) -> Number:
        """P(X > n), for least <= n < greatest."""

    def sf(self, n: int) -> Number:
        least, greatest = self.support
        if least is not None and n < least:
            return ONE
        if greatest is not None and n >= greatest:
            return ZERO
        if (least is None or greatest is None) and abs(n - self.shape.origin) > LARGEST_COUNT:
            refuse("a value this far into an infinite tail", "digits", LARGEST_COUNT)
        charge(VALUE_COST, "this query")
        # Not `remembered`, whose two further calls would lessen how deeply laws can be nested.
        known = self._cache("sf", _KEPT_BYTES)
        key = n, precision_key()
        chance: Number | None = known.get(key)
        if chance is None:
            chance = self._sf(n)
            known.put(key, chance, _footprint(chance))
        return chance

    def cdf(self, n: int) -> Number:
        return 1 - self.sf(n)

    def pmf(self, n: int) -> Number:
        if self.support == (n, n):
            return ONE
        if not self.within(n):
            return ZERO
        return self._pmf(n)

    def _pmf(self, n: int) -> Number:
        return self.sf(n - 1) - self.sf(n)

    def table(self, last: int) -> Weights:
        """The chances of the values up to `last`, at least; all later ones may lie just past it."""
        least, greatest = self.least, self.shape.greatest
        tables = self._cache("tables", _KEPT_TABLES)
        known: tuple[int, Weights] | None = tables.get(precision_key())
        if known is not None:
            reach, table = known
            if last <= reach or reach == greatest:
                return table
            last = max(last, reach + self._growth(reach - least))
        if greatest is not None:
            last = min(last, greatest)
        table = self._table(last)
        tables.put(precision_key(), (last, table))
        return table

    def _growth(self, length: int) -> int:
        """A table that proves too short grows by half, so that few are made."""
        return length // 2

    def _table(self, last: int) -> Weights:
        chances = {n: with_extra_bits(GUARD, self.pmf, n) for n in reversed(self.values(last))}
        chances[last + 1] = with_extra_bits(GUARD, self.sf, last)
        return Weights.of_chances(chances)

    # Moments

    @remembered
    def moment(self, order: int) -> Number:
        if not order:
            return ONE
        # An order whose powers are out of reach is refused here. An infinite support has a 2.
        farthest = max(2 if end is None else abs(end) for end in self.support)
        exactly(power, Exact(farthest), order)
        if self.shape.start == self.shape.end:
            return Exact(self.least**order)
        return self._moment(order)

    def variance(self) -> Number:
        mean = self.moment(1)
        return self.moment(2) - mean * mean

    def _moment(self, order: int) -> Number:
        """The tail sum: least^order + Σ (next^order - n^order) P(X > n), over the values n."""
        least, greatest = self.least, self.shape.greatest
        bits = precision()
        if bits is not None:
            return total(_enclosed_terms(self, order, bits)) + Exact(least**order)
        if greatest is not None:
            terms = [self.sf(n) * (m**order - n**order) for n, m in pairwise(self.values())]
            return total(terms) + Exact(least**order)
        if self.tail:
            return self.tail.moment(order)
        return self.generating.moment(order)

    def _rest(self, order: int, n: int) -> Number:
        """An upper bound on E[X^order; X > n], for an n >= 0."""
        greatest = self.support[1]
        if greatest is not None:
            bound: Number = self.sf(n) * greatest**order
            return bound
        # x <= t + x^h / t^(h - 1) for any t > 0. This power of 2 about balances the two terms.
        beyond, high = self.sf(n), self._high_moment(_HIGHER * order)
        shift = int(magnitude(high) - magnitude(beyond)) // _HIGHER
        return beyond * power(Exact(2), shift) + high * power(Exact(2), (1 - _HIGHER) * shift)

    def _high_moment(self, order: int) -> Number:
        """An upper bound on an even moment. A kind that is made of other laws uses theirs."""
        return self.moment(order)

    # An infinite tail

    @lazy
    def tail(self) -> Tail | None:
        """P(X > n) in closed form, if its rates of decay are rational."""
        if self.shape.least is None:
            return None
        return self._tail()

    def _tail(self) -> Tail | None:
        return self.generating.tail()

    @lazy
    def generating(self) -> RationalFunction:
        """E[z^X]. With no least value, X is first raised to the function's `origin`."""
        greatest = self.support[1]
        if greatest is None:
            return self._generating()
        return self._fitted(W**0, 1, greatest, ())

    def _generating(self) -> RationalFunction:
        tail = self.tail
        assert tail is not None
        denominator = multiply_all({1 - base * W: k for base, k in tail.poles().items()})
        return self._fitted(denominator, tail.scale, tail.start(), tail.rates())

    def _fitted(
        self, denominator: Polynomial, scale: int, start: int, rates: Iterable[Exact]
    ) -> RationalFunction:
        """The generating function, where P(X > n) obeys a denominator's recurrence from `start`."""
        is_raised = self.shape.least is None
        origin = min(self.shape.end if is_raised else self.least, 0)
        assert isinstance(origin, int)
        last = max(start, origin) + denominator.degree()
        products = (last - origin) * len(denominator)  # each takes a tenth of a unit, at least
        afford(products // 10, "the exact form of this tail")
        if is_raised:
            later = [exactly(self.pmf, n) for n in range(origin + 1, last + 1)]
            chances = [exactly(self.cdf, origin), *later]
        else:
            table = at_precision(None, self.table, last)
            chances = [exactly(table.pmf, n) for n in range(origin, last + 1)]
        return RationalFunction.fitted(chances, origin, denominator, scale, rates)


def _enclosed_terms(law: Law, order: int, bits: int) -> list[Number]:
    """The terms of the tail sum that matter at this precision, and then bounds on all the rest."""
    least, greatest = law.least, law.shape.greatest
    wanted = max(bits - _SPARE_BITS, bits // 2)
    # The bound on the rest magnifies the error of a chance, so the chances need more bits.
    if greatest is None:
        more = bits // 4
    else:
        more = order * max(greatest.bit_length() - _SPARE_BITS, 0)
    terms: list[Number] = []
    negligible = -math.inf  # the magnitude below which a term cannot change the digits
    for n, following in pairwise(law.onward(least)):
        beyond = with_extra_bits(more, law.sf, n)
        vague = is_vague(beyond)  # later chances are no clearer, so only more bits can help
        if n >= 0 and (vague or magnitude(beyond) < negligible):
            rest = with_extra_bits(more, law._rest, order, n)
            if vague or magnitude(rest) < negligible:
                terms.append(up_to(rest))
                break
        terms.append(beyond * (following**order - n**order))
        if beyond != ONE:
            negligible = max(negligible, offset_magnitude(terms[-1]) - wanted)
    return terms


class Tabulated(Law):
    """A law that gives `_table` instead of `_sf`, since it finds all its first chances at once."""

    @abstractmethod
    def _table(self, last: int) -> Weights: ...

    def _sf(self, n: int) -> Number:
        return self.table(n).sf(n)

    def _pmf(self, n: int) -> Number:
        if self.shape.listed and not self.possible(n):
            return ZERO
        return self.table(n).pmf(n)

    def _moment(self, order: int) -> Number:
        greatest = self.shape.greatest
        if greatest is None:
            return self.generating.moment(order)
        return self.table(greatest).moment(order, max(-self.least, greatest))
