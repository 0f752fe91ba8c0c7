"""Table: rows of proven numbers, with the rules that made them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, short_repr
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike
from bingoprob.recipes.recipe import UNKNOWN, Recipe
from bingoprob.recipes.replay import replay
from bingoprob.runtime.budget import job
from bingoprob.stored import Stored
from bingoprob.tables import latex, plain_formats, storage
from bingoprob.tables.abridged import abridged
from bingoprob.tables.cells import Cell, Content, Rounding, Style
from bingoprob.tables.records import Records, to_pandas
from bingoprob.tables.verifying import Finding, findings, remarks
from bingoprob.version import VERSION

_MOST_CELLS_AS_TEXT = 20_000  # about a tenth of a second


@dataclass(frozen=True, repr=False)
class Table(Stored, metaclass=Public):
    """Rows of proven numbers, with the rules that made them.

    `table`, `summary` and a Game's tables make one. It prints aligned, and writes itself in other
    formats, in each of which a label stays text. A notebook shows a long one's first and last rows.

    Examples
    --------
    >>> from bingoprob import BINGO75, table
    >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
    >>> sheet
     n    cdf
    20  0.023
    40  0.446
    """

    _content: Content

    def __str__(self) -> str:
        return plain_formats.to_text(self._content)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return plain_formats.to_html(abridged(self._content))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython asks for text too. That is whole, unless it would take too long to lay out."""
        content = self._content
        if len(content.rows) * len(content.headers) > _MOST_CELLS_AS_TEXT:
            content = abridged(content)
        printer.text(plain_formats.to_text(content))

    def to_html(self) -> str:
        """An HTML table, followed by a paragraph for each note.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> sheet.to_html().splitlines()[3]
        '<tr><td>20</td><td>0.023</td></tr>'
        """
        return plain_formats.to_html(self._content)

    def to_csv(self) -> str:
        """A header and the rows. With a caption, it and the notes follow on lines starting "#".

        A label that a spreadsheet would run as a formula gets a leading apostrophe, and so does
        such text after a comma in a remark. ``pandas.read_csv(..., comment="#")`` reads the result.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> sheet.to_csv().split()
        ['n,cdf', '20,0.023', '40,0.446']
        """
        return plain_formats.to_csv(self._content)

    def to_markdown(self) -> str:
        """A Markdown pipe table, after its caption and before its notes.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> print(sheet.to_markdown(), end="")
        |   n |   cdf |
        | --: | ----: |
        |  20 | 0.023 |
        |  40 | 0.446 |
        """
        return plain_formats.to_markdown(self._content)

    def to_latex(
        self, *, label: str | None = None, math: bool = False, two_column: bool = False
    ) -> str:
        r"""A booktabs table; a long or wide one is a longtable, which runs across pages.

        Parameters
        ----------
        label : str, optional
            The key for ``\ref``.
        math : bool
            Take ``$...$`` in labels and the caption as mathematics, and ``\$`` as a dollar sign.
        two_column : bool
            Suit a page of two columns, where longtable fails: a long or wide table becomes floats
            across both.

        Returns
        -------
        str
            Its first line is a comment that names the packages needed.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> print(sheet.to_latex().splitlines()[1])
        \begin{tabular}{rr}
        """
        return latex.to_latex(self._content, label, math, two_column)

    def to_pandas(self) -> Any:
        """A DataFrame with the same columns, as floats, ready to plot. Text stays text.

        A float is the number that its cell shows: 25 for 25%, and 4 for 1 in 4. A blank, or
        "one in" the impossible, is NaN. A column with a whole number that no float equals, such as
        the state ``10**17 + 1``, keeps its exact values. It needs the "pandas" extra.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> sheet.to_pandas().to_dict("list")
        {'n': [20.0, 40.0], 'cdf': [0.023, 0.446]}
        """
        return to_pandas(self._content)

    @classmethod
    @job
    def from_records(
        cls,
        records: Iterable[Mapping[Any, Any]],
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
        chances: str | Iterable[str] | None = None,
    ) -> Table:
        """A Table of your own rows.

        Text stays text, a column of ints stays whole, and None or a missing key is a blank.
        Fractions are rounded as in `table`. A Decimal is kept as it is, unless `places` or `digits`
        shortens it; it never gains zeros. A short float is read as typed, and a long one refused.

        Parameters
        ----------
        records : list of dict, DataFrame or Series
            A dict for each row, by header.
        places, digits, exact, style, caption
            The options for cells: see `table`.
        chances : str or list of str, optional
            The columns of probabilities, which `style` is for. By default they are those that lie
            from 0 to 1, and are not all ints.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import Exact
        >>> rows = [{"bet": "red", "pays": 1, "chance": Exact(18, 37)}]
        >>> Table.from_records(rows, places=2, style="percent")
        bet  pays  chance
        red     1  48.65%
        """
        rounding = Rounding.read(places, digits, exact, style)
        asked = places is not None or digits is not None or rounding.exact
        own = Records.read(records, rounding, asked)
        if caption is True:
            caption = own.describe()
        return assemble(list(own.columns), own.rows(chances), {}, rounding, caption)

    def to_json(self) -> str:
        """JSON of the cells as strings, with their recipe, the rules and the library's version.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> import json
        >>> json.loads(sheet.to_json())["rows"]
        [['20', '0.023'], ['40', '0.446']]
        """
        return storage.to_json(self._content)

    @classmethod
    def from_json(cls, text: str | bytes) -> Table:
        """The table that `to_json` wrote as `text`. Anything else raises InputError.

        That includes a table whose ``values`` contradict its ``rows``.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> Table.from_json(sheet.to_json()) == sheet
        True
        """
        return cls(storage.from_json(text))

    def verify(self) -> list[Finding]:
        """Work every cell out again from the table's recipe, and list those that differ.

        Returns
        -------
        list
            Empty only if all agree. Each entry has a ``row``, a ``column``, and the ``stated``
            and ``computed`` text. A part with no recipe is listed too, with ``computed`` None.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> sheet.verify()
        []
        >>> Table.from_json(sheet.to_json().replace("0.023", "0.032")).verify()
        [row 1, 'cdf': the table has 0.032, but the recipe gives 0.023]
        """
        return findings(self._content, self._remake)

    @staticmethod
    def _remake(recipe: object, unknown: object) -> Content:
        match replay(recipe, unknown):
            case Table(content):
                return content
        raise InputError("this recipe cannot be followed: it does not end in a table")

    def records(self) -> list[dict[str, Any]]:
        """A dict for each row, by header, as `pandas.DataFrame` takes them.

        A value is an int, a Decimal, an Exact or a label's text; "one in" the impossible is None.

        Examples
        --------
        >>> from bingoprob import BINGO75, table
        >>> sheet = table(BINGO75.calls("line"), show="cdf", at=[20, 40], places=3)
        >>> sheet.records()
        [{'n': 20, 'cdf': Decimal('0.023')}, {'n': 40, 'cdf': Decimal('0.446')}]
        """
        headers, rows = self._content.headers, self._content.rows
        return [{header: cell.value for header, cell in zip(headers, row)} for row in rows]


