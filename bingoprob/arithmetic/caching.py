"""Caches on immutable objects.

A value is stored only once it is whole, so an interrupt or a second thread can waste work but
never see half a result.
"""

import functools
from collections.abc import Callable, Hashable
from typing import Any, Generic, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that, on Python 3.11, all instances share."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value


class Caching:
    """Leaves `lazy` attributes out of pickles and copies."""

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self).copy()
        return {k: v for k, v in state.items() if not isinstance(getattr(type(self), k, 0), lazy)}


class Memo(Generic[T]):
    """A mapping that starts afresh once the sizes of its values add up to `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._used = 0
        self._values: dict[Hashable, T] = {}

    def get(self, key: Hashable) -> T | None:
        return self._values.get(key)

    def put(self, key: Hashable, value: T, size: int = 1) -> T:
        if self._used + size > self._capacity:
            self._values, self._used = {}, 0
        self._values[key] = value
        self._used += size
        return value


_last: dict[Hashable, Any] = {}


def last_result(function: Callable[P, T]) -> Callable[P, T]:
    """A cache for very large results: one among all such functions, dropped before the next."""

    @functools.wraps(function)
    def cached(*args: P.args, **kwargs: P.kwargs) -> T:
        key = function, args, tuple(kwargs.items())
        result: T | None = _last.get(key)
        if result is None:
            _last.clear()
            result = _last[key] = function(*args, **kwargs)
        return result

    return cached
