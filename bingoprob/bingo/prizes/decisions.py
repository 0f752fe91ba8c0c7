"""z^payout as a sum of terms, for a list of offers. Read the example in offers.py first.

A *term* is the event that several ways all come true, such as [a b]. Let f be z^payout. Deciding
the first offer w gives Boole's expansion (Laws of Thought, 1854),

    f = f_lost + [w] (f_won - f_lost),

and so on down a tree. In the example, f_won is z⁶, and f_lost is 1 + (z - 1) [a] + (z - 1) [b],
since a card that has lost [a b] has at most one cell. A branch ends once nothing more can be paid,
and none is taken that contradicts those above it. So the work goes by the sets of offers that can
be won together, and not by the markings.

Terms with one profile and needs (see counting/terms.py) are equally likely, so in the end they are
merged. Two shortcuts keep offers out of the tree, and change no answer: `_with_blackout` for one
that asks for every cell, and late.py for those with the last limits.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bingoprob.bingo.counting.terms import Needs, Profiles
from bingoprob.bingo.counting.ways import WHAT, TermSum, Way
from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.prizes.late import LateFactor, LateOffers
from bingoprob.bingo.prizes.offers import Offer, silencers
from bingoprob.kernels.slots import Slots, count_mixes
from bingoprob.runtime.budget import charge, limit_size, reserve
from bingoprob.runtime.costs import sum_cost
from bingoprob.runtime.routes import prefer

# By a term's profile and needs, the coefficient of z^payout for each payout.
Expansion = dict[tuple[int, Needs], dict[int, int]]

_MOST_TERMS = 2_000_000  # the stated reach: this many take about all of the work allowed
_MOST_MIXES = 500  # of late amounts; past that their packed polynomials outweigh the terms saved
_TERM_BYTES = 300  # a term's key, and its places in the mappings that are held at once
_BRANCH_COST = 4  # of a branch, apart from its offers and terms
_STEP_COST = 0.4  # of looking at one offer, or at one term
_PAIR_COST = 0.1  # of asking whether one set of cells lies in another


def expansion(
    offers: Sequence[Offer], failing: Sequence[Way], called: int, profiles: Profiles
) -> Expansion:
    """z^payout as a sum of terms; it is 0 for a card that wins by one of the `failing` ways."""
    blackouts = 0
    while blackouts < len(offers) and _is_top_blackout(offers, blackouts, profiles.cells):
        blackouts += 1
    rest = [offer._replace(silences=offer.silences >> blackouts) for offer in offers[blackouts:]]
    terms = _Decisions(rest, failing, called).expansion(profiles)
    if blackouts:
        waiting = _Decisions([], failing, called).expansion(profiles)
        for offer in reversed(offers[:blackouts]):
            terms = _with_blackout(offer, terms, waiting, profiles)
    return terms


def payout_counts(paid: Expansion, profiles: Profiles) -> dict[int, int]:
    """The mean of z^payout: the outcomes of one card that pay each amount."""
    slots = Slots(profiles.denominator, sorted(set().union(*paid.values())))
    reserve(len(paid) * slots.bits / 8, WHAT)
    weights = {}
    for (profile, needs), polynomial in paid.items():
        charge(len(polynomial) * sum_cost(slots.bits), WHAT)
        weights[0, profile, needs] = sum(c << slots.shift(n) for n, c in polynomial.items())
    return slots.unpack(profiles.total(weights))


def _is_top_blackout(offers: Sequence[Offer], index: int, cells: int) -> bool:
    """Whether this offer asks for all the cells, and silences every later offer."""
    _, way, _, silences = offers[index]
    later = (1 << len(offers)) - (2 << index)
    return way.cells == cells and not way.hits and silences & later == later


def _with_blackout(
    offer: Offer, lost: Expansion, waiting: Expansion, profiles: Profiles
) -> Expansion:
    """Boole's expansion for an offer of every cell, where f_won is z^amount × `waiting`."""
    charge(sum(len(polynomial) + 10 for polynomial in lost.values()) * 2 * _STEP_COST, WHAT)
    terms: Expansion = defaultdict(Counter)
    for (profile, needs), polynomial in lost.items():
        covered = profiles.covered(profile, offer.way.limit)
        for payout, coefficient in polynomial.items():
            terms[profile, needs][payout] += coefficient
            terms[covered, needs][payout] -= coefficient
    for (profile, needs), polynomial in waiting.items():
        covered = profiles.covered(profile, offer.way.limit)
        terms[covered, needs][offer.amount] += polynomial.get(0, 0)
    return _without_zeros(terms)


def _without_zeros(terms: Expansion) -> Expansion:
    kept = {}
    for key, polynomial in terms.items():
        if any(polynomial.values()):
            kept[key] = {payout: c for payout, c in polynomial.items() if c}
    return kept


