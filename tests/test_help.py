"""What `help`, `dir` and the type checkers tell a user."""

import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bingoprob as bp

NAMES = [name for name in bp.__all__ if callable(getattr(bp, name))]


def calls():
    """Each public function, constructor and method."""
    for name in NAMES:
        value = getattr(bp, name)
        if isinstance(value, type) and issubclass(value, Exception):
            continue
        yield name, value
        if isinstance(value, type):
            for member in vars(value):
                if member[0] != "_" and inspect.isroutine(getattr(value, member)):
                    yield f"{name}.{member}", getattr(value, member)
    for name in bp.formulas.__all__:
        yield f"formulas.{name}", getattr(bp.formulas, name)


def test_dir_lists_the_public_names():
    assert set(dir(bp)) == {*bp.__all__, "__version__"}


def test_a_signature_reads_as_the_reference_writes_it():
    assert str(inspect.signature(bp.Pity)) == "(cost, earn=1, spend='last')"
    assert str(inspect.signature(bp.BINGO75.calls)) == "(win='line', cards=1)"
    assert str(inspect.signature(bp.Table.from_json)) == "(text)"
    assert len(str(inspect.signature(bp.table))) < 150


@pytest.mark.parametrize("name", [name for name in NAMES if name != "Exact"])
def test_help_shows_no_private_field(name):
    text = pydoc.render_doc(getattr(bp, name), renderer=pydoc.plaintext)
    assert re.findall(r"(?<![\w.)}])_[a-z]\w*", text) == []


@pytest.mark.parametrize(("name", "call"), list(calls()))
def test_a_call_of_several_arguments_lists_each(name, call):
    kinds = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    parameters = inspect.signature(call).parameters.values()
    arguments = {each.name for each in parameters if each.kind not in kinds} - {"self"}
    text = inspect.getdoc(call)
    assert "chance" not in text.splitlines()[0].replace("`chance`", "")
    if len(arguments) > 2:
        listed = text.partition("Parameters\n----------\n")[2].partition("\n\n")[0]
        names = re.findall(r"^\w[\w, ]*?(?= :|$)", listed, re.MULTILINE)
        assert set(", ".join(names).split(", ")) >= arguments
        assert "Examples\n--------\n" in text
        assert isinstance(call, type) or "Returns\n-------\n" in text


SCRIPT = """
from decimal import Decimal
from fractions import Fraction
from typing import assert_type

import bingoprob as bp
from bingoprob import Exact

third = Exact(1, 3)
assert_type(third * 2, Exact)
assert_type(1 - third / Fraction(2), Exact)
assert_type(third**2, Exact)
assert_type(third ** Exact(1, 2), Exact | float)
assert_type(2**third, Exact | float)
assert_type(third * 0.5, float)
assert_type(third + Decimal(1), Decimal)
calls = bp.BINGO75.calls("line")
assert_type(calls.mean(), Exact)
assert_type(calls.cdf(30, digits=4), Decimal)
assert_type(calls.cdf([30, 40]), list[Exact])
assert_type(calls.median(), int | Exact)
assert_type(calls.mode(), int | Exact)
assert_type(calls.quantile("99%"), int | Exact | float)
assert_type(calls.support(), tuple[int | Exact | float, int | Exact | float])
"""


@pytest.mark.slow
@pytest.mark.parametrize("checker", ["mypy", "pyright"])
def test_a_user_s_script_has_true_types(checker, tmp_path):
    pytest.importorskip(checker)
    script = tmp_path / "script.py"
    script.write_text(SCRIPT, encoding="utf-8")
    options = {"mypy": ["--strict"], "pyright": ["--pythonpath", sys.executable]}[checker]
    command = [sys.executable, "-m", checker, *options, str(script)]
    found = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert found.returncode == 0, found.stdout + found.stderr
