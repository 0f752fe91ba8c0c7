"""A night's programme: its games, the stages of each, and the calls on which each prize is paid."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from bingoprob.bingo.counting.columns import require_waiting
from bingoprob.bingo.counting.markings import losing
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.bingo.patterns.pattern import read_win
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes.pay_table import read_prizes, require_limit_in_cage
from bingoprob.bingo.prizes.prize import Prize
from bingoprob.bingo.window import NEVER, Window
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import is_list, read_list
from bingoprob.tables.cells import label_text

Games = tuple[tuple[str, tuple[Prize, ...]], ...]  # each game's name and prizes

_EXAMPLE = '{"early bird": {"line": 50}}'


class Tier(NamedTuple):
    """A stage pays `amount` if it ends in this `window`."""

    window: Window
    amount: Exact


class Stage(NamedTuple):
    """One win of one game. It has a tier for each of its prizes, which have these `places`."""

    game: str
    win: str
    goal: Goal
    places: tuple[int, ...]
    tiers: tuple[Tier, ...]


def window_of(place: int, prizes: Sequence[Prize]) -> Window:
    """A prize is paid within its limit, and past that of every higher or earlier equal prize."""
    own = prizes[place]
    after = 0
    for i, prize in enumerate(prizes):
        if prize.amount > own.amount or (prize.amount == own.amount and i < place):
            if prize.within is None:
                return NEVER
            after = max(after, prize.within)
    return Window(after, own.within)


def unpaid(tiers: Sequence[Tier]) -> Window:
    """The calls past every limit."""
    after = 0
    for window, _ in tiers:
        if window.last is None:
            return NEVER
        after = max(after, window.last)
    return Window(after, None)


def stages_of(position: Position, games: Games) -> list[Stage]:
    """Wins that the same markings make get one goal, through the whole night."""
    distinct: list[Goal] = []  # as they are on a fresh card
    stages = []
    for name, prizes in games:
        places: dict[Goal, list[int]] = {}
        for place, prize in enumerate(prizes):
            node = read_win(prize.win)
            position.unwon_goal(node)
            goal = position.rules.goal(node)
            known = next((other for other in distinct if _is_same(goal, other, position)), None)
            if known is None:
                distinct.append(goal)
                known = goal
            places.setdefault(known.marked(position.marked or 0), []).append(place)
        for goal, own in places.items():
            listed = [prizes[place] for place in own]
            tiers = (Tier(window_of(i, listed), prize.amount) for i, prize in enumerate(listed))
            stages.append(Stage(name, str(listed[0].win), goal, tuple(own), tuple(tiers)))
    return stages


def require_waiting_for(stages: Sequence[Stage], position: Position) -> None:
    """After some calls, no card has made any win of a game. A stage can only assume its own."""
    any_goal = reduce(or_, (stage.goal for stage in stages))
    [none_made] = require_waiting([position.waiting(any_goal)])
    if any(position.waiting(stage.goal) != none_made for stage in stages):
        raise InputError(
            f"the game {short_repr(stages[0].game)} has several stages, and a card might have made "
            "one of them with the balls that were called: such a night is not supported. A night "
            "from the first call is, but that changes the answer"
        )


def _is_same(a: Goal, b: Goal, position: Position) -> bool:
    """A marking that makes neither win makes neither alone, so equal counts are equal sets."""
    if a == b:
        return True
    card = (position.rules.grid.numbered,)
    return losing(a, card) == losing(b, card) == losing(a | b, card)


def read_games(position: Position, games: object) -> Games:
    if isinstance(games, Mapping):
        named = [(label_text(name), prizes) for name, prizes in games.items()]
    elif is_list(games) and not isinstance(games, set | frozenset):
        named = [(str(n), prizes) for n, prizes in enumerate(read_list(games, "games"), 1)]
    else:
        raise InputError(
            f"games must map each game's name to its prizes, as in {_EXAMPLE}, or list each "
            f"game's prizes in order, not {short_repr(games)}"
        )
    if not named:
        raise InputError(f"a night needs at least one game: games may be {_EXAMPLE}")
    if len(dict(named)) < len(named):
        raise InputError("two games have names that read the same: rename one")
    return tuple((name, _read_game(position, name, prizes)) for name, prizes in named)


def _read_game(position: Position, name: str, prizes: object) -> tuple[Prize, ...]:
    try:
        listed = read_prizes(prizes)
        for prize in listed:
            require_limit_in_cage(prize, prize.within, position)
    except InputError as error:
        raise InputError(f"in the game {short_repr(name)}, {error}") from None
    return tuple(listed)
