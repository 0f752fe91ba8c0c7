"""The chances of many values at once, as a log of observations or an array of samples needs them.

A law proves one chance at a time, and for a large collection each takes a millisecond. But most
laws have a closed form or a table, from which `decimal_chances` bounds them all in one pass. Such
a chance is stated only where both ends round alike, so its digits are those of `significant`, which
proves the rest one at a time.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import partial

from bingoprob.distributions.conditioned import Conditioned
from bingoprob.distributions.extremes import Extreme
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law, Tabulated
from bingoprob.distributions.negated import Negated
from bingoprob.distributions.plan import quick_tail
from bingoprob.distributions.scaled import Scaled
from bingoprob.kernels.decimal_chances import (
    CERTAIN,
    IMPOSSIBLE,
    DecimalInterval,
    Intervals,
    survival_in_table,
    survival_in_tail,
)
from bingoprob.kernels.tails import Tail
from bingoprob.numbers.bounds import Number, is_vague, magnitude
from bingoprob.numbers.integers import private_context
from bingoprob.numbers.proof import settle, significant
from bingoprob.runtime.budget import attempt
from bingoprob.runtime.costs import SECOND
from bingoprob.runtime.options import at_precision

SurvivalBounds = dict[int, DecimalInterval]  # P(X > n), by n

_ZERO = Decimal(0)

_MANY = 20  # fewer values than this are quicker one at a time
_ROWS_PER_VALUE = 30  # a long table pays if we want one of every so many of its rows
SHORT_TABLE = 40_000  # one of fewer rows takes about as long as a search for any other way

# The microseconds, for each value, that a step may take before it is given up.
_PASS_WORTH = 2000  # one pass: about the time of the slowest laws themselves
_TAIL_WORTH = 12  # finding a closed form
_TAIL_WORTH_BESIDE_A_TABLE = 5
_START_WORTH = 10 * SECOND  # and for a pass as a whole, since it may have to make a table

# The digits beyond those asked for, at each pass. Terms cancel most where a chance is least.
_SPARE_DIGITS = (20, 80, 340, 1280)  # 340 reaches past the least float


class _NoPass(Exception):
    """The law, or a part of it, has neither a closed form nor a table that is worth making."""


def chances_at(
    law: Law, measure: str, values: Iterable[int], digits: int, negligible: Decimal = _ZERO
) -> dict[int, Decimal]:
    """The "pmf", "cdf" or "sf" at each value, rounded to significant digits.

    A chance of at most `negligible` may be given as 0, which spares the proof of its digits.
    """
    pending = sorted(set(values))
    chances: dict[int, Decimal] = {}
    for spare in _SPARE_DIGITS:
        if len(pending) < _MANY:
            break
        one_pass = partial(in_one_pass, law, measure, pending, digits, spare, negligible)
        found = attempt(one_pass, _START_WORTH + _PASS_WORTH * len(pending))
        if found is None:
            break
        chances.update(found)
        pending = [n for n in pending if n not in found]
        # No interval tells an impossible value from a very unlikely one.
        if measure == "pmf" and negligible == 0:
            chances.update((n, _ZERO) for n in reversed(pending) if not law.possible(n))
            pending = [n for n in pending if n not in chances]
    for n in reversed(pending):  # the farthest first, so that a law makes its table once
        formula = partial(getattr(law, measure), n)
        if negligible > 0 and settle(formula, partial(_is_below, negligible), digits):
            chances[n] = _ZERO
        else:
            chances[n] = significant(formula, digits)
    return chances


def _is_below(negligible: Decimal, chance: Number) -> bool | None:
    """True if the bounds show that, False if their first digit is sure, and otherwise None."""
    if magnitude(chance) < negligible.adjusted() * math.log2(10):
        return True
    return None if is_vague(chance) else False


def in_one_pass(
    law: Law,
    measure: str,
    values: Sequence[int],
    digits: int,
    spare: int,
    negligible: Decimal = _ZERO,
) -> dict[int, Decimal] | None:
    """The chances at those of the rising `values` where intervals decide the digits."""
    intervals = Intervals(digits + spare)
    needed = values
    if measure == "pmf":
        needed = sorted({*values, *(n - 1 for n in values)})
    try:
        above = survival_bounds(law, needed, intervals)
    except _NoPass:
        return None
    rounded = private_context(digits).plus
    chances = {}
    for n in values:
        if measure == "pmf":
            low, high = intervals.minus(above[n - 1], above[n])
        elif measure == "cdf":
            low, high = intervals.complement(above[n])
        else:
            low, high = above[n]
        chance = rounded(low)
        if high <= negligible:
            chances[n] = _ZERO
        elif chance == rounded(high):
            chances[n] = chance
    return chances


def survival_bounds(law: Law, values: Sequence[int], intervals: Intervals) -> SurvivalBounds:
    """Bounds on P(X > n) at each of the rising values."""
    least, end = law.shape.start, law.shape.end
    above = {n: CERTAIN for n in values if n < least}
    above.update((n, IMPOSSIBLE) for n in values if n >= end)
    inside = [n for n in values if least <= n < end]
    if not inside:
        return above
    if isinstance(law, Scaled):
        return above | _of_scaled(law, inside, intervals)
    if isinstance(law, Negated):
        inner = survival_bounds(law.law, [-n - 1 for n in reversed(inside)], intervals)
        return above | {n: intervals.complement(inner[-n - 1]) for n in inside}
    if isinstance(law, Extreme):
        return above | _of_extreme(law, inside, intervals)
    if isinstance(law, Conditioned):
        return above | _of_conditioned(law, inside, intervals)
    return above | _of_model(law, inside, intervals)


def _of_scaled(law: Scaled, values: list[int], intervals: Intervals) -> SurvivalBounds:
    inner = {n: (n - law.shift) // law.factor for n in values}
    above = survival_bounds(law.law, sorted(set(inner.values())), intervals)
    return {n: above[inner[n]] for n in values}


def _of_extreme(law: Extreme, values: list[int], intervals: Intervals) -> SurvivalBounds:
    """The maximum is at most n if all are, and the minimum is above n if all are."""
    every = dict.fromkeys(values, CERTAIN)
    for part, copies in law.parts:
        for n, above in survival_bounds(part, values, intervals).items():
            side = intervals.complement(above) if law.greatest else above
            every[n] = intervals.times(every[n], intervals.power(side, copies))
    if law.greatest:
        return {n: intervals.complement(every[n]) for n in values}
    return every


def _of_conditioned(law: Conditioned, values: list[int], intervals: Intervals) -> SurvivalBounds:
    """P(n < X <= last) / P(first <= X <= last)."""
    before = law.first - 1
    if law.last is None:
        above = survival_bounds(law.law, [before, *values], intervals)
        cut = IMPOSSIBLE
    else:
        above = survival_bounds(law.law, [before, *values, law.last], intervals)
        cut = above[law.last]
    kept = intervals.minus(above[before], cut)
    return {n: intervals.over(intervals.minus(above[n], cut), kept) for n in values}


def _of_model(law: Law, values: list[int], intervals: Intervals) -> SurvivalBounds:
    """From the law's closed form, if that is quickly found, or else from its table."""
    digits = intervals.digits
    if law.shape.least is None:
        raise _NoPass
    rows = values[-1] - law.least
    most_rows = max(SHORT_TABLE, _ROWS_PER_VALUE * len(values))
    tabulated = isinstance(law, Tabulated) and rows <= most_rows
    if law.support[1] is None:
        worth = _TAIL_WORTH_BESIDE_A_TABLE if tabulated else _TAIL_WORTH
        # The count goes up to a power of 2, so that a search which has failed is seldom made again.
        tail = quick_tail(law, worth << len(values).bit_length())
        if tail is not None:
            return _of_tail(law, tail, values, intervals)
    if tabulated or isinstance(law, Finite):
        table = at_precision(digits * 10 // 3, law.table, values[-1])
        return survival_in_table(table, values, digits)
    raise _NoPass


def _of_tail(law: Law, tail: Tail, values: list[int], intervals: Intervals) -> SurvivalBounds:
    above = survival_in_tail(tail, values, intervals.digits)
    for n in reversed(values):
        if n not in above:  # the first values need not follow the tail's rule
            above[n] = intervals.around(significant(partial(law.sf, n), intervals.digits))
    return above