def for_verifying(text: str) -> tuple[Table, list[Finding], list[str]]:
    """A stored table, what `verify` finds, and what it takes on trust.

    Unlike in `Table.from_json`, a cell that contradicts its value is a finding and no error.
    """
    content = storage.from_json(text, strict=False)
    table = Table(content)
    return table, table.verify(), remarks(content)


def assemble(
    headers: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    rules: Mapping[str, str],
    rounding: Rounding,
    caption: object,
    notes: Iterable[str] = (),
    recipe: Recipe = UNKNOWN,
) -> Table:
    """A Table. `caption` is True to state the rules, or the caller's own text."""
    full_recipe = recipe.with_options(**rounding.options(), caption=caption is True).to_json()
    caption_text = _caption(caption, rules, rounding)
    content = Content(
        headers=tuple(headers),
        rows=tuple(tuple(row) for row in rows),
        rules=tuple((label, str(words)) for label, words in rules.items()),
        rounding=rounding,
        version=VERSION,
        notes=tuple(notes),
        caption=caption_text,
        recipe=full_recipe,
    )
    return Table(content)


def _caption(caption: object, rules: Mapping[str, str], rounding: Rounding) -> str | None:
    if caption is True:
        method = f"Cells are {rounding.describe()}. Computed by bingoprob {VERSION}."
        return f"{_rules_in_words(rules)} {method}"
    if caption is None or caption is False:
        return None
    if not isinstance(caption, str):
        raise InputError(
            f"caption must be text, or True to state the rules, not {short_repr(caption)}"
        )
    return caption


def _rules_in_words(rules: Mapping[str, str]) -> str:
    """A sentence for each column. A model that all the columns share is stated once, at the end."""
    worded = {label: text for label, text in rules.items() if isinstance(text, Wording)}
    models = {text.model for text in worded.values()}
    if len(worded) == len(rules) > 1 and len(models) == 1 and all(models):
        questions = [_sentence(label, text.question) for label, text in worded.items()]
        return " ".join([*questions, f"In each: {models.pop()}."])
    return " ".join(_sentence(label, text) for label, text in rules.items())


def _sentence(label: str, text: str) -> str:
    if label:
        return f"{label}: {text}."
    return f"{text[:1].upper()}{text[1:]}."
