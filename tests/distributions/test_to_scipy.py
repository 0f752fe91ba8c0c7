"""`to_scipy`, against scipy's own distributions and against the fractions."""

import math
import pickle
import pickletools
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import bingoprob as bp

TWINS = {
    "binom": (bp.Banner("30%").items(40), stats.binom(40, 0.3)),
    "geom": (bp.Banner("2%").pulls(), stats.geom(0.02)),
    "hypergeom": (bp.Game(2, 5, 80).hits(20), stats.hypergeom(80, 10, 20)),
    "nbinom": (bp.Banner("10%").pulls(3), stats.nbinom(3, 0.1, loc=3)),
}
PRIZES = bp.distribution({"-0.1": 4, "0.25": 3, "1/3": 2, 10**6: 1})


@pytest.fixture(params=TWINS)
def twins(request):
    model, theirs = TWINS[request.param]
    return model.to_scipy(), theirs


def test_it_is_frozen_as_theirs_are(twins):
    ours, theirs = twins
    assert type(ours) is type(theirs)
    assert isinstance(ours.dist, stats.rv_discrete)
    assert ours.support() == theirs.support()


@pytest.mark.parametrize("name", ["pmf", "cdf", "sf", "logpmf", "logcdf", "logsf"])
def test_chances_agree(twins, name):
    ours, theirs = (getattr(each, name) for each in twins)
    points = np.arange(-2, 118).reshape(3, 40)
    expected = np.vectorize(theirs)(points)  # scipy 1.11 fails on an array in nbinom.logcdf
    assert_allclose(ours(points), expected, rtol=1e-8, atol=1e-13 * name.startswith("log"))
    assert type(ours(4)) is np.float64
    assert ours([]).shape == (0,)
    assert_array_equal(ours([np.nan, -np.inf]), theirs([np.nan, -np.inf]))


def test_between_the_values_and_past_them(twins):
    ours, _ = twins
    assert (ours.pmf(4.5), ours.cdf(4.5), ours.sf(4.5)) == (0, ours.cdf(4), ours.sf(4))
    for far in (1e9, 1e300, np.inf):
        assert (ours.pmf(far), ours.cdf(far), ours.sf(far)) == (0, 1, 0)


def test_quantiles_agree(twins):
    ours, theirs = twins
    for count in (1, 30, 3000):
        qs = [*np.random.default_rng(count).random(count), 0, 1, -1, 2, np.nan]
        assert_array_equal(ours.ppf(qs), theirs.ppf(qs))
        assert_array_equal(ours.isf(qs), theirs.isf(qs))
    assert (ours.median(), ours.interval(0.9)) == (theirs.median(), theirs.interval(0.9))


def test_moments_agree(twins):
    ours, theirs = twins
    assert_allclose(ours.stats("mvsk"), theirs.stats("mvsk"), rtol=1e-11)
    assert_allclose([ours.mean(), ours.var(), ours.std()], [*theirs.stats(), theirs.std()])
    assert_allclose([ours.moment(k) for k in range(5)], [theirs.moment(k) for k in range(5)])
    assert_allclose(ours.entropy(), theirs.entropy(), rtol=1e-6)
    assert_allclose(ours.expect(np.square), theirs.moment(2))
    for limits in ({"lb": 4, "ub": 9}, {"lb": 4, "ub": 9, "conditional": True}):
        assert_allclose(ours.expect(**limits), theirs.expect(**limits))


def test_a_quantile_at_a_step_is_that_step(twins):
    ours, _ = twins
    values = np.arange(ours.support()[0], 10)
    assert_array_equal(ours.ppf(ours.cdf(values)), values)
    assert_array_equal(ours.isf(ours.sf(values)), values)
    assert_array_equal(ours.ppf(np.nextafter(ours.cdf(values), 1)), values + 1)
    assert [ours.ppf(ours.cdf(n)) for n in values] == list(values)


def test_typed_steps():
    tenths = bp.distribution(dict.fromkeys(range(1, 11), 1)).to_scipy()
    assert list(tenths.ppf([k / 10 for k in range(1, 11)])) == list(range(1, 11))
    assert list(tenths.isf([k / 10 for k in range(1, 10)])) == list(range(9, 0, -1))


