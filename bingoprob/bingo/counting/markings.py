"""Markings by their hits: those that have not won, and by the shapes that they complete.

Both come from one sweep (see `sweep.py`). Its state is the shapes that are still alive, which
means that none of their cells has been missed, and how many shapes are complete.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bingoprob.bingo.counting import many_cards
from bingoprob.bingo.counting.sweep import Path, afford_states, sweep
from bingoprob.bingo.counting.tallies import COUNTING, Groups, Packing, Tally, all_markings
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import SECOND, as_float, sum_cost

_SHORT_STATE = 256  # bits, which the sweep's own costs allow for
_LONG_STATE_PASSES = 3  # a long state is masked, and hashed for each look-up
_FEW_NEEDS = 4  # the sweep's own costs allow for the effects of these
_NEED_COST = 0.4  # of one need in one effect, apart from its pass over the state
_EFFECT_BYTES = 200  # a kept effect, apart from its digits
_MANY_HALF_DONE = 64  # shapes, which is more than the lines of five cards
_DEAREST_BOUND = SECOND / 5  # a dearer one is for tangled shapes, of which it proves little


@cached(64)
def losing(goal: Goal, groups: Groups) -> Tally:
    """The markings that have not won."""
    packing = Packing(groups)
    if goal.won:
        return packing.finish(0)
    automaton = Automaton(goal, groups)
    return packing.finish(sum(_final_states(automaton, packing).values()), automaton.order)


@cached(16)
def by_completed(shapes: tuple[int, ...], groups: Groups) -> dict[int, Tally]:
    """The markings that complete each number of the shapes."""
    done = shapes.count(0)
    if done == len(shapes):
        return {done: all_markings(groups)}
    packing = Packing(groups)
    automaton = counter_of(shapes, groups)
    return {
        done + automaton.count(state): packing.finish(ways, automaton.order)
        for state, ways in _final_states(automaton, packing).items()
    }


class _Need(NamedTuple):
    """How a state holds a goal's "at least `wanted` of these shapes"."""

    wanted: int
    shapes: int  # the bits of its shapes
    place: int  # the lowest bit of its counter


