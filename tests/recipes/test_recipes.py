"""Recipes: `repr`, pickles, and tables that are worked out again."""

import copy
import json
import pickle
import pickletools
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from models import (
    albums,
    banner_of,
    collection_of,
    fewer,
    game_of,
    games,
    modern_gachas,
    pattern_of,
    points,
    wins,
)

import bingoprob as bp
from bingoprob.cli import main
from bingoprob.recipes import recipe, replay

STORED = Path(__file__).parents[1] / "stored" / "recipes"
DIE = bp.distribution(dict.fromkeys(range(1, 7), 1))
SQUARE = DIE.map(lambda n: n * n)
CALLS = [
    "BINGO75.calls('line')",
    "BINGO90.calls('2 rows', cards=600)",
    "BINGO30.given([1, 11, 30]).calls('line or corners', cards=3)",
    "BINGO30.given(marked='X../.../..X', calls=5).away('line', 4)",
    "BINGO30.given(marked='.../.../...', calls=5).hits(4)",
    "BINGO30.completed('line', 12)",
    "BINGO30.winners('3 cells', cards=5, within=0)",
    "BINGO30.winners('line', cards=5, on=9)",
    "BINGO30.share('line', mine=2, cards=5, within=12)",
    "BINGO30.near_misses('XX/X. anywhere turned any way', cards=4)",
    "BINGO30.pay_table([Prize('line', '5/2', within=9, name='a')], stake=2, pay='all').payout()",
    "Game(2, 2, 9, free='X./..', lines='row').calls('line', cards=[Card('* 1 / 2 3')])",
    "Game(1, 2, 5).given(['big deal']).calls('row', cards=[Card([['ab', 'cd']], words=True)])",
    "Game(2, 2, 4, replace=True, pity=Pity(3, earn=2, spend='last')).given(points=1).hits(3)",
    "Collection(5, blank='1/3', pack=2).given(owned=1).draws(need=4)",
    "Collection(weights=[1, '1/2', 2], copies=2).given(owned=[0, 2]).distinct(6)",
    "Banner('3/500', soft=7, step='1/5', hard=9, featured='1/2', guarantee=True).pulls(2)",
    "Banner(featured=[0, 1], spark=9, ceiling=4, schedule=['1/9', 1]).given(misses=1).items(8)",
    "Banner.preset('arknights limited').given(since=3, pulled=7).items(5)",
    "distribution({-1: 1, '1/3': '2/7'}).times('5/2').plus(-3).capped('1/2').sum_of(2)",
    "Collection(3).draws().given(at_least=0, at_most=9).min_of(2).max_of(3).max_with(4)",
    "Collection(3).draws().min_with(Banner('1/2').pulls(1).plus(BINGO30.calls('line')))",
    "distribution({'100000000000000000000': 1})",
]
LATER_CALLS = [  # no released pickle holds these
    "Boosters([Rarity('a', 2), Rarity(5, 1)], ['a', {'a': '1/3', 5: '1/2'}]).packs()",
    "Boosters([Rarity('a', 3, copies=2, earn=1, cost=4)], ['a']).given(points=2).packs()",
    "Boosters([Rarity('a', 3, copies=2)], ['a']).given(owned={'a': 1}).held('a', 2)",
    "Box({'A': 2, 'B': 2, 'other': 6}).draws({'A': 1, 'B': 2})",
    "Box({'A': 2, 'other': 6}).count('A', 3)",
    "first_success(['1/3', 0, '1/2']).priced([5, '1/2'], per=3, cycle=True).times(-2).minus(1)",
    "Banner('1/4').pulls(1).minus(Banner('1/6').pulls(1))",
    "Game(2, 2, 6).stages(['row', 'blackout'], cards=3).gap(1, 0)",
    "Game(2, 2, 6).stages(['row', 'blackout'], cards=3).prizes_won(1)",
    "Game(2, 2, 6).night({'a': [Prize('row', 7, within=3)]}, cards=3, round_up='1/2').cost()",
    "Collection(weights=[1, 2, 5], copies=[1, 3, 0]).given(owned=[0]).draws()",
    "Banner('1/3', featured='1/2', guarantee=True, spark=9, among=3).pulls(2)",
]
PAYS = bp.BINGO30.pay_table({"line": "2.5", "corners": 10}, calls=12)
NIGHT = bp.Game(2, 2, 6).night([{"row": 7}, [bp.Prize("X", 9, within=5)]], DIE, round_up=1)
TABLES = {
    "table": lambda **cells: bp.table(bp.Collection(4).draws(), **cells),
    "columns": lambda **cells: bp.table({"a": DIE, 2: DIE.times("1/4")}, show="sf", **cells),
    "rows": lambda **cells: bp.table(DIE.sum_of(2), at=(n / 2 for n in range(9)), **cells),
    "summary": lambda **cells: bp.summary({"a": DIE, "b": PAYS.payout()}, show="mean 95%", **cells),
    "pays": PAYS.table,
    "breakdown": lambda **cells: bp.BINGO30.breakdown("line", 9, **cells),
    "hall": lambda **cells: bp.BINGO30.hall(["Line", bp.lines(2)], [1, 3], **cells),
    "race": lambda **cells: bp.BINGO30.race_table("row", bp.shape("XX", True), [1, 2], **cells),
    "counts": lambda **cells: bp.BINGO30.counts_table(["line", "x"], **cells),
    "night": lambda **cells: NIGHT.table(summary=True, **cells),
    "audit": bp.Banner("1/10", hard=9).pulls().audit([3, 9, 9], unfinished=[4]).table,
}


