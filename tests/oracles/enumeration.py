"""Brute force: every card, every order of calls and every draw of a tiny game, in fractions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod


def normalised(weights):
    whole = sum(weights.values())
    return {value: Fraction(weight) / whole for value, weight in weights.items() if weight}


def evolve(states, moves):
    """One step of a process; `moves(state)` lists pairs of chance and next state."""
    following = Counter()
    for state, chance in states.items():
        for step, after in moves(state):
            if step:
                following[after] += chance * step
    return following


def stopping_time(states, moves, done, horizon):
    """P(the process is first done at n), for n = 0 ... horizon."""
    chances = []
    for _ in range(horizon + 1):
        chances.append(sum(chance for state, chance in states.items() if done(state)))
        states = evolve({s: chance for s, chance in states.items() if not done(s)}, moves)
    return chances


def after_steps(states, moves, steps, measure):
    for _ in range(steps):
        states = evolve(states, moves)
    weights = Counter()
    for state, chance in states.items():
        weights[measure(state)] += chance
    return normalised(weights)


# Bingo. A card maps each of its balls to a cell.


def all_cards(game):
    fillings = (
        [dict(zip(numbers, cells)) for numbers in permutations(balls, len(cells))]
        for cells, balls in game.pools()
    )
    return [{k: v for part in parts for k, v in part.items()} for parts in product(*fillings)]


def _orders(queues):
    """Every order of the balls, up to renaming those of one pool, which random cards cannot see."""
    if not any(queues):
        yield ()
    for i, queue in enumerate(queues):
        if queue:
            for rest in _orders([*queues[:i], queue[1:], *queues[i + 1 :]]):
                yield (queue[0], *rest)


def hall(game, wins, cards, called=()):
    """The joint law of a hall's ending call, winners, near misses, and which wins were made."""
    queues = [[ball for ball in balls if ball not in called] for _, balls in game.pools()]
    waiting = [
        card for card in all_cards(game) if not any(w.made(game.marks(card, called)) for w in wins)
    ]
    status = {}

    def history(card, order):
        for n in range(1, len(order) + 1):
            marks = game.marks(card, {*called, *order[:n]})
            if marks not in status:
                near = wins[0].lacking(marks, game.cells) == 1
                status[marks] = tuple(win.made(marks) for win in wins), near
            yield status[marks]

    outcomes = Counter()
    for order in _orders(queues):
        kinds = Counter(tuple(history(card, order)) for card in waiting)
        for deal in product(kinds, repeat=cards):
            end = min(n for card in deal for n, (made, _) in enumerate(card) if any(made))
            last = [card[end] for card in deal]
            made = tuple(any(card[0][i] for card in last) for i in range(len(wins)))
            outcome = end + 1, sum(any(card[0]) for card in last), sum(c[1] for c in last), made
            outcomes[outcome] += prod(kinds[card] for card in deal)
    return normalised(outcomes)


def call_of_new_ball(game, seen, ball, horizon):
    """P(new ball number `ball` comes on call n), for n = 0 ... horizon."""

    def moves(new):
        fresh = Fraction(game.balls - seen - new, game.balls) if game.replace else 1
        return [(fresh, new + 1), (1 - fresh, new)]

    return stopping_time({0: Fraction(1)}, moves, lambda new: new == ball, horizon)


def margin(joint, index):
    weights = Counter()
    for outcome, chance in joint.items():
        weights[outcome[index]] += chance
    return dict(weights)


class Table:
    """Given cards under one caller. A state is the balls seen, and each card's marks and points."""

    def __init__(self, game, win, deals, called=()):
        self.game, self.win, self._lacking = game, win, {}
        start = game.points.start if game.points else 0
        self.deals, self.states = deals, {}
        for i, deal in enumerate(deals):
            cards = tuple(self._spent(game.marks(card, called), start) for card in deal)
            self.states[i, frozenset(called), cards] = Fraction(1, len(deals))

    def _spent(self, marks, points):
        rule = self.game.points
        while rule and rule.spend == "asap" and points >= rule.cost and marks != self.game.cells:
            marks, points = marks | {min(self.game.cells - marks)}, points - rule.cost
        return marks, points

    def moves(self, state):
        i, seen, cards = state
        game = self.game
        cage = [b for b in range(1, game.balls + 1) if game.replace or b not in seen]
        for ball in cage:
            after = []
            for card, (marks, points) in zip(self.deals[i], cards):
                if ball in card and card[ball] not in marks:
                    after.append((marks | {card[ball]}, points))
                else:
                    after.append(
                        self._spent(marks, points + (game.points.earn if game.points else 0))
                    )
            yield Fraction(1, len(cage)), (i, seen | {ball}, tuple(after))

    def away(self, card):
        marks, points = card
        if marks not in self._lacking:
            self._lacking[marks] = self.win.lacking(marks, self.game.cells)
        paid = points // self.game.points.cost if self.game.points else 0
        return 0 if self._lacking[marks] <= paid else self._lacking[marks]

    def completed(self, card):
        marks = card[0]
        purchases = [frozenset()] if self.away(card) else self.win.cheapest(marks, self.game.cells)
        return max(self.win.complete(marks | bought) for bought in purchases)

    def calls(self, horizon):
        def done(state):
            return any(self.away(card) == 0 for card in state[2])

        return stopping_time(self.states, self.moves, done, horizon)

    def first_card(self, calls, measure):
        return after_steps(self.states, self.moves, calls, lambda state: measure(state[2][0]))


