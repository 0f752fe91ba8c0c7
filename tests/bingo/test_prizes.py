"""Prizes and pay tables: oracles, published figures, the sheet and bad input."""

import csv
import io
import json
import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from oracles.prize_players import play_prizes
from oracles.prizes import enumerate_prizes, every_card

import bingoprob as bp
from bingoprob import BINGO75, Exact, Game, InputError, Prize, Table, TooLarge
from bingoprob.runtime.routes import forcing

RULES = ("highest", "first", "all")


def routes_for(game):
    """Unions need a fresh cage with no ball put back, and subsets need no called balls."""
    fresh = not game._position.called
    lists = [
        ("prize_sweep", "prize_subsets") if fresh else ("prize_sweep",),
        ("prize_terms", "prize_polynomials", "prize_profiles"),
    ]
    if fresh and not game._position.rules.replace:
        lists.append(("prize_terms", "prize_polynomials", "prize_unions"))
    return lists


THREE = [
    Prize("corners", 5, within=30),
    Prize("2 lines", 3, within=40),
    Prize("line", 1, within=35),
]


def small_wins(rows, columns, free):
    def full_rows(m):
        return sum(all((r, c) in m for c in range(columns)) for r in range(rows))

    def full_columns(m):
        return sum(all((r, c) in m for r in range(rows)) for c in range(columns))

    return {
        "row": full_rows,
        "column": full_columns,
        "2 columns": lambda m: full_columns(m) >= 2,
        "row and column": lambda m: full_rows(m) and full_columns(m),
        "blackout": lambda m: len(m) == rows * columns,
        "any 2": lambda m: len(m - free) >= 2,
        "any 3": lambda m: len(m - free) >= 3,
        "any 3 and column": lambda m: len(m - free) >= 3 and full_columns(m),
        "any 3 or row": lambda m: len(m - free) >= 3 or full_rows(m),
    }


def small_game(kind, replace):
    """A game, its wins, and what the oracle needs to play it."""
    rows, columns = (2, 2) if "called" in kind else (2, 3)
    free = {(0, 0)} if "free" in kind else set()
    marked = {(1, 1), (0, 1)} if "marked" in kind else set()
    called = (1, 5) if "lettered" in kind else (2,) if "called" in kind else ()
    balls, lettered = 5 if kind == "called free" else 6, "lettered" in kind
    game = Game(rows, columns, balls, free=[*free] or None, lettered=lettered, replace=replace)
    cells = sorted(set(product(range(rows), range(columns))) - free - marked)
    cage = [b for b in range(1, balls + 1) if replace or b not in called]
    cards = [dict(zip(cells, cage))]
    if marked:
        game, cage = game.given(marked=[*marked], calls=2), cage[: 6 if replace else 4]
    if called:
        shares = [([c for c in cells if c[1] == j], range(3 * j + 1, 3 * j + 4)) for j in (0, 1)]
        cards = list(every_card(shares if lettered else [(cells, range(1, balls + 1))]))
        game = game.given(called=called)
    return game, small_wins(rows, columns, free), (cards, cage, free | marked, called, replace)


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("kind", ["plain", "free", "marked", "called free", "called lettered"])
def test_every_route_agrees_with_brute_force(kind, replace):
    rng, (game, wins, model) = random.Random(kind), small_game(kind, replace)
    most = 2 + (not replace) if "called" in kind else 4
    for case in range(12):
        pay, common = RULES[case % 3], case % 4 == 0 and most
        listed = [
            (win, rng.choice([0, 1, 1, 2, Fraction(1, 4), 1000]), common or rng.randint(0, most))
            for win in rng.choices(list(wins), k=rng.randint(1, 4))
        ]
        truth = enumerate_prizes([(wins[w], a, t) for w, a, t in listed], pay, *model)
        law = Counter()
        for paid, chance in truth.items():
            law[sum(listed[i][1] for i in paid)] += chance
        chances = [sum(p for paid, p in truth.items() if i in paid) for i in range(len(listed))]
        for routes in routes_for(game):
            with forcing(*routes):
                pays = game.pay_table(
                    [Prize(w, a, within=t) for w, a, t in listed], pay=pay, stake=2
                )
                assert list(pays.chances()) == chances, (listed, routes)
                assert pays.hit_frequency() == 1 - truth.get((), 0)
                assert pays.return_to_player() == sum(a * p for a, p in law.items()) / 2
                payout = pays.payout()
                assert {a: payout.pmf(a) for a in law} == law, (listed, routes)


