"""The choice among routes to one result. Each route has a name, so that a test can take it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from bingoprob.runtime.options import Forced, RouteLog, changed, settings

# The routes among which each file chooses.
ROUTES = {
    "kernels/binomial_sums": "exact_powers monomials",
    "kernels/convolution": "packed termwise transform",
    "distributions/plan": """
        closed_form cut_tails lazy_sum less_the_rest summed table union_bound written_out
    """,
    "markov/plan": "graph sign squaring stepping",
    "markov/policies": "exact_only proposed",
    "collecting/plan": """
        any_draws bonferroni by_new_balls closed_form each_value every_count first_sums first_terms
        geometric_waits occupancy_table occupancy_waits pity_on_demand pity_table pity_walk
        poisson_counts poisson_times rounded_walk single_draws stepped_series subset_sums summed
        whole_series without_pity
    """,
    "packs/plan": "alike_slots slot_terms",
    "packs/slots": "leading_tail whole_tail",
    "packs/crafting": "card_counts pack_chain",
    "gacha/plan": "binomial chain convolution exact_series renewal rounded_series summed top_items",
    "bingo/plan": """
        column_swaps every_marking every_state every_step likely_steps sweep symmetry trial_sweep
        truth_tables
    """,
    "bingo/seen_card": "difference_table one_shape pity_chain pity_markings",
    "bingo/prizes/decisions": "late_offers whole_tree",
    "bingo/prizes/plan": """
        prize_polynomials prize_profiles prize_subsets prize_sweep prize_terms prize_unions
    """,
    "bingo/stages/halls": "monomials rounded_powers",
    "bingo/stages/terms": "ranked_profiles ranked_unions",
}


def cheapest_route(**estimates: float | None) -> str:
    """The name of the route with the least work. None marks a route that does not apply."""
    open_routes = {name: work for name, work in estimates.items() if work is not None}
    return _forced_among(open_routes) or min(open_routes, key=open_routes.__getitem__)


def prefer(*names: str) -> str:
    """The first of these routes, where the plan knows the best without an estimate. All apply."""
    return _forced_among(names) or names[0]


def _forced_among(names: Collection[str]) -> str | None:
    forced = settings().forced
    if forced is not None:
        for name in forced.names:
            if name in names:
                forced.log.taken.add(name)
                return name
    return None


@contextmanager
def forcing(*names: str) -> Iterator[None]:
    """Take these routes wherever they apply, so that a test's small cases reach them.

    It is an error if one is never taken: in this block, or else in a `checking_routes` around it.
    """
    known = " ".join(ROUTES.values()).split()
    for name in names:
        if name not in known:
            raise ValueError(f"no route is named {name!r}")
    with checking_routes() as log, changed(forced=Forced(names, log)):
        log.asked.update(names)
        yield


@contextmanager
def checking_routes() -> Iterator[RouteLog]:
    """Fail at the end if a route was forced and no case took it. The outermost block checks."""
    log = settings().route_log
    if log is not None:
        yield log
        return
    log = RouteLog()
    with changed(route_log=log):
        yield log
    if missed := log.asked - log.taken:
        raise AssertionError(f"forced, but never taken: {', '.join(sorted(missed))}")
