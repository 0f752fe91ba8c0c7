"""The wait for one copy of each kind, from any slots, by inclusion and exclusion.

Leave out k_r of the m_r missing kinds of each rarity r. With a(k) the chance that a pack has none
of those,

    P(done by n) = Σ_k Π_r (-1)^k_r C(m_r, k_r) × a(k)^n.

A pack that avoids some kinds is no likelier to avoid others. So a(k) is at most the product of each
rarity's own a(k_r), which bounds every term, and shows without a visit which ones cannot matter.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy

from bingoprob.distributions.search import first_true
from bingoprob.kernels.binomials import binomial_row
from bingoprob.kernels.moments import check_order, from_binomial_moments
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.kernels.tails import Tail
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.bounds import Number, magnitude, power, up_to, working_bits
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.packs.terms import WHAT, SlotWeights, Terms
from bingoprob.packs.waits import SPARE_BITS, SetWait
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.caching import Caching, cached, lazy
from bingoprob.runtime.costs import as_float
from bingoprob.runtime.options import precision
from bingoprob.runtime.routes import prefer
from bingoprob.stored import Stored
from bingoprob.symbolic import signs
from bingoprob.symbolic.expressions import Expression, expression, index_symbol
from bingoprob.symbolic.layout import in_lines

_FEW_TERMS = 5000  # a closed form of so few takes a tenth of a second
MANY_TERMS = 2_000_000  # past this, alike slots are quicker by counting their cards
_COUNTABLE_TERMS = 10**10  # of so many, it takes about a second to count those that matter
_POWER_COST = 4  # a term of a moment takes about so many times as long if it needs a power


@dataclass(frozen=True)
class SharedSlots(Stored, Caching):
    """Rarities that are linked by the slots which they share.

    Each of the `slots` has its count in a pack, and for each rarity the chance of any one kind.
    """

    missing: tuple[int, ...]
    slots: tuple[tuple[int, tuple[Exact, ...]], ...]

    @lazy
    def size(self) -> int:
        """The number of terms."""
        return math.prod(kinds + 1 for kinds in self.missing)

    @lazy
    def _in_integers(self) -> list[SlotWeights]:
        sorts = []
        for count, chances in self.slots:
            whole, each = over_one_denominator(chances)
            sorts.append(SlotWeights(count, whole, each))
        return sorts

    def avoiding(self, rarity: int, kinds: int) -> Exact:
        """The chance that a pack has none of so many kinds of one rarity."""
        factors = ((1 - kinds * chances[rarity]) ** count for count, chances in self.slots)
        return Exact(math.prod(factors))

    @lazy
    def rates(self) -> list[Exact]:
        """For each rarity, the chance that a pack avoids one given kind."""
        return [self.avoiding(rarity, 1) for rarity in range(len(self.missing))]

    def fewest_packs(self) -> int:
        """By Hall's theorem, any slots need only supply the kinds that no other slot can."""
        needs: dict[frozenset[int], int] = defaultdict(int)  # by the slots that have the rarity
        for rarity, kinds in enumerate(self.missing):
            needs[frozenset(i for i, (_, own) in enumerate(self.slots) if own[rarity])] += kinds
        unions = set(needs)
        for slots in needs:
            charge(len(unions) * (1 + len(needs) / 5), WHAT)
            unions |= {slots | others for others in unions}
        fewest = 0
        for union in unions:
            kinds = sum(need for slots, need in needs.items() if slots <= union)
            fewest = max(fewest, -(-kinds // sum(self.slots[i][0] for i in union)))
        return fewest

    # Terms

    @lazy
    def every_term(self) -> Terms:
        afford(as_float(self.size) / 10, WHAT)  # at the least, for whatever is done with them
        return Terms(self._in_integers, [[0] * (kinds + 1) for kinds in self.missing], 0)

    def leading_terms(self, packs: int) -> tuple[Terms, Number]:
        """The terms that matter from so many packs on, and a bound on the others together.

        With each further pack that bound falls by the greatest of the `rates`, at least.
        """
        sizes = []
        for rarity, kinds in enumerate(self.missing):
            row = enumerate(binomial_row(kinds))
            sizes.append([magnitude(power(self.avoiding(rarity, k), packs) * c) for k, c in row])
        # Far out, the whole of P(X > n) is about its largest term.
        largest = min(max(own[1] for own in sizes), 0)
        if largest == -math.inf:
            largest = 0
        least = int(largest) - working_bits() - self.size.bit_length()
        return Terms(self._in_integers, sizes, least), power(Exact(2), least) * self.size

    # Chances

    @lazy
    def _whole_sum(self) -> PowerSum:
        return PowerSum.of(self.every_term.by_base(), self.every_term.scale)

    @cached(4, by_precision=True)
    def _leading_sum(self, packs: int) -> tuple[PowerSum, Number]:
        terms, others = self.leading_terms(packs)
        return PowerSum.of(terms.by_base(), terms.scale), others

    def cdf_at_most(self, packs: int) -> Number:
        """Kinds are negatively associated, so all are held at most as often as if independent."""
        bound: Number = ONE
        for rate, kinds in zip(self.rates, self.missing):
            bound = bound * power(1 - power(rate, packs), kinds)
        return bound

    def cdf(self, packs: int) -> Number:
        if precision() is None:
            return self._whole_sum.at(packs)
        bound = self.cdf_at_most(packs)
        if magnitude(bound) < -working_bits():
            return up_to(bound)
        # Neighbours share their terms: those of the packs, rounded down to three binary digits.
        dropped = max(packs.bit_length() - 3, 0)
        start = packs >> dropped << dropped
        leading, others = self._leading_sum(start)
        error = up_to(others * power(max(self.rates), packs - start))
        return leading.at(packs) + error - error

    def over_sets(
        self, term: Callable[[Expression], Expression], outer: Expression, ranges: Sequence[range]
    ) -> Expression:
        """Σ_k Π_r (-1)^k_r C(m_r, k_r) × term(a(k)), with each k_r in its range."""
        indices: list[Any] = []
        limits = []
        for rarity, values in enumerate(ranges, 1):
            if len(values) == 1:
                indices.append(sympy.Integer(values[0]))
            else:
                indices.append(index_symbol(f"k_{rarity}" if len(ranges) > 1 else "k", outer))
                limits.append((indices[-1], values[0], values[-1]))
        avoid = sympy.Integer(1)
        for count, chances in self.slots:
            avoid *= in_lines(1 - sum(k * expression(p) for k, p in zip(indices, chances))) ** count
        sets = sympy.Mul(*(signs.binomial(m, k) for m, k in zip(self.missing, indices)))
        summand = (-1) ** sum(indices) * sets * term(avoid)
        return signs.Sum(summand, *limits) if limits else summand


class _Start(NamedTuple):
    """A number of packs that the wait is all but sure to reach, and the terms that matter there."""

    packs: int
    terms: int


@dataclass(frozen=True)
class SlotWait(SetWait):
    """The packs until one copy of every kind is held. The `parts` share no slot.

    `by_cards` is the same wait by counting the cards of alike slots, for where the terms are many.
    """

    parts: tuple[SharedSlots, ...]
    by_cards: SetWait | None = None

    @lazy
    def _whole(self) -> SharedSlots:
        """All the parts as one, for the sums that do not factor."""
        missing = [kinds for part in self.parts for kinds in part.missing]
        slots, before = [], 0
        for part in self.parts:
            after = len(missing) - before - len(part.missing)
            for count, chances in part.slots:
                slots.append((count, (Exact(0),) * before + chances + (Exact(0),) * after))
            before += len(part.missing)
        return SharedSlots(tuple(missing), tuple(slots))

    def _ends(self) -> tuple[int, int | None]:
        least = max(part.fewest_packs() for part in self.parts)
        return least, None if any(self._whole.rates) else least

    def _seems_finished(self, packs: int) -> bool:
        missed = zip(self._whole.missing, self._whole.rates)
        return sum(m * math.exp(packs * _log(rate)) for m, rate in missed) < math.log(2)

    @property
    def _can_drop_terms(self) -> bool:
        return precision() is not None and self._whole.size <= _COUNTABLE_TERMS

    def _sf(self, n: int) -> Number:
        if self.by_cards is not None and (n < self.middle or not self._can_drop_terms):
            return self.by_cards.sf(n)
        return 1 - math.prod((part.cdf(n) for part in self.parts[1:]), start=self.parts[0].cdf(n))

    def _tail(self) -> Tail:
        every = self._whole.every_term
        terms = {(base, 0): -sets for base, sets in every.by_base().items() if sets}
        del terms[every.scale, 0]
        return Tail(terms, every.scale)

    def _moment(self, order: int) -> Number:
        if self.by_cards is not None and not self._has_quick_moments():
            return self.by_cards.moment(order)
        routes = ["whole_tail", "leading_tail"]
        if self._whole.size > _FEW_TERMS:
            routes.reverse()
        if precision() is None or prefer(*routes) == "whole_tail":
            assert self.tail is not None
            return self.tail.moment(order)
        return self.moment_from(order, self._start().packs)

    def _has_quick_moments(self) -> bool:
        return self._can_drop_terms and self._start().terms <= MANY_TERMS

    @cached(4, by_precision=True)
    def _start(self) -> _Start:
        whole = self._whole

        def may_finish(packs: int) -> bool:
            share = whole.cdf_at_most(packs) * Exact(packs, self.middle)  # of the mean, about
            return magnitude(share) > SPARE_BITS - working_bits()

        start = first_true(may_finish, (0, self.middle), self.middle // 2)
        leading, _ = whole.leading_terms(start)
        # From 0 no term is dropped, but none needs a power. That may be the quicker.
        if whole.size < leading.count * _POWER_COST:
            return _Start(0, whole.size)
        return _Start(start, leading.count)

    def moment_from(self, order: int, start: int) -> Number:
        """A moment is that of max(X, start), less what the waits under `start` have gained."""
        gained = self._whole.cdf_at_most(max(start - 1, 0)) * start**order
        return self.later_moment(order, start) - up_to(gained)

    def later_moment(self, order: int, start: int) -> Number:
        """E[max(X, start)^order], in closed form from the terms that still matter there."""
        known = self._cache("binomial moments", 4)
        key = start, working_bits()
        moments: list[Number] = known.get(key) or []
        if len(moments) < order:
            moments = known.put(key, self._binomial_moments(order, start))
        return from_binomial_moments(order, start, lambda j: moments[j - 1])

    def _binomial_moments(self, order: int, start: int) -> list[Number]:
        """E[C(max(X - start, 0), j + 1)] = Σ_n C(n, j) P(X > start + n), for j below the order."""
        check_order(order)
        leading, others = self._whole.leading_terms(start)
        slowest = max(self._whole.rates)
        moments: list[Number] = []
        for j, found in enumerate(leading.tail_sums(start, order, slowest)):
            error = up_to(others * power(slowest, j) * power(1 - slowest, -j - 1))
            moments.append(-found + error - error)
        return moments

    def variance(self) -> Number:
        self.moment(2)  # first, as its one pass over the terms serves the mean too
        return super().variance()

    @property
    def concise(self) -> bool:
        return True

    def cdf_formula(self, n: Expression) -> Expression:
        sums = []
        for part in self.parts:
            ranges = [range(kinds + 1) for kinds in part.missing]
            sums.append(part.over_sets(lambda avoid: avoid**n, n, ranges))
        return in_lines(sympy.Mul(*sums))

    def pgf(self, z: Expression) -> Expression:
        if z.is_number or self.support[1] is not None:
            return super().pgf(z)
        sums = (
            self._whole.over_sets(lambda avoid: 1 / in_lines(1 - avoid * z), z, ranges)
            for ranges in _nonempty(self._whole.missing)
        )
        return in_lines(1 + (1 - z) * in_lines(sympy.Add(*sums)))


def _nonempty(missing: Sequence[int]) -> Iterator[list[range]]:
    """The ranges of k that leave out some kind, by the first rarity that has one."""
    for first, kinds in enumerate(missing):
        later = [range(others + 1) for others in missing[first + 1 :]]
        yield [range(1)] * first + [range(1, kinds + 1), *later]


def _log(rate: Exact) -> float:
    missed = float(1 - rate)
    return math.log1p(-missed) if missed < 1 else -math.inf
