"""Cards whose lines hold nothing but their cells, under any titles: of numbers, or of words."""

import re
from collections import Counter
from itertools import groupby

from bingoprob.bingo.cards.cells import (
    TICKET_CELLS,
    TICKET_ROW_NUMBERS,
    TICKET_WIDTH,
    Sheet,
    is_cell,
    is_header,
    words_advice,
)
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.reading.tables import Line, split_table

_MOST_STRAY_CELLS = 2  # by which a row with a slip in it is longer than the others
_FEWEST_UNDER_A_NUMBER = 3  # cells in a row, beside which a lone number is no row

# What may open a line of words. A phrase may hold the first kind of mark, and hardly the second.
_LABEL = re.compile(r'#\d+ |\d+[.)] |[^":,;|\t]*[^\W\d](?: \d+)?:|\d+: ')  # 1. or Ann: or Card 1:
_LABEL_IN_CELL = re.compile(r".+ - .|[(\[].+[)\]] ?.|[-•] .")  # Ann - or [Ann] or a bullet
_PLAIN_LABEL = re.compile(r"[^\W\d]\w[\w .'-]*(?:=|>|→|[;|\t]) *(?:[^\W\d]{2}|$)")  # not E=mc2


def read_numbers(texts: list[str], height: int | None) -> Sheet:
    """`height` is the rows of each card, or None for a single card."""
    lines = [Line(f"line {n}", _cells(text), text) for n, text in enumerate(texts, 1)]
    blocks = _blocks(lines, one_card=height is None)
    if height is not None and height > 1:
        blocks = _without_card_numbers(blocks, height)
    if _opens_with_calls(blocks, height):
        blocks = [block for block in (blocks[0][1:], *blocks[1:]) if block]
    if max(len(line.cells) for line in Sheet(blocks).lines) in (TICKET_WIDTH, TICKET_CELLS):
        return Sheet(blocks)  # a ticket's outer columns may be empty
    return Sheet(_without_margins(blocks))


def _cells(text: str) -> list[str]:
    """A line is split by itself, since numbers show their own ends whatever the others use."""
    unquoted = re.sub(r'(?<!\w)"|"(?!\w)', "", text)
    unquoted = re.sub(r"(?i)free[ -]space", "free", unquoted)
    boxed = re.fullmatch(r" *\|([^|]*)\| *", unquoted)
    [line] = split_table([boxed[1] if boxed else unquoted], separators="|;\t,").lines
    cells = [cell.strip("'").strip() for cell in line.cells]
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and " " in filled[0]:
        return filled[0].split()
    spread = []
    for cell in cells:
        if re.fullmatch(r"\d+(\s+\d+)+", cell):
            spread += cell.split()
        else:
            spread.append(cell)
    return spread


def _blocks(lines: list[Line], one_card: bool) -> list[list[Line]]:
    """The runs of rows, which blank lines, headers and titles set apart."""
    lines = [line.with_cells([]) if is_header(line.cells) else line for line in lines]
    row_lengths = {len(line.filled) for line in lines if all(map(is_cell, line.filled))}
    blocks: list[list[Line]] = [[]]
    for line in lines:
        if not _is_title(line.filled, row_lengths):
            blocks[-1].append(line)
        elif line.filled and blocks[0] and one_card:
            raise InputError(
                f"{line.where}, {short_repr(' '.join(line.filled))}, is not a row of the card: "
                "remove "
                "it, or read several cards with Card.several(text, rows)"
            )
        elif blocks[-1]:
            blocks.append([])
    if not blocks[0]:
        mends = words_advice(line.text for line in lines if line.filled)
        raise InputError("the card has no numbers: type its rows, one on each line", mends=mends)
    return [block for block in blocks if block]


