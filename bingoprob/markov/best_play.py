"""Best play over all the states: the greatest mean gain, or the greatest chance of a goal.

The components are taken last to first, as `solver.py` takes them for a rule with one action. A lone
state takes the best of its actions, which is backward induction; `policies.py` solves the rest.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import mul

from bingoprob.markov import graphs
from bingoprob.markov.elimination import links
from bingoprob.markov.graphs import Component
from bingoprob.markov.moves import DENOMINATOR, TARGETS, Row
from bingoprob.markov.policies import Action, ActionsByState, Best, EndlessGain, Policy, best_policy
from bingoprob.markov.solver import (
    SMALL_COMPONENT,
    ExactSolver,
    Ratio,
    exceeds,
    leaving,
    over_common_denominator,
)
from bingoprob.markov.states import Actions
from bingoprob.markov.stopping import leaving_choices, successors, sure_actions
from bingoprob.runtime.caching import Cache
from bingoprob.runtime.progress import track
from bingoprob.stored import Stored

_KEPT_ACTIONS = 50_000  # in the small components whose policies are kept: a few megabytes


@dataclass(frozen=True)
class Aim(Stored):
    """What best play makes greatest."""

    is_chance: bool  # of a goal, for which amounts count for nothing; or else a mean gain
    direction: int  # a gain is this times the value asked for: -1 if less is better, and else 1


LEAST_MEAN = Aim(is_chance=False, direction=-1)
GREATEST_MEAN = Aim(is_chance=False, direction=1)
GREATEST_CHANCE = Aim(is_chance=True, direction=1)


@dataclass(frozen=True)
class Solution(Stored):
    """By the states' numbers. Values are gains."""

    aim: Aim
    values: tuple[Ratio, ...]
    chosen: tuple[int | None, ...]  # an action's number; None at a stop, and in the states below
    hopeless: frozenset[int]  # from these no play is sure to stop
    # From these the gains have no bound. Each is paired with a state and an action on such a cycle.
    endless: tuple[tuple[int, tuple[int, int]], ...]

    def value_of(self, row: Row) -> Ratio | None:
        """An action's value with best play after it, or None if it is not sure to stop."""
        if not self.hopeless.isdisjoint(row[TARGETS]):
            return None
        solver = ExactSolver()
        return solver.divide(_onward(solver, row, self.aim, self.values), row[DENOMINATOR])


def best_mean(actions: Sequence[Actions], aim: Aim) -> Solution:
    """Among the ways to play that are sure to stop."""
    components = _components(actions)
    stops = [state for state, own in enumerate(actions) if not own]
    if len(graphs.reaching(stops, components, lambda i: successors(actions[i]))) == len(actions):
        return _Induction(actions, aim).solution(components)
    del components  # striking out actions changes them, and they take much memory
    kept = sure_actions(actions)
    sure = list(actions)
    for state, numbers in enumerate(kept):
        if len(numbers) < len(actions[state]):
            sure[state] = tuple([actions[state][number] for number in numbers])
    found = _Induction(sure, aim).solution(_components(sure))
    return Solution(
        aim,
        found.values,
        chosen=tuple(None if n is None else own[n] for n, own in zip(found.chosen, kept)),
        hopeless=frozenset(i for i, own in enumerate(actions) if own and not kept[i]),
        endless=tuple((i, (j, kept[j][n])) for i, (j, n) in found.endless),
    )


def greatest_chance(actions: Sequence[Actions], goals: Collection[int]) -> Solution:
    """Of reaching one of these stops. Amounts count for nothing."""
    induction = _Induction(actions, GREATEST_CHANCE)
    for state in goals:
        induction.values[state] = 1, 1
    found = induction.solution(_components(actions))
    # Where the goal is out of reach all actions are equal, and play should end if it can.
    lost = {
        state: [(number, row[TARGETS]) for number, row in enumerate(own)]
        for state, own in enumerate(actions)
        if own and found.values[state][0] == 0
    }
    chosen = list(found.chosen)
    for state, number in leaving_choices(lost).items():
        chosen[state] = number
    return Solution(GREATEST_CHANCE, found.values, tuple(chosen), frozenset(), ())


