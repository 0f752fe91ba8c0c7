"""Operators, differences, prices, hazards and lazy maps."""

import math
import operator
import pickle
import random
from decimal import Decimal
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest
import sympy
from checks import assert_digits, assert_values, rounded
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from models import few, fewer
from oracles import arithmetic, players

import bingoprob as bp
from bingoprob import Banner, Exact, first_success
from bingoprob.kernels.binomial_sums import BinomialMixture
from bingoprob.runtime.options import at_precision
from bingoprob.runtime.routes import forcing

A, B = Banner("1/4").pulls(), Banner("1/6").pulls()
# Its tail has irrational rates, so no closed form.
IRRATIONAL = Banner("1/2", hard=2, featured="2/3").pulls()
rates = st.sampled_from([Fraction(1, 2), Fraction(2, 3), Fraction(3, 4), Fraction(1)])
chance_lists = st.tuples(st.lists(rates | st.just(0), max_size=2), rates).map(
    lambda parts: [*parts[0], parts[1]]
)
price_lists = st.lists(st.sampled_from([0, 1, 2, Fraction(3, 2)]), min_size=1, max_size=3)


def irrational_table():
    """One pull or two for a top item, as often as it takes."""
    table, arrival = {}, {0: 1.0}
    for tops in range(36):
        arrival = arithmetic.combined(operator.add, arrival, {1: 0.5, 2: 0.5})
        for n, chance in arrival.items():
            table[n] = table.get(n, 0) + chance * 2 / 3 / 3**tops
    return table


def waits():
    """Pairs of a Distribution and its table."""
    by_chances = chance_lists.map(lambda c: (first_success(c), arithmetic.tries(c)))
    return by_chances | st.just((IRRATIONAL, irrational_table()))


@st.composite
def chains(draw):
    dist, table = draw(waits())
    for _ in range(draw(st.integers(1, 3))):
        kind = draw(
            st.sampled_from(
                ["minus", "minus", "plus", "min", "max", "from", "times", "priced", "given"]
            )
        )
        number = draw(st.integers(-2, 3))
        if kind in ("minus", "plus", "min", "max"):
            other, its_table = draw(waits())
            if draw(st.booleans()):
                other, its_table = number - other, arithmetic.image(lambda x: number - x, its_table)  # noqa: B023
            name, function = {
                "minus": ("minus", operator.sub),
                "plus": ("plus", operator.add),
                "min": ("min_with", min),
                "max": ("max_with", max),
            }[kind]
            dist, table = (
                getattr(dist, name)(other),
                arithmetic.combined(function, table, its_table),
            )
        elif kind == "from":
            dist, table = number - dist, arithmetic.combined(operator.sub, {number: 1}, table)
        elif kind == "times":
            dist, table = dist * number, arithmetic.combined(operator.mul, {number: 1}, table)
        elif kind == "given":
            low, high = draw(st.sampled_from([(number, None), (None, number), (number, 4)]))
            inside = range(-(10**9) if low is None else low, 10**9 if high is None else high + 1)
            assume(sum(p for x, p in table.items() if inside.start <= x < inside.stop) > 0.02)
            dist = dist.given(low, high)
            table = arithmetic.given(lambda x: inside.start <= x <= inside.stop - 1, table)  # noqa: B023
        elif dist.support()[0] >= 0 and dist._denominator == 1:
            sale = draw(price_lists), draw(st.integers(1, 3)), draw(st.booleans())
            dist = dist.priced(sale[0], per=sale[1], cycle=sale[2])
            table = arithmetic.image(lambda n: arithmetic.bill(n, *sale), table)  # noqa: B023
    return dist, dict(sorted(table.items()))


def assert_like_table(dist, table):
    def near(value):
        return pytest.approx(value, rel=1e-8, abs=1e-10)

    mean = sum(x * p for x, p in table.items())
    assert float(dist.mean(12)) == near(mean)
    assert float(dist.variance(12)) == near(sum((x - mean) ** 2 * p for x, p in table.items()))
    assert_digits(dist.moment, dist.moment(2), 2)
    for x in range(-4, 6):
        assert float(dist.pmf(x)) == near(table.get(x, 0))
        assert float(dist.cdf(x)) == near(sum(p for value, p in table.items() if value <= x))
        assert_digits(dist.pmf, dist.pmf(x), x)
        assert_digits(dist.sf, 1 - dist.cdf(x), x)
    least, greatest = dist.support()
    assert least == min(table) or (least == -math.inf and table[min(table)] < 1e-12)
    assert greatest == max(table) or (greatest == math.inf and table[max(table)] < 1e-12)
    assert dist.mode() == next(x for x, p in table.items() if p > max(table.values()) - 1e-11)
    for q in (Fraction(1, 100), Fraction(1, 2), Fraction(3, 4)):
        x = dist.quantile(q)
        assert dist.cdf(x) - dist.pmf(x) < q <= dist.cdf(x)


