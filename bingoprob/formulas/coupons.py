"""The coupon collector: N equally likely kinds, drawn one at a time."""

from collections.abc import Sequence
from itertools import accumulate

from bingoprob.formulas import plan
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.reading.arguments import read_number
from bingoprob.symbolic.notation import (
    Operand,
    Product,
    Sum,
    binomial,
    bracketed,
    count,
    formula,
    harmonic,
    or_symbol,
    power,
    require,
)

_KINDS, _COUNT = or_symbol(count(1)), or_symbol(count())


def _plus_geometric(pmf: Sequence[Exact], p: Exact) -> list[Exact]:
    """The convolution with a geometric wait: new[n] = p old[n - 1] + (1 - p) new[n - 1]."""
    return list(accumulate(pmf[:-1], lambda new, old: p * old + (1 - p) * new, initial=ZERO))


@formula(plan.convolution, kinds=count(1), draws=count())
def coupon_pmf(kinds: Operand, draws: Operand) -> Operand:
    """The coupon convolution: the chance that the last of the `kinds` comes on draw `draws`.

        T = G(N/N) + G((N - 1)/N) + ... + G(1/N),  with independent geometric waits G(p)

    >>> coupon_pmf(3, 4)
    Exact(2, 9)
    """
    pmf = [ONE] + [ZERO] * int(draws)
    for held in range(int(kinds)):
        pmf = _plus_geometric(pmf, (kinds - held) / kinds)
    return pmf[-1]


@formula(kinds=_KINDS, draws=_COUNT)
def coupon_cdf(kinds: Operand, draws: Operand) -> Operand:
    """The chance that that many `draws` bring all the `kinds`, by inclusion and exclusion.

        P(T <= n) = Σ_j (-1)^j C(N, j) (1 - j/N)^n

    >>> coupon_cdf(3, 4)
    Exact(4, 9)
    >>> coupon_cdf("N", "n")
    Sum((-1)**j*(1 - j/N)**n*binomial(N, j), (j, 0, N))
    """
    return Sum(lambda j: (-1) ** j * binomial(kinds, j) * power(1 - j / kinds, draws), 0, kinds)


@formula(kinds=_KINDS)
def coupon_mean(kinds: Operand) -> Operand:
    """The mean draws for all the `kinds`.

        E[T] = N H(N),  where H(N) = 1 + 1/2 + ... + 1/N

    >>> coupon_mean(6)
    Exact(147, 10)
    """
    return kinds * harmonic(kinds)


@formula(kinds=_KINDS)
def coupon_variance(kinds: Operand) -> Operand:
    """The variance of the draws for all the `kinds`.

        Var[T] = N² (1 + 1/2² + ... + 1/N²) - N H(N)

    >>> coupon_variance(6)
    Exact(3899, 100)
    """
    return kinds**2 * harmonic(kinds, 2) - kinds * harmonic(kinds)


@formula(kinds=_KINDS, z=or_symbol(read_number))
def coupon_pgf(kinds: Operand, z: Operand) -> Operand:
    """The generating function, at `z`, of the draws for all the `kinds`: a factor for each wait.

        E[z^T] = Π_j j z / (N - (N - j) z),  for |z| (N - 1) < N

    >>> coupon_pgf(2, "1/2")
    Exact(1, 6)
    """
    require(abs(z) * (kinds - 1) < kinds, "the series diverges: |z| must be below N / (N - 1)")
    return Product(lambda j: j * z / bracketed(kinds - (kinds - j) * z), 1, kinds)


@formula(kinds=_KINDS, draws=_COUNT, distinct=_COUNT)
def occupancy(kinds: Operand, draws: Operand, distinct: Operand) -> Operand:
    """The chance that that many `draws` bring exactly `distinct` of the `kinds`.

        P(k kinds after n) = C(N, k) Σ_j (-1)^j C(k, j) ((k - j)/N)^n

    >>> occupancy(3, 4, 2)
    Exact(14, 27)
    """
    k = distinct
    onto = Sum(lambda j: (-1) ** j * binomial(k, j) * power((k - j) / kinds, draws), 0, k)
    return binomial(kinds, k) * onto


def missing_at_most(most: Operand, j: Operand) -> Operand:
    """The weight of each set of j kinds in the chance that at most `most` kinds are missing.

        P(at most t missing) = Σ_j (-1)^(j - t) C(j - 1, t) S_j

    S_j sums, over those sets, the chance that all j are missing. As C(-1, t) is (-1)^t from t = 0
    on, and 0 before, this holds for every whole t.
    """
    return (-1) ** (j - most) * binomial(j - 1, most)
