"""A formula survives sympy's tools: each gives the right value, or sympy's usual error."""

import builtins
import math
import pickle
import shutil
import subprocess
from fractions import Fraction

import mpmath
import numpy
import pytest
import sympy
from chains import MODELS, built, chain
from sympy.printing.codeprinter import PrintMethodNotImplementedError

import bingoprob as bp
from bingoprob import formulas

n, z = sympy.symbols("n z")
HALF = sympy.Rational(1, 2)

QUICK = [
    "Collection(6).draws()",
    "BINGO90.calls('row')",
    "BINGO90.calls('full house')",
    "Banner('1/2').pulls()",
    "Banner('1/3').pulls(2).times(49).plus(1)",
    "Banner('1/3').items(4)",
    "Banner('10%', soft=3, step='30%').pulls()",
    "Collection(3, pity=Pity(2)).draws()",
]


def close(value):
    return pytest.approx(float(value), rel=1e-12, abs=1e-13)


def or_refused(tool, *arguments):
    try:
        return tool(*arguments)
    except PrintMethodNotImplementedError:
        return None


def formulas_of(text):
    """Each formula with its symbol, and its value at some points."""
    dist = built(text)
    least, _ = dist.support()
    points = [1, HALF] + ([0] if least >= 0 else [])
    if least == -math.inf:  # E[z^X] then diverges for a small z
        points = [1, sympy.Rational(1023, 1024)]
    yield dist.pgf(z), z, {x: dist.pgf(x) for x in points}
    try:
        cdf = dist.cdf_formula(n)
    except bp.InputError:
        return
    yield cdf, n, {k: sympy.sympify(dist.cdf(k)) for k in (0, 1, 2, 3, 5, 6, 8, 17, 70, 99, 148)}


def as_python(x):
    return x if isinstance(x, int) else float(x)


def assert_python_is_right(formula, symbol, values):
    for modules in ("math", "numpy", "scipy", "mpmath", "sympy"):
        function = or_refused(sympy.lambdify, symbol, formula, modules)
        for x, value in values.items() if function else ():
            assert float(function(as_python(x))) == close(value), (modules, x)
        if function and modules in ("numpy", "scipy"):
            ints = [x for x in values if isinstance(x, int)]
            found = numpy.broadcast_to(function(numpy.array(ints)), len(ints))
            assert list(found) == [close(values[x]) for x in ints], modules
    code = or_refused(sympy.pycode, formula)
    for x, value in values.items() if code else ():
        names = {"math": math, "builtins": builtins, symbol.name: as_python(x)}
        assert eval(code, names) == pytest.approx(float(value), abs=1e-8), x


def term_by_term(formula):
    """Each Σ written out, since sympy's search for a closed form fails on some nested ones."""
    if isinstance(formula, sympy.Sum):
        *inner, (index, first, last) = formula.limits
        term = sympy.Sum(formula.function, *inner) if inner else formula.function
        values = range(first, last + 1)
        return sympy.Add(*(term_by_term(term.subs(index, value)) for value in values))
    if formula.has(sympy.Sum):
        return formula.func(*map(term_by_term, formula.args))
    return formula


def assert_rewritings_are_right(formula, symbol, values):
    assert "NaN" not in sympy.latex(formula)
    pickled, worked_out = pickle.loads(pickle.dumps(formula)), formula.doit()
    in_plain_sympy = sympy.sympify(sympy.srepr(formula))
    for x, value in list(values.items())[:5]:
        found = {
            "pickle": pickled.subs(symbol, x),
            "doit": worked_out.subs(symbol, x),
            "srepr": term_by_term(in_plain_sympy.subs(symbol, x)),
        }
        for name, other in found.items():
            assert sympy.expand(other.doit() - value) == 0, (name, x)


def in_c(cases, folder):
    """The values that C gives, for pairs of code and a declaration of its variable."""
    lines = [f'{{ {variable}; printf("%.17g\\n", (double)({code})); }}' for code, variable in cases]
    source = "#include <math.h>\n#include <stdio.h>\nint main() {\n" + "\n".join(lines) + "\n}\n"
    (folder / "formula.c").write_text(source, encoding="utf-8")
    subprocess.run(["gcc", "formula.c", "-o", "formula", "-lm"], cwd=folder, check=True)
    return [float(word) for word in subprocess.check_output([folder / "formula"]).split()]


def assert_c_is_right(texts, folder):
    cases, expected = [], []
    for text in texts:
        for formula, symbol, values in formulas_of(text):
            code = or_refused(sympy.ccode, formula)
            for x, value in values.items() if code else ():
                cases.append((code, f"double {symbol} = {float(x)}"))
                expected.append(pytest.approx(float(value), abs=1e-8))
    assert expected
    assert in_c(cases, folder) == expected


def assert_survives(text):
    for case in formulas_of(text):
        assert_python_is_right(*case)
        assert_rewritings_are_right(*case)
        for tool in (sympy.ccode, sympy.octave_code, sympy.mathematica_code):
            assert "gamma" not in (or_refused(tool, case[0]) or "").lower()


@pytest.mark.parametrize("text", QUICK)
def test_a_formula_survives(text):
    assert_survives(text)


@pytest.mark.slow
@pytest.mark.parametrize("text", MODELS)
def test_the_formulas_of_every_model_survive(text):
    assert_survives(text)
    for formula, symbol, values in formulas_of(text):
        simpler = sympy.simplify(formula)
        for x, value in list(values.items())[:7]:
            assert sympy.expand(simpler.subs(symbol, x).doit() - value) == 0, x


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100))
def test_the_formulas_of_a_chain_survive(seed):
    assert_survives(chain(seed))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_c_code_gives_the_right_values(tmp_path):
    assert_c_is_right([*QUICK, *MODELS, *map(chain, range(40))], tmp_path)


