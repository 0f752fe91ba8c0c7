"""LaTeX tables, for the packages booktabs and longtable.

A table must fit its page without LaTeX being run, so widths are estimated, in digits of the article
class at 10 points. A table that is too wide is cut into panels, each led by the first column. The
panels then go on the page: as a tabular if short, as longtables if not, or as floats on a page of
two columns, where longtable fails. `latex_text.py` writes and measures what is in the cells.
"""

import re
from dataclasses import dataclass
from itertools import chain, zip_longest
from math import ceil

from bingoprob.errors import InputError, short_repr
from bingoprob.reading.arguments import read_flag
from bingoprob.tables.cells import Content
from bingoprob.tables.latex_text import Prose, number, number_width

# Widths, in digits.
_PAGE_WIDTH = 66
_COLUMN_WIDTH = 41  # one column of a page of two
_SPREAD_WIDTH = 90  # both of them
_GUTTER = 2.4  # between a table's columns
_BLOCK_GAP = 2 + _GUTTER  # between tabulars that stand side by side
_LONGEST_LINE = 28  # longer cells continue on further rows, which can cross pages
_LONGEST_UNCUT = _LONGEST_LINE + 8  # a number is not cut for the sake of a few digits
_HEADER_WIDTHS = (40, 20, 14, 10, 8)  # those that headers may be wrapped to, the best first

# Heights, in lines.
_PAGE_ROWS = 36  # more lines than this go in a longtable
_FLOAT_LINES = 41  # with the caption, the header and the notes
_LEAST_FLOAT_ROWS = 10  # however long the caption is

_WAITING_FLOATS = 16  # LaTeX stops if too many wait for a page


def to_latex(table: Content, label: object, math: object, two_column: object) -> str:
    prose = Prose(read_flag(math, "math"))
    grid = _Grid(table, prose)
    caption = _caption(table.caption, label, prose)
    notes = [prose.note(note, table.rounding.style) for note in table.notes]
    if read_flag(two_column, "two_column"):
        lines = _on_two_columns(grid, caption, notes)
    else:
        lines = _on_one_column(grid.panels(_PAGE_WIDTH), caption, notes)
    return "\n".join([_requirements(lines), *lines]) + "\n"


def _requirements(lines: list[str]) -> str:
    packages = "booktabs,longtable" if r"\end{longtable}" in lines else "booktabs"
    comment = rf"% Needs \usepackage{{{packages}}}"
    if not all(line.isascii() for line in lines):
        comment += " % and XeLaTeX or LuaLaTeX, with a font that has the labels' characters"
    return comment


def _caption(text: str | None, label: object, prose: Prose) -> str:
    """The whole command, or "" for none. A label needs one, to give the table its number."""
    if not text and label is None:
        return ""
    words = prose.write(text) if text else ""
    if label is None:
        return rf"\caption{{{words}}}"
    if not isinstance(label, str) or not re.fullmatch(r"[\w:.+/-]+( [\w:.+/-]+)*", label):
        raise InputError(
            f'label must be a key such as "tab:calls", of letters, digits and : . + / - _, '
            f"not {short_repr(label)}"
        )
    return rf"\caption{{{words}}}\label{{{label}}}"


# Cutting a table into panels


@dataclass(frozen=True)
class _Panel:
    """Columns that fit side by side. Each of `rows` is one or more lines of LaTeX."""

    alignment: str
    head: list[str]
    rows: list[list[str]]
    width: float
    header_lines: int

    @property
    def body(self) -> list[str]:
        return list(chain.from_iterable(self.rows))

    def tabular(self, body: list[str], position: str = "") -> list[str]:
        opening = rf"\begin{{tabular}}{position}{{{self.alignment}}}"
        return [opening, *self.head, *body, r"\bottomrule", r"\end{tabular}"]


