"""Collection: the coupon collector, with packs, weights, copies, blanks and pity."""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import repeat

from bingoprob.collecting import plan
from bingoprob.collecting.laws import Occupancy, held_with_pity, wait_for, wait_with_pity
from bingoprob.collecting.odds import EqualOdds, Odds
from bingoprob.collecting.pity import Pity, Purse, read_pity, read_points
from bingoprob.collecting.unequal_odds import UnequalOdds
from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.law import Law
from bingoprob.distributions.wording import Wording, in_runs
from bingoprob.errors import InputError, Mend, short_repr, warn
from bingoprob.numbers.bounds import exactly, total
from bingoprob.numbers.exact import ONE, Exact, value_text
from bingoprob.numbers.numerals import tidy
from bingoprob.numbers.proof import sign
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    OMITTED,
    CountLike,
    NumberLike,
    Omitted,
    is_list,
    read_count,
    read_list,
    read_number,
    read_probability,
)
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import attempt, job
from bingoprob.runtime.costs import SECOND

# The exact total of many rates is slow to find, and too long to copy from a message.
_WORK_FOR_A_WARNING = SECOND / 10
_LONGEST_TO_TYPE = 10**40

Copies = int | tuple[int, ...]


@dataclass(frozen=True, init=False, repr=False)
class Collection(Recorded, metaclass=Public):
    """Kinds to collect by independent draws: the coupon collector's problem.

    Parameters
    ----------
    size : int, optional
        The number of kinds. It may be left out if `weights` or a list of `copies` are given.
    weights : list of numbers, optional
        Relative weights, one for each kind, such as 3, "1/8" or "2.5%". By default all are equal.
    blank : number, optional
        The probability that a draw gives nothing; by default 0. For drop rates that total less
        than 1, it is the rest.
    copies : int or list of int
        A kind is held once this many copies of it are. A list has a count for each kind, where 0
        is a kind that is not wanted, and is held from the start. A count above 1 does not go with
        `pack` or `pity`.
    pack : int
        The distinct kinds in a pack, which counts as one draw. The weights must be equal.
    pity : Pity, optional
        A rule by which duplicates buy missing kinds.

    Attributes
    ----------
    size : int
        The number of kinds.
    weights : tuple of Exact or None
        The relative weights, if any were given.
    blank : Exact
        The probability that a draw gives nothing.
    copies : int or tuple of int
        The copies wanted of each kind. A list of equal counts from 1 up is kept as that number.
    pack : int
        The kinds in a draw.
    pity : Pity or None
        The pity rule.

    Examples
    --------
    The packs of five that fill an album of 682 stickers:

    >>> Collection(682, pack=5).draws().mean(digits=6)
    Decimal('966.401')
    >>> Collection(36, pity=Pity(cost=10)).draws().support()
    (36, 351)

    One, three and six copies of three drops, and none of the fourth:

    >>> Collection(weights=[1, 2, 5, 92], copies=[1, 3, 6, 0]).draws().mean(digits=8)
    Decimal('195.79341')
    """

    size: int
    weights: tuple[Exact, ...] | None
    blank: Exact
    copies: Copies
    pack: int
    pity: Pity | None
    _owned: int = 0
    _owned_indices: frozenset[int] = frozenset()
    _points: int = 0

    @job
    def __init__(
        self,
        size: CountLike | None = None,
        *,
        weights: Iterable[NumberLike] | None = None,
        blank: NumberLike = OMITTED,
        copies: CountLike | Iterable[CountLike] = 1,
        pack: CountLike = 1,
        pity: Pity | None = None,
    ) -> None:
        relative = None
        if weights is not None:
            relative = _read_weights(weights, no_blank=isinstance(blank, Omitted))
        wanted = _read_copies(copies)
        kinds = _read_size(size, relative, wanted)
        vars(self).update(
            size=kinds,
            weights=relative,
            blank=read_probability(blank, "blank"),
            copies=_as_one_count(wanted),
            pack=read_count(pack, "pack (it holds distinct kinds)", 1, kinds),
            pity=read_pity(pity),
        )
        self._check()

    def _check(self) -> None:
        if self.blank == 1:
            raise InputError("blank must be below 1, or nothing is ever drawn")
        several = max(self.copies) > 1 if isinstance(self.copies, tuple) else self.copies > 1
        for clash, first, second in (
            (self.pack > 1 and self._weighted, "pack", "unequal weights"),
            (self.pack > 1 and several, "pack", "copies"),
            (self.pity is not None and several, "pity", "copies"),
        ):
            if clash:
                raise InputError(
                    f"{first} with {second} is not supported. Either is alone, but leaving one out "
                    "changes the answer"
                )

    @property
    def _weighted(self) -> bool:
        return self.weights is not None and any(w != self.weights[0] for w in self.weights)

    @property
    def _kinds_differ(self) -> bool:
        return self._weighted or isinstance(self.copies, tuple)

    def __repr__(self) -> str:
        return f"<Collection: {self._rules()}>"

    @property
    def _unit(self) -> str:
        return "packs" if self.pack > 1 else "draws"

    def _rules(self) -> str:
        if self.weights is not None and self._weighted:
            parts = [
                f"{short_repr(self.size)} kinds, with weights {in_runs(self.weights, 'kinds')}"
            ]
        else:
            parts = [f"{short_repr(self.size)} kinds, equally likely"]
        if self.pack > 1:
            parts.append(f"packs of {short_repr(self.pack)} distinct kinds")
        if isinstance(self.copies, tuple):
            parts.append(f"copies wanted {in_runs(map(Exact, self.copies), 'kinds')}")
            if 0 in self.copies:
                parts.append("a kind that is not wanted counts as held")
        elif self.copies > 1:
            parts.append(f"{short_repr(self.copies)} copies of each")
        if self.blank > 0:
            parts.append(f"a draw is blank with chance {self.blank}")
        if self._owned_indices:
            indices = ", ".join(map(str, sorted(self._owned_indices)))
            parts.append(f"{short_repr(self._owned)} already held (indices {indices})")
        elif self._owned > 0:
            parts.append(f"{short_repr(self._owned)} already held")
        if self.pity is not None:
            parts.append(self._purse(self.pity).describe())
        return "; ".join(parts)

    def _as_recipe(self) -> Recipe:
        """The call that makes this collection, with no argument that is at its default."""
        options: dict[str, object] = {"weights": self.weights}
        if self.blank > 0:
            options["blank"] = self.blank
        if self.copies != 1:
            options["copies"] = self.copies
        if self.pack > 1:
            options["pack"] = self.pack
        if self.pity is not None:
            options["pity"] = self.pity._as_recipe()
        if self.weights is None:
            recipe = call("Collection", self.size, **options)
        else:
            recipe = call("Collection", **options)

        if self._owned == 0 and self._points == 0:
            return recipe
        position: dict[str, object] = {"owned": self._owned}
        if self._owned_indices:
            position["owned"] = sorted(self._owned_indices)
        if self._points > 0:
            position["points"] = self._points
        return recipe.then("given", **position)

    def _purse(self, pity: Pity) -> Purse:
        if pity.spend == "best":  # with no shapes to complete, all purchases are equally good
            pity = Pity(pity.cost, pity.earn, "last")
        return Purse(pity, self._points)

    def _odds(self) -> Odds:
        if self._owned == self.size:
            return EqualOdds(self.size, 0, self.pack, self.blank)
        missing, held = self._classes()
        single = all(copies == 1 for _, copies in missing)
        if not missing or (single and not self._weighted):
            return EqualOdds(self.size, missing.total(), self.pack, self.blank)
        return UnequalOdds.of(missing, held, self.blank)

    def _classes(self) -> tuple[Counter[tuple[Exact, int]], Counter[Exact]]:
        """The missing kinds by weight and copies, and the held kinds by weight."""
        if isinstance(self.copies, int) and not self._weighted:  # there may be too many to list
            missing = Counter({(ONE, self.copies): self.size - self._owned})
            return missing, Counter({ONE: self._owned})
        weights = self.weights or repeat(ONE, self.size)
        wanted = self.copies if isinstance(self.copies, tuple) else repeat(self.copies)
        missing, held = Counter(), Counter[Exact]()
        for index, (weight, copies) in enumerate(zip(weights, wanted)):
            if copies == 0 or index in self._owned_indices:
                held[weight] += 1
            else:
                missing[weight, copies] += 1
        return missing, held

    @job
    def draws(self, need: CountLike | None = None) -> Distribution:
        """The draws from now until enough kinds are held. With a `pack`, they are packs.

        Parameters
        ----------
        need : int, optional
            How many kinds must be held, with those already owned and those not wanted. The
            default is all.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> Collection(682, pack=5).draws(need=632).mean(digits=5)
        Decimal('354.51')
        """
        goal = self.size
        if need is not None:
            goal = read_count(need, "need", 0, self.size)
        odds = self._odds()
        new = max(goal - (self.size - odds.missing), 0)
        if self.pity is None:
            law = wait_for(odds, new)
        else:
            law = wait_with_pity(odds, self._purse(self.pity), new)
        rules = Wording(f"{self._unit} until {short_repr(goal)} are held", self._rules())
        if goal < self.size:
            recipe = self._as_recipe().then("draws", need=goal)
        else:
            recipe = self._as_recipe().then("draws")
        return Distribution(law, rules, self._unit, _recipe=recipe)

    @job
    def distinct(self, draws: CountLike) -> Distribution:
        """The kinds held after some more draws, with those owned, bought or not wanted.

        Parameters
        ----------
        draws : int
            The number of draws from now. With a `pack`, they are packs.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> Collection(682, pack=5).distinct(100).mean(digits=5)
        Decimal('355.25')
        """
        made = read_count(draws, "draws")
        odds = self._odds()
        held = self.size - odds.missing
        law: Law
        if self.pity is None:
            law = Occupancy(odds, made, held)
        else:
            law = held_with_pity(odds, self._purse(self.pity), made, held)
        rules = Wording(f"kinds held after {short_repr(made)} {self._unit}", self._rules())
        return Distribution(law, rules, "kinds", _recipe=self._as_recipe().then("distinct", made))

    def given(
        self, owned: CountLike | Iterable[CountLike] = 0, points: CountLike = 0
    ) -> Collection:
        """The Collection from now on. The arguments state the whole present position.

        Parameters
        ----------
        owned : int or list of int
            How many kinds are held or, where weights or copies differ, their 0-based indices. With
            `copies`, those kinds are complete and the others have no copy yet.
        points : int
            The pity points in hand.

        Returns
        -------
        Collection

        Examples
        --------
        >>> Collection(682, pack=5).given(owned=681).draws().mean()
        Exact(682, 5)
        """
        indices: list[int] = []
        if is_list(owned):
            indices = _read_indices(owned, self.size)
            count = len(indices)
        else:
            count = read_count(owned, "owned", 0, self.size)
            if self._kinds_differ and 0 < count < self.size:
                unequal = "weights" if self._weighted else "copies"
                raise InputError(
                    f"with unequal {unequal} it matters which {count} kinds are owned",
                    mends=[Mend("give their indices, as in {}", "owned", [0, 2])],
                )
        later = copy.copy(self)
        vars(later).update(
            _owned=count,
            _owned_indices=frozenset(indices if self._kinds_differ else ()),
            _points=read_points(points, self.pity),
        )
        return later


