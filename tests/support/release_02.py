"""Results of version 0.2.0 that pickle as their fields, since they have no recipe.

`stored/0.2/` was written by running this file against that release, commit a1533e5. Do not run it
against later code: the stored files must stay as that release wrote them.
"""

import json
import pickle
from decimal import Decimal

import sympy
from release import STORED, answers

import bingoprob as bp

FOLDER = STORED / "0.2"


def says(value):
    """What an object says, as text."""
    if isinstance(value, sympy.Basic):
        [symbol] = value.free_symbols
        point = 7 if symbol.name == "n" else sympy.Rational(1, 3)
        return [str(value.subs(symbol, point).doit())]
    if isinstance(value, bp.Process):
        return answers(value.after(2))
    if isinstance(value, bp.PayTable):
        return answers(value.payout())
    if isinstance(value, bp.BingoprobError):
        return [*answers(value), value.cause, repr(value.mends)]
    return answers(value)


def _ladder(level):
    return [(level + 1, "1/2"), (max(level - 1, 0), "1/3"), (level, "1/6")]


def _laws():
    """A Distribution for each kind of law, and for each kind of field that one may hold."""
    lettered, plain = bp.Game(2, 2, 6, lettered=True), bp.Game(2, 2, 6)
    die, eager = bp.distribution({-1: 1, 2: 2, 3: "1/2"}), bp.Pity(2, spend="asap")
    soft = bp.Banner("10%", soft=5, step="15%", hard=9)
    weights = bp.Collection(weights=[1, 2, 2], blank="1/5")
    radiance, ladder = bp.Banner.preset("genshin character").given(85), bp.Process(0, _ladder)
    return {
        "steps": ladder.steps(lambda level: level == 2),
        "outcome": bp.Process(1, _ladder).outcome(lambda level: level in (0, 3)),
        "after": ladder.after(4, lambda level: bp.Exact(level, 2)),
        "mapped": lettered.winners("line", 3).map(lambda k: bp.Exact(6, k)),
        "mixture": die.mix(lambda k: bp.Collection(k + 2).draws()),
        "finite": die,
        "finite_with_formula": plain.calls("row"),
        "finite_with_source": plain.calls("row").sum_of(2),
        "finite_with_a_method": bp.Collection(4, pity=bp.Pity(3)).draws(),
        "scaled": bp.Collection(3).draws().times("3/2").plus(1),
        "sum": bp.Collection(3).draws().sum_of(2).plus(die),
        "extreme": bp.Collection(3).draws().max_of(2),
        "conditioned": bp.Collection(3).draws().given(at_least=5),
        "successes": lettered.winners("line", 3, within=2),
        "binomial": bp.Banner("1/3").items(4),
        "shared_minimum": lettered.calls("line", 3),
        "shared_minimum_unlettered": plain.calls("row", 3),
        "share": lettered.share("line", 1, 3),
        "redrawn": bp.Game(2, 2, 5, replace=True).calls("row"),
        "wait": bp.Collection(5, pack=2).draws(),
        "wait_weights": weights.draws(2),
        "occupancy": weights.distinct(3),
        "pity_wait": bp.Collection(weights=[1, 2, 2], pity=eager).draws(),
        "item_wait": soft.pulls(),
        "item_wait_endless": bp.Banner("1/4", hard=3, featured="1/2").pulls(),
        "pulls": soft.given(2).pulls(2),
        "items": soft.items(7),
        "mixed_pulls": radiance.pulls(),
        "mixed_items": radiance.items(12),
        "sparked_pulls": bp.Banner("1/4", spark=5).pulls(2),
        "tally": bp.Banner(schedule=["1/4", "1/2"]).items(5),
        "schedule": bp.Banner(schedule=["1/4", 1]).pulls(2),
    }


def objects():
    coin, laws = bp.distribution({0: 1, 1: 2}), _laws()
    try:
        bp.Collection()
    except bp.InputError as error:
        with_mends = error
    median = bp.summary(bp.distribution({"1/3": 1}), places=2)
    albums, card = bp.Collection(4).draws().sum_of(2), bp.Game(3, 3, 14).calls("line")
    banner = bp.Banner("10%", soft=5, step="15%", hard=9, featured="1/2", guarantee=True).pulls()
    return {
        # A draw from one law, whatever the coin, is that law with no recipe.
        **{f"law_{name}": coin.mix(lambda _, law=law: law) for name, law in laws.items()},
        "process_steps": laws["steps"],
        "with_a_recipe": laws["sparked_pulls"],
        "pay_table": bp.Game(2, 2, 6).pay_table({"row": 2, "blackout": "9.5"}, calls=4),
        "prize": bp.Prize("line or X", "2.5", within=9, name="Top"),
        "pattern": bp.lines(2) | ("corners" & bp.shape("XX/X.", anywhere=True, rotate=True)),
        "card": bp.Card("1 5/3 0"),
        "pity": bp.Pity(3, 2, "asap"),
        "race": bp.Game(2, 2, 6, lettered=True).race("row", "column", 3),
        "table": bp.table({"a": laws["steps"], "b": laws["finite"]}, caption=True),
        "summary": median,
        "records": bp.Table.from_records([{"a": "x", "b": Decimal("0.50"), "c": None}]),
        "finding": bp.table(laws["mapped"]).verify(),
        "power_law": bp.fit_power_law({1: 9, 4: 5, 16: 3}),
        "error": with_mends,
        "formula_card": card.cdf_formula("n"),
        "formula_shown": albums.cdf_formula("n"),
        "formula_product": albums.pgf("z"),
        "formula_banner": banner.pgf("z"),
        "formula_function": bp.formulas.coupon_cdf(5, "n"),
    }


if __name__ == "__main__":
    made = objects()
    FOLDER.mkdir()
    for name, value in made.items():
        (FOLDER / f"{name}.pickle").write_bytes(pickle.dumps(value))
    plain = {name: value for name, value in made.items() if not isinstance(value, sympy.Basic)}
    (FOLDER / "protocol_0.pickle").write_bytes(pickle.dumps(plain, 0))
    lines = (f"{json.dumps(name)}: {json.dumps(says(value))}" for name, value in made.items())
    (FOLDER / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
