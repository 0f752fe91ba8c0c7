"""Reading the balls that have been called."""

import re
from collections.abc import Collection

from bingoprob.bingo.cards.cells import LETTERS, Ball, plain_word
from bingoprob.bingo.rules import Rules
from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.arguments import is_list, read_count, read_list


def first_ball(rules: Rules, balls: Collection[Ball]) -> int:
    """0 if it is among these balls, and otherwise 1."""
    if 0 in balls and rules.balls in balls:
        raise InputError(
            f"both 0 and {rules.balls} are used as balls, but {rules.balls} balls run from 0 to "
            f"{rules.balls - 1} or from 1 to {rules.balls}: add a ball, or make the 0 a free cell"
        )
    return 0 if 0 in balls else 1


def read_called(rules: Rules, called: object, before: Collection[Ball]) -> list[Ball]:
    """Calls such as B7, b-7, G 57 and 57, or words: a list, or text."""
    if isinstance(called, str):
        called = re.sub(r"(?m)^(?:sep=.|```\w*)\r?$", "", called)
    is_listed = is_list(called)
    entries = read_list(called, "called") if is_listed else [called]
    if not rules.lettered:
        words = _words(entries, is_listed)
        if words:
            return words
    least = 1 if rules.grid.free else 0  # on a card with a free cell, 0 stands for that
    calls = []
    for entry in entries:
        if isinstance(entry, str):
            calls += [_call(call, least, rules.balls) for call in _typed_calls(entry)]
        else:
            calls.append(("", read_count(entry, "a called ball", least, rules.balls)))
    balls: list[Ball] = [ball for _, ball in calls]
    first = first_ball(rules, {*before, *balls})
    for letter, ball in calls:
        if letter:
            _check_letter(rules, letter, ball, first)
    return balls


def _typed_calls(text: str) -> list[str]:
    text = tidy(text).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    text = re.sub(r"(?i)\b([a-z])[ \t]*(?:[-:][ \t]*)?(?=\d)", r"\1", text)  # B 7 and B-7 are B7
    return re.findall(r'[^\s,;|"]+', text)


def _words(entries: list[object], is_listed: bool) -> list[Ball]:
    """The calls, if all are words. Only a list may hold a phrase with digits, as it is no slip."""
    parts = [entry for entry in entries if isinstance(entry, str)]
    if len(parts) < len(entries):
        return []
    if is_listed:
        texts = [plain_word(part) for part in parts]
    else:
        parts = re.split(r"[,;\t\r\n|]", tidy(parts[0]))
        texts = [plain_word(part.strip(' "')) for part in parts]
        texts = [text for text in texts if text]
    for text in texts:
        is_phrase = is_listed and re.match(r"[^\W\d]{2}", text)
        if not any(map(str.isalpha, text)) or (re.search(r"\d", text) and not is_phrase):
            return []
    if texts and not is_listed and len(parts) == 1 and " " in texts[0]:
        raise InputError(
            f"the call {short_repr(texts[0])} could be one phrase or several words: put a comma "
            "after "
            "each call"
        )
    return [*texts]


def _call(call: str, least: int, most: int) -> tuple[str, int]:
    """Its letter, or "", and its ball."""
    match = re.fullmatch(r"([A-Z]?)(\d+)(?:\.0+)?", call.upper())
    if match is None:
        cause = f"the call {short_repr(call)} is not a ball: write it like B7 or 57, unnumbered"
        if call.isalpha():
            cause += " (words are balls only in an unlettered game, with no numbers)"
        raise InputError(cause)
    return match[1], read_count(match[2], f"the called ball {short_repr(call)}", least, most)


def _check_letter(rules: Rules, letter: str, ball: int, first: int) -> None:
    # An unlettered card can still be played with the usual lettered balls.
    if rules.grid.columns != len(LETTERS) or not (rules.lettered or rules.balls == 75):
        raise InputError(
            f"the call '{letter}{ball}' has a letter, but this game has none: write {ball}"
        )
    right = LETTERS[(ball - first) * len(LETTERS) // rules.balls]
    if letter != right:
        raise InputError(f"the call '{letter}{ball}' has the wrong letter: {ball} is {right}{ball}")
