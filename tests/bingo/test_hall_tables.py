"""The hall tables that the manual ships."""

import json
from decimal import Decimal
from pathlib import Path

import pytest

import bingoprob as bp

DOCS = Path(__file__).parents[2] / "docs"


# Figures that were worked out apart from this library, for 100 and 1,000 cards.
KNOWN = {
    "first-line": {
        "mean winners": ["1.20118150", "1.59902376"],
        "sole winner": ["0.83849201", "0.65675958"],
        "mean near misses": ["16.786406", "49.833044"],
    },
    "row-against-column": {
        "row first": ["0.56637978", "0.65289209"],
        "column first": ["0.40278106", "0.32440727"],
    },
}


@pytest.mark.parametrize("name", KNOWN)
def test_the_page_prints_the_file(name):
    text = (DOCS / f"tables/{name}.json").read_text(encoding="utf-8")
    assert bp.Table.from_json(text).to_markdown() in (DOCS / "hall-tables.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("name", KNOWN)
def test_some_rows_verify(name):
    document = json.loads((DOCS / f"tables/{name}.json").read_text(encoding="utf-8"))
    cards = document["recipe"][-1]["arguments"][-1]
    kept = [cards.index(100), cards.index(1000)]
    for rows in (cards, document["rows"], document["values"]):
        rows[:] = [rows[i] for i in kept]
    table = bp.Table.from_json(json.dumps(document))
    assert table.verify() == []
    for column, figures in KNOWN[name].items():
        for record, figure in zip(table.records(), map(Decimal, figures), strict=True):
            assert record[column].quantize(figure) == figure


@pytest.mark.parametrize(
    "cards", [120, *(pytest.param(n, marks=pytest.mark.slow) for n in (20, 1000, 10_000))]
)
def test_the_page_prints_the_stages_and_they_verify(cards):
    table = bp.Table.from_json((DOCS / f"tables/stages-{cards}.json").read_bytes())
    assert table.to_markdown() in (DOCS / "hall-tables.md").read_text("utf-8")
    assert table.verify() == []
