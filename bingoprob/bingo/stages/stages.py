"""Stages: one draw that runs on through several wins."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from numbers import Integral
from typing import Any, overload

from bingoprob.bingo.advice import no_pity
from bingoprob.bingo.cards.card import Card
from bingoprob.bingo.patterns.pattern import read_win
from bingoprob.bingo.position import Position, random_cards
from bingoprob.bingo.stages.lettered import LetteredPlan, no_joint_law
from bingoprob.bingo.stages.plan import StagePlan
from bingoprob.display import preview
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.law import Law
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, is_list, read_count, read_integer, read_list
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import Recipe
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.runtime.progress import track
from bingoprob.tables.cells import BLANK, Cell, Rounding, Style
from bingoprob.tables.table import Table, assemble

_HEADERS = ["stage", "win", "mean call", "mean gap", "mean winners", "same winner"]


@dataclass(frozen=True, repr=False)
class Stages(Recorded, Caching, metaclass=Public):
    """One draw that runs on through several wins. Made by `Game.stages`.

    Every card stays in, and a stage goes to the first card or cards to make its win. Stages are
    numbered from 0, and need not end in the order listed. Several lettered cards have `calls`,
    `winners` and `table`; the rest needs a joint law, and is refused for them.

    Attributes
    ----------
    wins : tuple of str
        The win of each stage.
    cards : int
        How many cards play.

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> stages = BINGO90.stages(["row", "2 rows", "full house"], cards=120)
    >>> stages.gap(0, 2).mean(digits=5), stages.same_winner(0, 2, digits=3)
    (Decimal('38.394'), Decimal('0.0399'))
    """

    _position: Position
    wins: tuple[str, ...]
    cards: int
    _named: Card | None = None

    @property
    def rules(self) -> str:
        """The stages and the game in words.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.rules.split(";")[0]
        'one draw through the stages 0 (row) and 1 (blackout), on 20 random cards under one caller'
        """
        return self._rules("")

    def _rules(self, question: str) -> str:
        *earlier, last = (f"{i} ({read_win(win)})" for i, win in enumerate(self.wins))
        listed = f"stage {last}"
        if earlier:
            listed = f"stages {', '.join(earlier)} and {last}"
        cards = random_cards(self.cards)
        if self._named is not None:
            cards = repr(self._named)
        elif self._position.called:
            cards += ", with none of these wins yet"
        draw = f"one draw through the {listed}, on {cards}"
        if question:
            return Wording(question, f"{draw}; {self._position.describe()}")
        return Wording(draw, self._position.describe())

    def __repr__(self) -> str:
        return f"<Stages: {self.rules}>"

    def _repr_html_(self) -> str:
        return preview("Stages", self.rules, lambda: self.table(digits=4)._repr_html_())

    def _as_recipe(self) -> Recipe:
        cards: object = None  # a recipe leaves out an option that is None
        if self._named is not None:
            cards = [self._named._as_recipe()]
        elif self.cards > 1:
            cards = self.cards
        return self._position.recipe().then("stages", list(self.wins), cards=cards)

    @lazy
    def _plan(self) -> StagePlan | LetteredPlan:
        position = self._position
        nodes = [read_win(win) for win in self.wins]
        if self._named is not None:
            position = position.on_card(self._named, nodes)
        goals = [position.unwon_goal(node) for node in nodes]
        if self.cards > 1 and len(position.rules.groups) > 1:
            return LetteredPlan(position, goals, self.cards)
        return StagePlan(position, goals, self.cards)

    def _joint_plan(self, question: str) -> StagePlan:
        if isinstance(self._plan, LetteredPlan):
            raise no_joint_law(question)
        return self._plan

    def _stage(self, stage: object) -> int:
        if isinstance(stage, str) and stage in self.wins:
            raise InputError(f'give the stage "{stage}" by its number, {self.wins.index(stage)}')
        number = read_integer(stage, "a stage")
        if not 0 <= number < len(self.wins):
            raise InputError(
                f"there is no stage {short_repr(number)}: the stages are numbered from 0 to "
                f"{len(self.wins) - 1}"
            )
        return number

    def _distribution(self, law: Law, question: str, quantity: str, *step: Any) -> Distribution:
        recipe = self._as_recipe().then(*step)
        return Distribution(law, self._rules(question), quantity, _recipe=recipe)

    @overload
    def cdf(self, *calls: CountLike | None, digits: None = None) -> Exact: ...
    @overload
    def cdf(self, *calls: CountLike | None, digits: CountLike) -> Decimal: ...
    @job
    def cdf(self, *calls: CountLike | None, digits: CountLike | None = None) -> Exact | Decimal:
        """The probability that every stage has ended by its own call.

        Parameters
        ----------
        *calls : int or None
            A call for each stage, or one list of them. None is no limit.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.cdf(40, 70, digits=4), stages.cdf(40, None, digits=4)
        (Decimal('0.1738'), Decimal('0.5974'))
        """
        listed = _as_list(calls, "calls")
        if len(listed) != len(self.wins):
            raise InputError(
                f"cdf takes a call for each stage, so {len(self.wins)} and not {len(listed)}: "
                "None is no limit"
            )
        limits = {}
        for stage, call in enumerate(listed):
            if call is not None:
                limits[stage] = read_count(call, f"the call for stage {stage}")
        return answer(partial(self._joint_plan("cdf").in_time(limits).at, self.cards), digits)

    @job
    def calls(self, stage: CountLike) -> Distribution:
        """The call on which that `stage` ends.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.calls(0).median()
        39
        """
        i = self._stage(stage)
        return self._distribution(
            self._plan.calls(i), f"calls until stage {i} ends", "calls", "calls", i
        )

    @job
    def winners(self, stage: CountLike) -> Distribution:
        """How many cards share that `stage`.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.winners(1).pmf(2, digits=4)
        Decimal('0.08843')
        """
        i = self._stage(stage)
        return self._distribution(
            self._plan.winners(i), f"winners of stage {i}", "winners", "winners", i
        )

    @job
    def gap(self, i: CountLike, j: CountLike) -> Distribution:
        """The ending call of stage `j` minus that of stage `i`. It may be negative.

        Where it may be and balls are replaced, it has no least value.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.gap(0, 1).mean(digits=4)
        Decimal('35.04')
        """
        first, second = self._stage(i), self._stage(j)
        question = f"calls from the end of stage {first} to the end of stage {second}"
        return self._distribution(
            self._joint_plan("gap").gap(first, second), question, "calls", "gap", first, second
        )

    @overload
    def same_winner(self, *stages: CountLike, digits: None = None) -> Exact: ...
    @overload
    def same_winner(self, *stages: CountLike, digits: CountLike) -> Decimal: ...
    @job
    def same_winner(self, *stages: CountLike, digits: CountLike | None = None) -> Exact | Decimal:
        """The probability that some one card is among the winners of all these stages.

        Parameters
        ----------
        *stages : int
            Their numbers, or one list of them. The default is every stage.
        digits : int, optional
            Give a Decimal of this many proven digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.same_winner(0, 1, digits=4)
        Decimal('0.1338')
        """
        chosen = [self._stage(stage) for stage in _as_list(stages, "stages")]
        if not stages:
            chosen = list(range(len(self.wins)))
        if not chosen:
            raise InputError("the list of stages is empty")
        return answer(partial(self._joint_plan("same_winner").same_winner, chosen), digits)

    @job
    def prizes_won(self, mine: CountLike) -> Distribution:
        """How many stages are won or shared by your cards, which are `mine` of those in play.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.prizes_won(6).pmf(0, digits=4)
        Decimal('0.4795')
        """
        own = read_count(mine, "mine (they are among the cards)", 0, self.cards)
        question = f"stages won or shared by {short_repr(own)} of the cards"
        return self._distribution(
            self._joint_plan("prizes_won").prizes_won(own),
            question,
            "stages won",
            "prizes_won",
            own,
        )

    def table(
        self,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """Each stage's mean call and winners, with its mean gap and same winner.

        The gap, and the probability of the same winner, compare it with the stage listed before.
        In a lettered hall the same winner is blank. Each row has a budget of its own.

        Parameters
        ----------
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> stages = BINGO90.stages(["row", "full house"], cards=20)
        >>> stages.table(places=2)  # doctest: +NORMALIZE_WHITESPACE
        stage  win         mean call  mean gap  mean winners  same winner
            0  row             38.04                    1.06
            1  full house      73.08     35.04          1.12         0.13
        """
        rounding = Rounding.read(places, digits, exact, style)
        rows = [self._row(stage, rounding) for stage in track(range(len(self.wins)), "stages")]
        recipe = self._as_recipe().then("table")
        return assemble(_HEADERS, rows, {"": self.rules}, rounding, caption, recipe=recipe)

    @job
    def _row(self, stage: int, rounding: Rounding) -> list[Cell]:
        def mean(law: Law) -> Cell:
            return rounding.number(partial(law.moment, 1))

        plan = self._plan
        gap = same_winner = BLANK
        if stage > 0 and isinstance(plan, LetteredPlan):
            gap = rounding.number(partial(plan.mean_gap, stage - 1, stage))
        elif stage > 0 and isinstance(plan, StagePlan):
            gap = mean(plan.gap(stage - 1, stage))
            same_winner = rounding.chance(partial(plan.same_winner, [stage - 1, stage]))
        names = [Cell.count(stage), Cell.label(self.wins[stage])]
        return [*names, mean(plan.calls(stage)), gap, mean(plan.winners(stage)), same_winner]


def _as_list(arguments: Sequence[object], name: str) -> Sequence[object]:
    """Arguments may also come as one list."""
    if len(arguments) == 1 and is_list(arguments[0]):
        return read_list(arguments[0], name)
    return arguments


def read_stages(position: Position, wins: object, cards: object) -> Stages:
    if position.rules.pity:
        raise no_pity("stages")
    if isinstance(wins, set | frozenset):
        raise InputError("wins must be a list, since the stages are numbered in its order")
    texts = tuple(_as_typed(win) for win in _as_list([wins], "wins"))
    if not texts:
        raise InputError("wins must hold at least one win")
    if isinstance(cards, Card) or is_list(cards):
        stages = Stages(position, texts, 1, _read_named_card(cards))
    else:
        stages = Stages(position, texts, _read_hall(position, cards))
    stages._plan.require_waiting()
    return stages


def _as_typed(win: object) -> str:
    """The user's own words for a win, where they are one line of text."""
    node = read_win(win)
    if isinstance(win, str) and win.isprintable():
        return win.strip()
    return str(node)


def _read_named_card(cards: object) -> Card:
    held: Sequence[Any] = _as_list([cards], "cards")
    if any(isinstance(card, Integral) for card in held):
        raise InputError(
            f"cards must be one number of cards or one Card, not {short_repr(cards)}: ask stages "
            "for "
            "each size of hall in turn"
        )
    if len(held) != 1:
        raise InputError(
            f"stages takes one named card, not {len(held)}: for several, ask calls for each win. "
            "A number of random cards is supported too, but that changes the answer"
        )
    return Card(held[0])


def _read_hall(position: Position, cards: object) -> int:
    count = read_count(cards, "cards", 1)
    position.require_one(count)
    return count
