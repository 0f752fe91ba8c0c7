"""Rows that only spaces split. Prose has spaces too, and so has a cell of several words."""

import re

from bingoprob.bingo.patterns.pattern import Pattern
from bingoprob.bingo.patterns.text import NUMBER_WORDS
from bingoprob.bingo.prize_files.cells import is_figure, is_money, is_number, is_priced, is_win
from bingoprob.bingo.prize_files.headings import is_header, is_known, is_remarks, role_of
from bingoprob.bingo.prize_files.money import MOST_LIKELY_CALLS
from bingoprob.errors import short_repr
from bingoprob.reading.tables import GAP, Line, aligned

BULLETS = "•◦▪‣"
ORNAMENTS = ("-", "–", "—", "*", "·", "●")  # each may also stand for an empty cell

_LONGEST_ROW = 40  # words; a longer line is prose
_LONGEST_NUMBER = 6  # words, as in "within the 30 calls or fewer"
# A leader leads from a win to its amount. The colon of 7:30 is none.
_LEADER = re.compile(
    r"(?<!\d):|:(?!\d)|[-=]>|[=→…]|(?<!\S)\.{3,}(?!\S)|(?<=[a-z])(?:\.{3,}|-(?=[$£€]))"
)
_TITLE_WORDS = {"and", "&", "by", "for", "of", "per", "the", "with", "jackpot"}
_DATE_OR_TELEPHONE = re.compile(r"\d[:,] | 0\d|\d-\d+-\d")
_ADVICE = "split the cells by commas or tabs"


def with_phrases(line: Line) -> Line:
    """The words joined into cells, so that "four corners: 2,50 € within 30" has three."""
    words = [part.lstrip(BULLETS) for word in line.filled for part in _LEADER.split(word)]
    words = [word for word in words if word]
    if len(words) > _LONGEST_ROW:
        return line.with_cells([" ".join(words)])
    cells = []
    while words:
        length = _phrase_length(words)
        cells.append(" ".join(words[:length]))
        words = words[length:]
    is_title = _TITLE_WORDS.intersection(map(str.lower, cells)) or ", " in line.text
    may_be_header = {"win", "calls", "name"}.intersection(map(role_of, cells)) and not is_title
    if is_header(line.with_cells(cells)) and not may_be_header:
        cells = [" ".join(cells)]  # a title, such as "Patterns and prizes"
    return line.with_cells(cells)


def _phrase_length(words: list[str]) -> int:
    for length in range(len(words), 1, -1):
        phrase = " ".join(words[:length])
        first, last = words[0], words[length - 1]
        if (first in ORNAMENTS or last in ORNAMENTS) and "/" not in phrase:
            continue
        numerals = sum(bool(re.search(r"\d", word)) for word in words[:length])
        if numerals == 1 and length <= _LONGEST_NUMBER and is_number(phrase):
            return length
        is_two_headings = role_of(first) in ("win", "calls") and role_of(last) == "amount"
        if is_win(phrase) or (role_of(phrase) and not is_two_headings):
            return length
    return 1


def without_ornaments(line: Line) -> Line:
    return line.with_cells([cell for cell in line.filled if cell not in ORNAMENTS])


def without_spare_ornaments(rows: list[Line], header: Line | None) -> list[Line]:
    """A dash is an empty cell only where the header, or a row with no dash, has room for it."""
    models = [header] if header else [row for row in rows if row == without_ornaments(row)]
    width = max((len(model.cells) for model in models), default=0)
    return [without_ornaments(row) if len(row.cells) > width else row for row in rows]


def is_laid_out_like(line: Line, model: Line, has_win: bool) -> bool:
    """Whether a line that is no prize splits as this prize or header does."""
    cells = without_ornaments(line).cells
    sums = list(filter(_is_sum, cells))
    leader = leader_of(line)
    if leader and leader == leader_of(model):
        return any(map(is_win, cells[:1])) or _is_sum(line.text.rpartition(leader)[2].strip())
    if is_header(model) and any(is_win(cell) and cell[0].isdigit() for cell in cells):
        return True  # "50 blackout" may be two cells
    if len(cells) != len(without_ornaments(model).cells):
        return False
    roles = list(map(role_of, model.cells))
    if has_win and is_header(model) and "win" not in roles:  # the first number must show it
        values = [cell for cell, role in zip(cells, roles) if role in ("amount", "prize", "calls")]
        return any(map(is_figure, values[:1])) and not _DATE_OR_TELEPHONE.search(line.text)
    # One bare number may be a title's, as in "Game 2".
    return is_number(cells[-1]) and (len(sums) > 1 or any(map(is_priced, sums)))


def _is_sum(cell: str) -> bool:
    """Unlike a date, a year or a telephone number."""
    is_short = re.fullmatch(r"(?!0\d)\d{1,4}(?:[.,]\d+)?", cell)
    return is_priced(cell) or bool(is_short and is_figure(cell))


def leader_of(line: Line) -> str:
    match = _LEADER.search(line.text) or re.search(r"(?<=\w )[-–—](?= )", line.text)
    return match[0][0] if match else ""


def fitted(row: Line, header: Line, separator: str) -> Line:
    """The row with its cells under their headings, since spaces show no empty cell."""
    roles = [role_of(heading) for heading in header.cells]
    if separator == GAP:
        row = aligned(row, header)
    elif "win" in roles[1:]:
        before = roles.index("win") - 1
        number, _, win = row.cell(before).partition(" ")
        if is_money(number) and is_win(win):
            row = row.with_cells([*row.cells[:before], number, win, *row.cells[before + 1 :]])
    missing = roles[len(row.cells) :]
    if separator != GAP and (len(row.cells) > len(roles) or missing not in ([], ["calls"])):
        raise row.error(f"its words do not match the header's columns: {_ADVICE}")
    for heading, role, cell in zip(header.cells, roles, row.cells):
        is_for_text = role == "name" or is_remarks(heading)
        is_unknown = heading and not is_known(heading)
        may_be_shifted = (is_for_text and missing) or (is_unknown and any(missing))
        if is_figure(cell) and (may_be_shifted or (is_for_text and separator != GAP)):
            raise row.error(f"{short_repr(cell)} would fall under {short_repr(heading)}: {_ADVICE}")
    return row


def refuse_split_numbers(row: Line, amount: int) -> None:
    """1 500 may be one amount. In "Lucky 7 line", 7 may end a name, unlike the 2 of "2 lines"."""
    pair = " ".join(row.cells[amount : amount + 2])
    match = re.fullmatch(r"\D*[1-9]\d{0,2} (\d{3})(?:[.,]\d+)?\D*", pair)
    if match and (match[1].startswith("0") or int(match[1]) > MOST_LIKELY_CALLS):
        raise row.error(f"{pair} looks like one number: drop its space, or split by commas")
    for column, win in enumerate(row.filled):
        count, _, rest = win.partition(" ")
        is_count = count.isdecimal() or (column > 0 and count.lower() in NUMBER_WORDS.split())
        is_plural = rest.lower().endswith("s") and is_win(rest[:-1])
        may_count = is_count and is_win(win) and is_win(rest)
        if may_count and not is_plural and Pattern(win) != Pattern(rest):
            raise row.error(
                f"in {short_repr(win)}, {count} may count the wins, or end a name, or the rows "
                f"may be numbered: {_ADVICE}"
            )
