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
    """One card: the very numbers, or words, that a player holds.

    Parameters
    ----------
    text_or_rows : str, list or Card
        Text, JSON or a list of rows. In text, rows are split by "/" or line ends, and cells by
        spaces, commas, semicolons or tabs.
    words : bool
        Whether the balls are words or phrases.

    Attributes
    ----------
    rows : tuple of tuple
        The balls, row by row. None is a free cell.

    Notes
    -----
    A title and a B I N G O header are skipped. A free cell is FREE, FS, ``*``, 0 or left empty; but
    a lone 0 is a ball in a game where its cell is not free. In the centre, any lone word or sign is
    free. Five lines labelled B, I, N, G and O are columns. A 3×9 ticket becomes 3×5.

    Examples
    --------
    >>> card = Card(
    ...     "3 17 32 48 61 / 7 20 35 50 64 / 9 22 FREE 53 68 / 12 26 41 57 70 / 15 29 44 60 75"
    ... )
    >>> card.rows[2]
    (9, 22, None, 53, 68)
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
        """The cards in the text of a file, such as a strip of tickets.

        Parameters
        ----------
        text : str or list
            The text, or parsed JSON.
        rows : int
            The rows of each card; a UK ticket has 3.
        columns : int, optional
            The columns of each card. A line may hold a whole card; this settles whether it does.
        words : bool
            Whether the balls are words or phrases.

        Returns
        -------
        list of Card

        Examples
        --------
        >>> Card.several("1 11 21 / 2 12 22 / 3 13 23 / 4 14 24 / 5 15 25 / 6 16 26", rows=3)
        [Card('1 11 21 / 2 12 22 / 3 13 23'), Card('4 14 24 / 5 15 25 / 6 16 26')]
        >>> Card.several('{"cards": [[[1, 11, 21], [2, null, 22], [3, 13, 23]]]}', rows=3)
        [Card('1 11 21 / 2 * 22 / 3 13 23')]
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
        raise InputError(
            "named cards work with calls, winners, share and stages only: here cards is a number "
            "of random cards"
        )
    return read_count(cards, "cards", 1)
