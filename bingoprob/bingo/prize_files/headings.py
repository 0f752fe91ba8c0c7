"""The headings that are known, and the role that each gives its column."""

import re

from bingoprob.bingo.prize_files.cells import LONGEST_CELL, is_prize, plain
from bingoprob.bingo.prize_files.money import currency_of
from bingoprob.reading.arguments import plain_words
from bingoprob.reading.tables import Line

ADD_HEADER = "add a header such as win,amount,calls"

_WIN = r"(?:win|winning|bingo)? ?(?:win|pattern|shape|combination)s?"
_PAID = r"(?:prize |win |pay |payout |cash )?"
_CALLS = r"(?:(?:max\.?|maximum|within|by|in|(?:number |no\.? )?of) )?(?:call|ball|draw)s?"
# Of two headings for one role, the one that is listed first has it.
_HEADINGS = [
    ("win", _WIN),
    ("win", rf"{_WIN} (?:name|type)"),
    ("amount", rf"{_PAID}(?:amount|pay|pay ?out|payoff|award|value|credit)s?"),
    ("prize", r"prizes?"),  # it may head the amounts, the wins or the names
    ("amount", rf"{_PAID}(?:reward|cash|money)s?|winnings|cash prizes?"),
    ("amount", r"(?:coin|point)s?(?: won| paid)?"),
    ("amount", r"jackpot|worth"),
    ("calls", rf"{_CALLS}(?: limit| count| called| drawn)?|within|limit"),
    ("calls", r"numbers (?:called|drawn)|max numbers"),
    ("name", r"(?:prize )?(?:name|label|title)"),
    ("currency", r"currency|units?"),
]
_REMARKS = re.compile(r"(?:note|comment|remark|description|detail|sponsor)s?")
_FIGURES = re.compile(
    r"(?:(?:prize|game|row|pattern) ?)?(?:#|id|no\.?|nr\.?|rank|tier|level|code)"
    r"|(?:prize|row) number|row|index|order|place|unnamed: \d+|date|time"
    r"|chance|probability|odds|return|rtp|frequency|winners"
    r"|(?:card|ticket) (?:price|cost)|entry fee"
)
_NUMBER = r"(?:#|id|no\.?|nr\.?|num\.?|number)"
_GAME = re.compile(rf"(?:game|round)s? ?(?:{_NUMBER}|name|title)?:?")
_NUMBERS = re.compile(rf"(?:game|round)?s? ?{_NUMBER}:?")
_BRACKETS = re.compile(r"\(.*\)|\[.*\]")


def role_of(heading: str) -> str | None:
    rank = rank_of(heading)
    return None if rank is None else _HEADINGS[rank][0]


def rank_of(heading: str) -> int | None:
    """Its place in the list of headings."""
    if len(heading) > LONGEST_CELL or needs_no_role(heading):
        return None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", heading)  # maxCalls
    words = plain_words(re.sub(r"[:*#]", "", _BRACKETS.sub("", spaced))).split()
    bare = [word for word in words if not currency_of(word)]  # "amount in euros"
    in_credits = [word for word in words if currency_of(word) in (None, "credit", "coin")]
    for text in map(" ".join, (in_credits, bare)):
        for rank, (_, pattern) in enumerate(_HEADINGS):
            if re.fullmatch(pattern, text.strip("$€£ ").removesuffix(" in")):
                return rank
    return None


def needs_no_role(heading: str) -> bool:
    """Whether it is known to head what does not bear on the prizes."""
    return any(known.fullmatch(_words(heading)) for known in (_REMARKS, _FIGURES, _GAME))


def is_game(heading: str) -> bool:
    return bool(_GAME.fullmatch(_words(heading)))


def is_numbers(heading: str) -> bool:
    """Such as "Game no.", or "#" alone."""
    return bool(_NUMBERS.fullmatch(_words(heading)))


def _words(heading: str) -> str:
    return plain_words(_BRACKETS.sub("", heading[:LONGEST_CELL]))


def is_remarks(heading: str) -> bool:
    return bool(_REMARKS.fullmatch(plain(heading)))


def is_known(heading: str) -> bool:
    return role_of(heading) is not None or needs_no_role(heading)


def is_header(line: Line) -> bool:
    """Whether it has two known headings, of which one gives a role."""
    known = list(filter(is_known, line.filled))
    return len(known) > 1 and any(map(role_of, known)) and not is_prize(line)
