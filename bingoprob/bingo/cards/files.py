"""Telling the formats of cards apart, and finding where each card ends.

Every format is first made a `Sheet`: by `nested.py` if it is JSON or lists, by `columns.py` if it
has a column on each line, by `table.py` if it has columns that are no cells, and otherwise by
`text.py`. `cells.face` then makes each card.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto
from itertools import accumulate, groupby
from typing import NamedTuple

from bingoprob.bingo.cards.cells import (
    BY_COLUMN,
    FEWEST_ON_A_CARD,
    TICKET_CELLS,
    TICKET_HEIGHT,
    TICKET_NUMBERS,
    TICKET_ROW_NUMBERS,
    TICKET_WIDTH,
    Face,
    Sheet,
    face,
    is_cell,
    is_number,
    split_at_slashes,
    words_advice,
)
from bingoprob.bingo.cards.columns import lettered_columns
from bingoprob.bingo.cards.nested import is_json, parse_json, read_nested
from bingoprob.bingo.cards.table import (
    beside_text,
    between_slashes,
    is_index,
    opening_label,
    split_cards,
    under_header,
)
from bingoprob.bingo.cards.text import read_numbers, read_words
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.arguments import is_list, read_list
from bingoprob.reading.tables import Line

_SEVERAL = "read several cards with Card.several(text, rows)"
_OR_SEVERAL = Mend("or read several cards with Card.several(text, {})", "rows")
_NO_CARD = re.compile(r"(?i)\W*(?:#(?!\d)|call|draw|ball|total|sum\b)")  # how such a line opens
_FEWEST_IN_A_ROW = 3  # numbers, of a line that is taken for a lost row
_MOST_IN_A_LABEL = 2  # numbers, as in "2,Card 7:"


class _Format(Enum):
    TEXT = auto()
    TABLE = auto()
    JSON = auto()
    ROWS = auto()  # a plain list of them


class _Source(NamedTuple):
    sheet: Sheet
    format: _Format
    texts: tuple[str, ...] = ()  # every line as it was typed, if the balls are numbers


def _read(source: object, height: int | None, words: bool) -> _Source:
    if is_list(source):
        entries = read_list(source, "the card")
        if not all(isinstance(line, str) for line in entries):
            blocks = read_nested(entries, words)
            if len(blocks) == 1 and all(map(is_list, entries)):
                return _Source(Sheet(blocks), _Format.ROWS)
            return _Source(Sheet(blocks, firm=True), _Format.JSON)
        source = "\n".join(line.rstrip("\r\n") for line in entries)
    if isinstance(source, str):
        text = tidy(source)
        outside_words = re.sub(r'"[^"\n]*"', '""', text) if words else text
        sheet = None if words else _read_columns(text)
        if sheet is not None:
            return _Source(sheet, _Format.TABLE)
        if not is_json(outside_words):
            return _read_text(text, height, words)
        # Tidying would turn wide quotes inside a word into JSON's own.
        source = parse_json(source if words else text)
    elif not isinstance(source, Mapping):
        raise InputError(f"a card is text or a list of rows, not {short_repr(source)}")
    return _Source(Sheet(read_nested(source, words), firm=True), _Format.JSON)


def _read_columns(text: str) -> Sheet | None:
    """A column may be in brackets, as in `B: [3, 7]`, and still be no JSON."""
    if is_json(text) and re.search(r"\{|\[\s*[\[\"']", text):
        return None
    texts = text.splitlines()
    if sum(bool(line.strip()) for line in texts) == 1:  # then a slash ends a line
        texts = split_at_slashes(text.strip())
    return lettered_columns(texts)


def _read_text(text: str, height: int | None, words: bool) -> _Source:
    texts = text.splitlines()
    is_one_line = sum(bool(line.strip()) for line in texts) == 1
    may_hold_a_card_each = not is_one_line or opening_label(text.strip())
    if may_hold_a_card_each and not words and height != 1:
        sheet = between_slashes(texts)
        if sheet is not None:
            return _Source(sheet, _Format.TEXT)
    if is_one_line:  # then a slash ends a row
        if words:
            texts = re.findall(r'(?:"[^"]*"|[^/])+', "".join(texts))
        else:
            texts = split_at_slashes("".join(texts))
    table = split_cards(texts, words)
    if words:
        _check_quotes(table)
    sheet = under_header(table, words)
    if words:
        if sheet is None:
            return _Source(read_words(table, height), _Format.TEXT)
        return _Source(sheet, _Format.TABLE)
    sheet = sheet or beside_text(texts)
    if sheet is None:
        return _Source(read_numbers(texts, height), _Format.TEXT, tuple(texts))
    return _Source(sheet, _Format.TABLE, tuple(texts))


def _check_quotes(table: list[Line]) -> None:
    """The words after an open quote would run together, and the row might pass for a title."""
    for line in table:
        if line.open_quote and re.search(r"[,;|\t]", line.cells[-1]):
            raise line.error(f"{short_repr(line.text)} opens a quote: close it, or remove it")


def _count_balls(line: Line) -> int:
    """Its numbers and words."""
    return sum(cell != "0" and (is_number(cell) or not is_cell(cell)) for cell in line.cells)


# One card


def read_card(source: object, words: bool) -> Face:
    sheet, form, texts = _read(source, None, words)
    lines = _without_column_numbers(sheet, form, None, None).lines
    heights = {len(block) for block in sheet.blocks}
    are_apart = len(sheet.blocks) > 1 and len(heights) == 1 and heights != {1}
    if len(sheet.blocks) > 1 and (sheet.firm or (words and are_apart)):
        raise InputError(f"this holds {len(sheet.blocks)} cards: {_SEVERAL}")
    fewest_balls = min(map(_count_balls, lines), default=0)
    are_long = 1 < len(lines) < fewest_balls and fewest_balls >= TICKET_NUMBERS
    if are_long and form in (_Format.TABLE, _Format.JSON):
        raise InputError(f"each of these {len(lines)} lines holds a card: {_SEVERAL}")
    try:
        card = face(lines, words, whole=len(lines) == 1 and form is _Format.TABLE)
    except InputError as error:
        is_tall = lines and len(lines) > len(lines[0].cells)
        if are_apart or are_long or is_tall:
            raise InputError(error.cause, mends=[_OR_SEVERAL, *error.mends]) from None
        raise
    _refuse_skipped_cards(texts, sheet.lines, len(lines))
    return card


# Several cards


def read_cards(source: object, height: int, width: int | None, words: bool) -> list[Face]:
    typed, form, texts = _read(source, height, words)
    sheet = _without_column_numbers(typed, form, height, width)
    if width is not None and form is _Format.TEXT:
        sheet = _without_row_numbers(sheet, height, width)
    lines = sheet.lines
    are_whole = height > 1 and bool(lines) and all(_is_whole(x, height, width) for x in lines)
    # With nothing to say otherwise, lines that can be the rows of a wide card are so.
    if not are_whole or (width is None and form in (_Format.TEXT, _Format.ROWS)):
        try:
            _refuse_transposed(sheet, height, width, form)
            _check_blocks(sheet, height, form)
            cards = [lines[i : i + height] for i in range(0, len(lines), height)]
            faces = _faces(cards, sheet, form, words)
        except InputError:
            if not are_whole:
                _refuse_odd_line(lines, height, width)
                _refuse_skipped_row(texts, typed.lines, height)
                raise
        else:
            _refuse_skipped_cards(texts, typed.lines, 1 if are_whole else height)
            return faces
    _refuse_skipped_cards(texts, typed.lines, 1)
    return _faces([[line] for line in lines], sheet, form, words, whole=True)


def _faces(
    cards: list[list[Line]], sheet: Sheet, form: _Format, words: bool, whole: bool = False
) -> list[Face]:
    """Among many cards, an error names the card and its line, here or when a game refuses it."""
    if len(cards) == 1:
        return [face(cards[0], words, whole)]
    has_lines = form in (_Format.TEXT, _Format.TABLE)
    rows_name_their_card = form is _Format.JSON and len(sheet.blocks) == len(cards)
    faces = []
    for number, lines in enumerate(cards, 1):
        places = tuple(line.where for line in lines if has_lines)
        try:
            faces.append(face(lines, words, whole)._replace(lines=places))
        except InputError as error:
            name = "" if rows_name_their_card else f"card {number}: "
            # One card may be of words, in a file that is full of numbers.
            advice = words_advice(cell for line in sheet.lines for cell in line.cells)
            mends = [mend for mend in error.mends if mend in advice]
            raise InputError(name + error.cause, mends=mends) from None
    return faces


def _without_column_numbers(
    sheet: Sheet, form: _Format, height: int | None, width: int | None
) -> Sheet:
    """A data frame heads its columns 0, 1, 2... That is no row, if the cards have one too many."""
    if form is not _Format.TEXT or len(sheet.lines) < 2:
        return sheet
    first, *rest = sheet.lines
    if first.cells != [str(n) for n in range(len(rest[0].cells))]:
        return sheet
    if height is None:  # only a number that is there twice can show it
        is_spare = len(rest) > 1 and any(
            cell in first.cells[1:] for line in rest for cell in line.cells
        )
    elif _is_whole(first, height, width):
        if len(first.cells) >= TICKET_NUMBERS and height > 1:
            raise first.error(
                "0, 1, 2... may number the columns: remove the line, or put that card further down"
            )
        is_spare = False
    else:
        is_spare = height > 1 and len(rest) % height == 0
    if not is_spare:
        return sheet
    return Sheet([block for block in (sheet.blocks[0][1:], *sheet.blocks[1:]) if block])


def _without_row_numbers(sheet: Sheet, height: int, width: int) -> Sheet:
    """Lines that have one cell too many lose the first, if it counts them."""
    sizes = {len(line.cells) - 1 for line in sheet.lines}
    if sizes not in ({width}, {height * width}) or len(sheet.lines) < 2:
        return sheet
    if not is_index([line.cells[0] for line in sheet.lines]):
        return sheet
    return Sheet([[line.with_cells(line.cells[1:]) for line in block] for block in sheet.blocks])


def _is_whole(line: Line, height: int, width: int | None) -> bool:
    """Whether a line is of the size of a whole card, with or without a free cell."""
    size = len(line.cells)
    balls = _count_balls(line)
    if (height, size, balls) == (TICKET_HEIGHT, TICKET_CELLS, TICKET_NUMBERS):
        return True
    sizes = {height * (width or height)}
    if width is None and height == TICKET_HEIGHT:
        sizes.add(TICKET_NUMBERS)
    # Only a card of an odd size has a centre to leave out, and a ticket has no free cell.
    lacks_centre = size + 1 in sizes and size % 2 == 0 and size + 1 != TICKET_NUMBERS
    return (size in sizes or lacks_centre) and balls >= size - 1


def _refuse_odd_line(lines: list[Line], height: int, width: int | None) -> None:
    """Where most lines are whole cards, the fault is in one that is not."""
    odd = [n for n, line in enumerate(lines) if not _is_whole(line, height, width)]
    if height > 1 and odd and 2 * len(odd) <= len(lines):
        line = lines[odd[0]]
        raise InputError(
            f"card {odd[0] + 1}: {line.where} has {_count_balls(line)} balls in {len(line.cells)} "
            "cells, but each of the other lines is a whole card"
        )


def _refuse_transposed(sheet: Sheet, height: int, width: int | None, form: _Format) -> None:
    """Cards that are not square show by their size that each line or list is a column."""
    sizes = {(len(block), len(line.cells)) for block in sheet.blocks for line in block}
    if len(sizes) != 1 or height == 1:
        return
    [(count, length)] = sizes
    if length != height or count == height:
        return
    balls = sum(map(_count_balls, sheet.blocks[0]))
    is_ticket = (height, balls) == (TICKET_HEIGHT, TICKET_NUMBERS)
    is_ticket = is_ticket and count in (TICKET_ROW_NUMBERS, TICKET_WIDTH)
    if width is None:  # lines that can be cut into square cards are so
        fits = is_ticket and (form is _Format.JSON or len(sheet.lines) % height != 0)
    else:
        fits = count == width or (is_ticket and width != height)
    if fits:
        raise InputError(
            f"card 1 has {count} rows of {length}, but each needs {height} rows; {BY_COLUMN}"
        )


def _check_blocks(sheet: Sheet, height: int, form: _Format) -> None:
    if form is _Format.JSON or sheet.firm or _are_cut_across(sheet, height):
        cards = 0
        for block in sheet.blocks:
            if len(block) % height or (form is _Format.JSON and len(block) != height):
                start = f", from {block[0].where}" if block and block[0].text else ""
                raise InputError(
                    f"card {cards + 1}{start}: the file sets "
                    f"apart a card of {len(block)} rows, but each needs {height}"
                )
            cards += len(block) // height
    lines = sheet.lines
    cause = f"found {len(lines)} rows of numbers, but each card needs {height}"
    if not lines:
        raise InputError(cause)
    cards, spare = divmod(len(lines), height)
    if spare:
        raise InputError(f"{cause}: card {cards + 1}, from {lines[-spare].where}, has {spare}")


def _are_cut_across(sheet: Sheet, height: int) -> bool:
    """A stray blank line is harmless, but cards must not be cut across blocks that look meant."""
    sizes = [len(block) for block in sheet.blocks]
    are_meant = len(sizes) > 1 and (len(set(sizes)) == 1 or min(sizes) >= max(height - 1, 2))
    ends = set(accumulate(sizes))
    return are_meant and any(cut not in ends for cut in range(height, sum(sizes), height))


def _refuse_skipped_cards(texts: tuple[str, ...], rows: list[Line], height: int) -> None:
    """Lines that were skipped as titles must not hold a card's worth of rows."""
    for run in _skipped_runs(texts, rows):
        if len(run) >= height and len(run) * _fewest_numbers(rows) >= FEWEST_ON_A_CARD:
            raise _unlike(run[0], "a card's", "cards")


