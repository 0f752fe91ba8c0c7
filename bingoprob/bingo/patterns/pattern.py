"""Pattern, and the functions that build one in code."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bingoprob.bingo.patterns import text, tree
from bingoprob.bingo.patterns.drawing import drawing
from bingoprob.bingo.patterns.tree import Named, Node, join
from bingoprob.display import preview
from bingoprob.errors import InputError, short_repr
from bingoprob.public import Public
from bingoprob.reading.arguments import CountLike, is_list, read_count, read_flag, read_list
from bingoprob.stored import Stored


@dataclass(frozen=True, init=False, repr=False)
class Pattern(Stored, metaclass=Public):
    """A way to win, apart from any one card. ``a | b`` is either, and ``a & b`` is both.

    Any call that takes a Pattern takes its text too.

    Parameters
    ----------
    win : str, Pattern or list
        Text as in the notes, or a picture as rows of 0 and 1, or of booleans.

    Notes
    -----
    The text may be:

    - a name, such as "line", "row", "column", "diagonal", "hardway line", "corners", "X", "plus",
      "frame", "inside square", "blackout", "six pack", "nine pack", "postage stamp", "top line",
      "T", "L", "U", "kite" or "diamond";
    - "crazy" and a name, for any quarter turn;
    - a count and a name, as in "2 lines";
    - any cells, as in "any 5";
    - a picture, as in "X.X/.../X.X";
    - these joined by "or", "and" and brackets.

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> Pattern("2 lines") | "Four Corners"
    <Pattern: 2 lines or corners>
    >>> BINGO75.calls(Pattern("X") | "frame").median()
    68
    """

    _node: Node

    def __init__(self, win: Win | Iterable[Iterable[Any]]) -> None:
        vars(self)["_node"] = read_win(win)

    def __str__(self) -> str:
        return str(self._node)

    def __repr__(self) -> str:
        return f"<Pattern: {self}>"

    def _repr_html_(self) -> str:
        return preview("Pattern", str(self), lambda: drawing(self._node))

    def __or__(self, other: Win) -> Pattern:
        return _pattern(join("or", [self._node, read_win(other)]))

    def __ror__(self, other: Win) -> Pattern:
        return Pattern(other) | self

    def __and__(self, other: Win) -> Pattern:
        return _pattern(join("and", [self._node, read_win(other)]))

    def __rand__(self, other: Win) -> Pattern:
        return Pattern(other) & self


Win = str | Pattern


def _pattern(node: Node) -> Pattern:
    pattern = object.__new__(Pattern)
    vars(pattern)["_node"] = node
    return pattern


def read_win(win: object) -> Node:
    if isinstance(win, Pattern):
        return win._node
    if isinstance(win, str):
        return text.parse(win)
    if is_list(win):
        entries = read_list(win, "a picture")
        if entries and all(map(is_list, entries)):
            return text.drawn(entries)
    raise InputError(f'a win is a Pattern, or text such as "2 lines", not {short_repr(win)}')


def at_least(k: CountLike, pattern: Win) -> Pattern:
    """At least `k` of the distinct shapes of a pattern. They may overlap.

    Parameters
    ----------
    k : int
        How many shapes must be complete.
    pattern : Pattern or str
        The shapes.

    Returns
    -------
    Pattern

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> at_least(2, "row or corners")
    <Pattern: 2 of (row or corners)>
    >>> BINGO75.calls(at_least(2, "postage stamp")).median()
    60
    """
    return _pattern(tree.at_least(read_count(k, "k", 1), read_win(pattern)))


def lines(k: CountLike = 1) -> Pattern:
    """At least `k` lines, as the game defines them.

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> BINGO75.calls(lines(2)).median()
    50
    """
    return at_least(k, _pattern(Named("line")))


def rows(k: CountLike = 1) -> Pattern:
    """At least `k` rows.

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> BINGO90.calls(rows(2)).mean(digits=4)
    Decimal('77.56')
    """
    return at_least(k, _pattern(Named("row")))


def shape(picture: str | Iterable[Any], anywhere: bool = False, rotate: bool = False) -> Pattern:
    """The pattern of the cells that a picture marks.

    Parameters
    ----------
    picture : str, list or array
        Text with rows split by "/" or line ends, or a list or an array of rows. X, 1 or True
        marks a cell.
    anywhere : bool
        Whether the shape may lie anywhere on the card; its blank margins are then ignored.
        Otherwise the picture is of the whole card.
    rotate : bool
        Whether its quarter turns win too. Its mirror images are not added.

    Returns
    -------
    Pattern

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> BINGO75.calls(shape("X...X/.X.X./..X../..X../..X..")).median()
    68
    >>> shape("XX/X.", anywhere=True, rotate=True)
    <Pattern: XX/X. anywhere turned any way>
    >>> shape([[1, 0, 1], [0, 1, 0], [0, 1, 0]])
    <Pattern: X.X/.X./.X.>
    """
    node = text.drawn(picture, read_flag(anywhere, "anywhere"), read_flag(rotate, "rotate"))
    return _pattern(node)
