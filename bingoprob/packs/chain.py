"""A set with copies or crafting as a Markov chain, pack by pack.

It serves a small set, and gives the closed form of any wait that has no greatest value.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from bingoprob.distributions.law import Law
from bingoprob.kernels.binomials import choose
from bingoprob.markov.process import Process
from bingoprob.numbers.exact import Exact, reduced
from bingoprob.packs.pools import CardSet, Pool
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.costs import as_float

Counts = tuple[int, ...]  # of one pool's kinds with 0, 1, ... copies, short of all
State = tuple[tuple[Counts, ...], int]  # those of every pool, and the worth that is still needed

_MOVE_COST = 1.5
_STATE_COST = 30  # at the least
_WHAT = "following every pack of this set"


def _holdings(pools: Iterable[Pool]) -> int:
    """The ways to say how many kinds of each pool have each number of copies."""
    return math.prod(choose(pool.missing + pool.copies, pool.copies) for pool in pools)


def most_states(cards: CardSet) -> int:
    return _holdings(cards.pools) * (cards.price + 1)


def _fewest_states(cards: CardSet) -> int:
    """The holdings of one group that whole packs reach, where nothing ends the wait first."""
    pools = cards.pools
    has_no_points = cards.price >= sum(pool.cost * pool.wanted for pool in pools)
    if any(pool.can_be_missed for pool in pools) or (has_no_points and len(cards.groups) == 1):
        return max(_holdings(group.pools) // (2 * group.count) for group in cards.groups)
    return 1


def _cards(pool: Pool, counts: Counts, scale: int) -> Iterator[tuple[Counts, int, int]]:
    """Each card of a pool that may come: the counts after it, its worth, and its weight."""
    each = pool.each.numerator * scale // pool.each.denominator
    spare = pool.spare.numerator * scale // pool.spare.denominator
    yield counts, pool.earn, spare + (pool.missing - sum(counts)) * each
    for held, kinds in enumerate(counts):
        if kinds:
            after = [*counts, 0]
            after[held] -= 1
            after[held + 1] += 1
            yield tuple(after[:-1]), pool.cost, kinds * each


def chain_wait(cards: CardSet) -> Law:
    afford(as_float(_fewest_states(cards)) * _STATE_COST, _WHAT)
    pools = cards.pools
    scale = math.lcm(*(group.scale for group in cards.groups))
    slots: list[range] = []  # for each card of a pack, the places of its pools
    first = 0
    for group in cards.groups:
        slots += [range(first, first + len(group.pools))] * group.count
        first += len(group.pools)

    def next_card(weights: dict[State, int], places: range) -> dict[State, int]:
        charge(len(weights) * sum(pools[i].copies + 1 for i in places) * _MOVE_COST, _WHAT)
        after: dict[State, int] = defaultdict(int)
        for (held, needed), weight in weights.items():
            for i in places:
                for counts, worth, own in _cards(pools[i], held[i], scale):
                    if own:
                        state = (*held[:i], counts, *held[i + 1 :]), max(needed - worth, 0)
                        after[state] += weight * own
        return after

    def next_pack(state: State) -> dict[State, Exact]:
        weights = {state: 1}
        for places in slots:
            weights = next_card(weights, places)
        return {after: reduced(weight, scale ** len(slots)) for after, weight in weights.items()}

    def is_finished(state: State) -> bool:
        held, needed = state
        lacking = (any(counts) for pool, counts in zip(pools, held) if pool.must_be_drawn)
        return needed == 0 and not any(lacking)

    start = tuple((pool.missing,) + (0,) * (pool.copies - 1) for pool in pools), cards.price
    return Process(start, next_pack).steps(is_finished)._law
