"""Amounts that a row would give wrongly: one number split in two, or one taken for a name."""

import re

from bingoprob.bingo.prize_files.cells import NO_VALUE, is_money, is_priced, plain
from bingoprob.bingo.prize_files.columns import QUOTE_COMMAS, Columns
from bingoprob.bingo.prize_files.headings import ADD_HEADER, is_remarks
from bingoprob.bingo.prize_files.lines import PrizeTable
from bingoprob.bingo.prize_files.money import MOST_LIKELY_CALLS, currency_of, split_money
from bingoprob.bingo.prize_files.spaces import refuse_split_numbers
from bingoprob.errors import short_repr
from bingoprob.reading.tables import SPACE, Line

_WITH_ONE_COMMA = re.compile(r"\d{1,3},\d{3}(?:\.\d+)?|\d+(?:[. ]\d{3})*,\d\d?")
_LIKE_AN_AMOUNT = re.compile(
    r"(?:[^\w#]*|(?:about|approx|ca|from|up to|min|max)\W+)\d+(?!\d|st\b|nd\b|rd\b|th\b|.ball .)"
    r"|(?:r|rm|rp|ksh) ?\d|[a-z]{1,3} ?\d*[05]0\b|[a-z]+ \d+00$"  # in an unknown currency
)
_LIKE_A_LIMIT = re.compile(
    r"\b(?:call(?:s|ed)?|balls|ball(?! [a-z])|draw[ns]?|within)\b|\d ?(?:calls|balls|numbers|nos)\b"
    r"|\b(?:under|before|by|in|than|max|maximum|limit)\W+\d"
)


def refuse_doubtful_amounts(table: PrizeTable, columns: Columns) -> None:
    for row in table.rows:
        if table.separator == "," and (number := _split_by_comma(table, row, columns)):
            raise row.error(
                f"{number} looks like one number: {QUOTE_COMMAS}, or put a space after a comma "
                "between two cells"
            )
        if table.separator == SPACE:
            refuse_split_numbers(row, columns["amount"])
    if table.header is None and "name" in columns:
        _refuse_numbers_as_names(table, columns)
    # Where rows need name no win, a total with no label would pass for one more prize.
    *others, last = table.rows
    amount = last.cell(columns["amount"])
    if others and last.filled == [amount] and all(len(row.filled) > 1 for row in others):
        raise last.error(f"{short_repr(amount)} has no win or calls: add them, or label it Total")


def _split_by_comma(table: PrizeTable, row: Line, columns: Columns) -> str:
    """An unquoted $1,500 or 12,50 € whose comma may have been taken for a separator, or ""."""
    amount = columns["amount"]
    joined = _joined(row, amount)
    if joined and _is_doubtful_after(table, row, columns):
        return joined
    if table.header is not None:
        return ""
    if all(_is_and_a_half(_joined(other, amount)) for other in table.rows):
        return joined
    if columns.get("calls") == amount - 1 and _joined(row, amount - 1):
        # The currency alone says which is the amount, and it would also end one number.
        both = [other for other in table.rows if other.cell(amount - 1) and other.cell(amount)]
        places = {len(re.sub(r"\D", "", other.cell(amount))) for other in both}
        if all(_joined(other, amount - 1) for other in both) and places in ({2}, {3}):
            return _joined(row, amount - 1)
    return ""


def _is_and_a_half(text: str) -> bool:
    """€2,50 is as likely as a small prize by call 50."""
    money = split_money(text)
    return bool(money and money.may_have_decimal_comma and re.fullmatch(r"\d\d?,50", money.numeral))


def _joined(row: Line, column: int) -> str:
    """A cell and the next as they were typed, if together they are an amount; otherwise ""."""
    right = row.cell(column + 1)
    if re.match(r"\d{3} ", right) and not is_money(right):  # as in "$1,500 guaranteed"
        right = right[:3]
    text = f"{row.cell(column)},{right}"
    money = split_money(text) if text in row.text and right not in NO_VALUE else None
    return text if money and _WITH_ONE_COMMA.fullmatch(money.numeral) else ""


def _is_doubtful_after(table: PrizeTable, row: Line, columns: Columns) -> bool:
    """Whether the cell after the amount is more likely the rest of it than what its column says."""
    after = columns["amount"] + 1
    cell = row.cell(after)
    for_text = [columns.get(role) for role in ("win", "name", "currency")]
    for_text += [i for i in (after, after + 1) if is_remarks(table.heading(i))]
    is_too_long = table.header and len(row.cells) > len(table.header.cells)
    if is_too_long and any(len(other.cells) < len(row.cells) for other in table.rows):
        return True
    if after != columns.get("calls"):
        others = table.column(after)
        if table.header and {len(other.cells) for other in table.rows} == {len(table.header.cells)}:
            others = list(filter(None, others))  # a spreadsheet saves an empty cell too
        has_numbers = all(re.search(r"\d", other) for other in others)
        return after in for_text or cell.startswith("00") or is_priced(cell) or not has_numbers
    if not cell.isdecimal() or cell.startswith("0"):
        return cell != "0" and not re.fullmatch(r"\d\d?\.0+", cell)
    if after + 1 in for_text and row.cell(after + 1).isdecimal():
        return True  # the true calls were pushed into the next column
    return len(cell) == 3 and (is_priced(row.cell(after - 1)) or int(cell) > MOST_LIKELY_CALLS)


def _refuse_numbers_as_names(table: PrizeTable, columns: Columns) -> None:
    """With no header, a name may be an amount or a limit in a form that we do not know."""
    are_numbered = all(re.search(r"\d", name) for name in table.column(columns["name"]) if name)
    for row in table.rows:
        name = row.cell(columns["name"])
        amount = row.cell(columns["amount"])
        digits = re.findall(r"\d+", name)
        if not digits or plain(row.cell(columns.get("calls"))) not in NO_VALUE:
            continue
        repeats_amount = digits == re.findall(r"\d+", amount)  # "$500 special"
        # Before a price the name is no amount; after one, it may still be the calls.
        has_room = not is_priced(amount) or columns["name"] > columns["amount"]
        has_sign = any(map(currency_of, re.findall(r"[^\w\s]", name)))
        is_like_amount = has_sign or _LIKE_AN_AMOUNT.match(plain(name))
        is_figure = are_numbered and has_room and is_like_amount and not repeats_amount
        is_limit = _LIKE_A_LIMIT.search(plain(name)) and "last" not in plain(name)  # "last won by"
        if is_figure or is_limit:
            raise row.error(f"it is not clear what {short_repr(name)} is: {ADD_HEADER}")
