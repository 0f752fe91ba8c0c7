"""The user's names for rarities and items, and mappings whose keys are such names."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from bingoprob.distributions.observed import read_weights
from bingoprob.errors import InputError, short_repr, unknown
from bingoprob.numbers.exact import as_index

Name = str | int

_NAMES_IN_AN_ERROR = 20


def read_name(value: object, what: str) -> Name:
    """Text, or a whole number such as a count of stars."""
    if isinstance(value, str) and value.strip():
        return str(value)
    number = None if isinstance(value, bool) else as_index(value)
    if number is None:
        raise InputError(f"the name of {what} must be text or an integer, not {short_repr(value)}")
    return number


def read_known(value: object, what: str, names: Collection[Name], where: str = "") -> Name:
    """One of `names`. The error for any other says `where` it stood."""
    name = read_name(value, f"each {what}")
    if name in names:
        return name
    texts = [known for known in names if isinstance(known, str)]
    if len(texts) == len(names) <= _NAMES_IN_AN_ERROR:
        raise InputError(where + unknown(what, name, texts).cause)
    raise InputError(f"{where}unknown {what} {short_repr(name)}: use {short_repr(list(names))}")


def read_entries(value: Any, argument: str, example: str) -> list[tuple[Any, Any]]:
    """The keys and values of a mapping, or of a Series by its index."""
    if isinstance(value, Mapping) or (hasattr(value, "iloc") and value.ndim == 1):
        entries = read_weights(value)
        require_distinct((key for key, _ in entries), argument)
        return entries
    raise InputError(f"{argument} must be a mapping such as {example}, not {short_repr(value)}")


def require_distinct(names: Iterable[object], argument: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"the name {short_repr(name)} comes twice in {argument}")
        seen.add(name)
