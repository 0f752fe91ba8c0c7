"""The law of a wait whose hazards are listed, try by try."""

from dataclasses import dataclass

from bingoprob.distributions.generating import RationalFunction
from bingoprob.distributions.law import VALUE_COST, Law, Shape
from bingoprob.kernels.moments import from_binomial_moments
from bingoprob.kernels.polynomials import W
from bingoprob.numbers.bounds import Number, enclosed_if_long, power, total
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import Stream, cached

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
