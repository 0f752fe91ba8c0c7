"""Reading how many cards play on a night."""

from collections.abc import Mapping

from bingoprob.bingo.position import Position
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.mapped import mapped
from bingoprob.distributions.values import value_of
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import value_text
from bingoprob.reading.arguments import is_list, read_count, read_list

_NAME = "cards (the attendance)"


def read_attendance(cards: object) -> Law:
    if isinstance(cards, Mapping) or is_list(cards):
        raise InputError(
            f"{_NAME} must be one number of random cards or a Distribution, such as "
            f"distribution({{600: 1, 900: 2}}), not {short_repr(cards)}"
        )
    if not isinstance(cards, Distribution):
        return Finite.certain(read_count(cards, _NAME, 1))
    law, denominator = cards._law, cards._denominator
    if None in law.support:
        raise InputError(f"{_NAME} must have finitely many values, and this has no end")
    sizes = {n: value_of(n, denominator) for n in law.values() if law.possible(n)}
    for size in sizes.values():
        if size < 1 or size.denominator > 1:
            raise InputError(
                f"{_NAME} must be a whole number of cards from 1 up, but it may be "
                f"{value_text(size)}"
            )
    if denominator == 1:
        return law
    return mapped(law, tuple((n, int(size)) for n, size in sizes.items()))


def read_sizes(position: Position, cards: object) -> list[int]:
    """Several attendances, each certain."""
    sizes = [read_count(size, _NAME, 1) for size in read_list(cards, "cards")]
    if not sizes:
        raise InputError("cards must hold at least one number of cards")
    position.require_one(max(sizes))
    return list(dict.fromkeys(sizes))
