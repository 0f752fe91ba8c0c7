"""Race: which of two wins comes first."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import overload

from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.exact import Exact
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike
from bingoprob.reading.digits import answer
from bingoprob.runtime.budget import job
from bingoprob.stored import Stored


@dataclass(frozen=True, repr=False)
class Race(Stored, metaclass=Public):
    """Which of two wins comes first. Made by `Game.race(a, b)`; `rules` states it in words.

    >>> from bingoprob import Game
    >>> race = Game(2, 2).race("row", "column")
    >>> race.first() + race.second() + race.tie()
    Exact(1, 1)
    """

    _sums: tuple[PowerSum, ...]
    _cards: int
    rules: str = field(compare=False)

    def __repr__(self) -> str:
        return f"<Race: {self.rules}>"

    @job
    def _chance(self, outcome: int, digits: CountLike | None) -> Exact | Decimal:
        return answer(lambda: self._sums[outcome].at(self._cards), digits)

    @overload
    def first(self, digits: None = None) -> Exact: ...
    @overload
    def first(self, digits: CountLike) -> Decimal: ...
    def first(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The chance that some card has a before any card has b.

        It is an Exact; with `digits`, a Decimal correctly rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(2, 2).race("row", "column").first()
        Exact(1, 3)
        """
        return self._chance(0, digits)

    @overload
    def second(self, digits: None = None) -> Exact: ...
    @overload
    def second(self, digits: CountLike) -> Decimal: ...
    def second(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The chance that some card has b before any card has a.

        It is an Exact; with `digits`, a Decimal correctly rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(2, 2).race("row", "column").second(digits=3)
        Decimal('0.333')
        """
        return self._chance(1, digits)

    @overload
    def tie(self, digits: None = None) -> Exact: ...
    @overload
    def tie(self, digits: CountLike) -> Decimal: ...
    def tie(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The chance that the first a and the first b come on the same call.

        It is an Exact; with `digits`, a Decimal correctly rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(2, 2).race("row", "column").tie()
        Exact(1, 3)
        """
        return self._chance(2, digits)
