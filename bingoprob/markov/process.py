"""Process: a rule that the user writes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Any, overload

from bingoprob.distributions.deferred import Cases
from bingoprob.distributions.distribution import Distribution, in_lowest_terms
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.values import on_lattice, read_result, value_of
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.markov import laws
from bingoprob.markov.absorption import chance_of_reaching
from bingoprob.markov.chain import Chain
from bingoprob.markov.moves import Reader, require_hashable
from bingoprob.markov.prism import Labels, prism_text
from bingoprob.markov.states import BOUND_THE_STATES, Ends, Explored, StepFunction, Test, explore
from bingoprob.markov.symbolic import mean_steps
from bingoprob.markov.totals import total_law, unrolled
from bingoprob.numbers.bounds import exactly
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.numbers.proof import significant
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    read_count,
    read_digits,
    require_function,
)
from bingoprob.reading.digits import answer
from bingoprob.runtime.budget import attempt, job
from bingoprob.runtime.costs import SECOND
from bingoprob.stored import Stored
from bingoprob.symbolic.expressions import Expression

ValueFunction = Callable[[Any], NumberLike]

_READABLE_DENOMINATOR = 10**12  # a message shows a longer fraction as a decimal


class WordedStep(ABC):
    """A step of our own making, which states its rules better than a function's name can."""

    @property
    @abstractmethod
    def rules(self) -> str: ...


