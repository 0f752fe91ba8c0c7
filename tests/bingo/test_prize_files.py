"""A file of prizes is read, with one warning of what is left out, or stops the reader.

⏎ is a line end.
"""

import csv
import io
import re
import warnings
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bingoprob import InputError, Pattern, Prize, shape

TWO = [("blackout", 1000, 50), ("line", 5, 30)]
NO_CALLS = [("line", 10, None), ("corners", 25, None)]


def read(text, win=None):
    prizes = Prize.several(text.replace("⏎", "\n"), win=win)
    return [(str(prize.win), prize.amount, prize.within) for prize in prizes]


def read_and_named(text, win=None):
    """The prizes, and the lines and columns that the one warning names."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        prizes = read(text, win)
    assert [warning.filename for warning in caught] in ([], [__file__])
    message = "".join(str(warning.message) for warning in caught)
    return prizes, re.findall(r"((?:line|column) \d+) \(", message)


@pytest.mark.parametrize(
    "text",
    [
        "blackout 1000 50⏎line 5 30",
        "full house 1000 50⏎any line      5 30",
        "Friday prizes⏎win amount max calls⏎blackout 1000 € within 50⏎line 5,00 € 30 calls",
        "name win calls amount⏎Top blackout 50 1000⏎Low line 30 5⏎Total prizes 1005",
        "        win  amount  calls⏎0  blackout    1000     50⏎1      line       5     30",
        ",win,amount,calls⏎0,blackout,1000.0,50.0⏎1,line,5.0,30.0",
        '"","win","amount","calls"⏎"1","blackout",1000,50⏎"2","line",5,30',
        "Prize #,Pattern,Balls,Cash⏎1,blackout,50,1000⏎2,line,30,5",
        "Prize,Pattern,Balls,Cash⏎2,blackout,50,1000⏎1,line,30,5",
        "Game,Prize,No. of balls⏎blackout,1000,50⏎line,5,30",
        "win       note  pays  calls⏎blackout  big   1000     50⏎line               5     30",
        "ball count win amount⏎50 blackout 1000⏎30 line 5",
        "Pattern Prize Amount Max calls⏎blackout 1000 50⏎line 5 30",
        "| win | pays | calls |⏎|-|-|-|⏎| **blackout** | **1000** | 50 |⏎| line | 5 | 30 |",
        "blackout,1000,50 calls⏎line,5,within 30",
        "blackout,50,$1000⏎line,30,$5",
        "# win,calls,amount⏎blackout,50,1000⏎line,30,5",
        "blackout,1000,50⏎line,5,30⏎Total prizes,1005",
        "blackout,1000,50⏎line,5,30⏎Grand total: $1005",
        'name,win,amount,calls⏎"# Top",blackout,1000,50⏎"# as of May, at last",,,⏎,line,5,30',
        'win,amount,calls,notes⏎blackout,1000,50,"rolls over⏎if not won"⏎line,5,30,a 12" pie',
        "win;amount;calls⏎Big games⏎blackout;1000;50⏎⏎WIN;AMOUNT;CALLS⏎line;5;30",
        'win,amount ($),calls⏎blackout,"1,000",50⏎line,500¢,30',
        "blackout;Rs. 1,000;50⏎line;Rs.5;30",
        "blackout;1000 Kč;50⏎line;5 CZK;30",
        "Pattern,Balls,Win⏎blackout,50,1000⏎line,30,5",
        "Pattern,Numbers called,Jackpot⏎blackout,50,1000⏎line,30,5",
        "maxCalls,prizeAmount,patternName⏎50,1000,blackout⏎30,5,line",
        "Win big prizes⏎blackout\t1000\t50⏎line\t5\t30⏎Win big prizes",
        "Pattern prizes, by calls⏎blackout;1000;50⏎line;5;30",
        "Regular bingo,blackout,1000,50⏎Low,line,5,30",
        "name,type,amount,calls⏎Double bingo,blackout,1000,50⏎Low,line,5,30",
        "0,1,2⏎blackout,1000,50⏎line,5,30",
        "# pattern balls prize⏎blackout,50,1000⏎line,30,5",
        "blackout,1000,50⏎#X,3,30⏎// X,3,30⏎line,5,30",
        "blackout: $1000 50⏎line ..... $5 30",
        "Pattern,Balls,Coins⏎blackout,50,1000⏎line,30,5",
        "Pattern,Balls,Points⏎blackout,50,1000⏎line,30,5",
        "Pattern Balls Coins⏎blackout 50 1000⏎line 30 5",
        "win,amount,calls⏎blackout,1000,50th⏎line,5,by the 30th call",
        "win,amount,calls⏎blackout,1000,1-50⏎line,5,1 to 30",
        "blackout,1000,50th⏎line,5,30th",
        "blackout,1000,1–50⏎line,5,1-30",
        "Blackout - £1000 - 50 calls⏎Line – £5 (within 30 calls)",
        "• blackout,1000,50⏎- line,5,30",
        "win,amount,calls,notes⏎blackout,1000,50,last won by ball 47⏎line,5,30,$1 a card",
        "win,amount,calls⏎# Line prizes are paid at 9⏎blackout,1000,50⏎line,5,30",
        "Cash prizes⏎Pattern,Pattern type,Cash,Jackpot,Balls⏎blackout,a,1000,yes,50⏎line,b,5,no,30",
    ],
)
def test_the_meaning_is_plain(text):
    assert read(text) == TWO


TITLES = [
    "Prizes 2026",
    "Friday, late session",
    "Blackout night",
    "Friday 25 12 2026",
    "75-ball bingo, game 3",
    "Lucky 7 Bingo Hall",
    "Page 1 of 2",
    "Printed 2026-05-01 10:30",
    "Prices as of May 1, 2026",
    "Prize amounts",
    "Patterns and prizes",
    "Regular Bingo 2026",
    "Double bingo game 2",
    "Friday 13",
    "Eyes down 7.30",
    "Licence no. 123456",
    "Tel 01234 567890",
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("mark", ["; ", ",", "\t", " ", "   "])
@pytest.mark.parametrize("header", ["", "win,amount,calls⏎"])
def test_a_title_or_a_footer(title, mark, header):
    table = f"{header}blackout,1000,50⏎line,5,30".replace(",", mark)
    prizes, named = read_and_named(f"{title}⏎{table}⏎{title}")
    assert prizes == TWO
    if re.search(r"\d|Blackout", title):
        assert named == ["line 1", "line 5" if header else "line 4"]
    else:
        assert named == []


TABLE = "win,amount,calls⏎blackout,1000,50⏎line,5,30"


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (f"$1 Bingo⏎Machine 4021⏎Stake,1⏎{TABLE}", ["line 1", "line 2", "line 3"]),
        (f"X,7,20⏎{TABLE}", ["line 1"]),
        (f"{TABLE}⏎Cards cost $1 each⏎Total,1005⏎Good luck", ["line 4"]),
        (f"{TABLE}⏎X;9;9⏎Full house: hamper⏎one thousand more", ["line 4", "line 5", "line 6"]),
        ("win,amount,calls⏎blackout,1000,50⏎Corners round⏎line,5,30", ["line 3"]),
        ("win,amount,calls⏎blackout,1000,50⏎Corners round,,⏎line,5,30", ["line 3"]),
        ("blackout 1000 50⏎Corners round⏎line 5 30⏎Jackpot 5k", ["line 2", "line 4"]),
        ("Tel: 01234 567890⏎blackout: 1000 50⏎line: 5 30⏎Note: no smoking", ["line 1", "line 4"]),
        ("blackout, 1000, 50⏎line, 5, 30⏎Good luck, all", []),
        ("win, amount, calls⏎blackout, 1000, 50⏎Lucky dip, hamper, any⏎line, 5, 30", ["line 3"]),
        ("win,amount,Min calls,calls⏎blackout,1000,,50⏎line,5,4,30", ["column 3"]),
        ("name,win,amount,calls⏎#jackpot,X,9,9⏎#1,blackout,1000,50⏎,line,5,30", ["line 2"]),
        (f"# X,9,9⏎{TABLE}⏎# X,9,9⏎// X,9", ["line 5", "line 6"]),
        ("#jackpot,X,9,9⏎a,blackout,1000,50⏎b,line,5,30", ["line 1"]),
        (",win,amount,calls⏎7,blackout,1000,50⏎4,line,5,30", ["column 1"]),
        ("Regular Bingo,,⏎blackout,1000,50⏎Inside square,,⏎line,5,30", ["line 1", "line 3"]),
        ("Double bingo: Friday⏎blackout: 1000 50⏎line: 5 30", ["line 1"]),
        ("Block of 9, Friday night⏎blackout,1000,50⏎line,5,30", ["line 1"]),
        (",0,1,2⏎0,blackout,1000,50⏎1,line,5,30", ["column 1"]),
        ("1,blackout,1000,50⏎2,line,5,30", ["column 1"]),
        ("1.;blackout;1000 €;50⏎2.;line;5 €;30", ["column 1"]),
        (
            "Hall 7⏎win,amount,calls,cost,EV,odds⏎blackout,1000,50,$1,$0.20,9⏎line,5,30,$1,$0.70,7",
            ["line 1", "column 4", "column 5"],
        ),
        ("Pattern,Min calls,Max calls,Prize⏎blackout,24,50,1000⏎line,4,30,5", ["column 2"]),
        ("Prize,Pattern,Balls,Points⏎1000,blackout,50,7⏎5,line,30,2", ["column 4"]),
        ("win,amount,calls,units,or⏎blackout,1000,50,3,X⏎line,5,30,2,", ["column 4", "column 5"]),
        ("win amount calls cost⏎blackout 1000 50 $1⏎line 5 30 $1", ["column 4"]),
    ],
)
def test_one_warning_names_what_is_left_out(text, named):
    assert read_and_named(text) == (TWO, named)


@pytest.mark.parametrize(
    "text",
    [
        "win,amount,cost⏎line,10,$1⏎corners,25,$1",
        "win,amount,position⏎line,10,1st⏎corners,25,2nd",
        "win,amount,notes⏎line,10,within 30 calls⏎corners,25,",
    ],
)
def test_a_column_that_is_left_out_where_no_calls_are_given(text):
    assert read_and_named(text) == (NO_CALLS, ["column 3"])


@pytest.mark.parametrize("win", ["Regular bingo", "double bingo", "Block of 9", "inside square"])
@pytest.mark.parametrize("mark", [",", ";", "\t", " | ", "  ", " ", ": ", " - "])
@pytest.mark.parametrize("header", ["", "name{}amount⏎"])
def test_a_win_that_could_be_a_title(win, mark, header):
    text = f"{header.format(mark)}{win}{mark}5"
    assert read(text) == [(str(Pattern(win)), 5, None)]


def test_cents_share_the_one_warning():
    assert read_and_named("Hall 7⏎line,10¢⏎corners,25¢") == (NO_CALLS, ["line 1"])


@pytest.mark.parametrize("row", ["X...X", "X . . . X", "#...#", "10001"])
@pytest.mark.parametrize("header", ["", "win,amount⏎"])
def test_a_picture_on_the_lines_of_one_cell(row, header):
    assert read(f'{header}"{"⏎".join([row] * 5)}",5') == [("/".join(["X...X"] * 5), 5, None)]


@pytest.mark.parametrize("start", [b"PK\x03\x04\x14\0", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])
def test_a_workbook(start):
    decoded = [start.decode(encoding, "replace") for encoding in ("cp1252", "utf-8")]
    for workbook in (start, *decoded):
        with pytest.raises(InputError, match=r"save .* as CSV"):
            Prize.several(workbook)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Line - £10⏎Corners - £25", NO_CALLS),
        ("1 Line - 10⏎2 Lines — 20", [("line", 10, None), ("2 lines", 20, None)]),
        ("• Line: $10⏎•Corners:$25", NO_CALLS),
        ("- Line: $10⏎* Corners-$25", NO_CALLS),
        ("1st,line,10⏎2nd,corners,25", NO_CALLS),
        ("line,10,last won by ball 47⏎corners,25,50 ball special", NO_CALLS),
        ("win,amount,notes⏎line,10,last won by ball 47⏎corners,25,", NO_CALLS),
        ("Name Value id⏎line 10 17⏎corners 25 42", NO_CALLS),
        ("line = 10⏎corners: 25", NO_CALLS),
        ("win,amount,calls⏎line,10,any⏎corners,25,no limit", NO_CALLS),
        ("# prize patterns⏎line,10⏎corners,25", NO_CALLS),
        ("#o#/ooo/#o#,5", [("X.X/.../X.X", 5, None)]),
        ("3-way,line,10⏎Late,corners,25", NO_CALLS),
        ("$10 special,line,10⏎Ballroom 2,corners,25", NO_CALLS),
        ('line,"₹1,00,000"', [("line", 10**5, None)]),
        (
            "name win pays⏎Top 2 lines 9⏎Low 4 corners 5",
            [("2 lines", 9, None), ("corners", 5, None)],
        ),
        ("line,10,-⏎corners,25,", NO_CALLS),
        ("line,50¢⏎X,$1", [("line", Fraction(1, 2), None), ("X", 1, None)]),
        ("line,50p⏎X,£1", [("line", Fraction(1, 2), None), ("X", 1, None)]),
        ("line,2€50", [("line", Fraction(5, 2), None)]),
        ("line,5/2", [("line", Fraction(5, 2), None)]),
        ('line,"10,000"⏎X,"1,000,000"', [("line", 10**4, None), ("X", 10**6, None)]),
        ("line;10.000⏎X;1.000.000", [("line", 10**4, None), ("X", 10**6, None)]),
        (
            "X 100 32⏎2 lines 10 1⏎any 5 1 10",
            [("X", 100, 32), ("2 lines", 10, 1), ("5 cells", 1, 10)],
        ),
        ("corners, 12, 50 €", [("corners", 50, 12)]),
        ("line,30,5 €⏎X,40,25 €", [("line", 5, 30), ("X", 25, 40)]),
        ("line,€5,30", [("line", 5, 30)]),
        ("#.#/.../#.#,5", [("X.X/.../X.X", 5, None)]),
        ("win,amount⏎101/000/101,5", [("X.X/.../X.X", 5, None)]),
    ],
)
def test_amounts_and_calls(text, expected):
    assert read(text) == [(str(Pattern(win)), *rest) for win, *rest in expected]


def test_amounts_that_are_all_in_cents_stay_so():
    with pytest.warns(UserWarning, match="stake"):
        assert read("line,10¢⏎corners,25¢") == NO_CALLS


@pytest.mark.parametrize(
    "text",
    [
        "balls,pays⏎35,100⏎40,10",
        "Hall⏎pays balls⏎100 35⏎10 40⏎Total 110",
        "35;$100⏎40;$10",
        "win,amount,calls⏎,100,35⏎X,10,40",
        "name,calls,amount⏎Top,35,100⏎Low,40,10",
        "name,calls,amount⏎Regular bingo,35,100⏎Double bingo,40,10",
    ],
)
def test_one_win_serves_rows_that_name_none(text):
    assert read(text, "X") == [("X", 100, 35), ("X", 10, 40)]


@pytest.mark.parametrize("footer", ["Game 2", "May 1, 2026", "Tel: 01234 567890"])
@pytest.mark.parametrize("table", ["calls pays⏎35 100", "name calls pays⏎Top 35 100"])
def test_one_win_makes_no_prize_of_a_footer(table, footer):
    assert read_and_named(f"{table}⏎{footer}", "X") == ([("X", 100, 35)], ["line 3"])


def test_a_row_keeps_its_own_win():
    picture = shape("XX", anywhere=True)
    prizes = Prize.several("game,balls,pays\nline,35,100\n,40,10", win=picture)
    assert prizes == [Prize("line", 100, within=35), Prize(picture, 10, within=40)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Line: $5⏎Corners: TBA⏎Blackout: $100", "line 2: .*TBA"),
        ("Line: $5⏎Blackout: $100⏎Full house: hamper", "line 3: .*hamper"),
        ("Line: $5⏎Double bingo: TBA", "line 2: .*TBA"),
        ("Line: $5⏎Blackout: late session", "line 2: .*put # before it"),
        ("Line - £5⏎Corners - TBA", "line 2: .*TBA"),
        ("Line: $5⏎Full hous: $100", "line 2"),
        ("line 5 30⏎lnie 9 40", "line 2"),
        ("line, 5⏎Full hous, 100", "line 2: .*pattern"),
        ("win,amount⏎line,5⏎corners,", "line 3: .*no amount"),
        ("win,amount,calls⏎line,5,41-50", "line 2: .*not a count"),
        ("win,amount,deadline⏎line,5,30th", "line 1: .*'deadline'"),
        ("Pattern,Prize,Payout⏎blackout,900,1000", "line 1: two columns"),
        ("win;calls;amount⏎corners,30,25⏎line,30,2", "line 1: .*one separator"),
        ("win calls Betrag⏎line,30,2", "line 1: .*one separator"),
        ("blackout,to come⏎line,2", "line 1: .*not a prize"),
        ("Muster;Kugeln;Betrag⏎line;30;2", "line 1: .*known header"),
        ('win,amount,name⏎blackout,1000,"Big⏎line,2,Low', "line 2: .*quote"),
        ('win,amount,name⏎blackout,1000,"Big⏎line,2,Low"⏎X,5,Mid', "line 2: .*quote"),
        ('"Big,blackout,1000⏎Low,line,2', "line 1: .*quote"),
        ("win,amount,calls⏎line,2,30⏎win,calls,amount⏎X,30,5", "line 3: .*header"),
        ("line,2,30⏎Total blackout,1000,50", "line 2: .*pattern"),
        ("win notes amount calls⏎line 5 30", "line 2: .*under .notes"),
        ("win  notes  amount  calls⏎line      5      30", "line 2: .*under .notes"),
        ("win amount name⏎line 5 Early bird", "line 2: .*do not match"),
        ("win amount last won calls⏎line 5 2026-01-05 30", "line 2: .*under 'last'"),
        ("dubble line 5 30", "line 1: .*not clear"),
        ("1 blackout 1000⏎2 line 5", "line 2: .*numbered"),
        ("name win pays⏎Game 1 line 5⏎Game 2 line 9", "line 3: .*numbered"),
        ("name win amount calls⏎Lucky 7 line 100 30", "line 2: in '7 line', 7 may .*end a name"),
        ("name win amount⏎Lucky seven line 100", "line 2: .*end a name"),
        ("1 line $10⏎2 corners $25", "line 2: .*numbered"),
        ("3 line $10⏎4 X $25", "line 1: .*numbered"),
        ("line,$5 each,30", "line 1: .*not clear what '.5 each'"),
        ("blackout,R1000,50⏎line,R5,30", "line 1: .*not clear what 'R1000'"),
        ("blackout,Rupees 1000,50", "line 1: .*not clear"),
        ("1000 Lei,blackout,50", "line 1: .*not clear"),
        ("blackout,$1000,under 51", "line 1: .*not clear"),
        ("Amounts in thousands⏎line,5", "line 1: .*scales"),
        ("line,$5-10", "line 1: .*range"),
        ("win,calls,amount,notes⏎X,50,$1,500 guaranteed", r"line 2: \$1,500"),
        ("corners,R$ 12,50⏎line,R$ 2,50", "line 1: R. 12,50"),
        ("blackout, $1,000, 50⏎line, $5, 30", "line 1: .*quote a number"),
        ("1,line,$10⏎3,corners,$25", "line 1: .*numbered"),
        ("41,line,$10⏎42,corners,$25", "line 1: .*numbered"),
        ("line,10,1⏎corners,25,2", "line 1: .*numbered"),
        ("Prize,Pattern,Balls,Betrag⏎1,blackout,50,1000", "line 1: .*'Betrag'"),
        ("win,amount,deadline⏎blackout,1000,50 calls", "line 1: .*'deadline'.*line 2"),
        ("win,,amount⏎blackout,50,1000", "line 1: .*'50'"),
        ("blackout,1000,before the 50th ball⏎line,5,first 30 balls", "line 1: .*not clear"),
        ("win,calls,amount,notes⏎blackout,50,$1,500⏎line,30,$5,weekly", r"line 2: \$1,500"),
        ("win,amount,name⏎line,2,50", "line 2: 2,50"),
        ("win,amount,calls⏎blackout,1,500⏎line,5,30", "line 2: 1,500"),
        ("win,amount,calls⏎line,5,30⏎X,2,50,", "line 3: 2,50"),
        ("corners,12,50 €⏎line,2,50 €", "line 1: 12,50 €"),
        ("corners,€12,50⏎line,€2,50", "line 1: €12,50"),
        ("win,amount,calls,notes⏎line,2,50,30⏎X,5,30,weekly", "line 2: 2,50"),
        ("blackout 1 000", "line 1: 1 000 looks"),
        ("line 5 30⏎blackout 1 500", "line 2: 1 500 looks"),
        ("line,$100/50", "line 1: .*could be two"),
        ("line,100/50", "line 1: .*could be two"),
        ("line,5,60/30", "line 1: .*not a count"),
        ("line,50¢⏎X,1", "line 2: .*no currency"),
        ("line,$5⏎X,€1", "line 2: .*one currency"),
        ("win,amount,currency⏎line,5,USD⏎X,1,EUR", "line 3: .*one currency"),
        ("win,amount ($000)⏎line,5", "line 1: .*scales"),
        ("line;10,000", "line 1: .*write 10000 or 10$"),
        ("balls,pays⏎35,100", "line 1: .*win=..."),
        ("35,100⏎40,10", "line 1: .*win=..."),
    ],
)
def test_the_reader_stops_and_names_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("35,100⏎40,10", "line 1: .*not clear"),
        ("lnie,100⏎40,10", "line 1"),
        ("balls,pays⏎35,100⏎40,10⏎,110", "line 4: .*Total"),
        ("win,pays⏎lnie,100", "line 2: .*lnie"),
    ],
)
def test_one_win_excuses_no_doubt(text, message):
    with pytest.raises(InputError, match=message):
        read(text, "X")


def test_only_text_is_read():
    with pytest.raises(InputError, match="text of a file"):
        Prize.several(b"line,5")


ROWS = st.tuples(
    st.sampled_from(["X", "line", "2 lines", "four corners", "any 5", "row or column"]),
    st.integers(0, 10**7).map(lambda cents: Fraction(cents, 100)),
    st.integers(5, 90),
    st.sampled_from(["Top", "Game 2", 'The "big" one', "Late, last; least", "Früh"]),
)


@settings(max_examples=60, deadline=None)
@given(
    st.lists(ROWS, min_size=1, max_size=4),
    st.permutations(range(4)),
    st.sampled_from(",;\t"),
    st.sampled_from([("{:.2f}", ".,"), ("${:,.2f}", ".,"), ("{:,.2f} €", ",.")]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_spreadsheet_saves_reads_back(rows, order, mark, money, quoting):
    form, marks = money
    table = [("Pattern", "Payout", "Balls", "Name")]
    for win, amount, calls, name in rows:
        typed = form.format(float(amount)).translate(str.maketrans(".,", marks))
        table.append((win, typed, calls, name))
    file = io.StringIO()
    writer = csv.writer(file, delimiter=mark, quoting=quoting)
    writer.writerows([row[i] for i in order] for row in table)
    expected = [Prize(win, amount, within=calls, name=name) for win, amount, calls, name in rows]
    assert Prize.several(file.getvalue()) == expected
