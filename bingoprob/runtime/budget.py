"""The budget of work and memory that each public call runs under.

Work is counted, never timed, so a refusal does not depend on the machine's speed. It can depend on
what is cached, since that is not paid for twice. One unit is about a microsecond. Work is charged
before it is done, so a job of known size is refused at once.
"""

import functools
import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from traceback import walk_tb
from typing import NoReturn, ParamSpec, TypeVar

from bingoprob.errors import Mend, TooLarge
from bingoprob.runtime.costs import SECOND, as_float
from bingoprob.runtime.options import settings

WORK_LIMIT = 30 * SECOND
MEMORY_LIMIT = 1_000_000_000
_LAPTOP_EFFORT = 8  # effort raises every limit at once, and this allows 8 GB
_ADVICE_TRIAL = SECOND  # the most that a refusal spends on testing its own advice

P = ParamSpec("P")
T = TypeVar("T")


# The work left to the running job, in a list so that charging it needs no new context.
_left: ContextVar[list[float] | None] = ContextVar("bingoprob.work", default=None)
# The same for the parts of that job that have budgets of their own. A trial has no such parts.
_parts: ContextVar[dict[Hashable, list[float]] | None] = ContextVar("bingoprob.parts", default=None)


def _is_our_recursion(error: RecursionError) -> bool:
    """Ours fills a quarter of the stack or more, even through sympy. Any other is the caller's."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    ours = [f for f in frames if f.f_globals.get("__name__", "").startswith("bingoprob.")]
    return 4 * len(ours) >= len(frames)


def job(function: Callable[P, T]) -> Callable[P, T]:
    """Give a public call a fresh budget, unless it is part of another public call."""

    @functools.wraps(function)
    def metered(*args: P.args, **kwargs: P.kwargs) -> T:
        if _left.get() is not None:
            return function(*args, **kwargs)
        token = _left.set([WORK_LIMIT * settings().effort])
        parts = _parts.set({})
        try:
            return function(*args, **kwargs)
        except RecursionError as error:
            if not _is_our_recursion(error):
                raise
            raise TooLarge("this is nested too deeply to work out: use fewer operations") from None
        finally:
            _parts.reset(parts)
            _left.reset(token)

    return metered


@contextmanager
def own_budget(part: Hashable) -> Iterator[None]:
    """Charge work to the budget of one part of the running job, which lasts as long as the job."""
    parts = _parts.get()
    if parts is None:
        yield
        return
    token = _left.set(parts.setdefault(part, [WORK_LIMIT * settings().effort]))
    try:
        yield
    finally:
        _left.reset(token)


def refuse(what: str, resource: str, excess: float) -> NoReturn:
    """Raise TooLarge for a job that needs `excess` times the present limit."""
    needed = max(as_float(excess), 1) * settings().effort
    cause = f"{what} needs more {resource} than the limit allows"
    if needed >= _LAPTOP_EFFORT:
        raise TooLarge(f"{cause}; no effort that suits a laptop is enough, so choose a smaller job")
    effort = min(math.ceil(2 * needed), _LAPTOP_EFFORT)
    raise TooLarge(cause, mends=[Mend("try a larger effort, as in {}", "effort", effort)])


def with_mend(error: TooLarge, mended: Callable[[], object], mend: Mend, untried: str) -> TooLarge:
    """The refusal with one more mend, which is promised only if the `mended` job has succeeded.

    That job is tried briefly, within what is left of the budget. If that does not settle it, the
    mend's advice is `untried`, which must say that it may not be enough.
    """
    if attempt(mended, _ADVICE_TRIAL) is None:
        mend = replace(mend, advice=untried)
    return TooLarge(error.cause, mends=[*error.mends, mend])


def afford(units: float, what: str) -> None:
    """Refuse now if the running job could not pay for work that it is sure to need."""
    left = _left.get()
    if left is not None and units > left[0]:
        refuse(what, "work", as_float(units) / (WORK_LIMIT * settings().effort))


def charge(units: float, what: str) -> None:
    """Charge work that is about to be done."""
    left = _left.get()
    if left is not None:
        if units > left[0]:
            afford(units, what)
        left[0] -= units


def work_left() -> float:
    """What the running job may still spend; outside a job nothing is counted, and this is 0."""
    left = _left.get()
    return 0 if left is None else left[0]


def reserve(size: float, what: str) -> None:
    """Refuse to build something of `size` bytes, if that is past the limit."""
    limit = MEMORY_LIMIT * settings().effort
    if size > limit:
        refuse(what, "memory", as_float(size) / limit)


def size_limit(base: int) -> int:
    """A stated limit on a size. More effort raises it, and less does not lower it."""
    return int(base * max(settings().effort, 1))


def limit_size(size: int, base: int, what: str, unit: str) -> None:
    if size > size_limit(base):
        refuse(what, unit, as_float(size) / base / settings().effort)


def attempt(compute: Callable[[], T], units: float) -> T | None:
    """The result of `compute`, or None if it needs more work than `units`."""
    left = _left.get()
    if left is None:
        left = [math.inf]
    allowed = min(units, left[0])
    trial = [allowed]
    token = _left.set(trial)
    parts = _parts.set(None)
    try:
        return compute()
    except TooLarge:
        return None
    finally:
        _parts.reset(parts)
        _left.reset(token)
        left[0] -= allowed - trial[0]
