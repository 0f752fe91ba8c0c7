"""A card's whole payout under any rule of pay, as a sum of terms. Read ways.py first.

An *offer* is a way to win, with an amount. Every rule of pay comes to this: go down a list of
offers, and pay each one that is won, unless one that was paid before has *silenced* it.

Let f be z^payout. Deciding the first offer w gives Boole's expansion (Laws of Thought, 1854),

    f = f_lost + [w] (f_won - f_lost),

and so on down a tree of decisions. A branch ends once nothing more can be paid, and no branch is
taken that contradicts those above it. So the work goes by the sets of offers that can be won
together, and not by the markings.

Two kinds of offer would multiply the tree's terms, and are kept out of it. One that asks for every
cell needs only a term's profile. Late ones are factors of their own (see late.py).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.prizes.late import LateOffers, Product, mixes
from bingoprob.bingo.prizes.terms import Needs, Profiles
from bingoprob.bingo.prizes.ways import WHAT, Way, Weights, unpack_signed
from bingoprob.runtime.budget import charge, limit_size, reserve, size_limit
from bingoprob.runtime.costs import sum_cost
from bingoprob.runtime.routes import prefer

Polynomial = dict[int, int]  # in z: a coefficient for each payout
Expansion = dict[tuple[int, Needs], Polynomial]  # by a term's profile and needs

_MOST_TERMS = 2_000_000  # the stated reach: this many take about all of the work allowed
_MOST_MIXES = 500  # of late amounts; past that their packed polynomials outweigh the terms saved
_TERM_BYTES = 300  # a term's key, and its places in the mappings that are held at once
_BRANCH_COST = 4  # of a branch, apart from its offers and terms
_STEP_COST = 0.4  # of looking at one offer, or at one term
_PAIR_COST = 0.1  # of asking whether one set of cells lies in another


class Ways(NamedTuple):
    """The index of a prize, its ways, and its amount."""

    prize: int
    ways: list[Way]
    amount: int


class Offer(NamedTuple):
    """One way of a prize. `silences` has a bit for each offer; only the later ones matter."""

    prize: int
    way: Way
    amount: int
    silences: int


def first_won(ranked: Sequence[Ways]) -> list[Offer]:
    """Only the first prize that is won is paid."""
    every = (1 << sum(len(ways) for _, ways, _ in ranked)) - 1
    offers = []
    for prize, ways, amount in ranked:
        offers += [Offer(prize, way, amount, every) for way in ways]
    return offers


def each_won(prizes: Sequence[Ways]) -> list[Offer]:
    """Every prize that is won is paid, once."""
    offers: list[Offer] = []
    for prize, ways, amount in prizes:
        own = ((1 << len(ways)) - 1) << len(offers)
        offers += [Offer(prize, way, amount, own) for way in ways]
    return offers


def superseding(prizes: Sequence[Ways], marked: int) -> list[Offer]:
    """Each won shape is paid once, at its best amount, unless it lies in a larger won shape.

    The ways are whole shapes: `marked` cells need no call, but count in what lies inside what.
    """
    shapes = each_won(prizes)
    shapes.sort(key=lambda shape: (-shape.way.cells.bit_count(), -shape.amount))
    charge(len(shapes) ** 2 * _PAIR_COST, WHAT)
    offers = []
    for shape in shapes:
        limit, cells, _ = shape.way
        inside = sum(1 << i for i, other in enumerate(shapes) if not other.way.cells & ~cells)
        offers.append(shape._replace(way=Way(limit, cells & ~marked), silences=inside))
    return offers


def blockers(offers: Sequence[Offer], index: int) -> list[Way]:
    """The ways that must fail for this offer to be paid.

    Under every rule, what silences an offer also silences all that it would have.
    """
    charge(index * _PAIR_COST, WHAT)
    return [offer.way for offer in offers[:index] if offer.silences >> index & 1]


def paid_at_all(offers: Sequence[Offer], prize: int) -> list[Offer]:
    """Offers that pay 1 just when the given ones pay this prize at least once."""
    every = (1 << len(offers)) - 1
    changed = []
    for offer in offers:
        if offer.prize == prize:
            changed.append(offer._replace(amount=1, silences=every))
        else:
            changed.append(offer._replace(amount=0))
    return changed


def expansion(
    offers: Sequence[Offer], failing: Sequence[Way], called: int, profiles: Profiles
) -> Expansion:
    """z^payout as a sum of terms; it is 0 for a card that wins by one of the `failing` ways."""
    covering = 0
    while covering < len(offers) and _covers_the_rest(offers, covering, profiles.cells):
        covering += 1
    rest = [offer._replace(silences=offer.silences >> covering) for offer in offers[covering:]]
    terms = _Decisions(rest, failing, called).expansion(profiles)
    if covering:
        waiting = _Decisions([], failing, called).expansion(profiles)
        for offer in reversed(offers[:covering]):
            terms = _with_cover(offer, terms, waiting, profiles)
    return terms


def _covers_the_rest(offers: Sequence[Offer], index: int, cells: int) -> bool:
    """Whether this offer asks for all the cells, and silences every later offer."""
    _, way, _, silences = offers[index]
    later = (1 << len(offers)) - (2 << index)
    return way.cells == cells and not way.hits and silences & later == later


def _with_cover(offer: Offer, lost: Expansion, waiting: Expansion, profiles: Profiles) -> Expansion:
    """f_lost + [w] (f_won - f_lost) for a covering offer, where f_won is z^amount × `waiting`."""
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


def _late(offers: Sequence[Offer]) -> list[int]:
    """The offers that can be paid apart from the tree, which takes a silenced one's amount back.

    Such an offer silences nothing, is won whenever it is silenced, and has a later limit than any
    in the tree.
    """
    apart = []
    latest = 0
    for index, (_, way, amount, silences) in enumerate(offers):
        plain = amount and not way.hits and not silences >> index + 1
        if plain and all(blocker.implies(way) for blocker in blockers(offers, index)):
            apart.append(index)
        else:
            latest = max(latest, way.limit)
    late = [index for index in apart if offers[index].way.limit > latest]
    few = mixes([offers[index].amount for index in late]) <= _MOST_MIXES
    if few and prefer("late_offers", "whole_tree") == "late_offers":
        return late
    return []


class _Implied(dict[int, int]):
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

    A term's weight is a polynomial in z, packed in one integer: a payout gets the next slot when a
    branch first ends in it.
    """

    def __init__(self, offers: Sequence[Offer], failing: Sequence[Way], called: int) -> None:
        ways = [offer.way for offer in offers] + list(failing)
        self._offers = offers
        self._implied = _Implied(ways, called)
        self._paying = sum(1 << i for i, offer in enumerate(offers) if offer.amount)
        late = _late(offers)
        self._late_bits = sum(1 << i for i in late)
        self._late = LateOffers([(offers[i].way, offers[i].amount) for i in late])
        self._slots: dict[int, int] = {}
        # By Möbius inversion a term's coefficient adds up at most 2^(cells + limits) values of 0, 1
        # or -1. A slot has room for the sum of the coefficients of all the terms, and a sign.
        cells = union(way.cells for way in ways).bit_count()
        limits = len({way.limit for way in ways})
        terms = size_limit(_MOST_TERMS).bit_length()
        self._width = (cells + limits + terms + self._late.bits) // 8 + 1

    def expansion(self, profiles: Profiles) -> Expansion:
        lost = self._implied.impossible
        forks = []
        for i in range(len(self._offers), len(self._implied.terms)):
            forks.append(_Fork(self._implied.terms[i], lost, {}))
            lost |= 1 << i
        weights = self._joined(forks, self._branch(0, (1 << len(self._offers)) - 1, lost, 0))
        limit_size(len(weights), _MOST_TERMS, WHAT, "terms")
        return self._unpacked(self._by_profile(weights, profiles))

    def _by_profile(self, weights: Weights, profiles: Profiles) -> Weights:
        """The terms times the late offers' factors, by profile, needs and late payout."""
        by_cells: dict[int, Weights] = defaultdict(lambda: defaultdict(int))
        while weights:
            term, weight = weights.popitem()
            due = self._implied.due(term)
            charge(2 * len(due) + sum_cost(weight.bit_length()), WHAT)
            held = union(way.cells for way in due) & self._late.cells
            by_cells[held][profiles.key(due)] += weight

        by_product: dict[Product, Weights] = defaultdict(lambda: defaultdict(int))
        for held, product in self._late.products(by_cells, profiles).items():
            alike = by_product[product]
            for key, weight in by_cells.pop(held).items():
                alike[key] += weight

        bits = 8 * self._width * len(self._slots)
        by_profile: Weights = defaultdict(int)
        for product, alike in by_product.items():
            late_terms = self._late.terms(product)
            reserve(len(by_profile) * (_TERM_BYTES + bits / 8), WHAT)
            charge(len(alike) * len(late_terms) * (_STEP_COST + 2 * sum_cost(bits)), WHAT)
            for (profile, needs), weight in alike.items():
                for added, payout, coefficient in late_terms:
                    by_profile[profile + added, needs, payout] += coefficient * weight
        return by_profile

    def _branch(self, term: int, undecided: int, lost: int, payout: int) -> Weights:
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
        slot = self._slots.setdefault(payout, len(self._slots))
        return self._joined(forks, {term: 1 << 8 * self._width * slot})

    def _amount_of(self, offers: int) -> int:
        """The total of the offers that have these bits."""
        total = 0
        while offers:
            index = offers.bit_length() - 1
            total += self._offers[index].amount
            offers ^= 1 << index
        return total

    def _joined(self, forks: list["_Fork"], weights: Weights) -> Weights:
        """From the branch that loses at every fork, back to the first: add [w] (f_won - f_lost)."""
        implied = self._implied
        bits = 8 * self._width * len(self._slots)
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

    def _unpacked(self, weights: Weights) -> Expansion:
        count = len(self._slots)
        charge(len(weights) * (2 + count * _STEP_COST), WHAT)
        terms: Expansion = defaultdict(Counter)
        for (profile, needs, late), weight in weights.items():
            for payout, c in zip(self._slots, unpack_signed(weight, self._width, count)):
                if c and payout + late >= 0:  # a payout below 0 has chance 0
                    terms[profile, needs][payout + late] += c
        return _without_zeros(terms)


class _Fork(NamedTuple):
    """A decision: the offer's term, the offers lost before it, and the branch where it is won."""

    term: int
    lost: int
    won: Weights
