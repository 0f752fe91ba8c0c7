"""Moments for any weights and copies, by Poissonisation in time.

Let draws arrive at rate 1, so that the kinds are independent. With S(t) the chance that the goal
is not reached by time t, the draws X have E[C(X + j - 1, j)] = ∫ t^(j-1) / (j - 1)! S(t) dt. The
case of the mean is in Flajolet, Gardy and Thimonier, "Birthday paradox, coupon collectors, caching
algorithms and self-organizing search", Discrete Applied Mathematics 39 (1992); and for several
copies, in Newman and Shepp, "The double dixie cup problem", American Mathematical Monthly 67
(1960).

The integral has three parts, each with a proven error: a flat start, where S is all but 1; panels
of a Newton-Cotes rule, from `kernels/quadrature.py`; and a rest that is below a geometric series.
Times are whole ticks, and values of S are whole units of their last decimal place.
"""

import decimal
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from operator import mul
from typing import NamedTuple

from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.distributions.search import first_true
from bingoprob.kernels.quadrature import panel
from bingoprob.numbers.bounds import Number, enclosed, total, up_to, working_bits
from bingoprob.numbers.exact import Exact
from bingoprob.numbers.integers import private_context
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import Stream, cached
from bingoprob.runtime.costs import product_cost

_TICKS = 8  # in one unit of time
_RUNGS = 8  # to each doubling of time, in the search for the end of the flat start
_GROWTH_DIGITS = 12  # a bound on the growth is rounded up by far more than this loses
_WHAT = "this moment"


class Panel(NamedTuple):
    """S at the ticks start, start + step, ..., as integers; and |S| <= 2^growth near them."""

    start: int
    step: int
    values: list[int]
    growth: int


def _head(x: Decimal, copies: int) -> Decimal:
    """Σ x^d / d! over d < copies, by Horner's rule."""
    head = Decimal(1)
    for d in range(copies - 1, 0, -1):
        head = 1 + head * x / d
    return head


def _fewer_than(limit: int, chances: Sequence[Decimal], counts: Sequence[int]) -> Decimal:
    """The chance that fewer than `limit` happen, of independent events in classes of one chance."""
    if limit == 1:
        none = Decimal(1)
        for p, n in zip(chances, counts):
            none *= 1 - p if n == 1 else (1 - p) ** n  # a power of 1 would be slow
        return none
    # The first terms of a Poisson binomial law, by convolving the classes' binomial laws.
    found = [Decimal(1)]
    for p, n in zip(chances, counts):
        before = found
        found = [Decimal(0)] * min(len(before) + n, limit)
        for k, term in enumerate(_binomial_terms(p, n, limit)):
            found[k : k + len(before)] = [a + term * b for a, b in zip(found[k:], before)]
    return sum(found, Decimal(0))


def _binomial_terms(p: Decimal, n: int, limit: int) -> Iterator[Decimal]:
    ways = Decimal(1)  # C(n, k) p^k
    for k in range(min(n + 1, limit)):
        if k < n:
            yield ways * (1 - p) ** (n - k)
        else:
            yield ways  # Decimal refuses 0 ** 0
        ways *= p * (n - k) / (k + 1)


def _rates(odds: UnequalOdds) -> list[Decimal]:
    """By class, the mean draws of one kind in a tick."""
    return [Decimal(weight) / (odds.scale * _TICKS) for weight, _ in odds.classes]


def _unreached(odds: UnequalOdds, new: int, start: int, step: int, nodes: int) -> list[Decimal]:
    """S at each node. A kind of rate p is short at time t with chance e^(-pt) Σ (pt)^d / d!."""
    rates = _rates(odds)
    decays = [(-rate * start).exp() for rate in rates]
    factors = [(-rate * step).exp() for rate in rates]
    spare = odds.missing - new
    one = Decimal(1)
    values = []
    for t in range(start, start + nodes * step, step):
        short = decays
        if odds.most_copies > 1:
            classes = zip(decays, rates, odds.class_copies)
            short = [min(e * _head(rate * t, copies), one) for e, rate, copies in classes]
        if spare < new:  # count whichever side has fewer kinds
            values.append(1 - _fewer_than(spare + 1, short, odds.lacking))
        else:
            values.append(_fewer_than(new, [1 - p for p in short], odds.lacking))
        decays = list(map(mul, decays, factors))
    return values


def _growth(odds: UnequalOdds, start: int, width: int) -> int:
    """A g with |S(z)| <= 2^g, wherever z is within twice the width of the panel.

    |S| is at most the product over the kinds of |short| + |complete|. That is at most
    e^(p (|z| - Re z)), term by term of the Poisson law; and also at most 1 + 2 |short|.
    """
    with decimal.localcontext(private_context(_GROWTH_DIGITS)):
        radius = Decimal(2 * width)
        nearest, farthest = start - radius, start + width + radius
        bend = 2 * radius  # a bound on |z| - Re z
        if nearest > 0:
            bend = min(bend, radius**2 / (2 * nearest))
        exponent = Decimal(0)
        for rate, kinds, copies in zip(_rates(odds), odds.lacking, odds.class_copies):
            each = rate * bend
            if nearest > 0:
                short = (-rate * nearest).exp() * _head(rate * farthest, copies)
                each = min(each, 2 * short)
            exponent += kinds * each
        return int(exponent * 3 / 2) + 1  # 3/2 is above 1 / ln 2 by far more than the rounding


def _nodes() -> int:
    """In a panel. Each gains over 2 bits by Cauchy's estimate, of which the growth takes some."""
    return working_bits() * 5 // 8 + 3


