"""The column of games, which makes a file of prizes a night's programme."""

from collections.abc import Sequence

from bingoprob.bingo.prize_files.cells import plain
from bingoprob.bingo.prize_files.columns import Columns
from bingoprob.bingo.prize_files.headings import is_game, is_numbers
from bingoprob.bingo.prize_files.lines import PrizeTable
from bingoprob.errors import InputError, short_repr
from bingoprob.reading.tables import Line

# An empty cell, as it is typed by hand or printed by a data frame; and ditto marks.
_AS_ABOVE = ("", "-", "nan", "<na>", "ditto", '"', "''", "〃")


def game_column(table: PrizeTable, columns: Columns) -> int:
    """Of a game's number and its name, the number serves, since two games may share a name."""
    header = table.header
    if header is None:
        raise InputError("the games need a header, such as game,win,amount,calls")
    found = [i for i, heading in enumerate(header.cells) if is_game(heading)]
    if not found:
        raise header.error('the header has no column "game": add one, with a name for each game')
    if columns["win"] in found:  # "Game" heads the wins, which tell games apart only at a pinch
        found.remove(columns["win"])
        found = found or [i for i, heading in enumerate(header.cells) if is_numbers(heading)]
        found = found or [columns["win"]]
    found = [i for i in found if is_numbers(header.cell(i))] or found
    if len(found) > 1:
        raise header.error("two columns give the game: remove or rename one")
    return found[0]


def game_of(row: Line, column: int, above: str) -> str:
    name = row.cell(column).replace("\n", " ")
    if plain(name) not in _AS_ABOVE:
        return name
    if not above:
        raise row.error("the first prize has no game: give it a name or a number")
    return above


def doubts_of_games(
    rows: Sequence[Line], games: Sequence[str], offers: Sequence[object]
) -> list[str]:
    """Warnings where one name may stand for two games. An offer is a row's win with its limit."""
    doubts: dict[str, str] = {}
    seen: dict[str, list[object]] = {}
    for row, game, above, offer in zip(rows, games, ["", *games], offers):
        if game in seen and (game != above or offer in seen[game]):
            sign = "comes again" if game != above else "repeats a win and its limit"
            doubts.setdefault(
                game,
                f"{row.where}: the game {short_repr(game)} {sign}, and is read as one game: if it "
                "is two, give each its own name",
            )
        seen.setdefault(game, []).append(offer)
    return list(doubts.values())


def doubts_of_pay_table(table: PrizeTable, columns: Columns) -> list[str]:
    """A warning if the prizes are those of several games, which no one card is paid."""
    for i, heading in enumerate(table.header.cells if table.header else []):
        games = {cell for cell in table.column(i) if plain(cell) not in _AS_ABOVE}
        if is_game(heading) and i not in columns.values() and len(games) > 1:
            return [
                f"the column {short_repr(heading)} names {len(games)} games, but their prizes are "
                "read as one card's pay table: for a hall's programme, use the night command, or "
                "Prize.games and Game.night"
            ]
    return []
