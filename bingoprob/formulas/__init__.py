"""The library's mathematics, as short functions of numbers or of symbols.

With numbers a function returns an `Exact`. With a sympy symbol, or a symbol's name, in place of a
number, it returns an expression as a theorem would print it. After `subs`, call `doit()`.

>>> coupon_mean(6), coupon_mean("N")
(Exact(147, 10), N*harmonic(N))
"""

from bingoprob.formulas.banners import banner_mean
from bingoprob.formulas.cards import card_cdf, card_mean, fill_count, hall_cdf, hypergeometric
from bingoprob.formulas.coupons import (
    coupon_cdf,
    coupon_mean,
    coupon_pgf,
    coupon_pmf,
    coupon_variance,
    occupancy,
)
from bingoprob.formulas.packs import box_mean, slots_cdf
from bingoprob.formulas.pity import pity_cdf
from bingoprob.formulas.stages import rows_pmf

__all__ = [
    "banner_mean",
    "box_mean",
    "card_cdf",
    "card_mean",
    "coupon_cdf",
    "coupon_mean",
    "coupon_pgf",
    "coupon_pmf",
    "coupon_variance",
    "fill_count",
    "hall_cdf",
    "hypergeometric",
    "occupancy",
    "pity_cdf",
    "rows_pmf",
    "slots_cdf",
]


def __dir__() -> list[str]:
    return __all__
