"""Exact answers to "how long until someone wins, and with what chance?"

The names in `__all__` are the public interface. The subpackages are internal.

>>> BINGO75.calls("line").mean()
Exact(8491934, 205275)
>>> Collection(36).draws().cdf(189, digits=4)
Decimal('0.8369')
"""

from bingoprob import formulas
from bingoprob import public as _public
from bingoprob import questions as _questions
from bingoprob import released as _released
from bingoprob.bingo.cards.card import Card
from bingoprob.bingo.game import Game
from bingoprob.bingo.night.night import Night
from bingoprob.bingo.patterns.pattern import Pattern, at_least, lines, rows, shape
from bingoprob.bingo.presets import BINGO30, BINGO75, BINGO80, BINGO90
from bingoprob.bingo.prizes.pay_table import PayTable
from bingoprob.bingo.prizes.prize import Prize
from bingoprob.bingo.race import Race
from bingoprob.bingo.stages.stages import Stages
from bingoprob.collecting.collection import Collection
from bingoprob.collecting.pity import Pity
from bingoprob.distributions.audit import Audit
from bingoprob.distributions.distribution import Distribution, distribution
from bingoprob.distributions.tries import first_success
from bingoprob.distributions.waits import waits
from bingoprob.errors import BingoprobError, InputError, TooLarge
from bingoprob.gacha.banner import Banner
from bingoprob.markov.choices import Choices
from bingoprob.markov.process import Process
from bingoprob.markov.strategy import Strategy
from bingoprob.numbers.exact import Exact
from bingoprob.packs.boosters import Boosters
from bingoprob.packs.box import Box
from bingoprob.packs.rarity import Rarity
from bingoprob.reading.options import options
from bingoprob.report.citation import citation
from bingoprob.report.fits import PowerLaw, fit_power_law
from bingoprob.report.plots import plot, plot_trend
from bingoprob.report.solving import solve
from bingoprob.tables.summaries import summary
from bingoprob.tables.table import Table
from bingoprob.tables.tabulate import table
from bingoprob.version import VERSION as _VERSION

__version__ = _VERSION
_questions.install()
_released.install()

__all__ = [
    "BINGO30",
    "BINGO75",
    "BINGO80",
    "BINGO90",
    "Audit",
    "Banner",
    "BingoprobError",
    "Boosters",
    "Box",
    "Card",
    "Choices",
    "Collection",
    "Distribution",
    "Exact",
    "Game",
    "InputError",
    "Night",
    "Pattern",
    "PayTable",
    "Pity",
    "PowerLaw",
    "Prize",
    "Process",
    "Race",
    "Rarity",
    "Stages",
    "Strategy",
    "Table",
    "TooLarge",
    "at_least",
    "citation",
    "distribution",
    "first_success",
    "fit_power_law",
    "formulas",
    "lines",
    "options",
    "plot",
    "plot_trend",
    "rows",
    "shape",
    "solve",
    "summary",
    "table",
    "waits",
]


_public.show_plain_signatures(globals()[name] for name in __all__)
_public.show_plain_signatures(getattr(formulas, name) for name in formulas.__all__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
