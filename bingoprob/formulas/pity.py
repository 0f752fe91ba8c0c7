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
    """The pity recursion: the chance of all `kinds` by draw `draws`, with points saved to the last.

    With k kinds drawn there have been n - k duplicates, and each missing kind takes `cost` of them.

        P(n + 1, k) = P(n, k) k/N + P(n, k - 1) (N - k + 1)/N
        P(T <= n) = Σ P(n, k)  over the k with n - k >= cost (N - k)

    >>> pity_cdf(3, 2, 4)
    Exact(26, 27)
    """
    size, ways = int(kinds), [1]
    for _ in range(int(draws)):
        ways = next_draw(ways, wasted=range(size + 1), useful=range(size, -1, -1))[: size + 1]
    done = sum(w for k, w in enumerate(ways) if draws - k >= cost * (kinds - k))
    return Exact(done, sum(ways))
