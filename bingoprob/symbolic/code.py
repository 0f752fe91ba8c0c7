"""Formulas as code: what `lambdify`, `pycode`, `ccode` and sympy's other code printers make.

Left to itself sympy prints a formula for machine numbers, and there it goes wrong in silence. An
alternating sum cancels to noise, 2**n overflows an array of ints, floor(n/49) is 0 at 49, and a
binomial becomes Γ functions at their poles. A printer first asks an expression for a method of its
own, such as `_ccode`, so the class `Coded` answers them all, in one of two ways.

- For Python, `_Source` writes the formula for any type of number. `lambdify` runs that in mpmath,
  with as many bits as it takes, and rounds once.
- For other languages, `_portable` rewrites it in terms that are safe there, or else the printer
  gives its usual error.
"""

import builtins
import functools
import math
from collections.abc import Callable
from typing import Any

import mpmath
import sympy
from sympy.printing.pycode import SymPyPrinter

from bingoprob.errors import TooLarge
from bingoprob.stored import Function, stored_as
from bingoprob.symbolic.expressions import Expression

_FLOAT_BITS, _FLOAT_DIGITS = 53, 17
_FLOAT_RANGE = 1100  # in bits: no float but 0 is below 2 to the minus this
_MOST_BITS = 1 << 18  # a value that has not settled by here is 0 / 0
_LONG_INTEGER = 2**31  # from here on, an integer may overflow in C or Fortran
_CANCELLING = 10**7  # terms of this size and of both signs leave a double about 8 good places
_DECIMAL_BITS = 2000  # Python may refuse longer integers in decimal, but takes any in hexadecimal


class _Unsupported(Exception):
    """The target has no safe way to say this."""


class Coded:
    """An expression that writes its own code, for itself and all that is inside it.

    It pickles as its class's name and its arguments, so a class may move but not be renamed.
    """

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if issubclass(cls, sympy.Basic):
            stored_as(f"formula {cls.__name__}")(cls._unpickled)

    def __reduce_ex__(self: Any, protocol: Any) -> Any:
        return Function(f"formula {type(self).__name__}"), self._pickled()

    def _pickled(self: Any) -> tuple[Expression, ...]:
        return tuple(self.args)

    @classmethod
    def _unpickled(cls: Any, *arguments: Expression) -> Expression:
        """As it was written, with nothing worked out."""
        if issubclass(cls, (sympy.Add, sympy.Mul)):
            return cls._from_args(arguments)
        if issubclass(cls, (sympy.Pow, sympy.Piecewise, sympy.binomial)):
            return cls(*arguments, evaluate=False)
        return cls(*arguments)

    def _plain(self: Any) -> Expression | None:
        """An equal expression with one of sympy's own classes outermost, if there is one."""
        return self

    def _pythoncode(self: Any, printer: Any) -> str:
        if isinstance(printer, SymPyPrinter):
            return _printed(printer, self, _sympy_call)
        if printer._settings["allow_unknown_functions"]:  # only `lambdify` sets this
            return _printed(printer, self, _float_call)
        return _printed(printer, self, _portable_code, _fraction_call)

    def _numpycode(self: Any, printer: Any) -> str:
        return _printed(printer, self, _array_call)

    def _mpmathcode(self: Any, printer: Any) -> str:
        return _printed(printer, self, _mpf_call)

    def _mcode(self: Any, printer: Any) -> str:
        return _printed(printer, self, _mathematica_code)

    def _ccode(self: Any, printer: Any) -> str:
        return _printed(printer, self, _portable_code)

    _cxxcode = _fcode = _octave = _julia = _rcode = _javascript = _rust_code = _glsl = _ccode
    _maple = _lambdacode = _cmathcode = _cupycode = _jaxcode = _torchcode = _tensorflowcode = _ccode

    def _sympyrepr(self: Any, printer: Any) -> str:
        """`srepr` names only sympy's own classes, so that `sympify` can read it back."""
        [kind, *_] = (kind for kind in type(self).__mro__ if kind.__module__.startswith("sympy."))
        return f"{kind.__name__}({', '.join(map(printer._print, self.args))})"


def _printed(printer: Any, formula: Expression, *writers: Callable[[Any, Expression], str]) -> str:
    """The code of the first writer that can write this formula, or else sympy's usual error."""
    for write in writers:
        try:
            code = write(printer, formula)
        except _Unsupported:
            continue
        return f"({code})" if printer._print_level > 1 else code
    return str(printer._print_not_supported(formula))


