"""The parts of a pattern, and how each is laid on a grid.

A pattern is a tree. Its leaves are `Named` or `Drawn` shapes, or `AtLeast` so many of those, and
`Joined` joins parts by "or" or "and". `goal_of` turns a tree into sets of one grid's cells.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import and_
from typing import TypeVar

from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import NAMED_SHAPES, Grid
from bingoprob.bingo.patterns.pictures import Picture
from bingoprob.errors import InputError
from bingoprob.stored import Stored, stored_as

_NO_PLURAL = ("x", "plus", "corners")


@dataclass(frozen=True)
class Layout(Stored):
    """A grid, and the shapes that count as its lines; None while those are being defined."""

    grid: Grid
    lines: tuple[int, ...] | None


@dataclass(frozen=True)
class Named(Stored):
    name: str

    def __str__(self) -> str:
        return " ".join(word.upper() if len(word) == 1 else word for word in self.name.split())

    def shapes(self, layout: Layout) -> list[int]:
        if self.name in NAMED_SHAPES:
            return NAMED_SHAPES[self.name](layout.grid)
        if self.name.startswith("crazy "):
            return layout.grid.turns(NAMED_SHAPES[self.name.removeprefix("crazy ")])
        if layout.lines is None:
            raise InputError('lines cannot be defined by "line": write it like "row or column"')
        if self.name == "hardway line":
            return [line for line in layout.lines if not line & layout.grid.free]
        return list(layout.lines)


@dataclass(frozen=True)
class Drawn(Stored):
    picture: Picture
    anywhere: bool = False
    rotate: bool = False

    def __str__(self) -> str:
        text = str(self.picture)
        if text == "X":  # alone, it would read back as the letter
            text += "/"
        if self.anywhere:
            text += " anywhere"
        if self.rotate:
            text += " turned any way"
        return text

    def shapes(self, layout: Layout) -> list[int]:
        grid = layout.grid
        upright = self.picture.trimmed() if self.anywhere else self.picture
        turns = [upright]
        while self.rotate and len(turns) < 4:
            turns.append(turns[-1].turned())
        if not self.anywhere:
            turns = [p for p in turns if (p.height, p.width) == (grid.rows, grid.columns)]
            if not turns:
                self.picture.check_size(grid.rows, grid.columns)
        return [shape for picture in turns for shape in grid.placements(picture)]


@dataclass(frozen=True)
class AtLeast(Stored):
    count: int
    part: Node

    def __str__(self) -> str:
        if isinstance(self.part, Named) and self.part.name.split()[-1] not in _NO_PLURAL:
            return f"{self.count} {self.part}s"
        return f"{self.count} of ({self.part})"

    def shapes(self, layout: Layout) -> list[int]:
        return self.part.shapes(layout)


@dataclass(frozen=True, eq=False, repr=False)
class Joined(Stored):
    """These nest to any depth, so nothing here recurses."""

    word: str  # "or" or "and"
    parts: tuple[Node, ...]

    def steps(self) -> tuple[Token, ...]:
        """The tree in postfix order."""
        steps: list[Token] = []
        waiting: list[Node] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Joined):
                steps.append((node.word, len(node.parts)))
                waiting += node.parts
            else:
                steps.append(node)
        return tuple(reversed(steps))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Joined) and self.steps() == other.steps()

    def __hash__(self) -> int:
        return hash(self.steps())

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return from_steps, (self.steps(),)

    def __str__(self) -> str:
        texts: list[str] = []
        waiting: list[Node | str] = [self]
        while waiting:
            node = waiting.pop()
            if isinstance(node, Joined):
                waiting.append(")")
                for part in reversed(node.parts):
                    waiting += [part, f" {node.word} "]
                waiting[-1] = "("  # in place of a word before the first part
            else:
                texts.append(str(node))
        return "".join(texts[1:-1])  # the whole needs no brackets

    def shapes(self, layout: Layout) -> list[int]:
        if self.word == "and":
            raise InputError(f'"{self}" has no shapes to count, since it joins patterns with "and"')
        return [shape for part in self.parts for shape in part.shapes(layout)]


Node = Named | Drawn | AtLeast | Joined


Token = Named | Drawn | AtLeast | tuple[str, int]  # a leaf, or a word that joins so many parts
T = TypeVar("T")


def _fold(
    steps: Iterable[Token], leaf: Callable[[Node], T], joined: Callable[[str, list[T]], T]
) -> T:
    """The value of a tree in postfix order, from those of its leaves."""
    done: list[T] = []
    for step in steps:
        if isinstance(step, tuple):
            word, count = step
            done[-count:] = [joined(word, done[-count:])]
        else:
            done.append(leaf(step))
    return done[0]


@stored_as("pattern")
def from_steps(steps: Iterable[Token]) -> Node:
    """Pickles name this function."""
    return _fold(steps, lambda node: node, join)


def join(word: str, parts: list[Node]) -> Node:
    if len(parts) == 1:
        return parts[0]
    flat: list[Node] = []
    for node in parts:
        if isinstance(node, Joined) and node.word == word:
            flat += node.parts
        else:
            flat.append(node)
    return Joined(word, tuple(flat))


def is_plain(node: Node) -> bool:
    """Whether any one of the node's shapes wins."""
    if isinstance(node, Joined):
        return node.word == "or" and all(map(is_plain, node.parts))
    return not isinstance(node, AtLeast)


def at_least(count: int, node: Node) -> Node:
    if count == 1:
        return node
    if not is_plain(node):
        raise InputError(f'at_least counts single shapes, such as "line or corners", not "{node}"')
    return AtLeast(count, node)


def distinct_shapes(node: Node, layout: Layout) -> list[int]:
    """Shapes are distinct as drawn, even where they differ only in free cells."""
    return sorted(set(node.shapes(layout)))


def _joined_goal(word: str, goals: list[Goal]) -> Goal:
    if word == "and":
        return reduce(and_, goals)
    return Goal.of(clause for goal in goals for clause in goal.clauses)


def goal_of(node: Node, layout: Layout) -> Goal:
    if isinstance(node, Joined):
        return _fold(node.steps(), lambda leaf: goal_of(leaf, layout), _joined_goal)
    shapes = distinct_shapes(node, layout)
    needed = node.count if isinstance(node, AtLeast) else 1
    if len(shapes) < needed:
        raise InputError(
            f'"{node}" cannot be won: a {layout.grid.rows}×{layout.grid.columns} card of this game '
            f"has {len(shapes) or 'none'} of its shapes"
        )
    return Goal.at_least(needed, shapes)
