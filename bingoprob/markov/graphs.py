"""What the arrows between states show, whatever their chances."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from bingoprob.runtime.budget import charge

Component = tuple[int, ...]

_STATE_COST = 2  # the work of meeting a state and its few arrows


def charge_states(count: int) -> None:
    """Charge for one pass over this many states."""
    charge(_STATE_COST * count, "a pass over this many states")


def components(size: int, successors: Callable[[int], Iterable[int]]) -> list[Component]:
    """The strongly connected components of range(size), each after all those that it leads to.

    This is Tarjan's algorithm, with its own stack in place of recursion; see Tarjan, "Depth-first
    search and linear graph algorithms", SIAM J. Computing 1 (1972).
    """
    charge_states(size)
    found: list[Component] = []
    unplaced: list[int] = []  # the states that have been met, and are in no component yet
    # For each of those, the lowest place in that list that it is known to lead back to.
    unmet, placed = -1, size
    lowest = [unmet] * size
    for root in range(size):
        if lowest[root] != unmet:
            continue
        lowest[root] = 0
        unplaced.append(root)
        path = [(root, 0, iter(successors(root)))]
        while path:
            state, place, targets = path[-1]
            for target in targets:
                if lowest[target] == unmet:
                    lowest[target] = len(unplaced)
                    path.append((target, len(unplaced), iter(successors(target))))
                    unplaced.append(target)
                    break
                if lowest[target] < lowest[state]:
                    lowest[state] = lowest[target]
            else:
                path.pop()
                if lowest[state] == place:
                    found.append(tuple(unplaced[place:]))
                    del unplaced[place:]
                    for member in found[-1]:
                        lowest[member] = placed
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[state])
    return found


def reaching(
    goals: Iterable[int], ordered: Sequence[Component], successors: Callable[[int], Iterable[int]]
) -> set[int]:
    """The states that can reach one of the goals, given the components in their order."""
    charge_states(len(ordered) // 2)
    found = set(goals)
    for component in ordered:
        for state in component:
            if state in found or not found.isdisjoint(successors(state)):
                found.update(component)
                break
    return found


def predecessors(
    states: Iterable[int], successors: Callable[[int], Iterable[int]]
) -> dict[int, list[int]]:
    """For any state, those of `states` that lead to it in one step."""
    found = defaultdict(list)
    for state in states:
        for target in successors(state):
            found[target].append(state)
    return found