def _opened(formula: Expression) -> Expression:
    if not isinstance(formula, Coded):
        return formula
    plain = formula._plain()
    if plain is None:
        raise _Unsupported
    return formula if plain is formula else _opened(plain)


class _Outermost(Coded):
    """One of sympy's classes, the same in every way but its code. What is made of it is sympy's."""

    def __eq__(self: Any, other: object) -> bool:
        return isinstance(other, self.func) and bool(self.args == other.args)

    def __hash__(self: Any) -> int:
        return int(sympy.Basic.__hash__(self))


class Add(_Outermost, sympy.Add):  # type: ignore[misc]
    func = sympy.Add


class Mul(_Outermost, sympy.Mul):  # type: ignore[misc]
    func = sympy.Mul


class Pow(_Outermost, sympy.Pow):  # type: ignore[misc]
    func = sympy.Pow


class Piecewise(_Outermost, sympy.Piecewise):  # type: ignore[misc]
    func = sympy.Piecewise


def coded(formula: Expression) -> Expression:
    """The same formula, ready for a user: its outermost part writes the code for all of it."""
    match type(formula):
        case sympy.Add:
            return Add._from_args(formula.args)
        case sympy.Mul:
            return Mul._from_args(formula.args)
        case sympy.Pow:
            return Pow(*formula.args, evaluate=False)
        case sympy.Piecewise:
            return Piecewise(*formula.args, evaluate=False)
    return formula


# Python


class _Source:
    """A formula as the text of `lambda number, binomial, math, builtins, x0, x1, ...`.

    `number` makes the type to compute in. The modules are passed in, since `lambdify` gives their
    functions' names to numpy's. The x's stand for the `inputs`: the symbols, and any other part
    that is the caller's, such as the exp(t) of `pgf(exp(t))`.
    """

    def __init__(self, formula: Expression) -> None:
        self._inputs: dict[Expression, str] = {}
        self._indices: dict[Expression, str] = {}
        body = self._of(formula)
        self.inputs = list(self._inputs)
        parameters = ["number", "binomial", "math", "builtins", *self._inputs.values()]
        self.text = f"lambda {', '.join(parameters)}: {body}"

    def _of(self, part: Expression) -> str:
        part = _opened(part)
        if part.is_Integer:
            return _literal(part.p)
        if part.is_Rational:
            return f"(number({_literal(part.p)}) / {_literal(part.q)})"
        if part is sympy.true:
            return "True"
        if part.is_Relational:
            return f"({self._of(part.lhs)} {part.rel_op} {self._of(part.rhs)})"
        if part.is_Pow:
            return f"(number({self._of(part.base)}) ** {self._of(part.exp)})"
        if isinstance(part, sympy.floor):
            # One division, which is exact where its result is whole.
            numerator, denominator = map(self._of, part.args[0].as_numer_denom())
            return f"math.floor(number({numerator}) / {denominator})"
        if isinstance(part, sympy.Piecewise):
            return self._cases(part)
        if isinstance(part, (sympy.Sum, sympy.Product)):
            return self._loop(part)
        if isinstance(part, sympy.harmonic):
            return self._loop(_harmonic_sum(*part.args))
        for kind, call in _CALLS.items():
            if isinstance(part, kind):
                return call.format(", ".join(map(self._of, part.args)))
        return self._name(part)

    def _cases(self, cases: Expression) -> str:
        """Only the case that holds is worked out. Lists, since Python limits nesting."""
        values = ", ".join(f"lambda: {self._of(case.expr)}" for case in cases.args)
        conditions = ", ".join(self._of(case.cond) for case in cases.args)
        return f"[{values}][[{conditions}].index(True)]()"

    def _loop(self, sign: Expression) -> str:
        outer = dict(self._indices)
        loops: list[str] = []
        for index, first, last in reversed(sign.limits):
            values = f"range(int({self._of(first)}), int({self._of(last)}) + 1)"
            self._indices[index] = f"j{len(outer)}_{len(loops)}"
            loops.append(f"for {self._indices[index]} in {values}")
        terms = f"{self._of(sign.function)} {' '.join(loops)}"
        self._indices = outer
        return _CALLS[sympy.Add if isinstance(sign, sympy.Sum) else sympy.Mul].format(terms)

    def _name(self, part: Expression) -> str:
        if part in self._indices:
            return self._indices[part]
        if part.free_symbols & self._indices.keys():
            raise _Unsupported
        return self._inputs.setdefault(part, f"x{len(self._inputs)}")


