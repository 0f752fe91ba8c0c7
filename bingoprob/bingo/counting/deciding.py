"""Which named cards win: the ways to end a game, by the cards that the deciding ball completes.

An ending is a marking of the cards' balls with which no card has won, and one more ball with which
some have. Each card has a score, and endings are counted by their winners' total score. Let L be 1
if a card has not won, and else 0. Then the card's factor in the generating function is

    L(ball marked) + z^score × (L(ball missed) − L(ball marked)).

Multiplied out, each term marks the deciding ball on some cards and misses it on the others. That is
one more state of the sweep in `markings.py`, so a single sweep serves every deciding ball.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain
from typing import NamedTuple

from bingoprob.bingo.counting.markings import Automaton
from bingoprob.bingo.counting.sweep import sweep
from bingoprob.bingo.counting.tallies import COUNTING, Packing, Tally, subtract
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.grid import members, union
from bingoprob.kernels.convolution import unpack
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.caching import cached
from bingoprob.runtime.costs import sum_cost

States = dict[int, int]  # each with a packed tally, whose terms may be negative on the way

_MOVE_COST = 3  # of working out what a ball does to one card
_TERM_COST = 1.5  # of one term of a product, as it is multiplied out
_LOOK_UP_COST = 0.4  # of a state's move and its place, beyond what the sweep charges
_STATE_BYTES = 150  # a state's key and its place in one dictionary


class _Move(NamedTuple):
    """The bits of a state that a ball clears, and those that it then sets."""

    cleared: int = 0
    added: int = 0

    def and_also(self, other: "_Move") -> "_Move":
        return _Move(self.cleared | other.cleared, self.added | other.added)


@cached(4)
def endings(goals: tuple[Goal, ...], scores: tuple[int, ...]) -> dict[int, Tally]:
    """For each total score, the endings by the hits before the deciding ball.

    The dearest total is that of a sole winner with the commonest score. It is left out of the
    sweep, since it is what the others leave of all endings.
    """
    any_card = Goal.of(chain.from_iterable(goal.clauses for goal in goals))
    balls = any_card.cells.bit_count()
    # A count of endings is one of markings, times at most the balls.
    width = Packing((any_card.cells,)).width + balls.bit_length() // 8 + 1
    growth = dict.fromkeys(members(any_card.cells), 8 * width)
    merged = Automaton(any_card, (any_card.cells,))
    merged.afford_sweep(growth)  # our states tell apart all that its states do

    [(commonest, _)] = Counter(scores).most_common(1)
    cards = _Cards(goals, scores, merged.order, left_out=commonest)
    transition = partial(cards.transition, shift=8 * width)
    final = sweep(cards.start, transition, merged.order, growth, state_bits=cards.bits)
    tallies = {
        state >> cards.bits: tuple(unpack(ways, width, balls + 1)) for state, ways in final.items()
    }
    rest = _all_endings(tallies.pop(0))
    for tally in tallies.values():
        rest = subtract(rest, tally)
    return {commonest: rest, **tallies}


def _all_endings(losing: Tally) -> Tally:
    """Every next ball of a marking that has not won, less those that leave it so."""
    balls = len(losing) - 1
    following = (*losing[1:], 0)
    return tuple(
        now * (balls - hits) - later * (hits + 1)
        for hits, (now, later) in enumerate(zip(losing, following))
    )


class _Card:
    """One card's automaton, whose state lies in `bits` bits of the whole, from `place` on."""

    def __init__(self, goal: Goal, score: int, order: Sequence[int], place: int) -> None:
        self.balls = goal.cells
        self.score = score
        # A group for each ball keeps the order that all cards share.
        self._automaton = Automaton(goal, [ball for ball in order if ball & self.balls])
        self._place = place
        self._all = self._automaton.start | self._automaton.counters
        self.bits = self._all.bit_length()
        self.start = self._automaton.start << place

    def watched(self, ball: int) -> int:
        """The bits on which the ball's moves depend."""
        return (self._automaton.through[ball] | self._automaton.counters) << self._place

    def moves(self, state: int, ball: int) -> tuple[_Move, _Move | None]:
        """With the ball missed, and with it marked, which is None if the card then wins."""
        automaton = self._automaton
        # The other shapes are taken as alive, to see which of them the ball clears.
        own = (state >> self._place) & self._all | (automaton.start & ~automaton.through[ball])
        missed = self._move_to(automaton.after_missing(own, ball), ball)
        marked = automaton.after_marking(own, ball)
        if marked is None:
            return missed, None
        return missed, self._move_to(marked, ball)

    def _move_to(self, own: int, ball: int) -> _Move:
        automaton = self._automaton
        [own] = automaton.forget({own: 1}, ball)
        if ball == automaton.order[-1]:  # nothing about this card matters any more
            own = 0
        return _Move((self._all & ~own) << self._place, (own & automaton.counters) << self._place)