def test_code_is_written_where_the_language_has_the_functions():
    coupons, row = bp.Collection(6).draws().cdf_formula(n), bp.BINGO90.calls("row").cdf_formula(n)
    for tool in (sympy.ccode, sympy.octave_code, sympy.mathematica_code):
        assert "n" in tool(coupons)
        assert "n" in tool(row)
    assert "If[n == 0, 1, 0^n]" in sympy.mathematica_code(coupons)


def test_an_alternating_sum_does_not_cancel_to_noise():
    draws = bp.Collection(120).draws()
    formula, points = draws.cdf_formula(n), [0, 119, 120, 150, 700]
    values = [float(draws.cdf(k)) for k in points]
    assert list(sympy.lambdify(n, formula)(numpy.array(points))) == values
    assert [eval(sympy.pycode(formula), {"n": k}) for k in points] == values
    assert sympy.lambdify(n, formula)(10**12) == 1
    with pytest.raises(PrintMethodNotImplementedError):
        sympy.ccode(formula)


def test_what_is_made_of_a_formula_keeps_clear_of_poles():
    row = bp.BINGO90.calls("row")
    beyond = sympy.lambdify(n, 1 - row.cdf_formula(n), "scipy")
    assert list(beyond(numpy.arange(12))) == [close(row.sf(k)) for k in range(12)]


def test_lambdify_takes_what_numbers_users_have():
    draws, t = bp.Collection(3).draws(), sympy.Symbol("t")
    pgf = sympy.lambdify(z, draws.pgf(z))
    assert pgf(0.5j) == pytest.approx(complex(draws.pgf(sympy.I / 2)))
    assert pgf(Fraction(1, 2)) == close(draws.pgf(HALF))
    assert pgf(numpy.full((2, 3), 0.5)).shape == (2, 3)
    assert math.isnan(sympy.lambdify(z, draws.pgf(z), "math")(math.nan))
    assert sympy.lambdify(t, draws.pgf(sympy.exp(t)))(-math.log(2)) == close(draws.pgf(HALF))
    with mpmath.workdps(60):
        third = sympy.lambdify(z, draws.pgf(z), "mpmath")(mpmath.mpf(1) / 3)
        assert abs(third - mpmath.mpf(1) / 84) < mpmath.mpf(10) ** -59


def test_a_formula_equals_the_same_in_sympy_s_own_classes():
    house = bp.BINGO90.calls("full house").cdf_formula(n)
    assert house.args[1] == sympy.binomial(sympy.Min(90, n), 15)
    by_hand = sympy.binomial(sympy.Min(90, n), 15) / sympy.binomial(90, 15)
    assert sympy.simplify(house - by_hand) == 0
    assert bp.distribution({1: 1, 2: 3}).pgf(z) in {3 * z**2 / 4 + z / 4}


ROW = bp.Game(2, 2, 6).counts("row")


@pytest.mark.parametrize(
    "function, samples",
    [
        (formulas.coupon_cdf, [(1, 0), (1, 1), (4, 0), (4, 3), (40, 70)]),
        (formulas.coupon_pgf, [(1, 0), (1, 1), (4, 0), (4, 1), (4, -1)]),
        (formulas.coupon_mean, [(1,), (6,)]),
        (formulas.coupon_variance, [(1,), (6,)]),
        (formulas.occupancy, [(1, 0, 0), (3, 0, 0), (3, 2, 3), (3, 4, 2), (3, 9, 5)]),
        (formulas.banner_mean, [(0, 1), (0, 6), (1, 1), (1, 6)]),
        (formulas.fill_count, [(1, 1, 0, 0), (3, 5, 0, 6), (3, 5, 1, 2), (3, 5, 2, 15)]),
        (formulas.hypergeometric, [(0, 0, 0, 0), (9, 4, 0, 0), (9, 4, 9, 2), (9, 4, 3, 6)]),
        (lambda *rest: formulas.card_cdf(ROW, *rest), [(4, 0), (4, 4), (9, 3)]),
        (lambda *rest: formulas.hall_cdf(ROW, *rest), [(4, 0, 1), (4, 4, 3), (9, 3, 2)]),
    ],
)
def test_each_function_at_the_ends_of_its_ranges(function, samples):
    symbols = sympy.symbols("j k m N")[: len(samples[0])]
    formula = function(*symbols)
    on_arrays = sympy.lambdify(symbols, formula)(*numpy.array(samples).T)
    for sample, found in zip(samples, on_arrays):
        assert formula.subs(dict(zip(symbols, sample))).doit() == function(*sample)
        assert found == close(function(*sample))


@pytest.mark.parametrize("text", QUICK)
def test_a_pickled_formula_names_no_module_that_may_move(text):
    for formula, _, _ in formulas_of(text):
        data = pickle.dumps(formula)
        copy = pickle.loads(data)
        assert b"bingoprob.symbolic" not in data
        assert type(copy) is type(formula)
        assert copy.doit() == formula.doit()


@pytest.mark.parametrize("shape", [(0,), (2, 0)])
def test_lambdify_takes_an_empty_array(shape):
    cdf = sympy.lambdify("n", bp.Collection(4).draws().cdf_formula("n"), "numpy")
    found = cdf(numpy.empty(shape, dtype=int))
    assert (found.shape, found.dtype) == (shape, float)
