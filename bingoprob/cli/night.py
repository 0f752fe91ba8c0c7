"""The command's sheet for a night at a hall."""

from argparse import ArgumentParser, Namespace

from bingoprob import Prize
from bingoprob.cli import bingo, output, values

PLACES = 2  # those of money


def flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a CSV of game, win, amount and calls, or - for stdin")
    cards = "the cards in each game; several numbers give a sheet for each"
    add("--cards", action="extend", nargs="+", required=True, metavar="M", help=cards)
    add("--round-up", metavar="X", help="round each winner's part up to a multiple of this")
    add("--minimum", default=0, metavar="X", help="the least that a winner is paid")


def night(args: Namespace) -> str:
    form = output.chosen_format(args)
    game = bingo.chosen_game(args)
    games = Prize.games(values.file_text(args.file, args.encoding))
    sizes = list(dict.fromkeys(bingo.hall_sizes(args)))
    nights = [game.night(games, n, round_up=args.round_up, minimum=args.minimum) for n in sizes]
    options = output.cell_options(args)
    if args.places is None and args.digits is None and not args.exact:
        options["places"] = PLACES
    if len(sizes) == 1:
        return output.written(nights[0].table(summary=True, **options), args)
    if form != "text":  # a file holds one table
        return output.written(nights[0].table(summary=True, cards=sizes, **options), args)
    sheets = [night.table(summary=True, **options) for night in nights]
    return "\n\n".join(f"{bingo.cards_label(n)}\n{sheet}" for n, sheet in zip(sizes, sheets))
