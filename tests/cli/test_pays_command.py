"""`bingoprob pays`, and the files that it reads."""

import pytest

from bingoprob import BINGO75, InputError, Prize
from bingoprob.cli import main

PRIZES = [Prize("blackout", 1000, within=50), Prize("2 lines", "2.5", within=30)]


@pytest.mark.parametrize(
    "text",
    [
        "win,amount,calls\nblackout,1000,50\n2 lines,2.5,30\n",
        "blackout,1000,50\r2 lines,2.5,30",
        "50;blackout;1000 €\n30;2 lines;2,50 €",
        "sep=;\nFriday, late;;\n\nBalls;Prize (€);Pattern\n50;1.000;Blackout\n"
        ";;\n30;2,5;2 lines\n;1002,5;Total",
        'Pattern,Pays,Within,Notes\ncoverall,"$1,000",50,big\n'
        "2 lines,$2.50,30\nPrinted by the hall",
        "prize\tcalls\tamount\nblackout\t50\t1 000,-\n2 lines\t30\t2,50",
        "| win | pays | calls |\n|---|---|---|\n| blackout | 1,000.00 | 50 |\n"
        "| 2 lines | 2.5 | 30 |",
        "win       amount  calls\nblackout    1000     50\n2 lines      2.5     30",
    ],
)
def test_files_as_they_are_saved(text):
    assert Prize.several(text) == PRIZES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("win;amount\nline;2\nX;1.000", "line 3.*ambiguous"),
        ('win,amount\nX,"1,000"', "line 2.*ambiguous"),
        ("win,amount\nX,1,000", "line 2.*more cells"),
        ("line,2\nX,1,000", "line 2.*more cells"),
        ("lnie,2,30\nX,5,30", "line 1.*not a prize"),
        ("win,amount\nline,2\nlnie,3", "line 3.*lnie"),
        ("win,amount\nline,2\ntop line or X,", "line 3.*no amount"),
        ("win,amount\nline,50%", "line 2.*percentage"),
        ("win,amount,cutoff\nline,2,30", "line 1.*cutoff"),
        ("win,amount,pays\nline,2,30", "two columns"),
        ("win,calls\nline,30", "no column"),
        ("30,line,2", "not clear"),
        ("X,1,000", "line 1.*one number"),
        ("hello", "no prizes"),
    ],
)
def test_doubtful_files_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        Prize.several(text)


def test_the_command(tmp_path, capsys):
    path = tmp_path / "pays.csv"
    path.write_text("name,win,amount,calls\nTop,corners,5,20\n,line,1,\n", encoding="utf-8")
    assert main(["pays", str(path), "--calls", "30", "--stake", "0.5", "--pay", "all"]) == 0
    prizes = [Prize("corners", 5, within=20, name="Top"), Prize("line", 1)]
    table = BINGO75.pay_table(prizes, calls=30, stake="1/2", pay="all").table()
    assert capsys.readouterr().out == f"{table}\n"
    assert main(["pays", str(path)]) != 0
    assert "--calls" in capsys.readouterr().err


def test_one_win_for_a_file_that_names_none(tmp_path, capsys):
    path = tmp_path / "pays.csv"
    path.write_text("balls,pays\n35,100\n40,10", encoding="utf-8")
    assert main(["pays", str(path), "--win", "X"]) == 0
    table = BINGO75.pay_table([Prize("X", 100, within=35), Prize("X", 10, within=40)]).table()
    assert capsys.readouterr() == (f"{table}\n", "")
    assert main(["pays", str(path)]) == 2
    assert "--win" in capsys.readouterr().err


def test_calls_that_serve_no_prize_give_a_warning(tmp_path, capsys):
    path = tmp_path / "pays.csv"
    path.write_text("line,2,50", encoding="utf-8")
    assert main(["pays", str(path), "--calls", "30"]) == 0
    assert "--calls is not used" in capsys.readouterr().err


def test_what_is_left_out_is_named_on_stderr(tmp_path, capsys):
    path = tmp_path / "pays.csv"
    path.write_text("$1 Bingo\nwin,amount,calls,cost\nline,2,30,$1", encoding="utf-8")
    assert main(["pays", str(path)]) == 0
    assert capsys.readouterr() == (
        f"{BINGO75.pay_table([Prize('line', 2, within=30)]).table()}\n",
        "bingoprob: warning: left out of the prizes: line 1 ('$1 Bingo'), column 4 ('cost')\n",
    )


@pytest.mark.parametrize("flags", [[], ["--encoding", "utf-8"]])
def test_a_workbook_must_be_saved_as_csv(tmp_path, capsys, flags):
    path = tmp_path / "pays.xlsx"
    path.write_bytes(b"PK\x03\x04\x14\x00\xff")
    assert main(["pays", str(path), *flags]) == 2
    assert "as CSV" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [["--calls", "75"], []])
def test_a_programme_is_sent_to_the_night_command(tmp_path, capsys, flags):
    path = tmp_path / "night.csv"
    path.write_text("Game,Pattern,Prize\n1,line,$50\n2,line,$50\n,blackout,$150", encoding="utf-8")
    main(["pays", str(path), *flags])
    assert "use the night command" in capsys.readouterr().err
