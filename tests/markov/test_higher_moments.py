"""The tosses to a first head have the moments 2, 6, 26, 150 and 1,082, by every route.

They are twice the ordered Bell numbers. The lower orders would hide a wrong binomial coefficient.
"""

import pytest
from sympy.abc import z

import bingoprob as bp
from bingoprob import Banner, Choices, Collection, Process

MOMENTS = {1: 2, 2: 6, 3: 26, 4: 150, 5: 1082}


def is_head(side):
    return side == "head"


def steps(step):
    return Process("tail", step).steps(is_head)


def toss(_):
    return {"head": "1/2", "tail": "1/2"}


def toss_in_two_states(side):
    return {"head": "1/2", "other" if side == "tail" else "tail": "1/2"}


def toss_for_a_price(side):
    if side == "tail":
        return [("tossed", 1, 1)]
    return [("head", "1/2", 0), ("tail", "1/2", 0)]


def best_play():
    return Choices("tail", lambda side: {"toss": toss(side)}).cheapest(is_head).process()


def after_a_first_toss():
    return bp.distribution({0: 1, 1: 1}).mix(
        lambda tail: steps(toss).plus(1) if tail else bp.distribution({1: 1})
    )


WAITS = {
    "steps": lambda: steps(toss),
    "a component": lambda: steps(toss_in_two_states),
    "a total": lambda: Process("tail", toss_for_a_price).total(is_head),
    "best play": lambda: best_play().total(is_head),
    "a banner": lambda: Banner("1/2").pulls(),
    "a collection": lambda: Collection(2).draws().plus(-1),
    "a mixture": after_a_first_toss,
    "a condition": lambda: steps(toss).given(at_least=3).plus(-2),
    "a minimum": lambda: Banner("1/4").pulls().min_with(Banner("1/3").pulls()),
}


@pytest.mark.parametrize("digits", [None, 12])
@pytest.mark.parametrize("name", WAITS)
def test_each_model_of_the_wait(name, digits):
    wait = WAITS[name]()
    assert {k: wait.moment(k, digits) for k in MOMENTS} == MOMENTS


@pytest.mark.parametrize("form", ["tail", "generating"])
def test_each_closed_form(form):
    closed = getattr(steps(toss)._law, form)
    assert {k: closed.moment(k) for k in MOMENTS} == MOMENTS


def test_the_generating_function():
    series = steps(toss).pgf(z)
    for _ in range(4):
        series = z * series.diff(z)
    assert series.subs(z, 1) == 150


def test_a_sum_by_its_cumulants():
    assert steps(toss).sum_of(2).moment(4) == 2 * 150 + 2 * 4 * 26 * 2 + 6 * 6 * 6
