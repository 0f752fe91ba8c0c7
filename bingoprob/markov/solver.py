"""The one solver of a chain's equations, a component at a time, and its exact arithmetic.

A state's value is what it gains, plus the mean of the values that it leads to. The components are
taken last to first, so all that one needs from outside is known. A value is 0 until it is solved,
so a sum over all of a state's moves takes in just those that leave its component.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from operator import mul
from typing import Any, Generic, NamedTuple, TypeVar

from bingoprob.markov.chain import Chain
from bingoprob.markov.elimination import Block, Elimination, links
from bingoprob.markov.graphs import Component, charge_states
from bingoprob.markov.moves import TARGETS, WEIGHTS, Row
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import Cache
from bingoprob.runtime.costs import gcd_cost, power_cost, product_cost
from bingoprob.runtime.progress import track

N = TypeVar("N")
Ratio = tuple[int, int]  # a numerator and a denominator, which need not be in lowest terms

WHAT = "solving for this many states"
_KEPT_STATES = 50_000  # in the eliminations that are kept, since components are often alike


def leaving(row: Row, state: int) -> Any:
    """The weight of a state's moves to other states."""
    denominator, targets, weights, _ = row
    if state not in targets:
        return denominator
    return sum([weight for target, weight in zip(targets, weights) if target != state])


class Solver(ABC, Generic[N]):
    """Solves in the kind of number that a subclass gives the arithmetic for."""

    def __init__(self) -> None:
        self._eliminations: Cache[Elimination] = Cache(_KEPT_STATES)

    @abstractmethod
    def number(self, integer: int) -> N: ...

    @abstractmethod
    def weighted_sum(self, constant: N, weights: Sequence[Any], values: Iterable[N]) -> N:
        """constant + Σ weight × value."""

    @abstractmethod
    def divide(self, value: N, weight: Any) -> N: ...

    @abstractmethod
    def solve(self, block: Block, constants: list[N], forward: bool) -> list[N]:
        """What `Elimination.backward` or `forward` finds."""

    def eliminated(
        self, block: Block, convert: Callable[[Any], Any], cost: Callable[[Any], float]
    ) -> Elimination:
        known = self._eliminations.get(block)
        if known is None:
            known = self._eliminations.put(block, Elimination(block, convert, cost), len(block))
        return known

    def values(self, chain: Chain, gains: Sequence[N]) -> list[N]:
        """Each state's value. A stop's is its gain; any other gain is out of the denominator."""
        charge_states(len(chain.rows))
        values = [self.number(0)] * len(chain.rows)

        def from_outside(state: int) -> N:
            row = chain.rows[state]
            if row is None:
                return gains[state]
            later = map(values.__getitem__, row[TARGETS])
            return self.weighted_sum(gains[state], row[WEIGHTS], later)

        self._fill(values, chain, chain.components, from_outside, forward=False)
        return values

    def visits(self, chain: Chain) -> list[N]:
        """The mean visits to each state, over its denominator; so the chance of each stop."""
        charge_states(2 * len(chain.rows))
        visits = [self.number(0)] * len(chain.rows)
        sources: list[list[int]] = [[] for _ in chain.rows]
        weights: list[list[Any]] = [[] for _ in chain.rows]
        for state, row in enumerate(chain.rows):
            if row:
                for target, weight in zip(row[TARGETS], row[WEIGHTS]):
                    sources[target].append(state)
                    weights[target].append(weight)
        zero, one = self.number(0), self.number(1)

        def from_outside(state: int) -> N:
            earlier = map(visits.__getitem__, sources[state])
            return self.weighted_sum(one if state == 0 else zero, weights[state], earlier)

        self._fill(visits, chain, chain.components[::-1], from_outside, forward=True)
        return visits

    def _fill(
        self,
        found: list[N],
        chain: Chain,
        components: Sequence[Component],
        from_outside: Callable[[int], N],
        forward: bool,
    ) -> None:
        rows: Sequence[Any] = chain.rows
        for component in track(components, "components"):
            if len(component) > 1:
                places = {state: place for place, state in enumerate(component)}
                block = tuple([links(rows[state], places) for state in component])
                solved = self.solve(block, list(map(from_outside, component)), forward)
                for state, value in zip(component, solved):
                    found[state] = value
            elif rows[state := component[0]] is None:
                found[state] = from_outside(state)
            else:
                found[state] = self.divide(from_outside(state), leaving(rows[state], state))

    def moment(self, chain: Chain, order: int) -> N:
        """E[T^order], for the total T of the amounts from the start to a stop.

        If a move of amount a leaves a total U to come, then T^k = U^k + Σ C(k, j) a^(k-j) U^j, over
        j < k. So each moment is a value whose gains hold the lower moments.
        """
        lower: list[list[N]] = []
        for k in range(1, order + 1):
            gains = [self._gain(row, k, lower) for row in chain.rows]
            lower.append(self.values(chain, gains))
        return lower[-1][0]

    def _gain(self, row: Row | None, k: int, lower: Sequence[Sequence[N]]) -> N:
        if row is None:
            return self.number(0)
        _, targets, weights, amounts = row
        if k > 1 and max(amounts).bit_length() * k > _FREE_BITS:
            _charge_powers(amounts, k)
        gain = self.number(sum([w * a**k for w, a in zip(weights, amounts)]))
        for j, moments in enumerate(lower, 1):
            factors = [w * math.comb(k, j) * a ** (k - j) for w, a in zip(weights, amounts)]
            gain = self.weighted_sum(gain, factors, map(moments.__getitem__, targets))
        return gain