@fewer
@given(chains())
def test_chains_against_enumeration(chain):
    assert_like_table(*chain)


@few
@given(chains())
def test_chains_have_tables_recipes_and_scipy(chain):
    dist, table = chain
    sheet = bp.table(dist, show=["pmf", "hazard"])
    assert sum(row["pmf"] for row in sheet.records()) > Decimal("0.997")
    assert bp.Table.from_json(sheet.to_json()).verify() == []
    assert pickle.loads(pickle.dumps(dist)) == dist
    frozen = dist.to_scipy()
    assert frozen.ppf([0.013, 0.61]).tolist() == dist.quantile(["0.013", "0.61"])
    assert frozen.expect(np.abs) == pytest.approx(float(sum(abs(x) * p for x, p in table.items())))
    assert frozen.cdf([-1e12, 1e12]).tolist() == [0, 1]
    assert "Distribution" in dist._repr_html_()


@few
@given(chance_lists, chance_lists, price_lists, st.integers(1, 3), st.booleans())
def test_against_players(first, second, prices, per, cycle):
    rng = random.Random(2026)

    def play():
        cost = arithmetic.bill(arithmetic.play_tries(first, rng), prices, per, cycle)
        return int(2 * (cost - arithmetic.play_tries(second, rng)))

    cost = first_success(first).priced(prices, per=per, cycle=cycle)
    dist = 2 * cost.minus(first_success(second))
    assert players.agrees([play() for _ in range(2000)], lambda n: float(dist.cdf(n, digits=6)))


@pytest.mark.parametrize("route", ["closed_form", "cut_tails"])
def test_who_finishes_first(route):
    with forcing(route):
        lead = A.minus(B)
        assert lead.mean() == -2
        assert_digits(lead.cdf, Exact(5, 9), -1)
        assert_digits(lead.pmf, Exact(1, 9), 0)
        assert_digits(lead.sf, Exact(1, 3) * Exact(3, 4) ** 200, 200)
        assert lead.quantile([0, "5/9", 1]) == [-math.inf, -1, math.inf]
        assert (2 * A).minus(2 * B).pmf(1, digits=3) == 0
        twice = lead.max_of(2).sum_of(2)
        assert_digits(twice.cdf, twice.cdf(0), 0)


def test_a_cut_tail_counts_as_a_loss():
    """A table puts all its later values on the next one, which must not count as that value's."""
    with forcing("cut_tails"), mock.patch("bingoprob.distributions.differences._reach") as reach:
        reach.return_value = 5
        table = A.minus(B)._law
        low, high = at_precision(50, table.pmf, 5).ends(100)
    assert low <= A.minus(B).pmf(5) <= high
    assert low == 0


def test_a_negated_wait():
    left = 100 - A
    assert (left.quantile("1/2"), left.quantile(0), left.quantile("3/4")) == (97, -math.inf, 98)
    assert (left.mode(), left.support()) == (99, (-math.inf, 99))
    assert left.pgf(2) == 2**100 * A.pgf("1/2")
    with pytest.raises(bp.InputError, match="diverges"):
        left.pgf("1/2")
    with pytest.raises(bp.InputError, match=r"finite support.*given\(at_least=limit\)"):
        left.map(abs)
    formula = left.cdf_formula("n")
    assert [formula.subs("n", k) for k in (-2, 98)] == sympy.sympify(left.cdf([-2, 98]))
    assert "P(X < 75) = 0.000753" in str(bp.table(left))
    assert bp.plot(left, ax=Figure().subplots()).patches[-1].get_height() == 0.25
    assert left.likelihood([99], unfinished=[97]) == Exact(7, 64)


