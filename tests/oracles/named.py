"""Which of some very cards win: by following every call, and by playing."""

from collections import Counter
from fractions import Fraction


def winning_places(game, win, cards, out):
    return frozenset(i for i, card in enumerate(cards) if win.made(game.marks(card, out)))


def endings(game, win, cards, called, calls, replace):
    """The chance of each pair of an ending call, up to `calls`, and the places of its winners."""
    ended = Counter()
    waiting = {frozenset(called): Fraction(1)}
    for call in range(1, calls + 1):
        following = Counter()
        for out, chance in waiting.items():
            cage = [ball for ball in range(1, game.balls + 1) if replace or ball not in out]
            for ball in cage:
                following[out | {ball}] += chance / len(cage)
        waiting = {}
        for out, chance in following.items():
            if places := winning_places(game, win, cards, out):
                ended[call, places] += chance
            else:
                waiting[out] = chance
    return ended


def played(game, win, cards, rng):
    """The places of the winners of one real game."""
    out = []
    while not (places := winning_places(game, win, cards, out)):
        cage = [ball for ball in range(1, game.balls + 1) if game.replace or ball not in out]
        out.append(rng.choice(cage))
    return places
