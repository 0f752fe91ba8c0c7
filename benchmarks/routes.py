"""Each special route against the general one that would answer without it."""

from typing import NamedTuple

from games import pig
from prizes import late_line, single_shapes
from radiance import as_process

import bingoprob as bp
from bingoprob.runtime.routes import forcing

BANNER = bp.Banner("0.6%", soft=74, step="6%", hard=90, featured="1/2", guarantee=True)
PRIZES = bp.distribution({0: 90, 2: 9, 10**4: 1})
COIN = bp.Process(0, lambda run: {min(run + 1, 12): "1/2", 0: "1/2"})
NAMES = {
    "BANNER": BANNER,
    "PRIZES": PRIZES,
    "COIN": COIN,
    "as_process": as_process,
    "pig": pig,
    "late_line": late_line,
    "single_shapes": single_shapes,
}


class Pair(NamedTuple):
    special: str
    general: str
    case: str  # an expression, so that the table can show it

    def run(self, routes):
        with forcing(*routes.split()):
            return eval(self.case, vars(bp) | NAMES)


PAIRS = [
    Pair("one_shape", "difference_table", 'Game(20, 20).calls("blackout").mean()'),
    Pair("truth_tables", "sweep", 'BINGO75.away("2 lines", 30).mean()'),
    Pair("trial_sweep", "truth_tables", 'Game(6, 6).away("13 lines", 30).mean()'),
    Pair("symmetry", "every_marking", 'Game(5, 5).away("3 lines", 15).mean()'),
    Pair("column_swaps", "every_state", 'BINGO80.winners("line", 100).mean(9)'),
    Pair("likely_steps", "every_step", 'BINGO75.winners("six pack", 900).mean(6)'),
    Pair("pity_chain", "pity_markings", 'Game(5, 5, 75, pity=Pity(5)).calls("blackout").mean()'),
    Pair("single_draws", "any_draws", "Collection(100, pity=Pity(10)).draws().mean()"),
    Pair(
        "without_pity",
        "pity_walk",
        "Collection(weights=[1, 2, 3] * 9, pity=Pity(5)).draws().mean(9)",
    ),
    Pair("geometric_waits", "whole_series", "Collection(10_000).draws().mean(9)"),
    Pair("bonferroni", "whole_series", "Collection(10_000).draws().median()"),
    Pair("occupancy_table", "occupancy_waits", "str(table(Collection(300).distinct(300)))"),
    Pair("rounded_walk", "occupancy_table", "Collection(1500).distinct(1500).median()"),
    Pair("poisson_times", "whole_series", "Collection(200, copies=2).draws().mean(9)"),
    Pair("poisson_counts", "whole_series", "Collection(200, copies=2).draws().cdf(1500, 9)"),
    Pair("first_terms", "poisson_counts", "Collection(200, copies=2).draws().sf(30_000, 9)"),
    Pair("subset_sums", "every_count", "Collection(weights=range(1, 61)).draws(59).cdf(100)"),
    Pair(
        "stepped_series",
        "each_value",
        "Collection(weights=[20, 10, 4, 1] * 50).draws().sum_of(2).median()",
    ),
    Pair("table squaring", "table stepping", "COIN.steps(lambda run: run == 12).cdf(50_000, 9)"),
    Pair("proposed", "exact_only", "pig(100)"),
    Pair("graph", "sign", "str(table(as_process(5)))"),
    Pair("renewal", "chain", "BANNER.pulls(3).cdf(300)"),
    Pair("top_items", "chain", 'Banner.preset("genshin character").pulls(3).cdf(300)'),
    Pair("binomial", "renewal", 'Banner("1%").items(2000).median()'),
    Pair("exact_series", "convolution", "BANNER.pulls(7).cdf(600)"),
    Pair(
        "rounded_series",
        "exact_series",
        'Banner("1%", hard=90, featured="1/9").pulls().sf(5000, 9)',
    ),
    Pair("closed_form", "table", "Collection(6).draws().sum_of(2).cdf(3000)"),
    Pair("union_bound", "summed", "Collection(682, pack=5).draws().max_of(4).mean(9)"),
    Pair("monomials", "exact_powers", 'BINGO80.near_misses("line", 1000).median()'),
    Pair(
        "rounded_powers",
        "monomials",
        'BINGO90.stages(["row", "2 rows", "3 rows"], 120).prizes_won(6).mean(9)',
    ),
    Pair(
        "ranked_unions",
        "ranked_profiles",
        'Game(5, 5, 75).stages(["line", "5 lines"]).gap(0, 1).mean()',
    ),
    Pair("prize_unions", "prize_profiles", "single_shapes(20)"),
    Pair("late_offers", "whole_tree", "late_line().payout().mean()"),
    Pair("packed", "termwise", "BANNER.pulls(20).cdf(2000, 9)"),
    Pair("transform", "packed", "BANNER.pulls(200).cdf(19_000, 9)"),
    Pair("termwise", "packed", "PRIZES.sum_of(10).median()"),
]
