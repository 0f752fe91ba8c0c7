"""The evidence in a log of waits against a law: a test that is valid under any rule for stopping.

Multiply the odds of every try by r. The log's likelihood then changes by the factor

    L(r) = r^hits / ∏ (1 - h + r h),   over the tries, where h is a try's hazard.

Under the law, each try multiplies L by a factor whose mean is 1. So E, the mean of L over a few
fixed r, is a martingale, and by Ville's inequality it ever reaches 1/α with a chance of at most α.
That makes min(1, 1/E) a p-value. See Ramdas, Grünwald, Vovk and Shafer, "Game-theoretic statistics
and safe anytime-valid inference", Statistical Science 38 (2023).
"""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from bingoprob.distributions.hazards import changes, hazard, hazard_bounds, steady_ranges
from bingoprob.distributions.law import Law, remembered
from bingoprob.errors import TooLarge
from bingoprob.kernels.decimal_chances import CERTAIN, DecimalInterval, Intervals
from bingoprob.numbers.bounds import (
    Number,
    between_decimals,
    exactly,
    power,
    total,
    working_bits,
)
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.numbers.proof import Formula
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.costs import gcd_cost
from bingoprob.runtime.options import at_precision, precision
from bingoprob.stored import Stored

_RISES = [Exact(21, 20), Exact(11, 10), Exact(5, 4), Exact(3, 2), Exact(2), Exact(4)]
ODDS_FACTORS = (*_RISES, *(1 / r for r in _RISES))

Lengths = tuple[tuple[int, int], ...]  # each length of wait with its count, shortest first

_ROUGH_BITS = 44  # where a proof starts
# Each expected hit may add 1.3 to the exponent of a product, and a Decimal's ends at 10^18.
_MOST_EXPECTED = 10**17
_RANGE_COST = 3


def evidence(hits: int, tries: Mapping[Exact, int]) -> Exact:
    """E, where `tries` maps each hazard to the number of tries that had it."""
    ratios = [
        exactly(power, r, hits)
        / math.prod(exactly(power, 1 - h + r * h, count) for h, count in tries.items())
        for r in ODDS_FACTORS
    ]
    return exactly(total, ratios) / len(ratios)


def evidence_bounds(
    hits: int, hazards: Mapping[int, list[DecimalInterval]], intervals: Intervals
) -> DecimalInterval:
    """Bounds on E. `hazards` maps a number of tries to the hazards that so many had: one power."""
    ratios = []
    for r in ODDS_FACTORS:
        product = CERTAIN
        slope = intervals.of(r - 1)
        for count, alike in hazards.items():
            once = intervals.product_of_lines(slope, alike)
            product = intervals.times(product, intervals.power(once, count))
        ratios.append(intervals.over(intervals.power(intervals.of(r), hits), product))
    return intervals.over(intervals.total(ratios), intervals.of(Exact(len(ratios))))


class Run(NamedTuple):
    """The tries of a log that came `first` to `last` in their waits, and the hits among them."""

    first: int
    last: int
    tries: int
    hits: int


