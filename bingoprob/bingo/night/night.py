"""Night: a hall's programme of games, and what it costs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, overload

from bingoprob.bingo.advice import no_pity
from bingoprob.bingo.night import sheet
from bingoprob.bingo.night.attendance import read_attendance, read_sizes
from bingoprob.bingo.night.plan import NightPlan
from bingoprob.bingo.night.programme import Games, read_games, stages_of
from bingoprob.bingo.night.split import Split
from bingoprob.bingo.position import Position, random_cards
from bingoprob.bingo.prizes.pay_table import Prizes
from bingoprob.bingo.prizes.prize import Prize, read_money
from bingoprob.display import preview
from bingoprob.distributions.distribution import Distribution, in_lowest_terms
from bingoprob.distributions.scaled import scale
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, read_flag
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import UNKNOWN, Recipe
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.tables.cells import Cell, Rounding, Style
from bingoprob.tables.table import Table, assemble

Programme = Mapping[Any, Prizes] | Iterable[Prizes]


@dataclass(frozen=True, repr=False)
class Night(Recorded, Caching, metaclass=Public):
    """A hall's programme of games, and what it costs. Made by `Game.night`.

    Each game is a fresh draw, on fresh random cards. In a game, each distinct win is a stage, and
    all cards stay in. A stage pays the highest of its prizes whose limit it ends within (of equal
    ones, the first listed), or nothing. That prize is split among its winners.

    Each query has one budget for each distinct win, and so has each query of `cost`.

    Attributes
    ----------
    cards : int or Distribution
        The attendance, which is the same for every game of one night.

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> games = {"first": {"row": 20}, "last": {"full house": 100}}
    >>> night = BINGO90.night(games, cards=120, round_up=1)
    >>> night.mean_cost(digits=5), night.cost().quantile("99%")
    (Decimal('120.03'), 122)
    """

    _position: Position
    _games: Games
    cards: int | Distribution
    _split: Split

    @property
    def games(self) -> dict[str, list[Prize]]:
        """The prizes of each game, by its name.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.night([{"row": 20}], cards=120).games
        {'1': [<Prize: row pays 20>]}
        """
        return {name: list(prizes) for name, prizes in self._games}

    @property
    def rules(self) -> str:
        """The programme and the game in words.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.night([{"row": 20}], cards=120).rules.split(", where")[0]
        'a night on 120 random cards under one caller, with a fresh draw for game 1 (row pays 20)'
        """
        return Wording(self._in_words(), self._position.describe())

    def _in_words(self) -> str:
        if isinstance(self.cards, Distribution):
            cards = f"random cards under one caller, as many as ({self.cards.rules})"
        else:
            cards = random_cards(self.cards)
        games = ", ".join(
            f"game {name} ({', '.join(prize.rules for prize in prizes)})"
            for name, prizes in self._games
        )
        each = "each of " if len(self._games) > 1 else ""
        return (
            f"a night on {cards}, with a fresh draw for {each}{games}, where a win pays its "
            f"highest prize that is in time, and {self._split.describe()}"
        )

    def __repr__(self) -> str:
        return f"<Night: {self.rules}>"

    def _repr_html_(self) -> str:
        return preview("Night", self.rules, lambda: self.table(places=4)._repr_html_())

    def _as_recipe(self) -> Recipe:
        cards: object = self.cards
        if isinstance(self.cards, Distribution):
            cards = self.cards._as_recipe()
            if not cards:
                return UNKNOWN
        games = {name: [prize._as_recipe() for prize in prizes] for name, prizes in self._games}
        split = {"round_up": self._split.round_up, "minimum": self._split.minimum or None}
        return self._position.recipe().then("night", games, cards=cards, **split)

    @lazy
    def _plan(self) -> NightPlan:
        stages = stages_of(self._position, self._games)
        return NightPlan(self._position, stages, self._split, read_attendance(self.cards))

    @overload
    def mean_cost(self, digits: None = None) -> Exact: ...
    @overload
    def mean_cost(self, digits: CountLike) -> Decimal: ...
    @job
    def mean_cost(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The mean of all that is paid. It serves even where `cost` is refused.

        A large hall needs `digits`.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> night = BINGO90.night([{"row": 20, "full house": 100}], cards=120, minimum=15)
        >>> night.mean_cost(digits=5)
        Decimal('120.94')
        """
        return answer(self._plan.mean_cost, digits)

    @overload
    def break_even(self, digits: None = None) -> Exact: ...
    @overload
    def break_even(self, digits: CountLike) -> Decimal: ...
    @job
    def break_even(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The price of a card for the whole night at which the mean profit is 0.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.night([{"row": 20, "full house": 100}], cards=80).break_even()
        Exact(3, 2)
        """
        return answer(self._plan.break_even, digits)

    @job
    def cost(self) -> Distribution:
        """All that is paid. It is refused if one game has two stages of uncertain cost.

        Examples
        --------
        >>> from bingoprob import BINGO90, Prize
        >>> jackpot = [Prize("full house", 500, within=60), Prize("full house", 100)]
        >>> BINGO90.night([{"row": 20}, jackpot], cards=120).cost().pmf(520, digits=4)
        Decimal('0.1302')
        """
        plan = self._plan
        if tied := plan.tied_stages():
            *others, last = (f'"{stage.win}"' for stage in tied)
            raise InputError(
                f"cost() needs the joint law of the stages {', '.join(others)} and {last} of the "
                f"game {short_repr(tied[0].game)}, whose costs are uncertain, and that is not "
                "supported. mean_cost() and table() serve as it is. Or make all but one of those "
                "costs certain, which changes the answer: leave out their limits, and round_up "
                "and minimum; or leave out those stages"
            )
        law = scale(plan.cost(), plan.unit.numerator)
        rules = Wording(f"the cost of {self._in_words()}", self._position.describe())
        recipe = self._as_recipe().then("cost")
        return in_lowest_terms(law, plan.unit.denominator, rules, "cost", recipe)

    def table(
        self,
        *,
        summary: bool = False,
        cards: Iterable[CountLike] | None = None,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """The sheet: a row for each prize, and then the total.

        A row has the probability that its prize is paid, and its mean cost; and then its stage's
        mean call, mean winners, and probability of more winners than one.

        Parameters
        ----------
        summary : bool
            Whether notes give the mean cost, `break_even`, and the 95% and 99% points of `cost`.
        cards : list of int, optional
            In place of the night's own attendance, a sheet for each of these, one under another.
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> night = BINGO90.night([{"row": 20, "full house": 100}], cards=120, minimum=15)
        >>> row = night.table(places=2).records()[0]
        >>> row["mean cost"], row["mean winners"], row["chance split"]
        (Decimal('20.94'), Decimal('1.09'), Decimal('0.08'))
        """
        rounding = Rounding.read(places, digits, exact, style)
        with_summary = read_flag(summary, "summary")
        sizes = None if cards is None else read_sizes(self._position, cards)
        recipe = self._as_recipe().then("table", summary=with_summary, cards=sizes)
        if sizes is None:
            rows, notes = self._sheet(rounding, with_summary)
            rules = {"": self.rules}
            return assemble(sheet.HEADERS, rows, rules, rounding, caption, notes, recipe)
        rows, notes, rules = [], [], {}
        for size in sizes:
            night, label = replace(self, cards=size), f"{short_repr(size)} cards"
            own_rows, own_notes = night._sheet(rounding, with_summary)
            rows += [[Cell.count(size), *row] for row in own_rows]
            notes += [f"{label}: {note}" for note in own_notes]
            rules[label] = night.rules
        return assemble(["cards", *sheet.HEADERS], rows, rules, rounding, caption, notes, recipe)

    def _sheet(self, rounding: Rounding, with_summary: bool) -> tuple[list[list[Cell]], list[str]]:
        rows = sheet.rows(self._games, self._plan, rounding)
        if with_summary:
            return rows, sheet.summary(self._plan, rounding)
        return rows, []


def read_night(
    position: Position, games: object, cards: object, round_up: object, minimum: object
) -> Night:
    if position.rules.pity:
        raise no_pity("night")
    programme = read_games(position, games)
    multiple = None if round_up is None else read_money(round_up, "round_up")
    if multiple == 0:
        raise InputError("round_up must be above 0: leave it out to split a prize exactly")
    if not isinstance(cards, Distribution):
        cards = read_attendance(cards).least
    night = Night(position, programme, cards, Split(multiple, read_money(minimum, "minimum")))
    night._plan.require_waiting()
    return night
