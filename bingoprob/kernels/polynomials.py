"""Polynomials and power series, with their work charged to the job.

The first half is sympy's polynomial rings. The second is long series with integer coefficients,
which are worked term by term in plain lists.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import sympy
from sympy.polys.ring_series import rs_mul, rs_series_inversion

from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import Number, enclosed_if_long, total
from bingoprob.numbers.exact import Exact, coprime, reduced
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import gcd_cost, product_cost
from bingoprob.runtime.options import precision

Polynomial = Any  # an element of one of sympy's polynomial rings
SparsePolynomial = tuple[tuple[int, int], ...]  # rising degrees, with their coefficients

# The rings over the rationals and over the integers, each with its variable.
RATIONAL, Z = sympy.ring("z", sympy.QQ)
INTEGRAL, W = sympy.ring("z", sympy.ZZ)

_TERM_COST = 0.5  # of a step on one short coefficient

_FUNCTION = "this generating function"
_SERIES = "this many terms of a series"


def polynomial(coefficients: Iterable[Exact | int]) -> Polynomial:
    """From its coefficients, with the constant first."""
    terms = enumerate(coefficients)
    return RATIONAL({(i,): sympy.QQ(c.numerator, c.denominator) for i, c in terms if c})


def coefficients(poly: Polynomial, count: int) -> list[Exact]:
    """The first `count` of them, from the constant."""
    found = (poly.get((i,), 0) for i in range(count))
    return [coprime(int(c.numerator), int(c.denominator)) for c in found]


def terms_of(poly: Polynomial) -> SparsePolynomial:
    """For a polynomial with integer coefficients."""
    return tuple(sorted((degree, int(c)) for (degree,), c in poly.items()))


def _bits(poly: Polynomial) -> int:
    """The size of the longest coefficient."""
    sizes = (int(c.numerator).bit_length() + int(c.denominator).bit_length() for c in poly.values())
    return max(sizes, default=0)


def multiply(left: Polynomial, right: Polynomial, count: int | None = None) -> Polynomial:
    """A product; with `count`, only that many terms of a series in Z."""
    product = product_cost(_bits(left), _bits(right))
    pair_cost = 0.3 + product
    if left.ring == RATIONAL:  # each product and each sum is reduced
        pair_cost = 3 + 6 * product
    charge(len(left) * len(right) * pair_cost, _FUNCTION)
    reserve(500 * (len(left) + len(right)), _FUNCTION)
    if count is None:
        return left * right
    return rs_mul(left, right, Z, count)


def multiply_all(factors: Mapping[Polynomial, int]) -> Polynomial:
    """The product of each polynomial to its power."""
    length = sum(len(poly) * exponent for poly, exponent in factors.items())
    afford(sum(factors.values()) * length / 2, _FUNCTION)
    result = INTEGRAL.one
    for poly, exponent in factors.items():
        for _ in range(exponent):
            result = multiply(result, poly)
    return result


def least_multiple(left: Polynomial, right: Polynomial) -> Polynomial:
    """The least common multiple of two integer polynomials that are 1 at 0, as it is too."""
    size = (left.degree() + right.degree()) * max(_bits(left), _bits(right))
    charge(50 + 3 * gcd_cost(size), _FUNCTION)
    _, _, right_over_gcd = left.cofactors(right)
    multiple = multiply(left, right_over_gcd)
    constant = multiple.coeff(1)  # 1 or -1
    return multiple * constant


def divide(numerator: Polynomial, denominator: Polynomial, count: int) -> list[Exact]:
    """The first terms of a ratio's power series.

    It inverts by Newton's method; see `sympy.polys.ring_series.rs_series_inversion`.
    """
    assert denominator.get((0,)), "a series needs a denominator that does not vanish at 0"
    size = count * _bits(denominator)
    products = count * min(count, len(denominator))
    charge(products * (6 + 4 * product_cost(size, size)), "this series")
    inverse = rs_series_inversion(denominator, Z, count)
    return coefficients(multiply(numerator, inverse, count), count)


def series_ratio(numerator: Polynomial, denominator: Polynomial, count: int) -> Sequence[Number]:
    """The same terms; at a precision, as bounds, by the recurrence that long division follows."""
    if precision() is None:
        return divide(numerator, denominator, count)
    leading, *others = coefficients(denominator, min(count, denominator.degree() + 1))
    factors = [enclosed_if_long(c / leading) for c in others]
    terms: list[Number] = []
    for c in coefficients(numerator, count):
        earlier = total(factor * term for factor, term in zip(factors, reversed(terms)))
        terms.append(enclosed_if_long(enclosed_if_long(c / leading) - earlier))
    return terms


def long_division(poly: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder, over the rationals. Each step is charged as it comes."""
    degree, divisor_bits = divisor.degree(), _bits(divisor)
    leading = divisor[degree,]
    rest, quotient = dict(poly), {}
    for shift in range(max(poly.degree(), 0) - degree, -1, -1):
        factor = rest.get((shift + degree,), 0) / leading
        if factor:
            quotient[shift,] = factor
            bits = divisor_bits + int(factor.denominator).bit_length()
            charge(len(divisor) * (4 + 2 * gcd_cost(bits)), _FUNCTION)
            for (i,), c in divisor.items():
                rest[shift + i,] = rest.get((shift + i,), 0) - factor * c
    return RATIONAL(quotient), RATIONAL(rest)


