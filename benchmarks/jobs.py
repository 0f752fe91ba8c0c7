"""The benchmark jobs. Each returns its result, so that runs can be compared."""

import random
from collections.abc import Callable
from typing import NamedTuple

import halls
import prizes
import radiance

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Collection, Game, Pity


class Job(NamedTuple):
    name: str
    run: Callable
    target: float | None = None  # seconds
    prepare: Callable | None = None  # run first, and not timed


def rows_of_90():
    games = [BINGO90.calls(bp.rows(rows)) for rows in (1, 2, 3)]
    return [[game.cdf(n) for n in range(91)] for game in games]


def line_of_75():
    game = BINGO75.calls("line")
    return [game.cdf(n) for n in range(76)]


def grid_by_189():
    return Collection(36).draws().cdf(189)


def grid_with_pity(kinds=36):
    draws = Collection(kinds, pity=Pity(cost=10)).draws()
    least, greatest = draws.support()
    return {n: chance for n in range(least, greatest + 1) if (chance := draws.pmf(n))}


def album_by_1200():
    return Collection(200).draws().cdf(1200)


def album_with_pity():
    return grid_with_pity(150)


AGAINST_ICEPOOL = [
    rows_of_90,
    line_of_75,
    grid_by_189,
    grid_with_pity,
    album_by_1200,
    album_with_pity,
]


def hall(cards, digits=15):
    return lambda: BINGO75.calls(cards=cards).mean(digits=digits)


def named_cards(count):
    rng, cards = random.Random(1), []
    for _ in range(count):
        rows = [*map(list, zip(*(rng.sample(range(c, c + 15), 5) for c in range(1, 76, 15))))]
        rows[2][2] = None
        cards.append(bp.Card(rows))
    return lambda: BINGO75.calls(cards=cards).mean()


def strip():
    balls = random.Random(1).sample(range(1, 91), 90)
    rows = [balls[i : i + 5] for i in range(0, 90, 5)]
    return BINGO90.calls("row", [bp.Card(rows[i : i + 3]) for i in range(0, 18, 3)]).mean()


def plain_hall():
    from plain_hall import mean_call

    return mean_call(100)


def race():
    result = BINGO75.race("row", "column", 1000)
    return result.first(10), result.second(10), result.tie(10)


def summary(size):
    draws = Collection(size).draws()
    return draws.mean(digits=15), draws.median(), draws.quantile("99%")


def rarities(times):
    weights = [20] * 50 + [10] * 30 + [4] * 15 + [1] * 5
    return lambda: Collection(weights=weights * times).draws().mean()


def thresholds(side):
    board = Game(side, side, replace=True)
    return lambda: [board.calls(bp.lines(k)).mean() for k in range(1, 2 * side + 3)]


def with_pity(side, win="line"):
    return lambda: Game(side, side, replace=True, pity=Pity(10)).calls(win).mean()


def booster():
    commons, uncommons = Collection(101, pack=10).draws(), Collection(80, pack=3).draws()
    rares = Collection(weights=[2] * 53 + [1] * 15).draws()
    return commons.max_with(uncommons).max_with(rares).mean(9)


def pity(size, digits):
    return lambda: Collection(size, pity=Pity(10)).draws().mean(digits)


BASELINE = Job("baseline: plain sum over 16^5 counts, exact mean of 100 cards", plain_hall)
EXACT_HALL = Job("then the exact mean for 100 cards", hall(100, None), 3, hall(100))
PLAIN_WINNERS = Job("baseline: plain sum, mean winners of a line, 900 cards", halls.plain_winners)
HALLS = [Job(*job) for job in halls.jobs()]
MUST_AGREE = [(BASELINE, EXACT_HALL), (PLAIN_WINNERS, HALLS[0])]

