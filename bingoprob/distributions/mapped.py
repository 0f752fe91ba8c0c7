"""A function of a finite law."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bingoprob.distributions.averages import expectation, trusted_bits
from bingoprob.distributions.deferred import ByCases, Cases, Deferred, values_of
from bingoprob.distributions.law import Law, Shape
from bingoprob.distributions.negated import Negated
from bingoprob.distributions.scaled import Scaled
from bingoprob.distributions.search import quantile
from bingoprob.numbers.bounds import (
    Number,
    exactly,
    is_vague,
    magnitude,
    power,
    total,
    up_to,
    working_bits,
)
from bingoprob.numbers.exact import ZERO, Exact
from bingoprob.runtime.caching import cached, lazy
from bingoprob.runtime.options import precision, with_extra_bits
from bingoprob.stored import stored_as

_FIRST_TRIES = 100  # bits; a proof that has come past these needs a minute chance's own digits


class _Likely(NamedTuple):
    """The table from the source's values up to some point, and the chance of all after it."""

    table: ByCases
    rest: Number
    cut_short: frozenset[int]  # the images of those later values


@dataclass(frozen=True)
class LazyMap(Law):
    """A function of a law with a long tail, such as the winners in a large hall.

    Each chance of that tail is dear, and hardly counts. So for digits it is bounded as a whole,
    unless the chance that is asked for lies out there itself.
    """

    law: Law
    images: Cases

    @lazy
    def _whole(self) -> Deferred:
        return every_case(self.law, self.images)

    def _shape(self) -> Shape:
        return replace(self._whole.shape, long_tailed=True)

    def likely_values(self, tail: Exact) -> Sequence[int]:
        last = quantile(self.law, 1 - tail)
        return values_of((n, image) for n, image in self.images if n <= last)

    @cached(4, by_precision=True)
    def _likely(self) -> _Likely:
        negligible = -trusted_bits(working_bits())
        count = 0
        for n, _ in self.images:
            count += 1
            if magnitude(self.law.pmf(n)) < negligible and magnitude(self.law.sf(n)) < negligible:
                break
        table = _mapped_table(self.law, self.images[:count])
        return _Likely(table, self.law.sf(n), frozenset(values_of(self.images[count:])))

    def _pmf(self, n: int) -> Number:
        if not self.possible(n):
            return ZERO
        if precision() is not None:
            table, rest, cut_short = self._likely()
            chance = table.pmf(n)
            if n in cut_short:
                chance += up_to(rest)
            if _may_do(chance):
                return chance
        return self._whole.pmf(n)

    def _sf(self, n: int) -> Number:
        if precision() is not None:
            table, rest, _ = self._likely()
            # The table sums from either end, and so takes the rest to lie on either side of n.
            chance = table.sf(n) + up_to(rest) - up_to(rest)
            if _may_do(chance) and _may_do(1 - chance):
                return chance
        return self._whole.sf(n)

    def _moment(self, order: int) -> Number:
        return self._moment_about(0, order)

    def variance(self) -> Number:
        """About a likely value, since raw moments would cancel and so need more of the tail."""
        _, centre = self.images[0]
        # The bound on the tail grows with the spread once more than for a mean.
        extra = int(self.shape.end - self.least).bit_length()
        mean = with_extra_bits(extra, self._moment_about, centre, 1)
        return with_extra_bits(extra, self._moment_about, centre, 2) - mean * mean

    def _moment_about(self, centre: int, order: int) -> Number:
        powers = {n: exactly(power, Exact(image - centre), order) for n, image in self.images}
        return expectation(self.law, powers)


def _may_do(chance: Number) -> bool:
    """A minute chance with no sure digit still settles a comparison, or a cell's decimal places."""
    return working_bits() <= _FIRST_TRIES or not is_vague(chance)


def every_case(law: Law, images: Cases) -> Deferred:
    return Deferred(values_of(images), _mapped_table, (law, images))


@stored_as("mapped table")
def _mapped_table(law: Law, images: Cases) -> ByCases:
    return ByCases(images, lambda sources: total(map(law.pmf, sources)))


def mapped(law: Law, images: Cases) -> Law:
    """`images` pairs each possible value of the law, in order, with the value that it becomes."""
    if isinstance(law, Scaled):
        return mapped(law.law, tuple((law.last_source(n), image) for n, image in images))
    if isinstance(law, Negated):  # so that its long tail is at the far end again
        return mapped(law.law, tuple((-n, image) for n, image in reversed(images)))
    if law.shape.long_tailed:
        return LazyMap(law, images)
    return every_case(law, images)
