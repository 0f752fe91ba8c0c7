"""The one search for the states that a rule can reach, for a Process and for Choices alike."""

import gc
import math
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from bingoprob.errors import TooLarge, short_repr
from bingoprob.markov.moves import AMOUNTS, DENOMINATOR, TARGETS, Reader, Row
from bingoprob.reading.arguments import require_function
from bingoprob.runtime.budget import charge, limit_size, reserve, size_limit
from bingoprob.runtime.costs import gcd_cost, product_cost

StepFunction = Callable[[Any], Any]
Test = Callable[[Any], object]
Actions = tuple[Row, ...]  # the moves of each action in one state; a stop has none

_MOST_STATES = 1_000_000
_LONGEST_STATE = 500_000  # bytes
_SAMPLED = 128  # one state in this many is measured through and through
_SHORT_STATE = 1000  # bytes; a longer state may be doubling at each step, so it is measured too
_MANY_MOVES = 4000  # nor do more moves than this go unpaid for
_MOST_PARTS = 100_000  # of one state, that are worth measuring

# What each state, action and move takes, with its share of what a solver will add.
_STATE_BYTES, _ACTION_BYTES, _MOVE_BYTES = 300, 130, 16
_STATE_COST, _ACTION_COST, _MOVE_COST = 2, 2, 1
_BYTES_PER_UNIT = 100  # of a long state, that are built and hashed in a unit of work
_AMOUNT_COPIES = 2  # a long amount is held in its row, and again in the sums that a solver makes

# The work of telling two states apart. Any other type compares in Python, as a Fraction does.
_BUILT_IN = frozenset({int, bool, float, str, bytes, tuple, frozenset, type(None)})
_BUILT_IN_COMPARISON, _PYTHON_COMPARISON = 0.04, 0.9

_WHAT = "listing the states of this rule"

BOUND_THE_STATES = "If the states have no bound, let until end the play somewhere"
_ASK_AFTER = (
    "If the states have no bound, as a gambler's purse has none, ask after(steps) for a fixed "
    "number of steps"
)


@dataclass(frozen=True)
class Explored:
    """States by number from the start, 0. Rows hold those numbers, and amounts times `unit`."""

    states: list[Any]
    actions: list[Actions]
    unit: int

    @property
    def rows(self) -> list[Row | None]:
        """For a rule with one action: its row in each state, or None at a stop."""
        return [own[0] if own else None for own in self.actions]


class Ends:
    """Where play is over: at the goal, whose states it notes as `won`, or where `until` holds."""

    def __init__(self, goal: Test, until: Test | None) -> None:
        require_function(goal, "goal")
        if until is not None:
            require_function(until, "until")
        self._goal, self._until = goal, until
        self.won: set[Hashable] = set()

    def is_over(self, state: Hashable) -> bool:
        if self._goal(state):
            self.won.add(state)
            return True
        return self._until is not None and bool(self._until(state))


def explore(
    start: Hashable,
    step: StepFunction,
    until: Test | None,
    depth: int | None = None,
    reader: Reader | None = None,
    advice: str = _ASK_AFTER,
) -> Explored:
    """The states of a rule with one action, up to its stops, and no further than `depth` steps."""
    reader = reader or Reader()
    read = reader.row

    def actions(state: Hashable) -> Actions:
        if until is not None and until(state):
            return ()
        return (read(step(state), state),)

    return search(start, actions, reader, advice, depth)


def search(
    start: Hashable,
    actions: Callable[[Any], Sequence[Row]],
    reader: Reader,
    advice: str,
    depth: int | None = None,
) -> Explored:
    """Breadth first, over the rows that `actions` makes with this `reader`.

    `advice` says what to do if the states seem to have no bound.
    """
    states, numbers, distances = [start], {start: 0}, [0]
    found: list[Actions] = []
    meter = _Meter(states, reader)
    for index, state in enumerate(states):
        if distances[index] == depth:
            found.append(())
            continue
        rows = []
        for denominator, targets, weights, amounts in actions(state):
            numbered = []
            for target in targets:
                number = numbers.setdefault(target, len(states))
                if number == len(states):
                    states.append(target)
                    distances.append(distances[index] + 1)
                numbered.append(number)
            row = denominator, tuple(numbered), weights, amounts
            rows.append(row if len(set(numbered)) == len(numbered) else _merged(row))
            meter.moves += len(numbered)
        found.append(tuple(rows))
        try:
            meter.count(index, rows)
        except TooLarge as error:
            if depth is not None or not _may_never_end(distances):
                raise
            raise TooLarge(f"{error.cause}. {advice}") from None
    return Explored(states, *_with_whole_amounts(found, meter.memory))


def _merged(row: Row) -> Row:
    """Moves to one state for one amount add up."""
    denominator, targets, weights, amounts = row
    merged: dict[tuple[int, Any], Any] = {}
    for move, weight in zip(zip(targets, amounts), weights):
        merged[move] = merged.get(move, 0) + weight
    if len(merged) == len(targets):
        return row
    targets, amounts = zip(*merged)
    return denominator, targets, tuple(merged.values()), amounts


