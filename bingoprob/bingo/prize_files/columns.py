"""Which column has which role, by its heading or else by what it holds."""

import re

from bingoprob.bingo.prize_files.cells import (
    NO_VALUE,
    are_worded_limits,
    holds_win_or_number,
    is_figure,
    is_money,
    is_only_a_win,
    is_priced,
    is_win,
    plain,
)
from bingoprob.bingo.prize_files.headings import (
    ADD_HEADER,
    is_game,
    is_remarks,
    needs_no_role,
    rank_of,
    role_of,
)
from bingoprob.bingo.prize_files.lines import NAME_THE_WIN, PrizeTable
from bingoprob.errors import InputError, short_repr
from bingoprob.reading.tables import SPACE, Line, is_numbering

QUOTE_COMMAS = "quote a number with a comma"

Columns = dict[str, int]  # the column that has each role


def by_header(table: PrizeTable, header: Line, has_win: bool) -> Columns:
    width = max(i for i, cell in enumerate(header.cells) if cell) + 1
    for row in table.rows:
        if any(row.cells[width:]):
            raise row.error(f"it has more cells than the header: {QUOTE_COMMAS}, or add a heading")
    headings = [_as_meant(table, i) for i in range(width)]
    ranks = list(map(rank_of, headings))
    columns: Columns = {}
    for rank, i in sorted((rank, i) for i, rank in enumerate(ranks) if rank is not None):
        role = str(role_of(headings[i]))
        if columns.setdefault(role, i) == i and ranks.count(rank) > 1:
            raise header.error(f"two columns give the {role}: remove or rename one")
    if "win" not in columns:
        _find_wins(table, header, columns, has_win)
    if "prize" in columns:
        _settle_prize_column(table, header, columns)
    if "amount" not in columns:
        raise header.error('the header has no column "amount": give that heading to what is paid')
    return columns


def _as_meant(table: PrizeTable, column: int) -> str:
    """Over numbers, "Units" heads no currency, and "Win" heads what a win is worth."""
    heading = table.heading(column)
    # A picture may be drawn in 0 and 1.
    are_sums = [is_money(cell) and not re.search(r"[/\n]", cell) for cell in table.column(column)]
    if role_of(heading) == "currency" and any(are_sums):
        return ""
    if plain(heading) in ("win", "wins") and all(are_sums):
        return "worth"
    return heading


def _find_wins(table: PrizeTable, header: Line, columns: Columns, has_win: bool) -> None:
    """With no heading for them, the wins are in the column that holds some."""

    def names_games(column: int) -> bool:
        """Such a column is tried last: one game among others may be called "Coverall"."""
        names = filter(None, table.column(column))
        return is_game(header.cell(column)) and not all(map(is_win, names))

    in_turn = sorted(range(len(header.cells)), key=names_games)
    for is_sought in [is_only_a_win] if has_win else [is_only_a_win, is_win]:
        for i in in_turn:
            heading = header.cell(i)
            role = role_of(heading)
            may_hold_wins = role in (None, "prize", "name") and not is_remarks(heading)
            if may_hold_wins and any(map(is_sought, table.column(i))):
                if role is not None:
                    del columns[role]
                columns["win"] = i
                return
    if not has_win:
        raise InputError(
            f'{header.where}: the header has no column "win", and no column holds a known one',
            mends=[NAME_THE_WIN],
        )


def _settle_prize_column(table: PrizeTable, header: Line, columns: Columns) -> None:
    """It gives the amounts if it holds sums or no other column does, and otherwise the names."""
    column = columns.pop("prize")
    are_sums = all(map(is_money, table.column(column)))
    has_amounts = rank_of("amount") in map(rank_of, header.cells)
    if _numbers_prizes(table, column) and (has_amounts or column < columns.get("win", 1)):
        are_sums = False
    if are_sums and has_amounts:
        raise header.error("two columns could give the amount: remove or rename one")
    if are_sums or "amount" not in columns:
        columns["amount"] = column
    else:
        columns.setdefault("name", column)


