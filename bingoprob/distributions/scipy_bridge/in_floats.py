"""A law in floats, as scipy asks for it: each is the rounding of a proven decimal."""

from __future__ import annotations

import math
import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from bingoprob.distributions import search
from bingoprob.distributions.law import Law
from bingoprob.distributions.many_chances import SHORT_TABLE, chances_at
from bingoprob.distributions.negated import negate
from bingoprob.errors import InputError
from bingoprob.numbers.bounds import Number, power, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.numbers.integers import private_context
from bingoprob.numbers.proof import sign, significant
from bingoprob.runtime.budget import job
from bingoprob.runtime.caching import Cache, lazy

# A float has under 17 digits. With 22, all but about one in a million is the very nearest float.
_DIGITS = 22
_WHOLE_FLOATS = 2**53  # every integer up to this is a float
_KEPT_CHANCES = 300_000
_UNDERFLOW = Exact(1, 2**1076)  # a chance below this is the float 0
_ZERO_AS_FLOAT = Decimal("1e-324")  # and so is one below this
_UNSEEN = Exact(1, 2**55)  # and 1 less a chance below this is the float 1
_NEAR = 1000  # values this near to the least are cheaper than finding where the floats end
_MANY_TARGETS = 1000  # from here on, the last quantile too is sought by passes over many values
_RUNGS = 32  # the values in such a pass


