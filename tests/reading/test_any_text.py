"""Any text gives a result or an InputError, and what we write reads back."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Card, Game, Pattern
from bingoprob.cli import values


def texts(pieces):
    return st.text() | st.lists(st.sampled_from([*pieces.split(), *" \n\t"]), max_size=40).map(
        "".join
    )


def read_everywhere(text):
    for words in (False, True):
        with suppress(bp.InputError):
            Game(2, 2, 30).calls("row", Card(text, words=words))
        with suppress(bp.InputError):
            Game(2, 2, 30, lettered=True).calls("row", Card.several(text, 2, words=words))


@given(texts('1 2 0 17 , , ; | / " [ ] { } : FREE * B,I,N,G,O id row n1,n2,n3 fig --- null ²'))
def test_any_card_text(text):
    read_everywhere(text)


@pytest.mark.filterwarnings("ignore:every amount is in cents", "ignore:left out of the prizes")
@given(texts('line X 2 50 1,000 $ € ¢ , , ; | " # win amount calls name notes Total - / . ²'))
def test_any_prize_text(text):
    for win in (None, "X"):
        with suppress(bp.InputError):
            assert bp.Prize.several(text, win=win)


KEYS = st.sampled_from([*"BINGO", "cards", "rows", "columns", "id", "col1", "col2"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)


@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_any_json(value):
    read_everywhere(value)
    read_everywhere(json.dumps(value, indent=1))


@given(texts('B 7 0 57 90 - : , ; " [ ] fig .0 ²'))
def test_any_calls(text):
    for game in (BINGO75, BINGO90):
        with suppress(bp.InputError):
            assert game.given(text).hits(0).support()[0] >= 0


@given(texts("( ) or and | & 2 of any crazy line T X . / - five anywhere"))
def test_any_pattern_text(text):
    with suppress(bp.InputError):
        bp.BINGO30.counts(text)


@given(st.data(), st.integers(1, 5), st.integers(1, 9), st.booleans())
def test_a_card_reads_back(data, rows, columns, words):
    ball = st.text("abfxé ,;/|\"[]{}:'-", min_size=1, max_size=5) if words else st.integers(0, 200)
    size = rows * columns
    balls = data.draw(st.lists(ball, min_size=size, max_size=size, unique=True))
    balls[data.draw(st.integers(0, size - 1))] = data.draw(st.sampled_from([None, balls[0]]))
    try:
        card = Card([balls[r::rows] for r in range(rows)], words=words)
    except bp.InputError:
        reject()
    for copy in (Card(str(card), words=words), eval(repr(card))):
        assert (copy, repr(copy)) == (card, repr(card))


NAMES = [
    "line",
    "corners",
    "X",
    "plus",
    "six pack",
    "T",
    "crazy U",
    "crazy plus",
    "top line",
    "cell",
]
PICTURES = st.sampled_from(["X", "X.", "XX/X.", "./X"])
SHAPES = st.sampled_from(NAMES).map(Pattern) | st.builds(
    bp.shape, PICTURES, st.booleans(), st.booleans()
)
COUNTED = st.builds(
    bp.at_least, st.integers(1, 9), SHAPES | st.builds(Pattern.__or__, SHAPES, SHAPES)
)


@given(
    st.recursive(
        COUNTED, lambda p: st.builds(Pattern.__or__, p, p) | st.builds(Pattern.__and__, p, p)
    )
)
def test_a_pattern_reads_back(pattern):
    assert Pattern(str(pattern)) == pattern


@pytest.mark.parametrize("run", [" ", "-", "*", ",", "(", '"', "[ ", "a "])
def test_long_text_is_refused_briefly(run):
    """A quadratic step would take minutes over each of these."""
    text = "a" + run * 70_000 + "b"
    readers = (BINGO75.given, Card, Pattern, bp.Prize.several)
    for read in (*readers, lambda each: values.integers([each], "--at")):
        with pytest.raises(bp.InputError) as caught:
            read(text)
        assert len(str(caught.value)) < 600