class _Grid:
    """Each cell as its lines, and the width of each column."""

    def __init__(self, table: Content, prose: Prose) -> None:
        self.headers = table.headers
        self.prose = prose
        self.text_columns = table.text_columns()
        self.cells = [
            [self._lines(column, text) for column, text in enumerate(row)] for row in table.texts()
        ]
        self.widths = [self._width(column) for column in range(len(table.headers))]

    def _lines(self, column: int, text: str) -> list[str]:
        if column in self.text_columns:
            return self.prose.wrap(text, _LONGEST_LINE)
        return _number_lines(text)

    def _width(self, column: int) -> float:
        measure = self.prose.width if column in self.text_columns else number_width
        lines = chain.from_iterable(row[column] for row in self.cells)
        return max(map(measure, lines), default=1)

    def panels(self, page_width: int) -> list[_Panel]:
        # Headers are wrapped only as far as that saves splitting the table.
        layouts = [self._wrapped_headers(limit) for limit in _HEADER_WIDTHS]
        counts = [len(_groups(widths, page_width)) for _, widths in layouts]
        headers, widths = layouts[counts.index(min(counts))]
        return [self._panel(group, headers, widths) for group in _groups(widths, page_width)]

    def _wrapped_headers(self, limit: int) -> tuple[list[list[str]], list[float]]:
        """Each header's lines, and the width that its column then has."""
        headers, widths = [], []
        for header, width in zip(self.headers, self.widths):
            lines = self.prose.wrap(header, max(int(width), limit))
            headers.append(lines)
            widths.append(max(width, *map(self.prose.width, lines)))
        return headers, widths

    def _panel(self, group: list[int], headers: list[list[str]], widths: list[float]) -> _Panel:
        header_row = _line([self._header(headers[column]) for column in group])
        return _Panel(
            alignment="".join("l" if column in self.text_columns else "r" for column in group),
            head=[r"\toprule", header_row, r"\midrule"],
            rows=[self._row(row, group) for row in self.cells],
            width=_group_width(widths, group),
            header_lines=max(len(headers[column]) for column in group),
        )

    def _header(self, lines: list[str]) -> str:
        stacked = r" \\ ".join(map(self.prose.write, lines))
        if len(lines) > 1:
            return rf"\shortstack[r]{{{stacked}}}"
        return stacked

    def _row(self, row: list[list[str]], group: list[int]) -> list[str]:
        lines = []
        for texts in zip_longest(*(row[column] for column in group), fillvalue=""):
            lines.append(_line([self._cell(column, text) for column, text in zip(group, texts)]))
        if len(lines) > 1:
            lines.append(r"\addlinespace")
        return lines

    def _cell(self, column: int, text: str) -> str:
        if column in self.text_columns:
            return self.prose.write(text)
        return number(text)


def _number_lines(text: str) -> list[str]:
    """A number, cut into lines if it is long. A fraction's bar or an exponent starts a line."""
    if len(text) <= _LONGEST_UNCUT:
        return [text]
    lines = []
    for part in re.split(r"(?=[/e])", text):
        lines += [part[i : i + _LONGEST_LINE] for i in range(0, len(part), _LONGEST_LINE)]
    return lines


def _group_width(widths: list[float], group: list[int]) -> float:
    return sum(widths[column] + _GUTTER for column in group) - _GUTTER


def _groups(widths: list[float], page_width: int) -> list[list[int]]:
    """Groups of columns that fit the page, each led by the first column."""
    groups = [[0]]
    for column in range(1, len(widths)):
        overflows = _group_width(widths, [*groups[-1], column]) > page_width
        if overflows and len(groups[-1]) > 1:
            groups.append([0])
        groups[-1].append(column)
    return groups


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


# Placing the panels on a page of one column


def _on_one_column(panels: list[_Panel], caption: str, notes: list[str]) -> list[str]:
    first, *others = panels
    if not others and len(first.body) <= _PAGE_ROWS:
        lines = first.tabular(first.body) + _footer(notes)
        if caption:
            return _float("table", "htbp", caption, lines)
        return lines
    lines = _longtable(first, caption)
    for panel in others:
        lines += _longtable(panel, caption="")
    return lines + _note_lines(notes)


