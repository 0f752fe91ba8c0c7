"""Two routes to the law of a card's total, where every prize that it wins is paid."""

from collections.abc import Callable, Sequence
from math import gcd, lcm

from bingoprob.bingo.counting.ways import WHAT, TermKind, Way, expand
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.kernels.slots import Slots, count_sums
from bingoprob.numbers.exact import ZERO, Exact, reduced
from bingoprob.runtime.budget import charge, reserve

Target = tuple[Goal, int]  # a win, and the last call that counts
Paid = tuple[Target, Exact]  # a target, and its amount

FRACTION_COST = 20  # of adding or subtracting two chances
_PAYOUT_COST = 3  # of listing one value of a payout
_PAYOUT_BYTES = 1000  # of holding it, with its chance


def by_subsets(
    prizes: list[Paid], none: Callable[[list[Target]], Exact]
) -> list[tuple[Exact, Exact]]:
    """From the chance of winning nothing outside each set of prizes, that of just that set."""
    charge(FRACTION_COST * len(prizes) * 2 ** len(prizes), WHAT)
    sums = []
    nothing_outside = []
    for subset in range(2 ** len(prizes)):
        inside = [amount for i, (_, amount) in enumerate(prizes) if subset >> i & 1]
        outside = [target for i, (target, _) in enumerate(prizes) if not subset >> i & 1]
        sums.append(sum(inside, ZERO))
        nothing_outside.append(none(outside))
    return list(zip(sums, _mobius_inversion(nothing_outside)))


def by_generating_function(
    kind: TermKind, failing: list[Way], prizes: list[list[Way]], amounts: list[Exact]
) -> list[tuple[Exact, Exact]]:
    """From the mean of z^payout: the chance of each payout, with none of the `failing` ways."""
    unit = common_unit(amounts)
    units = [int(amount / unit) for amount in amounts]
    what = "a payout with this many values"
    reserve(count_sums(units) * (_PAYOUT_BYTES + kind.denominator.bit_length() // 8), what)
    charge(count_sums(units) * _PAYOUT_COST, what)
    slots = Slots.for_sums(kind.denominator, units)
    packed = kind.total(expand(kind, failing, prizes, [slots.shift(n) for n in units]))
    counts = slots.unpack(packed)
    return [(n * unit, reduced(count, kind.denominator)) for n, count in counts.items()]


def common_unit(amounts: Sequence[Exact]) -> Exact:
    """The greatest amount that each is a whole multiple of; 1 if all are 0."""
    numerator = gcd(*(amount.numerator for amount in amounts))
    return Exact(max(numerator, 1), lcm(*(amount.denominator for amount in amounts)))


def _mobius_inversion(sums: list[Exact]) -> list[Exact]:
    """Each set's own value, from the sums over its subsets. An index has a bit for each member.

    This is the fast Möbius transform, as in sympy's `inverse_mobius_transform`.
    """
    values = list(sums)
    bit = 1
    while bit < len(values):
        for subset in range(len(values)):
            if subset & bit:
                values[subset] -= values[subset ^ bit]
        bit *= 2
    return values
