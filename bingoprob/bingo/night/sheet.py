"""A night's sheet: its figures, laid out as cells of text."""

from collections.abc import Callable, Sequence
from functools import partial

from bingoprob.bingo.night.costs import Costs
from bingoprob.bingo.night.plan import NightPlan
from bingoprob.bingo.night.programme import Games, Stage, Tier
from bingoprob.bingo.prizes.prize import Prize
from bingoprob.distributions.search import quantile
from bingoprob.errors import TooLarge
from bingoprob.numbers.bounds import Number
from bingoprob.numbers.exact import ONE, ZERO, Exact
from bingoprob.runtime.budget import job, own_budget
from bingoprob.tables.cells import BLANK, Cell, Rounding

_OF_PRIZE = ["game", "win", "limit", "amount", "chance paid", "mean cost"]
_OF_STAGE = ["mean call", "mean winners", "chance split"]
HEADERS = [*_OF_PRIZE, *_OF_STAGE]

_POINTS = (95, 99)


@job
def rows(games: Games, plan: NightPlan, rounding: Rounding) -> list[list[Cell]]:
    """A row for each prize, as they are listed, and then the total."""
    figures: dict[tuple[str, int], list[Cell]] = {}
    for stages in plan.by_win():
        with own_budget(stages[0].goal):
            of_stage = _of_stage(stages[0], plan, rounding)
            for stage in stages:
                for place, tier in zip(stage.places, stage.tiers):
                    of_prize = _of_prize(stage, tier, plan, rounding)
                    figures[stage.game, place] = [*of_prize, *of_stage]
    amount = _amount_cell([prize.amount for _, prizes in games for prize in prizes], rounding)
    listed = []
    for name, prizes in games:
        for place, prize in enumerate(prizes):
            limit = BLANK if prize.within is None else Cell.count(prize.within)
            names = [Cell.label(name), Cell.label(_label(prize)), limit, amount(prize.amount)]
            listed.append(names + figures[name, place])
    last = dict.fromkeys(HEADERS, BLANK)
    last.update({"game": Cell.label("total"), "mean cost": rounding.number(plan.mean_cost)})
    return [*listed, list(last.values())]


def _label(prize: Prize) -> str:
    if prize.name:
        return f"{prize.name}: {prize.win}"
    return str(prize.win)


def _amount_cell(amounts: Sequence[Exact], rounding: Rounding) -> Callable[[Exact], Cell]:
    """Amounts take the places of the other money, unless that would round one of them."""
    places = rounding.places
    if places is None or any((amount * 10**places).denominator > 1 for amount in amounts):
        return Cell.count
    return lambda amount: rounding.number(lambda: amount)


def _of_prize(stage: Stage, tier: Tier, plan: NightPlan, rounding: Rounding) -> list[Cell]:
    paid = partial(plan.average, stage, lambda costs: costs.chance(tier.window))
    known = plan.costs(stage, plan.sizes[0]).certainty(tier.window)
    mean = partial(plan.average, stage, lambda costs: costs.mean(tier))
    return [rounding.chance(paid, lambda: known), rounding.number(mean)]


def _of_stage(stage: Stage, plan: NightPlan, rounding: Rounding) -> list[Cell]:
    def average(figure: Callable[[Costs], Number]) -> Callable[[], Number]:
        return partial(plan.average, stage, figure)

    def split_certainty() -> Exact | None:
        shapes = [plan.costs(stage, cards).winners().shape for cards in plan.sizes]
        if all(shape.start > 1 for shape in shapes):
            return ONE
        if all(shape.end == 1 for shape in shapes):
            return ZERO
        return None

    return [
        rounding.number(average(Costs.mean_call)),
        rounding.number(average(lambda costs: costs.winners().moment(1))),
        rounding.chance(average(lambda costs: costs.winners().sf(1)), split_certainty),
    ]


@job
def summary(plan: NightPlan, rounding: Rounding) -> list[str]:
    """The lines under the sheet."""
    mean = rounding.number(plan.mean_cost)
    price = rounding.number(plan.break_even)
    return [
        f"The mean cost is {mean.text}, so a price of {price.text} for each card breaks even.",
        _points(plan, rounding),
    ]


def _points(plan: NightPlan, rounding: Rounding) -> str:
    names = " and ".join(f"{percent}%" for percent in _POINTS)
    try:
        if tied := plan.tied_stages():
            return (
                f"The {names} points of the cost are not given, since game {tied[0].game} has "
                "several stages of uncertain cost."
            )
        law = plan.cost()
        points = [quantile(law, Exact(percent, 100)) * plan.unit for percent in _POINTS]
    except TooLarge:
        return f"The {names} points of the cost are past the limits of work."
    cell = _amount_cell(points, rounding)
    return f"The {names} points of the cost are {' and '.join(cell(n).text for n in points)}."
