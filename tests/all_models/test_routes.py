"""Each route of the collections, the banners and the general laws, forced on small cases."""

import ast
import contextvars
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import pytest
from checks import assert_digits, assert_law, assert_wait
from hypothesis import example, given, settings
from hypothesis import strategies as st
from models import albums, banner_of, collection_of, gachas, points
from oracles import enumeration
from oracles.rules import Album

import bingoprob as bp
from bingoprob.runtime.routes import ROUTES, cheapest_route, forcing

HORIZON = 10
some = settings(max_examples=settings().max_examples // 5)


def test_the_cheapest_route_answers_unless_another_is_forced():
    assert cheapest_route(packed=2, termwise=1, transform=None) == "termwise"
    with forcing("transform", "packed"):
        assert cheapest_route(packed=2, termwise=1, transform=None) == "packed"
        assert cheapest_route(packed=2, termwise=1, transform=3) == "transform"


def test_a_forced_route_that_is_never_taken_is_a_failure():
    def force():
        with forcing("transform", "packed"):
            cheapest_route(packed=2, termwise=1, transform=None)

    with pytest.raises(AssertionError, match=r"never taken: transform$"):
        contextvars.Context().run(force)  # away from the check that is around every test


def test_a_name_that_is_no_route_cannot_be_forced():
    with pytest.raises(ValueError, match="no route is named 'pakced'"), forcing("pakced"):
        cheapest_route(packed=2, termwise=1)


def test_the_listed_routes_are_those_that_the_files_choose_among():
    package, choosers = Path(bp.__file__).parent, set()
    for path in package.rglob("*.py"):
        file = path.relative_to(package).with_suffix("").as_posix()
        listed, written = set(ROUTES.get(file, "").split()), set()
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant):
                written.add(node.value)
            if not isinstance(node, ast.Call):
                continue
            called = ast.unparse(node.func).removeprefix("routes.")
            if called in ("prefer", "cheapest_route"):
                offered = {word.arg for word in node.keywords if word.arg}
                offered |= {name.value for name in node.args if isinstance(name, ast.Constant)}
                assert offered <= listed, file
                written |= offered
                choosers.add(file)
        assert listed <= written, file
    assert choosers == set(ROUTES)


@pytest.mark.parametrize(
    "route",
    [
        "whole_series",
        "bonferroni",
        "rounded_walk",
        "geometric_waits",
        "poisson_times poisson_counts",
        "whole_series every_count",
        "whole_series subset_sums",
        "stepped_series",
    ],
)
@some
@given(album=albums(), spare=st.integers(0, 1))
@example(album=Album((1, 2, 2, 3), copies=(1, 1, 0, 1)), spare=0)
@example(album=Album((1, 2, 2), copies=(2, 1, 3)), spare=1)
def test_waits(route, album, spare):
    album, need = replace(album, points=None), len(album.weights) - spare
    with forcing(*route.split()):
        assert_wait(collection_of(album).draws(need), enumeration.album_draws(album, need, HORIZON))


@pytest.mark.parametrize(
    "route",
    ["occupancy_table", "occupancy_waits", "any_draws rounded_walk", "poisson_counts summed"],
)
@some
@given(album=albums(5), draws=st.integers(0, 7))
def test_kinds_held(route, album, draws):
    with forcing(*route.split()):
        assert_law(collection_of(album).distinct(draws), enumeration.album_distinct(album, draws))


@pytest.mark.parametrize(
    "routes",
    [
        "pity_table single_draws",
        "pity_table any_draws",
        "pity_on_demand pity_walk single_draws",
        "pity_on_demand pity_walk any_draws",
        "pity_on_demand without_pity",
    ],
)
@some
@given(album=albums() | st.just(Album((1, 1, 1, 1))), rule=points())
def test_pity(routes, album, rule):
    album, size = replace(album, copies=1, points=rule), len(album.weights)
    with forcing(*routes.split()):
        assert_wait(collection_of(album).draws(), enumeration.album_draws(album, size, 25))


@pytest.mark.parametrize("spend", ["last", "asap"])
@pytest.mark.parametrize("cost, earn", [(1, 1), (3, 1), (3, 2), (1, 3), (2, 5)])
@pytest.mark.parametrize(
    "rules",
    [{"size": 7}, {"size": 9, "pack": 3}, {"size": 5, "blank": "1/3"}, {"weights": [1, 2, 2, 5]}],
)
def test_a_wait_with_pity_has_no_gap_that_it_denies(rules, cost, earn, spend):
    album = bp.Collection(**rules, pity=bp.Pity(cost, earn, spend))
    for need, owned, held in product(range(1, album.size + 1), (0, 1, 3), (0, 2)):
        with forcing("pity_on_demand"):
            wait = album.given(range(owned), held).draws(need)
        least, greatest = wait.support()
        assert all(wait._law.possible(n) == (wait.pmf(n) > 0) for n in range(least, greatest + 1))


