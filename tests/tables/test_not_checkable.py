"""What `verify` cannot check points to the check that there is."""

import pickle

import games
import pytest

import bingoprob as bp
from bingoprob.cli import main

BEST = bp.Choices(28, games.shop).cheapest(until=lambda held: held == 30)
COST = BEST.process().total(until=lambda held: held == 30)


@pytest.mark.parametrize("table", [BEST.table(), bp.table(COST), bp.summary(COST)])
def test_verify_and_the_command_point_to_the_export(table, tmp_path, capsys):
    found = table.verify()
    assert found
    assert all("not checkable" in repr(each) and "to_prism" in repr(each) for each in found)
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)
    (tmp_path / "table.json").write_text(table.to_json(), encoding="utf-8")
    assert main(["verify", str(tmp_path / "table.json")]) == 1
    assert "see to_prism in the manual's verifying.md" in capsys.readouterr().out
