"""The forward pass: integer weights on states, carried from one step to the next.

At a precision the weights are rounded down after each step. States that round to zero are dropped,
which leaves a narrow band of them, and `Weights` bounds what was lost.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from bingoprob.kernels.weights import Weights, rounded_bits
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import product_cost, short_division_cost, sum_cost
from bingoprob.runtime.options import precision
from bingoprob.runtime.progress import track

# The denominator of a state's moves, and each next state with its weight. A stop is left out.
Moves = tuple[int, Sequence[tuple[Any, int]]]

_WHAT = "following every state of this model"
_LONGEST_RANGE = 2**60  # a longer one has no `len`, and the budget ends a walk far sooner
_STEPS_PER_CHECK = 64  # of the memory that an exact table takes
_STEP_COST, _MOVE_COST = 3, 0.7  # apart from long arithmetic
_MOVE_BYTES = 400


class Progress(NamedTuple):
    """What one step did."""

    growth: int  # the factor by which the weights' denominator grew
    stopped: int  # the weight that stopped
    alive: int  # the weight left


class Walk(ABC):
    """The states that have not yet stopped. One walk answers one question.

    Only a rounded `stopping_time` may be asked again, for a later step, and then goes on from where
    it was. A step replaces what it changes, so a shallow copy of a walk goes on by itself.
    """

    _made: tuple[Progress, ...] = ()
    _dropped = 0  # the most weight that the last `advance` lost to rounding, before `rescale`

    @abstractmethod
    def weights(self) -> Collection[int]: ...

    @abstractmethod
    def states(self) -> Iterable[Any]:
        """The states, in the order of their weights."""

    @abstractmethod
    def advance(self, step: int, size: int) -> int:
        """Make step number `step` on weights of `size` bits; return the step's denominator.

        A step that rounds its chances must set `_dropped`, or the loss would count as stopped.
        """

    @abstractmethod
    def rescale(self, numerator: int, denominator: int) -> None:
        """Multiply every weight by a fraction, rounding down."""

    def _exact_run(self, steps: int, cost: float) -> Iterator[Progress]:
        alive, size = sum(self.weights()), 1
        yield Progress(1, 1 - alive, alive)
        for step in track(range(1, min(steps, _LONGEST_RANGE) + 1), "draws", cost):
            if not alive:
                return
            denominator = self.advance(step, size)
            before, alive = alive * denominator, sum(self.weights())
            size += (denominator - 1).bit_length()
            if step % _STEPS_PER_CHECK == 0:
                reserve(step * size // 4, _WHAT)
            yield Progress(denominator, before - alive, alive)

    def _rounded_run(self, steps: int, cost: float) -> Iterator[Progress]:
        one = 1 << rounded_bits()
        if not self._made:
            self.rescale(one, 1)
        alive, size = sum(self.weights()), one.bit_length()
        made = self._made or (Progress(one, one - alive, alive),)
        yield from made
        for step in track(range(len(made), min(steps, _LONGEST_RANGE) + 1), "draws", cost):
            if not alive:
                return
            denominator = self.advance(step, size)
            gone = alive * denominator - sum(self.weights())
            # `_dropped` is only a bound, so it may be more than all that is gone.
            stopped = max(gone - self._dropped, 0) // denominator
            charge(len(self.weights()) * short_division_cost(size), _WHAT)
            self.rescale(1, denominator)
            alive = sum(self.weights())
            yield Progress(1, stopped, alive)

    def _run(self, steps: int, cost: float) -> Iterator[Progress]:
        """For step 0, 1, ..., until no weight is left."""
        if precision() is None:
            return self._exact_run(steps, cost)
        return self._rounded_run(steps, cost)

    def stopping_time(self, last: int, cost: float = 0) -> Weights:
        """The step that stops the walk, where all after `last` count as the next."""
        running, growths, made = [], [], []
        total = 0
        for step in self._run(last, cost):
            total = total * step.growth + step.stopped
            running.append(total)
            growths.append(step.growth)
            if precision() is not None:
                made.append(step)
        self._made = tuple(made)
        return Weights.of_running([*running, total + step.alive], [*growths, 1])

    def after(self, steps: int, value: Callable[[Any], int], stopped: int) -> Weights:
        """The value of the state after this many steps, or `stopped` if the walk has."""
        denominator = 1
        weights: dict[int, int] = defaultdict(int)
        for step in self._run(steps, 0):
            denominator *= step.growth
            weights[stopped] = weights[stopped] * step.growth + step.stopped
        for state, weight in zip(self.states(), self.weights()):
            weights[value(state)] += weight
        return Weights.of(sorted(weights.items()), denominator)


class StateWalk(Walk):
    """Any chain, from its `moves`. A start of None has stopped already."""

    def __init__(self, start: Hashable, moves: Callable[[Any], Moves]) -> None:
        self._moves = moves
        self._weights: dict[Hashable, int] = {} if start is None else {start: 1}

    def weights(self) -> Collection[int]:
        return self._weights.values()

    def states(self) -> Iterable[Hashable]:
        return self._weights

    def rescale(self, numerator: int, denominator: int) -> None:
        weights = ((state, w * numerator // denominator) for state, w in self._weights.items())
        self._weights = {state: weight for state, weight in weights if weight}

    def advance(self, step: int, size: int) -> int:
        rows = list(map(self._moves, self._weights))
        denominator, self._dropped = _step_denominator({own for own, _ in rows}, size)
        count = sum([len(moves) for _, moves in rows])
        each = _MOVE_COST + product_cost(size, denominator.bit_length()) + sum_cost(size)
        charge(_STEP_COST + count * each, _WHAT)
        reserve(len(rows) * size // 3 + _MOVE_BYTES * count, _WHAT)
        following: dict[Hashable, int] = defaultdict(int)
        for weight, (own, moves) in zip(self._weights.values(), rows):
            if own != denominator:
                weight *= denominator // own  # rounds down, if the denominator is capped
            for state, chance in moves:
                following[state] += weight * chance
        self._weights = following
        return denominator


def _step_denominator(denominators: Collection[int], size: int) -> tuple[int, int]:
    """One denominator for a step on weights that total under 2^size, and the most that it drops.

    The least common multiple drops nothing, but that of many unlike denominators is very long, so
    a rounded walk caps it. A state whose own denominator does not divide the cap then drops its
    weight times the remainder, and every remainder is less than the largest denominator.
    """
    if precision() is None:
        return math.lcm(*denominators), 0
    most_dropped = max(denominators) << size
    cap = most_dropped  # so that all the states together lose at most one unit, after `rescale`
    common = 1
    for own in denominators:
        common = math.lcm(common, own)
        if common > cap:
            return cap, most_dropped
    return common, 0
