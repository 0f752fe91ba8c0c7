"""How the pickles of earlier versions are read. Every migration is here.

Those of 0.1 and 0.2 name the module that each class was in, and hold the fields that it had then.
Those of 0.3 are in format 1.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from itertools import pairwise
from types import ModuleType

import bingoprob
from bingoprob.distributions.deferred import Deferred
from bingoprob.distributions.finite import Finite
from bingoprob.distributions.law import Law
from bingoprob.distributions.mapped import every_case
from bingoprob.distributions.mixtures import Mixture, mixture
from bingoprob.distributions.negated import negate
from bingoprob.distributions.sums import add
from bingoprob.distributions.wording import Wording
from bingoprob.markov import best_play
from bingoprob.markov import laws as markov_laws
from bingoprob.recipes.recipe import Step
from bingoprob.stored import KINDS, UPGRADES, Fields, Function
from bingoprob.symbolic import coefficients, layout, signs
from bingoprob.tables.verifying import Finding

# Each module that those pickles may name, with the names in it.
_PATHS = {
    "arithmetic": "",
    "arithmetic.binomial_sums": "BinomialMixture",
    "arithmetic.coefficients": "FirstCoefficients",
    "arithmetic.exact": "Exact _from_hex",
    "arithmetic.options": "options",
    "arithmetic.power_sums": "PowerSum",
    "arithmetic.signs": "Product Shown Sum binomial",
    "arithmetic.weights": "Weights",
    "bingo.board": "_formula",
    "bingo.cards": "Card",
    "bingo.cards.board": "cdf_formula",
    "bingo.cards.card": "Card",
    "bingo.game": "Game",
    "bingo.grid": "Grid",
    "bingo.halls": "",
    "bingo.halls.shares": "Share",
    "bingo.pattern_tree": "AtLeast Drawn Joined Layout Named",
    "bingo.patterns": "Pattern at_least lines rows shape",
    "bingo.patterns.grid": "Grid",
    "bingo.patterns.pattern": "Pattern at_least lines rows shape",
    "bingo.patterns.pictures": "Picture",
    "bingo.patterns.tree": "AtLeast Drawn Joined Layout Named from_steps",
    "bingo.pictures": "Picture",
    "bingo.position": "Position",
    "bingo.prizes.pay_table": "PayTable",
    "bingo.prizes.prize": "Prize",
    "bingo.race": "Race",
    "bingo.rules": "Rules",
    "collecting.banner": "Banner",
    "collecting.collection": "Collection",
    "collecting.equal_odds": "EqualOdds",
    "collecting.occupancy": "Held Occupancy",
    "collecting.pity": "Pity Purse",
    "collecting.pity_waits": "PityWait Saver",
    "collecting.redraws": "Redrawn",
    "collecting.renewals": "Cycle Items Pulls",
    "collecting.series": "Ratio",
    "collecting.unequal_odds": "UnequalOdds",
    "collecting.waits": "GeometricWaits Wait",
    "distributions.binomials": "Successes Trials",
    "distributions.conditioned": "Conditioned",
    "distributions.distribution": "Distribution distribution",
    "distributions.extremes": "Extreme",
    "distributions.finite": "Finite",
    "distributions.generating": "RationalFunction",
    "distributions.mixtures": "Mapped Mixture",
    "distributions.scaled": "Scaled",
    "distributions.shared_minimum": "SharedMinimum Survival",
    "distributions.stepwise": "Stepwise",
    "distributions.sums": "Sum",
    "distributions.wording": "Wording",
    "formulas.layout": "LongProduct LongSum",
    "gacha.banner": "Banner",
    "gacha.counters": "MixedItems MixedPulls",
    "gacha.featured": "FeaturedRule HardPity",
    "gacha.laws": "drops",
    "gacha.renewals": "ItemWait Items Pulls",
    "gacha.rules": "BannerRules",
    "gacha.sparks": "SparkedPulls",
    "markov.chain": "Chain",
    "markov.laws": "After Outcome Steps Tally",
    "markov.process": "Process",
    "recipes.recipe": "Recipe Step",
    "report.citation": "citation",
    "report.fits": "PowerLaw fit_power_law",
    "report.plots": "MissingExtra plot plot_trend",
    "report.solving": "solve",
    "tables.cells": "Cell Rounding",
    "tables.content": "Content",
    "tables.summaries": "summary",
    "tables.table": "Table",
    "tables.tabulate": "table",
    "tables.verifying": "Finding",
}

# A stored class that has another name today.
_RENAMED = {
    "After": "Deferred",
    "Cycle": "ItemWait",
    "GeometricWaits": "Wait",
    "Held": "Occupancy",
    "Mapped": "Deferred",
    "Outcome": "Deferred",
    "Ratio": "RationalFunction",
    "Saver": "PityWait",
    "Stepwise": "Finite",
    "Tally": "Deferred",
    "Trials": "BinomialMixture",
}

# What is neither public nor a `Stored` class.
_OTHERS = {
    "Finding": Finding,
    "FirstCoefficients": coefficients.FirstCoefficients,
    "LongProduct": layout.LongProduct,
    "LongSum": layout.LongSum,
    "MissingExtra": bingoprob.errors.MissingExtra,
    "Step": Step,
    "Wording": Wording,
    "_formula": Function("card cdf"),
    "_from_hex": Function("exact"),
    "cdf_formula": Function("card cdf"),
    "drops": Function("drops"),
    "from_steps": Function("pattern"),
}


def _look_up(path: str, name: str) -> object:
    """What a name in an old module is today."""
    if name not in _PATHS[path].split():
        raise AttributeError(f"module 'bingoprob.{path}' has no attribute {name!r}")
    if path == "arithmetic.signs":
        return getattr(signs, name)
    if name in _OTHERS:
        return _OTHERS[name]
    if name in bingoprob.__all__:
        return getattr(bingoprob, name)
    return KINDS[_RENAMED.get(name, name)]


def _answer_old_names(module: ModuleType) -> None:
    path = module.__name__.removeprefix("bingoprob.")
    vars(module)["__getattr__"] = partial(_look_up, path)


class _OldModules(MetaPathFinder, Loader):
    """Supplies a module that is gone, when a pickle asks for it."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, inner = name.partition(".")
        if package == "bingoprob" and inner in _PATHS:
            return ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        _answer_old_names(module)


