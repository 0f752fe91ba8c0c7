"""One pull as the step of a `Process`, whose states a user can read."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bingoprob.errors import InputError, short_repr
from bingoprob.gacha.rules import BannerRules, BannerState, items_won
from bingoprob.markov.process import WordedStep
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.caching import Caching, cached
from bingoprob.stored import Stored, stored_as

_KEPT_POSITIONS = 10_000  # a game of the user's asks for one position from many of its own states


class BannerPosition(NamedTuple):
    """Where a player stands, as `Banner.process` describes it. None is a rule that is not there."""

    since: int
    misses: int
    guaranteed: bool
    to_spark: int | None
    to_ceiling: int | None
    in_schedule: int | None

    def __repr__(self) -> str:
        fields = (f"{name}={n}" for name, n in zip(self._fields, self) if n is not None)
        return f"({', '.join(fields)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _stored_position, tuple(self)


_stored_position = stored_as("banner_position")(BannerPosition)

Move = tuple[BannerPosition, Exact, int]


@dataclass(frozen=True, repr=False)
class BannerStep(Stored, Caching, WordedStep):
    """From a position, each next one with its chance and the wanted items that the pull brings."""

    banner: BannerRules
    words: str

    @property
    def rules(self) -> str:
        return f"a step is a pull, and its amount is the wanted items; {self.words}"

    def __repr__(self) -> str:
        return f"<{self.rules}>"

    @property
    def start(self) -> BannerPosition:
        spark = self.banner.spark
        to_spark = None if spark is None else spark - self.banner.pulled % spark
        return self._position(self.banner.start, to_spark)

    def _position(self, state: BannerState, to_spark: int | None) -> BannerPosition:
        place, since, counter, ceiling, _ = state
        featured = self.banner.featured
        owed, misses = divmod(counter, featured.size)
        # A game's own counter tells an item that is owed from one that is certain.
        earned = featured.renews and misses > 0 and featured.chances[counter] == 1
        in_schedule = place if self.banner.schedule else None
        return BannerPosition(
            since, misses, bool(owed) or earned, to_spark, ceiling or None, in_schedule
        )

    def __call__(self, position: BannerPosition) -> list[Move]:
        if not isinstance(position, BannerPosition):
            raise InputError(
                "a banner's step takes its process's start, or a state that the step gave, not "
                f"{short_repr(position)}"
            )
        return list(self._moves(position))

    @cached(_KEPT_POSITIONS)
    def _moves(self, position: BannerPosition) -> tuple[Move, ...]:
        since, misses, guaranteed, to_spark, to_ceiling, in_schedule = position
        bought = 0
        if to_spark == 1:
            bought, to_spark = 1, self.banner.spark
        elif to_spark is not None:
            to_spark -= 1
        since = min(since, len(self.banner.rates) - 1)
        counter = self.banner.featured.state(misses, guaranteed)
        pulls = self.banner.pull((in_schedule or 0, since, counter, to_ceiling or 0, 0))
        return tuple(
            (self._position(after, to_spark), chance, items_won(after) + bought)
            for after, chance in pulls
            if chance > 0
        )
