"""Cards that are typed a column on each line, from `B: 3, 7, 11, 1, 14` to `O: ...`."""

import re
from itertools import takewhile
from statistics import mode
from typing import NamedTuple

from bingoprob.bingo.cards.cells import LETTERS, Sheet, is_cell, is_number, is_word
from bingoprob.bingo.cards.table import is_name_heading, is_summary
from bingoprob.errors import short_repr
from bingoprob.reading.tables import Line, is_numbering

# A letter by itself, after any name or bullet; perhaps its range; a mark; and then the cells.
_COLUMN = re.compile(
    rf"""(?ix)
    (?P<name>(?:.{{0,60}}?[\W_])??) (?<!\w['’]) (?P<letter>[{LETTERS}]) (?![^\W\d_])
    (?:[ -]col(?:umn)?)? (?:\*\*|__|["'\])])? (?:\ *\(\d+\ ?(?:-|to)\ ?\d+\))? \ *
    (?:[-=]>|[:=→>.]\**|-+(?!\ +-))? \ *[,;|\t]?
    (?P<cells>.*)"""
)
_MARKS = r"[,;|\t]"
_FEWEST_IN_A_COLUMN = 2  # numbers
_MOST_IN_A_COLUMN = 10  # a longer first line is of calls
_MOST_IN_A_TITLE = 3  # numbers, as in a date


class _Column(NamedTuple):
    letter: str
    line: Line


def lettered_columns(texts: list[str]) -> Sheet | None:
    """A block of rows for each five lines that have the letters of BINGO, if the text has such."""
    typed = {f"line {n}": text for n, text in enumerate(texts, 1) if text.strip(" ,;|\t")}
    found = {where: _column(where, text) for where, text in typed.items()}
    if not _spell_bingo(list(found.values())):
        return None
    columns = [column for column in found.values() if column]
    others = [Line(where, _cells(text), text) for where, text in typed.items() if not found[where]]
    above = list(takewhile(lambda column: column is None, found.values()))
    opens_with_calls = bool(above) and len(others[0].filled) > _MOST_IN_A_COLUMN
    for line in others[1:] if opens_with_calls else others:
        if _holds_balls(line):
            raise line.error(f"{short_repr(line.text)} is unlike the lines that hold a column each")
    headings = others[len(above) - 1].cells if above else []
    cards = [columns[i : i + len(LETTERS)] for i in range(0, len(columns), len(LETTERS))]
    return Sheet([_rows(card, headings) for card in cards], firm=True)


def _spell_bingo(lines: list[_Column | None]) -> bool:
    """Whether five lines running have the letters, unlike cards that are named A, B, C and so on.

    With one line lost or mislabelled, the rest are still columns and must not pass for rows.
    """
    for start in range(len(lines)):
        letters = {line.letter for line in lines[start : start + len(LETTERS)] if line}
        if len(letters) >= len(LETTERS) - 1:
            return True
    return False


def _column(where: str, text: str) -> _Column | None:
    match = _COLUMN.match(text)
    if match is None or len(re.findall(r"\d+", match["name"])) > 1:
        return None
    letter = match["letter"].upper()
    # Each ball may repeat the letter. A row has balls of other letters.
    cells = [re.sub(rf"(?i)^{letter}[ -]?(?=\d)", "", cell) for cell in _cells(match["cells"])]
    numbers = [cell for cell in cells if is_number(cell)]
    if len(numbers) < _FEWEST_IN_A_COLUMN or is_word(cells[0]):
        return None
    if re.search(r"\w", match["name"]) and len(numbers) <= _MOST_IN_A_TITLE:
        return None  # such as "Hall B, 12 March 2026"
    if text[match.end("letter") :][:1].isdecimal() and any(n[0].isalpha() for n in numbers):
        return None
    return _Column(letter, Line(where, cells, text))


def _cells(text: str) -> list[str]:
    """The entries of a list, however it is bracketed and split."""
    text = re.sub(r"(?i)free[ -]space", "free", text)
    text = re.sub(r"(?i),? (?:and|&) (?=\d)", " ", text)
    text = re.sub(r"""["'\[\]{}]|^ *\(|(?<=\d)\)\.? *$""", "", text)
    text = re.sub(r"(?<=\d)\.(?!\d)", "", text)  # a full stop
    if ";" in text:  # then a comma may be a decimal one
        text = re.sub(r"(?<=\d),0\b", "", text)
    if not re.search(_MARKS, text):
        text = re.sub(r"(?<=\d)[-/](?=\w)|(?<=\w)[-/](?=\d)| / ", " ", text)
        if text.count(" - ") > 2:  # more than a column has blanks
            text = text.replace(" - ", " ")
    cells: list[str] = []
    for part in re.split(_MARKS, text):
        if re.search(r"\d", part) and not is_number(part.strip()):
            cells += part.split()
        else:
            cells.append(part.strip())
    return cells


def _holds_balls(line: Line) -> bool:
    numbers = [cell for cell in line.cells if is_number(cell)]
    if is_summary(line) or is_numbering([re.sub(r"\D", "", cell) for cell in numbers]):
        return False
    return len(numbers) > max(_MOST_IN_A_TITLE, len(line.filled) // 2)


def _rows(card: list[_Column], headings: list[str]) -> list[Line]:
    by_letter = dict(card)
    lacking = [letter for letter in LETTERS if letter not in by_letter]
    if lacking:
        raise card[0].line.error(
            f"the card that starts here has no line of numbers for its column {lacking[0]}"
        )
    lines = [by_letter[letter] for letter in LETTERS]
    columns = [_balls(line, headings) for line in lines]
    height = mode(map(len, columns))
    middle = columns[len(LETTERS) // 2]
    is_even = all(len(column) == height for column in columns if column is not middle)
    if is_even and height % 2 == 1 and len(middle) == height - 1 and all(map(_is_ball, middle)):
        middle.insert(height // 2, "")
    for letter, line, column in zip(LETTERS, lines, columns):
        if len(column) < height <= len(line.cells) and not any(line.cells[len(column) : height]):
            column += line.cells[len(column) : height]  # its last cells are marked as empty
        if len(column) != height:
            raise line.error(
                f"column {letter} has {len(column)} cells, but the others have {height}: give "
                "them all, and mark a free one with *"
            )
        for cell in column:
            if not is_cell(cell) and not is_word(cell):
                raise line.error(f"column {letter} holds {short_repr(cell)}, which is not a number")
    # A row lies across all five lines, so its place is theirs.
    where = f"lines {card[0].line.where.split()[-1]} to {card[-1].line.where.split()[-1]}"
    return [Line(where, list(row)) for row in zip(*columns)]


def _is_ball(cell: str) -> bool:
    return bool(re.search(r"[^\D0]", cell))


def _balls(line: Line, headings: list[str]) -> list[str]:
    """A column's cells, without a card's id, a remark after them, or an empty margin."""
    cells = line.cells
    if len(headings) == len(cells) + 1:
        cells = [cell for cell, name in zip(cells, headings[1:]) if not is_name_heading(name)]
    # A word ends the cells, unless it has as many balls after it as before: then it is the centre.
    kept = list(takewhile(lambda cell: not is_word(cell), cells))
    after = list(takewhile(is_number, cells[len(kept) + 1 :]))
    if after and (len(after) == len(kept) or len(kept) < len(LETTERS)):
        kept = cells[: len(kept) + 1 + len(after)]
    while kept and not kept[-1]:
        kept.pop()
    return kept
