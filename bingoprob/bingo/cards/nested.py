"""Cards as JSON, or as the lists and dicts that it parses to."""

import json
import re
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from bingoprob.bingo.cards.cells import LETTERS, cell_text, is_header
from bingoprob.errors import InputError, short_repr
from bingoprob.reading.arguments import is_list, read_list
from bingoprob.reading.tables import Line

_DEEPEST = 12  # levels of nesting; a strip in a book in a file has half as many
_CARD_KEY = re.compile(r"(?:card|ticket|board|strip|grid|row|col|column|number|cell|square|word)s?")
_OTHER_KEY = re.compile(
    r"call(?:s|ed)|draw[ns]|balls|mark(?:s|ed)|free.*|patterns?|size|meta.*|tags"
)
_NOT_A_GAP = re.compile(r"[^\s,;]")


def is_json(text: str) -> bool:
    """Broken JSON counts too, since its lines must not pass for rows. A [title] does not."""
    opens = r'[\[{]\s*(?:[\[{]|["\'][^"\'\n]*["\']\s*[:,]|(?:\d+|null)\s*,)|(?m:^\[\r?$)'
    if re.search(opens, text) is None:
        return False
    # A bracket within a title, with rows of plain numbers below it, is no JSON.
    ends_with_bracket = text.rstrip(" \t\r\n,;`").endswith(("]", "}"))
    is_unbalanced = text.count("[") + text.count("{") != text.count("]") + text.count("}")
    return ends_with_bracket or is_unbalanced or text.count("[") > 2


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise InputError("an object in the JSON has the same key twice: give each card its own")
    return found


def parse_json(text: str) -> object:
    """One value, or a list of those that follow one another, as in one card a line."""
    at = min(text.index(mark) for mark in "[{" if mark in text)
    if re.search(r"\d[\s,;]+\d", text[:at]):
        raise InputError("the text has numbers before its JSON: keep the cards in one format")
    text = text.rstrip("`\r\n")
    decoder = json.JSONDecoder(object_pairs_hook=_object)
    values = []
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            following = _NOT_A_GAP.search(text, end)
            at = following.start() if following else len(text)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or a number is too long") from None
    return values[0] if len(values) == 1 else values


def _is_nested(value: object) -> bool:
    return is_list(value) or isinstance(value, Mapping)


def _transposed(value: object) -> list[list[Any]]:
    columns = [read_list(column, "a column") for column in read_list(value, "the columns")]
    middle = len(columns) // 2
    # The middle column may leave out its free cell.
    if len(columns) % 2 == 1 and len(columns[middle]) == len(columns) - 1 == len(columns[0]) - 1:
        columns[middle].insert(middle, None)
    if len(set(map(len, columns))) > 1:
        raise InputError("a card's columns differ in length: write a free cell as null")
    return [list(row) for row in zip(*columns)]


def _opened(value: Mapping[Any, Any], depth: int) -> Any:
    """The lists that an object holds: a card's rows, or several cards."""
    pairs = [(str(key).strip().lower(), each) for key, each in value.items()]
    fields = dict(pairs)
    if set(LETTERS.lower()) <= fields.keys() and len(fields) == len(pairs):
        lettered = [fields[letter] for letter in LETTERS.lower()]
        if all(isinstance(column, Mapping) for column in lettered):  # keyed by a data frame's index
            index = list(lettered[0])
            if all(list(column) == index for column in lettered):
                lettered = [list(column.values()) for column in lettered]
        if any(map(is_list, lettered)):
            return _transposed(lettered)
        return lettered  # one row
    inner = [(key, each) for key, each in pairs if _is_nested(each)]
    inner = [(key, each) for key, each in inner if not _OTHER_KEY.fullmatch(key)]
    if not inner:
        raise InputError(f"{short_repr(value)} holds no card: give its rows as lists")
    named = [(key, each) for key, each in inner if _CARD_KEY.fullmatch(key)]
    if len(named) > 1:
        raise InputError(f"both {named[0][0]!r} and {named[1][0]!r} could hold the cards: keep one")
    if named or len(inner) == 1:
        [(key, held)] = named or inner
        if named and key.startswith("col") and is_list(held):
            return _transposed(held)
        return _plain(held, depth + 1)
    if all(re.fullmatch(r"(?:row|col|column)[ _]?\d", key) for key, _ in inner):
        parts = [each for _, each in sorted(inner, key=itemgetter(0))]
        if inner[0][0].startswith("col"):
            parts = _transposed(parts)
        return _plain(parts, depth + 1)
    cards = []
    for _, each in inner:
        card = _plain(each, depth + 1)
        if not any(map(is_list, card)):  # its key names a card, so a flat list is never a row
            card = [card]
        cards.append(card)
    return cards


def _plain(value: object, depth: int) -> Any:
    """With every object replaced by the lists that it holds."""
    if depth > _DEEPEST:
        raise InputError("the cards are nested too deeply: give a list of cards, each of rows")
    if isinstance(value, Mapping):
        return _opened(value, depth)
    if not is_list(value):
        return value
    return [_plain(entry, depth + 1) for entry in read_list(value, "the card")]


def _grids(value: list[Any]) -> list[list[list[Any]]]:
    """The lists of rows, at any depth."""
    lists = [isinstance(entry, list) for entry in value]
    if not any(lists):
        return [[value]]
    if not all(lists):
        raise InputError(f"a card is text or a list of rows, not {short_repr(value)}")
    if not any(isinstance(cell, list) for row in value for cell in row):
        return [value]
    return [grid for entry in value for grid in _grids(entry)]


def read_nested(value: object, words: bool) -> list[list[Line]]:
    """A block for each list of rows."""
    grids = _grids(_plain(value, 0))
    blocks = []
    for number, grid in enumerate(grids, 1):
        card = f" of card {number}" if len(grids) > 1 else ""
        rows = [_line(f"row {n}{card}", row) for n, row in enumerate(grid, 1)]
        # Among words, a later row is a header only where the cards have one each.
        if not words or (rows and is_header(rows[0].cells, words)):
            rows = [row for row in rows if not is_header(row.cells, words)]
        blocks.append([row for row in rows if row.cells])
    return blocks


def _line(where: str, row: list[Any]) -> Line:
    try:
        return Line(where, [cell_text(cell) for cell in row])
    except InputError as error:
        raise InputError(f"{where}: {error.cause}") from None
