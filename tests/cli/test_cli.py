"""The command. Its ordinary output is shown, and so tested, in the docs."""

import errno
import io
import json
import os
import shlex
import subprocess
import sys
import warnings

import pytest
import sympy

import bingoprob as bp
from bingoprob.cli import collecting, main, output
from bingoprob.cli.parser import flag
from bingoprob.errors import Mend

CARD = (
    "Card 1\nB,I,N,G,O\n1,16,31,46,61\n2,17,32,47,62\n3,18,,48,63\n4,19,34,49,64\n5,20,35,50,65\n"
)
PITY = bp.Pity(3, 2, "asap")
SAME = {
    "calls --game 90 --win '2 rows' --cards 100": lambda: bp.BINGO90.calls("2 rows", 100),
    "calls --no-lettered --free none --cards 3": lambda: bp.Game(5, 5, 75).calls(cards=3),
    "calls --game 3x3 --replace --pity 2 --marked X../.../... --points 1": lambda: (
        bp.Game(3, 3, replace=True, pity=bp.Pity(2)).given(marked=[(0, 0)], points=1).calls()
    ),
    "winners --game 30 --cards 9 --called 1,2": lambda: bp.BINGO30.given([1, 2]).winners("line", 9),
    "winners --game 30 --cards 9 --within 5": lambda: bp.BINGO30.winners("line", 9, within=5),
    "winners --game 30 --cards 9 --on 5": lambda: bp.BINGO30.winners("line", 9, on=5),
    "share --game 30 --cards 9 --mine 2": lambda: bp.BINGO30.share("line", 2, 9),
    "collect 6 --capped 20 --times 3": lambda: bp.Collection(6).draws().capped(20).times(3),
    "near-misses --game 30 --cards 9": lambda: bp.BINGO30.near_misses("line", 9),
    "away --calls 30 --win corners": lambda: bp.BINGO75.away("corners", 30),
    "completed --game 4x4 --calls 9": lambda: bp.Game(4, 4).completed("line", 9),
    "hits --calls 9 --called B 7 I-20": lambda: bp.BINGO75.given("7 20").hits(9),
    "collect 6 --pack 2 --pity 3 --earn 2 --spend asap --need 5 --owned 1": lambda: (
        bp.Collection(6, pack=2, pity=PITY).given(1).draws(5)
    ),
    "collect --weights 1x2,3 --copies 2 --blank 10% --owned-indices 0 --distinct 6": lambda: (
        bp.Collection(weights=[1, 1, 3], copies=2, blank=0.1).given([0]).distinct(6)
    ),
    "collect --weights 0,5 1,5 --max-of 2 --plus 3": lambda: (
        bp.Collection(weights=[1, 3]).draws().max_of(2).plus(3)
    ),
    "banner '0,6 %' --hard 9 --featured 1/2 --guarantee --since 2 --items 2": lambda: (
        bp.Banner(0.006, hard=9, featured=0.5, guarantee=True).given(2).pulls(2)
    ),
    "banner --preset genshin-character --misses 2 --since 70": lambda: (
        bp.Banner.preset("genshin character").given(70, misses=2).pulls()
    ),
    "banner --schedule 3%x9 1 --featured 1/2 1 --spark 25 --ceiling 9 --pulled 3": lambda: (
        bp.Banner(schedule=[0.03] * 9 + [1], featured=[0.5, 1], spark=25, ceiling=9)
        .given(pulled=3)
        .pulls()
    ),
    "banner --featured '1 in 2' 10%": lambda: bp.Banner(0.1, featured=0.5).pulls(),
    "banner '1 in 20' '3 / 50'": lambda: bp.Banner([0.05, 0.06]).pulls(),
    "banner 10%x2 50% --pulls 7": lambda: bp.Banner([0.1, 0.1, 0.5]).items(7),
}


def run(command, capsys):
    status = main(shlex.split(command))
    return status, *capsys.readouterr()


@pytest.mark.parametrize("command", SAME)
def test_the_command_gives_the_library_s_answer(command, capsys):
    dist = SAME[command]()
    assert run(f"{command} --format csv --digits 9", capsys)[1] == bp.table(dist, digits=9).to_csv()
    ending = f"mean {dist.mean()}, median {dist.median()}, mode {dist.mode()}\n"
    assert run(f"{command} --exact --at 3", capsys)[1].endswith(ending)


