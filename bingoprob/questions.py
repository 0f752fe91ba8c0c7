"""Every call that a stored recipe may name. Files rely on these, so none is ever removed."""

from collections.abc import Callable

from bingoprob.bingo import presets
from bingoprob.bingo.cards.card import Card
from bingoprob.bingo.game import Game
from bingoprob.bingo.night.night import Night
from bingoprob.bingo.prizes.pay_table import PayTable
from bingoprob.bingo.prizes.prize import Prize
from bingoprob.bingo.stages.stages import Stages
from bingoprob.collecting.collection import Collection
from bingoprob.collecting.pity import Pity
from bingoprob.distributions.audit import Audit
from bingoprob.distributions.distribution import Distribution, distribution
from bingoprob.distributions.tries import first_success
from bingoprob.gacha.banner import Banner
from bingoprob.packs.boosters import Boosters
from bingoprob.packs.box import Box
from bingoprob.packs.rarity import Rarity
from bingoprob.recipes.replay import CALLS, METHODS
from bingoprob.tables.summaries import summary
from bingoprob.tables.tabulate import table

_STARTS = (
    Game,
    Card,
    Prize,
    Collection,
    Pity,
    Rarity,
    Boosters,
    Box,
    Banner,
    Banner.preset,
    distribution,
    first_success,
    table,
    summary,
)
_QUESTIONS = {
    Game: "given calls hits completed away winners share near_misses pay_table "
    "breakdown hall race_table counts_table stages night",
    Night: "cost table",
    PayTable: "payout table",
    Stages: "calls winners gap prizes_won table",
    Collection: "given draws distinct",
    Rarity: "",
    Boosters: "given packs held",
    Box: "draws count",
    Banner: "given pulls items",
    Distribution: "times capped given min_with max_with min_of max_of sum_of plus minus priced "
    "audit",
    Audit: "table",
}


def _preset(name: str) -> Callable[[], Game]:
    game: Game = getattr(presets, name)
    return game.__copy__


def install() -> None:
    CALLS.update({start.__qualname__: start for start in _STARTS})
    CALLS.update({f"BINGO{balls}": _preset(f"BINGO{balls}") for balls in presets.PRESETS})
    METHODS.update({kind: tuple(names.split()) for kind, names in _QUESTIONS.items()})
