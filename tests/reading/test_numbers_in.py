"""Numbers from other libraries, and arithmetic and formulas at their edges."""

import decimal
import warnings
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob import Banner, Collection, Exact

DIE = bp.distribution(dict.fromkeys(range(1, 7), 1))


@pytest.mark.parametrize("kind", [mpmath.mpf, sympy.Float, float, numpy.float64, numpy.longdouble])
@pytest.mark.parametrize("value", [2**53 - 1, 2**60, -(10**15) - 1, 10**22])
def test_a_whole_float_is_its_very_value(kind, value):
    assert bp.distribution({kind(value): 1}).mean() == value == Exact(kind(value))


def test_floats_of_other_widths():
    assert Exact(numpy.float32(2**30)) == 2**30
    with mpmath.workdps(40):
        long, short = mpmath.mpf(10**30 + 1), mpmath.mpf("0.006")
    assert (Exact(long), Banner(short).rate) == (10**30 + 1, Fraction(3, 500))
    assert Banner(numpy.float32(0.7) / 100).rate == Fraction(7, 1000)


@pytest.mark.parametrize("kind", [float, numpy.float32, numpy.float16, mpmath.mpf, sympy.Float])
def test_a_rounded_fraction_is_refused(kind):
    for value in (1 / 3, 2 / 3, 1 / 7):
        with pytest.raises(bp.InputError, match="may be rounded"):
            Banner(kind(value))


@given(st.integers(1, 9999))
def test_a_float_near_a_short_decimal_is_that_decimal(n):
    assert Banner(n / 100 / 100).rate == Banner(n * 0.0001).rate == Fraction(n, 10**4)


def test_anything_with_an_index_is_a_count():
    class Six:
        def __index__(self):
            return 6

    for six in (Six(), numpy.array(6)):
        assert Collection(six).draws().cdf(six, digits=six) == Decimal("0.0154321")
        assert bp.BINGO90.calls("row", six) == bp.BINGO90.calls("row", 6)
        assert bp.table(DIE, at=six).records()[0]["n"] == Exact(six) == 6


@given(st.fractions().filter(bool), st.decimals(-99, 99, places=30).filter(bool))
def test_arithmetic_with_a_decimal_rounds_once(a, b):
    x, y = Exact(a), Fraction(b)
    found = [x + b, b + x, x - b, b - x, x * b, b * x, x / b, b / x]
    expected = [a + y, a + y, a - y, y - a, a * y, a * y, a / y, y / a]
    assert found == [Decimal(e.numerator) / e.denominator for e in expected]


def test_the_coefficient_of_variation():
    with decimal.localcontext(prec=6):
        assert DIE.std() / DIE.mean() == Decimal("0.487950")
        assert (Decimal(4) ** Exact(1, 2), Exact(1, 4) ** Decimal("0.5")) == (2, Decimal("0.5"))


@pytest.mark.parametrize(
    ("specification", "text"),
    {
        ",.7_f": "-176,366.714_285_7",
        "._f": "-176366.714_286",
        ".5,e": "-1.763,67e+05",
        "020.4_%": "-000017636671.428_6%",
        "0=14,.1f": "-000,176,366.7",
        ">014.1f": "00000-176366.7",
        "_": "-1_234_567/7",
    }.items(),
)
def test_the_format_specifications_of_python_3_14(specification, text):
    assert format(Exact(-1234567, 7), specification) == text


def test_percentages_that_fall_short_warn():
    with pytest.warns(UserWarning, match='blank="98.6%"') as caught:
        assert Collection(weights=["0.7%", "0,7 %"]).draws().mean() == 3
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert Collection(weights=["0.7%"] * 2, blank="98.6%").draws().mean() == Exact(1500, 7)
        assert Collection(weights=["0.7%"] * 2, blank=0).draws().mean() == 3
        assert Collection(weights=["30%", "70%"]).size == 2


@pytest.mark.parametrize(
    "rates",
    [["1/50", "1/100"], ["1 in 50", "1 in 100"], [0.02, "0,01"], [Exact(1, 50), "1%"]],
    ids=str,
)
def test_drop_rates_that_fall_short_warn(rates):
    with pytest.warns(UserWarning, match='blank="97/100"'):
        assert Collection(weights=rates).draws().mean() == Exact(7, 2)
    assert Collection(weights=rates, blank="97/100").draws().mean() == Exact(350, 3)


def test_the_rest_of_many_rates_is_not_written_out():
    with pytest.warns(UserWarning, match=r"blank=1 - sum\(weights\)"):
        Collection(weights=[Exact(1, 1000 + k) for k in range(200)])


@pytest.mark.parametrize(
    ("wait", "inside", "outside"),
    [
        (Banner("10%").pulls(), "11/10", "10/9"),
        (Banner("10%").pulls(2).plus(3), "-21/20", -2),
        (Collection(3).draws().min_of(2), 2, "9/4"),
        (Collection(4, pack=2).draws().max_of(2), "19/10", 2),
        (Banner("1/2", hard=3, featured="1/2").pulls(), "7/5", "3/2"),
        (Banner(["1/2"] * 12 + ["9/10"]).pulls(), 2, 10),
    ],
)
def test_a_pgf_is_its_series(wait, inside, outside):
    z = Exact(inside)
    series = sum(float(wait.pmf(n) * z**n) for n in range(1500 if z < 1.2 else 400))
    assert float(wait.pgf(z)) == pytest.approx(series, rel=1e-4)
    for far in (outside, sympy.sqrt(2) * 8 * sympy.I):
        with pytest.raises(bp.InputError, match="diverges"):
            wait.pgf(far)


def test_a_pgf_at_zero():
    waiting = Banner("1/2").pulls()
    assert (waiting.plus(-1).pgf(0), waiting.pgf(0)) == (sympy.Rational(1, 2), 0)
    with pytest.raises(bp.InputError, match="diverges"):
        waiting.plus(-2).pgf(0)


def test_deep_nesting():
    shifted = alternating = raised = DIE
    for _ in range(40):
        raised = raised.max_of(2).plus(1)
    assert raised.mean(digits=4) == 46
    for _ in range(300):
        shifted = shifted.min_of(2).plus(1)
    assert (shifted.mean(digits=6), shifted.median()) == (301, 301)
    for _ in range(40):
        alternating = alternating.min_of(2).max_of(2).plus(1)
    assert alternating.median() == 43  # each round drives a cdf of over 0.382 to 1
    with pytest.raises(bp.TooLarge, match="nested too deeply"):
        for _ in range(300):
            alternating = alternating.min_of(2).max_of(2).plus(1)
        alternating.mean(digits=3)


def test_an_endless_recursion_in_a_caller_s_function_is_its_own():
    def endless(n):
        return endless(n)

    with pytest.raises(RecursionError):
        DIE.expect(endless)


def test_vast_exponents():
    coin = bp.distribution({1: 1, 2: 1})
    assert coin.max_of(10**20).sum_of(2).pmf(4, digits=5) == Decimal("1.0000")
    assert Collection(1).draws().max_of(10**30).mean() == Banner(1).items(10**30).cdf(10**30) == 1


def test_a_percentage_over_100_is_not_told_to_add_its_sign():
    with pytest.raises(bp.InputError, match=r"not '101%'$"):
        bp.Banner("101%")
