"""Operations on distributions, in floats: on tables that leave out only 10^-17, and on samples."""

from collections import defaultdict
from itertools import count, product

NEGLIGIBLE = 1e-17


def tries(chances):
    """The table of the try of the first success."""
    table, waiting = {}, 1.0
    for n in count(1):
        chance = float(chances[min(n, len(chances)) - 1])
        if chance:
            table[n] = waiting * chance
        waiting *= 1 - chance
        if waiting < NEGLIGIBLE:
            return table


def play_tries(chances, rng):
    return next(n for n in count(1) if rng.random() < chances[min(n, len(chances)) - 1])


def combined(function, first, second):
    table = defaultdict(float)
    for (x, p), (y, q) in product(first.items(), second.items()):
        if p * q > NEGLIGIBLE**1.2:
            table[function(x, y)] += p * q
    return dict(table)


def image(function, table):
    return combined(lambda x, _: function(x), table, {0: 1.0})


def given(test, table):
    kept = {x: p for x, p in table.items() if test(x)}
    return {x: p / sum(kept.values()) for x, p in kept.items()}


def bill(units, prices, per, cycle):
    """What a buyer pays, bundle by bundle."""
    paid = bundles = 0
    while bundles * per < units:
        paid += prices[bundles % len(prices) if cycle else min(bundles, len(prices) - 1)]
        bundles += 1
    return paid
