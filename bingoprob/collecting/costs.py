"""The work of each route for a collection, in the budget's units of about a microsecond.

These are estimates in floats. They pick a route or refuse a job, and never touch a digit. Each is a
count of steps times the work of a step; the constants are calibrations, and no theorem's.
"""

import math
from typing import NamedTuple

from bingoprob.collecting.odds import Odds, is_equal_single
from bingoprob.collecting.poisson_times import panel_cost
from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.kernels.power_sums import term_cost
from bingoprob.kernels.weights import GUARD
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import as_float, power_cost, product_cost, sum_cost
from bingoprob.runtime.options import precision

_LN_2 = 0.7  # a chance that decays as e^-x has lost `bits` bits at x = bits ln 2


def _table_bits() -> int:
    """The bits of a weight in a rounded table."""
    return (precision() or 0) + GUARD


def turnovers(odds: Odds, draws: int) -> float:
    """About how many times the rarest missing kind comes in this many draws."""
    return as_float(draws) / as_float(odds.turnover)


def still_missing(odds: Odds, draws: int) -> float:
    """About the mean number of kinds that this many draws leave missing."""
    return as_float(odds.missing) * math.exp(-turnovers(odds, draws))


# Making a series of inclusion and exclusion.

_PAIR_OF_TERMS = 0.5  # Python's own work to multiply two terms of polynomials
_FINISHED_TERM = 3  # the same, to turn a term of the product into one of a Tail
_EQUAL_PAIR = 0.01  # with equal odds, M kinds give M coefficients of some M bits
_ROW_OVERHEAD = 20  # starting a row of subset sums takes as long as this many of its cells
_SMALL_FACTOR_BITS = 30  # one digit of a Python integer


class SeriesSize(NamedTuple):
    terms: float
    work: float  # of finding them