def test_far_tails_keep_their_digits():
    album = bp.Collection(50).draws()
    ours = album.to_scipy()
    for name, n in [("pmf", 50), ("cdf", 51), ("pmf", 30_000), ("sf", 30_000)]:
        assert getattr(ours, name)(n) == float(getattr(album, name)(n)) > 0
    assert ours.isf(ours.sf(30_000)) == 30_000
    assert ours.ppf(1e-300) == 50
    assert_allclose(ours.logcdf(30_000), -ours.sf(30_000))
    wait = TWINS["geom"][0].to_scipy()
    assert_allclose(wait.logsf(10**9), 10**9 * math.log1p(-0.02), rtol=1e-14)
    assert_allclose(wait.expect(lb=20_001, conditional=True), 20_050)


def test_an_array_that_runs_past_the_least_float():
    wait = bp.Banner("0.999").pulls(2)
    values = range(1, 140)
    assert list(wait.to_scipy().pmf(values)) == [float(p) for p in wait.pmf(values)]
    for n in range(105, 115):
        assert wait.to_scipy().pmf(n) == float(wait.pmf(n))
    flips = bp.distribution({0: 1, 1: 10**9}).sum_of(50)
    assert list(flips.to_scipy().cdf(range(51))) == [float(p) for p in flips.cdf(range(51))]


def test_amounts():
    ours = PRIZES.to_scipy()
    values = [-0.1, 0.25, 1 / 3, 1e6]
    assert ours.support() == (-0.1, 1e6)
    assert list(ours.pmf([*values, 0, 0.3])) == [0.4, 0.3, 0.2, 0.1, 0, 0]
    assert list(ours.cdf(values)) == [0.4, 0.7, 0.9, 1]
    assert list(ours.cdf(np.nextafter(values, -1))) == [0, 0.4, 0.7, 0.9]
    assert list(ours.ppf([0.4, 0.7, 0.9, 1])) == values
    assert set(ours.rvs(200, random_state=1)) == set(values)
    assert ours.rvs(random_state=1) in values
    assert (ours.mean(), ours.var()) == (float(PRIZES.mean()), float(PRIZES.variance()))
    assert_allclose(ours.expect(), ours.mean())
    endless = TWINS["geom"][0].times("0.1").to_scipy()
    assert_allclose(endless.pmf([0.3, 0.35]), [0.02 * 0.98**2, 0])
    assert (
        list(endless.pmf([1e20, 1e300])) == list(endless.sf([1e20, sys.float_info.max])) == [0, 0]
    )
    assert endless.ppf(endless.cdf(0.7)) == 0.7


