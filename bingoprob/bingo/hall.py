"""Halls: many random cards under one caller, and how their game ends.

Given the number of balls called in each column, which is the hall's state, random cards are
independent. With q one card's chance of no win in a state, all m cards are still waiting with
chance q^m. The ending call is a step from q to a smaller q'. So each answer here is a weighted sum
of powers, over states or over steps. It is built once, and then serves any m.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations_with_replacement
from math import factorial, lcm, prod
from operator import mul

from bingoprob.bingo.counting.columns import Columns, require_waiting
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.counting.tallies import Tally, hits_by_index
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members
from bingoprob.distributions.extremes import Survival
from bingoprob.kernels.binomial_sums import BinomialMixture
from bingoprob.kernels.binomials import binomial_row
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import lazy
from bingoprob.runtime.progress import track

Counted = tuple[BinomialMixture, bool]  # the law for any number of cards, and whether it varies
# These are plain tuples because there are millions of them.
NextBall = tuple[int, int, int]  # its column, the step that it makes in the index, balls left
HallState = tuple[
    int, int, int, tuple[NextBall, ...]
]  # index, balls called from now, weight, moves
Transition = tuple[int, int, int, int, NextBall]  # weight, q, q', the state's index, the ball
Tallies = Sequence[list[Tally]]  # each list has a tally for each column

HALL = "a hall of these cards"  # the job that a refusal names

_TERM_BYTES = 200  # a base and its weight, in a dictionary
_STATE_COST = 0.8  # of visiting a state
_STEP_COST = 2.5  # of following one ball from a state
_LONG_WEIGHTS = 600  # the balls at which weights are long enough to double those costs
_MANY_BATCHES = 5000  # past this the list of batches is long, so each batch grows instead
_LARGE_BATCH = 500  # unless it has this many states already, which repays its overhead


def survival(goal: Goal, columns: Columns, swaps: bool) -> Survival:
    """The chance that the whole hall is still waiting, call by call: the mean of q^m."""
    hall = Hall(goal, columns, swaps)
    waiting = hall.waiting
    by_calls: list[dict[int, int]] = [defaultdict(int) for _ in range(columns.balls + 1)]
    for batch in hall.states():
        for index, calls, weight, _ in batch:
            q = waiting[index]
            if q:
                by_calls[calls][q] += weight
        reserve(_TERM_BYTES * sum(map(len, by_calls)), HALL)
    rows = zip(by_calls, binomial_row(columns.balls))
    return Survival(tuple(PowerSum.of(row, hall.scale, sets) for row, sets in rows if row))


def winners(goal: Goal, columns: Columns, swaps: bool) -> Counted:
    """In a step each card wins with q − q' or waits with q'. Take off the case that all wait."""
    hall = Hall(goal, columns, swaps)
    weights: dict[tuple[int, int], int] = defaultdict(int)
    for weight, q, after, _, _ in hall.steps():
        weights[q - after, after] += weight
        weights[0, after] -= weight
    varies = any(waits for _, waits in weights)
    return hall.mixture(weights), varies


def near_misses(goal: Goal, columns: Columns, swaps: bool, short: Tally) -> Counted:
    """`short` counts the markings that lack one cell."""
    hall = Hall(goal, columns, swaps, [[short] * len(columns.groups)])
    one_short = columns.reader(short)
    weights: dict[tuple[int, int], int] = defaultdict(int)
    # All cards were waiting, less the cases in which they all still are.
    for weight, q, after, index, (_, stride, _) in hall.steps():
        near = one_short(index + stride)
        weights[near, q - near] += weight
        weights[near, after - near] -= weight
    varies = any(near for near, _ in weights)
    return hall.mixture(weights), varies


def in_time(goal: Goal, columns: Columns, swaps: bool, chances: Sequence[Exact]) -> Counted:
    """The winners, or else 0, where an end on new ball i + 1 counts with `chances[i]`."""
    hall = Hall(goal, columns, swaps)
    denominator, numerators = over_one_denominator(chances)
    # Start with no winner for certain, and replace the cases in which all cards were waiting.
    weights: dict[tuple[int, int], int] = defaultdict(int)
    weights[0, hall.scale] = hall.divisor * denominator
    for weight, q, after, _, _ in hall.steps(numerators):
        weights[q - after, after] += weight
        weights[0, q] -= weight
    varies = any(wins and waits for wins, waits in weights)
    return hall.mixture(weights, denominator), varies


def race(a: Goal, b: Goal, columns: Columns, swaps: bool) -> tuple[PowerSum, ...]:
    """By the number of cards: a strictly first, b strictly first, and both on one call."""
    completing_a = _completions(a, b, columns)
    completing_b = _completions(b, a, columns)
    hall = Hall(a | b, columns, swaps, [completing_a, completing_b])
    makes_a = [columns.reader(tally) for tally in completing_a]
    makes_b = [columns.reader(tally) for tally in completing_b]
    first: dict[int, int] = defaultdict(int)
    second: dict[int, int] = defaultdict(int)
    tie: dict[int, int] = defaultdict(int)
    for weight, q, after, index, (column, _, left) in hall.steps():
        no_a = q - makes_a[column](index) // left
        no_b = q - makes_b[column](index) // left
        first[no_b] += weight
        first[after] -= weight
        second[no_a] += weight
        second[after] -= weight
        tie[q] += weight
        tie[no_a] -= weight
        tie[no_b] -= weight
        tie[after] += weight
    return tuple(PowerSum.of(weights, hall.scale, hall.divisor) for weights in (first, second, tie))


def _completions(goal: Goal, rival: Goal, columns: Columns) -> list[Tally]:
    """For each column: pairs of a marking with neither win, and a cell there that makes `goal`."""
    groups = columns.groups
    hits = hits_by_index(groups)
    neither = losing(goal | rival, groups)
    tallies = []
    for j, group in enumerate(groups):
        # Every unmarked cell, less those that leave the goal unmade.
        pairs = [ways * (group.bit_count() - key[j]) for ways, key in zip(neither, hits)]
        unfilled = [i for i, key in enumerate(hits) if key[j] < group.bit_count()]
        for cell in members(group):
            others = (*groups[:j], group ^ cell, *groups[j + 1 :])
            for i, safe in zip(unfilled, losing(rival.without(cell) | goal.marked(cell), others)):
                pairs[i] -= safe
        tallies.append(tuple(pairs))
    return tallies


class Hall:
    """`waiting` holds q for each state, out of `scale`. A step's weight is out of `divisor`.

    With `swaps`, states that differ by swaps of like columns are visited once. A swap must keep
    the goal, and permute each list of `by_column` with its columns.
    """

    def __init__(self, goal: Goal, columns: Columns, swaps: bool, by_column: Tallies = ()) -> None:
        tally = losing(goal, columns.groups)
        count = len(columns.groups)
        self._columns = columns
        self.waiting = require_waiting(columns.by_state(tally))
        self.scale = self.waiting[0]
        self._alike = [[j] for j in range(count)]
        if swaps:
            self._alike = _alike_columns(columns, [[tally] * count, *by_column])

    @lazy
    def divisor(self) -> int:
        return self._columns.balls * lcm(*binomial_row(self._columns.balls - 1))

    def states(self, work_per_state: float = _STATE_COST) -> Iterator[list[HallState]]:
        """In batches. A state's weight is the sets of balls that give it, or one of its kind."""
        *rest, batch = sorted((_states_of(self._columns, each) for each in self._alike), key=len)
        outer: list[HallState] = [(0, 0, 1, ())]
        for states in rest:
            if len(outer) * len(states) < _MANY_BATCHES or len(batch) > _LARGE_BATCH:
                outer = _product(outer, states)
            else:
                batch = _product(states, batch)
        cost = len(outer) * len(batch) * work_per_state * (1 + self._columns.balls / _LONG_WEIGHTS)
        charge(cost, HALL)
        for state in track(outer, "column counts", cost):
            yield _product([state], batch)

    def steps(self, factors: Sequence[int] = ()) -> Iterator[Transition]:
        """Every call on which a card could win; with `factors`, weighted by the balls before it."""
        waiting, balls = self.waiting, self._columns.balls
        units = [self.divisor // (sets * balls) for sets in binomial_row(balls - 1)]
        if factors:
            units = list(map(mul, units, factors))
        for batch in self.states(_STEP_COST * len(self._columns.groups)):
            for index, calls, weight, moves in batch:
                q = waiting[index]
                if not q or not units[calls]:
                    continue
                weight *= units[calls]
                for move in moves:
                    _, stride, left = move
                    after = waiting[index + stride]
                    if after != q:
                        yield weight * left, q, after, index, move

    def mixture(self, weights: dict[tuple[int, int], int], denominator: int = 1) -> BinomialMixture:
        """From weights by a card's ways to be counted and not to be. This uses up the hall."""
        self.waiting.clear()  # the mixture needs the room
        return BinomialMixture.of(weights, self.scale, self.divisor * denominator)


def _alike_columns(columns: Columns, by_column: Tallies) -> list[list[int]]:
    """Sets of columns that can change places, if their tallies move with them."""
    hits = hits_by_index(columns.groups)
    charge(len(hits) * len(columns.groups), HALL)
    index = {key: i for i, key in enumerate(hits)}
    sizes = [group.bit_count() for group in columns.groups]

    def swappable(a: int, b: int) -> bool:
        if columns.called[a] != columns.called[b] or sizes[a] != sizes[b]:
            return False
        swap = list(range(len(sizes)))
        swap[a], swap[b] = b, a
        moved = [index[tuple([key[j] for j in swap])] for key in hits]
        pairs: set[tuple[Tally, Tally]] = set()
        for tallies in by_column:
            pairs.update((tally, tallies[j]) for tally, j in zip(tallies, swap))
        return all(tuple([tally[i] for i in moved]) == other for tally, other in pairs)

    sets: list[list[int]] = []
    for column in range(len(sizes)):
        for alike in sets:
            if swappable(alike[0], column):
                alike.append(column)
                break
        else:
            sets.append([column])
    return sets


def _states_of(columns: Columns, alike: list[int]) -> list[HallState]:
    """The states of these like columns alone, with their balls called in rising order."""
    strides = list(accumulate((left + 1 for left in columns.left), mul, initial=1))
    left = columns.left[alike[0]]
    sets = binomial_row(left)
    states = []
    for counts in combinations_with_replacement(range(left + 1), len(alike)):
        orders = factorial(len(counts)) // prod(map(factorial, Counter(counts).values()))
        moves = tuple((j, strides[j], left - c) for j, c in zip(alike, counts) if c < left)
        index = sum(strides[j] * c for j, c in zip(alike, counts))
        states.append((index, sum(counts), orders * prod(sets[c] for c in counts), moves))
    return states


def _product(first: list[HallState], second: list[HallState]) -> list[HallState]:
    """The states of two separate sets of columns together."""
    states = []
    for index, calls, weight, moves in first:
        states += [(index + i, calls + n, weight * w, moves + m) for i, n, w, m in second]
    return states
