"""Rules as plain data, and what they say about one real position."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from operator import eq


@dataclass(frozen=True)
class Win:
    """`needed` of `shapes`, each a set of (row, column); and/or another win."""

    shapes: tuple
    needed: int = 1
    joiner: str | None = None
    other: "Win | None" = None

    def made(self, marked):
        own = sum(shape <= marked for shape in self.shapes) >= self.needed
        if self.joiner == "and":
            return own and self.other.made(marked)
        return own or (self.joiner == "or" and self.other.made(marked))

    def complete(self, marked):
        shapes = set(self.shapes) | set(self.other.shapes if self.other else ())
        return sum(shape <= marked for shape in shapes)

    def cheapest(self, marked, cells):
        """Every smallest set of cells whose purchase wins."""
        for size in range(len(cells) + 1):
            choices = map(frozenset, combinations(cells - marked, size))
            if found := [bought for bought in choices if self.made(marked | bought)]:
                return found
        raise AssertionError("the win cannot be made")

    def lacking(self, marked, cells):
        return len(self.cheapest(marked, cells)[0])


def straight_lines(rows, columns):
    lines = [{(r, c) for c in range(columns)} for r in range(rows)]
    lines += [{(r, c) for r in range(rows)} for c in range(columns)]
    if rows == columns:
        lines += [{(i, i) for i in range(rows)}, {(i, rows - 1 - i) for i in range(rows)}]
    return tuple(dict.fromkeys(map(frozenset, lines)))


def named_shapes(rows, columns, free):
    """The shapes of some names, on a grid that has them."""
    cells = [(r, c) for r in range(rows) for c in range(columns)]

    def where(test):
        return frozenset(cell for cell in cells if test(*cell))

    last, right = rows - 1, columns - 1
    corners = [(a, b) for a in (0, last) for b in (0, right)]
    names = {
        "cell": [frozenset([cell]) for cell in cells if cell not in free],
        "top line": [where(lambda r, c: r == 0)],
        "bottom line": [where(lambda r, c: r == last)],
        "L": [where(lambda r, c: r == last or c == 0)],
        "U": [where(lambda r, c: r == last or c in (0, right))],
        "crazy L": [where(lambda r, c, a=a, b=b: r == a or c == b) for a, b in corners],
    }
    if rows % 2:
        names["middle line"] = [where(lambda r, c: 2 * r == last)]
    if columns % 2:
        names["T"] = [where(lambda r, c: r == 0 or 2 * c == right)]
    if rows == columns > 1:
        names["kite"] = [where(lambda r, c: r == c or max(r, c) < 2)]
    if rows == columns > 1 and rows % 2:
        names["diamond"] = [where(lambda r, c: abs(2 * r - last) + abs(2 * c - last) == last)]
    return {name: tuple(dict.fromkeys(shapes)) for name, shapes in names.items()}


@dataclass(frozen=True)
class Points:
    cost: int
    earn: int = 1
    spend: str = "last"
    start: int = 0


@dataclass(frozen=True)
class Bingo:
    rows: int
    columns: int
    balls: int
    free: frozenset = frozenset()
    lettered: bool = False
    replace: bool = False
    points: Points | None = None

    @property
    def cells(self):
        return frozenset((r, c) for r in range(self.rows) for c in range(self.columns))

    def pools(self):
        """Pairs of some numbered cells and the balls that they are filled from."""
        numbered = sorted(self.cells - self.free)
        if not self.lettered:
            return [(numbered, range(1, self.balls + 1))]
        share = self.balls // self.columns
        return [
            ([cell for cell in numbered if cell[1] == c], range(c * share + 1, (c + 1) * share + 1))
            for c in range(self.columns)
        ]

    def marks(self, card, called):
        return self.free | {cell for ball, cell in card.items() if ball in called}


@dataclass(frozen=True)
class Album:
    weights: tuple
    blank: Fraction = Fraction(0)
    copies: int | tuple = 1
    pack: int = 1
    owned: frozenset = frozenset()
    points: Points | None = None

    @cached_property
    def wanted(self):
        return self.copies if isinstance(self.copies, tuple) else (self.copies,) * len(self.weights)

    def start(self, need):
        counts = tuple(copies * (kind in self.owned) for kind, copies in enumerate(self.wanted))
        return self._spend(counts, self.points.start if self.points else 0, need)

    def _complete(self, counts):
        return sum(map(eq, counts, self.wanted))

    def held(self, state):
        return self._complete(state[0])

    def after(self, state, kinds, need):
        """The state after a draw of these kinds; none is a blank."""
        counts, wasted = list(state[0]), 0 if kinds else 1
        for kind in kinds:
            if counts[kind] == self.wanted[kind]:
                wasted += 1
            else:
                counts[kind] += 1
        return self._spend(
            counts, state[1] + wasted * (self.points.earn if self.points else 0), need
        )

    def _spend(self, counts, points, need):
        counts = list(counts)
        if self.points:
            short = need - self._complete(counts)
            if self.points.spend == "asap" or points >= short * self.points.cost:
                while self._complete(counts) < need and points >= self.points.cost:
                    missing = [
                        kind for kind, count in enumerate(counts) if count < self.wanted[kind]
                    ]
                    counts[min(missing, key=self.weights.__getitem__)] = 1
                    points -= self.points.cost
        return tuple(counts), points if self._complete(counts) < need else 0


@dataclass(frozen=True)
class Gacha:
    rates: tuple
    soft: int | None = None
    step: Fraction = Fraction(0)
    hard: int | None = None
    featured: Fraction | tuple = Fraction(1)
    guarantee: bool = False
    since: int = 0
    guaranteed: bool = False
    spark: int | None = None
    ceiling: int | None = None
    scheduled: bool = False  # whether the rates go by the total pull number, in a cycle
    misses: int = 0
    pulled: int = 0
    among: int = 1  # the featured items; the first is the wanted one

    def rate(self, pull, total=1):
        if pull == self.hard:
            return Fraction(1)
        raised = max(pull - self.soft + 1, 0) if self.soft else 0
        place = (total - 1) % len(self.rates) if self.scheduled else min(pull, len(self.rates)) - 1
        return min(self.rates[place] + raised * self.step, Fraction(1))

    def chance(self, misses, sure):
        listed = self.featured if isinstance(self.featured, tuple) else (self.featured,)
        return 1 if sure or (misses and self.guarantee) else listed[min(misses, len(listed) - 1)]

    def at_ceiling(self, total, has_come):
        bought_before = self.spark and self.pulled >= self.spark
        return total == self.ceiling and not has_come and not bought_before

    def bought(self, total):
        return bool(self.spark) and total % self.spark == 0
