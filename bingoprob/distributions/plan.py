"""Which route answers for a sum, an extreme or a condition, by the work of each."""

from collections.abc import Callable
from functools import partial

from bingoprob.distributions.law import VALUE_COST, Law, Parts
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import Weights
from bingoprob.numbers.proof import significant
from bingoprob.runtime.budget import afford, attempt, work_left
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import SECOND, as_float
from bingoprob.runtime.options import precision
from bingoprob.runtime.routes import cheapest_route, prefer

_FAR = 1500  # this far from the least value, a closed form beats a table

# Work that is spent on a route before it is given up for the general one.
_WRITING_OUT = SECOND / 5  # the whole table of a sum makes every later query a look-up
_TAIL_FOR_A_CHANCE = SECOND  # the other route is a long table
_HALVES_FOR_A_CHANCE = SECOND / 4  # and here, a convolution of two of them
_TAIL_FOR_A_MOMENT = SECOND / 50  # a longer tail than this buys is slower than the sum


def quick_tail(law: Law, work: float) -> Tail | None:
    """The closed form of an infinite tail, if that much work finds it."""
    if law.shape.greatest is not None or law.shape.least is None:
        return None
    # A failure for want of budget, as in a notebook's glance, must not count for a later job.
    [tail] = _tried_tail(law, work, work_left() >= work)
    return tail


@cached(16)
def _tried_tail(law: Law, work: float, in_full: bool) -> tuple[Tail | None]:
    """In a tuple, so that a failure is kept too."""
    return (attempt(lambda: law.tail, work),)


def tail_at(law: Law, n: int) -> Tail | None:
    """A law's closed form, if that is the better way to a value this far out."""
    if cheapest_route(table=n - law.least, closed_form=_FAR) == "table":
        return None
    return quick_tail(law, _TAIL_FOR_A_CHANCE)


def tail_for_moments(law: Law) -> Tail | None:
    """The closed form of an extreme, if it is short enough to beat a sum value by value."""
    if precision() is None or prefer("closed_form", "summed") == "summed":
        return None
    return quick_tail(law, _TAIL_FOR_A_MOMENT)


def maximum_moments(parts: Parts, nested: bool) -> str:
    """An endless maximum's moment takes a chance for each value, far into the tail."""
    if precision() is None or any(law.shape.least is None for law, _ in parts):
        return "summed"
    for law, _ in parts:
        if law.shape.guide is law and not law.shape.sparse:
            afford(_values_to_the_median(law) * VALUE_COST, "a moment of this maximum")
    # The union bound takes every integer from the first, and needs each part's own moment.
    shapes = [law.shape for law, _ in parts]
    first = min(shape.start for shape in shapes)
    dense = all(s.stride == 1 and not s.sparse and s.start - first < _FAR for s in shapes)
    if dense and first >= 0 and not nested:
        return prefer("union_bound", "summed")
    return "summed"


def _values_to_the_median(law: Law) -> float:
    """At least this many, since a median is within one standard deviation of the mean."""
    mean = float(significant(partial(law.moment, 1), 6))
    std = float(significant(law.variance, 6, root=True))
    return (mean - std - as_float(law.least)) / law.shape.stride


def conditioned_moments(law: Law, least: int, greatest: int | None) -> str:
    """Sum over the values that are kept, or take those below them from the law's own moment."""
    if greatest != law.shape.greatest or law.shape.least is None:
        return "summed"
    if greatest is None:
        return "less_the_rest"
    return cheapest_route(summed=greatest - least, less_the_rest=least - law.least)


def endless_sum(tails_within: Callable[[float], tuple[Tail | None, ...]]) -> str:
    """For a chance of a sum with no end on either side."""
    if precision() is None:
        return "halves"
    if prefer("closed_form", "cut_tails") == "cut_tails":
        return "cut_tails"
    # As in `quick_tail`, a failure for want of budget must not count for a later job.
    work = _HALVES_FOR_A_CHANCE if work_left() >= _HALVES_FOR_A_CHANCE else 0
    return "closed_form" if all(tails_within(work)) else "cut_tails"


def afford_copies(copies: int, terms: int) -> None:
    """A polynomial's power, by one product for each copy. Each adds a term, at the least."""
    afford(as_float(copies) ** 2 * terms / 2, "the exact chances of this difference")


def whole_table(law: Law) -> Weights | None:
    """The table of a sum of finite laws, if that is quick to write out."""
    greatest = law.support[1]
    assert greatest is not None
    if prefer("written_out", "lazy_sum") == "lazy_sum":
        return None
    return attempt(lambda: law.table(greatest), _WRITING_OUT)


def affordable(counts: range) -> range:
    """Counts whose chances are each a sum of their own, if the job can pay for that many."""
    afford(VALUE_COST * (counts.stop - counts.start), "counting among this many cards")
    return counts
