"""How a hall splits a prize among its winners."""

from dataclasses import dataclass

from bingoprob.numbers.exact import ZERO, Exact, value_text
from bingoprob.stored import Stored


@dataclass(frozen=True)
class Split(Stored):
    """Each winner's even part is rounded up to a multiple of `round_up`, and then to `minimum`."""

    round_up: Exact | None
    minimum: Exact

    def cost(self, amount: Exact, winners: int) -> Exact:
        """What a prize costs the hall."""
        if amount == 0 or winners == 0:
            return ZERO
        part = amount / winners
        if self.round_up is not None:
            part += -part % self.round_up
        return max(part, self.minimum) * winners

    def ignores_winners(self, amount: Exact, cards: int) -> bool:
        """Whether the cost is plainly the same, however many of these cards win."""
        if amount == 0 or cards == 1:
            return True
        return self.round_up is None and self.minimum * cards <= amount

    def describe(self) -> str:
        changes = []
        if self.round_up is not None:
            changes.append(f"rounded up to a multiple of {value_text(self.round_up)}")
        if self.minimum:
            changes.append(f"raised to at least {value_text(self.minimum)}")
        if not changes:
            return "a prize is split exactly among its winners"
        each = " and ".join(changes)
        return f"a prize is split evenly among its winners, with each part {each}"
