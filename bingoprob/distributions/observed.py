"""Observed data: reading a log of values, and its likelihood under a law."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from decimal import Decimal
from functools import partial, reduce
from typing import Any, Protocol

from bingoprob.distributions.law import Law
from bingoprob.distributions.many_chances import chances_at
from bingoprob.distributions.values import Value, is_flag, read_point
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.bounds import Number, between, between_decimals, exactly, power
from bingoprob.numbers.exact import ONE, ZERO, Exact, as_index, coprime, reduced
from bingoprob.numbers.integers import fast_power, private_context
from bingoprob.numbers.proof import Formula
from bingoprob.reading.arguments import is_list, read_list
from bingoprob.reading.columns import is_missing
from bingoprob.runtime.budget import afford, charge, work_left
from bingoprob.runtime.costs import gcd_cost, power_cost
from bingoprob.runtime.options import precision, with_extra_bits

Log = dict[str, Counter[int]]  # for "pmf" and for "sf": how often each of the law's values was met

_SHORT_FLOAT = 12  # a float that prints in so few characters is the decimal that it shows
_HOPELESS = 10  # short of so many budgets, count all the work, so that a refusal's advice is true
_EXACT = "the exact likelihood of this many observations"


class Series(Protocol):
    """What type checkers need to know of a pandas Series."""

    @property
    def iloc(self) -> Any: ...


def read_weights(weights: Any) -> list[tuple[Any, Any]]:
    """The values and weights of a mapping, or of a Series by its index."""
    if isinstance(weights, Mapping):
        return list(weights.items())
    if hasattr(weights, "iloc") and weights.ndim == 1:
        # Not `items`, which would widen a float32 such as 0.1 into a longer decimal.
        return list(zip(weights.index.to_numpy(), weights.to_numpy()))
    raise InputError(
        f"weights must map values to weights, like {{1: 3}} or a Series, not {short_repr(weights)}"
    )


def likelihood(law: Law, denominator: int, observed: object, unfinished: object) -> Formula:
    """The formula for a log's likelihood, where each value is the law's over `denominator`."""
    finished = read_observations(observed, "observed", denominator)
    waiting: Counter[int] = Counter()
    for point, times in read_unfinished(unfinished, denominator).items():
        waiting[math.floor(point)] += times
    if any(point.denominator > 1 for point in finished):
        return lambda: ZERO
    if not all(law.within(int(point)) for point in finished):
        return lambda: ZERO
    log = {"pmf": Counter({int(point): times for point, times in finished.items()}), "sf": waiting}
    return partial(_product, law, log)


def read_unfinished(values: Any, denominator: int) -> Counter[Value]:
    """The waits that have not ended. Other libraries take a mask here, so refuse one."""
    entries = [values]
    if is_list(values):
        entries = read_list(values, "unfinished")
        if not hasattr(values, "dtype"):
            values = entries  # an iterator can be read only once
    if any(map(is_flag, entries)):
        raise InputError(
            "unfinished is not a mask of True and False: it takes the length so far of each wait "
            "that has not ended. If waits of 30 and 45 ended and one of 90 has not, pass "
            "([30, 45], unfinished=[90]); with arrays, (waits[~is_open], unfinished=waits[is_open])"
        )
    return read_observations(values, "unfinished", denominator)


def read_observations(values: Any, name: str, denominator: int) -> Counter[Value]:
    """How often each value occurs, times the denominator. Each distinct one is read once."""
    entries = read_list(values, name)
    if hasattr(values, "dtype") and values.dtype.kind in "mM":
        raise InputError(f"{name} must hold numbers, not dates or times")
    try:
        tally = Counter(entries)
    except TypeError:
        for value in filter(is_missing, entries):  # a masked entry cannot be counted
            raise _missing(value, name) from None
        raise InputError(
            f'{name} must be one column of numbers, such as a list or frame["pulls"], '
            f"not {short_repr(values)}"
        ) from None
    points: Counter[Value] = Counter()
    for value, times in tally.items():
        points[_read_point(value, name, denominator)] += times
    return points


def _read_point(value: Any, name: str, denominator: int) -> Value:
    if is_flag(value):  # a log of hits and misses
        return int(value) * denominator
    integer = as_index(value)
    if integer is not None:
        return integer * denominator
    if isinstance(value, float) and math.isfinite(value):
        text = float.__repr__(value)
        numerator, divisor = Decimal(text).as_integer_ratio()
        if len(text) <= _SHORT_FLOAT and denominator % divisor == 0:  # `read_point` agrees, slowly
            return numerator * (denominator // divisor)
    if is_missing(value) or str(value).lower() in ("nan", "<na>"):
        raise _missing(value, name)
    return read_point(value, f"each value of {name}", denominator)


def _missing(value: object, name: str) -> InputError:
    return InputError(
        f"{name} has a missing value, {value}: leave it out, as dropna() does, or for a wait "
        "that has not ended, put its length so far in unfinished"
    )


def _product(law: Law, log: Log) -> Number:
    """Π pmf(n) over the waits that ended, times Π sf(n) over those that have not."""
    bits = precision()
    if bits is None:
        return _exact_product(law, log)
    # The factors' errors add up, so each needs as many more digits as their number has.
    count = sum(times.total() for times in log.values())
    digits = bits * 3 // 10 + len(str(count))
    by_times = defaultdict(list)
    for measure, times in log.items():
        for n, chance in chances_at(law, measure, times, digits).items():
            if chance == 0:
                return ZERO
            by_times[times[n]].append(chance)
    product: Number = ONE
    for repeats, chances in by_times.items():
        product *= power(
            with_extra_bits(count.bit_length(), rounded_product, chances, digits), repeats
        )
    return product


def rounded_product(chances: list[Decimal], digits: int) -> Number:
    """Bounds on the product of the true chances, from their roundings to `digits`.

    With a unit of one part in 10^(digits - 1), a factor is off by at most half a unit, and so is
    each multiplication. Twice their sum covers the higher orders, while that sum is below 1.
    """
    context = private_context(digits)
    # The powers of ten are kept apart, since their sum could pass a Decimal's range.
    exponent = sum(chance.adjusted() for chance in chances)
    mantissas = (context.scaleb(chance, -chance.adjusted()) for chance in chances)
    product = reduce(context.multiply, mantissas)
    units = 10 ** (digits - 1)
    error = 2 * len(chances)
    doubt = between(units - error, units + error, units)
    return between_decimals(product, product) * doubt * power(Exact(10), exponent)


def _exact_product(law: Law, log: Log) -> Exact:
    factors = []
    bits = 0  # of the product's denominator, before it is reduced
    for measure, times in log.items():
        for n in sorted(times, reverse=True):  # the farthest first, so that one table serves all
            chance = exactly(getattr(law, measure), n)
            if chance == 0:
                return ZERO
            factors.append((chance, times[n]))
            bits += times[n] * (chance.denominator.bit_length() - 1)
            if _multiplying_cost(bits) > _HOPELESS * work_left():
                afford(_multiplying_cost(bits), _EXACT)
    charge(_multiplying_cost(bits), _EXACT)
    numerators = [(chance.numerator, times) for chance, times in factors]
    denominators = [(chance.denominator, times) for chance, times in factors]
    if _are_coprime([chance for chance, _ in factors]):  # a long gcd costs far more than the powers
        return coprime(_multiplied(numerators), _multiplied(denominators))
    afford(gcd_cost(sum(times * (n.bit_length() - 1) for n, times in numerators)), _EXACT)
    return reduced(_multiplied(numerators), _multiplied(denominators))


def _multiplying_cost(bits: int) -> float:
    """Two products, each of which takes about three times its last multiplication."""
    return 6 * power_cost(bits)


def _are_coprime(chances: list[Exact]) -> bool:
    """Whether no numerator shares a factor with any of the denominators."""
    common = 1
    for chance in chances:
        charge(2 * gcd_cost(max(common, chance.denominator).bit_length()), _EXACT)
        common = math.lcm(common, chance.denominator)
    return all(math.gcd(chance.numerator, common) == 1 for chance in chances)


def _multiplied(powers: list[tuple[int, int]]) -> int:
    """Π base^exponent, by halves, so that only the last few products are long."""
    if not powers:
        return 1
    if len(powers) == 1:
        return int(fast_power(*powers[0]))
    half = len(powers) // 2
    return _multiplied(powers[:half]) * _multiplied(powers[half:])
