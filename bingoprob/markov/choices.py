"""Choices: a rule that the user writes, in which a player picks an action at each step."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from bingoprob.distributions.values import Value, read_value
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.markov import best_play, graphs
from bingoprob.markov.best_play import GREATEST_MEAN, LEAST_MEAN, Aim, Solution
from bingoprob.markov.moves import AMOUNTS, TARGETS, Reader, Row, place, require_hashable
from bingoprob.markov.prism import Labels, prism_text
from bingoprob.markov.process import named, prism_title
from bingoprob.markov.states import BOUND_THE_STATES, Ends, Explored, Test, search
from bingoprob.markov.stopping import successors
from bingoprob.markov.strategy import Names, Strategy
from bingoprob.numbers.exact import value_text
from bingoprob.public import Public
from bingoprob.reading.arguments import NumberLike, require_function
from bingoprob.runtime.budget import charge, job
from bingoprob.stored import Stored

Menu = tuple[Names, Sequence[Row]]  # a state's actions by name, and their moves; a stop has none

_OVER: Menu = ((), ())
_FRACTION_COST = 5  # of adding to what is spent and hashing it, where that is not whole
_COARSEN_THE_BUDGET = (
    "Under a budget each amount spent makes a state of its own: amounts that are rounded to a "
    "coarser unit, down and then up, give two bounds"
)
_NO_AMOUNTS = (
    "no move gives an amount, so each counts 1, and richest makes play last as long as it can. To "
    "score the end of a game, write every move as (next state, chance, amount), with the amount "
    "score(next state) if until(next state) else 0. If the longest play is what you want, give "
    "every move the amount 1"
)


@dataclass(frozen=True, repr=False)
class Choices(Stored, metaclass=Public):
    """A game of your own, with choices: a Markov decision process.

    Each question returns the best `Strategy`, proven so in exact arithmetic. Of equal actions it
    takes the first listed, except where those choices together would go round for ever.

    Parameters
    ----------
    start : hashable
        The first state.
    options : callable
        ``options(state)`` maps each action to its moves, which are written as for a `Process`.

    Attributes
    ----------
    start : hashable
        The first state.
    options : callable
        The rule.

    Examples
    --------
    >>> from bingoprob import Exact
    >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
    ...     new = Exact(30 - held, 30)
    ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
    >>> best = Choices(0, shop).cheapest(until=lambda held: held == 30)
    >>> best.value(digits=6), best.action(25), best.action(26)
    (Decimal('85.3496'), 'draw', 'buy')
    """

    start: Hashable
    options: Callable[[Any], Mapping[Any, Any]]

    def __post_init__(self) -> None:
        require_hashable(self.start, "start is")
        require_function(self.options, "options")

    def __repr__(self) -> str:
        return f"<Choices: {self.rules}>"

    @property
    def rules(self) -> str:
        """The model in words."""
        return f"{named('the options', self.options)} from the state {short_repr(self.start)}"

    @job
    def cheapest(self, until: Test) -> Strategy:
        """The play with the least mean total, of those that are sure to stop.

        Parameters
        ----------
        until : callable
            ``until(state)`` is true where play stops.

        Returns
        -------
        Strategy

        Examples
        --------
        >>> from bingoprob import Exact
        >>> def shop(held):  # 30 stickers: a random one costs 1, and a chosen one 7
        ...     new = Exact(30 - held, 30)
        ...     return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
        >>> Choices(0, shop).cheapest(until=lambda held: held == 30).value(digits=6)
        Decimal('85.3496')
        """
        return self._best_mean(until, LEAST_MEAN, "least")

    @job
    def richest(self, until: Test) -> Strategy:
        """The play with the greatest mean total, of those that are sure to stop.

        It warns if the moves give no amounts, since the total is then the number of steps.

        Parameters
        ----------
        until : callable
            ``until(state)`` is true where play stops.

        Returns
        -------
        Strategy

        Examples
        --------
        One turn of the dice game Pig, where a 1 loses the points of the turn:

        >>> def turn(points):
        ...     rolls = [(points + face, "1/6", 0) for face in range(2, 7)]
        ...     hold = {"hold": [("over", 1, points)]}
        ...     return hold if points >= 100 else hold | {"roll": [*rolls, ("over", "1/6", 0)]}
        >>> best = Choices(0, turn).richest(until=lambda state: state == "over")
        >>> best.action(19), best.action(20), best.value(digits=5)
        ('roll', 'hold', Decimal('8.1418'))
        """
        return self._best_mean(until, GREATEST_MEAN, "greatest")

    def _best_mean(self, until: Test, aim: Aim, word: str) -> Strategy:
        require_function(until, "until")
        reader = Reader(keeps_amounts=True)
        found, names = _explore(self.start, self._menus(until, reader), reader, BOUND_THE_STATES)
        solution = best_play.best_mean(found.actions, aim)
        if 0 in solution.hopeless:
            raise _no_sure_play(found, names)
        if aim == GREATEST_MEAN and reader.lacks_amounts:
            warn(_NO_AMOUNTS)
        question = f"the {word} mean total until {named('the stop', until)}"
        strategy = self._strategy(question, found, names, solution)
        strategy.action(self.start)  # which refuses gains that have no bound
        return strategy

    @job
    def likeliest(
        self, goal: Test, until: Test | None = None, *, budget: NumberLike | None = None
    ) -> Strategy:
        """The play with the greatest probability of reaching `goal`. Play need not stop.

        Parameters
        ----------
        goal : callable
            ``goal(state)`` is true where the goal is reached.
        until : callable, optional
            ``until(state)`` is true where play stops. A state where both hold counts as the goal.
        budget : number, optional
            The goal counts only if the amounts total no more than this, and none may be negative.
            Without a budget, the amounts count for nothing.

        Returns
        -------
        Strategy

        Examples
        --------
        From 3 chips to 10, by bets on red at roulette:

        >>> def bet(purse):
        ...     stakes = range(1, min(purse, 10 - purse) + 1)
        ...     return {s: {purse + s: "18/37", purse - s: "19/37"} for s in stakes}
        >>> best = Choices(3, bet).likeliest(lambda n: n == 10, until=lambda n: n == 0)
        >>> best.value(digits=4)
        Decimal('0.2831')
        """
        ends = Ends(goal, until)
        question = f"the greatest chance of {named('the goal', goal)}"
        if until is not None:
            question += f" before {named('the stop', until)}"
        reader = Reader(keeps_amounts=True)
        menus = self._menus(ends.is_over, reader)
        limit = None
        if budget is None:
            found, names = _explore(self.start, menus, reader, BOUND_THE_STATES)
            goals = [i for i, state in enumerate(found.states) if state in ends.won]
        else:
            limit = read_value(budget, "budget")
            if limit < 0:
                raise InputError(f"budget must not be negative, not {short_repr(budget)}")
            question += f", with a total of at most {value_text(limit)}"
            menus = _within(limit, menus)
            found, names = _explore((self.start, 0), menus, reader, _COARSEN_THE_BUDGET)
            affordable = (i for i, (_, spent) in enumerate(found.states) if spent <= limit)
            goals = [i for i in affordable if found.states[i][0] in ends.won]
        solution = best_play.greatest_chance(found.actions, goals)
        return self._strategy(question, found, names, solution, limit)

    @job
    def to_prism(self, until: Test | None, *, goal: Test | None = None) -> str:
        """The game as an ``mdp`` in the PRISM language, which Storm can check in exact fractions.

        The text has the label "stop", the label "goal" if that is given, and the reward "total",
        which is each action's mean amount. Play ends at either label. Comments name the states and
        the actions.

        Parameters
        ----------
        until : callable or None
            ``until(state)`` is true where play stops. It may be None if there is a goal.
        goal : callable, optional
            ``goal(state)`` is true where the goal is reached.

        Returns
        -------
        str

        Examples
        --------
        >>> def shop(held):  # the last of 30 stickers: a random one costs 1, and a chosen one 7
        ...     return {"draw": [(30, "1/30", 1), (held, "29/30", 1)], "buy": [(30, 1, 7)]}
        >>> print(Choices(29, shop).to_prism(until=lambda held: held == 30))
        // Written by bingoprob from the options shop and the stop.
        mdp
        <BLANKLINE>
        module rule
          s : [0..1] init 0;
          // s=0 is 29; [a0] is 'draw'; [a1] is 'buy'
          [a0] s=0 -> 1/30:(s'=1) + 29/30:(s'=0);
          [a1] s=0 -> 1:(s'=1);
          // s=1 is 30
          [] s=1 -> true;
        endmodule
        <BLANKLINE>
        label "stop" = s=1;
        <BLANKLINE>
        rewards "total"
          [a0] s=0 : 1;
          [a1] s=0 : 7;
        endrewards
        <BLANKLINE>
        """
        labels, reader = Labels(until, goal), Reader(keeps_amounts=True)
        menus = self._menus(labels.is_over, reader)
        found, names = _explore(self.start, menus, reader, BOUND_THE_STATES)
        title = prism_title(named("the options", self.options), until, goal)
        return prism_text(title, found, labels, names)

    def _menus(self, is_over: Test, reader: Reader) -> Callable[[Any], Menu]:
        """The function that asks for a state's options, and reads them."""
        read = reader.row

        def menu(state: Hashable) -> Menu:
            if is_over(state):
                return _OVER
            options = self.options(state)
            if type(options) is not dict or not options or None in options:
                _check_options(options, state)
            return tuple(options), [read(moves, state, name) for name, moves in options.items()]

        return menu

    def _strategy(
        self,
        question: str,
        found: Explored,
        names: list[Names],
        solution: Solution,
        budget: Value | None = None,
    ) -> Strategy:
        return Strategy(
            rules=Wording(question, self.rules),
            budget=budget,
            _states=tuple(found.states),
            _names=tuple(names),
            _actions=tuple(found.actions),
            _unit=found.unit,
            _solution=solution,
        )


def _check_options(options: object, state: object) -> None:
    if not isinstance(options, Mapping):
        raise InputError(
            f"options({short_repr(state)}) must map each action to its moves, not "
            f"{short_repr(options)}"
        )
    if not options:
        raise InputError(
            f"the state {short_repr(state)} has no action: give it one, or let until hold there"
        )
    if None in options:
        raise InputError(
            f"options({short_repr(state)}) names an action None, which stands for no action: "
            "rename it"
        )


def _explore(
    start: Hashable, menu: Callable[[Any], Menu], reader: Reader, advice: str
) -> tuple[Explored, list[Names]]:
    """The states, and the names of each one's actions."""
    names: list[Names] = []
    shared: dict[Names, Names] = {}

    def actions(state: Hashable) -> Sequence[Row]:
        own, rows = menu(state)
        names.append(shared.setdefault(own, own))
        return rows

    return search(start, actions, reader, advice), names


def _within(budget: Value, menu: Callable[[Any], Menu]) -> Callable[[Any], Menu]:
    """The same game over pairs of a state and what is spent, which is over past the budget."""

    @cache
    def checked(state: Hashable) -> Menu:
        names, rows = menu(state)
        for name, row in zip(names, rows):
            if (least := min(row[AMOUNTS])) < 0:
                raise InputError(
                    f"{place(state, name)} the amount {value_text(least)} is negative, which a "
                    "budget does not allow: keep the purse in the state instead"
                )
        return names, rows

    def spending(pair: tuple[Hashable, Value]) -> Menu:
        state, spent = pair
        if spent > budget:
            return _OVER
        names, rows = checked(state)
        paid = []
        for denominator, targets, weights, amounts in rows:
            sums = [spent + amount for amount in amounts]
            if type(sum(sums)) is not int:
                charge(_FRACTION_COST * len(sums), "keeping count of what is spent")
                sums = [total.numerator if total.denominator == 1 else total for total in sums]
            paid.append((denominator, tuple(zip(targets, sums)), weights, amounts))
        return names, paid

    return spending


def _no_sure_play(found: Explored, names: list[Names]) -> InputError:
    """It shows the nearest state that cannot reach the stop, and an action that leads there."""

    def leads_to(state: int) -> list[int]:
        return list(successors(found.actions[state]))

    stops = [state for state, own in enumerate(found.actions) if not own]
    stopping = graphs.reaching(stops, graphs.components(len(found.states), leads_to), leads_to)
    trap = next(state for state in range(len(found.states)) if state not in stopping)
    cause = (
        f"from the state {short_repr(found.states[trap])} no action, such as "
        f"{short_repr(names[trap][0])}, "
        "ever leads to it"
    )
    for state in range(trap):
        for name, row in zip(names[state], found.actions[state]):
            if trap in row[TARGETS]:
                risk = f"{place(found.states[state], name)} play may get there"
                return _not_sure(f"{cause}, and {risk}")
    return _not_sure(cause)


def _not_sure(cause: str) -> InputError:
    return InputError(
        f"no play is sure to reach the stop: {cause}. Let until hold there too, or ask likeliest"
    )
