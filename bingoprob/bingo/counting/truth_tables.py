"""The cells lacking, for all markings at once: a set of markings is an integer, a bit for each.

That integer is the truth table of "the marking is in the set", so one `&` or `|` serves all
markings. A whole card's table would be too long, so the cells are split in two. For each marking of
the outer cells, one integer holds all markings of the inner ones, and "lacks at most d + 1" follows
from "lacks at most d" by a shift for each cell.

Outer markings that a symmetry of the card makes alike are done once. The second half of this file
finds those symmetries, and their orbits.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from bingoprob.bingo.counting.tallies import COUNTING, Groups, Packing, Tally
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.costs import sum_cost
from bingoprob.runtime.progress import track

Seeds = list[tuple[int, int]]  # outer cells, and the inner markings that win with them
Completions = tuple[tuple[Tally, ...], tuple[Tally, ...]]  # as drawn, and after the best purchase
Permutation = dict[int, int]  # where each cell goes

_KEPT_BYTES = 40_000_000  # of tables met before, which many outer markings share
_LEVEL_OPERATIONS = 25  # on a table, to grow it by one level and count it, if some are cached
_DEAR_LEVELS = 8  # later levels hold every marking, or are cached
_ORBIT_COST = 0.15  # of finding the orbits, for each outer marking
_ORBIT_BYTES = 100
_ORBIT_EXCESS = 1.1  # some orbits are smaller than the group, so there are more of them
_LARGEST_SIDE = 6  # of a square card that truth tables can hold


def with_bit(i: int, size: int) -> int:
    """Of `size` markings, those that have cell i: runs of 2^i zeros and 2^i ones, in turn."""
    run = 1 << i
    markings = ((1 << run) - 1) << run
    length = 2 * run
    while length < size:
        markings |= markings << length
        length *= 2
    return markings


class TruthTables(Caching):
    """For these winning `sets`. Each symmetry in `group` must keep them, and the `inner` cells."""

    def __init__(
        self, sets: tuple[int, ...], groups: Groups, inner: int, group: list[Permutation]
    ) -> None:
        self._sets = sets
        self._packing = Packing(groups)
        self._inner = list(members(inner))
        self._outer = list(members(union(groups) & ~inner))
        self._group = group
        self._size = 1 << len(self._inner)
        self._all = (1 << self._size) - 1
        self._having = [with_bit(i, self._size) for i in range(len(self._inner))]
        self._classes = self._by_shift()

    def _by_shift(self) -> list[tuple[int, int]]:
        """The inner markings by their hits, each with the place of those hits in a packed tally."""
        classes = {0: 1}
        for i, cell in enumerate(self._inner):
            grown: dict[int, int] = defaultdict(int, classes)
            for shift, markings in classes.items():
                grown[shift + self._packing.shift[cell]] |= markings << (1 << i)
            classes = grown
        return list(classes.items())

    def _seeds(self, sets: tuple[int, ...]) -> Seeds:
        charge(len(sets) * (5 + len(self._inner) * sum_cost(self._size)), COUNTING)
        seeds: dict[int, int] = defaultdict(int)
        for cells in sets:
            markings = self._all
            for cell, having in zip(self._inner, self._having):
                if cell & cells:
                    markings &= having
            outer = sum(1 << i for i, cell in enumerate(self._outer) if cell & cells)
            seeds[outer] |= markings
        return list(seeds.items())

    def _cost_of_each(self, seeds: int, levels: int) -> float:
        step = sum_cost(self._size)
        return seeds * (0.04 + step / 2) + min(levels, _DEAR_LEVELS) * _LEVEL_OPERATIONS * step

    def cost(self, seeds: int, levels: int) -> float:
        """The work of one pass over all markings."""
        return (1 << len(self._outer)) * self._cost_of_each(seeds, levels) / len(self._group)

    @lazy
    def _orbits(self) -> list[tuple[int, int]]:
        charge(_ORBIT_COST * (1 << len(self._outer)), COUNTING)
        return _orbits(self._outer, self._group)

    def _outer_markings(self, seeds: int, levels: int) -> Iterator[tuple[int, int, int]]:
        """The unmarked outer cells, how many markings are alike, and the shift of their hits."""
        markings = 1 << len(self._outer)
        reserve(markings * (1 + _ORBIT_BYTES // len(self._group)), COUNTING)
        afford(self.cost(seeds, levels) * _ORBIT_EXCESS + markings * _ORBIT_COST, COUNTING)
        work = len(self._orbits) * self._cost_of_each(seeds, levels)
        charge(work, COUNTING)
        shifts = [self._packing.shift[cell] for cell in self._outer]
        for marking, alike in track(self._orbits, "markings", work):
            yield ~marking, alike, sum(s for i, s in enumerate(shifts) if marking >> i & 1)

    def _within(self, seeds: Seeds, unmarked: int) -> Iterator[int]:
        """For d = 0, 1, ..., the inner markings that lack at most d, until that is all of them."""
        by_outer_cells = [0] * (len(self._outer) + len(self._inner) + 1)
        for outer, markings in seeds:
            by_outer_cells[(outer & unmarked).bit_count()] |= markings
        within = 0
        for fresh in by_outer_cells:
            if within:
                within = self._one_more(within)
            within |= fresh
            yield within
            if within == self._all:
                return

    @cached(_KEPT_BYTES, size=lambda markings: 200 + markings.bit_length() // 4)
    def _one_more(self, markings: int) -> int:
        """These markings, and those that are one cell short of any of them."""
        nearer = markings
        for i, having in enumerate(self._having):
            nearer |= (markings & having) >> (1 << i)
        return nearer

    @cached(_KEPT_BYTES, size=lambda packed: 8400 + packed.bit_length() // 8)  # and its key
    def _count(self, markings: int) -> int:
        """The packed tally of these markings."""
        return sum([(markings & own).bit_count() << shift for shift, own in self._classes])

    def _tallies(self, totals: list[int]) -> tuple[Tally, ...]:
        return tuple(self._packing.finish(total, self._inner + self._outer) for total in totals)

    def by_lacking(self, levels: int) -> tuple[Tally, ...]:
        """Entry d counts the markings that lack exactly d cells."""
        seeds = self._seeds(self._sets)
        totals = [0] * levels
        for unmarked, alike, shift in self._outer_markings(len(seeds), levels):
            before = 0
            for d, within in zip(range(levels), self._within(seeds, unmarked)):
                if within:
                    count = self._count(within)
                    totals[d] += (count - before) * alike << shift
                    before = count
        return self._tallies(totals)

    def _also_having(self, other: Goal, levels: int, bought: bool) -> tuple[Tally, ...]:
        """Of the markings that lack exactly d cells, those that meet the `other` goal.

        With `bought`, those that would meet it after buying the right d cells.
        """
        seeds = self._seeds(self._sets)
        others = self._seeds(other.winning_sets())
        totals = [0] * levels
        for unmarked, alike, shift in self._outer_markings(len(seeds) + len(others), 2 * levels):
            reach = self._within(others, unmarked)
            having = next(reach)
            before = 0
            for d, within in zip(range(levels), self._within(seeds, unmarked)):
                totals[d] += self._count((within ^ before) & having) * alike << shift
                before = within
                if bought:
                    having = next(reach, self._all)
        return self._tallies(totals)

    def completions(self, goal: Goal, shapes: tuple[int, ...], levels: int) -> list[Completions]:
        """For j = 1, 2, ... and by cells lacking: the markings with j shapes complete."""
        completions = []
        for j in range(1, len(shapes) + 1):
            enough = Goal.at_least(j, shapes)
            drawn = self._also_having(enough, levels, bought=False)
            completions.append((drawn, self._also_having(enough & goal, levels, bought=True)))
        return completions


# Symmetries of a square card that keep a pattern, and the markings that they make alike.


def symmetries(side: int, cells: int, families: Sequence[Sequence[int]]) -> list[Permutation]:
    """The group of the moves that keep these cells, and each family of shapes as a whole."""
    if not 1 < side <= _LARGEST_SIDE:
        return [{cell: cell for cell in members(cells)}]
    counted = [Counter(family) for family in families]
    return [
        move
        for move in _grid_moves(side)
        if image(cells, move) == cells and all(_keeps(move, family) for family in counted)
    ]


def _keeps(move: Permutation, family: Counter[int]) -> bool:
    return all(family[image(shape, move)] == repeats for shape, repeats in family.items())


def _grid_moves(side: int) -> Iterator[Permutation]:
    """Every rearrangement of rows and columns that keeps the two diagonals."""
    last = side - 1
    for rows in permutations(range(side)):
        if all(rows[last - i] == last - rows[i] for i in range(side)):
            for columns in (rows, rows[::-1]):
                places = list(product(rows, columns))
                yield {1 << i: 1 << (r * side + c) for i, (r, c) in enumerate(places)}
                yield {1 << i: 1 << (c * side + r) for i, (r, c) in enumerate(places)}


def image(cells: int, move: Permutation) -> int:
    return sum(move[cell] for cell in members(cells))


def kept_part(cells: int, group: list[Permutation], most: int) -> int:
    """As many cells as possible, up to `most`, that every move keeps together: a subset sum."""
    orbits = {union(move[cell] for move in group) for cell in members(cells)}
    by_size = {0: 0}
    for orbit in sorted(orbits):
        for size, part in list(by_size.items()):
            by_size.setdefault(size + orbit.bit_count(), part | orbit)
    return by_size[max(size for size in by_size if size <= most)]


def _subset_sums(values: Sequence[int]) -> list[int]:
    sums = [0]
    for value in values:
        sums += [total + value for total in sums]
    return sums


def _orbits(cells: list[int], group: list[Permutation]) -> list[tuple[int, int]]:
    """One marking of `cells` from each orbit, as a bit for each cell, with the orbit's size."""
    place = {cell: 1 << i for i, cell in enumerate(cells)}
    moves = {tuple(place[move[cell]] for cell in cells) for move in group}
    # A marking's images are those of its low half plus those of its high half, from two tables.
    half = len(cells) // 2
    lows = list(zip(*(_subset_sums(bits[:half]) for bits in moves)))
    highs = list(zip(*(_subset_sums(bits[half:]) for bits in moves)))
    seen = bytearray(1 << len(cells))
    found = []
    marking = 0
    while marking >= 0:
        high, low = divmod(marking, 1 << half)
        orbit = set(map(int.__add__, lows[low], highs[high]))
        for other in orbit:
            seen[other] = 1
        found.append((marking, len(orbit)))
        marking = seen.find(0, marking)
    return found
