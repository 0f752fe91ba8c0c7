"""Columns: how a random card and the calls share out the balls.

Once the number of balls called in each column is known, random cards are independent. An
unlettered card is the case of one column. A state is the number of further balls in each column,
and states are indexed as a tally is: the first column varies fastest.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import perm, prod
from operator import mul

from bingoprob.bingo.counting.tallies import Groups, Tally, marking_weights
from bingoprob.errors import InputError
from bingoprob.kernels.binomials import binomial_row
from bingoprob.kernels.convolution import pack, unpack
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.costs import product_cost, sum_cost
from bingoprob.stored import Stored

_WHAT = "counting the random cards of this game"
_UNPACKING_COST = 1 / 5  # for each state


@dataclass(frozen=True)
class Columns(Stored):
    """Each group of cells takes its numbers from its own `share` of balls; some are out."""

    groups: Groups
    share: int
    called: tuple[int, ...]

    @property
    def left(self) -> list[int]:
        """The balls of each column that are in the cage."""
        return [self.share - called for called in self.called]

    @property
    def balls(self) -> int:
        return sum(self.left)

    @property
    def cards(self) -> int:
        """The number of ways to fill in a card: the denominator of its chances."""
        return prod(perm(self.share, group.bit_count()) for group in self.groups)

    @property
    def states(self) -> int:
        return prod(left + 1 for left in self.left)

    def within(self, cells: int) -> "Columns":
        """For a pattern on these cells: the rest of the card might as well not be there."""
        return Columns(tuple(group & cells for group in self.groups), self.share, self.called)

    def _by_column(self) -> Iterator[list[list[int]]]:
        """For each column, by further balls and then by hits: the cards with any one marking."""
        for group, called in zip(self.groups, self.called):
            cells = group.bit_count()
            calls = range(called, self.share + 1)
            afford(len(calls) * cells / 2, _WHAT)
            yield [marking_weights(cells, self.share, n) for n in calls]

    def _contract(self, tally: Tally) -> int:
        """Turn each column's hits into its further balls, and pack the states side by side."""
        blocks = list(tally)
        size = self._card_bytes
        for rows in self._by_column():
            charge(len(blocks) * len(rows) * (0.1 + 4 * sum_cost(8 * size)), _WHAT)
            blocks = [pack(_times(rows, part), size) for part in _parts(blocks, len(rows[0]))]
            size *= len(rows)
        return blocks[0]

    @property
    def _card_bytes(self) -> int:
        # A tally may count a card once for each of its cells.
        return (self.cards * max(map(int.bit_count, self.groups))).bit_length() // 8 + 1

    def by_state(self, tally: Tally) -> list[int]:
        """For every state, the cards whose marking `tally` counts."""
        charge(self.states * _UNPACKING_COST, _WHAT)
        return unpack(self._contract(tally), self._card_bytes, self.states)

    def with_marking(self, tally: Tally) -> int:
        """The cards whose present marking `tally` counts."""
        blocks = list(tally)
        for group, called in zip(self.groups, self.called):
            row = marking_weights(group.bit_count(), self.share, called)
            blocks = [sum(map(mul, row, part)) for part in _parts(blocks, len(row))]
        return blocks[0]

    def reader(self, tally: Tally) -> Callable[[int], int]:
        """`by_state` as a function of the state's index, in a fraction of the memory."""
        width = self._card_bytes
        data = self._contract(tally).to_bytes(width * self.states, "little")
        return lambda index: int.from_bytes(data[index * width : (index + 1) * width], "little")

    def by_new_balls(self, tally: Tally) -> list[int]:
        """By new balls: the pairs of a card and a set of balls that `tally` counts.

        All columns share one variable, so this never visits the states.
        """
        width = (self.cards.bit_length() + self.balls) // 8 + 1
        reserve(width * self.balls * (sum(map(int.bit_count, self.groups)) + 4), _WHAT)
        blocks = list(tally)
        bits = 8 * width
        for rows in self._by_column():
            sets = binomial_row(len(rows) - 1)
            more = 8 * width * len(rows)
            charge(len(blocks) * product_cost(bits, more) + len(rows[0]) * len(rows), _WHAT)
            factors = [pack(map(mul, sets, by_balls), width) for by_balls in zip(*rows)]
            blocks = [sum(map(mul, part, factors)) for part in _parts(blocks, len(factors))]
            bits += more
        return unpack(blocks[0], width, self.balls + 1)


def _times(matrix: list[list[int]], vector: list[int]) -> list[int]:
    return [sum(map(mul, row, vector)) for row in matrix]


def _parts(blocks: list[int], span: int) -> Iterator[list[int]]:
    """Runs of a tally's entries that differ only in the hits of its first column."""
    return (blocks[i : i + span] for i in range(0, len(blocks), span))


def require_waiting(cards: list[int]) -> list[int]:
    """Counts of the cards that have not won. Every later chance is divided by the first."""
    if not cards[0]:
        raise InputError(
            "every possible card has already made this win, so nothing is left to call"
        )
    return cards