def test_of_equal_modes_the_least_is_given_after_negation():
    assert (-Banner("1/2").pulls(2)).mode() == -3
    assert (-first_success(["1/3", "1/2", "1/4"])).mode() == -2


def test_a_gap_with_no_least_value_takes_every_operation():
    for cards in (1, 2):
        gap = bp.Game(2, 2, 5, replace=True).stages(["row", "column"], cards).gap(0, 1)
        assert gap.times(2).mean() == 0
        assert gap.given(at_least=0).pmf(1) == gap.pmf(1) / gap.sf(-1)
        assert (-gap).cdf(3) == gap.cdf(3)
        assert gap.max_with(0).mean() == -gap.min_with(0).mean() > 0
        assert bp.table(gap).verify() == []


@pytest.mark.parametrize("number", [2, np.int64(2), np.float64(2), "2", Decimal(2), Fraction(2)])
def test_operators(number):
    die = bp.distribution({1: 1, 4: 3})
    for dist, low, high in [
        (die + number, 3, 6),
        (number + die if not isinstance(number, str) else die + 2, 3, 6),
        (die - number, -1, 2),
        (number - die, 1, -2),
        (die * number, 2, 8),
        (number * die, 2, 8),
        (die / number, Fraction(1, 2), 2),
        (-die, -1, -4),
    ]:
        assert_values(dist, {low: Fraction(1, 4), high: Fraction(3, 4)})
        assert eval(repr(dist), vars(bp)) == dist
    assert (die * 0).support() == (A * 0).support() == (0, 0)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_an_operator_takes_one_number(operation):
    with pytest.raises(TypeError, match="plus or minus"):
        operation(A, B)
    with pytest.raises(TypeError):
        operation(np.array([1, 2]), A)


def test_prices():
    assert Banner("1/2").pulls().priced(1, per=2).mean() == Exact(4, 3)
    assert_digits(
        Banner("0.6%").pulls().priced(1600, per=10).mean, 1600 / (1 - Exact("0.994") ** 10)
    )
    step_up = Banner("0.5%").pulls().priced([500, 1000, 1500, 3000], per=10, cycle=True)
    assert (rounded(step_up.mean(), 8), step_up.std(8)) == (
        Decimal("29663.045"),
        Decimal("29945.255"),
    )
    assert [row["n"] for row in bp.table(step_up).records()[:5]] == [500, 1500, 3000, 6000, 6500]


@pytest.mark.parametrize("route", ["closed_form", "summed"])
@pytest.mark.parametrize("prices", [[3], [0, 5, 2]])
def test_the_moments_of_a_cost_by_each_route(route, prices):
    with forcing(route):
        cost = bp.Collection(4).draws().priced(prices, per=3)
        assert_digits(cost.variance, cost.variance())


def test_hazards():
    pulls = Banner("0.6%", soft=74, step="6%").pulls()
    assert pulls.hazard([0, 1, "1.5", 74, 90]) == [0, Exact("0.6%"), 0, Exact("6.6%"), 1]
    assert_digits(pulls.hazard, Exact("96.6%"), 89)
    with pytest.raises(bp.InputError, match="past the greatest value, 90"):
        pulls.hazard(91)
    sheet = bp.table(pulls, show="hazard", at=[89, 90, 91], places=1, style="percent")
    assert sheet.to_csv().split() == ["n,hazard", "89,96.6%", "90,100%", "91,"]
    assert bp.Table.from_json(sheet.to_json()).verify() == []
    ax = bp.plot(pulls, show="hazard", at=[91, 90, 1], ax=Figure().subplots(), percent=True)
    assert list(ax.lines[0].get_ydata())[:2] == [0.006, 1]
    assert ax.yaxis.get_major_formatter()(0.25, 0) == "25%"


