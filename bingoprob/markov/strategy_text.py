"""A strategy's layout as text: its states and actions as a player would write them, in runs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bingoprob.distributions.values import Value
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.tables.cells import Cell, label_text

_PLACES_TRIED = 4  # of a tuple, from its last; each takes a pass over the states


class Run(NamedTuple):
    """Neighbouring states, or amounts spent, that have one action."""

    first: Any
    last: Any
    action: Any


def as_played(item: object) -> str:
    """A state or an action as a player would write it."""
    if isinstance(item, Exact):
        return value_text(item)
    if type(item) is tuple and any(isinstance(part, Exact) for part in item):
        parts = [value_text(part) if isinstance(part, Exact) else repr(part) for part in item]
        return f"({', '.join(parts)})"
    return label_text(item)


def column_of(items: Sequence[object], none: Cell | None = None) -> list[Cell]:
    """A column of counts, if all are ints, and else of labels. `none` is the cell for None."""
    whole = all(type(item) is int or (item is None and none) for item in items)
    cells = []
    for item in items:
        if item is None and none:
            cells.append(none)
        elif whole and isinstance(item, int):
            cells.append(Cell.count(item))
        else:
            cells.append(Cell.label(as_played(item)))
    return cells


def _span(first: object, last: object) -> str:
    return as_played(first) if first == last else f"{as_played(first)} to {as_played(last)}"


def _previous(state: object, place: int) -> object:
    """The whole number before it, or the tuple with 1 less in that place; else None."""
    if type(state) is int:
        return state - 1
    if isinstance(state, tuple) and place < len(state) and type(state[place]) is int:
        return (*state[:place], state[place] - 1, *state[place + 1 :])
    return None


def _runs(choices: Sequence[tuple[Any, Any]], place: int) -> list[Run]:
    """The states of a run have one action, and count up in that place alone."""
    runs: list[Run] = []
    ending_at: dict[Any, int] = {}  # the number of the run that each state is the last of
    for state, action in choices:
        previous = _previous(state, place)
        number = None if previous is None else ending_at.pop(previous, None)
        if number is not None and runs[number].action == action:
            runs[number] = Run(runs[number].first, state, action)
        else:
            number = len(runs)
            runs.append(Run(state, state, action))
        ending_at[state] = number
    return runs


def lines_by_run(choices: Sequence[tuple[Any, Any]]) -> list[str]:
    """A line for each run. Tuples run in the place that needs the fewest lines."""
    width = max([len(state) for state, _ in choices if isinstance(state, tuple)], default=1)
    places = range(max(width, 1))[::-1][:_PLACES_TRIED]
    runs = min((_runs(choices, place) for place in places), key=len)
    return [f"{_span(first, last)}: {as_played(action)}" for first, last, action in runs]


def lines_by_spending(choices: Sequence[tuple[Any, Any]]) -> list[str]:
    """A line for each state, and for each range of spending in it that has one action."""
    by_state: dict[Any, dict[Value, Any]] = {}
    for (state, spent), action in choices:
        by_state.setdefault(state, {})[spent] = action
    lines = []
    for state, actions in by_state.items():
        runs: list[Run] = []
        for spent in sorted(actions):
            first = spent
            if runs and runs[-1].action == actions[spent]:
                first = runs.pop().first
            runs.append(Run(first, spent, actions[spent]))
        for first, last, action in runs:
            spending = "" if len(runs) == 1 else f", having spent {_span(first, last)}"
            lines.append(f"{as_played(state)}{spending}: {as_played(action)}")
    return lines
