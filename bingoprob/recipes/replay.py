"""Asking a stored recipe again. It can name only the calls that `bingoprob.questions` lists."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any, NoReturn, SupportsIndex

from bingoprob.errors import InputError, TooLarge, quietly, short_repr
from bingoprob.recipes.recipe import DEEPEST, LONGEST, Recipe
from bingoprob.runtime.options import changed
from bingoprob.stored import Stored

CALLS: dict[str, Callable[..., Any]] = {}  # what a recipe may start with
METHODS: dict[type, tuple[str, ...]] = {}  # and what may follow each kind of result

_NO_LIMIT = 1e9  # the greatest effort


def _damaged(why: str) -> NoReturn:
    raise InputError(f"this recipe cannot be followed: {why}")


def _steps(recipe: Any) -> list[tuple[str, list[Any], dict[str, Any]]]:
    if not isinstance(recipe, list) or not recipe:
        _damaged(f"{short_repr(recipe)} is not a list of calls")
    steps = []
    for step in recipe:
        if not isinstance(step, dict) or set(step) - {"call", "arguments", "options"}:
            _damaged(f"{short_repr(step)} is not a call")
        parts: Any = step.get("call"), step.get("arguments", []), step.get("options", {})
        if tuple(map(type, parts)) != (str, list, dict):
            _damaged(f"{short_repr(step)} is not a call")
        steps.append(parts)
    return steps


def _containers_in(containers: list[Any]) -> list[Any]:
    """The lists and dicts that lie directly inside these."""
    inside = []
    for container in containers:
        entries = container.values() if isinstance(container, dict) else container
        inside += [entry for entry in entries if isinstance(entry, list | dict)]
    return inside


def _check_size(recipe: Any) -> None:
    """Before any work is done. A recipe as an argument is four levels of JSON; a list adds more."""
    level, calls = [recipe], 0
    for _ in range(4 * DEEPEST + 16):
        calls += sum(isinstance(part, dict) and "call" in part for part in level)
        level = _containers_in(level)
    if level or calls > LONGEST:
        raise TooLarge(f"a recipe may nest {DEEPEST} deep and hold {LONGEST} calls, and no more")


def _argument(value: Any, unknown: object) -> Any:
    match value:
        case {"recipe": None}:
            return unknown
        case {"recipe": recipe}:
            return _follow(recipe, unknown)
        case {"mapping": list(pairs)} if all(map(_is_pair, pairs)):
            return {key: _argument(entry, unknown) for key, entry in pairs}
        case list():
            return [_argument(entry, unknown) for entry in value]
        case None | int() | float() | str():
            return value
    _damaged(f"{short_repr(value)} is not an argument")


def _is_pair(pair: Any) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], int | str)


def _follow(recipe: Any, unknown: object) -> Any:
    made: Any = None
    for number, (name, arguments, options) in enumerate(_steps(recipe)):
        if number == 0 and name in CALLS:
            function = CALLS[name]
        elif number > 0 and name in METHODS.get(type(made), ()):
            function = getattr(made, name)
        else:
            _damaged(f"{short_repr(name)} is not a model or a question that it may use there")
        try:
            inspect.signature(function).bind(*arguments, **options)
        except TypeError as error:
            _damaged(f"in {name}, {error}")
        named = {key: _argument(value, unknown) for key, value in options.items()}
        made = function(*_argument(arguments, unknown), **named)
    return made


def replay(recipe: Any, unknown: object = None) -> Any:
    """What a recipe's data makes. `unknown` stands in for an argument that has no recipe."""
    _check_size([recipe])
    with quietly():  # the author has had any warning
        return _follow(recipe, unknown)


def unpickle(recipe: str, texts: Mapping[str, str]) -> Any:
    """Pickles name this function, so it stays here. `texts` are attributes in the user's words."""
    with changed(effort=_NO_LIMIT):  # it has been made once, perhaps with more effort
        made = replay(json.loads(recipe))
    vars(made).update({name: text for name, text in texts.items() if getattr(made, name) != text})
    return made


class Recorded(Stored):
    """An immutable object that knows how it was asked for, and pickles as that recipe."""

    def _as_recipe(self) -> Recipe:
        raise NotImplementedError

    def _texts(self) -> dict[str, str]:
        return {}

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        # A recipe would not make a user's subclass.
        if type(self) in METHODS and (recipe := self._as_recipe().to_json()):
            return unpickle, (recipe, self._texts())
        return super().__reduce_ex__(protocol)

    def __copy__(self) -> Any:
        copied = object.__new__(type(self))
        vars(copied).update(vars(self))
        return copied

    def __deepcopy__(self, memo: object) -> Any:
        return self.__copy__()
