"""Halls: many random cards under one caller, and how their game ends.

Given the number of balls called in each column, which is the hall's state, random cards are
independent. With q one card's chance of no win in a state, all m cards are still waiting with
chance q^m. The ending call is a step from q to a smaller q'. So each answer here is a weighted sum
of powers, over states or over steps. It is built once, and then serves any m.

A large hall seldom lasts to most of its states. A `Cutoff` leaves those out, and
`likely_steps.py` bounds what they would have added.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import lcm
from operator import mul
from typing import NamedTuple

from bingoprob.bingo.counting.columns import Columns, require_waiting
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.counting.tallies import Tally, hits_by_index
from bingoprob.bingo.hall_states import (
    HALL,
    HallState,
    NextBall,
    Symmetry,
    Tallies,
    in_blocks,
    together,
)
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members
from bingoprob.distributions.extremes import Survival
from bingoprob.kernels.binomial_sums import BinomialMixture
from bingoprob.kernels.binomials import binomial_row
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import cached, lazy
from bingoprob.runtime.progress import track

Counted = tuple[BinomialMixture, bool]  # the law for any number of cards, and whether it varies
Transition = tuple[int, int, int, int, NextBall]  # weight, q, q', the state's index, the ball

_TERM_BYTES = 200  # a base and its weight, in a dictionary
_KEPT_STATES = 16**5  # those of a 75-ball hall, which take 50 MB
_STATE_COST = 0.8  # of visiting a state
_STEP_COST = 2.5  # of following one ball from a state
_LONG_WEIGHTS = 600  # the balls at which weights are long enough to double those costs


class Cutoff(NamedTuple):
    """Leave out states that a hall of `cards`, or more, reaches with a chance under 2^-bits."""

    cards: int
    bits: int

    def halvings(self, q: int, scale: int) -> int:
        """An h with (q / scale)^cards <= 2^-h. For 1 - x <= e^-x, and log2(e) is above 10/7."""
        return 10 * self.cards * (scale - q) // (7 * scale)


def survival(goal: Goal, columns: Columns, swaps: bool, cutoff: Cutoff | None = None) -> Survival:
    """The chance that the whole hall is still waiting, call by call: the mean of q^m."""
    hall = Hall(goal, columns, swaps)
    waiting = hall.waiting
    by_calls: list[dict[int, int]] = [defaultdict(int) for _ in range(columns.balls + 1)]
    for batch in hall.states(cutoff=cutoff):
        for index, calls, weight, _ in batch:
            q = waiting[index]
            if q:
                by_calls[calls][q] += weight
        reserve(_TERM_BYTES * sum(map(len, by_calls)), HALL)
    rows = zip(by_calls, binomial_row(columns.balls))
    return Survival(tuple(PowerSum.of(row, hall.scale, sets) for row, sets in rows if row))


def winners(goal: Goal, columns: Columns, swaps: bool, cutoff: Cutoff | None = None) -> Counted:
    """In a step each card wins with q − q' or waits with q'. Take off the case that all wait."""
    hall = Hall(goal, columns, swaps)
    weights: dict[tuple[int, int], int] = defaultdict(int)
    for weight, q, after, _, _ in hall.steps(cutoff=cutoff):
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


def in_time(
    goal: Goal,
    columns: Columns,
    swaps: bool,
    chances: Sequence[Exact],
    cutoff: Cutoff | None = None,
) -> Counted:
    """The winners, or else 0, where an end on new ball i + 1 counts with `chances[i]`."""
    hall = Hall(goal, columns, swaps)
    denominator, numerators = over_one_denominator(chances)
    # Start with no winner for certain, and replace the cases in which all cards were waiting.
    weights: dict[tuple[int, int], int] = defaultdict(int)
    weights[0, hall.scale] = hall.divisor * denominator
    for weight, q, after, _, _ in hall.steps(numerators, cutoff):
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


def _waiting(columns: Columns, tally: Tally) -> list[int]:
    return require_waiting(columns.by_state(tally))


_kept_waiting = cached(1)(_waiting)  # the calls and the winners of one win are often asked together


class Hall:
    """`waiting` holds q for each state, out of `scale`. A step's weight is out of `divisor`.

    With `swaps`, states that differ by swaps of like columns are visited once, and so are a state
    and its mirror image. Either must keep the goal, and permute each list of `by_column`.
    """

    def __init__(self, goal: Goal, columns: Columns, swaps: bool, by_column: Tallies = ()) -> None:
        tally = losing(goal, columns.groups)
        count = len(columns.groups)
        self._columns = columns
        if columns.states <= _KEPT_STATES:
            self.waiting = list(_kept_waiting(columns, tally))
        else:
            self.waiting = _waiting(columns, tally)
        self.scale = self.waiting[0]
        self._symmetry = Symmetry.none(count)
        if swaps:
            self._symmetry = Symmetry.of(columns, [[tally] * count, *by_column])

    @lazy
    def divisor(self) -> int:
        return self._columns.balls * lcm(*binomial_row(self._columns.balls - 1))

    def states(
        self, work_per_state: float = _STATE_COST, cutoff: Cutoff | None = None
    ) -> Iterator[list[HallState]]:
        """In batches. A state's weight is the sets of balls that give it, or one of its kind."""
        blocks = in_blocks(self._columns, self._symmetry)
        slowing = 1 + self._columns.balls / _LONG_WEIGHTS
        cost = sum(len(others) for _, others in blocks) * work_per_state * slowing
        if cutoff is None:
            afford(cost, HALL)
        for state, others in track(blocks, "column counts", cost):
            if cutoff is not None:
                others = self._likely(state, others, cutoff)
            charge(len(others) * work_per_state * slowing, HALL)
            yield together([state], others)

    def _likely(self, state: HallState, others: list[HallState], cutoff: Cutoff) -> list[HallState]:
        """Those of the `others` that, with `state`, are not proven to be under the cutoff.

        A state is reached if its balls come first, and every card still waits: that is its weight
        over the sets of so many balls, times q^cards.
        """
        index, calls, weight, _ = state
        waiting, scale, set_bits = self.waiting, self.scale, self._set_bits
        if cutoff.halvings(waiting[index], scale) >= cutoff.bits:
            return []  # further balls only lower q
        charge(len(others) * _STATE_COST, HALL)
        likely = []
        for other in others:
            i, n, w, _ = other
            rarity = set_bits[calls + n] - (weight * w).bit_length()
            if rarity + cutoff.halvings(waiting[index + i], scale) < cutoff.bits:
                likely.append(other)
        return likely

    @lazy
    def _set_bits(self) -> list[int]:
        """By balls called, a b such that there are at least 2^b sets of them."""
        return [sets.bit_length() - 1 for sets in binomial_row(self._columns.balls)]

    def steps(
        self, factors: Sequence[int] = (), cutoff: Cutoff | None = None
    ) -> Iterator[Transition]:
        """Every call on which a card could win; with `factors`, weighted by the balls before it."""
        waiting, balls = self.waiting, self._columns.balls
        units = [self.divisor // (sets * balls) for sets in binomial_row(balls - 1)]
        if factors:
            units = list(map(mul, units, factors))
        for batch in self.states(_STEP_COST * len(self._columns.groups), cutoff):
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
