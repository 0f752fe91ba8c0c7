"""Σ, Π and binomials that print as a theorem would, and are worked out quickly and rightly.

A formula has two uses. In print it should keep its notation. For a value, sympy's own classes
search for a closed form, which can take minutes, and write binomials as Γ functions, which are
wrong at their poles. So each class here is sympy's, with one change: it is `Unevaluated`. It stays
as it is until a value is wanted, by `subs`, `doit`, `diff`, `evalf` or a code printer, and is then
worked out term by term by `_Evaluation`.

The methods whose names start with `_eval_` are hooks that sympy calls.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from bingoprob.symbolic.code import Coded, binomial_of, coded
from bingoprob.symbolic.expressions import Expression

Indices = Mapping[Expression, Expression]  # the value of each index


class Unevaluated(Coded):
    """An expression that keeps its notation in print, and is worked out for any other use."""

    def _unknown(self) -> None:
        """sympy takes C(k, 3) to be negative for an integer k, so it may deduce no sign here."""

    _eval_is_zero = _eval_is_positive = _eval_is_negative = _unknown
    _eval_is_nonnegative = _eval_is_extended_nonnegative = _unknown
    _eval_is_nonpositive = _eval_is_extended_nonpositive = _unknown

    def _plain(self: Any) -> Expression | None:
        value = self.doit()
        return self if value == self else value

    def _subs(self: Any, old: Expression, new: Expression, **hints: Any) -> Expression:
        result = sympy.Basic._subs(self, old, new, **hints)
        if new.is_Number and not result.free_symbols:
            return result.doit()
        return result

    def _eval_derivative(self: Any, x: Expression) -> Expression:
        value = self.doit()
        if value != self:
            return value.diff(x)
        return sympy.Derivative(self, x)

    def _eval_expand_basic(self: Any, **hints: Any) -> Expression:
        return self.doit()

    def _eval_evalf(self: Any, prec: int) -> Expression:
        if self.free_symbols:
            return None
        value = self.doit()
        return None if value is self else value._eval_evalf(prec)

    def _eval_nseries(self: Any, x: Expression, n: int, logx: Any, cdir: int = 0) -> Expression:
        return self._for_series()._eval_nseries(x, n, logx, cdir)

    def _eval_as_leading_term(self: Any, x: Expression, logx: Any, cdir: int) -> Expression:
        return self._for_series().as_leading_term(x, logx=logx, cdir=cdir)

    def _for_series(self: Any) -> Expression:
        value = self.doit()
        if value == self:
            raise sympy.PoleError(f"cannot expand {self} while its length is a symbol")
        return value


class _Subclass(Unevaluated):
    """Equal to the expression of sympy's own class that has the same arguments."""

    _sympy_class: Any

    def __eq__(self: Any, other: object) -> bool:
        return isinstance(other, self._sympy_class) and bool(self.args == other.args)

    def __hash__(self: Any) -> int:
        """Not sympy's hash, or its cache would hand back its own class in place of this one."""
        return hash((__name__, *self.args))

    def doit(self: Any, **hints: Any) -> Expression:
        return _Evaluation().of(self, {})


# These keep sympy's names, since its LaTeX printer goes by the name to bracket a power's base.
class Sum(_Subclass, sympy.Sum):  # type: ignore[misc]
    """A Σ that adds its terms one by one."""

    _sympy_class = sympy.Sum

    def __new__(cls, term: Expression, *limits: Any, **options: Any) -> Any:
        own = {b: binomial(*b.args) for b in term.atoms(sympy.binomial) if not b.is_number}
        return super().__new__(cls, term.xreplace(own), *limits, **options)

    def _eval_derivative(self, x: Expression) -> Expression:
        if self.doit() == self:
            return sympy.Sum._eval_derivative(self, x)
        return super()._eval_derivative(x)

    def _eval_simplify(self, **options: Any) -> Expression:
        return self


class Product(_Subclass, sympy.Product):  # type: ignore[misc]
    """A Π that multiplies its factors one by one."""

    _sympy_class = sympy.Product

    def _eval_simplify(self, **options: Any) -> Expression:
        return self


class binomial(_Subclass, sympy.binomial):  # type: ignore[misc]
    """C(n, k) of whole numbers, which never becomes Γ functions."""

    _sympy_class = sympy.binomial

    @classmethod
    def eval(cls, n: Expression, k: Expression) -> Expression:
        if (n.is_number and k.is_number) or k in (0, 1):
            return sympy.binomial(n, k)
        return None

    def __hash__(self) -> int:
        if self.is_number:  # a constant has no pole, so either class will do
            return int(sympy.binomial.__hash__(self))
        return super().__hash__()

    def _eval_rewrite_as_gamma(self, n: Expression, k: Expression, **options: Any) -> Expression:
        """For `simplify`: a polynomial where k is known, since that has no pole."""
        if k.is_Integer:
            return sympy.expand_func(sympy.binomial(n, k))
        return None

    _eval_rewrite_as_factorial = _eval_rewrite_as_gamma

    def _eval_derivative(self, x: Expression) -> Expression:
        if self.args[1].is_Integer:
            return self._for_series().diff(x)
        return super()._eval_derivative(x)

    def _for_series(self) -> Expression:
        if self.args[1].is_Integer:
            return sympy.expand_func(sympy.binomial(*self.args))
        return super()._for_series()