_CALLS = {
    sympy.Add: "builtins.sum([{}])",
    sympy.Mul: "math.prod([{}])",
    sympy.Max: "builtins.max({})",
    sympy.Min: "builtins.min({})",
    sympy.And: "builtins.all([{}])",
    sympy.Or: "builtins.any([{}])",
    sympy.factorial: "math.factorial(int({}))",
    sympy.binomial: "binomial({})",
}
_MODULES = ["__import__('math')", "__import__('builtins')"]
_BINOMIAL = (
    "lambda n, k: __import__('math').prod(number(n - i) / (i + 1) for i in range(int(k)))"
    " if k >= 0 else 0"
)


def _harmonic_sum(n: Expression, order: Expression = 1) -> Expression:
    j = sympy.Dummy()
    return sympy.Sum(j**-order, (j, 1, n))


def _literal(n: int) -> str:
    text = str(n) if n.bit_length() < _DECIMAL_BITS else hex(n)
    return f"({text})" if n < 0 else text


def _exact_call(number: str, binomial: str, printer: Any, formula: Expression) -> str:
    source = _Source(formula)
    inputs = [f"{number}({printer._print(part)})" for part in source.inputs]
    return f"({source.text})({', '.join([number, binomial, *_MODULES, *inputs])})"


def _sympy_call(printer: Any, formula: Expression) -> str:
    """Code that takes symbols too. Floats are made exact, so that nothing cancels to noise."""
    number = f"(lambda x: {printer._module_format('sympy.nsimplify')}(x, rational=True))"
    return _exact_call(number, printer._module_format("sympy.binomial"), printer, formula)


def _fraction_call(printer: Any, formula: Expression) -> str:
    """Code that needs only the standard library."""
    exact = _exact_call("number", _BINOMIAL, printer, formula)
    return f"float((lambda number: {exact})(__import__('fractions').Fraction))"


def _function_and_inputs(maker: str, printer: Any, formula: Expression) -> tuple[str, str]:
    source = _Source(formula)
    function = f"{printer._module_format(f'{__name__}.{maker}')}({source.text})"
    return function, ", ".join(map(printer._print, source.inputs))


def _float_call(printer: Any, formula: Expression) -> str:
    function, inputs = _function_and_inputs("rounded_to_float", printer, formula)
    return f"{function}({inputs})"


def _array_call(printer: Any, formula: Expression) -> str:
    function, inputs = _function_and_inputs("rounded_to_float", printer, formula)
    if not inputs:
        return f"{function}()"
    on_arrays = printer._module_format(f"{__name__}.on_arrays")
    return f"{on_arrays}({printer._module_format('numpy.vectorize')}, {function}, {inputs})"


def _mpf_call(printer: Any, formula: Expression) -> str:
    function, inputs = _function_and_inputs("rounded_to_mpf", printer, formula)
    return f"{function}({inputs})"


def rounded_to_float(source: Callable[..., Any]) -> Callable[..., float | complex]:
    """The function that `lambdify` makes of a `_Source`, for math, numpy and scipy."""

    def function(*inputs: Any) -> float | complex:
        value = _settled(source, inputs, _FLOAT_BITS)
        return complex(value) if hasattr(value, "_mpc_") else float(value)

    return function


def on_arrays(vectorize: Any, function: Callable[..., Any], *inputs: Any) -> Any:
    """Apply such a function to numbers or arrays, with numpy's `vectorize`."""
    types = None  # those of the first result, which may be complex
    if any(getattr(array, "size", 1) == 0 for array in inputs):
        types = [float]
    # [()] turns an array of no dimensions into a number, and leaves any other as it is.
    return vectorize(function, otypes=types)(*inputs)[()]


def rounded_to_mpf(source: Callable[..., Any]) -> Callable[..., Any]:
    """The same for mpmath, at the caller's precision."""
    return lambda *inputs: +mpmath.mpmathify(_settled(source, inputs, mpmath.mp.prec))


@functools.lru_cache(maxsize=16)
def _context(bits: int) -> Any:
    context = mpmath.MPContext()
    context.prec = bits
    return context