def left_out_columns(table: PrizeTable, columns: Columns) -> list[str]:
    """Those that the warning names. One that may be the calls or the amounts stops the reader."""
    left_out = []
    for i in range(max(len(row.cells) for row in table.rows)):
        cells = table.column(i)
        if i in columns.values() or not any(map(holds_win_or_number, set(cells))):
            continue
        heading = table.heading(i)
        is_index = not heading and (i == 0 or is_numbering(cells))
        is_expected = needs_no_role(heading) or (is_index and is_numbering(cells))
        if table.header and not (is_expected or is_index) and _may_be_needed(table, columns, cells):
            row = next(row for row in table.rows if re.search(r"\d", row.cell(i)))
            raise table.header.error(
                f"unknown column {short_repr(heading)}, which holds {short_repr(row.cell(i))} on "
                f'{row.where}: head it "amount" or "calls", or "notes" to leave it out'
            )
        if not (table.header and is_expected) or (is_remarks(heading) and are_worded_limits(cells)):
            left_out.append(f"column {i + 1} ({short_repr(heading or cells[0])})")
    return left_out


def _may_be_needed(table: PrizeTable, columns: Columns, cells: list[str]) -> bool:
    if _numbers_prizes(table, columns["amount"]) and columns["amount"] == min(columns.values()):
        return any(map(is_money, cells))
    counts = [cell for cell in cells if re.fullmatch(r"\d+(?:\.0)?|1-\d+", cell)]
    return "calls" not in columns and (any(map(is_figure, counts)) or are_worded_limits(cells))


def _numbers_prizes(table: PrizeTable, column: int) -> bool:
    """Whether it is headed "Prize", and counts the rows in some order."""
    cells = sorted(table.column(column), key=lambda numeral: (len(numeral), numeral))
    return role_of(table.heading(column)) == "prize" and is_numbering(cells)


def by_content(table: PrizeTable) -> Columns:
    """The order is win, amount, calls, unless a currency or a word such as "within" marks one."""
    first = table.rows[0]
    advice = f"{ADD_HEADER}, and {QUOTE_COMMAS}" if table.separator == "," else ADD_HEADER
    for row in table.rows:
        if len(row.cells) > len(first.cells):
            raise row.error(
                f"{short_repr(row.text)} has more cells than the first row: {advice}; or put # "
                "before it, if it is no prize"
            )
    unclear = first.error(f"it is not clear what each column holds: {advice}")
    wins, numbers, names = _by_kind(table)
    priced = [i for i in numbers if any(map(is_priced, table.column(i)))]
    limits = [i for i in numbers if are_worded_limits(table.column(i))]
    if len(numbers) > 1 and is_numbering(table.column(numbers[0])):
        leads = all(numbers[0] < i for i in wins)
        if leads and (priced or len(numbers) == 3):
            del numbers[0]
    if len(wins) > 1 or len(names) > 1 or len(numbers) not in (1, 2) or len(priced) > 1:
        raise unclear
    # A misspelt win, or the first word of one, must not pass for a name.
    if names and (not wins or table.separator == SPACE):
        raise unclear
    if len(numbers) == 2:
        if numbers[1] in priced or numbers[0] in limits:
            numbers.reverse()
        elif not (priced or limits or (wins and wins[0] < numbers[0])):
            raise unclear
    columns = dict([*zip(["amount", "calls"], numbers), *zip(["win"], wins), *zip(["name"], names)])
    if _calls_may_number_rows(table, columns):
        raise first.error(f"the rows may be numbered: remove their numbers, or {ADD_HEADER}")
    return columns


def _by_kind(table: PrizeTable) -> tuple[list[int], list[int], list[int]]:
    """The columns of wins, of numbers, and of other text."""
    wins, numbers, names = [], [], []
    for i, first in enumerate(table.rows[0].cells):
        cells = [cell for cell in table.column(i) if plain(cell) not in NO_VALUE]
        if (any(map(is_money, cells)) or are_worded_limits(cells)) and not is_win(first):
            numbers.append(i)
        elif cells and is_win(cells[0]):
            wins.append(i)
        elif cells:
            names.append(i)
    sure = [i for i in wins if is_only_a_win(next(filter(is_win, table.column(i))))]
    if sure:
        return sure, numbers, names + [i for i in wins if i not in sure]
    return wins, numbers, names


def _calls_may_number_rows(table: PrizeTable, columns: Columns) -> bool:
    cells = [row.cell(columns.get("calls")).rstrip(".") for row in table.rows]
    if not all(re.fullmatch(r"\d{1,9}", cell) for cell in cells):
        return False
    calls = sorted(map(int, cells))
    is_run = len(calls) > 1 and calls == list(range(calls[0], calls[0] + len(calls)))
    if is_run and calls[0] <= 1:
        return True
    if "win" not in columns or columns["calls"] > min(columns["amount"], columns["win"]):
        return False
    # They come first. One win may well pay less with each call, but several do not.
    return calls[0] <= len(calls) or (is_run and len(set(table.column(columns["win"]))) > 1)