class Automaton(Path):
    """A state is one integer: a bit for each living shape and, above those, a counter per need.

    With `stop`, a state that has won is dropped. `ending` has the shapes whose last cell each is.
    """

    def __init__(self, goal: Goal, groups: Sequence[int], stop: bool = True) -> None:
        needs = sorted(set().union(*goal.clauses))
        self._clauses: list[set[int]] = []
        if stop:
            index = {need: i for i, need in enumerate(needs)}
            self._clauses = [{index[need] for need in clause} for clause in goal.clauses]

        shapes: list[int] = []
        spans = set()
        self._counts: list[many_cards.Count] = []
        self._others: list[int] = []  # the shapes that are in no count
        self._needs: list[_Need] = []
        place = sum(len(own) for _, own in needs)
        for wanted, own in needs:
            self._needs.append(_Need(wanted, ((1 << len(own)) - 1) << len(shapes), place))
            shapes += own
            place += wanted.bit_length()
            if wanted > 1 and all(shape.bit_count() == 1 for shape in own):
                spans.add(union(own))
            if wanted > 1 and sorted(own) == list(members(union(own))):
                self._counts.append((wanted, union(own)))
            else:
                self._others += own
        self.start = (1 << len(shapes)) - 1
        self.counters = (1 << place) - 1 - self.start
        self.long_bits = max(place - _SHORT_STATE, 0)
        super().__init__(shapes, groups, sorted(spans))

        self.ending: dict[int, int] = {}
        later = 0
        for cell in reversed(self.order):
            self.ending[cell] = self.through[cell] & ~later
            later |= self.through[cell]
        self._effects: dict[int, tuple[int, int] | None] = {}
        self._need_cost = _NEED_COST + sum_cost(self.long_bits)

    def afford_sweep(self, growth: Mapping[int, int]) -> None:
        """Refuse now if the states that are sure to come are past the limits."""
        if len(self._counts) > _FEW_NEEDS:
            sure = many_cards.states_of_counts(self._counts, self._others, self.order)
            # Those states differ in their counters, so a counted cell has an effect for each.
            counted = union(cells for _, cells in self._counts)
            effects = as_float(sum(n for n, cell in zip(sure, self.order) if cell & counted))
            reserve(self._bytes_of(effects), COUNTING)
            afford(effects * len(self._needs) * self._need_cost, COUNTING)
        elif self.half_done(many_cards.WINDOW) > _MANY_HALF_DONE:
            self.afford(growth, _DEAREST_BOUND)
            sure = many_cards.states_of_shapes(self._shapes, self.order)
        else:
            self.afford(growth)
            return
        afford_states(sure, self.order, growth, self.long_bits)

    def _bytes_of(self, effects: float) -> float:
        """An effect is kept as three integers, each up to as long as a state."""
        return effects * (_EFFECT_BYTES + self.long_bits / 3)

    def count(self, state: int, need: int = 0) -> int:
        """How many of a need's shapes are complete, up to the number that it wants."""
        wanted, _, place = self._needs[need]
        return (state >> place) & ((1 << wanted.bit_length()) - 1)

    def effect(self, key: int) -> tuple[int, int] | None:
        """For counters and the shapes just completed: bits to keep and bits to set. None wins."""
        if key not in self._effects:
            reserve(self._bytes_of(len(self._effects)), COUNTING)
            if len(self._needs) > _FEW_NEEDS:
                charge(len(self._needs) * self._need_cost, COUNTING)
            self._effects[key] = self._effect(key)
        return self._effects[key]

    def _effect(self, key: int) -> tuple[int, int] | None:
        alive = self.start & ~key
        counters = 0
        met = set()
        for i, need in enumerate(self._needs):
            count = min(self.count(key, i) + (key & need.shapes).bit_count(), need.wanted)
            counters |= count << need.place
            if count == need.wanted:
                alive &= ~need.shapes
                met.add(i)
        if any(clause <= met for clause in self._clauses):
            return None
        return alive, counters

    def after_marking(self, state: int, cell: int) -> int | None:
        """The next state, or None if the cell wins."""
        ending = self.ending.get(cell, 0)
        if not state & ending:
            return state
        effect = self.effect(state & (ending | self.counters))
        if effect is None:
            return None
        alive, counters = effect
        return (state & alive) | counters

    def after_missing(self, state: int, cell: int) -> int:
        return state & ~self.through.get(cell, 0)

    def forget(self, states: dict[int, int], cell: int) -> dict[int, int]:
        """Merge states that differ only in the counter of a need that can no longer be met."""
        if len(self._needs) < 2 or not self.ending[cell]:
            return states
        later = sum(self.ending[other] for other in self.order[self.order.index(cell) + 1 :])
        for i, need in enumerate(self._needs):
            ends_here = need.shapes & self.ending[cell] and not need.shapes & later
            if need.wanted > 1 and ends_here:
                if len(self._needs) > _FEW_NEEDS:
                    charge(len(states) * self._need_cost, COUNTING)
                merged: dict[int, int] = {}
                for state, ways in states.items():
                    count = self.count(state, i)
                    if count < need.wanted:
                        state -= count << need.place
                    merged[state] = merged.get(state, 0) + ways
                states = merged
        return states


def counter_of(shapes: tuple[int, ...], groups: Groups) -> Automaton:
    """An automaton that never stops, and counts the shapes that are complete."""
    return Automaton(Goal.at_least(len(shapes), shapes), groups, stop=False)


def _final_states(automaton: Automaton, packing: Packing) -> dict[int, int]:
    def transition(states: dict[int, int], cell: int) -> dict[int, int]:
        """`after_missing` and `after_marking`, written out: this is the innermost loop."""
        shift = packing.shift[cell]
        ending = automaton.ending[cell]
        survivors = ~automaton.through[cell]
        watched = ending | automaton.counters
        following: dict[int, int] = {}
        for state, ways in states.items():
            missed = state & survivors
            if missed in following:  # not 0 + ways, which would copy a long polynomial
                following[missed] += ways
            else:
                following[missed] = ways
            if state & ending:
                effect = automaton.effect(state & watched)
                if effect is None:
                    continue
                alive, counters = effect
                state = (state & alive) | counters
            if state in following:
                following[state] += ways << shift
            else:
                following[state] = ways << shift
        return automaton.forget(following, cell)

    automaton.afford_sweep(packing.shift)
    order, bits = automaton.order, automaton.long_bits
    passes = dict.fromkeys(order, _LONG_STATE_PASSES) if bits else None
    return sweep(automaton.start, transition, order, packing.shift, passes, bits)
