"""Laying named cards on a game's grid."""

from functools import partial

from bingoprob.bingo.called import first_ball
from bingoprob.bingo.cards.card import Card
from bingoprob.bingo.cards.cells import BY_COLUMN, Ball, CardRow, Face
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import Grid, members, union
from bingoprob.bingo.patterns.tree import Node
from bingoprob.bingo.rules import Rules
from bingoprob.errors import InputError, Mend, short_repr

Placed = dict[int, Ball]  # the ball on each cell


def place(rules: Rules, cards: list[Card], called: frozenset[Ball], win: Node) -> list[Placed]:
    """The balls on each card, which must fit the game, the calls and one another."""
    grid = rules.grid
    placed = []
    for number, card in enumerate(cards, 1):
        if _is_line(grid, card):
            placed.append(_on_a_line(grid, card))
        else:
            placed.append(_in_rows(rules, card, number))
    held = {ball for balls in placed for ball in balls.values()}
    if any(isinstance(ball, str) for ball in held | called):
        _check_words(rules, held, called)
    first = first_ball(rules, held | called)
    for n, card in enumerate(cards):
        if _is_line(grid, card):
            placed[n], rows_are_known = _in_order(rules, card, placed[n], first)
            if not rows_are_known and _depends_on_rows(rules, rules.goal(win)):
                raise InputError(
                    f'{_name(card, n + 1)} is one line that records no rows, and "{win}" depends '
                    'on them: give the card in rows, or ask for a win such as "full house" or '
                    '"any 5"'
                )
        cell = _misfit(rules, placed[n], first)
        if cell is not None:
            row = (cell.bit_length() - 1) // grid.columns
            cause = _why_misfit(rules, cell, first)
            if _fits_transposed(rules, card):
                cause += f"; {BY_COLUMN}"
            raise InputError(f"{_name(card, n + 1, row)} has {placed[n][cell]}, but {cause}")
    return placed


def _name(card: Card, number: int, row: int = 0) -> str:
    """The card's number, with the line of that row if it came from a file of many."""
    if not card._lines:
        return f"card {number}"
    return f"card {number} ({card._lines[min(row, len(card._lines) - 1)]})"


def _count_balls(row: CardRow) -> int:
    return sum(ball is not None for ball in row)


def _is_line(grid: Grid, card: Card) -> bool:
    """Whether the card is a single line with a ball for every numbered cell."""
    if len(card.rows) > 1 or grid.rows == 1:
        return False
    lacking = grid.numbered.bit_count() - _count_balls(card.rows[0])
    return lacking == 0 or (lacking == 1 and card._zero is not None)


def _on_a_line(grid: Grid, card: Card) -> Placed:
    line = list(card.rows[0])
    if card._zero and _count_balls(card.rows[0]) < grid.numbered.bit_count():
        line[card._zero[1]] = 0
    return dict(zip(members(grid.numbered), (ball for ball in line if ball is not None)))


def _in_order(rules: Rules, card: Card, by_rows: Placed, first: int) -> tuple[Placed, bool]:
    """A line's balls on their cells, and whether the columns' ranges show that those are right."""
    if not rules.lettered:
        return by_rows, False
    grid = rules.grid
    line = card.rows[0]
    balls = list(by_rows.values())
    numbered_down = [cell for group in rules.groups for cell in members(group)]
    if balls != sorted(balls):  # numbers in rising order may only have been sorted
        across = list(members(grid.everything))
        down = [cell for column in grid.all_columns() for cell in members(column)]
        by_columns = dict(zip(numbered_down, balls))
        for placed, order in ((by_rows, across), (by_columns, down)):
            stray_gaps = union(cell for cell, ball in zip(order, line) if not ball) & ~grid.free
            gaps_fit = len(line) < len(order) or not stray_gaps or 0 in balls
            if gaps_fit and _misfit(rules, placed, first) is None:
                return placed, True
    return dict(zip(numbered_down, sorted(balls))), False


def _depends_on_rows(rules: Rules, goal: Goal) -> bool:
    """A swap and a cycle make every order of a group's cells, so it is enough to try those."""
    if goal.is_one_shape():
        goal = Goal.at_least(1, [goal.cells])
    for group in rules.groups:
        cells = list(members(group))
        swap = dict(zip(cells, reversed(cells[:2])))
        cycle = dict(zip(cells, cells[1:] + cells[:1]))
        if any(goal.moved(partial(_moved, move)) != goal for move in (swap, cycle)):
            return True
    return False


def _moved(move: dict[int, int], shape: int) -> int:
    return union(move.get(cell, cell) for cell in members(shape))


