"""The baseline for halls: the plain sum over all 16^5 column counts.

It shares no code with the library, and uses no symmetry and no grouping of equal terms.
"""

from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product
from math import comb, gcd, perm, prod

LINES = [{(r, c) for c in range(5)} for r in range(5)]
LINES += [{(r, c) for r in range(5)} for c in range(5)]
LINES += [{(i, i) for i in range(5)}, {(i, 4 - i) for i in range(5)}]


def waiting_cards():
    """For each tuple of balls called by column, the cards with no line, out of (15 P 5)^5."""
    terms = Counter()
    for chosen in product((0, 1), repeat=len(LINES)):
        cells = set().union(*(line for line, used in zip(LINES, chosen) if used)) - {(2, 2)}
        terms[tuple(sum(c == j for _, c in cells) for j in range(5))] += (-1) ** sum(chosen)
    values = [terms[key] for key in product(range(6), repeat=5)]
    covered = [[perm(c, k) * perm(15 - k, 5 - k) for k in range(6)] for c in range(16)]
    for _ in range(5):
        groups = [values[i : i + 6] for i in range(0, len(values), 6)]
        values = [sum(map(int.__mul__, row, group)) for row in covered for group in groups]
    return values


def mean_call(cards):
    ways, totals = [comb(15, c) for c in range(16)], [0] * 76
    waiting = waiting_cards()
    unit = gcd(*waiting)  # this only shortens the powers
    for counts, q in zip(product(range(16), repeat=5), waiting):
        totals[sum(counts)] += prod(ways[c] for c in counts) * (q // unit) ** cards
    whole = (waiting[0] // unit) ** cards
    return sum(Fraction(total, comb(75, n) * whole) for n, total in enumerate(totals))


def mean_winners(cards, digits):
    """A card wins on a call if it was waiting, no longer is, and all the others still were.

    The powers are decimals with 30 digits to spare, since exact ones would take hours.
    """
    ways, waiting = [comb(15, c) for c in range(16)], waiting_cards()
    strides = [16**column for column in reversed(range(5))]
    with localcontext(prec=digits + 30):
        whole, total = Decimal(waiting[0]), 0
        for index, (counts, q) in enumerate(zip(product(range(16), repeat=5), waiting)):
            if q:
                moves = zip(counts, strides)
                wins = sum((15 - c) * (q - waiting[index + s]) for c, s in moves if c < 15)
                n = sum(counts)
                weight = prod(ways[c] for c in counts) * wins / (whole * comb(75, n) * (75 - n))
                total += weight * (q / whole) ** (cards - 1)
    with localcontext(prec=digits):
        return total * cards
