"""Which route answers a question about a collection, and which questions are past reach.

Read `odds.py` first. Its series of inclusion and exclusion answers every question without pity, and
exactly. But it has a term for each kind, or with unequal weights for each sum of weights, and its
terms cancel. So where only digits are wanted, which is when `precision()` is not None, other routes
give bounds for less work. All routes prove the same digits: a poor choice costs only time.

    question                 from the whole series   otherwise
    a chance of a wait       whole_series            equal odds: bonferroni, rounded_walk
                                                     unequal: poisson_counts, stepped_series,
                                                     first_terms
    a moment of a wait       whole_series            geometric_waits, poisson_times
    the kinds held           occupancy_table         rounded_walk, poisson_counts, occupancy_waits
    a wait with pity                                 pity_walk, without_pity
    any walk                                         single_draws, any_draws

A function here returns a route's name. It calls `cheapest_route` where the estimates in
`costs.py` decide, and `prefer` where a rule does. It refuses a job only for work or memory that is
sure to follow.
"""

import math
from collections.abc import Iterable

from bingoprob.collecting import costs
from bingoprob.collecting.chains import SingleDraws, any_draws, plain_draws
from bingoprob.collecting.odds import EqualOdds, Odds, is_equal_single
from bingoprob.collecting.pity import Purse
from bingoprob.collecting.unequal_odds import FIRST_SUMS, UnequalOdds
from bingoprob.markov.forward import Walk
from bingoprob.runtime.budget import WORK_LIMIT, afford, charge, limit_size, reserve, work_left
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import SECOND, as_float, product_cost
from bingoprob.runtime.options import precision
from bingoprob.runtime.routes import cheapest_route, prefer

# Stated limits.
_MOST_SUMS = 2_000_000  # of weights in an exact series: their terms fill the memory allowed
_MOST_WEIGHTS = 20_000  # different ones in a wait: more need over the budget at the fewest digits

# Where one route gives way to another.
_WORTH_COUNTING = SECOND  # a series estimated below this is made without first counting its terms
_LOOK_AHEAD = 1.5  # a stepped table runs to the next power of 2: on average, this times the draws
_FEW_MISSING = 20  # with fewer kinds still missing, a wait's series needs only a few terms
_QUICK_WAITS = 3 * SECOND  # about what all the waits for one query then take
_HOPELESS_TABLE = 3 * WORK_LIMIT  # even a generous estimate of this much means a refusal
_TABLE_AT_ONCE = SECOND / 10  # nobody notices this, and every later query is then a look-up
_LONGEST_PITY_WALK = WORK_LIMIT / 3  # past this, each chance is found alone
_DEEP_TAIL = 400  # past this precision one closed form is cheaper than a pass of the chain

# The work of single steps.
_READING_A_WEIGHT = 13
_READING_A_COUNT = 1
_PRODUCT_OF_TERMS = 0.3  # the least that `multiply` charges for a pair of terms
_SUM_IN_A_SET = 0.2
_EQUAL_TERM = 2  # a term of the series for equal odds, apart from its arithmetic
_EQUAL_CHANCE = 500  # a chance of a wait for equal odds, at the guard bits of a table
_POISSON_LOOK_UP = 30  # a chance from a joint table that is already made
_POISSON_CHANCE = 150  # the same, as an entry of a wait's table

# The bytes of a term, apart from its digits.
_POLYNOMIAL_TERM_BYTES = 500
_TAIL_TERM_BYTES = 300
_SUBSET_SUM_BYTES = 200
_LIST_CELL_BYTES = 150  # in all the lists that one kind's step holds at once

_PITY = "following every state of this pity model"


def _features(odds: UnequalOdds) -> str:
    """What makes this collection hard, for a refusal."""
    features = []
    if not odds.has_one_weight:
        features.append("these weights")
    if odds.most_copies > 1:
        features.append("this many copies")
    if not features:
        features.append("this size")
    return "a collection with " + " and ".join(features)


def charge_weights(count: int) -> None:
    charge(_READING_A_WEIGHT * count, "these weights")


def charge_copies(count: int) -> None:
    charge(_READING_A_COUNT * count, "this list of copies")


# The series of inclusion and exclusion.


def afford_series(odds: Odds) -> None:
    """Refuse at once every S_j for unequal odds, if that is past reach."""
    if isinstance(odds, UnequalOdds):
        _afford_product(odds, by_count=True)


