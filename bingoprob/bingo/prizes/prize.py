"""Prize: a win, what it pays, and by which call."""

from __future__ import annotations

from dataclasses import dataclass

from bingoprob.bingo.patterns.pattern import Pattern, Win
from bingoprob.bingo.prize_files.entries import naming, read_entries
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.numbers.numerals import THOUSANDS_POINT, ambiguous, tidy
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, NumberLike, read_count, read_number
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.runtime.budget import job
from bingoprob.stored import Stored


@dataclass(frozen=True, init=False, repr=False)
class Prize(Stored, metaclass=Public):
    """One line of a pay table: `amount` is paid if the card has `win` by call `within`.

    Parameters
    ----------
    win : Pattern or str
        The way to win, such as "2 lines": see `Pattern`.
    amount : number
        What is paid, such as 100 or "2.50". It may not be negative.
    within : int, optional
        The last call that counts. By default the pay table's `calls` serve.
    name : str, optional
        Its label in a table.

    Attributes
    ----------
    win : Pattern
        The way to win.
    amount : Exact
        What is paid.
    within : int or None
        The last call that counts.
    name : str or None
        Its label.

    Examples
    --------
    >>> Prize("Four Corners", "2.50", within=30)
    <Prize: corners within 30 calls pays 2.5>
    """

    win: Pattern
    amount: Exact
    within: int | None
    name: str | None

    @job
    def __init__(
        self,
        win: Win,
        amount: NumberLike,
        *,
        within: CountLike | None = None,
        name: str | None = None,
    ) -> None:
        if name is not None and not isinstance(name, str):
            raise InputError(f"a prize's name must be text, not {short_repr(name)}")
        limit = None if within is None else read_count(within, "within")
        money = read_money(amount, "amount")
        vars(self).update(win=Pattern(win), amount=money, within=limit, name=name)

    @classmethod
    def several(cls, text: str, *, win: Win | None = None) -> list[Prize]:
        r"""The prizes in the text of a file, one on each line.

        A row that is no prize or total is an error. One warning names the other lines and columns
        that hold a win or a number. For the prizes of several games, see `games`.

        Parameters
        ----------
        text : str
            The text of the file.
        win : Pattern or str, optional
            The win of the rows that name none.

        Returns
        -------
        list of Prize

        Examples
        --------
        >>> Prize.several("Pattern;Prize;Balls\nblackout;1.000,00 €;50")
        [<Prize: blackout within 50 calls pays 1000>]
        >>> Prize.several("balls,pays\n35,100\n40,10", win="X")
        [<Prize: X within 35 calls pays 100>, <Prize: X within 40 calls pays 10>]
        """
        common_win = None if win is None else Pattern(win)
        prizes = []
        entries, warning = read_entries(text, has_win=common_win is not None)
        for entry in entries:
            own_win: Win = entry.win
            if common_win is not None and not entry.win:
                own_win = common_win
            with naming(entry.line):
                prizes.append(cls(own_win, entry.amount, within=entry.within, name=entry.name))
        if warning:
            warn(warning)
        return prizes

    @classmethod
    def games(cls, text: str) -> dict[str, list[Prize]]:
        """The prizes of each game, from the text of a file with a column of games.

        The file is read as by `several`. An empty cell in that column repeats the game above.

        Parameters
        ----------
        text : str
            The text of the file, with a header.

        Returns
        -------
        dict of str to list of Prize
            By each game's name as it is typed, in the file's order. `Game.night` takes it.

        Examples
        --------
        >>> games = Prize.games('''Game,Pattern,Prize,Balls
        ... Early bird,line,$50,
        ... Jackpot,blackout,"$1,000",52
        ... ,blackout,$150,''')
        >>> list(games)
        ['Early bird', 'Jackpot']
        >>> games["Jackpot"]
        [<Prize: blackout within 52 calls pays 1000>, <Prize: blackout pays 150>]
        """
        games: dict[str, list[Prize]] = {}
        try:
            entries, warning = read_entries(text, by_game=True)
        except InputError as error:  # the reader may advise `win`, which only `several` takes
            raise InputError(error.cause) from None
        for entry in entries:
            with naming(entry.line):
                prize = cls(entry.win, entry.amount, within=entry.within, name=entry.name)
            games.setdefault(entry.game, []).append(prize)
        if warning:
            warn(warning)
        return games

    @property
    def rules(self) -> str:
        """The prize in words.

        Examples
        --------
        >>> Prize("blackout", 1000, within=50, name="Jackpot").rules
        'Jackpot: blackout within 50 calls pays 1000'
        """
        text = str(self.win)
        if self.name:
            text = f"{self.name}: {text}"
        if self.within is not None:
            text += f" within {self.within} calls"
        return f"{text} pays {value_text(self.amount)}"

    def _as_recipe(self) -> Recipe:
        return call("Prize", str(self.win), self.amount, within=self.within, name=self.name)

    def __repr__(self) -> str:
        return f"<Prize: {self.rules}>"


def read_money(value: object, name: str) -> Exact:
    if isinstance(value, str):
        numeral = tidy(value).strip()
        if THOUSANDS_POINT.fullmatch(numeral):
            raise ambiguous(name, value, numeral)
    money = read_number(value, name)
    if money < 0:
        raise InputError(f"{name} must be at least 0, not {short_repr(value)}")
    return money
