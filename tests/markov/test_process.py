"""Process against brute force and against the models that are built in; and bad rules."""

import pickle
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, count

import pytest
import sympy
from checks import assert_digits, assert_law, assert_pgf, assert_wait
from hypothesis import given
from hypothesis import strategies as st
from models import albums, chains, collection_of, fewer
from oracles import enumeration
from sympy.abc import p, q, z

import bingoprob as bp
from bingoprob import Exact, Process
from bingoprob.runtime.routes import forcing


@given(
    chains(),
    st.integers(0, 6),
    st.sampled_from(["stepping", "squaring"]),
)
def test_against_brute_force(chain, made, route):
    rule, stops = chain
    process, until = Process(0, lambda state: rule[state]), lambda state: state in stops
    mean, ends = enumeration.chain_ends(rule, stops)
    with forcing(route):
        steps = pickle.loads(pickle.dumps(process.steps(until)))
        assert_wait(
            steps, enumeration.stopping_time({0: 1}, enumeration.rule_moves(rule), until, 8)
        )
        assert_digits(steps.mean, mean)
        assert process.mean_formula(until) == mean
        assert_law(process.outcome(until, lambda state: -state), {-s: c for s, c in ends.items()})
        for stopping in ((), stops):
            later = process.after(made, lambda state: state // 2, until if stopping else None)
            moves = enumeration.rule_moves(rule, stopping)
            assert_law(later, enumeration.after_steps({0: 1}, moves, made, lambda s: s // 2))


@fewer
@given(chains())
def test_infinite_tails_are_exact(chain):
    rule, stops = chain
    steps = Process(0, rule.__getitem__).steps(stops.__contains__)
    assert_pgf(steps, steps.pgf(z), z)
    slope = sympy.diff(steps.pgf(z), z).subs(z, 1)
    assert slope == sympy.sympify(steps.mean())
    least = steps.min_of(2)
    assert (
        abs(least.mean() - sum(steps.sf(n) ** 2 for n in range(steps.quantile("0.999999")))) < 1e-6
    )
    with forcing("closed_form"):
        again = Process(0, rule.__getitem__).steps(stops.__contains__)
        found = [again.pmf(n) for n in range(9)]
    assert found == [steps.pmf(n) for n in range(9)]


@fewer
@given(albums())
def test_a_collection_is_a_process(album):
    size = len(album.weights)
    packs = list(combinations(range(size), album.pack))
    whole = sum(album.weights[pack[0]] for pack in packs)

    def draw(state):
        yield album.after(state, (), size), album.blank
        for pack in packs:
            chance = Fraction(album.weights[pack[0]], whole) * (1 - album.blank)
            yield album.after(state, pack, size), chance

    process, model = Process(album.start(size), draw), collection_of(album)
    steps, draws = process.steps(lambda state: album.held(state) == size), model.draws()
    assert (steps.support(), steps.moment(3), steps.cdf(9)) == (
        draws.support(),
        draws.moment(3),
        draws.cdf(9),
    )
    assert process.after(4, album.held).variance() == model.distinct(4).variance()


RATES = [min(Exact("0.6%") + max(pull - 73, 0) * Exact("6%"), 1) for pull in range(1, 91)]


def radiance(state):
    since, owed, counter, held = state
    rate = RATES[since]
    yield (since + 1, owed, counter, held), 1 - rate
    if owed or counter == 3:
        yield (0, False, counter if owed else 1, held + 1), rate
    else:
        yield (0, False, max(counter - 1, 0), held + 1), rate / 2
        yield (0, True, counter + 1, held), rate / 2


@pytest.mark.slow
def test_capturing_radiance():
    written = Process((0, False, 1, 0), radiance).steps(lambda state: state[3] == 7)
    preset = bp.Banner.preset("genshin character").pulls(7)
    assert (written.mean(), written.cdf(200)) == (preset.mean(), preset.cdf(200))
    for pulls in (written, preset):
        assert (pulls.quantile("99%"), pulls.median(), pulls.support()) == (856, 640, (7, 1080))


@pytest.mark.parametrize(
    ("since", "owed", "counter"), [(80, True, 3), (5, False, 0), (0, False, 3), (70, True, 1)]
)
def test_radiance_from_any_position(since, owed, counter):
    process = Process((since, owed, counter, 0), radiance)
    banner = bp.Banner.preset("genshin character").given(since, owed, misses=counter)
    assert process.steps(lambda state: state[3] == 3).variance() == banner.pulls(3).variance()
    held = process.after(24, lambda state: state[3])
    assert_law(banner.items(24), {n: held.pmf(n) for n in range(25)})


def test_a_cycle():
    def pull(since):
        return [(since + 1, 1 - RATES[since]), (0, RATES[since] / 2), ("won", RATES[since] / 2)]

    pulls = Process(0, pull).steps(lambda state: state == "won")
    same = bp.Banner("0.6%", soft=74, step="6%", hard=90, featured="1/2").pulls()
    assert pulls.mean(digits=9) == Decimal("124.594664")
    assert (pulls.variance(), pulls.mode(), pulls.sf(3000, 9)) == (
        same.variance(),
        same.mode(),
        same.sf(3000, 9),
    )


def test_crafting():
    def draw(state):
        commons, rares, dust = state
        yield (commons - 1, rares, dust), Exact(4, 5) * commons / 12
        yield (commons, rares, dust + 5), Exact(4, 5) * (12 - commons) / 12
        yield (commons, rares - 1, dust), Exact(1, 5) * rares / 6
        yield (commons, rares, dust + 20), Exact(1, 5) * (6 - rares) / 6

    draws = Process((12, 6, 0), draw).steps(lambda s: s[2] >= 40 * s[0] + 100 * s[1])
    assert (draws.mean(digits=8), draws.support()[1]) == (Decimal("41.339946"), 209)


def test_a_walk_against_its_drift():
    # The mean is near 2^300, far past the first precision that is tried.
    walk = Process(0, lambda n: [(n + 1, "1/3"), (max(n - 1, 0), "2/3")]).steps(lambda n: n == 300)
    assert_digits(walk.mean, 3 * (2**301 - 302))


def test_periods_and_far_tails():
    ruin = Process(0, lambda n: {n - 1: 0.5, n + 1: 0.5}).steps(lambda n: abs(n) == 2)
    assert (ruin.pmf(301, digits=3), ruin.sf(2000)) == (0, Fraction(1, 2**1000))
    rare = Process(0, lambda _: {0: 1 - Exact("1e-9"), 1: "1e-9"}).steps(bool)
    assert rare.median() == bp.Banner("1e-9").pulls().median()
    assert Process(0, lambda n: {n + 1: 1}).after(10**9, until=lambda n: n == 5).support() == (5, 5)


def test_many_steps_of_a_small_chain():
    run = Process(0, lambda n: {n + 1: 0.5, 0: 0.5}).steps(lambda n: n == 20)
    assert abs(run.median() / run.mean() - 0.693147) < 1e-4  # it is nearly exponential
    flip = Process(0, lambda n: [(1 - n, "1/3" if n else "1/6"), (n, "2/3" if n else "5/6")])
    assert flip.after(10**18).mean(digits=9) == Decimal("0.333333333")
    assert Process(0, lambda n: {(n + 1) % 7: 1}).after(10**18).support() == (1, 1)


def test_mean_formula():
    def pull(since):
        return {"won": p, since + 1: 1 - p} if since < 89 else {"won": 1}

    assert Process(0, pull).mean_formula(lambda s: s == "won") == bp.formulas.banner_mean(p, 90)
    both = Process(0, lambda n: {n + 1: (p, 0.5 * q)[n], n: 1 - (p, q / 2)[n]})
    assert sympy.cancel(both.mean_formula(lambda n: n == 2) - 1 / p - 2 / q) == 0
    chance = p * sympy.exp(-p)
    once = Process(0, lambda _: {1: chance, 0: 1 - chance})
    assert sympy.simplify(once.mean_formula(bool) - 1 / chance) == 0


BAD = {
    "from the state 1 the chances total 3/4, not 1": lambda n: {n + 1: 1 if n < 1 else "75%"},
    "from the state 0 to 1, the chance 0.3333333333333333 is a float": lambda n: {1: 1 / 3},
    "from the state 0 to 2, the chance -1/2 is negative": lambda n: {1: 1.5, 2: -0.5},
    "step(0) gives the state [1], which is not hashable": lambda n: [([1], 1)],
    "step(0) must map next states": lambda n: None,
    "for symbols use mean_formula": lambda n: {1: p, 9: 1 - p},
    "with chance 1/4 the process reaches a state, such as -1": lambda n: (
        {0: "1/3", -1: "1/6", 9: "1/2"} if n == 0 else {n: 1}
    ),
}


@pytest.mark.parametrize("cause", BAD)
@pytest.mark.parametrize("question", ["steps", "outcome"])
def test_a_bad_rule_shows_its_state(cause, question):
    with pytest.raises(bp.InputError) as caught:
        getattr(Process(0, BAD[cause]), question)(lambda n: n == 9)
    assert cause in str(caught.value)


@dataclass(frozen=True)
class Box:
    inside: int


def test_other_bad_input():
    with pytest.raises(bp.TooLarge, match="may never end"):
        Process(0, lambda _: ((n, 0) for n in count())).after(1)
    with pytest.raises(bp.InputError, match=r"start is the state \[\]"):
        Process([], dict)
    with pytest.raises(bp.InputError, match=r"at the state \(1, 2\).*value="):
        Process(0, lambda _: {(1, 2): 1}).after(1)
    with pytest.raises(bp.InputError, match="until must be a function"):
        Process(0, dict).steps(6)


@pytest.mark.parametrize("error", [TypeError("mine"), bp.InputError("mine"), bp.TooLarge("mine")])
def test_an_error_in_a_rule_passes_through(error):
    def fail(_):
        raise error

    def onward(n):
        yield n + 1, 1

    for ask in (
        lambda: Process(0, lambda n: map(fail, [n])).steps(bool),
        lambda: Process(0, onward).steps(fail),
        lambda: Process(0, onward).after(1, fail),
    ):
        with pytest.raises(type(error)) as caught:
            ask()
        assert caught.value is error


@pytest.mark.parametrize(
    ("start", "grow", "sample"),
    [
        pytest.param(0, lambda n: n + 1, "1000000", marks=pytest.mark.slow),
        ("x", lambda s: s + s, "'xxx"),
        (2, lambda n: n * n, "a number"),
        (Box(2), lambda box: Box(box.inside**2), "a number"),
    ],
)
def test_endless_states(start, grow, sample):
    with pytest.raises(bp.TooLarge, match=f"so far is {sample}"):
        Process(start, lambda state: {grow(state): 1}).steps(lambda _: False)


def test_a_cycle_that_comes_again_and_again():
    """In each round a player at seat 0 or 1 wins, loses or passes to the other seat."""
    rounds, chances = 40, [("1/2", "1/6", "1/3"), ("1/5", "1/5", "3/5")]

    def step(state):
        won, seat = state
        return zip([(won + 1, 0), (won, None), (won, 1 - seat)], chances[seat])

    def over(state):
        return state[0] == rounds or state[1] is None

    each = (Exact(1, 2) + Exact(1, 3) / 5) / (1 - Exact(1, 3) * Exact(3, 5))
    game = Process((0, 0), step)
    assert game.chance(lambda state: state[0] == rounds, over) == each**rounds
    wins = game.outcome(over, lambda state: state[0])
    assert all(wins.sf(count) == each ** (count + 1) for count in range(rounds))
