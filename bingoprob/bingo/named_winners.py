"""The winners among named cards: `counting/deciding.py` counts endings, and this weighs them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from math import comb, lcm
from typing import NamedTuple

from bingoprob.bingo.counting.deciding import endings
from bingoprob.bingo.one_card import Board
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.position import Position
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import exactly
from bingoprob.numbers.exact import ONE, ZERO, Exact, reduced
from bingoprob.runtime.budget import charge
from bingoprob.runtime.costs import gcd_cost, product_cost

_WHAT = "the winners among these cards"


class Winners(NamedTuple):
    mine: int
    others: int


Chances = dict[Winners, Exact]  # they leave out the games that end too late
ByCall = Callable[[int | None], Chances]  # for games that end by a call; None is no limit


def of_one_card(calls: Law, is_mine: bool, last: int | None) -> Chances:
    chance = ONE if last is None else exactly(calls.cdf, last)
    return {Winners(1, 0) if is_mine else Winners(0, 1): chance}


def of_several_cards(
    position: Position, goals: Sequence[Goal], mine: frozenset[int], last: int | None
) -> Chances:
    """The cards' n balls come in a random order, whatever the calls on which they come.

    So an ending with h hits before the deciding ball has chance 1 / (n C(n − 1, h)). It is in time
    if more than h of those balls are.
    """
    base = len(goals) + 1  # a total score is then my winners and the others, as its two digits
    scores = tuple(base if place in mine else 1 for place in range(len(goals)))
    by_score = endings(tuple(goals), scores)
    board = Board(union(goal.cells for goal in goals), 0, position.balls, position.rules.replace)
    n = board.size
    orders, each = over_one_denominator([Exact(1, n * comb(n - 1, h)) for h in range(n)])
    every, *in_time = _at_least(board, last)
    bits = every.bit_length() + orders.bit_length()
    charge(len(by_score) * (n * product_cost(bits, 2 * n) + gcd_cost(bits)), _WHAT)
    chances = {}
    for score, tally in by_score.items():
        weight = sum(ways * one * timely for ways, one, timely in zip(tally, each, in_time))
        chances[Winners(*divmod(score, base))] = reduced(weight, orders * every)
    return chances


def _at_least(board: Board, calls: int | None) -> list[int]:
    """The relative chances of at least 0, 1, ... hits within these calls."""
    if calls is None or (calls >= board.balls and not board.replace):
        return [1] * (board.size + 1)
    return list(accumulate(reversed(board.hit_weights(calls))))[::-1]


def winners_within(by_call: ByCall, within: int | None) -> Finite:
    return _or_nothing(_law(by_call(within), sum))


def winners_on(by_call: ByCall, call: int) -> Finite | None:
    """None if the game cannot end on that call."""
    if call == 0:
        return None
    earlier = by_call(call - 1)
    chances = _law({won: p - earlier[won] for won, p in by_call(call).items()}, sum)
    return Finite.of_fractions(chances) if chances else None


def share(by_call: ByCall, within: int | None) -> tuple[Finite, int]:
    """The law of my share, and its denominator."""
    chances = by_call(within)
    unit = lcm(*map(sum, chances))
    return _or_nothing(_law(chances, lambda won: unit * won.mine // sum(won))), unit


def _law(chances: Chances, value: Callable[[Winners], int]) -> dict[int, Exact]:
    law: dict[int, Exact] = defaultdict(lambda: ZERO)
    for won, chance in chances.items():
        if chance:
            law[value(won)] += chance
    return law


def _or_nothing(law: dict[int, Exact]) -> Finite:
    """The value is 0 in the games that end too late."""
    late = ONE - sum(law.values())
    return Finite.of_fractions({**law, 0: law.get(0, ZERO) + late})
