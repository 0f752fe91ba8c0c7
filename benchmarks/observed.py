"""100,000 samples from each model and their likelihood, and audits of a million pulls, in Markdown.

Each time is that of the processor, on a model that is newly built. "One at a time" is the same
likelihood with every chance proven alone, which is what `many_chances.py` saves. An audit is timed
from the log to the p-value.
"""

import math
import time
from unittest.mock import patch

import numpy as np
import pandas as pd
import scipy.stats  # noqa: F401 (so that no cell pays for the import)
from harness import has_words, header, row

import bingoprob as bp
from bingoprob.distributions import many_chances

SAMPLES = 100_000
PULLS = 1_000_000
PLAYERS = 5000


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


AUDITED = {
    "soft pity": lambda: bp.Banner("0.6%", soft=74, step="6%", hard=90).pulls(),
    "a rate of 1 in 2": lambda: bp.Banner("1/2").pulls(),
    "a rate of 1 in a million": lambda: bp.Banner("1e-6").pulls(),
    "a featured item, with a guarantee": lambda: bp.Banner("0.6%", featured="1/2").pulls(),
    "680 stickers": lambda: bp.Collection(680).draws(),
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


def pulled(model):
    """True or False for each pull, from the model's waits laid end to end."""
    count = int(2 * PULLS / model.mean(6)) + 20
    ends = model.to_scipy().rvs(count, random_state=1).cumsum()
    return pd.Series(np.isin(np.arange(1, PULLS + 1), ends))


def measure_audit(build):
    def p_value(hits, by=None):
        ended, unfinished = bp.waits(hits, by)
        return build().audit(ended, unfinished=unfinished).p_value(digits=15)

    hits = pulled(build())
    # Each player takes whole waits, so that the log is honest.
    players = (hits.shift(fill_value=False).cumsum() % PLAYERS).map("player {}".format)
    listed = hits.tolist()
    return timed(lambda: p_value(listed))[1], timed(lambda: p_value(hits, players))[1]


def report(words):
    header("model", "distinct values", "`rvs`", "`likelihood`", "one at a time")
    for name, build in MODELS.items():
        if has_words(name, words):
            row(name, *measure(build))
    header("a million pulls", "a list", f"Series, up to {PLAYERS:,} players")
    for name, build in AUDITED.items():
        if has_words(f"audit {name}", words):
            row(name, *measure_audit(build))
