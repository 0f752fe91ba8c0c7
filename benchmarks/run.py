"""Time every job, each in a fresh process, and print Markdown tables.

    pip install ".[bench,fast]"      # icepool needs Python 3.12 or later
    python benchmarks/run.py [icepool] [storm] [games] [import] [jobs] [routes] [observed] [packs]
    python benchmarks/run.py grid [--large] [--query=NAME ...]

With no part named, it runs all but the grid. `--only WORD` keeps the rows that have that word.
It needs a Unix, for peak memory. It exits with 1 if two results that must agree do not, or if one
of the games misses its target.
"""

import argparse
import hashlib
import importlib.util
import json
import os
import platform
import resource
import subprocess
import sys
import time
from fractions import Fraction
from functools import partial

# The parts that import bingoprob are loaded on use: its import is timed, and reads the environment.
import grid
from harness import WITHOUT_GMPY2, has_words, header, row

REPEATS = 15
LARGE_REPEATS = 3  # for the jobs that take icepool seconds


def canonical(result):
    if isinstance(result, dict):
        return canonical(sorted(result.items()))
    if isinstance(result, list | tuple):
        return [canonical(part) for part in result]
    if isinstance(result, int | Fraction):
        return [hex(result.numerator), hex(result.denominator)]
    return str(result)


def child(kind, name):
    """Run one job in this process. Imports and preparation are not timed."""
    refusals = ()
    if kind == "import":

        def run():
            importlib.import_module(name)

    elif kind == "icepool":
        run = getattr(importlib.import_module("icepool_baselines"), name)
    elif kind == "storm":
        run = partial(importlib.import_module("storm_baseline").radiance, *map(int, name.split()))
    elif kind in ("as_process", "as_preset"):
        ask, (items, *pulls) = getattr(importlib.import_module("radiance"), kind), name.split()

        def run():
            return ask(int(items)).cdf(*pulls) if pulls else ask(int(items)).mean()

    elif kind in ("special", "general"):
        routes = importlib.import_module("routes")
        pair, refusals = routes.PAIRS[int(name)], routes.bp.TooLarge
        run = partial(pair.run, getattr(pair, kind))
    else:
        jobs = importlib.import_module("jobs")
        refusals = jobs.bp.TooLarge
        job = jobs.TIMED[int(name)] if name.isdigit() else jobs.Job(name, getattr(jobs, name))
        run = job.run
        if job.prepare:
            job.prepare()
    start = time.process_time()
    try:
        result = run()
    except refusals:
        result = "refused"
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    digest = hashlib.sha256(json.dumps(canonical(result)).encode()).hexdigest()[:8]
    megabytes = peak // (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps([seconds, megabytes, result if result == "refused" else digest]))


def measure(kind, name, repeats=1, gmpy2=False):
    """The least processor time of some fresh runs, its peak memory, and a digest of the result."""
    command = [sys.executable, __file__, "--child", kind, str(name)]
    environment = os.environ if gmpy2 else os.environ | WITHOUT_GMPY2
    return min(
        json.loads(subprocess.check_output(command, env=environment)) for _ in range(repeats)
    )


def against_icepool(words):
    if importlib.util.find_spec("icepool") is None:
        print("\nicepool is not installed, so the ratios are left out.")
        return True
    import jobs

    header("job", "icepool, ms", "bingoprob, ms", "ratio", "equal results")
    agreed = True
    for name in (job.__name__ for job in jobs.AGAINST_ICEPOOL):
        if not has_words(name, words):
            continue
        # In turns, so that a busy moment slows both alike.
        repeats = LARGE_REPEATS if name.startswith("album") else REPEATS
        turns = [(measure("icepool", name), measure("ours", name)) for _ in range(repeats)]
        (theirs, _, expected), (ours, _, found) = map(min, zip(*turns))
        equal = "yes" if found == expected else "NO"
        row(
            f"`{name}`", f"{1000 * theirs:.1f}", f"{1000 * ours:.2f}", f"{theirs / ours:.0f}", equal
        )
        agreed &= found == expected
    return agreed


