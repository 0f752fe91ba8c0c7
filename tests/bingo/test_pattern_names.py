"""The names of a hall's programme, counts of cells, and deep patterns."""

import pickle
import re
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Game, Pattern

MANUAL = (Path(__file__).parents[2] / "docs/patterns.md").read_text(encoding="utf-8")
GALLERY = re.search(r"```\n(top line.*?)\n```", MANUAL, re.DOTALL)[1].split("\n\n")
PICTURES = {
    name: "/".join(rows)
    for block in GALLERY
    for name, *rows in zip(*(re.split(r"  +", line) for line in block.splitlines()))
}


def assert_same(game, a, b):
    assert game.counts(Pattern(a) | b) == game.counts(Pattern(a) & b)


@pytest.mark.parametrize("name", PICTURES)
def test_the_reference_pictures_each_name(name):
    assert_same(Game(5, 5), name, PICTURES[name])
    assert_same(Game(5, 5), f"crazy {name}", bp.shape(PICTURES[name], rotate=True))


def test_other_grids_and_counts():
    assert_same(
        BINGO90, "crazy T", "T or X..../XXXXX/X.... or ....X/XXXXX/....X or ..X../..X../XXXXX"
    )
    assert_same(BINGO75, "4 crazy Ls", "frame")
    with pytest.raises(bp.InputError, match="no middle row"):
        bp.BINGO80.calls("middle line")


@pytest.mark.parametrize("win", ["any 5", "Early Five", "5 cells", "any five numbers", "quick-5"])
def test_any_five(win):
    assert BINGO75.counts(win) == tuple(comb(24, k) * (k >= 5) for k in range(25))
    assert BINGO90.calls(win).mean() == Fraction(5 * 91, 16)


def test_a_count_is_cheap_in_every_question():
    strip = [[range(n + r, 91, 18) for r in (0, 6, 12)] for n in range(1, 7)]
    with bp.options(effort="1/30"):
        assert str(BINGO90.calls("early five", strip).mean(digits=6)) == "16.2480"
        assert BINGO75.away("any 12", 20).pmf(3) == BINGO75.hits(20).pmf(9)
        assert BINGO75.away("any 12 or line", 0).support() == (4, 4)
        assert BINGO75.away("any 12 and line", 0).support() == (12, 12)
        assert Game(5, 5, pity=bp.Pity(2)).completed("any 12", 9).mean() == 9


@pytest.mark.parametrize("text", ["letter Q", "5 calls or", "cellar", "crazy horse"])
def test_only_a_near_name_is_offered(text):
    with pytest.raises(bp.InputError) as caught:
        Pattern(text)
    assert not re.search("did you mean '(letter|cover|crazy|house)", str(caught.value))


def test_deep_patterns():
    deep = Pattern("row")
    for _ in range(1000):
        deep = (deep | "column") & "row"
    copies = [Pattern(str(deep)), pickle.loads(pickle.dumps(deep))]
    assert {(copy == deep, hash(copy), repr(copy)) for copy in copies} == {
        (True, hash(deep), repr(deep))
    }
    assert deep != deep | "X"
    assert Game(2, 2).counts(deep) == Game(2, 2).counts("row")


Y = [[1, 0, 1], [0, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize("kind", [int, bool, float])
@pytest.mark.parametrize("holder", ["lists", "tuples", "array", "frame"])
def test_a_picture_may_be_rows_of_numbers(kind, holder):
    rows = [[kind(cell) for cell in row] for row in Y]
    if holder == "tuples":
        rows = tuple(map(tuple, rows))
    elif holder == "array":
        rows = pytest.importorskip("numpy").array(rows)
    elif holder == "frame":
        rows = pytest.importorskip("pandas").DataFrame(rows)
    game = bp.Game(3, 3)
    assert bp.shape(rows) == bp.Pattern(rows) == bp.Pattern("X.X/.X./.X.")
    assert game.calls(bp.shape(rows)).mean() == game.calls(rows).mean() == 8
    assert game.given(marked=rows) == game.given(marked="X.X/.X./.X.")
    assert bp.Game(3, 3, free=rows) == bp.Game(3, 3, free="X.X/.X./.X.")


def test_pairs_of_numbers_stay_cells():
    assert bp.Game(2, 2, free=[[0, 1], [1, 1]]) == bp.Game(2, 2, free=".X/.X")
    assert bp.Game(2, 2, free=[[False, True], [True, True]]) == bp.Game(2, 2, free=".X/XX")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2], [0, 1]], "is no row"),
        ([[1, None], [0, 1]], "is no row"),
        ([1, 0, 1], "is no row"),
        ([[1, 0], [1]], "one length"),
        ([[0, 0], [0, 0]], "marks no"),
        ([(0, 0), (1, 1)], "row, column"),
    ],
)
def test_rows_that_draw_nothing_are_refused(rows, cause):
    with pytest.raises(bp.InputError, match=cause):
        bp.shape(rows)


@pytest.mark.parametrize(
    ("name", "same"),
    [
        ("Regular Bingo", "line"),
        ("double-bingo", "2 lines"),
        ("block of 9", "nine pack"),
        ("2 of (block of 9)", "2 nine packs"),
        ("inside square", "...../.XXX./.X.X./.XXX./....."),
        ("small picture frame", "...../.XXX./.X.X./.XXX./....."),
    ],
)
def test_the_names_that_halls_use(name, same):
    assert bp.BINGO75.counts(name) == bp.BINGO75.counts(same)


def test_an_unknown_pattern_may_be_drawn():
    with pytest.raises(bp.InputError, match="can be drawn"):
        bp.Pattern("champagne glass")
    with pytest.raises(bp.InputError, match="no inside square"):
        bp.BINGO80.calls("inside square")
