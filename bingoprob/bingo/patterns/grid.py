"""A card's grid, and the shapes that have names. A set of cells is an integer, a bit for each."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from bingoprob.bingo.patterns.pictures import Picture, Place, read_picture
from bingoprob.errors import InputError
from bingoprob.stored import Stored


def members(cells: int) -> Iterator[int]:
    """Each cell of a set, as a set of its own, lowest first."""
    while cells:
        lowest = cells & -cells
        yield lowest
        cells ^= lowest


def union(sets: Iterable[int]) -> int:
    cells = 0
    for each in sets:
        cells |= each
    return cells


@dataclass(frozen=True)
class Grid(Stored):
    rows: int
    columns: int
    free: int = 0

    def mask(self, cells: Iterable[Place]) -> int:
        return union(1 << (row * self.columns + column) for row, column in cells)

    def picture(self, cells: int) -> Picture:
        places = (divmod(cell.bit_length() - 1, self.columns) for cell in members(cells))
        return Picture(self.rows, self.columns, frozenset(places))

    @property
    def everything(self) -> int:
        return (1 << self.rows * self.columns) - 1

    @property
    def numbered(self) -> int:
        return self.everything & ~self.free

    def all_rows(self) -> list[int]:
        return [((1 << self.columns) - 1) << (r * self.columns) for r in range(self.rows)]

    def all_columns(self) -> list[int]:
        first = self.mask((r, 0) for r in range(self.rows))
        return [first << c for c in range(self.columns)]

    def diagonals(self) -> list[int]:
        if self.rows != self.columns:
            raise InputError(
                f"a {self.rows}×{self.columns} card has no diagonals: it is not square"
            )
        side = range(self.rows)
        return [self.mask(zip(side, side)), self.mask(zip(side, reversed(side)))]

    def placements(self, picture: Picture) -> list[int]:
        """The picture's cells, at each place where it fits."""
        if picture.height > self.rows or picture.width > self.columns:
            return []
        cells = self.mask(picture.cells)
        return [
            cells << (r * self.columns + c)
            for r in range(self.rows - picture.height + 1)
            for c in range(self.columns - picture.width + 1)
        ]

    def corners(self) -> list[int]:
        return [self.mask(product((0, self.rows - 1), (0, self.columns - 1)))]

    def frame(self) -> list[int]:
        rows, columns = self.all_rows(), self.all_columns()
        return [rows[0] | rows[-1] | columns[0] | columns[-1]]

    def plus(self) -> list[int]:
        if not self.rows % 2 or not self.columns % 2:
            raise InputError(f"a {self.rows}×{self.columns} card has no middle row and column")
        return [self.all_rows()[self.rows // 2] | self.all_columns()[self.columns // 2]]

    def blocks(self, *pictures: str) -> list[int]:
        return [shape for text in pictures for shape in self.placements(read_picture(text))]

    def stamps(self) -> list[int]:
        return [block for block in self.blocks("XX/XX") if block & self.corners()[0]]

    def middle_row(self) -> int:
        if not self.rows % 2:
            raise InputError(f"a {self.rows}×{self.columns} card has no middle row")
        return self.all_rows()[self.rows // 2]

    def middle_column(self) -> int:
        if not self.columns % 2:
            raise InputError(f"a {self.rows}×{self.columns} card has no middle column")
        return self.all_columns()[self.columns // 2]

    def kite(self) -> list[int]:
        """The block in the top left corner, with the diagonal as its tail."""
        tail = self.diagonals()[0]
        blocks = self.blocks("XX/XX")
        if not blocks:
            return []
        return [blocks[0] | tail]

    def diamond(self, reach: int) -> list[int]:
        """The cells that lie `reach` steps from the centre."""
        if self.rows != self.columns or not self.rows % 2 or self.rows < 3:
            raise InputError(
                f"a {self.rows}×{self.columns} card has no diamond: that needs an odd square"
            )
        middle = self.rows // 2
        places = product(range(self.rows), repeat=2)
        return [self.mask((r, c) for r, c in places if abs(r - middle) + abs(c - middle) == reach)]

    def inside_square(self) -> list[int]:
        """The ring of eight around the centre."""
        if not self.rows % 2 or not self.columns % 2 or min(self.rows, self.columns) < 3:
            raise InputError(
                f"a {self.rows}×{self.columns} card has no inside square: that needs odd sides"
                " of 3 or more"
            )
        row, column = self.rows // 2, self.columns // 2
        block = product(range(row - 1, row + 2), range(column - 1, column + 2))
        return [self.mask(place for place in block if place != (row, column))]

    def turns(self, shapes: "Shapes") -> list[int]:
        """A name's shapes in every quarter turn that the grid has room for."""
        found = []
        errors = []
        for turns in range(4):
            upright = Grid(self.columns, self.rows) if turns % 2 else self
            try:
                pictures = list(map(upright.picture, shapes(upright)))
            except InputError as error:
                errors.append(error)
                continue
            for _ in range(turns):
                pictures = [picture.turned() for picture in pictures]
            found += [self.mask(picture.cells) for picture in pictures]
        if len(errors) == 4:
            raise errors[0]
        return found


Shapes = Callable[[Grid], list[int]]

_STROKES: dict[str, Callable[[Grid], int]] = {
    "top": lambda grid: grid.all_rows()[0],
    "middle": Grid.middle_row,
    "bottom": lambda grid: grid.all_rows()[-1],
    "left": lambda grid: grid.all_columns()[0],
    "stem": Grid.middle_column,
    "right": lambda grid: grid.all_columns()[-1],
    "rising": lambda grid: grid.diagonals()[1],
}


def _strokes(names: str) -> Shapes:
    """One shape, drawn with these strokes of a pen."""
    return lambda grid: [union(_STROKES[name](grid) for name in names.split())]


# "line" and "hardway line" are missing here because each game says what its lines are.
NAMED_SHAPES: dict[str, Shapes] = {
    "row": Grid.all_rows,
    "column": Grid.all_columns,
    "diagonal": Grid.diagonals,
    "corners": Grid.corners,
    "blackout": lambda grid: [grid.everything],
    "six pack": lambda grid: grid.blocks("XXX/XXX", "XX/XX/XX"),
    "nine pack": lambda grid: grid.blocks("XXX/XXX/XXX"),
    "x": lambda grid: [union(grid.diagonals())],
    "plus": Grid.plus,
    "frame": Grid.frame,
    "postage stamp": Grid.stamps,
    "top row": _strokes("top"),
    "middle row": _strokes("middle"),
    "bottom row": _strokes("bottom"),
    "letter t": _strokes("top stem"),
    "letter l": _strokes("left bottom"),
    "letter u": _strokes("left bottom right"),
    "letter c": _strokes("top left bottom"),
    "letter e": _strokes("top left middle bottom"),
    "letter h": _strokes("left middle right"),
    "letter z": _strokes("top rising bottom"),
    "kite": Grid.kite,
    "diamond": lambda grid: grid.diamond(grid.rows // 2),
    "small diamond": lambda grid: grid.diamond(1),
    "inside square": Grid.inside_square,
    "cell": lambda grid: list(members(grid.numbered)),
}