def _read_size(size: object, weights: tuple[Exact, ...] | None, copies: Copies) -> int:
    if is_list(size):
        raise InputError("size is a count", mends=[Mend("for a list write {}", "weights", "[...]")])
    if size is not None:
        kinds = read_count(size, "size", 1)
    elif weights is not None:
        kinds = len(weights)
    elif isinstance(copies, tuple):
        kinds = len(copies)
    else:
        hint = Mend("or give {}", "weights", "[...]")
        raise InputError("a Collection needs its size", mends=[hint])
    if weights is not None and len(weights) != kinds:
        raise InputError(f"size is {short_repr(kinds)} but there are {len(weights)} weights")
    if isinstance(copies, tuple) and len(copies) != kinds:
        raise InputError(
            f"there are {short_repr(kinds)} kinds but copies lists {len(copies)}: give a count for "
            "each kind, with 0 for one that is not wanted"
        )
    return kinds


def _read_copies(copies: object) -> Copies:
    if isinstance(copies, Mapping | Set):
        raise InputError(
            f"copies must be a number, or a list in the kinds' order, not {short_repr(copies)}"
        )
    if not is_list(copies):
        return read_count(copies, "copies", 1)
    entries = read_list(copies, "copies")
    if not entries:
        raise InputError("the list for copies must not be empty")
    plan.charge_copies(len(entries))
    return tuple(read_count(entry, f"copies[{i}]") for i, entry in enumerate(entries))


