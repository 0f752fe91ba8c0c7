"""Distribution: the one public face of every law."""

# Text is one number to us, but to a type checker it is a list as well.
# mypy: disable-error-code="overload-overlap"

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from typing import Any, cast, overload

from bingoprob.display import preview
from bingoprob.distributions import search
from bingoprob.distributions.audit import Audit, compared
from bingoprob.distributions.averages import expectation
from bingoprob.distributions.conditioned import conditioned
from bingoprob.distributions.extremes import extreme, positive_part
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.hazards import hazard
from bingoprob.distributions.law import Law, Parts
from bingoprob.distributions.mapped import mapped
from bingoprob.distributions.mixtures import mixture
from bingoprob.distributions.negated import multiplied, negate
from bingoprob.distributions.observed import Series, likelihood, read_weights
from bingoprob.distributions.preview import first_rows
from bingoprob.distributions.priced import priced
from bingoprob.distributions.prices import prices_in_words, read_prices
from bingoprob.distributions.scaled import scale, unscaled
from bingoprob.distributions.scipy_bridge.opening import scipy_distribution
from bingoprob.distributions.sums import add
from bingoprob.distributions.values import (
    Value,
    on_lattice,
    read_point,
    read_result,
    read_value,
    value_of,
)
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.bounds import Number, power
from bingoprob.numbers.exact import ONE, ZERO, Exact, value_text
from bingoprob.numbers.integers import to_text
from bingoprob.numbers.proof import Formula, significant
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    is_list,
    is_real,
    read_count,
    read_digits,
    read_flag,
    read_list,
    read_number,
    read_probability,
    require_function,
)
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import UNKNOWN, Recipe, call
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job, limit_size
from bingoprob.symbolic.expressions import Expression, expression
from bingoprob.symbolic.laws import cdf_at, cdf_by_sides, pgf_at

Observed = Iterable[NumberLike]

AMOUNTS = (
    "cost",
    "payout",
    "total",
    "value",
)  # quantities that count nothing, and hold in any unit

_LONGEST_RULES = 50_000_000  # characters
_WEIGHTS_IN_RULES = 12  # the rules list this many weights, and only count more
_CONSTANT = call("distribution")  # marks an operand that was given as a number


