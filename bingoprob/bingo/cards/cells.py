"""What every format of card comes to: lines of cells, and then one card's rows."""

import numbers
import re
import unicodedata
from collections.abc import Iterable, Sequence
from statistics import mode
from typing import NamedTuple

from bingoprob.bingo.patterns.pictures import Place
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.arguments import read_count
from bingoprob.reading.tables import Line

Ball = int | str  # a number, or a word
CardRow = tuple[Ball | None, ...]  # None is a free or an empty cell

LETTERS = "BINGO"
BY_COLUMN = "it would fit if transposed: if it is stored by column, give it row by row"
FEWEST_ON_A_CARD = 8  # numbers, of a 3×3 card with a free cell; a date and a time have fewer

# A 90-ball ticket has three rows of nine cells, and five numbers in each row.
TICKET_HEIGHT = 3
TICKET_WIDTH = 9
TICKET_CELLS = 27
TICKET_ROW_NUMBERS = 5
TICKET_NUMBERS = 15

_MOST_DIGITS = 18
_FREE = r"\**free(?:[ -]?space)?\**|[*★☆._-]*"
_BLANK = re.compile(rf"(?i){_FREE}|fs|f|x+")
_BLANK_AMONG_WORDS = re.compile(rf"(?i){_FREE}|0+")
_NUMBER = re.compile(
    rf"(?i)(?P<letter>[{LETTERS}]?)[ -]?(?P<ball>\d{{1,{_MOST_DIGITS}}})(?:\.0+|,0)?"
)
_ZERO = re.compile(r"0+")
_LETTERS_FOR_DIGITS = re.compile(r"[Il][IlOo]?|[Oo][Il]")  # as lO is typed for 10
_ROW_END = re.compile(r"(?i)(?<!\bn)/|/(?!a\b)")  # any slash but that of N/A
_WORDS_TO_A_NUMBER = 3  # at least, on cards of words: an id may stand beside each row of three


class Sheet(NamedTuple):
    """Lines, in the blocks that their file sets apart. If `firm`, no card spans two blocks."""

    blocks: list[list[Line]]
    firm: bool = False

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block]


class Face(NamedTuple):
    """What a card shows."""

    rows: tuple[CardRow, ...]
    zero: Place | None  # where a lone 0 stood
    lines: tuple[str, ...] = ()  # in a file of many cards, the place of each row


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def is_cell(text: str) -> bool:
    return bool(_BLANK.fullmatch(text) or _ZERO.fullmatch(text)) or is_number(text)


def is_word(text: str) -> bool:
    """Whether a cell is a word or a sign other than a blank, and no mistyped number such as 4O."""
    has_digit = any(unicodedata.category(character).startswith("N") for character in text)
    if has_digit or _LETTERS_FOR_DIGITS.fullmatch(text):
        return False
    return not is_cell(text) and text != "/"  # which ends a row


def with_free_centre(cells: list[str]) -> list[str]:
    """With a lone word or sign in the very middle made a free cell."""
    middle = len(cells) // 2
    if len(cells) % 2 == 0 or middle == 0 or not is_word(cells[middle]):
        return cells
    freed = [*cells[:middle], "*", *cells[middle + 1 :]]
    if all(map(is_cell, freed)) and any(map(is_number, freed)):
        return freed
    return cells


def split_at_slashes(text: str) -> list[str]:
    return _ROW_END.split(text)


def words_advice(texts: Iterable[str]) -> list[Mend]:
    """The advice to read the balls as words, unless the text is full of numbers."""
    text = " ".join(texts)
    words = sum(is_word(part) for part in re.split(r"[\s,;|]+", text) if re.search(r"\w", part))
    if not text.strip() or _WORDS_TO_A_NUMBER * len(re.findall(r"\d+", text)) > words:
        return []
    return [Mend("if its balls are words, pass {}", "words", True)]


def count_numbers(line: Line) -> int:
    return sum(map(is_number, line.cells))


def is_header(cells: list[str], words: bool = False) -> bool:
    """Among words, "bingo" may be a ball: a header is then that word alone, or its letters."""
    filled = [cell for cell in cells if cell]
    if words and len(filled) > 1:
        return [cell.upper() for cell in filled] == list(LETTERS)
    return re.sub(r"[^A-Z\d]", "", "".join(cells).upper()) == LETTERS


def plain_word(text: str) -> str:
    """One spelling for a word or a phrase, whatever its case and spaces."""
    # Twice, since a sign such as ℃ unfolds to a capital. Accents may be typed apart, or joined.
    folded = unicodedata.normalize("NFC", tidy(tidy(text).casefold()).casefold())
    return " ".join(folded.translate({0: None, ord("’"): "'"}).split())


def cell_text(cell: object) -> str:
    if cell is None or (isinstance(cell, numbers.Real) and cell != cell):  # NaN is an empty cell
        return ""
    if isinstance(cell, str):
        return tidy(cell).strip()
    return str(read_count(cell, "a card's number", 0, 10**_MOST_DIGITS - 1))


