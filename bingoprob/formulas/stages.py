"""Several wins in one draw."""

from bingoprob.symbolic.notation import Operand, binomial, count, formula, or_symbol, require

_POSITIVE = or_symbol(count(1))


@formula(columns=_POSITIVE, balls=_POSITIVE, first=_POSITIVE, second=_POSITIVE, third=_POSITIVE)
def rows_pmf(
    columns: Operand, balls: Operand, first: Operand, second: Operand, third: Operand
) -> Operand:
    """The probability that a ticket completes its three rows on three given calls.

    With i rows done, any of the other 3 − i may be next. Its last cell comes on its call t, and its
    others on earlier calls that no row has taken::

        Π (3 − i) C(t − 1 − i columns, columns − 1) / C(balls − i columns, columns)

    over i from 0 to 2.

    Parameters
    ----------
    columns : int or symbol
        The cells in a row.
    balls : int or symbol
        The balls in the game.
    first, second, third : int or symbol
        The calls, which must rise.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    The fastest 90-ball ticket:

    >>> rows_pmf(5, 90, 5, 10, 15)
    Exact(1, 5776025174441584878816)
    >>> rows_pmf(5, 90, "a", "b", "c").subs({"a": 5, "b": 10, "c": 15}).doit() ** -1
    5776025174441584878816
    """
    cells = 3 * columns
    require(cells <= balls, f"a card of {cells} cells needs at least {cells} balls, not {balls}")
    require(first < second, f"the calls must rise, but {first} is followed by {second}")
    require(second < third, f"the calls must rise, but {second} is followed by {third}")
    require(third <= balls, f"calls must be at most the {balls} balls, not {third}")

    def row(done: int, call: Operand) -> Operand:
        taken = done * columns
        ways = binomial(call - 1 - taken, columns - 1)
        return (3 - done) * ways / binomial(balls - taken, columns)

    return row(0, first) * row(1, second) * row(2, third)
