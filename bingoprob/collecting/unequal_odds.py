"""Kinds of unequal weight, or that are needed in several copies.

The exponential generating function of the runs that leave a kind of weight w short of c copies is
x^w Σ_{d<c} (w t)^d / d!, where x marks weight that is set aside. Marking such kinds with u and
multiplying over all kinds gives every S_j at once.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from operator import add, sub

import sympy

from bingoprob.collecting.odds import (
    KEPT_STATES,
    Lacking,
    Odds,
    Outcome,
    SetTerm,
    shortfall_coefficients,
)
from bingoprob.distributions.law import Support
from bingoprob.kernels.binomials import binomial_row, choose, shifted
from bingoprob.kernels.polynomials import Polynomial, multiply
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import Number, exactly, up_to
from bingoprob.numbers.exact import ZERO, Exact, reduced
from bingoprob.numbers.integers import powers
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import cached, lazy
from bingoprob.symbolic import signs
from bingoprob.symbolic.expressions import Expression, expression, index_symbol
from bingoprob.symbolic.layout import in_lines, scaled
from bingoprob.symbolic.notation import binomial

FIRST_SUMS = 2  # S_1 and S_2, which a mean and a variance need, are found without the whole product
_COUNTS_IN_A_STATE = 400  # a usual state keeps no more in its outcomes: 20 classes in each of 20
_OUTCOME_COST = 1  # of one outcome of a draw, apart from its count for each class
_COUNT_COST, _COUNT_BYTES = 0.01, 8
_MANY_SETS = 300  # sympy is slow to work out a printed sum with more terms than this

Limits = tuple[Expression, int, Expression]  # an index, and its first and last values

_RING, _U, _X, _T = sympy.ring("u, x, t", sympy.ZZ)


@dataclass(frozen=True)
class UnequalOdds(Odds):
    """`classes` pairs each weight with its number of missing kinds, rarest first.

    `scale` is the weight of all outcomes of a draw, with blanks and kinds already held.
    """

    classes: tuple[tuple[int, int], ...]
    scale: int
    copies: int = 1

    @classmethod
    def of(
        cls, missing: Mapping[Exact, int], held: Mapping[Exact, int], blank: Exact, copies: int
    ) -> "UnequalOdds":
        """From the number of kinds of each relative weight."""
        integer = _as_integers({*missing, *held})
        total = sum(integer[weight] * kinds for weight, kinds in [*missing.items(), *held.items()])
        drawn = 1 - blank
        scale = total * drawn.denominator
        classes = [(integer[weight] * drawn.numerator, kinds) for weight, kinds in missing.items()]
        common = math.gcd(scale, *(weight for weight, _ in classes))
        lowest_terms = sorted((weight // common, kinds) for weight, kinds in classes)
        return cls(tuple(lowest_terms), scale // common, copies)

    @lazy
    def lacking(self) -> Lacking:
        return tuple(count for _, count in self.classes)

    @cached(KEPT_STATES, size=lambda found: 1 + len(found) * len(found[0][1]) // _COUNTS_IN_A_STATE)
    def outcomes(self, lacking: Lacking) -> list[Outcome]:
        short = len(lacking) - lacking.count(0)
        what = "a draw with this many weights"
        reserve(short * len(lacking) * _COUNT_BYTES, what)
        charge(short * (_OUTCOME_COST + len(lacking) * _COUNT_COST), what)
        found: list[Outcome] = []
        for i, (weight, _) in enumerate(self.classes):
            if lacking[i] > 0:
                left = (*lacking[:i], lacking[i] - 1, *lacking[i + 1 :])
                found.append((weight * lacking[i], left, 0))
        wasted = self.scale - sum(weight for weight, _, _ in found)
        if wasted > 0:
            found.append((wasted, lacking, 1))
        return found

    @lazy
    def idle(self) -> int:
        """The weight of the draws that can never help."""
        return self.scale - sum(weight * count for weight, count in self.classes)

    @lazy
    def common_weight(self) -> int:
        return math.gcd(*(weight for weight, _ in self.classes))

    def counts_needed(self, new: int) -> int:
        """How many counts of kinds lie on the nearer side of a goal of `new` more."""
        return min(new, self.missing - new + 1)

    @property
    def turnover(self) -> int:
        rarest, _ = self.classes[0]
        return self.scale // rarest + 1

    @property
    def _pigeonhole(self) -> int:
        """If no draw is idle, this many draws must complete some kind."""
        return self.missing * (self.copies - 1) + 1

    def wait_range(self, new: int) -> Support:
        if self.idle > 0 or new > 1:
            return new * self.copies, None
        return self.copies, self._pigeonhole

    def new_range(self, draws: int) -> tuple[int, int]:
        most = min(self.missing, draws // self.copies)
        if self.idle == 0 and draws >= self._pigeonhole:
            return 1, most
        return 0, most

    # The series, as a product of generating functions.

    @property
    def _denominator(self) -> int:
        """Each kind's factor is multiplied by this, so that its coefficients are integers."""
        return math.factorial(self.copies - 1)

    def _short(self, weight: int) -> Polynomial:
        """The runs that leave one kind short."""
        denominator = self._denominator
        terms = {}
        for d in range(self.copies):
            terms[0, weight, d] = denominator // math.factorial(d) * weight**d
        return _RING(terms)

    def _product(self, marker: Polynomial) -> Polynomial:
        """Π (1 + marker × short) over the kinds; a class is expanded by the binomial theorem."""
        denominator = self._denominator
        product = _RING.one
        for weight, count in self.classes:
            short = marker * self._short(weight)
            power = _RING.one
            terms = {}
            for j, sets in enumerate(binomial_row(count)):
                terms.update(multiply(power, _RING(sets * denominator ** (count - j))))
                power = multiply(power, short)
            product = multiply(product, _RING(terms))
        return product

    def _tails(self, product: Polynomial, kinds: int) -> dict[int, Tail]:
        """A product over that many kinds, by the power of u: t^d / d! stands for C(n, d) draws."""
        denominator = self._denominator**kinds
        groups: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        for (j, weight, d), coefficient in product.items():
            groups[j][self.scale - weight, d] = int(coefficient) * math.factorial(d) // denominator
        return {j: Tail(terms, self.scale) for j, terms in groups.items()}

    @lazy
    def _every_sum(self) -> dict[int, Tail]:
        return self._tails(self._product(_U), self.missing)

    @cached(FIRST_SUMS)
    def _first_sum(self, j: int) -> Tail:
        """S_1 or S_2 without the whole product: the kinds, or half their ordered pairs."""
        # Each class has terms of its own, so an update adds them.
        singles = _RING.zero.copy()
        for weight, count in self.classes:
            singles.update(self._short(weight) * count)
        if j == 1:
            return self._tails(singles, 1)[0]
        squares = _RING.zero.copy()
        for weight, count in self.classes:
            squares.update(self._short(weight) ** 2 * count)
        pairs = (multiply(singles, singles) - squares).quo_ground(2)
        return self._tails(pairs, 2)[0]

    def shortfall(self, new: int) -> Tail:
        if new == self.missing:  # u = -1 adds the S_j with their signs as it goes
            complete = self._tails(self._product(-_RING.one), self.missing)[0]
            return complete.complement()
        sums = self._every_sum
        coefficients = shortfall_coefficients(self.missing, new)
        return Tail.mixed(((sums[j], c) for j, c in coefficients.items()), self.scale)

    def shortfall_by_subset_sums(self, new: int) -> Tail:
        """The same for single copies, by the dynamic programme for subset sums.

        A kind of weight w is missing in x^w and held in 1 - x^w. Row k is the polynomial in x, as a
        list, for k kinds on the nearer side of the goal: the wait needs no other counts.
        """
        step = self.common_weight
        counts_missing = self.missing - new < new
        rows = [[1]] + [[0] for _ in range(self.counts_needed(new) - 1)]
        for weight, kinds in self.classes:
            for _ in range(kinds):
                rows = _with_a_kind(rows, weight // step, counts_missing)
        terms = {}
        for i, coefficient in enumerate(map(sum, zip(*rows))):
            if coefficient:
                terms[self.scale - i * step, 0] = coefficient
        tail = Tail(terms, self.scale)
        return tail.complement() if counts_missing else tail

    def avoided(self, j: int, draws: int) -> Number:
        if j > self.missing:
            return ZERO
        if 0 < j <= FIRST_SUMS:
            return self._first_sum(j).at(draws)
        return self._every_sum[j].at(draws)

    def first_terms(self, draws: int) -> Number:
        """The chance that some kind is short, by Bonferroni's inequalities: S_1 - S_2 to S_1.

        Kinds compete for draws, so S_2 <= S_1².
        """
        first = self.avoided(1, draws)
        return first - up_to(first * first)

    def weights_by_new(self, draws: int) -> list[int]:
        sums = [exactly(self._every_sum[j].at, draws) for j in range(self.missing, -1, -1)]
        [all_runs] = powers([self.scale], draws)
        runs = [s.numerator * (all_runs // s.denominator) for s in sums]
        # Σ S_j (u - 1)^j is the generating function of the number still missing: a Taylor shift.
        return shifted(runs)

    # The series, as a formula.

    @property
    def has_sets(self) -> bool:
        return self.copies == 1 or len(self.classes) == 1

    @property
    def concise(self) -> bool:
        terms = (choose(count + self.copies, count) for _, count in self.classes)
        return self.has_sets and math.prod(terms) <= _MANY_SETS

    def over_sets(self, term: SetTerm, outer: Expression, least: int = 0) -> Expression:
        if self.copies > 1:
            each, limits = self._by_copies(term, outer)
        else:
            each, limits = self._by_weight(term, outer)
        *others, (last, _, most) = limits
        first = 0
        if least > 0:  # leave out the empty set
            first = sympy.Max(0, 1 - sum(j for j, _, _ in others))
        return signs.Sum(in_lines(each), (last, first, most), *reversed(others))

    def _by_weight(self, term: SetTerm, outer: Expression) -> tuple[Expression, list[Limits]]:
        """A set has j_i kinds of the i-th weight."""
        indices = [index_symbol(f"j_{i + 1}", outer) for i in range(len(self.classes))]
        pairs = list(zip(indices, self.classes))
        aside = sum(j * weight for j, (weight, _) in pairs)
        avoid = 1 + scaled(sympy.Rational(-1, self.scale), aside)
        sets = sympy.Mul(*(binomial(count, j) for j, (_, count) in pairs if count > 1))
        each = sets * term(sum(indices), avoid, sympy.S.Zero)
        return each, [(j, 0, count) for j, (_, count) in pairs]

    def _by_copies(self, term: SetTerm, outer: Expression) -> tuple[Expression, list[Limits]]:
        """A set has j_d kinds that are left with exactly d copies."""
        [(weight, kinds)] = self.classes
        chance = expression(reduced(weight, self.scale))
        indices = [index_symbol(f"j_{d}", outer) for d in range(self.copies)]
        short = sum(indices)
        used = sum(d * j for d, j in enumerate(indices))
        limits = [(j, 0, kinds - sum(indices[:d])) for d, j in enumerate(indices)]
        sets = sympy.Mul(
            *(binomial(left, j) / sympy.factorial(d) ** j for d, (j, _, left) in enumerate(limits))
        )
        each = term(short, 1 + scaled(-chance, short), used)
        return sets * sympy.factorial(used) * chance**used * each, limits


def _as_integers(weights: set[Exact]) -> dict[Exact, int]:
    """Each weight times their least common denominator, which can be as long as all of them."""
    denominator = 1
    for weight in weights:
        denominator = math.lcm(denominator, weight.denominator)
        reserve(len(weights) * denominator.bit_length() // 2, "a collection with these weights")
    return {weight: weight.numerator * (denominator // weight.denominator) for weight in weights}


def _with_a_kind(rows: list[list[int]], weight: int, counts_missing: bool) -> list[list[int]]:
    """The rows of subset sums after one more kind, which either raises the count or leaves it."""
    gap = [0] * weight
    missing = [gap + row for row in rows]
    held = [list(map(sub, row + gap, aside)) for row, aside in zip(rows, missing)]
    if counts_missing:
        same, raised = held, missing
    else:
        same, raised = missing, held
    return [same[0]] + [list(map(add, a, b)) for a, b in zip(same[1:], raised)]
