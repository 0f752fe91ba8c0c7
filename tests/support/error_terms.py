"""Delete each error term of the proofs in turn, and check that a test then fails.

    python tests/support/error_terms.py [part of a term's name, or of its file's]

It works on a copy of the package. A new error analysis adds its terms here.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bingoprob.numbers.bounds import Bounds, exactly
from bingoprob.runtime.options import at_precision

ROOT = Path(__file__).parents[2]
TESTS = [
    "tests/numbers/test_enclosure.py",
    "tests/kernels",
    "tests/bingo/test_stages.py",
    "tests/distributions/test_arithmetic.py",
    "tests/packs/test_pack_bounds.py",
    "tests/distributions/test_audit.py",
    "tests/bingo/test_likely_steps.py",
]

# The term's name: its file, the code with it, the code without it, and the test that needs it.
TERMS = {
    "the rounding of a panel's values": (
        "kernels/quadrature.py",
        "rounding + interpolation",
        "interpolation",
        "a_panel",
    ),
    "Cauchy's bound on a panel": (
        "kernels/quadrature.py",
        "rounding + interpolation",
        "rounding",
        "a_panel",
    ),
    "the growth near a panel": (
        "collecting/poisson_times.py",
        "int(exponent * 3 / 2) + 1",
        "1",
        "growth",
    ),
    "the error of an integral": (
        "collecting/poisson_times.py",
        "error + doubt * step",
        "error",
        "poisson_times",
    ),
    "the step in the error of an integral": (
        "collecting/poisson_times.py",
        "doubt * step",
        "doubt",
        "off_by_their_whole_error",
    ),
    "the flat start of an integral": (
        "collecting/poisson_times.py",
        "flat * (unit - value + slack)",
        "Exact(0)",
        "flat_start_of_an_integral",
    ),
    "the rounding at the end of a flat start": (
        "collecting/poisson_times.py",
        "unit - value + slack",
        "unit - value",
        "flat_start",
    ),
    "the rest of an integral": (
        "collecting/poisson_times.py",
        "(2 * error + rest)",
        "(2 * error)",
        "poisson_times",
    ),
    "the roundings of stepped powers": (
        "kernels/power_sums.py",
        "before - after - error",
        "before - after",
        "stepped_powers",
    ),
    "the loss of a joint table": (
        "collecting/poisson_counts.py",
        "part + mixed.lost",
        "part",
        "poisson_counts",
    ),
    "the loss of the Poisson draws": (
        "collecting/poisson_counts.py",
        "(1 << bits) - sum(draws.values())",
        "0",
        "poisson_counts",
    ),
    "the tails of a Poisson law": (
        "collecting/poisson_counts.py",
        " + size * (3 * size + 2 * mode)",
        "",
        "poisson_law",
    ),
    "the pairs of short kinds": (
        "collecting/unequal_odds.py",
        " - up_to(first * first)",
        "",
        "first_terms",
    ),
    "the unlikely winners": ("bingo/shares.py", "[*terms, up_to(rest)]", "terms", "shares"),
    "the check on a solution": (
        "markov/absorption.py",
        "raise _MarginTooSmall",
        "pass",
        "absorption",
    ),
    "the width of a solution": (
        "markov/absorption.py",
        "between_decimals(*sides)",
        "between_decimals(sides[0], sides[0])",
        "absorption",
    ),
    "the upper end of a quotient": (
        "numbers/bounds.py",
        "floor + 1 if remainder else floor",
        "floor",
        "interval",
    ),
    "the mean value of a power near 1": (
        "numbers/bounds.py",
        " * one_plus_xi ** (exponent - 1)",
        "",
        "nearly_one",
    ),
    "the rounding slack of monomials": ("kernels/monomials.py", " * slack", "", "monomials"),
    "the monomials that are dropped": (
        "kernels/monomials.py",
        "value += between_decimals(Decimal(0), rest)",
        "pass",
        "monomials",
    ),
    "the upper end of a harmonic sum": (
        "kernels/power_sums.py",
        "low + count",
        "low",
        "harmonic",
    ),
    "the roundings of a stepped tail": (
        "kernels/decimal_chances.py",
        "2 * (steps[-1] + other_roundings) * unit",
        "2 * other_roundings * unit",
        "a_stepped_tail",
    ),
    "the loss of a table in decimals": (
        "kernels/decimal_chances.py",
        "high - 1 - loss",
        "high - 1",
        "a_short_table",
    ),
    "the division of a table in decimals": (
        "kernels/decimal_chances.py",
        "high - 1 - loss",
        "high - loss",
        "a_short_table",
    ),
    "the roundings of a likelihood": (
        "distributions/observed.py",
        " * doubt",
        "",
        "a_rounded_product",
    ),
    "the Bonferroni remainder": (
        "collecting/odds.py",
        "[*terms, up_to(term)]",
        "terms",
        "bonferroni",
    ),
    "what a rounded table has lost": (
        "kernels/weights.py",
        "weight + self._loss()",
        "weight",
        "convolutions",
    ),
    "the same, in a moment": (
        "kernels/weights.py",
        "self._loss() * farthest**order",
        "0",
        "walks",
    ),
    "the error of a rounded series": ("gacha/renewals.py", " - 2 * error", "", "rounded_series"),
    "the rest of a finite moment": (
        "distributions/law.py",
        "terms.append(up_to(rest))",
        "pass",
        "rest_of_a_finite",
    ),
    "the near part of an infinite rest": (
        "distributions/law.py",
        "beyond * power(Exact(2), shift) + ",
        "",
        "rest_of_an_infinite",
    ),
    "the cut tail of a part of a difference": (
        "distributions/differences.py",
        " if n <= last]",
        "]",
        "cut_tail_counts",
    ),
    "the tail in a mapped value's chance": (
        "distributions/mapped.py",
        "chance += up_to(rest)",
        "pass",
        "map_leaves_out",
    ),
    "a mapped tail that may lie above": (
        "distributions/mapped.py",
        " + up_to(rest) - ",
        " - ",
        "map_leaves_out",
    ),
    "a mapped tail that may lie below": (
        "distributions/mapped.py",
        "up_to(rest) - up_to(rest)",
        "up_to(rest)",
        "map_leaves_out",
    ),
    "the overlaps in a union bound": (
        "distributions/extremes.py",
        " - up_to(far * union * Exact(1, 2))",
        "",
        "union_bound",
    ),
    "the gains in an expectation's rest": (
        "distributions/averages.py",
        " up_to(law.sf(n) * most),",
        "",
        "rest_of_an_expectation",
    ),
    "the losses in an expectation's rest": (
        "distributions/averages.py",
        ", up_to(law.sf(n) * least)",
        "",
        "rest_of_an_expectation",
    ),
    "the rounded powers of the same winner": (
        "bingo/stages/halls.py",
        "between(added - taken - error, added - taken + error,",
        "between(added - taken, added - taken,",
        "rounded_powers",
    ),
    "the lost weight of a tilted table": (
        "packs/halves.py",
        " + up_to(self._lost * tilted.at_the_price)",
        "",
        "lost_weight",
    ),
    "the rest of a kind's Poisson weights": (
        "packs/poisson.py",
        " + high * one // (one - most) + 1",
        "",
        "falling_weights",
    ),
    "the rounding of the factors that undo a tilt": (
        "packs/halves.py",
        "one + slack, one * one",
        "one, one * one",
        "untilting",
    ),
    "Chernoff's bound on falling short of a price": (
        "packs/crafting.py",
        "undrawn + up_to(bound)",
        "undrawn",
        "far_shortfall",
    ),
    "the second of Bonferroni's terms for copies": (
        "packs/crafting.py",
        " - up_to(first * first * Exact(1, 2))",
        "",
        "bonferronis_terms_for_copies",
    ),
    "the dropped terms of slots": (
        "packs/slots.py",
        "leading.at(packs) + error - error",
        "leading.at(packs)",
        "dropped_terms_of_slots",
    ),
    "an early chance of slots": (
        "packs/slots.py",
        "return up_to(bound)",
        "return Exact(0)",
        "early_chance_of_slots",
    ),
    "the dropped terms of a moment of slots": (
        "packs/slots.py",
        "-found + error - error",
        "-found",
        "later_moment",
    ),
    "the waits under the start of a moment of slots": (
        "packs/slots.py",
        " - up_to(gained)",
        "",
        "under_the_start",
    ),
    "the rounding of a tail sum": (
        "packs/terms.py",
        "(own - error, own + error)",
        "(own, own)",
        "rounding_of_tail_sums",
    ),
    "the rounded powers of a tail sum": (
        "packs/terms.py",
        "lost = 2 * start",
        "lost = 0",
        "rounding_of_tail_sums",
    ),
    "the early end of a set's moment": (
        "packs/waits.py",
        "yield up_to(earlier)",
        "yield Exact(0)",
        "ends_of_a_summed",
    ),
    "the late end of a set's moment": (
        "packs/waits.py",
        "yield up_to(later)",
        "yield Exact(0)",
        "ends_of_a_summed",
    ),
    "the fresh wait past a cut": (
        "packs/waits.py",
        "(n + self._norm(order)) ** order",
        "n**order",
        "fresh_wait",
    ),
    "the rounded powers of the prizes won": (
        "bingo/stages/halls.py",
        "between(found - error, found + error,",
        "between(found, found,",
        "rounded_powers",
    ),
    "the rounding of the chances in a hazard": (
        "distributions/hazards.py",
        "intervals.around(chance)",
        "(chance, chance)",
        "bounds_on_a_hazard",
    ),
    "the ends of a falling line": (
        "kernels/decimal_chances.py",
        "[(high, low) for low, high in chances]",
        "[(low, high) for low, high in chances]",
        "bounds_on_the_evidence",
    ),
    "what the unlikely steps may add": (
        "bingo/likely_steps.py",
        "+ rest - rest",
        "- rest",
        "steps_that_are_left_out",
    ),
    "what the unlikely steps may take away": (
        "bingo/likely_steps.py",
        "+ rest - rest",
        "+ rest",
        "steps_that_are_left_out",
    ),
    "the size of a moment on the unlikely steps": (
        "bingo/likely_steps.py",
        "self._left_out(cutoff) * greatest",
        "self._left_out(cutoff)",
        "steps_that_are_left_out",
    ),
    "the number of unlikely states": (
        "bingo/likely_steps.py",
        "Exact(self.game.columns.states,",
        "Exact(1,",
        "are_bounded",
    ),
    "the unlikely states of a mean call": (
        "bingo/likely_steps.py",
        ".at(m) + self._left_out(cutoff)",
        ".at(m)",
        "left_out_of_a_mean_call",
    ),
    "the leading bit of a number of sets": (
        "bingo/hall.py",
        "sets.bit_length() - 1",
        "sets.bit_length()",
        "reached_less_often",
    ),
    "the weight that a short denominator drops": (
        "markov/forward.py",
        "gone - self._dropped",
        "gone",
        "unlike_denominators",
    ),
    "the far part of an infinite rest": (
        "distributions/law.py",
        " + high * power(Exact(2), (1 - _HIGHER) * shift)",
        "",
        "rest_of_an_infinite",
    ),
}


def assert_encloses(bits, formula, *args, value=None):
    """At that precision, the formula's bounds contain `value`: by default, its own fraction."""
    if value is None:
        value = exactly(formula, *args)
    found = at_precision(bits, formula, *args)
    if isinstance(found, Bounds):
        low, high = found.ends(10**6)
        assert low <= value <= high
    else:
        assert found == value


def missed(file, present, absent, test):
    """Whether no assertion fails without the term. A deletion that only breaks the code is none."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("bingoprob", "tests"):
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("*.pyc"))
        shutil.copy(ROOT / "pyproject.toml", folder)
        path = Path(folder, "bingoprob", file)
        path.write_text(path.read_text("utf-8").replace(present, absent), "utf-8")
        command = [sys.executable, "-m", "pytest", "-qx", *TESTS, "-k", f"{test} and not listed"]
        run = subprocess.run(command, cwd=folder, capture_output=True)
        return run.returncode != 1 or b"AssertionError" not in run.stdout


if __name__ == "__main__":
    part = " ".join(sys.argv[1:])
    chosen = [name for name, (file, *_) in TERMS.items() if part in name or part in file]
    unnoticed = [name for name in chosen if missed(*TERMS[name])]
    print(
        f"{len(chosen) - len(unnoticed)} of {len(chosen)} deletions fail a test",
        *unnoticed,
        sep="\n",
    )
    sys.exit(bool(unnoticed))
