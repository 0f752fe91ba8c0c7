"""From a log with a row for each try, to the lengths of the waits in it."""

from collections.abc import Hashable, Iterable
from typing import Any

from bingoprob.errors import InputError, short_repr
from bingoprob.reading.arguments import plain_words
from bingoprob.reading.columns import is_missing, read_column
from bingoprob.runtime.budget import charge, job

# Any number that equals 0 or 1 finds its key here, and so do numpy's True and False.
_OUTCOMES = {False: False, True: True, "false": False, "true": True, "0": False, "1": True}
_TRY_COST = 0.4


@job
def waits(hits: Iterable[Any], by: Iterable[Hashable] | None = None) -> tuple[list[int], list[int]]:
    """The waits in a log of tries: those that ended, and those that have not.

    A player's first wait is counted from their first row. If it began before the log did, first
    drop their rows up to and including their first hit.

    Parameters
    ----------
    hits : list, array or Series
        True or False for each try, oldest first; 1 and 0 will do. A missing entry is refused.
    by : list, array or Series, optional
        Each try's player. Rows of different players may be interleaved.

    Returns
    -------
    ended : list of int
        The tries of each wait that ended, with its hit, in the order of the hits.
    unfinished : list of int
        The tries so far of each player's last wait, if it has begun and not ended.

    Examples
    --------
    >>> waits([False, False, True, False])
    ([3], [1])
    >>> rarities = [3, 3, 5, 4, 3, 5]
    >>> waits([stars == 5 for stars in rarities], by=["Ann", "Bo", "Ann", "Bo", "Ann", "Bo"])
    ([2, 3], [1])
    """
    outcomes = _read_hits(hits)
    if by is None:
        players: list[Hashable] = [None] * len(outcomes)
    else:
        players = _read_players(by, len(outcomes))
        _require_one_index(hits, by)
    charge(_TRY_COST * len(outcomes), "a log of this many tries")
    ended = []
    so_far = dict.fromkeys(players, 0)
    for is_hit, player in zip(outcomes, players):
        so_far[player] += 1
        if is_hit:
            ended.append(so_far[player])
            so_far[player] = 0
    return ended, [length for length in so_far.values() if length > 0]


def _read_hits(hits: object) -> list[bool]:
    entries = read_column(hits, "hits")
    outcomes = {entry: _read_outcome(entry) for entry in _distinct(entries, "hits")}
    return [outcomes[entry] for entry in entries]


def _read_outcome(entry: Hashable) -> bool:
    key = plain_words(entry) if isinstance(entry, str) else entry
    if key not in _OUTCOMES:
        raise InputError(
            f"each entry of hits must be True or False, not {short_repr(entry)}: say which tries "
            'are hits, as in log["rarity"] == 5'
        )
    return _OUTCOMES[key]


def _read_players(by: object, tries: int) -> list[Hashable]:
    players = read_column(by, "by")
    if len(players) != tries:
        raise InputError(
            f"hits and by must each have an entry for every try, but hits has {tries:,} and by "
            f"has {len(players):,}"
        )
    _distinct(players, "by")
    return players


def _distinct(entries: list[Any], name: str) -> Iterable[Hashable]:
    """A column's distinct entries, of which none may be missing."""
    try:
        distinct = dict.fromkeys(entries)
    except TypeError:  # a list, or a masked entry
        _refuse_missing(entries, name)
        raise InputError(
            f"{name} must be one column, with one entry for each try, not {short_repr(entries)}"
        ) from None
    if any(map(_is_blank, distinct)):
        _refuse_missing(entries, name)
    return distinct


def _is_blank(entry: object) -> bool:
    if isinstance(entry, str):
        return not entry.strip()
    if isinstance(entry, tuple):  # a player named by several columns
        return any(map(_is_blank, entry))
    return is_missing(entry)


def _refuse_missing(entries: list[Any], name: str) -> None:
    for place, entry in enumerate(entries):
        if _is_blank(entry):
            raise InputError(
                f"{name} has a missing entry, {short_repr(entry)}, at position {place:,}, counting "
                "from 0: fill it in from the source, since leaving out a try would change a wait"
            )


def _require_one_index(hits: Any, by: Any) -> None:
    """pandas pairs two Series by their index, and a log is paired by position."""
    if hasattr(hits, "iloc") and hasattr(by, "iloc") and not hits.index.equals(by.index):
        raise InputError(
            "hits and by are Series with different indexes, so their rows may not match: take "
            "both from the same frame, after any sorting or filtering"
        )
