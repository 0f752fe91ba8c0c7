"""Tables of a user's own rows, and tables as DataFrames."""

import csv
import io
import json
import math
import pickle
import sys
from decimal import Decimal

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob import Exact, Table

THIRD = Exact(1, 3)
DRAWS = bp.Collection(2).draws()
KINDS = [
    st.text(max_size=4),
    st.integers(-3, 10**40),
    st.fractions(0, 1),
    st.fractions(),
    st.decimals(0, 1, places=9),
    st.builds("{}e{}".format, st.integers(-99, 99), st.integers(-12, 12)).map(Decimal),
    st.sampled_from([0, 1, 0.25, 1e-9, 3.0, True, None, math.nan]),
]
columns = st.sampled_from([*KINDS, st.one_of(KINDS)]).flatmap(lambda kind: st.tuples(*[kind] * 3))
roundings = st.sampled_from([{}, {"places": 0}, {"places": 3}, {"digits": 2}, {"exact": True}])
styles = st.sampled_from(["decimal", "percent", "one in"])


def column(values, **options):
    table = Table.from_records([{"x": value} for value in values], **options)
    return [text for [text] in json.loads(table.to_json())["rows"]]


@given(st.lists(columns, min_size=1, max_size=3), roundings, styles)
def test_any_rows_are_written_and_read_back(given_columns, rounding, style):
    rows = [dict(enumerate(row)) for row in zip(*given_columns)]
    table = Table.from_records(rows, style=style, caption=True, **rounding)
    again = Table.from_json(table.to_json())
    assert again == table == pickle.loads(pickle.dumps(table))
    assert repr(again.records()) == repr(table.records())
    assert table.to_pandas().shape == (3, len(given_columns))
    assert [len(row) for row in csv.reader(io.StringIO(table.to_csv()))][:4] == [len(rows[0])] * 4
    assert table.to_html().count("<tr>") == 4
    assert table.to_markdown().count("\n|") == 5
    assert table.to_latex().count(r" \\") >= 4


@pytest.mark.parametrize(
    ("values", "options", "texts"),
    [
        ([1, 20], {"places": 2}, ["1", "20"]),
        ([2, THIRD, None], {}, ["2.000000", "0.333333", ""]),
        ([0, Exact(1, 10**9), 1], {"places": 2}, ["0", "0.00", "1"]),
        ([Decimal("0.8369"), Decimal("1.23456789"), 2], {}, ["0.8369", "1.23456789", "2"]),
        ([Decimal("0.84"), Decimal("1.23456")], {"places": 3}, ["0.84", "1.235"]),
        ([Decimal("0.84"), Decimal("1.23456")], {"digits": 3}, ["0.84", "1.23"]),
        ([Decimal("0.5"), Decimal("0.125")], {"style": "percent"}, ["50%", "12.5%"]),
        ([0.1, 2.675, 0.1 + 0.2], {}, ["0.1", "2.675", "0.3"]),
        ([Decimal("1.00"), Decimal("0.0000"), Decimal(1)], {"places": 2}, ["1.00", "0.00", "1"]),
        ([0.1, 2.675], {"places": 2}, ["0.10", "2.68"]),
        ([THIRD, Decimal("0.5")], {"exact": True}, ["1/3", "1/2"]),
        ([THIRD, 0], {"style": "one in", "places": 1}, ["1 in 3.0", "0"]),
        ([THIRD, 2], {"style": "percent", "places": 1}, ["0.3", "2.0"]),
        ([THIRD], {"style": "percent", "places": 1, "chances": []}, ["0.3"]),
        ([0, 1], {"style": "percent", "chances": "x"}, ["0%", "100%"]),
        ([1, "total", "1e5"], {}, ["1", "total", "1e5"]),
    ],
)
def test_cells(values, options, texts):
    assert column(values, **options) == texts


@pytest.mark.parametrize("rounding", [{}, {"places": 2}, {"digits": 3}, {"exact": True}])
def test_the_records_of_a_table_make_it_again(rounding):
    table = bp.table(DRAWS, at=range(1, 9), **rounding)
    assert Table.from_records(table.records(), **rounding).to_csv() == table.to_csv()


