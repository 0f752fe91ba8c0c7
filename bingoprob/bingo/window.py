"""A run of calls, in which a game may end."""

from dataclasses import dataclass

from bingoprob.distributions.law import Law
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ZERO
from bingoprob.stored import Stored


@dataclass(frozen=True)
class Window(Stored):
    """The calls after call `after`, up to `last`, or with None for ever. It may hold none."""

    after: int
    last: int | None

    @property
    def is_empty(self) -> bool:
        return self.last is not None and self.last <= self.after

    def chance(self, call: Law) -> Number:
        """That a random call is one of these."""
        if self.is_empty:
            return ZERO
        if self.last is None:
            return call.sf(self.after)
        return call.sf(self.after) - call.sf(self.last)

    def may_hold(self, call: Law) -> bool:
        """The `call` must have no gaps in its values."""
        if self.is_empty or call.shape.end <= self.after:
            return False
        return self.last is None or call.least <= self.last

    def must_hold(self, call: Law) -> bool:
        return self.after < call.least and (self.last is None or call.shape.end <= self.last)


NEVER = Window(0, 0)
WHENEVER = Window(0, None)
