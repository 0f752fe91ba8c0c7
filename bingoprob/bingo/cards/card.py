"""Card: the very numbers, or words, that a player holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from bingoprob.bingo.cards.cells import Ball, CardRow, Face
from bingoprob.bingo.cards.files import read_card, read_cards
from bingoprob.bingo.patterns.pictures import Place
from bingoprob.display import html_grid
from bingoprob.errors import InputError
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, is_list, read_count, read_flag
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.stored import Stored


@dataclass(frozen=True, init=False, repr=False)
class Card(Stored, metaclass=Public):
    """One card, from text, JSON or a list of rows. In `rows`, None is a free cell.

    Cells are split by spaces, commas, semicolons or tabs. A title and a B I N G O header are
    skipped. A free cell is FREE, FS, *, 0 or left empty; but a lone 0 is a ball in a game where its
    cell is not free. In the centre, any lone word or sign is free. Five lines labelled B, I, N, G
    and O are columns. A 3×9 ticket becomes 3×5. With `words`, the balls are words or phrases.

    >>> Card("1, 11, 21 / 2, FREE, 22 / 3, 13, 23").rows
    ((1, 11, 21), (2, None, 22), (3, 13, 23))
    >>> Card("Fig, ice cream / kale, FREE", words=True).rows
    (('fig', 'ice cream'), ('kale', None))
    """

    rows: tuple[CardRow, ...]
    _zero: Place | None = field(default=None, compare=False)  # only a game knows if it is a ball
    _lines: tuple[str, ...] = field(default=(), compare=False)  # its place in a file of many

    def __init__(self, text_or_rows: str | Iterable[Any] | Card, *, words: bool = False) -> None:
        as_words = read_flag(words, "words")
        if isinstance(text_or_rows, Card):
            self._hold(Face(text_or_rows.rows, text_or_rows._zero, text_or_rows._lines))
        else:
            self._hold(read_card(text_or_rows, as_words))

    def _hold(self, face: Face) -> Card:
        vars(self).update(rows=face.rows, _zero=face.zero)
        if face.lines:
            vars(self)["_lines"] = face.lines
        return self

    @classmethod
    def several(
        cls,
        text: str | Iterable[Any],
        rows: CountLike,
        *,
        columns: CountLike | None = None,
        words: bool = False,
    ) -> list[Card]:
        """The cards in `text`, or in parsed JSON, each of this many `rows`; a UK strip has 3.

        A line may hold a whole card, and `columns` settles whether it does. With `words`, the
        balls are words or phrases.

        >>> Card.several("1 2 / 3 4 / 5 6 / 7 8", rows=2)
        [Card('1 2 / 3 4'), Card('5 6 / 7 8')]
        >>> Card.several('{"cards": [[[1, 2], [3, null]]]}', rows=2)
        [Card('1 2 / 3 *')]
        """
        height = read_count(rows, "rows", 1)
        width = None if columns is None else read_count(columns, "columns", 1)
        faces = read_cards(text, height, width, read_flag(words, "words"))
        return [object.__new__(cls)._hold(face) for face in faces]

    @property
    def _has_words(self) -> bool:
        return any(isinstance(ball, str) for row in self.rows for ball in row)

    def _texts(self) -> list[list[str]]:
        texts = [[_typed(ball) for ball in row] for row in self.rows]
        if self._zero:
            row, column = self._zero
            texts[row][column] = "0"
        return texts

    def _one_line(self) -> str:
        return " / ".join(" ".join(row) for row in self._texts())

    def __str__(self) -> str:
        texts = self._texts()
        width = max(len(text) for row in texts for text in row)
        return "\n".join(" ".join(text.rjust(width) for text in row) for row in texts)

    def _repr_html_(self) -> str:
        texts = [["FREE" if ball is None else str(ball) for ball in row] for row in self.rows]
        if self._zero:
            row, column = self._zero
            texts[row][column] = "0"
        free = [(r, c) for r, row in enumerate(texts) for c, t in enumerate(row) if t == "FREE"]
        return html_grid(texts, set(free))

    def _as_recipe(self) -> Recipe:
        if self._has_words:  # in text, some rows of words would read as a title
            return call("Card", [[ball or "*" for ball in row] for row in self.rows], words=True)
        return call("Card", self._one_line())

    def __repr__(self) -> str:
        if self._has_words:
            return f"Card({self._one_line()!r}, words=True)"
        return f"Card({self._one_line()!r})"


def _typed(ball: Ball | None) -> str:
    """A cell as it is typed, so that it reads back."""
    if ball is None:
        return "*"
    text = str(ball)
    if text.isalnum():
        return text
    return '"' + text.replace('"', '""') + '"'


def read_hall(cards: object) -> int:
    """The number of random cards, for a question that takes no named ones."""
    if isinstance(cards, Card) or is_list(cards):
        raise InputError("named cards work with calls only: here cards is a number of random cards")
    return read_count(cards, "cards", 1)
