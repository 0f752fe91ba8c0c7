"""Splitting a typed table into cells, for cards and prizes alike.

The separator is the one under which the lines read best, and the caller says how well a line reads.
No line is lost: each is in the result, and a quote holds several only if they are not rows.
"""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bingoprob.errors import InputError

if TYPE_CHECKING:
    from _csv import Reader

# Of marks that read equally well the first is taken, as the least likely to be part of a cell.
MARKS = ("\t", "|", ";", ",")
GAP = "  "  # two spaces or more, as between aligned columns
SPACE = " "

_TALLEST_CELL = 20  # lines; it bounds the search for a closing quote
_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_FENCE_OR_SEPARATOR = re.compile(r"```\w*|sep=.")


class Line(NamedTuple):
    where: str  # its place, for messages
    cells: list[str]
    text: str = ""  # as it was typed
    open_quote: bool = False  # its last cell opens a quote that nothing closes

    def cell(self, column: int | None) -> str:
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def with_cells(self, cells: list[str]) -> "Line":
        return self._replace(cells=cells)

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.where}: {cause}")


class TypedTable(NamedTuple):
    separator: str
    lines: list[Line]


Rating = Callable[[Line, str], int]  # of a line under a separator; 0 if it is then no row


def separators_in(line: Line, separator: str) -> int:
    """The rating that serves when any text may be a cell."""
    return re.sub(r'"[^"]*"', "", line.text).count(separator)


def split_table(
    texts: Sequence[str],
    rating: Rating = separators_in,
    separators: Iterable[str] = MARKS,
    keeps_breaks: Callable[[str], bool] = lambda cell: False,
) -> TypedTable:
    """Every line's cells. Spaces split them if none of the separators makes a row.

    A line break in a quoted cell becomes a space, unless `keeps_breaks` says so of the cell.
    """
    best = None
    best_rating = 0
    whole_text = "\n".join(texts)
    for separator in separators:
        if separator not in whole_text and separator != SPACE:
            continue
        lines = _split_lines(texts, separator, rating, keeps_breaks)
        total = sum(rating(line, separator) for line in lines)
        if total > best_rating:
            best = TypedTable(separator, lines)
            best_rating = total
    if best is None:
        return TypedTable(SPACE, _split_lines(texts, SPACE, rating, keeps_breaks))
    return best


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether a column counts its rows, from 0 or from 1."""
    typed = [cell.removesuffix(".") for cell in cells]
    return any(typed == [str(start + n) for n in range(len(typed))] for start in (0, 1))


def aligned(line: Line, header: Line) -> Line:
    """Runs of spaces hide an empty cell, but the others start or end where their headings do."""
    if len(line.cells) >= len(header.cells) or "\t" in line.text:
        return line
    headings = [match.span() for match in _SPACED_CELL.finditer(header.text)]
    cells = [""] * len(header.cells)
    for cell, match in zip(line.cells, _SPACED_CELL.finditer(line.text)):
        start, end = match.span()
        under = [i for i, span in enumerate(headings) if start == span[0] or end == span[1]]
        if len(under) != 1 or under[0] >= len(cells) or cells[under[0]]:
            return line
        cells[under[0]] = cell
    return line.with_cells(cells)


def _split_lines(
    texts: Sequence[str], separator: str, rating: Rating, keeps_breaks: Callable[[str], bool]
) -> list[Line]:
    lines = []
    start = 0
    while start < len(texts):
        height = 1
        open_quote = False
        if '"' in texts[start]:
            closed_after = _quoted_height(texts[start : start + _TALLEST_CELL], separator, rating)
            height = closed_after or 1
            open_quote = closed_after is None
        own = texts[start : start + height]
        cells = _cells(own, separator)
        if height > 1:
            cells = [cell if keeps_breaks(cell) else cell.replace("\n", " ") for cell in cells]
        lines.append(Line(f"line {start + 1}", cells, "\n".join(own), open_quote))
        start += height
    return lines


def _quoted_height(texts: Sequence[str], separator: str, rating: Rating) -> int | None:
    """The lines that the first one's quotes span, or None if they are never rightly closed.

    A spreadsheet quotes a cell that has a line break. A stray quote looks the same, but what it
    encloses are rows.
    """
    try:
        reader = _reader([*texts, ""], separator)
        cells = next(reader)
        if reader.line_num == 1:
            return 1
        next(_reader(texts, separator, strict=True))
    except csv.Error:
        return None
    for cell in cells:
        if "\n" in cell:
            enclosed = [Line("", _cells([part], separator), part) for part in cell.split("\n")]
            if any(rating(line, separator) for line in enclosed):
                return None
    return reader.line_num


def _cells(texts: Sequence[str], separator: str) -> list[str]:
    if _is_rule(texts[0]):
        return []
    try:
        return [cell.strip() for cell in next(_reader(texts, separator))]
    except csv.Error:  # a cell past the csv module's limit
        return " ".join(texts).split(separator)


def _is_rule(text: str) -> bool:
    """Whether a line only rules off others, fences code, or names a spreadsheet's separator."""
    ruled = not text.strip("-+=:|_ ") and re.search(r"[-=_]{3}|^\|(?::?--:?\|)+$", text)
    return bool(ruled or _FENCE_OR_SEPARATOR.fullmatch(text))


def _reader(texts: Sequence[str], separator: str, strict: bool = False) -> "Reader":
    prepared = (_prepared(text, separator) + "\n" for text in texts)
    delimiter = "\t" if separator == GAP else separator
    return csv.reader(prepared, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _prepared(text: str, separator: str) -> str:
    if separator == "|":  # Markdown has a bar at each end, and may set a cell in bold
        text = re.sub(r"(?<![^| ])\*\*([^*/|]+)\*\*(?![^| ])", r"\1", text)
        return text.strip().removeprefix("|").removesuffix("|")
    if separator == GAP:
        return re.sub(r"(?<=\S) {2,}", "\t", text)
    if separator == SPACE:
        return text.replace("\t", " ").strip()
    return text
