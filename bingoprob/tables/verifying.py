"""Working a table out again from its recipe, and listing what differs."""

import json
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from bingoprob.distributions.distribution import distribution
from bingoprob.stored import stored_as
from bingoprob.tables.cells import BLANK, Cell, Content
from bingoprob.version import VERSION

_NO_RECIPE = (
    "it has no recipe, since it is from an older release, from your own records or strategy, or "
    "too long"
)
_OWN_FUNCTION = "it comes from a user's function or an older pickle, or has too many steps"
_OTHER_CHECK = "for a Process or Choices, see to_prism in the manual's verifying.md"


class Finding(NamedTuple):
    """A cell that differs, or a part that cannot be checked, for which `computed` is None.

    `row` counts from 1, and is None for a whole column. Outside the cells, `column` names the part.
    """

    row: int | None
    column: str | None
    stated: str | None
    computed: str | None

    def __reduce__(self) -> tuple[Any, ...]:
        return _finding, tuple(self)

    def __repr__(self) -> str:
        places = []
        if self.row:
            places.append(f"row {self.row}")
        if self.column:
            places.append(repr(self.column))
        place = ", ".join(places) if places else "the table"
        if self.computed is None:
            reason = _OWN_FUNCTION if places else _NO_RECIPE
            return f"{place} is not checkable: {reason}"
        stated, computed = _quoted(self.stated), _quoted(self.computed)
        return f"{place}: the table has {stated}, but the recipe gives {computed}"


class _Unchecked(Finding):
    """A part with no recipe, and where to turn. An older release's pickle keeps its own words."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unchecked, (self.row, self.column)

    def __repr__(self) -> str:
        return f"{super().__repr__()}; {_OTHER_CHECK}"


_finding = stored_as("finding")(Finding)


@stored_as("unchecked")
def _unchecked(row: int | None, column: str | None) -> Finding:
    return _Unchecked(row, column, None, None)


def _quoted(text: str | None) -> str:
    """Text from a file, fit to stand in one line of a message."""
    if not text:
        return "nothing"
    return text if text.isprintable() else repr(text)


def findings(table: Content, remake: Callable[[Any, object], Content]) -> list[Finding]:
    if table.recipe is None:
        return [_unchecked(None, None)]
    recipe = json.loads(table.recipe)
    # A column with no recipe gets a stand-in, so that the others keep their places.
    fresh = remake(recipe, distribution({0: 1}))
    lost_rows, lost_columns = _without_recipes(recipe, fresh)
    found = [_unchecked(row + 1, None) for row in lost_rows]
    found += [_unchecked(None, fresh.headers[column]) for column in lost_columns]
    found += _wrong_cells(table, fresh, lost_rows, lost_columns)
    found += _differences(_layout(table), _layout(fresh))
    if not lost_rows and not lost_columns:  # the words speak of all the columns at once
        with_caption = bool(fresh.caption)  # the author's own is free text
        found += _differences(_words(table, with_caption), _words(fresh, with_caption))
    return found


def _without_recipes(recipe: Any, fresh: Content) -> tuple[list[int], list[int]]:
    """The rows of a summary, and the columns of a table, whose Distributions have no recipe."""
    if not _has_gap(recipe):
        return [], []
    match recipe:
        case [{"call": "table" | "summary" as name, "arguments": [{"mapping": pairs}]}]:
            lost = [i for i, (_, each) in enumerate(pairs) if _has_gap(each)]
            if name == "summary":
                return lost, []
            measures = (len(fresh.headers) - 1) // len(pairs)
            columns: list[int] = []
            for i in lost:
                columns += range(1 + i * measures, 1 + (i + 1) * measures)
            return [], columns
    return [], list(range(len(fresh.headers)))


def _has_gap(recipe: Any) -> bool:
    return '{"recipe": null}' in json.dumps(recipe)


def _wrong_cells(
    table: Content, fresh: Content, lost_rows: list[int], lost_columns: list[int]
) -> Iterator[Finding]:
    rows = zip_longest(table.rows, fresh.rows, fillvalue=())
    for row, (stated_row, computed_row) in enumerate(rows):
        cells = zip_longest(fresh.headers, stated_row, computed_row)
        for column, (header, stated, computed) in enumerate(cells):
            if row in lost_rows or column in lost_columns or _agree(stated, computed):
                continue
            yield Finding(row + 1, header, *_texts(stated, computed))


def _agree(stated: Cell | None, computed: Cell | None) -> bool:
    """Version 0.2 did not round a summary's quantiles."""
    if stated is None or computed is None:
        return stated == computed
    return stated in (computed, computed.unrounded)


def _texts(stated: Cell | None, computed: Cell | None) -> tuple[str, str]:
    """Two cells as they are written; or their values, if only those differ."""
    if stated is None:
        stated = BLANK
    elif computed is not None and stated.text == computed.text:
        return f"the value {stated.value}", f"the value {computed.value}"
    if computed is None:
        computed = BLANK
    return stated.text, computed.text


def _layout(table: Content) -> dict[str, str]:
    rounding = f"{table.rounding.describe()}, in the style {table.rounding.style}"
    return {"headers": ", ".join(table.headers), "rounding": rounding}


def _words(table: Content, with_caption: bool) -> dict[str, str]:
    rules = [": ".join(part for part in rule if part) for rule in table.rules]
    words = {"rules": "; ".join(rules), "notes": "; ".join(table.notes), "caption": ""}
    if with_caption and table.caption:
        words["caption"] = table.caption.removesuffix(f"{table.version}.")
    return words


def _differences(stated: dict[str, str], computed: dict[str, str]) -> Iterator[Finding]:
    for part in stated:
        if stated[part] != computed[part]:
            yield Finding(None, part, stated[part], computed[part])


def remarks(table: Content) -> list[str]:
    """What `findings` takes on trust, since no recipe could show it to be wrong."""
    if table.recipe is None:
        return []
    recipe = json.loads(table.recipe)
    unchecked = []
    if table.caption and recipe[-1].get("options", {}).get("caption") is not True:
        unchecked.append("the caption, which is the author's own")
    if any(label for label, _ in table.rules) and recipe[0]["call"] in ("table", "summary"):
        unchecked.append("whether the author's labels describe their models")
    if "distribution" in _calls(recipe):
        unchecked.append("the weights of a distribution(...), which are as the author typed them")
    if "audit" in _calls(recipe):
        unchecked.append("the waits of an audit(...), which are as the author gave them")
    unchecked.append(f"the stated version, {_quoted(table.version)}; this is {VERSION}")
    return unchecked


def _calls(part: Any) -> Iterator[Any]:
    """The name of every call in a recipe, and in the recipes of its arguments."""
    if isinstance(part, dict):
        yield part.get("call")
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _calls(inner)
