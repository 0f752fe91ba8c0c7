"""`bingoprob winners` and `share` on named cards."""

import shlex

import pytest

from bingoprob.cli import main

THREE = "--game 1x2 --balls 5 --win blackout --card '1 2' --card '2 3' --card '4 5' --exact"


@pytest.mark.parametrize(
    ("typed", "mean"),
    [("winners", "17/15"), ("share --mine 2", "2/5"), ("share --mine 0,1", "3/5")],
)
def test_the_means(capsys, typed, mean):
    assert main(shlex.split(f"{typed} {THREE}")) == 0
    assert f"mean {mean}," in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "words"), [("share --mine 3", "counted from 0"), ("winners --cards 3", "--card")]
)
def test_bad_input_is_named(capsys, typed, words):
    assert main(shlex.split(f"{typed} {THREE}")) == 2
    assert words in capsys.readouterr().err
