"""The errors that the library raises, and helpers for their messages."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from difflib import SequenceMatcher
from numbers import Real

_LONGEST_SHOWN = 60  # characters of a value, which leave room on a line for the message
_LIKELY_SLIP = 0.72  # one wrong letter in four scores 0.75, and one in three 0.67


@dataclass(frozen=True)
class Mend:
    """An `argument` to pass, perhaps with a `value`. `advice` is a phrase with {} in its place."""

    advice: str
    argument: str
    value: object = None

    def in_python(self) -> str:
        value = "..." if self.value is None else self.value
        if self.argument == "effort":
            return f"`with bingoprob.options(effort={value}):`"
        return f"{self.argument}={value}"


class BingoprobError(Exception):
    """Base class of every error that the library raises on purpose.

    The message is its `cause`, and then its `mends`.

    Attributes
    ----------
    cause : str
        What is wrong.
    mends : tuple
        The arguments that would help, as data.

    Examples
    --------
    >>> from bingoprob import Collection
    >>> try:
    ...     Collection()
    ... except BingoprobError as error:
    ...     error.cause, [mend.argument for mend in error.mends]
    ('a Collection needs its size', ['weights'])
    """

    cause: str
    mends: tuple[Mend, ...]

    def __init__(self, *args: object, mends: Iterable[Mend] = ()) -> None:
        super().__init__(*args)
        self.cause, self.mends = str(self), tuple(mends)
        if self.mends:
            self.args = (worded(self, Mend.in_python),)


class InputError(BingoprobError, ValueError):
    """A value or a model that cannot be used. The message names it, and what would help.

    Examples
    --------
    >>> from bingoprob import Collection
    >>> Collection(0)
    Traceback (most recent call last):
    bingoprob.errors.InputError: size must be at least 1, not 0
    """


class NotWhole(InputError):
    """A fraction was given for a count. `solve` looks out for this, since it tries fractions."""


class TooLarge(BingoprobError):
    """A job past the limits of work or memory. The message says what to do.

    Examples
    --------
    >>> from bingoprob import BINGO90
    >>> BINGO90.calls(cards=10**9).mean()  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    bingoprob.errors.TooLarge: ... pass digits=15
    """


class MissingExtra(BingoprobError, ImportError):
    """An optional dependency is needed and not installed."""


def worded(error: BingoprobError, spell: Callable[[Mend], str]) -> str:
    """An error's message, with each argument spelled for its reader: Python, or the shell."""
    return "; ".join([error.cause, *(m.advice.replace("{}", spell(m)) for m in error.mends)])


_quiet = ContextVar("bingoprob.quiet", default=False)


@contextmanager
def quietly() -> Iterator[None]:
    """Give no warnings, and leave Python's filters alone."""
    token = _quiet.set(True)
    try:
        yield
    finally:
        _quiet.reset(token)


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn of input that is valid but is likely a slip, at the caller's own line."""
    if _quiet.get():
        return
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("bingoprob."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def short_repr(value: object) -> str:
    """A value's repr, short enough for one line."""
    if isinstance(value, Real) and type(value).__module__ == "numpy":
        return str(value)  # its repr would be np.int64(1)
    try:
        text = " ".join(repr(value).splitlines())
    except ValueError:  # Python refuses to print very long integers
        return "a number of thousands of digits"
    if len(text) <= _LONGEST_SHOWN:
        return text
    return f"{text[:40]}...{text[-15:]}"


def _likeness(typed: str, name: str) -> float:
    """Shared words do not count, or "letter q" would be near every other letter."""
    typed_words, name_words = typed.split(), name.split()
    only_typed = "".join(word for word in typed_words if word not in name_words)
    only_named = "".join(word for word in name_words if word not in typed_words)
    return SequenceMatcher(None, only_typed, only_named).ratio()


def unknown(
    kind: str, value: object, names: Iterable[str], aliases: Iterable[str] = (), then: str = ""
) -> InputError:
    """The error for a name that is not one of `names`, with one of them or of `aliases` if near.

    `then` is a sentence to follow.
    """
    known = list(names)
    hint = f"use {', '.join(map(repr, known))}"
    if isinstance(value, str) and value:
        typed = value.lower()[:_LONGEST_SHOWN]
        nearest = max([*known, *aliases], key=lambda name: _likeness(typed, name), default="")
        if _likeness(typed, nearest) >= _LIKELY_SLIP:
            hint = f"did you mean {nearest!r}?"
    if then:
        hint += f" {then}" if hint.endswith("?") else f". {then}"
    return InputError(f"unknown {kind} {short_repr(value)}: {hint}")
