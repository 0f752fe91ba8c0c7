"""The try on which the first success comes, where each try has its own chance."""

from collections.abc import Iterable
from dataclasses import dataclass

from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import VALUE_COST, Law, Shape
from bingoprob.distributions.wording import in_runs
from bingoprob.errors import InputError
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.polynomials import W
from bingoprob.numbers.bounds import Number, enclosed_if_long, power, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.reading.arguments import NumberLike, is_list, read_list, read_probability
from bingoprob.recipes.recipe import call
from bingoprob.runtime.budget import charge, job
from bingoprob.runtime.caching import Stream, cached

_LONGEST_LISTED = 300  # bits, of all the denominators in rules that state the chances
_WHAT = "a list of this many tries"


@dataclass(frozen=True)
class FirstSuccess(Law):
    """The last of the `chances` repeats. It is above 0, and no earlier one is 1."""

    chances: tuple[Exact, ...]

    def _chance(self, n: int) -> Exact:
        return self.chances[min(n, len(self.chances)) - 1]

    def _shape(self) -> Shape:
        least = next(n for n, chance in enumerate(self.chances, 1) if chance)
        greatest = len(self.chances) if self.chances[-1] == 1 else None
        gapless = all(self.chances[least:])
        return Shape(least, greatest, gapless, log_concave=least == len(self.chances))

    def possible(self, n: int) -> bool:
        return self.within(n) and self._chance(n) > 0

    @cached(4, by_precision=True)
    def _all_failed(self) -> Stream[Number]:
        """The chance that the first 0, 1, 2, ... tries fail."""

        def step(state: tuple[int, Number]) -> tuple[Number, tuple[int, Number]]:
            tried, failed = state
            charge(VALUE_COST, _WHAT)
            longer = failed * (1 - self._chance(tried + 1))
            return failed, (tried + 1, enclosed_if_long(longer))

        return Stream((0, ONE), step)

    def _sf(self, n: int) -> Number:
        listed = min(n, len(self.chances) - 1)
        return self._all_failed()[listed] * power(1 - self.chances[-1], n - listed)

    def _pmf(self, n: int) -> Number:
        return self.sf(n - 1) * self._chance(n)

    def _moment(self, order: int) -> Number:
        """From the last listed try back, given each time that the try is reached."""
        *earlier, last = self.chances
        charge(VALUE_COST * len(earlier), _WHAT)
        # From there on the failures F are geometric, and E[C(F, j)] is the odds against, to the j.
        moment = from_binomial_moments(order, len(self.chances), lambda j: power(1 / last - 1, j))
        for n, chance in reversed(list(enumerate(earlier, 1))):
            moment = total([chance * n**order, moment * (1 - chance)])
        return moment

    def _generating(self) -> RationalFunction:
        rate = 1 - self.chances[-1]
        start = len(self.chances) - 1
        return self._fitted(1 - rate.numerator * W, rate.denominator, start, [rate])


@job
def first_success(chances: NumberLike | Iterable[NumberLike]) -> Distribution:
    """The Distribution of the try on which the first success comes.

    Parameters
    ----------
    chances : list of numbers
        The probability of a success on the first try, on the second if that is reached, and so on.
        The last one repeats. One number is the probability of every try.

    Returns
    -------
    Distribution
        Its `hazard` gives those probabilities back.

    Examples
    --------
    A jackpot needs a full house among 50 tickets within 55 calls, and one call more each week.

    >>> from bingoprob import BINGO90
    >>> by_week = BINGO90.calls("full house", 50).cdf(list(range(55, 91)))
    >>> first_success(by_week).median()
    11
    """
    entries = read_list(chances, "chances") if is_list(chances) else [chances]
    read = [read_probability(entry, "each of the chances") for entry in entries]
    if not read:
        raise InputError("chances must hold at least one probability")
    if ONE in read:
        del read[read.index(ONE) + 1 :]  # no later try is reached
    if read[-1] == 0:
        raise InputError(
            "these chances may never reach a success: the last one repeats, so it must be above 0"
        )
    law = FirstSuccess(tuple(read))
    return Distribution(law, _rules(read), "tries", _recipe=call("first_success", read))


def _rules(chances: list[Exact]) -> str:
    which = f"{len(chances):,} given chances"
    if sum(chance.denominator.bit_length() for chance in set(chances)) <= _LONGEST_LISTED:
        which = f"the chances {in_runs(chances, 'tries')}"
    if chances[-1] < 1:
        which += ", of which the last repeats"
    return f"tries until the first success, with {which}"