def markings_by_lacking(win, cells, free):
    """For each (hits, cells lacking), the number of markings."""
    numbered = cells - free
    return Counter(
        (hits, win.lacking(free | set(marked), cells))
        for hits in range(len(numbered) + 1)
        for marked in combinations(numbered, hits)
    )


# Collections and banners.


def _album_moves(album, need):
    kinds = range(len(album.weights))
    draws = {pack: prod(album.weights[k] for k in pack) for pack in combinations(kinds, album.pack)}
    chances = {(): album.blank} | {p: c * (1 - album.blank) for p, c in normalised(draws).items()}
    return lambda state: [(c, album.after(state, pack, need)) for pack, c in chances.items()]


def album_draws(album, need, horizon):
    moves, start = _album_moves(album, need), {album.start(need): 1}
    return stopping_time(start, moves, lambda state: album.held(state) >= need, horizon)


def album_mean(album, need):
    """By first steps: a draw either leaves the state alone or moves it on for good."""
    moves, means = _album_moves(album, need), {}

    def mean(state):
        if album.held(state) >= need:
            return 0
        if state not in means:
            onward = [
                (chance, after) for chance, after in moves(state) if after != state and chance
            ]
            means[state] = (1 + sum(c * mean(s) for c, s in onward)) / sum(c for c, _ in onward)
        return means[state]

    return mean(album.start(need))


def album_distinct(album, draws):
    size = len(album.weights)
    return after_steps({album.start(size): 1}, _album_moves(album, size), draws, album.held)


def _gacha_moves(gacha):
    def moves(state):
        since, sure, items, misses, total, has_come = state
        total += 1
        rate, featured = gacha.rate(since + 1, total), gacha.chance(misses, sure)
        if gacha.at_ceiling(total, has_come):
            rate = featured = 1
        items += gacha.bought(total)
        has_come = has_come or gacha.bought(total)
        yield 1 - rate, (since + 1, sure, items, misses, total, has_come)
        for item in range(gacha.among):
            after = 0, False, items + (item == 0), 0, total, True
            yield Fraction(rate * featured, gacha.among), after
        yield rate * (1 - featured), (0, False, items, min(misses + 1, 4), total, has_come)

    return moves


def _gacha_start(gacha):
    return {(gacha.since, gacha.guaranteed, 0, gacha.misses, gacha.pulled, False): 1}


def gacha_pulls(gacha, items, horizon):
    return stopping_time(_gacha_start(gacha), _gacha_moves(gacha), lambda s: s[2] >= items, horizon)


def gacha_items(gacha, pulls):
    return after_steps(_gacha_start(gacha), _gacha_moves(gacha), pulls, lambda state: state[2])


# Any chain. A rule lists, for each state, pairs of next state and chance.


def rule_moves(rule, stops=()):
    return lambda state: [(1, state)] if state in stops else [(p, to) for to, p in rule[state]]


def chain_ends(rule, stops):
    """The mean steps from state 0, and the chance of each stop, by Gauss-Jordan elimination."""
    size = len(rule)
    rows = []
    for i in range(size):
        row = [Fraction(i == j) for j in range(size)]
        for to, chance in () if i in stops else rule[i]:
            row[to] -= chance
        rows.append([*row, i not in stops, *(i == stop for stop in stops)])
    for i in range(size):
        rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for k in set(range(size)) - {i}:
            rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], rows[i])]
    mean, *chances = rows[0][size:]
    return mean, dict(zip(stops, chances))
