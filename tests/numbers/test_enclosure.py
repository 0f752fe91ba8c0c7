"""Every error analysis: at a few bits of precision, its bounds enclose the exact value.

Each test fails if its analysis loses an error term.
`python tests/support/error_terms.py` checks that, by deleting each term in turn.
The kernels that need no model are in `tests/kernels/test_kernel_bounds.py`.
"""

import cmath
from decimal import Decimal
from fractions import Fraction
from math import factorial, prod

import mpmath
import pytest
import sympy
from error_terms import ROOT, TERMS, assert_encloses
from hypothesis import assume, example, given
from hypothesis import strategies as st
from models import albums, banner_of, chains, collection_of, fewer, gachas, points

import bingoprob as bp
from bingoprob.collecting import poisson_counts, poisson_times
from bingoprob.distributions import averages, extremes
from bingoprob.kernels import monomials, power_sums, weights
from bingoprob.kernels.quadrature import panel
from bingoprob.markov import absorption
from bingoprob.markov.elimination import Elimination
from bingoprob.numbers.bounds import enclosed, exactly, power, ratio
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.options import at_precision, precision
from bingoprob.runtime.routes import forcing

few_bits = st.integers(4, 24)


@pytest.fixture(autouse=True)
def _no_guard_digits(monkeypatch):
    """Spare digits would hide a missing error term."""
    monkeypatch.setattr(weights, "GUARD", 0)
    monkeypatch.setattr(monomials, "_digits_for", lambda bits: 7)
    monkeypatch.setattr(monomials, "_places_for", lambda bits: 1)


def assert_chances_enclosed(bits, dist, count):
    law = dist._law
    for n in reversed(range(law.support[0], law.support[0] + count)):
        assert_encloses(bits, law.sf, n)
        assert_encloses(bits, law.pmf, n)


@given(st.fractions(), st.fractions(), st.integers(0, 30), st.integers(4, 80))
def test_interval_arithmetic(a, b, exponent, bits):
    x, y = 1 + enclosed(Exact(a) - 1, bits), enclosed(Exact(b), bits)
    assert_encloses(bits, lambda: x * y - x + Exact(b) * x * x, value=a * b - a + b * a * a)
    assert_encloses(bits, power, x, exponent, value=a**exponent)
    assert_encloses(bits, ratio, a.numerator * 3**400, a.denominator * 3**400, value=a)


@given(st.integers(-3, 3), st.integers(1, 5), st.integers(4, 40))
def test_a_power_of_nearly_one(step, doublings, bits):
    close, exponent = Exact(step, 2 ** (bits + 12)), 2**doublings
    near = 1 + enclosed(close, bits)
    assert_encloses(bits, power, near, exponent, value=(1 + close) ** exponent)


@given(st.sampled_from([4, 8, 16]), st.integers(0, 2), st.integers(1, 2), few_bits)
def test_bonferroni_remainder(size, spare, pack, bits):
    with forcing("rounded_walk"):
        assert_chances_enclosed(bits, bp.Collection(size, pack=pack).distinct(size), 5)
    with forcing("bonferroni"):
        law = bp.Collection(size, pack=pack).draws(size - spare)._law
        for n in (size, 2 * size, 4 * size, 9 * size):
            assert_encloses(bits, law.sf, n)


@given(albums(), points(), few_bits)
def test_rounded_walks(album, rule, bits):
    assume(album.copies == 1)
    collection = bp.Collection(
        weights=album.weights, pack=album.pack, pity=bp.Pity(rule.cost, rule.earn, rule.spend)
    )
    with forcing("pity_on_demand", "pity_walk"):
        assert_chances_enclosed(bits, collection.draws(), 12)
        assert_encloses(bits, collection.draws()._law.moment, 2)


@given(albums(3), gachas(), st.integers(2, 5), few_bits)
def test_rounded_convolutions(album, gacha, copies, bits):
    with forcing("convolution", "lazy_sum"):
        assert_chances_enclosed(bits, collection_of(album).draws().sum_of(copies), 10)
        assert_chances_enclosed(bits, banner_of(gacha).items(9), 5)


