"""The laws of a chain: its steps to a stop, its value there, and its value after some steps."""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from functools import reduce
from itertools import count
from operator import or_

from bingoprob.distributions.deferred import ByCases, Cases, Deferred, values_of
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import Law, Shape, Tabulated
from bingoprob.distributions.plan import tail_at
from bingoprob.kernels.moments import check_order
from bingoprob.kernels.weights import Weights
from bingoprob.markov import absorption, plan
from bingoprob.markov.chain import Chain
from bingoprob.markov.forward import Walk
from bingoprob.markov.recurrences import recurrence
from bingoprob.markov.squaring import values_after
from bingoprob.numbers.bounds import Bounds, Number, reciprocal
from bingoprob.numbers.exact import ZERO
from bingoprob.runtime.caching import lazy, precision_key
from bingoprob.runtime.options import precision
from bingoprob.stored import stored_as

_FEW_STEPS = 20  # up to this many, a table has room for every count
_KEPT_WALKS = 4  # one for each precision that a proof is likely to try


@dataclass(frozen=True)
class Steps(Tabulated):
    """The steps until a stop, which is sure to come and is not the start. Each amount is 1."""

    chain: Chain

    def _shape(self) -> Shape:
        return Shape(self.chain.least_totals()[0], self.chain.greatest_total, guide=self)

    def _table(self, last: int) -> Weights:
        walks, key = self._cache("walks", _KEPT_WALKS), precision_key()
        walk: Walk = copy(walks.get(key)) or plan.walk(self.chain, last, stay=False)
        table = walk.stopping_time(last)
        if precision():
            walks.put(key, walk)
        return table

    def _growth(self, length: int) -> int:
        """A rounded walk goes on from where it was, so it need not run far ahead."""
        return length // (16 if precision() else 2)

    def possible(self, n: int) -> bool:
        """The graph shows that for less work than the sign of a tiny chance."""
        if plan.possible_step(self.chain, n) == "sign":
            return super().possible(n)
        return self.within(n) and self.chain.can_stop_at(n)

    @lazy
    def _query_counter(self) -> Iterator[int]:
        return count(1)

    def _sf(self, n: int) -> Number:
        if tail := tail_at(self, n):
            return tail.at(n)
        if plan.far(self.chain, n, next(self._query_counter)) == "squaring":
            return values_after(self.chain, n, dict.fromkeys(self.chain.stops, 1)).cdf(0)
        return super()._sf(n)

    def _pmf(self, n: int) -> Number:
        # Bounds cannot tell an impossible value from a very unlikely one.
        chance = Law._pmf(self, n)
        unclear = isinstance(chance, Bounds) and reciprocal(chance) is None
        return ZERO if unclear and not self.chain.can_stop_at(n) else chance

    def _moment(self, order: int) -> Number:
        check_order(order)
        return absorption.moment(self.chain, order)

    def _generating(self) -> RationalFunction:
        return self._fitted(*recurrence(self.chain))


def outcome(chain: Chain, values_at: Cases) -> Deferred:
    """The value at the stop. `values_at` pairs each stop with its value."""
    return Deferred(values_of(values_at), _outcome_table, (chain, values_at))


@stored_as("outcome table")
def _outcome_table(chain: Chain, values_at: Cases) -> ByCases:
    return ByCases(values_at, absorption.stopping_chances(chain))


def after(chain: Chain, steps: int, values_at: Cases) -> Deferred:
    """The value after `steps` steps. `values_at` pairs each possible state with its value."""
    return Deferred(values_of(values_at), _after_table, (chain, steps, values_at))


@stored_as("after table")
def _after_table(chain: Chain, steps: int, values_at: Cases) -> Weights:
    if plan.far(chain, steps, 1) == "squaring":
        return values_after(chain, steps, dict(values_at))
    return plan.walk(chain, steps, stay=True).after(steps, dict(values_at).__getitem__, 0)


def tally(chain: Chain, steps: int, gains: tuple[int, ...]) -> Deferred:
    """A count that the states leave out: the sum of their `gains` over `steps` steps."""
    plan.afford_steps(steps)
    totals = {0: 1}  # for each state, the totals that it can be reached with, as a bit for each
    for made in range(steps):
        plan.charge_totals(len(totals), made)
        before, totals = totals, defaultdict(int)
        for i, bits in before.items():
            for j in chain.successors[i]:
                totals[j] |= bits << gains[j]
    digits = reversed(f"{reduce(or_, totals.values()):b}")
    listed = tuple(n for n, digit in enumerate(digits) if digit == "1")
    return Deferred(listed, _tally_table, (chain, steps, gains), long_tailed=steps > _FEW_STEPS)


@stored_as("tally table")
def _tally_table(chain: Chain, steps: int, gains: tuple[int, ...]) -> Weights:
    walk = plan.tallying_walk(chain, steps, gains)
    return walk.after(steps, lambda state: state // len(gains), 0)
