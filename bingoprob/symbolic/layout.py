"""How a formula is laid out: its cases outermost, and long sums and products over several lines.

LaTeX does not break a displayed formula, so `LongSum` and `LongProduct` do: they estimate the
width of each piece from its LaTeX, and start a new row of an `aligned` where one is full.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import sympy
from sympy.printing.precedence import PRECEDENCE

from bingoprob.runtime.budget import charge
from bingoprob.symbolic.code import Coded
from bingoprob.symbolic.expressions import Expression

Case = tuple[Expression, Expression]  # a formula and its condition; the first that holds counts

_CASE_COST = 150  # what sympy takes to build one, or to put a formula into one

# Widths are in digits.
_COLUMN = 46  # one column of a page that has two
_ROW = 29  # what cases or brackets leave of that column
_STUB = 8  # a row as short as this takes the next piece, however wide
_SCRIPT_SCALE = 0.7  # of a superscript or a subscript
_WIDTHS = {r"\left": 0, r"\right": 0, "+": 2.5, "-": 2.5, r"\max": 4, r"\min": 4}
_TOKEN = re.compile(r"\\\\|\\[a-z]+|[^ &]")  # a new row, a command, or a character that shows
_STARTS_WITH_NUMBER = re.compile(r"\d|\\frac")


def cases_of(formula: Expression) -> list[Case]:
    if isinstance(formula, sympy.Piecewise):
        return [(case.expr, case.cond) for case in formula.args]
    return [(formula, sympy.true)]


def _is_below(condition: Expression, n: Expression) -> bool:
    """Whether the condition is n < some number."""
    return bool(condition.func is sympy.Lt and condition.lhs == n and condition.rhs.is_Rational)


def zero_below(n: Expression, least: int, formula: Expression) -> Expression:
    """One list of cases, less those of the formula that lie wholly below `least`."""
    cases = [(sympy.S.Zero, n < least)]
    for value, condition in cases_of(formula):
        if not (_is_below(condition, n) and condition.rhs <= least):
            cases.append((value, condition))
    return by_cases(cases)


def by_cases(cases: list[Case]) -> Expression:
    """A Piecewise of any length, charged to the job.

    Equal neighbours become one case. sympy would write "n < 4 or n < 5", and take minutes over a
    few hundred of them.
    """
    kept = []
    for (value, condition), (next_value, next_condition) in pairwise(cases):
        if not (value == next_value and _implies(condition, next_condition)):
            kept.append((value, condition))
    charge(_CASE_COST * len(kept), "this formula")
    return sympy.Piecewise(*kept, cases[-1])


def _implies(condition: Expression, other: Expression) -> bool:
    """Whether both put a bound above one thing, and the second bound is no tighter."""
    for each in (condition, other):
        if not (isinstance(each, sympy.Lt | sympy.Le) and each.rhs.is_Rational):
            return False
    if condition.lhs != other.lhs:
        return False
    return bool(condition == other or condition.rhs < other.rhs)


def in_each_case(function: Callable[..., Expression], *formulas: Expression) -> Expression:
    """A function of some cdfs, with their cases kept outermost where they can be merged."""
    split = [formula for formula in formulas if isinstance(formula, sympy.Piecewise)]
    if not split:
        return function(*formulas)
    if len(split) == 1:
        return _in_cases_of(split[0], function, formulas)
    conditions = [case.cond for formula in split for case in formula.args[:-1]]
    n = conditions[0].args[0]
    if not all(_is_below(condition, n) for condition in conditions):
        return function(*formulas)
    ends = [*sorted({condition.rhs for condition in conditions}), sympy.oo]
    charge(_CASE_COST * len(ends) * len(formulas), "this formula")
    rows = zip(*(_values_below(formula, ends) for formula in formulas))
    *values, last = (function(*row) for row in rows)
    cases = [(value, n < end) for value, end in zip(values, ends)]
    return by_cases([*cases, (last, sympy.true)])


def _in_cases_of(
    split: Expression, function: Callable[..., Expression], formulas: Iterable[Expression]
) -> Expression:
    charge(_CASE_COST * len(split.args), "this formula")
    cases = []
    for value, condition in cases_of(split):
        arguments = [value if formula is split else formula for formula in formulas]
        cases.append((function(*arguments), condition))
    return by_cases(cases)


def _values_below(formula: Expression, ends: Iterable[Expression]) -> Iterator[Expression]:
    """The formula's case just below each of the rising `ends`, which include all its own."""
    cases = iter(cases_of(formula))
    value, condition = next(cases)
    for end in ends:
        while condition is not sympy.true and condition.rhs < end:
            value, condition = next(cases)
        yield value


def scaled(factor: Expression, formula: Expression) -> Expression:
    """A product, where sympy would multiply a number into each term of a sum."""
    apart = formula.is_Add and factor not in (0, 1)
    return sympy.Mul(factor, formula, evaluate=not apart)


def in_lines(formula: Any) -> Any:
    """The same value, with its outermost sum or product free to break."""
    if isinstance(formula, sympy.Add):
        return LongSum._from_args(formula.args)
    if isinstance(formula, sympy.Mul):
        return LongProduct._from_args(formula.args)
    return formula


