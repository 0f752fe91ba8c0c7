"""Bingo cards. Balls are called without replacement, so a card's hits are hypergeometric."""

from collections.abc import Iterable, Mapping, Sequence

import sympy
from sympy.polys.densetools import dup_shift

from bingoprob.errors import InputError, short_repr
from bingoprob.formulas import plan
from bingoprob.kernels.binomials import binomial_row
from bingoprob.reading.arguments import read_integer, read_list
from bingoprob.symbolic.notation import (
    Operand,
    Sum,
    binomial,
    bracketed,
    count,
    factored,
    formula,
    or_symbol,
    power,
    require,
)

_COUNT = or_symbol(count())
_POSITIVE = or_symbol(count(1))


def _read_counts(value: object, name: str) -> list[int]:
    counts = [read_integer(ways, f"each of {name}") for ways in read_list(value, name)]
    require(bool(counts), f"{name} must list the winning markings by hits, as Game.counts does")
    cells = len(counts) - 1
    plan.card(cells)
    for hits, (ways, most) in enumerate(zip(counts, binomial_row(cells))):
        if not 0 <= ways <= most:
            raise InputError(
                f"{name}[{hits}] must be from 0 to {short_repr(most)}, the markings of {cells} "
                "cells "
                f"with {hits} hits, not {short_repr(ways)}"
            )
    return counts


def inclusion_exclusion(counts: Sequence[int]) -> list[int]:
    """The a_j with Σ a_j x^j = Σ counts[k] x^k (1 − x)^(cells − k): a signed weight for j cells."""
    return [int(a) for a in dup_shift(list(counts), -1, sympy.ZZ)]


@formula(rows=_POSITIVE, columns=_POSITIVE, full=_COUNT, hits=_COUNT)
def fill_count(rows: Operand, columns: Operand, full: Operand, hits: Operand) -> Operand:
    """The number of markings of a card that fill `full` rows or more.

    ::

        Σ (−1)^(j − full) C(j − 1, j − full) C(rows, j) C((rows − j) columns, hits − j columns)

    over j from full to rows, with C(−1, 0) = 1.

    Parameters
    ----------
    rows, columns : int or symbol
        The size of the card.
    full : int or symbol
        The fewest rows that must be full.
    hits : int or symbol
        The number of marked cells.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    The ways in which six hits fill a row of a 90-ball ticket:

    >>> fill_count(3, 5, 1, 6)
    Exact(30, 1)
    """

    def term(j: Operand) -> Operand:
        overlap = power(-1, j - full)
        if j != 0:
            overlap *= binomial(j - 1, j - full)
        return overlap * binomial(rows, j) * binomial((rows - j) * columns, hits - j * columns)

    return Sum(term, full, rows)


@formula(balls=_COUNT, cells=_COUNT, calls=_COUNT, hits=_COUNT)
def hypergeometric(balls: Operand, cells: Operand, calls: Operand, hits: Operand) -> Operand:
    """The probability that some calls make exactly that many `hits` on one card.

    ::

        C(calls, hits) C(balls − calls, cells − hits) / C(balls, cells)

    Parameters
    ----------
    balls : int or symbol
        The balls in the game.
    cells : int or symbol
        The numbers on the card.
    calls : int or symbol
        The balls called.
    hits : int or symbol
        How many of the card's numbers are called.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    Two hits on a 75-ball card in the first five calls:

    >>> hypergeometric(75, 24, 5, 2)
    Exact(191590, 575313)
    """
    require(cells <= balls, f"a card of {cells} cells needs at least {cells} balls, not {balls}")
    require(calls <= balls, f"calls must be at most the {balls} balls, not {calls}")
    return binomial(calls, hits) * binomial(balls - calls, cells - hits) / binomial(balls, cells)


@formula(counts=_read_counts, balls=_COUNT, calls=_COUNT)
def card_cdf(counts: Iterable[Operand], balls: Operand, calls: Operand) -> Operand:
    """The probability that one card has won after some calls.

    This is the hypergeometric sum ::

        Σ counts[k] / C(cells, k) × hypergeometric(balls, cells, calls, k)

    collected into its shortest form, in which each term asks that j given cells are all hit::

        Σ a_j C(calls, j) / C(balls, j),  where  Σ a_j x^j = Σ counts[k] x^k (1 − x)^(cells − k)

    Parameters
    ----------
    counts : list of int
        ``Game.counts(win)`` of a game with no marks yet.
    balls : int or symbol
        The balls in the game.
    calls : int or symbol
        The balls called.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> card_cdf(BINGO90.counts("row"), 90, 5)
    Exact(1, 14649756)
    >>> card_cdf(BINGO90.counts("full house"), 90, "n")
    binomial(n, 15)/binomial(90, 15)
    """
    a = inclusion_exclusion(list(counts))
    cells = len(a) - 1
    require(cells <= balls, f"a card of {cells} cells needs at least {cells} balls, not {balls}")
    require(calls <= balls, f"calls must be at most the {balls} balls, not {calls}")
    return signed_hits({j: weight for j, weight in enumerate(a) if weight}, balls, calls)


def signed_hits(a: Mapping[int, int], balls: Operand, calls: Operand) -> Operand:
    """Σ a_j C(calls, j) / C(balls, j)."""
    terms = (weight * binomial(calls, j) / binomial(balls, j) for j, weight in a.items())
    return bracketed(sum(terms))


@formula(counts=_read_counts, balls=_COUNT)
def card_mean(counts: Iterable[Operand], balls: Operand) -> Operand:
    """The mean call on which one card wins.

    The card waits (balls + 1) / (cells + 1) calls, on average, for each next hit. So the mean is ::

        (balls + 1) / (cells + 1) × Σ (1 − counts[k] / C(cells, k))

    Parameters
    ----------
    counts : list of int
        ``Game.counts(win)`` of a game with no marks yet.
    balls : int or symbol
        The balls in the game.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> card_mean(BINGO75.counts("line"), sympy.Symbol("B"))
    4245967*(B + 1)/7800450
    """
    wins = list(counts)
    cells = len(wins) - 1
    require(cells <= balls, f"a card of {cells} cells needs at least {cells} balls, not {balls}")
    require(wins[-1] == 1, "counts must end in 1: a full card that has not won has no mean call")
    hits = Sum(lambda k: 1 - wins[int(k)] / binomial(cells, k), 0, cells)
    return factored(hits / (cells + 1) * (balls + 1))


@formula(counts=_read_counts, balls=_COUNT, calls=_COUNT, cards=_POSITIVE)
def hall_cdf(counts: Iterable[Operand], balls: Operand, calls: Operand, cards: Operand) -> Operand:
    """The probability that some card in a hall of random unlettered cards has won.

    ::

        1 − (1 − card_cdf(counts, balls, calls))^cards

    Lettered cards under one caller are not independent: for those use ``Game.calls(win, cards)``.

    Parameters
    ----------
    counts : list of int
        ``Game.counts(win)`` of a game with no marks yet.
    balls : int or symbol
        The balls in the game.
    calls : int or symbol
        The balls called.
    cards : int or symbol
        The number of cards.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> round(float(hall_cdf(BINGO90.counts("row"), 90, 20, 100)), 4)
    0.1005
    """
    return 1 - power(bracketed(1 - card_cdf(counts, balls, calls)), cards)