@pytest.mark.slow
def test_a_progressive_jackpot():
    chances = bp.BINGO75.calls("blackout", 300).cdf(list(range(48, 76)))
    weeks = first_success(chances)
    assert weeks.mean(8) == rounded(weeks.mean(), 8) == Decimal("12.442426")
    assert weeks.hazard(3) == chances[2]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: A / 0, "divided by zero"),
        (lambda: A.priced(-1), "negative"),
        (lambda: A.priced([]), "at least one price"),
        (lambda: A.priced(1, per=0), "per must be at least 1"),
        (lambda: (A / 2).priced(1), "count of units"),
        (lambda: (A - 2).priced(1), "count of units"),
        (lambda: first_success([0]), "never reach a success"),
        (lambda: first_success(["1/2", 0]), "never reach a success"),
        (lambda: first_success([]), "at least one"),
        (lambda: first_success({"1/2", "1/3"}), "must be a list"),
        (lambda: first_success([2]), "probability"),
        (lambda: bp.solve(lambda n: Banner("1%", hard=n).pulls().mean(), 30, (1, 90)), "bisect"),
        (lambda: bp.solve(lambda p: Banner(p).pulls().median(), 7, ("5%", "50%")), "bisect"),
    ],
)
def test_bad_input_is_named(ask, cause):
    with pytest.raises(bp.InputError, match=cause):
        ask()


def test_the_costs_of_a_long_wait_get_rows_that_are_possible():
    cost = Banner("0.0001%").pulls().priced(["0.99", "4.99", "14.99"], per=10)
    assert cost.mode() == Exact("0.99")
    rows = bp.table(cost, digits=4).records()
    assert 150 < len(rows) < 250
    assert all((Fraction(row["n"]) - Fraction("5.98")) % Fraction("14.99") == 0 for row in rows)
    # The 0.1% point is pull 1,001, in bundle 101.
    first = Fraction(999_999, 10**6) ** 1000 - Fraction(999_999, 10**6) ** 1010
    assert (rows[0]["n"], rows[0]["pmf"]) == (Exact("1489.99"), rounded(first, 4))


def test_the_mode_of_bundles_is_sought_near_the_mean():
    draws = bp.Collection(670).draws()
    assert draws.priced(2, per=5).mode() == 1744
    beyond = [Fraction(chance) for chance in draws.sf(range(4350, 4370, 5), digits=15)]
    before, peak, after = map(operator.sub, beyond, beyond[1:])
    assert before < peak > after


def test_a_sum_of_mixtures_takes_their_tables_whole():
    mixed = bp.distribution({0: 1, 1: 2}).mix(lambda i: 1000 * B - 995 if i else A)
    chances = {n: Fraction(3, 4) ** (n - 1) / 12 for n in range(1, 1100)}
    chances[5] += Fraction(1, 9)
    chances[1005] += Fraction(5, 54)
    for total in (3, 10, 1010):
        chance = sum(p * chances[total - n] for n, p in chances.items() if n < total)
        assert mixed.sum_of(2).pmf(total, digits=25) == rounded(chance, 25)


def paid_out(k):
    return k * math.ceil(Exact(50, k))


def test_a_mapped_or_mixed_law_asks_only_for_the_chances_that_matter():
    counts, pmf = set(), BinomialMixture.pmf

    def noting(self, k, m):
        counts.add(k)
        return pmf(self, k, m)

    winners = bp.BINGO90.winners("row", 300)
    with mock.patch.object(BinomialMixture, "pmf", noting):
        paid = winners.map(paid_out)
        assert paid.mean(6) == winners.expect(paid_out, digits=6) == winners.mix(paid_out).mean(6)
        assert paid.std(6) > 0
        assert "any other value" in str(bp.table(paid))
        assert (1000 - winners).map(abs).median() == 999
        assert winners.mix(lambda k: A + k).cdf(3, digits=6) == winners.plus(A).cdf(3, digits=6)
    assert max(counts) < 100


@pytest.mark.parametrize("function", [paid_out, lambda k: k % 2, lambda k: -k, lambda k: 9**k])
def test_the_tail_that_a_map_leaves_out_is_in_its_bounds(function):
    items = Banner("1/50").items(40) + 1
    chances = {}
    for k in range(1, 42):
        chances[function(k)] = chances.get(function(k), 0) + items.pmf(k)
    mapped = items.map(function)
    assert_digits(mapped.variance, mapped.variance())
    assert mapped.mean() == sum(x * p for x, p in chances.items())
    for x, chance in chances.items():
        assert_digits(mapped.pmf, chance, x)
        above = sum(p for value, p in chances.items() if value > x)
        assert_digits(mapped.sf, above, x)
        for measure, truth in (("pmf", chance), ("sf", above)):
            found = at_precision(44, getattr(mapped._law, measure), x)
            low, high = (found, found) if isinstance(found, Exact) else found.ends(9999)
            assert low <= truth <= high
