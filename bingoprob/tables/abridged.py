"""A long table as a notebook shows it: its first and last rows."""

from dataclasses import replace

from bingoprob.tables.cells import Cell, Content

_MOST_ROWS = 60  # about a screen, and pandas's own limit
_END_ROWS = 10
_LONGEST_CELL = 300  # characters; an exact fraction may have millions
_END_CHARACTERS = 30
_LEFT_OUT = Cell("⋮", None)


def abridged(table: Content) -> Content:
    rows, notes = table.rows, table.notes
    if len(rows) > _MOST_ROWS:
        notes = (*notes, f"{len(rows):,} rows in all: print the table to see every one.")
        rows = (*rows[:_END_ROWS], (_LEFT_OUT,) * len(table.headers), *rows[-_END_ROWS:])
    return replace(table, rows=tuple(tuple(map(_short, row)) for row in rows), notes=notes)


def _short(cell: Cell) -> Cell:
    if len(cell.text) <= _LONGEST_CELL:
        return cell
    left_out = len(cell.text) - 2 * _END_CHARACTERS
    start, end = cell.text[:_END_CHARACTERS], cell.text[-_END_CHARACTERS:]
    return replace(cell, text=f"{start}… ({left_out:,} more characters) …{end}")