def names_in(pickled):
    words = [arg for _, arg, _ in pickletools.genops(pickled) if isinstance(arg, str)]
    return {word for word in words if word.startswith("bingoprob")}


def assert_remade(value):
    pickled = pickle.dumps(value)
    assert names_in(pickled) == {"bingoprob.recipes.replay"}
    again = pickle.loads(pickled)
    assert (again, repr(again), str(again)) == (value, repr(value), str(value))


def edited(table, change):
    document = json.loads(table.to_json())
    change(document)
    return bp.Table.from_json(json.dumps(document))


def with_recipe(steps):
    return edited(bp.table(DIE), lambda document: document.update(recipe=steps))


@pytest.mark.parametrize("call", CALLS + LATER_CALLS)
def test_repr_is_the_call(call):
    dist = eval(call, vars(bp).copy())
    assert repr(dist) == call
    assert_remade(dist)
    assert bp.summary(dist, show="mean").verify() == []


def test_the_calls_above_use_every_question():
    text = " ".join([*CALLS, *LATER_CALLS, *(make().to_json() for make in TABLES.values())])
    for name in (name for names in replay.METHODS.values() for name in names):
        assert f".{name}(" in text or f'"call": "{name}"' in text, name


@pytest.mark.parametrize("row", [["bingo", "*"], ["bin", "go"], ["bingo", "лото"], ["bingo", None]])
def test_bingo_may_be_a_word_on_a_card(row):
    card = bp.Card([["a", "b"], row], words=True)
    assert card.rows == (("a", "b"), tuple(None if word == "*" else word for word in row))
    assert eval(repr(card), vars(bp).copy()) == card
    game = bp.Game(2, 2, 9, free=[(1, 1)] * (None in card.rows[1]))
    assert_remade(game.calls("row", card))


def test_typed_input_has_the_recipe_of_clean_input():
    typed = bp.Banner(" 0,6 %", hard="90", featured=0.5).pulls("2").max_of(3.0)
    assert repr(typed) == "Banner('3/500', hard=90, featured='1/2').pulls(2).max_of(3)"


@fewer
@given(st.data(), games([(1, 1), (1, 2), (2, 1), (2, 3), (3, 3)]), st.none() | points(["last"]))
def test_any_game_is_remade(data, game, rule):
    game = replace(game, points=rule)
    assert_remade(game_of(game).calls(pattern_of(game, data.draw(wins(game)))))
    assert_remade(game_of(game))


@given(albums(), modern_gachas())
def test_any_collection_or_banner_is_remade(album, gacha):
    for model in (collection_of(album), banner_of(gacha)):
        assert_remade(model)
    assert_remade(collection_of(album).draws())


def test_a_pickle_opens_with_no_warning_and_at_any_effort():
    with pytest.warns(UserWarning, match="no effect"):
        idle = bp.Banner([0, 1], hard=5).pulls()
    with warnings.catch_warnings(action="error"), bp.options(effort="1e-9"):
        assert pickle.loads(pickle.dumps(idle)) == idle


def test_a_pickle_keeps_the_user_s_words():
    again = pickle.loads(pickle.dumps(replace(DIE, rules="a die", quantity="pips")))
    assert (again.rules, again.quantity, again.mean()) == ("a die", "pips", DIE.mean())


def test_copies_do_no_work():
    dist = bp.BINGO30.calls()
    assert copy.copy(dist)._law is copy.deepcopy(dist)._law is dist._law


