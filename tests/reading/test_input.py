"""Input as people type it, and input that must be refused with its cause."""

from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
import sympy

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Banner, Card, Collection, Game, Pity

CLEAN = "7 26 35 51 73\n14 23 44 55 63\n6 19 FREE 48 64\n12 22 32 54 70\n11 16 33 47 69"
TICKET = "4,,21,,45,,62,,83\n,12,,33,,51,66,71,\n9,17,,38,,58,,,90"


@pytest.mark.parametrize(
    "rate",
    [
        *("0.6%", "0,6 %", "0,6\u202f%", " .6% ", "０．６％", "6‰", "0.006", "0,006", "6e-3"),
        *("3/500", "3 / 500", "3 in 500", "+0.0060", "\ufeff0.006"),
        *(0.006, Fraction(3, 500), Decimal("0.006"), sympy.Rational(3, 500)),
        *(numpy.float64(0.006), numpy.float32(0.006), sympy.Float("0.006")),
    ],
)
def test_probabilities(rate):
    assert Banner(rate) == Banner(Fraction(3, 500))


@pytest.mark.parametrize(
    "size",
    [numpy.int16(1200), sympy.Integer(1200), 1200.0, "1200", " 1 200 ", "1_200", "1.2e3", "1'200"],
)
def test_counts(size):
    assert type(Collection(size).size) is int
    assert Collection(size) == Collection(1200)


@pytest.mark.parametrize(
    ("clean", "typed"),
    {
        "line": ["LINE", " a  line ", "1 line", "any line", "row or column or diagonal", "Lines"],
        "2 lines": ["Double-Line", "two lines", "2-lines", "at least 2 lines", bp.lines(2)],
        "blackout": ["coverall", "Full House", "cover-all", "black out", "5 rows", "12 lines"],
        "corners": ["four corners", "any 4 corners", "4 corners", "X...X/...../...../...../X...X"],
        "X": ["x", "2 diagonals", "X . . . X\n. X . X .\n..X..\n.X.X.\nX...X\n"],
        "plus": ["+", "..X../..X../XXXXX/..X../..X.."],
        "frame": ["XXXXX/X...X/X...X/X...X/XXXXX"],
        "six pack": [
            "Six-Pack",
            "sixpack",
            "6 pack",
            bp.shape("XXX/XXX", anywhere=True, rotate=True),
        ],
        "postage stamp": [bp.shape("XX.../XX.../...../...../.....", rotate=True)],
        "line or corners": ["Line-or-Corners", "corners | line", bp.lines(1) | "corners"],
        "row and column": ["row & column", "column" & bp.rows(1)],
    }.items(),
)
def test_wins(clean, typed):
    assert {BINGO75.counts(win) for win in typed} == {BINGO75.counts(clean)}


def test_lines_are_the_game_s_own():
    assert BINGO90.calls("line") == BINGO90.calls("row") != Game(3, 5, 90).calls("line")
    assert Game(3, 3, lines="row or column").counts("line")[3] == 6
    assert Game(3, 3, free="Center") == Game(3, 3, free=[(1, 1)]) == Game(3, 3, free=".../.X./...")


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(" ", mark) for mark in (",", ", ", ";", "\t", "   ", " | ", "\xa0")),
        *(CLEAN.replace("FREE", mark) for mark in ("free", "FS", "*", "0", "", "Free Space")),
        *(CLEAN.replace(" ", mark).replace("FREE", "") for mark in ",;\t"),
        *(
            f"{top}\n{CLEAN}"
            for top in (
                "B I N G O",
                "BINGO",
                "Card 12",
                "Card 3 - 75 ball",
                "Friday 25 12 2026",
                "Game 3, card 1 of 6\n",
            )
        ),
        "\ufeffMy card,,,,\r\nB,I,N,G,O\r\n,,,,\r\n"
        + CLEAN.replace(" ", ",").replace("\n", ",\r\n"),
        "\n\n" + CLEAN.replace("\n", "\n\n") + "\n\n",
        CLEAN.replace("\n", " / "),
        CLEAN.replace("7 26", "B7 I26"),
        CLEAN.splitlines(),
        [line.split() for line in CLEAN.splitlines()],
        numpy.array([line.replace("FREE", "0").split() for line in CLEAN.splitlines()], dtype=int),
        str(Card(CLEAN)),
    ],
)
def test_cards(text):
    assert Card(text).rows[2] == (6, 19, None, 48, 64)
    assert Card(text) == Card(CLEAN)


