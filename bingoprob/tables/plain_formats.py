"""Aligned text, CSV, Markdown and HTML. In each, a user's label stays text."""

import csv
import html
import io
import re
import unicodedata
from typing import Any

from bingoprob.display import html_table, one_line, paragraph
from bingoprob.tables.cells import Content

_WIDEST_PADDED = 60  # one very long fraction should not widen every other row
_ZERO_WIDTH = ("Mn", "Me", "Cf")  # Unicode's combining marks, and its invisible formatting
_DOUBLE_WIDTH = ("W", "F")  # its wide and fullwidth East Asian characters
# A web or mail address.
# The lookbehinds let a match start only where a word does, which keeps the search linear.
_ADDRESS = re.compile(
    r"(?<![a-z0-9])(?:(?:https?|ftp)://|www\.)[^\s<>|`\\\"]*[\w/=#)]"
    r"|(?<![\w.+-])[\w.+-]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+",
    re.IGNORECASE,
)


# Aligned text


def to_text(table: Content) -> str:
    headers = [one_line(header) for header in table.headers]
    rows = _aligned([headers, *table.texts(one_line)], table.text_columns())
    lines = []
    if table.caption:
        lines += [one_line(table.caption), ""]
    lines += ["  ".join(row) for row in rows]
    lines += [one_line(note) for note in table.notes]
    return "\n".join(lines)


def _width(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    wide = [c for c in text if unicodedata.east_asian_width(c) in _DOUBLE_WIDTH]
    marks = [c for c in text if unicodedata.category(c) in _ZERO_WIDTH]
    return len(text) + len(wide) - len(marks)


def _aligned(rows: list[list[str]], left: set[int]) -> list[list[str]]:
    """Cells padded to their column's width: flush right, but for the columns in `left`."""
    widths = [min(max(map(_width, column)), _WIDEST_PADDED) for column in zip(*rows)]

    def padded(column: int, text: str) -> str:
        gap = " " * (widths[column] - _width(text))
        return text + gap if column in left else gap + text

    return [[padded(column, text) for column, text in enumerate(row)] for row in rows]


# CSV


def to_csv(table: Content) -> str:
    lines = [_csv_header(table.headers)]
    lines += [_csv_row(row) for row in table.texts(_quoted)]
    if table.caption:
        lines += [_comment(remark) for remark in (table.caption, *table.notes)]
    return "\n".join(lines) + "\n"


def _csv_header(headers: tuple[str, ...]) -> str:
    # Where the locale splits at semicolons or tabs, an unquoted label could start a new cell.
    # An unquoted "#" would start a comment.
    may_split = re.search("[;\t\r#]", "".join(headers))
    quoting: Any = csv.QUOTE_ALL if may_split else csv.QUOTE_MINIMAL
    line = io.StringIO()
    csv.writer(line, quoting=quoting).writerow([_inert(header) for header in headers])
    return line.getvalue().removesuffix("\r\n")


def _csv_row(texts: list[str]) -> str:
    if texts == [""]:
        return '""'  # or a reader would skip the row
    return ",".join(_field(text) for text in texts)


def _inert(text: str) -> str:
    """An apostrophe stops a spreadsheet from running a label as a formula."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r", "\n"))
    return f"'{text}" if risky else text


def _quoted(text: str) -> str:
    return '"' + _inert(text).replace('"', '""') + '"'


def _field(text: str) -> str:
    """Labels come quoted. Of the numbers, only odds such as 1 in 15,600 need it."""
    if "," in text and not text.startswith('"'):
        return f'"{text}"'
    return text


def _comment(remark: str) -> str:
    """A comment cannot be quoted, so a spreadsheet splits it, and each piece must be inert."""
    return "# " + re.sub(r"""[,;](?="|[\s"]*[-=+@])""", r"\g<0>'", one_line(remark))


# Markdown


def to_markdown(table: Content) -> str:
    left = table.text_columns()
    headers = [_markdown(header) for header in table.headers]
    # A row of rules as short as Markdown allows sets the least width of each column.
    shortest_rule = ["---"] * len(headers)
    headers, _, *rows = _aligned([headers, shortest_rule, *table.texts(_markdown)], left)
    rule = [_rule(_width(header), column in left) for column, header in enumerate(headers)]
    blocks = []
    if table.caption:
        blocks.append(_paragraph(table.caption))
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (headers, rule, *rows)))
    blocks += [_paragraph(note) for note in table.notes]
    return "\n\n".join(blocks) + "\n"


def _rule(width: int, flush_left: bool) -> str:
    dashes = "-" * (width - 1)
    return f":{dashes}" if flush_left else f"{dashes}:"


def _paragraph(text: str) -> str:
    """Also stops a leading "1." or "-" from opening a list."""
    return re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", _markdown(text).strip())


def _markdown(text: str) -> str:
    """Addresses are marked as links: in a bare one, a renderer would keep our backslashes."""
    text = one_line(text)
    parts = []
    done = 0
    for match in _ADDRESS.finditer(text):
        before = _escaped(text[done : match.start()])
        if before.endswith("!"):  # after which a link would be an image
            before = before.removesuffix("!") + r"\!"
        address = _without_closing_brackets(match[0])
        parts += [before, _link(address)]
        done = match.start() + len(address)
    parts.append(_escaped(text[done:]))
    return "".join(parts)


def _without_closing_brackets(address: str) -> str:
    """A final ")" that the address did not open belongs to the sentence around it."""
    unopened = address.count(")") - address.count("(")
    trailing = len(address) - len(address.rstrip(")"))
    return address[: len(address) - min(unopened, trailing)]


def _escaped(text: str) -> str:
    return html.escape(re.sub(r"([\\`*_\[\]|~$#])", r"\\\1", text), quote=False)


def _link(address: str) -> str:
    if address.lower().startswith("www.") and "@" not in address:
        return f"[{_escaped(address)}](<http://{address}>)"
    return f"<{address}>"


# HTML


def to_html(table: Content) -> str:
    grid = html_table(table.headers, table.texts(), table.text_columns(), table.caption)
    return "\n".join([grid, *map(paragraph, table.notes)])
