"""Best play against every strategy of small games, against players, and on published games."""

import pickle
import random
from decimal import Decimal
from fractions import Fraction

import games
import pytest
from checks import assert_digits
from games import COSTS, SIGNED, choices_of, small_games
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from models import few
from oracles import players, strategies

import bingoprob as bp
from bingoprob import Choices, Exact
from bingoprob.runtime.routes import forcing

routes = st.sampled_from(["proposed", "exact_only"])


def reachable(game):
    return strategies.reach([[move for moves in own for move in moves] for own in game], 0)


def played(game, best, states):
    """The rule that a Strategy makes, where it has an action in these states."""
    chosen = {state: best.action(state) for state in states}
    return [[] if chosen.get(s) is None else game[s][chosen[s]] for s in range(len(game))]


def check_means(game, sign, route):
    choices, until = choices_of(game)
    ask = choices.richest if sign > 0 else choices.cheapest
    means, unbounded = strategies.best_means(game, sign), strategies.unbounded(game, sign)
    if 0 not in means or 0 in unbounded:
        cause = "have no bound" if 0 in means else "no play is sure"
        with forcing(route), pytest.raises(bp.InputError, match=cause):
            ask(until)
        return
    with forcing(route):
        best = pickle.loads(pickle.dumps(ask(until)))
    assert_digits(best.value, means[0])
    for state in reachable(game) & unbounded:
        with pytest.raises(bp.InputError, match="have no bound"):
            best.action(state)
    states, firsts = reachable(game) - unbounded, [[] for _ in game]
    for state in states:
        values = dict.fromkeys(range(len(game[state])))
        for action, moves in enumerate(game[state]):
            if all(to in means for to, _, _ in moves):
                values[action] = sum(p * (a + means[to]) for to, p, a in moves)
        assert best.values(state) == values
        assert (best.action(state) is None) == (state not in means or until(state))
        if best.action(state) is not None:
            firsts[state] = game[state][list(values.values()).index(means[state])]
    rule = played(game, best, states)
    attained = strategies.means(rule)
    assert all(attained[state] == means[state] for state in states if state in means)
    assert all(rule[state] == firsts[state] for state in strategies.sure_to_stop(firsts))


def check_chances(game, route):
    choices, until = choices_of(game)
    goal = len(game) - 1
    chances = strategies.best_chances(game, [goal])
    with forcing(route):
        best = choices.likeliest(goal.__eq__, until)
    assert_digits(best.value, chances[0])
    assert best.process().chance(goal.__eq__) == chances[0]
    states, firsts = reachable(game), [[] for _ in game]
    for state in states:
        values = [sum(p * chances[to] for to, p, _ in moves) for moves in game[state]]
        assert best.values(state) == dict(enumerate(values))
        if values:
            firsts[state] = game[state][values.index(chances[state])]
    rule = played(game, best, states)
    attained = strategies.payoffs(rule, {goal: 1})
    assert all(attained[state] == chances[state] for state in states)
    assert all(rule[state] == firsts[state] for state in strategies.sure_to_stop(firsts))


def check_budget(game, budget, unit):
    priced = [[[(to, p, a * unit) for to, p, a in moves] for moves in own] for own in game]
    choices, until = choices_of(priced)
    goal, limit = len(game) - 1, budget * unit
    by_left = strategies.best_chances_within(game, [goal], budget)
    best = choices.likeliest(goal.__eq__, until, budget=limit)
    assert best.value() == by_left[budget][0]
    assert best.process().chance(lambda at: at[0] == goal and at[1] <= limit) == best.value()
    for moves in game[0]:
        for state, _, spent in moves:
            if spent > budget or until(state):
                assert best.action(state, spent * unit) is None
            else:
                values = best.values(state, spent * unit)
                assert values[best.action(state, spent * unit)] == by_left[budget - spent][state]


MEANS = (small_games(COSTS) | small_games(SIGNED), st.sampled_from([-1, 1]), routes)
CHANCES = (small_games(SIGNED), routes)
BUDGETS = (small_games(COSTS, 3), st.integers(0, 4), st.sampled_from([1, Fraction(199, 100)]))

test_means = given(*MEANS)(check_means)
test_chances = given(*CHANCES)(check_chances)
test_budgets = given(*BUDGETS)(check_budget)


