"""The errors that the library raises, and helpers for their messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class BingoprobError(Exception):
    """Base class of every error that the library raises on purpose."""


class InputError(BingoprobError, ValueError):
    """A value or a model that cannot be used. The message names it, and the mend."""


class TooLarge(BingoprobError):
    """A job past the limits of work or memory. The message says what to do."""


def shown(value: object) -> str:
    """A value's repr, short enough for one line."""
    try:
        text = " ".join(repr(value).splitlines())
    except ValueError:  # Python refuses to print very long integers
        return "a number of thousands of digits"
    return text if len(text) <= 60 else f"{text[:40]}...{text[-15:]}"


def unknown(kind: str, value: object, names: Iterable[str]) -> InputError:
    """The error for a name that is not one of `names`, with the nearest that is."""
    known = list(names)
    nearest = get_close_matches(value.lower()[:60], known, 1) if isinstance(value, str) else []
    mend = f"did you mean {nearest[0]!r}?" if nearest else f"use {', '.join(map(repr, known))}"
    return InputError(f"unknown {kind} {shown(value)}: {mend}")