def _in_rows(rules: Rules, card: Card, number: int) -> Placed:
    grid = rules.grid
    height = len(card.rows)
    if height == 1 < grid.rows:
        raise InputError(
            f"{_name(card, number)} is one line of {_count_balls(card.rows[0])} balls, but this "
            f"game's cards have {grid.numbered.bit_count()}, in {grid.rows} rows"
        )
    if height != grid.rows:
        cause = f"{_name(card, number)} has {height} rows, but this game's cards have {grid.rows}"
        if _fits_transposed(rules, card):
            cause += f"; {BY_COLUMN}"
        elif height % grid.rows == 0:
            cause += f": read several cards with Card.several(text, rows={grid.rows})"
        raise InputError(cause)
    placed: Placed = {}
    for r, (row, cells) in enumerate(zip(card.rows, grid.all_rows())):
        balls = _on_a_row(grid, Face(card.rows, card._zero), r, cells)
        if balls is None:
            wanted = " ".join("*" if cell & grid.free else "n" for cell in members(cells))
            cause = (
                f"row {r + 1} of {_name(card, number, r)} has {_count_balls(row)} numbers and does "
                f"not fit this game, where that row is: {wanted}"
            )
            if _fits_transposed(rules, card):
                cause += f"; {BY_COLUMN}"
            elif _count_balls(row) == grid.numbered.bit_count():
                cause += f"; for a card on each line, give Card.several columns={grid.columns}"
            raise InputError(cause)
        placed.update(balls)
    return placed


def _on_a_row(grid: Grid, face: Face, r: int, cells: int) -> Placed | None:
    """The balls of row `r` on its cells, or None if they or its blanks do not fit."""
    balls = list(face.rows[r])
    shows_blanks = len(balls) == grid.columns
    zero = face.zero
    if shows_blanks and zero and zero[0] == r and not grid.mask([zero]) & grid.free:
        balls[zero[1]] = 0
    filled = [ball for ball in balls if ball is not None]
    if len(filled) != (cells & ~grid.free).bit_count():
        return None
    if shows_blanks:
        blanks = grid.mask((r, c) for c, ball in enumerate(balls) if ball is None)
        if blanks != cells & grid.free:
            return None
    return dict(zip(members(cells & ~grid.free), filled))


def _fits_transposed(rules: Rules, card: Card) -> bool:
    """Whether the card's columns, taken as its rows, would make a card of this game."""
    grid = rules.grid
    zero = card._zero and (card._zero[1], card._zero[0])
    face = Face(tuple(zip(*card.rows)), zero)
    if len(face.rows) != grid.rows:
        return False
    placed: Placed = {}
    for r, cells in enumerate(grid.all_rows()):
        balls = _on_a_row(grid, face, r, cells)
        if balls is None:
            return False
        placed.update(balls)
    return _misfit(rules, placed, first=0 if 0 in placed.values() else 1) is None


def _share(rules: Rules, group: int, first: int) -> range:
    """The balls that a group of cells takes its numbers from."""
    return range(first + group * rules.share, first + (group + 1) * rules.share)


def _misfit(rules: Rules, placed: Placed, first: int) -> int | None:
    """The first cell whose number is not in its share."""
    for j, group in enumerate(rules.groups):
        for cell in members(group):
            ball = placed[cell]
            if isinstance(ball, int) and ball not in _share(rules, j, first):
                return cell
    return None


def _why_misfit(rules: Rules, cell: int, first: int) -> str:
    j = next(j for j, group in enumerate(rules.groups) if cell & group)
    share = _share(rules, j, first)
    where = f"column {j + 1}" if rules.lettered else "this game"
    cause = f"{where} takes {share[0]} to {share[-1]}"
    if first == 0:
        cause += ", since 0 is a ball"
    return cause


def _check_words(rules: Rules, held: set[Ball], called: frozenset[Ball]) -> None:
    words = {ball for ball in held | called if isinstance(ball, str)}
    if len(words) < len(held | called):
        raise InputError(
            f"the cards and calls mix numbers with words, such as {short_repr(min(words))}: use "
            "one kind"
        )
    if rules.lettered:
        advice = "{} takes words, but that is another game, and it changes the answer"
        raise InputError("words have no lettered columns", mends=[Mend(advice, "lettered", False)])
    if len(words) > rules.balls:
        raise InputError(
            f"the cards and calls have {len(words)} distinct words, but the game has {rules.balls} "
            "balls",
            mends=[Mend("check their spelling, or give the size of the word list as {}", "balls")],
        )
    for call in sorted(words - held):
        if all(part in held for part in call.split()):
            raise InputError(
                f"the call {short_repr(call)} runs words together: split them by commas"
            )
