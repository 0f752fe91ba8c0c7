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
    """The probability that the last of the N `kinds` comes on draw number `draws`.

    This is the coupon convolution::

        T = G(N/N) + G((N - 1)/N) + ... + G(1/N),  with independent geometric waits G(p)

    Examples
    --------
    The last face of a die on the tenth roll:

    >>> coupon_pmf(6, 10)
    Exact(11585, 139968)
    """
    pmf = [ONE] + [ZERO] * int(draws)
    for held in range(int(kinds)):
        pmf = _plus_geometric(pmf, (kinds - held) / kinds)
    return pmf[-1]


@formula(kinds=_KINDS, draws=_COUNT)
def coupon_cdf(kinds: Operand, draws: Operand) -> Operand:
    """The probability that n `draws` bring all N `kinds`, by inclusion and exclusion.

    ::

        P(T <= n) = Σ_j (-1)^j C(N, j) (1 - j/N)^n

    Examples
    --------
    Every face of a die in ten rolls:

    >>> coupon_cdf(6, 10)
    Exact(38045, 139968)
    >>> coupon_cdf("N", "n")
    Sum((-1)**j*(1 - j/N)**n*binomial(N, j), (j, 0, N))
    """
    return Sum(lambda j: (-1) ** j * binomial(kinds, j) * power(1 - j / kinds, draws), 0, kinds)


@formula(kinds=_KINDS)
def coupon_mean(kinds: Operand) -> Operand:
    """The mean draws for all N `kinds`.

    ::

        E[T] = N H(N),  where H(N) = 1 + 1/2 + ... + 1/N

    Examples
    --------
    The faces of a die, and an album of 682 stickers:

    >>> coupon_mean(6), round(coupon_mean(682))
    (Exact(147, 10), 4844)
    """
    return kinds * harmonic(kinds)


@formula(kinds=_KINDS)
def coupon_variance(kinds: Operand) -> Operand:
    """The variance of the draws for all N `kinds`.

    ::

        Var[T] = N² (1 + 1/2² + ... + 1/N²) - N H(N)

    Examples
    --------
    For the faces of a die:

    >>> coupon_variance(6)
    Exact(3899, 100)
    """
    return kinds**2 * harmonic(kinds, 2) - kinds * harmonic(kinds)


@formula(kinds=_KINDS, z=or_symbol(read_number))
def coupon_pgf(kinds: Operand, z: Operand) -> Operand:
    """The generating function, at `z`, of the draws for all N `kinds`: a factor for each wait.

    ::

        E[z^T] = Π_j j z / (N - (N - j) z),  for |z| (N - 1) < N

    Examples
    --------
    For the faces of a die:

    >>> coupon_pgf(6, "1/2")
    Exact(1, 924)
    """
    require(abs(z) * (kinds - 1) < kinds, "the series diverges: |z| must be below N / (N - 1)")
    return Product(lambda j: j * z / bracketed(kinds - (kinds - j) * z), 1, kinds)


@formula(kinds=_KINDS, draws=_COUNT, distinct=_COUNT)
def occupancy(kinds: Operand, draws: Operand, distinct: Operand) -> Operand:
    """The probability that some draws bring exactly that many `distinct` kinds.

    ::

        P(k kinds after n) = C(N, k) Σ_j (-1)^j C(k, j) ((k - j)/N)^n

    Parameters
    ----------
    kinds : int or symbol
        The number N of equally likely kinds.
    draws : int or symbol
        The number n of draws.
    distinct : int or symbol
        The number k of kinds that come.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    No shared birthday among 23 people:

    >>> round(float(occupancy(365, 23, 23)), 4)
    0.4927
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
