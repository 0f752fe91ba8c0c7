"""What each row of a file says of its prize, and the one warning of what is left out.

`lines.py` finds the rows, `columns.py` gives each column its role, and `doubts.py` stops at an
amount that could be read in two ways. `games.py` reads the column of games.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bingoprob.bingo.prize_files.cells import NO_VALUE, limit_count, plain
from bingoprob.bingo.prize_files.columns import Columns, by_content, by_header, left_out_columns
from bingoprob.bingo.prize_files.doubts import refuse_doubtful_amounts
from bingoprob.bingo.prize_files.games import (
    doubts_of_games,
    doubts_of_pay_table,
    game_column,
    game_of,
)
from bingoprob.bingo.prize_files.lines import split_file
from bingoprob.bingo.prize_files.money import CENT, Money, Pricing, currency_of, split_money
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import read_count
from bingoprob.reading.tables import Line

# How .xlsx, .ods and .xls files begin, as bytes and under any decoding of them.
_WORKBOOK = re.compile(r"PK\x03\x04|[^ -~]{0,2}\x11[^ -~]{1,3}\x1a")
_SCALE = re.compile(r"%|000|percent|thousand|million|hundred|\bk\b")


class Entry(NamedTuple):
    """What one line says of its prize."""

    line: Line
    win: str  # "" if it names none
    amount: Exact
    within: int | None
    name: str | None
    game: str  # "" in a pay table


def read_entries(
    text: object, *, has_win: bool = False, by_game: bool = False
) -> tuple[list[Entry], str]:
    """The entries, and the warning or "".

    `has_win` says that a row need name no win, and `by_game` that each belongs to a game.
    """
    table = split_file(_checked_text(text), has_win, by_game)
    columns = by_header(table, table.header, has_win) if table.header else by_content(table)
    if by_game:
        columns["game"] = game_column(table, columns)
    refuse_doubtful_amounts(table, columns)
    left_out = [f"{line.where} ({short_repr(line.text.strip())})" for line in table.left_out]
    left_out += left_out_columns(table, columns)
    amounts = []
    for row in table.rows:
        with naming(row):
            amounts.append(_money(row, columns, has_win))
    pricing = Pricing.of(amounts, _heading_currency(table.header, columns) if table.header else "")
    entries = []
    game = ""
    for row, amount in zip(table.rows, amounts):
        with naming(row):
            value = pricing.value(amount)
            within = _within(row.cell(columns.get("calls")))
        name = row.cell(columns.get("name")).replace("\n", " ") or None
        if by_game:
            game = game_of(row, columns["game"], above=game)
        entries.append(Entry(row, row.cell(columns.get("win")), value, within, name, game))
    warnings = [f"left out of the prizes: {', '.join(left_out)}"] if left_out else []
    if by_game:
        offers = [(plain(entry.win), entry.within) for entry in entries]
        warnings += doubts_of_games(table.rows, [entry.game for entry in entries], offers)
    else:
        warnings += doubts_of_pay_table(table, columns)
    if pricing.currency == CENT:
        other = "any other money" if by_game else "the stake"
        warnings.append(f"every amount is in cents, so give {other} in cents too")
    return entries, "; ".join(warnings)


@contextmanager
def naming(line: Line) -> Iterator[None]:
    """Put the line's place before any error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{line.where}: {error.cause}", mends=error.mends) from None


def _checked_text(text: object) -> str:
    start = text[:8].decode("latin-1") if isinstance(text, bytes) else text
    if isinstance(start, str) and _WORKBOOK.match(start):
        raise InputError("this is a workbook, not text: save its sheet of prizes as CSV")
    if not isinstance(text, str):
        raise InputError(f"prizes are read from the text of a file, not {short_repr(text)}")
    return text


def _heading_currency(header: Line, columns: Columns) -> str:
    heading = header.cell(columns["amount"])
    if _SCALE.search(heading.lower()):
        raise header.error(f"{short_repr(heading)} scales the amounts: write what each prize pays")
    for word in re.findall(r"[^\W\d_]+\$?|[^\w\s]", heading):
        currency = currency_of(word)
        if currency not in (None, "credit"):  # that may head any amounts
            return str(currency)
    return ""


def _money(row: Line, columns: Columns, has_win: bool) -> Money:
    typed = short_repr(" ".join(row.filled))
    cell = row.cell(columns["amount"])
    if not cell:
        raise InputError(f"{typed} has no amount: add one, or put # before it")
    if not has_win and not row.cell(columns.get("win")):
        raise InputError(f"{typed} has no win: add one, or put # before it")
    if "%" in cell:
        raise InputError(f"the amount {short_repr(cell)} is a percentage: write what it pays")
    money = split_money(cell)
    if money is None:
        raise InputError(
            f"the amount {short_repr(cell)} is not a number: write it like 1000 or $2.50"
        )
    fraction = re.fullmatch(r"(\d{1,9}) ?/ ?(\d{1,9})", money.numeral)
    if fraction:  # 5/2 is an amount, but 100/50 is two
        numerator, denominator = map(int, fraction.groups())
        if numerator >= denominator and math.gcd(numerator, denominator) > 1:
            raise InputError(f"the amount {short_repr(cell)} could be two: give each its own row")
    currency = currency_of(row.cell(columns.get("currency")))
    if currency and not money.currency:
        return money._replace(currency=currency)
    return money


def _within(cell: str) -> int | None:
    if plain(cell) in NO_VALUE:
        return None
    count = limit_count(cell)
    if count is None:
        raise InputError(
            f"the calls {short_repr(cell)} are not a count: write the last call that wins, like 30"
        )
    return read_count(count, "calls")
