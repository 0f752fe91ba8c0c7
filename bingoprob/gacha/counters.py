"""Banners whose counter outlives a featured item, so that the waits for those are not alike.

The waits for top items still are. So the counter's small chain gives the top items needed, and the
sums of that many waits are mixed over them: a compound distribution.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import sympy

from bingoprob.distributions.generating import exact_table
from bingoprob.distributions.law import Law, Shape, Tabulated
from bingoprob.gacha import plan
from bingoprob.gacha.renewals import Items, ItemWait
from bingoprob.gacha.rules import FeaturedRule
from bingoprob.kernels.moments import cumulants_of, from_cumulants
from bingoprob.kernels.weights import Weights, over_one_denominator, rounded_bits
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.caching import Stream, lazy
from bingoprob.runtime.options import precision
from bingoprob.symbolic.expressions import Expression, expression
from bingoprob.symbolic.layout import in_lines, scaled

Needed = dict[int, Exact]  # the chance of each number of top items
TopsAndCounter = dict[
    tuple[int, int], int
]  # weights by the top items so far and the counter's state


def _weighted_moves(rule: FeaturedRule) -> list[list[tuple[int, int, int]]]:
    """By state, the ways to the next featured item, with their chances over one denominator."""
    moves = [list(rule.next_item(state)) for state in range(len(rule.chances))]
    denominator, _ = over_one_denominator([chance for _, _, chance in chain(*moves)])
    weighted = []
    for ways in moves:
        weighted.append([(used, after, int(chance * denominator)) for used, after, chance in ways])
    return weighted


def top_items_needed(rule: FeaturedRule, state: int) -> Stream[Needed]:
    """For 1, 2, ... featured items."""
    moves = _weighted_moves(rule)

    def step(joint: TopsAndCounter) -> tuple[Needed, TopsAndCounter]:
        plan.charge_counter_step(len(joint))
        following = Counter[tuple[int, int]]()
        needed = Counter[int]()
        for (tops, now), weight in joint.items():
            for used, after, chance in moves[now]:
                following[tops + used, after] += weight * chance
                needed[tops + used] += weight * chance
        denominator = needed.total()
        return {tops: Exact(weight, denominator) for tops, weight in needed.items()}, following

    return Stream({(0, state): 1}, step)


@dataclass(frozen=True)
class MixedPulls(Tabulated):
    """The wait `first` and then more waits like `later`: in all, as many as `needed` says."""

    first: ItemWait
    later: ItemWait
    needed: tuple[tuple[int, Exact], ...]

    def _shape(self) -> Shape:
        first_shortest, first_longest = self.first.least, self.first.shape.greatest
        shortest, longest = self.later.least, self.later.shape.greatest
        assert first_longest is not None and longest is not None
        counts = [tops for tops, _ in self.needed]
        fewest, most = counts[0], counts[-1]
        every_count = len(counts) == most - fewest + 1
        return Shape(
            first_shortest + (fewest - 1) * shortest,
            first_longest + (most - 1) * longest,
            gapless=self.first.gapless and self.later.gapless and every_count,
            guide=self,
        )

    def _table(self, last: int) -> Weights:
        needed = dict(self.needed)
        denominator, numerators = over_one_denominator(list(needed.values()))
        weights = dict(zip(needed, numerators))
        if precision() is not None and plan.several_items() == "convolution":
            return self._by_convolution(last, weights, denominator)
        return self._by_series(last, weights, denominator)

    def _by_series(self, last: int, weights: dict[int, int], denominator: int) -> Weights:
        later = self.later.function
        passes = max(weights) - 1
        zeros = self.first.least + passes * self.later.least  # leading terms: free
        plan.afford_series([(later, passes)], last + 1 - zeros)
        cdf = self.first.function.running_totals(last + 1)
        mixed = [0] * (last + 1)
        for tops in range(1, max(weights) + 1):
            if tops > 1:
                cdf = later.times(cdf)
            if tops in weights:
                mixed = [so_far + weights[tops] * term for so_far, term in zip(mixed, cdf)]
        return exact_table(mixed, later.scale, denominator)

    def _by_convolution(self, last: int, weights: dict[int, int], denominator: int) -> Weights:
        unit = 1 << rounded_bits()
        arrival = self.first.table(last)
        mixed = Counter[int]()
        for tops in range(1, max(weights) + 1):
            if tops > 1:
                arrival = arrival.plus(self.later.table(last), last + 1)
            if tops in weights:
                for n, weight in arrival.items(unit):
                    mixed[n] += weight * weights[tops] // denominator
        return Weights.of(sorted(mixed.items()), unit)

    def _moment(self, order: int) -> Number:
        """Given the number of top items, the cumulants of their waits add."""
        first = cumulants_of(self.first.moment, order)
        later = cumulants_of(self.later.moment, order)

        def given(tops: int) -> Number:
            return from_cumulants([a + b * (tops - 1) for a, b in zip(first, later)])

        return total(given(tops) * chance for tops, chance in self.needed)

    @property
    def concise(self) -> bool:
        return self.first.concise and self.later.concise

    def pgf(self, z: Expression) -> Expression:
        if z.is_number or not self.concise:
            return super().pgf(z)
        first, later = self.first.pgf(z), self.later.pgf(z)
        terms = (scaled(expression(p), first * later ** (tops - 1)) for tops, p in self.needed)
        return in_lines(sympy.Add(*terms))

    def cdf_formula(self, n: Expression) -> Expression:
        if self.concise:
            return self._cdf_by_pgf(n)
        return super().cdf_formula(n)


@dataclass(frozen=True)
class MixedItems(Law):
    """The featured ones among the top items `tops`."""

    tops: Items
    rule: FeaturedRule
    state: int

    @lazy
    def _needed(self) -> Stream[Needed]:
        return top_items_needed(self.rule, self.state)

    def _shape(self) -> Shape:
        fewest, most = self.tops.least, self.tops.shape.greatest
        assert most is not None
        plan.charge_featured_range(self.rule, most)
        least, _ = self.rule.featured_range(self.state, fewest)
        _, greatest = self.rule.featured_range(self.state, most)
        return Shape(least, greatest, long_tailed=self.tops.shape.long_tailed)

    def possible(self, n: int) -> bool:
        """Whether some possible number of top items holds the n-th featured one, but no more."""
        if n in self.support:  # one of its two ends
            return True
        if not (self.within(n) and self.tops.shape.gapless):
            return super().possible(n)
        for_this, for_the_next = self._needed[n - 1], self._needed[n]
        chance = Exact(0)  # that just n of the first `tops` are featured
        for tops in range(min(for_this), max(for_the_next)):
            chance += for_this.get(tops, 0) - for_the_next.get(tops, 0)
            if chance > 0 and self.tops.within(tops):
                return True
        return False

    def _sf(self, n: int) -> Number:
        """There are more than n, if the top items that n + 1 need have come."""
        return total(self.tops.sf(tops - 1) * chance for tops, chance in self._needed[n].items())