def _longtable(panel: _Panel, caption: str) -> list[str]:
    lines = [rf"\begin{{longtable}}{{{panel.alignment}}}"]
    if caption:
        lines += [rf"{caption} \\", *panel.head, r"\endfirsthead"]
    lines += [*panel.head, r"\endhead", r"\bottomrule", r"\endfoot"]
    lines += [*panel.body, r"\end{longtable}"]
    if not caption:  # a longtable takes a number even if it has no caption to show it
        lines.append(r"\addtocounter{table}{-1}")
    return lines


def _float(environment: str, placement: str, title: str, body: list[str]) -> list[str]:
    lines = [rf"\begin{{{environment}}}[{placement}]", r"\centering"]
    if title:
        lines += [title, r"\smallskip"]
    return [*lines, *body, rf"\end{{{environment}}}"]


def _note_lines(notes: list[str]) -> list[str]:
    return [rf"\par\noindent{{\footnotesize {note}\par}}" for note in notes]


def _footer(notes: list[str]) -> list[str]:
    if not notes:
        return []
    return [r"\par\smallskip", *_note_lines(notes)]


# Placing them on a page of two columns


def _on_two_columns(grid: _Grid, caption: str, notes: list[str]) -> list[str]:
    """In one column if the table fits there, and otherwise in floats across both."""
    remarks = [caption, *notes]
    narrow = grid.panels(_COLUMN_WIDTH)
    if len(narrow) == 1 and _fits_a_column(narrow[0], remarks):
        return _on_one_column(narrow, caption, notes)
    pages = []
    for panel in grid.panels(_SPREAD_WIDTH):
        pages += _pages(panel, remarks)
    pages[-1] += _footer(notes)
    continued = r"\tablename~\thetable{} (continued)\par" if caption else ""
    lines = _float("table*", "tp", caption, pages[0])
    for earlier, page in enumerate(pages[1:], 1):
        if earlier % _WAITING_FLOATS == 0:
            lines.append(r"\clearpage")
        lines += _float("table*", "tp", continued, page)
    return lines


def _fits_a_column(panel: _Panel, remarks: list[str]) -> bool:
    room = min(_room(panel, remarks, _COLUMN_WIDTH), _PAGE_ROWS)
    return panel.width <= _COLUMN_WIDTH and len(panel.body) <= room


def _room(panel: _Panel, remarks: list[str], width: int) -> int:
    """The lines of a float that are left for rows."""
    taken = sum(ceil(len(remark) / width) for remark in remarks) + panel.header_lines
    return max(_FLOAT_LINES - taken, _LEAST_FLOAT_ROWS)


def _pages(panel: _Panel, remarks: list[str]) -> list[list[str]]:
    """The body of each float. A long panel is folded into blocks that stand side by side."""
    room = _room(panel, remarks, _SPREAD_WIDTH)
    length = len(panel.body)
    across = 1
    if length > min(room, _PAGE_ROWS):
        across = max(int((_SPREAD_WIDTH + _BLOCK_GAP) // (panel.width + _BLOCK_GAP)), 1)
    page_count = ceil(length / (across * room))
    blocks = _blocks(panel.rows, ceil(length / (across * page_count)), room)
    return [_side_by_side(panel, blocks[i : i + across]) for i in range(0, len(blocks), across)]


def _blocks(rows: list[list[str]], height: int, room: int) -> list[list[str]]:
    """Blocks of about `height` lines. Only a row that is taller than `room` is cut."""
    blocks: list[list[str]] = [[]]
    for row in rows:
        for start in range(0, len(row), room):
            piece = row[start : start + room]
            if len(blocks[-1]) >= height or len(blocks[-1]) + len(piece) > room:
                blocks.append([])
            blocks[-1] += piece
    return blocks


def _side_by_side(panel: _Panel, blocks: list[list[str]]) -> list[str]:
    lines = panel.tabular(blocks[0], "[t]")
    for block in blocks[1:]:
        lines += [r"\hspace{.67em}%", *panel.tabular(block, "[t]")]
    return lines
