"""The budget, the options, global state, pickles and threads."""

import decimal
import pickle
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest

import bingoprob as bp
from bingoprob import BINGO75, Banner, Collection, Game, Pity
from bingoprob.bingo import hall
from bingoprob.runtime import budget
from bingoprob.runtime.costs import SECOND
from bingoprob.runtime.routes import forcing


def named_cards(count, seed=5):
    rng = random.Random(seed)
    for _ in range(count):
        rows = [*map(list, zip(*(rng.sample(range(c, c + 15), 5) for c in range(1, 76, 15))))]
        rows[2][2] = None
        yield bp.Card(rows)


TOO_LARGE = {
    "a 60×60 grid": lambda: Game(60, 60).calls(),
    "a 20×20 grid": lambda: Game(20, 20).calls(),
    "a vast grid": lambda: Game(10**6, 10**6),
    "a vast cage": lambda: Game(5, 5, 10**12).calls(),
    "a lettered 9×9": lambda: Game(9, 9, 135, lettered=True).calls(cards=2),
    "ten named cards": lambda: BINGO75.calls(cards=named_cards(10)),
    "7 lines with pity": lambda: Game(6, 6, replace=True, pity=Pity(10)).calls("7 lines"),
    "a vast collection": lambda: Collection(10**12).draws().mean(),
    "a vast pity": lambda: Collection(10**12, pity=Pity(2)).draws().median(),
    "many weights": lambda: Collection(weights=[2**k for k in range(60)]).draws().mean(),
    "a vast hard pity": lambda: Banner("1%", hard=10**9).pulls(),
    "a vast budget": lambda: Banner("1%", hard=90).items(10**9).mean(digits=5),
    "a vast cost": lambda: Pity(10**400),
    "vast copies": lambda: BINGO75.calls().min_of(10**5000),
    "a vast draw": lambda: Collection(6).draws().cdf(10**5000, digits=5),
    "a vast formula": lambda: Collection(3).draws().sum_of(10**60).pgf("1/2"),
    "digits": lambda: BINGO75.calls().mean(digits=10**9),
    "a moment": lambda: BINGO75.calls().moment(10**9),
    "an exponent": lambda: Banner("1e-999999999"),
    "rows": lambda: bp.table(BINGO75.calls(), at=range(10**12)),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_too_large(name):
    with pytest.raises(bp.TooLarge, match="effort"):
        TOO_LARGE[name]()


def small_cards(count, share):
    rng, firsts = random.Random(1), range(1, 4 * share, share)
    for _ in range(count):
        yield bp.Card([*zip(*(rng.sample(range(c, c + share), 4) for c in firsts))])


PROVEN_PAST_REACH = {
    "a 14×14 line": lambda: Game(14, 14).calls(),
    "away on 16×16": lambda: Game(16, 16).away("line", 30),
    "six named cards": lambda: BINGO75.calls(cards=named_cards(6)),
    "thirty named cards": lambda: BINGO75.calls(cards=named_cards(30)),
}
JUST_PAST_REACH = {
    "away on 8×8": lambda: Game(8, 8).away("line", 30),
    "five named cards": lambda: BINGO75.calls(cards=named_cards(5, seed=7)),
    "thirty small cards": lambda: Game(4, 4, 48).calls(cards=small_cards(30, 12)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", JUST_PAST_REACH)
def test_a_sweep_just_past_reach_is_refused_when_its_memory_runs_out(name):
    with pytest.raises(bp.TooLarge, match="more memory"):
        JUST_PAST_REACH[name]()


@pytest.mark.parametrize("name", PROVEN_PAST_REACH)
def test_a_sweep_past_reach_is_refused_after_little_work(name):
    @budget.job
    def charged():
        with pytest.raises(bp.TooLarge):
            PROVEN_PAST_REACH[name]()
        return budget.WORK_LIMIT - budget.work_left()

    assert charged() < 1.5 * SECOND


def test_four_named_cards_are_within_reach():
    assert BINGO75.calls(cards=named_cards(4, seed=8)).support()[0] == 4


@pytest.mark.parametrize(
    ("effort", "excess", "advised"),
    [(1, 0.5, 2), (1, 1.4, 3), (1, 7, 8), (1, 544, None), (3, 1, 6), (3, 3, None), (8, 1, None)],
)
def test_advice_suits_a_laptop(effort, excess, advised):
    with bp.options(effort=effort), pytest.raises(bp.TooLarge, match="effort") as caught:
        budget.refuse("this", "work", excess)
    assert [mend.value for mend in caught.value.mends] == ([advised] if advised else [])
    assert ("smaller job" in str(caught.value)) == (advised is None)


def test_the_effort_advised_for_a_size_is_enough():
    with bp.options(effort="1/100"), pytest.raises(bp.TooLarge) as caught:
        budget.limit_size(30, 10, "this", "cells")
    with bp.options(effort=caught.value.mends[0].value):
        budget.limit_size(30, 10, "this", "cells")


def test_too_large_offers_digits():
    hall = bp.BINGO90.calls(cards=10**9)
    with pytest.raises(bp.TooLarge, match="digits="):
        hall.mean()
    assert hall.mean(digits=5) == 5


def test_effort_holds_in_its_block_and_thread_only():
    def work():
        return Collection(300).draws().cdf(2000)

    with bp.options(effort="1e-5"), ThreadPoolExecutor(1) as pool:
        with pytest.raises(bp.TooLarge):
            work()
        elsewhere = pool.submit(work).result()
        with bp.options(effort=1):
            assert work() == elsewhere
    assert work() == elsewhere


def test_progress(capsys, monkeypatch):
    with bp.options(progress=True):
        Collection(170, pity=Pity(11)).draws().mean()
    assert "draws:" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "tqdm", None)
    with bp.options(progress=True):
        Collection(170, pity=Pity(11)).draws().mean()
    assert "install tqdm" in capsys.readouterr().err
    Collection(170, pity=Pity(11)).draws().mean()
    assert capsys.readouterr() == ("", "")


def test_an_interrupt_leaves_no_broken_cache(monkeypatch):
    def interrupted(steps, *_):
        yield steps[0]
        raise KeyboardInterrupt

    game = Game(3, 3, 12, lettered=True)
    routes = ["every_state"]  # forced routes have cache entries of their own
    with forcing(*routes), monkeypatch.context() as patch:
        patch.setattr(hall, "track", interrupted)
        for question in (game.calls, game.winners):
            with pytest.raises(KeyboardInterrupt):
                question("line", 2)
    with forcing(*routes):
        assert game.calls("line", 2).mean() == bp.Exact(28739971, 5322240)
        assert sum(game.winners("line", 2).pmf(k) for k in (1, 2)) == 1


def figures():
    hall = bp.BINGO30.winners("line", 500)
    fit = bp.fit_power_law({1: 9, 4: 5, 16: 3.1, 30: 2.5})
    return hall.pmf(3, digits=40), hall.std(), str(bp.table(hall, style="one in")), fit, fit(7)


def test_global_state_is_neither_changed_nor_used():
    expected, limit = figures(), sys.get_int_max_str_digits()
    traps = list(decimal.getcontext().traps)
    hostile = decimal.Context(2, decimal.ROUND_UP, -5, 5, traps=traps)
    with decimal.localcontext(hostile) as context, mpmath.workprec(11):
        assert figures() == expected
        assert (mpmath.mp.prec, context.prec, any(context.flags.values())) == (11, 2, False)
    assert sys.get_int_max_str_digits() == limit


def distributions():
    return [
        BINGO75.calls("2 lines"),
        bp.BINGO30.calls(cards=50),
        bp.BINGO30.near_misses("line", 30),
        Game(3, 3, 20, replace=True).calls(cards=3),
        Game(3, 3, replace=True, pity=Pity(3)).calls(),
        Collection(40, pity=Pity(4)).draws(),
        Collection(weights=[1, 2, 3], copies=2).draws().max_of(2),
        Collection(9, pack=2).distinct(4).sum_of(3),
        Banner("5%", soft=5, step="20%").pulls(),
        Banner("5%", hard=20, featured=0.5).items(60),
    ]


def summary(dist):
    return dist.mean(), dist.std(30), dist.median(), dist.mode(), str(bp.table(dist, caption=True))


def without_a_recipe(dist):
    return bp.distribution({0: 1, 1: 1}).mix(lambda _: dist)


def test_caches_stay_out_of_pickles():
    # What has a recipe pickles as that alone, and so could not show a cache.
    for dist in map(without_a_recipe, distributions()):
        before = pickle.dumps(dist)
        summary(dist)
        assert len(pickle.dumps(dist)) == len(before)


def test_pickles():
    for dist in distributions():
        expected = summary(dist)
        assert summary(pickle.loads(pickle.dumps(dist))) == expected
    models = [BINGO75.given(called="B7"), bp.lines(2) | "X", Collection(3).given(1), Banner(0.5)]
    models += [bp.Card("1 2/3 4"), bp.table(BINGO75.calls()), bp.BINGO30.race("row", "column")]
    assert pickle.loads(pickle.dumps(models)) == models


def test_threads_share_distributions():
    expected, shared = list(map(summary, distributions())), distributions()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            found = list(pool.map(summary, [dist for dist in shared for _ in range(3)]))
    finally:
        sys.setswitchinterval(interval)
    assert found == [each for each in expected for _ in range(3)]


@pytest.mark.parametrize("value", [BINGO75, BINGO75.calls(), Collection(2), Banner(1), Pity(2)])
def test_immutable(value):
    with pytest.raises(AttributeError):
        value.anything = 1
