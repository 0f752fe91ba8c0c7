"""The command's questions about bingo."""

import os
import re
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from typing import Any

from bingoprob import Card, Distribution, Exact, Game, Prize, fit_power_law, plot_trend
from bingoprob.bingo.presets import PRESETS
from bingoprob.cli import output, values
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.reading.arguments import plain_words
from bingoprob.runtime.budget import limit_size

_MOST_HALLS = 1000  # each has a budget of its own, so only this bounds a range such as 1..1000000


def chosen_game(args: Namespace) -> Game:
    rules = _preset_or_grid(args.game) | values.given(args, "balls", "free", "lettered", "lines")
    if args.free is not None and plain_words(args.free) == "none":
        rules["free"] = None
    game = Game(**rules, replace=args.replace, pity=values.pity(args))
    return game.given(_called(args), marked=args.marked, calls=args.out, points=args.points)


def _preset_or_grid(typed: str) -> dict[str, Any]:
    name = plain_words(typed).replace(" ", "").removeprefix("bingo").removesuffix("ball")
    if name in PRESETS:
        return dict(PRESETS[name])
    grid = re.fullmatch(r"(\d+)(?:[x×*]|by)(\d+)", name)
    if grid is None:
        raise InputError(
            f"unknown game {short_repr(typed)}: use {', '.join(PRESETS)}, or a grid like 6x6"
        )
    return {"rows": grid[1], "columns": grid[2]}


def _called(args: Namespace) -> str | list[str] | None:
    if not args.called:
        return None
    words = getattr(args, "words", False)
    texts = []
    for argument in args.called:
        if argument.startswith("@"):
            texts.append(values.file_text(argument[1:], args.encoding, words=words))
        else:
            texts.append(argument)
    if words:
        calls = [call.strip(' "') for call in re.split(r"[,;\t\r\n]", ",".join(texts))]
        return [call for call in calls if call]
    if re.search(r"\d", "".join(texts)):
        return " ".join(texts)  # a letter may stand apart from its number
    return ",".join(texts) + ","  # each argument is one word or phrase


def _is_typed_card(argument: str, words: bool) -> bool:
    """Whether --card holds the cells themselves, and not the name of a file."""
    has_cells = re.search(r"\d[\s,;]+\d", argument) or (
        words and re.search(r"[,;]|\s/\s", argument)
    )
    return bool(has_cells) and not os.path.exists(argument)


def named_cards(args: Namespace, game: Game) -> list[Card]:
    cards = []
    for argument in args.card:
        text = argument
        if not _is_typed_card(argument, args.words):
            text = values.file_text(argument, args.encoding, words=args.words)
        try:
            cards += Card.several(text, game.rows, columns=game.columns, words=args.words)
        except InputError as error:
            if len(args.card) == 1:
                raise
            raise InputError(f"{short_repr(argument)}: {error.cause}", mends=error.mends) from None
    return cards


def _wins(args: Namespace, count: int | None = None) -> list[str]:
    wins: list[str] = args.win or ["line"]
    if count is not None and len(wins) != count:
        raise InputError(f"this question takes exactly {count} --win, not {len(args.win or ())}")
    return wins


def hall_sizes(args: Namespace) -> list[int]:
    sizes = values.integers(args.cards, "--cards") if args.cards else [1]
    limit_size(len(sizes), _MOST_HALLS, f"a list of {len(sizes)} halls", "work")
    return sizes


def cards_label(size: int) -> str:
    return "1 card" if size == 1 else f"{size} cards"


def _by_win_and_cards(ask: Callable[[str, int], Distribution], args: Namespace) -> str:
    wins = _wins(args)
    sizes = hall_sizes(args)

    def label(win: str, size: int) -> str:
        if len(sizes) == 1:
            return win
        cards = cards_label(size)
        if len(wins) == 1:
            return cards
        return f"{win}, {cards}"

    results = {}
    for win in wins:
        for size in sizes:
            results[label(win, size)] = ask(win, size)
    return output.distributions(results, args)