@dataclass(frozen=True, repr=False)
class Process(Stored, metaclass=Public):
    """A rule of your own: a Markov chain, given by its first state and its step.

    Results hold none of your functions, so they always pickle.

    Parameters
    ----------
    start : hashable
        The first state. A state is any hashable value.
    step : callable
        ``step(state)`` returns a mapping of next states to their probabilities, or pairs of the
        two, in which repeats add up. The probabilities must total exactly 1, and a state of
        probability 0 is never visited. For `total`, every move may instead be a triple: the next
        state, its probability, and an amount such as a cost or a prize.

    Attributes
    ----------
    start : hashable
        The first state, as it was given.
    step : callable
        The rule, as it was given. Its moves can be an action of `Choices`.

    Examples
    --------
    The rolls of a die until every face has come:

    >>> def roll(held):
    ...     return {held + 1: Exact(6 - held, 6), held: Exact(held, 6)}
    >>> Process(0, roll).steps(until=lambda held: held == 6).mean()
    Exact(147, 10)
    """

    start: Hashable
    step: StepFunction

    def __post_init__(self) -> None:
        require_hashable(self.start, "start is")
        require_function(self.step, "step")

    def __repr__(self) -> str:
        return f"<Process: {self.rules}>"

    @property
    def rules(self) -> str:
        """The model in words."""
        if isinstance(self.step, WordedStep):
            return self.step.rules
        return f"{named('the rule', self.step)} from the state {short_repr(self.start)}"

    def _answer(self, law: Law, question: str, quantity: str, unit: int = 1) -> Distribution:
        return in_lowest_terms(law, unit, Wording(question, self.rules), quantity)

    def _to_the_stops(self, until: Test, reader: Reader) -> tuple[Explored, Chain]:
        """The states, where the stop is sure to come."""
        require_function(until, "until")
        found = explore(self.start, self.step, until, reader=reader)
        chain = Chain(tuple(found.rows))
        stopping = chain.reaching(chain.stops)
        if len(stopping) == len(chain.rows):
            return found, chain
        trapped = [i for i in range(len(chain.rows)) if i not in stopping]
        odds = "" if reader.symbols else f"with chance {_chance_text(chain, trapped)} "
        instead = "give steps" if reader.keeps_amounts else "ask after(steps)"
        raise InputError(
            f"the stop may never come: {odds}the process reaches a state, such as "
            f"{short_repr(found.states[trapped[0]])}, from which no run leads to it. Let until "
            "hold "
            f"there too, or {instead}"
        )

    @job
    def steps(self, until: Test) -> Distribution:
        """The steps until play stops. With cycles, its support is infinite.

        Parameters
        ----------
        until : callable
            ``until(state)`` is true where play stops.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> roulette = Process(3, lambda purse: {purse + 1: "18/37", purse - 1: "19/37"})
        >>> roulette.steps(until=lambda purse: purse in (0, 10)).mean(digits=4)
        Decimal('20.15')
        """
        chain = self._to_the_stops(until, Reader())[1]
        law = laws.Steps(chain) if chain.rows[0] else Finite.certain(0)
        return self._answer(law, f"steps until {named('the stop', until)}", "steps")

    @job
    def outcome(self, until: Test, value: ValueFunction | None = None) -> Distribution:
        """The value of the state where play stops.

        Parameters
        ----------
        until : callable
            ``until(state)`` is true where play stops.
        value : callable, optional
            ``value(state)`` is a rational number. By default it is the state itself.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> roulette = Process(3, lambda purse: {purse + 1: "18/37", purse - 1: "19/37"})
        >>> roulette.outcome(until=lambda purse: purse in (0, 10)).pmf(10, digits=4)
        Decimal('0.2455')
        """
        found, chain = self._to_the_stops(until, Reader())
        values, unit = _values(found, chain.stops, value)
        question = f"{named('the value', value)} at {named('the stop', until)}"
        return self._answer(laws.outcome(chain, values), question, "value", unit)

    @job
    def after(
        self, steps: CountLike, value: ValueFunction | None = None, until: Test | None = None
    ) -> Distribution:
        """The value of the state after some steps, or where play stopped sooner.

        The states may be unbounded.

        Parameters
        ----------
        steps : int
            The number of steps.
        value : callable, optional
            ``value(state)`` is a rational number. By default it is the state itself.
        until : callable, optional
            ``until(state)`` is true where play stops.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> roulette = Process(3, lambda purse: {purse + 1: "18/37", purse - 1: "19/37"})
        >>> roulette.after(20, until=lambda purse: purse == 0).mean(digits=4)
        Decimal('2.633')
        """
        count = read_count(steps, "steps")
        if until is not None:
            require_function(until, "until")
        found = explore(self.start, self.step, until, count)
        chain = Chain(tuple(found.rows))
        longest = chain.greatest_total
        needed = count if longest is None else min(count, longest)
        # The search was breadth first, so a state with no row is a stop or is at the last step.
        ends = chain.entered(count) | chain.stops
        question = f"{named('the value', value)} {_after(count, until)}"
        values, unit = _values(found, ends, value)
        return self._answer(laws.after(chain, needed, values), question, "value", unit)

    @job
    def total(self, until: Test | None = None, *, steps: CountLike | None = None) -> Distribution:
        """The sum of the moves' amounts, until play stops or after `steps`, whichever is first.

        Where the moves give no amounts, each is 1. Give `until`, `steps` or both.

        Parameters
        ----------
        until : callable, optional
            ``until(state)`` is true where play stops.
        steps : int, optional
            The most steps. An amount on a cycle may be negative only if this is given.

        Returns
        -------
        Distribution

        Examples
        --------
        An upgrade works one time in four. A try costs 20, and a success 10 more:

        >>> def upgrade(level):
        ...     return [(level + 1, "1/4", 30), (level, "3/4", 20)]
        >>> Process(0, upgrade).total(until=lambda level: level == 5).mean()
        Exact(450, 1)
        """
        reader = Reader(keeps_amounts=True)
        if steps is not None:
            count = read_count(steps, "steps")
            if until is not None:
                require_function(until, "until")
            found = explore(self.start, self.step, until, count, reader)
            chain = unrolled(Chain(tuple(found.rows)), count)
            question = f"the total {_after(count, until)}"
        elif until is not None:
            found, chain = self._to_the_stops(until, reader)
            _refuse_negative_cycles(found, chain)
            question = f"the total until {named('the stop', until)}"
        else:
            hints = [
                Mend("say where it stops, with {}", "until", "lambda state: ..."),
                Mend("or when, with {}", "steps"),
            ]
            raise InputError("a total needs an end", mends=hints)
        return self._answer(total_law(chain), question, "total", found.unit)

    @overload
    def chance(self, goal: Test, until: Test | None = None, *, digits: None = None) -> Exact: ...
    @overload
    def chance(self, goal: Test, until: Test | None = None, *, digits: CountLike) -> Decimal: ...
    @job
    def chance(
        self, goal: Test, until: Test | None = None, *, digits: CountLike | None = None
    ) -> Exact | Decimal:
        """The probability of ever reaching `goal`. The process need not stop.

        Parameters
        ----------
        goal : callable
            ``goal(state)`` is true where the goal is reached.
        until : callable, optional
            ``until(state)`` is true where play stops. A state where both hold counts as the goal.
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> roulette = Process(3, lambda purse: {purse + 1: "18/37", purse - 1: "19/37"})
        >>> roulette.chance(lambda purse: purse == 10, until=lambda purse: purse == 0, digits=4)
        Decimal('0.2455')
        """
        ends = Ends(goal, until)
        if digits is not None:
            read_digits(digits)  # before the search, which may be long
        found = explore(self.start, self.step, ends.is_over)
        chain = Chain(tuple(found.rows))
        goals = [stop for stop in chain.stops if found.states[stop] in ends.won]
        return answer(partial(chance_of_reaching, chain, goals), digits)

    @job
    def mean_formula(self, until: Test) -> Expression:
        """The mean steps until `until(state)` holds, as a formula.

        It is in the sympy symbols that the probabilities hold, and is true wherever they make every
        such probability positive.

        Examples
        --------
        >>> from sympy.abc import p
        >>> Process(0, lambda run: {run + 1: p, 0: 1 - p}).mean_formula(lambda run: run == 2)
        (p + 1)/p**2
        """
        return mean_steps(self._to_the_stops(until, Reader(symbols=True))[1])

    @job
    def to_prism(self, until: Test | None, *, goal: Test | None = None) -> str:
        """The rule as a ``dtmc`` in the PRISM language, which Storm can check in exact fractions.

        The text has the label "stop", the label "goal" if that is given, and the reward "total",
        which is each step's mean amount. Play ends at either label. Comments name the states.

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
        An upgrade costs 20 a try, and works one time in four:

        >>> upgrade = Process("plain", lambda item: [("fine", "1/4", 20), (item, "3/4", 20)])
        >>> print(upgrade.to_prism(until=lambda item: item == "fine"))
        // Written by bingoprob from the rule and the stop.
        dtmc
        <BLANKLINE>
        module rule
          s : [0..1] init 0;
          // s=0 is 'plain'
          [] s=0 -> 1/4:(s'=1) + 3/4:(s'=0);
          // s=1 is 'fine'
          [] s=1 -> true;
        endmodule
        <BLANKLINE>
        label "stop" = s=1;
        <BLANKLINE>
        rewards "total"
          [] s=0 : 20;
        endrewards
        <BLANKLINE>
        """
        labels, reader = Labels(until, goal), Reader(keeps_amounts=True)
        found = explore(self.start, self.step, labels.is_over, None, reader, BOUND_THE_STATES)
        return prism_text(prism_title(named("the rule", self.step), until, goal), found, labels)