_FREE_BITS = 1000  # arithmetic on shorter integers costs little beside the loop around it
_LONG_WEIGHT = 1 << _FREE_BITS
_BITS_PER_UNIT = 4000  # of a long integer, that a short one multiplies or divides in a unit of work
_COMPARED_PLACES = 50  # binary places, which tell most pairs of actions apart
_TERM_COST = 0.7
_FRACTION_COST = 3
_STATE_BYTES = 350  # with one action and a short value
_FURTHER_ACTION_BYTES = 200
SMALL_COMPONENT = 32  # states; an inverse has the square of this many entries


def fraction_cost(value: Fraction) -> float:
    """A product and a sum take three gcds. A long numerator alone adds little."""
    long_numerator = value.numerator.bit_length() / _BITS_PER_UNIT
    return _FRACTION_COST + long_numerator + 3 * gcd_cost(value.denominator.bit_length())


def _charge_powers(amounts: Sequence[int], k: int) -> None:
    """Each amount is raised to every power up to k."""
    # A power costs about its length to the 1.6, so on average over a third of the last.
    charge(max(k / 3, 1) * sum([power_cost(a.bit_length() * k) for a in amounts]), WHAT)


def _charge_common_multiple(common: int, ours: int, theirs: int) -> None:
    """Euclid's algorithm is quick where two numbers share all but short factors."""
    shorter, longer = sorted((ours.bit_length(), theirs.bit_length()))
    charge(gcd_cost(shorter) + 3 * product_cost(common.bit_length() + shorter, longer), WHAT)


