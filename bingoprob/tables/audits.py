"""An audit's table: stated and observed rates, and the test in a note."""

from collections.abc import Iterator

from bingoprob.distributions import readings
from bingoprob.distributions.readings import Audit, Comparison, Run
from bingoprob.numbers.exact import Exact
from bingoprob.numbers.proof import fixed
from bingoprob.runtime.budget import afford
from bingoprob.runtime.progress import track
from bingoprob.tables.cells import BLANK, Cell, Rounding
from bingoprob.tables.table import Table, assemble
from bingoprob.tables.tabulate import CELL_COST, NOTE_ROUNDING

_HEADERS = ("from", "to", "tries", "hits", "stated rate", "observed rate")


def audit_table(
    audit: Audit, places: object, digits: object, exact: object, style: object, caption: object
) -> Table:
    rounding = Rounding.read(places, digits, exact, style)
    comparison = readings.comparison(audit)
    runs = comparison.runs
    afford(2 * CELL_COST * len(runs), "a table of this size")
    rounding.reserve_cells(len(_HEADERS) * len(runs))
    rows = [_row(comparison, run, rounding) for run in track(runs, "rows")]
    recipe = readings.audit_recipe(audit).then("table")
    return assemble(
        _HEADERS, rows, {"": audit.rules}, rounding, caption, _notes(comparison), recipe
    )


def _row(comparison: Comparison, run: Run, rounding: Rounding) -> list[Cell]:
    rate = comparison.stated_rate(run)
    stated = BLANK
    if rate is not None:
        stated = rounding.chance(rate, lambda: comparison.stated_certainty(run))
    observed = rounding.chance(lambda: Exact(run.hits, run.tries))
    return [*map(Cell.count, run), stated, observed]


def _notes(comparison: Comparison) -> Iterator[str]:
    """Stored recipes rely on these words."""
    whole_digits = len(str(fixed(comparison.expected, 0)))
    digits = max(NOTE_ROUNDING.figures, whole_digits + 1)  # to a tenth of a hit, at least
    expected = Rounding(None, digits, "decimal").number(comparison.expected)
    p_value = NOTE_ROUNDING.chance(comparison.p_value)
    yield (
        f"Hits: {comparison.hits} observed, {expected.text} expected. "
        f"p = {p_value.text}, by a test that is valid under any rule for stopping."
    )
    if comparison.contradiction is not None:
        yield f"The model rules out this log: it has {comparison.contradiction}."
