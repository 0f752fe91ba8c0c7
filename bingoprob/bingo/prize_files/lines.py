"""Which lines of a file are rows: those, from the header on, that split as the prizes do."""

import re
from functools import partial
from itertools import filterfalse, zip_longest
from typing import NamedTuple

from bingoprob.bingo.patterns.text import is_pattern
from bingoprob.bingo.prize_files import spaces
from bingoprob.bingo.prize_files.cells import (
    holds_win_or_number,
    is_figure,
    is_money,
    is_number,
    is_prize,
    is_win,
    may_be_title,
)
from bingoprob.bingo.prize_files.headings import ADD_HEADER, is_game, is_header, is_known, role_of
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.reading.tables import GAP, MARKS, SPACE, Line, is_numbering, split_table

NAME_THE_WIN = Mend("if every prize is for one win, name it with {}", "win")

_SEPARATORS = (*MARKS, GAP, SPACE)
_COMMENT = re.compile(r"//|#(?!\d|$| \d+$|N/A$|[A-Z]+[!?]$)")  # not #1, nor a spreadsheet's error
_BULLET = re.compile(rf"[{spaces.BULLETS}] *|[{''.join(spaces.ORNAMENTS)}] +")
_SETS_A_UNIT = re.compile(r"(?i)\bin (?:thousands|millions)\b(?! of (?!dollars|euros|pounds))")
_TOTAL_WORDS = "total totals subtotal sum totale totaal summe gesamt"
_WORDS_BESIDE_TOTAL = (
    "grand sub overall all the of in prize prizes pay pays paid payout payouts out amount amounts "
    "money cash pool fund value winnings credits coins points row rows usd eur gbp "
    "game games night session"
)
_SURE = 4  # the rating of a header, or a prize
_POSSIBLE = 1  # and that of cells of which one is an amount


class PrizeTable(NamedTuple):
    header: Line | None
    rows: list[Line]  # without the totals
    separator: str
    left_out: list[Line]  # those that the warning names

    def heading(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]


def split_file(text: str, has_win: bool, by_game: bool) -> PrizeTable:
    texts = re.split(r"\r\n?|\n", text.replace("\ufeff", "").rstrip("\x1a"))
    rating = partial(_rating, has_win=has_win)
    separator, lines = split_table(texts, rating, _SEPARATORS, keeps_breaks=is_pattern)
    lines = [_tidied(line, separator) for line in lines]
    lines = [line for line in lines if "".join(line.cells).strip("-=:+ ")]
    header = _find_header(lines, has_win)
    if header is None and len(lines) > 1 and _numbers_columns(lines[0], lines[1]):
        del lines[0]
    if header and by_game:
        lines = _with_games_moved_down(lines, header)
    rows, left_out = _rows_and_others(lines, header, separator, has_win)
    if not rows:
        raise InputError(f"no prizes are found: write rows such as line,5,30, or {ADD_HEADER}")
    if header is None and not is_prize(rows[0], has_win):  # that row sets the columns
        raise InputError(
            f"{rows[0].where}: {short_repr(rows[0].text)} is not a prize or a known header: give "
            f"it a known win and an amount, put # before it, or {ADD_HEADER}",
            mends=[NAME_THE_WIN] if all(map(is_number, rows[0].filled)) else [],
        )
    if header and separator != "," and _has_bare_index(rows, header):
        header = header.with_cells(["", *header.cells])
    if separator == SPACE:
        rows = spaces.without_spare_ornaments(rows, header)
    if header is not None and separator in (GAP, SPACE):
        rows = [spaces.fitted(row, header, separator) for row in rows]
    return PrizeTable(header, rows, separator, left_out)


def _with_games_moved_down(lines: list[Line], header: Line) -> list[Line]:
    """A game's name may stand alone in its column, on the line above its first prize."""
    columns = [i for i, heading in enumerate(header.cells) if is_game(heading)]
    moved = lines[:1]
    for line in lines[1:]:
        above = moved[-1]
        is_name = len(above.filled) == sum(bool(above.cell(i)) for i in columns)
        lacks_game = is_prize(line) and not any(map(line.cell, columns))
        if is_name and lacks_game and not _is_comment(above):
            cells = [a or b for a, b in zip_longest(moved.pop().cells, line.cells, fillvalue="")]
            line = line.with_cells(cells)
        moved.append(line)
    return moved


