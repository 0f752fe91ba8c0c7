"""The total payout of cards that share no number. Read offers.py first.

Such cards are the parts of one large card. So the product of a term from each card is a term of
the large one, whose profile is the sum of theirs, and its chance has the same closed form.

The cards are summed out one at a time. For each profile that the cards to come can ask for, a table
holds the chance of that term together with each total of the cards done. The profiles grow fewer as
the totals grow more, and in the end only the empty profile is left. This is variable elimination:
see Poole and Zhang, "Exploiting Contextual Independence in Probabilistic Inference", JAIR 18, 2003.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import gcd, perm
from typing import NamedTuple

from bingoprob.bingo.counting.terms import Needs, PlainTerms, Profiles, with_hits
from bingoprob.bingo.prizes.decisions import Expansion
from bingoprob.kernels.slots import Slots
from bingoprob.runtime.budget import afford, charge, reserve
from bingoprob.runtime.costs import gcd_cost, product_cost, sum_cost

CardTerms = dict[int, dict[int, int]]  # for each payout, the coefficient of each profile
Totals = list[int] | range  # those that have a slot in a row

_WHAT = "a pay table with this many disjoint cards, limits and totals"
_CARD_COST = 20  # the least that one more card takes
_SET_COST = 0.15  # of putting a sum in a set
_MOVE_COST = 0.25  # of unpacking a chance, and adding it to its total
_SLOTS_PER_TOTAL = 8  # moving one total on its own takes about as long as shifting this many
_ENTRY_BYTES = 150  # of a number in a set or a mapping


class Deal:
    """This many `cards` of so many `cells`, from `balls` of which `called` are out.

    A profile is one integer with a digit for each limit, so that adding two adds their counts.
    """

    def __init__(self, cards: int, cells: int, balls: int, called: int, profiles: Profiles) -> None:
        charge(cards * _CARD_COST, _WHAT)
        self._cells = cells
        self._all_cells = cards * cells
        self._base = self._all_cells + 1
        self._balls = balls
        self._profiles = profiles
        self._out = [called + limit for limit in profiles.limits]

    def card_terms(self, expansion: Expansion) -> CardTerms:
        """One card's terms, with their needs of hits written as cells."""
        card: CardTerms = defaultdict(lambda: defaultdict(int))
        for (profile, needs), polynomial in expansion.items():
            for asked, factor in self._in_cells(profile, needs).items():
                charge(2 + len(polynomial) * _MOVE_COST, _WHAT)
                number = sum(new * self._base**i for i, new in enumerate(asked))
                for payout, coefficient in polynomial.items():
                    card[payout][number] += factor * coefficient
        return {payout: _nonzero(terms) for payout, terms in card.items()}

    def _in_cells(self, profile: int, needs: Needs) -> PlainTerms:
        terms = {tuple(self._profiles.by_limit(profile)): 1}
        for limit, hits in needs:
            terms = with_hits(terms, self._profiles.limits.index(limit), hits, self._cells)
        return terms

    def _placings(self, profile: int) -> int:
        """The ways to give a term's cells their places among the calls, each in time."""
        ways = 1
        placed = 0
        for out in self._out:
            profile, new = divmod(profile, self._base)
            if placed + new > out:
                return 0
            ways *= perm(out - placed, new)
            placed += new
        return ways * perm(self._balls - placed, self._all_cells - placed)

    def totals(self, cards: Sequence[CardTerms]) -> dict[int, int]:
        """The relative chance of each total payout."""
        bits = self._all_cells * self._balls.bit_length()
        placing_cost = len(self._out) + 2 * product_cost(bits, bits) + gcd_cost(bits)
        asked = _profiles_together(cards, placing_cost)
        profiles = asked.pop()
        reserve(len(profiles) * (_ENTRY_BYTES + bits / 8), _WHAT)
        charge(len(profiles) * placing_cost, _WHAT)
        table = {profile: self._placings(profile) for profile in profiles}
        certain = self._placings(0)
        common = gcd(certain, *table.values())
        table = {profile: ways // common for profile, ways in table.items()}
        # Every entry is a chance, so none is above the entry of the certain event.
        largest = certain // common

        steps = []
        totals: Totals = [0]
        for card in reversed(cards):
            later = _later_totals(totals, card)
            step = _CardSum(card, asked.pop(), Slots(largest, totals), Slots(largest, later))
            reserve(len(step.profiles) * step.after.bits / 8 + len(later) * _ENTRY_BYTES, _WHAT)
            charge(step.cost(), _WHAT)
            steps.append(step)
            totals = later
        for step in steps:
            table = {profile: step.row(table, profile) for profile in step.profiles}
        return Slots(largest, totals).unpack(table.get(0, 0))


class _CardSum(NamedTuple):
    """Summing out one card. A row has a slot for each total, `before` and `after` it."""

    card: CardTerms
    profiles: set[int]  # those that the cards still to come can ask for
    before: Slots
    after: Slots

    @property
    def shifts(self) -> bool:
        """With a slot for every whole number, a shift adds a payout to all the totals at once."""
        return isinstance(self.before.degrees, range) and isinstance(self.after.degrees, range)

    def row(self, table: dict[int, int], profile: int) -> int:
        """The chance of a profile's term together with each later total."""
        if self.shifts:
            joints = self._rows_by_payout(table, profile)
            return sum(joint << self.after.shift(payout) for payout, joint in joints)
        row: dict[int, int] = defaultdict(int)
        for payout, joint in self._rows_by_payout(table, profile):
            for total, chance in self.before.unpack(joint).items():
                row[total + payout] += chance
        return self.after.pack(row)

    def _rows_by_payout(self, table: dict[int, int], profile: int) -> Iterator[tuple[int, int]]:
        """Each payout of this card, with the row of the profile's term and that payout."""
        for payout, terms in self.card.items():
            yield payout, sum(factor * table[profile + own] for own, factor in terms.items())

    def cost(self) -> float:
        terms = sum(map(len, self.card.values()))
        products = 2 * terms * sum_cost(self.before.bits)
        if self.shifts:
            moves = 2 * len(self.card) * sum_cost(self.after.bits)
        else:
            slots = len(self.card) * len(self.before.degrees) + len(self.after.degrees)
            moves = slots * (_MOVE_COST + sum_cost(8 * self.after.width))
        return len(self.profiles) * (products + moves)


def _profiles_together(cards: Sequence[CardTerms], placing_cost: float) -> list[set[int]]:
    """The profiles that the first 0, 1, 2, ... cards can ask for.

    Sets of a and b integers have at least a + b - 1 sums, which tells the least work still to come.
    """
    own = [set().union(*card.values()) for card in cards]
    to_come = sum(map(len, own))
    afford((to_come - len(cards) + 1) * placing_cost, _WHAT)
    asked = [{0}]
    for profiles in own:
        afford(len(asked[-1]) * to_come * _SET_COST, _WHAT)
        asked.append(_sums(asked[-1], profiles))
        to_come -= len(profiles)
    return asked


def _later_totals(totals: Totals, card: CardTerms) -> Totals:
    """The totals with one more card: as a range, if that leaves few enough slots empty."""
    end = max(totals, default=0) + max(card, default=0) + 1
    if isinstance(totals, range) and end <= _SLOTS_PER_TOTAL * len(totals):
        return range(end)
    possible = _sums(set(totals), set(card))
    if end <= _SLOTS_PER_TOTAL * len(possible):
        return range(end)
    return sorted(possible)


def _sums(left: set[int], right: set[int]) -> set[int]:
    charge(len(left) * len(right) * _SET_COST, _WHAT)
    sums: set[int] = set()
    for number in right:
        reserve((len(sums) + len(left)) * _ENTRY_BYTES, _WHAT)
        sums.update([number + other for other in left])
    return sums


def _nonzero(values: dict[int, int]) -> dict[int, int]:
    return {key: value for key, value in values.items() if value}
