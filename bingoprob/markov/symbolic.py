"""The mean steps of a chain whose chances hold symbols."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy
from sympy.polys.fields import FracElement

from bingoprob.errors import TooLarge
from bingoprob.markov.chain import Chain
from bingoprob.markov.elimination import Block
from bingoprob.markov.moves import AMOUNTS, TARGETS, WEIGHTS
from bingoprob.markov.solver import WHAT, Solver
from bingoprob.runtime.budget import attempt, charge
from bingoprob.runtime.costs import SECOND
from bingoprob.symbolic.expressions import Expression

_OPERATION_COST = 200  # of a short product and sum in one of sympy's fields
_TERM_PAIR_COST = 5
_TERM_LENGTH = 10  # about the characters of a term, in an expression that is no ratio
_WORTH_FACTORING = 150  # operations; a longer formula may take minutes to factor
_REWRITING_COST = 400  # of each operation in a formula, for each symbol
_WORTH_REWRITING = 15 * SECOND  # a longer formula is as true, and is left as it is


def _cost(value: Any) -> float:
    if isinstance(value, FracElement):
        terms = len(value.numer) + len(value.denom)
    else:
        terms = len(str(value)) // _TERM_LENGTH
    return _OPERATION_COST + _TERM_PAIR_COST * terms**2


class _SymbolicSolver(Solver[Any]):
    """Works in one of sympy's fields, which holds the weights too."""

    def __init__(self, field: Any) -> None:
        super().__init__()
        self._field = field

    def number(self, integer: int) -> Any:
        return self._field.convert(integer)

    def weighted_sum(self, constant: Any, weights: Sequence[Any], values: Iterable[Any]) -> Any:
        for weight, value in zip(weights, values):
            if value:
                charge(_cost(value), WHAT)
                constant += weight * value
        return constant

    def divide(self, value: Any, weight: Any) -> Any:
        return value / weight

    def solve(self, block: Block, constants: list[Any], forward: bool) -> list[Any]:
        equations = self.eliminated(block, lambda weight: weight, _cost)
        return equations.forward(constants) if forward else equations.backward(constants)


def mean_steps(chain: Chain) -> Expression:
    """The sum of the visits to the states before a stop."""
    chances = list({w for row in chain.rows if row for w in row[WEIGHTS]} | {sympy.S.One})
    field, elements = sympy.construct_domain(chances, field=True)
    element = dict(zip(chances, elements))
    rows = tuple(
        row and (field.one, row[TARGETS], tuple(element[w] for w in row[WEIGHTS]), row[AMOUNTS])
        for row in chain.rows
    )
    try:
        visits = _SymbolicSolver(field).visits(Chain(rows))
    except TooLarge as error:
        cause = "this formula has too many terms: give some of its symbols values"
        raise TooLarge(cause, mends=error.mends) from None
    return _shortest(field.to_sympy(sum((x for x, row in zip(visits, rows) if row), field.zero)))


def _shortest(mean: Expression) -> Expression:
    """As it is or factored; or in powers of 1 - p, where a run of misses is a geometric sum."""
    forms, operations = [mean], sympy.count_ops(mean)
    if operations < _WORTH_FACTORING:
        forms.insert(0, sympy.factor(mean))
    symbols = [p for p in sorted(mean.free_symbols, key=str) if mean.is_rational_function(p)]

    def rewritten() -> list[Expression]:
        charge(len(symbols) * operations * _REWRITING_COST, WHAT)
        return [_in_misses(mean, p) for p in symbols]

    forms += attempt(rewritten, _WORTH_REWRITING) or []
    return min(forms, key=sympy.count_ops)


def _in_misses(mean: Expression, p: Expression) -> Expression:
    """A ratio of polynomials in 1 - p, over p."""
    miss = sympy.Dummy()
    parts = [sympy.Poly(part, p) for part in sympy.cancel(mean * p).as_numer_denom()]
    charge(sum([_TERM_PAIR_COST * part.degree() ** 2 for part in parts if part]), WHAT)
    numerator, denominator = (
        sympy.expand(part.compose(sympy.Poly(1 - p, p))(miss)) for part in parts
    )
    return (numerator / denominator).subs(miss, 1 - p) / p
