"""Position: a game's rules and what has happened so far."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from bingoprob.bingo.called import read_called
from bingoprob.bingo.cards.card import Card
from bingoprob.bingo.cards.cells import Ball
from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.one_card import Board
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.bingo.patterns.pictures import read_cells
from bingoprob.bingo.patterns.tree import Node
from bingoprob.bingo.placing import Placed, place
from bingoprob.bingo.rules import Rules
from bingoprob.collecting.pity import Purse, read_points
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.reading.arguments import read_count
from bingoprob.recipes.recipe import Recipe
from bingoprob.stored import Stored


@dataclass(frozen=True)
class Position(Stored):
    """Either the balls `called` are known, or one card's `marked` cells and how many are `out`."""

    rules: Rules
    called: frozenset[Ball] = frozenset()
    marked: int | None = None
    out: int = 0
    points: int = 0

    def after_calls(self, called: object) -> Position:
        balls = read_called(self.rules, called, self.called)
        if self.marked is not None:
            raise InputError("this game already follows one card's marks: go on with marked=")
        if balls and self.rules.pity:
            raise InputError("called with pity is not supported: give marked= and points= instead")
        if len({type(ball) for ball in (*self.called, *balls)}) > 1:
            raise InputError("the calls mix numbers with words: use one kind")
        if len(self.called.union(balls)) > self.rules.balls:
            raise InputError(f"more words are called than the game's {self.rules.balls} balls")
        repeated = [ball for ball, n in Counter([*self.called, *balls]).items() if n > 1]
        if repeated and not self.rules.replace:
            raise InputError(f"the ball {short_repr(repeated[0])} is called twice")
        return replace(self, called=self.called.union(balls))

    def after_marks(self, marked: object, calls: object, points: object) -> Position:
        rules, grid = self.rules, self.rules.grid
        if self.called:
            raise InputError("this game already follows the called balls: go on with called=")
        later = replace(self, points=read_points(points, rules.pity))
        if marked is None:
            if calls is not None:
                raise InputError(
                    "the balls out go with one card's marks", mends=[Mend("add {}", "marked")]
                )
            return later
        cells = grid.mask(read_cells(marked, "marked", grid.rows, grid.columns))
        cells = (cells | (self.marked or 0)) & grid.numbered
        hits = cells.bit_count()
        spare = rules.balls - grid.numbered.bit_count()
        if calls is None and spare and not rules.replace:
            raise InputError(
                "marked needs calls, the number of balls that are out",
                mends=[Mend("add {}", "calls")],
            )
        out = hits if calls is None else read_count(calls, "calls")
        if not rules.replace and not hits <= out <= hits + spare:
            raise InputError(
                f"{hits} marked cells need {hits} to {hits + spare} calls, not {short_repr(out)}"
            )
        if out < self.out:
            raise InputError(f"calls counts every ball that is out, and {self.out} already are")
        return replace(later, marked=cells, out=0 if rules.replace else out)

    def recipe(self) -> Recipe:
        game = self.rules.recipe()
        points = self.points or None  # a recipe leaves out an option that is None
        if self.called:
            return game.then("given", sorted(self.called))
        if self.marked is not None:
            calls = None if self.rules.replace else self.out
            picture = str(self.rules.grid.picture(self.marked))
            return game.then("given", marked=picture, calls=calls, points=points)
        if points:
            return game.then("given", points=points)
        return game

    def describe(self) -> str:
        parts = [self.rules.describe()]
        if self.called:
            gap = ", " if isinstance(min(self.called), str) else " "
            parts.append(f"after the calls {gap.join(map(str, sorted(self.called)))}")
        if self.marked is not None:
            parts.append(f"from the marks {self.rules.grid.picture(self.marked)}")
            if not self.rules.replace:
                parts[-1] += f" with {self.out} balls out"
        if self.rules.pity:
            parts.append(Purse(self.rules.pity, self.points).describe())
        return "; ".join(parts)

    @property
    def balls(self) -> int:
        """The balls in the cage."""
        if self.rules.replace:
            return self.rules.balls
        return self.rules.balls - self.out - len(self.called)

    @property
    def known(self) -> int:
        """The cells that are known to be marked."""
        return self.rules.grid.free | (self.marked or 0)

    @property
    def side(self) -> int:
        """The side of a square card, or else 0."""
        grid = self.rules.grid
        return grid.rows if grid.rows == grid.columns else 0

    def read_calls(self, calls: object) -> int:
        if self.rules.replace:
            return read_count(calls, "calls")
        name = f"calls ({short_repr(self.balls)} balls are in the cage)"
        return read_count(calls, name, 0, self.balls)

    def goal(self, win: Node) -> Goal:
        """What is left of a win, which must not have been made already."""
        at_first = self.rules.goal(win)
        goal = at_first.marked(self.marked or 0)
        if goal.won and not at_first.won:
            raise InputError(f'the marked cells already make "{win}", so nothing is left to call')
        return goal

    def unwon_goal(self, win: Node) -> Goal:
        """The same, for a question about the ending call."""
        goal = self.goal(win)
        if goal.won:
            raise InputError(f'the free cells alone make "{win}", so there is no ending call')
        return goal

    def board(self) -> Board:
        unmarked = self.rules.grid.everything & ~self.known
        hits = (self.marked or 0).bit_count()
        return Board(unmarked, hits, self.balls, self.rules.replace)

    def columns(self, cards: int | None) -> Columns:
        rules = self.rules
        # Until a ball is called, letters make no difference to one card.
        if self.marked is not None or (cards == 1 and not self.called):
            self.require_one(cards)
            board = self.board()
            return Columns((board.cells,), board.balls, (0,))
        first = 0 if 0 in self.called else 1
        called = [0] * len(rules.groups)
        for ball in self.called:
            if isinstance(ball, int):
                called[(ball - first) // rules.share] += 1
            else:  # words are balls only in an unlettered game, which has one column
                called[0] += 1
        return Columns(rules.groups, rules.share, tuple(called))

    def waiting(self, goal: Goal) -> int:
        """The random cards that have not made this goal with the called balls."""
        columns = self.columns(None)
        return columns.with_marking(losing(goal, columns.groups))

    def require_one(self, cards: int | None) -> None:
        if cards != 1 and self.marked is not None:
            raise InputError(
                "marked describes one card: for several, use given(called=...). That changes the "
                "answer, since it knows the balls that are out and not the marks"
            )

    def goal_on_cards(self, win: Node, cards: list[Card]) -> Goal:
        """A win for any of the very cards that a player holds."""
        return Goal.of(chain.from_iterable(own.clauses for own in self.goals_on_cards(win, cards)))

    def goals_on_cards(self, win: Node, cards: list[Card]) -> list[Goal]:
        """The win on each of those cards. Their balls are the cells."""
        if self.marked is not None:
            raise InputError("named cards go with given(called=...), not with marked")
        goal = self.goal(win)
        placed = place(self.rules, cards, self.called, win)
        if self.rules.pity:
            if len(cards) > 1:
                raise InputError(
                    "several named cards with pity are not supported. One card is, but that "
                    "changes the answer"
                )
            return [goal]
        balls: set[Ball] = set()
        for numbers in placed:
            balls.update(numbers.values())
        bit = {ball: 1 << i for i, ball in enumerate(sorted(balls - self.called))}
        own = [_on_balls(goal, numbers, bit) for numbers in placed]
        for n, each in enumerate(own, 1):
            if each.won and not goal.won:
                raise InputError(
                    f'card {n} has already made "{win}" with the balls that were called'
                )
        return own

    def on_card(self, card: Card, wins: list[Node]) -> Position:
        """The same position, from the marks of a card that is held and has none of these wins."""
        for win in wins:
            self.goal_on_cards(win, [card])
        [numbers] = place(self.rules, [card], self.called, wins[0])
        marked = union(cell for cell, ball in numbers.items() if ball in self.called)
        out = 0 if self.rules.replace else len(self.called)
        return Position(self.rules, marked=marked & self.rules.grid.numbered, out=out)


def random_cards(count: int) -> str:
    if count == 1:
        return "1 random card"
    return f"{short_repr(count)} random cards under one caller"


def _on_balls(goal: Goal, numbers: Placed, bit: dict[Ball, int]) -> Goal:
    """The goal with each cell replaced by its ball's bit. A called ball has none."""
    return goal.moved(lambda shape: union(bit.get(numbers[cell], 0) for cell in members(shape)))