@pytest.mark.parametrize(
    ("pay", "called", "replace"),
    [("highest", (), False), ("all", (), True), ("first", (1, 2, 3, 20, 61, 62), False)],
)
def test_monte_carlo(pay, called, replace):
    wins = small_wins(5, 5, set())
    wins["corners"] = lambda m: m >= set(product((0, 4), repeat=2))
    wins["any 14"] = lambda m: len(m - {(2, 2)}) >= 14
    listed = [("corners", 5, 35), ("column", 1, 45), ("any 14", 2, 35)]
    game = Game(5, 5, 75, free="centre", lettered=True, replace=replace).given(called=called)
    payout = game.pay_table([Prize(w, a, within=t) for w, a, t in listed], pay=pay).payout()
    prizes, games = [(wins[w], a, t) for w, a, t in listed], 4000
    totals = play_prizes(random.Random(1), games, prizes, pay, called, replace)
    for amount in range(9):
        expected = games * float(payout.pmf(amount))
        assert abs(totals[amount] - expected) <= 4.5 * expected**0.5


@pytest.mark.parametrize("win", ["row", "any 12", "corners or X"])
@pytest.mark.parametrize("replace", [False, True])
def test_one_prize_is_the_cdf(win, replace):
    game = Game(5, 5, 75, free="centre", lettered=True, replace=replace).given(
        called="1 2 20 61 75"
    )
    for routes in (["prize_sweep"], ["prize_terms", "prize_profiles"]):
        with forcing(*routes):
            assert game.pay_table({win: 1}, calls=30).chances() == (game.calls(win).cdf(30),)


