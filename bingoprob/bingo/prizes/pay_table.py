"""PayTable: what cards are paid, and the sheet that shows it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, cast, get_args, overload

from bingoprob.bingo.advice import AS_UNLETTERED, no_pity
from bingoprob.bingo.cards.card import read_hall
from bingoprob.bingo.patterns.pattern import Pattern, Win, read_win
from bingoprob.bingo.position import Position
from bingoprob.bingo.prizes import sheet
from bingoprob.bingo.prizes.payments import Pay, Payments
from bingoprob.bingo.prizes.prize import Prize, read_money
from bingoprob.display import preview
from bingoprob.distributions.distribution import Distribution, distribution
from bingoprob.distributions.wording import Wording
from bingoprob.errors import InputError, Mend, short_repr
from bingoprob.numbers.exact import Exact, value_text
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
from bingoprob.tables.cells import Rounding, Style
from bingoprob.tables.storage import PAY_SHEET
from bingoprob.tables.table import Table, assemble

__all__ = ["Pay", "PayTable", "Prizes", "read_pay_table", "read_prizes", "require_limit_in_cage"]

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


@dataclass(frozen=True, repr=False)
class PayTable(Recorded, Caching, metaclass=Public):
    """What one card is paid, or several that play the same balls. Made by `Game.pay_table`.

    Attributes
    ----------
    prizes : tuple of Prize
        Each has its limit of calls filled in.
    stake : Exact
        The price of each card.
    pay : {"highest", "first", "all", "supersede"}
        Which of the prizes that a card wins are paid.
    cards : int
        How many cards play.
    disjoint : bool
        Whether the cards share no number.

    Examples
    --------
    >>> from bingoprob import BINGO75
    >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
    >>> pays.prizes[0]
    <Prize: corners within 30 calls pays 20>
    >>> pays.return_to_player(digits=4)
    Decimal('0.7197')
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

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.rules.split(" (")[0]
        'one card at a stake of 1, paid the highest prize that it wins'
        """
        listed = ", ".join(prize.rules for prize in self.prizes)
        terms = f"at a stake of {value_text(self.stake)}, paid {_PAID[self.pay]}"
        return Wording(f"{self._cards_in_words()} {terms} ({listed})", self._position.describe())

    def _cards_in_words(self) -> str:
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
            assert prize.within is not None  # `read_pay_table` fills it in
            goal = self._position.rules.goal(read_win(prize.win))
            prizes.append(((goal, prize.within), prize.amount))
        return Payments(self._position, prizes, self.pay, self.cards, self.disjoint)

    @job
    def payout(self) -> Distribution:
        """The amount paid to all the cards together, 0 included. The stake is not taken off.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.payout().pmf(20)
        Exact(609, 27010)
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
        """The probability that each prize is paid to a card at least once, in the order listed.

        Each is an Exact; with `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.chances(digits=4)
        (Decimal('0.02255'), Decimal('0.1344'))
        """
        return tuple(_to_digits(chance, digits) for chance in self._payments.chances)

    @overload
    def hit_frequency(self, digits: None = None) -> Exact: ...
    @overload
    def hit_frequency(self, digits: CountLike) -> Decimal: ...
    @job
    def hit_frequency(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The probability that some card wins some prize, even one of 0.

        It is an Exact; with `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.hit_frequency(digits=4)
        Decimal('0.1569')
        """
        return answer(lambda: 1 - self._payments.all_miss(), digits)

    @overload
    def return_to_player(self, digits: None = None) -> Exact: ...
    @overload
    def return_to_player(self, digits: CountLike) -> Decimal: ...
    @job
    def return_to_player(self, digits: CountLike | None = None) -> Exact | Decimal:
        """The mean payout, divided by the stakes of all the cards.

        It is an Exact; with `digits`, a Decimal of that many proven digits.

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.return_to_player(digits=4)
        Decimal('0.7197')
        """
        return _to_digits(self._payments.mean / self.stake, digits)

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
        """Each prize's calls, amount, probability, odds and share of the return; then the totals.

        The rows are for one card. With several, a note gives the figures for all of them.

        Parameters
        ----------
        places, digits, exact, style, caption
            The options for cells: see `table`.

        Returns
        -------
        Table

        Examples
        --------
        >>> from bingoprob import BINGO75
        >>> pays = BINGO75.pay_table({"corners": 20, "line": 2}, calls=30)
        >>> pays.table(places=3)
        prize      calls  amount  chance       odds  return
        corners       30      20   0.023  1 in 44.4   0.451
        line          30       2   0.134  1 in 7.44   0.269
        any prize                  0.157  1 in 6.37   0.720
        """
        rounding = Rounding.read(places, digits, exact, style)
        rows = sheet.rows(self.prizes, self._payments, self.stake, rounding)
        notes = []
        if self.cards > 1:
            notes.append(sheet.note_for_all(self.cards, self._payments, self.stake, rounding))
        if caption is True and not sheet.is_exact(rounding):
            notes.append(sheet.ODDS_NOTE)
        recipe = self._as_recipe().then("table")
        return assemble(PAY_SHEET, rows, {"": self.rules}, rounding, caption, notes, recipe=recipe)


def _to_digits(value: Exact, digits: CountLike | None) -> Exact | Decimal:
    return answer(lambda: value, digits)


def _distribution(law: Mapping[Exact, Exact]) -> Distribution:
    return distribution({amount: chance for amount, chance in law.items() if chance})


def read_prizes(prizes: object) -> list[Prize]:
    listed: list[Any] = [prizes]
    if isinstance(prizes, Mapping):
        listed = [Prize(win, amount) for win, amount in prizes.items()]
    elif is_list(prizes):
        listed = read_list(prizes, "prizes")
    for prize in listed:
        if not isinstance(prize, Prize):
            raise InputError(
                "prizes must list Prizes, such as Prize('line', 5, within=30), or map wins to "
                f"amounts, not {short_repr(prize)}"
            )
    if not listed:
        raise InputError("prizes must hold at least one prize")
    return listed


def require_limit_in_cage(prize: Prize, limit: int | None, position: Position) -> None:
    if limit is not None and limit > position.balls and not position.rules.replace:
        raise InputError(
            f'the prize for "{prize.win}" has a limit of {short_repr(limit)} calls, but only '
            f"{short_repr(position.balls)} balls are in the cage"
        )


def _with_limit(prize: Prize, position: Position, calls: int | None) -> Prize:
    position.rules.goal(read_win(prize.win))  # refuses a win that does not fit the card
    limit = calls if prize.within is None else prize.within
    if limit is None:
        hint = Mend("give it one, or add {}", "calls")
        raise InputError(f'the prize for "{prize.win}" has no limit of calls', mends=[hint])
    require_limit_in_cage(prize, limit, position)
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
    listed = tuple(_with_limit(prize, position, limit) for prize in read_prizes(prizes))
    price = read_money(stake, "stake")
    if not price:
        raise InputError("stake must be above 0")
    rule = cast(Pay, read_choice(pay, "pay", get_args(Pay)))
    count = read_hall(cards)
    apart = read_flag(disjoint, "disjoint") and count > 1
    if count > 1:
        _check_several(position, count, apart)
    return PayTable(position, listed, price, rule, count, apart)
