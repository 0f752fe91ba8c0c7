"""The hazard of a wait on its tries 1, 2, 3, ..., and the ranges of tries that share one.

A flat rate of one in a million has waits of millions of tries, and one hazard. So the tries are
first cut into ranges over which the law's form shows the hazard to be steady. Neighbouring ranges
may still share a hazard, as the pulls before soft pity do, and `changes` proves which do not.
"""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import pairwise

from bingoprob.distributions.conditioned import Conditioned
from bingoprob.distributions.extremes import Extreme
from bingoprob.distributions.law import VALUE_COST, Law
from bingoprob.distributions.listed_chances import FirstSuccess
from bingoprob.distributions.many_chances import chances_at
from bingoprob.distributions.plan import quick_tail
from bingoprob.distributions.scaled import Scaled
from bingoprob.kernels.decimal_chances import DecimalInterval, Intervals
from bingoprob.numbers.bounds import Number, exactly
from bingoprob.numbers.exact import ONE, ZERO
from bingoprob.numbers.proof import inverse, sign
from bingoprob.runtime.budget import afford, attempt, charge
from bingoprob.runtime.costs import SECOND

_TAIL_WORTH = 20  # the microseconds, for each try, that finding a closed form may save
_MOST_TAIL_WORK = SECOND
_TELLING_DIGITS = 20  # hazards that agree to so many digits are most likely equal
_QUICK_FRACTIONS = SECOND / 100  # the work that they get, before more bits are tried instead
_BOUND_COST = 4
_WHAT = "the hazards of a wait this long"


def hazard(law: Law, n: int) -> Number:
    """P(X = n given X >= n), for an n that is not past the greatest value."""
    if n < law.shape.start:
        return ZERO
    if n == law.shape.end:
        return ONE
    return law.pmf(n) * inverse(partial(law.sf, n - 1))


def steady_ranges(law: Law, longest: int) -> list[tuple[int, int]]:
    """The tries from 1 to `longest`, as ranges (first, last) that each have one hazard.

    Tries past the greatest value have none, and are one range.
    """
    least, greatest = law.least, law.shape.greatest
    firsts = {1, least}
    if greatest is not None:
        firsts.update((greatest, greatest + 1))
    if least < longest:
        # The count goes up to a power of 2, so that a search which has failed is seldom made again.
        work = min(_TAIL_WORTH << longest.bit_length(), _MOST_TAIL_WORK)
        unsteady = int(min(_steady_from(law, work) - 1, longest))
        afford(VALUE_COST * _sure_values(law, unsteady), _WHAT)
        values = law.between(least, unsteady)  # between two of them, the hazard is 0
        charge(len(values), _WHAT)
        firsts.update(values, (n + 1 for n in values), [max(unsteady + 1, 1)])
    starts = sorted(n for n in firsts if n <= longest)
    return [(first, following - 1) for first, following in pairwise([*starts, longest + 1])]


def _sure_values(law: Law, last: int) -> int:
    """At least so many values up to `last` are possible."""
    return last - law.least if law.shape.gapless else 0


def _steady_from(law: Law, work: float) -> float:
    """A try from which the hazard is sure not to change before the greatest value."""
    if law.shape.start == law.shape.end:
        return 1
    if isinstance(law, FirstSuccess):
        return len(law.chances)
    if isinstance(law, Extreme) and not law.greatest:  # a try fails if it fails for every part
        return min(max(_steady_from(part, work) for part, _ in law.parts), law.shape.end)
    if isinstance(law, Scaled) and law.factor == 1:
        return _steady_from(law.law, work) + law.shift
    if isinstance(law, Conditioned) and law.last is None:
        return max(_steady_from(law.law, work), law.first)
    tail = quick_tail(law, work)
    if tail is not None and list(tail.poles().values()) == [1]:  # P(X > n) is geometric
        return tail.start() + 1
    return law.shape.end


def hazard_bounds(law: Law, tries: Sequence[int], intervals: Intervals) -> list[DecimalInterval]:
    """Bounds on the hazard of each try, as 1 - P(X > n) / P(X > n - 1)."""
    above = _bounds(law, "sf", {*tries, *(n - 1 for n in tries)}, intervals)
    return [intervals.complement(intervals.over(above[n], above[n - 1])) for n in tries]


def _bounds(
    law: Law, measure: str, values: Collection[int], intervals: Intervals
) -> dict[int, DecimalInterval]:
    charge(_BOUND_COST * len(values), _WHAT)
    rounded = chances_at(law, measure, values, intervals.digits)
    return {n: intervals.around(chance) for n, chance in rounded.items()}


def changes(law: Law, tries: Sequence[int]) -> list[int]:
    """Those of the rising tries whose hazard is not that of the one before, the first included."""
    intervals = Intervals(_TELLING_DIGITS)
    # Unlike `hazard_bounds`, this quotient tells two minute hazards apart.
    ending = _bounds(law, "pmf", tries, intervals)
    above = _bounds(law, "sf", [n - 1 for n in tries], intervals)
    bounds = {n: intervals.over(ending[n], above[n - 1]) for n in tries}
    found = list(tries[:1])
    for before, n in pairwise(tries):
        (low, high), (low_before, high_before) = bounds[n], bounds[before]
        if low > high_before or high < low_before or not _share_a_hazard(law, found[-1], n):
            found.append(n)
    return found


def _share_a_hazard(law: Law, first: int, n: int) -> bool:
    """The hazard of a run's `first` try is often a short fraction, so this divides no long ones."""

    def difference() -> Number:
        return law.sf(n) - law.sf(n - 1) * (1 - hazard(law, first))

    exact = attempt(partial(exactly, difference), _QUICK_FRACTIONS)
    if exact is not None:
        return exact == 0
    return sign(difference) == 0
