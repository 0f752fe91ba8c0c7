"""Rarity: equally likely kinds of card, with what a spare earns and what a copy costs."""

from dataclasses import dataclass

from bingoprob.errors import short_repr
from bingoprob.packs.names import Name, read_name
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, read_count
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.recipes.replay import Recorded


@dataclass(frozen=True, init=False)
class Rarity(Recorded, metaclass=Public):
    """Equally likely kinds of card in a set, for `Boosters`.

    Parameters
    ----------
    name : str
        What the slots call it.
    kinds : int
        The number of different cards.
    copies : int
        The copies wanted of each kind. With 0, every card of this rarity is spare.
    earn : int
        The points for a spare card.
    cost : int, optional
        The points that buy one copy. By default it is not for sale.

    Attributes
    ----------
    name : str
        What the slots call it.
    kinds : int
        The number of different cards.
    copies : int
        The copies wanted of each kind.
    earn : int
        The points for a spare card.
    cost : int or None
        The points that buy one copy, if it is for sale.
    rules : str
        The rarity in words.

    Examples
    --------
    >>> Rarity("epic", 27, copies=2, earn=100, cost=400).rules
    "'epic': 27 kinds, 2 copies of each, a spare earns 100, a copy costs 400"
    """

    name: Name
    kinds: int
    copies: int
    earn: int
    cost: int | None

    def __init__(
        self,
        name: Name,
        kinds: CountLike,
        *,
        copies: CountLike = 1,
        earn: CountLike = 0,
        cost: CountLike | None = None,
    ) -> None:
        own = read_name(name, "a rarity")
        of = f"of {short_repr(own)}"
        price = None
        if cost is not None:
            price = read_count(cost, f"the cost {of} (None if it is not for sale)", 1)
        vars(self).update(
            name=own,
            kinds=read_count(kinds, f"the kinds {of}", 1),
            copies=read_count(copies, f"the copies {of}"),
            earn=read_count(earn, f"the earn {of}"),
            cost=price,
        )

    @property
    def rules(self) -> str:
        """The rarity in words."""
        parts = ["1 kind" if self.kinds == 1 else f"{self.kinds} kinds"]
        if self.copies == 0:
            parts.append("not wanted")
        elif self.copies > 1:
            parts.append(f"{self.copies} copies of each")
        if self.earn > 0:
            parts.append(f"a spare earns {self.earn}")
        if self.cost is not None:
            parts.append(f"a copy costs {self.cost}")
        return f"{self.name!r}: {', '.join(parts)}"

    def _as_recipe(self) -> Recipe:
        copies = None if self.copies == 1 else self.copies
        earn = self.earn or None
        return call("Rarity", self.name, self.kinds, copies=copies, earn=earn, cost=self.cost)
