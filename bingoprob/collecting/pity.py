"""Pity: points for wasted draws, which buy what is missing."""

from dataclasses import dataclass
from typing import Literal, get_args

from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, read_choice, read_count
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.stored import Stored

Spending = Literal["last", "asap", "best"]

_WHEN_SPENT = {
    "last": "once they finish the goal",
    "asap": "as soon as possible",
    "best": "last, on the cells that do best",
}


@dataclass(frozen=True, init=False)
class Pity(Stored, metaclass=Public):
    """A rule by which each draw that marks nothing new earns points, which buy cells or kinds.

    A purchase uses no draw. Each duplicate in a pack earns; a blank earns once.

    Parameters
    ----------
    cost : int
        The points that buy any one cell or kind.
    earn : int
        The points that such a draw earns.
    spend : {"last", "asap", "best"}
        When the points are used: see the notes.

    Attributes
    ----------
    cost : int
        The price of a cell or kind, in points.
    earn : int
        The points for a draw that marks nothing new.
    spend : str
        The way of spending.

    Notes
    -----
    - "last" saves the points until they finish the goal, and buys nothing before that.
    - "asap" buys the rarest missing kind as soon as they allow, after each whole pack.
    - "best" saves them as "last" does. For a bingo card's `completed`, it then buys the cells
      that complete the most shapes. Every other answer is that of "last".

    Examples
    --------
    >>> from bingoprob import Collection
    >>> Collection(36, pity=Pity(cost=10)).draws().mean(digits=6)
    Decimal('75.3054')
    """

    cost: int
    earn: int
    spend: Spending

    def __init__(self, cost: CountLike, earn: CountLike = 1, spend: Spending = "last") -> None:
        vars(self).update(
            cost=read_count(cost, "cost", 1),
            earn=read_count(earn, "earn", 1),
            spend=read_choice(spend, "way to spend", get_args(Spending)),
        )

    def _as_recipe(self) -> Recipe:
        return call("Pity", self.cost, earn=self.earn, spend=self.spend)


@dataclass(frozen=True)
class Purse(Stored):
    """A pity rule, and the points in hand."""

    pity: Pity
    points: int

    @property
    def eager(self) -> bool:
        """Whether points are spent as they come. Otherwise they are saved, and change no draw."""
        return self.pity.spend == "asap"

    def buys(self, wasted: int) -> int:
        """The purchases that the points in hand and this many wasted draws pay for."""
        return (self.points + self.pity.earn * wasted) // self.pity.cost

    def wasted_for(self, purchases: int) -> int:
        """The fewest wasted draws that pay for this many purchases."""
        owed = max(purchases * self.pity.cost - self.points, 0)
        return -(-owed // self.pity.earn)

    def describe(self) -> str:
        held = f", starting with {self.points}" if self.points else ""
        return (
            f"pity points: a wasted draw earns {self.pity.earn}, a purchase costs "
            f"{self.pity.cost}, spent {_WHEN_SPENT[self.pity.spend]}{held}"
        )


def read_pity(value: object) -> Pity | None:
    if value is not None and not isinstance(value, Pity):
        raise InputError(f"pity must be like Pity(cost=10), not {short_repr(value)}")
    return value


def read_points(value: object, pity: Pity | None) -> int:
    points = read_count(value, "points")
    if points > 0 and pity is None:
        raise InputError(
            "points need a pity rule", mends=[Mend("add {}", "pity", "Pity(cost=...)")]
        )
    return points
