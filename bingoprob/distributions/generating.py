"""Rational generating functions, and what follows from one: moments, sums and closed forms.

This is the kernel for infinite tails, and so charges the budget for itself. A sequence has a
rational generating function just when it obeys a linear recurrence, whose coefficients are those of
the denominator. Each factor 1 - r z of that denominator is a term that decays at the rate r.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import sympy
from sympy.polys.ring_series import rs_exp

from bingoprob.kernels.binomials import choose
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.polynomials import (
    INTEGRAL,
    RATIONAL,
    Polynomial,
    SparsePolynomial,
    W,
    Z,
    coefficients,
    divide,
    expand_about,
    geometric,
    multiply_all,
    polynomial,
    series_ratio,
    terms_of,
    times_ratio,
    without_factor,
)
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights, over_one_denominator
from bingoprob.numbers.bounds import Number, exactly
from bingoprob.numbers.exact import ONE, ZERO, Exact, reduced
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.costs import gcd_cost, power_cost, product_cost
from bingoprob.stored import Stored
from bingoprob.symbolic.expressions import Expression, power_series

_FACTORED_DEGREE = 6  # a denominator up to this degree is searched for rational roots
_ROOT_STEP_COST = 20  # of one step in isolating real roots, apart from its long arithmetic
_ROOT_BIT_COST = 0.05  # of that step, for each bit of a coefficient
_TERM_COST = 3  # of one operation on a short term of a sympy polynomial
_SIZE_SCALE = 10**50  # an irrational |z| is rounded up to a multiple of one over this
_WHAT = "the exact generating function of this tail"


def _polynomial(terms: SparsePolynomial, stretch: int = 1) -> Polynomial:
    return INTEGRAL({(degree,): c * stretch**degree for degree, c in terms})


def _degree(terms: SparsePolynomial) -> int:
    return terms[-1][0]


@dataclass(frozen=True)
class RationalFunction(Stored):
    """E[z^X] = z^origin × numerator(w) / (divisor × denominator(w)), where w = z / scale.

    The scale makes every coefficient whole: term n of a series stands for a chance times scale^n.
    The denominator is 1 at 0. `rates` are rates of decay worth trying: those r for which 1 - r z
    may divide it.
    """

    numerator: SparsePolynomial
    denominator: SparsePolynomial
    scale: int
    divisor: int = 1
    origin: int = 0
    rates: frozenset[Exact] = field(default=frozenset(), compare=False)

    @classmethod
    def of(
        cls, numerator: Polynomial, denominator: Polynomial, scale: int, rates: Iterable[Exact] = ()
    ) -> RationalFunction:
        return cls(terms_of(numerator), terms_of(denominator), scale, rates=frozenset(rates))

    @classmethod
    def fitted(
        cls,
        chances: Sequence[Exact],
        origin: int,
        denominator: Polynomial,
        scale: int,
        rates: Iterable[Exact],
    ) -> RationalFunction:
        """From the denominator, and a chance from `origin` on for each term of the numerator."""
        scaled = [p * unit for p, unit in zip(chances, geometric(scale, len(chances)))]
        divisor = math.lcm(*(p.denominator for p in scaled))
        series = [int(p * divisor) for p in scaled]
        recurrence = terms_of(denominator)
        multiplied = times_ratio(series, recurrence, ((0, 1),), scale)
        numerator = tuple((degree, c) for degree, c in enumerate(multiplied) if c)
        return cls(numerator, recurrence, scale, divisor, origin, frozenset(rates))

    @classmethod
    def of_z(
        cls, numerator: Polynomial, denominator: Polynomial, scale: int, rates: Iterable[Exact]
    ) -> RationalFunction:
        """From polynomials in z over the rationals. The denominator must be whole in w."""

        def in_w(poly: Polynomial) -> list[Exact]:
            count = poly.degree() + 1
            return [c * unit for c, unit in zip(coefficients(poly, count), geometric(scale, count))]

        divisor, weights = over_one_denominator(in_w(numerator))
        above = tuple((d, weight) for d, weight in enumerate(weights) if weight)
        below = tuple((d, int(c)) for d, c in enumerate(in_w(denominator)) if c)
        return cls(above, below, scale, divisor, rates=frozenset(rates))

    def in_z(self) -> tuple[Polynomial, Polynomial]:
        """The numerator and the denominator in z, over the rationals, if no value is negative."""
        above, below = self._in_z(self.numerator, self.origin), self._in_z(self.denominator, 0)
        numerator, denominator = (
            RATIONAL({(d,): sympy.QQ(*c.as_integer_ratio()) for d, c in terms.items()})
            for terms in (above, below)
        )
        return numerator.quo_ground(self.divisor), denominator

    def polynomials(self, scale: int | None = None) -> tuple[Polynomial, Polynomial]:
        """The numerator and the denominator; for a multiple of the scale, if one is given."""
        stretch = 1
        if scale is not None:
            stretch = scale // self.scale
        return _polynomial(self.numerator, stretch), _polynomial(self.denominator, stretch)

    @property
    def start(self) -> int:
        """The n from which P(X > n) obeys the recurrence of the denominator."""
        return self.origin + max(_degree(self.numerator) - _degree(self.denominator), 0)

    def times(self, series: Sequence[int]) -> list[int]:
        return times_ratio(series, self.numerator, self.denominator, self.scale)

    def running_totals(self, count: int) -> list[int]:
        """The series of this function over 1 - z: the cdf."""
        return self.times(geometric(self.scale, count))

    def table(self, last: int) -> Weights:
        """The exact table up to `last`, where the origin is 0."""
        return exact_table(self.running_totals(last + 1), self.scale, self.divisor)

    def every(self, step: int) -> RationalFunction:
        """A function whose denominator is the recurrence of every step-th chance of this tail.

        Its rates are the step-th powers of these, so their power sums are every step-th of ours.
        """
        _, denominator = self.polynomials()
        order = denominator.degree()
        bits = order * step * self.scale.bit_length()
        afford(order * order * (_TERM_COST + product_cost(bits // 2, bits // 2)), _WHAT)
        impulse = [1] + [0] * (order * step)
        slope = terms_of(-W * denominator.diff(W))
        power_sums = times_ratio(impulse, slope, self.denominator, self.scale)[step::step]
        found = _exp_of_sums([Exact(-p) for p in power_sums])
        powered = _polynomial(tuple(enumerate(map(int, found))))
        rates = [rate**step for rate in self.rates]
        return RationalFunction.of(INTEGRAL.one, powered, self.scale**step, rates)

    def survival(self) -> Polynomial:
        """The numerator of Σ P(X > origin + n) z^n, which is (1 - pgf) / (1 - z)."""
        numerator, denominator = self.polynomials()
        return without_factor(denominator * self.divisor - numerator, self.scale)

    def moment(self, order: int) -> Number:
        """The Taylor coefficients at z = 1 are the binomial moments."""
        one = reduced(1, self.scale)
        numerator, denominator = (expand_about(p, one, one, order + 1) for p in self.polynomials())
        binomial = series_ratio(numerator, denominator * self.divisor, order + 1)
        return from_binomial_moments(order, self.origin, binomial.__getitem__)

    def expression(self, z: Expression) -> Expression:
        # z^origin goes inside, so that the result divides by z only if a value is negative.
        numerator = power_series(self._in_z(self.numerator, self.origin), z)
        return numerator / (self.divisor * power_series(self._in_z(self.denominator, 0), z))

    def _in_z(self, terms: SparsePolynomial, shift: int) -> dict[int, Exact]:
        """The coefficients of z^shift times a polynomial in w, by their degree in z."""
        return {d + shift: reduced(c, self.scale**d, self.scale) for d, c in terms}

    def scaled(self, factor: int, shift: int) -> RationalFunction:
        """The function of factor × X + shift."""
        exponent = max(_degree(self.numerator), _degree(self.denominator)) * (factor - 1)
        afford(power_cost(exponent * (self.scale - 1).bit_length()) * len(self.numerator), _WHAT)

        def stretched(terms: SparsePolynomial) -> SparsePolynomial:
            return tuple((d * factor, c * self.scale ** (d * (factor - 1))) for d, c in terms)

        return replace(
            self,
            numerator=stretched(self.numerator),
            denominator=stretched(self.denominator),
            origin=self.origin * factor + shift,
        )

    def converges(self, size: Expression) -> bool:
        """With no negative term, a series converges until its least positive pole."""
        numerator, denominator = self.polynomials()
        degree = denominator.degree()
        bits = self.scale.bit_length() * degree
        charge(degree**2 * (_ROOT_STEP_COST + bits * _ROOT_BIT_COST), _WHAT)
        _, in_lowest_terms, _ = denominator.cofactors(numerator)
        in_z = {(d,): sympy.Rational(c, self.scale**d) for (d,), c in in_lowest_terms.items()}
        if not size.is_Rational:
            size = sympy.ceiling(size * _SIZE_SCALE) / _SIZE_SCALE
        # With z = size / (1 + y), the poles up to that size are the roots y >= 0.
        y = sympy.Dummy()
        in_y = sympy.Poly(in_z, y).transform(sympy.Poly(size, y), sympy.Poly(1 + y, y))
        return not in_y.intervals(inf=0)

    def poles(self) -> dict[int, int] | None:
        """Each b of a factor 1 - b w of the denominator, with its power, if there is no other."""
        _, rest = self.polynomials()
        poles = Counter[int]()
        for base in {int(rate * self.scale) for rate in self.rates} - {0}:
            while (quotient := without_factor(rest, base)) is not None:
                rest = quotient
                poles[base] += 1
        if rest.degree() <= _FACTORED_DEGREE:
            for factor, times in rest.factor_list()[1]:
                base = -int(factor.coeff(W) * factor.coeff(1))
                if factor.degree() == 1 and base > 0:  # a Tail holds no negative rate
                    poles[base] += times
        if poles.total() < _degree(self.denominator):
            return None
        return poles

    def tail(self) -> Tail | None:
        """P(X > n) by partial fractions, if every rate of decay is rational."""
        poles = self.poles()
        if poles is None:
            return None
        terms = self._partial_fractions(poles)
        rule = Tail.of_fractions(terms, self.origin)
        early = self.start - self.origin
        if early:  # terms of rate 0 correct the values before the recurrence holds
            for d, total in enumerate(self.running_totals(early)):
                beyond = 1 - reduced(total, self.divisor * self.scale**d)
                terms[ZERO, d] = beyond - exactly(rule.at, self.origin + d)
        return Tail.of_fractions(terms, self.origin)

    def _partial_fractions(self, poles: Mapping[int, int]) -> dict[tuple[Exact, int], Exact]:
        """By rate r and degree d, the coefficient of C(n, d) r^(n - d) in P(X > origin + n)."""
        numerator, denominator = self.survival(), self.polynomials()[1] * self.divisor
        terms: dict[tuple[Exact, int], Exact] = defaultdict(Exact)
        for base, count in poles.items():
            # In v = 1 - base w the denominator is v^count times a series that does not vanish.
            rate, root = reduced(base, self.scale), reduced(1, base)
            above = expand_about(numerator, root, -root, count)
            below = expand_about(denominator, root, -root, 2 * count).exquo(Z**count)
            for i, c in enumerate(divide(above, below, count)):
                bits = c.denominator.bit_length() + count * rate.denominator.bit_length()
                charge((count - i) * (_TERM_COST + gcd_cost(bits)), _WHAT)
                for d in range(count - i):
                    terms[rate, d] += c * math.comb(count - i - 1, d) * rate**d
        return terms


def exact_table(cdf: list[int], scale: int, divisor: int = 1) -> Weights:
    """From the series of a cdf, whose term n is out of divisor × scale^n."""
    last = len(cdf) - 1
    steps = [divisor] + [scale] * last
    return Weights.of_running([*cdf, divisor * scale**last], [*steps, 1])


def product(parts: Mapping[RationalFunction, int]) -> RationalFunction:
    """The generating function of a sum, with that many independent copies of each part."""
    scale = math.lcm(*(part.scale for part in parts))
    numerators, denominators = Counter[Polynomial](), Counter[Polynomial]()
    for part, copies in parts.items():
        numerator, denominator = part.polynomials(scale)
        numerators[numerator] += copies
        denominators[denominator] += copies
    return RationalFunction(
        terms_of(multiply_all(numerators)),
        terms_of(multiply_all(denominators)),
        scale,
        math.prod(part.divisor**copies for part, copies in parts.items()),
        sum(part.origin * copies for part, copies in parts.items()),
        frozenset().union(*(part.rates for part in parts)),
    )


def denominator_of_product(parts: Sequence[tuple[Polynomial, int]]) -> Polynomial:
    """The recurrence of the sequence Π u^m, from that of each u: its rates are products of theirs.

    The rates need not be rational, so only the sums of their powers are found. Newton's identities
    lead from a polynomial to those and back.
    """
    afford(sum(m * m * part.degree() for part, m in parts), _WHAT)
    order = math.prod(choose(part.degree() + m - 1, m) for part, m in parts)
    bits = sum(m * int(part.max_norm()).bit_length() // part.degree() for part, m in parts)
    afford(order * order * (_TERM_COST + gcd_cost(order * bits)), _WHAT)
    power_sums = [ONE] * order  # of the product's rates, from the first power on
    for part, m in parts:
        rational = part.set_ring(RATIONAL)
        own = divide(-Z * rational.diff(Z), rational, order * m + 1)
        for k in range(1, order + 1):
            # The sum of all products of m of the rates' k-th powers.
            power_sums[k - 1] *= _exp_of_sums(own[k : k * m + 1 : k])[-1]
    found = _exp_of_sums([-p for p in power_sums])
    return _polynomial(tuple(enumerate(map(int, found))))


def _exp_of_sums(sums: list[Exact]) -> list[Exact]:
    """The series exp(Σ sums[k - 1] z^k / k)."""
    exponent = polynomial([0, *(p / k for k, p in enumerate(sums, 1))])
    return coefficients(rs_exp(exponent, Z, len(sums) + 1), len(sums) + 1)
