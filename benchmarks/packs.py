"""A real set with crafting: each query to 8 proven digits, beside a plain simulation."""

import random
import resource
import statistics
import time
from multiprocessing import get_context

from harness import has_words, header, row

import bingoprob as bp

DIGITS = 8
SETS = 2000  # that the simulation finishes
SLOTS = 5
# name, kinds, copies, chance, earn, cost
RARITIES = [
    ("common", 49, 2, "71.65%", 5, 40),
    ("rare", 36, 2, "22.84%", 20, 100),
    ("epic", 27, 2, "4.42%", 100, 400),
    ("legendary", 23, 1, "1.09%", 400, 1600),
]
QUERIES = {
    "`cdf(320)`": lambda packs: packs.cdf(320, digits=DIGITS),
    "mean": lambda packs: packs.mean(digits=DIGITS),
    "std": lambda packs: packs.std(DIGITS),
    "99% point": lambda packs: packs.quantile("99%"),
    "default table": lambda packs: f"{len(bp.table(packs).records())} rows",
}
_YEAR = 365.25 * 24 * 3600


def real_set(times=1):
    """With `times` as many kinds of each rarity."""
    rarities = [
        bp.Rarity(name, kinds * times, copies=copies, earn=earn, cost=cost)
        for name, kinds, copies, _, earn, cost in RARITIES
    ]
    return bp.Boosters(rarities, [{name: chance for name, _, _, chance, *_ in RARITIES}] * SLOTS)


def simulated_packs(rng):
    chances = [float(bp.Exact(chance)) for _, _, _, chance, *_ in RARITIES]
    held = [[0] * kinds for _, kinds, *_ in RARITIES]
    owed = sum(kinds * copies * cost for _, kinds, copies, _, _, cost in RARITIES)
    packs = 0
    while owed > 0:
        packs += 1
        for rarity in rng.choices(range(len(RARITIES)), chances, k=SLOTS):
            _, kinds, copies, _, earn, cost = RARITIES[rarity]
            kind = rng.randrange(kinds)
            held[rarity][kind] += 1
            owed -= cost if held[rarity][kind] <= copies else earn
    return packs


def timed(name):
    start = time.process_time()
    result = QUERIES[name](real_set().packs())
    seconds = time.process_time() - start
    return result, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def simulation():
    """Its mean, the half-width of a 95% interval, and its seconds."""
    rng, start = random.Random(1), time.process_time()
    samples = [simulated_packs(rng) for _ in range(SETS)]
    seconds = time.process_time() - start
    return statistics.fmean(samples), 1.96 * statistics.stdev(samples) / SETS**0.5, seconds


def report(words):
    header("135 cards with crafting", "result", "s", "peak MB")
    for name in QUERIES:
        if has_words(name, words):
            with get_context("spawn").Pool(1) as fresh:
                result, seconds, memory = fresh.apply(timed, [name])
            row(name, result, f"{seconds:.1f}", memory)
    if has_words("simulation", words):
        mean, error, seconds = simulation()
        row(
            f"mean, by a simulation of {SETS:,} sets",
            f"{mean:.1f} ± {error:.1f}",
            f"{seconds:.1f}",
            "",
        )
        # The error falls as the root of the time, and must reach half a unit of the last digit.
        half_a_unit = 10 ** (len(str(int(mean))) - DIGITS) / 2
        years = seconds * (error / half_a_unit) ** 2 / _YEAR
        print(f"\nFor {DIGITS} digits of the mean, the simulation would need {years:,.0f} years.")
