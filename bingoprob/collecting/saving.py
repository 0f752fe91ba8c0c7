"""Pity points that are saved until they finish the goal.

Saving changes no draw, so the goal is reached within n draws exactly when the k new kinds of plain
collecting, and the points from the other draws, are enough.
"""

import math
from dataclasses import dataclass

import sympy

from bingoprob.arithmetic.algebra import Expression, index_symbol
from bingoprob.arithmetic.bounds import Bits, Number
from bingoprob.arithmetic.caching import Memo, lazy
from bingoprob.arithmetic.exact import ONE, ZERO, Exact
from bingoprob.arithmetic.work import SECOND, attempt
from bingoprob.collecting.chains import chain
from bingoprob.collecting.equal_odds import EqualOdds
from bingoprob.collecting.occupancy import Held
from bingoprob.collecting.pity import Purse
from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.collecting.waits import wait_for
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Support
from bingoprob.distributions.search import first_true


@dataclass(frozen=True)
class Saver(Law):
    """The draws until `goal` new kinds are held or paid for. Packs here are never blank."""

    odds: EqualOdds | UnequalOdds
    purse: Purse
    goal: int

    def _finishes(self, draws: int, new: int) -> bool:
        pack = self.odds.pack if isinstance(self.odds, EqualOdds) else 1
        return new + self.purse.buys(draws * pack - new) >= self.goal

    def _verdicts(self, draws: int) -> list[bool]:
        """Whether the fewest and the most new kinds finish. The condition is linear in between."""
        return [self._finishes(draws, new) for new in self.odds.new_range(draws)]

    def _support(self) -> Support:
        return (
            first_true(lambda n: any(self._verdicts(n)), (0, None), 0),
            first_true(lambda n: all(self._verdicts(n)), (0, None), 0),
        )

    @lazy
    def _waits(self) -> Memo[Law]:
        return Memo(4)

    @lazy
    def _table(self) -> Finite | None:
        """Every value at once, by the chain, where that is the quicker way."""
        if not isinstance(self.odds, EqualOdds):
            return None
        steps = chain(self.odds, self.purse, self.goal)
        return attempt(steps.finish, math.inf) if steps.cost(steps.longest) < 10 * SECOND else None

    def _sf(self, n: int, bits: Bits) -> Number:
        fewest_finish, most_finish = self._verdicts(n)
        if fewest_finish == most_finish:
            return ZERO if most_finish else ONE
        if self._table:
            return self._table.sf(n, bits)
        ends = self.odds.new_range(n)
        turn = first_true(lambda new: self._finishes(n, new) == most_finish, ends, ends[1])
        wait = self._waits.get(turn) or self._waits.put(turn, wait_for(self.odds, turn))
        return wait.sf(n, bits) if most_finish else wait.cdf(n, bits)

    def _pmf(self, n: int, bits: Bits) -> Number:
        return self._table.pmf(n, bits) if self._table else super()._pmf(n, bits)

    def _moment(self, order: int, bits: Bits) -> Number:
        return self._table.moment(order, bits) if self._table else super()._moment(order, bits)

    def held(self, draws: int, owned: int) -> Law:
        """The kinds held after this many draws, where the goal is the whole collection."""
        fewest_finish, most_finish = self._verdicts(draws)
        if fewest_finish and most_finish:
            return Finite.certain(owned + self.goal)
        if not (fewest_finish or most_finish):
            return Held(self.odds, draws, owned)
        weights: dict[int, Exact] = {}
        for new, weight in enumerate(self.odds.weights_by_new(draws)):
            kinds = owned + (self.goal if self._finishes(draws, new) else new)
            weights[kinds] = weights.get(kinds, ZERO) + weight
        return Finite.of_fractions(weights)

    def cdf_formula(self, n: Expression) -> Expression:
        odds, pity = self.odds, self.purse.pity
        if not isinstance(odds, EqualOdds) or pity.earn >= pity.cost:
            return super().cdf_formula(n)
        owed = self.goal * pity.cost - self.purse.points - pity.earn * odds.pack * n
        enough = sympy.ceiling(owed / (pity.cost - pity.earn))
        j = index_symbol("j", n)
        short = sympy.Sum(
            odds.shortfall_term(j, odds.missing + 1 - enough, n), (j, 1, odds.missing)
        )
        least, greatest = self.support
        return sympy.Piecewise((0, n < least), (1 - short, n < greatest), (1, True))


def _counts_decide(odds: EqualOdds | UnequalOdds, purse: Purse) -> bool:
    """Whether the draws made and the new kinds drawn are all that there is to know."""
    return not purse.eager and not (isinstance(odds, EqualOdds) and odds.pack > 1 and odds.blank)


def wait_with_pity(odds: EqualOdds | UnequalOdds, purse: Purse, goal: int) -> Law:
    if purse.buys(0) >= goal:
        return Finite.certain(0)
    steps = chain(odds, purse, goal)
    if not _counts_decide(odds, purse):
        return steps.finish()
    saver = Saver(odds, purse, goal)
    if isinstance(odds, EqualOdds) and steps.cost(steps.longest) < SECOND / 4:
        return steps.finish(saver.cdf_formula)
    return saver


def held_with_pity(odds: EqualOdds | UnequalOdds, purse: Purse, draws: int, owned: int) -> Law:
    if _counts_decide(odds, purse):
        return Saver(odds, purse, odds.missing).held(draws, owned)
    return chain(odds, purse, odds.missing).gained(draws, owned)
