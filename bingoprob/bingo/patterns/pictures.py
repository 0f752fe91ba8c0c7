"""Reading pictures and lists of cells."""

import numbers
import re
from dataclasses import dataclass
from typing import Any

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.arguments import is_list, read_count, read_list
from bingoprob.stored import Stored

Place = tuple[int, int]  # a row and a column

_MARKED = "xX#*1✓■●×"
_EMPTY = ".-_0oO·□○"


@dataclass(frozen=True)
class Picture(Stored):
    height: int
    width: int
    cells: frozenset[Place]

    def __str__(self) -> str:
        rows = [["."] * self.width for _ in range(self.height)]
        for row, column in self.cells:
            rows[row][column] = "X"
        return "/".join("".join(row) for row in rows)

    def turned(self) -> "Picture":
        """A quarter turn clockwise."""
        cells = frozenset((c, self.height - 1 - r) for r, c in self.cells)
        return Picture(self.width, self.height, cells)

    def trimmed(self) -> "Picture":
        """Without its blank margins."""
        rows, columns = zip(*self.cells)
        top, left = min(rows), min(columns)
        cells = frozenset((r - top, c - left) for r, c in self.cells)
        return Picture(max(rows) - top + 1, max(columns) - left + 1, cells)

    def check_size(self, rows: int, columns: int) -> None:
        if (self.height, self.width) != (rows, columns):
            raise InputError(
                f"the picture {short_repr(str(self))} is {self.height}×{self.width}, "
                f"but the card is {rows}×{columns}: draw every cell"
            )


def looks_like_picture(text: str) -> bool:
    marks = "".join(tidy(text).split())
    return "/" in marks or (len(marks) > 1 and all(c in _MARKED + _EMPTY for c in marks))


def read_picture(picture: object) -> Picture:
    """Text with rows split by "/" or line ends, or a list of rows. X, 1 or True marks a cell."""
    if is_list(picture):
        picture = "/".join(_row_text(row) for row in read_list(picture, "a picture"))
    if not isinstance(picture, str):
        raise InputError(f'a picture is text such as "X.X/.X./X.X", not {short_repr(picture)}')
    drawing = tidy(picture).strip()
    if re.search(r"[/\n] +\r?[/\n]", drawing) and not any(mark in drawing for mark in _EMPTY):
        raise InputError(
            f'the picture {short_repr(picture)} has a row of spaces: draw a gap as "."'
        )
    rows = ["".join(row.split()) for row in re.split(r"[/\r\n]", drawing) if row.strip()]
    cells = set()
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            if mark in _MARKED:
                cells.add((r, c))
            elif mark not in _EMPTY:
                raise InputError(
                    f'the picture {short_repr(picture)} holds {mark!r}: use X for a cell, "." '
                    "for the "
                    "rest"
                )
    if len({len(row) for row in rows}) != 1:
        raise InputError(f"the picture {short_repr(picture)} needs rows that are all of one length")
    return Picture(len(rows), len(rows[0]), frozenset(cells))


def _row_text(row: object) -> str:
    if isinstance(row, str):
        return row
    marks = []
    if is_list(row):
        marks = [_mark(cell) for cell in read_list(row, "a picture's row")]
    if not marks or not all(marks):
        raise InputError(
            'a picture is text such as "X.X/.X./X.X", or rows of 0 and 1 such as [1, 0, 1]: '
            f"{short_repr(row)} is no row"
        )
    return "".join(marks)


def _is_boolean(value: object) -> bool:
    return type(value).__name__ in ("bool", "bool_")  # Python's, or an array's


def _mark(cell: object) -> str:
    """The character that draws an entry of an array, or "" if none does."""
    if isinstance(cell, str) and len(cell.strip()) == 1:
        return cell
    if (_is_boolean(cell) or isinstance(cell, numbers.Real)) and cell in (0, 1):
        return "X" if cell else "."
    return ""


def _could_be_cells(entries: list[Any]) -> bool:
    """Whether each entry is a pair of numbers, as in a list of (row, column)."""
    return all(
        isinstance(entry, list) and len(entry) == 2 and not any(map(_is_boolean, entry))
        for entry in entries
    )


def _listed_rows(value: object, name: str) -> list[Any]:
    """The entries of a list, with each that is itself a list or an array made a list."""
    entries = read_list(value, name)
    for i, entry in enumerate(entries):
        if is_list(entry):
            entries[i] = read_list(entry, name)
    return entries


def read_cells(value: object, name: str, rows: int, columns: int) -> frozenset[Place]:
    """A picture of the whole card, or a list of 0-based (row, column).

    Pairs of numbers are always cells, even where they could be the rows of a card two cells wide.
    """
    if not isinstance(value, str):
        entries = _listed_rows(value, name)
        if not _is_drawing(entries):
            return frozenset(_read_place(entry, name, rows, columns) for entry in entries)
        value = entries
    picture = read_picture(value)
    picture.check_size(rows, columns)
    return picture.cells


def _is_drawing(entries: list[Any]) -> bool:
    if _could_be_cells(entries):
        return False
    if all(isinstance(row, str) for row in entries):
        return True
    return all(is_list(row) and all(map(_mark, row)) for row in entries)


def _read_place(entry: Any, name: str, rows: int, columns: int) -> Place:
    if not is_list(entry) or len(entry) != 2:
        raise InputError(f"{name} lists cells as (row, column) from 0, not {short_repr(entry)}")
    row = read_count(entry[0], f"a row in {name} (they count from 0)", 0, rows - 1)
    column = read_count(entry[1], f"a column in {name} (they count from 0)", 0, columns - 1)
    return row, column