@cached(2)
def product_series(odds: UnequalOdds, by_count: bool) -> SeriesSize:
    """The series as a product over the batches; `by_count` keeps each size of set apart."""
    subsets, products = 1.0, 0.0
    total_weight, kinds, copies = 0, 0, 0
    rarest, _ = odds.classes[0]
    for batch in odds.batches:
        count, classes, most = batch.kinds, len(batch.by_copies), max(batch.by_copies)
        total_weight += batch.weight * count
        kinds += count
        copies += batch.copies
        # Sets of one weight share a term, unless their sizes differ and are kept apart.
        sums = as_float(total_weight // odds.common_weight + 1)
        if by_count and batch.weight > rarest:
            sums *= kinds // 4 + 1
        # A set has a term for each number of draws that may fall on it.
        degrees = as_float((copies - kinds) // 2 + 1)
        own_degrees = min(most, batch.copies / 4 + 1) * classes * (classes + 1) / 2
        products += as_float(subsets * (count + 1)) * degrees * own_degrees
        subsets = min(subsets * as_float(count + 1), sums)
    bits = odds.all_copies * odds.most_copies.bit_length()
    terms = subsets * degrees
    multiplying = products * (_PAIR_OF_TERMS + product_cost(bits, _SMALL_FACTOR_BITS))
    finishing = terms * (_FINISHED_TERM + product_cost(bits, bits))
    return SeriesSize(terms, multiplying + finishing)


def subset_sums(odds: UnequalOdds, new: int) -> SeriesSize:
    """The series as lists by total weight, which each kind lengthens by its own weight."""
    length, cells = 1.0, 0.0
    for weight, kinds in odds.classes:
        added = as_float(weight // odds.common_weight * kinds)
        cells += as_float(kinds) * (_ROW_OVERHEAD + length + added / 2)
        length += added
    passes = 2 * odds.counts_needed(new) - 1
    return SeriesSize(length, cells * passes * sum_cost(odds.missing) + length)


def whole_series(odds: Odds, by_count: bool) -> float:
    if isinstance(odds, UnequalOdds):
        return product_series(odds, by_count).work
    return as_float(odds.missing) ** 2 * _EQUAL_PAIR


# Reading chances from a series.

_EQUAL_VALUE = 200  # one value of a series for equal odds, apart from its terms
_BONFERRONI_TERM = 60  # a power and a product of bounds
_FEWEST_BONFERRONI_TERMS = 6
_TERMS_PER_MISSING_KIND = 3  # the terms are like Poisson chances, and fade by thrice their mean
_KINDS_PER_RETRY = 20  # so many kinds still missing cancel the digits of one attempt
_UNEQUAL_VALUE = 150  # one value of a series for unequal odds, apart from its terms
_UNEQUAL_TERM = 0.3
_DEGREE_OF_COPIES = 100  # the terms of each degree are a sum of their own
_STEP = 5  # one draw of a stepped series, apart from its terms
_STEPPED_SPARE_BITS = 30  # for the roundings of all the steps


def _attempts(odds: Odds, new: int, draws: int) -> float:
    """The terms grow for about as long as there are kinds missing, and their digits then cancel."""
    return 1 + min(still_missing(odds, draws), as_float(new)) / _KINDS_PER_RETRY


def equal_series_value(odds: Odds, new: int, draws: int) -> float:
    attempts = _attempts(odds, new, draws)
    return attempts * (_EQUAL_VALUE + as_float(new) * attempts)


def bonferroni_value(odds: Odds, new: int, draws: int) -> float:
    terms = _FEWEST_BONFERRONI_TERMS + _TERMS_PER_MISSING_KIND * still_missing(odds, draws)
    return _attempts(odds, new, draws) * min(as_float(new), terms) * _BONFERRONI_TERM


def unequal_series_value(odds: UnequalOdds, series: SeriesSize) -> float:
    degrees = odds.all_copies - odds.missing
    return _UNEQUAL_VALUE + series.terms * _UNEQUAL_TERM + degrees * _DEGREE_OF_COPIES


def stepped_series(odds: UnequalOdds, series: SeriesSize, draws: int) -> float:
    """A term is carried until it rounds to nothing, which is sooner the more it sets aside."""
    bits = _table_bits() + _STEPPED_SPARE_BITS + odds.missing / 4
    steps = as_float(draws) + 1
    units = as_float(odds.scale // odds.common_weight)
    # This share of the terms lasts to the end, and the others' lives add up as a harmonic series.
    lasting = min(1, _LN_2 * bits * units / (steps * series.terms))
    carried = series.terms * steps * lasting * (1 - math.log(lasting))
    return series.work + _STEP * steps + carried * term_cost(bits, odds.scale)


# Reading moments from a series.

_MOMENTS_PER_SERIES = 8  # summing a series for a moment takes this many times its making
_MOMENT_TERM = 40  # a quotient and a sum of bounds
_FIRST_SUM_TERM = 5


def product_series_moment(odds: Odds, new: int) -> float:
    return _MOMENTS_PER_SERIES * whole_series(odds, by_count=new < odds.missing)


def subset_sums_moment(odds: UnequalOdds, series: SeriesSize) -> float:
    return series.work + series.terms * (_MOMENT_TERM + odds.missing / 10)


def first_sum(odds: UnequalOdds, j: int) -> SeriesSize:
    """S_j by itself, from the j-tuples of classes."""
    terms = as_float(sum(odds.class_copies)) ** j
    return SeriesSize(terms, terms * (_FIRST_SUM_TERM + odds.scale.bit_length() / 50))


def occupancy_table(odds: Odds, draws: int) -> float:
    """From the series: a power for each term, then a table of differences, then a product a row."""
    rows = as_float(odds.new_range(draws)[1])
    bits = draws * odds.scale.bit_length()
    terms = rows + 1
    if isinstance(odds, UnequalOdds):
        terms = product_series(odds, True).terms
    each_row = rows * sum_cost(bits) / 2 + product_cost(bits, 4 * rows)
    return terms * power_cost(bits) + rows * each_row


# Poissonisation.

# A Poisson law of mean m is above 2^-bits within √(2 ln 2 × m × bits) on each side of the mean.
_POISSON_SPREAD = 2.4
_COUNT_SPREAD = 1.2  # the same for a count of M kinds, whose variance is at most M / 4
_JOINING_CLASSES = 10  # for each cell of the last table, by the root of the number of classes
_DOUBLING_A_CLASS = 4  # the same for each squaring, which doubles the kinds of one class
_MOST_PER_CELL = 25  # with many counts the early tables are narrow, and only the last few tell
_FIRST_PANELS = 8


def poisson_counts(odds: UnequalOdds, rows: int, draws: int) -> float:
    """One joint table: a band of draws for each count, at each level of a tree of convolutions."""
    bits, classes = _table_bits(), len(odds.classes)
    band = _POISSON_SPREAD * math.sqrt(as_float(draws) * bits) + bits / 4
    counts = min(rows, _COUNT_SPREAD * math.sqrt(odds.missing * bits))
    doublings = sum(map(math.log2, odds.lacking))
    root = math.sqrt(classes)
    tree = _JOINING_CLASSES * root + _DOUBLING_A_CLASS * doublings / root
    each_cell = min(tree, _MOST_PER_CELL + tree / counts)
    return (band * counts * each_cell + classes * bits) * (1 + bits / 100)


def poisson_times(odds: UnequalOdds, new: int) -> float:
    """The panels widen by a factor, from one draw up to some turnovers of the rarest kind."""
    panels = _FIRST_PANELS + 2 * math.log(odds.turnover)
    return panel_cost(odds, new) * panels


# Walks.

_ROUNDED_DRAW = 12  # one draw of a rounded walk, apart from its states
_STATE_IN_A_LIST = 0.3  # one state for one draw, in `SingleDraws`
_MOVE_IN_A_DICT = 0.45  # one move of one state, in any other walk
_WALK_SPREAD = 0.6  # the band of new kinds above 2^-bits, over √(kinds × bits)
_WIDE_TURNOVERS = 3  # after these only a twentieth of the kinds are missing, and the band is narrow
_EXACT_DRAW = 2
_EXACT_MOVE = 0.5


def _last_likely_draw(odds: Odds, goal: int) -> float:
    """By this draw a rounded walk has no state left: the mean wait, and `bits` worth of tail."""
    bits = _table_bits()
    missing = as_float(odds.missing)
    short = as_float(max(odds.missing - goal + 1, 1))
    spread = bits * (1 / short - 1 / (missing + 1))
    turns = math.log(missing / short) + _LN_2 * spread + math.sqrt(spread)
    return as_float(odds.turnover) * turns + bits


def rounded_walk(odds: Odds, goal: int, draws: float = math.inf) -> float:
    """The states that matter lie in a band, which narrows as the kinds run out."""
    bits = _table_bits()
    draws = min(draws, _last_likely_draw(odds, goal))
    reached = min(as_float(odds.missing), draws * odds.pack)
    wide = min(as_float(goal), _WALK_SPREAD * math.sqrt(reached * bits))
    narrow = min(wide, bits / 12)
    states = wide * min(draws, _WIDE_TURNOVERS * as_float(odds.turnover)) + narrow * draws
    each_state = _MOVE_IN_A_DICT * (odds.pack + 1)
    if is_equal_single(odds):
        each_state = _STATE_IN_A_LIST
    return states * each_state * (1 + bits / 500) + _ROUNDED_DRAW * draws


def exact_walk(odds: Odds, goal: int, draws: int) -> float:
    """On average half of the states are alive, with weights a third of their last length."""
    steps = as_float(draws)
    addition = sum_cost(draws * odds.scale.bit_length() // 3)
    if is_equal_single(odds):
        states = as_float(goal) / 2
        return steps * (_EXACT_DRAW + states * 3 * addition)
    states = as_float(min(goal, draws * odds.pack)) / 2
    return steps * states * (odds.pack + 1) * (_EXACT_MOVE + 2 * addition)
