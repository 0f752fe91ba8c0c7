"""Pickles as plain, versioned data, for what has no recipe.

A pickle names this module and holds a class's bare name, the format's number and the fields. So a
class may move freely. If its name or its fields change, `released.py` says how to read the old.
Pickles name `blank` and `Function`, so those two stay here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypeVar, cast

from bingoprob.errors import InputError

F = TypeVar("F", bound=Callable[..., Any])
Fields = dict[str, Any]

FORMAT = 2  # raise it when a released class changes its fields
_UNVERSIONED = 0  # versions 0.1 and 0.2 pickled the fields alone

KINDS: dict[str, Any] = {}  # the classes and functions that a pickle may name
UPGRADES: dict[tuple[str, int], Callable[[Fields], Fields]] = {}  # from a format to the next


def _register(name: str, kind: Any) -> None:
    known = KINDS.get(name, kind)
    if known.__module__ != kind.__module__:
        raise TypeError(f"{kind.__module__} and {known.__module__} both store {name!r}")
    KINDS[name] = kind


def _too_new() -> InputError:
    return InputError("this pickle was written by a later version of bingoprob: upgrade to read it")


def _kind(name: str) -> Any:
    if name not in KINDS:
        raise _too_new()
    return KINDS[name]


def blank(name: str) -> Any:
    """An object of the class with this name, which pickle then gives its fields."""
    return object.__new__(_kind(name))


class Stored:
    """An object that pickles as its class's name, the format and its fields."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls.__module__.startswith("bingoprob."):
            _register(cls.__name__, cls)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        state = FORMAT, self.__getstate__() or {}
        kind = type(self)
        if KINDS.get(kind.__name__) is kind:
            return blank, (kind.__name__,), state
        return object.__new__, (kind,), state  # a user's subclass

    def __setstate__(self, state: Fields | tuple[int, Fields]) -> None:
        if isinstance(state, dict):
            written, fields = _UNVERSIONED, state
        else:
            written, fields = state
        if written > FORMAT:
            raise _too_new()
        for version in range(written, FORMAT):
            for kind in reversed(type(self).__mro__):
                if (kind.__name__, version) in UPGRADES:
                    fields = UPGRADES[kind.__name__, version](fields)
        vars(self).update(fields)


@dataclass(frozen=True)
class Function:
    """One of our functions, as a pickle holds it: by the name that `stored_as` gave it."""

    name: str

    def __call__(self, *arguments: Any) -> Any:
        return _kind(self.name)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.name,)


def stored_as(name: str) -> Callable[[F], F]:
    """Let a pickle hold a function, or call it, wherever it moves. It takes no keywords."""

    def decorate(function: F) -> F:
        _register(name, function)
        return cast(F, Function(name))

    return decorate
