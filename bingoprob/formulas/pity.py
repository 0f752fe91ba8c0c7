"""Pity: every duplicate earns a point, and `cost` points buy a missing kind."""

from collections.abc import Iterable, Sequence
from operator import add, mul

from bingoprob.formulas import plan
from bingoprob.numbers.exact import Exact
from bingoprob.symbolic.notation import Operand, count, formula


def next_draw(ways: Sequence[int], wasted: Iterable[int], useful: Iterable[int]) -> list[int]:
    """One step of the pity recursion: a draw leaves k as it is, or raises it by one.

    new[k] = ways[k] wasted[k] + ways[k - 1] useful[k - 1]
    """
    stay, rise = map(mul, ways, wasted), map(mul, ways, useful)
    return list(map(add, [*stay, 0], [0, *rise]))


@formula(plan.pity, kinds=count(1), cost=count(1), draws=count())
def pity_cdf(kinds: Operand, cost: Operand, draws: Operand) -> Operand:
    """The probability of holding all the kinds by some draw, with pity points saved to the last.

    This is the pity recursion. With k kinds drawn there have been n - k duplicates, so ::

        P(n + 1, k) = P(n, k) k/N + P(n, k - 1) (N - k + 1)/N
        P(T <= n) = Σ P(n, k)  over the k with n - k >= cost (N - k)

    Parameters
    ----------
    kinds : int
        The number N of equally likely kinds.
    cost : int
        The duplicates that buy one missing kind.
    draws : int
        The number n of draws.

    Returns
    -------
    Exact

    Examples
    --------
    A 6×6 board in 80 draws, where ten duplicates buy a cell:

    >>> round(float(pity_cdf(36, 10, 80)), 4)
    0.6879
    """
    size, ways = int(kinds), [1]
    for _ in range(int(draws)):
        ways = next_draw(ways, wasted=range(size + 1), useful=range(size, -1, -1))[: size + 1]
    done = sum(w for k, w in enumerate(ways) if draws - k >= cost * (kinds - k))
    return Exact(done, sum(ways))
