"""Programs written against the release keep working, and what it stored still opens."""

import json
import pickle
import re
from types import FunctionType

import pytest
import release_02
import release_03
import sympy
from release import STORED, answers, members, signature

import bingoprob as bp


def read(name):
    return json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))


SIGNATURES = [*read("signatures").items(), *read("0.3/signatures").items()]
ANSWERS, ANSWERS_02, ANSWERS_03 = read("answers"), read("0.2/answers"), read("0.3/answers")
SUM_OF_ROOTS = re.compile(r"([\d*/()]|sqrt)+( [+-] ([\d*/()]|sqrt)+)+")
TABLES_03 = sorted(path.name for path in release_03.FOLDER.glob("*.table.json"))


def assert_same(found, stored):
    """sympy's releases print a sum of roots in different orders, so those count as expressions."""

    def meanings(texts):
        return [sympy.sympify(text) if SUM_OF_ROOTS.fullmatch(text) else text for text in texts]

    assert meanings(found) == meanings(stored)


def opened(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize(("name", "released"), SIGNATURES)
def test_a_released_call_still_binds(name, released):
    value = dict(members())[name]
    present = signature(value)
    if present and present[0][1] == "VAR_POSITIONAL" and isinstance(value, type):
        # `help` leaves out the private fields of a result, but its constructor still takes them.
        constructor = FunctionType(
            value.__init__.__code__,
            {},
            None,
            value.__init__.__defaults__,
            value.__init__.__closure__,
        )
        present = signature(constructor)[1:]
    if released is None:
        assert present is None
        return
    by_name = {parameter[0]: parameter for parameter in present}
    for place, (parameter, kind, default) in enumerate(released):
        _, kind_now, default_now = by_name.pop(parameter)
        assert kind_now == kind
        assert default in (None, default_now)
        assert kind in ("KEYWORD_ONLY", "VAR_KEYWORD") or present[place][0] == parameter
    assert all(default or kind.startswith("VAR") for _, kind, default in by_name.values())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_released_pickle_gives_the_same_answers(name):
    value = opened(f"pickles/{name}")
    assert answers(value) == ANSWERS[name]
    assert answers(pickle.loads(pickle.dumps(value))) == ANSWERS[name]


def test_the_oldest_protocol_opens_too():
    assert {name: answers(value) for name, value in opened("protocol_0").items()} == ANSWERS


@pytest.mark.parametrize("name", ANSWERS_02)
def test_a_pickle_of_the_second_release_gives_the_same_answers(name):
    value = opened(f"0.2/{name}")
    assert_same(release_02.says(value), ANSWERS_02[name])
    assert_same(release_02.says(pickle.loads(pickle.dumps(value))), ANSWERS_02[name])


def test_its_oldest_protocol_opens_too():
    for name, value in opened("0.2/protocol_0").items():
        assert_same(release_02.says(value), ANSWERS_02[name])


@pytest.mark.parametrize("name", ANSWERS_03)
def test_a_pickle_of_the_third_release_gives_the_same_answers(name):
    value = opened(f"0.3/{name}")
    assert_same(release_03.says(value), ANSWERS_03[name])
    assert_same(release_03.says(pickle.loads(pickle.dumps(value))), ANSWERS_03[name])


@pytest.mark.parametrize("name", TABLES_03)
def test_a_table_of_the_third_release_opens_whole_and_verifies(name):
    text = (release_03.FOLDER / name).read_text(encoding="utf-8")
    table = bp.Table.from_json(text)
    assert table.to_json() == text
    findings = table.verify()
    if name.startswith(("strategy", "total")):  # these come from a user's function
        assert findings
        assert all("not checkable" in str(finding) for finding in findings)
    else:
        assert findings == []


def test_pickled_functions_and_classes_are_today_s():
    names = opened("names")
    assert names
    assert names == [getattr(bp, value.__name__) for value in names]


def test_released_objects_equal_those_built_alike_today():
    today = {
        "game": bp.BINGO30,
        "card": bp.Card("1 5/3 *"),
        "collection": bp.Collection(weights=[1, 2, 2], blank="1/5").given([0]),
        "banner": bp.Banner(["10%", "20%"], hard=4, featured="1/2", guarantee=True).given(1, True),
        "law_finite": bp.distribution({-1: 2, 2: 4, 3: 1}),
        "law_extreme": bp.Collection(3).draws().max_of(2),
        "law_wait_copies": bp.Collection(2, copies=2).draws(),
        "law_shared_minimum": bp.Game(2, 2, 6, lettered=True).calls("line", 3),
        "law_stepwise_with_formula": bp.Collection(4, pity=bp.Pity(3)).draws(),
        "law_cycle_with_formula": bp.Banner("10%", soft=3, step="30%").pulls(),
    }
    for name, value in today.items():
        stored = opened(f"pickles/{name}")
        assert (stored, hash(stored)) == (value, hash(value)), name