class InFloats:
    """The law's values over a denominator. Each value counts as the float that is nearest to it."""

    def __init__(self, law: Law, denominator: int) -> None:
        self.law = law
        self.denominator = denominator
        least, greatest = law.support
        if max(abs(least or 0), abs(greatest or 0)) > int(sys.float_info.max) * denominator:
            raise InputError("scipy works in floats, which cannot hold a value beyond 1e308")
        self._known: Cache[float] = Cache(_KEPT_CHANCES)

    # Values

    @lazy
    def _listed(self) -> Sequence[int] | None:
        """The values that may be possible, where they are far fewer than the integers between."""
        shape = self.law.shape
        if shape.sparse and None not in self.law.support and not shape.sources:
            return self.law.values()
        return shape.listed

    def support(self) -> tuple[float, float]:
        least, greatest = self.law.support
        first = -math.inf if least is None else self._value(least)
        last = math.inf if greatest is None else self._value(greatest)
        return first, last

    def _value(self, n: int) -> float:
        if self.denominator == 1 and abs(n) <= _WHOLE_FLOATS:
            return n
        return n / self.denominator

    def _last(self, x: float) -> int:
        """The greatest of the law's integers whose value is at most x."""
        if self._is_plain(x):
            return math.floor(x)
        # What lies below the midpoint to the next float rounds to x or less.
        a, b = x.as_integer_ratio()
        c, d = math.nextafter(x, sys.float_info.max).as_integer_ratio()
        n = (a * d + c * b) * self.denominator // (2 * b * d)
        if n / self.denominator > x:  # the midpoint itself may round up
            return n - 1
        return n

    def _first(self, x: float) -> int:
        """The least of the law's integers whose value is at least x."""
        if self._is_plain(x):
            return math.ceil(x)
        return self._last(math.nextafter(x, -math.inf)) + 1

    def _is_plain(self, x: float) -> bool:
        """Whether x stands for itself alone. Past 2^53 it may be a listed value, rounded."""
        return self.denominator == 1 and (abs(x) < _WHOLE_FLOATS or not self._listed)

    def _span(self, x: float) -> tuple[int, int]:
        """The first and the last integer that may be possible and whose value is x."""
        first, last = self._first(x), self._last(x)
        listed = self._listed
        if listed and first < last:
            among = listed[bisect_left(listed, first) : bisect_right(listed, last)]
            if among:
                return among[0], among[-1]
        return first, last

    # Chances

    @job
    def chances(self, measure: str, xs: Sequence[float]) -> list[float]:
        """The "pmf", "cdf" or "sf" at each x."""
        spans = self._spans(measure, xs)
        found = self._floats(measure, [first for first, last in spans if first == last])
        chances = []
        for first, last in spans:
            if first == last:
                chances.append(found[first])
            elif first > last or first > self._horizon(first, _UNDERFLOW):
                chances.append(0.0)
            else:
                chances.append(float(self._between(first, last)))
        return chances

    @job
    def logarithms(self, measure: str, xs: Sequence[float]) -> list[float]:
        """Their logarithms, even where a chance is too small for a float."""
        spans = self._spans(measure, xs)
        points = [first for first, last in spans if first == last]
        found = chances_at(self.law, measure, points, _DIGITS)
        ln = private_context(_DIGITS).ln
        logarithms = []
        for first, last in spans:
            chance = found[first] if first == last else self._between(first, last)
            logarithms.append(float(ln(chance)))
        return logarithms

    def _spans(self, measure: str, xs: Sequence[float]) -> list[tuple[int, int]]:
        if measure == "pmf":
            return [self._span(x) for x in xs]
        return [(n, n) for n in map(self._last, xs)]

    def _between(self, first: int, last: int) -> Decimal:
        """The chance of the values that share one float, which may be none."""
        if first > last:
            return Decimal(0)
        return significant(lambda: self.law.sf(first - 1) - self.law.sf(last), _DIGITS)

    def _floats(self, measure: str, points: Iterable[int]) -> dict[int, float]:
        found = {}
        missing = []
        for n in points:
            chance = self._known.get((measure, n))
            if chance is None:
                missing.append(n)
            else:
                found[n] = chance
        if not missing:
            return found
        negligible, limit = (_UNSEEN, 1.0) if measure == "cdf" else (_UNDERFLOW, 0.0)
        horizon = self._horizon(max(missing), negligible)
        found.update((n, limit) for n in missing if n > horizon)
        near = [n for n in missing if n <= horizon]
        if near and self.law.shape.least is None:
            negligible, limit = (_UNSEEN, 1.0) if measure == "sf" else (_UNDERFLOW, 0.0)
            lowest = -self._negated._horizon(-min(near), negligible) - 1
            found.update((n, limit) for n in near if n < lowest)
            near = [n for n in near if n >= lowest]
        for n, proven in chances_at(self.law, measure, near, _DIGITS, _ZERO_AS_FLOAT).items():
            found[n] = self._known.put((measure, n), float(proven))
        return found

    def _horizon(self, farthest: int, negligible: Exact) -> int:
        """A point past which all values together are negligible, or else `farthest`.

        Floats cannot show the chances beyond it, and those are the dearest to prove.
        """
        least = self._median if self.law.shape.least is None else self.law.least
        if farthest - least <= _NEAR or self._listed:
            return farthest
        n = least + 2 * max(self._median - least, _NEAR)
        while 2 * n - least < farthest:  # so near the end, a test would save little
            if self._is_rarer(n, negligible):
                return n
            n = 2 * n - least
        return farthest

    def _is_rarer(self, n: int, chance: Exact) -> bool:
        return sign(lambda: self.law.sf(n) - chance) < 0

    @lazy
    def _negated(self) -> InFloats:
        return InFloats(negate(self.law), self.denominator)

    @lazy
    def _median(self) -> int:
        return search.quantile(self.law, Exact(1, 2))

    # Quantiles

    @job
    def lower_quantiles(self, qs: Sequence[float]) -> list[float]:
        """For each of the rising chances, the least x with cdf(x) >= q, compared as floats."""
        return self._first_to_reach("cdf", qs, _very(qs[0]), _very(qs[-1]))

    @job
    def upper_quantiles(self, qs: Sequence[float]) -> list[float]:
        """For each of the rising chances, the least x with sf(x) <= q, compared as floats."""
        targets = [-q for q in reversed(qs)]
        return self._first_to_reach("sf", targets, 1 - _very(qs[-1]), 1 - _very(qs[0]))[::-1]

    def _first_to_reach(
        self, measure: str, targets: Sequence[float], lowest: Exact, highest: Exact
    ) -> list[float]:
        """Where the cdf, or minus the sf, first reaches each of the rising targets.

        `lowest` and `highest` are the first and the last target, as chances of at most x. The
        searches go in step, so that each round asks for all of its chances at once.
        """
        # A quarter of the lowest chance is too far below it to be rounded up to it.
        low = self._index(search.quantile(self.law, lowest / 4)) - 1
        if len(targets) < _MANY_TARGETS or self._listed:
            high = self._index(search.quantile(self.law, highest))
            levels = self._levels(measure, [low, high])
        else:
            high, levels = self._climb(measure, low, targets[-1])
        brackets = [_Bracket(low, high, 0, len(targets), halve=True)]
        found = [0.0] * len(targets)
        while brackets:
            probes = [bracket.probes(targets, levels) for bracket in brackets]
            levels.update(self._levels(measure, [i for own in probes for i in own]))
            narrower = []
            for bracket, own in zip(brackets, probes):
                for part in bracket.split(own, targets, levels):
                    if part.high - part.low == 1:
                        value = self._value(self._point(part.high))
                        found[part.start : part.stop] = [value] * (part.stop - part.start)
                    else:
                        narrower.append(part)
            brackets = narrower
        return found

    def _climb(self, measure: str, low: int, target: float) -> tuple[int, dict[int, float]]:
        """An index that reaches the target, and the levels on a ladder from `low` up to it."""
        step = (self._index(self._median) - low) // _RUNGS + 1
        while True:
            ladder = [low + rung * step for rung in range(_RUNGS + 1)]
            levels = self._levels(measure, ladder)
            for index in ladder:
                if levels[index] >= target:
                    return index, levels
            step += step // 2 + 1

    def _levels(self, measure: str, indices: list[int]) -> dict[int, float]:
        """The cdf, or minus the sf, so that either rises."""
        points = [self._point(i) for i in indices]
        chances = self._floats(measure, points)
        direction = 1 if measure == "cdf" else -1
        return {i: direction * chances[n] for i, n in zip(indices, points)}

    def _point(self, index: int) -> int:
        """The integers that may be possible, numbered from the origin. -1 is before the least."""
        shape = self.law.shape
        if index < 0 and shape.least is not None:
            return shape.least - 1
        if self._listed:
            return self._listed[index]
        return shape.origin + index * max(shape.stride, 1)

    def _index(self, point: int) -> int:
        shape = self.law.shape
        if self._listed:
            return bisect_left(self._listed, point)
        return (point - shape.origin) // max(shape.stride, 1)

    # Moments and sums

    @job
    def moment(self, order: int) -> float:
        unit = Exact(1, self.denominator)
        return float(significant(lambda: self.law.moment(order) * power(unit, order), _DIGITS))

    @job
    def variance(self) -> float:
        unit = Exact(1, self.denominator)
        return float(significant(lambda: self.law.variance() * unit**2, _DIGITS))

    @job
    def standardized_moment(self, order: int, less: int = 0) -> float:
        """E[(X - mean)^order] / std^order - `less`, where `less` is 0 for an odd order."""
        law = self.law
        if law.shape.start == law.shape.end:
            return math.nan

        def numerator() -> Number:
            central = total(
                law.moment(k) * power(-law.moment(1), order - k) * math.comb(order, k)
                for k in range(order + 1)
            )
            return central - power(law.variance(), order // 2) * less

        context = private_context(_DIGITS)
        scale = context.power(significant(law.variance, _DIGITS, root=True), order)
        return float(context.divide(significant(numerator, _DIGITS), scale))

    @job
    def terms(self, low: float, high: float, depth: int) -> tuple[list[float], list[float]]:
        """The values from low to high, and their chances. An endless tail is cut at 10^-depth."""
        least, greatest = self.support()
        if low > min(high, greatest) or high < least:
            return [], []
        law = self.law
        first = self._first(low) if low > least else law.shape.least
        last = self._last(high) if high < greatest else law.shape.greatest

        def in_range() -> Number:
            from_first = ONE if first is None else law.sf(first - 1)
            return from_first if last is None else from_first - law.sf(last)

        if first is None or last is None:
            left_out = Exact(significant(in_range, 2)) / 10**depth
            if first is None:
                first = search.quantile(law, left_out)
            if last is None:
                last = search.quantile(law, 1 - left_out)
        points = law.between(first, last)
        chances = self._floats("pmf", points)
        kept = [n for n in points if chances[n] > 0]
        return [self._value(n) for n in kept], [chances[n] for n in kept]


def _very(x: float) -> Exact:
    """A float's own value, rather than the decimal that it prints as."""
    return Exact(*x.as_integer_ratio())


class _Bracket(NamedTuple):
    """targets[start:stop] are above the level at `low`, and reached by the level at `high`."""

    low: int
    high: int
    start: int
    stop: int
    halve: bool  # whether interpolation has just done poorly, so that bisection must take a turn

    def probes(self, targets: Sequence[float], levels: dict[int, float]) -> Sequence[int]:
        """Where to look next, in rising order."""
        low, high, start, stop, halve = self
        if high - low <= min(2 * (stop - start), SHORT_TABLE):  # each target needs two anyway
            return range(low + 1, high)
        if halve:
            return [(low + high) // 2]
        share = (targets[(start + stop) // 2] - levels[low]) / (levels[high] - levels[low])
        guess = low + math.ceil(share * (high - low))
        return [i for i in (guess - 1, guess) if low < i < high] or [(low + high) // 2]

    def split(
        self, probes: Sequence[int], targets: Sequence[float], levels: dict[int, float]
    ) -> list[_Bracket]:
        """The parts between the probes that hold a target."""
        parts = []
        start = self.start
        for low, high in pairwise([self.low, *probes, self.high]):
            stop = bisect_right(targets, levels[high], start, self.stop)
            if stop > start:
                stalled = 4 * (high - low) > 3 * (self.high - self.low)
                parts.append(_Bracket(low, high, start, stop, stalled))
            start = stop
        return parts
