"""Random small games, and published ones as a user would write them."""

from fractions import Fraction
from math import comb

from hypothesis import strategies as st
from oracles import strategies

import bingoprob as bp

# Few amounts and few weights, so that ties and cycles that cost nothing are common.
COSTS = st.sampled_from([0, 0, 1, 1, 2, 3])
SIGNED = st.sampled_from([0, 0, 0, 1, 2, -1, Fraction(3, 2)])


@st.composite
def moves(draw, size, amounts):
    targets = draw(st.lists(st.integers(0, size - 1), min_size=1, max_size=3))
    weights = [draw(st.integers(1, 2)) for _ in targets]
    return [(to, Fraction(w, sum(weights)), draw(amounts)) for to, w in zip(targets, weights)]


@st.composite
def small_games(draw, amounts, most_states=4, most_actions=3):
    """The last two states are stops. Nothing else is promised."""
    size = draw(st.integers(1, most_states)) + 2
    actions = st.lists(moves(size, amounts), min_size=1, max_size=most_actions)
    return [draw(actions) for _ in range(size - 2)] + [[], []]


@st.composite
def stopping_rules(draw, amounts):
    """Each state can move to a later one, and no amount on a cycle is negative."""
    size = draw(st.integers(1, 4)) + 2
    rule = []
    for state in range(size - 2):
        own = draw(moves(size, amounts))
        own[0] = (draw(st.integers(state + 1, size - 1)), *own[0][1:])
        rule.append(own)
    rule += [[], []]
    return [
        [(to, p, abs(a) if state in strategies.reach(rule, to) else a) for to, p, a in own]
        for state, own in enumerate(rule)
    ]


def choices_of(game):
    """With the test of its stops. Actions are named by their numbers."""
    return bp.Choices(0, lambda state: dict(enumerate(game[state]))), lambda state: not game[state]


def process_of(rule):
    return bp.Process(0, rule.__getitem__), lambda state: not rule[state]


def forge(level):
    win, cost = Fraction(max(95 - 8 * level, 30), 100), 10 * (level + 1)
    lose = 1 - win
    if level < 4:
        return {"try": [(level + 1, win, cost), (level, lose, cost)]}
    risky = [(level - 1, lose * 9 / 10, cost), (0, lose / 10, cost + 1000)]
    return {
        "try": [(level + 1, win, cost), *risky],
        "guard": [(level + 1, win, 2 * cost), (level - 1, lose, 2 * cost)],
    }


def drop_dead(dice):
    """Twos and fives drop out, and a roll with neither scores its sum."""
    ways = {0: 1}
    for _ in range(dice):
        before, ways = ways, {}
        for total, count in before.items():
            for face in (1, 3, 4, 6):
                ways[total + face] = ways.get(total + face, 0) + count
    for total, count in ways.items():
        yield dice, Fraction(count, 6**dice), total
    for lost in range(1, dice + 1):
        yield dice - lost, Fraction(comb(dice, lost) * 2**lost * 4 ** (dice - lost), 6**dice), 0


def pig(state):
    """Solitaire Pig, where the amount counts turns."""
    score, turn = state
    roll = [((score, turn + face), "1/6", turn == 0) for face in range(2, 7)]
    options = {"roll": [*roll, ((score, 0), "1/6", turn == 0)]}
    if turn:
        options["hold"] = [((score + turn, 0), 1, 0)]
    return options


def shop(held):
    new = Fraction(30 - held, 30)
    return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, 7)]}
