"""The command's questions and flags. Values stay text, for the library's readers to check."""

import argparse
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn

from bingoprob import Banner, __version__, citation
from bingoprob.cli import bingo, collecting, night, stages, verifying
from bingoprob.cli.output import FORMATS
from bingoprob.errors import InputError, Mend, unknown

_MANY: dict[str, Any] = {"action": "extend", "nargs": "+"}
_FLAGS = {"calls": "out", "owned": "owned-indices", "pity": "pity COST"}  # where the names differ


def flag(hint: Mend) -> str:
    """The argument that an error hints at, as it is typed here."""
    name = _FLAGS.get(hint.argument, hint.argument.replace("_", "-"))
    if hint.value is False:
        return f"--no-{name}"
    if hint.value is None or isinstance(hint.value, bool | str):  # text only sketches Python
        return f"--{name}"
    if isinstance(hint.value, list):
        return " ".join([f"--{name}", *map(str, hint.value)])
    return f"--{name} {hint.value}"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Flags start with two minuses, so -1..1 and -1e3 are values. argparse has no public way.
        self._negative_number_matcher = re.compile(r"-[^-]")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def _cells(parser: argparse.ArgumentParser, places: int = 6, style: str = "decimal") -> None:
    add = parser.add_argument_group("output").add_argument
    add("--format", default="text", help=f"{', '.join(FORMATS)} (default: text)")
    add("--places", metavar="N", help=f"decimal places (default: {places})")
    add("--digits", metavar="N", help="significant digits")
    add("--exact", action="store_true", help="exact fractions")
    add("--style", default=style, help=f'decimal, percent or "one in" (default: {style})')
    add("--caption", nargs="?", const=True, metavar="TEXT", help="state the rules, or this text")
    add("--label", metavar="KEY", help="in LaTeX, the key that refers to the table")
    add("--math", action="store_true", help="in LaTeX, set $...$ in the text as mathematics")
    add("--two-column", action="store_true", help="in LaTeX, suit a page of two columns")


def _distributions(parser: argparse.ArgumentParser) -> None:
    _cells(parser)
    add = parser.add_argument_group("distribution").add_argument
    add(
        "--show",
        **_MANY,
        metavar="MEASURE",
        help="pmf, cdf, sf, hazard (default: pmf cdf); or a percentile, such as 99%%",
    )
    add("--at", **_MANY, metavar="N", help="the rows: values, or ranges such as 10..40")
    add("--quantity", default="n", metavar="WORD", help="the first column's header (default: n)")
    add("--plot", metavar="FILE", help="also draw the first measure, as .png, .pdf or .svg")
    add("--log", action="store_true", help="give the plot's chances a logarithmic scale")
    add("--formula", metavar="KIND", help="print the closed form of the cdf or the pgf instead")
    add("--min-of", metavar="M", help="the least of M independent copies")
    add("--max-of", metavar="M", help="the greatest of M independent copies")
    add("--sum-of", metavar="M", help="the sum of M independent copies")
    add("--plus", metavar="N", help="add a number, such as the draws already made")
    add("--capped", metavar="N", help="then give up at this value")
    add("--times", metavar="X", help="then multiply, such as by the price of a pull")


