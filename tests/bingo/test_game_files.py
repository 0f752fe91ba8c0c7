"""A file of prizes with a column of games. ⏎ is a line end."""

import warnings

import pytest

from bingoprob import InputError, Prize

LINE = [Prize("line", 50)]
JACKPOT = [Prize("blackout", 1000, within=52), Prize("blackout", 150)]
SHEET = 'Game,Pattern,Prize,Balls⏎1,line,$50,⏎2,line,$50,⏎,blackout,"$1,000",52⏎,blackout,$150,'


def read(text):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return list(Prize.games(text.replace("⏎", "\n")).items())


@pytest.mark.parametrize(
    "heading", ["Game", "GAME", "Game no.", "Game #", "Game#", "game_id", "Round", "Game name"]
)
def test_the_headings_of_games(heading):
    assert read(SHEET.replace("Game", heading)) == [("1", LINE), ("2", LINE + JACKPOT)]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffGame;Pattern;Prize;Balls\r⏎1;line;50 €;\r⏎2;blackout;1000 €;52\r⏎;blackout;150 €;",
        "Game\tPattern\tPrize\tBalls⏎1\tline\t50⏎2\tblackout\t1000\t52⏎\tblackout\t150",
        "| Game | Win | Pays | Calls |⏎|-|-|-|-|⏎| 1 | line | 50 | |⏎| 2 | blackout | 1000 | 52 |⏎"
        "| | blackout | 150 | |",
        "Game  Pattern   Prize  Balls⏎1     line      50⏎2     blackout  1000   52⏎"
        "      blackout  150",
        "game win amount calls⏎1 line 50⏎2 blackout 1000 52⏎- blackout 150",
        "win,amount,calls,game⏎line,50,,1⏎blackout,1000,52,2⏎blackout,150,,2",
        "Friday⏎game,win,amount,calls⏎1,line,50,⏎Game 1 total,,50,⏎Interval,,,⏎2,blackout,1000,52⏎"
        ",,,⏎ditto,blackout,150,⏎,Subtotal,1150,⏎Total,,1200,",
        "game,win,amount,calls⏎1,,,⏎,line,50,⏎2⏎,blackout,1000,52⏎,blackout,150,",
        "Game,Game #,Win,Pays,Calls⏎Red,1,line,50,⏎Red,2,blackout,1000,52⏎,,blackout,150,",
        "No.,Game,Prize,Balls⏎1,line,50,⏎2,blackout,1000,52⏎,blackout,150,",
        "Round,Game,Prize,Balls⏎1,line,50,⏎2,blackout,1000,52⏎,blackout,150,",
    ],
)
def test_sheets_as_they_are_written(text):
    assert read(text) == [("1", LINE), ("2", JACKPOT)]


@pytest.mark.parametrize(
    "name", ["Early bird", "01", "1.0", "#1", "3a", "Coverall", "Regular bingo", "Total", "<b>$5"]
)
@pytest.mark.parametrize("wins", ["Pattern", "Type"])
def test_a_name_stays_as_it_is_typed(name, wins):
    text = f"Game,{wins},Prize,Balls⏎Z9,line,50,⏎{name},blackout,1000,52⏎,blackout,150,"
    assert read(text) == [("Z9", LINE), (name, JACKPOT)]


def test_a_name_above_its_prizes_starts_a_game():
    text = "game,win,amount,calls⏎A,line,50,⏎Late,,,⏎,blackout,1000,52⏎,blackout,150,"
    assert read(text) == [("A", LINE), ("Late", JACKPOT)]


def test_names_of_prizes_beside_the_games():
    assert read("Game,Name,Pattern,Prize⏎1,Early bird,line,50") == [
        ("1", [Prize("line", 50, name="Early bird")])
    ]


def test_wins_may_name_the_games():
    text = "Game,Prize,Balls⏎Line,50,⏎Coverall,1000,52⏎Coverall,150,"
    assert read(text) == [("Line", LINE), ("Coverall", JACKPOT)]


@pytest.mark.parametrize(
    ("rows", "prizes", "message"),
    [
        ("A,line,50\nB,X,5\nA,corners,9", [*LINE, Prize("corners", 9)], "line 4.*'A' comes again"),
        ("A,line,50\nA,Line,50", LINE * 2, "line 3.*'A' repeats a win"),
        ("A,line,50c", LINE, "in cents, so give any other money"),
    ],
)
def test_doubts_are_named(rows, prizes, message):
    with pytest.warns(UserWarning, match=message):
        assert Prize.games(f"game,win,amount\n{rows}")["A"] == prizes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("game,win,amount⏎,line,50⏎2,X,5", "line 2: the first prize has no game"),
        ("win,amount⏎line,50", 'line 1: the header has no column "game"'),
        ("1,line,$50⏎2,X,$5", "need a header"),
        ("1,line,50⏎2,X,5", "header"),
        ("round,game,win,amount⏎1,1,line,50", "two columns give the game"),
        ("game,amount⏎1,50⏎2,60", 'no column "win".*known one$'),
        ("game,win,amount⏎1,line,50⏎2,lnie,5", "line 3.*lnie"),
        ("game,win,amount⏎1,line,50⏎2,,5", "line 3.*no win"),
        ("game,win,amount", "no prizes"),
    ],
)
def test_sheets_that_stop_the_reader(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("heading", ["Game", "Round"])
def test_a_pay_table_of_several_games_is_read_with_a_warning(heading):
    with pytest.warns(UserWarning, match=f"'{heading}' names 2 games.*Prize.games and Game.night"):
        prizes = Prize.several(SHEET.replace("Game", heading).replace("⏎", "\n"))
    assert prizes == LINE * 2 + JACKPOT


@pytest.mark.filterwarnings("error")
def test_a_pay_table_of_one_game_has_no_warning():
    assert Prize.several("game,win,pays,calls\n7,blackout,1000,52\n,blackout,150,") == JACKPOT
