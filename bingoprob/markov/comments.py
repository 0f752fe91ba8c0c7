"""A user's state or action as the text of a comment: one line of ASCII, the same in every run."""

import re

from bingoprob.markov.states import parts
from bingoprob.runtime.budget import charge

_LONGEST = 200  # characters, which show most states whole
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")
_UNPRINTABLE = re.compile(r"[^ -~]")
_CHARACTERS_PER_UNIT = 100  # of a repr, that are written in a unit of work
_PART_COST = 1  # of looking at one part of a state, for sets
_WHAT = "naming the states of this rule"


def one_line(text: str) -> str:
    """Line ends, and all else that is not printable ASCII, are escaped as in a Python string."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def name_of(value: object) -> str:
    try:
        text = _steady_repr(value)
    except (ValueError, RecursionError):  # Python prints no vast integer, nor a very deep tuple
        return f"<{one_line(type(value).__name__)} too long to show>"
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}...{text[-_LONGEST // 2 :]}"
    return one_line(text)


def _steady_repr(value: object) -> str:
    """The repr without what changes from run to run: addresses, and the order within a set."""
    text = repr(value)
    charge(1 + len(text) / _CHARACTERS_PER_UNIT, _WHAT)
    if "frozenset({" in text:
        held = list(parts(value))
        charge(_PART_COST * len(held), _WHAT)
        sets = {repr(part): part for part in held if type(part) is frozenset and part}
        for shown in sorted(sets, key=len, reverse=True):  # a set before those within it
            members = sorted(map(_steady_repr, sets[shown]), key=lambda each: (len(each), each))
            text = text.replace(shown, f"frozenset({{{', '.join(members)}}})")
    return _ADDRESS.sub("", text)
