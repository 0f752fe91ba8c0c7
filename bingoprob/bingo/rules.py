"""Rules: a game's checked rules, and what fits them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from bingoprob.bingo.counting.tallies import Groups
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import Grid
from bingoprob.bingo.patterns.pattern import read_win
from bingoprob.bingo.patterns.pictures import looks_like_picture, read_cells
from bingoprob.bingo.patterns.tree import Layout, Node, distinct_shapes, goal_of, is_plain
from bingoprob.collecting.pity import Pity, read_pity
from bingoprob.errors import InputError, short_repr, unknown
from bingoprob.reading.arguments import plain_words, read_count, read_flag
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.runtime.budget import limit_size
from bingoprob.stored import Stored

_LARGEST_CARD = 10_000  # cells; each shape is a mask of that many bits

PRESETS: dict[str, dict[str, Any]] = {
    "75": {"rows": 5, "columns": 5, "balls": 75, "free": "centre", "lettered": True},
    "90": {"rows": 3, "columns": 5, "balls": 90, "lines": "row"},
    "80": {"rows": 4, "columns": 4, "balls": 80, "lettered": True},
    "30": {"rows": 3, "columns": 3, "balls": 30, "lettered": True},
}


@dataclass(frozen=True)
class Rules(Stored):
    layout: Layout
    balls: int
    lettered: bool
    replace: bool
    pity: Pity | None
    lines: str = field(compare=False)

    @classmethod
    def read(
        cls,
        size: tuple[object, object],
        balls: object,
        free: object,
        lettered: object,
        lines: object,
        replace: object,
        pity: object,
    ) -> Rules:
        grid = _read_grid(read_count(size[0], "rows", 1), read_count(size[1], "columns", 1), free)
        cells = grid.numbered.bit_count()
        if not cells:
            raise InputError("every cell is free: a card needs at least one number")
        pool = cells
        if balls is not None:
            pool = read_count(balls, "balls", 1)
        if pool < cells:
            raise InputError(
                f"too few balls: a card of {cells} numbers needs at least {cells}, not {pool}"
            )
        if lines is None:
            lines = _usual_lines(grid)
        line = read_win(lines)
        if not is_plain(line):
            raise InputError(f'lines must be single shapes, like "row or column", not "{line}"')
        layout = Layout(grid, tuple(distinct_shapes(line, Layout(grid, None))))
        is_lettered = read_flag(lettered, "lettered")
        replaces = read_flag(replace, "replace")
        rules = cls(layout, pool, is_lettered, replaces, read_pity(pity), str(line))
        tallest = max(map(int.bit_count, rules.groups))
        if rules.lettered and (pool % grid.columns or rules.share < tallest):
            raise InputError(
                f"{short_repr(pool)} balls cannot letter {grid.columns} columns: each needs an "
                "equal "
                f"share of at least {tallest}, so use a multiple of {grid.columns} from "
                f"{tallest * grid.columns} up"
            )
        return rules

    @property
    def grid(self) -> Grid:
        return self.layout.grid

    @property
    def groups(self) -> Groups:
        """The cells that draw on each share of the balls."""
        if not self.lettered:
            return (self.grid.numbered,)
        return tuple(cells & ~self.grid.free for cells in self.grid.all_columns())

    @property
    def share(self) -> int:
        """The balls that each group of cells draws on."""
        if self.lettered:
            return self.balls // self.grid.columns
        return self.balls

    def goal(self, win: Node) -> Goal:
        return goal_of(win, self.layout).marked(self.grid.free)

    def recipe(self) -> Recipe:
        grid = self.grid
        size = {"rows": grid.rows, "columns": grid.columns, "balls": self.balls}
        options = self._options()
        for name, preset in PRESETS.items():
            if preset == size | options:
                return call(f"BINGO{name}")
        return call("Game", *size.values(), **options)

    def _options(self) -> dict[str, object]:
        """The options of `Game` that differ from its defaults."""
        grid = self.grid
        options: dict[str, object] = {}
        if grid.free and grid.free == _centre(grid):
            options["free"] = "centre"
        elif grid.free:
            options["free"] = str(grid.picture(grid.free))
        if self.lettered:
            options["lettered"] = True
        if self.lines != _usual_lines(grid):
            options["lines"] = self.lines
        if self.replace:
            options["replace"] = True
        if self.pity:
            options["pity"] = self.pity._as_recipe()
        return options

    def describe(self) -> str:
        grid = self.grid
        kind = "lettered" if self.lettered else "unlettered"
        parts = [f"{grid.rows}×{grid.columns} {kind} cards, {short_repr(self.balls)} balls"]
        if grid.free and grid.free == _centre(grid):
            parts.append("free centre")
        elif grid.free:
            parts.append(f"free cells {grid.picture(grid.free)}")
        parts.append(f"a line is a {self.lines}")
        if self.replace:
            parts.append("balls are replaced")
        return "; ".join(parts)


def _usual_lines(grid: Grid) -> str:
    if grid.rows == grid.columns:
        return "row or column or diagonal"
    return "row or column"


def _centre(grid: Grid) -> int:
    """The centre cell, or 0 if a side is even."""
    if grid.rows % 2 == 0 or grid.columns % 2 == 0:
        return 0
    return grid.mask([(grid.rows // 2, grid.columns // 2)])


def _read_grid(rows: int, columns: int, free: object) -> Grid:
    limit_size(
        rows * columns, _LARGEST_CARD, f"a {short_repr(rows)}×{short_repr(columns)} card", "cells"
    )
    grid = Grid(rows, columns)
    if free is None:
        return grid
    if isinstance(free, str) and not looks_like_picture(free):
        if plain_words(free) not in ("centre", "center"):
            error = unknown("free cell", free, ["centre"])
            raise InputError(f"{error} (other free cells take a picture, such as X../.../...)")
        if not _centre(grid):
            raise InputError(f"a {rows}×{columns} card has no centre: list its free cells instead")
        return Grid(rows, columns, _centre(grid))
    return Grid(rows, columns, grid.mask(read_cells(free, "free", rows, columns)))
