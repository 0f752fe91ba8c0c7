"""The exact chance of finishing a set with copies or crafting, by counting the ways.

For a number of cards, a polynomial holds the weight of the ways in which they have each worth. Two
pools share their cards binomially, and their polynomials multiply. Only a worth below the price is
kept, and only the ways that complete every kind which is not for sale.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, reduce

from bingoprob.kernels.binomials import binomial_row, choose
from bingoprob.kernels.convolution import convolve
from bingoprob.numbers.bounds import Number, ratio
from bingoprob.packs.pools import AlikeSlots, CardSet, Pool
from bingoprob.reading.arguments import LARGEST_COUNT
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Stream
from bingoprob.runtime.costs import as_float, product_cost, sum_cost

ByWorth = dict[int, int]
ByCards = Callable[[int], ByWorth]

_SHARE_COST = 10  # of one way to share cards between two pools, apart from its arithmetic
_WHAT = "the exact chance of finishing this set"


def short_ways(copies: int) -> Stream[list[int]]:
    """By j and then h, the ways for h given cards to fall on j kinds and complete none."""

    def step(ways: list[int] | None) -> tuple[list[int], list[int]]:
        if ways is None:
            return [1], [1]
        reserve(len(ways) * copies * (40 + sum(ways).bit_length() // 8), _WHAT)
        charge(len(ways) * copies * (0.3 + 2 * sum_cost(ways[-1].bit_length())), _WHAT)
        more = [0] * (len(ways) + copies - 1)
        for h, count in enumerate(ways):
            for own in range(copies):
                more[h + own] += count * choose(h + own, own)
        return more, more

    return Stream(None, step)


def _complete_ways(pool: Pool, each: int, spare: int) -> Stream[list[int]]:
    """By m and then i, the weight of m cards that are spare or on i kinds, and complete all those.

    The last card either was not needed, or is the last of the copies of one kind.
    """
    copies = pool.copies

    def step(state: tuple[int, list[list[int]]]) -> tuple[list[int], tuple[int, list[list[int]]]]:
        cards, recent = state
        most = min(pool.missing, cards // copies)
        bits = cards * (pool.missing * each + spare).bit_length()
        charge((most + 1) * (0.3 + 4 * sum_cost(bits)), _WHAT)
        reserve(cards * (most + 1) * (40 + bits // 16), _WHAT)
        row = [1]
        if cards > 0:
            row = [(i * each + spare) * ways for i, ways in enumerate(recent[-1])]
            row += [0] * (most + 1 - len(row))
        if most > 0:
            completing = choose(cards - 1, copies - 1) * each**copies
            for i in range(1, most + 1):
                row[i] += i * completing * recent[-copies][i - 1]
        return row, (cards + 1, [*recent, row][-copies:])

    return Stream((0, []), step)


def _of_pool(pool: Pool, scale: int, price: int) -> ByCards:
    each = int(pool.each * scale)
    short, complete = short_ways(pool.copies), _complete_ways(pool, each, int(pool.spare * scale))
    most_incomplete = 0 if pool.must_be_drawn else pool.missing

    @cache
    def by_worth(cards: int) -> ByWorth:
        ways: ByWorth = defaultdict(int)
        bits = cards * scale.bit_length()
        for j in range(max(pool.missing - cards // pool.copies, 0), most_incomplete + 1):
            full = pool.missing - j
            for h in range(min(j * (pool.copies - 1), cards - full * pool.copies) + 1):
                useful = full * pool.copies + h
                worth = useful * pool.cost + (cards - useful) * pool.earn
                charge(0.3, _WHAT)
                if worth < price:
                    placed = choose(pool.missing, j) * choose(cards, h) * short[j][h] * each**h
                    charge(2 + product_cost(bits, placed.bit_length()), _WHAT)
                    ways[worth] += placed * complete[cards - h][full]
        return ways

    return by_worth


def _joined(left: ByCards, right: ByCards, price: int) -> ByCards:
    @cache
    def by_worth(cards: int) -> ByWorth:
        ways: ByWorth = defaultdict(int)
        charge(cards * (0.5 + sum_cost(cards)), _WHAT)
        for own, orders in reversed(list(enumerate(binomial_row(cards)))):
            if right(own) and left(cards - own):
                ordered = {worth: orders * count for worth, count in right(own).items()}
                charge(_SHARE_COST + len(ordered) * product_cost(cards, cards), _WHAT)
                for worth, count in convolve(left(cards - own), ordered, price).items():
                    if count:
                        ways[worth] += count
        return ways

    return by_worth


def _cards_below(pool: Pool, price: int) -> int:
    """A number of cards of one pool up to which, whichever they are, they fall short of a price."""
    left = price - 1 - max(pool.cost - pool.earn, 0) * pool.wanted
    if pool.earn == 0:
        return LARGEST_COUNT if left >= 0 else 0
    return max(left // pool.earn, 0)


def _sure_work(group: AlikeSlots, cards: int, price: int) -> float:
    """Part of the work of joining the first two pools, for every count that the third leaves."""
    if len(group.pools) < 3:
        return 0
    first, second, third, *_ = group.pools
    most = cards - sum(pool.wanted for pool in group.pools[2:] if pool.must_be_drawn)
    fewest = most - min(_cards_below(third, price), most // 2)

    def shares(both: int) -> int:
        """The ways to share so many cards in which each pool has all its worths."""
        highest = min(_cards_below(second, price), both - first.wanted)
        return max(highest - max(second.wanted, both - _cards_below(first, price)), 0)

    worths = 1
    if second.cost not in (0, second.earn):
        worths += second.wanted - second.copies
    each = _SHARE_COST + worths * product_cost(fewest, fewest)
    return as_float(max(most - fewest, 0) * min(shares(fewest), shares(most))) * each


class Ways:
    """The counts for one set, which are kept for every number of cards that is asked."""

    def __init__(self, cards: CardSet) -> None:
        self._groups = cards.groups
        self._price = price = max(cards.price, 1)  # with no price, every worth is 0
        self._by_cards = []
        for group in cards.groups:
            pools = [_of_pool(pool, group.scale, price) for pool in group.pools]
            self._by_cards.append(reduce(lambda left, right: _joined(left, right, price), pools))

    def chance(self, packs: int) -> Number:
        """That all which is not for sale is drawn, and that any price is not reached."""
        ways, denominator = {0: 1}, 1
        for group, by_cards in zip(self._groups, self._by_cards):
            cards = packs * group.count
            afford(cards * sum_cost(cards * group.scale.bit_length() / 2), _WHAT)
            afford(_sure_work(group, cards, self._price), _WHAT)
            ways = convolve(ways, by_cards(cards), self._price)
            denominator *= group.scale**cards
        return ratio(sum(ways.values()), denominator)
