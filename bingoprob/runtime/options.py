"""What holds around a computation, in its own thread: the options, and the working precision."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


class RouteLog:
    """The routes that a test has forced, and those of them that a plan has taken."""

    def __init__(self) -> None:
        self.asked: set[str] = set()
        self.taken: set[str] = set()


@dataclass(frozen=True)
class Forced:
    """Routes that every plan takes where it can. As part of each key, it keeps caches apart."""

    names: tuple[str, ...]
    log: RouteLog


@dataclass(frozen=True)
class Settings:
    effort: float = 1
    progress: bool = False
    forced: Forced | None = None
    route_log: RouteLog | None = None


_settings = ContextVar("bingoprob.settings", default=Settings())  # noqa: B039 (it is frozen)
_precision: ContextVar[int | None] = ContextVar("bingoprob.precision", default=None)

settings = _settings.get
precision = _precision.get  # the bits that formulas work to, or None for exact fractions


@contextmanager
def changed(**values: Any) -> Iterator[None]:
    token = _settings.set(replace(settings(), **values))
    try:
        yield
    finally:
        _settings.reset(token)


def at_precision(bits: int | None, compute: Callable[..., T], *args: Any) -> T:
    token = _precision.set(bits)
    try:
        return compute(*args)
    finally:
        _precision.reset(token)


def with_extra_bits(extra: int, compute: Callable[..., T], *args: Any) -> T:
    """A result with more bits than the present precision, where the next step will lose them."""
    bits = precision()
    if bits is not None:
        bits += extra
    token = _precision.set(bits)
    try:
        return compute(*args)
    finally:
        _precision.reset(token)