@pytest.mark.parametrize(
    ("command", "ask"),
    [
        ("hall --cards 1 5 --digits 3", lambda game: game.hall("line", [1, 5], digits=3)),
        (
            "race --win row --win X --cards 2 --exact",
            lambda game: game.race_table("row", "X", 2, exact=True),
        ),
        ("counts --win row --win X", lambda game: game.counts_table(["row", "X"])),
    ],
)
def test_the_command_prints_the_game_s_tables(command, ask, capsys):
    assert run(f"{command} --game 30 --format json", capsys)[1] == ask(bp.BINGO30).to_json()


def test_a_false_mend_is_a_no_flag():
    assert flag(Mend("use {}", "lettered", False)) == "--no-lettered"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_card_files(encoding, tmp_path, capsys):
    (tmp_path / "card.csv").write_text(CARD.replace("Card", "Carte n°"), encoding)
    (tmp_path / "calls.txt").write_text("B1\nI16\n", encoding)
    command = f"calls --card {tmp_path}/card.csv --called @{tmp_path}/calls.txt --format csv"
    expected = bp.BINGO75.given(called=[1, 16]).calls(cards=[bp.Card(CARD)])
    assert run(command, capsys) == (0, bp.table(expected).to_csv(), "")


@pytest.mark.parametrize(
    "command", ["calls", "hall --game 30 --cards 1..9 --win row --win line --fit"]
)
def test_plots(command, tmp_path, capsys):
    assert run(f"{command} --plot {tmp_path}/figure.png", capsys)[0] == 0
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "required"),
        ("colect 3", "did you mean 'collect'"),
        ("calls --wim line", "--wim"),
        ("calls --win lnie", "did you mean 'line'"),
        ("calls --game 76", "unknown game"),
        ("calls --cards 0", "at least 1"),
        ("calls --cards 1,000", "ambiguous"),
        ("calls --cards 10,100", "ambiguous"),
        ("calls --cards '1 200'", "ambiguous"),
        ("calls --cards 1..1000000", "smaller job"),
        ("calls --points 3", "add --pity COST"),
        ("calls --marked X..../...../...../...../.....", "add --out"),
        ("collect --weights 1 2 3 --owned 1", "as in --owned-indices 0 2"),
        ("calls --show pfm --formula cdf", "unknown measure"),
        ("calls --out 3", "add --marked"),
        ("calls --at 9..3", "backwards"),
        ("calls --format pdf", "unknown format"),
        ("calls --card missing.txt", "cannot read"),
        ("calls --plot missing/figure.png", "cannot write"),
        ("calls --log", "needs --plot"),
        ("collect 3 --formula cdf --format csv", "use text or json"),
        ("calls --game 20x20", "smaller job"),
        ("calls --game 14x14", "--effort"),
        ("calls --game 90 --cards 1e9 --exact", "--digits 15"),
        ("race --win row", "exactly 2"),
        ("collect", "or give --weights\n"),
        ("collect 5 --earn 2", "needs --pity"),
        ("collect 5 --need 2 --distinct 3", "not both"),
        ("banner", "a rate or a schedule"),
        ("banner --preset arknights --hard 9", "its own rules"),
        ("banner --featured 1/2 1/2 1 2%", "before --featured"),
        ("banner 1.5", "from 0 to 1"),
        ("banner 1% --items 2 --pulls 3", "not both"),
    ],
)
def test_bad_input_is_one_line(command, cause, capsys):
    status, out, err = run(command, capsys)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "bingoprob", "collect", "36", "--exact"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("at", ["-1..1", "-1,0,1", "-1 0..1", "-1-1"])
def test_a_value_may_start_with_a_minus(at, capsys):
    command = f"banner 1/2 --plus -2e0 --at {at} --show pmf --exact --format csv --caption -x"
    rows = run(command, capsys)[1].splitlines()
    assert rows[:5] == ["n,pmf", "-1,1/2", "0,1/4", "1,1/8", "# -x"]