def named(kind: str, function: object) -> str:
    """A user's function in words, such as "the stop finished"; a lambda has no name to add."""
    name = getattr(function, "__name__", "")
    return f"{kind} {name}" if name.isidentifier() else kind


def prism_title(rule: str, until: Test | None, goal: Test | None) -> str:
    tests = {"the stop": until, "the goal": goal}
    given = [named(kind, test) for kind, test in tests.items() if test is not None]
    return f"Written by bingoprob from {' and '.join([rule, *given])}."


def _after(steps: int, until: Test | None) -> str:
    if until is None:
        return f"after {short_repr(steps)} steps"
    return f"after {short_repr(steps)} steps, or sooner at {named('the stop', until)}"


def _refuse_negative_cycles(found: Explored, chain: Chain) -> None:
    for state, target, amount in chain.moves_on_cycles():
        if amount < 0:
            raise InputError(
                f"from the state {short_repr(found.states[state])} to "
                f"{short_repr(found.states[target])}, "
                f"the amount {value_text(value_of(amount, found.unit))} is negative, and that move "
                "can come again and again",
                mends=[Mend("bound the game with {}", "steps")],
            )


def _chance_text(chain: Chain, states: list[int]) -> str:
    chance = partial(chance_of_reaching, chain, states)
    exact = attempt(lambda: exactly(chance), SECOND)
    if exact is not None and exact.denominator < _READABLE_DENOMINATOR:
        return str(exact)
    return f"about {significant(chance, 6)}"


def _values(found: Explored, ends: Iterable[int], value: ValueFunction | None) -> tuple[Cases, int]:
    """Each of those states with its value as an integer, and the denominator of the values."""
    if value is not None:
        require_function(value, "value")
    pairs = []
    for index in sorted(ends):
        state = found.states[index]
        result = state if value is None else value(state)
        try:
            pairs.append((index, read_result(result, "its value")))
        except InputError as error:
            hints = []
            if value is None:
                hints.append(Mend("say what to count, with {}", "value", "lambda state: ..."))
            raise InputError(f"at the state {short_repr(state)}, {error}", mends=hints) from None
    return on_lattice(pairs)
