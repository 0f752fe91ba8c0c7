"""`bingoprob stages`."""

import shlex

import pytest

import bingoprob as bp
from bingoprob.cli import main

SMALL = "stages --game 2x2 --balls 7 --win row --win column --win blackout "
HALL = bp.Game(2, 2, 7).stages(["row", "column", "blackout"], 3)


def printed(typed, capsys):
    assert main(shlex.split(typed)) == 0
    return capsys.readouterr().out.strip()


def test_tables_are_the_library_s(capsys):
    for flags, table in [
        ("", HALL.table()),
        ("--gap 2 0", bp.table(HALL.gap(2, 0), show=["pmf", "cdf"])),
        ("--mine 1", bp.table(HALL.prizes_won(1), show=["pmf", "cdf"])),
    ]:
        found = bp.Table.from_json(printed(f"{SMALL} --cards 3 --format json {flags}", capsys))
        assert found.records() == table.records()
        assert found.verify() == []


@pytest.mark.parametrize(
    ("flags", "chance"),
    [
        ("--same-winner --exact", HALL.same_winner()),
        ("--same-winner 0 2", HALL.same_winner(0, 2, digits=6)),
        ("--by 3 None 6 --digits 9", HALL.cdf(3, None, 6, digits=9)),
        ("--by '3, none, 6' --exact", HALL.cdf(3, None, 6)),
    ],
)
def test_lone_chances(flags, chance, capsys):
    assert printed(f"{SMALL} --cards 3 {flags}", capsys) == str(chance)


def test_a_named_card_and_several_halls(capsys):
    held = bp.Game(2, 2, 7).given([1]).stages(HALL.wins, ["1 2 / 3 4"])
    typed = f"{SMALL} --called 1 --card '1 2 / 3 4' --by 1 3 5 --exact"
    assert printed(typed, capsys) == str(held.cdf(1, 3, 5))
    assert "1 card pmf" in printed(f"{SMALL} --cards 1 3 --gap 0 1", capsys)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("stages --game 90", "a --win for each stage"),
        ("stages --win line --win blackout --cards 9 --gap 0 1", "--no-lettered is supported"),
        (SMALL + "--gap 0", "two stages, not 1"),
        (SMALL + "--gap 0 3", "no stage 3"),
        (SMALL + "--gap 0 1 --mine 1", "--gap"),
        (SMALL + "--same-winner --mine 1", "--same-winner"),
        (SMALL + "--at 3", "--at needs --gap or --mine"),
        (SMALL + "--cards 2 3", "several numbers of --cards"),
        (SMALL + "--by 3 4 5 --format csv", "--format is for a table"),
        (SMALL + "--by 3 4", "a call for each stage"),
    ],
)
def test_bad_input_is_named(typed, words, capsys):
    assert main(shlex.split(typed)) == 2
    assert words in capsys.readouterr().err


def test_a_lettered_hall_has_a_table(capsys):
    assert main(shlex.split("stages --game 30 --win line --win blackout --cards 9")) == 0
    assert capsys.readouterr().out == f"{bp.BINGO30.stages(['line', 'blackout'], 9).table()}\n"