@pytest.mark.slow
@settings(max_examples=1500)
@given(st.tuples(*MEANS), st.tuples(*CHANCES), st.tuples(*BUDGETS))
def test_many_more_games(means, chances, budgets):
    check_means(*means)
    check_chances(*chances)
    check_budget(*budgets)


@few
@given(small_games(COSTS, most_states=7), st.integers(2, 8))
def test_against_players(game, budget):
    choices, until = choices_of(game)
    goal, rng = len(game) - 1, random.Random(2026)
    try:
        cheapest = choices.cheapest(until)
    except bp.InputError:
        assume(False)
    for best, is_over in (
        (cheapest, lambda state, _: until(state)),
        (choices.likeliest(goal.__eq__, until, budget=budget), lambda s, n: until(s) or n > budget),
    ):

        def moves(state, spent, best=best):
            return game[state][best.action(state, spent)]

        runs = [strategies.play(moves, 0, is_over, rng, 300) for _ in range(500)]
        if best is cheapest:
            cost = best.process().total(until)
            assert cost.mean() == best.value()
            assert players.agrees([n for _, n in runs], lambda n: float(cost.cdf(n, 6)))  # noqa: B023
        else:
            won = bp.distribution({0: 1 - best.value(), 1: best.value()})
            wins = [int(state == goal and spent <= budget) for state, spent in runs]
            assert players.agrees(wins, lambda n: float(won.cdf(n)))  # noqa: B023


def forged(level):
    return level == 9


def test_the_forge():
    forge = Choices(0, games.forge)
    cheapest = forge.cheapest(forged)
    assert [cheapest.action(level) for level in range(10)] == [*["try"] * 7, "guard", "guard", None]
    cost = cheapest.process().total(forged)
    assert cheapest.value(12) == cost.mean(12) == Decimal("6691.95570393")
    assert (cost.std(12), cost.cdf(3000, 10)) == (Decimal("6114.36456281"), Decimal("0.3275619612"))
    assert forge.likeliest(forged, budget="3000").value(10) == Decimal("0.3639387261")
    assert cost.rules == (
        "the total until the stop forged; best play for the least mean total until the stop "
        "forged; the options forge from the state 0"
    )


def test_pig():
    # From Storm's exact engine.
    best = Choices((0, 0), games.pig).cheapest(lambda state: sum(state) >= 50)
    assert float(best.value()) == 6.4325791034346285
    assert best.process().total(lambda state: sum(state) >= 50).mean() == best.value()
    lines = str(best).splitlines()
    assert lines[2:5] == ["(0, 0): roll", "(0, 2) to (0, 23): roll", "(0, 24) to (0, 29): hold"]


def test_a_budget_is_the_same_as_a_count_in_the_state():
    def counted(state):
        turns, *rest = state
        return {
            name: [((turns + amount, *to), chance) for to, chance, amount in moves]
            for name, moves in games.pig(rest).items()
        }

    within = Choices((0, 0), games.pig).likeliest(lambda state: sum(state) >= 20, budget=3)
    counting = Choices((0, 0, 0), counted).likeliest(
        lambda state: state[0] <= 3 and sum(state[1:]) >= 20, lambda state: state[0] > 3
    )
    assert within.value() == counting.value()


def test_bold_play_is_best_against_the_odds():
    def bet(purse):
        stakes = range(min(purse, 64 - purse) + 1)  # a stake of 0 ties with the best
        return {s: [(purse + s, "2/5"), (purse - s, "3/5")] for s in stakes}

    best = Choices(20, bet).likeliest((64).__eq__, (0).__eq__)
    p, q = Exact(2, 5), Exact(3, 5)
    assert best.value() == p * (p + q * p * p) == best.process().chance((64).__eq__)


@pytest.mark.parametrize("gap", [Fraction(1, 10**30), Fraction(1, 10**400)])
@pytest.mark.parametrize("size", [1, 10**500])
def test_actions_that_floats_cannot_tell_apart(gap, size):
    def options(n):
        onward = {"a": Fraction(1, 3), "b": Fraction(1, 3) + gap}
        return {name: [(n + 1, p, size), (0, 1 - p, size)] for name, p in onward.items()}

    best = Choices(0, options).cheapest((3).__eq__)
    assert [best.action(n) for n in range(3)] == ["b"] * 3


