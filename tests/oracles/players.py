"""Monte Carlo players, who deal real cards, call real balls and spend real points."""

from collections import Counter
from functools import cache
from itertools import count
from math import log, sqrt

FALSE_ALARM_RATE = 1e-9  # for each comparison


def tolerance(samples):
    """Dvoretzky–Kiefer–Wolfowitz: a true cdf strays this far from the sample's that rarely."""
    return sqrt(log(2 / FALSE_ALARM_RATE) / (2 * samples))


def agrees(samples, cdf):
    seen, below, worst = Counter(samples), 0, 0
    # Between samples the empirical cdf is flat, so the gap is widest at or just before one.
    for value in sorted(seen):
        worst = max(worst, abs(below / len(samples) - cdf(value - 1)))
        below += seen[value]
        worst = max(worst, abs(below / len(samples) - cdf(value)))
    return worst <= tolerance(len(samples))


def deal(game, rng):
    pools = game.pools()
    return {b: c for cells, balls in pools for b, c in zip(rng.sample(balls, len(cells)), cells)}


def _caller(game, rng, called):
    if game.replace:
        return (rng.randint(1, game.balls) for _ in count())
    cage = [ball for ball in range(1, game.balls + 1) if ball not in called]
    return iter(rng.sample(cage, len(cage)))


@cache
def _made(win, marks):
    return win.made(marks)


@cache
def _lacking(win, marks, cells):
    return win.lacking(marks, cells)


class Hall:
    """One game. `cards` is a number of random cards that have not yet won, or a list of cards."""

    def __init__(self, game, win, cards, rng, called=()):
        self.game, self.win, self.calls = game, win, 0
        self.cards = [] if isinstance(cards, int) else cards
        while isinstance(cards, int) and len(self.cards) < cards:
            card = deal(game, rng)
            if not (called and win.made(game.marks(card, called))):
                self.cards.append(card)
        self.marks = [frozenset(game.marks(card, called)) for card in self.cards]
        self.points = [game.points.start if game.points else 0 for _ in self.cards]
        self._caller, self._cells = _caller(game, rng, called), game.cells

    def call(self):
        ball, rule = next(self._caller), self.game.points
        self.calls += 1
        for i, card in enumerate(self.cards):
            if ball in card and card[ball] not in self.marks[i]:
                self.marks[i] |= {card[ball]}
            elif rule:
                self.points[i] += rule.earn

    def lacking(self):
        return [_lacking(self.win, marks, self._cells) for marks in self.marks]

    def _buy(self):
        rule = self.game.points
        for i, lacking in enumerate(self.lacking()):
            paid = min(self.points[i] // rule.cost, lacking)
            if paid and (rule.spend == "asap" or paid == lacking):
                self.marks[i] |= set(
                    sorted(self.win.cheapest(self.marks[i], self._cells)[0])[:paid]
                )
                self.points[i] -= paid * rule.cost

    def winners(self):
        if self.game.points:
            self._buy()
        return sum(_made(self.win, marks) for marks in self.marks)

    def play(self, calls=None):
        """To the ending call, or for a number of calls."""
        while not self.winners() if calls is None else self.calls < calls:
            self.call()
        return self


def _draw(album, rng):
    kinds = range(len(album.weights))
    if rng.random() < album.blank:
        return []
    return rng.choices(kinds, album.weights) if album.pack == 1 else rng.sample(kinds, album.pack)


def album_draws(album, need, rng):
    state, draws = album.start(need), 0
    while album.held(state) < need:
        state, draws = album.after(state, _draw(album, rng), need), draws + 1
    return draws


def album_distinct(album, draws, rng):
    size = len(album.weights)
    state = album.start(size)
    for _ in range(draws):
        state = album.after(state, _draw(album, rng), size)
    return album.held(state)


@cache
def _rate(gacha, pull, total):
    return float(gacha.rate(pull, total))


def gacha_arrivals(gacha, rng):
    """The pulls on which wanted items come."""
    since, sure, misses, items = gacha.since, gacha.guaranteed, gacha.misses, 0
    for pull in count(1):
        since, total = since + 1, gacha.pulled + pull
        ceiling = gacha.at_ceiling(total, items)
        if ceiling or rng.random() < _rate(gacha, since, total if gacha.scheduled else 1):
            won = ceiling or rng.random() < gacha.chance(misses, sure)
            since, sure, misses, items = 0, False, 0 if won else misses + 1, items + won
            if won and (gacha.among == 1 or rng.randrange(gacha.among) == 0):
                yield pull
        if gacha.bought(total):
            items += 1
            yield pull


def chain_run(rule, stops, rng, most=None):
    """The steps made, and the state that they end in."""
    state = steps = 0
    while state not in stops and steps != most:
        targets, chances = zip(*rule[state])
        [state], steps = rng.choices(targets, list(map(float, chances))), steps + 1
    return steps, state