@pytest.mark.parametrize(
    "dist",
    [
        SQUARE,
        SQUARE.plus(1),
        DIE.max_with(SQUARE),
        DIE.mix(DIE.sum_of),
        bp.Process(0, lambda n: {n + 1: 1}).after(3),
    ],
)
def test_a_user_s_function_leaves_no_recipe(dist):
    assert repr(dist) == f"<Distribution: {dist.rules}>"
    assert pickle.loads(pickle.dumps(dist)).mean() == dist.mean()
    for table in (bp.table(dist), bp.summary(dist)):
        found = table.verify()
        assert found
        assert all(each.computed is None and "not checkable" in str(each) for each in found)


def test_the_other_columns_are_still_checked():
    columns = {"own": SQUARE, "die": DIE}
    table, summary = bp.table(columns, places=3), bp.summary(columns, places=3)
    assert [each.column for each in table.verify()] == ["own pmf", "own cdf"]
    assert [each.row for each in summary.verify()] == [1]
    wrong = bp.Table.from_json(table.to_json().replace("0.833", "0.834")).verify()
    assert [each for each in wrong if each.computed] == [(5, "die cdf", "0.834", "0.833")]


@pytest.mark.parametrize(
    "cells",
    [{}, {"exact": True, "caption": True}, {"digits": 3, "style": "one in", "caption": "a"}],
)
@pytest.mark.parametrize("name", TABLES)
def test_every_kind_of_table_verifies(name, cells):
    table = TABLES[name](**cells)
    assert bp.Table.from_json(table.to_json()).verify() == []
    assert pickle.loads(pickle.dumps(table)).verify() == []


@pytest.mark.parametrize("name", TABLES)
def test_any_changed_cell_is_found(name):
    table = TABLES[name](exact=True)
    for column, header in enumerate(table.records()[0]):

        def change(document, column=column):
            document["rows"][1][column] = document["values"][1][column] = "1/7"
            if document["columns"][column]["type"] == "integer":
                document["rows"][1][column] = document["values"][1][column] = "77"

        assert [each[:2] for each in edited(table, change).verify()] == [(2, header)]


def test_changes_around_the_cells_are_found():
    table = bp.table(bp.Collection(2).draws(), at=[2, 3], caption=True)
    changes = {
        "notes": lambda document: document.update(notes=["P(X > 3) = 0.5"]),
        "rules": lambda document: document["rules"][0].update(model="another model"),
        "caption": lambda document: document.update(caption="another model"),
        "rounding": lambda document: document["rounding"].update(places=5),
        "headers": lambda document: document["columns"][2].update(name="sf"),
    }
    for part, change in changes.items():
        assert [each.column for each in edited(table, change).verify()] == [part]
    styled = edited(table, lambda document: document["rounding"].update(style="percent"))
    assert [each.column for each in styled.verify()] == ["rounding"]
    older = table.to_json().replace(bp.__version__, "0.1.9")
    assert bp.Table.from_json(older).verify() == []
    assert (
        bp.Table.from_json(older.replace("3) = 0.250", "3) = 0.950")).verify()[0].column == "notes"
    )
    short = edited(table, lambda document: [document[key].pop() for key in ("rows", "values")])
    assert {(each.row, each.stated) for each in short.verify()} == {(2, "")}


def test_a_named_quantity_verifies():
    assert bp.table(DIE, quantity="pips").verify() == []
    assert bp.summary({"a": DIE}, quantity="die").verify() == []


def test_records_are_not_checkable():
    records = TABLES["breakdown"]().records()
    table = bp.Table.from_json(bp.Table.from_records(records, style="one in").to_json())
    assert [found.computed for found in table.verify()] == [None]


def test_a_table_with_no_recipe_is_not_checkable():
    [found] = edited(bp.table(DIE), lambda document: document.pop("recipe")).verify()
    assert "the table is not checkable" in str(found)


@pytest.mark.parametrize(
    "steps",
    [
        "table",
        [],
        [3],
        [{"call": "citation"}],
        [{"call": "BINGO30"}],
        [{"call": "BINGO30"}, {"call": "__reduce__"}],
        [{"call": "BINGO30"}, {"call": "pulls"}],
        [{"call": "BINGO30"}, {"call": "hall"}],
        [{"call": "BINGO30"}, {"call": "hall", "arguments": {}}],
        [{"call": "table", "arguments": [{"code": "1"}]}],
        [{"call": "table", "arguments": [{"mapping": [[[], 1]]}]}],
        [{"call": "table", "arguments": [1], "options": {"colour": 1}}],
    ],
)
def test_a_recipe_names_only_models_and_questions(steps):
    with pytest.raises(bp.InputError, match="cannot be followed"):
        with_recipe(steps).verify()


