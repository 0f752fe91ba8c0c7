"""Which actions keep play sure to stop, and which choices of them do not go round for ever."""

import heapq
from collections.abc import Mapping, Sequence

from bingoprob.markov import graphs
from bingoprob.markov.moves import TARGETS
from bingoprob.markov.states import Actions

Candidate = tuple[int, Sequence[int]]  # an action's number, and the states that it may lead to


def successors(own: Actions) -> tuple[int, ...]:
    """Where any of a state's actions may lead."""
    if len(own) == 1:
        return own[0][TARGETS]
    return tuple([target for row in own for target in row[TARGETS]])


def sure_actions(actions: Sequence[Actions]) -> list[tuple[int, ...]]:
    """In each state, the numbers of the actions after which some play is sure to stop.

    A state that cannot reach a stop is hopeless. An action that may lead to a hopeless state is
    struck out, which may leave more states hopeless; and so on until none is added.
    """
    every = {count: tuple(range(count)) for count in set(map(len, actions))}
    kept = [every[len(own)] for own in actions]
    sources = graphs.predecessors(range(len(actions)), lambda i: set(successors(actions[i])))
    while hopeless := _cannot_stop(actions, kept, sources):
        for state in hopeless:
            kept[state] = ()
        for target in hopeless:
            for state in sources.get(target, ()):
                if not kept[state]:
                    continue
                own = actions[state]
                kept[state] = tuple([n for n in kept[state] if target not in own[n][TARGETS]])
                if all(set(own[number][TARGETS]) == {state} for number in kept[state]):
                    kept[state] = ()
                    hopeless.append(state)
    return kept


def _cannot_stop(
    actions: Sequence[Actions], kept: Sequence[Sequence[int]], sources: Mapping[int, list[int]]
) -> list[int]:
    """The states that have kept some actions, but reach no stop by such actions alone."""
    graphs.charge_states(2 * len(actions))
    can_stop = [not own for own in actions]
    stopping = [state for state, own in enumerate(actions) if not own]
    for target in stopping:
        for state in sources.get(target, ()):
            if can_stop[state]:
                continue
            if any(target in actions[state][n][TARGETS] for n in kept[state]):
                can_stop[state] = True
                stopping.append(state)
    return [state for state, own in enumerate(kept) if own and not can_stop[state]]


def leaving_choices(offers: Mapping[int, Sequence[Candidate]]) -> dict[int, int]:
    """For each of these states its first offer, unless play would then never leave them all.

    A state is free once its choice can lead to one that is free or outside. While any is not, one
    takes the first offer that frees it: where there is a choice, a state on the cycle that holds
    play, and not one that only leads there. A state that no offer frees keeps its first.
    """
    graphs.charge_states(len(offers))
    chosen = {state: own[0][0] for state, own in offers.items()}
    sources = graphs.predecessors(offers, lambda state: offers[state][0][1])
    held = set(offers)

    def release(states: list[int]) -> list[int]:
        """Free these, and all whose first offers lead to them."""
        held.difference_update(states)
        for target in states:
            for source in sources.get(target, ()):
                if source in held:
                    held.remove(source)
                    states.append(source)
        return states

    release([state for state in sources if state not in offers])
    if not held:
        return chosen
    order = _cycles_first({state: offers[state][0][1] for state in sorted(held)})
    ranks = {state: rank for rank, state in enumerate(order)}
    may_lead = graphs.predecessors(order, lambda i: [j for _, own in offers[i] for j in own])
    queue = sorted({ranks[i] for j, own in may_lead.items() if j not in held for i in own})
    while queue:
        state = order[heapq.heappop(queue)]
        if state in held:
            chosen[state] = next(n for n, own in offers[state] if not held.issuperset(own))
            for freed in release([state]):
                for source in may_lead.get(freed, ()):
                    heapq.heappush(queue, ranks[source])
    return chosen


def _cycles_first(arrows: Mapping[int, Sequence[int]]) -> list[int]:
    """States that lead only to each other, each after the components that it leads to."""
    states = list(arrows)
    places = {state: place for place, state in enumerate(states)}
    found = graphs.components(len(states), lambda i: [places[j] for j in arrows[states[i]]])
    return [states[place] for component in found for place in component]
