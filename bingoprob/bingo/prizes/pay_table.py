"""PayTable: what cards are paid, and the sheet that shows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, NamedTuple, cast, get_args, overload

from bingoprob.bingo.advice import AS_UNLETTERED, no_pity
from bingoprob.bingo.cards.card import read_hall
from bingoprob.bingo.patterns.pattern import Pattern, Win, read_win
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes.payments import Pay, Payments
from bingoprob.bingo.prizes.prize import Prize, read_money
from bingoprob.display import preview
from bingoprob.distributions.distribution import Distribution, distribution
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.exact import ZERO, Exact, value_text
from bingoprob.numbers.proof import fixed, significant
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    CountLike,
    NumberLike,
    is_list,
    read_choice,
    read_flag,
    read_list,
)
from bingoprob.reading.digits import answer
from bingoprob.recipes.recipe import Recipe
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job
from bingoprob.runtime.caching import Caching, lazy
from bingoprob.tables.cells import BLANK, Cell, Rounding, Style
from bingoprob.tables.storage import PAY_SHEET
from bingoprob.tables.table import Table, assemble

__all__ = ["Pay", "PayTable", "Prizes", "read_pay_table"]

Prizes = (
    Iterable[Prize]
    | Mapping[str, NumberLike]
    | Mapping[Pattern, NumberLike]
    | Mapping[Win, NumberLike]
)

_PAID = {
    "highest": "the highest prize that it wins",
    "first": "the first listed prize that it wins",
    "all": "every prize that it wins",
    "supersede": "once for every shape that it wins, unless a larger won shape holds it",
}

_LEAST_WHOLE_ODDS = 100  # shorter odds need decimals to show three digits
_LEAST_EXPONENT_ODDS = 10**21  # longer odds are too wide for a column
_ODDS_NOTE = "Odds are rounded to a whole number, or to 3 digits if below 100 or past 10^21."


@dataclass(frozen=True, repr=False)
class PayTable(Recorded, Caching, metaclass=Public):
    """What one card is paid, or several that play the same balls. Made by `Game.pay_table`.

    It keeps its `prizes`, each with its limit filled in, the `stake` of each card, its rule `pay`,
    the number of `cards`, and whether they are `disjoint`.

    >>> from bingoprob import Game
    >>> Game(1, 2, 4).pay_table({"blackout": 6}, calls=2).prizes
    (<Prize: blackout within 2 calls pays 6>,)
    """

    _position: Position
    prizes: tuple[Prize, ...]
    stake: Exact
    pay: Pay
    cards: int = 1
    disjoint: bool = False

    @property
    def rules(self) -> str:
        """The prizes and the game in words.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 6}, calls=2).rules.split(" (")[0]
        'one card at a stake of 1, paid the highest prize that it wins'
        """
        listed = ", ".join(prize.rules for prize in self.prizes)
        terms = f"at a stake of {value_text(self.stake)}, paid {_PAID[self.pay]}"
        return Wording(f"{self._who()} {terms} ({listed})", self._position.describe())

    def _who(self) -> str:
        waiting = " with none of these wins yet" if self._position.called else ""
        if self.cards == 1:
            return f"one card{waiting}"
        kind = "that share no number" if self.disjoint else "dealt independently"
        return f"{short_repr(self.cards)} random cards {kind}, under one caller, each{waiting}"

    def _as_recipe(self) -> Recipe:
        return self._position.recipe().then(
            "pay_table",
            [prize._as_recipe() for prize in self.prizes],
            stake=self.stake,
            pay=self.pay,
            cards=self.cards if self.cards > 1 else None,
            disjoint=self.disjoint,
        )

    def __repr__(self) -> str:
        return f"<PayTable: {self.rules}>"

    def _repr_html_(self) -> str:
        return preview("PayTable", self.rules, lambda: self.table(digits=4)._repr_html_())

    @lazy
    def _payments(self) -> Payments:
        prizes = []
        for prize in self.prizes:
            goal = self._position.rules.goal(read_win(prize.win))
            prizes.append(((goal, _limit(prize)), prize.amount))
        return Payments(self._position, prizes, self.pay, self.cards, self.disjoint)

    @job
    def payout(self) -> Distribution:
        """The amount paid to all the cards together, 0 included. The stake is not taken off.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 6, "column": 1}, calls=2).payout().pmf(6)
        Exact(1, 6)
        """
        if self.disjoint:
            paid = _distribution(self._payments.disjoint_payout())
        else:
            paid = _distribution(self._payments.one_payout())
            if self.cards > 1:
                paid = paid.sum_of(self.cards)
        recipe = self._as_recipe().then("payout")
        return replace(paid, rules=self.rules, quantity="payout", _recipe=recipe)

    @overload
    def chances(self, digits: None = None) -> tuple[Exact, ...]: ...
    @overload
    def chances(self, digits: CountLike) -> tuple[Decimal, ...]: ...
    @job
    def chances(self, digits: CountLike | None = None) -> tuple[Exact | Decimal, ...]:
        """The chance that each prize is paid to a card at least once, in the order listed.

        Each is an Exact; with `digits`, a Decimal rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 6, "column": 1}, calls=2).chances()
        (Exact(1, 6), Exact(2, 3))
        """
        return tuple(_answer(chance, digits) for chance in self._payments.chances)

    @overload
    def hit_frequency(self, digits: None = None) -> Exact: ...
    @overload
    def hit_frequency(self, digits: CountLike) -> Decimal: ...
    @job
    def hit_frequency(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The chance that some card wins some prize, even one of 0.

        It is an Exact; with `digits`, a Decimal rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 6, "column": 1}, calls=2).hit_frequency()
        Exact(5, 6)
        """
        return answer(lambda: 1 - self._payments.all_miss(), digits)

    @overload
    def return_to_player(self, digits: None = None) -> Exact: ...
    @overload
    def return_to_player(self, digits: CountLike) -> Decimal: ...
    @job
    def return_to_player(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The mean payout, divided by the stakes of all the cards.

        It is an Exact; with `digits`, a Decimal rounded to that many significant digits.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 6, "column": 1}, calls=2).return_to_player(3)
        Decimal('1.67')
        """
        return _answer(sum(self._payments.means, ZERO) / self.stake, digits)

    @job
    def table(
        self,
        *,
        places: CountLike | None = None,
        digits: CountLike | None = None,
        exact: bool = False,
        style: Style = "decimal",
        caption: str | bool | None = None,
    ) -> Table:
        """Each prize's calls, amount, chance, odds and share of the return; then the totals.

        The rows are for one card. With several, a note gives the figures for all of them.

        Give one of `places` (decimal places; default 6), `digits` (significant digits) and `exact`
        (fractions). `style` writes a chance as "decimal", "percent" or "one in". `caption` is text,
        or True to state the rules.

        >>> from bingoprob import Game
        >>> Game(1, 2, 4).pay_table({"blackout": 3}, calls=2).table(places=3)
        prize      calls  amount  chance       odds  return
        blackout       2       3   0.167  1 in 6.00   0.500
        any prize                  0.167  1 in 6.00   0.500
        """
        rounding = Rounding.read(places, digits, exact, style)
        rows = [row.cells(rounding) for row in self._rows()]
        totals = _figures(1 - self._payments.one_misses, self.return_to_player(), rounding)
        rows.append([Cell.label("any prize"), BLANK, BLANK, *totals])
        notes = []
        if self.cards > 1:
            notes.append(self._note_for_all(rounding))
        if caption is True and not _is_exact(rounding):
            notes.append(_ODDS_NOTE)
        recipe = self._as_recipe().then("table")
        return assemble(PAY_SHEET, rows, {"": self.rules}, rounding, caption, notes, recipe=recipe)

    def _rows(self) -> list["_Row"]:
        rows = []
        payments = self._payments
        for i, prize in enumerate(self.prizes):
            label = prize.name or str(prize.win)
            if not payments.chances[i]:
                why = "always covered" if payments.can_be_won(i) else "too few calls"
                label += f" (never paid: {why})"
            part = payments.means[i] / self.stake
            rows.append(_Row(label, _limit(prize), prize.amount, payments.chances[i], part))
        return rows

    def _note_for_all(self, rounding: Rounding) -> str:
        stake = self.stake * self.cards
        returned = self.return_to_player()
        mean = rounding.number(lambda: returned * stake)
        hit = rounding.chance(lambda: 1 - self._payments.all_miss())
        return (
            f"Rows are for one card. For all {short_repr(self.cards)} cards: stake "
            f"{value_text(stake)}, "
            f"mean payout {mean.text}, hit frequency {hit.text}, "
            f"return {_return(returned, rounding).text}."
        )


class _Row(NamedTuple):
    """A prize on the sheet."""

    label: str
    calls: int
    amount: Exact
    chance: Exact
    part_of_return: Exact

    def cells(self, rounding: Rounding) -> list[Cell]:
        figures = _figures(self.chance, self.part_of_return, rounding)
        return [Cell.label(self.label), Cell.count(self.calls), Cell.count(self.amount), *figures]


def _figures(chance: Exact, part_of_return: Exact, rounding: Rounding) -> list[Cell]:
    """The cells of chance, odds and return."""
    chance_cell = rounding.chance(lambda: chance)
    return [chance_cell, _odds(chance, rounding), _return(part_of_return, rounding)]


def _is_exact(rounding: Rounding) -> bool:
    return rounding.places is None and rounding.digits is None


def _odds(chance: Exact, rounding: Rounding) -> Cell:
    """To a whole number, but to three digits if they are short or very long."""
    if not chance:
        return Cell("never", None)
    odds = 1 / chance
    if _is_exact(rounding):
        return Cell(f"1 in {odds:,}", odds)
    if odds == 1:
        return Cell("1 in 1", Decimal(1))
    if _LEAST_WHOLE_ODDS <= odds < _LEAST_EXPONENT_ODDS:
        rounded = fixed(lambda: odds, 0)
    else:
        rounded = significant(lambda: odds, 3)
    form = ",f" if odds < _LEAST_EXPONENT_ODDS else "e"
    return Cell(f"1 in {rounded:{form}}", rounded)


def _return(value: Exact, rounding: Rounding) -> Cell:
    """A return can pass 1, so it is not written as a chance is."""
    if rounding.style != "percent":
        return rounding.number(lambda: value)
    percent = rounding.number(lambda: value * 100)
    return Cell(f"{percent.text}%", percent.value)


def _answer(value: Exact, digits: CountLike | None) -> Exact | Decimal:
    return answer(lambda: value, digits)


def _distribution(law: Mapping[Exact, Exact]) -> Distribution:
    return distribution({amount: chance for amount, chance in law.items() if chance})


def _limit(prize: Prize) -> int:
    """A pay table fills in the limit of each of its prizes."""
    assert prize.within is not None
    return prize.within


def _read_prizes(prizes: object) -> list[Prize]:
    if isinstance(prizes, Mapping):
        return [Prize(win, amount) for win, amount in prizes.items()]
    listed: list[Any] = [prizes]
    if is_list(prizes):
        listed = read_list(prizes, "prizes")
    for prize in listed:
        if not isinstance(prize, Prize):
            raise InputError(
                "prizes must list Prizes, such as Prize('line', 5, within=30), or map wins to "
                f"amounts, not {short_repr(prize)}"
            )
    return listed


def _with_limit(prize: Prize, position: Position, calls: int | None) -> Prize:
    position.rules.goal(read_win(prize.win))  # refuses a win that does not fit the card
    limit = calls if prize.within is None else prize.within
    if limit is None:
        hint = Mend("give it one, or add {}", "calls")
        raise InputError(f'the prize for "{prize.win}" has no limit of calls', mends=[hint])
    if limit > position.balls and not position.rules.replace:
        raise InputError(
            f'the prize for "{prize.win}" has a limit of {short_repr(limit)} calls, but only '
            f"{short_repr(position.balls)} balls are in the cage"
        )
    return Prize(prize.win, prize.amount, within=limit, name=prize.name)


def _check_several(position: Position, cards: int, disjoint: bool) -> None:
    rules = position.rules
    position.require_one(cards)
    one_card = "From the start of a game, one card has the chances and return of each of several"
    if rules.lettered:
        raise InputError(
            "pay_table with several lettered cards is not supported, since the calls in each "
            f"column tie them together. {one_card}",
            mends=[AS_UNLETTERED],
        )
    if rules.replace:
        raise InputError(
            "pay_table with several cards and replace=True is not supported, since repeated "
            f"balls tie them together. {one_card}"
        )
    numbers = rules.grid.numbered.bit_count()
    if disjoint and cards * numbers > rules.balls:
        raise InputError(
            f"{short_repr(cards)} disjoint cards need {short_repr(cards * numbers)} numbers, but "
            "the game "
            f"has {short_repr(rules.balls)} balls: use at most {short_repr(rules.balls // numbers)}"
        )


def read_pay_table(
    position: Position,
    prizes: object,
    calls: object,
    stake: object,
    pay: object,
    cards: object = 1,
    disjoint: object = False,
) -> PayTable:
    if position.rules.pity:
        raise no_pity("pay_table")
    limit = None if calls is None else position.read_calls(calls)
    listed = tuple(_with_limit(prize, position, limit) for prize in _read_prizes(prizes))
    if not listed:
        raise InputError("prizes must hold at least one prize")
    price = read_money(stake, "stake")
    if not price:
        raise InputError("stake must be above 0")
    rule = cast(Pay, read_choice(pay, "pay", get_args(Pay)))
    count = read_hall(cards)
    apart = read_flag(disjoint, "disjoint") and count > 1
    if count > 1:
        _check_several(position, count, apart)
    return PayTable(position, listed, price, rule, count, apart)