def inverse_modulo(poly: Polynomial, modulus: Polynomial) -> Polynomial:
    """By the extended Euclidean algorithm, for two polynomials with no common root.

    Each remainder is `poly` times its factor, modulo the modulus. Making them monic keeps their
    coefficients short.
    """
    before, factor_before = modulus, RATIONAL.zero
    now, factor = long_division(poly, modulus)[1], RATIONAL.one
    while True:
        to_monic = RATIONAL(1 / now[now.degree(),])
        now, factor = multiply(now, to_monic), multiply(factor, to_monic)
        if now.degree() == 0:
            return factor
        quotient, remainder = long_division(before, now)
        before, now = now, remainder
        charge(2 * len(factor) * gcd_cost(_bits(factor)), _FUNCTION)
        factor_before, factor = factor, factor_before - multiply(quotient, factor)


def reversal(poly: Polynomial, degree: int) -> Polynomial:
    """z^degree × poly(1 / z)."""
    return poly.ring({(degree - i,): c for (i,), c in poly.items()})


def expand_about(poly: Polynomial, point: Exact, step: Exact, count: int) -> Polynomial:
    """The first terms of an integer polynomial at point + step × z.

    With that line as (a + b z) / q, it is Σ c_i (a + b z)^i q^(degree - i) / q^degree. The sum is
    in integers, by Horner's rule in q, since fractions would be reduced at every step.
    """
    degree = max(poly.degree(), 0)
    q, (a, b) = over_one_denominator([point, step])
    afford(degree * count * _TERM_COST, _FUNCTION)
    terms = [0] * count
    line_power = [1] + [0] * (count - 1)
    for i in range(degree + 1):
        c = int(poly.get((i,), 0))
        each = _TERM_COST + product_cost(_longest(terms), q.bit_length())
        each += product_cost(c.bit_length(), _longest(line_power))
        charge((count + 1) * each, _FUNCTION)
        terms = [term * q + c * factor for term, factor in zip(terms, line_power)]
        line_power = [a * own + b * lower for own, lower in zip(line_power, [0, *line_power])]
    denominator = q**degree
    return polynomial([reduced(term, denominator, q) for term in terms])


def _longest(integers: Iterable[int]) -> int:
    return max(map(int.bit_length, integers))


