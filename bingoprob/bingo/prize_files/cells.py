"""What one cell of a file of prizes holds: an amount, a limit on the calls, or a win."""

import re

from bingoprob.bingo.patterns.pictures import looks_like_picture
from bingoprob.bingo.patterns.text import is_pattern
from bingoprob.bingo.prize_files.money import split_money
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.tables import Line

NO_VALUE = ("", "-", "n/a", "na", "nan", "<na>", "null", "none", "any", "no limit", "unlimited")
LONGEST_CELL = 200  # characters of a limit or a heading; it bounds the work of matching

_LIMIT = re.compile(
    r"\(?(?:'|≤ ?|<= ?|(?:within|by|in|up to|max\.?) )?(?:the )?(?:(?:call|ball|draw)s? )?"
    r"(?:1 ?(?:-|to|\.\.) ?)?(?P<count>\d[\d.,' e+]*?)(?:st|nd|rd|th)?"
    r"(?: ?(?:call|ball|draw|number)s?)?(?: or (?:fewer|less))?\)?"
)
# Release 0.3 knew no win by these names, so its files may have them as titles or prizes' names.
_WIN_OR_TITLE = re.compile(
    r"(?:regular|double) ?bingo|block of (?:9|nine)|inside square|small picture frame"
)
_SPELT_SUM = re.compile(r"(?i)\b(?:five|ten|twenty|fifty|hundred|thousand|million)\b")


def plain(cell: str) -> str:
    return " ".join(tidy(cell).lower().split())


def is_money(cell: str) -> bool:
    return split_money(cell) is not None


def is_priced(cell: str) -> bool:
    money = split_money(cell)
    return money is not None and bool(money.currency)


def is_figure(cell: str) -> bool:
    """A number that a title would not hold in a cell of its own, as it may a year or "13th"."""
    return is_number(cell) and not re.fullmatch(r"20(?!00)[0-4]\d\.?|\d+(?:st|nd|rd|th)", cell)


def limit_count(cell: str) -> str | None:
    """The count in a cell such as "30", "30th", "1-30" or "within 30 calls"."""
    match = _LIMIT.fullmatch(plain(cell)[:LONGEST_CELL])
    return match["count"] if match else None


def is_number(cell: str) -> bool:
    return is_money(cell) or limit_count(cell) is not None


def are_worded_limits(cells: list[str]) -> bool:
    """Whether words mark a column as calls, as in "within 30" or "30th". 1st and 2nd are ranks."""
    are_ranks = {"1st", "2nd", "3rd", "(1)"}.intersection(map(plain, cells))
    return not are_ranks and any(limit_count(cell) and not is_money(cell) for cell in cells)


def is_win(cell: str) -> bool:
    """1000, #1 and "X 100" could be pictures, but they are numbers, and a win with its amount."""
    if "\n" in cell:
        return is_pattern(cell)
    if is_money(cell.removeprefix("#")):
        return False
    if " " in cell and "/" not in cell and looks_like_picture(cell):
        return False
    return is_pattern(cell)


def may_be_title(cell: str) -> bool:
    return bool(_WIN_OR_TITLE.search(plain(cell).replace("-", " "))) and is_win(cell)


def is_only_a_win(cell: str) -> bool:
    return is_win(cell) and not may_be_title(cell)


def is_prize(line: Line, has_win: bool = False) -> bool:
    """Whether its cells alone show it. `has_win` says that a row need name no win."""
    if not any(map(is_money, line.filled)):
        return False
    if may_be_title(line.filled[0]) and not any(map(is_figure, line.filled)):
        return False  # "Regular bingo 2026"
    return any(map(is_win, line.filled)) or (has_win and all(map(is_number, line.filled)))


def holds_win_or_number(text: str) -> bool:
    """Whether text that is left out deserves a warning."""
    if any(map(str.isnumeric, text)) or _SPELT_SUM.search(text):
        return True
    words = [word for word in re.findall(r"[^\W_]+", text) if len(word) > 1 or word.isupper()]
    phrases = {" ".join(words[i : i + n]) for i in range(len(words)) for n in (1, 2, 3)}
    pictures = [part for part in re.split(r'[\s,;|:"]', text) if "/" in part]
    return any(map(is_win, [text, *pictures, *phrases]))