class _Inverse(NamedTuple):
    """The inverse of a block's equations: a matrix of integers, over one denominator."""

    rows: list[list[int]]
    denominator: int
    bits: int  # of the longest entry

    def times(self, constants: Sequence[int]) -> tuple[list[int], int]:
        """The solution's numerators, over their least denominator."""
        size, longest = len(constants), max(map(int.bit_length, constants))
        charge(size * (_TERM_COST + (size + 2) * product_cost(longest, self.bits)), WHAT)
        numerators = [sum(map(mul, row, constants)) for row in self.rows]
        common = math.gcd(self.denominator, *numerators)
        return [numerator // common for numerator in numerators], self.denominator // common


class ExactSolver(Solver[Ratio]):
    """Values grow long, and a gcd of two long integers would take most of the time.

    So a value is never brought to lowest terms: it cancels only the short factor that its own step
    brings in. The states of a component share one denominator.
    """

    def __init__(self, states: int = 0, actions: int = 0) -> None:
        """The long values must fit in memory beside that many states, and actions in all."""
        super().__init__()
        self._bytes = states * _STATE_BYTES + max(actions - states, 0) * _FURTHER_ACTION_BYTES
        self._times_met: Cache[int] = Cache(_KEPT_STATES)
        self._inverses: Cache[_Inverse] = Cache(_KEPT_STATES)

    def number(self, integer: int) -> Ratio:
        return integer, 1

    def weighted_sum(
        self, constant: Ratio, weights: Sequence[int], values: Iterable[Ratio]
    ) -> Ratio:
        numerator, denominator = constant
        for weight, (other, other_denominator) in zip(weights, values):
            if weight > _LONG_WEIGHT:
                charge(product_cost(weight.bit_length(), other.bit_length()), WHAT)
            if other_denominator == denominator:
                numerator += weight * other
            elif denominator == 1:
                numerator = numerator * other_denominator + weight * other
                denominator = other_denominator
            elif other:
                common = math.gcd(denominator, other_denominator)
                ours, theirs = denominator // common, other_denominator // common
                if denominator.bit_length() > _FREE_BITS:
                    _charge_common_multiple(common, ours, theirs)
                numerator = numerator * theirs + weight * other * ours
                denominator *= theirs
        charge(len(weights) * (_TERM_COST + numerator.bit_length() / _BITS_PER_UNIT), WHAT)
        return numerator, denominator

    def divide(self, value: Ratio, weight: int) -> Ratio:
        return self.kept(self.quotient(value, weight))

    def quotient(self, value: Ratio, weight: int) -> Ratio:
        """One that may be dropped again, so its memory is not counted."""
        numerator, denominator = value
        if numerator == 0:
            return 0, 1
        if numerator.bit_length() > _FREE_BITS:
            charge(4 * product_cost(numerator.bit_length(), weight.bit_length()), WHAT)
        common = math.gcd(numerator, weight)
        return numerator // common, denominator * (weight // common)

    def kept(self, value: Ratio) -> Ratio:
        """Counts the memory of a state's value."""
        bits = value[0].bit_length() + value[1].bit_length()
        if bits > _FREE_BITS:
            self._keep(bits)
        return value

    def _keep(self, bits: int) -> None:
        self._bytes += bits // 7  # an integer holds 7.5 bits in a byte
        reserve(self._bytes, WHAT)

    def solve(self, block: Block, constants: list[Ratio], forward: bool) -> list[Ratio]:
        numerators, denominator = over_common_denominator(constants)
        return self.shared(*self.solve_integers(block, numerators, forward), denominator)

    def solve_integers(
        self, block: Block, constants: Sequence[int], forward: bool = False
    ) -> tuple[list[int], int]:
        """The numerators of the solution for whole constants, and their one denominator."""
        if len(block) <= SMALL_COMPONENT and (inverse := self._inverse(block, forward)):
            return inverse.times(constants)
        return self._by_elimination(block, constants, forward)

    def _inverse(self, block: Block, forward: bool) -> _Inverse | None:
        """It takes a solution for each state, so it is made once the block has had that many."""
        key, size = (block, forward), len(block)
        if known := self._inverses.get(key):
            return known
        met = self._times_met.get(key) or 0
        if met < size:
            self._times_met.put(key, met + 1, size)
            return None
        entries: list[Ratio] = []
        for place in range(size):
            unit = [int(other == place) for other in range(size)]
            column, denominator = self._by_elimination(block, unit, forward)
            entries += [(numerator, denominator) for numerator in column]
        by_columns, denominator = over_common_denominator(entries)
        rows = [by_columns[place::size] for place in range(size)]
        inverse = _Inverse(rows, denominator, max(by_columns).bit_length())
        return self._inverses.put(key, inverse, size * size)

    def _by_elimination(
        self, block: Block, constants: Sequence[int], forward: bool
    ) -> tuple[list[int], int]:
        equations = self.eliminated(block, Fraction, fraction_cost)
        solved = equations.forward(constants) if forward else equations.backward(constants)
        return over_common_denominator([value.as_integer_ratio() for value in solved])

    def shared(self, numerators: Sequence[int], own: int, outside: int) -> list[Ratio]:
        """A component's values, over its own denominator times that of the values outside it."""
        self._keep(sum(map(int.bit_length, numerators)))
        denominator = own * outside
        return [(numerator, denominator) for numerator in numerators]


def over_common_denominator(values: Sequence[Ratio]) -> tuple[list[int], int]:
    """The numerators over the least common multiple of the denominators, and that multiple."""
    denominators = sorted({denominator for _, denominator in values}, reverse=True)
    common = denominators[0]
    factors = {}
    for denominator in denominators:  # the greatest is often a multiple of all the rest
        spare = common.bit_length() - denominator.bit_length()
        charge(2 * product_cost(denominator.bit_length(), spare), WHAT)
        factors[denominator], remainder = divmod(common, denominator)
        if remainder:
            charge(2 * gcd_cost(denominator.bit_length()), WHAT)
            common *= denominator // math.gcd(denominator, remainder)
    if common != denominators[0]:
        factors = {denominator: common // denominator for denominator in denominators}
    return [numerator * factors[denominator] for numerator, denominator in values], common


def exceeds(left: Ratio, right: Ratio) -> bool:
    if left[1] == right[1]:
        return left[0] > right[0]
    if left[1].bit_length() > _FREE_BITS:
        # Rounding down never reverses an order, and is far quicker than two long products.
        ours, theirs = _rounded_down(left), _rounded_down(right)
        if ours != theirs:
            return ours > theirs
        charge(2 * product_cost(left[1].bit_length(), right[1].bit_length()), WHAT)
    return left[0] * right[1] > right[0] * left[1]


def _rounded_down(value: Ratio) -> int:
    numerator, denominator = value[0] << _COMPARED_PLACES, value[1]
    quotient_bits = max(numerator.bit_length() - denominator.bit_length(), 0)
    charge(2 * product_cost(denominator.bit_length(), quotient_bits), WHAT)
    return numerator // denominator