def against_storm(words):
    if importlib.util.find_spec("stormpy") is None:
        print("\nstormpy is not installed, so the ratios are left out.")
        return True
    header("exact question", "Storm, s", "`Process`, s", "preset, s", "equal fractions")
    agreed = True
    questions = {
        "7": "mean for 7 items",
        "7 600": "cdf(600) for 7 items",
        "70": "mean for 70 items",
    }
    for name, question in questions.items():
        if not has_words(question, words):
            continue
        runs = [
            measure(kind, name, 3 if name == "7" else 1)
            for kind in ("storm", "as_process", "as_preset")
        ]
        equal = len({digest for _, _, digest in runs}) == 1
        row(question, *(f"{seconds:.3f}" for seconds, _, _ in runs), "yes" if equal else "NO")
        agreed &= equal
    return agreed


def import_times(words):
    header("import", "ms")
    for name in ("sympy", "bingoprob"):
        if not has_words(name, words):
            continue
        row(name, f"{1000 * measure('import', name, REPEATS)[0]:.0f}")
    return True


def timed_jobs(words):
    import jobs

    has_gmpy2 = importlib.util.find_spec("gmpy2") is not None
    header("job", "target, s", "s", "peak MB", "s with gmpy2", "result")
    digests, agreed = {}, True
    for index, job in enumerate(jobs.TIMED):
        if not has_words(job.name, words):
            continue
        seconds, megabytes, digests[job] = measure("ours", index)
        result, faster = digests[job], ""
        if has_gmpy2 and job not in dict(jobs.MUST_AGREE):
            other_seconds, _, other = measure("ours", index, gmpy2=True)
            faster, result = f"{other_seconds:.2f}", result if other == result else "DIFFERS"
        row(job.name, job.target or "", f"{seconds:.2f}", megabytes, faster, result)
        agreed &= result != "DIFFERS"
    for plain, ours in jobs.MUST_AGREE:
        if plain in digests and ours in digests:
            agreed &= digests[plain] == digests[ours]
    return agreed


def special_routes(words):
    from routes import PAIRS

    header("route", "s", "in place of", "s", "case")
    agreed = True
    for index, pair in enumerate(PAIRS):
        if not has_words(" ".join(pair), words):
            continue
        (fast, _, found), (slow, _, expected) = (measure(k, index) for k in ("special", "general"))
        slower = "refused" if expected == "refused" else f"{slow:.3f}"
        special, general = (f"`{names.split()[-1]}`" for names in pair[:2])
        row(special, f"{fast:.3f}", general, slower, f"`{pair.case}`")
        agreed &= expected in (found, "refused")
    return agreed


def games_with_choices(words):
    import games_and_storm

    return games_and_storm.report(words)


def samples_and_likelihoods(words):
    import observed

    observed.report(words)
    return True


def crafting_and_simulation(words):
    import packs

    packs.report(words)
    return True


# Each prints its table, and says whether it passed.
PARTS = {
    "icepool": against_icepool,
    "storm": against_storm,
    "games": games_with_choices,
    "import": import_times,
    "jobs": timed_jobs,
    "routes": special_routes,
    "observed": samples_and_likelihoods,
    "packs": crafting_and_simulation,
}


def read_arguments(arguments):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; or grid alone")
    parser.add_argument("--only", nargs="+", default=[], help="only rows with all of these words")
    parser.add_argument("--large", action="store_true", help="the grid at ten times the size")
    parser.add_argument("--query", action="append", choices=grid.QUERIES, help="a grid's column")
    asked = parser.parse_args(arguments)
    if asked.parts != ["grid"]:
        if not set(asked.parts) <= set(PARTS):
            parser.error(f"choose parts from {', '.join(PARTS)}; or grid alone")
        if asked.large or asked.query:
            parser.error("--large and --query are for the grid")
    return asked


def main(arguments):
    if arguments[:1] == ["--child"]:
        return child(*arguments[1:])
    asked = read_arguments(arguments)
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    if asked.parts == ["grid"]:
        return grid.report(asked.only, asked.large, asked.query or list(grid.QUERIES))
    passed = [PARTS[name](asked.only) for name in asked.parts or PARTS]
    return 0 if all(passed) else "results that must agree differ, or a game misses its target"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