def _late_indices(offers: Sequence[Offer]) -> list[int]:
    """The offers that can be paid apart from the tree, which takes a silenced one's amount back.

    Such an offer silences nothing, is won whenever it is silenced, and has a later limit than any
    in the tree.
    """
    apart = []
    latest = 0
    for index, (_, way, amount, silences) in enumerate(offers):
        plain = amount and not way.hits and not silences >> index + 1
        if plain and all(way_before.implies(way) for way_before in silencers(offers, index)):
            apart.append(index)
        else:
            latest = max(latest, way.limit)
    late = [index for index in apart if offers[index].way.limit > latest]
    few = count_mixes([offers[index].amount for index in late]) <= _MOST_MIXES
    if few and prefer("late_offers", "whole_tree") == "late_offers":
        return late
    return []


class _ImpliedWays(dict[int, int]):
    """For each term, the ways that it implies, as a bit for each.

    A term has a field for each limit: the cells that are due by then and, above them in unary, the
    hits. So the term of two ways together is their bitwise or. One more bit, `impossible`, is set
    for a term that asks for more cells by some limit than there are balls out.
    """

    def __init__(self, ways: Sequence[Way], called: int) -> None:
        self._limits = sorted({way.limit for way in ways})
        cells = union(way.cells for way in ways)
        self._cell_bits = cells.bit_length()
        self._field_bits = self._cell_bits + max((way.hits for way in ways), default=0)
        self.terms = [self._term(way) for way in ways]
        self.impossible = 1 << len(ways)
        # For each limit that comes too soon for all the cells: their bits, and the balls out.
        self._early = [
            (cells << i * self._field_bits, called + limit)
            for i, limit in enumerate(self._limits)
            if called + limit < cells.bit_count()
        ]
        # For each byte of a term, by its value: the ways that ask for no other bit of that byte.
        self._length = len(self._limits) * self._field_bits // 8 + 1
        charge(self._length * (256 + 8 * len(ways)) * _PAIR_COST, WHAT)
        self._by_byte = [self._allowed(byte) for byte in range(self._length)]

    def _term(self, way: Way) -> int:
        field = way.cells | ((1 << way.hits) - 1) << self._cell_bits
        first = self._limits.index(way.limit)
        return sum(field << i * self._field_bits for i in range(first, len(self._limits)))

    def _allowed(self, byte: int) -> list[int]:
        allowed = [self.impossible - 1]
        for bit in range(8 * byte, 8 * byte + 8):
            asking = sum(1 << i for i, term in enumerate(self.terms) if term >> bit & 1)
            allowed = [ways & ~asking for ways in allowed] + allowed
        return allowed

    def __missing__(self, term: int) -> int:
        charge(2 + (len(self._early) + self._length) * _PAIR_COST, WHAT)
        implied = self.impossible - 1
        for allowed, value in zip(self._by_byte, term.to_bytes(self._length, "little")):
            implied &= allowed[value]
        for cells, out in self._early:
            if (term & cells).bit_count() > out:
                implied |= self.impossible
        self[term] = implied
        return implied

    def due(self, term: int) -> list[Way]:
        """Each limit, with all the cells and the hits that a term asks for by then."""
        due = []
        for limit in self._limits:
            term, field = divmod(term, 1 << self._field_bits)
            hits, cells = divmod(field, 1 << self._cell_bits)
            due.append(Way(limit, cells, hits.bit_length()))
        return due