def test_ragged_rows_have_blanks_and_text_stays_text():
    table = Table.from_records([{"a": 1}, {"b": "=1&<i>_", "a": 2}])
    assert table.records() == [{"a": 1, "b": None}, {"a": 2, "b": "=1&<i>_"}]
    assert table.to_csv().splitlines()[1:] == ["1,", '2,"\'=1&<i>_"']
    assert r"2 & =1\&\textless{}i\textgreater{}\_ \\" in table.to_latex()
    assert r"=1&amp;&lt;i&gt;\_" in table.to_markdown()


def test_a_data_frame():
    frame = pandas.DataFrame({"bet": ["a", None], "n": [2**60 + 1, 1], "m": [3, None]})
    frame["p"] = pandas.Series([0.1, 0.7], dtype="float32")
    frame["k"] = pandas.Series([None, 4], dtype="Int64")
    expected = f'bet,n,m,p,k\n"a",{2**60 + 1},3,0.1,\n,1,,0.7,4\n'
    assert Table.from_records(frame).to_csv() == expected
    assert Table.from_records(frame.set_index("bet")).to_csv() == expected


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([], {}, "at least one row"),
        ([{}], {}, "at least one row"),
        ({"a": [1]}, {}, "must be a list"),
        ([{"a": 1}, [1]], {}, "row 2 must be a dict"),
        ([{"a": 1}, {"a": 1 / 3}], {}, "'a' in row 2 is the float"),
        ([{"a": math.inf}], {}, "finite"),
        ([{"a": DRAWS}], {}, "must be text"),
        ([{1: 1, "1": 2}], {}, "read the same"),
        ([{"odds": 1}], {"chances": "odd"}, "did you mean 'odds'"),
        ([{"a": 2}], {"chances": "a"}, "not from 0 to 1"),
    ],
)
def test_refusals(records, options, message):
    with pytest.raises(bp.InputError, match=message):
        Table.from_records(records, **options)


@pytest.mark.parametrize("rounding", [{}, {"exact": True}])
@pytest.mark.parametrize(
    ("style", "floats"),
    [("decimal", [0, 0.5, 0.25]), ("percent", [0, 50, 25]), ("one in", [math.nan, 2, 4])],
)
def test_a_frame_holds_the_floats_that_cells_show(rounding, style, floats):
    frame = bp.table(DRAWS, show="pmf", at=[1, 2, 3], style=style, **rounding).to_pandas()
    assert frame.equals(pandas.DataFrame({"n": [1, 2, 3], "pmf": floats}, dtype=float))


def test_frames_of_other_tables():
    pays = bp.BINGO75.pay_table({"four corners": 5}, calls=4).table().to_pandas()
    assert list(pays["prize"]) == ["corners", "any prize"]
    assert list(pays["odds"]) == [math.comb(75, 4)] * 2
    parts = bp.BINGO30.breakdown("blackout", 20, style="percent").to_pandas()
    assert parts["P(hits)"].sum() == pytest.approx(100)
    vast = Table.from_records([{"x": Exact(-(10**400), 3)}], exact=True)
    assert list(vast.to_pandas()["x"]) == [-math.inf]


def test_a_missing_pandas_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match='"pandas" extra'):
        bp.table(DRAWS).to_pandas()


@pytest.mark.parametrize("index", [[0, 1], [10, 5], ["a", "b"]], ids=str)
def test_a_series_keeps_its_index(index):
    rows = Table.from_records(pandas.Series([3, 4], index, name="wins")).records()
    assert rows == [{"index": index[0], "wins": 3}, {"index": index[1], "wins": 4}]


@pytest.mark.parametrize("start", [10**17, 10**400, -(10**19)])
def test_pandas_keeps_whole_numbers_that_floats_would_merge(start):
    states = [start + 1, start + 2]
    best = bp.Choices(states[0], lambda at: {"on": [(at + 1, 1, 1)]}).cheapest(
        lambda at: at > states[1]
    )
    frame = best.table(states).to_pandas()
    assert frame["state"].tolist() == states
    assert frame["value"].tolist() == [2.0, 1.0]
    assert bp.table(bp.distribution(dict.fromkeys(states, 1))).to_pandas()["n"].tolist() == states
    with_a_blank = bp.Table.from_records([{"n": states[0]}, {"n": None}]).to_pandas()
    assert with_a_blank["n"].tolist() == [states[0], None]
