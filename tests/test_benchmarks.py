"""The benchmarks still load and run. Nothing here depends on their times."""

import importlib
import subprocess
import sys
from pathlib import Path

import pytest

from bingoprob.runtime.routes import ROUTES

FOLDER = Path(__file__).parents[1] / "benchmarks"
PARTS = sorted(path.stem for path in FOLDER.glob("*.py"))
NEEDS = {"icepool_baselines": "icepool", "storm_baseline": "stormpy", "observed": "scipy"}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks need a Unix")


@pytest.fixture
def load(monkeypatch):
    """Imports a part by its bare name. `games` also names a test helper, which is put back."""
    monkeypatch.syspath_prepend(FOLDER)
    for name in PARTS:
        monkeypatch.delitem(sys.modules, name, raising=False)
    yield importlib.import_module
    for name in PARTS:
        sys.modules.pop(name, None)


@pytest.mark.parametrize("name", PARTS)
def test_a_part_loads(load, name):
    if name in NEEDS:
        pytest.importorskip(NEEDS[name])
    assert Path(load(name).__file__).parent == FOLDER


def test_every_forced_route_exists(load):
    forced = " ".join(f"{pair.special} {pair.general}" for pair in load("routes").PAIRS)
    assert set(forced.split()) <= set(" ".join(ROUTES.values()).split())


def test_only_the_runner_is_a_program():
    programs = [path.name for path in FOLDER.glob("*.py") if "__main__" in path.read_text("utf-8")]
    assert programs == ["run.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("jobs --only strip", "| a strip of six tickets |"),
        ("routes --only one_shape", "| `one_shape` |"),
        ("packs --only cdf", "| `cdf(320)` | 0.13233330 |"),
        ("grid --query=mean --only 682 kinds", "| collection, 682 kinds | "),
    ],
)
def test_a_part_prints_its_row(command, start):
    found = subprocess.run(
        [sys.executable, FOLDER / "run.py", *command.split()], capture_output=True, text=True
    )
    assert found.returncode == 0, found.stderr
    assert start in found.stdout
    assert "Error" not in found.stdout
