"""A rule as a model in the PRISM language, for another program to check.

One variable, s, numbers the states. Those where play ends come last, so each label is a range of s.
The others are written in blocks, and a block has one command for each action. In a small rule every
state is a block of its own. But Storm tries every command in every state, so in a large rule many
states share a block, whose commands look their numbers up by a binary search on s.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from operator import mul

from bingoprob.markov.comments import name_of, one_line
from bingoprob.markov.moves import TARGETS, Row
from bingoprob.markov.states import Ends, Explored, Test
from bingoprob.numbers.exact import Exact, reduced
from bingoprob.numbers.integers import to_text
from bingoprob.reading.arguments import require_function
from bingoprob.runtime.budget import charge, reserve
from bingoprob.runtime.costs import decimal_cost, product_cost

_INTEGER_BITS = 31  # PRISM's integers hold no more
_MOST_TRIES = 25_000_000  # states times commands, which take Storm about two seconds
_LARGEST_BLOCK = 1024  # states; a million then need only a thousand blocks
_ACTION_COST, _MOVE_COST = 6, 5
_LINE_BYTES, _TEXT_COPIES = 60, 2  # a line is held alone, and again in the whole text
_WHAT = "writing this rule as a PRISM model"

Block = list[int]  # states, by their numbers in the search


class Labels:
    """The tests behind the labels "stop" and "goal". Play `is_over` where either holds."""

    def __init__(self, until: Test | None, goal: Test | None) -> None:
        self._until = until
        self._ends = None
        self.is_over: Test
        if goal is None:
            require_function(until, "until")
            assert until is not None
            self.names, self.is_over = ["stop"], until
        else:
            self._ends = Ends(goal, until)
            self.names, self.is_over = ["stop", "goal"], self._ends.is_over

    def at(self, end: Hashable) -> list[str]:
        """The labels of a state where `is_over` held."""
        if self._ends is None or end not in self._ends.won:
            return ["stop"]
        # No other question asks `until` at a goal, so it need not have an answer there.
        with suppress(Exception):
            if self._until is not None and self._until(end):
                return ["stop", "goal"]
        return ["goal"]


def prism_text(
    title: str, found: Explored, labels: Labels, names: Sequence[Sequence[Hashable]] | None = None
) -> str:
    """An mdp if each state's actions have `names`, and else a dtmc."""
    lines, size = [f"// {one_line(title)}"], 0
    for line in _Model(found, labels, names).lines():
        size += _LINE_BYTES + _TEXT_COPIES * len(line)
        reserve(size, _WHAT)
        lines.append(line)
    return "\n".join([*lines, ""])


