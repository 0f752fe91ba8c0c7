"""The plan: the chance that a card wins none of some prizes, and the law of what it is paid.

With one limit for all the prizes, winning any of them is one pattern, which the counting sweep
answers on boards of any size. Otherwise it takes inclusion and exclusion (counting/ways.py).
Superseding prizes and disjoint cards take the tree of decisions (offers.py and decisions.py).
"""

from collections import defaultdict
from collections.abc import Sequence
from math import comb, prod

from bingoprob.bingo.counting.any_cells import by_hits, has_count
from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.counting.terms import Profiles, Unions
from bingoprob.bingo.counting.ways import WHAT, TermKind, Way, essential, expand, ways_of
from bingoprob.bingo.patterns.goals import Goal, Need
from bingoprob.bingo.patterns.grid import union
from bingoprob.bingo.plan import one_card
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes.decisions import expansion, payout_counts
from bingoprob.bingo.prizes.disjoint import Deal
from bingoprob.bingo.prizes.offers import Offer, first_won
from bingoprob.bingo.prizes.totals import (
    FRACTION_COST,
    Paid,
    Target,
    by_generating_function,
    by_subsets,
)
from bingoprob.errors import InputError
from bingoprob.numbers.bounds import exactly
from bingoprob.numbers.exact import ONE, ZERO, Exact, reduced
from bingoprob.runtime.budget import charge, limit_size
from bingoprob.runtime.caching import Caching, cached
from bingoprob.runtime.routes import cheapest_route

Payouts = dict[Exact, Exact]  # the chance of each amount

_MOST_WAYS = 3000  # the stated reach: `essential` compares every pair of ways
_SWEEP_COST = 5000  # of a usual sweep
# `_terms_cost` is a bound that most tables stay far below, so the sweeps of all the subsets of the
# prizes must beat it by this factor.
_SUBSETS_MARGIN = 20
_KEPT_CHANCES = 4096  # one for each subset of 12 prizes

_ALREADY_WON = "after these calls every card has already made one of the wins"
_ONE_HAS_WON = "after these calls one of so many disjoint cards has already made one of the wins"


