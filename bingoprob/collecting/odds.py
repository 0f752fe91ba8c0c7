"""Odds: how one draw falls on the kinds that are still missing; and the case of equal chances.

Chances are integer weights, out of `scale` for one draw. Let S_j(n) be the sum, over all sets of j
missing kinds, of the chance that n draws complete none of them. By inclusion and exclusion,

    P(at least r still missing) = Σ (-1)^(j - r) C(j - 1, r - 1) S_j(n).

The S_j are the binomial moments of the number missing, and the partial sums lie on alternate sides
of the whole. These are Bonferroni's inequalities; see Feller, "An Introduction to Probability
Theory and Its Applications", vol. 1.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeGuard

import sympy

from bingoprob.distributions.law import Support
from bingoprob.formulas.coupons import coupon_cdf, coupon_pgf, missing_at_most
from bingoprob.kernels.binomials import choose, differences
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import (
    Number,
    enclosed,
    magnitude,
    power,
    total,
    up_to,
    working_bits,
)
from bingoprob.numbers.exact import ZERO, Exact, reduced
from bingoprob.numbers.integers import powers
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.costs import short_division_cost
from bingoprob.stored import Stored
from bingoprob.symbolic import signs
from bingoprob.symbolic.expressions import Expression, expression, index_symbol
from bingoprob.symbolic.layout import in_lines
from bingoprob.symbolic.notation import binomial

Lacking = tuple[int, ...]  # the kinds missing in each class of equal weight, rarest first
Outcome = tuple[int, Lacking, int]  # a draw's weight, what is then lacking, and how much it wasted
# Of a set of kinds: its size, the chance that a draw avoids it, and the draws that fall on it.
SetTerm = Callable[[Expression, Expression, Expression], Expression]

KEPT_STATES = 10_000  # whose moves are cached: a walk meets the same states at every draw
_OUTCOME_COST = 1  # the work of an outcome of a pack, beyond that of its long weight
_DIFFERENCES_PER_UNIT = 30  # a table of n² / 2 differences takes n² / 30 units of work at least


class Odds(Stored, Caching, ABC):
    pack: int = 1  # the distinct kinds in a draw
    scale: int  # the weight of all the outcomes of one draw

    @property
    def blank_packs(self) -> bool:
        """Whether a draw of several kinds may bring none."""
        return False

    @property
    @abstractmethod
    def lacking(self) -> Lacking: ...

    @lazy
    def missing(self) -> int:
        """The number of kinds that are not yet held."""
        return sum(self.lacking)

    @property
    def forced(self) -> int:
        """The fewest new kinds in a first draw that is not blank."""
        return 0

    @property
    @abstractmethod
    def turnover(self) -> int:
        """About the mean draws for the rarest missing kind."""

    @abstractmethod
    def outcomes(self, lacking: Lacking) -> list[Outcome]:
        """Every way that the next draw can go."""

    @abstractmethod
    def wait_range(self, new: int) -> Support:
        """The fewest and the most draws that `new` >= 1 more kinds can take."""

    @abstractmethod
    def new_range(self, draws: int) -> tuple[int, int]:
        """The fewest and the most new kinds that this many draws can bring."""

    @abstractmethod
    def shortfall(self, new: int) -> Tail:
        """By draws, the chance of having fewer than `new` more kinds."""

    @abstractmethod
    def avoided(self, j: int, draws: int) -> Number:
        """S_j(draws), which is E[C(kinds still missing, j)]."""

    @abstractmethod
    def weights_by_new(self, draws: int) -> list[int]:
        """Relative weights of 0, 1, 2, ... new kinds after this many draws."""

    @property
    def has_sets(self) -> bool:
        """Whether `over_sets` applies."""
        return True

    @property
    def concise(self) -> bool:
        """Whether it applies, and has few enough terms to be worked out as it stands."""
        return True

    @abstractmethod
    def over_sets(self, term: SetTerm, outer: Expression, least: int = 0) -> Expression:
        """Σ term over the sets of missing kinds. It must be 0 for sizes from 1 to `least` - 1.

        `outer` holds the symbols in use, and the empty set counts only if `least` is 0.
        """

    def missing_formula(self, most: Expression, draws: Expression) -> Expression:
        """The chance that at most this many kinds are missing after that many draws."""

        def term(j: Expression, avoid: Expression, used: Expression) -> Expression:
            rest = draws
            if used != 0:
                rest = sympy.Max(draws - used, 0)
            return missing_at_most(most, j) * binomial(draws, used) * avoid**rest

        return self.over_sets(term, sympy.Tuple(most, draws))

    def wait_formula(self, new: int, n: Expression) -> Expression:
        """The chance of `new` more kinds in n draws."""
        return self.missing_formula(sympy.Integer(self.missing - new), n)

    def pgf(self, new: int, z: Expression) -> Expression:
        """The generating function of the wait. The empty set gives the 1, without a pole."""
        most = self.missing - new

        def term(j: Expression, avoid: Expression, used: Expression) -> Expression:
            return missing_at_most(most, j) * z**used / in_lines(1 - avoid * z) ** (used + 1)

        return in_lines(1 + (1 - z) * self.over_sets(term, z, most + 1))


def shortfall_coefficients(missing: int, new: int) -> dict[int, int]:
    """The coefficient of each S_j in the chance of fewer than `new` more kinds."""
    r = missing - new + 1
    coefficients = {}
    value = 1
    for j in range(r, missing + 1):
        coefficients[j] = value
        value = -value * j // (j - r + 1)
    return coefficients


@dataclass(frozen=True)
class EqualOdds(Odds):
    """`wanted` of `size` equal kinds are missing. A draw is blank, or `pack` distinct kinds."""

    size: int
    wanted: int
    pack: int = 1
    blank: Exact = ZERO

    @property
    def lacking(self) -> Lacking:
        return (self.wanted,)

    @property
    def blank_packs(self) -> bool:
        return self.pack > 1 and self.blank > 0

    @lazy
    def packs(self) -> int:
        """The number of different packs."""
        return choose(self.size, self.pack)

    @lazy
    def scale(self) -> int:
        return self.blank.denominator * self.packs

    @property
    def unit(self) -> int:
        """The weight of any one pack."""
        return self.blank.denominator - self.blank.numerator

    def avoiding(self, j: int) -> int:
        """The weight of the draws that hold none of j given kinds."""
        return self.blank.numerator * self.packs + self.unit * choose(self.size - j, self.pack)

    @cached(KEPT_STATES)
    def outcomes(self, lacking: Lacking) -> list[Outcome]:
        """A blank, or else a hypergeometric number of new kinds."""
        [missing] = lacking
        found = [(self.blank.numerator * self.packs, lacking, 1)]
        held = self.size - missing
        fewest, most = max(self.pack - held, 0), min(self.pack, missing)
        each = _OUTCOME_COST + 2 * short_division_cost(self.packs.bit_length())
        charge((most - fewest + 1) * each, "a draw with packs of this size")
        weight = self.unit * choose(missing, fewest) * choose(held, self.pack - fewest)
        for new in range(fewest, most + 1):
            old = self.pack - new
            found.append((weight, (missing - new,), old))
            # The next term of C(missing, new) C(held, old), by their ratio.
            weight = weight * ((missing - new) * old) // ((new + 1) * (held - old + 1))
        return [(weight, left, wasted) for weight, left, wasted in found if weight]

    @lazy
    def turnover(self) -> int:
        return self.scale // (self.scale - self.avoiding(1)) + 1

    def wait_range(self, new: int) -> Support:
        fewest = -(-new // self.pack)
        held = self.size - self.missing
        if self.blank > 0 or held + new > self.pack:
            return fewest, None  # blanks can come for ever, and so can one pack that falls short
        return fewest, 1

    @property
    def forced(self) -> int:
        return max(self.pack - (self.size - self.missing), 0)

    def new_range(self, draws: int) -> tuple[int, int]:
        most = min(self.missing, draws * self.pack)
        if draws == 0 or self.blank > 0:
            return 0, most
        return self.forced, most

    def shortfall(self, new: int) -> Tail:
        terms: dict[tuple[int, int], int] = defaultdict(int)
        sets = choose(self.missing, new - 1)  # C(missing, j), from the first j on
        for j, coefficient in shortfall_coefficients(self.missing, new).items():
            terms[self.avoiding(j), 0] += coefficient * sets
            sets = sets * (self.missing - j) // (j + 1)
        return Tail({key: weight for key, weight in terms.items() if weight}, self.scale)

    def bonferroni(self, new: int, draws: int) -> Number:
        """The shortfall from its first terms: by Bonferroni's inequalities one bounds the rest."""
        r = self.missing - new + 1
        bits = working_bits()
        coefficient: Number = enclosed(Exact(choose(self.missing, r)))
        terms: list[Number] = []
        largest = -math.inf
        for j in range(r, self.missing + 1):
            term = coefficient * power(reduced(self.avoiding(j), self.scale), draws)
            size = magnitude(term)
            if size < largest - bits:
                return total([*terms, up_to(term)])
            terms.append(term)
            largest = max(largest, size)
            coefficient *= reduced(-j * (self.missing - j), (j - r + 1) * (j + 1))
        return total(terms)

    def avoided(self, j: int, draws: int) -> Number:
        if j > self.missing:
            return ZERO
        return power(reduced(self.avoiding(j), self.scale), draws) * choose(self.missing, j)

    def weights_by_new(self, draws: int) -> list[int]:
        _, most = self.new_range(draws)
        within = [self.avoiding(self.missing - k) for k in range(most + 1)]
        weights = []
        sets = 1  # C(missing, k)
        for k, runs in enumerate(_runs_that_use_all(within, draws)):
            weights.append(sets * runs)
            sets = sets * (self.missing - k) // (k + 1)
        return weights

    def _avoids(self, j: Expression) -> Expression:
        """The chance that a draw holds none of j given kinds."""
        if self.pack == 1:
            return 1 - j * expression((1 - self.blank) / self.size)
        size = sympy.Integer(self.size)
        share = binomial(size - j, self.pack) / binomial(size, self.pack)
        return expression(self.blank) + expression(1 - self.blank) * share

    def over_sets(self, term: SetTerm, outer: Expression, least: int = 0) -> Expression:
        j = index_symbol("j", outer)
        each = term(j, self._avoids(j), sympy.S.Zero)
        return signs.Sum(binomial(self.missing, j) * each, (j, least, self.missing))

    def _is_plain(self, new: int, variable: Expression) -> bool:
        """Whether this is the coupon collector of `formulas`, in a symbol."""
        single = self.pack == 1 and not self.blank
        return single and new == self.size > 1 and not variable.is_number

    def wait_formula(self, new: int, n: Expression) -> Expression:
        if self.missing == 1:
            return 1 - self._avoids(sympy.S.One) ** n
        if self._is_plain(new, n):
            return coupon_cdf(new, n)
        return super().wait_formula(new, n)

    def pgf(self, new: int, z: Expression) -> Expression:
        if self.pack > 1:
            return super().pgf(new, z)
        if self._is_plain(new, z):
            return coupon_pgf(new, z)
        # A product of geometric waits, one for each number j of missing kinds.
        j = index_symbol("j", z)
        wait = (1 - self._avoids(j)) * z / in_lines(1 - self._avoids(j) * z)
        waits = signs.Product(wait, (j, self.missing - new + 1, self.missing))
        return waits.doit() if new == 1 else waits


def is_equal_single(odds: Odds) -> TypeGuard[EqualOdds]:
    """Whether the kinds are equally likely, and come one at a time."""
    return isinstance(odds, EqualOdds) and odds.pack == 1


def _runs_that_use_all(within: list[int], draws: int) -> list[int]:
    """By k, the weight of the runs of draws that bring all of k given kinds, and no other new one.

    `within[k]` is the weight of a draw that brings no other. Inclusion and exclusion over the k
    kinds is the k-th forward difference of its powers, as for Stirling numbers of the second kind.
    """
    afford(len(within) ** 2 // _DIFFERENCES_PER_UNIT, "a collection of this size")
    return differences(powers(within, draws))