class _Cards:
    """A state is the cards' states side by side and, above those `bits`, the total score.

    The score is 0 until the deciding ball. Endings that score `left_out` are not followed.
    """

    def __init__(
        self, goals: Sequence[Goal], scores: Sequence[int], order: Sequence[int], left_out: int
    ) -> None:
        self._cards = []
        self.bits = 0
        for goal, score in zip(goals, scores):
            self._cards.append(_Card(goal, score, order, self.bits))
            self.bits += self._cards[-1].bits
        self.start = union(card.start for card in self._cards)
        self._left_out = left_out

    def transition(self, states: States, ball: int, shift: int) -> States:
        holders = [card for card in self._cards if ball & card.balls]
        watched = union(card.watched(ball) for card in holders)
        charge(len(states) * _LOOK_UP_COST, COUNTING)
        alike: dict[int, list[int]] = defaultdict(list)
        for state in states:
            alike[state & watched].append(state)

        bits = max(map(int.bit_length, states.values()))
        following: States = {}
        for key, group in alike.items():
            charge(len(holders) * _MOVE_COST, COUNTING)
            missed, marked = zip(*(card.moves(key, ball) for card in holders))
            _add(following, states, group, _together(missed))
            if None not in marked:
                _add(following, states, group, _together(marked), shift=shift)
            undecided = [state for state in group if not state >> self.bits]
            if undecided:
                for move, factor in self._deciding(holders, missed, marked):
                    charge(len(undecided) * (_LOOK_UP_COST + 2 * sum_cost(bits)), COUNTING)
                    reserve((len(states) + len(following)) * (_STATE_BYTES + bits / 10), COUNTING)
                    _add(following, states, undecided, move, factor)
        # The terms of a card that the deciding ball can no longer help have cancelled.
        return {state: ways for state, ways in following.items() if ways}

    def _deciding(
        self, holders: Sequence[_Card], missed: Sequence[_Move], marked: Sequence[_Move | None]
    ) -> list[tuple[_Move, int]]:
        """The product of the cards' factors, multiplied out: each term's move and coefficient."""
        terms = {(0, _Move()): 1}
        for card, miss, mark in zip(holders, missed, marked):
            factor = [(card.score, miss, 1)]
            if mark == miss:
                factor = [(0, mark, 1)]
            elif mark is not None:
                factor += [(0, mark, 1), (card.score, mark, -1)]
            charge(len(terms) * len(factor) * _TERM_COST, COUNTING)
            product: dict[tuple[int, _Move], int] = defaultdict(int)
            for (total, so_far), coefficient in terms.items():
                for score, move, sign in factor:
                    product[total + score, so_far.and_also(move)] += coefficient * sign
            terms = product
        return [
            (move.and_also(_Move(added=total << self.bits)), coefficient)
            for (total, move), coefficient in terms.items()
            if coefficient and total not in (0, self._left_out)
        ]


def _together(moves: Sequence[_Move]) -> _Move:
    return reduce(_Move.and_also, moves)


def _add(
    following: States,
    states: States,
    group: list[int],
    move: _Move,
    factor: int = 1,
    shift: int = 0,
) -> None:
    """Make one move from each state of a group. This is the innermost loop."""
    kept, added = ~move.cleared, move.added
    for state in group:
        ways = states[state]
        if shift:
            ways <<= shift
        elif factor != 1:
            ways *= factor
        state = state & kept | added
        if state in following:  # not 0 + ways, which would copy a long polynomial
            following[state] += ways
        else:
            following[state] = ways