class PrizePlan(Caching):
    """The chances of one card, among so many `disjoint` ones that share no number.

    After called balls, none of those cards has made any of the `goals` yet.
    """

    def __init__(self, position: Position, goals: Sequence[Goal], disjoint: int = 1) -> None:
        self._position = position
        self._board = position.board().cells
        self._unmade: list[Target] = []  # what the card is known to have missed
        if position.called:
            self._unmade = [(goal, 0) for goal in goals if not goal.won]
        # That other cards are waiting says something of this one. Otherwise they do not matter.
        self._waiting_cards = disjoint if self._unmade else 1

    def none(self, targets: Sequence[Target]) -> Exact:
        """The chance that the card makes none of these goals, each by its own limit."""
        if any(goal.won for goal, _ in targets):
            return ZERO
        if not targets:
            return ONE
        return self._none(frozenset(targets))

    def none_of_the_first(self, targets: Sequence[Target]) -> list[Exact]:
        """For the first 0, 1, 2, ... targets. The longest goes first, since it may be refused."""
        chances = [self.none(targets[:count]) for count in range(len(targets), -1, -1)]
        return chances[::-1]

    @cached(_KEPT_CHANCES)
    def _none(self, targets: frozenset[Target]) -> Exact:
        if self._waiting_cards > 1:
            return self.none_by_offers(list(targets), 1)
        goals = {goal for goal, _ in targets}
        limits = {limit for _, limit in targets}
        sweep_cost = None
        # After called balls, the sweep takes as given only that its own goal is not yet made.
        if len(limits) == 1 and all(goal in goals for goal, _ in self._unmade):
            sweep_cost = _SWEEP_COST + self._position.balls
        route = cheapest_route(prize_sweep=sweep_cost, prize_terms=self._terms_cost(list(targets)))
        if route == "prize_sweep":
            any_goal = Goal.of(clause for goal in goals for clause in goal.clauses)
            return exactly(one_card(self._position, any_goal).calls().sf, min(limits))
        return self._missed((*targets, *self._unmade)) / self._waiting()

    @cached(4)
    def _missed(self, targets: tuple[Target, ...]) -> Exact:
        """The chance of none of the targets, with nothing taken as given."""
        ways = self.ways(targets)
        kind = self._term_kind(targets)
        return reduced(kind.total(expand(kind, ways)), kind.denominator)

    @cached(1)
    def _waiting(self) -> Exact:
        """The chance that the called balls have given a card none of the goals."""
        if not self._unmade:
            return ONE
        chance = self._missed(tuple(self._unmade))
        if not chance:
            raise InputError(_ALREADY_WON)
        return chance

    def _most_ways(self, targets: Sequence[Target]) -> int:
        """At least as many as the ways to make the targets."""
        count = 0
        for goal, _ in targets:
            for _, needs in by_hits(goal, self._board):
                count += _shape_choices(needs)
        return count

    def _terms_cost(self, targets: Sequence[Target]) -> int:
        """Each way meets each union of the shapes."""
        shapes: set[int] = set()
        for goal, _ in targets:
            for clause in goal.clauses:
                shapes.update(*(own for _, own in clause))
        most_unions: int = 2 ** min(len(shapes), union(shapes).bit_count())
        return self._most_ways(targets) * most_unions

    def shapes(self, target: Target) -> list[Way]:
        """A way for each least winning set, even of a win that counts hits."""
        goal, limit = target
        most = sum(_shape_choices(clause) for clause in goal.clauses)
        limit_size(most, _MOST_WAYS, WHAT, "ways to win")
        return [Way(limit, cells) for cells in goal.winning_sets()]

    def ways(self, targets: Sequence[Target]) -> list[Way]:
        """The ways to make any of the targets, in order of their limits."""
        distinct = list(set(targets))
        limit_size(self._most_ways(distinct), _MOST_WAYS, WHAT, "ways to win")
        ways = []
        for goal, limit in distinct:
            ways += ways_of(goal, limit, self._board)
        return essential(ways)

    def _term_kind(self, targets: Sequence[Target]) -> TermKind:
        position = self._position
        cells = union(goal.cells for goal, _ in targets)
        counts_hits = any(has_count(goal, (self._board,)) for goal, _ in targets)
        unions_cost = None
        if not (position.called or position.rules.replace or counts_hits):
            unions_cost = Unions.cost
        if cheapest_route(prize_unions=unions_cost, prize_profiles=Profiles.cost) == "prize_unions":
            return Unions(cells, position.balls)
        return self._profiles(cells, [limit for _, limit in targets], counts_hits)

    def _profiles(self, cells: int, limits: list[int], counts_hits: bool) -> Profiles:
        position = self._position
        if position.called:
            columns = position.columns(1).within(cells)
        else:
            columns = Columns((cells,), position.balls, (0,))
        limits = sorted({0, *limits})
        return Profiles(columns, position.balls, position.rules.replace, limits, counts_hits)

    def none_by_offers(self, targets: Sequence[Target], cards: int) -> Exact:
        """The chance that this many of the disjoint cards all make none of the targets."""
        any_target = first_won([Offer(0, way, 1) for way in self.ways(targets)])
        return self.by_offers(any_target, cards).get(0, ZERO)

    def by_offers(self, offers: Sequence[Offer], cards: int = 1) -> dict[int, Exact]:
        """The law of what the offers pay to this many of the disjoint cards, in all."""
        failing = self.ways(self._unmade)
        ways = [offer.way for offer in offers] + failing
        limit_size(len(ways), _MOST_WAYS, WHAT, "ways to win")
        counts_hits = any(way.hits for way in ways)
        cells = self._board if counts_hits else union(way.cells for way in ways)
        profiles = self._profiles(cells, [way.limit for way in ways], counts_hits)
        called = len(self._position.called)
        paid = expansion(offers, failing, called, profiles)

        dealt = max(cards, self._waiting_cards)
        if dealt == 1:
            weights = payout_counts(paid, profiles)
        else:
            deal = Deal(dealt, cells.bit_count(), self._position.rules.balls, called, profiles)
            waiting = expansion([], failing, called, profiles)
            hands = [deal.card_terms(paid)] * cards + [deal.card_terms(waiting)] * (dealt - cards)
            weights = deal.totals(hands)
        if not weights:
            raise InputError(_ALREADY_WON if dealt == 1 else _ONE_HAS_WON)
        charge(len(weights) * FRACTION_COST, WHAT)
        denominator = sum(weights.values())
        return {payout: reduced(weight, denominator) for payout, weight in weights.items()}

    def total(self, targets: Sequence[Target], amounts: Sequence[Exact]) -> Payouts:
        """The law of the sum of the amounts of all the targets that are made."""
        sure = ZERO
        prizes: list[Paid] = []
        for (goal, limit), amount in zip(targets, amounts):
            if goal.won:
                sure += amount
            elif amount:
                prizes.append(((goal, limit), amount))
        if not prizes:
            return {sure: ONE}

        targets = [target for target, _ in prizes]
        subsets_cost = None
        if len({limit for _, limit in targets}) == 1 and not self._unmade:
            subsets_cost = _SUBSETS_MARGIN * _SWEEP_COST * 2 ** len(prizes)
        route = cheapest_route(
            prize_subsets=subsets_cost, prize_polynomials=self._terms_cost(targets)
        )
        if route == "prize_subsets":
            chances = by_subsets(prizes, self.none)
        else:
            chances = self._by_polynomials(prizes)
        law: Payouts = defaultdict(Exact)
        for amount, chance in chances:
            law[sure + amount] += chance
        return law

    def _by_polynomials(self, prizes: list[Paid]) -> list[tuple[Exact, Exact]]:
        kind = self._term_kind([target for target, _ in prizes] + self._unmade)
        waiting = self._waiting()
        by_limit = sorted(prizes, key=lambda prize: prize[0][1])
        ways = [self.ways([target]) for target, _ in by_limit]
        amounts = [amount for _, amount in by_limit]
        law = by_generating_function(kind, self.ways(self._unmade), ways, amounts)
        return [(payout, chance / waiting) for payout, chance in law]


def _shape_choices(needs: Sequence[Need]) -> int:
    """The ways to choose enough shapes for each need."""
    return prod(comb(len(shapes), k) for k, shapes in needs)
