"""Reads a PRISM model of one variable, s, back into a game as `strategies.py` takes it.

It knows only the part of the language that is written, and fails on anything else.
"""

import re
from fractions import Fraction

MODEL = re.compile(
    r"\s*(dtmc|mdp)\s+module \w+\s+s : \[0\.\.(\d+)\] init 0;(.*)endmodule"
    r'(.*)rewards "total"(.*)endrewards\s*',
    re.DOTALL,
)


def number(text):
    """An integer has 32 bits, and a decimal any length."""
    digits = re.fullmatch(r"(-?)(\d+)(\.0)?", text)
    value = 0
    for digit in digits[2]:
        value = 10 * value + int(digit)
    assert digits[3] or value < 2**31
    return -value if digits[1] else value


def value(text, s):
    """Of a fraction, or of (s<n?a:b)."""
    while test := re.fullmatch(r"\(s<(\d+)\?(.*)\)", text):
        low, high = halves(test[2])
        text = low if s < int(test[1]) else high
    return Fraction(*map(number, text.split("/")))


def halves(text):
    """Either side of the one colon that is outside all brackets."""
    depth = 0
    for place, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ":" and depth == 0:
            return text[:place], text[place + 1 :]
    raise ValueError(text)


def holders(guard, size):
    if guard in ("true", "false"):
        return range(size if guard == "true" else 0)
    bounds = re.fullmatch(r"s=(\d+)|s>=(\d+) & s<=(\d+)", guard)
    first, last = int(bounds[1] or bounds[2]), int(bounds[1] or bounds[3])
    assert first <= last < size
    return range(first, last + 1)


def statements(text, pattern):
    *found, rest = text.split(";")
    assert not rest.strip()
    return [re.fullmatch(pattern, each.strip()).groups() for each in found]


def read(text):
    """The kind of model, the game, and the states of each label. A state that idles is a stop."""
    kind, last, commands, labels, rewards = MODEL.fullmatch(
        re.sub(r"//[^\r\n]*", "", text)
    ).groups()
    size = int(last) + 1
    amounts = {}
    for tag, guard, amount in statements(rewards, r"(?:\[(\w*)\] )?(.*) : (.*)"):
        for s in holders(guard, size):
            amounts[s, tag] = amounts.get((s, tag), 0) + value(amount, s)
    game, idle = [[] for _ in range(size)], set()
    for tag, guard, updates in statements(commands, r"\[(\w*)\] (.*) -> (.*)"):
        for s in holders(guard, size):
            if updates == "true":
                idle.add(s)
                continue
            moves = []
            for chance, target in map(halves, updates.split(" + ")):
                to = value(re.fullmatch(r"\(s'=(.*)\)", target)[1], s)
                moves.append((int(to), value(chance, s), amounts.get((s, tag), 0)))
            assert sum(chance for _, chance, _ in moves) == 1
            game[s].append(moves)
    assert idle == {s for s in range(size) if not game[s]}
    assert kind == "mdp" or max(map(len, game)) <= 1
    named = statements(labels, r'label "(\w+)" = (.*)')
    return kind, game, {name: set(holders(guard, size)) for name, guard in named}
