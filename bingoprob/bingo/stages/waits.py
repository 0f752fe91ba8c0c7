"""Waits: a mixture with a wait for each pair of new balls, which may be very many."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from bingoprob.bingo.stages.terms import WHAT
from bingoprob.distributions.law import Law
from bingoprob.distributions.mixtures import Mixture
from bingoprob.distributions.negated import Negated
from bingoprob.numbers.bounds import Number, total
from bingoprob.runtime.budget import MEMORY_LIMIT, charge
from bingoprob.runtime.caching import lazy

# A wait for k new balls has the least value k, and a series of k terms.
WAIT_BYTES = 3800  # a wait that has been asked once, with its chance, apart from its series
_TERM_BYTES = 1000  # a term of a series, and its share of what the wait keeps
_KEPT_BYTES = 0.7 * MEMORY_LIMIT  # which leaves room for the joint law, and for one query's terms

# The work that a wait does not count itself, since it is small beside that of a usual query.
_WAIT_COST = 3
_TERM_COST = 2
_MOMENT_COST = 100


def _terms(wait: Law) -> int:
    """The length of its series. A wait is negated where the second stage ends first."""
    return abs(wait.shape.origin)


@dataclass(frozen=True)
class Waits(Mixture):
    @lazy
    def _longest_kept(self) -> int:
        """The short waits keep what they work out, as far as the memory allows."""
        size = len(self.branches) * WAIT_BYTES
        longest = 0
        for terms, waits in sorted(Counter(_terms(law) for law in self.branches).items()):
            size += waits * terms * _TERM_BYTES
            if size > _KEPT_BYTES:
                break
            longest = terms
        return longest

    def _kept_or_copied(self, law: Law) -> Law:
        """The wait, or else a copy, whose caches go when it does."""
        if _terms(law) <= self._longest_kept:
            return law
        if isinstance(law, Negated):
            return Negated(copy(law.law))
        return copy(law)

    def _at(self, n: int) -> Iterator[tuple[int, Law]]:
        charge(len(self.branches) * _WAIT_COST, WHAT)
        for i, law in enumerate(self.branches):
            if law.within(n):
                charge(_terms(law) * _TERM_COST, WHAT)
                yield i, self._kept_or_copied(law)
            else:
                yield i, law

    def _sf(self, n: int) -> Number:
        return total(self.choice.pmf(i) * law.sf(n) for i, law in self._at(n))

    def _pmf(self, n: int) -> Number:
        return total(self.choice.pmf(i) * law.pmf(n) for i, law in self._at(n) if law.within(n))

    def _moment(self, order: int) -> Number:
        charge(len(self.branches) * _MOMENT_COST, WHAT)
        moments = (self._kept_or_copied(law).moment(order) for law in self.branches)
        return total(self.choice.pmf(i) * moment for i, moment in enumerate(moments))
