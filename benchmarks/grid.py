"""Every model against every query, each cell in a fresh process, as a Markdown table.

A cell's time is that of the processor, without gmpy2, and includes building the model. At the size
that people bring, a cell must answer within its target. With --large, at ten times that size, it
must answer within the budget or be refused within 2 s. A cell that misses is bold.
"""

import os
import random
import signal
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

from harness import WITHOUT_GMPY2, has_words, header, row

ALARM, BUDGET, PROMPT_REFUSAL = 60, 30, 2  # seconds
RADIANCE = "genshin character"


class Model(NamedTuple):
    name: str  # with {} for the size
    build: Callable  # from the size
    real: tuple  # the size, and where to ask for the cdf
    large: tuple
    target: float = 5


QUERIES = {
    "mean": lambda dist, _: dist.mean(digits=10),
    "std": lambda dist, _: dist.std(10),
    "median": lambda dist, _: dist.median(),
    "99%": lambda dist, _: dist.quantile("99%"),
    "mode": lambda dist, _: dist.mode(),
    "cdf": lambda dist, at: dist.cdf(at, digits=10),
    "table": lambda dist, _: str(sys.modules["bingoprob"].table(dist)),
}


def bingo_models(bp):
    from halls import JACKPOT
    from prizes import SEVEN, machine, superseding

    b75, b90 = bp.BINGO75, bp.BINGO90

    def board(side, **rules):
        return bp.Game(side, side, replace=True, **rules)

    def deal(count):
        rng, cards = random.Random(1), []
        for _ in range(count):
            rows = [*map(list, zip(*(rng.sample(range(c, c + 15), 5) for c in range(1, 76, 15))))]
            rows[2][2] = None
            cards.append(bp.Card(rows))
        return cards

    def night(cards):
        games = [{"line": 50}, JACKPOT]
        return b75.night(games, cards, round_up=1, minimum=5).cost()

    def payout(count):
        listed = (SEVEN * 10)[:count]
        prizes = [bp.Prize(w, pay, within=t + i // 7) for i, (w, pay, t) in enumerate(listed)]
        return b75.pay_table(prizes).payout()

    def video():
        def paid(**rules):
            return lambda cards: machine(cards, **rules).payout()

        title = "video bingo, 15 prizes on {} "
        yield Model(title + "disjoint cards", paid(), (4, 10), (40, 100))
        yield Model(title + "disjoint cards, highest", paid(pay="highest"), (4, 10), (40, 100))
        yield Model(title + "independent cards", paid(disjoint=False), (4, 10), (40, 100))
        title = "video bingo, 5×5 with {} superseding prizes"
        yield Model(title, lambda count: superseding(count).payout(), (5, 5), (50, 5))

    def halls(name, game, win, ending, target):
        for query, build, real, large in [
            ("calls", lambda n: game.calls(win, n), ending, ending * 2 // 3),
            ("winners", lambda n: game.winners(win, n), 2, 2),
            ("winners in time", lambda n: game.winners(win, n, within=ending), 2, 2),
            ("near misses", lambda n: game.near_misses(win, n), 20, 40),
            ("share of 6", lambda n: game.share(win, 6, n), "1/3", "1/3"),
        ]:
            title = f"{name} hall of {{}}: {query}"
            yield Model(title, build, (1000, real), (10_000, large), target)

    def stages(name, game, wins, gap):
        def draw(cards):
            return game.stages(wins, cards)

        title = f"{name} stages on {{}} cards"
        yield Model(f"{title}: gap", lambda n: draw(n).gap(0, 1), (1000, gap), (10**6, gap))
        yield Model(f"{title}: won by 6", lambda n: draw(n).prizes_won(6), (1000, 0), (10**6, 0))

    def best_purchases(side):
        return board(side, pity=bp.Pity(5, spend="best")).completed("line", side * (side + 1))

    def hall_of_balls(balls):
        return bp.Game(5, 5, balls, free="centre", lettered=True).calls(cards=1000)

    def with_pity(side):
        return board(side, pity=bp.Pity(10)).calls()

    def away(side):
        return bp.Game(side, side, 3 * side**2).away("line", side**2)

    def one_card(side):
        return bp.Game(side, side, 3 * side**2, free="centre").calls()

    # Ten times a card is ten times its cells.
    return [
        Model("bingo, one {0}×{0} card: line", one_card, (5, 40), (17, 700)),
        Model("bingo, {0}×{0} card: away", away, (5, 2), (16, 8)),
        Model("bingo, {0}×{0} with replacement", lambda n: board(n).calls(), (6, 30), (19, 600)),
        Model("bingo, {0}×{0} with pity", with_pity, (6, 30), (19, 400)),
        Model("bingo, {0}×{0} with the best purchases", best_purchases, (5, 4), (16, 4)),
        Model("bingo, {} named cards", lambda n: b75.calls(cards=deal(n)), (3, 30), (30, 20)),
        Model(
            "bingo, {} named cards: winners",
            lambda n: b75.winners("line", deal(n)),
            (3, 1),
            (30, 1),
            15,
        ),
        Model("bingo, payout of {} prizes", payout, (7, 5), (70, 5)),
        *video(),
        *halls("bingo, 90-ball", b90, "row", 20, 5),
        *halls("bingo, 75-ball", b75, "line", 9, 15),
        *stages("bingo, 90-ball", b90, ["row", "2 rows", "full house"], 20),
        *stages("bingo, 75-ball", bp.Game(5, 5, 75, free="centre"), ["line", "blackout"], 45),
        Model("bingo, 75-ball night of {}: cost", night, (1000, 200), (10_000, 200), 15),
        Model("bingo, lettered hall with {} balls", hall_of_balls, (75, 9), (750, 90), 15),
    ]


def collection_models(bp):
    def album(size):
        return bp.Collection(size, pack=5).draws()

    def rarities(size):
        weights = [20] * 50 + [10] * 30 + [4] * 15 + [1] * 5
        return bp.Collection(weights=weights * (size // 100))

    def zipf(size):
        return bp.Collection(weights=[bp.Exact(1, k) for k in range(1, size + 1)])

    def ramp(size):
        return bp.Collection(weights=range(1, size + 1))

    def booster(size):
        commons, uncommons = bp.Collection(size, pack=10), bp.Collection(size * 4 // 5, pack=3)
        rares = bp.Collection(weights=[2] * (size * 53 // 100) + [1] * (size * 15 // 100))
        return commons.draws().max_with(uncommons.draws()).max_with(rares.draws())

    def copies(count):
        return lambda n: bp.Collection(n, copies=count).draws()

    def listed_copies(size):
        return bp.Collection(copies=[1 + kind % 10 for kind in range(size)]).draws()

    def pity(size):
        return bp.Collection(size, pity=bp.Pity(10)).draws()

    rows = [
        ("{} kinds", lambda n: bp.Collection(n).draws(), 682, 5000, 64_000),
        ("{} in packs of 5", album, 682, 1000, 13_000),
        ("{} in four rarities", lambda n: rarities(n).draws(), 100, 3000, 60_000),
        ("Zipf {}", lambda n: zipf(n).draws(), 151, 3000, 60_000),
        ("{}, 2 copies", copies(2), 682, 6300, 80_000),
        ("{}, 10 copies", copies(10), 682, 15_000, 180_000),
        ("{}, 1 to 10 copies", listed_copies, 682, 13_000, 160_000),
        ("{}, need 90%", lambda n: bp.Collection(n).draws(n * 9 // 10), 682, 1570, 15_700),
        ("weights 1 to {}, need all but 1", lambda n: ramp(n).draws(n - 1), 151, 6000, 600_000),
        ("{}, distinct", lambda n: bp.Collection(n).distinct(n), 1000, 632, 6321),
        ("{} in packs, distinct", lambda n: bp.Collection(n, pack=5).distinct(n), 682, 677, 6774),
        ("weights 1 to {}, distinct", lambda n: ramp(n).distinct(2 * n), 151, 114, 1140),
        ("{} with pity", pity, 360, 750, 7500),
        ("{} in packs, less another", lambda n: album(n).minus(album(n)), 68, 0, 0),
        ("{} in packs, 5,000 less it", lambda n: 5000 - album(n), 682, 4000, -8000),
        (
            "{} in packs, priced by tens",
            lambda n: album(n).priced([9, 8], per=10),
            682,
            800,
            10_000,
        ),
        (
            "{} rising chances",
            lambda n: bp.first_success([bp.Exact(k, n * n) for k in range(1, n)]),
            100,
            100,
            1000,
        ),
        ("{} in packs, max_of(4)", lambda n: album(n).max_of(4), 682, 1150, 14_700),
        ("{} in packs, sum_of(4)", lambda n: album(n).sum_of(4), 682, 3900, 51_000),
        ("Zipf {}, max_of(4)", lambda n: zipf(n).draws().max_of(4), 30, 450, 10_000),
        ("{} in four rarities, sum_of(2)", lambda n: rarities(n).draws().sum_of(2), 100, 6000, 1e5),
        ("booster with {} commons, max_with", booster, 100, 400, 7000),
    ]
    return [
        Model(f"collection, {name}", build, (size, real), (10 * size, large))
        for name, build, size, real, large in rows
    ]


def pack_models(bp):
    from packs import real_set

    def slots(commons):
        sizes = {"common": 50, "uncommon": 35, "rare": 14, "holo": 5}
        rarities = [bp.Rarity(name, kinds * commons // 50) for name, kinds in sizes.items()]
        fourth = {"uncommon": "90%", "rare": "5%", "holo": "1.666%"}
        fifth = {"uncommon": "60%", "rare": "20%", "holo": "6.664%"}
        return bp.Boosters(rarities, ["common"] * 3 + [fourth, fifth]).packs()

    def crafting(kinds):
        return real_set(kinds // 135).packs()

    def epics(kinds):
        return real_set(kinds // 27).held("epic", 10 * kinds)

    def box(size):
        names = range(10)
        items = {**dict.fromkeys(names, size // 20), "other": size // 2}
        return bp.Box(items).draws(dict.fromkeys(names, size // 200))

    return [
        Model("boosters, {} commons and unlike slots", slots, (50, 200), (500, 3000)),
        Model("boosters, {} cards with crafting", crafting, (135, 320), (1350, 3500), 20),
        Model("boosters, {} epics held", epics, (27, 17), (270, 170)),
        Model("box of {}, 10 names needed", box, (1000, 160), (10_000, 1200), 2),
    ]


def banner_models(bp):
    import radiance

    def banner(**rules):
        return bp.Banner("0.6%", soft=74, step="6%", hard=90, featured="50%", **rules)

    def scheduled(items):
        return bp.Banner(schedule=["3%"] * 9 + ["6%"], featured="25%").pulls(items)

    rows = [
        ("{} items", lambda n: banner(guarantee=True).pulls(n), 7, 650),
        ("items({})", lambda n: banner(guarantee=True).items(n), 1000, 10),
        ("{} items, among 3", lambda n: banner(guarantee=True, among=3).pulls(n), 7, 1900),
        ("{} items, no guarantee", lambda n: banner().pulls(n), 7, 870),
        ("{} items, spark", lambda n: bp.Banner("0.7%", spark=200).pulls(n), 7, 600),
        ("items({}), spark", lambda n: bp.Banner("0.7%", spark=200).items(n), 1000, 12),
        ("{} items, schedule", scheduled, 7, 850),
        ("{} items, Radiance preset", radiance.as_preset, 7, 630),
        ("items({}), Radiance preset", lambda n: bp.Banner.preset(RADIANCE).items(n), 1000, 11),
    ]
    return [
        *(Model(f"banner, {name}", f, (n, at), (10 * n, 10 * at)) for name, f, n, at in rows),
        Model("process, Radiance for {} items", radiance.as_process, (7, 630), (70, 6300)),
        Model("process, {0}×{0} with no cycle", radiance.lattice, (100, 150), (316, 470)),
        Model("process, a cycle of {}", radiance.ring, (200, 1000), (2000, 1000)),
        Model("process, {0}×{0} with cycles", radiance.square, (15, 60), (47, 600)),
    ]


def work(model, query, size, at):
    start, refused = time.process_time(), sys.modules["bingoprob"].TooLarge
    try:
        query(model.build(size), at)
        outcome = "answered"
    except refused:
        outcome = "refused"
    except Exception as error:
        outcome = type(error).__name__
    return f"{outcome} {time.process_time() - start}"


def measure(*cell):
    """The outcome and its seconds. A fork has nothing cached, and spares the import."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            signal.setitimer(signal.ITIMER_PROF, ALARM)
            os.write(writer, work(*cell).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader) as pipe:
        outcome, seconds = pipe.read().split() or ("stopped", ALARM)
    os.waitpid(child, 0)
    return outcome, float(seconds)


def report(words, large, queries):
    """The table, for the models whose names have all the `words`."""
    os.environ.update(WITHOUT_GMPY2)  # it is read on import
    import bingoprob as bp

    misses = 0
    header("model", *queries)
    for model in [*bingo_models(bp), *collection_models(bp), *pack_models(bp), *banner_models(bp)]:
        size, at = model.large if large else model.real
        name = model.name.format(size)
        if not has_words(name, words):
            continue
        limits = {"answered": model.target}
        if large:
            limits = {"answered": BUDGET, "refused": PROMPT_REFUSAL}
        cells = []
        for query in queries:
            outcome, seconds = measure(model, QUERIES[query], size, at)
            text = f"{seconds:.2f}" if outcome == "answered" else f"{outcome} {seconds:.1f}"
            missed = seconds > limits.get(outcome, -1)
            cells.append(f"**{text}**" if missed else text)
            misses += missed
        row(name, *cells)
    print(f"\nCells that miss: {misses}")
