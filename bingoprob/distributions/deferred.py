"""Deferred: a law that lists its values at once, and works out their chances on demand."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bingoprob.distributions.law import Law, Shape
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.bounds import Number, power, total
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.runtime.caching import Stream, cached

Cases = tuple[tuple[int, int], ...]  # each case, such as a state's number, with the value it gives

_KEPT_PRECISIONS = 8  # a proof seldom tries more


class ByCases:
    """A table that is filled in as it is read: a value's chance is that of the cases that give it.

    Unlike rounded `Weights`, it holds a tiny chance to as many digits as a large one.
    """

    def __init__(self, cases: Cases, chance_of: Callable[[Sequence[int]], Number]) -> None:
        self._cases: dict[int, list[int]] = defaultdict(list)
        for case, value in cases:
            self._cases[value].append(case)
        self._chance_of = chance_of
        self._chances: dict[int, Number] = {}
        self._values = sorted(self._cases)
        self._from_least = self._running_totals(self._values)
        self._from_greatest = self._running_totals(self._values[::-1])

    def _running_totals(self, values: Sequence[int]) -> Stream[Number]:
        def step(state: tuple[int, Number]) -> tuple[Number, tuple[int, Number]]:
            place, so_far = state
            so_far = total([so_far, self.pmf(values[place])])
            return so_far, (place + 1, so_far)

        return Stream((0, ZERO), step)

    def pmf(self, n: int) -> Number:
        if n not in self._chances:
            self._chances[n] = self._chance_of(self._cases.get(n, ()))
        return self._chances[n]

    def sf(self, n: int) -> Number:
        """From the nearer end."""
        below = bisect_right(self._values, n)
        above = len(self._values) - below
        if below == 0:
            return ONE
        if above == 0:
            return ZERO
        if below <= above:
            return 1 - self._from_least[below - 1]
        return self._from_greatest[above - 1]

    def moment(self, order: int, farthest: int) -> Number:
        return total(self.pmf(n) * power(Exact(n), order) for n in self._values if n)


@dataclass(frozen=True)
class Deferred(Law):
    """The possible values are `listed`, and `work_out(*arguments)` gives their table.

    That function is marked `stored_as`, so that the law pickles.
    """

    listed: tuple[int, ...]
    work_out: Callable[..., Weights | ByCases]
    arguments: tuple[Any, ...]
    long_tailed: bool = False

    def _shape(self) -> Shape:
        return replace(Shape.of(self.listed), long_tailed=self.long_tailed)

    @cached(_KEPT_PRECISIONS, by_precision=True)
    def _chances(self) -> Weights | ByCases:
        return self.work_out(*self.arguments)

    def _pmf(self, n: int) -> Number:
        return self._chances().pmf(n) if self.possible(n) else ZERO

    def _sf(self, n: int) -> Number:
        return self._chances().sf(n)

    def _moment(self, order: int) -> Number:
        return self._chances().moment(order, max(-self.listed[0], self.listed[-1]))

    def _table(self, last: int) -> Weights:
        chances = self._chances()
        if isinstance(chances, Weights):
            return chances
        return super()._table(last)


def values_of(cases: Iterable[tuple[int, int]]) -> tuple[int, ...]:
    return tuple(sorted({value for _, value in cases}))
