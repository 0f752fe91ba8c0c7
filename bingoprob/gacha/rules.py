"""A banner's checked rules and position, and what one pull does under them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bingoprob.numbers.exact import ONE, Exact
from bingoprob.stored import Stored

# The place in the schedule, pulls since a top item, the counter's state, pulls left to the ceiling
# or 0, and the wanted items so far.
BannerState = tuple[int, int, int, int, int]


def until_it_repeats(chances: Sequence[Exact]) -> tuple[Exact, ...]:
    """The shortest list that means the same, where a list's last entry repeats for ever."""
    kept = list(chances)
    while len(kept) > 1 and kept[-1] == kept[-2]:
        kept.pop()
    return tuple(kept)


@dataclass(frozen=True)
class FeaturedRule(Stored):
    """Which top items are featured: a small Markov chain on a counter, with a step for each one.

    By state, it holds the featured chance and the next state after a win or a miss. The first half
    of the states are the counter's values. The second half are the same values with the next top
    item guaranteed.
    """

    chances: tuple[Exact, ...]
    on_win: tuple[int, ...]
    on_miss: tuple[int, ...]

    @classmethod
    def of_misses(cls, chances: Sequence[Exact], guarantee: bool) -> "FeaturedRule":
        """The counter is the misses in a row, up to the entry that repeats or is certain."""
        if guarantee:
            chances = [chances[0], ONE]
        if ONE in chances:
            chances = chances[: chances.index(ONE) + 1]
        chances = until_it_repeats(chances)
        size = len(chances)
        on_win = (0,) * size
        on_miss = tuple(min(misses + 1, size - 1) for misses in range(size))
        return cls(chances + (ONE,) * size, on_win * 2, on_miss * 2)

    @property
    def size(self) -> int:
        """The number of the counter's values."""
        return len(self.chances) // 2

    @property
    def last_chance(self) -> Exact:
        """The featured chance at the counter's greatest value."""
        return self.chances[self.size - 1]

    @property
    def renews(self) -> bool:
        """Whether every featured item leaves the counter at 0, so that their waits are alike."""
        return not any(self.on_win)

    def state(self, counter: int, guaranteed: bool) -> int:
        value = min(counter, self.size - 1)
        return value + self.size if guaranteed else value

    def run(self, state: int) -> list[int]:
        """The states that miss after miss leads through, up to one that is certain or repeats."""
        states = [state]
        while self.chances[state] < 1 and self.on_miss[state] != state:
            state = self.on_miss[state]
            states.append(state)
        return states

    def chances_by_misses(self, state: int) -> tuple[Exact, ...]:
        """The featured chance after 0, 1, ... more misses. The last repeats."""
        return tuple(self.chances[later] for later in self.run(state))

    def _possible_moves(self, state: int) -> Iterator[tuple[int, int]]:
        """Each state that can follow, with the featured items that the move brings."""
        if self.chances[state] > 0:
            yield self.on_win[state], 1
        if self.chances[state] < 1:
            yield self.on_miss[state], 0

    def featured_range(self, state: int, tops: int) -> tuple[int, int]:
        """The fewest and the most of this many top items that can be featured."""
        fewest, most = {state: 0}, {state: 0}  # by the state reached
        for _ in range(tops):
            next_fewest: dict[int, int] = {}
            next_most: dict[int, int] = {}
            for now in fewest:
                for after, won in self._possible_moves(now):
                    next_fewest[after] = min(next_fewest.get(after, tops), fewest[now] + won)
                    next_most[after] = max(next_most.get(after, 0), most[now] + won)
            fewest, most = next_fewest, next_most
        return min(fewest.values()), max(most.values())

    def next_item(self, state: int) -> Iterator[tuple[int, int, Exact]]:
        """Where a guarantee bounds them: the top items used, the state after, and their chance."""
        waiting = ONE
        for used, now in enumerate(self.run(state), 1):
            if self.chances[now] > 0:
                yield used, self.on_win[now], waiting * self.chances[now]
            waiting *= 1 - self.chances[now]


@dataclass(frozen=True)
class BannerRules(Stored):
    """A pull's rate is `schedule` by its total number plus `rates` by the pulls since a top item.

    The schedule is a cycle, and the last of the rates repeats. `ceiling` is counted from now, and
    is 0 if there is none. `counter` is a state of `featured`. Of `among` featured items, one is
    wanted.
    """

    rates: tuple[Exact, ...]
    schedule: tuple[Exact, ...]
    featured: FeaturedRule
    spark: int | None
    ceiling: int
    since: int
    counter: int
    pulled: int
    among: int = 1

    @property
    def rate_scale(self) -> int:
        """A denominator for every rate."""
        return math.lcm(*(rate.denominator for rate in self.rates))

    @property
    def scale(self) -> int:
        """A denominator for every chance of one pull, where all featured items count alike."""
        return self.rate_scale * math.lcm(*(chance.denominator for chance in self.featured.chances))

    def sparks(self, pulls: int) -> int:
        """The items that this many more pulls buy."""
        if self.spark is None:
            return 0
        return (self.pulled % self.spark + pulls) // self.spark

    @property
    def start(self) -> BannerState:
        place = 0
        if self.schedule:
            place = self.pulled % len(self.schedule)
        return place, min(self.since, len(self.rates) - 1), self.counter, self.ceiling, 0

    def pull(self, state: BannerState) -> list[tuple[BannerState, Exact]]:
        """The banner as a Markov chain: no top item, a miss, or a featured item, wanted or not."""
        place, since, counter, ceiling, items = state
        rate = self.rates[since]
        chance = self.featured.chances[counter]
        if self.schedule:
            rate = min(rate + self.schedule[place], ONE)
            place = (place + 1) % len(self.schedule)
        if ceiling == 1:
            rate = chance = ONE
        ceiling = max(ceiling - 1, 0)
        featured = rate * chance
        wanted = featured / self.among
        return [
            ((place, min(since + 1, len(self.rates) - 1), counter, ceiling, items), 1 - rate),
            ((place, 0, self.featured.on_miss[counter], ceiling, items), rate - featured),
            ((place, 0, self.featured.on_win[counter], 0, items), featured - wanted),
            ((place, 0, self.featured.on_win[counter], 0, items + 1), wanted),
        ]


def items_won(state: BannerState) -> int:
    return state[-1]
