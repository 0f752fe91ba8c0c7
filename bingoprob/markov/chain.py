"""Chain: a rule as numbered states and integer weights, and what its graph alone shows."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from bingoprob.markov import graphs
from bingoprob.markov.graphs import Component
from bingoprob.markov.moves import AMOUNTS, DENOMINATOR, TARGETS, Row
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.runtime.costs import product_cost
from bingoprob.stored import Stored

_WHAT = "this many states and steps"
_ARROWS_PER_UNIT = 15  # that a set takes in, for a unit of work
_LONG_BITS = 1000  # a shorter total is paid for with its state


def _with_totals(bits: int, total: int, count: int) -> int:
    """The bits of the long totals so far. One long amount makes one in every state before it."""
    if total.bit_length() > _LONG_BITS:
        bits += count * total.bit_length()
        reserve(bits // 7, _WHAT)
    return bits


@dataclass(frozen=True)
class Chain(Stored, Caching):
    """State 0 is the start, and a state with no row is a stop. It holds nothing of the caller's.

    Amounts are whole. In a chain that counts steps, each is 1.
    """

    rows: tuple[Row | None, ...]

    @lazy
    def successors(self) -> list[tuple[int, ...]]:
        return [row[TARGETS] if row else () for row in self.rows]

    @lazy
    def stops(self) -> frozenset[int]:
        return frozenset(i for i, row in enumerate(self.rows) if row is None)

    @lazy
    def components(self) -> list[Component]:
        """Each comes after all those that it leads to."""
        return graphs.components(len(self.rows), self.successors.__getitem__)

    @lazy
    def scale(self) -> int:
        """A common denominator of all the chances."""
        scale = 1
        for denominator in {row[DENOMINATOR] for row in self.rows if row}:
            charge(4 * product_cost(scale.bit_length(), denominator.bit_length()), _WHAT)
            scale = math.lcm(scale, denominator)
        return scale

    def reaching(self, goals: Iterable[int]) -> set[int]:
        """The states that can reach one of these."""
        return graphs.reaching(goals, self.components, self.successors.__getitem__)

    def arrows(self, state: int) -> Iterable[tuple[int, int]]:
        """The next state and the amount of each move."""
        row = self.rows[state]
        return zip(row[TARGETS], row[AMOUNTS]) if row else ()

    def with_amounts(self, changed: Callable[[int, Row], Row]) -> "Chain":
        """The chain whose rows are `changed` in their amounts alone, so its graph is known."""
        chain = Chain(tuple([row and changed(i, row) for i, row in enumerate(self.rows)]))
        vars(chain).update(successors=self.successors, components=self.components)
        return chain

    # Cycles

    @lazy
    def cyclic_components(self) -> list[Component]:
        successors = self.successors
        return [own for own in self.components if len(own) > 1 or own[0] in successors[own[0]]]

    def moves_on_cycles(self) -> Iterator[tuple[int, int, int]]:
        """The state, the next state and the amount of each."""
        for component in self.cyclic_components:
            members = set(component)
            for state in component:
                for target, amount in self.arrows(state):
                    if target in members:
                        yield state, target, amount

    # The ends of a total. A stop is sure to come, and no amount on a cycle is negative.

    def least_totals(self) -> list[int]:
        """The least sum of amounts from each state to a stop."""
        graphs.charge_states(len(self.rows))
        least = [0] * len(self.rows)
        bits = 0
        for component in self.components:
            if len(component) > 1:
                self._least_in_component(component, least)
            elif row := self.rows[state := component[0]]:
                moves = zip(row[TARGETS], row[AMOUNTS])
                least[state] = min([a + least[j] for j, a in moves if j != state])
            bits = _with_totals(bits, least[component[0]], len(component))
        return least

    def _least_in_component(self, component: Component, least: list[int]) -> None:
        """Dijkstra's algorithm, backwards from the moves that leave the component."""
        unsettled = set(component)
        sources = defaultdict(list)
        queue = []
        for state in component:
            for target, amount in self.arrows(state):
                if target in unsettled:
                    sources[target].append((state, amount))
                else:
                    queue.append((amount + least[target], state))
        heapq.heapify(queue)
        while unsettled:
            total, state = heapq.heappop(queue)
            if state in unsettled:
                unsettled.remove(state)
                least[state] = total
                for source, amount in sources[state]:
                    if source in unsettled:
                        heapq.heappush(queue, (total + amount, source))

    @lazy
    def greatest_total(self) -> int | None:
        """From the start, or None if a cycle adds to it. No amount may be negative."""
        if any(amount for _, _, amount in self.moves_on_cycles()):
            return None
        graphs.charge_states(len(self.rows))
        greatest = [0] * len(self.rows)
        bits = 0
        for component in self.components:
            most = 0
            for state in component:
                for target, amount in self.arrows(state):
                    if amount + greatest[target] > most:
                        most = amount + greatest[target]
            for state in component:
                greatest[state] = most
            bits = _with_totals(bits, most, 1)
        return greatest[0]

    # Where each step can be

    def following(self, states: Iterable[int]) -> set[int]:
        """Where one step can lead."""
        lists = [self.successors[state] for state in states]
        charge(2 + sum(map(len, lists)) / _ARROWS_PER_UNIT, _WHAT)
        return set().union(*lists)

    def entered(self, steps: int) -> set[int]:
        """The states that step number `steps` can enter.

        These sets repeat in the end. Each is compared with an earlier one, which is replaced after
        1, 2, 4, ... steps, and once the two match, whole periods are skipped.
        """
        known = self._cache("entered", 1)
        made, now = known.get(0) or (0, {0})  # go on from the last answer, as callers go in order
        if made > steps:
            made, now = 0, {0}
        earlier, since, patience = now, 0, 1
        while made < steps:
            now = self.following(now)
            made += 1
            since += 1
            if now == earlier:
                made = steps - (steps - made) % since
                since = 0
            elif since == patience:
                earlier, since, patience = now, 0, 2 * patience
        known.put(0, (steps, now))
        return set(now)

    def can_stop_at(self, step: int) -> bool:
        return not self.stops.isdisjoint(self.entered(step))