def _afford_product(odds: UnequalOdds, by_count: bool) -> None:
    # The estimate lets no two sums of weights be equal, so it only says when to count them.
    if costs.product_series(odds, by_count).work < min(work_left(), _WORTH_COUNTING):
        return
    what = _features(odds)
    limit_size(_fewest_sums(odds), _MOST_SUMS, what, "distinct sums of weights")
    sums, work = {0}, 0.0
    for batch in odds.batches:
        # It has a term for each number j of short kinds, and for 0 to j (copies - 1) draws.
        weight, kinds = batch.weight, batch.kinds
        terms = as_float((kinds + 1) * (batch.copies - kinds + 2) // 2)
        bits = sum(n * copies * (copies - 1).bit_length() for copies, n in batch.by_copies.items())
        work += len(sums) * terms * _PRODUCT_OF_TERMS
        afford(work, what)
        reserve(terms * (_POLYNOMIAL_TERM_BYTES + bits // 4), what)
        charge(len(sums) * (kinds + 1) * _SUM_IN_A_SET, what)
        sums = {total + weight * j for total in sums for j in range(kinds + 1)}
        limit_size(len(sums), _MOST_SUMS, what, "distinct sums of weights")


def _fewest_sums(odds: UnequalOdds) -> int:
    """A weight doubles the sums if it is past all of them, or is no multiple of their divisor."""
    sums, greatest, divisor = 1, 0, 0
    for weight, kinds in odds.classes:
        if weight > greatest or weight % divisor:
            sums *= 2
        greatest += weight * kinds
        divisor = math.gcd(divisor, weight)
    return sums


def _charge_equal_series(odds: EqualOdds, new: int) -> None:
    what = "a collection of this size"
    bits = min(odds.missing, new * odds.missing.bit_length())  # of a binomial coefficient
    reserve(new * (_TAIL_TERM_BYTES + bits // 2), what)
    charge(new * (_EQUAL_TERM + product_cost(bits, bits) + odds.pack / 10), what)


@cached(4)
def _best_series(odds: UnequalOdds, new: int) -> tuple[str, costs.SeriesSize]:
    """The cheaper way to the series of a wait, and its size."""
    ways = {"every_count": costs.product_series(odds, new < odds.missing)}
    if odds.most_copies == 1:
        ways["subset_sums"] = costs.subset_sums(odds, new)
    route = cheapest_route(**{name: series.work for name, series in ways.items()})
    return route, ways[route]


def wait_series(odds: Odds, new: int) -> str:
    """For the series of a wait, which is about to be made. One that is past reach is refused."""
    if isinstance(odds, EqualOdds):
        _charge_equal_series(odds, new)
        return "every_count"
    assert isinstance(odds, UnequalOdds)
    route, series = _best_series(odds, new)
    if route == "every_count":
        _afford_product(odds, by_count=new < odds.missing)
    else:
        cells = odds.counts_needed(new) * (_LIST_CELL_BYTES + odds.missing // 2)
        reserve(series.terms * (_SUBSET_SUM_BYTES + cells), _features(odds))
        charge(series.work, "a collection with these weights")
    return route


# Waits.


def shortfall(odds: Odds, new: int, draws: int, asked: int, walked: bool) -> str:
    """For the chance of fewer than `new` more kinds, when that many values have been `asked` for.

    A series gives one value, and a walk gives all. So the walk is taken once it has become the
    cheaper way to the values so far, and is free once `walked`.
    """
    bits = precision()
    if bits is None:
        return "whole_series"
    if isinstance(odds, UnequalOdds):
        return _unequal_shortfall(odds, new, draws, asked, bits)
    series = costs.whole_series(odds, by_count=False)
    return cheapest_route(
        whole_series=series + asked * costs.equal_series_value(odds, new, draws),
        bonferroni=asked * costs.bonferroni_value(odds, new, draws),
        rounded_walk=0 if walked else costs.rounded_walk(odds, new),
    )


def _unequal_shortfall(odds: UnequalOdds, new: int, draws: int, asked: int, bits: int) -> str:
    _, series = _best_series(odds, new)
    # A joint table serves a band of draws, so scattered values share a few of them.
    tables = 1 + math.sqrt(asked) / 4
    joint_table = costs.poisson_counts(odds, odds.counts_needed(new), draws)
    route = cheapest_route(
        whole_series=series.work + asked * costs.unequal_series_value(odds, series),
        poisson_counts=tables * joint_table + asked * _POISSON_LOOK_UP,
        stepped_series=_stepping_work(odds, new, int(as_float(draws) * _LOOK_AHEAD)),
    )
    if new == odds.missing and _is_far_tail(odds, draws, bits):
        # A table's error is absolute, so out here it would need a bit for each bit of smallness.
        route = prefer("first_terms", route)
    if route == "poisson_counts":
        _limit_weights(odds, min(len(odds.classes), new))
    return route


def _is_far_tail(odds: UnequalOdds, draws: int, bits: int) -> bool:
    """Whether S_1 is below e^(-bits / 2). It is also the relative error of stopping at S_1."""
    log_short = -math.inf  # for the kind that is likeliest to be short
    for copies, turnover in odds.turnover_by_copies.items():
        turns = as_float(draws) / as_float(turnover)
        log_short = max(log_short, as_float(copies - 1) * math.log1p(turns) - turns)
    return math.log(odds.missing) + log_short < -bits / 2


def _stepping_work(odds: UnequalOdds, new: int, draws: int) -> float | None:
    if odds.most_copies > 1:  # its terms are not plain powers
        return None
    _, series = _best_series(odds, new)
    return costs.stepped_series(odds, series, draws)


def _limit_weights(odds: UnequalOdds, weights: int) -> None:
    limit_size(weights, _MOST_WEIGHTS, _features(odds), "different weights")


def wait_table(odds: Odds, new: int, last: int) -> str:
    """For every chance of a wait up to `last`."""
    values = as_float(last - new)
    if precision() is None or values < 1:
        return "each_value"
    if not isinstance(odds, UnequalOdds):
        return cheapest_route(
            each_value=_EQUAL_CHANCE * values, rounded_walk=costs.rounded_walk(odds, new)
        )
    tables = math.sqrt(values) / 8  # the band of one joint table widens as the root of its draws
    joint_table = costs.poisson_counts(odds, odds.counts_needed(new), last)
    return cheapest_route(
        each_value=tables * joint_table + _POISSON_CHANCE * values,
        stepped_series=_stepping_work(odds, new, last),
    )


def wait_moments(odds: Odds, new: int) -> str:
    if is_equal_single(odds):  # a harmonic sum for each order, and no series at all
        return prefer("geometric_waits", "whole_series")
    if precision() is None or not isinstance(odds, UnequalOdds):
        return "whole_series"
    way, series = _best_series(odds, new)
    if way == "subset_sums":
        by_series = costs.subset_sums_moment(odds, series)
    else:
        by_series = costs.product_series_moment(odds, new)
    route = cheapest_route(whole_series=by_series, poisson_times=costs.poisson_times(odds, new))
    if route == "poisson_times":
        _limit_weights(odds, len(odds.classes))
    return route


def plain_walk(odds: Odds, goal: int, draws: float = math.inf) -> Walk:
    """A rounded walk with no pity."""
    # The width of the band follows from the variance; a quarter of that work is sure to come.
    afford(costs.rounded_walk(odds, goal, draws) / 4, "following every draw of this collection")
    if is_equal_single(odds) and _in_a_list():
        return SingleDraws(odds, None, goal)
    return plain_draws(odds, goal)


def _in_a_list() -> bool:
    """Where a list of states serves, it is up to ten times as fast as a dict."""
    return prefer("single_draws", "any_draws") == "single_draws"


# The kinds held.


@cached(4, by_precision=True)
def occupancy(odds: Odds, draws: int) -> str:
    """For the kinds held: an exact table, a rounded one, or a wait for each value."""
    series = 0.0  # the exact table and the waits both start from it
    if isinstance(odds, UnequalOdds):
        series = costs.whole_series(odds, by_count=True)
    tables = {"occupancy_table": series + costs.occupancy_table(odds, draws)}
    if precision() is not None:
        if isinstance(odds, UnequalOdds):
            tables["poisson_counts"] = costs.poisson_counts(odds, odds.missing, draws)
        else:
            tables["rounded_walk"] = costs.rounded_walk(odds, odds.missing, draws)
    table = cheapest_route(**tables)

    # With many kinds missing the bounds on a wait cancel, so the waits are only a last resort.
    waits_are_quick = precision() is None or costs.still_missing(odds, draws) < _FEW_MISSING
    dearest_table = series + (_QUICK_WAITS if waits_are_quick else _HOPELESS_TABLE)
    if tables[table] <= dearest_table:
        route = prefer(table, "occupancy_waits")
    else:
        route = prefer("occupancy_waits", table)
    if route == "occupancy_table":
        afford_series(odds)
    return route


def held_moments(odds: Odds, order: int, draws: int) -> str:
    """From the first sums of inclusion and exclusion, or from the chances."""
    if not isinstance(odds, UnequalOdds):
        return "first_sums"
    if order <= FIRST_SUMS:
        series = costs.first_sum(odds, order)
    else:
        series = costs.product_series(odds, True)
    summed = None
    if precision() is not None:
        summed = costs.poisson_counts(odds, odds.missing, draws)
    if cheapest_route(first_sums=series.work, summed=summed) == "summed":
        return "summed"
    if order <= FIRST_SUMS:
        # Tuples of one total weight share a term for each number of draws.
        heaviest, _ = odds.classes[-1]
        sums = as_float(order * heaviest // odds.common_weight * (order * odds.most_copies))
        each = _TAIL_TERM_BYTES + odds.scale.bit_length() // 2
        reserve(min(series.terms, sums) * each, _features(odds))
    else:
        afford_series(odds)
    return "first_sums"


# Draws with replacement.


def redraws(tabulated: bool) -> str:
    """One closed form, or a sum over the number of new balls.

    The closed form needs every exact chance of that number, which is free only if `tabulated`.
    """
    if precision() is None:
        return "closed_form"
    if tabulated:
        return prefer("closed_form", "by_new_balls")
    return prefer("by_new_balls", "closed_form")


def afford_redraws(counts: int, most: int) -> None:
    """A closed form mixes a series of up to `most` terms for each of the counts of new balls."""
    afford(counts * most, "this game with replacement")


def charge_redraws(odds: EqualOdds, counts: Iterable[int]) -> None:
    for new in counts:
        _charge_equal_series(odds, new)


# Pity.


def longest(odds: Odds, purse: Purse, goal: int) -> int:
    """A number of draws by which pity has surely reached the goal."""
    items = goal + purse.wasted_for(goal)
    if odds.blank_packs:  # a blank pack earns only once
        return items
    return -(-items // odds.pack)


def pity_walk(odds: Odds, purse: Purse, goal: int, draws: int) -> Walk:
    """A walk with pity, for at most this many draws."""
    if precision() is None:
        # The table holds two integers for each draw, which lengthen by the scale at every draw.
        reserve(draws * draws * odds.scale.bit_length() // 7, _PITY)
        # A walk for a few kinds may take half of the estimate, so a third is sure.
        afford(costs.exact_walk(odds, goal, draws) / 3, _PITY)
    else:
        afford(goal * math.isqrt(goal) // 2, _PITY)  # `goal` draws at least, on a band of its root
    if is_equal_single(odds) and _in_a_list():
        return SingleDraws(odds, purse, goal)
    return any_draws(odds, purse, goal)


def _whole_walk(odds: Odds, purse: Purse, goal: int) -> float:
    return costs.exact_walk(odds, goal, longest(odds, purse, goal))


def pity_wait(odds: Odds, purse: Purse, goal: int) -> str:
    """Whether to make the exact table at once, or only what each query needs."""
    if odds.blank_packs or (purse.eager and purse.buys(0) > 0):
        return "pity_table"  # only it knows the support: draws and kinds do not tell the points
    # With unequal odds the states multiply with each class, and have no estimate.
    if isinstance(odds, EqualOdds) and _whole_walk(odds, purse, goal) <= _TABLE_AT_ONCE:
        return prefer("pity_table", "pity_on_demand")
    return prefer("pity_on_demand", "pity_table")


def pity_chance(odds: Odds, purse: Purse, goal: int) -> str:
    """Saving changes no draw, so a saver's chance is also one of collecting without pity."""
    if purse.eager:
        return "pity_walk"
    bits = precision()
    if not isinstance(odds, EqualOdds):
        walk_pays = False
    elif bits is None:
        walk_pays = _whole_walk(odds, purse, goal) <= _LONGEST_PITY_WALK
    else:
        walk_pays = bits <= _DEEP_TAIL
    if walk_pays:
        return prefer("pity_walk", "without_pity")
    return prefer("without_pity", "pity_walk")


def pity_moments(odds: Odds, purse: Purse) -> str:
    """A moment needs every chance, and a walk gives them all, unless its states are too many."""
    if purse.eager:
        return "pity_walk"
    if isinstance(odds, EqualOdds):
        return prefer("pity_walk", "without_pity")
    return prefer("without_pity", "pity_walk")