def _finite(old: Fields) -> Fields:
    if "alive" in old:
        table = Finite.of_steps(old["alive"], old["wholes"])
    elif "outcomes" in old:
        weights = [after - before for before, after in pairwise(old["running"])]
        table = Finite.of(zip(old["outcomes"], weights))
    else:
        return old
    return {"weights": table.weights, "formula": old["formula"]}


def _extreme(old: Fields) -> Fields:
    if "single" in old:
        old["parts"] = ((old.pop("single"), old.pop("copies")),)
    return old


def _chain(old: Fields) -> Fields:
    rows: list[object] = []
    for row in old["rows"]:
        if row is not None:
            denominator, moves = row
            targets, weights = zip(*moves)
            row = denominator, targets, weights, (1,) * len(moves)
        rows.append(row)
    return {"rows": tuple(rows)}


def _deferred(old: Fields) -> Fields:
    if "images" in old:
        law = every_case(**old)
    elif "gains" in old:
        law = markov_laws.tally(**old)
    elif "steps" in old:
        law = markov_laws.after(**old)
    else:
        law = markov_laws.outcome(**old)
    return law.__getstate__()


def _item_wait(old: Fields) -> Fields:
    if "decays" in old:
        old["function"] = replace(old["function"], rates=frozenset(old.pop("decays")))
    return old


def _rational_function(old: Fields) -> Fields:
    old["numerator"], old["denominator"] = old.pop("top"), old.pop("bottom")
    return old


def _weights(old: Fields) -> Fields:
    old["denominators"] = old.pop("wholes")
    return old


def _sparked_pulls(old: Fields) -> Fields:
    old.pop("drops", None)  # a function, which was the same in every one
    return old


# By today's name of each class whose fields have changed. Each takes the fields of either version.
_FIELDS: dict[str, Callable[[Fields], Fields]] = {
    "Chain": _chain,
    "Deferred": _deferred,
    "Extreme": _extreme,
    "Finite": _finite,
    "ItemWait": _item_wait,
    "RationalFunction": _rational_function,
    "SparkedPulls": _sparked_pulls,
    "Weights": _weights,
}


def _conditioned(old: Fields) -> Fields:
    old["first"], old["last"] = old.pop("least"), old.pop("greatest")
    return old


def _solution(old: Fields) -> Fields:
    aims = {-1: best_play.LEAST_MEAN, 0: best_play.GREATEST_CHANCE, 1: best_play.GREATEST_MEAN}
    old["aim"] = aims[old.pop("sign")]
    return old


def _mixture(old: Fields) -> Fields:
    """A gap with no least value was two laws, its part above 0 and its part below, as TwoSided."""
    if "above" not in old:
        return old
    above, below = old["above"], old["below"]
    if not isinstance(above, Mixture):  # it is always 0
        return {"choice": Finite.certain(0), "branches": (negate(below),)}
    # Both are mixtures over one law, of the pair of balls on which the stages end.
    choice, later = _branches_by_pair(above)
    _, earlier = _branches_by_pair(below)
    waits = {pair: add(((later[pair], 1), (negate(earlier[pair]), 1))) for pair in later}
    return mixture(choice, waits).__getstate__()


def _branches_by_pair(side: Mixture) -> tuple[Law, dict[int, Law]]:
    assert isinstance(side.choice, Deferred)
    pairs, images = side.choice.arguments
    return pairs, {pair: side.branches[branch] for pair, branch in images}


_FIELDS_OF_FORMAT_1 = {"Conditioned": _conditioned, "Mixture": _mixture, "Solution": _solution}


def install() -> None:
    for name, upgrade in _FIELDS.items():
        UPGRADES[name, 0] = upgrade
    for name, upgrade in _FIELDS_OF_FORMAT_1.items():
        UPGRADES[name, 1] = upgrade
    KINDS.update(TwoSided=Mixture, TwoSidedDistribution=bingoprob.Distribution)
    for path in _PATHS:
        if f"bingoprob.{path}" in sys.modules:
            _answer_old_names(sys.modules[f"bingoprob.{path}"])
    # Last in the list, so it is asked only for what no file supplies.
    sys.meta_path.append(_OldModules())
