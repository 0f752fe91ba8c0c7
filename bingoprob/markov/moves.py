"""Reading the moves that a user's rule gives, and checking them.

A rule is asked at every state, and most states repeat the chances of another. So each list of
chances is read once, and the states that have it share one tuple of weights.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from fractions import Fraction
from itertools import compress, islice
from typing import Any, Final

import sympy

from bingoprob.distributions.values import Value, read_result
from bingoprob.errors import InputError, TooLarge, short_repr
from bingoprob.kernels.weights import over_one_denominator
from bingoprob.numbers.exact import Exact
from bingoprob.reading.arguments import is_list, read_number
from bingoprob.runtime.budget import charge
from bingoprob.runtime.caching import Cache
from bingoprob.symbolic.expressions import expression

# A denominator, and then the next states, their weights out of it, and the amounts of those moves.
# A plain tuple, since a million of these must be small and quick to make.
Row = tuple[Any, tuple[Any, ...], tuple[Any, ...], tuple[Any, ...]]
DENOMINATOR: Final = 0
TARGETS: Final = 1
WEIGHTS: Final = 2
AMOUNTS: Final = 3

_MOST_MOVES = 20_000  # from a generator, which may never end
_KEPT_NUMBERS = 100_000  # of chances, and of amounts: a few megabytes
_NUMBER_COST = 2  # the work of reading a chance or an amount for the first time
_LONG_BITS = 1000  # each such length of a number takes about the room and the work of a short one
_SYMBOL_COST = 400  # the same for a chance that sympy must simplify
_WHAT = "reading the moves of this rule"

_RATIONAL = frozenset({int, Fraction, Exact})
_PLAIN = _RATIONAL | {bool, float, str}


def require_hashable(state: object, source: str) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(
            f"{source} the state {short_repr(state)}, which is not hashable: use a tuple for a "
            "list, "
            "and a frozenset for a set"
        ) from None


def place(state: object, action: object) -> str:
    """Where a message says that something is wrong. The action of a Process is None."""
    if action is None:
        return f"from the state {short_repr(state)}"
    return f"with the action {short_repr(action)} from the state {short_repr(state)}"


def _call(state: object, action: object) -> str:
    if action is None:
        return f"step({short_repr(state)})"
    return f"options({short_repr(state)})[{short_repr(action)}]"


def _key(numbers: tuple[Any, ...]) -> Hashable:
    """What only numbers that read alike share, or None if they are of a type that is not known."""
    if _RATIONAL.issuperset(map(type, numbers)):
        return tuple([number.as_integer_ratio() for number in numbers])  # a Fraction hashes slowly
    if _PLAIN.issuperset(map(type, numbers)):
        return tuple(map(type, numbers)), numbers
    return None


def _long_bits(numbers: Iterable[Value]) -> int:
    """The length of those that are long."""
    lengths = [n.numerator.bit_length() + n.denominator.bit_length() for n in numbers]
    return sum([bits for bits in lengths if bits > _LONG_BITS])


class Reader:
    """Reads the moves of one rule.

    Unless it `keeps_amounts`, they are checked and then each is taken as 1. With `symbols`, the
    weights are sympy expressions, out of 1.

    Long numbers fill its caches sooner. That bounds their memory, and their time too: powers of 2
    have only 61 hashes among them, so a cache of many is slow.
    """

    def __init__(self, *, keeps_amounts: bool = False, symbols: bool = False) -> None:
        self.keeps_amounts = keeps_amounts
        self.symbols = symbols
        self.amount_bytes = 0  # of the long amounts that it has put in rows
        self._weights: Cache[tuple[Any, tuple[Any, ...]]] = Cache(_KEPT_NUMBERS)
        self._amounts: Cache[tuple[Value, ...]] = Cache(_KEPT_NUMBERS)
        self._ones: dict[int, tuple[int, ...]] = {}
        self._first: tuple[int, str] | None = None  # the length of the first move, and its call

    @property
    def lacks_amounts(self) -> bool:
        """Whether it has read moves, and they gave no amounts."""
        return self._first is not None and self._first[0] == 2

    def row(self, moves: Any, state: object, action: object = None) -> Row:
        """The moves that can happen, of those that the rule gave for this state and action."""
        columns = _columns(moves, state, action)
        targets = columns[0]
        denominator, weights = self._read_chances(columns[1], targets, state, action)
        if self._first is None or self._first[0] != len(columns):
            self._note_first(len(columns), state, action)
        amounts = None
        if len(columns) == 3:
            amounts = self._read_amounts(columns[2], targets, state, action)
        if 0 in weights:
            targets = tuple(compress(targets, weights))
            amounts = amounts and tuple(compress(amounts, weights))
            weights = tuple(compress(weights, weights))
        if amounts is None or not self.keeps_amounts:
            amounts = self._ones.setdefault(len(targets), (1,) * len(targets))
        return denominator, targets, weights, amounts

    def _note_first(self, length: int, state: object, action: object) -> None:
        if self._first is not None:
            calls = {length: _call(state, action), self._first[0]: self._first[1]}
            raise InputError(
                f"{calls[3]} gives amounts, and {calls[2]} does not: write every move as "
                "(next state, chance, amount), or none"
            )
        self._first = length, _call(state, action)

    def _read_chances(
        self, chances: tuple[Any, ...], targets: Sequence[object], state: object, action: object
    ) -> tuple[Any, tuple[Any, ...]]:
        key = _key(chances)
        if known := self._weights.get(key):
            return known
        read = [
            _read_chance(chance, target, state, action, self.symbols)
            for chance, target in zip(chances, targets)
        ]
        size = len(read)
        if self.symbols:
            charge(_SYMBOL_COST * len(read), "reading these symbols")
            denominator, weights = 1, [sympy.cancel(expression(chance)) for chance in read]
            total = sympy.cancel(sum(weights))
        else:
            size += _long_bits(read) // _LONG_BITS
            charge(_NUMBER_COST * len(read), _WHAT)
            denominator, weights = over_one_denominator(read)
            total = Exact(sum(weights), denominator) if sum(weights) != denominator else 1
        if total != 1:
            raise InputError(f"{place(state, action)} the chances total {total}, not 1")
        known = denominator, tuple(weights)
        if key is not None:
            self._weights.put(key, known, size)
        return known

    def _read_amounts(
        self, amounts: tuple[Any, ...], targets: Sequence[object], state: object, action: object
    ) -> tuple[Value, ...]:
        key = _key(amounts)
        if known := self._amounts.get(key):
            return known
        charge(_NUMBER_COST * len(amounts), _WHAT)
        read = []
        for amount, target in zip(amounts, targets):
            if type(amount) is not int:
                name = f"{place(state, action)} to {short_repr(target)}, the amount"
                amount = read_result(amount, name)
            read.append(amount)
        known = tuple(read)
        bits = _long_bits(known)
        charge(bits / _LONG_BITS, _WHAT)
        if self.keeps_amounts:
            self.amount_bytes += bits // 7  # an integer holds 7.5 bits in a byte
        if key is not None:
            self._amounts.put(key, known, len(read) + bits // _LONG_BITS)
        return known


def _columns(moves: Any, state: object, action: object) -> tuple[tuple[Any, ...], ...]:
    """The next states, their chances, and their amounts if those are given."""
    if type(moves) is not list:
        if type(moves) is dict or isinstance(moves, Mapping):
            return tuple(moves), tuple(moves.values())
        moves = _listed(moves, state, action)
    if not moves:
        return (), ()
    for kind in set(map(type, moves)):
        if kind is not tuple and not issubclass(kind, tuple | list):
            raise _not_moves(moves, state, action)
    lengths = set(map(len, moves))
    if lengths == {2, 3}:
        raise InputError(
            f"{_call(state, action)} gives an amount for only some moves: write every move as "
            "(next state, chance, amount), or none"
        )
    if not lengths <= {2, 3}:
        raise _not_moves(moves, state, action)
    columns = tuple(zip(*moves))
    try:
        hash(columns[0])
    except TypeError:
        for target in columns[0]:
            require_hashable(target, f"{_call(state, action)} gives")
    return columns


def _listed(moves: Any, state: object, action: object) -> list[Any]:
    if not is_list(moves):
        raise _not_moves(moves, state, action)
    most = None if isinstance(moves, Sized) else _MOST_MOVES + 1
    listed = list(islice(moves, most))
    if len(listed) == most:
        raise TooLarge(
            f"{_call(state, action)} yields over {_MOST_MOVES:,} moves, and may never end: return "
            "a list if it does"
        )
    return listed


def _not_moves(moves: object, state: object, action: object) -> InputError:
    return InputError(
        f"{_call(state, action)} must map next states to their chances, or list such pairs, or "
        f"list triples of next state, chance and amount, not {short_repr(moves)}"
    )


def _read_chance(value: Any, target: object, state: object, action: object, symbols: bool) -> Any:
    if type(value) in _RATIONAL and value.numerator >= 0:
        return value
    name = f"{place(state, action)} to {short_repr(target)}, the chance"
    if isinstance(value, sympy.Expr) and not (value.is_Rational or value.is_Float):
        if not symbols:
            raise InputError(f"{name} {value} is not rational: for symbols use mean_formula")
        if value.is_negative:
            raise InputError(f"{name} {value} is negative")
        floats = value.atoms(sympy.Float)
        return value.xreplace({f: expression(read_number(f, name)) for f in floats})
    if isinstance(value, tuple | list):
        raise InputError(
            f"{name} is {short_repr(value)}: to give an amount too, list triples of next state, "
            "chance "
            "and amount"
        )
    chance = read_number(value, name)
    if chance < 0:
        raise InputError(f"{name} {chance} is negative")
    return chance