def test_a_data_frame_gives_its_cells_and_not_its_labels():
    class Frame:
        def __iter__(self):
            return iter("AB")

        def to_numpy(self):
            return numpy.array([[1, 3], [2, 4]])

    assert Card(Frame()).rows == ((1, 3), (2, 4))


def test_tickets():
    starred = "\n".join(" ".join(c or "*" for c in row.split(",")) for row in TICKET.splitlines())
    forms = [TICKET, TICKET.replace(",", "\t"), TICKET.replace(",", "   "), starred]
    assert {Card(text).rows[1] for text in forms} == {(12, 33, 51, 66, 71)}
    assert Card.several(f"Ticket 1\n{TICKET}\n\nTicket 2\n{starred}", 3) == [Card(TICKET)] * 2
    assert BINGO90.calls("row", [Card(TICKET)]) == BINGO90.calls("row")


@pytest.mark.parametrize(
    "called",
    ["B7, G57", "b-7 G 57", "7\n57\n", "B 7;g–57,", ["B7", 57], {57, 7}, numpy.array([7, 57])],
)
def test_called(called):
    assert BINGO75.given(called=called) == BINGO75.given(called=[7]).given(called="57")


PITY_BOARD = Game(3, 3, replace=True, pity=Pity(2, spend="asap"))
REFUSED = {
    "too few balls": lambda: Game(5, 5, 20),
    "multiple of 5": lambda: Game(5, 5, 76, lettered=True),
    "no centre": lambda: Game(4, 4, free="centre"),
    "did you mean 'centre'": lambda: Game(3, 3, free="centr"),
    "at most 2, not 3": lambda: Game(3, 3, free=[(3, 0)]),
    "every cell is free": lambda: Game(1, 1, free="centre"),
    "True or False": lambda: Game(3, 3, lettered="no"),
    "cannot be defined by": lambda: Game(3, 3, lines="line"),
    "is 3×3, but the card is 5×5": lambda: BINGO75.calls("X.X/.../X.X"),
    "one length": lambda: BINGO75.calls("XX/X"),
    "marks no cell": lambda: bp.shape("../.."),
    '"13 lines" cannot be won': lambda: BINGO75.calls("13 lines"),
    '"nine pack" cannot be won': lambda: Game(2, 5).calls("nine pack"),
    "no diagonals": lambda: BINGO90.calls("diagonal"),
    "did you mean 'corners'": lambda: BINGO75.calls("cornrs"),
    "did you mean 'line'": lambda: BINGO75.calls("2 lnes"),
    "count in '0 lines' must be at least 1": lambda: BINGO75.calls("0 lines"),
    "count in '-2 lines'": lambda: BINGO75.calls("-2 lines"),
    "a win is a Pattern": lambda: BINGO75.calls(100),
    "no shapes to count": lambda: BINGO75.completed("row and column", 9),
    "counts single shapes": lambda: bp.at_least(2, "2 lines"),
    "cards must be at least 1": lambda: BINGO75.calls(cards=0),
    "whole number, not True": lambda: BINGO75.calls(cards=True),
    "whole number, not 2.5": lambda: Collection(2.5),
    "'1.000' is ambiguous": lambda: Collection("1.000"),
    "write 1000 or 1": lambda: Collection(weights=["1,000", 1]),
    'write "1/3"': lambda: Banner(1 / 3),
    "from 0 to 1, not 1.5": lambda: BINGO75.calls().quantile(1.5),
    "'nan' is not a number": lambda: Banner(float("nan")),
    "'Infinity' is not a number": lambda: Banner(Decimal("inf")),
    "'10²' is not a number": lambda: Collection("10²"),
    "'1 in 10.000' is ambiguous": lambda: Banner("1 in 10.000"),
    "'1.' is not a ball": lambda: BINGO75.given(called="1. B7\n2. G57"),
    "a row of spaces": lambda: bp.shape("X X/   /X X", anywhere=True),
    "10 already are": lambda: BINGO75.given(marked=[], calls=10).given(marked=[], calls=3),
    "soft needs step": lambda: Banner("1%", soft=10),
    "holds '2l'": lambda: Card("1 11 2l\n2 12 22\n3 13 23"),
    "holds 'NaN'": lambda: Card(CLEAN.replace("7", "NaN", 1)),
    "not array(3.5)": lambda: BINGO90.calls("line", numpy.array(3.5)),
    "beyond 1e300": lambda: bp.plot_trend({1: 10**400}),
    "denominator above 0": lambda: Banner("1/0"),
    "digits must be at least 1": lambda: BINGO75.calls().mean(digits=0),
    "75 balls are in the cage": lambda: BINGO75.hits(76),
    "wrong letter: 57 is G57": lambda: BINGO75.given(called="B57"),
    "has a letter": lambda: BINGO90.given(called="B7"),
    "7 is called twice": lambda: BINGO75.given(called="B7 7"),
    "at most 75, not 76": lambda: BINGO75.given(called=[76]),
    "marked needs calls": lambda: BINGO75.given(marked=[(0, 0)]),
    "need 1 to 52 calls": lambda: BINGO75.given(marked=[(0, 0)], calls=60),
    "already make": lambda: Game(2, 2).given(marked="XX/..").calls(),
    "describes one card": lambda: Game(3, 3).given(marked=[]).calls(cards=2),
    "every possible card": lambda: Game(2, 2).given(called="1 2").calls(cards=2),
    "only approaches": lambda: bp.BINGO30.cards_needed("line", 3, "99%"),
    "no card can win so soon": lambda: BINGO90.cards_needed("row", 4, 0.5),
    "the number 7 twice": lambda: Card(CLEAN.replace("14", "7")),
    "line 1 holds '2b'": lambda: Card(CLEAN.replace("26", "2b")),
    "line 2 has 4 cells": lambda: Card(CLEAN.replace("14 ", "")),
    "line 1 has 1 cells": lambda: Card("2026\n" + CLEAN),
    "no numbers": lambda: Card("B I N G O"),
    "column 1 takes 1 to 15": lambda: BINGO75.calls(cards=[Card(CLEAN.replace("14", "75"))]),
    "row 3 of card 1": lambda: BINGO75.calls(cards=[Card(CLEAN.replace("FREE", "40"))]),
    "has 3 rows": lambda: BINGO75.calls(cards=[Card(TICKET)]),
    "share and stages only": lambda: BINGO75.near_misses("line", [Card(CLEAN)]),
    "blackout only": lambda: PITY_BOARD.calls("line"),
    "winners with pity": lambda: PITY_BOARD.winners("blackout", 2),
    "lettered cards with pity": lambda: Game(2, 2, lettered=True, pity=Pity(2)).calls(cards=2),
    "did you mean 'asap'": lambda: Pity(3, spend="asp"),
    "like Pity": lambda: Collection(5, pity=10),
    "need a pity rule": lambda: Collection(5).given(points=3),
    "pack with unequal weights": lambda: Collection(weights=[1, 2], pack=2),
    "pack with copies": lambda: Collection(3, pack=2, copies=2),
    "pity with copies": lambda: Collection(3, copies=2, pity=Pity(2)),
    "give their indices": lambda: Collection(weights=[1, 2]).given(owned=1),
    "must be above 0": lambda: Collection(weights=[1, 0]),
    "there are 2 weights": lambda: Collection(3, weights=[1, 2]),
    "blank must be below 1": lambda: Collection(3, blank=1),
    "need must be at most 3": lambda: Collection(3).draws(4),
    "step needs soft": lambda: Banner("1%", step="1%"),
    "may never come": lambda: Banner([0.5, 0]),
    "since must be at most 89": lambda: Banner("1%", hard=90).given(since=90),
    "finite support": lambda: Collection(3).draws().expect(abs),
    "no closed form": lambda: Banner("1%", hard=9, featured=0.5).pulls().cdf_formula("n"),
    "must not be negative": lambda: bp.distribution({1: -1}),
    "at least one weight": lambda: bp.distribution({}),
    "only one of places": lambda: bp.table(BINGO75.calls(), places=2, exact=True),
    "did you mean 'percent'": lambda: bp.table(BINGO75.calls(), style="per cent"),
    "must be a Distribution": lambda: bp.table({"a": BINGO75}),
    "needs 3 points": lambda: bp.fit_power_law({1: 2, 2: 1}),
    "every x above 0": lambda: bp.fit_power_law({0: 2, 2: 1}, floor=0),
    "effort must be above 0": lambda: bp.options(effort=0).__enter__(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refused(cause):
    with pytest.raises(bp.InputError) as caught:
        REFUSED[cause]()
    assert cause in str(caught.value)
    assert isinstance(caught.value, ValueError)
    assert isinstance(caught.value, bp.BingoprobError)
