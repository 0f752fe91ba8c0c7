"""What `help` shows of the public names: the calls as the reference writes them, and no fields.

Annotations stay in the source, for type checkers and `typing.get_type_hints`. Spelt out in a
signature they would run to hundreds of characters, and the docstrings say the same in words.
"""

import inspect
from abc import ABCMeta
from collections.abc import Iterable
from typing import Any

# The special methods that are part of the interface. The rest is plumbing, or names private fields.
_OPERATORS = "add and call mul neg or radd rand rmul ror rsub sub truediv"
_LISTED = {f"__{name}__" for name in _OPERATORS.split()}


class Public(ABCMeta):
    """The metaclass of a public class. `help` lists what `dir` does."""

    def __dir__(cls) -> list[str]:
        return [name for name in super().__dir__() if not name.startswith("_") or name in _LISTED]


def _plain(signature: inspect.Signature) -> inspect.Signature:
    empty = inspect.Signature.empty
    parameters = [each.replace(annotation=empty) for each in signature.parameters.values()]
    return signature.replace(parameters=parameters, return_annotation=empty)


def _made_by_the_library(*args: object, **kwargs: object) -> None:
    """Stands for the constructor of a result, whose fields are private."""


def show_plain_signatures(values: Iterable[Any]) -> None:
    """For these functions, and these classes with their methods."""
    for value in values:
        if inspect.isfunction(value):
            vars(value)["__signature__"] = _plain(inspect.signature(value))
        elif isinstance(value, Public):
            members = (getattr(value, name) for name in dir(value))
            show_plain_signatures(getattr(member, "__func__", member) for member in members)
            _show_constructor(vars(value)["__init__"])


def _show_constructor(constructor: Any) -> None:
    signature = inspect.signature(constructor)
    if any(name.startswith("_") for name in signature.parameters):
        itself, *_ = signature.parameters.values()
        anything = inspect.signature(_made_by_the_library).parameters.values()
        signature = signature.replace(parameters=[itself, *anything])
    vars(constructor)["__signature__"] = _plain(signature)