class _Model:
    """A `state` is a number from the search, and `s` is that state's number in the text."""

    def __init__(
        self, found: Explored, labels: Labels, names: Sequence[Sequence[Hashable]] | None
    ) -> None:
        self._found, self._names, self._labels = found, names, labels.names
        self._blocks = _blocks(found)
        ends = {i: labels.at(found.states[i]) for i, own in enumerate(found.actions) if not own}
        # Stops, then states with both labels, and then goals.
        last = sorted(ends, key=lambda state: ("goal" in ends[state], "stop" not in ends[state]))
        self._ends = {state: ends[state] for state in last}
        order = [state for block in self._blocks for state in block] + last
        self._s = {state: s for s, state in enumerate(order)}

    def lines(self) -> Iterator[str]:
        yield "dtmc" if self._names is None else "mdp"
        yield ""
        yield "module rule"
        yield f"  s : [0..{len(self._s) - 1}] init 0;"
        for block in self._blocks:
            yield from map(self._comment, block)
            yield from self._commands(block)
        if self._ends:
            yield from map(self._comment, self._ends)
            yield f"  [] {self._guard(list(self._ends))} -> true;"
        yield "endmodule"
        yield ""
        for label in self._labels:
            holders = [state for state, own in self._ends.items() if label in own]
            yield f'label "{label}" = {self._guard(holders)};'
        yield ""
        yield 'rewards "total"'
        for block in self._blocks:
            yield from self._rewards(block)
        if not self._blocks:
            yield "  true : 0;"  # Storm refuses an empty list
        yield "endrewards"

    def _comment(self, state: int) -> str:
        text = f"  // s={self._s[state]} is {name_of(self._found.states[state])}"
        if self._names is not None:
            for action, name in enumerate(self._names[state]):
                text += f"; {self._tag(action)} is {name_of(name)}"
        return text

    def _tag(self, action: int) -> str:
        """What joins a command to its reward."""
        return "[]" if self._names is None else f"[a{action}]"

    def _guard(self, states: Sequence[int]) -> str:
        """True in these states, which are consecutive in the text."""
        if not states:
            return "false"
        if len(states) == 1:
            return f"s={self._s[states[0]]}"
        return f"s>={self._s[states[0]]} & s<={self._s[states[-1]]}"

    def _commands(self, block: Block) -> Iterator[str]:
        first = self._s[block[0]]
        for action, rows in enumerate(zip(*[self._found.actions[state] for state in block])):
            updates = []
            for moves in zip(*map(self._moves, rows)):
                chances, targets = zip(*moves)
                updates.append(f"{_lookup(chances, first)}:(s'={_lookup(targets, first)})")
            yield f"  {self._tag(action)} {self._guard(block)} -> {' + '.join(updates)};"

    def _moves(self, row: Row) -> list[tuple[str, str]]:
        """Each chance and its next s. Moves that differ only in their amounts add up."""
        denominator, targets, weights, _ = row
        charge(_ACTION_COST + _MOVE_COST * len(targets), _WHAT)
        merged: dict[int, int] = defaultdict(int)
        for target, weight in zip(targets, weights):
            merged[self._s[target]] += weight
        return [(_fraction(reduced(weight, denominator)), str(s)) for s, weight in merged.items()]

    def _rewards(self, block: Block) -> Iterator[str]:
        for action in range(len(self._found.actions[block[0]])):
            means = [_fraction(self._mean_amount(state, action)) for state in block]
            amount = _lookup(means, self._s[block[0]])
            yield f"  {self._tag(action)} {self._guard(block)} : {amount};"

    def _mean_amount(self, state: int, action: int) -> Exact:
        denominator, _, weights, amounts = self._found.actions[state][action]
        longest = max(map(int.bit_length, (self._found.unit, *amounts)))
        charge(_ACTION_COST + len(amounts) * product_cost(denominator.bit_length(), longest), _WHAT)
        return reduced(sum(map(mul, weights, amounts)), denominator * self._found.unit)


def _blocks(found: Explored) -> list[Block]:
    """The states that have actions, from the start. Those of a block have moves of one shape."""
    playing = [state for state, own in enumerate(found.actions) if own]
    if len(found.states) * sum(map(len, found.actions)) <= _MOST_TRIES:
        return [[state] for state in playing]
    by_shape = defaultdict(list)
    for state in playing:
        by_shape[tuple([len(set(row[TARGETS])) for row in found.actions[state]])].append(state)
    return [
        alike[first : first + _LARGEST_BLOCK]
        for alike in by_shape.values()
        for first in range(0, len(alike), _LARGEST_BLOCK)
    ]


def _lookup(texts: Sequence[str], first: int) -> str:
    """An expression that is `texts[s - first]`."""
    if texts.count(texts[0]) == len(texts):
        return texts[0]
    half = len(texts) // 2
    middle = first + half
    return f"(s<{middle}?{_lookup(texts[:half], first)}:{_lookup(texts[half:], middle)})"


def _fraction(value: Exact) -> str:
    if value.denominator == 1:
        return _integer(value.numerator)
    return f"{_integer(value.numerator)}/{_integer(value.denominator)}"


def _integer(number: int) -> str:
    """A long one is written as a decimal, which Storm's exact engine reads to its last digit."""
    if number.bit_length() <= _INTEGER_BITS:
        return str(number)
    charge(decimal_cost(number.bit_length()), _WHAT)
    return f"{to_text(number)}.0"
