"""Assertions that many tests share."""

import math
from decimal import Decimal
from fractions import Fraction

import sympy

import bingoprob as bp


def rounded(value, digits):
    """Half-even to significant digits, by Fraction's own rounding."""
    value = Fraction(value)
    if not value:
        return Decimal(0)
    exponent = (abs(value.numerator).bit_length() - value.denominator.bit_length()) * 30103 // 10**5
    exponent -= digits + 2
    while abs(whole := round(value / Fraction(10) ** exponent)) >= 10**digits:
        exponent += 1
    return Decimal((whole < 0, Decimal(abs(whole)).as_tuple().digits, exponent))


def assert_digits(query, exact, *args):
    """Exactly right, and right to few digits and to many, with trailing zeros."""
    value = query(*args)
    assert type(value) is bp.Exact
    assert value == exact
    for digits in (2, 25):
        assert query(*args, digits=digits).as_tuple() == rounded(exact, digits).as_tuple()


def assert_law(dist, chances):
    """A finite Distribution answers every query as this mapping of values to chances does."""
    chances = {n: Fraction(p) for n, p in sorted(chances.items()) if p}
    least, greatest = min(chances), max(chances)
    assert dist.support() == (least, greatest)
    below = Fraction(0)
    for n in range(least - 1, greatest + 2):
        below += chances.get(n, 0)
        assert_digits(dist.pmf, chances.get(n, 0), n)
        assert_digits(dist.cdf, below, n)
        assert dist.sf(n) == 1 - below
        if n in chances:
            assert dist.quantile(below) == n
    moments = [sum(n**k * p for n, p in chances.items()) for k in range(4)]
    assert_digits(dist.mean, moments[1])
    assert_digits(dist.variance, moments[2] - moments[1] ** 2)
    assert_digits(dist.moment, moments[3], 3)
    assert dist.mode() == max(chances, key=chances.get)


def assert_values(dist, chances):
    """The same for rational values."""
    chances = {x: Fraction(p) for x, p in sorted(chances.items()) if p}
    assert dist.support() == (min(chances), max(chances))
    below = Fraction(0)
    for x, chance in chances.items():
        below += chance
        assert_digits(dist.pmf, chance, x)
        assert_digits(dist.cdf, below, x)
        assert dist.sf(x - Fraction(1, 1009)) == 1 - below + chance
        assert dist.pmf(x + Fraction(1, 1009)) == 0
        assert (found := dist.quantile(below)) == x
        assert type(found) is (int if x == int(x) else bp.Exact)
    mean, square = (sum(x**k * p for x, p in chances.items()) for k in (1, 2))
    assert_digits(dist.mean, mean)
    assert_digits(dist.variance, square - mean**2)
    assert dist.mode() == max(chances, key=chances.get)
    assert dist.expect(abs) == sum(abs(x) * p for x, p in chances.items())
    table = bp.table(dist, exact=True)
    assert all(row["pmf"] == chances.get(row["n"], 0) for row in table.records())
    assert bp.Table.from_json(table.to_json()) == table


def assert_wait(dist, first_chances):
    """A Distribution starts with these chances of 0, 1, 2, ..., and its tail fits its moments."""
    if sum(first_chances) == 1:
        assert_law(dist, dict(enumerate(first_chances)))
        return
    for n, chance in enumerate(first_chances):
        assert_digits(dist.pmf, chance, n)
    last = len(first_chances) - 1
    assert_digits(dist.sf, 1 - sum(first_chances), last)
    assert dist.support()[1] > last
    if any(first_chances):
        assert dist.support()[0] == next(n for n, chance in enumerate(first_chances) if chance)
    if max(first_chances) >= 1 - sum(first_chances):
        assert dist.mode() == first_chances.index(max(first_chances))
    assert_moments_fit_tail(dist)


def assert_moments_fit_tail(dist):
    least, end = dist.support()[0], dist.quantile(1 - Fraction(1, 10**12))
    chances = {n: float(dist.pmf(n, digits=14)) for n in range(least, end + 1)}
    for k in (1, 2):
        assert_digits(dist.moment, dist.moment(k), k)
        summed = math.fsum(n**k * chance for n, chance in chances.items())
        assert math.isclose(summed, dist.moment(k), rel_tol=1e-7, abs_tol=1e-7)


def assert_formulas(dist, values):
    n, z = sympy.symbols("n z")
    formula = dist.cdf_formula(n)
    for value in values:
        assert formula.subs(n, value).doit() == sympy.sympify(dist.cdf(value))
    assert_pgf(dist, dist.pgf(z), z)


def assert_pgf(dist, pgf, z):
    """At z = 1/8 the first terms leave less over than the tail could add."""
    least, point = dist.support()[0], Fraction(1, 8)
    first = sum(dist.pmf(k) * point**k for k in range(least, least + 15))
    rest = bp.Exact(pgf.subs(z, sympy.Rational(1, 8)).doit()) - first
    assert 0 <= rest <= dist.sf(least + 14) * point ** (least + 15)
