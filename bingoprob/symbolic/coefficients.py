"""A cdf written as the first coefficients of its generating function."""

import math
from collections import Counter
from typing import Any, NamedTuple

import sympy
from sympy.printing.precedence import PRECEDENCE

from bingoprob.kernels.convolution import convolve
from bingoprob.symbolic.expressions import Expression, index_symbol
from bingoprob.symbolic.signs import Unevaluated


class FirstCoefficients(Unevaluated, sympy.Expr):  # type: ignore[misc]
    """Σ_{k <= n} [z^k] f, of the arguments f, z and n: the cdf of the generating function f."""

    is_commutative = True
    precedence = PRECEDENCE["Add"]  # so a power of it has brackets

    @property
    def free_symbols(self) -> set[Expression]:
        return set(self.args[2].free_symbols)

    def _eval_subs(self, old: Expression, new: Expression) -> Expression:
        function, z, n = self.args
        return self.func(function, z, n._subs(old, new))

    def _xreplace(self, rule: Any) -> tuple[Expression, bool]:
        function, z, n = self.args
        n, changed = n._xreplace(rule)
        return self.func(function, z, n), changed

    def _eval_simplify(self, **options: Any) -> Expression:
        return self.doit()

    def doit(self, **hints: Any) -> Expression:
        function, _, n = self.args
        n = n.doit(**hints)
        if not n.is_Integer:
            return self
        if n < 0:
            return sympy.S.Zero
        series = _series(function.doit(), int(n) + 1)
        first_terms = (c for degree, c in series.numerators.items() if degree <= n)
        return sympy.Rational(sum(first_terms), series.denominator)

    def _plain(self) -> Expression | None:
        """The steps of the cdf, if they are finitely many."""
        function, z, n = self.args
        function = function.doit()
        if not function.is_polynomial(z):
            return None
        steps, below = [], sympy.S.Zero
        for (degree,), chance in reversed(sympy.Poly(function, z).terms()):
            steps.append((below, n < degree))
            below += chance
        return sympy.Piecewise(*steps, (below, True))

    def _latex(self, printer: Any) -> str:
        function, z, n = self.args
        k = index_symbol("m", n)
        body = printer.parenthesize(function, PRECEDENCE["Add"])
        k, z, n = map(printer._print, (k, z, n))
        return rf"\sum_{{{k}=0}}^{{{n}}} \left[{{{z}}}^{{{k}}}\right] {body}"

    def _sympystr(self, printer: Any) -> str:
        """By Taylor's formula, which plain sympy can read back."""
        function, z, n = map(printer._print, self.args)
        slope = f"Derivative(({function})/(1 - {z}), ({z}, {n}))"
        return f"Limit({slope}, {z}, 0)/factorial({n})"

    _sympyrepr = _sympystr


class _Series(NamedTuple):
    """The first terms of a power series, in integers: sympy's fractions are slow to reduce."""

    numerators: dict[int, int]  # by degree
    denominator: int


def _series(function: Expression, count: int) -> _Series:
    """The first `count` terms of a rational function of one symbol."""
    if function.is_Rational:
        return _Series({0: function.p}, function.q)
    if function.is_Symbol:
        return _Series({1: 1}, 1)
    if function.is_Pow:
        base = _series(function.base, count)
        if function.exp < 0:
            base = _inverse(base, count)
        return _power(base, abs(int(function.exp)), count)
    parts = [_series(part, count) for part in function.args]
    if function.is_Add:
        return _total(parts)
    product = parts[0]
    for part in parts[1:]:
        product = _times(product, part, count)
    return product


def _total(parts: list[_Series]) -> _Series:
    denominator = math.lcm(*(part.denominator for part in parts))
    numerators = Counter[int]()
    for part in parts:
        factor = denominator // part.denominator
        numerators.update({degree: c * factor for degree, c in part.numerators.items()})
    return _Series(dict(numerators), denominator)


def _by_sign(series: _Series) -> list[tuple[int, dict[int, int]]]:
    """Each sign that the numerators have, with the sizes of those that have it."""
    parts = []
    for sign in (1, -1):
        sizes = {degree: c * sign for degree, c in series.numerators.items() if c * sign > 0}
        if sizes:
            parts.append((sign, sizes))
    return parts


def _times(left: _Series, right: _Series, count: int) -> _Series:
    numerators = Counter[int]()
    # The kernel takes no negative weight, so the signs are multiplied apart.
    for left_sign, left_sizes in _by_sign(left):
        for right_sign, right_sizes in _by_sign(right):
            product = convolve(left_sizes, right_sizes, count)
            numerators.update({d: left_sign * right_sign * c for d, c in product.items()})
    denominator = left.denominator * right.denominator
    common = math.gcd(denominator, *numerators.values())
    return _Series({d: c // common for d, c in numerators.items()}, denominator // common)


def _power(base: _Series, exponent: int, count: int) -> _Series:
    """By repeated squaring."""
    if exponent == 1:
        return base
    half = _power(base, exponent // 2, count)
    square = _times(half, half, count)
    if exponent % 2:
        return _times(square, base, count)
    return square


def _inverse(series: _Series, count: int) -> _Series:
    """By long division. The result is over constant^count, so every division is exact."""
    constant = series.numerators[0]
    later = [(degree, c) for degree, c in series.numerators.items() if degree]
    found = [series.denominator * constant ** (count - 1)]
    for k in range(1, count):
        found.append(-sum(c * found[k - d] for d, c in later if d <= k) // constant)
    return _Series(dict(enumerate(found)), constant**count)