@given(gachas(), few_bits)
def test_rounded_series(gacha, bits):
    with forcing("rounded_series"):
        assert_chances_enclosed(bits, banner_of(gacha).pulls(), 30)


@given(st.integers(3, 12), st.booleans(), st.integers(1, 2), st.integers(4, 12))
def test_the_rest_of_a_finite_moment(gap, far, order, bits):
    # The first term is exact in binary, so only the bound on the rest can cover the others.
    rare = bp.distribution({0: 2**39, 1: 2**39 - 1, gap * 100**far: 1})
    law = rare.min_of(2)._law
    assert_encloses(bits, law.moment, order)


@given(st.integers(2, 4), st.integers(2, 3), st.booleans(), st.integers(1, 2), st.integers(0, 40))
@example(2, 2, True, 1, 11)  # where the far part alone is too little
def test_the_rest_of_an_infinite_moment(size, copies, greatest, order, n):
    draws = bp.Collection(size).draws()
    law = (draws.max_of(copies) if greatest else draws.min_of(copies))._law
    rest = law.moment(order) - sum(k**order * law.pmf(k) for k in range(n + 1))
    assert exactly(law._rest, order, n) >= rest
    for route in ("summed", "union_bound summed"):
        with forcing(*route.split()):
            assert_encloses(4 + n // 4, law.moment, order)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("wanted", [0, 4, 12])
def test_the_union_bound_on_a_maximum(monkeypatch, order, wanted):
    monkeypatch.setattr(extremes, "working_bits", lambda: wanted)
    law = bp.Collection(3).draws().max_of(2).max_with(bp.Banner("1/4").pulls()).max_with(4)._law
    with forcing("union_bound", "summed"):
        assert_encloses(60, law.moment, order)


@pytest.mark.parametrize("last", [-1, 1])
def test_the_rest_of_an_expectation(monkeypatch, last):
    law = bp.distribution({n: 8 ** (12 - n) for n in range(1, 13)})._law
    payoffs = {n: Exact(last if n == 12 else int(n == 1)) for n in law.values()}
    monkeypatch.setattr(averages, "precision", lambda: precision() and 2)
    assert_encloses(200, averages.expectation, law, payoffs | {4: Exact(1, 2)})


@given(chains(7), st.integers(1, 3), few_bits)
def test_absorption(chain, order, bits):
    rule, stops = chain
    process = bp.Process(0, rule.__getitem__)
    with pytest.MonkeyPatch.context() as patch:
        # So few digits that the margin is often too small, and only the check can tell.
        patch.setattr(absorption, "_digits", lambda states: (3, 3))
        assert_encloses(bits + 30, process.steps(stops.__contains__)._law.moment, order)
        assert_encloses(bits + 30, process.outcome(stops.__contains__)._law.pmf, stops[0])
    assert_chances_enclosed(bits, process.steps(stops.__contains__), 8)
    for route in ("stepping", "squaring"):
        with forcing(route):
            assert_chances_enclosed(bits, process.after(6), 3)


@pytest.mark.parametrize("top", [2, 3, 4])
def test_absorption_with_a_margin_that_rounds_away(monkeypatch, top):
    monkeypatch.setattr(absorption, "_digits", lambda states: (6, 3))
    ladder = bp.Process(0, lambda level: {level + 1: "3/7", max(level - 1, 0): "4/7"})
    assert_encloses(40, ladder.steps(lambda level: level == top)._law.moment, 1)


@pytest.mark.parametrize("skew", ["0.9", "1.1"])
@pytest.mark.parametrize("direction", ["backward", "forward"])
def test_absorption_trusts_no_elimination(monkeypatch, direction, skew):
    solve, skews = getattr(Elimination, direction), [Decimal(skew)] * 4  # the first try's solves

    def skewed(equations, constants):
        factor = skews.pop() if skews else 1
        return [factor * x for x in solve(equations, constants)]

    monkeypatch.setattr(Elimination, direction, skewed)
    gambler = bp.Process(1, lambda purse: {purse + 1: 0.5, purse - 1: 0.5})
    if direction == "backward":
        assert_encloses(40, gambler.steps(lambda n: n in (0, 5))._law.moment, 1, value=4)
    else:
        assert_encloses(40, gambler.outcome(lambda n: n in (0, 5))._law.pmf, 5, value=Exact(1, 5))
    assert skews == []


@given(st.integers(1, 3), few_bits)
def test_a_rounded_mixture_of_waits(items, bits):
    banner = bp.Banner("1/3", hard=3, featured=["1/3", "1/2", 1])
    with forcing("top_items", "convolution"):
        assert_chances_enclosed(bits, banner.pulls(items), 9)


@given(st.integers(1, 5), few_bits)
def test_shares_leave_out_unlikely_winners(mine, bits):
    share = bp.Game(1, 1, 16).share("line", mine, 12, within=1)._law
    assert_encloses(bits, share.moment, 2)
    assert_encloses(bits, share.sf, share.unit // 3)


def weighted_albums():
    weights = st.lists(st.integers(1, 9), min_size=1, max_size=4)
    return st.builds(
        bp.Collection, weights=weights, copies=st.integers(1, 3), blank=st.sampled_from([0, "1/3"])
    ).filter(lambda album: album.copies > 1 or len(set(album.weights)) > 1)


@given(weighted_albums(), st.integers(0, 40), st.integers(1, 30), st.integers(0, 7))
def test_the_growth_near_a_panel(album, start, width, turn):
    odds = album._odds()
    z = (start + 2 * width * cmath.exp(1j * turn * cmath.pi / 4)) / 8
    rates = [weight / odds.scale for weight, count in odds.classes for _ in range(count)]
    short = [
        cmath.exp(-p * z) * sum((p * z) ** d / factorial(d) for d in range(odds.copies))
        for p in rates
    ]
    assert abs(1 - prod(1 - chance for chance in short)) <= 2 ** poisson_times._growth(
        odds, start, width
    )


@fewer
@given(weighted_albums(), st.integers(0, 3), st.integers(1, 3), few_bits, st.booleans())
def test_poisson_times(album, spare, order, bits, coarse):
    law = album.draws(max(album.size - spare, 1))._law
    with pytest.MonkeyPatch.context() as patch, forcing("poisson_times"):
        patch.setattr(poisson_times, "_flat_until", lambda odds, new: 0)  # its error would hide all
        if coarse:  # many nodes, and few places for their values
            patch.setattr(poisson_times, "_nodes", lambda: 16)
            patch.setattr(poisson_times, "_places", lambda nodes: 4)
        assert_encloses(bits + 20 * coarse, law.moment, order)


@pytest.mark.parametrize("side", [-1, 1])
def test_poisson_times_with_panels_off_by_their_whole_error(monkeypatch, side):
    # A real panel errs by far less than its bound, which would hide a bound that is too small.
    def off_by_a_thousandth(values, slack, height):
        integral, error = panel(values, slack, height)
        return integral + side * integral / 1000, error + abs(integral) / 1000

    monkeypatch.setattr(poisson_times, "panel", off_by_a_thousandth)
    with forcing("poisson_times"):
        assert_encloses(60, bp.Collection(weights=[1, 99]).draws()._law.moment, 1)


@pytest.mark.parametrize("nodes, wanted", [(5, 60), (40, 2)], ids=["coarse panels", "an early end"])
@pytest.mark.parametrize("order", [1, 2])
def test_poisson_times_with_one_large_error(monkeypatch, nodes, wanted, order):
    monkeypatch.setattr(poisson_times, "_flat_until", lambda odds, new: 0)
    monkeypatch.setattr(poisson_times, "_nodes", lambda: nodes)
    monkeypatch.setattr(poisson_times, "_places", lambda nodes: 40)
    monkeypatch.setattr(poisson_times, "working_bits", lambda: wanted)
    with forcing("poisson_times"):
        assert_encloses(150, bp.Collection(weights=[1, 9]).draws()._law.moment, order)


@fewer
@given(weighted_albums(), st.integers(1, 3))
def test_the_flat_start_of_an_integral(album, order):
    with pytest.MonkeyPatch.context() as patch, forcing("poisson_times"):
        patch.setattr(poisson_times, "_flat_bits", lambda: 2)
        assert_encloses(40, album.draws()._law.moment, order)


@pytest.mark.parametrize("j", [1, 2, 3])
@pytest.mark.parametrize("rounding", [-3, 0, 3])
def test_a_flat_start_whose_last_value_is_rounded(j, rounding):
    # The least area that a falling S can have: it drops to its last value at once.
    t = sympy.Symbol("t")
    least = sympy.integrate(990 * t ** (j - 1), (t, 0, 7))
    area, error = poisson_times._flat_start(7, j, 1000, 990 + rounding, 3)
    assert area - error <= Fraction(least.p, least.q) <= area


@given(weighted_albums(), st.integers(0, 3), st.integers(0, 30), few_bits)
def test_poisson_counts(album, spare, draws, bits):
    with forcing("poisson_counts"):
        assert_chances_enclosed(bits, album.draws(max(album.size - spare, 1)), 20)
        assert_chances_enclosed(bits, album.distinct(draws), 4)


@fewer
@given(weighted_albums(), st.integers(0, 3), st.integers(1, 150), few_bits)
def test_stepped_powers(album, spare, last, bits):
    album = bp.Collection(weights=[*album.weights, 10], blank=album.blank)
    law = album.draws(max(album.size - spare, 1))._law
    with pytest.MonkeyPatch.context() as patch, forcing("stepped_series"):
        patch.setattr(power_sums, "_spare_bits", lambda terms: 0)
        table = at_precision(bits, law.table, last)
        for n, weight in table.items():
            assert Exact(weight, table.denominators[-1]) <= (
                law.pmf(n) if n <= last else law.sf(last)
            )
        assert_encloses(bits, law.sf, last)


@fewer
@given(few_bits)
def test_a_walk_that_goes_on(bits):
    def step(at):
        return {at + 1: "1/3", max(at - 1, 0): "2/3"}

    law = bp.Process(0, step).steps(lambda at: at == 3)._law
    with forcing("stepping"):
        for n in range(40):
            assert_encloses(bits, law.sf, n)


@pytest.mark.parametrize("bits", range(4, 40))
def test_a_walk_with_unlike_denominators(bits):
    """Their least common multiple has 145 bits, so the walk takes a shorter one."""
    primes = [11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71]

    def step(at):
        if at == "start":
            return dict.fromkeys(primes, "1/16")
        stop = Exact(at, at * at - 2)
        return {"stop": stop, at: 1 - stop}

    law = bp.Process("start", step).steps(lambda at: at == "stop")._law
    with forcing("stepping"):
        for n in range(6):
            running = sum(Exact(1, 16) * (1 - Exact(p, p * p - 2)) ** max(n - 1, 0) for p in primes)
            assert_encloses(bits, law.sf, n, value=running)


def test_unlike_denominators_give_no_weight_to_a_step_that_cannot_stop():
    def step(at):
        if at == "start":
            return dict.fromkeys(range(1001, 1017), "1/16")
        if at in ("left", "right"):
            return {"stop": 1}
        return {"left": Exact(1, at), "right": 1 - Exact(1, at)}

    law = bp.Process("start", step).steps(lambda at: at == "stop")._law
    assert at_precision(20, law._table, 3).values == (3,)


@example(Fraction(1, 10**9), 4)  # all of the tail is too small to be listed
@given(st.fractions(Fraction(1, 50), 60, max_denominator=50), st.integers(1, 30))
def test_a_poisson_law_from_below(mean, bits):
    with mpmath.workdps(60):
        rate = mpmath.mpf(Exact(mean))
        for d, weight in poisson_counts._poisson(*mean.as_integer_ratio(), bits).items():
            assert weight <= mpmath.exp(-rate) * rate**d / factorial(d) * 2**bits


@given(weighted_albums(), st.integers(0, 60))
def test_the_first_terms_for_unequal_odds(album, draws):
    assert_encloses(30, album._odds().first_terms, draws, value=album.draws().sf(draws))


@pytest.mark.parametrize("name", TERMS)
def test_the_listed_error_terms_are_in_the_code(name):
    file, present, _, _ = TERMS[name]
    assert (ROOT / "bingoprob" / file).read_text(encoding="utf-8").count(present) == 1
