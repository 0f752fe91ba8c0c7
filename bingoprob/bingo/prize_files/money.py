"""Amounts as people write them: $1,000.50, 1.000,- €, 2€50, 50¢."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bingoprob.errors import InputError, short_repr
from bingoprob.numbers.exact import Exact
from bingoprob.numbers.numerals import ambiguous, tidy
from bingoprob.reading.arguments import read_number

CENT = "¢"
MOST_LIKELY_CALLS = 199  # in 1,500 or 1 250, the last three digits are no count of calls

_SPELLINGS = {
    "$": "dollar dollars",
    "us$": "us$ usd",
    "c$": "c$ ca$ cad",
    "a$": "a$ au$ aud",
    "nz$": "nz$ nzd",
    "r$": "r$ brl",
    "€": "eur euro euros",
    "£": "gbp pound pounds",
    "¥": "jpy yen 円",
    "₹": "inr rs rs.",
    "chf": "chf",
    "kr": "kr kr. sek nok dkk",
    "zł": "zł pln",
    "kč": "kč czk",
    "ft": "ft huf",
    "zar": "zar rand",
    "₱": "php",
    "mx$": "mx$ mxn",
    "hk$": "hk$ hkd",
    "s$": "s$ sgd",
    "credit": "credit credits",
    "coin": "coin coins",
    CENT: "c ct cent cents p pence",
}
_CURRENCIES = {word: sign for sign, words in _SPELLINGS.items() for word in words.split()}
# Wherever these are used, the decimal mark is a point.
_DECIMAL_POINT_CURRENCIES = ("$", "us$", "a$", "nz$", "£", "¥", "₹")

_PARTS = re.compile(
    r"(?P<before>[a-z]+\. ?|[^\d.,+-]*)(?P<number>[-+.,\d].*?)(?P<after>[^\d,.-]*\.?)"
)
_SIGN_FOR_POINT = re.compile(r"(\d+) ?([^\d ]) ?(\d\d)")  # 2€50
_NUMERAL = re.compile(r"[-+]?[.,]?\d[\d.,'’_ /e+-]*")
_LONGEST = 200  # characters of an amount with a currency
_THOUSANDS_OR_DECIMALS = re.compile(r"\+?[1-9]\d{0,2}([.,])\d{3}")
_LAKHS = re.compile(r"[1-9]\d?(?:,\d\d)+,\d{3}(?:\.\d+)?")  # 1,00,000, as India groups digits
_OTHER_MARK = {".": ",", ",": "."}


class Money(NamedTuple):
    text: str  # as it was typed
    numeral: str
    currency: str  # "" if none is named

    def decimal_mark(self) -> str | None:
        """The decimal mark of the writer, if the numeral shows it."""
        marks = re.findall(r"[.,]", self.numeral)
        if not marks or _THOUSANDS_OR_DECIMALS.fullmatch(self.numeral):
            return None
        if marks.count(marks[-1]) > 1:  # 1,000,000
            return _OTHER_MARK[marks[-1]]
        return str(marks[-1])

    @property
    def may_have_decimal_comma(self) -> bool:
        """Whether it names a currency that is written with one."""
        return self.currency not in ("", CENT, "credit", "coin", *_DECIMAL_POINT_CURRENCIES)


class Pricing(NamedTuple):
    """What a column of amounts shows of its writer, which settles each of them."""

    currency: str  # the unit of the values; "" if none is named
    decimal_marks: frozenset[str]
    bare_currency: str  # of an amount that names none
    has_cents: bool

    @classmethod
    def of(cls, amounts: Sequence[Money], heading_currency: str) -> "Pricing":
        named = [heading_currency, *(amount.currency for amount in amounts)]
        named = [currency for currency in named if currency]
        units = [currency for currency in named if currency != CENT]
        currency = next(iter(units or named), "")
        marks = {mark for mark in map(Money.decimal_mark, amounts) if mark}
        if not marks and currency in _DECIMAL_POINT_CURRENCIES:
            marks = {"."}
        return cls(currency, frozenset(marks), heading_currency, CENT in named)

    def value(self, amount: Money) -> Exact:
        currency = amount.currency or self.bare_currency
        if self.has_cents and not currency:
            raise InputError(
                f"the amount {short_repr(amount.text)} has no currency, beside others in cents: "
                "add one"
            )
        if currency != CENT and len(_distinct_currencies([currency, self.currency])) > 1:
            raise InputError(
                f"the amount {short_repr(amount.text)} is not in {self.currency.upper()}, as "
                "others are: use one currency"
            )
        number = self._number(amount)
        if currency == CENT and self.currency != CENT:
            return number / 100
        return number

    def _number(self, amount: Money) -> Exact:
        """1,000 and 1.000 are read only where the decimal mark is known to be the other."""
        numeral = amount.numeral
        if amount.currency and "/" in numeral:
            raise InputError(
                f"the amount {short_repr(amount.text)} could be two: write it like $2.50"
            )
        if _LAKHS.fullmatch(numeral):
            numeral = numeral.replace(",", "")
        if re.search(r"\d ?- ?\d", numeral):
            raise InputError(f"the amount {short_repr(amount.text)} is a range: write what it pays")
        doubtful = _THOUSANDS_OR_DECIMALS.fullmatch(numeral)
        if doubtful:
            if self.decimal_marks != {_OTHER_MARK[doubtful[1]]}:
                raise ambiguous("the amount", amount.text, numeral)
            numeral = numeral.replace(doubtful[1], "")
        return read_number(numeral, "the amount")


def currency_of(text: str) -> str | None:
    """One spelling of the currency that this sign, code or word names."""
    word = text.strip().lower()
    if word in _CURRENCIES:
        return _CURRENCIES[word]
    if len(word) == 1 and unicodedata.category(word) == "Sc":
        return word
    return None


def split_money(text: str) -> Money | None:
    """The numeral and the currency, or None if the text is more than those."""
    if not re.search(r"\d", text):
        return None
    # A spreadsheet keeps a number as text with an apostrophe before it.
    plain = " ".join(tidy(text).lower().split()).removeprefix("'")
    if _NUMERAL.fullmatch(plain) and plain[-1].isdigit():
        return Money(text, plain, "")
    if len(plain) > _LONGEST:
        return None
    plain = re.sub(r"(?<=\d)([.,])-+", r"\g<1>00", plain)  # a whole price, as in 5,-
    inside = _SIGN_FOR_POINT.fullmatch(plain)
    if inside and unicodedata.category(inside[2]) == "Sc" and inside[2] != CENT:
        return Money(text, f"{inside[1]}.{inside[3]}", inside[2])
    parts = _PARTS.fullmatch(plain)
    if parts is None:
        return None
    numeral = parts["number"].strip()
    after = parts["after"]
    if after == ".":  # 5. has no decimals
        after = ""
    named = [currency_of(part) for part in (parts["before"], after) if part.strip()]
    currencies = _distinct_currencies(currency for currency in named if currency)
    if None in named or len(currencies) > 1 or not _NUMERAL.fullmatch(numeral):
        return None
    if currency_of(parts["before"]) == CENT:  # p1 and c2 are labels
        return None
    return Money(text, numeral, "".join(currencies))


def _distinct_currencies(currencies: Iterable[str]) -> set[str]:
    """A bare $ is the dollar that another names."""
    found = set(currencies) - {""}
    if any(currency.endswith("$") for currency in found - {"$"}):
        found.discard("$")
    return found
