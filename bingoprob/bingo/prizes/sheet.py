"""The pay sheet: a pay table's figures, laid out as cells of text."""

from collections.abc import Sequence
from decimal import Decimal

from bingoprob.bingo.prizes.payments import Payments
from bingoprob.bingo.prizes.prize import Prize
from bingoprob.errors import short_repr
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.numbers.proof import fixed, significant
from bingoprob.tables.cells import BLANK, Cell, Rounding

_LEAST_WHOLE_ODDS = 100  # shorter odds need decimals to show three digits
_LEAST_EXPONENT_ODDS = 10**21  # longer odds are too wide for a column
ODDS_NOTE = "Odds are rounded to a whole number, or to 3 digits if below 100 or past 10^21."


def rows(
    prizes: Sequence[Prize], payments: Payments, stake: Exact, rounding: Rounding
) -> list[list[Cell]]:
    """A row for each prize, and then one for any prize."""
    listed = []
    for i, prize in enumerate(prizes):
        assert prize.within is not None  # a pay table fills it in
        label = prize.name or str(prize.win)
        if not payments.chances[i]:
            why = "always covered" if payments.can_be_won(i) else "too few calls"
            label += f" (never paid: {why})"
        cells = [Cell.label(label), Cell.count(prize.within), Cell.count(prize.amount)]
        listed.append(cells + _figures(payments.chances[i], payments.means[i] / stake, rounding))
    totals = _figures(1 - payments.one_misses, payments.mean / stake, rounding)
    return [*listed, [Cell.label("any prize"), BLANK, BLANK, *totals]]


def note_for_all(cards: int, payments: Payments, stake: Exact, rounding: Rounding) -> str:
    mean = rounding.number(lambda: payments.mean * cards)
    hit = rounding.chance(lambda: 1 - payments.all_miss())
    returned = _return_cell(payments.mean / stake, rounding)
    return (
        f"Rows are for one card. For all {short_repr(cards)} cards: "
        f"stake {value_text(stake * cards)}, mean payout {mean.text}, "
        f"hit frequency {hit.text}, return {returned.text}."
    )


def _figures(chance: Exact, part_of_return: Exact, rounding: Rounding) -> list[Cell]:
    """The cells of chance, odds and return."""
    chance_cell = rounding.chance(lambda: chance)
    return [chance_cell, _odds_cell(chance, rounding), _return_cell(part_of_return, rounding)]


def is_exact(rounding: Rounding) -> bool:
    return rounding.places is None and rounding.digits is None


def _odds_cell(chance: Exact, rounding: Rounding) -> Cell:
    """To a whole number, but to three digits if they are short or very long."""
    if not chance:
        return Cell("never", None)
    odds = 1 / chance
    if is_exact(rounding):
        return Cell(f"1 in {odds:,}", odds)
    if odds == 1:
        return Cell("1 in 1", Decimal(1))
    if _LEAST_WHOLE_ODDS <= odds < _LEAST_EXPONENT_ODDS:
        rounded = fixed(lambda: odds, 0)
    else:
        rounded = significant(lambda: odds, 3)
    form = ",f" if odds < _LEAST_EXPONENT_ODDS else "e"
    return Cell(f"1 in {rounded:{form}}", rounded)


def _return_cell(value: Exact, rounding: Rounding) -> Cell:
    """A return can pass 1, so it is not written as a chance is."""
    if rounding.style != "percent":
        return rounding.number(lambda: value)
    percent = rounding.number(lambda: value * 100)
    return Cell(f"{percent.text}%", percent.value)