def without_factor(poly: Polynomial, base: int) -> Polynomial | None:
    """An integer polynomial over 1 - base × W, by synthetic division; None if it is no factor."""
    degree = max(poly.degree(), 0)
    quotient, carried, bits = {}, 0, 0
    for i in range(degree + 1):
        bits += carried.bit_length()
        reserve(bits // 7, _FUNCTION)
        charge(4 * _TERM_COST + product_cost(carried.bit_length(), base.bit_length()), _FUNCTION)
        carried = carried * base + int(poly.get((i,), 0))
        quotient[i,] = carried
    if carried:
        return None
    return INTEGRAL(quotient)


# Long series. Their term n is a chance times scale^n, so it is an integer of about that length.


def geometric(scale: int, count: int) -> list[int]:
    """1, scale, scale², ..."""
    reserve(count * count * scale.bit_length() // 6 + 50 * count, _SERIES)
    terms = [1]
    for _ in range(count - 1):
        terms.append(terms[-1] * scale)
    return terms


class _HornerStep(NamedTuple):
    """The sum so far becomes carry × itself + coefficient × z^degree."""

    degree: int
    carry: int
    coefficient: int


@cached(16)
def _horner_steps(terms: SparsePolynomial) -> list[_HornerStep]:
    """Steps that build a polynomial, over the gcd of its coefficients, from its highest degree.

    As in Horner's rule, what the higher coefficients share is factored out. The later chances of a
    wait all share the long factor of having waited, so what is left of them is short.
    """
    steps = []
    shared_above = 0
    for degree, c in reversed(terms):
        shared = math.gcd(shared_above, c)
        steps.append(_HornerStep(degree, shared_above // shared, c // shared))
        shared_above = shared
    return steps


def series_cost(terms: SparsePolynomial, scale: int, count: int) -> float:
    """The work of `count` terms of a series times this polynomial."""
    cost = 0.0
    for degree, carry, c in _horner_steps(terms):
        if degree < count:
            length = count - degree
            mean_bits = length * scale.bit_length() // 2
            factor_bits = (max(carry, 1) * c).bit_length()
            cost += length * (0.2 + 1.5 * product_cost(mean_bits, factor_bits))
    return cost


def times_ratio(
    series: Sequence[int], numerator: SparsePolynomial, denominator: SparsePolynomial, scale: int
) -> list[int]:
    """As many terms of series × numerator / denominator as the series has.

    The denominator is 1 at 0, so dividing by it is a linear recurrence in integers.
    """
    count = len(series)
    zeros = next((i for i, c in enumerate(series) if c), count)  # these cost nothing
    recurrence = denominator[1:]
    cost = sum(series_cost(terms, scale, count - zeros) for terms in (numerator, recurrence))
    charge(cost + count, _SERIES)
    result = [0] * count
    for degree, carry, c in _horner_steps(numerator):
        start = degree + zeros
        result[start:] = [r * carry + c * s for r, s in zip(result[start:], series[zeros:])]
    shared = math.gcd(*(c for _, c in numerator))
    if shared > 1:
        result = [r * shared for r in result]
    steps, shared = _horner_steps(recurrence), math.gcd(*(c for _, c in recurrence))
    for n in range(zeros + 1, count):
        earlier = 0
        for degree, carry, c in steps:
            if degree <= n:
                earlier = earlier * carry + c * result[n - degree]
        result[n] -= earlier * shared
    return result


def rounded_ratio(
    numerator: SparsePolynomial, denominator: SparsePolynomial, scale: int, count: int, bits: int
) -> list[int]:
    """A ratio's series at z / scale, times 2^bits, with each product rounded down.

    So each step of the recurrence is off by less than the number of the denominator's terms. The
    caller bounds how those errors grow.
    """
    recurrence = [(d, c, scale**d) for d, c in denominator[1:]]
    each = sum(0.2 + 3 * product_cost(unit.bit_length(), bits) for _, _, unit in recurrence)
    charge(count * (1 + each), _SERIES)
    values = [0] * count
    for d, c in numerator:
        if d < count:
            values[d] = (c << bits) // scale**d
    for n in range(count):
        values[n] -= sum([c * values[n - d] // unit for d, c, unit in recurrence if d <= n])
    return values
