"""Solving function(x) = target. Interpolation picks the points, and only exact signs decide.

A bracket around the crossing shrinks in three steps: by powers of ten until its ends are of one
size; by the secant until it is far narrower than the last digit; and at last by the sign at the
edge of that digit's rounding, which is the proof.

The second step guards the secant with bisection, as Brent's method does (see scipy's `brentq`). But
a proof needs both ends of the bracket to close in, so it is a form of quadratic interval
refinement: J. Abbott, "Quadratic Interval Refinement for Real Roots", arXiv:1203.1227.
"""

import numbers
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import NoReturn

from bingoprob.errors import InputError, NotWhole, short_repr
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    is_list,
    read_digits,
    read_list,
    read_number,
)
from bingoprob.runtime.budget import job, limit_size, size_limit, work_left
from bingoprob.runtime.costs import SECOND

_USE_BISECT = (
    "To find a whole number, such as the largest hard pity that meets a limit, use Python's bisect:"
    ' see "Solving for a whole number" in the manual\'s page on papers'
)
_TEN = Exact(10)
_MOST_DIGITS = 1000
# No finite test tells a jump from a slope. These are digits past those asked for:
_LEAST_DEPTH = 12  # every crossing is followed this far, to find a small jump on a slope
_MOST_DEPTH = 120  # and one that still looks like a jump here is called one
_DEEP_WORK = 2 * SECOND  # or sooner, once following it past the least depth has cost this
_MOST_ZEROS = 4  # times the most depth: how near to 0 a crossing is sought, in powers of ten
_TEST_HALVINGS = 3  # across a slope these shrink the rise at least by half, and across a jump not
_LEAST_GAIN = 3  # a step of the secant tries to trap the crossing within the width / 2^gain


def solve(
    function: Callable[[Exact], int | Fraction],
    target: NumberLike,
    between: Iterable[NumberLike],
    *,
    digits: CountLike = 6,
) -> Decimal:
    """The x at which a rising or falling function meets a target, to proven digits.

    The digits are proven by the signs of ``function(x) - target`` at the two edges of their
    rounding, half-even. Each call of `function` has its own budget.

    Parameters
    ----------
    function : callable
        It takes an Exact from `between`, and never one outside. It must return an exact number: a
        float or a Decimal may be rounded, and proves nothing.
    target : number
        The value to meet, such as 50 or "99%".
    between : pair of numbers
        The two ends of the search.
    digits : int
        The significant digits of the answer.

    Returns
    -------
    Decimal

    Raises
    ------
    InputError
        If the target is out of range, or if the function jumps over it, stays at it, or is seen to
        both rise and fall.

    Examples
    --------
    The rate at which a banner with hard pity at 90 takes 50 pulls on average:

    >>> from bingoprob import Banner
    >>> solve(lambda rate: Banner(rate, hard=90).pulls().mean(), 50, ("0.1%", "50%"))
    Decimal('0.0147488')
    """
    if not callable(function):
        raise InputError(
            f"function must be one such as lambda x: x * x, not {short_repr(function)}"
        )
    count = read_digits(digits)
    limit_size(count, _MOST_DIGITS, f"solving to digits={count}", "digits")
    bracket = _Bracket(function, read_number(target, "target"), *_read_ends(between))
    _find_scale(bracket)
    _close_in(bracket, count)
    # The bracket is now far narrower than a last digit, so at most one edge lies within it.
    for edge in _edges(_rounded(bracket.middle, count)):
        bracket.probe(edge)
    if bracket.is_point:
        _look_beside(bracket, count)
    return _rounded(bracket.middle, count)


def _read_ends(between: object) -> list[Exact]:
    given = read_list(between, "between") if is_list(between) else []
    if len(given) != 2:
        raise InputError(
            f'between must be two ends such as ("1%", "50%"), not {short_repr(between)}'
        )
    ends = sorted(read_number(end, "each end of between") for end in given)
    if ends[0] == ends[1]:
        raise InputError(f"the ends of between must differ, and both are {_brief(ends[0])}")
    return ends