def test_published_tables():
    with (Path(__file__).parents[1] / "published/pay_tables.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for name, calls in {(row["game"], row["calls"]) for row in rows}:
        own = [row for row in rows if (row["game"], row["calls"]) == (name, calls)]
        pays = getattr(bp, f"BINGO{name}").pay_table(
            {r["win"]: r["pays"] for r in own}, calls=calls
        )
        for row, record in zip(own, pays.table().records()):
            for figure in ("chance", "return"):
                assert row[figure] in ("", format(record[figure], "f"))
        assert name != "80" or f"{pays.return_to_player():.6f}" == "0.944898"


def test_known_values():
    best, every = BINGO75.pay_table(THREE), BINGO75.pay_table(THREE, pay="all")
    figures = [*best.chances(), best.hit_frequency(), best.return_to_player()]
    figures += [every.return_to_player(), every.payout().pmf(9)]
    expected = "0.02254720 0.11856214 0.16506846 0.30617780 0.63349090 0.76395217 0.00714545"
    assert " ".join(f"{figure:.8f}" for figure in figures) == expected
    assert [str(p.payout().variance(digits=8)) for p in (best, every)] == ["1.3944971", "2.3618772"]


def test_seven_prizes():
    wins = ["blackout", "X", "line", "2 lines", "corners", "postage stamp", "line"]
    listed = zip(wins, [10000, 500, 100, 40, 20, 5, 2], [50, 25, 10, 25, 20, 25, 30])
    pays = BINGO75.pay_table([Prize(w, a, within=t) for w, a, t in listed])
    figures = pays.hit_frequency(10), pays.return_to_player(10), pays.payout().variance(digits=9)
    assert list(map(str, figures)) == ["0.1738782925", "0.7769376037", "501.442268"]


def sheet(**options):
    prizes = [
        Prize("line", "0.25", within=30, name="=A & <b>, 5%"),
        Prize("row", "1/8", within=20),
        Prize("X", "1/3", within=7),
        Prize("blackout", 10**6, within=24),
        Prize("corners", 50, within=8),
    ]
    return BINGO75.pay_table(prizes).table(**options)


def test_the_sheet():
    rows = list(csv.reader(io.StringIO(sheet().to_csv())))
    assert rows[0] == ["prize", "calls", "amount", "chance", "odds", "return"]
    assert [row[:3] for row in rows[1:4]] == [
        ["'=A & <b>, 5%", "30", "0.25"],
        ["row (never paid: always covered)", "20", "0.125"],
        ["X (never paid: too few calls)", "7", "1/3"],
    ]
    assert [row[4] for row in rows[3:6]] == [
        "never",
        "1 in 25,778,699,578,994,555,700",
        "1 in 17,364",
    ]
    assert rows[-1][:3] == ["any prize", "", ""]
    for text in (sheet().to_latex(), sheet().to_markdown(), sheet().to_html()):
        assert "1 in 17,364" in text


@pytest.mark.parametrize("style", ["decimal", "percent", "one in"])
@pytest.mark.parametrize("cells", [{}, {"places": 0}, {"digits": 3}, {"exact": True}])
def test_the_sheet_survives_json(cells, style):
    huge = Game(7, 7, 200).pay_table({"blackout": 1, "any 1": 0}, calls=160 if cells else 49)
    for table in (sheet(style=style, caption=True, **cells), huge.table(style=style, **cells)):
        assert Table.from_json(table.to_json()) == table


@pytest.mark.parametrize(("column", "text"), [(2, "0.26"), (2, ""), (4, "1 in 7"), (4, "never")])
def test_json_that_contradicts_itself_is_refused(column, text):
    document = json.loads(sheet().to_json())
    document["rows"][0][column] = text
    with pytest.raises(InputError, match="damaged"):
        Table.from_json(json.dumps(document))


def test_values_are_immutable_and_pickle():
    pays = BINGO75.pay_table({"line": 0.1}, calls=30, stake="0,5")
    assert (pays.prizes, pays.stake) == ((Prize("Line", "1/10", within=30),), Exact(1, 2))
    fresh, chances = pickle.dumps(pays), pays.chances()
    assert pickle.dumps(pays) == fresh
    assert {pickle.loads(fresh)} == {pays}
    assert pickle.loads(fresh).chances() == chances
    for value, name in ((pays, "stake"), (pays.prizes[0], "amount")):
        with pytest.raises(AttributeError):
            setattr(value, name, 1)


@pytest.mark.parametrize(
    ("prizes", "options", "message"),
    [
        ({"line": 1}, {}, "no limit"),
        ({"line": 1}, {"calls": 76}, "75 balls"),
        ([Prize("line", 1, within=76)], {}, "75 balls"),
        ({"line": -1}, {"calls": 9}, "at least 0"),
        ({"line": "1.000"}, {"calls": 9}, "ambiguous"),
        (THREE, {"stake": 0}, "above 0"),
        (THREE, {"pay": "best"}, "unknown pay"),
        ([], {}, "at least one"),
        (["line"], {}, "must list Prizes"),
    ],
)
def test_bad_input(prizes, options, message):
    with pytest.raises(InputError, match=message):
        BINGO75.pay_table(prizes, **options)


def test_refusals():
    with pytest.raises(InputError, match="pity"):
        Game(3, 3, pity=bp.Pity(3)).pay_table({"line": 1}, calls=3)
    with pytest.raises(InputError, match="already"):
        Game(1, 2).given(called=[1]).pay_table({"column": 1, "row": 2}, calls=1).chances()
    with pytest.raises(TooLarge):
        Game(9, 9).pay_table([Prize("6 lines", 2, within=70), Prize("X", 1, within=60)]).chances()