def table_game(table):
    return Choices("a", table.__getitem__)


def test_waiting_is_never_chosen_over_ending():
    game = table_game(
        {
            "a": {"on": [("b", 1, 0)], "quit": [("end", 1, 5)]},
            "b": {"wait": [("b", 1, 0)], "back": [("a", 1, 0)], "quit": [("end", 1, 5)]},
        }
    )
    ended = "end".__eq__
    for best in (
        game.cheapest(ended),
        game.richest(ended),
        game.likeliest(ended),
        game.likeliest("nowhere".__eq__, ended),
    ):
        assert (best.action("a"), best.action("b")) == ("on", "quit")
    broke = game.likeliest(ended, budget=4)
    assert (broke.value(), broke.action("b")) == (0, "quit")


def test_paying_to_roll_again():
    def options(face):
        return {"keep": [(0, 1, face)], "roll": [(n, "1/6", -1) for n in range(1, 7)]}

    best = Choices(1, options).richest((0).__eq__)
    assert (best.value(), best.action(2), best.action(3)) == (3, "roll", "keep")


def test_a_budget_bounds_states_that_have_no_bound():
    climb = Choices(0, lambda n: {"step": {n + 1: 0.5, n - 1: 0.5}, "leap": {n + 2: 0.25, n: 0.75}})
    assert climb.likeliest(lambda n: n >= 2, budget=2).value() == Exact(7, 16)


def test_a_long_slope_into_a_trap_is_seen_in_one_pass():
    def options(n):
        slide = {"slide": [(max(n - 1, 0), 0.5), (n + (n > 0), 0.5)]}
        return {**slide, "walk": {3000: 1}} if n == 2999 else slide

    with bp.options(effort="1/100"):
        best = Choices(2999, options).cheapest((3000).__eq__)
    assert (best.values(2999), best.action(5)) == ({"slide": None, "walk": 1}, None)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"a": {"go": {"b": 1}}, "b": {}}, "the state 'b' has no action"),
        ({"a": [("end", 1)]}, "options('a') must map each action to its moves"),
        ({"a": {"end": 1}}, "options('a')['end'] must map next states"),
        ({"a": {None: {"end": 1}}}, "names an action None"),
        ({"a": {"go": {"end": 0.9}}}, "action 'go' from the state 'a' the chances total 9/10"),
        ({"a": {"go": [([], 1)]}}, "options('a')['go'] gives the state [], which is not hashable"),
        ({"a": {"go": {"end": 1}, "pay": [("end", 1, 2)]}}, "options('a')['pay'] gives amounts"),
        ({"a": {"wait": {"a": 1}}}, "from the state 'a' no action, such as 'wait', ever leads"),
        (
            {"a": {"go": {"b": 0.5, "end": 0.5}}, "b": {"wait": {"b": 1}}},
            "with the action 'go' from the state 'a' play may get there",
        ),
        (
            {"a": {"go": [("end", 1, 0)], "dig": [("a", 1, 1)]}},
            "the riches have no bound: with the action 'dig' from the state 'a'",
        ),
    ],
)
def test_a_bad_game_shows_its_state_and_action(table, cause):
    with pytest.raises(bp.InputError) as caught:
        table_game(table).richest("end".__eq__)
    assert cause in str(caught.value)


def test_bad_questions():
    game, ended = table_game({"a": {"sell": [("end", 1, -2)]}}), "end".__eq__
    assert game.likeliest(ended).value() == 1
    with pytest.raises(bp.InputError, match="'sell' from the state 'a' the amount -2 is negative"):
        game.likeliest(ended, budget=5)
    with pytest.raises(bp.InputError, match="budget must not be negative"):
        game.likeliest(ended, budget=-1)
    with pytest.raises(bp.InputError, match="goal must be a function"):
        game.likeliest("end")
    with pytest.raises(bp.InputError, match="no play reaches the state 'b'"):
        game.cheapest(ended).action("b")
    with pytest.raises(bp.InputError, match="no play reaches the state 4 having spent 5"):
        Choices(0, games.forge).likeliest(forged, budget=200).action(4, spent=5)


