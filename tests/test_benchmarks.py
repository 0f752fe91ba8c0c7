"""The benchmarks still load and run. Nothing here depends on their times.

They run in processes of their own, since `games` names both one of their parts and a test helper.
"""

import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "benchmarks"
NEED_OTHER_TOOLS = {"icepool_baselines", "storm_baseline"}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmarks need a Unix")


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=FOLDER, capture_output=True, text=True)


def test_the_runner_and_its_parts_load_and_force_only_routes_that_exist():
    pytest.importorskip("scipy")
    parts = {path.stem for path in FOLDER.glob("*.py")} - NEED_OTHER_TOOLS
    script = f"""
import {", ".join(sorted(parts))}
from bingoprob.runtime.routes import ROUTES
forced = " ".join(pair.special + " " + pair.general for pair in routes.PAIRS)
print(set(forced.split()) - set(" ".join(ROUTES.values()).split()))
"""
    found = python("-c", script)
    assert found.stdout == "set()\n", found.stderr


def test_only_the_runner_is_a_program():
    programs = [path.name for path in FOLDER.glob("*.py") if "__main__" in path.read_text("utf-8")]
    assert programs == ["run.py"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("jobs --only strip", "| a strip of six tickets |"),
        ("routes --only one_shape", "| `one_shape` |"),
        ("grid --query=mean --only 682 kinds", "| collection, 682 kinds | "),
    ],
)
def test_a_part_prints_its_row(command, start):
    found = python("run.py", *command.split())
    assert found.returncode == 0, found.stderr
    assert start in found.stdout
    assert "Error" not in found.stdout