@pytest.mark.parametrize("weights", [[1, 2, 3, 4, 5, 5], [2, 2, 4, 10], [3, 7]])
@pytest.mark.parametrize("blank", [0, "1/3"])
def test_subset_sums_give_the_same_series(weights, blank):
    for need in range(1, len(weights) + 1):
        series = []
        for route in ("subset_sums", "every_count"):
            with forcing(route):
                terms = bp.Collection(weights=weights, blank=blank).draws(need)._law.tail.terms
            series.append({key: weight for key, weight in terms.items() if weight})
        assert series[0] == series[1]


@pytest.mark.parametrize(
    ("route", "rules"),
    [
        ("each_value", {"size": 6, "pack": 2}),
        ("rounded_walk", {"size": 6, "pack": 2}),
        ("each_value", {"weights": [1, 2, 2, 9]}),
        ("stepped_series", {"weights": [1, 2, 2, 9]}),
    ],
)
def test_sums_of_waits(route, rules):
    with forcing(route):
        twice = bp.Collection(**rules).draws().sum_of(2)
        for n in (9, 70, 200):
            assert_digits(partial(twice.pmf, n), twice.pmf(n))


@pytest.mark.parametrize("route", ["graph", "sign"])
def test_the_possible_steps_of_a_process(route):
    def step(at):
        return {0: "1/2", 3: "1/2"} if at == 2 else {at + 1: 1}

    with forcing(route):
        law = bp.Process(0, step).steps(lambda at: at == 3)._law
        assert [n for n in (9, 8, *range(8)) if law.possible(n)] == [9, 3, 6]


@pytest.mark.parametrize(
    "routes",
    [
        "exact_series renewal",
        "rounded_series convolution summed renewal packed",
        "convolution termwise",
        "convolution transform",
        "closed_form binomial",
    ],
)
@some
@given(gacha=gachas(), items=st.integers(1, 3), pulls=st.integers(0, 12))
def test_banners(routes, gacha, items, pulls):
    with forcing(*routes.split()):
        assert_wait(banner_of(gacha).pulls(items), enumeration.gacha_pulls(gacha, items, HORIZON))
        assert_law(banner_of(gacha).items(pulls), enumeration.gacha_items(gacha, pulls))


@pytest.mark.parametrize(
    "routes", ["written_out packed", "lazy_sum packed", "lazy_sum termwise", "transform"]
)
@some
@given(weights=st.dictionaries(st.integers(-9, 9), st.integers(1, 5), min_size=1, max_size=4))
def test_finite_sums(routes, weights):
    def moves(total):
        return [(weight, total + n) for n, weight in weights.items()]

    with forcing(*routes.split()):
        assert_law(
            bp.distribution(weights).sum_of(3), enumeration.after_steps({0: 1}, moves, 3, int)
        )


@pytest.mark.parametrize(
    ("route", "name"),
    [*product(["closed_form", "summed"], ["min_of", "max_of"]), ("union_bound summed", "max_of")],
)
def test_moments_of_extremes(route, name):
    with forcing(*route.split()):
        extreme = getattr(bp.Collection(5).draws(), name)(4)
        assert_digits(extreme.variance, extreme.variance())


@pytest.mark.parametrize("route", ["closed_form", "by_new_balls"])
def test_replacement(route):
    def draws():
        return bp.Game(2, 2, 5, replace=True).calls("row", 2)

    chances = [draws().pmf(n) for n in range(HORIZON)]
    with forcing(route):
        assert_wait(draws(), chances)


def test_an_impossible_value_of_a_long_sum_is_proven_so():
    evens = bp.distribution({0: 1, 2: 2}).max_of(10**6).sum_of(1000)
    assert evens.pmf(1999, digits=3) == 0


@pytest.mark.parametrize("route", ["monomials", "exact_powers"])
def test_the_winners_of_a_hall(route):
    chances = bp.Game(2, 2, 6, lettered=True).winners("line", 7).pmf(range(8))
    with forcing(route):
        assert_law(bp.Game(2, 2, 6, lettered=True).winners("line", 7), dict(enumerate(chances)))