def test_a_strategy_prints_and_exports():
    best = Choices(0, games.shop).cheapest(lambda held: held == 30)
    assert str(best).splitlines()[1:] == ["Its value is 85.3496.", "0 to 25: draw", "26 to 29: buy"]
    table = best.table(exact=True, caption=True)
    assert table.records()[0] == {"state": 0, "action": "draw", "value": best.value()}
    assert table.records()[29:] == [
        {"state": 29, "action": "buy", "value": 7},
        {"state": 30, "action": None, "value": 0},
    ]
    assert bp.Table.from_json(table.to_json()) == table
    assert best.table(29, places=1).to_csv().split() == ["state,action,value", '29,"buy",7.0']
    long = Choices(0, lambda n: {n % 2: {n + 1: 1}}).cheapest((100).__eq__)
    assert str(long).splitlines()[-2:] == [
        "39: 1",
        "... and 60 more: ask action(state), or table()",
    ]
    process = pickle.loads(pickle.dumps(best.process()))
    assert process.total(steps=1000, until=(30).__eq__).support()[0] == 54


def test_a_table_under_a_budget():
    def options(tries):
        return {"<try>": [("won", 0.5, 1.5), (tries + 1, 0.5, 1.5)]}

    best = Choices(0, options).likeliest(lambda state: state == "won", budget=3)
    rows = best.table([(0, 0), (1, "1.5"), ("won", 3), (2, 3)], places=0, style="percent")
    assert [line.split() for line in str(rows).splitlines()[1:5]] == [
        ["(0,", "0)", "<try>", "75%"],
        ["(1,", "1.5)", "<try>", "50%"],
        ["('won',", "3)", "100%"],
        ["(2,", "3)", "<try>", "0%"],
    ]
    assert "<try>" not in best.table().to_html()
    assert len(best.table().records()) == 5


def test_runs_of_states_follow_the_place_that_counts():
    def secretary(state):
        seen, best = state
        later = {(seen + 1, True): Exact(1, seen + 1), (seen + 1, False): Exact(seen, seen + 1)}
        win = Exact(seen, 100) * best
        return {"pass": later if seen < 100 else {"lost": 1}, "hire": {"won": win, "lost": 1 - win}}

    best = Choices((1, True), secretary).likeliest(lambda at: at == "won", lambda at: at == "lost")
    assert str(best).splitlines()[1:] == [
        "Its value is 0.371043.",
        "(1, True) to (37, True): pass",
        "(2, False) to (100, False): pass",
        "(38, True) to (100, True): hire",
    ]


@pytest.mark.parametrize("seed", range(8))
def test_components_with_the_same_moves_may_differ_in_their_best_play(seed):
    """Rounds of one game at changing prices. Each round alone shares nothing with another."""
    rng, size, rounds = random.Random(seed), 3, 60
    targets = [[(at + 1) % size, rng.randrange(size + 1), size] for at in range(size)]
    prices = [[[rng.randrange(9) for _ in own] for own in targets] for _ in range(rounds)]

    def one_round(number):
        def moves(at, to, price):
            return [(to, Fraction(2, 3), price), ((at + 2) % size, Fraction(1, 3), price)]

        own = prices[number]
        return [[moves(at, *pair) for pair in zip(targets[at], own[at])] for at in range(size)]

    def options(state):
        number, at = divmod(state, size)
        return {
            action: [(number * size + to, chance, price) for to, chance, price in moves]
            for action, moves in enumerate(one_round(number)[at])
        }

    best = Choices(0, options).cheapest(lambda state: state == rounds * size)
    alone = [strategies.best_means([*one_round(number), []], -1)[0] for number in range(rounds)]
    assert best.value() == sum(alone)
    assert best.process().total(lambda state: state == rounds * size).mean() == sum(alone)


def small_cycles(state):
    """Cycles of ten. Trying costs 2 a cycle on average."""
    onward = state - state % 10 + 10
    around = onward - 10 + (state + 1) % 10
    return {"try": [(onward, "1/2", 1), (around, "1/2", 1)], "buy": [(onward, 1, 3)]}


def beside_a_trap(state):
    if state < 0:
        return {"stay": [(state, 1, 0)]}
    return {"risk": [(state + 1, "1/2", 1), (-1, "1/2", 1)], "buy": [(state + 1, 1, 3)]}