def _places(nodes: int) -> int:
    """The weights of that many nodes can magnify an error about 2^nodes times."""
    return (working_bits() + nodes) * 3 // 10  # a bit is 0.3 of a decimal place


def _roundings(odds: UnequalOdds, nodes: int) -> int:
    """A bound on the error of a value of S, in units of its last place.

    A kind's chance takes a rounding for each step of its decay and a few for each copy. S moves
    by no more than each chance does, and its own sums and products have no negative term.
    """
    return 2 * odds.missing * (8 * odds.most_copies + 3 * nodes + 20) + 20


def panel_cost(odds: UnequalOdds, new: int) -> float:
    """The work of one panel, counted in operations on decimals."""
    nodes = _nodes()
    rows = odds.counts_needed(new)
    exponentials, each_node, each_term, each_copy = 300, 60, 6, 4
    if len(odds.classes) == 1:
        convolving = 10.0 * rows
    elif rows > 1:
        binomial_terms = sum(min(kinds + 1, rows) for kinds in odds.lacking)
        convolving = binomial_terms * (rows / 2 + each_term)
    else:
        convolving = 0
    each_class = exponentials + 3 * nodes
    heads = each_copy * sum(odds.class_copies)
    operations = len(odds.classes) * each_class + nodes * (heads + convolving + each_node)
    return operations * (0.05 + product_cost(2 * working_bits(), 2 * working_bits()))


def _values(odds: UnequalOdds, new: int, start: int, step: int, nodes: int) -> list[int]:
    """S at that many nodes, in units of its last place."""
    places = _all_places(odds)
    with decimal.localcontext(private_context(places + 1)):
        return [int(s.scaleb(places)) for s in _unreached(odds, new, start, step, nodes)]


def _all_places(odds: UnequalOdds) -> int:
    """With guard places for the roundings."""
    return _places(_nodes()) + len(str(_roundings(odds, _nodes())))


def _flat_bits() -> int:
    """S counts as flat while it is within 2^-bits of 1."""
    return working_bits()


def _flat_until(odds: UnequalOdds, new: int) -> int:
    """A tick up to which S is all but 1. It needs no panels, which would be narrowest there."""
    unit: int = 10 ** _all_places(odds)

    def tick(rung: int) -> int:
        """A ladder from 0, whose steps double after every few rungs."""
        doublings, between = divmod(rung, _RUNGS)
        return ((_RUNGS + between) << doublings) - _RUNGS

    def has_fallen(rung: int) -> bool:
        charge(panel_cost(odds, new) / 4, _WHAT)  # one node, but all of a panel's exponentials
        [value] = _values(odds, new, tick(rung), 1, 1)
        return unit - value > unit >> _flat_bits()

    guess = _RUNGS * odds.turnover.bit_length()
    return tick(first_true(has_fallen, (1, None), guess, _RUNGS) - 1)


@cached(4, by_precision=True)
def _panels(odds: UnequalOdds, new: int) -> Stream[Panel]:
    """The panels after the flat start. Each first tries twice the step of the one before."""
    nodes = _nodes()
    most_growth = nodes * 3 // 4  # more would cost most of the bits that the nodes gain

    def following(state: tuple[int, int]) -> tuple[Panel, tuple[int, int]]:
        charge(panel_cost(odds, new), _WHAT)
        start, step = state
        growth = _growth(odds, start, step * (nodes - 1))
        while growth > most_growth and step > 1:
            step //= 2
            growth = _growth(odds, start, step * (nodes - 1))
        values = _values(odds, new, start, step, nodes)
        end = start + step * (nodes - 1)
        return Panel(start, step, values, growth), (end, 2 * step)

    flat = _flat_until(odds, new)
    return Stream((flat, flat // nodes + 1), following)


def _flat_start(end: int, j: int, unit: int, value: int, slack: int) -> tuple[Exact, Exact]:
    """∫ t^(j - 1) S(t) dt from 0 to `end`, and its error, where S(end) is `value` ± `slack`.

    S never rises, so up to there it lies between S(end) and 1, which is `unit`.
    """
    flat = Exact(end**j, j)
    return flat * unit, flat * (unit - value + slack)


def rising_moment(odds: UnequalOdds, new: int, j: int) -> Number:
    """E[C(X + j - 1, j)], for the draws X until `new` more kinds."""
    nodes = _nodes()
    slack = _roundings(odds, nodes)
    unit = 10 ** _all_places(odds)
    panels = _panels(odds, new)
    area, error = _flat_start(panels[0].start, j, unit, panels[0].values[0], slack)
    for index in count():
        start, step, values, growth = panels[index]
        end = start + step * (nodes - 1)
        integrand = [s * t ** (j - 1) for s, t in zip(values, range(start, end + 1, step))]
        farthest = start + 3 * (end - start)  # of the points within twice the width
        height = (unit * farthest ** (j - 1)) << growth
        part, doubt = panel(integrand, slack * end ** (j - 1), height)
        area = area + part * step
        error = error + doubt * step
        # Progress only helps, so S(a + b) <= S(a) S(b). Once S is below 2^-(j + 1), the rest is
        # below a geometric series.
        left = values[-1] + slack
        rest = left * (2 * end) ** j
        rest_is_bounded = left << (j + 1) <= unit
        rest_is_small = rest << (working_bits() * 3 // 4) < area  # a precision has bits to spare
        only_rounding_is_left = values[-1] <= slack
        if rest_is_bounded and (rest_is_small or only_rounding_is_left):
            break
    scale = Exact(1, unit * _TICKS**j * math.factorial(j - 1))
    return total([enclosed((area - error) * scale), up_to((2 * error + rest) * scale)])
