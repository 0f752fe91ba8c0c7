"""Packs as they are sold: boosters with rarity slots, and boxes from which nothing is put back."""

import math
from collections.abc import Sequence

from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import read_count, read_list, read_probability
from bingoprob.symbolic.expressions import expression
from bingoprob.symbolic.notation import (
    Operand,
    Sum,
    binomial,
    bracketed,
    count,
    formula,
    or_symbol,
    power,
    require,
)


def _read_kinds(value: object, name: str) -> list[Exact]:
    return [Exact(read_count(kinds, f"each of {name}", 1)) for kinds in read_list(value, name)]


def _read_slots(value: object, name: str) -> list[list[Exact]]:
    slots = [read_list(slot, f"each of {name}") for slot in read_list(value, name)]
    return [[read_probability(p, f"each chance in {name}") for p in slot] for slot in slots]


@formula(kinds=_read_kinds, slots=_read_slots, packs=or_symbol(count()))
def slots_cdf(
    kinds: Sequence[Operand], slots: Sequence[Sequence[Operand]], packs: Operand
) -> Operand:
    """The probability that some packs bring one copy of every kind of every rarity.

    Leave out k_r of the N_r kinds of each rarity r. By inclusion and exclusion ::

        P(T <= n) = Σ_k Π_r (-1)^k_r C(N_r, k_r) × Π_slots (1 - Σ_r p_r k_r / N_r)^n

    Parameters
    ----------
    kinds : list of int
        The number N_r of equally likely kinds of each rarity.
    slots : list of lists of numbers
        For each card of a pack, the probability p_r of each rarity.
    packs : int or symbol
        The number n of packs.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    Two commons and two rares in two packs, whose second slot is the better:

    >>> slots_cdf([2, 2], [["9/10", "1/10"], ["1/2", "1/2"]], 2)
    Exact(59, 800)
    """
    for slot in slots:
        require(len(slot) == len(kinds), "each slot must list a chance for each entry of kinds")
        require(sum(slot) <= 1, f"a slot's chances total {sum(slot)}, which is over 1")
    if not isinstance(packs, Exact):
        kinds = list(map(expression, kinds))  # so that each Σ stays one

    def avoids(slot: Sequence[Operand], left_out: list[Operand]) -> Operand:
        return bracketed(1 - sum(k * p / size for k, p, size in zip(left_out, slot, kinds)))

    def over_the_rest(left_out: list[Operand]) -> Operand:
        if len(left_out) == len(kinds):
            return math.prod(power(avoids(slot, left_out), packs) for slot in slots)
        size = kinds[len(left_out)]

        def term(k: Operand) -> Operand:
            return (-1) ** k * binomial(size, k) * over_the_rest([*left_out, k])

        return Sum(term, 0, size, index=f"k_{len(left_out) + 1}")

    return over_the_rest([])


@formula(items=or_symbol(count(1)), prizes=or_symbol(count()), need=or_symbol(count()))
def box_mean(items: Operand, prizes: Operand, need: Operand) -> Operand:
    """The mean draws for some of the prizes in a box, from which nothing is put back.

    The K prizes cut the other items into K + 1 runs of the same mean length, so ::

        E[T] = r (N + 1) / (K + 1)

    Parameters
    ----------
    items : int or symbol
        The number N of items in the box, with the prizes.
    prizes : int or symbol
        The number K of prizes.
    need : int or symbol
        The number r of them that are needed.

    Returns
    -------
    Exact or sympy expression

    Examples
    --------
    Two of the three prizes in a box of 100:

    >>> box_mean(100, 3, 2)
    Exact(101, 2)
    """
    require(prizes <= items, f"a box of {items} items cannot hold {prizes} prizes")
    require(need <= prizes, f"need must be at most the {prizes} prizes, not {need}")
    return need * (items + 1) / (prizes + 1)