def _refuse_skipped_row(texts: tuple[str, ...], rows: list[Line], height: int) -> None:
    """Where the skipped lines are just the rows that the cards lack, the fault is in them."""
    skipped = [line for run in _skipped_runs(texts, rows) for line in run]
    if len(rows) % height and (len(rows) + len(skipped)) % height == 0:
        raise _unlike(skipped[0], "a row's", "rows")


def _unlike(line: Line, whose: str, others: str) -> InputError:
    return InputError(
        f"{line.where}, {short_repr(line.text)}, holds {whose} numbers but is unlike the other "
        f"{others}: write them all alike, or remove it"
    )


def _fewest_numbers(rows: list[Line]) -> int:
    return max(min(map(_count_balls, rows)) - 1, _FEWEST_IN_A_ROW)


def _skipped_runs(texts: tuple[str, ...], rows: list[Line]) -> list[list[Line]]:
    """The runs of lines that are no rows, though they have about as many numbers."""
    if not texts or not rows:
        return []
    lines = [Line(f"line {n}", [], text) for n, text in enumerate(texts, 1)]
    spans = {row.where: row.text.count("\n") + 1 for row in rows}  # a quoted name may be wrapped
    taken: set[str] = set()
    for n, line in enumerate(lines):
        taken.update(each.where for each in lines[n : n + spans.get(line.where, 0)])
    fewest = _fewest_numbers(rows)
    most = max(map(_count_balls, rows)) + _MOST_IN_A_LABEL

    def is_lost(line: Line) -> bool:
        if line.where in taken or _NO_CARD.match(line.text):
            return False
        numbers = sum(is_number(word) and word != "0" for word in re.findall(r"\w+", line.text))
        return fewest <= numbers <= most and not _is_heading(line.text)

    return [list(run) for are_lost, run in groupby(lines, is_lost) if are_lost]


def _is_heading(text: str) -> bool:
    """Whether a line numbers the columns, as 0,1,2 or n1,n2,n3 or B1,I1,N1 does."""
    numbers = [int(digits) for digits in re.findall(r"\d{1,3}", text)]
    return set(numbers) == set(range(min(numbers), max(numbers) + 1)) and min(numbers) <= 1
