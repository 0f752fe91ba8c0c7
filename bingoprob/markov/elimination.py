"""The linear equations of one component, by GTH elimination.

States are removed one at a time, and each move into a removed state is passed on to where that
state leads. A state's moves to itself are dropped, and the weight with which it leaves is the sum
of the others. So nothing is subtracted, and rounded arithmetic stays accurate. The method is due to
Grassmann, Taksar and Heyman, "Regenerative analysis and steady state distributions for Markov
chains", Operations Research 33 (1985).

The state with the fewest ways through it goes first, which takes a long cycle in linear time.
"""

import heapq
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from bingoprob.markov.moves import TARGETS, WEIGHTS, Row
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.progress import track

# For each state of a component, the places in it that the state leads to, and their weights.
# A negative place is outside.
Links = tuple[tuple[int, ...], tuple[Any, ...]]
Block = tuple[Links, ...]
OUTSIDE = -1

_WHAT = "solving for this many connected states"
_STATE_BYTES, _ENTRY_BYTES = 1500, 250  # the first takes in the chain that the state is in
_STATE_OPERATIONS = 3  # the bookkeeping for a state, counted as operations on numbers


def links(row: Row, places: Mapping[int, int]) -> Links:
    return tuple([places.get(target, OUTSIDE) for target in row[TARGETS]]), row[WEIGHTS]


class NoWayOut(ArithmeticError):
    """From this place the moves go round for ever."""

    def __init__(self, place: int) -> None:
        self.place = place


class Removal(NamedTuple):
    """A state as it was when it was removed. Its moves lead to later ones, or outside."""

    place: int
    leaving: Any  # the weight of its moves to other states
    sources: dict[int, Any]  # the weight of each move into it
    onward: dict[int, Any]  # the chance of each move from it, given that it leaves


def _sure_operations(left: Iterable[int], out: list[dict[int, Any]], into: list[set[int]]) -> int:
    """At least this many remain, since a removal takes at most one link each way from a state."""
    fewest = min([min(len(into[i]), len(out[i])) for i in left])
    return fewest**3 // 3


class Elimination:
    """A block's equations, solved once for any constants c, in any field.

    `convert` makes a number of the field from a weight, and `cost` is the work of a product and a
    sum of numbers like the one it is given. Below, w holds the weights, and leaving[i] is the sum
    of those from i to anywhere else.
    """

    def __init__(
        self, block: Block, convert: Callable[[Any], Any], cost: Callable[[Any], float]
    ) -> None:
        reserve((_STATE_BYTES + _ENTRY_BYTES) * len(block), _WHAT)
        self._cost = cost
        self.removals: list[Removal] = []
        out: list[dict[int, Any]] = []
        into: list[set[int]] = [set() for _ in block]
        for i, (targets, weights) in enumerate(block):
            moves: dict[int, Any] = {}
            for j, weight in zip(targets, weights):
                if j != i:
                    moves[j] = moves[j] + convert(weight) if j in moves else convert(weight)
                    if j >= 0:
                        into[j].add(i)
            out.append(moves)
        self._least_cost = cost(convert(1))
        self._remove_all(out, into)

    def _remove_all(self, out: list[dict[int, Any]], into: list[set[int]]) -> None:
        ways = {i: len(into[i]) * len(out[i]) for i in range(len(out))}  # of the states left
        queue = sorted([(count, i) for i, count in ways.items()])
        entries = 0
        for _ in track(range(len(out)), "states"):
            count, k = heapq.heappop(queue)
            while ways.get(k) != count:  # it has changed since it was queued
                count, k = heapq.heappop(queue)
            if count > len(ways):  # so the look costs less than this removal
                afford(_sure_operations(ways, out, into) * self._least_cost, _WHAT)
            del ways[k]
            entries += len(into[k]) + len(out[k])
            reserve(_STATE_BYTES * len(out) + _ENTRY_BYTES * entries, _WHAT)
            removal = self._remove(k, out, into)
            self.removals.append(removal)
            for i in (*removal.sources, *removal.onward):
                if i >= 0 and ways[i] != (count := len(into[i]) * len(out[i])):
                    ways[i] = count
                    heapq.heappush(queue, (count, i))

    def _remove(self, k: int, out: list[dict[int, Any]], into: list[set[int]]) -> Removal:
        if not out[k]:
            raise NoWayOut(k)
        leaving = sum(out[k].values())
        operations = (len(into[k]) + 1) * len(out[k]) + _STATE_OPERATIONS
        charge(operations * self._cost(leaving), _WHAT)
        onward = {j: weight / leaving for j, weight in out[k].items()}
        sources = {i: out[i].pop(k) for i in into[k]}
        for i, weight in sources.items():
            moves = out[i]
            for j, chance in onward.items():
                if j == i:
                    continue
                if j in moves:
                    moves[j] += weight * chance
                else:
                    moves[j] = weight * chance
        for j in onward:
            if j >= 0:
                into[j].update(sources)
                into[j] -= {j, k}
        out[k].clear()
        into[k].clear()
        return Removal(k, leaving, sources, onward)

    def backward(self, constants: Sequence[Any]) -> list[Any]:
        """The x with leaving[i] x[i] = c[i] + Σ w[i][j] x[j]: what each state is worth."""
        x = list(constants)
        for k, leaving, sources, _ in self.removals:
            x[k] = own = x[k] / leaving
            charge((1 + len(sources)) * self._cost(own), _WHAT)
            if own:
                for i, weight in sources.items():
                    x[i] += weight * own
        for k, _, _, onward in reversed(self.removals):
            for j, chance in onward.items():
                if j >= 0:
                    x[k] += chance * x[j]
            charge(len(onward) * self._cost(x[k]), _WHAT)
        return x

    def forward(self, constants: Sequence[Any]) -> list[Any]:
        """The x with leaving[j] x[j] = c[j] + Σ x[i] w[i][j]: how often each state is visited."""
        x = list(constants)
        for k, _, _, onward in self.removals:
            if arriving := x[k]:
                charge(len(onward) * self._cost(arriving), _WHAT)
                for j, chance in onward.items():
                    if j >= 0:
                        x[j] += arriving * chance
        for k, leaving, sources, _ in reversed(self.removals):
            for i, weight in sources.items():
                x[k] += x[i] * weight
            x[k] /= leaving
            charge((1 + len(sources)) * self._cost(x[k]), _WHAT)
        return x
