"""Game: the rules of a bingo game, and the questions that can be asked of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import Any, overload

from bingoprob.bingo import named_winners, plan
from bingoprob.bingo.advice import no_pity
from bingoprob.bingo.cards.card import Card, read_hall
from bingoprob.bingo.game_tables import GameTables
from bingoprob.bingo.night.night import Night, Programme, read_night
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.pattern import Win, read_win
from bingoprob.bingo.patterns.tree import Node, distinct_shapes
from bingoprob.bingo.position import Position, random_cards
from bingoprob.bingo.prizes.pay_table import Pay, PayTable, Prizes, read_pay_table
from bingoprob.bingo.race import Race
from bingoprob.bingo.rules import Rules
from bingoprob.bingo.stages.stages import Stages, read_stages
from bingoprob.collecting.pity import Pity
from bingoprob.distributions.distribution import Distribution, in_lowest_terms
from bingoprob.distributions.law import Law
from bingoprob.distributions.search import first_true
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.bounds import power
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.numbers.proof import sign, significant
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    is_list,
    read_count,
    read_list,
    read_probability,
)
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import Recipe
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job
from bingoprob.tables.cells import Rounding, Style
from bingoprob.tables.table import Table

Called = str | Iterable[CountLike]
Cells = str | Iterable[Any]  # a picture, or a list of (row, column)
Cards = Card | Iterable[Card | str | Iterable[Any]]  # each a Card, a text or a list of rows


@dataclass(frozen=True, init=False, repr=False)
class Game(Recorded, metaclass=Public):
    """The rules of a bingo game, and the questions that can be asked of it.

    `BINGO75`, `BINGO90`, `BINGO80` and `BINGO30` are ready made.

    Parameters
    ----------
    rows, columns : int
        The size of a card.
    balls : int, optional
        The balls from which a card takes its numbers. The default is one for each cell.
    free : str or list, optional
        The free cells: "centre", a list of 0-based (row, column), or a picture.
    lettered : bool
        Whether each column takes its numbers from its own equal share of the balls.
    lines : Pattern or str, optional
        What a "line" is. The default is rows, columns and a square's diagonals.
    replace : bool
        Whether balls go back in the cage.
    pity : Pity, optional
        With it, each call that marks nothing new earns points, which buy cells.

    Examples
    --------
    >>> american = Game(5, 5, 75, free="centre", lettered=True)
    >>> american.calls("line").mean(digits=6)
    Decimal('41.3686')
    """

    _position: Position

    @job
    def __init__(
        self,
        rows: CountLike,
        columns: CountLike,
        balls: CountLike | None = None,
        *,
        free: Cells | None = None,
        lettered: bool = False,
        lines: Win | None = None,
        replace: bool = False,
        pity: Pity | None = None,
    ) -> None:
        rules = Rules.read((rows, columns), balls, free, lettered, lines, replace, pity)
        vars(self)["_position"] = Position(rules)

    @property
    def rows(self) -> int:
        """The rows of a card.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.rows
        3
        """
        return self._position.rules.grid.rows

    @property
    def columns(self) -> int:
        """The columns of a card.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.columns
        5
        """
        return self._position.rules.grid.columns

    @property
    def balls(self) -> int:
        """The balls of the whole game, with any that are already out.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.given("B7, G57").balls
        75
        """
        return self._position.rules.balls

    @property
    def rules(self) -> str:
        """The game in words.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.rules
        '3×5 unlettered cards, 90 balls; a line is a row'
        """
        return self._position.describe()

    def __repr__(self) -> str:
        return f"<Game: {self.rules}>"

    def _rules(self, question: str) -> str:
        return Wording(question, self.rules)

    def _as_recipe(self) -> Recipe:
        return self._position.recipe()

    def _then(self, name: str, /, *arguments: Any, **options: Any) -> Recipe:
        return self._as_recipe().then(name, *arguments, **options)

    def _answer(self, law: Law, question: str, quantity: str, recipe: Recipe) -> Distribution:
        return Distribution(law, self._rules(question), quantity, _recipe=recipe)

    @job
    def calls(self, win: Win = "line", cards: CountLike | Cards = 1) -> Distribution:
        """The call on which the first card wins.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        cards : int, Card or list
            A number of random cards under one caller, or the very cards that are held: a Card, or
            a list of Cards, texts or lists of rows.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO75, BINGO90
        >>> BINGO75.calls("line").median()
        42
        >>> BINGO90.calls("full house", cards=100).mean(digits=4)
        Decimal('66.52')
        >>> ticket = Card("4 23 41 62 80 / 11 35 56 67 88 / 7 28 49 73 90")
        >>> BINGO90.calls("row", ticket).cdf(5)
        Exact(1, 14649756)
        """
        node = read_win(win)
        if _are_named(cards):
            return self._calls_on_named_cards(node, cards)
        count = read_count(cards, "cards", 1)
        law = plan.calls(self._position, self._position.goal(node), count)
        recipe = self._then("calls", str(node), cards=count if count > 1 else None)
        return self._answer(law, f"calls until {node} on {random_cards(count)}", "calls", recipe)

    def _calls_on_named_cards(self, node: Node, cards: object) -> Distribution:
        held = _read_named(cards)
        goal = self._position.goal_on_cards(node, held)
        law = plan.named_cards(self._position, goal, len(held))
        question = f"calls until {node} on {_named_in_words(held)}"
        recipe = self._then("calls", str(node), cards=[card._as_recipe() for card in held])
        return self._answer(law, question, "calls", recipe)

    @job
    def counts(self, win: Win = "line") -> tuple[int, ...]:
        """For each number of hits, how many markings of one card win. Free cells are not hits.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.

        Returns
        -------
        tuple of int
            Entry k is for k hits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.counts("line")[:7]
        (0, 0, 0, 0, 4, 88, 912)
        """
        return plan.winning_markings(self._position, self._position.goal(read_win(win)))

    @job
    def hits(self, calls: CountLike) -> Distribution:
        """One card's hits after some more calls, with those it already has.

        Free and bought cells are not hits. Unless balls are replaced, the law is hypergeometric.

        Parameters
        ----------
        calls : int
            The number of calls from now.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.hits(30).mean()
        Exact(48, 5)
        """
        count = self._position.read_calls(calls)
        law = plan.hits(self._position, count)
        question = f"hits on one card after {short_repr(count)} calls"
        return self._answer(law, question, "hits", self._then("hits", count))

    @job
    def breakdown(
        self,
        win: Win,
        calls: CountLike,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """The hypergeometric sum behind one card's ``calls(win).cdf(calls)``, hit by hit.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        calls : int
            The number of calls from now.
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.breakdown("row", 5, exact=True).records()[-1]["product"]
        Exact(1, 14649756)
        """
        node = read_win(win)
        count = self._position.read_calls(calls)
        goal = self._position.goal(node)
        tables = GameTables(self._position, Rounding.read(places, digits, exact, style), caption)
        by_hits = plan.one_card(self._position, goal).by_hits(count)
        question = f"{node} on one card within {short_repr(count)} calls"
        return tables.breakdown(str(node), count, question, by_hits)

    @job
    def completed(self, win: Win, calls: CountLike) -> Distribution:
        """How many of the distinct shapes of `win` one card has complete after some calls.

        Parameters
        ----------
        win : Pattern or str
            The shapes to count, such as "line". It may not be joined by "and".
        calls : int
            The number of calls from now.

        Returns
        -------
        Distribution

        Notes
        -----
        With pity, all the calls are made first, and the way of spending decides what is bought:

        - "last" buys the cells of a nearest `win`, if the points can finish one, and nothing more.
          Of several nearest wins, it takes the one that completes the most shapes.
        - "best" buys the cells that complete the most shapes, with all the points that it needs.
        - "asap" has bought a cell whenever the points allowed. It is defined for "blackout" only.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.completed("row", 60).mean(digits=4)
        Decimal('0.3728')
        """
        position = self._position
        node = read_win(win)
        count = position.read_calls(calls)
        drawn = distinct_shapes(node, position.rules.layout)
        shapes = tuple(shape & ~position.known for shape in drawn)
        law = plan.one_card(position, position.goal(node)).completed(shapes, count)
        question = f"shapes of {node} complete on one card after {short_repr(count)} calls"
        recipe = self._then("completed", str(node), count)
        return self._answer(law, question, "shapes complete", recipe)

    @job
    def away(self, win: Win, calls: CountLike) -> Distribution:
        """The cells that one card lacks for its nearest `win` after some calls; 0 if it has won.

        With pity, a card whose points can finish the win has won.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        calls : int
            The number of calls from now.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.away("full house", 70).pmf(1, digits=4)
        Decimal('0.08440')
        """
        node = read_win(win)
        count = self._position.read_calls(calls)
        law = plan.one_card(self._position, self._position.goal(node)).away(count)
        question = f"cells that one card lacks for {node} after {short_repr(count)} calls"
        return self._answer(law, question, "cells lacking", self._then("away", str(node), count))

    def _hall_goal(self, node: Node, question: str) -> Goal:
        if self._position.rules.pity:
            raise no_pity(question)
        return self._position.unwon_goal(node)

    @job
    def winners(
        self,
        win: Win,
        cards: CountLike | Cards,
        *,
        within: CountLike | None = None,
        on: CountLike | None = None,
    ) -> Distribution:
        """How many cards make `win` on the ending call.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        cards : int, Card or list
            A number of random cards under one caller, or the very cards in play, as for `calls`.
        within : int, optional
            There are 0 winners unless the game ends by this call.
        on : int, optional
            It is given that the game ends on this call. Give `within` or `on`, not both.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.winners("full house", cards=50).pmf(1, digits=4)
        Decimal('0.8931')
        >>> BINGO90.winners("full house", cards=50, within=60).pmf(0, digits=4)
        Decimal('0.9435')
        """
        if within is not None and on is not None:
            raise InputError("give either within or on, not both")
        node = read_win(win)
        limit, words = _read_limit(within)
        call = None if on is None else read_count(on, "on")
        in_play: object
        law_within: Callable[[int | None], Law]
        law_on: Callable[[int], Law | None]
        if _are_named(cards):
            held = _read_named(cards)
            among, in_play = _named_in_words(held), [card._as_recipe() for card in held]
            by_call = self._named_winners(node, held, frozenset())
            law_within = partial(named_winners.winners_within, by_call)
            law_on = partial(named_winners.winners_on, by_call)
        else:
            in_play = count = read_hall(cards)
            among = random_cards(count)
            goal = self._hall_goal(node, "winners")
            law_within = partial(plan.winners_within, self._position, goal, count)
            law_on = partial(plan.winners_on, self._position, goal, count)
        question = f"winners of {node} among {among}"
        recipe = self._then("winners", str(node), cards=in_play, within=limit, on=call)
        if call is None:
            return self._answer(law_within(limit), question + words, "winners", recipe)
        ending = law_on(call)
        if ending is None:
            raise InputError(f'no game of "{node}" can end on call {short_repr(call)}')
        question += f", given an end on call {short_repr(call)}"
        return self._answer(ending, question, "winners", recipe)

    def _named_winners(
        self, node: Node, held: list[Card], mine: frozenset[int]
    ) -> named_winners.ByCall:
        self._position.unwon_goal(node)
        goals = self._position.goals_on_cards(node, held)
        return partial(plan.winners_of_named_cards, self._position, goals, mine)

    @job
    def share(
        self,
        win: Win,
        mine: CountLike | Iterable[CountLike],
        cards: CountLike | Cards,
        within: CountLike | None = None,
    ) -> Distribution:
        """The part of the prize that a player's cards take, where the winners split it evenly.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        mine : int or list of int
            How many of the random cards are the player's; or the 0-based places of the player's
            cards among named ones.
        cards : int, Card or list
            The number of random cards in all, with the player's; or the very cards in play, as
            for `calls`.
        within : int, optional
            The prize is paid only if the game ends by this call.

        Returns
        -------
        Distribution
            Its values are fractions from 0 to 1.

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> part = BINGO90.share("full house", mine=6, cards=30)
        >>> part.pmf([0, "1/2", 1], digits=3)
        [Decimal('0.781'), Decimal('0.0301'), Decimal('0.182')]
        >>> Game(1, 2, 5).share("blackout", mine=[2], cards=["1 2", "2 3", "4 5"]).mean()
        Exact(2, 5)
        """
        node = read_win(win)
        if _are_named(cards):
            if isinstance(cards, set | frozenset):
                raise InputError("cards must be a list, since mine has places in its order")
            return self._share_of_named_cards(node, mine, _read_named(cards), within)
        if is_list(mine):
            raise InputError(
                "mine is a list of places only among named cards: among random ones, give how "
                "many are yours"
            )
        count = read_hall(cards)
        limit, words = _read_limit(within)
        own = read_count(mine, "mine (they are among the cards)", 0, count)
        winners = plan.winners_within(self._position, self._hall_goal(node, "share"), count, limit)
        law, denominator = plan.share(winners, own)
        question = (
            f"the share of {node} that goes to {short_repr(own)} of {random_cards(count)}{words}"
        )
        recipe = self._then("share", str(node), mine=own, cards=count, within=limit)
        return in_lowest_terms(
            law, denominator, self._rules(question), "share of the prize", recipe
        )

    def _share_of_named_cards(
        self, node: Node, mine: object, held: list[Card], within: object
    ) -> Distribution:
        places = _read_places(mine, len(held))
        limit, words = _read_limit(within)
        by_call = self._named_winners(node, held, frozenset(places))
        law, denominator = named_winners.share(by_call, limit)
        question = (
            f"the share of {node} that goes to the cards in places {places}, counted from 0, of "
            f"{_named_in_words(held)}{words}"
        )
        cards = [card._as_recipe() for card in held]
        recipe = self._then("share", str(node), mine=places, cards=cards, within=limit)
        return in_lowest_terms(
            law, denominator, self._rules(question), "share of the prize", recipe
        )

    @overload
    def chance(
        self, win: Win, called: Called, cards: CountLike = 1, digits: None = None
    ) -> Exact: ...
    @overload
    def chance(
        self, win: Win, called: Called, cards: CountLike = 1, *, digits: CountLike
    ) -> Decimal: ...
    @job
    def chance(
        self, win: Win, called: Called, cards: CountLike = 1, digits: CountLike | None = None
    ) -> Exact | Decimal:
        """The probability that the very balls `called` give `win` to some random card.

        Unlike `given`, this does not assume that nobody has won with them.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        called : str or list
            The balls, as a list or as text such as "B7, G57".
        cards : int
            The number of random cards, under one caller.
        digits : int, optional
            Give a Decimal of this many proven significant digits.

        Returns
        -------
        Exact or Decimal

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.chance("line", "B7, I22, G57, O70")
        Exact(1, 16875)
        """
        count = read_hall(cards)
        later = self._position.after_calls(called)
        goal = self._position.goal(read_win(win))
        if goal.won:
            return answer(lambda: ONE, digits)
        waiting = plan.still_waiting(self._position, later, goal)
        return answer(lambda: 1 - power(waiting, count), digits)

    @job
    def near_misses(self, win: Win, cards: CountLike) -> Distribution:
        """How many cards are one cell short of `win` at the ending call.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        cards : int
            The number of random cards, under one caller.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.near_misses("full house", cards=50).mean(digits=4)
        Decimal('4.794')
        """
        node = read_win(win)
        count = read_hall(cards)
        goal = self._hall_goal(node, "near_misses")
        law = plan.near_misses(goal, self._position.columns(count), count)
        hall = random_cards(count)
        question = f"cards one cell short of {node} at the ending call, among {hall}"
        recipe = self._then("near_misses", str(node), cards=count)
        return self._answer(law, question, "near misses", recipe)

    @job
    def race(self, a: Win, b: Win, cards: CountLike = 1) -> Race:
        """Whether some card has `a` before any card has `b`, after, or on the same call.

        Parameters
        ----------
        a, b : Pattern or str
            The two ways to win.
        cards : int
            The number of random cards, under one caller.

        Returns
        -------
        Race

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> BINGO75.race("row", "column").tie(digits=4)
        Decimal('0.07205')
        """
        first, second = read_win(a), read_win(b)
        count = read_hall(cards)
        goals = [self._hall_goal(node, "race") for node in (first, second)]
        sums = plan.race(goals[0], goals[1], self._position.columns(count))
        question = f"{first} against {second} on {random_cards(count)}"
        return Race(sums, count, self._rules(question))

    @job
    def stages(self, wins: Win | Iterable[Win], cards: CountLike | Cards = 1) -> Stages:
        """One draw that runs on through several wins, such as a row, two rows and a full house.

        After ``given(called=...)``, no card has made any of the wins yet.

        Parameters
        ----------
        wins : list of Pattern or str
            The win of each stage.
        cards : int or Card
            A number of random cards, or the one Card that is held.

        Returns
        -------
        Stages

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.stages(["row", "2 rows"]).gap(0, 1).mean()
        Exact(2275, 176)
        """
        return read_stages(self._position, wins, cards)

    def hall(
        self,
        win: Win | Iterable[Win],
        cards: CountLike | Iterable[CountLike],
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """For each size of hall: the mean call, winners and near misses, and a sole winner.

        Each cell has a budget of its own.

        Parameters
        ----------
        win : Pattern, str or list of them
            The way to win, such as "2 lines", or several.
        cards : int or list of int
            The numbers of random cards.
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.hall("full house", [10, 50], places=2)
        cards  mean call  mean winners  sole winner  mean near misses
           10      76.05          1.11         0.90              2.41
           50      69.28          1.12         0.89              4.79
        """
        tables = GameTables(self._position, Rounding.read(places, digits, exact, style), caption)
        wins = _listed(win, "win")
        return tables.hall(wins, _read_halls(cards), self.calls, self.winners, self.near_misses)

    def race_table(
        self,
        a: Win,
        b: Win,
        cards: CountLike | Iterable[CountLike] = 1,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """The three probabilities of ``race(a, b)`` for each size of hall.

        Parameters
        ----------
        a, b : Pattern or str
            The two ways to win.
        cards : int or list of int
            The numbers of random cards.
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO30
        >>> BINGO30.race_table("row", "column", [1, 100], places=4)
        cards  row first  column first     tie
            1     0.4214        0.4214  0.1571
          100     0.5352        0.4100  0.0548
        """
        tables = GameTables(self._position, Rounding.read(places, digits, exact, style), caption)
        return tables.race(str(a), str(b), _read_halls(cards), partial(self.race, a, b))

    def counts_table(
        self,
        wins: Win | Iterable[Win],
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """The `counts` of one or more wins, side by side.

        Parameters
        ----------
        wins : Pattern, str or list of them
            The ways to win, one for each column.
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO30
        >>> BINGO30.counts_table(["row", "line"])
        hits  row  line
           0    0     0
           1    0     0
           2    0     0
           3    3     8
           4   18    48
           5   45    98
           6   57    82
           7   36    36
           8    9     9
           9    1     1
        """
        tables = GameTables(self._position, Rounding.read(places, digits, exact, style), caption)
        return tables.counts({str(win): self.counts(win) for win in _listed(wins, "wins")})

    @job
    def pay_table(
        self,
        prizes: Prizes,
        *,
        calls: CountLike | None = None,
        stake: NumberLike = 1,
        pay: Pay = "highest",
        cards: CountLike = 1,
        disjoint: bool = False,
    ) -> PayTable:
        """What a card is paid, or several.

        Parameters
        ----------
        prizes : list of Prize, or mapping
            The Prizes, or wins mapped to amounts.
        calls : int, optional
            The limit of the prizes that have none.
        stake : number
            The price of a card.
        pay : {"highest", "first", "all", "supersede"}
            Which of the prizes won are paid: the highest (of equal amounts, the first listed); the
            first listed; all; or each won shape, unless it lies inside a larger won shape.
        cards : int
            The number of random cards, which play the same balls.
        disjoint : bool
            Whether those cards share no number.

        Returns
        -------
        PayTable

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"X": 50, "corners": 5}, calls=40)
        >>> pays.return_to_player(digits=4)
        Decimal('0.5811')
        """
        return read_pay_table(self._position, prizes, calls, stake, pay, cards, disjoint)

    @job
    def night(
        self,
        games: Programme,
        cards: CountLike | Distribution,
        *,
        round_up: NumberLike | None = None,
        minimum: NumberLike = 0,
    ) -> Night:
        """A hall's programme of games, whose prizes are split among their winners.

        Parameters
        ----------
        games : mapping or list
            Each game's name mapped to its prizes, as `pay_table` takes them. A list numbers the
            games from 1, and `Prize.games` reads them from a file.
        cards : int or Distribution
            The random cards in each game: a number, or a finite Distribution of the attendance.
        round_up : number, optional
            Each winner's part of a prize is rounded up to a multiple of this.
        minimum : number
            It is then raised to this. A prize of 0 stays 0.

        Returns
        -------
        Night

        Examples
        --------
        >>> from bingoprob import BINGO90, Prize
        >>> jackpot = [Prize("full house", 500, within=60), Prize("full house", 100)]
        >>> night = BINGO90.night({"first": {"row": 20}, "jackpot": jackpot}, cards=120)
        >>> night.mean_cost(digits=5)
        Decimal('172.07')
        """
        return read_night(self._position, games, cards, round_up, minimum)

    @job
    def cards_needed(self, win: Win, within: CountLike, chance: NumberLike) -> int:
        """The fewest random cards that end the game in time, with a given probability.

        Parameters
        ----------
        win : Pattern or str
            The way to win, such as "2 lines": see `Pattern`.
        within : int
            The call by which the game must end.
        chance : number
            The least probability of that, such as 0.5 or "50%".

        Returns
        -------
        int

        Examples
        --------
        >>> from bingoprob import BINGO90
        >>> BINGO90.cards_needed("row", within=20, chance="50%")
        655
        """
        position = self._position
        calls = read_count(within, "within")
        goal = position.goal(read_win(win))
        wanted = read_probability(chance, "chance", parameter=False)

        def margin(cards: int | None) -> int:
            law = plan.calls(position, goal, cards)
            return sign(lambda: law.cdf(calls) - wanted)

        if margin(1) >= 0:
            return 1
        # The chance rises with every card, so it never reaches its limit unless one card does.
        if margin(None) <= 0:
            limit = significant(lambda: plan.calls(position, goal, None).cdf(calls), 6)
            reason = "no card can win so soon"
            if limit:
                reason = f"the chance only approaches {limit}"
            raise InputError(
                f"no number of cards ends the game within {short_repr(calls)} calls with chance "
                f"{short_repr(chance)}: {reason}. Allow more calls, or ask for a lower chance"
            )
        return first_true(lambda cards: margin(cards) >= 0, (2, None), 2)

    @job
    def given(
        self,
        called: Called | None = None,
        *,
        marked: Cells | None = None,
        calls: CountLike | None = None,
        points: CountLike = 0,
    ) -> Game:
        """The Game from now on: after the balls `called`, or from one card's `marked` cells.

        Calls are then counted from now, and each query assumes that no card has yet made its win.

        Parameters
        ----------
        called : str or list, optional
            The balls that are out, as a list or as text such as "B7, g-57 12". In an unlettered
            game they may be words, as in "apple, fig".
        marked : str or list, optional
            In place of `called`, the marked cells: a picture, or a list of 0-based (row, column).
        calls : int, optional
            With `marked`, how many balls are out in all.
        points : int
            The pity points in hand.

        Returns
        -------
        Game

        Examples
        --------
        >>> from bingoprob import BINGO75, BINGO90
        >>> ticket = Card("4 23 41 62 80 / 11 35 56 67 88 / 7 28 49 73 90")
        >>> BINGO90.given(called="4, 23, 41, 62, 9").calls("row", ticket).cdf(1)
        Exact(1, 85)
        >>> later = BINGO75.given(marked="XXXX./...../...../...../.....", calls=20)
        >>> later.calls("line").cdf(1)
        Exact(1, 55)
        """
        if called is not None and (marked is not None or calls is not None):
            raise InputError("give either called, or marked with calls, not both")
        position = self._position
        if called is None or read_count(points, "points"):
            position = position.after_marks(marked, calls, points)
        if called is not None:
            position = position.after_calls(called)
        later = object.__new__(Game)
        vars(later)["_position"] = position
        return later


def _listed(value: object, name: str) -> list[Any]:
    if is_list(value):
        return read_list(value, name)
    return [value]


def _are_named(cards: object) -> bool:
    return isinstance(cards, Card) or is_list(cards)


def _read_named(cards: object) -> list[Card]:
    held = [Card(card) for card in _listed(cards, "cards")]
    if not held:
        raise InputError("cards must hold at least one Card")
    return held


def _named_in_words(held: list[Card]) -> str:
    return ", ".join(map(repr, held))


def _read_places(mine: object, cards: int) -> list[int]:
    """A lone number is refused, since among random cards it is a count and not a place."""
    if not is_list(mine):
        raise InputError(
            "among named cards, mine is a list of 0-based places in cards, such as [0] for the "
            f"first, not {short_repr(mine)}"
        )
    name = "a place in mine (the cards are counted from 0)"
    places = sorted(read_count(place, name, 0, cards - 1) for place in read_list(mine, "mine"))
    for place, following in pairwise(places):
        if place == following:
            raise InputError(f"mine has the place {place} twice: list each card once")
    return places


def _read_limit(within: object) -> tuple[int | None, str]:
    """The last call that counts, and the words that the rules gain."""
    if within is None:
        return None, ""
    limit = read_count(within, "within")
    return limit, f", if the game ends by call {short_repr(limit)}"


def _read_halls(cards: object) -> list[int]:
    sizes = [read_hall(size) for size in _listed(cards, "cards")]
    if not sizes:
        raise InputError("cards must hold at least one number of cards")
    return sizes
