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
    """Which of two wins comes first. It is made by ``Game.race(a, b)``.

    Attributes
    ----------
    rules : str
        The race in words.

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> race = BINGO75.race("row", "column")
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
        """The probability that some card has `a` before any card has `b`.

        Parameters
        ----------
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO30
        >>> BINGO30.race("row", "column", cards=100).first(digits=4)
        Decimal('0.5352')
        """
        return self._chance(0, digits)

    @overload
    def second(self, digits: None = None) -> Exact: ...
    @overload
    def second(self, digits: CountLike) -> Decimal: ...
    def second(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The probability that some card has `b` before any card has `a`.

        Parameters
        ----------
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO30
        >>> BINGO30.race("row", "column", cards=100).second(digits=4)
        Decimal('0.4100')
        """
        return self._chance(1, digits)

    @overload
    def tie(self, digits: None = None) -> Exact: ...
    @overload
    def tie(self, digits: CountLike) -> Decimal: ...
    def tie(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The probability that the first `a` and the first `b` come on the same call.

        Parameters
        ----------
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO30
        >>> BINGO30.race("row", "column", cards=100).tie(digits=4)
        Decimal('0.05475')
        """
        return self._chance(2, digits)
