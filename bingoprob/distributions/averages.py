"""The mean of a payoff over a finite law. Bounds enclose a long tail, so that it is never asked."""

import math
from collections.abc import Callable, Iterable, Mapping

from bingoprob.distributions.law import Law
from bingoprob.numbers.bounds import Number, is_vague, magnitude, total, up_to
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.options import precision


def trusted_bits(bits: int) -> int:
    """A precision holds bits to spare, and a tail may be known no better than to those."""
    return bits * 3 // 4


def expectation(law: Law, payoffs: Mapping[int, Exact]) -> Number:
    """Σ payoff × P(X = n), where `payoffs` has every possible value in rising order."""
    least, most = min(payoffs.values()), max(payoffs.values())
    if least == most:
        return most
    return average(law, payoffs, payoffs.__getitem__, least, most)


def average(
    law: Law, values: Iterable[int], payoff: Callable[[int], Number], least: Exact, most: Exact
) -> Number:
    """Σ payoff(n) P(X = n) over the rising `values`. Each payoff is from `least` to `most`."""
    bits = precision()
    reach = magnitude(max(most, -least))
    negligible = -math.inf  # the magnitude below which a chance cannot change the digits
    terms: list[Number] = []
    for n in values:
        paid = payoff(n)
        if paid == 0:
            continue
        terms.append(law.pmf(n) * paid)
        if bits is not None:
            negligible = max(negligible, magnitude(terms[-1]) - reach - trusted_bits(bits))
            if _is_left_out(law, n, negligible, bits):
                return total([*terms, up_to(law.sf(n) * most), up_to(law.sf(n) * least)])
    return total(terms)


def _is_left_out(law: Law, n: int, negligible: float, bits: int) -> bool:
    """Whether the values after n are negligible, or else are lost in the error of their chance.

    Later chances are then no clearer, so only more bits can help; and twice as many are sure to.
    """
    nearly = negligible + bits // 2
    if magnitude(law.pmf(n)) >= nearly:
        return False
    beyond = law.sf(n)
    return magnitude(beyond) < (nearly if is_vague(beyond) else negligible)
