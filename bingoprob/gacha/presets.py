"""The banners of named games, as data.

Stored tables name a preset and quote its `status`. So a released preset keeps its name, figures and
status, and a rule that a game has changed gets a new name with its year.
"""

from typing import Any, NamedTuple

from bingoprob.errors import InputError, short_repr, unknown
from bingoprob.gacha.rules import FeaturedRule
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.reading.arguments import plain_words

_ESTIMATE = "players' estimates, not official"
_GGANALYSIS = (
    "as given by GGanalysis 0.5.0 (github.com/OneBST/GGanalysis, commit 2c88eab). It holds for the "
    "game as modelled there in December 2026; no server is recorded, so check the rules on yours"
)
_LESSER_ITEMS = "lesser items, and whatever duplicates refund or buy"
_LOST_THE_LAST = "the last top item was not the featured one, so the next is"


class GameCounter(NamedTuple):
    """A game's own featured rule, and the counter's value for a new player."""

    name: str
    rule: FeaturedRule
    start: int


class Preset(NamedTuple):
    status: str
    arguments: dict[str, Any]
    counter: GameCounter | None = None
    origin: str = _GGANALYSIS  # who states the figures, and the date and server that they hold for
    left_out: str = _LESSER_ITEMS
    guaranteed: str = _LOST_THE_LAST

    @property
    def source(self) -> str:
        return (
            f"{self.status}; {self.origin}. It leaves out {self.left_out}. "
            f"guaranteed=True means that {self.guaranteed}."
        )


_HALF = Exact(1, 2)

# A lost 50/50 adds 1 and owes the next item, which leaves the counter alone. A won one takes 1
# away. At 3 the 50/50 is certain, and the counter returns to 1. States 4 to 7 are the
# values 0 to 3 with an item owed.
_RADIANCE = GameCounter(
    "Capturing Radiance",
    FeaturedRule(
        chances=(_HALF, _HALF, _HALF, ONE, ONE, ONE, ONE, ONE),
        on_win=(0, 0, 1, 1, 0, 1, 2, 3),
        on_miss=(5, 6, 7, 7, 4, 5, 6, 7),
    ),
    start=1,
)


def _soft_pity(rate: str, soft: int, step: str, hard: int, featured: str) -> dict[str, Any]:
    return {
        "rate": rate,
        "soft": soft,
        "step": step,
        "hard": hard,
        "featured": featured,
        "guarantee": True,
    }


def _rising(rate: str, flat: int, *runs: tuple[int, str]) -> list[Exact]:
    """Rates by pull: `flat` at the first rate, then runs of pulls that each add a step."""
    rates = [Exact(rate)] * flat
    for length, step in runs:
        rates += [rates[-1] + Exact(step) * i for i in range(1, length + 1)]
    return rates


PRESETS = {
    "genshin character": Preset(
        _ESTIMATE,
        _soft_pity("0.6%", 74, "6%", 90, "1/2"),
        _RADIANCE,
        guaranteed=f"{_LOST_THE_LAST}; misses= is the counter of Capturing Radiance, from 0 to 3",
    ),
    "genshin weapon": Preset(
        f"{_ESTIMATE}, for the chosen weapon with one fate point",
        _soft_pity("0.7%", 63, "7%", 77, "3/8"),
        left_out=f"a 75/25 that was lost on an earlier banner, {_LESSER_ITEMS}",
        guaranteed=(
            "you hold the fate point, so the next top item is the chosen weapon. It is not a lost "
            "75/25, which promises only one of the two featured weapons"
        ),
    ),
    "star rail character": Preset(
        f"{_ESTIMATE}, and above the official share of 1/2",
        _soft_pity("0.6%", 74, "6%", 90, "9/16"),
    ),
    "star rail light cone": Preset(
        f"{_ESTIMATE}, and above the official share of 3/4",
        _soft_pity("0.8%", 66, "7%", 80, "25/32"),
    ),
    "zenless agent": Preset(_ESTIMATE, _soft_pity("0.6%", 74, "6%", 90, "1/2")),
    "zenless engine": Preset(_ESTIMATE, _soft_pity("1%", 65, "6%", 80, "3/4")),
    "wuthering waves character": Preset(
        _ESTIMATE,
        {
            "rate": _rising("0.8%", 65, (5, "4%"), (5, "8%"), (3, "10%")),
            "hard": 79,
            "featured": "1/2",
            "guarantee": True,
        },
    ),
    "girls frontline 2 doll": Preset(
        f"{_ESTIMATE}, and only a guess", _soft_pity("0.6%", 59, "4.7%", 80, "1/2")
    ),
    "arknights limited": Preset(
        "official",
        _soft_pity("2%", 51, "2%", 99, "35%") | {"guarantee": False, "spark": 300},
        left_out=(
            "the one free copy at pull 300 that newer banners give beside the spark, and so "
            f"overstates the pulls for several copies there; and also {_LESSER_ITEMS}"
        ),
        guaranteed="the next top item is taken to be featured, which this banner never promises",
    ),
    "blue archive": Preset(
        "not stated to be official",
        {"rate": "0.7%", "spark": 200},
        left_out=(
            "the rule that a notice of 2026-07-29 gives for the Japanese server, which is the "
            f"preset 'blue archive 2026 jp'; and also {_LESSER_ITEMS}"
        ),
        guaranteed="nothing changes, since only the featured item is counted",
    ),
    "blue archive 2026 jp": Preset(
        "from a notice that was seen only second-hand",
        {"rate": ["0.7%"] * 99 + ["50%", "0.7%"], "hard": 200},
        origin=(
            "bluearchive.jp, notice 679, dated 2026-07-29, for the Japanese server. It gives 50% "
            "on pull 100 and 100% on pull 200 since the last featured item"
        ),
        guaranteed="nothing changes, since only the featured item is counted: give since= instead",
    ),
}


def read_preset(name: object) -> str:
    """A preset's name, or the start of only one. A dated rule is named by its year too."""
    if not isinstance(name, str):
        raise InputError(
            f"a preset is named by text, such as 'blue archive', not {short_repr(name)}"
        )
    words = plain_words(name).replace("'", "").replace("’", "").replace(":", "")
    matches = [known for known in PRESETS if _starts_with(known, words)]
    if not matches:
        raise unknown("preset", name, PRESETS)
    shortest = min(matches, key=len)
    if not all(_starts_with(known, shortest) for known in matches):
        raise InputError(
            f"{short_repr(name)} has several presets: use {' or '.join(map(repr, matches))}"
        )
    return shortest


def _starts_with(name: str, words: str) -> bool:
    return f"{name} ".startswith(f"{words} ")