def test_a_recipe_runs_under_the_budget():
    steps = [
        {"call": "Game", "arguments": [20, 20]},
        {"call": "counts_table", "arguments": ["line"]},
    ]
    with pytest.raises(bp.TooLarge):
        with_recipe(steps).verify()


def test_the_limit_on_nesting():
    nested, coin = DIE, bp.distribution({0: 1})
    for _ in range(recipe.DEEPEST - 1):
        nested = coin.plus(nested)
    assert bp.table(nested).verify() == []
    assert_remade(coin.plus(nested))
    deeper = coin.plus(coin.plus(nested))
    assert pickle.loads(pickle.dumps(deeper)).mean() == DIE.mean()
    assert repr(deeper).startswith("<Distribution")
    steps = DIE._recipe.data()
    for _ in range(recipe.DEEPEST + 10):
        steps = [*coin._recipe.data(), {"call": "plus", "arguments": [{"recipe": steps}]}]
    for refused in (steps, [{"call": "BINGO30"}] + [{"call": "given"}] * recipe.LONGEST):
        with pytest.raises(bp.TooLarge, match="may nest"):
            with_recipe(refused).verify()


def test_the_command(tmp_path, capsys):
    def run(text):
        (path := tmp_path / "table.json").write_text(text, encoding="utf-8")
        status, lines = main(["verify", str(path)]), capsys.readouterr().out.splitlines(True)
        return status, "".join(line for line in lines if not line.startswith("not checked: "))

    text = bp.table(DIE, show="cdf", places=2).to_json()
    assert run(text) == (0, "verified: all 12 cells agree\n")
    differs = "row 2, 'cdf': the table has 0.34, but the recipe gives 0.33\n"
    assert run(text.replace("0.33", "0.34")) == (1, differs)
    assert run(text.replace("0.33", "0.34", 1)) == (1, differs)
    assert run(bp.table(SQUARE).to_json())[0] == 1
    assert run(text.replace("{", '{"rows": [],', 1))[0] == 2
    assert run("{}")[0] == 2


def test_the_command_says_what_it_did_not_check(tmp_path, capsys):
    def remarks(text):
        assert bp.Table.from_json(text).verify() == []
        (path := tmp_path / "table.json").write_text(text, encoding="utf-8")
        assert main(["verify", str(path)]) == 0
        return capsys.readouterr().out.splitlines()[1:]

    text = bp.table(bp.Collection(2).draws(), caption=True).to_json()
    version = f"not checked: the stated version, {bp.__version__}; this is {bp.__version__}"
    assert remarks(text) == [version]
    falsified = text.replace(', "caption": true', "").replace("Draws until 2", "Draws until 9")
    assert remarks(falsified) == ["not checked: the caption, which is the author's own", version]
    assert "weights" in remarks(bp.table(bp.Collection(2).draws().plus(DIE)).to_json())[0]
    assert "labels" in remarks(bp.summary({"a die": bp.Collection(2).draws()}).to_json())[0]


def test_a_summary_rounds_a_median_and_one_stored_as_a_fraction_still_verifies():
    thirds = {"a": bp.distribution({"1/3": 1}), "b": bp.distribution({2: 1})}
    made = bp.summary(thirds, show=["median", "mode"], places=2)
    assert made.to_csv() == 'label,median,mode\n"a",0.33,0.33\n"b",2.00,2.00\n'
    assert bp.Table.from_json(made.to_json()) == made
    assert made.verify() == []
    stored = (STORED / "thirds.json").read_text(encoding="utf-8")
    assert bp.Table.from_json(stored).records()[0]["median"] == bp.Exact(1, 3)
    assert bp.Table.from_json(stored).verify() == []
    assert bp.Table.from_json(stored.replace('"a", "1/3"', '"a", "1/4"')).verify() != []


@pytest.mark.parametrize(
    ("value", "cells", "text"),
    [("1/4", {}, "0.25"), ("1/8", {"places": 2}, "0.12"), ("1/3", {"exact": True}, "1/3")],
)
def test_a_median_that_fits_stays_as_it_is(value, cells, text):
    assert (
        bp.summary(bp.distribution({value: 1}), show="median", **cells).to_csv().split()[1] == text
    )


@pytest.mark.parametrize("name", TABLES)
def test_stored_recipes_still_verify(name):
    assert bp.Table.from_json((STORED / f"{name}.json").read_bytes()).verify() == []


def test_stored_pickles_still_open():
    stored = pickle.loads((STORED / "calls.pickle").read_bytes())
    assert list(map(repr, stored)) == CALLS