def test_help_and_the_version_are_answers(capsys):
    assert run("--version", capsys) == (0, f"bingoprob {bp.__version__}\n", "")
    assert run("collect -h", capsys)[1].startswith("usage: bingoprob collect")


def test_a_plot_on_a_log_scale(monkeypatch, capsys):
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    monkeypatch.setattr(output, "save_figure", lambda _, draw: draw(ax))
    assert (run("collect 6 --plot f.png --log", capsys)[0], ax.get_yscale()) == (0, "log")


def test_a_formula_in_each_format(capsys):
    def written(form):
        command = f"calls --game 2x2 --win row --win blackout --formula pgf --format {form}"
        return run(command, capsys)[1]

    document = json.loads(written("json"))
    row, blackout = document["formulas"]
    assert (document["kind"], document["variable"], row["label"]) == ("pgf", "z", "row")
    assert sympy.sympify(row["text"]).expand() == sympy.sympify("z**2/3 + 2*z**3/3")
    assert (blackout["text"], blackout["latex"]) == ("z**4", "z^{4}")
    assert written("text").endswith("\nblackout: z**4\n")
    assert written("latex").endswith("\n% blackout\nz^{4}\n")
    assert written("markdown").endswith("\n\nblackout:\n\n$$\nz^{4}\n$$\n")
    assert written("html").endswith("\n<p>blackout: <code>z**4</code></p>\n")


def test_a_warning_is_one_line(monkeypatch, capsys):
    def collect(_):
        for _ in range(2):
            warnings.warn("mind\nthis", stacklevel=1)
        return "3"

    monkeypatch.setattr(collecting, "collect", collect)
    assert run("collect 2", capsys) == (0, "3\n", "bingoprob: warning: mind this\n")


def test_redirected_output_is_utf_8():
    command = [sys.executable, "-m", "bingoprob", "collect", "2", "--caption", "é ≈ 表"]
    written = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert written.startswith("é ≈ 表".encode())


@pytest.mark.parametrize(
    ("code", "status", "err"),
    [(errno.EINVAL, 0, ""), (errno.ENOSPC, 1, "bingoprob: cannot write the answer: why\n")],
)
def test_a_failed_write(code, status, err, capsys, monkeypatch):
    class Failing(io.StringIO):
        def write(self, _):
            raise OSError(code, "why")

    monkeypatch.setattr(sys, "stdout", Failing())
    assert run("cite", capsys) == (status, "", err)


def test_closed_streams(capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", None)
        assert run("cite", capsys) == (0, bp.citation(), "")
        assert run("collect 0", capsys) == (2, "", "")
    monkeypatch.setattr(sys, "stdout", None)
    assert run("cite", capsys) == (
        1,
        "",
        "bingoprob: cannot write the answer: the output is closed\n",
    )


def test_percentages_that_fall_short_give_one_line_of_warning(capsys):
    status, out, err = run("collect --weights 0.7% 0.7%", capsys)
    assert (status, "mean 3.000000" in out, err.count("\n")) == (0, True, 1)
    assert err.startswith("bingoprob: warning: these percentages leave 98.6% over")


def test_a_percentile_joins_the_summary(capsys):
    assert main(shlex.split("banner 1/4 --show hazard 99% 99.9% --at 1")) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["n", "hazard"]
    assert lines[-1] == "mean 4.000000, median 3, mode 1, 99% 17, 99.9% 25"
    assert main(shlex.split("banner 1/4 --show 99% --format csv")) == 2
    assert "summary" in capsys.readouterr().err


def test_a_plot_follows_the_rows_and_the_style(monkeypatch, tmp_path):
    drawn = []
    monkeypatch.setattr(output, "plot", lambda *args, **kw: drawn.append(bp.plot(*args, **kw)))
    asked = shlex.split("banner 1/4 --at 5..9 --style percent --plot")
    assert main([*asked, str(tmp_path / "plot.png")]) == 0
    assert [round(bar.get_center()[0]) for bar in drawn[0].patches] == [5, 6, 7, 8, 9]
    assert all(label.get_text().endswith("%") for label in drawn[0].get_yticklabels())