def _settled(source: Callable[..., Any], inputs: tuple[Any, ...], wanted: int) -> Any:
    """The value to `wanted` bits: the precision is doubled until two results agree."""
    bits, before = _FLOAT_RANGE + 4 * wanted, None
    while bits < _MOST_BITS + 8 * wanted:
        context = _context(bits)
        number = context.convert
        value = number(source(number, binomial_of, math, builtins, *map(number, inputs)))
        if not context.isfinite(value):
            return value
        if context.mag(value) < -_FLOAT_RANGE - wanted:  # all that is left of terms that cancel
            value *= 0
        if before is not None and abs(value - before) <= abs(value) / (4 << wanted):
            return value
        bits, before = 2 * bits, value
    raise TooLarge("this formula's value does not settle in floating point: use subs")


def binomial_of(n: Any, k: Any) -> Any:
    """C(n, k) for a whole k, as sympy defines it: n may be negative, or not whole."""
    k = int(k)
    if k < 0:
        return 0
    if n != int(n):
        return math.prod((n - i) / (i + 1) for i in range(k))
    if n >= 0:
        return math.comb(int(n), k)
    return (-1) ** k * math.comb(k - int(n) - 1, k)


# Other languages


def _portable_code(printer: Any, formula: Expression) -> str:
    return str(printer._print(_portable(formula)))


def _portable(part: Expression) -> Expression:
    """In sympy's own classes, and in terms that are right in doubles."""
    part = _opened(part)
    if part.is_Rational and max(abs(part.p), part.q) >= _LONG_INTEGER:
        return sympy.Float(part, _FLOAT_DIGITS)
    if isinstance(part, (sympy.Sum, sympy.Product)) or (part.is_Add and _cancels(part)):
        raise _Unsupported
    if not part.args:
        return part
    parts = [_portable(inner) for inner in part.args]
    if isinstance(part, sympy.binomial):
        return _portable_binomial(*parts)
    if isinstance(part, sympy.floor):
        return _portable_floor(parts[0])
    if part.is_Pow and part.base.is_zero:  # Octave works out every case, and 0^-1 would spoil all
        return sympy.Piecewise((1, sympy.Eq(parts[1], 0)), (0, True))
    return part.func(*parts)


def _cancels(total: Expression) -> bool:
    coefficients = [term.as_coeff_Mul()[0] for term in total.args]
    return bool(min(coefficients) < -_CANCELLING and max(coefficients) > _CANCELLING)


def _portable_binomial(n: Expression, k: Expression) -> Expression:
    """A product, with no Γ function. Each factor is divided at once, so none is vast."""
    if not k.is_Integer or k < 0:
        raise _Unsupported
    factors = (sympy.UnevaluatedExpr((n - i) / sympy.Float(i + 1)) for i in range(k))
    return sympy.Mul(*factors)


def _portable_floor(ratio: Expression) -> Expression:
    """Half a step more, so that a whole ratio is not rounded to just below itself."""
    denominator = ratio.as_numer_denom()[1]
    if denominator.is_Integer and denominator > 1:
        return sympy.floor(ratio + 1 / (2 * denominator))
    return sympy.floor(ratio)


_IF, _MATHEMATICA_BINOMIAL = sympy.Function("If"), sympy.Function("Binomial")


def _mathematica_code(printer: Any, formula: Expression) -> str:
    return str(printer._print(_for_mathematica(formula)))


def _for_mathematica(part: Expression) -> Expression:
    """Its numbers are exact, but it leaves 0^0 undefined and has its own C(n, k) for k < 0."""
    part = _opened(part)
    if not part.args:
        return part
    if isinstance(part, sympy.Piecewise):
        *cases, (formula, _) = part.args
        chosen = _for_mathematica(formula)
        for formula, condition in reversed(cases):
            chosen = _IF(_for_mathematica(condition), _for_mathematica(formula), chosen)
        return chosen
    parts = [_for_mathematica(inner) for inner in part.args]
    if isinstance(part, sympy.binomial):
        value = _MATHEMATICA_BINOMIAL(*parts)
        return value if part.args[1].is_nonnegative else _IF(parts[1] < 0, 0, value)
    if part.is_Pow and not part.exp.is_number and not part.base.is_nonzero:
        return _IF(sympy.Eq(parts[1], 0), 1, sympy.Pow(*parts))
    if isinstance(part, (sympy.Sum, sympy.Product)):
        name = "Sum" if isinstance(part, sympy.Sum) else "Product"
        return sympy.Function(name)(parts[0], *reversed(parts[1:]))
    return part.func(*parts)
