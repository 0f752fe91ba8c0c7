"""From a banner's rules to the laws of its pulls and its items.

A wanted item either drops by chance, or is bought by a spark at a fixed pull. The plan picks a
model for the drops, and the sparks are then added to any of them in the same way.
"""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import sympy

from bingoprob.distributions.binomials import Successes
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.scaled import scale
from bingoprob.distributions.search import first_true
from bingoprob.gacha import plan
from bingoprob.gacha.counters import MixedItems, MixedPulls, top_items_needed
from bingoprob.gacha.renewals import Items, ItemWait, Pulls, item_wait, wanted_wait
from bingoprob.gacha.rules import BannerRules, BannerState, items_won
from bingoprob.kernels.binomial_sums import BinomialMixture
from bingoprob.markov.chain import Chain
from bingoprob.markov.laws import Steps, tally
from bingoprob.markov.states import explore
from bingoprob.numbers.bounds import Number, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.runtime.caching import cached
from bingoprob.runtime.options import precision
from bingoprob.symbolic.expressions import WRITTEN_OUT, Expression
from bingoprob.symbolic.layout import by_cases


def pulls_for(rules: BannerRules, items: int) -> Law:
    if rules.spark is not None and items > 0:
        return SparkedPulls(rules, items)
    return _pulls_for_drops(rules, items)


def items_in(rules: BannerRules, pulls: int) -> Law:
    return scale(_drops_in(rules, pulls), 1, rules.sparks(pulls))


def _item_waits(rules: BannerRules) -> tuple[ItemWait, ItemWait]:
    """The waits for the next wanted item, and for each later one."""
    now = rules.featured.chances_by_misses(rules.counter)
    afresh = rules.featured.chances_by_misses(0)
    scale = rules.scale * rules.among
    first = item_wait(rules.rates, rules.since, now, scale, rules.ceiling)
    later = item_wait(rules.rates, 0, afresh, scale, 0)
    if rules.among == 1:
        return first, later
    return wanted_wait(first, later, rules.among), wanted_wait(later, later, rules.among)


def _top_waits(rules: BannerRules) -> tuple[ItemWait, ItemWait]:
    """The same for top items, featured or not."""
    first = item_wait(rules.rates, rules.since, (ONE,), rules.rate_scale, 0)
    later = item_wait(rules.rates, 0, (ONE,), rules.rate_scale, 0)
    return first, later


def _pulls_for_drops(rules: BannerRules, items: int) -> Law:
    """The pulls until that many wanted items have dropped."""
    if items == 0:
        return Finite.certain(0)
    route = plan.model(rules, counts_items=False)
    if route == "chain":
        found = explore(rules.start, rules.pull, lambda state: items_won(state) == items)
        return Steps(Chain(tuple(found.rows)))
    if route == "top_items":
        plan.afford_top_items(items)
        needed = top_items_needed(rules.featured, rules.counter)[items - 1]
        return MixedPulls(*_top_waits(rules), tuple(sorted(needed.items())))
    first, later = _item_waits(rules)
    if items == 1:
        return first
    waits = Counter([first])
    waits[later] += items - 1  # the two are often equal
    return Pulls(tuple(waits.items()))


def _drops_in(rules: BannerRules, pulls: int) -> Law:
    """The wanted items that drop in that many pulls."""
    route = plan.model(rules, counts_items=True)
    if route == "binomial":
        return _binomial(pulls, rules.rates[0] * rules.featured.chances[0] / rules.among)
    if route == "chain":
        return _drops_by_chain(rules, pulls)
    if route == "top_items":
        return MixedItems(Items(*_top_waits(rules), pulls), rules.featured, rules.counter)
    return Items(*_item_waits(rules), pulls)


def _binomial(pulls: int, chance: Exact) -> Law:
    hit, denominator = chance.as_integer_ratio()
    fewest = pulls if chance == 1 else 0
    trial = BinomialMixture.of({(hit, denominator - hit): 1}, denominator, 1)
    return Successes(trial, pulls, (fewest, pulls))


def _drops_by_chain(rules: BannerRules, pulls: int) -> Law:
    # The count is left out of the state, and a move that raises it is marked instead.
    def pull(state: BannerState) -> list[tuple[BannerState, Exact]]:
        place, since, counter, ceiling, _ = state
        return rules.pull((place, since, counter, ceiling, 0))

    found = explore(rules.start, pull, None, pulls)
    return tally(Chain(tuple(found.rows)), pulls, tuple(map(items_won, found.states)))


@dataclass(frozen=True)
class SparkedPulls(Law):
    """The pulls for `items`: by pull n, only those not yet bought must have dropped."""

    rules: BannerRules
    items: int

    @cached(16)
    def _dropping(self, items: int) -> Law:
        return _pulls_for_drops(self.rules, items)

    def _wait_at(self, n: int) -> Law:
        """The wait for the items that n pulls leave unbought."""
        return self._dropping(max(self.items - self.rules.sparks(n), 0))

    def _buys_on(self, n: int) -> bool:
        return self.rules.sparks(n) > self.rules.sparks(n - 1)

    def _has_bought(self, items: int, n: int) -> bool:
        return self.rules.sparks(n) >= items

    def _shape(self) -> Shape:
        def may_end(n: int) -> bool:
            return self._wait_at(n).least <= n

        def must_end(n: int) -> bool:
            _, greatest = self._wait_at(n).support
            return greatest is not None and greatest <= n

        least = first_true(may_end, (0, None), 1)
        return Shape(least, first_true(must_end, (least, None), least))

    def _sf(self, n: int) -> Number:
        return self._wait_at(n).sf(n)

    def _pmf(self, n: int) -> Number:
        if self._buys_on(n):
            return super()._pmf(n)
        return self._wait_at(n).pmf(n)

    def possible(self, n: int) -> bool:
        if self._buys_on(n):
            return super().possible(n)
        return self.within(n) and self._wait_at(n).possible(n)

    def _moment(self, order: int) -> Number:
        if precision() is not None:
            return super()._moment(order)
        # From the last pull back, so that each wait makes its exact table only once.
        before_the_end = reversed(self.values()[:-1])
        terms = (self.sf(n) * ((n + 1) ** order - n**order) for n in before_the_end)
        return total(terms) + Exact(self.least**order)

    @property
    def concise(self) -> bool:
        return self.items <= WRITTEN_OUT and self._dropping(self.items).concise

    def cdf_formula(self, n: Expression) -> Expression:
        """A case for each number of items bought."""
        if not self.concise:
            return super().cdf_formula(n)
        cases = []
        start = 0
        for bought in range(1, self.items + 1):
            end = first_true(partial(self._has_bought, bought), (start, None), start)
            cases.append((_cdf_without_cases(self._wait_at(start), n), n < end))
            start = end
        return by_cases([*cases, (1, True)])


def _cdf_without_cases(wait: Law, n: Expression) -> Expression:
    if wait.support[1] is None and wait.tail is not None:
        formula = wait.cdf_formula(n)
        if not formula.has(sympy.Piecewise):
            return formula
    return wait._cdf_by_pgf(n)
