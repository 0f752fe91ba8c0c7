"""The best policy within one component, by Howard's policy iteration.

A policy is an action for each state. Value it; let each state take an action that does better
against those values; repeat until none does. See Puterman, "Markov Decision Processes" (1994).

The first policy is sure to leave the component, and an action is replaced only by one that is
strictly better. So a later policy can go round for ever only if each round gains something, and
then the gains have no bound. A cycle that gains nothing, an end component, only ever ties.

Floats run the iteration first, to propose a policy. Exact arithmetic then runs it from there, which
usually takes one round, and only that round decides anything.
"""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from bingoprob.markov.elimination import Block, Elimination, NoWayOut
from bingoprob.markov.solver import WHAT, ExactSolver
from bingoprob.markov.stopping import leaving_choices
from bingoprob.runtime.budget import charge
from bingoprob.runtime.costs import product_cost, sum_cost
from bingoprob.runtime.routes import prefer

Policy = tuple[int, ...]

_FLOAT_NOISE = 1e-11  # a relative gain below this may be only rounding
_FLOAT_BITS = 900  # constants are scaled down to this, which leaves room in a float's 1,023
_FLOAT_COST = 0.4  # of a product and a sum, with the loop around them


class Action(NamedTuple):
    """An action, whose value is (constant + Σ weight × value) / denominator."""

    denominator: int
    places: tuple[int, ...]  # where it leads, or OUTSIDE, which is last among any values and is 0
    weights: tuple[int, ...]
    constant: int  # what it gains, with the values of the states outside


ActionsByState = Sequence[Sequence[Action]]  # the actions of each state


class Best(NamedTuple):
    policy: Policy
    numerators: list[int]  # of each state's value, in the units of the constants
    denominator: int


class EndlessGain(Exception):
    """This action, in the state at this place, is on a cycle that gains without end."""

    def __init__(self, place: int, action: int) -> None:
        self.place, self.action = place, action


def best_policy(
    component: ActionsByState, solver: ExactSolver, first: Policy | None = None
) -> Best:
    """For a component that some action leaves. Of equal actions it takes the first that will do.

    The search starts from `first`, if that is given, which must be sure to leave.
    """
    policy = first or _first_policy(component)
    while True:
        constants = [actions[action].constant for actions, action in zip(component, policy)]
        try:
            numerators, denominator = solver.solve_integers(_block(component, policy), constants)
        except NoWayOut as cycle:
            raise EndlessGain(cycle.place, policy[cycle.place]) from None
        advantages = _exact_advantages(component, policy, numerators, denominator)
        better = _improved(component, policy, advantages)
        if better == policy:
            return Best(_first_of_equals(component, advantages), numerators, denominator)
        policy = better


def _first_policy(component: ActionsByState) -> Policy:
    policy = _quickest_way_out(component)
    if (
        any(len(actions) > 1 for actions in component)
        and prefer("proposed", "exact_only") == "proposed"
    ):
        return _proposal(component, policy)
    return policy


def _block(component: ActionsByState, policy: Policy) -> Block:
    return tuple([actions[action][1:3] for actions, action in zip(component, policy)])


def _leaving_policy(component: ActionsByState, candidates: Sequence[Sequence[int]]) -> Policy:
    offers = {
        place: [(action, component[place][action].places) for action in own]
        for place, own in enumerate(candidates)
    }
    return tuple(leaving_choices(offers).values())


def _quickest_way_out(component: ActionsByState) -> Policy:
    """Actions that surely leave come first, since their equations are the quickest to solve."""
    candidates = []
    for actions in component:
        stays = [max(action.places) >= 0 for action in actions]
        candidates.append(sorted(range(len(actions)), key=stays.__getitem__))
    return _leaving_policy(component, candidates)


def _first_of_equals(component: ActionsByState, advantages: Sequence[Sequence[int]]) -> Policy:
    equals = [[action for action, lead in enumerate(own) if lead == 0] for own in advantages]
    if all(len(own) == 1 for own in equals):
        return tuple([own[0] for own in equals])
    return _leaving_policy(component, equals)


def _exact_advantages(
    component: ActionsByState, policy: Policy, numerators: list[int], denominator: int
) -> list[list[int]]:
    """How much better each action does than its state's value, times both denominators."""
    bits = max(map(int.bit_length, numerators))
    each = product_cost(bits, denominator.bit_length()) + 4 * sum_cost(bits)
    charge(_moves(component) * _FLOAT_COST + sum(map(len, component)) * each, WHAT)
    value_at = [*numerators, 0].__getitem__
    advantages = []
    for actions, chosen, value in zip(component, policy, numerators):
        own = [0] * len(actions)
        for number, (total, places, weights, constant) in enumerate(actions):
            if number != chosen:
                onward = sum(map(mul, weights, map(value_at, places)))
                own[number] = constant * denominator + onward - total * value
        advantages.append(own)
    return advantages


def _improved(
    component: ActionsByState, policy: Policy, advantages: Sequence[Sequence[int]]
) -> Policy:
    better = list(policy)
    for place, (actions, own) in enumerate(zip(component, advantages)):
        if max(own) > 0:
            ahead = [number for number, lead in enumerate(own) if lead > 0]
            better[place] = max(ahead, key=lambda n: own[n] // actions[n].denominator)
    return tuple(better)


def _moves(component: ActionsByState) -> int:
    return sum([len(action.places) for actions in component for action in actions])


def _proposal(component: ActionsByState, policy: Policy) -> Policy:
    """The last policy that floats could value, which shows that it leaves the component."""
    longest = max([action.constant.bit_length() for actions in component for action in actions])
    shift = max(longest - _FLOAT_BITS, 0)
    constants = [[float(action.constant >> shift) for action in actions] for actions in component]
    round_cost = _moves(component) * _FLOAT_COST
    tried = set()
    candidate = policy
    try:
        while candidate not in tried:
            tried.add(candidate)
            charge(round_cost, WHAT)
            equations = Elimination(_block(component, candidate), float, lambda _: _FLOAT_COST)
            values = equations.backward([own[n] for own, n in zip(constants, candidate)])
            policy = candidate
            candidate = _seems_better(component, constants, policy, values)
    except ArithmeticError:  # a number past the range of floats, or a cycle with no way out
        pass
    return policy


def _seems_better(
    component: ActionsByState,
    constants: Sequence[Sequence[float]],
    policy: Policy,
    values: list[float],
) -> Policy:
    """Later states go first, and each gain is used at once, which saves whole rounds."""
    values = [*values, 0.0]
    better = list(policy)
    for place in reversed(range(len(component))):
        worth = [
            (constant + sum(map(mul, weights, map(values.__getitem__, places)))) / total
            for constant, (total, places, weights, _) in zip(constants[place], component[place])
        ]
        values[place] = best = max(worth)
        if best - worth[policy[place]] > _FLOAT_NOISE * abs(best):
            better[place] = worth.index(best)
    return tuple(better)
