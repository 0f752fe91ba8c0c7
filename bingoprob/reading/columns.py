"""Columns of data, as lists, numpy and pandas hold them: their entries, and the missing ones."""

import numbers
from collections.abc import Set, Sized
from decimal import Decimal
from itertools import islice
from typing import Any

from bingoprob.errors import InputError, short_repr
from bingoprob.reading.arguments import is_list
from bingoprob.runtime.budget import limit_size, size_limit

_LONGEST_COLUMN = 10_000_000  # entries; two such columns of short text take about a gigabyte


def is_missing(value: Any) -> bool:
    """Whether it is None, a NaN, pandas's NA or NaT, or a masked entry of numpy's."""
    if isinstance(value, Decimal):
        return value.is_nan()
    is_nan = isinstance(value, numbers.Real) and value != value
    return (
        value is None or is_nan or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant")
    )


def read_column(column: Any, name: str) -> list[Any]:
    """The entries in order. An array's become Python's own objects, which are quicker to read."""
    if not is_list(column) or isinstance(column, Set) or getattr(column, "ndim", 1) != 1:
        raise InputError(
            f"{name} must be one column in order, such as a list or a Series, "
            f"not {short_repr(column)}"
        )
    what = f"the column of {name}"
    if isinstance(column, Sized) and hasattr(column, "tolist"):
        limit_size(len(column), _LONGEST_COLUMN, what, "entries")
        return list(column.tolist())
    entries = list(islice(column, size_limit(_LONGEST_COLUMN) + 1))
    limit_size(len(entries), _LONGEST_COLUMN, what, "entries")
    return entries
