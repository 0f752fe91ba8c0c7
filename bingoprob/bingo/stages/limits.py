"""Stages against their limits of calls. Each chance is a sum of powers, by the number of cards."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise

from bingoprob.bingo.stages.endings import Endings
from bingoprob.bingo.stages.terms import WHAT
from bingoprob.collecting.odds import EqualOdds
from bingoprob.kernels.power_sums import PowerSum
from bingoprob.runtime.budget import afford, charge
from bingoprob.runtime.costs import as_float, product_cost

_SUBSET_COST = 20  # the least that the chance for one set of stages takes
_COUNTS_COST = 3  # of one list of counts of new balls, apart from its weight


def all_in_time(
    limits: Mapping[int, int], outlasting: Callable[[Mapping[int, int]], PowerSum]
) -> PowerSum:
    """Inclusion and exclusion over the sets of stages that outlast their limits."""
    afford(as_float(2 ** len(limits)) * _SUBSET_COST, WHAT)
    parts = []
    for size in range(len(limits), -1, -1):  # the largest first, since it may be refused
        for late in combinations(limits.items(), size):
            charge(_SUBSET_COST, WHAT)
            parts.append((outlasting(dict(late)), (-1) ** size))
    return PowerSum.combined(parts)


def outlasting_with_repeats(law: Endings, limits: Sequence[int], cage: int) -> PowerSum:
    """The cards share the repeats, so first fix the number of new balls by each rising limit."""
    runs: dict[tuple[int, ...], int] = {(0,): 1}  # by the new balls at each limit so far
    for earlier, later in pairwise([0, *limits]):
        each = _COUNTS_COST + product_cost(*(n * cage.bit_length() for n in (earlier, later)))
        more = {}
        for seen in {counts[-1] for counts in runs}:
            more[seen] = EqualOdds(cage, law.balls - seen).weights_by_new(later - earlier)
        charge(sum(len(more[counts[-1]]) for counts in runs) * each, WHAT)
        runs = {
            (*counts, seen): weight * ways
            for counts, weight in runs.items()
            for seen, ways in enumerate(more[counts[-1]], counts[-1])
        }
    weights: dict[int, int] = defaultdict(int)
    for counts, weight in runs.items():
        weights[law.at(counts[1:])] += weight
    return PowerSum.of(weights, law.scale, sum(runs.values()))
