"""A power law fitted by least squares. A fit is numerical: unlike a query, it is not proven.

For a given exponent, the best scale and floor follow from linear least squares, which leaves one
unknown. This is Golub and Pereyra's variable projection. The exponent is then a root of the slope
of the sum of squares: a scan brackets each such root, and the Anderson-Björck method, a regula
falsi, refines it (see mpmath's `findroot`).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import mpmath

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.public import Public
from bingoprob.reading.arguments import NumberLike, read_number
from bingoprob.runtime.budget import charge, job
from bingoprob.stored import Stored

_DIGITS = 15
_WORKING_DIGITS = 50
# Exponents are first tried from 1/1024 to 32, of either sign, at this many to each doubling.
_TRIALS_PER_OCTAVE = 2
_LEAST_OCTAVE, _GREATEST_OCTAVE = -10, 5
_BISECTIONS = 8  # before the root finder starts, since a narrow bracket makes it sure to converge
_ROOT_DIGITS = 35  # its tolerance: well past the digits shown, and within the working ones
_POINT_COST = 50  # the work of one point at one exponent, in microseconds


def _context() -> Any:
    context = mpmath.MPContext()
    context.dps = _WORKING_DIGITS
    return context


def _real(context: Any, value: Exact) -> Any:
    return context.fdiv(value.numerator, value.denominator)


def _decimal(value: Any) -> Decimal:
    numerator, denominator = mpmath.libmp.to_rational(value._mpf_)
    if numerator == 0:
        return Decimal(0)
    return Decimal(f"{Exact(int(numerator), int(denominator)):.{_DIGITS - 1}e}")


def read_series(points: object, name: str) -> dict[Exact, Exact]:
    """A mapping of x to y, in rising order of x."""
    if not isinstance(points, Mapping) or not points:
        raise InputError(
            f"{name} must map x to y, like {{1: 41.4, 10: 25.5}}, not {short_repr(points)}"
        )
    pairs = []
    for x, y in points.items():
        exact_x = read_number(x, "each x", parameter=False)
        exact_y = read_number(y, f"y at {short_repr(x)}", parameter=False)
        pairs.append((exact_x, exact_y))
    return dict(sorted(pairs))


def _positive(x: Exact) -> Exact:
    if x <= 0:
        raise InputError(f"a power law needs every x above 0, not {x}")
    return x


@dataclass(frozen=True)
class PowerLaw(Stored, metaclass=Public):
    """The curve y = scale / x^exponent + floor, from `fit_power_law`. Call it with x to get y.

    Parameters
    ----------
    scale, exponent, floor, max_error : Decimal
        The attributes, which `fit_power_law` finds to 15 digits.

    Attributes
    ----------
    scale : Decimal
        The height above the floor at x = 1.
    exponent : Decimal
        The power of x.
    floor : Decimal
        The constant term.
    max_error : Decimal
        The curve's largest miss on the fitted points.

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> means = {n: BINGO90.calls("row", n).mean(digits=8) for n in (1, 10, 100, 1000)}
    >>> fit = fit_power_law(means)
    >>> round(fit.scale, 1), round(fit.exponent, 3), round(fit.floor, 1)
    (Decimal('65.9'), Decimal('0.172'), Decimal('-1.3'))
    """

    scale: Decimal
    exponent: Decimal
    floor: Decimal
    max_error: Decimal

    def __call__(self, x: NumberLike) -> Decimal:
        """The curve's y at a positive `x`, to 15 digits.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> means = {n: BINGO90.calls("row", n).mean(digits=8) for n in (1, 10, 100, 1000)}
        >>> round(fit_power_law(means)(50), 1)
        Decimal('32.3')
        """
        context = _context()
        at = _real(context, _positive(read_number(x, "x", parameter=False)))
        scale, exponent, floor = (
            _real(context, Exact(p)) for p in (self.scale, self.exponent, self.floor)
        )
        return _decimal(scale / at**exponent + floor)


class _Curve(NamedTuple):
    """The best curve of one exponent."""

    scale: Any
    floor: Any
    errors: list[Any]
    slope: Any  # of half the errors' sum of squares, as the exponent grows


class _Problem:
    """The points, with the scale and the floor if they are fixed, as mpmath's numbers."""

    def __init__(
        self, points: dict[Exact, Exact], scale: Exact | None, floor: Exact | None
    ) -> None:
        context = _context()
        self.context = context
        self._logs = [context.log(_real(context, _positive(x))) for x in points]
        self._ys = [_real(context, y) for y in points.values()]
        self._scale = None if scale is None else _real(context, scale)
        self._floor = None if floor is None else _real(context, floor)

    def curve(self, exponent: Any) -> _Curve:
        charge(_POINT_COST * len(self._ys), "a fit to this many points")
        powers = [self.context.exp(-exponent * log) for log in self._logs]
        scale = self._best_scale(powers)
        floor = self._floor
        if floor is None:
            floor = self._mean(self._ys) - scale * self._mean(powers)
        errors = [scale * power + floor - y for power, y in zip(powers, self._ys)]
        changes = [power * log for power, log in zip(powers, self._logs)]
        return _Curve(scale, floor, errors, slope=-scale * self.context.fdot(errors, changes))

    def _best_scale(self, powers: list[Any]) -> Any:
        """The regression of y on the powers: about their means, unless the floor is fixed."""
        if self._scale is not None:
            return self._scale
        base = self._floor
        if base is None:
            base = self._mean(self._ys)
            mean_power = self._mean(powers)
            powers = [power - mean_power for power in powers]
        heights = [y - base for y in self._ys]
        return self.context.fdot(powers, heights) / self.context.fdot(powers, powers)

    def _mean(self, values: list[Any]) -> Any:
        return self.context.fsum(values) / len(values)

    def _squares(self, exponent: Any) -> Any:
        return self.context.fsum(self.curve(exponent).errors, squared=True)

    def _slope(self, exponent: Any) -> Any:
        return self.curve(exponent).slope

    def best_exponent(self) -> Any:
        trials = self._trial_exponents()
        slopes = [self._slope(exponent) for exponent in trials]
        minima = [
            self._root(trials[i], trials[i + 1])
            for i in range(len(trials) - 1)
            if slopes[i] < 0 <= slopes[i + 1]
        ]
        best = min(minima, key=self._squares, default=None)
        if best is None or self._squares(best) > min(map(self._squares, (trials[0], trials[-1]))):
            raise InputError(
                "no power law with an exponent from -32 to 32 fits these points: fix floor or scale"
            )
        return best

    def _trial_exponents(self) -> list[Any]:
        real = self.context.mpf
        steps = range(_LEAST_OCTAVE * _TRIALS_PER_OCTAVE, _GREATEST_OCTAVE * _TRIALS_PER_OCTAVE + 1)
        sizes = [real(2) ** (real(step) / _TRIALS_PER_OCTAVE) for step in steps]
        # Lopsided, so that a root finder's first guess between the signs is not 0 itself.
        return [-size * 9 / 8 for size in reversed(sizes)] + sizes

    def _root(self, low: Any, high: Any) -> Any:
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            if self._slope(middle) < 0:
                low = middle
            else:
                high = middle
        unit = abs(self._slope(low))
        return self.context.findroot(
            lambda exponent: self._slope(exponent) / unit,
            (low, high),
            solver="anderson",
            tol=self.context.mpf(10) ** -_ROOT_DIGITS,
            verify=False,
        )