def _pity(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("pity").add_argument
    add("--pity", metavar="COST", help="the points that buy one cell or kind")
    add("--earn", metavar="N", help="the points that a wasted draw earns (default: 1)")
    add("--spend", metavar="WHEN", help="last (default), best (for completed) or asap")
    add("--points", default=0, metavar="N", help="the points in hand")


def _game(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("game").add_argument
    add("--game", default="75", help="75 (default), 90, 80, 30, or a grid such as 6x6")
    add("--balls", metavar="N", help="the number of balls")
    add("--free", metavar="CELLS", help="centre, none, or a picture such as .../.X./...")
    add("--lettered", action=argparse.BooleanOptionalAction, help="a share of balls a column")
    add("--lines", metavar="WIN", help='what a line is, such as "row or column"')
    add("--replace", action="store_true", help="balls go back in the cage")
    add("--called", **_MANY, metavar="BALL", help="the balls or words called so far, or @FILE")
    add("--marked", metavar="PICTURE", help="one card's marked cells")
    add("--out", metavar="N", help="with --marked, how many balls are out")
    _pity(parser)
    _encoding(parser)


def _encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="of the files read, such as cp1251")


def _collect(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("size", nargs="?", help="the number of kinds")
    add("--weights", **_MANY, metavar="W", help="relative odds; 20x50 is 50 kinds of weight 20")
    add("--blank", metavar="P", help="the chance that a draw gives nothing")
    add("--copies", default="1", metavar="N", help="wanted of each kind; or a list, such as 2,1,0")
    add("--pack", default=1, metavar="N", help="distinct kinds in each draw")
    add("--need", metavar="N", help="stop at this many kinds (default: all)")
    add("--distinct", metavar="DRAWS", help="instead: the kinds held after this many draws")
    add("--owned", metavar="N", help="the number of kinds already held")
    add("--owned-indices", **_MANY, metavar="I", help="which kinds are held, from 0")
    _pity(parser)


def _banner(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rate", nargs="*", help="a rate such as 0.6%%, or one for each pull; 0.6%%x73 repeats one")
    add("--preset", metavar="NAME", help=f"in place of the rules: {', '.join(Banner.presets())}")
    add("--schedule", **_MANY, metavar="P", help="in place of a rate: a cycle by total pull number")
    add("--soft", metavar="PULL", help="the first pull with a raised rate")
    add("--step", metavar="P", help="what each pull from then adds")
    add("--hard", metavar="PULL", help="the pull that is certain")
    add("--featured", **_MANY, metavar="P", help="a top item's chance of it; or a list, by misses")
    add("--guarantee", action="store_const", const=True, help="a miss makes the next one featured")
    add("--among", metavar="N", help="the featured items, of which only one is wanted")
    add("--spark", metavar="N", help="every N-th pull also buys a featured item")
    add("--ceiling", metavar="PULL", help="the pull that is featured if none has come yet")
    add("--items", metavar="N", help="the featured items wanted (default: 1)")
    add("--pulls", metavar="N", help="instead: the featured items in this many pulls")
    add("--since", default=0, metavar="N", help="pulls since the last top item")
    add("--guaranteed", action="store_true", help="the next top item is featured")
    add("--misses", metavar="N", help="top items in a row that were not featured, or a counter")
    add("--pulled", default=0, metavar="N", help="the total pulls so far")


def _wins(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--win", action="append", help="a pattern (default: line); repeatable")


def _cards(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cards", **_MANY, metavar="M", help="numbers of random cards (default: 1)"
    )


def _named_cards(parser: argparse.ArgumentParser) -> None:
    text = "a file of one or more cards, - for stdin, or rows split by /; repeatable"
    parser.add_argument("--card", action="append", metavar="FILE", help=text)
    parser.add_argument("--words", action="store_true", help="the balls on --card are words")


def _calls(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--calls", required=True, metavar="N", help="after this many more calls")


def _target(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--within", required=True, metavar="N", help="the number of calls")
    parser.add_argument("--chance", required=True, metavar="P", help="such as 95%%")


def _within(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--within", metavar="N", help="nobody wins unless it ends by this call")


def _on(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--on", metavar="N", help="given that the game ends on this call")


def _mine(parser: argparse.ArgumentParser) -> None:
    text = "how many of the cards are mine; with --card, their places, counted from 0"
    parser.add_argument("--mine", required=True, metavar="M", help=text)


def _trend(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plot", metavar="FILE", help="also draw mean calls against cards")
    parser.add_argument("--fit", action="store_true", help="add a fitted power law to the plot")
    parser.add_argument("--log", action="store_true", help="give the plot a logarithmic scale")


def _pays(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV of win, amount and calls, or - for stdin")
    add("--win", help="the pattern of the prizes that name none")
    add("--calls", metavar="N", help="the limit of the prizes that have none")
    add("--stake", default=1, metavar="X", help="the price of a card (default: 1)")
    rules = "highest (default), first, all or supersede"
    add("--pay", default="highest", metavar="RULE", help=rules)
    add(
        "--cards", default=1, metavar="M", help="random cards that play the same balls (default: 1)"
    )
    add("--disjoint", action="store_true", help="the cards share no number")


def _stored_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table as JSON; - reads stdin")
    _encoding(parser)


class _Question(NamedTuple):
    name: str
    summary: str
    run: Callable[[argparse.Namespace], str]
    flags: list[Callable[[argparse.ArgumentParser], None]]


def _questions() -> list[_Question]:
    hall = [_wins, _cards, _game]
    one_card = [_wins, _calls, _game]
    return [
        _Question(
            "calls",
            "the call on which the first card wins",
            bingo.calls,
            [_named_cards, *hall, _distributions],
        ),
        _Question(
            "winners",
            "cards that win on the ending call",
            bingo.winners,
            [_named_cards, _on, _within, *hall, _distributions],
        ),
        _Question(
            "share",
            "my cards' part of a split prize",
            bingo.share,
            [_named_cards, _mine, _within, *hall, _distributions],
        ),
        _Question(
            "near-misses",
            "cards one cell short at the end",
            bingo.near_misses,
            [*hall, _distributions],
        ),
        _Question(
            "hall",
            "mean call, winners and near misses by cards",
            bingo.hall,
            [_trend, *hall, _cells],
        ),
        _Question("race", "which of two wins comes first", bingo.race, [*hall, _cells]),
        _Question(
            "stages",
            "one draw through several wins",
            stages.stages,
            [_named_cards, stages.flags, *hall, _distributions],
        ),
        _Question(
            "cards-needed",
            "the cards that end a game in time",
            bingo.cards_needed,
            [_wins, _target, _game],
        ),
        _Question("away", "cells that one card lacks", bingo.away, [*one_card, _distributions]),
        _Question(
            "completed", "shapes complete on one card", bingo.completed, [*one_card, _distributions]
        ),
        _Question("hits", "hits on one card", bingo.hits, [_calls, _game, _distributions]),
        _Question(
            "breakdown", "the sum behind one card's chance", bingo.breakdown, [*one_card, _cells]
        ),
        _Question("counts", "winning markings by hits", bingo.counts, [_wins, _game, _cells]),
        _Question(
            "collect",
            "the draws to complete a collection",
            collecting.collect,
            [_collect, _distributions],
        ),
        _Question(
            "banner", "the pulls for featured items", collecting.banner, [_banner, _distributions]
        ),
        _Question("pays", "a pay table's chances and return", bingo.pays, [_pays, _game, _cells]),
        _Question(
            "night",
            "the cost of a hall's programme",
            night.night,
            [night.flags, _game, partial(_cells, places=night.PLACES, style="percent")],
        ),
        _Question("verify", "work a stored table out again", verifying.verify, [_stored_table]),
        _Question("cite", "BibTeX for this version", lambda _: citation(), []),
    ]


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="bingoprob", description="Exact probabilities for bingo and collecting.")
    parser.add_argument("--version", action="version", version=f"bingoprob {__version__}")
    questions = parser.add_subparsers(title="questions", metavar="QUESTION", required=True)
    for name, summary, run, flags in _questions():
        sub = questions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(run=run)
        for add_flags in flags:
            add_flags(sub)
        sub.add_argument("--effort", metavar="X", help="multiply the limits of work and memory")
    try:
        return parser.parse_args(arguments)
    except InputError:
        asked = next((word for word in arguments if not word.startswith("-")), None)
        if asked is None or asked in questions.choices:
            raise
        raise unknown("question", asked, questions.choices) from None