@dataclass(frozen=True, repr=False)
class Distribution(Recorded, metaclass=Public):
    """An immutable distribution over whole or rational values, with finite or infinite support.

    Models make these, and so does `distribution`. Below, X is the variable.

    A query returns an `Exact`. With ``digits=d`` it returns the true value as a `Decimal`, rounded
    half-even to d significant digits, and that often takes far less work. A value of X is an int
    if it is whole, and otherwise an Exact. `repr` shows the call that makes the Distribution.

    With a number, the operators ``+``, ``-``, ``*`` and ``/`` give a Distribution, as in
    ``1000 - cost``. For two Distributions use `plus` and `minus`, which take them as independent.

    Attributes
    ----------
    rules : str
        The model in words.
    quantity : str
        The name of what is counted, such as "calls".

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> calls = BINGO75.calls("line")
    >>> calls.mean(), calls.median(), calls.cdf(20, digits=4)
    (Exact(8491934, 205275), 42, Decimal('0.02287'))
    """

    _law: Law
    rules: str = field(default="", compare=False)
    quantity: str = field(default="value", compare=False)
    _denominator: int = 1  # the values are the law's, divided by this
    _recipe: Recipe = field(default=UNKNOWN, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self._law, Law):
            raise InputError("make a Distribution with distribution({value: weight})")
        # Each operation quotes its operands, so a Distribution that is reused can double its rules.
        limit_size(
            len(str(self.rules)), _LONGEST_RULES, "a Distribution of this many parts", "memory"
        )

    def __str__(self) -> str:
        return f"<Distribution: {self.rules}>"

    def __repr__(self) -> str:
        if self._recipe:
            return str(self._recipe)
        return str(self)

    def _repr_html_(self) -> str:
        rows = partial(first_rows, self._law, self._denominator, self.quantity)
        return preview("Distribution", self.rules, rows)

    def _as_recipe(self) -> Recipe:
        return self._recipe

    def _texts(self) -> dict[str, str]:
        return {"rules": str(self.rules), "quantity": self.quantity}

    def _then(self, name: str, other: Distribution) -> Recipe:
        """The recipe of an operation on two Distributions, of which the `other` may be a number."""
        if not other._recipe:
            return UNKNOWN
        if other._recipe is _CONSTANT:
            return self._recipe.then(name, other.support()[0])
        return self._recipe.then(name, other._recipe)

    def _value(self, n: int) -> Value:
        return value_of(n, self._denominator)

    def _over(self, denominator: int) -> Law:
        """The law of X times a multiple of its denominator."""
        return scale(self._law, denominator // self._denominator)

    def _chance(self, measure: str, n: object) -> Formula:
        """The "pmf", "cdf", "sf" or "hazard" at n, to be worked out at any precision."""
        point = read_point(n, "n", self._denominator)
        if measure == "hazard":
            return self._hazard(point)
        if measure == "pmf" and point.denominator > 1:
            return lambda: ZERO
        return partial(getattr(self._law, measure), math.floor(point))

    def _hazard(self, point: Value) -> Formula:
        law = self._law
        if point > law.shape.end:
            raise InputError(
                f"there is no hazard at {value_text(Exact(point, self._denominator))}, which is "
                f"past the greatest value, {value_text(self._value(int(law.shape.end)))}"
            )
        if point.denominator > 1:
            return lambda: ZERO
        return partial(hazard, law, int(point))

    def _moment(self, order: int) -> Number:
        return self._law.moment(order) * power(Exact(self._denominator), -order)

    def _variance(self) -> Number:
        return self._law.variance() * Exact(1, self._denominator**2)

    def _ask(self, measure: str, n: object, digits: CountLike | None) -> Any:
        # A look-up in a table costs less than opening a budget for it.
        if digits is None and type(n) is int and type(self._law) is Finite:
            return getattr(self._law, measure)(n * self._denominator)
        return self._ask_as_job(measure, n, digits)

    @job
    def _ask_as_job(self, measure: str, n: object, digits: CountLike | None) -> Any:
        if is_list(n):
            return [answer(self._chance(measure, each), digits) for each in read_list(n, "n")]
        return answer(self._chance(measure, n), digits)

    @overload
    def pmf(self, n: NumberLike, digits: None = None) -> Exact: ...
    @overload
    def pmf(self, n: NumberLike, digits: CountLike) -> Decimal: ...
    @overload
    def pmf(self, n: Iterable[NumberLike], digits: None = None) -> list[Exact]: ...
    @overload
    def pmf(self, n: Iterable[NumberLike], digits: CountLike) -> list[Decimal]: ...
    def pmf(self, n: object, digits: CountLike | None = None) -> Any:
        """The probability of exactly `n`: P(X = n).

        Parameters
        ----------
        n : number or list of numbers
            Any rational. A list or an array gives a list.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal, or a list of them

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").pmf([4, 5])
        [Exact(2, 607725), Exact(196, 14382825)]
        """
        return self._ask("pmf", n, digits)

    @overload
    def cdf(self, n: NumberLike, digits: None = None) -> Exact: ...
    @overload
    def cdf(self, n: NumberLike, digits: CountLike) -> Decimal: ...
    @overload
    def cdf(self, n: Iterable[NumberLike], digits: None = None) -> list[Exact]: ...
    @overload
    def cdf(self, n: Iterable[NumberLike], digits: CountLike) -> list[Decimal]: ...
    def cdf(self, n: object, digits: CountLike | None = None) -> Any:
        """The probability of at most `n`: P(X <= n).

        Parameters
        ----------
        n : number or list of numbers
            Any rational. A list or an array gives a list.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal, or a list of them

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("blackout").cdf(60, digits=4)
        Decimal('0.001399')
        """
        return self._ask("cdf", n, digits)

    @overload
    def sf(self, n: NumberLike, digits: None = None) -> Exact: ...
    @overload
    def sf(self, n: NumberLike, digits: CountLike) -> Decimal: ...
    @overload
    def sf(self, n: Iterable[NumberLike], digits: None = None) -> list[Exact]: ...
    @overload
    def sf(self, n: Iterable[NumberLike], digits: CountLike) -> list[Decimal]: ...
    def sf(self, n: object, digits: CountLike | None = None) -> Any:
        """The probability of more than `n`: P(X > n).

        Parameters
        ----------
        n : number or list of numbers
            Any rational. A list or an array gives a list.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal, or a list of them

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%").pulls().sf(300, digits=4)
        Decimal('0.1644')
        """
        return self._ask("sf", n, digits)

    @overload
    def hazard(self, n: NumberLike, digits: None = None) -> Exact: ...
    @overload
    def hazard(self, n: NumberLike, digits: CountLike) -> Decimal: ...
    @overload
    def hazard(self, n: Iterable[NumberLike], digits: None = None) -> list[Exact]: ...
    @overload
    def hazard(self, n: Iterable[NumberLike], digits: CountLike) -> list[Decimal]: ...
    def hazard(self, n: object, digits: CountLike | None = None) -> Any:
        """The probability of exactly `n`, given at least `n`: a banner's rate on pull n.

        Parameters
        ----------
        n : number or list of numbers
            Any rational up to the greatest value. A list or an array gives a list.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal, or a list of them

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%", soft=74, step="6%").pulls().hazard([73, 74], digits=2)
        [Decimal('0.0060'), Decimal('0.066')]
        """
        return self._ask_as_job("hazard", n, digits)

    @overload
    def moment(self, k: CountLike, digits: None = None) -> Exact: ...
    @overload
    def moment(self, k: CountLike, digits: CountLike) -> Decimal: ...
    @job
    def moment(self, k: CountLike, digits: CountLike | None = None) -> Exact | Decimal:
        """The raw moment E[X^k], of any whole order `k` from 0.

        With `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import Collection
        >>> Collection(6).draws().moment(2)
        Exact(6377, 25)
        """
        order = read_count(k, "the order k")
        return answer(lambda: self._moment(order), digits)

    @overload
    def mean(self, digits: None = None) -> Exact: ...
    @overload
    def mean(self, digits: CountLike) -> Decimal: ...
    def mean(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The mean E[X], over the whole support even if that is infinite.

        With `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("corners").mean()
        Exact(304, 5)
        """
        return self.moment(1, digits)

    @overload
    def variance(self, digits: None = None) -> Exact: ...
    @overload
    def variance(self, digits: CountLike) -> Decimal: ...
    @job
    def variance(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The variance, E[X^2] - E[X]^2.

        With `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("corners").variance()
        Exact(10792, 75)
        """
        return answer(self._variance, digits)

    @job
    def std(self, digits: CountLike = 15) -> Decimal:
        """The standard deviation, to `digits` proven digits: a Decimal, as it is seldom rational.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").std(4)
        Decimal('9.854')
        """
        return significant(self._variance, read_digits(digits), root=True)

    @job
    def support(self) -> tuple[Value | float, Value | float]:
        """The least and the greatest possible value. Either may be infinite, as a float.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").support()
        (4, 71)
        """
        least, greatest = self._law.support
        first = -math.inf if least is None else self._value(least)
        last = math.inf if greatest is None else self._value(greatest)
        return first, last

    @overload
    def quantile(self, q: NumberLike) -> Value | float: ...
    @overload
    def quantile(self, q: Iterable[NumberLike]) -> list[Value | float]: ...
    @job
    def quantile(self, q: object) -> Any:
        """The least n with cdf(n) >= `q`. For q = 0 and 1, the ends of the support.

        A list of probabilities gives a list.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").quantile(["5%", "95%"])
        [24, 57]
        """
        if is_list(q):
            return [self._quantile(each) for each in read_list(q, "q")]
        return self._quantile(q)

    def _quantile(self, q: object) -> Any:
        chance = read_probability(q, "q", parameter=False)
        if chance == 0:
            return self.support()[0]
        if chance == 1:
            return self.support()[1]
        return self._value(search.quantile(self._law, chance))

    def median(self) -> Value:
        """The least n with cdf(n) >= 1/2.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").median()
        42
        """
        return cast(Value, self.quantile(Exact(1, 2)))

    @job
    def mode(self) -> Value:
        """The likeliest value; of several, the least.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%", soft=74, step="6%").pulls().mode()
        77
        """
        return self._value(search.mode(self._law))

    @overload
    def likelihood(
        self, observed: Observed, *, unfinished: Observed = (), digits: None = None
    ) -> Exact: ...
    @overload
    def likelihood(
        self, observed: Observed, *, unfinished: Observed = (), digits: CountLike
    ) -> Decimal: ...
    @job
    def likelihood(
        self, observed: Observed, *, unfinished: Observed = (), digits: CountLike | None = None
    ) -> Exact | Decimal:
        """The probability of a whole log of independent observations.

        It is the product of `pmf` over `observed`, and of `sf` over `unfinished`. Waits that share
        a counter, such as a banner's run of lost 50:50s, are not independent.

        Parameters
        ----------
        observed : list, array or Series
            An entry for each observation. True and False count as 1 and 0.
        unfinished : list, array or Series, optional
            The length so far of each wait that has not ended. It is not a mask.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("1%").pulls().likelihood([30, 45], unfinished=[90], digits=4)
        Decimal('0.00001943')
        """
        return answer(likelihood(self._law, self._denominator, observed, unfinished), digits)

    @job
    def audit(self, observed: Observed, *, unfinished: Observed = ()) -> Audit:
        """Hold a log of waits against this wait, whose values must be whole and from 1 up.

        Every wait must start afresh, as those for a top item do. That is not so under a spark, a
        ceiling, a schedule or Capturing Radiance, where a wait depends on those before it, nor of a
        wait that began before the log. The test could then reject an honest game.

        Parameters
        ----------
        observed : list, array or Series
            The tries of each wait that ended, with its hit. `waits` finds them in a log.
        unfinished : list, array or Series, optional
            The tries so far of each wait that has not ended. Leaving these out makes a game look
            more generous than it is. It is not a mask.

        Returns
        -------
        Audit

        Examples
        --------
        >>> from bingoprob import Banner
        >>> audit = Banner("1/10").pulls().audit([30, 45, 28, 51], unfinished=[40, 3])
        >>> audit.hits, audit.expected(digits=3), audit.p_value(digits=5)
        (4, Decimal('19.7'), Decimal('0.00060033'))
        """
        comparison = compared(self._law, self._denominator, observed, unfinished)
        return Audit(comparison, self.rules, self._recipe)

    @job
    def to_scipy(self) -> Any:
        """This as a frozen discrete distribution of `scipy.stats`, in floats. It needs scipy.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").to_scipy().ppf([0.05, 0.95]).tolist()
        [24.0, 57.0]
        """
        return scipy_distribution(self._law, self._denominator).freeze()

    @overload
    def probability(self, predicate: Callable[[Any], object], digits: None = None) -> Exact: ...
    @overload
    def probability(self, predicate: Callable[[Any], object], digits: CountLike) -> Decimal: ...
    def probability(
        self, predicate: Callable[[Any], object], digits: CountLike | None = None
    ) -> Exact | Decimal:
        """The probability that ``predicate(X)`` is true, over a finite support.

        With `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").probability(lambda call: call % 2 == 0, digits=4)
        Decimal('0.5000')
        """
        require_function(predicate, "predicate")
        return self.expect(lambda n: bool(predicate(n)), digits)

    @overload
    def expect(self, function: Callable[[Any], NumberLike], digits: None = None) -> Exact: ...
    @overload
    def expect(self, function: Callable[[Any], NumberLike], digits: CountLike) -> Decimal: ...
    @job
    def expect(
        self, function: Callable[[Any], NumberLike], digits: CountLike | None = None
    ) -> Exact | Decimal:
        """The mean of ``function(X)``, over a finite support. It must return rational numbers.

        With `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO90, Exact
        >>> BINGO90.winners("row", 50).expect(lambda winners: Exact(100, winners), digits=4)
        Decimal('96.47')
        """
        results = self._results(function, "expect or probability").items()
        payoffs = {n: Exact(read_result(x, "the function's value")) for n, x in results}
        return answer(lambda: expectation(self._law, payoffs), digits)

    def _results(self, function: Callable[[Any], Any], name: str) -> dict[int, Any]:
        """What the function gives for each possible value."""
        require_function(function, "function")
        law = self._law
        cuts = []
        if law.shape.least is None:
            cuts.append("max_with(limit) or given(at_least=limit)")
        if law.shape.greatest is None:
            cuts.append("capped(limit) or given(at_most=limit)")
        if cuts:
            raise InputError(
                f"{name} needs a finite support, since an infinite tail is never cut off: ask cdf, "
                f"sf or moment. Or first use {', and '.join(cuts)}, which changes the answer"
            )
        return {n: function(self._value(n)) for n in law.values() if law.possible(n)}

    @job
    def map(self, function: Callable[[Any], NumberLike]) -> Distribution:
        """The Distribution of ``function(X)``, over a finite support. It must return rationals.

        Examples
        --------
        >>> from bingoprob import BINGO90, Exact
        >>> each = BINGO90.winners("row", 20).map(lambda winners: Exact(100, winners))
        >>> each.pmf(50, digits=4)
        Decimal('0.05329')
        """
        results = self._results(function, "map").items()
        values = ((n, read_result(x, "the function's value")) for n, x in results)
        images, denominator = on_lattice(values)
        rules = f"a function of ({self.rules})"
        return in_lowest_terms(mapped(self._law, images), denominator, rules, "value")

    @job
    def mix(self, function: Callable[[Any], Distribution | NumberLike]) -> Distribution:
        """A draw from the Distribution ``function(X)``, where X has a finite support.

        The results may have infinite supports. A number stands for itself.

        Examples
        --------
        >>> from bingoprob import BINGO90, distribution
        >>> attendance = distribution({20: 1, 50: 3})
        >>> attendance.mix(lambda cards: BINGO90.calls("row", cards)).mean(digits=4)
        Decimal('33.62')
        """
        results = self._results(function, "mix").items()
        branches = {n: _operand(x, "the function's value", "value") for n, x in results}
        denominator = math.lcm(*(branch._denominator for branch in branches.values()))
        law = mixture(self._law, {n: branch._over(denominator) for n, branch in branches.items()})
        rules = f"a draw from a distribution that is chosen by ({self.rules})"
        return in_lowest_terms(law, denominator, rules, _quantity(*branches.values()))

    @job
    def times(self, factor: NumberLike) -> Distribution:
        """`factor` × X, for any rational: pulls as money. ``X * factor`` is the same.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%").pulls().times("1.99").mean()
        Exact(995, 3)
        """
        number = read_value(factor, "factor")
        law = multiplied(self._law, number.numerator)
        denominator = self._denominator * number.denominator
        rules = f"{value_text(number)} times ({self.rules})"
        quantity = "value"
        if number == 1 or (number > 0 and self.quantity in AMOUNTS):
            quantity = self.quantity
        return in_lowest_terms(
            law, denominator, rules, quantity, self._recipe.then("times", number)
        )

    @job
    def priced(
        self,
        prices: NumberLike | Iterable[NumberLike],
        *,
        per: CountLike = 1,
        cycle: bool = False,
    ) -> Distribution:
        """The cost of X units, bought in whole bundles. X must be a whole number from 0 up.

        Parameters
        ----------
        prices : number or list of numbers
            A bundle's price, from 0 up; or the prices of the first, second, ... bundle, of which
            the last repeats.
        per : int
            The units in a bundle.
        cycle : bool
            Repeat the whole list of prices instead, as a step-up banner does.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%").pulls().priced(1600, per=10).mean(digits=8)
        Decimal('27394.610')
        """
        read = read_prices(prices)
        size, cycles = read_count(per, "per", 1), read_flag(cycle, "cycle")
        if self._denominator > 1 or self._law.shape.start < 0:
            raise InputError(
                "priced needs a count of units, such as pulls, but these values may be negative "
                "or not whole: use times for a price of each"
            )
        steps, denominator = on_lattice(enumerate(read))
        law = priced(self._law, [price for _, price in steps], size, cycles)
        rules = f"the cost of ({self.rules}), {prices_in_words(read, size, cycles)}"
        recipe = self._recipe.then("priced", read, per=size if size > 1 else None, cycle=cycles)
        return in_lowest_terms(law, denominator, rules, "cost", recipe)

    @job
    def capped(self, limit: NumberLike) -> Distribution:
        """The lesser of X and `limit`: what is spent by someone who gives up there.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("0.6%").pulls().capped(200).mean(digits=5)
        Decimal('116.65')
        """
        cap = _operand(read_value(limit, "limit"), "limit", self.quantity)
        rules = f"({self.rules}) capped at {cap.rules}"
        return self._extreme_with("capped", cap, rules, greatest=False)

    @job
    def given(
        self, at_least: NumberLike | None = None, at_most: NumberLike | None = None
    ) -> Distribution:
        """X, given that it lies in a range. The values are not shifted.

        Parameters
        ----------
        at_least, at_most : number, optional
            The ends of the range, which it includes.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").given(at_least=31).mean(digits=4)
        Decimal('44.11')
        """
        ends: dict[str, Value] = {}
        low = high = None
        if at_least is not None:
            ends["at_least"] = read_value(at_least, "at_least")
            low = math.ceil(ends["at_least"] * self._denominator)
        if at_most is not None:
            ends["at_most"] = read_value(at_most, "at_most")
            high = math.floor(ends["at_most"] * self._denominator)
        limits = [f"{name.replace('_', ' ')} {value_text(end)}" for name, end in ends.items()]
        words = " and ".join(limits)
        law = conditioned(self._law, low, high)
        if law is None:
            raise InputError(f"a value of {words} is impossible, so nothing can be given it")
        rules = self.rules
        if ends:
            rules = f"({self.rules}) given that it is {words}"
        recipe = self._recipe.then("given", **ends)
        return in_lowest_terms(law, self._denominator, rules, self.quantity, recipe)

    def _pair(self, other: Distribution) -> tuple[Parts, int]:
        """The laws of this and the other over one denominator, and that denominator."""
        denominator = math.lcm(self._denominator, other._denominator)
        return ((self._over(denominator), 1), (other._over(denominator), 1)), denominator

    def _extreme_with(
        self, name: str, other: Distribution, rules: str, greatest: bool
    ) -> Distribution:
        parts, denominator = self._pair(other)
        law = extreme(parts, greatest)
        return in_lowest_terms(
            law, denominator, rules, _quantity(self, other), self._then(name, other)
        )

    @job
    def min_with(self, other: Distribution | NumberLike) -> Distribution:
        """The lesser of X and `other`: an independent Distribution, or a number.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("1%").pulls().min_with(Banner("2%").pulls()).mean()
        Exact(5000, 149)
        """
        second = _operand(other, "other", self.quantity)
        rules = f"the lesser of ({self.rules}) and, independently, ({second.rules})"
        return self._extreme_with("min_with", second, rules, greatest=False)

    @job
    def max_with(self, other: Distribution | NumberLike) -> Distribution:
        """The greater of X and `other`: an independent Distribution, or a number.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("1%").pulls().max_with(Banner("2%").pulls()).mean(digits=5)
        Decimal('116.44')
        """
        second = _operand(other, "other", self.quantity)
        rules = f"the greater of ({self.rules}) and, independently, ({second.rules})"
        return self._extreme_with("max_with", second, rules, greatest=True)

    @job
    def _extreme_of(self, name: str, m: CountLike, greatest: bool) -> Distribution:
        copies = read_count(m, "the number of copies", 1)
        word = "greatest" if greatest else "least"
        rules = f"the {word} of {to_text(copies)} independent copies of ({self.rules})"
        law = extreme(((self._law, copies),), greatest)
        return in_lowest_terms(
            law, self._denominator, rules, self.quantity, self._recipe.then(name, copies)
        )

    def min_of(self, m: CountLike) -> Distribution:
        """The least of `m` independent copies. Cards under one caller are not independent.

        Examples
        --------
        >>> from bingoprob import Collection
        >>> Collection(36).draws().min_of(4).median()
        110
        """
        return self._extreme_of("min_of", m, greatest=False)

    def max_of(self, m: CountLike) -> Distribution:
        """The greatest of `m` independent copies.

        Examples
        --------
        >>> from bingoprob import Collection
        >>> Collection(36).draws().max_of(4).median()
        190
        """
        return self._extreme_of("max_of", m, greatest=True)

    @job
    def sum_of(self, m: CountLike) -> Distribution:
        """The sum of `m` independent copies.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").sum_of(10).quantile("99%")
        484
        """
        copies = read_count(m, "the number of copies", 1)
        rules = f"the sum of {to_text(copies)} independent copies of ({self.rules})"
        law = add(((self._law, copies),))
        recipe = self._recipe.then("sum_of", copies)
        return in_lowest_terms(law, self._denominator, rules, self.quantity, recipe)

    @job
    def plus(self, other: Distribution | NumberLike) -> Distribution:
        """The sum with `other`: an independent Distribution, or a number.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.calls("line").plus(BINGO75.calls("blackout")).median()
        115
        """
        second = _operand(other, "what is added, if not a Distribution,", self.quantity)
        parts, denominator = self._pair(second)
        law = add(parts)
        rules = f"({self.rules}) plus, independently, ({second.rules})"
        return in_lowest_terms(
            law, denominator, rules, _quantity(self, second), self._then("plus", second)
        )

    @job
    def minus(self, other: Distribution | NumberLike) -> Distribution:
        """X less `other`: an independent Distribution, or a number.

        If both have no greatest value, the moments are exact, but a probability may need `digits`.

        Examples
        --------
        The probability that a player at 1 in 4 finishes before one at 1 in 6:

        >>> from bingoprob import Banner
        >>> Banner("1/4").pulls().minus(Banner("1/6").pulls()).cdf(-1)
        Exact(5, 9)
        """
        second = _operand(other, "what is taken away, if not a Distribution,", self.quantity)
        ((own, _), (taken, _)), denominator = self._pair(second)
        law = add(((own, 1), (negate(taken), 1)))
        rules = f"({self.rules}) minus, independently, ({second.rules})"
        quantity = _quantity(self, second)
        return in_lowest_terms(law, denominator, rules, quantity, self._then("minus", second))

    # numpy then leaves an operator to us, and does not make an array of Distributions.
    __array_ufunc__ = None

    def __add__(self, number: NumberLike) -> Distribution:
        """X + a, for a number a."""
        return self.plus(_read_operand(number, "+"))

    __radd__ = __add__

    def __sub__(self, number: NumberLike) -> Distribution:
        """X - a, for a number a."""
        return self.minus(_read_operand(number, "-"))

    def __rsub__(self, number: NumberLike) -> Distribution:
        """a - X, for a number a."""
        return (-self).plus(_read_operand(number, "-"))

    def __mul__(self, number: NumberLike) -> Distribution:
        """X * a, for a number a."""
        return self.times(_read_operand(number, "*"))

    __rmul__ = __mul__

    def __truediv__(self, number: NumberLike) -> Distribution:
        """X / a, for a number a that is not 0."""
        divisor = _read_operand(number, "/")
        if divisor == 0:
            raise InputError("a Distribution cannot be divided by zero: the divisor is 0")
        return self.times(ONE / divisor)

    def __neg__(self) -> Distribution:
        """-X."""
        return self.times(-1)

    @job
    def pgf(self, z: Any = "z") -> Expression:
        """The generating function E[z^X], as a sympy expression. `z` is a symbol or its name.

        It may instead be a number at which the series converges.

        Examples
        --------
        >>> from bingoprob import Banner
        >>> Banner("1%").pulls().pgf("1/2")
        1/101
        """
        return pgf_at(self._law, expression(z, "z"), self._denominator)

    @job
    def cdf_formula(self, n: Any = "n") -> Expression:
        """The probability P(X <= n) as a sympy expression, for whole n >= 0.

        `n` is a symbol or its name. Σ, Π and binomials stay as a theorem prints them, until `subs`
        or `doit` works them out.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.calls("full house").cdf_formula("n")
        binomial(Min(90, n), 15)/binomial(90, 15)
        """
        variable = expression(n, "n")
        if variable.is_number:
            return expression(self.cdf(variable))
        if self._law.shape.least is None:
            above, below = positive_part(self._law), positive_part(negate(self._law))
            return cdf_by_sides(above, below, variable, self._denominator)
        return cdf_at(self._law, variable, self._denominator)


def in_lowest_terms(
    law: Law, denominator: int, rules: str, quantity: str, recipe: Recipe = UNKNOWN
) -> Distribution:
    """The Distribution of a law's values over a denominator, in lowest terms."""
    common = 1
    if denominator > 1 and isinstance(law, Finite):
        common = math.gcd(denominator, *law.weights.values)
        if common > 1:
            values = tuple(n // common for n in law.weights.values)
            law = Finite(replace(law.weights, values=values))
    elif denominator > 1:
        outer = unscaled(law)
        common = math.gcd(denominator, outer.factor, outer.shift)
        law = scale(outer.law, outer.factor // common, outer.shift // common)
    return Distribution(law, rules, quantity, denominator // common, recipe)


def _operand(other: object, name: str, quantity: str) -> Distribution:
    """A Distribution as it is, and a number as one that is certain."""
    if isinstance(other, Distribution):
        return other
    value = read_value(other, name)
    law = Finite.certain(value.numerator)
    return Distribution(law, value_text(value), quantity, value.denominator, _CONSTANT)


def _read_operand(other: object, sign: str) -> Value:
    if isinstance(other, Distribution):
        raise TypeError(
            f"{sign} takes a Distribution and a number, since X + X could be one draw doubled or "
            "two draws. For independent draws use plus or minus, as in X.plus(Y); for one, 2 * X"
        )
    if not (is_real(other) or isinstance(other, str)):
        raise TypeError(f"{sign} takes a Distribution and one number, not {short_repr(other)}")
    return read_value(other, f"the number beside {sign}")


def _quantity(*parts: Distribution) -> str:
    quantities = {part.quantity for part in parts}
    return quantities.pop() if len(quantities) == 1 else "value"


@job
def distribution(weights: Mapping[Any, NumberLike] | Series) -> Distribution:
    """A finite Distribution from `weights`, a mapping of rational values to relative weights.

    A pandas Series, such as ``value_counts()``, maps its index to its entries.

    Examples
    --------
    >>> scratch_card = distribution({0: "75%", 2: "20%", 10: "5%"})
    >>> scratch_card.mean()
    Exact(9, 10)
    """
    read: dict[Value, Exact] = {}
    for value, given in read_weights(weights):
        weight = read_number(given, f"the weight of {short_repr(value)}")
        if weight < 0:
            raise InputError(
                f"the weight of {short_repr(value)} must not be negative: {short_repr(given)}"
            )
        n = read_value(value, "each value")
        read[n] = read.get(n, ZERO) + weight
    if not any(read.values()):
        raise InputError("a distribution needs at least one weight above 0")
    if len(read) <= _WEIGHTS_IN_RULES:
        rules = "weights " + ", ".join(f"{value_text(n)}: {w}" for n, w in sorted(read.items()))
    else:
        rules = f"given weights on {len(read)} values"
    values, denominator = on_lattice((weight, n) for n, weight in read.items() if weight)
    law = Finite.of_fractions({n: weight for weight, n in values})
    return in_lowest_terms(law, denominator, rules, "value", call("distribution", read))