@job
def fit_power_law(
    points: Mapping[Any, NumberLike],
    *,
    floor: NumberLike | None = None,
    scale: NumberLike | None = None,
) -> PowerLaw:
    """The curve y = scale / x^exponent + floor that fits best, by least squares in y.

    The exponent is sought from -32 to 32. A fit is numerical: unlike a query, its digits are not
    proven.

    Parameters
    ----------
    points : mapping
        Each positive x mapped to its y.
    floor, scale : number, optional
        One that is given stays fixed.

    Returns
    -------
    PowerLaw

    Examples
    --------
    The mean call of the first row, against the tickets in play. No row comes before call 5:

    >>> from bingoprob import BINGO90
    >>> means = {n: BINGO90.calls("row", n).mean(digits=8) for n in (1, 10, 100, 1000)}
    >>> round(fit_power_law(means, floor=5).exponent, 3)
    Decimal('0.205')
    """
    data = read_series(points, "points")
    fixed_scale = _read_fixed(scale, "scale")
    fixed_floor = _read_fixed(floor, "floor")
    unknowns = 1 + [fixed_scale, fixed_floor].count(None)
    if len(data) < unknowns:
        raise InputError(f"a fit with {unknowns} unknowns needs {unknowns} points, not {len(data)}")
    problem = _Problem(data, fixed_scale, fixed_floor)
    exponent = problem.best_exponent()
    curve = problem.curve(exponent)
    return PowerLaw(
        scale=_decimal(curve.scale),
        exponent=_decimal(exponent),
        floor=_decimal(curve.floor),
        max_error=_decimal(max(abs(error) for error in curve.errors)),
    )


def _read_fixed(value: object, name: str) -> Exact | None:
    if value is None:
        return None
    return read_number(value, name, parameter=False)
