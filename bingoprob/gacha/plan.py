"""Which route answers a question about a banner, and which questions are past reach.

`model` picks the simplest mathematics that fits the rules. The rest choose between exact series,
whose terms lengthen with every pull, and rounded tables, which serve only where digits are wanted.
"""

from collections.abc import Iterable

from bingoprob.distributions.generating import RationalFunction
from bingoprob.gacha.rules import BannerRules, FeaturedRule
from bingoprob.kernels.polynomials import series_cost
from bingoprob.kernels.weights import Weights
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.costs import SECOND, as_float, sum_cost
from bingoprob.runtime.options import precision
from bingoprob.runtime.routes import prefer

Passes = Iterable[tuple[RationalFunction, int]]  # each function, and the times that it multiplies

# Where one route gives way to another.
_MOST_EXACT_PULLS = 400  # past this many, a rounded recurrence beats exact terms
_LONGEST_EXACT_MOMENT = SECOND  # about what summing the rounded chances takes instead

# The work of single steps, apart from their long arithmetic.
_LISTING_A_RATE = 15
_READING_A_WEIGHT = 0.3
_COUNTER_STEP = 6  # one state of the counter's chain, for one item

_PULLS = "this many pulls and items"
_ITEMS = "this many items"


def model(rules: BannerRules, counts_items: bool) -> str:
    """The simplest model that fits. Any banner is a chain, but its states can be many."""
    if rules.schedule:  # the rates depend on the past, so the waits are not independent
        return "chain"
    featured = rules.featured
    fitting = []
    if counts_items and _pulls_are_alike(rules):
        fitting.append("binomial")
    if featured.renews:
        fitting.append("renewal")
    bounded = rules.rates[-1] == 1 and featured.last_chance == 1 and rules.among == 1
    if bounded and rules.ceiling == 0:
        fitting.append("top_items")  # it mixes over a finite number of finite waits
    return prefer(*fitting, "chain")


def _pulls_are_alike(rules: BannerRules) -> bool:
    featured = rules.featured
    if len(rules.rates) > 1 or featured.size > 1 or rules.ceiling > 0:
        return False
    return featured.chances[rules.counter] == featured.chances[0]


def charge_rates(count: int, denominator: int) -> None:
    """A rate for each pull of a pity count, and the weight of waiting that long."""
    bits = count * denominator.bit_length()  # of the last such weight
    reserve(count * bits // 4, "a pity count this long")
    charge(count * (_LISTING_A_RATE + 2 * sum_cost(bits)), "a pity count this long")


# Renewals.


def _series_work(passes: Passes, pulls: int) -> float:
    work = 0.0
    for function, times in passes:
        multiplying = series_cost(function.numerator, function.scale, pulls)
        dividing = series_cost(function.denominator[1:], function.scale, pulls)
        work += (multiplying + dividing) * as_float(times)
    return work


def afford_series(passes: Passes, pulls: int) -> None:
    afford(_series_work(passes, pulls), _PULLS)


def item_wait(pulls: int) -> str:
    """For the table of one wait. Exact terms take quadratic work, so a long one must be rounded."""
    if precision() is None:
        return "exact_series"
    if pulls <= _MOST_EXACT_PULLS:
        return prefer("exact_series", "rounded_series")
    return prefer("rounded_series", "exact_series")


def several_items() -> str:
    """Short generating functions beat an exact convolution, but not a rounded one."""
    if precision() is None:
        return prefer("exact_series", "convolution")
    return prefer("convolution", "exact_series")


def afford_arrivals(wait: Weights, items: int) -> None:
    """Each further item takes a convolution, which at the least reads the whole table of a wait."""
    afford(as_float(items) * len(wait.values) * _READING_A_WEIGHT, _PULLS)


def item_moments(function: RationalFunction, order: int, pulls: int) -> str:
    """For the items in some pulls: a pass of a series for each order, or a sum of chances."""
    if precision() is None:
        return "exact_series"
    if _series_work([(function, order)], pulls) <= _LONGEST_EXACT_MOMENT:
        return prefer("exact_series", "summed")
    return prefer("summed", "exact_series")


# Counters.


def afford_top_items(items: int) -> None:
    """The k-th item may take any of k numbers of top items, so there are items² / 2 steps."""
    afford(_COUNTER_STEP * as_float(items) ** 2 / 2, _ITEMS)


def charge_counter_step(states: int) -> None:
    """The weights have about as many bits as there are states."""
    charge(states * (_COUNTER_STEP + sum_cost(states)), _ITEMS)


def charge_featured_range(rule: FeaturedRule, tops: int) -> None:
    """A step from each state of the counter, for each top item."""
    charge_counter_step(len(rule.chances) * tops)
