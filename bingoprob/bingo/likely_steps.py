"""The winners of a large hall, to proven digits, from only the steps that it is likely to take.

The hall ends on one step. If that starts from a state that was left out, the hall has reached that
state; and each of those is reached with a chance under 2^-bits. So the steps that are left out hold
a chance of at most states × 2^-bits in all, and no chance is off by more. Nor is the mean number of
balls called, which is the sum over the states of the chance of reaching each.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

from bingoprob.bingo import hall
from bingoprob.bingo.counting.columns import Columns
from bingoprob.bingo.hall import Counted, Cutoff
from bingoprob.bingo.patterns.goals import Goal
from bingoprob.kernels.binomial_sums import BinomialMixture
from bingoprob.kernels.binomials import choose
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.numbers.bounds import Number, up_to
from bingoprob.numbers.exact import Exact
from bingoprob.runtime.budget import own_budget
from bingoprob.runtime.caching import Cache, Caching, cached, lazy
from bingoprob.runtime.options import precision
from bingoprob.stored import Stored

# The precisions that are served: to 10 digits, and to 28. The steps grow slowly with the bits, so
# two sizes cost less than one for each precision. Past the last, too few are left out to matter.
PRECISIONS = (60, 120)

_KEPT_TERMS = 700_000  # of likely steps, at about 500 bytes each with their bounds

LARGE: Cache[object] = Cache(1)  # a whole hall's sums may fill the memory, so only one is kept


@dataclass(frozen=True)
class HallGame(Stored):
    """One win in a hall. With `chances`, an end on new ball i + 1 counts with chances[i]."""

    goal: Goal
    columns: Columns
    swaps: bool
    chances: tuple[Exact, ...] | None

    def winners(self, cutoff: Cutoff | None) -> Counted:
        if self.chances is None:
            return hall.winners(self.goal, self.columns, self.swaps, cutoff)
        return hall.in_time(self.goal, self.columns, self.swaps, self.chances, cutoff)


@cached(LARGE)
def every_step(game: HallGame) -> Counted:
    return game.winners(None)


@cached(_KEPT_TERMS, size=lambda counted: len(counted[0].terms))
def _likely_steps(game: HallGame, cutoff: Cutoff) -> Counted:
    return game.winners(cutoff)


@cached(1)
def _likely_states(game: HallGame, cutoff: Cutoff) -> PowerSum:
    return hall.survival(game.goal, game.columns, game.swaps, cutoff).moment(1)


@dataclass(frozen=True)
class LikelySteps(Stored, Caching):
    """The `Trials` of a hall of `cards` or more. A fraction, or many digits, takes every step.

    It `holds` on to its steps, unless it is one of many that would fill the memory together.
    """

    game: HallGame
    cards: int
    holds: bool = field(default=True, compare=False)

    @property
    def is_binomial(self) -> bool:
        return False

    @lazy
    def varies(self) -> bool:
        """Whether some cards may win while others wait."""
        _, varies = self._steps(self._cutoff(PRECISIONS[0]))
        if not varies:
            _, varies = every_step(self.game)
        return varies

    @property
    def whole(self) -> BinomialMixture:
        mixture, _ = self._steps(None)
        return mixture

    def _cutoff(self, bits: int) -> Cutoff:
        return Cutoff(self.cards, bits + self.game.columns.states.bit_length())

    def _steps(self, cutoff: Cutoff | None) -> Counted:
        held = self._cache("steps", len(PRECISIONS) + 1)
        counted: Counted | None = held.get(cutoff)
        if counted is not None:
            return counted
        # Building a hall is a job of its own where it is done at once, and so it is here.
        with own_budget(self.game):
            if cutoff is None:
                counted = every_step(self.game)
            else:
                counted = _likely_steps(self.game, cutoff)
        if self.holds:
            held.put(cutoff, counted)
        return counted

    def _present_cutoff(self) -> Cutoff | None:
        bits = precision()
        if bits is None or bits > PRECISIONS[-1]:
            return None
        return self._cutoff(min(each for each in PRECISIONS if each >= bits))

    def _left_out(self, cutoff: Cutoff) -> Number:
        """The sum of the chances of reaching the states that are left out."""
        return up_to(Exact(self.game.columns.states, 2**cutoff.bits))

    def _enclosed(self, mean: Callable[[BinomialMixture], Number], greatest: int) -> Number:
        """The mean of a quantity that is from 0 to `greatest`."""
        cutoff = self._present_cutoff()
        mixture, _ = self._steps(cutoff)
        if cutoff is None:
            return mean(mixture)
        rest = self._left_out(cutoff) * greatest
        return mean(mixture) + rest - rest  # it may be off either way

    def mean_balls(self, m: int) -> Number | None:
        """The mean number of new balls that the game takes, if this precision is served."""
        cutoff = self._present_cutoff()
        if cutoff is None:
            return None
        return _likely_states(self.game, cutoff).at(m) + self._left_out(cutoff)

    def pmf(self, k: int, m: int) -> Number:
        return self._enclosed(lambda mixture: mixture.pmf(k, m), 1)

    def none_among(self, given: int, m: int) -> Number:
        return self._enclosed(lambda mixture: mixture.none_among(given, m), 1)

    def binomial_moment(self, j: int, m: int) -> Number:
        return self._enclosed(lambda mixture: mixture.binomial_moment(j, m), choose(m, j))
