"""The argument `digits`, which every query takes."""

from decimal import Decimal

from bingoprob.numbers.exact import Exact
from bingoprob.numbers.proof import Formula, exact_value, significant
from bingoprob.reading.arguments import read_digits


def answer(formula: Formula, digits: object) -> Exact | Decimal:
    """The one rule of queries: an Exact, or with `digits` a proven Decimal."""
    if digits is not None:
        return significant(formula, read_digits(digits))
    return exact_value(formula)