@pytest.mark.parametrize("states", [5000, pytest.param(999_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("options", "each"), [(small_cycles, Exact(1, 5)), (beside_a_trap, 3)])
def test_a_million_states_fit_the_budget(options, each, states):
    with bp.options(effort=states / 999_000):
        assert Choices(0, options).cheapest(states.__eq__).value() == each * states


@pytest.mark.parametrize("gap", [0, 1, Fraction(1, 10**14), Fraction(1, 10**30)])
@pytest.mark.parametrize("order", ["ab", "ba"])
def test_long_values_are_compared_exactly(gap, order):
    """Each action is tried until it works, and b takes `gap` more tries on average than a."""
    price = 1 + Fraction(1, 3**700)
    tries = {"a": price, "b": price + gap}
    moves = {name: [(1, 1 / mean, 1), (0, 1 - 1 / mean, 1)] for name, mean in tries.items()}
    choices = Choices(0, lambda _: {name: moves[name] for name in order})
    cheapest, richest = choices.cheapest((1).__eq__), choices.richest((1).__eq__)
    assert (cheapest.value(), richest.value()) == (price, price + gap)
    assert cheapest.action(0) + richest.action(0) == ("ab" if gap else order[0] * 2)


def test_only_the_chosen_values_take_memory():
    """The values of 6,000 states take 5 MB here, and those of all their actions 15 MB."""

    def options(at):
        return {price: [(at + 1, "1/2", price), (at + 2, "1/2", price)] for price in (1, 2, 3)}

    with bp.options(effort=0.015):
        best = Choices(0, options).cheapest(lambda at: at >= 6000)
    assert best.value() == 4000 + Exact(2, 9) * (1 - Exact(1, 2**6000))


def test_a_strategys_table_says_why_it_is_not_checkable():
    best = bp.Choices(0, lambda state: {"go": [(1, 1, 5)]}).cheapest(lambda state: state == 1)
    [finding] = best.table().verify()
    assert "strategy" in str(finding)


def test_components_with_equal_chances_and_other_targets_have_their_own_policies():
    # The first action is best in c and d. In a and b it would go round for ever.
    table = {
        "a": {"first": [("b", 1, 1)], "second": [("c", 1, 2)]},
        "b": {"first": [("a", 1, 1)], "second": [("c", 1, 7)]},
        "c": {"first": [("end", 1, 1)], "second": [("d", 1, 5)]},
        "d": {"first": [("end", 1, 1)], "second": [("c", 1, 5)]},
    }
    best = table_game(table).cheapest("end".__eq__)
    assert [best.action(state) for state in "abcd"] == ["second", "first", "first", "first"]
    assert (best.value(), best.values("b")) == (3, {"first": 4, "second": 8})


def test_richest_warns_once_at_the_caller_where_no_move_has_an_amount():
    game = Choices(0, lambda n: {"walk": {n + 1: 1}, "run": {3: 1}})
    with pytest.warns(UserWarning, match=r"score\(next state\) if until\(next state\)") as caught:
        assert game.richest((3).__eq__).value() == 3
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.filterwarnings("error")
def test_steps_may_be_counted_on_purpose():
    plain = Choices(0, lambda n: {"walk": {n + 1: 1}, "run": {3: 1}})
    assert plain.cheapest((3).__eq__).value() == plain.likeliest((3).__eq__).value() == 1
    assert plain.richest((0).__eq__).value() == 0
    ones = Choices(0, lambda n: {"walk": [(n + 1, 1, 1)], "run": [(3, 1, 1)]})
    assert ones.richest((3).__eq__).value() == 3


@pytest.mark.parametrize(
    ("question", "sign", "values"),
    [("cheapest", -1, (3, 4)), ("richest", 1, (3, 5)), ("likeliest", 0, (1, 1))],
)
def test_a_solution_is_read_from_the_sign_that_release_0_3_stored(
    question, sign, values, monkeypatch
):
    game = table_game({"a": {"x": [("end", 1, 3)], "y": [("end", "1/2", 1), ("a", "1/2", 4)]}})
    best = getattr(game, question)("end".__eq__)
    fields = vars(best._solution)
    del fields["aim"]
    fields["sign"] = sign
    with monkeypatch.context() as patch:
        patch.setattr("bingoprob.stored.FORMAT", 1)
        data = pickle.dumps(best)
    assert tuple(pickle.loads(data).values("a").values()) == values