@settings(max_examples=settings().max_examples // 2)
@given(st.dictionaries(st.fractions(-(10**20), 10**20), st.integers(1, 9), min_size=1, max_size=5))
def test_any_values_count_as_their_floats(weights):
    ours = bp.distribution(weights).to_scipy()

    def chance(test):
        return float(Fraction(sum(w for v, w in weights.items() if test(float(v))), total))

    total = sum(weights.values())
    for x in map(float, weights):
        assert ours.pmf(x) == pytest.approx(chance(x.__eq__), rel=1e-15)
        assert (ours.cdf(x), ours.sf(x)) == (chance(x.__ge__), chance(x.__lt__))
        assert ours.ppf(ours.cdf(x)) == x


def test_shares_of_a_prize():
    share = bp.Game(1, 2, 4).share("blackout", mine=2, cards=50)
    ours = share.to_scipy()
    qs = [k / 64 for k in range(1, 64)]
    assert list(ours.ppf(qs)) == [float(value) for value in share.quantile(qs)]
    assert ours.pmf(1 / 7) == float(share.pmf("1/7")) > 0


def test_one_value_and_vast_ones():
    certain = bp.distribution({3: 1}).to_scipy()
    assert (certain.ppf(0.2), certain.var(), certain.moment(3), certain.rvs()) == (3, 0, 27, 3)
    assert np.isnan(certain.stats("s"))
    assert set(bp.distribution({0: 1, 10**30: 1}).to_scipy().rvs(30, random_state=1)) == {0, 1e30}
    with pytest.raises(bp.InputError, match="1e308"):
        bp.distribution({0: 1, 10**400: 1}).to_scipy()


def test_samples_are_the_quantiles_of_the_given_generator(twins):
    ours, theirs = twins
    samples = ours.rvs((50, 40), random_state=np.random.default_rng(5))
    assert samples.dtype == np.int64
    assert_array_equal(samples, theirs.ppf(np.random.default_rng(5).uniform(size=(50, 40))))
    assert type(ours.rvs()) is int
    assert ours.rvs(0).shape == (0,)


def test_samples_of_a_rare_item_and_of_a_walk_with_gaps():
    uniform = np.random.RandomState(2).uniform(size=1500)
    rare = bp.Banner("1e-7").pulls().to_scipy()
    assert_array_equal(rare.rvs(1500, random_state=2), stats.geom(1e-7).ppf(uniform))
    walk = bp.Process(2, lambda held: [(held + 1, "1/2"), (held - 1, "1/2")])
    steps = walk.steps(until=lambda held: held in (0, 4))
    assert_array_equal(steps.to_scipy().rvs(1500, random_state=2), 2 * stats.geom(0.5).ppf(uniform))


def test_it_pickles_with_its_generator_and_names_no_module_that_may_move():
    ours = PRIZES.to_scipy()
    ours.random_state = 7
    data = pickle.dumps(ours)
    assert_array_equal(pickle.loads(data).rvs(20), ours.rvs(20))
    texts = {str(argument) for _, argument, _ in pickletools.genops(data)}
    assert {text for text in texts if text.startswith("bingoprob.")} == {"bingoprob.stored"}


def test_without_scipy_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.stats", None)
    with pytest.raises(ImportError, match="pip install scipy"):
        PRIZES.to_scipy()


@pytest.mark.parametrize(
    ("rate", "base", "wanted"), [("1/4", 1.32, 33), ("1/4", 1.2, 3), ("3/5", 2, 6)]
)
def test_expect_goes_on_while_its_terms_matter(rate, base, wanted):
    """E[b^X] = pb / (1 - qb). An array of integers would wrap round at 2**63."""
    wait = bp.Banner(rate).pulls().to_scipy()
    assert_allclose(wait.expect(lambda x: base**x), wanted, rtol=1e-10)


def test_expect_finds_a_function_that_starts_far_out():
    wait = bp.Banner("1/4").pulls().to_scipy()
    assert_allclose(wait.expect(lambda x: x > 500), 0.75**500)
    assert_allclose(wait.expect(lambda x: x & 1), 4 / 7)


@pytest.mark.parametrize("base", [1.333, 4 / 3, 2])
def test_expect_warns_if_floats_end_before_the_sum_does(base):
    with pytest.warns(RuntimeWarning, match="did not converge"):
        bp.Banner("1/4").pulls().to_scipy().expect(lambda x: base**x)


def test_expect_warns_if_chances_too_small_for_a_float_would_matter():
    items = bp.Banner("1/100").items(300).to_scipy()
    assert_allclose(items.expect(), 3)
    with pytest.warns(RuntimeWarning, match="did not converge"):
        items.expect(lambda x: np.exp(8 * x - 1000))


def test_expect_honours_maxcount_and_tolerance():
    wait, lengths = bp.Banner("1/4").pulls().to_scipy(), []

    def power(x):
        lengths.append(len(x))
        return 1.32**x

    with pytest.warns(RuntimeWarning, match="did not converge in 50 terms"):
        assert_allclose(wait.expect(power, maxcount=50), 33 * (1 - 0.99**50))
    assert lengths == [50]
    assert_allclose(wait.expect(maxcount=150), 4)
    assert 1e-6 < 33 - wait.expect(power, tolerance=1e-2) < 1e-2
    with pytest.raises(bp.InputError, match="maxcount"):
        wait.expect(maxcount=0)
