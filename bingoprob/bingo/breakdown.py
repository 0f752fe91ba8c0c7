"""The table of the sum behind one card's chance of having won."""

from collections.abc import Iterable
from fractions import Fraction

from bingoprob.arithmetic.exact import ZERO, Exact
from bingoprob.tables.cells import Cell, Rounding
from bingoprob.tables.table import Table, assemble

_HEADERS = ("hits", "P(hits)", "P(win given hits)", "product")


def breakdown_table(
    shares: Iterable[tuple[int, int | Fraction, int | Fraction]],
    rules: str,
    rounding: Rounding,
    caption: object,
) -> Table:
    """`shares` holds each number of hits, its weight, and the part of it that has not won."""

    def cell(chance: Exact) -> Cell:
        # The records keep the exact chances, so that they add up to the cdf.
        return Cell(rounding.chance(lambda _: chance).text, chance)

    possible = [(hits, Exact(weight), lost) for hits, weight, lost in shares if weight]
    whole = sum((weight for _, weight, _ in possible), ZERO)
    chances = [(hits, weight / whole, (weight - lost) / weight) for hits, weight, lost in possible]
    rows = [[Cell.count(hits), cell(p), cell(won), cell(p * won)] for hits, p, won in chances]
    note = f"The products sum to {cell(sum((p * won for _, p, won in chances), ZERO)).text}"
    return assemble(_HEADERS, rows, {"": rules}, rounding, caption, [note])
