"""The formulas of a law: its generating function and its cdf, as sympy expressions.

Any law has them in a long form: a term for each value, or for each rate of decay of its tail. A
kind of law that knows a shorter form is `concise`, and overrides `pgf` or `cdf_formula`. Where it
gives only one of the two, the other follows here: by summation by parts, or as first coefficients.

A cdf's formula need hold only for whole n >= 0.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import sympy

from bingoprob.errors import InputError
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import Number, exactly
from bingoprob.numbers.exact import ZERO, reduced
from bingoprob.runtime.budget import attempt, charge
from bingoprob.runtime.costs import SECOND
from bingoprob.symbolic import signs
from bingoprob.symbolic.code import coded
from bingoprob.symbolic.coefficients import FirstCoefficients
from bingoprob.symbolic.expressions import (
    WRITTEN_OUT,
    Expression,
    expression,
    index_symbol,
    power_series,
)
from bingoprob.symbolic.layout import by_cases, cases_of, has_sum_or_product, in_each_case, in_lines

_FRACTIONS_ON_A_LINE = 3
_CONDITION_COST, _FRACTION_COST = 150, 500  # what sympy takes to build one


class HasFormulas(ABC):
    """The part of a law that writes its formulas, from its chances and its tail."""

    support: Any  # the least and the greatest value; None for an end that it lacks
    tail: Any  # P(X > n) as a `Tail`, or None
    generating: Any  # E[z^X] as a `RationalFunction`

    @abstractmethod
    def values(self, last: int | None = None) -> Sequence[int]: ...

    @abstractmethod
    def pmf(self, n: int) -> Number: ...

    @abstractmethod
    def cdf(self, n: int) -> Number: ...

    @property
    def concise(self) -> bool:
        """Whether the formulas are known in a short form, and need not list every value."""
        return False

    def converges(self, size: Expression) -> bool:
        """Whether the series of E[z^X] converges where |z| is this number."""
        if self.support[1] is not None or size <= 1:
            return True
        if self.tail:
            return bool(size * max(self.tail.rates()) < 1)
        return bool(self.generating.converges(size))

    def pgf(self, z: Expression) -> Expression:
        least, greatest = self.support
        if greatest is None:
            return _infinite_pgf(self, z)
        if self.concise and not z.is_number and least >= 0 and greatest - least >= WRITTEN_OUT:
            return _pgf_by_cdf(self, z, range(least, greatest))
        return _listed_pgf(self, z)

    def cdf_formula(self, n: Expression) -> Expression:
        if self.support[1] is not None:
            return _listed_cdf(self, n)
        if self.tail is None:
            raise InputError(
                "this cdf has no closed form in rational powers: use pgf(z), or cdf(n) for values"
            )
        formula = _tail_cdf(self.tail, n)
        if has_many_fractions(self):
            return in_each_case(in_lines, formula)
        return formula

    def _cdf_by_pgf(self, n: Expression) -> Expression:
        """For a law with no negative value."""
        x = sympy.Symbol(str(index_symbol("x", n)))
        return FirstCoefficients(self.pgf(x), x, n)


def cdf_at(law: HasFormulas, n: Expression, denominator: int) -> Expression:
    """P(X / denominator <= n), for a user."""
    return coded(law.cdf_formula(n * denominator))


def cdf_by_sides(
    above: HasFormulas, below: HasFormulas, n: Expression, denominator: int
) -> Expression:
    """The same from the laws of max(X, 0) and max(-X, 0). It holds for negative whole n too."""
    point = n * denominator
    negative = 1 - below.cdf_formula(-point - 1)
    return coded(sympy.Piecewise((negative, n < 0), (above.cdf_formula(point), True)))


def pgf_at(law: HasFormulas, z: Expression, denominator: int) -> Expression:
    """E[z^(X / denominator)], for a user: at a symbol, or at a number where it converges."""
    root = z ** sympy.Rational(1, denominator)
    if z.is_number:
        return _pgf_value(law, z, root)
    formula = law.pgf(root)
    if not _may_be_negative(law) and _divides_by(formula, z):
        return coded(_defined_at_zero(law, formula, root))
    if None not in law.support and formula.has(sympy.Sum):
        # So that a finite one still answers as the polynomial that it is.
        return formula if isinstance(formula, signs.Shown) else signs.Shown(formula)
    return coded(formula)


def _may_be_negative(law: HasFormulas) -> bool:
    return law.support[0] is None or bool(law.support[0] < 0)


def _pgf_value(law: HasFormulas, z: Expression, root: Expression) -> Expression:
    if not z.is_finite:
        raise InputError(f"z must be a symbol or a finite number, not {z}")
    if (z.is_zero and _may_be_negative(law)) or not law.converges(abs(root)):
        raise InputError(f"E[z^X] diverges at z = {z}: choose a z whose size is nearer 1")
    if z.is_zero:
        return expression(law.pmf(0))
    value = law.pgf(root).doit()
    if value.is_finite:
        return value
    # A formula may be 0 / 0 at a point where its series is not.
    symbol = sympy.Symbol("z")
    return law.pgf(symbol).doit().cancel().subs(symbol, root)


def _divides_by(formula: Expression, z: Expression) -> bool:
    return any(p.base == z and p.exp.is_negative for p in formula.atoms(sympy.Pow))


def _defined_at_zero(law: HasFormulas, formula: Expression, z: Expression) -> Expression:
    """A law with no negative value, whose parts have some: its formula is 0 / 0 at z = 0."""
    if law.support[1] is None:
        regular = attempt(lambda: law.generating.expression(z), SECOND)
    else:
        regular = attempt(lambda: _listed_pgf(law, z), SECOND)
    if regular is None:
        regular = sympy.Piecewise((expression(law.pmf(0)), sympy.Eq(z, 0)), (formula, True))
    elif not has_sum_or_product(formula) and len(regular.atoms(sympy.Pow)) <= WRITTEN_OUT:
        return regular
    return signs.Shown(formula, regular)


def _listed_pgf(law: HasFormulas, z: Expression) -> Expression:
    return power_series({n: exactly(law.pmf, n) for n in law.values()}, z)


def _listed_cdf(law: HasFormulas, n: Expression) -> Expression:
    """A case for each value at which the cdf rises, since many of `values` may be impossible."""
    steps = []
    below: Number = ZERO
    for value in law.values():
        reached = law.cdf(value)
        if reached != below:
            charge(_CONDITION_COST, "this formula")
            steps.append((expression(below), n < value))
        below = reached
    return by_cases([*steps, (1, True)])


def _pgf_by_cdf(law: HasFormulas, z: Expression, values: range) -> Expression:
    """Summation by parts, over the cdf or its complement, whichever is shorter.

    z^greatest + (1 - z) Σ z^k P(X <= k)  =  z^least - (1 - z) Σ z^k P(X > k)
    """
    k = index_symbol("k", z)
    try:
        cases = list(islice(_stretches(law.cdf_formula(k), k, values), WRITTEN_OUT + 1))
    except InputError:  # a part that was cut short has no cdf in closed form
        return _listed_pgf(law, z)
    cdfs = [cdf for cdf, _ in cases]
    if len(cases) > WRITTEN_OUT or any(cdf.has(sympy.Piecewise) for cdf in cdfs):
        return _listed_pgf(law, z)
    if sum(sympy.count_ops(1 - cdf) for cdf in cdfs) < sum(map(sympy.count_ops, cdfs)):
        series = sum(_series(1 - cdf, z, k, covered) for cdf, covered in cases)
        formula = in_lines(z**values.start - (1 - z) * series)
    else:
        series = sum(_series(cdf, z, k, covered) for cdf, covered in cases)
        formula = in_lines(z**values.stop + (1 - z) * series)
    if any(cdf.has(sympy.Sum, FirstCoefficients) for cdf in cdfs):  # a Σ of Σs is slow
        return signs.Shown(formula, _listed_pgf(law, z))
    return formula


def _series(chance: Expression, z: Expression, k: Expression, values: range) -> Expression:
    return signs.Sum(z**k * in_lines(chance), (k, values[0], values[-1]))


def _stretches(cdf: Expression, k: Expression, values: range) -> Iterator[tuple[Expression, range]]:
    """Each case of a cdf in k with the values that it covers, less any cap that they never meet.

    A case's condition holds up to some value, and not after.
    """
    for formula, condition in cases_of(cdf):
        count = bisect_left(values, True, key=partial(_fails, condition, k))
        covered, values = values[:count], values[count:]
        if covered:
            last = covered[-1]
            caps = [cap for cap in formula.atoms(sympy.Min) if k in cap.args]
            idle = [cap for cap in caps if cap.subs(k, last) == last]
            yield formula.xreplace(dict.fromkeys(idle, k)), covered


def _fails(condition: Expression, k: Expression, value: int) -> bool:
    return not condition.subs(k, value)


def has_many_fractions(law: HasFormulas) -> bool:
    """Whether an infinite tail has more partial fractions than fit on a line."""
    if law.support[1] is not None or law.tail is None:
        return False
    return len(law.tail.terms) > _FRACTIONS_ON_A_LINE


def _infinite_pgf(law: HasFormulas, z: Expression) -> Expression:
    """z^origin (1 - (1 - z) Σ z^n P(X > origin + n)), in partial fractions if there are any."""
    if law.tail is None:
        return law.generating.expression(z)
    fractions = (c * z**d / (1 - rate * z) ** (d + 1) for rate, d, c in _tail_terms(law.tail))
    formula = z**law.tail.origin * (1 - (1 - z) * sympy.Add(*fractions))
    return in_lines(formula) if has_many_fractions(law) else formula


def _tail_cdf(tail: Tail, n: Expression) -> Expression:
    """A case for each value before the tail keeps to its rule, and then the rule."""
    cases = []
    if tail.origin:
        cases.append((0, n < tail.origin))
    charge(_CONDITION_COST * (tail.start() - tail.origin), "this formula")
    for value in range(tail.origin, tail.start()):
        cases.append((expression(1 - exactly(tail.at, value)), n <= value))
    m = n - tail.origin
    terms = (c * signs.binomial(m, d) * rate ** (m - d) for rate, d, c in _tail_terms(tail) if rate)
    return by_cases([*cases, (1 - sympy.Add(*terms), True)])


def _tail_terms(tail: Tail) -> Iterator[tuple[Expression, int, Expression]]:
    """The rate r, the degree d and the coefficient c of each term c C(n, d) r^(n - d)."""
    charge(_FRACTION_COST * len(tail.terms), "this formula")
    for (base, d), weight in tail.terms.items():
        coefficient = reduced(weight, tail.divisor * tail.scale**d)
        yield expression(reduced(base, tail.scale)), d, expression(coefficient)
