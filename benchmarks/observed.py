"""100,000 samples from each model, and then their likelihood, as a Markdown table.

Each time is that of the processor, on a model that is newly built. The last column is the same
likelihood with every chance proven alone, which is what `many_chances.py` saves.
"""

import math
import time
from unittest.mock import patch

import scipy.stats  # noqa: F401 (so that no cell pays for the import)
from harness import has_words, header, row

import bingoprob as bp
from bingoprob.distributions import many_chances

SAMPLES = 100_000


def ruin():
    bets = bp.Process(20, lambda held: [(held + 1, "18/37"), (held - 1, "19/37")])
    return bets.steps(until=lambda held: held in (0, 60))


MODELS = {
    "a line on 100 cards": lambda: bp.BINGO75.calls("line", 100),
    "a rate of 0.6%": lambda: bp.Banner("0.6%").pulls(),
    "a rate of 0.01%": lambda: bp.Banner("0.01%").pulls(),
    "a rate of 1 in a million": lambda: bp.Banner("1e-6").pulls(),
    "capped pulls, as money": lambda: bp.Banner("0.01%").pulls().capped(20_000).times("0.25"),
    "20 featured items": lambda: bp.Banner.preset("genshin character").pulls(20),
    "680 stickers": lambda: bp.Collection(680).draws(),
    "3,000 stickers": lambda: bp.Collection(3000).draws(),
    "10,000 stickers": lambda: bp.Collection(10_000).draws(),
    "2 copies of 100": lambda: bp.Collection(100, copies=2).draws(),
    "2 copies of 680": lambda: bp.Collection(680, copies=2).draws(),
    "50 weights": lambda: bp.Collection(weights=range(1, 51)).draws(),
    "the last of 4 albums": lambda: bp.Collection(200).draws().max_of(4),
    "the sum of 3 albums": lambda: bp.Collection(100).draws().sum_of(3),
    "a gambler's ruin": ruin,
}


def timed(compute):
    start = time.process_time()
    try:
        result = compute()
    except bp.TooLarge:
        return None, "refused"
    return result, f"{time.process_time() - start:.2f} s"


def measure(build):
    log, sampling = timed(lambda: build().to_scipy().rvs(SAMPLES, random_state=1))
    value, together = timed(lambda: build().likelihood(log, digits=15))
    with patch.object(many_chances, "_MANY", math.inf):
        plain, alone = timed(lambda: build().likelihood(log, digits=15))
    assert plain in (value, None)
    return f"{len(set(log)):,}", sampling, together, alone


def report(words):
    header("model", "distinct values", "`rvs`", "`likelihood`", "one at a time")
    for name, build in MODELS.items():
        if has_words(name, words):
            row(name, *measure(build))
