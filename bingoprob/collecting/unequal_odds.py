"""Kinds of unequal weight, or that are needed in several copies.

The exponential generating function of the runs that leave a kind of weight w short of c copies is
x^w Σ_{d<c} (w t)^d / d!, where x marks weight that is set aside. Marking such kinds with u and
multiplying over all kinds gives every S_j at once.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import add, sub
from typing import NamedTuple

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
Factor = tuple[int, Polynomial, int]  # a, b and n, for (a + b)^n

_RING, _U, _X, _T = sympy.ring("u, x, t", sympy.ZZ)


class Batch(NamedTuple):
    """Kinds of one weight that the series expands together: how many want each number of copies."""

    weight: int
    by_copies: dict[int, int]

    @property
    def kinds(self) -> int:
        return sum(self.by_copies.values())

    @property
    def copies(self) -> int:
        """Of all its kinds together."""
        return sum(copies * kinds for copies, kinds in self.by_copies.items())


@dataclass(frozen=True)
class UnequalOdds(Odds):
    """`classes` pairs each weight with its number of missing kinds, rarest first.

    `scale` is the weight of all outcomes of a draw, with blanks and kinds already held. `copies` is
    one number, unless the classes differ in it: then it has one for each, and a weight may repeat.
    """

    classes: tuple[tuple[int, int], ...]
    scale: int
    copies: int | tuple[int, ...] = 1

    @classmethod
    def of(
        cls, missing: Mapping[tuple[Exact, int], int], held: Mapping[Exact, int], blank: Exact
    ) -> "UnequalOdds":
        """From the number of kinds of each relative weight, and if missing, number of copies."""
        integer = _as_integers({*held, *(weight for weight, _ in missing)})
        total = sum(integer[weight] * kinds for weight, kinds in held.items())
        total += sum(integer[weight] * kinds for (weight, _), kinds in missing.items())
        drawn = 1 - blank
        scale = total * drawn.denominator
        rows = sorted(
            (integer[weight] * drawn.numerator, copies, kinds)
            for (weight, copies), kinds in missing.items()
        )
        common = math.gcd(scale, *(weight for weight, _, _ in rows))
        classes = tuple((weight // common, kinds) for weight, _, kinds in rows)
        wanted = tuple(copies for _, copies, _ in rows)
        if len(set(wanted)) == 1:
            return cls(classes, scale // common, wanted[0])
        return cls(classes, scale // common, wanted)

    @lazy
    def lacking(self) -> Lacking:
        return tuple(count for _, count in self.classes)

    @lazy
    def class_copies(self) -> tuple[int, ...]:
        """By class, the copies that each of its kinds needs."""
        if isinstance(self.copies, tuple):
            return self.copies
        return (self.copies,) * len(self.classes)

    @lazy
    def most_copies(self) -> int:
        return max(self.class_copies)

    @lazy
    def _kinds_by_copies(self) -> list[tuple[int, int]]:
        """Each number of copies, from the fewest, with the kinds that need so many."""
        counts = Counter[int]()
        for copies, kinds in zip(self.class_copies, self.lacking):
            counts[copies] += kinds
        return sorted(counts.items())

    @lazy
    def all_copies(self) -> int:
        """Of all the missing kinds together."""
        return sum(copies * kinds for copies, kinds in self._kinds_by_copies)

    @lazy
    def turnover_by_copies(self) -> dict[int, int]:
        """The turnover of the rarest kind that needs each number of copies."""
        turnovers: dict[int, int] = {}
        for (weight, _), copies in zip(self.classes, self.class_copies):
            if copies not in turnovers:
                turnovers[copies] = self.scale // weight + 1
        return turnovers

    @property
    def has_one_weight(self) -> bool:
        return self.classes[0][0] == self.classes[-1][0]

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
        return self.all_copies - self.missing + 1

    def wait_range(self, new: int) -> Support:
        fewest, left = 0, new
        for copies, kinds in self._kinds_by_copies:
            completed = min(kinds, left)
            fewest += completed * copies
            left -= completed
        if self.idle > 0 or new > 1:
            return fewest, None
        return fewest, self._pigeonhole

    def new_range(self, draws: int) -> tuple[int, int]:
        most, left = 0, draws
        for copies, kinds in self._kinds_by_copies:
            completed = min(kinds, left // copies)
            most += completed
            left -= completed * copies
        if self.idle == 0 and draws >= self._pigeonhole:
            return 1, most
        return 0, most

    # The series, as a product of generating functions.

    @lazy
    def batches(self) -> list[Batch]:
        """The classes of one weight go together, but for those that are too small to gain by it.

        A class alone costs about the square of its kinds for each term of the product, and in a
        batch the square of the batch's classes.
        """
        sharing = Counter(weight for weight, _ in self.classes)
        batches = []
        together: dict[int, Batch] = {}
        for (weight, kinds), copies in zip(self.classes, self.class_copies):
            if kinds < sharing[weight]:
                batches.append(Batch(weight, {copies: kinds}))
            elif weight in together:
                together[weight].by_copies[copies] = kinds
            else:
                together[weight] = Batch(weight, {copies: kinds})
                batches.append(together[weight])
        return batches

    def _product(self, marker: Polynomial) -> dict[int, Tail]:
        """Π (1 + marker × short) over the kinds, by the power of u."""
        product, denominator = _RING.one, 1
        for weight, by_copies in self.batches:
            factors = []
            for copies, kinds in by_copies.items():
                unit = math.factorial(copies - 1)
                factors.append((unit, marker * _short(weight, copies, unit), kinds))
            product = multiply(product, _expanded(factors))
            denominator *= math.prod(unit**kinds for unit, _, kinds in factors)
        return self._tails(product, denominator)

    def _tails(self, product: Polynomial, denominator: int) -> dict[int, Tail]:
        """The quotient, by the power of u: t^d / d! stands for C(n, d) draws."""
        groups: dict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        for (j, weight, d), coefficient in product.items():
            groups[j][self.scale - weight, d] = int(coefficient) * math.factorial(d) // denominator
        return {j: Tail(terms, self.scale) for j, terms in groups.items()}

    @lazy
    def _every_sum(self) -> dict[int, Tail]:
        return self._product(_U)

    @cached(FIRST_SUMS)
    def _first_sum(self, j: int) -> Tail:
        """S_1 or S_2 without the whole product: the kinds, or half their ordered pairs."""
        unit = math.factorial(self.most_copies - 1)
        shorts = [
            (_short(weight, copies, unit), kinds)
            for (weight, kinds), copies in zip(self.classes, self.class_copies)
        ]
        singles = _sum_of(short * kinds for short, kinds in shorts)
        if j == 1:
            return self._tails(singles, unit)[0]
        squares = _sum_of(multiply(short, short * kinds) for short, kinds in shorts)
        pairs = (multiply(singles, singles) - squares).quo_ground(2)
        return self._tails(pairs, unit**2)[0]

    def shortfall(self, new: int) -> Tail:
        if new == self.missing:  # u = -1 adds the S_j with their signs as it goes
            return self._product(-_RING.one)[0].complement()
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
        return self.most_copies == 1 or self.has_one_weight

    @property
    def concise(self) -> bool:
        terms = (choose(kinds + c, kinds) for kinds, c in zip(self.lacking, self.class_copies))
        return self.has_sets and math.prod(terms) <= _MANY_SETS

    def over_sets(self, term: SetTerm, outer: Expression, least: int = 0) -> Expression:
        if self.most_copies > 1:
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
        """With one weight: of each class, a set has j_d kinds that are left with just d copies."""
        weight, _ = self.classes[0]
        chance = expression(reduced(weight, self.scale))
        limits: list[Limits] = []
        sets, used = sympy.S.One, sympy.S.Zero
        for copies, kinds in zip(self.class_copies, self.lacking):
            name = "j" if len(self.classes) == 1 else f"j_{copies}"
            left = kinds
            for d in range(copies):
                j = index_symbol(f"{name}_{d}", outer)
                limits.append((j, 0, left))
                sets *= binomial(left, j) / sympy.factorial(d) ** j
                used += d * j
                left -= j
        short = sum(j for j, _, _ in limits)
        each = term(short, 1 + scaled(-chance, short), used)
        return sets * sympy.factorial(used) * chance**used * each, limits


def _short(weight: int, copies: int, unit: int) -> Polynomial:
    """The runs that leave one kind short, times a `unit` that makes each coefficient whole."""
    return _RING({(0, weight, d): unit // math.factorial(d) * weight**d for d in range(copies)})


def _sum_of(polynomials: Iterable[Polynomial]) -> Polynomial:
    """In one pass, where `sum` would copy every partial sum."""
    terms: dict[tuple[int, ...], int] = defaultdict(int)
    for polynomial in polynomials:
        for monomial, coefficient in polynomial.items():
            terms[monomial] += coefficient
    return _RING(terms)


def _expanded(factors: list[Factor]) -> Polynomial:
    """Π (a + b)^n over the factors (a, b, n), where every b has the same power of x."""
    if len(factors) > 1:
        return _sum_of(_product_of_powers(factors))
    [(a, b, n)] = factors
    power = _RING.one
    terms = {}
    for j, sets in enumerate(binomial_row(n)):  # the binomial theorem
        terms.update(multiply(power, _RING(sets * a ** (n - j))))
        power = multiply(power, b)
    return _RING(terms)


def _product_of_powers(factors: list[Factor]) -> list[Polynomial]:
    """The coefficients of P(y) = Π (a + b y)^n, each from the few before it.

    Let Q = Π (a + b y), and R / Q = Σ n b / (a + b y). Then Q P' = R P, and the terms in y^j give
    (j + 1) Q_0 P_(j+1) = Σ (R_i - (j - i) Q_(i+1)) P_(j-i).
    """

    def times(coefficients: list[Polynomial], a: int, b: Polynomial) -> list[Polynomial]:
        raised = [_RING.zero, *(multiply(c, b) for c in coefficients)]
        return [c * a + below for c, below in zip([*coefficients, _RING.zero], raised)]

    q: list[Polynomial] = [_RING.one]
    r: list[Polynomial] = []
    for a, b, n in factors:
        r = [old + multiply(c, b * n) for old, c in zip(times(r, a, b), q)]
        q = times(q, a, b)
    q_0 = math.prod(a for a, _, _ in factors)
    p = [_RING(math.prod(a**n for a, _, n in factors))]
    for j in range(sum(n for _, _, n in factors)):
        earlier = range(min(len(r), j + 1))
        following = _sum_of(multiply(p[j - i], r[i] - q[i + 1] * (j - i)) for i in earlier)
        p.append(following.quo_ground((j + 1) * q_0))
    return p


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