class _Decisions:
    """The tree of decisions on some offers, for a card that wins by none of the `failing` ways.

    A term's weight is a polynomial in z, packed in one integer. A set of ways is an integer too,
    with a bit for each offer and then for each failing way.
    """

    def __init__(self, offers: Sequence[Offer], failing: Sequence[Way], called: int) -> None:
        ways = [offer.way for offer in offers] + list(failing)
        self._offers = offers
        self._implied = _ImpliedWays(ways, called)
        self._paying = sum(1 << i for i, offer in enumerate(offers) if offer.amount)
        late = _late_indices(offers)
        self._late_bits = sum(1 << i for i in late)
        self._late = LateOffers([(offers[i].way, offers[i].amount) for i in late])
        # By Möbius inversion, a term's coefficient is a signed sum of 2^(cells + limits) or fewer
        # coefficients of z^payout, each of which is 0 or 1.
        cells = union(way.cells for way in ways).bit_count()
        self._largest = 1 << cells + len({way.limit for way in ways})
        self._slots = Slots(self._largest)

    def expansion(self, profiles: Profiles) -> Expansion:
        lost = self._implied.impossible
        forks = []
        for i in range(len(self._offers), len(self._implied.terms)):
            forks.append(_Fork(self._implied.terms[i], lost, {}))
            lost |= 1 << i
        weights = self._boole_expansion(
            forks, self._branch(0, (1 << len(self._offers)) - 1, lost, 0)
        )
        limit_size(len(weights), _MOST_TERMS, WHAT, "terms")
        self._widen(weights)
        return self._unpacked(self._by_profile(weights, profiles))

    def _widen(self, weights: TermSum) -> None:
        """Make room in each slot for the sum of all these terms, times the late offers' factor."""
        narrow = self._slots
        self._slots = Slots(len(weights) * self._largest * self._late.largest, narrow.degrees)
        distinct = set(weights.values())  # far fewer than the terms
        reserve(len(weights) * self._slots.bits / 8, WHAT)
        charge(len(distinct) * len(narrow.degrees) * _STEP_COST, WHAT)
        widened = {weight: self._slots.pack(narrow.unpack(weight)) for weight in distinct}
        for term, weight in weights.items():
            weights[term] = widened[weight]

    def _by_profile(self, weights: TermSum, profiles: Profiles) -> TermSum:
        """The terms times the late offers' factors, by profile, needs and late payout."""
        by_cells: dict[int, TermSum] = defaultdict(lambda: defaultdict(int))
        while weights:
            term, weight = weights.popitem()
            due = self._implied.due(term)
            charge(2 * len(due) + sum_cost(weight.bit_length()), WHAT)
            held = union(way.cells for way in due) & self._late.cells
            by_cells[held][profiles.key(due)] += weight

        by_factor: dict[LateFactor, TermSum] = defaultdict(lambda: defaultdict(int))
        for held, factor in self._late.factors(by_cells, profiles).items():
            alike = by_factor[factor]
            for key, weight in by_cells.pop(held).items():
                alike[key] += weight

        bits = self._slots.bits
        by_profile: TermSum = defaultdict(int)
        for factor, alike in by_factor.items():
            late_terms = self._late.terms(factor)
            reserve(len(by_profile) * (_TERM_BYTES + bits / 8), WHAT)
            charge(len(alike) * len(late_terms) * (_STEP_COST + 2 * sum_cost(bits)), WHAT)
            for (profile, needs), weight in alike.items():
                for added, payout, coefficient in late_terms:
                    by_profile[profile + added, needs, payout] += coefficient * weight
        return by_profile

    def _branch(self, term: int, undecided: int, lost: int, payout: int) -> TermSum:
        """z^payout times the `term` of the offers won so far, on a card that has `lost` these."""
        charge(_BRANCH_COST + undecided.bit_count() * _STEP_COST, WHAT)
        implied, paying, late = self._implied, self._paying, self._late_bits
        already_won = implied[term]
        forks = []
        while undecided & paying:
            bit = undecided & -undecided
            undecided ^= bit
            index = bit.bit_length() - 1
            _, _, amount, silences = self._offers[index]
            if bit & late or not (amount or silences & undecided & paying):
                continue  # it makes no difference here
            own = implied.terms[index]
            if not already_won & bit and implied[term | own] & lost:
                lost |= bit  # it would imply an offer that is lost, as most offers do
                continue
            # Late offers are paid by their own factors, so the tree takes back the silenced ones.
            amount -= self._amount_of(silences & undecided & late)
            if already_won & bit:
                payout += amount
                undecided &= ~silences
                continue
            won = self._branch(term | own, undecided & ~silences, lost, payout + amount)
            forks.append(_Fork(own, lost, won))
            lost |= bit
        return self._boole_expansion(forks, {term: 1 << self._slots.shift(payout)})

    def _amount_of(self, offers: int) -> int:
        """The total of the offers that have these bits."""
        total = 0
        while offers:
            index = offers.bit_length() - 1
            total += self._offers[index].amount
            offers ^= 1 << index
        return total

    def _boole_expansion(self, forks: list["_Fork"], weights: TermSum) -> TermSum:
        """From the branch that loses at every fork, back to the first: add [w] (f_won - f_lost)."""
        implied = self._implied
        bits = self._slots.bits
        for own, lost, won in reversed(forks):
            reserve((len(weights) + len(won)) * bits / 8 + len(implied) * _TERM_BYTES, WHAT)
            charge(len(weights) * (_STEP_COST + sum_cost(bits)) + len(won) * _STEP_COST, WHAT)
            for term, weight in weights.items():
                both = term | own
                if not implied[both] & lost:  # otherwise it is 0 on this branch
                    won[both] = won.get(both, 0) - weight
            weights.update({term: weight for term, weight in won.items() if weight})
            won.clear()
        return weights

    def _unpacked(self, weights: TermSum) -> Expansion:
        charge(len(weights) * (2 + len(self._slots.degrees) * _STEP_COST), WHAT)
        terms: Expansion = defaultdict(Counter)
        for (profile, needs, late), weight in weights.items():
            for payout, c in self._slots.unpack(weight).items():
                if payout + late >= 0:  # a payout below 0 has chance 0
                    terms[profile, needs][payout + late] += c
        return _without_zeros(terms)


class _Fork(NamedTuple):
    """A decision: the offer's term, the offers lost before it, and the branch where it is won."""

    term: int
    lost: int
    won: TermSum