def face(lines: Sequence[Line], words: bool, whole: bool = False) -> Face:
    """One card's rows, all of one length. With `whole`, its one line holds the whole card."""
    lines = _with_free_centre(lines)
    has_words = words and not all(is_cell(cell) for line in lines for cell in line.cells)
    rows: list[CardRow] = []
    for line in lines:
        if has_words:
            rows.append(tuple(_word(cell, line) for cell in line.cells))
        else:
            rows.append(_numbers(line, whole, lines))
    _check_balls(rows, lines)
    if whole and not has_words:
        rows = _unfolded(rows[0])
    rows = _squared(rows, lines)
    zeros = [(r, c) for r, row in enumerate(rows) for c, ball in enumerate(row) if ball == 0]
    blanked = tuple(tuple(ball or None for ball in row) for row in rows)
    return Face(blanked, zeros[0] if len(zeros) == 1 else None)


def _with_free_centre(lines: Sequence[Line]) -> Sequence[Line]:
    """A card's centre is the middle of its middle row, or of the one line that holds it all."""
    if len(lines) % 2 == 0 or (len(lines) == 1 and count_numbers(lines[0]) < FEWEST_ON_A_CARD):
        return lines
    middle = len(lines) // 2
    centre = lines[middle].with_cells(with_free_centre(lines[middle].cells))
    return [*lines[:middle], centre, *lines[middle + 1 :]]


def _numbers(line: Line, whole: bool, card: Sequence[Line]) -> CardRow:
    row: list[int | None] = []
    for column, text in enumerate(line.cells):
        match = _NUMBER.fullmatch(text)
        if _ZERO.fullmatch(text):
            row.append(0)
        elif _BLANK.fullmatch(text):
            row.append(None)
        elif match is None:
            mends = words_advice(cell for each in card for cell in each.cells)
            cause = f"{line.where} holds {short_repr(text)}, which is neither a number nor FREE"
            if is_word(text) and not mends:
                cause += " (another word is a free cell only in a card's centre)"
            raise InputError(cause, mends=mends)
        elif match["letter"] and not whole and LETTERS.index(match["letter"].upper()) != column:
            raise InputError(
                f"{line.where} holds {short_repr(text)} in column {column + 1}, which has "
                "another letter"
            )
        else:
            row.append(int(match["ball"]))
    return tuple(row)


def _word(text: str, line: Line) -> str | None:
    word = plain_word(text)
    if _BLANK_AMONG_WORDS.fullmatch(word):
        return None
    if is_number(word):
        raise InputError(
            f"{line.where} holds the number {short_repr(text)} among words: spell it out"
        )
    return word


def _check_balls(rows: list[CardRow], lines: Sequence[Line]) -> None:
    first_seen: dict[Ball, str] = {}
    for row, line in zip(rows, lines):
        for ball in filter(None, row):
            if ball in first_seen:
                kind = "word" if isinstance(ball, str) else "number"
                places = " and ".join(dict.fromkeys([first_seen[ball], line.where]))
                raise InputError(f"the card has the {kind} {short_repr(ball)} twice, on {places}")
            first_seen[ball] = line.where
    if not first_seen:
        start = f", from {lines[0].where} on" if lines else ""
        raise InputError(f"the card has no numbers{start}: type its rows, one on each line")


def _unfolded(line: CardRow) -> list[CardRow]:
    """A ticket's 27 cells show their order, since each column keeps to its decade."""
    if len(line) == TICKET_CELLS:
        by_rows = [line[r * TICKET_WIDTH : (r + 1) * TICKET_WIDTH] for r in range(TICKET_HEIGHT)]
        by_columns = [line[r::TICKET_HEIGHT] for r in range(TICKET_HEIGHT)]
        for rows in (by_rows, by_columns):
            if _keeps_to_decades(rows):
                return rows
    return [line]


def _keeps_to_decades(rows: list[CardRow]) -> bool:
    placed = [(c, n) for row in rows for c, n in enumerate(row) if n and isinstance(n, int)]
    return len(placed) == TICKET_NUMBERS and all(10 * c <= n <= 10 * c + 10 for c, n in placed)


def _squared(rows: list[CardRow], lines: Sequence[Line]) -> list[CardRow]:
    """A ticket with five numbers a row loses its blanks, and a short middle row gains one."""
    filled: list[CardRow] = [tuple(filter(None, row)) for row in rows]
    if len(rows) == TICKET_HEIGHT and all(len(row) == TICKET_ROW_NUMBERS for row in filled):
        return filled
    width = mode(len(row) for row in reversed(rows))  # in a tie, the first may be a title
    middle = len(rows) // 2
    is_odd_square = len(rows) == width and width % 2 == 1
    if is_odd_square and len(rows[middle]) == len(filled[middle]) == width - 1:
        rows[middle] = (*rows[middle][:middle], None, *rows[middle][middle:])
    for line, row in zip(lines, rows):
        if len(row) != width:
            raise InputError(
                f"{line.where} has {len(row)} cells, but the card's other rows have {width}: mark "
                "each blank with *, and give a title some words"
            )
    return rows
