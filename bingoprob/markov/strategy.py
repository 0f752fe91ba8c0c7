"""Strategy: what best play does in each state, and what that is worth."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any, overload

from bingoprob.display import FIRST_ROWS, if_cheap, paragraph, preview, shortened
from bingoprob.distributions.values import Value, read_value, value_of
from bingoprob.errors import InputError, short_repr
from bingoprob.markov import graphs
from bingoprob.markov.best_play import Solution
from bingoprob.markov.moves import TARGETS, place, require_hashable
from bingoprob.markov.process import Process, WordedStep
from bingoprob.markov.solver import Ratio
from bingoprob.markov.states import Actions
from bingoprob.markov.strategy_text import as_played, column_of, lines_by_run, lines_by_spending
from bingoprob.numbers.bounds import Number, ratio
from bingoprob.numbers.exact import ONE, ZERO, Exact, reduced
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, NumberLike, is_list, read_digits, read_list
from bingoprob.reading.digits import answer
from bingoprob.runtime.budget import job
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.stored import Stored
from bingoprob.tables.cells import BLANK, Cell, Rounding, Style
from bingoprob.tables.table import Table, assemble

Names = tuple[Hashable, ...]  # of a state's actions

_PRINTED_LINES = 40  # about a screen
_PRINTED_DIGITS = 6
_GLANCED_STATES = 20_000  # following the play through so many takes a tenth of a second


@dataclass(frozen=True, repr=False)
class Strategy(Stored, Caching, metaclass=Public):
    """The best way to play a game of `Choices`, from any state that some play can reach.

    It prints what to do in the states that it visits. It holds your states and actions but none of
    your functions, so it pickles if those do.

    Attributes
    ----------
    rules : str
        What it is best at.
    budget : number or None
        The budget that it was given, if any.

    Examples
    --------
    >>> from bingoprob import Choices
    >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
    ...     new = Exact(30 - held, 30)
    ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
    >>> Choices(0, shop).cheapest(until=lambda held: held == 30)
    Best play for the least mean total until the stop; the options shop from the state 0
    Its value is 85.3496.
    0 to 25: draw
    26 to 29: buy
    """

    rules: str
    budget: Value | None
    # The rest is by the states' numbers. Under a budget, each state is paired with what is spent.
    _states: tuple[Any, ...]
    _names: tuple[Names, ...]
    _actions: tuple[Actions, ...]
    _unit: int  # the amounts are over this denominator
    _solution: Solution

    def __post_init__(self) -> None:
        if not isinstance(self._solution, Solution):
            raise InputError("make a Strategy with Choices(start, options).cheapest(until)")

    @lazy
    def _numbers(self) -> dict[Hashable, int]:
        return {state: number for number, state in enumerate(self._states)}

    @lazy
    def _endless(self) -> dict[int, tuple[int, int]]:
        return dict(self._solution.endless)

    def _number(self, key: Hashable) -> int:
        """The number of a state as it is kept, if its value has a bound."""
        require_hashable(key, "this asks about")
        number = 0 if key == self._states[0] else self._numbers.get(key)
        if number is None:
            if self.budget is not None and isinstance(key, tuple) and len(key) == 2:
                raise InputError(
                    f"no play reaches the state {short_repr(key[0])} having spent "
                    f"{as_played(key[1])}; "
                    "under a budget, each state is paired with what has been spent"
                )
            raise InputError(f"no play reaches the state {short_repr(key)}")
        if number in self._endless:
            state, action = self._endless[number]
            total = "riches" if self._solution.aim.direction > 0 else "savings"
            where = place(self._states[state], self._names[state][action])
            raise InputError(
                f"the {total} have no bound: {where} play can go round again and again, and gain "
                "on average each time. Count the rounds in the state, and let until end them"
            )
        return number

    def _number_within_budget(self, state: Hashable, spent: NumberLike) -> int | None:
        """The number of the state that a caller names, or None past the budget."""
        amount = read_value(spent, "spent")
        if self.budget is None:
            return self._number(state)
        if amount > self.budget:
            return None
        return self._number((state, amount))

    def _worth(self, value: Ratio) -> Number:
        """A gain as a mean total or a chance."""
        numerator, denominator = value
        aim = self._solution.aim
        if aim.is_chance:
            return ratio(numerator, denominator)
        return ratio(aim.direction * numerator, denominator * self._unit)

    def _chosen(self, number: int) -> Any:
        action = self._solution.chosen[number]
        return None if action is None else self._names[number][action]

    @overload
    def value(self, digits: None = None) -> Exact: ...
    @overload
    def value(self, digits: CountLike) -> Decimal: ...
    @job
    def value(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The mean total or the probability that best play gives, from the start.

        Parameters
        ----------
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import Choices
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> Choices(0, shop).cheapest(until=lambda held: held == 30).value(digits=6)
        Decimal('85.3496')
        """
        return answer(partial(self._worth, self._solution.values[0]), digits)

    @job
    def action(self, state: Hashable, spent: NumberLike = 0) -> Any:
        """What to do in a state.

        Parameters
        ----------
        state : hashable
            Any state that some play can reach.
        spent : number
            Under a budget, the total of the amounts so far.

        Returns
        -------
        object
            One of your actions. It is None where play is over, and where a mean was asked but no
            play is sure to stop.

        Examples
        --------
        >>> from bingoprob import Choices
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> best = Choices(0, shop).cheapest(until=lambda held: held == 30)
        >>> best.action(25), best.action(26), best.action(30)
        ('draw', 'buy', None)
        """
        number = self._number_within_budget(state, spent)
        return None if number is None else self._chosen(number)

    @job
    def values(
        self, state: Hashable, spent: NumberLike = 0, *, digits: CountLike | None = None
    ) -> dict[Any, Any]:
        """Each action's value from a state on, with best play after it.

        Parameters
        ----------
        state : hashable
            Any state that some play can reach.
        spent : number
            Under a budget, the total of the amounts so far.
        digits : int, optional
            Give Decimals of this many proven significant digits.

        Returns
        -------
        dict
            Actions mapped to values. Where a mean was asked, one that is not sure to stop has None.

        Examples
        --------
        >>> from bingoprob import Choices
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> Choices(0, shop).cheapest(until=lambda held: held == 30).values(29)
        {'draw': Exact(233, 30), 'buy': Exact(7, 1)}
        """
        if digits is not None:
            read_digits(digits)
        number = self._number_within_budget(state, spent)
        if number is None:
            return {}
        found: dict[Any, Any] = dict.fromkeys(self._names[number])
        for name, row in zip(self._names[number], self._actions[number]):
            value = self._solution.value_of(row)
            if value is not None:
                found[name] = answer(partial(self._worth, value), digits)
        return found

    def process(self) -> Process:
        """The Process that plays this way. Under a budget, its states are (state, spent).

        A state where play is over leads to itself, with an amount of 0.

        Examples
        --------
        >>> from bingoprob import Choices
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> best = Choices(0, shop).cheapest(until=lambda held: held == 30)
        >>> best.process().total(until=lambda held: held == 30).quantile("99%")
        115
        """
        return Process(self._states[0], BestPlay(self))

    def _moves(self, key: Hashable) -> list[tuple[Hashable, Value, Value]]:
        number = self._number(key)
        action = self._solution.chosen[number]
        if action is None:
            return [(key, 1, 0)]
        denominator, *columns = self._actions[number][action]
        return [
            (self._states[target], reduced(weight, denominator), value_of(amount, self._unit))
            for target, weight, amount in zip(*columns)
        ]

    def _visited(self) -> list[int]:
        """The states that this play can reach within its budget: sorted, if they can be."""
        visited, met = [0], {0}
        for number in visited:
            action = self._solution.chosen[number]
            if action is not None:
                fresh = set(self._actions[number][action][TARGETS]) - met
                met |= fresh
                visited += fresh
        graphs.charge_states(len(visited))
        if self.budget is not None:
            visited = [number for number in visited if self._states[number][1] <= self.budget]
        return self._in_order(visited)

    def _in_order(self, numbers: list[int]) -> list[int]:
        """By their states, if those can be sorted, and else as they were found."""
        with suppress(TypeError):
            return sorted(sorted(numbers), key=self._states.__getitem__)
        return sorted(numbers)

    @job
    def table(
        self,
        at: Iterable[Hashable] | None = None,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """A Table of state, action and value.

        Parameters
        ----------
        at : list, optional
            The states for the rows; by default, those that this play visits. Under a budget each
            is a pair (state, spent).
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import Choices
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> Choices(0, shop).cheapest(until=lambda held: held == 30).table([0, 25, 26], places=2)
        state  action  value
            0  draw    85.35
           25  draw    34.00
           26  buy     28.00
        """
        rounding = Rounding.read(places, digits, exact, style)
        numbers = self._visited() if at is None else self._listed(at)
        return self._table(numbers, rounding, caption)

    def _table(self, numbers: list[int], rounding: Rounding, caption: object) -> Table:
        rounding.reserve_cells(3 * len(numbers))
        columns = {
            "state": column_of([self._states[number] for number in numbers]),
            "action": column_of([self._chosen(number) for number in numbers], none=BLANK),
            "value": [self._value_cell(number, rounding) for number in numbers],
        }
        notes = []
        if self.budget is not None:
            notes.append("Each state is paired with what has been spent.")
        rows = zip(*columns.values())
        return assemble(list(columns), rows, {"": self.rules}, rounding, caption, notes)

    def _listed(self, at: Any) -> list[int]:
        lone = not is_list(at) or (isinstance(at, tuple | frozenset) and self._knows(at))
        keys = [at] if lone else read_list(at, "at")
        if not keys:
            raise InputError("at must hold at least one state")
        if self.budget is not None:
            keys = [key if self._knows(key) else _with_spent(key) for key in keys]
        return [self._number(key) for key in keys]

    def _knows(self, key: object) -> bool:
        with suppress(TypeError):
            return key in self._numbers
        return False

    def _value_cell(self, number: int, rounding: Rounding) -> Cell:
        if number in self._solution.hopeless:
            return BLANK
        numerator, denominator = value = self._solution.values[number]
        if not self._solution.aim.is_chance:
            return rounding.number(partial(self._worth, value))
        certainty = {0: ZERO, denominator: ONE}.get(numerator)
        return rounding.chance(partial(self._worth, value), lambda: certainty)

    @job
    def __repr__(self) -> str:
        playing = [i for i in self._visited() if self._solution.chosen[i] is not None]
        # Without stops such as "won", states may sort that did not before.
        choices = [(self._states[i], self._chosen(i)) for i in self._in_order(playing)]
        lines = lines_by_run(choices) if self.budget is None else lines_by_spending(choices)
        if len(lines) > _PRINTED_LINES:
            rest = len(lines) - _PRINTED_LINES
            lines[_PRINTED_LINES:] = [f"... and {rest:,} more: ask action(state), or table()"]
        value = f"Its value is {self.value(_PRINTED_DIGITS)}."
        return "\n".join([f"Best play for {self.rules}", value, *lines])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """For IPython, which must not wait while play is followed through a large game."""
        text = ""
        if len(self._states) <= _GLANCED_STATES:
            text = if_cheap(self.__repr__)
        printer.text(text or f"Best play for {shortened(self.rules)}")

    def _repr_html_(self) -> str:
        return preview("Strategy", self.rules, self._first_rows)

    def _first_rows(self) -> str:
        numbers = list(range(min(len(self._states), FIRST_ROWS + 1)))  # those nearest the start
        if len(self._states) <= _GLANCED_STATES:
            numbers = self._visited()
        numbers = [number for number in numbers if number not in self._endless]
        rounding = Rounding(None, _PRINTED_DIGITS, "decimal")
        html = self._table(numbers[:FIRST_ROWS], rounding, None)._repr_html_()
        if len(numbers) > FIRST_ROWS:
            html += paragraph("For more states, ask action(state), or table().")
        return html


@dataclass(frozen=True)
class BestPlay(Stored, WordedStep):
    """The step of a Strategy's process."""

    strategy: Strategy

    @property
    def rules(self) -> str:
        return f"best play for {self.strategy.rules}"

    def __call__(self, state: Hashable) -> list[tuple[Hashable, Value, Value]]:
        return self.strategy._moves(state)


def _with_spent(entry: Any) -> Hashable:
    """A pair whose amount is as a person types it, such as (3, 1.99)."""
    if not (isinstance(entry, tuple | list) and len(entry) == 2):
        raise InputError(
            f"under a budget, at must list pairs (state, spent), not {short_repr(entry)}"
        )
    return entry[0], read_value(entry[1], "spent")
