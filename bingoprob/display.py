"""How an object shows itself in a notebook: at once, with no error, and with labels as text."""

import html
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence

from bingoprob.errors import quietly
from bingoprob.runtime.budget import attempt
from bingoprob.runtime.costs import SECOND
from bingoprob.runtime.options import changed

FIRST_ROWS = 8  # of a result that is shown without being asked for

_GLANCE = SECOND / 5  # counted work, which on a slow machine still takes under a second
_LONGEST_RULES = 2000  # characters
_BREAKS = ("Cc", "Zl", "Zp")  # Unicode's control characters, and its line and paragraph ends
# These classes keep a notebook from reading a label's dollar signs as mathematics.
_NO_MATH = 'class="tex2jax_ignore mathjax_ignore"'
_SQUARE = "border: 1px solid gray; padding: 2px 4px; height: 1.6em; text-align: center"
_MARKED = "background: steelblue; color: white"


def if_cheap(show: Callable[[], str]) -> str:
    """That text, or none if it takes more than a glance. A failure is for a query to report."""
    try:
        with quietly(), changed(progress=False):
            return attempt(show, _GLANCE) or ""
    except Exception:
        return ""


def one_line(text: str) -> str:
    """Text with line ends and other control characters made spaces."""
    return "".join(" " if unicodedata.category(c) in _BREAKS else c for c in text)


def shortened(rules: str) -> str:
    if len(rules) > _LONGEST_RULES:
        return f"{rules[:_LONGEST_RULES]}…"
    return rules


def _escaped(text: str) -> str:
    return html.escape(one_line(text))


def paragraph(text: str) -> str:
    return f"<p {_NO_MATH}>{_escaped(text)}</p>"


def preview(kind: str, rules: str, first_rows: Callable[[], str]) -> str:
    """An object's rules, and under them its first rows if those are cheap."""
    return f"{paragraph(f'{kind}: {shortened(rules)}')}\n{if_cheap(first_rows)}"


def html_table(
    headers: Sequence[str],
    rows: Iterable[Sequence[str]],
    flush_left: Collection[int] = (),
    caption: str | None = None,
) -> str:
    styles = dict.fromkeys(flush_left, ' style="text-align: left"')

    def row(tag: str, texts: Sequence[str]) -> str:
        cells = (f"<{tag}{styles.get(i, '')}>{_escaped(t)}</{tag}>" for i, t in enumerate(texts))
        return f"<tr>{''.join(cells)}</tr>"

    lines = [f'<table {_NO_MATH} style="text-align: right; overflow-wrap: anywhere">']
    if caption:
        lines.append(f"<caption>{_escaped(caption)}</caption>")
    lines += [f"<thead>{row('th', headers)}</thead>", "<tbody>"]
    lines += [row("td", texts) for texts in rows]
    lines += ["</tbody>", "</table>"]
    return "\n".join(lines)


def html_grid(texts: Sequence[Sequence[str]], marked: Collection[tuple[int, int]]) -> str:
    """A card's squares, with those at the `marked` (row, column) filled in."""
    lines = [f'<table {_NO_MATH} style="display: inline-table; margin: 0 1em 1em 0">']
    for r, row in enumerate(texts):
        cells = []
        for c, text in enumerate(row):
            style = f"{_SQUARE}; min-width: 1.6em"
            if (r, c) in marked:
                style += f"; {_MARKED}"
            cells.append(f'<td style="{style}">{_escaped(text)}</td>')
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*lines, "</table>"])