TIMED = [
    Job("10×10 card, line", lambda: Game(10, 10).calls().mean(), 2),
    BASELINE,
    Job("first 75-ball hall, mean to 15 digits", hall(100), 3),
    Job("then 2 cards", hall(2), 0.5, hall(100)),
    Job("then 10^9 cards", hall(10**9), 0.5, hall(100)),
    EXACT_HALL,
    Job("means for 1 to 1,000 cards, 6 digits", lambda: [hall(m, 6)() for m in range(1, 1001)], 30),
    Job("mean winners, 1,000 cards", lambda: BINGO75.winners("line", 1000).mean(10), 15),
    Job("mean near misses, 1,000 cards", lambda: BINGO75.near_misses("line", 1000).mean(10), 15),
    Job("row against column, 1,000 cards", race, 15),
    PLAIN_WINNERS,
    *HALLS,
    Job("two named cards", named_cards(2), 1),
    Job("three named cards", named_cards(3), 20),
    Job("ten named cards", named_cards(10)),
    Job("a strip of six tickets", strip, 1),
    Job("682 stickers in fives, exact mean", lambda: Collection(682, pack=5).draws().mean(), 1),
    Job("6,820 stickers, exact mean", lambda: Collection(6820, pack=5).draws().mean()),
    Job("682 stickers, median", lambda: Collection(682, pack=5).draws().median(), 2),
    Job("6,820 stickers, median", lambda: Collection(6820, pack=5).draws().median()),
    Job("10,000 kinds: mean, median, 99% point", lambda: summary(10_000), 2),
    Job("100,000 kinds: the same", lambda: summary(100_000)),
    Job("100 kinds in four rarities, exact mean", rarities(1), 2),
    Job("1,000 kinds in four rarities", rarities(10)),
    Job("50 kinds, 2 copies, exact mean", lambda: Collection(50, copies=2).draws().mean(), 2),
    Job("500 kinds, 2 copies", lambda: Collection(500, copies=2).draws().mean()),
    Job("360 kinds with pity, exact mean", pity(360, None), 10),
    Job("360 kinds with pity, 15 digits", pity(360, 15)),
    Job("3,600 kinds with pity, exact mean", pity(3600, None)),
    Job("3,600 kinds with pity, 15 digits", pity(3600, 15)),
    Job("6×6 board, all 14 line thresholds", thresholds(6), 1),
    Job("8×8 board, all 18", thresholds(8)),
    Job("19×19 board (ten times the cells), all 40", thresholds(19)),
    Job("6×6 board with pity, line", with_pity(6), 10),
    Job("7×7 board with pity, line", with_pity(7)),
    Job("19×19 board with pity, line", with_pity(19)),
    Job("6×6 board with pity, 2 lines", with_pity(6, "2 lines")),
    Job(
        "Radiance preset, 20 items: cdf(1800) to 10 digits",
        lambda: radiance.as_preset(20).cdf(1800, 10),
    ),
    Job("70 items: cdf(6400)", lambda: radiance.as_preset(70).cdf(6400, 10)),
    Job("70 items as a Process, mean to 10 digits", lambda: radiance.as_process(70).mean(10)),
    Job(
        "100,000 states with no cycle, mean to 10 digits",
        lambda: radiance.lattice(317).mean(10),
        15,
    ),
    Job("a cycle through 2,000 states", lambda: radiance.ring(2000).mean(10), 15),
    Job("a connected square of 2,025 states", lambda: radiance.square(45).mean(10), 15),
    *(Job(*job) for job in prizes.JOBS),
    Job("a booster with three slots, mean to 9 digits", booster, 5),
    Job("my 6 of 1,000 cards: any share", lambda: BINGO75.share("line", 6, 1000).sf(0, 10), 15),
    Job(
        "mean winners within 12 calls",
        lambda: BINGO75.winners("line", 1000, within=12).mean(10),
        15,
    ),
    Job("mean winners on call 12", lambda: BINGO75.winners("line", 1000, on=12).mean(10), 15),
]
