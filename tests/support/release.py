"""What a release promises: the signatures of its public names, and what its pickles answer.

`stored/` was written by running this file against the release, commit 5299b3c. Do not run it
against later code: the stored files must stay as that release wrote them.
"""

import inspect
import json
import pickle
from pathlib import Path

import sympy

import bingoprob as bp

STORED = Path(__file__).parents[1] / "stored"


def members():
    """Every public name and member, with the special methods that users call."""
    special = ("__call__", "__or__", "__ror__", "__and__", "__rand__")
    for name in bp.__all__:
        yield name, (value := getattr(bp, name))
        if isinstance(value, type):
            for member in vars(value):
                if member[0] != "_" or member in special:
                    yield f"{name}.{member}", getattr(value, member)


def signature(value):
    """Each parameter's name, kind and default; None for what is not called."""
    if not callable(value) or (isinstance(value, type) and issubclass(value, Exception)):
        return None
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(value).parameters.values()
    ]


def _at(formula, point):
    try:
        return str(formula("x").subs("x", point).doit())
    except bp.InputError:
        return "refused"


def _distribution(d):
    values = [d.support()[0], d.median(), d.median() + 3]
    return [
        *(d.rules, d.quantity, d.support(), d.mean(), d.variance(), d.std(20), d.mode()),
        *((d.pmf(n), d.cdf(n), d.sf(n, digits=20)) for n in values),
        *(_at(d.cdf_formula, d.median()), _at(d.pgf, sympy.Rational(1, 3))),
        *(d.max_of(2).mean(digits=8), d.plus(d).cdf(2 * d.median())),
    ]


def answers(value):
    """What an object says, as text."""
    if isinstance(value, bp.Distribution):
        found = _distribution(value)
    elif isinstance(value, bp.Game):
        found = [value.rows, value.columns, value.balls, *_distribution(value.calls("row"))]
    elif isinstance(value, bp.Collection):
        found = [value.size, value.weights, value.pity, *_distribution(value.draws())]
    elif isinstance(value, bp.Banner):
        found = [value.rate, value.hard, value.featured, *_distribution(value.pulls(2))]
    elif isinstance(value, bp.Pattern):
        found = [value, bp.Game(3, 3).counts(value)]
    elif isinstance(value, bp.Card):
        found = [value, value.rows, bp.Game(2, 2, 9, free=[(1, 1)]).calls("row", [value]).mean()]
    elif isinstance(value, bp.Race):
        found = [value.rules, value.first(), value.second(digits=20), value.tie()]
    elif isinstance(value, bp.Table):
        found = [value, value.records(), value.to_json()]
    elif isinstance(value, bp.PowerLaw):
        found = [value, value(7)]
    elif isinstance(value, Exception):
        found = [type(value).__name__, value, isinstance(value, bp.BingoprobError)]
    else:
        found = [repr(value)]
    return [str(part) for part in found]


def _objects():
    from bingoprob.collecting.pity_waits import PityWait, Saver

    from bingoprob.collecting.pity import Purse
    from bingoprob.report.plots import MissingExtra

    small, die = bp.Game(2, 2, 6, lettered=True), bp.distribution({-1: 1, 2: 2, 3: "1/2"})
    soft = bp.Banner("10%", soft=3, step="30%")
    weights, eager = bp.Collection(weights=[1, 2, 2], blank="1/5"), bp.Pity(2, spend="asap")
    odds = bp.Collection(5)._odds()
    return {
        "exact": bp.Exact(-22, 7),
        "pity": bp.Pity(3, 2, "asap"),
        "pattern": bp.lines(2) | ("corners" & bp.shape("XX/X.", anywhere=True, rotate=True)),
        "card": bp.Card("1 5/3 *"),
        "game": bp.BINGO30,
        "game_called": small.given(called=[1]),
        "game_marked": bp.Game(2, 2, 5, replace=True, pity=bp.Pity(3)).given(
            marked="X./..", points=1
        ),
        "collection": weights.given([0]),
        "collection_pity": bp.Collection(5, pack=2, pity=eager).given(1, 1),
        "banner": bp.Banner(["10%", "20%"], hard=4, featured="1/2", guarantee=True).given(1, True),
        "race": small.race("row", "column", 3),
        "table": bp.table({"a": soft.pulls(), "b": die}, style="percent", caption=True),
        "table_breakdown": small.breakdown("row", 3, exact=True),
        "power_law": bp.fit_power_law({1: 9, 4: 5, 16: 3}),
        "input_error": bp.InputError("bad"),
        "too_large": bp.TooLarge("big"),
        "missing_extra": MissingExtra("absent"),
        **{f"name_{n}": v for n in bp.__all__ if callable(v := getattr(bp, n))},
        "law_finite": die,
        "law_finite_with_formula": small.calls("row"),
        "law_stepwise": bp.Game(2, 2, 5, pity=bp.Pity(2)).calls("row"),
        "law_stepwise_with_formula": bp.Collection(4, pity=bp.Pity(3)).draws(),
        "law_sum": bp.Collection(3).draws().sum_of(2).plus(die),
        "law_sum_shifted": soft.pulls().plus(2),
        "law_extreme": bp.Collection(3).draws().max_of(2),
        "law_extreme_least": die.min_of(3),
        "law_successes": small.winners("line", 3),
        "law_successes_binomial": bp.Banner("1/3").items(4),
        "law_shared_minimum": small.calls("line", 3),
        "law_shared_minimum_unlettered": bp.Game(2, 2, 6).calls("row", 3),
        "law_redrawn": bp.Game(2, 2, 5, replace=True).calls("row"),
        "law_redrawn_hall": bp.Game(2, 2, 5, replace=True).calls("row", 2),
        "law_geometric_waits": bp.Collection(5, blank="1/4").given(1).draws(4),
        "law_wait_packs": bp.Collection(5, pack=2).draws(),
        "law_wait_weights": weights.draws(2),
        "law_wait_copies": bp.Collection(2, copies=2).draws(),
        "law_held": bp.Collection(5, pack=2).given(1).distinct(2),
        "law_held_weights": weights.distinct(3),
        # The release picks these two only for collections too large to store.
        "law_pity_wait": bp.Distribution(PityWait(odds, Purse(eager, 1), 5)),
        "law_saver": bp.Distribution(Saver(odds, Purse(bp.Pity(2), 1), 4)),
        "law_pity_wait_weights": bp.Collection(weights=[1, 2, 2], pity=eager).draws(),
        "law_saver_weights": bp.Collection(weights=[1, 2, 2], pity=bp.Pity(2)).draws(),
        "law_cycle_with_formula": soft.pulls(),
        "law_cycle_endless": bp.Banner("1/4", hard=3, featured="1/2").pulls(),
        "law_pulls": bp.Banner(["1/4", "1/2"], featured="1/2", guarantee=True).given(1).pulls(3),
        "law_items": soft.given(2).items(7),
    }


def _write(name, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
    (STORED / name).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    objects = _objects()
    names = [objects.pop(key) for key in list(objects) if key.startswith("name_")]
    (STORED / "names.pickle").write_bytes(pickle.dumps(names))
    for key, value in objects.items():
        (STORED / f"pickles/{key}.pickle").write_bytes(pickle.dumps(value))
    (STORED / "protocol_0.pickle").write_bytes(pickle.dumps(objects, 0))
    _write("answers.json", {key: answers(value) for key, value in objects.items()})
    _write("signatures.json", {name: signature(value) for name, value in members()})
