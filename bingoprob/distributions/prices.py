"""A list of prices, as it is typed and as rules state it."""

from bingoprob.distributions.values import Value, read_value
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import value_text
from bingoprob.reading.arguments import is_list, read_list

_PRICES_IN_RULES = 12  # the rules list this many, and only count more


def read_prices(prices: object) -> list[Value]:
    if isinstance(prices, set | frozenset):
        raise InputError("prices must be a list, since the bundles are bought in its order")
    entries = read_list(prices, "prices") if is_list(prices) else [prices]
    if not entries:
        raise InputError("prices must hold at least one price")
    read = []
    for entry in entries:
        price = read_value(entry, "a price")
        if price < 0:
            raise InputError(f"a price must not be negative: {short_repr(entry)}")
        read.append(price)
    return read


def prices_in_words(prices: list[Value], per: int, cycle: bool) -> str:
    bought = "one at a time" if per == 1 else f"in whole bundles of {value_text(per)}"
    if len(prices) == 1:
        return f"bought {bought} at {value_text(prices[0])} each"
    listed = f"{len(prices):,} given prices"
    if len(prices) <= _PRICES_IN_RULES:
        listed = ", ".join(map(value_text, prices))
    repeated = "the whole list" if cycle else "the last"
    return f"bought {bought} at {listed} in turn, and {repeated} repeats"
