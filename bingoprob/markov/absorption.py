"""How a chain ends: the moments of its total and the chances of its stops, exact or as bounds.

For bounds, the equations x = c + Q x are solved twice in decimals, once rounding down and once up.
Nothing in them is negative, so a bound on one side is made from bounds on that side. Inside a
component, the rounding of the elimination needs no analysis. Any x >= c + Q x is at or above the
solution, since repeating the step only lowers it to there; and likewise from below. So the solver
aims a little past the solution, and checks that.
"""

import decimal
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from itertools import count
from operator import mul
from typing import TypeVar

from bingoprob.markov.chain import Chain
from bingoprob.markov.elimination import Block
from bingoprob.markov.solver import WHAT, ExactSolver, Solver
from bingoprob.numbers.bounds import Number, between_decimals, total, working_bits
from bingoprob.numbers.exact import reduced
from bingoprob.numbers.integers import private_context
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import decimal_cost, product_cost
from bingoprob.runtime.options import precision

T = TypeVar("T")

_SIDES = (decimal.ROUND_FLOOR, decimal.ROUND_CEILING)
_STATE_BYTES = 400  # for its decimals on both sides, apart from their digits
_LONG_INTEGER = 2**1000  # a shorter one becomes a decimal in about a unit of work


class _MarginTooSmall(ArithmeticError):
    pass


def _charge_decimals(integers: Sequence[int], times: int = 1) -> None:
    """For turning long integers into decimals, which any arithmetic with a decimal does."""
    if integers and max(integers) > _LONG_INTEGER:
        charge(times * sum([decimal_cost(n.bit_length()) for n in integers]), WHAT)


class _BoundingSolver(Solver[Decimal]):
    """Bounds each value on the side that the decimal context rounds to."""

    def __init__(self, digits: int, margin: Decimal) -> None:
        super().__init__()
        self._margin = margin
        self._operation = 0.3 + 3 * product_cost(4 * digits, 4 * digits)

    def number(self, integer: int) -> Decimal:
        _charge_decimals([integer])
        return +Decimal(integer)  # rounded to this side, so that a long one takes no room

    def weighted_sum(
        self, constant: Decimal, weights: Sequence[int], values: Iterable[Decimal]
    ) -> Decimal:
        charge(len(weights) * self._operation, WHAT)
        _charge_decimals(weights)
        return sum(map(mul, weights, values), constant)

    def divide(self, value: Decimal, weight: int) -> Decimal:
        _charge_decimals([weight])
        return value / weight

    def solve(self, block: Block, constants: list[Decimal], forward: bool) -> list[Decimal]:
        above = decimal.getcontext().rounding == decimal.ROUND_CEILING
        margin = self._margin if above else -self._margin
        for _, weights in block:
            _charge_decimals(weights, times=2)  # to solve, and to check
        equations = self.eliminated(block, Decimal, lambda _: self._operation)
        solve = equations.forward if forward else equations.backward
        leaving = [
            sum([weight for j, weight in zip(*own) if j != i]) for i, own in enumerate(block)
        ]
        near = solve(constants)
        x = solve([c + margin * weight * own for c, weight, own in zip(constants, leaving, near)])
        stepped = [c / weight for c, weight in zip(_step(block, constants, x, forward), leaving)]
        if not all(map(Decimal.__ge__ if above else Decimal.__le__, x, stepped)):
            raise _MarginTooSmall
        return x


def _step(
    block: Block, constants: Sequence[Decimal], x: Sequence[Decimal], forward: bool
) -> list[Decimal]:
    """The right sides of a block's equations, at x."""
    sums = list(constants)
    for i, (targets, weights) in enumerate(block):
        for j, weight in zip(targets, weights):
            if j < 0 or j == i:
                continue
            if forward:
                sums[j] += weight * x[i]
            else:
                sums[i] += weight * x[j]
    return sums


def _digits(states: int) -> tuple[int, int]:
    """The places of the margin, and the digits to work with, which leave room for the roundings."""
    places = working_bits() * 3 // 10 + 6
    return places, places + len(str(states)) + 3


def _on_both_sides(chain: Chain, find: Callable[[Solver[Decimal]], T]) -> list[T]:
    """What `find` gives from below, and from above."""
    places, least = _digits(len(chain.rows))
    for doublings in count():
        digits = (least + doublings) << doublings
        reserve(len(chain.rows) * (_STATE_BYTES + 2 * digits), WHAT)
        solver = _BoundingSolver(digits, Decimal((0, (1,), -places << doublings)))
        sides = []
        try:
            for rounding in _SIDES:
                with decimal.localcontext(private_context(digits, rounding)):
                    sides.append(find(solver))
        except _MarginTooSmall:
            continue
        break
    return sides


def _between(sides: Sequence[Decimal]) -> Number:
    return between_decimals(*sides)


def moment(chain: Chain, order: int) -> Number:
    """Of the total until a stop, which is sure to come. No amount is negative."""
    if precision() is None:
        return reduced(*ExactSolver(len(chain.rows)).moment(chain, order))
    return _between(_on_both_sides(chain, lambda solver: solver.moment(chain, order)))


def chance_of_reaching(chain: Chain, goals: Collection[int]) -> Number:
    """From the start. A stop need not come."""
    hopeful = chain.reaching(goals).difference(goals)
    if len(hopeful) + len(chain.stops) < len(chain.rows):
        chain = Chain(tuple(row if i in hopeful else None for i, row in enumerate(chain.rows)))

    def find(solver: Solver[T]) -> T:
        gains = [solver.number(0)] * len(chain.rows)
        for state in goals:
            gains[state] = solver.number(1)
        return solver.values(chain, gains)[0]

    if precision() is None:
        return reduced(*find(ExactSolver(len(chain.rows))))
    return _between(_on_both_sides(chain, find))


def stopping_chances(chain: Chain) -> Callable[[Sequence[int]], Number]:
    """The chance of ending at any given stops, from one solution. A stop is sure to come."""

    def find(solver: Solver[T]) -> dict[int, T]:
        visits = solver.visits(chain)
        return {stop: visits[stop] for stop in chain.stops}

    if precision() is None:
        exact = find(ExactSolver(len(chain.rows)))
        return lambda stops: total(reduced(*exact[stop]) for stop in stops)
    sides = _on_both_sides(chain, find)
    digits = _digits(len(chain.rows))[1]

    def chance(stops: Sequence[int]) -> Number:
        sums = []
        for side, rounding in zip(sides, _SIDES):
            with decimal.localcontext(private_context(digits, rounding)):
                sums.append(sum([side[stop] for stop in stops], Decimal(0)))
        return _between(sums)

    return chance