class _Bracket:
    """`low` and `high` enclose the crossing, and are equal once a point meets the target."""

    def __init__(
        self, function: Callable[[Exact], object], target: Exact, first: Exact, last: Exact
    ) -> None:
        self.function = function
        self.target = target
        self.ends = first, last
        self.low, self.high = first, last
        self.work = 0.0  # of all the function's calls
        self.values = {x: self._evaluate(x) for x in self.ends}
        start, end = self.values.values()
        if not min(start, end) <= target <= max(start, end):
            raise InputError(
                f"the target {_brief(target)} is outside the function's range: it goes from "
                f"{_brief(start)} at {_brief(first)} to {_brief(end)} at {_brief(last)}"
            )
        if start == end:
            self._refuse_flat(first, last)
        self.rising = start < end
        if start == target:
            self.high = first
        elif end == target:
            self.low = last

    @job
    def _evaluate(self, x: Exact) -> Exact:
        before = work_left()
        try:
            result = self.function(x)
        except NotWhole as error:
            raise InputError(f"solve tries fractions, and {error.cause}. {_USE_BISECT}") from None
        value = _exact_result(result, x)
        self.work += before - work_left()
        return value

    @property
    def width(self) -> Exact:
        return self.high - self.low

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def ends_at_zero(self) -> bool:
        return 0 in (self.low, self.high)

    @property
    def middle(self) -> Exact:
        return (self.low + self.high) / 2

    @property
    def rise(self) -> Exact:
        return abs(self.values[self.high] - self.values[self.low])

    def secant(self) -> Exact:
        """Where the chord between the ends meets the target."""
        return self.low + self.width * (abs(self.target - self.values[self.low]) / self.rise)

    def probe(self, x: Exact) -> None:
        """Take the sign at x, if that is in range, and check it against the bracket's ends."""
        if x in self.values or not self.ends[0] < x < self.ends[1]:
            return
        self.values[x] = self._evaluate(x)
        self._check_order(x, self.low)
        self._check_order(x, self.high)
        if not self.low < x < self.high:
            return
        if self.values[x] == self.target:
            self.low = self.high = x
        elif (self.values[x] < self.target) == self.rising:
            self.low = x
        else:
            self.high = x

    def _check_order(self, x: Exact, end: Exact) -> None:
        left, right = sorted((x, end))
        if self.values[left] == self.values[right]:
            if self.values[x] == self.target:
                self._refuse_flat(left, right)
        elif (self.values[left] < self.values[right]) != self.rising:
            raise InputError(
                f"the function both rises and falls, as seen near {_brief(x)}, so it may meet "
                "the target more than once: narrow between to where it does only one"
            )

    def halve(self) -> None:
        if not self.is_point:
            self.probe(_short(self.middle, self.width / 8))

    def _refuse_flat(self, first: Exact, last: Exact) -> NoReturn:
        other = "beside it" if _brief(first) == _brief(last) else _brief(last)
        raise InputError(
            f"the function is flat at the target, so no single x meets it: it is "
            f"{_brief(self.target)} at {_brief(first)} and {other}. {_USE_BISECT}"
        )

    def refuse_jump(self, place: Exact) -> NoReturn:
        raise InputError(
            f"the function jumps over the target {_brief(self.target)} near {_brief(place)}, from "
            f"{_brief(self.values[self.low])} to {_brief(self.values[self.high])} within "
            f"{self.width:.0e}: for a median or a quantile, solve for the cdf instead"
        )


def _exact_result(value: object, x: Exact) -> Exact:
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Exact(value)
    if isinstance(value, Decimal):
        hint = (
            "a Decimal may be rounded, and proves no digits: leave out digits= in the function, "
            "and use variance() in place of std()"
        )
    elif isinstance(value, numbers.Real) and not isinstance(value, bool):
        hint = 'a float proves no digits: write constants as Exact("0.5"), and avoid math and float'
    else:
        hint = "return a number such as a mean() or a cdf(n)"
    raise InputError(
        f"the function must return an exact number, but at {_brief(x)} gave {short_repr(value)}; "
        f"{hint}"
    )