def _components(actions: Sequence[Actions]) -> list[Component]:
    return graphs.components(len(actions), lambda state: successors(actions[state]))


def _onward(solver: ExactSolver, row: Row, aim: Aim, values: Sequence[Ratio]) -> Ratio:
    """Σ weight × (gain + value), over an action's moves."""
    _, targets, weights, amounts = row
    gain = 0
    if not aim.is_chance:
        gain = aim.direction * sum(map(mul, weights, amounts))
    return solver.weighted_sum((gain, 1), weights, map(values.__getitem__, targets))


class _Induction:
    """Fills in the values and the choices. A value is 0 until its component is solved."""

    def __init__(self, actions: Sequence[Actions], aim: Aim) -> None:
        self._actions, self._aim = actions, aim
        self._solver = ExactSolver(len(actions), sum(map(len, actions)))
        self._policies: Cache[Policy] = Cache(_KEPT_ACTIONS)
        self.values: list[Ratio] = [(0, 1)] * len(actions)
        self._chosen: list[int | None] = [None] * len(actions)
        self._endless: dict[int, tuple[int, int]] = {}

    def solution(self, components: Sequence[Component]) -> Solution:
        graphs.charge_states(len(self._actions))
        for component in track(components, "components"):
            if not self._actions[component[0]]:
                continue
            try:
                if self._endless:
                    self._check_ahead(component)
                if len(component) == 1:
                    self._solve_state(component[0])
                else:
                    self._solve_component(component)
            except EndlessGain as cycle:
                self._endless.update(dict.fromkeys(component, (cycle.place, cycle.action)))
        endless = tuple(self._endless.items())
        return Solution(self._aim, tuple(self.values), tuple(self._chosen), frozenset(), endless)

    def _check_ahead(self, component: Component) -> None:
        """Play that can reach an endless gain has no bound either."""
        for state in component:
            for target in successors(self._actions[state]):
                if target in self._endless:
                    raise EndlessGain(*self._endless[target])

    def _solve_state(self, state: int) -> None:
        """An action that may stay in the state is valued as if repeated until it leaves."""
        best = None
        for number, row in enumerate(self._actions[state]):
            onward = _onward(self._solver, row, self._aim, self.values)
            if weight := leaving(row, state):
                value = self._solver.quotient(onward, weight)
                if best is None or exceeds(value, best):
                    best = value
                    self._chosen[state] = number
            elif onward[0] > 0:
                self._chosen[state] = None
                raise EndlessGain(state, number)
        if best is not None:
            self.values[state] = self._solver.kept(best)

    def _solve_component(self, component: Component) -> None:
        rows = [row for state in component for row in self._actions[state]]
        places = {state: place for place, state in enumerate(component)}
        if all(target in places for row in rows for target in row[TARGETS]):
            return  # nothing leaves, so no goal is in reach
        onward = [_onward(self._solver, row, self._aim, self.values) for row in rows]
        numerators, denominator = over_common_denominator(onward)
        constants = iter(numerators)
        by_state = [
            [
                Action(row[DENOMINATOR], *links(row, places), next(constants))
                for row in self._actions[state]
            ]
            for state in component
        ]
        try:
            best = self._best(by_state)
        except EndlessGain as cycle:
            raise EndlessGain(component[cycle.place], cycle.action) from None
        values = self._solver.shared(best.numerators, best.denominator, denominator)
        for state, value, number in zip(component, values, best.policy):
            self.values[state], self._chosen[state] = value, number

    def _best(self, by_state: ActionsByState) -> Best:
        """Small components often have the same moves, and then usually the same best policy."""
        if len(by_state) > SMALL_COMPONENT:
            return best_policy(by_state, self._solver)
        moves = tuple([tuple([(a.places, a.weights) for a in own]) for own in by_state])
        best = best_policy(by_state, self._solver, first=self._policies.get(moves))
        self._policies.put(moves, best.policy, sum(map(len, by_state)))
        return best