def _rows_and_others(
    lines: list[Line], header: Line | None, separator: str, has_win: bool
) -> tuple[list[Line], list[Line]]:
    prizes = [line for line in lines if is_prize(line, has_win) and not _is_comment(line)]
    # Under single spaces, a line is held against the header and a prize of each width.
    models = [*{len(prize.cells): prize for prize in prizes}.values(), *filter(None, [header])]
    rows: list[Line] = []
    left_out = []
    has_begun = header is None
    for line in lines:
        if header and (line.where == header.where or _is_header_again(line, header)):
            has_begun = True
        elif _is_comment(line):
            if has_begun and _hides_a_row(line, header, separator, has_win):
                left_out.append(line)
        elif _is_total(line, separator):
            continue
        elif _is_title(line, header, separator, is_first=not rows):
            left_out.append(line)
        elif has_begun and _is_row(line, header, separator, models, has_win):
            _check_row(line)
            rows.append(line)
        else:
            _check_left_out(line, header)
            is_like_a_row = has_begun and prizes and _is_punctuated_like(line, prizes[0])
            if is_like_a_row or holds_win_or_number(line.text):
                left_out.append(line)
    return rows, left_out


def _is_title(line: Line, header: Line | None, separator: str, is_first: bool) -> bool:
    """Such as "Regular bingo": alone, in prose, or above the prizes with no amount."""
    first, *rest = spaces.without_ornaments(line).cells or [""]
    if not may_be_title(first) or any(map(is_win, rest)):
        return False
    if not rest:
        return True
    if separator == SPACE and not is_number(rest[0]) and not spaces.leader_of(line):
        return header is None or role_of(header.cell(1)) in ("amount", "prize", "calls")
    return is_first and header is None and not any(map(is_figure, rest))


def _is_row(
    line: Line, header: Line | None, separator: str, models: list[Line], has_win: bool
) -> bool:
    if is_prize(line, has_win) or is_header(line):
        return True
    if separator == SPACE:
        return any(spaces.is_laid_out_like(line, model, has_win) for model in models)
    if line.open_quote:
        return separator in line.text and holds_win_or_number(line.text)
    has_value = any(is_win(cell) or is_figure(cell) for cell in line.filled)
    if len(line.filled) == 1:  # a spreadsheet pads a heading with empty cells
        return len(line.cells) > 1 and has_value
    if header is None and len(line.filled) > 2:  # it may be a header in words that we do not know
        return True
    # In a sentence, a space follows each comma, and some cell has several words.
    is_sentence = not re.search(r",[^ ]", line.text.rstrip(", ")) and " " in "".join(line.cells)
    return has_value or separator != "," or not is_sentence


def _is_punctuated_like(line: Line, prize: Line) -> bool:
    """Below "Line: $5", nothing tells "Note: no smoking" from "Mystery: hamper"."""
    if ", " in prize.text and ", " in line.text:
        return len(line.filled) == len(prize.filled)
    return spaces.leader_of(line) == spaces.leader_of(prize) != ""


def _is_comment(line: Line) -> bool:
    first = line.filled[0]
    # A picture may be drawn with #, but "#X" is the win X, put out of use.
    if not _COMMENT.match(first) or (is_win(first) and first.lstrip("#/ ").upper() != "X"):
        return False
    is_quoted_name = line.text.lstrip().startswith('"') and is_prize(line)
    return not is_quoted_name


def _hides_a_row(comment: Line, header: Line | None, separator: str, has_win: bool) -> bool:
    """Its # may be meant as part of a name, as in #jackpot,blackout,1000."""
    if header is None:
        return separator != SPACE and is_prize(comment.with_cells(comment.filled[1:]))
    line = _split_again(comment, separator)
    if len(line.filled) > len(header.cells) or _is_total(line, separator):
        return False
    is_full = separator != SPACE and len(line.filled) >= len(header.filled)
    has_value = any(is_win(cell) or is_money(cell) for cell in line.filled)
    return is_prize(line, has_win) or (is_full and has_value)


def _is_total(line: Line, separator: str) -> bool:
    """Whether a label says so: "Total prizes" does, but "total blackout" is an unknown win."""
    if any(map(is_win, line.filled)):
        return False
    for label in [line.text] if separator == SPACE else line.filled:
        words = set(re.findall(r"[^\W\d_]+", label.lower().partition(" for ")[0]))
        if words == {"any", "prize"}:  # as the sheet of a pay table ends
            return True
        telling = words - set(_WORDS_BESIDE_TOTAL.split())
        if telling and telling <= set(_TOTAL_WORDS.split()):
            return True
    return False


