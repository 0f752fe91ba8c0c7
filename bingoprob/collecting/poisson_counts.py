"""Chances for any weights and copies, by Poissonisation.

Let the number of draws be Poisson, so that each kind's copies are independent Poisson counts.
Convolving them gives the joint law of the draws and of the kinds that are complete, and dividing
by the chance of n draws gives the law after just n. No term is negative, so no digits cancel.

Every table here holds chances times 2^bits, rounded down. The true ones total 1, so what a table
has lost of 2^bits bounds the error of any sum of its entries.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.kernels.convolution import convolve
from bingoprob.kernels.weights import Weights, rounded_bits
from bingoprob.numbers.bounds import Number, between
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import cached

_REACH = 6  # one mean serves the draws whose square roots lie in a range this wide
_CELL = 0.8  # the work of unpacking one cell of a joint table
_WHAT = "this many draws"


class Joint(NamedTuple):
    """Weights by (counted kinds, draws); and the weight of the counts that are past the limit."""

    weights: dict[tuple[int, int], int]
    beyond: int

    @property
    def total(self) -> int:
        return sum(self.weights.values()) + self.beyond

    def count_range(self) -> tuple[int, int]:
        counts = {count for count, _ in self.weights}
        return min(counts, default=0), max(counts, default=0)

    def packed(self, fewest: int, stride: int) -> dict[int, int]:
        """The weights by one index, whose digits in base `stride` are the draws and the count."""
        cells = self.weights.items()
        return {draws * stride + count - fewest: weight for (count, draws), weight in cells}


def _poisson(numerator: int, denominator: int, bits: int) -> dict[int, int]:
    """The Poisson law whose mean is this fraction, times 2^bits, from below.

    The terms run outward from the mode by their ratios, and are then divided by an upper bound on
    their sum. So no exponential is needed.
    """
    mode = numerator // denominator
    afford(math.isqrt(mode * bits), _WHAT)  # so many terms on one side alone are above 2^-bits
    spare_bits = 2 * (mode + bits).bit_length() + 4  # for the losses that are bounded below
    peak = 1 << (bits + spare_bits)
    terms = {}
    d, term = mode, peak
    while term > 0:
        terms[d] = term
        d += 1
        term = term * numerator // (denominator * d)
    d, term = mode, peak
    while term > 0:
        terms[d] = term
        term = term * d * denominator // numerator
        d -= 1
    # A term has lost under 1 for each step to it, and each tail is below a geometric series.
    size = len(terms) + 2
    total = sum(terms.values()) + size * (3 * size + 2 * mode)
    charge(size * (1 + denominator.bit_length() / 500), _WHAT)
    weights = {d: (term << bits) // total for d, term in terms.items()}
    return {d: weight for d, weight in weights.items() if weight}


def _plus(a: Joint, b: Joint, limit: int, bits: int) -> Joint:
    """The joint law of two independent groups of kinds.

    Kronecker substitution makes the two-dimensional convolution an ordinary one: the stride is
    wider than any sum of counts, so that none carries into the draws.
    """
    a_fewest, a_most = a.count_range()
    b_fewest, b_most = b.count_range()
    fewest = a_fewest + b_fewest
    stride = a_most + b_most - fewest + 1
    left, right = a.packed(a_fewest, stride), b.packed(b_fewest, stride)
    sums = convolve(left, right, max(left, default=0) + max(right, default=0) + 1)
    charge(len(sums) * _CELL, _WHAT)
    weights = {}
    beyond = a.total * b.total
    for index, weight in sums.items():
        count = index % stride + fewest
        if count < limit:
            beyond -= weight
            rounded = weight >> bits
            if rounded:
                weights[count, index // stride] = rounded
    return Joint(weights, beyond >> bits)


def _all(parts: Sequence[Joint], limit: int, bits: int) -> Joint:
    """The joint law of all the groups, by a balanced tree of convolutions."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return _plus(_all(parts[:half], limit, bits), _all(parts[half:], limit, bits), limit, bits)


def _copies_of(kind: Joint, kinds: int, limit: int, bits: int) -> Joint:
    """The joint law of that many kinds that are alike, by repeated squaring."""
    if kinds == 1:
        return kind
    half = _copies_of(kind, kinds // 2, limit, bits)
    even = _plus(half, half, limit, bits)
    if kinds % 2 == 0:
        return even
    return _plus(even, kind, limit, bits)


def _one_kind(law: dict[int, int], copies: int, short: bool, limit: int) -> Joint:
    """From the law of its draws. The kind counts if it is `short`, or else if it is complete."""
    weights = {}
    beyond = 0
    for draws, weight in law.items():
        is_short = draws < copies
        count = 1 if is_short == short else 0
        if count < limit:
            weights[count, draws] = weight
        else:
            beyond += weight
    return Joint(weights, beyond)


class Mixed(NamedTuple):
    """By draws and then by count, the joint weights; and the Poisson law of the draws."""

    by_draws: dict[int, dict[int, int]]
    lost: int
    draws: dict[int, int]
    draws_lost: int


@cached(16, by_precision=True)
def _mixed(odds: UnequalOdds, mean: int, short: bool, limit: int) -> Mixed:
    """Counts the kinds that are `short`, or else those that are complete, up to `limit`."""
    bits = rounded_bits()
    parts = []
    for (weight, kinds), copies in zip(odds.classes, odds.class_copies):
        law = _poisson(mean * weight, odds.scale, bits)
        parts.append(_copies_of(_one_kind(law, copies, short, limit), kinds, limit, bits))
    if odds.idle > 0:
        law = _poisson(mean * odds.idle, odds.scale, bits)
        parts.append(Joint({(0, made): weight for made, weight in law.items()}, 0))
    joint = _all(parts, limit, bits)
    by_draws: dict[int, dict[int, int]] = defaultdict(dict)
    for (count, made), weight in joint.weights.items():
        by_draws[made][count] = weight
    draws = _poisson(mean, 1, bits)
    return Mixed(by_draws, (1 << bits) - joint.total, draws, (1 << bits) - sum(draws.values()))


def _mean_near(draws: int) -> int:
    """A mean that nearby draws share, and at which these are within a few standard deviations."""
    return (math.isqrt(draws) // _REACH * _REACH + _REACH // 2) ** 2


def shortfall(odds: UnequalOdds, new: int, draws: int) -> Number:
    """The chance of fewer than `new` more kinds. It counts whichever side needs fewer rows."""
    short = odds.missing - new < new
    mixed = _mixed(odds, _mean_near(draws), short, odds.counts_needed(new))
    # The chance of a count below the limit is `part` / `given`. Both are known from below, to
    # within what their tables have lost.
    part = sum(mixed.by_draws.get(draws, {}).values())
    given = mixed.draws.get(draws, 0)
    most, least = given + mixed.draws_lost, max(given, 1)
    unit = most * least
    low = part * least
    high = unit
    if given > 0:
        high = min(part + mixed.lost, least) * most
    if short:
        return between(unit - high, unit - low, unit)
    return between(low, high, unit)


def kinds_held(odds: UnequalOdds, draws: int) -> Weights:
    """The table of the new kinds after that many draws."""
    bits = rounded_bits()
    mixed = _mixed(odds, max(draws, 1), False, odds.missing + 1)
    given = mixed.draws.get(draws, 0) + mixed.draws_lost  # from above, so that quotients are low
    weights = sorted(mixed.by_draws.get(draws, {}).items())
    return Weights.of(((count, (weight << bits) // given) for count, weight in weights), 1 << bits)
