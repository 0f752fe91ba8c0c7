"""What a hall pays in a night: by the rules as they are written, over every game or a played one.

A game is a list of (win, amount, limit), and a split is (round_up, minimum).
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import ceil

from oracles import stages
from oracles.enumeration import all_cards


def _markings(game, win):
    cells = sorted(game.cells - game.free)
    subsets = (chosen for size in range(len(cells) + 1) for chosen in combinations(cells, size))
    return frozenset(chosen for chosen in subsets if win.made(game.free | set(chosen)))


def by_stage(game, prizes):
    """The places of the prizes of each distinct win."""
    places = {}
    for place, (win, _, _) in enumerate(prizes):
        places.setdefault(_markings(game, win), []).append(place)
    return list(places.values())


def _handed_out(amount, winners, split):
    round_up, minimum = split
    part = Fraction(amount) / winners
    if round_up:
        part = ceil(part / round_up) * round_up
    return max(part, minimum) * winners if amount else 0


def paid(prizes, places, draw, split):
    """The cost of each prize that is paid, by its place, given each card's call for each prize."""
    costs = {}
    for stage in places:
        call, winners = stages.ends(draw)[stage[0]], len(stages.winners(draw, stage[0]))
        in_time = [i for i in stage if prizes[i][2] is None or call <= prizes[i][2]]
        if in_time:
            best = max(in_time, key=lambda i: prizes[i][1])
            costs[best] = _handed_out(prizes[best][1], winners, split)
    return costs


def draws(game, prizes, cards, called=()):
    """The law of one game without replacement."""
    return stages.nights(game, [win for win, _, _ in prizes], cards, called, all_cards(game))


def cost(game, programme, attendance, split, called=()):
    law = Counter()
    for cards, chance in attendance.items():
        total = {0: chance}
        for prizes in programme:
            own, places = Counter(), by_stage(game, prizes)
            for draw, weight in draws(game, prizes, cards, called).items():
                own[sum(paid(prizes, places, draw, split).values())] += weight
            pairs, total = product(total.items(), own.items()), Counter()
            for (a, p), (b, q) in pairs:
                total[a + b] += p * q
        law.update(total)
    return dict(law)


def played(game, programme, places, cards, split, rng, deal):
    """`places` holds `by_stage` of each game."""
    total = 0
    for prizes, own in zip(programme, places):
        draw = stages.played(game, [win for win, _, _ in prizes], cards, (), rng, deal)
        total += sum(paid(prizes, own, draw, split).values())
    return total
