"""Costs and best play against their targets, beside Storm's exact engine where it has the model.

Each job runs in a fresh process, and is timed by the processor. It fails if an answer is wrong or
a target is missed.
"""

import importlib.util
import math
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import games
import radiance
from harness import has_words, header, row


class Job(NamedTuple):
    name: str
    run: Callable
    answer: float
    seconds: float | None = None  # the target; with none, it is Storm's time
    in_storm: tuple[str, int] | None = None


def radiance_mean(items):
    return radiance.as_process(items).mean()


JOBS = [
    Job("Pig to 100", partial(games.pig, 100), 12.545232351955443, math.inf, ("pig", 100)),
    Job("Pig to 200", partial(games.pig, 200), 24.78574454867683, None, ("pig", 200)),
    Job(
        "Radiance, 70 items", partial(radiance_mean, 70), 6345.575350317783, None, ("radiance", 70)
    ),
    Job("the ability stone", games.stone, 0.048144827325312956, 20),
    Job("Crowds with 5 runs", partial(games.crowds, 5), 0.1047867888715197, 20),
    Job("Crowds with 7 runs", partial(games.crowds, 7), 0.18869432568680725, 20),
    Job("the forge, every figure", games.forge_figures, 28730, 2),
]


def timed(run):
    """The seconds, the peak megabytes and the answer."""
    start = time.process_time()
    answer = run()
    return time.process_time() - start, resource.getrusage(0).ru_maxrss // 1000, answer


def timed_in_storm(model, exact=True):
    sys.set_int_max_str_digits(0)
    name, size = model
    solve = getattr(importlib.import_module("storm_baseline"), name)
    return timed(partial(solve, size, exact=exact))


def in_a_fresh_process(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def report(words):
    header("exact question", "ours, s", "MB", "Storm, s", "in floats, s", "right", "target met")
    passed = True
    for job in JOBS:
        if not has_words(job.name, words):
            continue
        seconds, megabytes, answer = in_a_fresh_process(timed, job.run)
        right = math.isclose(answer, job.answer, rel_tol=1e-14)
        target, storm = job.seconds or math.inf, ["", ""]
        if job.in_storm and importlib.util.find_spec("stormpy"):
            theirs, _, fraction = in_a_fresh_process(timed_in_storm, job.in_storm)
            right &= fraction == answer
            in_floats, _, _ = in_a_fresh_process(timed_in_storm, job.in_storm, False)
            target, storm = job.seconds or theirs, [f"{theirs:.2f}", f"{in_floats:.2f}"]
        verdicts = ["yes" if good else "NO" for good in (right, seconds <= target)]
        row(job.name, f"{seconds:.2f}", megabytes, *storm, *verdicts)
        passed &= right and seconds <= target
    return passed