def _as_one_count(copies: Copies) -> Copies:
    """A list of equal counts is that number, if `copies` could be given so."""
    if isinstance(copies, tuple) and min(copies) == max(copies) > 0:
        return copies[0]
    return copies


def _read_indices(owned: object, size: int) -> list[int]:
    indices = [read_count(i, "an index in owned", 0, size - 1) for i in read_list(owned, "owned")]
    for index, times in Counter(indices).items():
        if times > 1:
            raise InputError(f"owned lists the index {index} twice")
    return indices


def _read_weights(weights: object, no_blank: bool) -> tuple[Exact, ...]:
    entries = read_list(weights, "weights")
    if not entries:
        raise InputError("weights must not be empty")
    plan.charge_weights(len(entries))
    relative = tuple(read_number(entry, f"weights[{i}]") for i, entry in enumerate(entries))
    for i, weight in enumerate(relative):
        if weight <= 0:
            raise InputError(f"weights[{i}] must be above 0, not {short_repr(entries[i])}")
    if no_blank and max(relative) < 1 and sign(lambda: total(relative) - 1) < 0:
        _warn_of_the_rest(entries, relative)
    return relative


def _warn_of_the_rest(entries: list[object], weights: tuple[Exact, ...]) -> None:
    """Weights that total less than 1 are most likely drop rates, copied from a table."""
    kind = "rates"
    rest = "part of the chance"
    blank = "1 - sum(weights)"
    left = attempt(lambda: 1 - exactly(total, weights), _WORK_FOR_A_WARNING)
    if left is not None and left.denominator < _LONGEST_TO_TYPE:
        rest = str(left)
        if all(isinstance(entry, str) and re.search("[%‰]", tidy(entry)) for entry in entries):
            kind = "percentages"
            rest = f"{value_text(100 * left)}%"
        blank = f'"{rest}"'
    warn(
        f"these {kind} leave {rest} over, but weights are relative, so every draw is one of these "
        f"kinds: add blank={blank} if the other draws give nothing, or else blank=0"
    )
