"""One card's joint law: the chance that it has made none of some wins, each by its own limit.

`terms.py` gives that chance as a polynomial in the limits, for each order of them. Here those
polynomials fill one table, by all the limits.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, compress, pairwise, permutations
from math import comb, factorial, gcd, perm, prod
from operator import itemgetter, mul, sub

from bingoprob.bingo.counting.columns import Columns, require_waiting
from bingoprob.bingo.counting.terms import PlainTerms
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.stages.terms import WHAT, terms_of
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Cache, cached
from bingoprob.runtime.costs import as_float, sum_cost
from bingoprob.runtime.progress import track
from bingoprob.stored import Stored

Layers = list[Sequence[int]]  # the entries of a table at each limit of one stage
Timing = Callable[[Layers], Iterable[Iterable[int]]]

_ENTRY_BYTES = 200  # an entry of the table, and those of the tables that a query makes from it
_ENTRY_COST = 0.5  # of placing an entry, apart from its terms
_PASS_COST = 0.1  # of taking an entry through one step
_KEPT_ENTRIES = 1_000_000  # of joint laws: one of three 90-ball stages, and many of two


@dataclass(frozen=True)
class Endings(Stored):
    """`waiting` counts the cases in which each stage outlasts its limit.

    A stage's limit runs from 0 to just below its one of the `sides`. The first varies fastest.
    """

    waiting: tuple[int, ...]
    sides: tuple[int, ...]

    @property
    def stages(self) -> int:
        return len(self.sides)

    @property
    def balls(self) -> int:
        return max(self.sides) - 1

    @property
    def scale(self) -> int:
        """All the cases, since no stage is over at the start."""
        return self.waiting[0]

    def at(self, limits: Iterable[int]) -> int:
        return self.waiting[sum(map(mul, limits, accumulate(self.sides, mul, initial=1)))]

    def along(self, steps: Iterable[Timing], values: Sequence[int] = ()) -> Sequence[int]:
        """The table after one step for each stage; or that of other `values` in its places."""
        table = values or self.waiting
        # Each step moves the fastest stage to the slowest, so all go round once.
        for step, side in zip(steps, self.sides):
            charge(len(table) * _PASS_COST, WHAT)
            table = list(chain.from_iterable(step([table[t::side] for t in range(side)])))
        return table

    def only(self, kept: Sequence[bool]) -> "Endings":
        """The law of the stages that are `kept`."""
        waiting = self.along(list if keep else whenever for keep in kept)
        return Endings(tuple(waiting), tuple(compress(self.sides, kept)))

    def alone(self, stage: int) -> list[int]:
        """The cases in which this stage outlasts each limit."""
        return [self.at([0] * stage + [limit]) for limit in range(self.sides[stage])]

    def earliest(self) -> list[int]:
        """The first ball on which each stage can end."""
        return [self.alone(stage).count(self.scale) for stage in range(self.stages)]

    def down_to(self, least: int) -> "Endings":
        """With each stage's limits cut off at the first that leaves fewer than `least` cases."""
        sides = []
        for stage, side in enumerate(self.sides):
            sides.append(min(sum(cases >= least for cases in self.alone(stage)) + 1, side))
        waiting = self.along(itemgetter(slice(side)) for side in sides)
        return Endings(tuple(waiting), tuple(sides))


# Steps. But for the last, they give a layer for each ball from 1 on.


def on(layers: Layers) -> Iterator[Iterable[int]]:
    """The stage ends on the ball."""
    return (map(sub, earlier, later) for earlier, later in pairwise(layers))


def on_or_after(layers: Layers) -> Layers:
    return layers[:-1]


def after(layers: Layers) -> Layers:
    return layers[1:]


def whenever(layers: Layers) -> Layers:
    return layers[:1]


def endings(goals: Sequence[Goal], unmade: Sequence[Goal], columns: Columns, balls: int) -> Endings:
    """The law of the goals over these `balls`, for a card that has made none of `unmade` yet."""
    stages = len(goals)
    entries = as_float((balls + 1) ** stages)
    reserve(entries * _ENTRY_BYTES, WHAT)
    afford(entries * _ENTRY_COST, WHAT)
    cells = union(goal.cells for goal in (*goals, *unmade))
    most = min(cells.bit_count(), balls)

    by_order = {}
    for order in permutations(range(stages)):
        terms = terms_of([goals[i] for i in order], unmade, columns, cells)
        by_order[order] = {new: w * _completions(new, most, balls) for new, w in terms.items()}
    require_waiting([by_order[order].get((0,) * stages, 0)])
    common = gcd(*(weight for terms in by_order.values() for weight in terms.values()))

    waiting = [0] * (balls + 1) ** stages
    for order, terms in track(list(by_order.items()), "orders of the stages"):
        values = _at_rising_limits({new: w // common for new, w in terms.items()}, balls)
        for place, value in zip(_places(order, balls), values):
            waiting[place] = value
    return Endings(tuple(waiting), (balls + 1,) * stages)


_KEPT: Cache[Endings] = Cache(_KEPT_ENTRIES)
kept_endings = cached(_KEPT, size=lambda law: len(law.waiting))(endings)


def _completions(new: tuple[int, ...], most: int, balls: int) -> int:
    """Given the calls that bring a term's cells: the ways to give each of `most` cells a call."""
    asked = sum(new)
    return prod(map(factorial, new)) * perm(balls - asked, most - asked)


# The sum of the terms at all rising limits, in dictionary order. Those from t on come last.


def _lists_from(t: int, balls: int, stages: int) -> int:
    """How many lists of rising limits begin at t or later."""
    return comb(balls - t + stages, stages)


def _at_rising_limits(terms: PlainTerms, balls: int, asked: int = 0) -> list[int]:
    """Σ weight × C(t₁ - asked, d₁) × C(t₂ - asked - d₁, d₂) × ..., by its first factor."""
    if () in terms:
        return [terms[()]]
    by_first: dict[int, PlainTerms] = defaultdict(dict)
    for new, weight in terms.items():
        by_first[new[0]][new[1:]] = weight
    stages = len(new)
    rests = list(zip(*(_at_rising_limits(rest, balls, asked + d) for d, rest in by_first.items())))
    each = _ENTRY_COST + 2 * len(by_first) * sum_cost(weight.bit_length())
    charge(_lists_from(0, balls, stages) * each, WHAT)
    values = []
    for t in range(balls + 1):
        sets = [comb(max(t - asked, 0), d) for d in by_first]
        values += [
            sum(map(mul, sets, rest)) for rest in rests[-_lists_from(t, balls, stages - 1) :]
        ]
    return values


def _places(order: Sequence[int], balls: int) -> list[int]:
    """Where those sums belong in `Endings.waiting`, if the stages' limits rise in this order."""
    if not order:
        return [0]
    stride = (balls + 1) ** order[0]
    rests = _places(order[1:], balls)
    places = []
    for t in range(balls + 1):
        places += [t * stride + rest for rest in rests[-_lists_from(t, balls, len(order) - 1) :]]
    return places