def _is_title(filled: list[str], row_lengths: set[int]) -> bool:
    """A line of words is a title, but a row with a slip in it must not pass for one."""
    strays = sum(not is_cell(cell) for cell in filled)
    if 2 * strays >= len(filled):
        return True
    is_led_by_word = filled[0].rstrip(":.#").isalpha() and not is_cell(filled[0])
    return is_led_by_word and (strays > 1 or len(filled) not in row_lengths)


def _without_card_numbers(blocks: list[list[Line]], height: int) -> list[list[Line]]:
    """A lone number above each card is its title."""
    lines = Sheet(blocks).lines
    cards = [lines[i : i + height + 1] for i in range(0, len(lines), height + 1)]
    for title, *rows in cards:
        are_rows = all(len(row.filled) >= _FEWEST_UNDER_A_NUMBER for row in rows)
        if len(title.filled) != 1 or len(rows) != height or not are_rows:
            return blocks
    return [card[1:] for card in cards]


def _opens_with_calls(blocks: list[list[Line]], height: int | None) -> bool:
    """Whether the first line is too unlike the others to be a row with a slip in it."""
    first, *rest = (len(line.filled) for line in Sheet(blocks).lines)
    if not rest or height == 1 or first in rest:
        return False
    stands_apart = len(blocks[0]) == 1
    is_spare = height is not None and len(rest) % height == 0  # the rest are whole cards
    if first > max(rest) + _MOST_STRAY_CELLS and (stands_apart or is_spare):
        # A ticket's row is long too, when it alone has its blanks marked.
        return first > TICKET_WIDTH or set(rest) != {TICKET_ROW_NUMBERS} or is_spare
    return stands_apart and is_spare and first > 1 and len(blocks[1]) > 1


def read_words(lines: list[Line], height: int | None) -> Sheet:
    """Only its shape tells a title from a row: it opens a block, and is of another width."""
    widths = Counter(len(line.cells) for line in lines if len(line.filled) > 1)
    width = max(widths, key=lambda each: (widths[each], each), default=1)
    least_filled = min(width, 2)

    def is_row(line: Line) -> bool:
        return len(line.filled) >= least_filled and not is_header(line.cells, words=True)

    blocks = [list(run) for are_rows, run in groupby(lines, is_row) if are_rows]
    for block in blocks:
        if len(block[0].cells) < width - 1:  # one cell short, it is a row with a slip
            del block[0]
    _check_labels(Sheet(blocks).lines, height)
    return Sheet(_without_margins([block for block in blocks if block]))


def _check_labels(rows: list[Line], height: int | None) -> None:
    """A label would become part of a ball. Where later cells have such marks, they are phrases."""
    if not rows or any(_has_label(cell, cell) for row in rows for cell in row.cells[1:]):
        return
    labelled = {row.where for row in rows if _has_label(row.text, row.cell(0))}
    openers = rows[:: height or len(rows)]
    doubtful = [row for row in openers if row.where in labelled]
    if not doubtful:
        return
    plain = [row for row in doubtful if _PLAIN_LABEL.match(row.cell(0))]
    first = (plain or doubtful)[0]
    doubt = first.error(
        f"{short_repr(first.cell(0))} may open with a label: remove that, or quote the phrase"
    )
    if plain or len(labelled) == len(rows) or len(doubtful) == len(openers) > 1:
        raise doubt
    warn(doubt.cause)  # one such phrase may well come first


def _has_label(text: str, first_cell: str) -> bool:
    if text.lstrip().startswith('"'):
        return False
    in_cell = _LABEL_IN_CELL.match(first_cell) or _PLAIN_LABEL.match(first_cell)
    return bool(_LABEL.match(text) or in_cell)


def _without_margins(blocks: list[list[Line]]) -> list[list[Line]]:
    """Drop the empty columns that a spreadsheet leaves on either side."""
    used = [i for line in Sheet(blocks).lines for i, cell in enumerate(line.cells) if cell]
    kept = slice(min(used, default=0), max(used, default=0) + 1)
    return [[line.with_cells(line.cells[kept]) for line in block] for block in blocks]
