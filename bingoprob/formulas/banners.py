"""Gacha banners."""

from bingoprob.reading.arguments import read_probability
from bingoprob.symbolic.notation import Operand, count, formula, geometric_sum, or_symbol


@formula(rate=or_symbol(read_probability), hard=or_symbol(count(1)))
def banner_mean(rate: Operand, hard: Operand) -> Operand:
    """The mean pulls for a top item at a flat `rate` p, where pull number `hard`, h, is certain.

    ::

        E[T] = Σ_{n < h} (1 - p)^n = (1 - (1 - p)^h) / p

    Examples
    --------
    >>> round(float(banner_mean("0.6%", 90)), 2)
    69.7
    >>> banner_mean("p", "h")
    (1 - (1 - p)**h)/p
    """
    return geometric_sum(rate, hard)
