"""Notation that lets one line of mathematics serve both numbers and symbols.

Inside a formula the arguments are all `Exact`s, or else all sympy expressions. `Sum`, `binomial`
and the rest work the first kind out, and leave the second as a theorem would print it.
"""

import functools
import inspect
import math
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, ParamSpec

import sympy

from bingoprob.errors import InputError
from bingoprob.kernels.binomials import choose
from bingoprob.kernels.power_sums import harmonic_sum
from bingoprob.numbers import bounds
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.reading.arguments import read_count
from bingoprob.runtime.budget import charge, job
from bingoprob.runtime.costs import as_float
from bingoprob.runtime.options import at_precision
from bingoprob.symbolic import signs
from bingoprob.symbolic.code import coded
from bingoprob.symbolic.expressions import expression, index_symbol
from bingoprob.symbolic.layout import in_lines

P = ParamSpec("P")
Operand = Any  # a number, or a sympy expression
ArgumentReader = Callable[[Any, str], Any]  # a value and its argument's name

_TERM_COST = 30  # of one term of a Σ or a Π in numbers: a dozen operations on short fractions

_inside = ContextVar("bingoprob.formula", default=False)


def count(least: int = 0) -> ArgumentReader:
    """A reader of a whole number from `least` on."""
    return lambda value, name: Exact(read_count(value, name, least))


def or_symbol(read: ArgumentReader) -> ArgumentReader:
    """A reader that lets a sympy symbol, or a symbol's name, through."""

    def reader(value: Any, name: str) -> Any:
        is_name = isinstance(value, str) and value.isidentifier()
        if is_name or _symbolic(value):
            return expression(value)
        return read(value, name)

    return reader


def _symbolic(value: object) -> bool:
    return isinstance(value, sympy.Expr) and bool(value.free_symbols)


def _in_sympy(value: Any) -> Any:
    return expression(value) if isinstance(value, Exact) else value


def formula(
    plan: Callable[..., None] | None = None, /, **readers: ArgumentReader
) -> Callable[[Callable[P, Operand]], Callable[P, Operand]]:
    """Read each argument with its reader, and let the `plan` charge for the work on those values.

    One formula calls another with neither between.
    """

    def decorate(function: Callable[P, Operand]) -> Callable[P, Operand]:
        signature = inspect.signature(function)

        @job
        @functools.wraps(function)
        def evaluate(*args: P.args, **kwargs: P.kwargs) -> Operand:
            if _inside.get():
                return function(*args, **kwargs)
            given = signature.bind(*args, **kwargs).arguments
            values = [read(given[name], name) for name, read in readers.items()]
            if plan:
                plan(*values)
            symbolic = any(map(_symbolic, values))
            if symbolic:
                values = list(map(_in_sympy, values))
            token = _inside.set(True)
            try:
                result = at_precision(None, function, *values)
            finally:
                _inside.reset(token)
            if symbolic:
                return coded(sympy.sympify(result))
            return Exact(result)

        assert list(readers) == list(signature.parameters)
        return evaluate

    return decorate


def require(condition: Any, cause: str) -> None:
    """Refuse what is surely out of range; a symbol's value is the caller's to mind."""
    if condition is False or condition is sympy.false:
        raise InputError(cause)


def _written(*terms: Operand) -> bool:
    """Whether any is a sympy object, even a number, so that the result is to be written out."""
    return any(isinstance(term, sympy.Basic) for term in terms)


def binomial(n: Operand, k: Operand) -> Operand:
    """C(n, k). With numbers it is 0 outside 0 <= k <= n; sympy's is not if n is negative."""
    if _written(n, k):
        return signs.binomial(n, k, evaluate=k in (0, 1, n))
    return Exact(choose(int(n), int(k)))


def power(base: Operand, exponent: Operand) -> Operand:
    if not _written(base, exponent):
        return bounds.power(Exact(base), int(exponent))
    constant = sympy.sympify(base).is_number and sympy.sympify(exponent).is_number
    return sympy.Pow(base, exponent, evaluate=not constant or exponent in (0, 1))


def _indexed(
    sign: Any, term: Callable[[Operand], Operand], first: Operand, last: Operand, name: str
) -> Operand:
    index = index_symbol(name, sympy.Tuple(term(sympy.Dummy(integer=True)), first, last))
    return sign(term(index), (index, first, last))


def _terms(term: Callable[[Operand], Operand], first: Operand, last: Operand) -> list[Operand]:
    charge(_TERM_COST * max(as_float(int(last - first)), 0), "this formula")
    return [term(Exact(j)) for j in range(int(first), int(last) + 1)]


def Sum(
    term: Callable[[Operand], Operand], first: Operand, last: Operand, index: str = "j"
) -> Operand:
    """Σ term(j) for j from first to last. It stays a Σ if either end is a sympy object."""
    if _written(first, last):
        return _indexed(signs.Sum, term, first, last, index)
    terms = _terms(term, first, last)
    if _written(*terms):
        return sympy.Add(*terms)
    return bounds.total(map(Exact, terms))


def Product(
    term: Callable[[Operand], Operand], first: Operand, last: Operand, index: str = "j"
) -> Operand:
    """Π term(j) for j from first to last. It stays a Π if either end is a sympy object."""
    if _written(first, last):
        return _indexed(signs.Product, term, first, last, index)
    return math.prod(_terms(term, first, last), start=ONE)


def bracketed(term: Operand) -> Operand:
    """The same value. In print a sum keeps the order of a theorem, and may run over lines."""
    return in_lines(term)


def factored(term: Operand) -> Operand:
    """The same value. In print a factor that all its terms share stands outside them."""
    if _written(term):
        return sympy.factor_terms(term)
    return term


def harmonic(n: Operand, order: int = 1) -> Operand:
    """1 + 1/2^order + ... + 1/n^order."""
    if not _written(n):
        return harmonic_sum(1, int(n), order)
    if order == 1:
        return sympy.harmonic(n)
    return sympy.harmonic(n, order)


def geometric_sum(p: Operand, terms: Operand) -> Operand:
    """Σ (1 - p)^k over k < terms. That is (1 - (1 - p)^terms) / p, except at p = 0."""
    if _written(p, terms):
        return signs.GeometricSum.of(p, terms)
    if p == 0:
        return terms
    return (1 - power(1 - p, terms)) / p
