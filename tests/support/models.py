"""Strategies over the rules, and the library's model for each set of the oracles' rules."""

import warnings
from dataclasses import replace
from fractions import Fraction

from hypothesis import assume, settings
from hypothesis import strategies as st
from oracles.rules import Album, Bingo, Gacha, Points, Win, named_shapes, straight_lines

import bingoprob as bp

fewer = settings(max_examples=settings().max_examples // 3)
few = settings(max_examples=settings().max_examples // 6)
chances = st.sampled_from([Fraction(1, 2), Fraction(1, 3), Fraction(3, 4), Fraction(2, 5)])


def points(spend=("last", "asap")):
    small = st.integers(1, 4)
    return st.builds(Points, small, st.integers(1, 3), st.sampled_from(spend), st.integers(0, 5))


@st.composite
def games(draw, sizes, spare=2, lettered=None, replacing=None):
    rows, columns = draw(st.sampled_from(sizes))
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    free = draw(st.frozensets(st.sampled_from(cells), max_size=min(2, len(cells) - 1)))
    lettered = draw(st.booleans()) if lettered is None else lettered
    extra = draw(st.integers(0, spare))
    balls = columns * (rows + extra // columns) if lettered else len(cells) - len(free) + extra
    replacing = draw(st.booleans()) if replacing is None else replacing
    return Bingo(rows, columns, balls, free, lettered, replacing)


def _names(game):
    return named_shapes(game.rows, game.columns, game.free)


@st.composite
def wins(draw, game, joiners=("or", "and")):
    """Lines or random shapes, any number of them, perhaps joined with another such win."""
    shape = st.frozensets(st.sampled_from(sorted(game.cells)), min_size=1, max_size=4)
    random_shapes = st.lists(shape, min_size=1, max_size=5, unique=True).map(tuple)

    def simple():
        named = st.sampled_from([straight_lines(game.rows, game.columns), *_names(game).values()])
        plain = st.sampled_from([straight_lines(game.rows, game.columns), _names(game)["cell"]])
        shapes = draw(plain | named | random_shapes)
        return Win(shapes, draw(st.just(1) | st.integers(1, len(shapes))))

    win, joiner = simple(), draw(st.sampled_from([None, None, *joiners]))
    win = replace(win, joiner=joiner, other=simple()) if joiner else win
    assume(not win.made(game.free))
    return win


@st.composite
def albums(draw, largest=4):
    size = draw(st.integers(1, largest))
    kind = draw(st.sampled_from(["plain", "pack", "weights", "copies", "weights and copies"]))
    weight = st.integers(1, 4) if "weights" in kind else st.just(1)
    copies = draw(st.integers(2, 3)) if "copies" in kind else 1
    single = copies == 1
    if draw(st.booleans()):
        copies = draw(st.tuples(*[st.sampled_from([*range(copies, -1, -1), 1])] * size))
    return Album(
        weights=tuple(draw(st.lists(weight, min_size=size, max_size=size))),
        blank=draw(st.just(Fraction(0)) | chances),
        copies=copies,
        pack=draw(st.integers(1, min(size, 4))) if kind == "pack" else 1,
        owned=draw(st.just(frozenset()) | st.frozensets(st.integers(0, size - 1))),
        points=draw(st.none() | points()) if single else None,
    )


@st.composite
def gachas(draw, longest=5):
    rate = chances | st.sampled_from([Fraction(0), Fraction(1, 10), Fraction(1)])
    rates = tuple(
        draw(st.lists(rate, min_size=1, max_size=1) | st.lists(rate, min_size=2, max_size=4))
    )
    hard = draw(st.none() | st.integers(1, longest))
    soft = draw(st.none() | st.integers(1, hard or longest)) if len(rates) == 1 else None
    guarantee = draw(st.booleans())
    featured = draw(
        st.just(Fraction(1)) | chances | st.just(Fraction(0) if guarantee else Fraction(1))
    )
    step = draw(chances) if soft else Fraction(0)
    assume(hard or soft or rates[-1])
    gacha = Gacha(rates, soft, step, hard, featured, guarantee)
    since = draw(st.just(0) | st.integers(0, longest))
    assume(all(gacha.rate(pull) < 1 for pull in range(1, since + 1)))
    return replace(gacha, since=since, guaranteed=draw(st.booleans()))


@st.composite
def modern_gachas(draw, longest=5):
    """With any of a list of featured chances, a spark, a ceiling, a schedule and `among`."""
    gacha, sometimes = draw(gachas(longest)), st.none() | st.integers(1, 2 * longest)
    if draw(st.booleans()):
        first = draw(st.lists(chances | st.just(Fraction(0)), max_size=3))
        featured = (*first, draw(chances | st.just(Fraction(1))))
        misses = draw(st.integers(0, len(first)))
        gacha = replace(gacha, featured=featured, guarantee=False, misses=misses)
    if draw(st.booleans()) and any(gacha.rates):
        gacha = replace(gacha, scheduled=True, since=0 if 1 in gacha.rates else gacha.since)
        assume(all(gacha.rate(gacha.since, t) < 1 for t in range(4)) or not gacha.since)
    gacha = replace(gacha, among=draw(st.sampled_from([1, 2, 1, 3])))
    return replace(
        gacha, spark=draw(sometimes), ceiling=draw(sometimes), pulled=draw(st.integers(0, 4))
    )


@st.composite
def chains(draw, largest=5):
    """A rule and its stops. Each state has a move to a later one, so a stop is sure to come."""
    size = draw(st.integers(2, largest))
    stops = tuple(sorted({size - 1, draw(st.integers(1, size - 1))}))
    rule = []
    for state in range(size):
        targets = draw(st.lists(st.integers(0, size - 1), max_size=3))
        weights = [draw(st.integers(0, 3)) for _ in targets] + [draw(st.integers(1, 3))]
        targets.append(draw(st.integers(min(state + 1, size - 1), size - 1)))
        rule.append([(to, Fraction(w, sum(weights))) for to, w in zip(targets, weights)])
    return rule, stops


def picture(game, cells):
    rows = range(game.rows)
    return "/".join("".join(".X"[(r, c) in cells] for c in range(game.columns)) for r in rows)


def pattern_of(game, win):
    pattern = bp.Pattern("line")
    if name := next((name for name, own in _names(game).items() if own == win.shapes), None):
        pattern = bp.Pattern(name)
    elif win.shapes != straight_lines(game.rows, game.columns):
        pattern = bp.shape(picture(game, win.shapes[0]))
        for shape in win.shapes[1:]:
            pattern |= bp.shape(picture(game, shape))
    pattern = bp.at_least(win.needed, pattern)
    if win.joiner:
        other = pattern_of(game, win.other)
        return pattern | other if win.joiner == "or" else pattern & other
    return pattern


def _pity_of(rule):
    return rule and bp.Pity(rule.cost, rule.earn, rule.spend)


def game_of(game):
    return bp.Game(
        game.rows,
        game.columns,
        game.balls,
        free=sorted(game.free),
        lettered=game.lettered,
        replace=game.replace,
        pity=_pity_of(game.points),
    ).given(points=game.points.start if game.points else 0)


def card_of(game, card):
    at = {cell: ball for ball, cell in card.items()}
    return bp.Card([[at.get((r, c)) for c in range(game.columns)] for r in range(game.rows)])


def collection_of(album):
    return bp.Collection(
        weights=album.weights,
        blank=album.blank,
        copies=album.copies,
        pack=album.pack,
        pity=_pity_of(album.points),
    ).given(sorted(album.owned), album.points.start if album.points else 0)


def banner_of(gacha):
    rate = gacha.rates[0] if len(gacha.rates) == 1 else gacha.rates
    with warnings.catch_warnings(action="ignore"):  # the strategies may draw an idle hard pity
        return bp.Banner(
            **({"schedule": gacha.rates} if gacha.scheduled else {"rate": rate}),
            soft=gacha.soft,
            step=gacha.step,
            hard=gacha.hard,
            featured=gacha.featured,
            guarantee=gacha.guarantee,
            spark=gacha.spark,
            ceiling=gacha.ceiling,
            among=gacha.among,
        ).given(gacha.since, gacha.guaranteed, gacha.misses, gacha.pulled)