@dataclass(frozen=True)
class Comparison(Stored, Caching):
    """A log of waits beside the law that it should follow, whose values are from 1 up."""

    law: Law
    ended: Lengths
    unfinished: Lengths

    @lazy
    def hits(self) -> int:
        return sum(times for _, times in self.ended)

    @lazy
    def tries(self) -> int:
        return sum(length * times for length, times in self.ended + self.unfinished)

    @lazy
    def contradiction(self) -> str | None:
        """What the log holds that the law rules out, if anything."""
        last = self.law.shape.end
        if any(n > last for n, _ in self.ended) or any(n >= last for n, _ in self.unfinished):
            return f"a miss on try {last}, where a hit is certain"
        for n, _ in self.ended:
            if not self.law.possible(n):
                return f"a hit on try {n}, where none is possible"
        return None

    # The tries, by their place in a wait

    @lazy
    def _steady_runs(self) -> list[Run]:
        """Each has one hazard, but its neighbour may have the same."""
        longest = max((length for length, _ in self.ended + self.unfinished), default=0)
        return self._counted(steady_ranges(self.law, longest))

    @lazy
    def _uncertain_runs(self) -> list[Run]:
        """Before the least value a try must miss, and at the greatest it must hit: L stays put."""
        shape = self.law.shape
        return [run for run in self._steady_runs if shape.start <= run.first < shape.end]

    @lazy
    def runs(self) -> list[Run]:
        """The longest runs with one hazard; and then any tries past the greatest value."""
        if not self._steady_runs:
            return []
        firsts = [run.first for run in self._steady_runs]
        within = bisect_right(firsts, self.law.shape.end)
        firsts = changes(self.law, firsts[:within]) + firsts[within:]
        lasts = [*(first - 1 for first in firsts[1:]), self._steady_runs[-1].last]
        return self._counted(list(zip(firsts, lasts)))

    def _counted(self, ranges: list[tuple[int, int]]) -> list[Run]:
        """For ranges that follow each other from try 1."""
        charge(_RANGE_COST * len(ranges), "a wait this long")
        lasts = [last for _, last in ranges]
        tries = _rises(_tries_up_to(sorted(self.ended + self.unfinished), lasts))
        hits = [0] * len(ranges)
        for length, times in self.ended:
            hits[bisect_right(lasts, length - 1)] += times
        return [Run(first, last, *counts) for (first, last), *counts in zip(ranges, tries, hits)]

    def stated_rate(self, run: Run) -> Formula | None:
        if run.first > self.law.shape.end:
            return None
        return partial(hazard, self.law, run.first)

    def stated_certainty(self, run: Run) -> Exact | None:
        """0 if the run's tries must miss, 1 if they must hit, and else None."""
        if run.first == self.law.shape.end:
            return ONE
        return None if self.law.possible(run.first) else ZERO

    # The figures, at the present precision

    @remembered
    def expected(self) -> Number:
        """The sum of the hazard over every try that has one."""
        sure = sum(run.tries for run in self._steady_runs if run.first == self.law.shape.end)
        if precision() is None or not self._uncertain_runs:
            terms = (hazard(self.law, run.first) * run.tries for run in self._uncertain_runs)
            return total(terms) + sure
        return between_decimals(*self._expected_bounds()) + sure

    @remembered
    def p_value(self) -> Number:
        if self.contradiction is not None:
            return ZERO
        if precision() is not None:
            return self._enclosed_p_value()
        if at_precision(_ROUGH_BITS, self.p_value) == ONE:  # which spares a long fraction for E
            return ONE
        return min(ONE, 1 / evidence(self._uncertain_hits, self._tries_by_hazard()))

    @lazy
    def _uncertain_hits(self) -> int:
        return sum(run.hits for run in self._uncertain_runs)

    def _tries_by_hazard(self) -> Counter[Exact]:
        tries: Counter[Exact] = Counter()
        bits = 0  # of the denominators of all the L
        for run in self._uncertain_runs:
            chance = exactly(hazard, self.law, run.first)
            tries[chance] += run.tries
            factors = (1 - chance + r * chance for r in ODDS_FACTORS)
            bits += run.tries * sum(factor.numerator.bit_length() - 1 for factor in factors)
            # Adding them takes several gcds of a third of that length, so one is sure to be needed.
            afford(gcd_cost(bits // 3), "the exact p-value of this many tries")
        return tries

    def _intervals(self) -> Intervals:
        """The tries' errors add up, so each needs as many more digits as their number has."""
        return Intervals(working_bits() * 3 // 10 + len(str(self.tries)))

    @cached(1, by_precision=True)
    def _hazards_by_tries(self) -> dict[int, list[DecimalInterval]]:
        runs = self._uncertain_runs
        bounds = hazard_bounds(self.law, [run.first for run in runs], self._intervals())
        grouped = defaultdict(list)
        for run, chance in zip(runs, bounds):
            grouped[run.tries].append(chance)
        return grouped

    def _expected_bounds(self) -> DecimalInterval:
        intervals = self._intervals()
        return intervals.total(
            [
                intervals.times(intervals.total(alike), intervals.of(Exact(count)))
                for count, alike in self._hazards_by_tries().items()
            ]
        )

    def _enclosed_p_value(self) -> Number:
        if self.tries > _MOST_EXPECTED and self._expected_bounds()[0] > _MOST_EXPECTED:
            raise TooLarge(
                "this p-value is too small for a Decimal to hold: check the longest wait"
            )
        intervals = self._intervals()
        bounds = evidence_bounds(self._uncertain_hits, self._hazards_by_tries(), intervals)
        low, high = intervals.over(CERTAIN, bounds)
        if low >= 1:
            return ONE
        return between_decimals(low, min(high, CERTAIN[1]))


def _tries_up_to(counted: list[tuple[int, int]], lasts: Iterable[int]) -> list[int]:
    """Σ min(length, last) over the waits, for each `last`."""
    lengths = [length for length, _ in counted]
    waits = list(accumulate((times for _, times in counted), initial=0))
    tries = list(accumulate((length * times for length, times in counted), initial=0))
    totals = []
    for last in lasts:
        shorter = bisect_right(lengths, last)
        totals.append(tries[shorter] + last * (waits[-1] - waits[shorter]))
    return totals


def _rises(totals: list[int]) -> list[int]:
    return [now - before for before, now in zip([0, *totals], totals)]