class _InLines(Coded):
    def _xreplace(self: Any, rule: Any) -> tuple[Expression, bool]:
        formula, changed = sympy.Basic._xreplace(self, rule)
        return in_lines(formula), changed


class LongSum(_InLines, sympy.Add):  # type: ignore[misc]
    """A sum whose LaTeX breaks into lines. Whatever is made from it is an ordinary sum."""

    func = sympy.Add

    def _latex(self, printer: Any) -> str:
        return _sum_latex(self.args, printer)


class LongProduct(_InLines, sympy.Mul):  # type: ignore[misc]
    """The same for a product."""

    func = sympy.Mul

    def _latex(self, printer: Any) -> str:
        # Its first line stays on the baseline, beside any Σ that it follows.
        tex = _product_latex(self, printer)
        return re.sub(r"^\\begin\{aligned\}", r"\g<0>[t]", tex)


def _sum_latex(terms: Iterable[Expression], printer: Any) -> str:
    pieces = []
    for term in sorted(terms, key=_term_order):
        if term.could_extract_minus_sign():
            pieces.append("- " + _factor_latex(-term, printer))
        else:
            pieces.append("+ " + _factor_latex(term, printer))
    pieces[0] = pieces[0].removeprefix("+ ")
    return _in_rows(pieces)


def _term_order(term: Expression) -> Any:
    """Constants first, and then rising orders of binomials and powers, or falling rates."""
    factors = sympy.Mul.make_args(term)
    orders = [f.args[1] for f in factors if isinstance(f, (sympy.binomial, sympy.Pow))]
    order = max((k for k in orders if k.is_Integer), default=1)
    rate = max((f.base for f in factors if f.is_Pow and f.base.is_Rational), default=0)
    return not term.is_number, has_sum_or_product(term), order, -rate, term.sort_key()


def _factor_order(factor: Expression) -> Any:
    return not factor.is_Number, has_sum_or_product(factor), factor.sort_key()


def has_sum_or_product(term: Expression) -> bool:
    """Whether it holds a Σ or a Π."""
    return bool(term.has(sympy.Sum, sympy.Product))


def _factor_latex(term: Expression, printer: Any) -> str:
    if term.is_Add:
        return rf"\left({_sum_latex(term.args, printer)}\right)"
    if term.is_Mul:
        return _product_latex(term, printer)
    return str(printer.parenthesize(term, PRECEDENCE["Add"]))


def _product_latex(product: Expression, printer: Any) -> str:
    usual = str(printer._print(sympy.Mul._from_args(product.args)))
    if not _needs_own_layout(product, usual):
        return usual
    factors = sorted(product.args, key=_factor_order)
    pieces: list[str] = []
    for place, factor in enumerate(factors, 1):
        piece = _factor_latex(factor, printer)
        if place < len(factors) and isinstance(factor, (sympy.Sum, sympy.Product)):
            piece = rf"\left({piece}\right)"
        if pieces and _STARTS_WITH_NUMBER.match(piece):
            piece = r"\cdot " + piece
        pieces.append(piece)
    return _in_rows(pieces, r"\times ")


def _needs_own_layout(product: Expression, usual: str) -> bool:
    """Whether sympy's is too wide, or would put a Σ above the bar of a mere number's fraction."""
    number, rest = product.as_coeff_Mul()
    divisors = [f for f in product.args if f.is_Pow and f.exp.is_negative]
    if number < 0 or any(map(has_sum_or_product, divisors)):
        return False
    is_fraction = number.is_Rational and number.q > 1
    return _width(usual) > _COLUMN or (is_fraction and has_sum_or_product(rest))


def _in_rows(pieces: list[str], joint: str = "") -> str:
    """The pieces in a row; or if that is too wide, in several, each later one led by `joint`."""
    if _width(" ".join(pieces)) <= _COLUMN:
        return " ".join(pieces)
    rows = pieces[:1]
    for piece in pieces[1:]:
        if _width(rows[-1] + " " + piece) > _ROW and _width(rows[-1]) > _STUB:
            rows.append(joint + piece.removeprefix(r"\cdot "))
        else:
            rows[-1] += " " + piece
    if len(rows) == 1:
        return rows[0]
    return r"\begin{aligned} & " + r" \\ & ".join(rows) + r" \end{aligned}"


def _width(tex: str) -> float:
    """About how many digits would fill the same space."""
    return _group_width(iter(_TOKEN.findall(tex.replace("{aligned}", ""))))


def _group_width(tokens: Iterator[str]) -> float:
    """The widest row of the tokens, up to the brace that closes their group."""

    def argument() -> float:
        next(tokens)  # its opening brace
        return _group_width(tokens)

    rows = [0.0]
    for token in tokens:
        if token == "}":
            break
        if token == "\\\\":
            rows.append(0)
        elif token in (r"\frac", r"\binom"):
            rows[-1] += max(argument(), argument()) + 1
        elif token in ("^", "_"):
            rows[-1] += _SCRIPT_SCALE * argument()
        elif token == "{":
            rows[-1] += _group_width(tokens)
        else:
            rows[-1] += _WIDTHS.get(token, 1)
    return max(rows)
