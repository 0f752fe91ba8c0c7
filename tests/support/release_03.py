"""What is new in version 0.3.0, as it pickles and as its tables are saved.

`stored/0.3/` was written by running this file against that release, commit 28d34d5. Do not run it
against later code: the stored files must stay as that release wrote them.
"""

import json
import pickle
from dataclasses import replace

import release_02
from release import STORED, members, signature

import bingoprob as bp

FOLDER = STORED / "0.3"


def says(value):
    """What an object says, as text."""
    if isinstance(value, bp.Stages):
        return [value.rules, str(value.same_winner()), *says(value.calls(1)), str(value.table())]
    if isinstance(value, bp.Choices):
        return [value.rules, *says(value.cheapest(_is_done))]
    if isinstance(value, bp.Strategy):
        table = value.table(exact=True)
        return [value.rules, str(value.value()), str(table), *says(value.process().total(steps=3))]
    if isinstance(value, bp.Distribution) and value.support()[0] == -float("inf"):
        chances = [value.pmf([-2, 0, 3]), value.cdf([-2, 0, 3], digits=20), value.sf(1)]
        places = [value.support(), value.quantile([0, "1%", "1/2", "99%"]), value.mode()]
        return list(map(str, [value.rules, value.mean(), value.variance(), *chances, *places]))
    if type(value).__name__ == "rv_discrete_frozen":
        return list(map(str, [value.mean(), value.cdf([2, 5]).tolist(), value.ppf(0.9)]))
    return release_02.says(value)


def _shop(held):
    new = bp.Exact(3 - held, 3)
    return {"draw": [(held + 1, new, 1), (held, 1 - new, 1)], "buy": [(held + 1, 1, "5/2")]}


def _forge(level):
    return [(level + 1, "1/2", "3/2"), (max(level - 1, 0), "1/3", 2), (level, "1/6", 0)]


def _is_done(state):
    return state == 3


def _stages():
    wins, crossing = ["row", "blackout"], ["row", "column"]
    plain, replaced = bp.Game(2, 2, 6), bp.Game(2, 2, 5, replace=True)
    return {
        "one": plain.stages(crossing),
        "hall": plain.stages(wins, 3),
        "named": plain.stages(wins, bp.Card("1 2 / 3 4")),
        "called": bp.Game(2, 2, 7).given(called=[1]).stages(wins, 2),
        "replaced": replaced.stages(wins, 2),
        "replaced_crossing": replaced.stages(crossing),
        "replaced_crossing_hall": replaced.stages(crossing, 2),
    }


def _pay_tables():
    prizes = [bp.Prize("row", 2, within=3), bp.Prize("column", 1), bp.Prize("blackout", "9.5")]
    game = bp.Game(2, 2, 9)
    return {
        "all": game.pay_table(prizes, calls=5, pay="all"),
        "supersede": game.pay_table(prizes, calls=5, pay="supersede", cards=2),
        "disjoint": game.pay_table(prizes, calls=5, cards=2, disjoint=True),
    }


def _laws():
    best, forge = bp.Pity(2, spend="best"), bp.Process(0, _forge)
    laws = {
        "best_pity": bp.Game(2, 2, 6, pity=best).calls("row"),
        "best_pity_collection": bp.Collection(4, pity=best).draws(),
        "total": forge.total(_is_done),
        "total_by_steps": forge.total(steps=3),
        "total_of_best_play": bp.Choices(0, _shop).cheapest(_is_done).process().total(_is_done),
        "prizes_won": _stages()["hall"].prizes_won(1),
        "stage_winners": _stages()["hall"].winners(1),
        "stage_calls": _stages()["replaced"].calls(1),
    }
    laws |= {f"gap_{name}": stages.gap(0, 1) for name, stages in _stages().items()}
    return laws | {f"payout_{name}": table.payout() for name, table in _pay_tables().items()}


def objects():
    shop, laws = bp.Choices(0, _shop), _laws()
    # A field with no recipe makes the whole pickle as its fields.
    unknown = bp.distribution({0: 1}).map(abs)._recipe
    return {
        **{f"stages_{name}": stages for name, stages in _stages().items()},
        **{f"pay_table_{name}": table for name, table in _pay_tables().items()},
        **{f"asked_{name}": law for name, law in laws.items() if law._recipe},
        **{f"law_{name}": replace(law, _recipe=unknown) for name, law in laws.items()},
        # Every older kind of law, in the versioned format that is new in this release.
        **{f"older_{name}": value for name, value in release_02.objects().items()},
        "choices": shop,
        "cheapest": shop.cheapest(_is_done),
        "likeliest": shop.likeliest(_is_done, budget=4),
        "richest": bp.Choices(0, _bet).richest(_is_done),
        "best_play": shop.cheapest(_is_done).process(),
        "scipy": bp.Banner("1/4").pulls().to_scipy(),
        "scipy_fractions": laws["total"].to_scipy(),
        "table_stages": tables()["stages_hall"],
        "table_strategy": tables()["strategy"],
    }


def _bet(played):
    return {"bet": [(played + 1, "1/2", 3), (3, "1/2", -1)], "pass": [(played + 1, 1, 1)]}


def tables():
    asked = {name: law for name, law in _laws().items() if law._recipe}
    bounded = {name: law for name, law in asked.items() if "crossing" not in name}
    return {
        **{f"stages_{name}": stages.table(caption=True) for name, stages in _stages().items()},
        **{f"pays_{name}": table.table(exact=True) for name, table in _pay_tables().items()},
        "chances": bp.table(bounded, at=range(-1, 6), style="percent", caption=True),
        **{f"rows_{name}": bp.table(law, digits=4) for name, law in bounded.items()},
        "summary": bp.summary(asked, show=["mean", "std", "median", "mode", "99%"]),
        "preset": bp.table(bp.Banner.preset("genshin character").pulls(), at=[1, 90, 180]),
        "strategy": bp.Choices(0, _shop).cheapest(_is_done).table(),
        "total": bp.table(_laws()["total"], at=range(4, 8)),
    }


def _write(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (FOLDER / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def _store():
    FOLDER.mkdir()
    made = objects()
    for name, value in made.items():
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(value))
    for name, table in tables().items():
        (FOLDER / f"{name}.table.json").write_text(table.to_json(), encoding="utf-8")
    _write("answers.json", {name: says(value) for name, value in made.items()})
    _write("signatures.json", {name: signature(value) for name, value in members()})


if __name__ == "__main__":
    import release_03  # so that the pickles name this module's functions, and not __main__'s

    release_03._store()
