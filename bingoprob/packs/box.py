"""Box: named items that are drawn in a random order, with none put back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from types import MappingProxyType
from typing import Any

from bingoprob.display import FIRST_ROWS, html_table, preview
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import as_index
from bingoprob.packs.box_laws import BoxCount, BoxWait
from bingoprob.packs.names import Name, read_entries, read_known, read_name
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, read_count
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job


@dataclass(frozen=True, init=False, repr=False)
class Box(Recorded, metaclass=Public):
    """A box of named items, drawn in a random order with none put back: a box gacha.

    Parameters
    ----------
    items : mapping
        The count of each name, with the items that nobody wants among them.

    Attributes
    ----------
    items : mapping
        Those counts, read-only.
    size : int
        The number of items in all.
    rules : str
        The box in words.

    Examples
    --------
    Both figures within ten draws, from a box with two of each:

    >>> box = Box({"A": 2, "B": 2, "other": 36})
    >>> box.draws({"A": 1, "B": 1}).cdf(10)
    Exact(1686, 9139)
    """

    _counts: tuple[tuple[Name, int], ...]

    @job
    def __init__(self, items: Mapping[Any, CountLike]) -> None:
        counts = tuple(
            (read_name(name, "an item"), read_count(count, f"the count of {short_repr(name)}"))
            for name, count in read_entries(items, "items", '{"prize": 3, "other": 97}')
        )
        vars(self).update(_counts=counts)
        if self.size == 0:
            raise InputError("a box must hold at least one item")

    @property
    def items(self) -> Mapping[Name, int]:
        """The count of each name."""
        return MappingProxyType(dict(self._counts))

    @property
    def size(self) -> int:
        """The number of items in all."""
        return sum(count for _, count in self._counts)

    @property
    def rules(self) -> str:
        """The box in words."""
        return f"a box of {_listed(self.items)}; no item is put back"

    def __repr__(self) -> str:
        return f"<Box: {self.rules}>"

    def _repr_html_(self) -> str:
        rows = [[str(name), str(count)] for name, count in islice(self._counts, FIRST_ROWS)]
        if len(self._counts) > FIRST_ROWS:
            rows.append(["⋮"] * 2)
        return preview("Box", self.rules, lambda: html_table(["item", "count"], rows, [0]))

    def _as_recipe(self) -> Recipe:
        return call("Box", dict(self._counts))

    @job
    def draws(self, need: Mapping[Any, CountLike] | Name) -> Distribution:
        """The draws until all that is needed is held.

        Parameters
        ----------
        need : mapping or name
            How many of each name are needed. A name alone means one of it.

        Returns
        -------
        Distribution

        Examples
        --------
        Two of the three prizes in a box of 100:

        >>> Box({"prize": 3, "other": 97}).draws({"prize": 2}).mean()
        Exact(101, 2)
        """
        items = self.items
        needs = _read_need(need, items)
        pairs = sorted((items[name], count) for name, count in needs.items() if count > 0)
        law: Law = BoxWait(self.size, tuple(pairs)) if pairs else Finite.certain(0)
        rules = Wording(f"draws until holding {_listed(needs) or 'nothing'}", self.rules)
        return Distribution(law, rules, "draws", _recipe=self._as_recipe().then("draws", needs))

    @job
    def count(self, name: Name, draws: CountLike) -> Distribution:
        """How many items of one name are among some draws.

        Parameters
        ----------
        name : str
            The name of the items.
        draws : int
            The number of draws, up to the size of the box.

        Returns
        -------
        Distribution

        Examples
        --------
        No prize in ten draws:

        >>> Box({"prize": 3, "other": 97}).count("prize", 10).pmf(0)
        Exact(178, 245)
        """
        known = read_known(name, "item", self.items)
        made = read_count(draws, "draws (no item is put back)", 0, self.size)
        law = BoxCount(self.size, self.items[known], made)
        rules = Wording(f"how many of {known!r} are among {made} draws", self.rules)
        recipe = self._as_recipe().then("count", known, made)
        return Distribution(law, rules, "items", _recipe=recipe)


def _listed(counts: Mapping[Name, int]) -> str:
    return ", ".join(f"{count} of {name!r}" for name, count in counts.items())


def _read_need(need: object, items: Mapping[Name, int]) -> dict[Name, int]:
    if isinstance(need, str) or (as_index(need) is not None and as_index(need) in items):
        need = {need: 1}
    needs = {}
    for key, value in read_entries(need, "need, if not one name,", '{"prize": 2}'):
        name = read_known(key, "item", items)
        needs[name] = read_count(value, f"the need of {short_repr(name)}")
        if needs[name] > items[name]:
            raise InputError(
                f"the need of {short_repr(name)} is {needs[name]}, but the box holds {items[name]}"
            )
    return needs
