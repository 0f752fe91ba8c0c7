"""`bingoprob night`."""

import pytest

import bingoprob as bp
from bingoprob.cli import main

FILE = 'Game,Pattern,Prize,Balls\n1,row,$50,\n2,row,$50,\n,blackout,"$1,000",4\n,blackout,$150,\n'


@pytest.fixture
def run(tmp_path, capsys):
    path = tmp_path / "night.csv"
    path.write_text(FILE)

    def printed(flags, status=0):
        assert main(["night", str(path), "--game", "2x2", "--balls", "8", *flags.split()]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return printed


def test_a_sheet_for_a_committee(run):
    # One card has its four numbers in the first four calls 1 time in 70.
    lines = run("--cards 1").splitlines()
    assert lines[3].split()[:6] == ["2", "blackout", "4", "1000.00", "1.43%", "14.29"]
    assert lines[-2:] == [
        "The mean cost is 262.14, so a price of 262.14 for each card breaks even.",
        "The 95% and 99% points of the cost are 250.00 and 1100.00.",
    ]


def test_the_points_are_left_out_where_the_cost_is_refused(run):
    assert "game 2 has several stages of uncertain cost" in run("--cards 3 --round-up 1")


def test_several_attendances(run):
    assert run("--cards 2 3") == f"2 cards\n{run('--cards 2')}\n3 cards\n{run('--cards 3')}"


@pytest.mark.parametrize("cards", ["3", "2 3"])
def test_the_json_verifies(run, cards):
    table = bp.Table.from_json(run(f"--cards {cards} --minimum 60 --exact --format json"))
    night = bp.Game(2, 2, 8).night(bp.Prize.games(FILE), 3, minimum=60)
    assert table.records()[-1]["mean cost"] == night.mean_cost()
    assert table.verify() == []


@pytest.mark.parametrize(
    ("flags", "words"),
    [("", "--cards"), ("--cards 0", "attendance"), ("--cards 2 --round-up 0", "above 0")],
)
def test_bad_input_is_named(run, flags, words):
    assert words in run(flags, status=2)
