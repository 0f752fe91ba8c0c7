"""The options that a caller may set around a computation."""

from collections.abc import Iterator
from contextlib import contextmanager

from bingoprob.arithmetic.reading import NumberLike, read_flag, read_number
from bingoprob.arithmetic.work import Settings, settings
from bingoprob.errors import InputError, shown


@contextmanager
def options(effort: NumberLike | None = None, progress: bool | None = None) -> Iterator[None]:
    """Multiply the limits of work and memory by `effort`, and show progress on stderr.

    The options hold inside the `with` block, in this thread only. One that is left out keeps the
    value it has outside the block.
    """
    outer = settings.get()
    factor = outer.effort
    if effort is not None:
        number = read_number(effort, "effort", parameter=False)
        if number <= 0:
            raise InputError(f"effort must be above 0, not {shown(effort)}")
        factor = max(float(number), 1e-12) if number < 10**9 else 1e9
    visible = outer.progress if progress is None else read_flag(progress, "progress")
    token = settings.set(Settings(factor, visible))
    try:
        yield
    finally:
        settings.reset(token)
