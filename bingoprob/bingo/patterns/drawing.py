"""A pattern as a notebook shows it: a few of the ways to win, each on a grid."""

from itertools import combinations, islice

from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import Grid, union
from bingoprob.bingo.patterns.tree import AtLeast, Drawn, Joined, Layout, Node, goal_of
from bingoprob.display import html_grid, paragraph
from bingoprob.runtime.budget import charge

_USUAL_SIDE = 5
_MOST_GRIDS = 6  # they fit on one line of a notebook
_CELL_COST = 5  # of laying one cell of a pattern on a grid, or of drawing it
_WHAT = "drawing this pattern"


def drawing(node: Node) -> str:
    """On the card that a picture fixes; else on 5×5, or a grid that is large enough."""
    leaves = _leaves(node)
    grid = _grid([leaf for leaf in leaves if isinstance(leaf, Drawn)])
    cells = grid.rows * grid.columns
    charge(_CELL_COST * cells * (len(leaves) + _MOST_GRIDS), _WHAT)
    lines = [*grid.all_rows(), *grid.all_columns()]
    if grid.rows == grid.columns:
        lines += grid.diagonals()
    ways = _some_ways(goal_of(node, Layout(grid, tuple(lines))))
    html = [_drawn(grid, way) for way in ways[:_MOST_GRIDS]]
    if len(ways) > _MOST_GRIDS:
        html.append(paragraph("and more"))
    return "\n".join(html)


def _leaves(node: Node) -> list[object]:
    """The names and pictures in a pattern."""
    leaves: list[object] = []
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if isinstance(part, Joined):
            waiting += part.parts
        elif isinstance(part, AtLeast):
            waiting.append(part.part)
        else:
            leaves.append(part)
    return leaves


def _grid(pictures: list[Drawn]) -> Grid:
    rows = columns = _USUAL_SIDE
    for drawn in pictures:
        if not drawn.anywhere:
            return Grid(drawn.picture.height, drawn.picture.width)
        trimmed = drawn.picture.trimmed()
        rows, columns = max(rows, trimmed.height), max(columns, trimmed.width)
    return Grid(rows, columns)


def _some_ways(goal: Goal) -> list[int]:
    """The marked cells of some wins: more than can be drawn, if there are."""
    wanted = _MOST_GRIDS + 1
    ways: list[int] = []
    for clause in goal.clauses[:wanted]:
        met = [0]
        for count, shapes in clause:
            spread = _spread(shapes, wanted + count)
            choices = [union(some) for some in islice(combinations(spread, count), wanted)]
            met = [cells | more for cells in met for more in choices][:wanted]
        ways += met
    return list(dict.fromkeys(ways))


def _spread(shapes: tuple[int, ...], count: int) -> tuple[int, ...]:
    """At least `count` of them, from all through the list, so that unlike shapes are seen."""
    return shapes[:: max(len(shapes) // count, 1)]


def _drawn(grid: Grid, cells: int) -> str:
    marked = grid.picture(cells).cells
    texts = [[""] * grid.columns for _ in range(grid.rows)]
    for row, column in marked:
        texts[row][column] = "X"  # it shows even where a viewer strips the colour
    return html_grid(texts, marked)