def _with_whole_amounts(found: list[Actions], memory: int) -> tuple[list[Actions], int]:
    """The same with the amounts over one denominator, and that denominator.

    They must fit beside the `memory` that the states take.
    """
    what = "putting these amounts over one denominator"
    # Rows share their tuples of amounts, and hashing a fraction is slow.
    distinct = {id(row[AMOUNTS]): row[AMOUNTS] for own in found for row in own}
    denominators = Counter(a.denominator for amounts in distinct.values() for a in amounts if a)
    count, own_bits = denominators.total(), sum(d.bit_length() * n for d, n in denominators.items())
    unit = 1
    for denominator in sorted(denominators, reverse=True):  # the first is often a multiple of all
        # An amount gains the bits that its own denominator lacks.
        spare = max(unit.bit_length() - denominator.bit_length(), 0)
        charge(
            (1 + denominators[denominator]) * product_cost(denominator.bit_length(), spare), what
        )
        if remainder := unit % denominator:
            charge(gcd_cost(remainder.bit_length()), what)
            unit *= denominator // math.gcd(denominator, remainder)
            reserve(memory + _AMOUNT_COPIES * (count * unit.bit_length() - own_bits) // 7, what)
    if unit == 1:
        return found, 1
    scaled = {
        key: tuple([amount.numerator * (unit // amount.denominator) for amount in amounts])
        for key, amounts in distinct.items()
    }
    for index, own in enumerate(found):
        found[index] = tuple([(*row[:AMOUNTS], scaled[id(row[AMOUNTS])]) for row in own])
    return found, unit


def _may_never_end(distances: list[int]) -> bool:
    """Whether each step still finds as many new states as the last. It decides only advice."""
    found = Counter(distances)
    last = distances[-1] - 1  # the farthest states are not all found yet
    return found[last] >= found[last - 1]


def parts(state: object) -> Iterator[object]:
    """The state, and all that it holds."""
    waiting, seen = [state], set[int]()
    while waiting and len(seen) < _MOST_PARTS:
        part = waiting.pop()
        if id(part) not in seen and not callable(part):
            seen.add(id(part))
            yield part
            waiting += gc.get_referents(part)


def _bytes(state: object) -> int:
    return sum(map(sys.getsizeof, parts(state)))


class _Collisions:
    """Estimates the work of finding a state among others with its hash, from a sample of them.

    A number that doubles or halves at each step has only 61 hashes, so that work may be the most.
    """

    def __init__(self, states: list[Any]) -> None:
        self._states = states
        self._hashes = Counter[int]()
        self._next = 0  # the number of the next state to sample

    def work(self, rows: Sequence[Row]) -> float:
        """For as many states as one sample stands for, if they all have rows like these."""
        unseen = self._states[self._next :: _SAMPLED]
        self._next += len(unseen) * _SAMPLED
        self._hashes.update(map(hash, unseen))
        work = 0.0
        for row in rows:
            for state in map(self._states.__getitem__, row[TARGETS]):
                others = (self._hashes[hash(state)] - 1) * _SAMPLED  # one may be the state itself
                if others > 0:
                    work += others * _comparison_cost(state)
        return work * _SAMPLED


def _comparison_cost(state: object) -> float:
    if _BUILT_IN.issuperset(map(type, parts(state))):
        return _BUILT_IN_COMPARISON
    return _PYTHON_COMPARISON


class _Meter:
    """Charges for states, which may be ever more, or ever longer. It does so in batches."""

    def __init__(self, states: list[Any], reader: Reader) -> None:
        self._states, self._reader = states, reader
        self._collisions = _Collisions(states)
        self._most = size_limit(_MOST_STATES)
        self._first = _bytes(states[0])
        self._growth = 0  # a state may hold something large that all share, so only this counts
        self._memory = 0
        self._paid_states = 0
        self._actions = 0  # these and the moves are not paid for yet
        self.moves = 0
        self._comparisons = 0.0  # nor is their work
        self._next_sample = 0

    @property
    def memory(self) -> int:
        return self._memory + _AMOUNT_COPIES * self._reader.amount_bytes

    def count(self, index: int, rows: Sequence[Row]) -> None:
        """After the state with this number is given these rows."""
        self._actions += len(rows)
        if index >= self._next_sample and rows:
            self._next_sample = index + _SAMPLED
            self._comparisons += self._collisions.work(rows)
        if index % _SAMPLED == 0 or index < _SAMPLED:
            self._growth = max(max(map(_bytes, self._states[-4:])) - self._first, 0)
        elif (
            self.moves < _MANY_MOVES
            and len(self._states) <= self._most
            and sys.getsizeof(self._states[-1]) < _SHORT_STATE
        ):
            return
        try:
            self._pay(max([sys.getsizeof(row[DENOMINATOR]) for row in rows], default=0))
        except TooLarge as error:
            cause = (
                f"{error.cause}. One of its {len(self._states):,} states so far is "
                f"{short_repr(self._states[-1])}: if a counter there runs away, cap it"
            )
            raise TooLarge(cause, mends=error.mends) from None

    def _pay(self, weight_bytes: int) -> None:
        states = len(self._states) - self._paid_states
        state_bytes = max(self._growth, sys.getsizeof(self._states[-1]))
        long_weight = max(weight_bytes - sys.getsizeof(sys.maxsize), 0)
        self._memory += states * (_STATE_BYTES + state_bytes) + self._actions * _ACTION_BYTES
        self._memory += self.moves * (_MOVE_BYTES + long_weight)
        work = states * _STATE_COST + self._actions * _ACTION_COST + self._comparisons
        work += self.moves * (_MOVE_COST + (state_bytes + long_weight) // _BYTES_PER_UNIT)
        self._paid_states, self._actions, self.moves = len(self._states), 0, 0
        self._comparisons = 0
        limit_size(len(self._states), _MOST_STATES, _WHAT, "states")
        reserve(self.memory, _WHAT)
        limit_size(state_bytes, _LONGEST_STATE, _WHAT, "memory")
        charge(work, _WHAT)
