"""The try on which the first success comes, where each try has its own chance."""

from collections.abc import Iterable

from bingoprob.distributions.distribution import Distribution
from bingoprob.distributions.listed_chances import FirstSuccess
from bingoprob.distributions.wording import in_runs
from bingoprob.errors import InputError
from bingoprob.numbers.exact import ONE, Exact
from bingoprob.reading.arguments import NumberLike, is_list, read_list, read_probability
from bingoprob.recipes.recipe import call
from bingoprob.runtime.budget import job

_LONGEST_LISTED = 300  # bits, of all the denominators in rules that state the chances


@job
def first_success(chances: NumberLike | Iterable[NumberLike]) -> Distribution:
    """The Distribution of the try on which the first success comes.

    Parameters
    ----------
    chances : list of numbers
        The probability of a success on the first try, on the second if that is reached, and so on.
        The last one repeats. One number is the probability of every try.

    Returns
    -------
    Distribution
        Its `hazard` gives those probabilities back.

    Examples
    --------
    A jackpot needs a full house among 50 tickets within 55 calls, and one call more each week.

    >>> from bingoprob import BINGO90
    >>> by_week = BINGO90.calls("full house", 50).cdf(list(range(55, 91)))
    >>> first_success(by_week).median()
    11
    """
    if isinstance(chances, set | frozenset):
        raise InputError("chances must be a list, since the tries are made in its order")
    entries = read_list(chances, "chances") if is_list(chances) else [chances]
    read = [read_probability(entry, "each of the chances") for entry in entries]
    if not read:
        raise InputError("chances must hold at least one probability")
    if ONE in read:
        del read[read.index(ONE) + 1 :]  # no later try is reached
    if read[-1] == 0:
        raise InputError(
            "these chances may never reach a success: the last one repeats, so it must be above 0"
        )
    law = FirstSuccess(tuple(read))
    return Distribution(law, _rules(read), "tries", _recipe=call("first_success", read))


def _rules(chances: list[Exact]) -> str:
    which = f"{len(chances):,} given chances"
    if sum(chance.denominator.bit_length() for chance in set(chances)) <= _LONGEST_LISTED:
        which = f"the chances {in_runs(chances, 'tries')}"
    if chances[-1] < 1:
        which += ", of which the last repeats"
    return f"tries until the first success, with {which}"
