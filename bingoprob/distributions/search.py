"""Quantiles, modes and likely values, with every comparison proven."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bingoprob.distributions.law import Law, Support
from bingoprob.distributions.negated import Negated
from bingoprob.distributions.priced import Bundles, Priced, Rising
from bingoprob.distributions.scaled import Scaled
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.numbers.proof import sign, significant

_SINGLE_STEPS = 8  # near the mode no run can be passed over, so one is tried only this often


def first_true(test: Callable[[int], bool], ends: Support, start: int, step: int = 1) -> int:
    """The least n within `ends` that passes a test which, once passed, stays passed.

    The steps from `start` double until they bracket the answer, and the bracket is then bisected.
    This is the exponential search of J. Bentley and A. Yao, "An almost optimal algorithm for
    unbounded searching", Information Processing Letters 5 (1976).
    """
    least, greatest = ends
    failed = None if least is None else least - 1
    passed = greatest
    probe = start
    while failed is None or passed is None or failed + 1 < passed:
        if failed is not None and passed is not None:
            if not failed < probe < passed:
                probe, step = (failed + passed) // 2, 0
        elif failed is not None:
            probe = max(probe, failed + 1)
        elif passed is not None:
            probe = min(probe, passed - 1)
        if test(probe):
            passed, probe = probe, probe - step
        else:
            failed, probe = probe, probe + step
        step *= 2
    return passed


def _landmark(law: Law) -> tuple[int, int]:
    """Where a search should start, and its first step. Neither affects a result."""
    if isinstance(law, Bundles):
        start, step = _landmark(law.law)
        return law.image(start), step // law.per + 1
    guide = law.shape.guide
    if guide is None:
        return law.shape.origin, 1
    std = significant(guide.variance, 2, root=True)
    # A mean near 0 would need many bits for its own digits, so it is taken from well below itself.
    shift = 0 if law.shape.start >= 0 else int(std) + 1
    mean = significant(lambda: guide.moment(1) + shift, 6)
    return int(mean) - shift, int(std) // 2 + 1


def quantile(law: Law, q: Exact, strictly: bool = False) -> int:
    """The least n with cdf(n) >= q, or `strictly` above it, for 0 < q < 1."""
    if isinstance(law, Scaled | Rising):
        return law.image(quantile(law.law, q, strictly))
    if isinstance(law, Negated):
        return -quantile(law.law, 1 - q, not strictly)

    def reached(n: int) -> bool:
        side = sign(lambda: law.cdf(n) - q)
        return side > 0 or (side == 0 and not strictly)

    shape = law.shape
    can_list = shape.sparse and None not in law.support and not shape.sources
    if shape.listed or can_list:
        values = law.values()
        return values[first_true(lambda i: reached(values[i]), (0, len(values) - 1), 0)]
    return first_true(reached, law.support, *_landmark(law))


def values_as_likely_as(law: Law, chance: Exact) -> Iterator[int]:
    """The values with at least this chance, in order, by halving each run that holds so much."""

    def within(first: int, last: int) -> Iterator[int]:
        if sign(lambda: law.sf(first - 1) - law.sf(last) - chance) < 0:
            return
        if first == last:
            yield first
        else:
            middle = (first + last) // 2
            yield from within(first, middle)
            yield from within(middle + 1, last)

    return within(quantile(law, chance), quantile(law, 1 - chance, strictly=True))


def mode(law: Law, last: bool = False) -> int:
    """The least of the likeliest values, or the `last` of them."""
    if isinstance(law, Scaled) or (isinstance(law, Priced) and not law.has_free_bundles):
        return law.image(mode(law.law, last))
    if isinstance(law, Negated):
        return -mode(law.law, not last)
    if law.shape.log_concave:

        def has_peaked(n: int) -> bool:
            side = _lead(law, n, n + 1)
            return side > 0 or (side == 0 and not last)

        return first_true(has_peaked, law.support, *_landmark(law))
    median = quantile(law, Exact(1, 2))
    if sign(lambda: 2 * law.pmf(median) - 1) > 0:
        return median
    return _Scan(law, last).mode(median)


def _lead(law: Law, a: int, b: int) -> int:
    """The sign of P(X = a) - P(X = b)."""
    return sign(lambda: law.pmf(a) - law.pmf(b))


@dataclass(frozen=True)
class _Scan:
    """The mode, by passing over runs of values, which double while they cannot beat the best."""

    law: Law
    last: bool  # whether the later of two equals wins

    def _beats(self, n: int, best: int) -> bool:
        if n == best:
            return False
        side = _lead(self.law, n, best)
        return side > 0 or (side == 0 and (n > best) == self.last)

    def _may_beat(self, first: int | None, last: int | None, best: int) -> bool:
        """Whether the values from `first` to `last` beat the best when they are taken together."""
        law = self.law

        def together() -> Number:
            from_first = ONE if first is None else law.sf(first - 1)
            return from_first if last is None else from_first - law.sf(last)

        side = sign(lambda: together() - law.pmf(best))
        if side != 0:
            return side > 0
        if self.last:
            return last is None or last > best
        return first is None or first < best

    def _first_rival(self, best: int) -> int:
        """A value below which all the others together cannot beat the best."""
        shape = self.law.shape
        if shape.least is not None and (shape.listed or shape.sparse):
            return shape.least
        _, step = _landmark(self.law)
        ends = shape.least, best
        return first_true(lambda n: self._may_beat(shape.least, n, best), ends, best - 1, step)

    def mode(self, best: int) -> int:
        n: int | None = self._first_rival(best)
        length = 1
        singles = 1  # the values that were taken one by one since a run was tried
        while n is not None:
            if length == 1:
                if self._beats(n, best):
                    best = n
                singles += 1
            elif self._may_beat(n, n + length - 1, best):
                length, singles = length // 2, 0
                continue
            elif n > best and not self._may_beat(n + length, None, best):
                break
            n = next(iter(self.law.onward(n + length)), None)
            if length > 1 or singles >= _SINGLE_STEPS:
                length *= 2
        return best
