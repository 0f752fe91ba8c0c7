"""A distribution's first rows, as a notebook shows them."""

from functools import partial
from itertools import islice

from bingoprob.display import FIRST_ROWS, html_table
from bingoprob.distributions.law import Law
from bingoprob.distributions.search import quantile
from bingoprob.distributions.values import value_of
from bingoprob.numbers.exact import Exact, value_text
from bingoprob.numbers.proof import significant

_DIGITS = 4
_START = Exact(1, 10)  # with no least value, the rows start at this quantile


def first_rows(law: Law, denominator: int, quantity: str) -> str:
    rows = []
    first = law.shape.least
    if first is None:
        first = quantile(law, _START)
        rows.append(["⋮"] * 3)
    values = list(islice(filter(law.possible, law.onward(first)), FIRST_ROWS))
    for n in values:
        chances = (significant(partial(chance, n), _DIGITS) for chance in (law.pmf, law.cdf))
        rows.append([value_text(value_of(n, denominator)), *(f"{each:g}" for each in chances)])
    if values[-1] != law.support[1]:
        rows.append(["⋮"] * 3)
    return html_table([quantity, "pmf", "cdf"], rows)
