"""Table: rows of proven numbers, with the rules that made them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bingoprob.errors import InputError, shown
from bingoprob.tables import latex, plain_formats, storage
from bingoprob.tables.cells import Cell, Rounding, Value
from bingoprob.tables.content import Content
from bingoprob.version import VERSION


@dataclass(frozen=True, repr=False)
class Table:
    """Made by `table` and `Game.breakdown`. It prints aligned, and shows as HTML in a notebook."""

    _content: Content

    def __str__(self) -> str:
        return plain_formats.to_text(self._content)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return self.to_html()

    def to_html(self) -> str:
        """An HTML table."""
        return plain_formats.to_html(self._content)

    def to_csv(self) -> str:
        """A header and the rows. With a caption, it and the notes follow on lines starting "#"."""
        return plain_formats.to_csv(self._content)

    def to_markdown(self) -> str:
        """A pipe table."""
        return plain_formats.to_markdown(self._content)

    def to_latex(self) -> str:
        """A booktabs table; a long or wide one is a longtable, which runs across pages."""
        return latex.to_latex(self._content)

    def to_json(self) -> str:
        """The cells as strings, with the rules, the rounding and the library's version."""
        return storage.to_json(self._content)

    @classmethod
    def from_json(cls, text: str | bytes) -> Table:
        """The table that `to_json` wrote."""
        return cls(storage.from_json(text))

    def records(self) -> list[dict[str, Value]]:
        """A dict for each row, as `pandas.DataFrame` takes them: ints, Decimals and Exacts."""
        headers = self._content.headers
        return [dict(zip(headers, (cell.value for cell in row))) for row in self._content.rows]


def _models(rules: Mapping[str, str]) -> str:
    """Each column's question, and then once the model, if all columns have the same."""
    models = {text.partition("; ")[2] for text in rules.values()}
    shared = models.pop() if len(rules) > 1 and len(models) == 1 else ""
    texts = {label: text.removesuffix(f"; {shared}") for label, text in rules.items()}
    sentences = [f"{k}: {v}." if k else f"{v[:1].upper()}{v[1:]}." for k, v in texts.items()]
    return " ".join(sentences) + f" In each: {shared}." * bool(shared)


def assemble(
    headers: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    rules: Mapping[str, str],
    rounding: Rounding,
    caption: object,
    notes: Iterable[str] = (),
) -> Table:
    """A Table. `caption` is True to state the rules, or the caller's own text."""
    if caption is True:
        made = f"Cells are {rounding.describe()}. Computed by bingoprob {VERSION}."
        caption = f"{_models(rules)} {made}"
    elif caption is not None and caption is not False and not isinstance(caption, str):
        raise InputError(f"caption must be text, or True to state the rules, not {shown(caption)}")
    text = caption if isinstance(caption, str) else None
    cells = tuple(map(tuple, rows))
    return Table(
        Content(tuple(headers), cells, tuple(rules.items()), rounding, VERSION, tuple(notes), text)
    )