def _check_row(row: Line) -> None:
    if row.open_quote:
        raise row.error(
            f"{short_repr(row.text)} opens a quote: close it on this line, or remove it"
        )
    if _is_only_headings(row):
        raise row.error("this header is unlike the one above it: keep one, at the top")


def _check_left_out(line: Line, header: Line | None) -> None:
    """Stop at a line without which the rows would be misread."""
    if _SETS_A_UNIT.search(line.text):
        raise line.error(
            f"{short_repr(line.text)} scales the amounts: write what each pays, and remove it"
        )
    marks = [mark for mark in _SEPARATORS if mark in line.text]
    if header is None and any(_is_sure_header(_split_again(line, mark), mark) for mark in marks):
        raise line.error("the header is split unlike the rows: use one separator throughout")


def _find_header(lines: list[Line], has_win: bool) -> Line | None:
    """The first, or the last of several with no prize between. If none, a comment may serve."""
    header = None
    for line in filterfalse(_is_comment, lines):
        if is_header(line):
            header = line
        elif header is not None and is_prize(line, has_win):
            break
    return header or _commented_header(lines, has_win)


def _commented_header(lines: list[Line], has_win: bool) -> Line | None:
    """It may be split unlike the rows, if it heads each cell, and "win" stands over the win."""
    prizes = [line for line in filterfalse(_is_comment, lines) if is_prize(line, has_win)]
    above = lines[: lines.index(prizes[0])] if prizes else []
    for comment in filter(_is_comment, reversed(above)):
        wins = list(map(is_win, prizes[0].cells))
        if _is_only_headings(comment):
            return comment if len(comment.cells) >= len(wins) else None
        for again in (_split_again(comment, separator) for separator in _SEPARATORS):
            roles = list(map(role_of, again.cells))
            if all(roles) and [role == "win" for role in roles] == wins:
                return again
    return None


def _is_sure_header(line: Line, separator: str) -> bool:
    """Spaces split a title such as "Win big prizes" too, which has other words and no calls."""
    if separator != SPACE or "calls" in map(role_of, line.filled):
        return is_header(line)
    return is_header(line) and all(map(is_known, line.filled))


def _is_only_headings(line: Line) -> bool:
    return is_header(line) and not any(map(is_number, line.filled))


def _is_header_again(line: Line, header: Line) -> bool:
    return " ".join(line.cells).lower().split() == " ".join(header.cells).lower().split()


def _numbers_columns(line: Line, below: Line) -> bool:
    """A data frame with no headings has 0, 1, 2... over its columns."""
    return line.filled[:2] == ["0", "1"] and is_numbering(line.filled) and is_prize(below)


def _has_bare_index(rows: list[Line], header: Line) -> bool:
    """A printed data frame has no heading over its index. A comma may only split a number."""
    is_short = all(len(row.cells) == len(header.cells) + 1 for row in rows)
    return is_short and is_numbering([row.cells[0] for row in rows])


def _rating(line: Line, separator: str, has_win: bool) -> int:
    """How well a separator reads a line."""
    line = _tidied(line, separator)
    if len(line.filled) < 2 or _is_comment(line):
        return 0
    if separator in (GAP, SPACE) and any(cell.endswith((",", ";")) for cell in line.filled):
        return 0
    if _is_sure_header(line, separator):
        return _SURE
    if separator == SPACE:  # any prose has spaces, so each cell must be of use
        line = spaces.without_ornaments(line)
        is_plain = all(is_number(cell) or is_win(cell) for cell in line.cells)
        return _SURE if is_plain and is_prize(line, has_win) else 0
    if separator == GAP and any(re.fullmatch(r".*\d \d\d?", cell) for cell in line.filled):
        return 0  # a single space sets two of its numbers apart
    if is_prize(line, has_win):
        return _SURE
    return _POSSIBLE if any(map(is_money, line.filled)) else 0


def _tidied(line: Line, separator: str) -> Line:
    """With words joined into cells, and no bullet before its win."""
    if separator == SPACE:
        return spaces.with_phrases(line)
    first = line.cell(0)
    bullet = _BULLET.match(first)
    if bullet and "/" not in first and is_win(first[bullet.end() :]):
        return line.with_cells([first[bullet.end() :], *line.cells[1:]])
    return line


def _split_again(line: Line, separator: str) -> Line:
    """Without the mark of a comment."""
    text = " ".join(line.text.split("\n")).lstrip("#/ ")
    separator, [again] = split_table([text], separators=[separator])
    return _tidied(again._replace(where=line.where), separator)