def _on_random_or_named_cards(
    ask: Callable[[str, int | list[Card]], Distribution], game: Game, args: Namespace
) -> str:
    values.at_most_one(args, "card", "cards")
    if args.card is None:
        if args.words:
            raise InputError("--words needs --card FILE")
        return _by_win_and_cards(ask, args)
    cards = named_cards(args, game)
    return output.distributions({win: ask(win, cards) for win in _wins(args)}, args)


def calls(args: Namespace) -> str:
    game = chosen_game(args)
    return _on_random_or_named_cards(game.calls, game, args)


def winners(args: Namespace) -> str:
    game = chosen_game(args)
    ask = partial(game.winners, within=args.within, on=args.on)
    return _on_random_or_named_cards(ask, game, args)


def share(args: Namespace) -> str:
    game = chosen_game(args)
    mine = args.mine if args.card is None else values.integers([args.mine], "--mine")
    return _on_random_or_named_cards(
        lambda win, cards: game.share(win, mine, cards, args.within), game, args
    )


def near_misses(args: Namespace) -> str:
    return _by_win_and_cards(chosen_game(args).near_misses, args)


def away(args: Namespace) -> str:
    game = chosen_game(args)
    return output.distributions({win: game.away(win, args.calls) for win in _wins(args)}, args)


def completed(args: Namespace) -> str:
    game = chosen_game(args)
    return output.distributions({win: game.completed(win, args.calls) for win in _wins(args)}, args)


def hits(args: Namespace) -> str:
    return output.distribution(chosen_game(args).hits(args.calls), args)


def breakdown(args: Namespace) -> str:
    [win] = _wins(args, 1)
    table = chosen_game(args).breakdown(win, args.calls, **output.cell_options(args))
    return output.written(table, args)


def cards_needed(args: Namespace) -> str:
    [win] = _wins(args, 1)
    # An Exact prints at any length, and an int does not.
    return str(Exact(chosen_game(args).cards_needed(win, args.within, args.chance)))


def counts(args: Namespace) -> str:
    table = chosen_game(args).counts_table(_wins(args), **output.cell_options(args))
    return output.written(table, args)


def race(args: Namespace) -> str:
    game = chosen_game(args)
    first, second = _wins(args, 2)
    table = game.race_table(first, second, hall_sizes(args), **output.cell_options(args))
    return output.written(table, args)


def hall(args: Namespace) -> str:
    game = chosen_game(args)
    wins = _wins(args)
    sizes = hall_sizes(args)
    if args.plot is None and (args.fit or args.log):
        flag = "--fit" if args.fit else "--log"
        raise InputError(f"{flag} needs --plot FILE")
    table = game.hall(wins, sizes, **output.cell_options(args))
    if args.plot is not None:
        _plot_means(game, wins, sizes, args)
    return output.written(table, args)


def _plot_means(game: Game, wins: list[str], sizes: list[int], args: Namespace) -> None:
    means = {}
    for win in wins:
        means[win] = {size: game.calls(win, size).mean(digits=10) for size in sizes}
    fits = None
    if args.fit:
        fits = {win: fit_power_law(means[win]) for win in means}
        if len(fits) == 1:  # a lone fit needs no label
            fits = {"": fits[wins[0]]}
    output.save_figure(args.plot, lambda ax: plot_trend(means, fit=fits, ax=ax, log=args.log))


def pays(args: Namespace) -> str:
    game = chosen_game(args)
    prizes = Prize.several(values.file_text(args.file, args.encoding), win=args.win)
    unlimited = [prize.win for prize in prizes if prize.within is None]
    if unlimited and args.calls is None:
        raise InputError(
            f'the prize for "{unlimited[0]}" has no calls: fill them in, or add --calls. For '
            "a hall's programme, use the night command"
        )
    if args.calls is not None and not unlimited:  # a column may have been taken for the calls
        warn("--calls is not used, since the file gives every prize its own calls")
    table = game.pay_table(
        prizes, **values.given(args, "calls", "stake", "pay", "cards", "disjoint")
    )
    return output.written(table.table(**output.cell_options(args)), args)
