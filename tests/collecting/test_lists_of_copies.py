"""A count of copies for each kind. `models.albums` also takes such lists to every route."""

import pickle
from decimal import Decimal
from fractions import Fraction

import pytest
from checks import assert_digits, assert_formulas, assert_law
from models import collection_of
from oracles import enumeration
from oracles.rules import Album

import bingoprob as bp
from bingoprob import Collection
from bingoprob.cli import main
from bingoprob.runtime.routes import forcing

TARGETS = Collection(weights=[1, 2, 5, 92], copies=[1, 3, 6, 0])


def test_known_values():
    assert Collection(weights=[1, 1], copies=[2, 1]).draws().mean() == Fraction(9, 2)
    assert Collection(copies=["2", 1]).draws().mean() == Fraction(9, 2)
    assert TARGETS.draws().mean(digits=8) == Decimal("195.79341")


def test_equal_counts_are_that_number():
    listed, number = Collection(copies=[2, 2, 2]), Collection(3, copies=2)
    assert listed == number
    assert listed.given(1).draws().rules == number.given(1).draws().rules


def test_an_unwanted_kind_is_held_once():
    assert TARGETS.given([3]).distinct(0).support() == (1, 1)
    assert TARGETS.given([0, 3]).distinct(0).support() == (2, 2)
    assert TARGETS.draws(need=1).support() == TARGETS.given(4).draws().support() == (0, 0)
    assert Collection(copies=[0, 0]).draws().support() == (0, 0)


# Several kinds of one weight want each number of copies, so that the series takes them as a batch.
BATCHES = [
    Album((1, 1, 1, 1), copies=(1, 3, 1, 3)),
    Album((1, 2, 2, 2, 2), Fraction(1, 3), copies=(2, 2, 2, 3, 3)),
    pytest.param(Album((1,) * 9, copies=(1, 2, 3) * 3), marks=pytest.mark.slow),
]


@pytest.mark.parametrize("album", BATCHES)
def test_a_batch_of_classes(album):
    collection, size = collection_of(album), len(album.weights)
    assert max(len(batch.by_copies) for batch in collection._odds().batches) > 1
    for need in (2, size):
        assert_digits(collection.draws(need).mean, enumeration.album_mean(album, need))
    assert_law(collection.distinct(6), enumeration.album_distinct(album, 6))


def test_formulas_with_one_weight():
    collection = Collection(copies=[2, 1, 1, 0])
    assert_formulas(collection.draws(), range(8))
    assert_formulas(collection.draws(3), range(6))
    assert_formulas(collection.distinct(3), range(5))


def test_the_series_and_the_bounds_agree_on_many_kinds():
    def digits(*routes):
        with forcing(*routes):
            draws = Collection(copies=[1] * 20 + [2] * 15 + [4] * 5 + [0] * 3).draws()
            return draws.mean(digits=12), draws.cdf(300, digits=12)

    assert digits("whole_series") == digits("poisson_times", "poisson_counts")


def test_a_far_tail_follows_the_kind_with_most_copies():
    draws = Collection(weights=[1, 2], copies=[1, 400]).draws()
    assert_digits(draws.sf, draws.sf(1500), 1500)


def test_rules_recipes_and_pickles():
    draws = TARGETS.given([1]).draws()
    assert "copies wanted 1, 3, 6, 0; a kind that is not wanted counts as held" in draws.rules
    assert pickle.loads(pickle.dumps(draws)).mean() == draws.mean()
    assert pickle.loads(pickle.dumps(TARGETS)) == TARGETS
    table = bp.table(draws, at=[50, 100])
    assert bp.Table.from_json(table.to_json()).verify() == []


@pytest.mark.parametrize(
    ("typed", "model"),
    {
        "--weights 1 2 5 92 --copies 1,3,6,0": TARGETS,
        "--weights 1 1 --copies 1,2": Collection(copies=[1, 2]),
        "--copies 2,1": Collection(copies=[2, 1]),
        "--copies 0,2": Collection(copies=[0, 2]),
        "2 --copies 2,1": Collection(copies=[2, 1]),
        "--copies 2x2,1": Collection(copies=[2, 2, 1]),
        "--copies 2 3": Collection(3, copies=2),
        "--weights 1 1 --copies 3 2": Collection(weights=[1, 1], copies=3),
    }.items(),
)
def test_the_command(typed, model, capsys):
    main(["collect", *typed.split(), "--format", "json"])
    assert model.draws().rules in capsys.readouterr().out


@pytest.mark.parametrize(
    ("cause", "ask"),
    {
        "3 kinds but copies lists 2": lambda: Collection(3, copies=[1, 1]),
        "2 kinds but copies lists 3": lambda: Collection(weights=[1, 2], copies=[1, 2, 3]),
        r"copies\[1\] must be at least 0": lambda: Collection(copies=[1, -1]),
        r"copies\[0\]": lambda: Collection(copies=[1.5, 1]),
        "must not be empty": lambda: Collection(copies=[]),
        "in the kinds' order": lambda: Collection(copies={2, 1}),
        "pack with copies": lambda: Collection(copies=[2, 1], pack=2),
        "pity with copies": lambda: Collection(copies=[2, 0], pity=bp.Pity(3)),
        "unequal copies it matters which": lambda: Collection(copies=[2, 1]).given(1),
    }.items(),
)
def test_refused(cause, ask):
    with pytest.raises(bp.InputError, match=cause):
        ask()