def _find_scale(bracket: _Bracket) -> None:
    """Narrow by powers of ten, until the ends have one sign and nearly one size."""
    if bracket.low < 0 < bracket.high:
        bracket.probe(ZERO)
    side = 1 if bracket.high > 0 else -1
    stride = 1
    while bracket.ends_at_zero and not bracket.is_point:  # a galloping search towards 0
        rise = bracket.rise
        exponent = _exponent(bracket.width) - stride
        bracket.probe(side * _TEN**exponent)
        stuck = bracket.ends_at_zero and 2 * bracket.rise > rise
        if stuck and exponent < -_MOST_ZEROS * size_limit(_MOST_DEPTH):
            bracket.refuse_jump(ZERO)
        stride *= 2
    while not bracket.is_point:  # bisection of the exponent; 3 is near the middle of a decade
        low, high = _exponent(bracket.low), _exponent(bracket.high)
        if abs(low - high) <= 1:
            break
        bracket.probe(side * 3 * _TEN ** ((low + high) // 2))


def _close_in(bracket: _Bracket, digits: int) -> None:
    """Narrow until the rise across the bracket shrinks with it, as across a jump it does not."""
    size = min(abs(bracket.low), abs(bracket.high))
    work_by_depth = []
    for depth in range(_LEAST_DEPTH, size_limit(_MOST_DEPTH) + 1, _LEAST_DEPTH):
        _narrow(bracket, size / _TEN ** (digits + depth))
        rise = bracket.rise
        for _ in range(_TEST_HALVINGS):
            bracket.halve()
        if 2 * bracket.rise <= rise:
            return
        work_by_depth.append(bracket.work)
        if work_by_depth[-1] - work_by_depth[0] > size_limit(_DEEP_WORK):
            break
    bracket.refuse_jump(bracket.middle)


def _narrow(bracket: _Bracket, goal: Exact) -> None:
    """Quadratic interval refinement, until the bracket is no wider than `goal`.

    Probe on both sides of the secant's point. If that traps the crossing, try to gain twice as
    many bits at the next step; if not, half as many, and bisect.
    """
    gain = _LEAST_GAIN
    sloped = True  # on a step function the secant tells nothing
    while bracket.width > goal:
        rise = bracket.rise
        margin = max(bracket.width / 2**gain, goal / 4)
        if sloped:
            guess = bracket.secant()
            for side in (guess - margin, guess + margin):
                x = _short(side, margin / 4)
                if bracket.low < x < bracket.high:
                    bracket.probe(x)
        trapped = bracket.width <= 3 * margin  # two margins, and what `_short` moved the probes
        if trapped:
            gain *= 2
        else:
            gain = max(gain // 2, _LEAST_GAIN)
            bracket.halve()
        sloped = bracket.rise != rise


def _look_beside(bracket: _Bracket, digits: int) -> None:
    """A point that meets the target is the answer only if its neighbours do not."""
    x = bracket.low
    first, last = bracket.ends
    size = min(abs(x) if x else ONE, last - first)
    step = _TEN ** (_exponent(size) - digits - 2 * _LEAST_DEPTH)
    bracket.probe(x - step)
    bracket.probe(x + step)


def _rounded(x: Exact, digits: int) -> Decimal:
    if x == 0:
        return Decimal(0)
    return Decimal(f"{x:.{digits - 1}e}")


def _edges(rounded: Decimal) -> list[Exact]:
    """The two ties between a rounded number and its neighbours. Only 0 itself rounds to 0."""
    if not rounded:
        return []
    _, figures, exponent = rounded.as_tuple()
    size = abs(Exact(rounded))
    half_unit = _TEN ** int(exponent) / 2
    inner, outer = size - half_unit, size + half_unit
    if figures[0] == 1 and not any(figures[1:]):  # below a power of ten, the digits are finer
        inner = size - half_unit / 10
    if rounded < 0:
        return [-inner, -outer]
    return [inner, outer]


def _exponent(x: Exact) -> int:
    """The greatest whole e with 10^e <= |x|."""
    near = _rounded(x, 1).adjusted()
    return near - 1 if abs(x) < _TEN**near else near


def _short(x: Exact, tolerance: Exact) -> Exact:
    """A nearby decimal of few digits, since a model's exact work grows with them."""
    return round(x, -_exponent(tolerance))


def _brief(x: Exact) -> str:
    return f"{x:.9g}"
