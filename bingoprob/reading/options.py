"""The options that a caller may set around a computation."""

from collections.abc import Iterator
from contextlib import contextmanager

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import NumberLike, read_flag, read_number
from bingoprob.runtime.options import changed, settings

# Past these nothing more is allowed or refused, and a limit could overflow or vanish as a float.
_LEAST_EFFORT = Exact(1, 10**12)
_MOST_EFFORT = Exact(10**9)


@contextmanager
def options(effort: NumberLike | None = None, progress: bool | None = None) -> Iterator[None]:
    """Set the limits of work and memory, and the display of progress, for a ``with`` block.

    The options hold inside the block, in this thread only. One that is left out keeps the value it
    has outside the block.

    Parameters
    ----------
    effort : number, optional
        It multiplies the limits. At effort 1 a call may take about half a minute and 1 GB.
    progress : bool, optional
        Whether to show progress on stderr.

    Returns
    -------
    context manager

    Examples
    --------
    >>> from bingoprob import Collection
    >>> with options(effort=10):
    ...     Collection(682, pack=5).draws().mean(digits=6)
    Decimal('966.401')
    """
    factor = settings().effort
    if effort is not None:
        number = read_number(effort, "effort", parameter=False)
        if number <= 0:
            raise InputError(f"effort must be above 0, not {short_repr(effort)}")
        factor = float(min(max(number, _LEAST_EFFORT), _MOST_EFFORT))
    visible = settings().progress
    if progress is not None:
        visible = read_flag(progress, "progress")
    with changed(effort=factor, progress=visible):
        yield
