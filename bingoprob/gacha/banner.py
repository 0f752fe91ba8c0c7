"""Banner: a gacha banner with pity, a featured item, sparks, a ceiling or a schedule."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import sympy

from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.wording import Wording, in_runs
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.gacha import laws, plan
from bingoprob.gacha.presets import PRESETS, GameCounter, read_preset
from bingoprob.gacha.renewals import ItemWait
from bingoprob.gacha.rules import BannerRules, FeaturedRule, until_it_repeats
from bingoprob.gacha.steps import BannerStep
from bingoprob.markov.process import Process
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.public import Public
from bingoprob.reading.arguments import (
    OMITTED,
    CountLike,
    NumberLike,
    Omitted,
    is_list,
    read_count,
    read_flag,
    read_list,
    read_probability,
)
from bingoprob.recipes.recipe import Recipe, call
from bingoprob.recipes.replay import Recorded
from bingoprob.runtime.budget import job
from bingoprob.symbolic.expressions import Expression, expression, index_symbol

Chances = Exact | tuple[Exact, ...]


@dataclass(frozen=True, init=False, repr=False)
class Banner(Recorded, metaclass=Public):
    """A gacha banner: each pull may give a top item, and a top item may be the featured one.

    Ask `pulls` for the pulls that some featured items take, and `items` for the featured items that
    some pulls give. `given` starts from a player's position, and `preset` has the banners of real
    games. A probability may be typed as 0.006, "0.6%" or "3/500", and is read exactly.

    Parameters
    ----------
    rate : number or list of numbers
        The probability of a top item on a pull. A list goes by the pulls since the last top item,
        and its last entry repeats. Give either `rate` or `schedule`.
    soft : int, optional
        Soft pity: the first pull, counted since the last top item, that has ``rate + step``. Each
        later one adds `step` again. It does not go with a list for `rate`.
    step : number, optional
        What each pull from `soft` on adds to the rate.
    hard : int, optional
        Hard pity: the pull, counted since the last top item, on which a top item is certain.
    featured : number or list of numbers
        The probability that a top item is featured. A list goes by the misses in a row, which are
        top items that were not featured, and its last entry repeats.
    guarantee : bool
        Whether a miss makes the next top item featured. With a list for `featured`, end that list
        with 1 instead.
    spark : int, optional
        Each time this many pulls have been made, they also buy a featured item.
    ceiling : int, optional
        The pull that gives a featured item if none has come yet. It works once.
    schedule : list of numbers, optional
        In place of `rate`: the rates by the total pull number, in a cycle that no hit restarts.
    among : int
        A featured item is one of this many, equally likely, and only one of them is wanted: `pulls`
        and `items` count that one. Any of them meets the guarantee, restarts the misses and ends a
        ceiling. A ceiling's pull gives one of them at random, and a spark gives the wanted one.

    Attributes
    ----------
    rate : Exact, tuple of Exact or None
        The rate before any pity; None with a schedule.
    soft : int or None
        The first pull of soft pity.
    step : Exact
        What soft pity adds on each pull; 0 if there is none.
    hard : int or None
        The pull of hard pity.
    featured : Exact or tuple of Exact
        The probability that a top item is featured.
    guarantee : bool
        Whether a miss makes the next top item featured.
    spark : int or None
        The pulls that buy a featured item.
    ceiling : int or None
        The pull by which the first featured item comes.
    schedule : tuple of Exact or None
        The cycle of rates.
    among : int
        The featured items, of which one is wanted.

    Examples
    --------
    Soft and hard pity, with a 50/50 and a guarantee after a loss:

    >>> banner = Banner("0.6%", soft=74, step="6%", hard=90, featured="50%", guarantee=True)
    >>> banner.pulls().mean(digits=6)
    Decimal('93.4460')
    >>> banner.given(since=60, guaranteed=True).pulls().cdf(20, digits=4)
    Decimal('0.8830')

    A flat rate, with a spark:

    >>> Banner("0.7%", spark=200).pulls().mean(digits=9)
    Decimal('107.802007')

    One chosen item of three that are featured:

    >>> Banner(1, featured="1/2", guarantee=True, among=3).pulls().mean()
    Exact(9, 2)
    """

    rate: Chances | None
    soft: int | None
    step: Exact
    hard: int | None
    featured: Chances
    guarantee: bool
    spark: int | None = None
    ceiling: int | None = None
    schedule: tuple[Exact, ...] | None = None
    _since: int = 0
    _guaranteed: bool = False
    _misses: int | None = None
    _pulled: int = 0
    _preset: str | None = None
    among: int = 1

    @job
    def __init__(
        self,
        rate: NumberLike | Iterable[NumberLike] | None = None,
        *,
        soft: CountLike | None = None,
        step: NumberLike = OMITTED,
        hard: CountLike | None = None,
        featured: NumberLike | Iterable[NumberLike] = 1,
        guarantee: bool = False,
        spark: CountLike | None = None,
        ceiling: CountLike | None = None,
        schedule: Iterable[NumberLike] | None = None,
        among: CountLike = 1,
    ) -> None:
        if (rate is None) == (schedule is None):
            raise InputError("a Banner needs either a rate or a schedule, and not both")
        fields = vars(self)
        for name, n in {"soft": soft, "hard": hard, "spark": spark, "ceiling": ceiling}.items():
            fields[name] = None if n is None else read_count(n, name, 1)
        fields["rate"] = None
        if rate is not None:
            fields["rate"] = _read_chances(rate, "rate", "the rate of pull {}", 1)
        fields["step"] = read_probability(step, "step")
        fields["featured"] = _read_chances(featured, "featured", "featured after {} misses", 0)
        fields["guarantee"] = read_flag(guarantee, "guarantee")
        fields["among"] = read_count(among, "among (the number of featured items)", 1)
        if schedule is not None:
            listed = read_list(schedule, "schedule")
            fields["schedule"] = _read_chances(listed, "schedule", "the rate of pull {}", 1)
        if self.soft and isinstance(step, Omitted) and not isinstance(self.rate, tuple):
            raise InputError("soft needs step, the chance that each pull from then adds")
        self._check_rates()
        self._check_featured()
        self._warn_of_idle_hard_pity()

    def _check_rates(self) -> None:
        if isinstance(self.rate, tuple) and (self.soft or self.step):
            raise InputError("give either a list of rates, or soft and step, not both")
        if self.step and self.soft is None:
            raise InputError("step needs soft, the number of the first pull with a raised rate")
        if self.soft and self.hard and self.soft > self.hard:
            raise InputError(
                f"soft ({short_repr(self.soft)}) must not come after hard ({short_repr(self.hard)})"
            )
        lasting_rates = (self._base_rates()[-1], *self._cycle())
        if self._certain() is None and max(lasting_rates) == 0:
            raise InputError(
                "the rate ends at 0, so a top item may never come: raise it, or set hard"
            )

    def _check_featured(self) -> None:
        if self.guarantee and len(_listed(self.featured)) > 1:
            raise InputError("give either a list for featured, or guarantee: end the list with 1")
        if self._featured_rule().last_chance == 0:
            raise InputError(
                "with featured=0 and no guarantee the featured item never comes by chance: raise it"
            )

    def _warn_of_idle_hard_pity(self) -> None:
        sure = self._longest_wait()
        if self.hard is not None and sure is not None and sure < self.hard:
            warn(
                f"hard={self.hard} has no effect, since a top item is already certain by pull "
                f"{sure}. For a promise of the featured item, use ceiling or spark"
            )

    @classmethod
    def preset(cls, name: str) -> Banner:
        """The banner of a game, by its `name` in `Banner.presets`. See its `source`.

        Examples
        --------
        >>> Banner.preset("Genshin character").pulls(7).median()
        640
        """
        known = read_preset(name)
        banner = cls(**PRESETS[known].arguments)
        vars(banner)["_preset"] = known
        return banner

    @staticmethod
    def presets() -> tuple[str, ...]:
        """The names that `Banner.preset` takes.

        Examples
        --------
        >>> Banner.presets()[:2]
        ('genshin character', 'genshin weapon')
        """
        return tuple(PRESETS)

    @property
    def source(self) -> str | None:
        """For a preset: who states its figures, for which date and server, and what it leaves out.

        It also says what `given(guaranteed=True)` means on that banner.

        Examples
        --------
        >>> Banner.preset("arknights limited").source[:8], Banner("1%").source
        ('official', None)
        """
        if self._preset is None:
            return None
        return PRESETS[self._preset].source

    def _game_counter(self) -> GameCounter | None:
        if self._preset is None:
            return None
        return PRESETS[self._preset].counter

    def _counter_start(self) -> int:
        """The counter's value for a new player."""
        counter = self._game_counter()
        return 0 if counter is None else counter.start

    def _featured_rule(self) -> FeaturedRule:
        counter = self._game_counter()
        if counter is not None:
            return counter.rule
        return FeaturedRule.of_misses(_listed(self.featured), self.guarantee)

    def _base_rates(self) -> tuple[Exact, ...]:
        """By the pulls since a top item, before any pity. A schedule adds to them."""
        return (ZERO,) if self.rate is None else _listed(self.rate)

    def _cycle(self) -> tuple[Exact, ...]:
        return () if self.schedule is None else self.schedule

    def _stated_rates(self) -> tuple[Exact, ...]:
        """The rates or the schedule, whichever was given."""
        return self._base_rates() if self.schedule is None else self.schedule

    def _certain(self) -> int | None:
        """The first pull since a top item that cannot fail, wherever it falls in a schedule."""
        pulls = []
        if self.hard is not None:
            pulls.append(self.hard)
        if ONE in self._base_rates():
            pulls.append(self._base_rates().index(ONE) + 1)
        if self.soft is not None and self.step > 0:
            steps = math.ceil((1 - min(self._stated_rates())) / self.step)
            pulls.append(self.soft - 1 + max(steps, 1))
        return min(pulls, default=None)

    def _longest_wait(self) -> int | None:
        """For a top item. The certain pulls of a schedule bound it too."""
        bounds = []
        certain = self._certain()
        if certain is not None:
            bounds.append(certain)
        two_cycles = self._cycle() * 2
        sure = [i for i, rate in enumerate(two_cycles) if rate == 1]
        if sure:
            bounds.append(max(after - before for before, after in pairwise(sure)))
        return min(bounds, default=None)

    def _rates(self) -> tuple[Exact, ...]:
        """The rate of each pull, up to the one that is certain or that repeats."""
        base = self._base_rates()
        certain = self._certain()
        count = len(base) if certain is None else certain
        plan.charge_rates(count, max(rate.denominator for rate in (*base, self.step)))
        rates = [base[min(i, len(base) - 1)] for i in range(count)]
        if self.soft is not None and self.step > 0:
            for pull in range(self.soft, count + 1):
                rates[pull - 1] += self.step * (pull - self.soft + 1)
        if certain is not None:
            rates[-1] = ONE
        return until_it_repeats(rates)

    def _pulls_to_ceiling(self) -> int:
        """From now, or 0 if no ceiling lies ahead."""
        if self.ceiling is None:
            return 0
        # An item that a spark buys has come too, so an earlier spark takes the ceiling's place.
        if self.spark is not None and self.spark < self.ceiling:
            return 0
        return max(self.ceiling - self._pulled, 0)

    def _position(self) -> BannerRules:
        featured = self._featured_rule()
        misses = self._counter_start() if self._misses is None else self._misses
        return BannerRules(
            rates=self._rates(),
            schedule=self._cycle(),
            featured=featured,
            spark=self.spark,
            ceiling=self._pulls_to_ceiling(),
            since=self._since,
            counter=featured.state(misses, self._guaranteed),
            pulled=self._pulled,
            among=self.among,
        )

    def _is_one_fresh_wait(self, position: BannerRules) -> bool:
        """Whether the next top item is featured, and has the whole of a plain soft pity ahead."""
        if not isinstance(self.rate, Exact) or position.since > 0 or position.ceiling > 0:
            return False
        return position.featured.chances[position.counter] == 1

    def _soft_pity_formula(self, n: Expression) -> Expression:
        """The cdf of that wait. Stored pickles name this method."""
        miss = expression(1 - self._base_rates()[0])
        certain = self._certain()
        assert certain is not None
        if self.soft is None or self.step == 0 or miss == 0:
            return sympy.Piecewise((1 - miss**n, n < certain), (1, True))
        k = index_symbol("k", n)
        raised = sympy.Product(1 - k * expression(self.step) / miss, (k, 1, n - self.soft + 1))
        return sympy.Piecewise(
            (1 - miss**n, n < min(self.soft, certain)),
            (1 - miss**n * raised, n < certain),
            (1, True),
        )

    def _made(self) -> Recipe:
        """The call that makes this banner. A recipe leaves out options of None or False."""
        if self._preset is not None:
            return call("Banner.preset", self._preset)
        arguments = [] if self.rate is None else [self.rate]
        return call(
            "Banner",
            *arguments,
            soft=self.soft,
            step=self.step if self.soft else None,
            hard=self.hard,
            featured=None if self.featured == 1 else self.featured,
            guarantee=self.guarantee,
            spark=self.spark,
            ceiling=self.ceiling,
            schedule=self.schedule,
            among=None if self.among == 1 else self.among,
        )

    def _as_recipe(self) -> Recipe:
        state = {"since": self._since, "guaranteed": self._guaranteed, "pulled": self._pulled}
        given = {name: value for name, value in state.items() if value}
        if not given and self._misses is None:
            return self._made()
        return self._made().then("given", **given, misses=self._misses)

    def __repr__(self) -> str:
        return f"<Banner: {self.rules}>"

    @property
    def rules(self) -> str:
        """The banner in words.

        Examples
        --------
        >>> Banner("1%", spark=200).rules
        'rate 1/100; every 200 pulls also buy a featured item'
        """
        parts = []
        if self._preset is not None:
            parts.append(f"{self._preset}, whose figures are {PRESETS[self._preset].status}")
        parts += self._rates_in_words()
        parts += self._featured_in_words()
        parts += self._position_in_words()
        return "; ".join(parts)

    @property
    def _counted(self) -> str:
        """The word for the items that count."""
        return "featured" if self.among == 1 else "wanted"

    def _rates_in_words(self) -> Iterator[str]:
        rates = in_runs(self._stated_rates(), "pulls")
        if self.schedule is not None:
            yield f"rates by total pull, in a cycle, {rates}"
        elif isinstance(self.rate, tuple):
            yield f"rates by pull {rates}"
        else:
            yield f"rate {rates}"
        if self.step > 0:
            yield f"rising by {self.step} on each pull from number {short_repr(self.soft)}"
        if self.hard is not None:
            yield f"certain on pull {short_repr(self.hard)}"

    def _featured_in_words(self) -> Iterator[str]:
        chances = in_runs(_listed(self.featured), "times")
        if isinstance(self.featured, tuple):
            yield f"a top item is featured with chance {chances} by misses in a row"
        elif self.featured != 1:
            yield f"a top item is featured with chance {chances}"
        if self.guarantee:
            yield "a miss makes the next one featured"
        counter = self._game_counter()
        if counter is not None:
            yield counter.name
        if self.among > 1:
            yield f"one of {short_repr(self.among)} equally likely featured items is wanted"
        if self.spark is not None:
            yield f"every {short_repr(self.spark)} pulls also buy a {self._counted} item"
        if self.ceiling is not None:
            yield f"pull {short_repr(self.ceiling)} is featured if none has come"

    def _position_in_words(self) -> Iterator[str]:
        if self._since > 0:
            yield f"{short_repr(self._since)} pulls since the last top item"
        if self._guaranteed:
            yield "the next top item is featured"
        if self._misses is not None:
            counted = "misses in a row" if self._game_counter() is None else "its counter"
            yield f"{counted} at {short_repr(self._misses)}"
        if self._pulled > 0:
            yield f"{short_repr(self._pulled)} pulls made in all"

    @job
    def pulls(self, items: CountLike = 1) -> Distribution:
        """The pulls from now until some featured items have come.

        Parameters
        ----------
        items : int
            The number of featured items wanted. With `among`, copies of the wanted one.

        Returns
        -------
        Distribution

        Examples
        --------
        >>> Banner.preset("genshin character").pulls(items=2).quantile("90%")
        265
        """
        wanted = read_count(items, "items")
        position = self._position()
        law = laws.pulls_for(position, wanted)
        if isinstance(law, ItemWait) and not law.endless and self._is_one_fresh_wait(position):
            law = replace(law, formula=self._soft_pity_formula)
        noun = "item" if wanted == 1 else "items"
        rules = Wording(f"pulls for {short_repr(wanted)} {self._counted} {noun}", self.rules)
        recipe = self._as_recipe().then("pulls", wanted)
        return Distribution(law, rules, "pulls", _recipe=recipe)

    @job
    def items(self, pulls: CountLike) -> Distribution:
        """The featured items that come in some more pulls; with `among`, the wanted ones.

        Parameters
        ----------
        pulls : int
            The number of pulls from now.

        Returns
        -------
        Distribution

        Examples
        --------
        The probability of at least one in 100 pulls:

        >>> Banner.preset("genshin character").items(100).sf(0, digits=4)
        Decimal('0.6342')
        """
        budget = read_count(pulls, "pulls")
        law = laws.items_in(self._position(), budget)
        rules = Wording(f"{self._counted} items in {short_repr(budget)} pulls", self.rules)
        return Distribution(law, rules, "items", _recipe=self._as_recipe().then("items", budget))

    @job
    def process(self) -> Process:
        """The banner from now on, as a rule to build on: a step is one pull.

        A move's amount is the wanted items that its pull brings, with any that a spark buys. So
        ``step(state)`` lists triples of the next state, its chance and those items.

        Returns
        -------
        Process

        Notes
        -----
        A state is a named tuple. Its `since`, `misses` and `guaranteed` are as in `given`, and the
        counts stop where more would change nothing. `to_spark` and `to_ceiling` are the pulls left
        until those, and `in_schedule` is the pulls made in this cycle; each is None where it does
        not apply.

        Examples
        --------
        >>> pull = Banner("10%", hard=3, featured="1/2", guarantee=True).process()
        >>> for move in pull.step(pull.start):
        ...     print(*move)
        (since=1, misses=0, guaranteed=False) 9/10 0
        (since=0, misses=1, guaranteed=True) 1/20 0
        (since=0, misses=0, guaranteed=False) 1/20 1
        >>> pull.total(steps=6).sf(0)
        Exact(1, 1)
        """
        step = BannerStep(self._position(), self.rules)
        return Process(step.start, step)

    def given(
        self,
        since: CountLike = 0,
        guaranteed: bool = False,
        misses: CountLike | None = None,
        pulled: CountLike = 0,
    ) -> Banner:
        """The Banner from now on. The arguments state the whole present position.

        Parameters
        ----------
        since : int
            The pulls since the last top item.
        guaranteed : bool
            Whether the next top item is featured. For a preset, see its `source`.
        misses : int, optional
            The top items in a row that were not featured, or a preset's own counter. The default
            is that of a new player.
        pulled : int
            The total pulls so far, for `spark`, `ceiling` and `schedule`. A ceiling still ahead is
            taken to be still in force.

        Returns
        -------
        Banner

        Examples
        --------
        >>> Banner.preset("genshin character").given(since=80, guaranteed=True).pulls().support()
        (1, 10)
        """
        count = self._read_misses(misses)
        longest = self._longest_wait()
        most_since = None if longest is None else longest - 1
        later = copy.copy(self)
        vars(later).update(
            _since=read_count(since, "since", 0, most_since),
            _guaranteed=read_flag(guaranteed, "guaranteed"),
            _misses=count,
            _pulled=read_count(pulled, "pulled"),
        )
        return later

    def _read_misses(self, misses: CountLike | None) -> int | None:
        """None stands for the counter of a new player."""
        if misses is None:
            return None
        rule = self._featured_rule()
        most = rule.size - 1 if rule.last_chance == 1 else None
        count = read_count(misses, "misses", 0, most)
        if count == self._counter_start():
            return None
        return count


def _listed(chances: Chances) -> tuple[Exact, ...]:
    return chances if isinstance(chances, tuple) else (chances,)


def _read_chances(value: object, name: str, entry: str, first: int) -> Chances:
    if not is_list(value):
        return read_probability(value, name)
    entries = read_list(value, name)
    if not entries:
        raise InputError(f"the list for {name} must not be empty")
    return tuple(read_probability(p, entry.format(n)) for n, p in enumerate(entries, first))