class Shown(Unevaluated, sympy.Expr):  # type: ignore[misc]
    """Equal expressions: the first is short and is printed, and the last is worked out."""

    is_commutative = True
    precedence = PRECEDENCE["Add"]

    def doit(self, **hints: Any) -> Expression:
        return self.args[-1].doit(**hints)

    def _eval_subs(self, old: Expression, new: Expression) -> Expression:
        if new.is_Number:
            return self.args[-1]._subs(old, new)
        return None

    def _eval_simplify(self, **options: Any) -> Expression:
        return sympy.simplify(self.args[-1], **options)

    def coeff(self, *args: Any, **options: Any) -> Expression:
        return self.expand().coeff(*args, **options)

    def _eval_is_polynomial(self, symbols: Any) -> Any:
        return self.doit().is_polynomial(*symbols)

    def _latex(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))

    _sympystr = _latex

    def _pretty(self, printer: Any) -> Any:
        return printer._print(self.args[0])

    def _sympyrepr(self, printer: Any) -> str:
        return str(printer._print(self.args[-1]))


class GeometricSum(Coded, sympy.Mul):  # type: ignore[misc]
    """(1 - (1 - p)^h) / p, which knows that it is Σ (1 - p)^k over k < h, and so is h at p = 0."""

    func = sympy.Mul
    _p_and_h: tuple[Expression, Expression]

    @classmethod
    def of(cls, p: Expression, h: Expression) -> Expression:
        if p.is_zero:
            return h
        quotient = (1 - (1 - p) ** h) / p
        if p.is_number or not quotient.is_Mul:
            return coded(quotient)
        total = cls._from_args(quotient.args)
        total._p_and_h = p, h
        return total

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.Mul) and bool(self.args == other.args)

    def __hash__(self) -> int:
        return hash(sympy.Mul._from_args(self.args))

    def _pickled(self) -> tuple[Expression, ...]:
        return self._p_and_h

    @classmethod
    def _unpickled(cls, *arguments: Expression) -> Expression:
        return cls.of(*arguments)

    def _new_rawargs(self, *args: Expression, **options: Any) -> Expression:
        """Some of its factors make an ordinary product."""
        return sympy.Mul._from_args(args)

    def _subs(self, old: Expression, new: Expression, **hints: Any) -> Expression:
        if not old.is_Symbol:
            return sympy.Mul._from_args(self.args)._subs(old, new, **hints)
        return self.of(*(part._subs(old, new, **hints) for part in self._p_and_h))

    def doit(self, **hints: Any) -> Expression:
        return self

    _eval_simplify = doit

    def _plain(self) -> Expression:
        p, h = self._p_and_h
        return sympy.Piecewise((h, sympy.Eq(p, 0)), (sympy.Mul._from_args(self.args), True))

    def _sympyrepr(self, printer: Any) -> str:
        return str(printer._print(self._plain()))


_OF_INTEGERS: dict[Any, Callable[..., int]] = {
    sympy.Max: max,
    sympy.Min: min,
    sympy.binomial: binomial_of,
    binomial: binomial_of,
}


class _Evaluation:
    """`subs` and `doit` in one pass. It keeps partial products, since a Σ asks for each in turn."""

    def __init__(self) -> None:
        self._partial_products: dict[tuple[Expression, ...], list[Expression]] = {}

    def of(self, term: Expression, at: Indices) -> Expression:
        if not term.args:
            return at.get(term, term)
        if isinstance(term, (Sum, Product)):
            return self._sum_or_product(term, at)
        if isinstance(term, Shown):
            return self.of(term.args[-1], at)
        if term.is_Mul:
            return self._factors(term.args, at)
        if not (term.is_Add or term.is_Pow or term.func in _OF_INTEGERS):
            return term.xreplace(at).doit()
        parts = [self.of(part, at) for part in term.args]
        if term.func in _OF_INTEGERS and all(part.is_Integer for part in parts):
            return sympy.Integer(_OF_INTEGERS[term.func](*map(int, parts)))
        return term.func(*parts)

    def _factors(self, factors: tuple[Expression, ...], at: Indices) -> Expression:
        """Powers come last, since they can be vast and their coefficient is often 0."""
        powers = [f for f in factors if f.is_Pow and not f.exp.could_extract_minus_sign()]
        coefficient = sympy.Mul(*(self.of(f, at) for f in factors if f not in powers))
        if coefficient is sympy.S.Zero:
            return coefficient
        return math.prod((self.of(f, at) for f in powers), start=coefficient)

    def _sum_or_product(self, sign: Expression, at: Indices) -> Expression:
        index, first, last = sign.limits[-1]
        first, last = self.of(first, at), self.of(last, at)
        if not (first.is_Integer and last.is_Integer):
            return sign.xreplace(at)
        if isinstance(sign, Sum):
            return _total(list(self._terms(sign.function, sign.limits, at)))
        if len(sign.limits) > 1 or sign.function.free_symbols != {index}:
            return sympy.Mul(*self._terms(sign.function, sign.limits, at))
        products = self._partial_products.setdefault((sign.function, index, first), [sympy.S.One])
        unknown = (index, first + len(products) - 1, last)
        for factor in self._terms(sign.function, [unknown], at):
            products.append(products[-1] * factor)
        return products[max(last - first + 1, 0)]

    def _terms(self, term: Expression, limits: Any, at: Indices) -> Iterator[Expression]:
        *inner, (index, first, last) = limits
        for value in range(self.of(first, at), self.of(last, at) + 1):
            here = {**at, index: sympy.Integer(value)}
            if inner:
                yield from self._terms(term, inner, here)
            else:
                yield self.of(term, here)


def _total(terms: list[Expression]) -> Expression:
    """Fractions go over one denominator, so that long ones are reduced only once."""
    if not all(term.is_Rational for term in terms):
        return sympy.Add(*terms)
    denominator = math.lcm(*(term.q for term in terms))
    return sympy.Rational(sum(term.p * (denominator // term.q) for term in terms), denominator)
