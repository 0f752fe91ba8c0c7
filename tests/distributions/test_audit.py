"""`waits` and `Distribution.audit`, against the test's definition worked try by try."""

import pickle
import random
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bingoprob as bp
from bingoprob.distributions.evidence import evidence, evidence_bounds
from bingoprob.distributions.hazards import hazard_bounds
from bingoprob.kernels.decimal_chances import Intervals

RISES = [Fraction(r) for r in ("21/20", "11/10", "5/4", "3/2", "2", "4")]
FACTORS = RISES + [1 / r for r in RISES]
SOFT = bp.Banner("0.6%", soft=74, step="6%", hard=90).pulls()
TENTH = bp.Banner("1/10").pulls()


def tries_of(ended, unfinished):
    """Each try's place in its wait, and whether it hit."""
    tries = [(n, n == length) for length in ended for n in range(1, length + 1)]
    return tries + [(n, False) for length in unfinished for n in range(1, length + 1)]


def plain_p_value(rate, ended, unfinished):
    """The mean ratio of the log's likelihood with changed odds to that with the stated ones."""
    tries = Counter(tries_of(ended, unfinished))
    if any(rate(n) == (0 if hit else 1) for n, hit in tries):
        return 0
    mean = 0
    for r in FACTORS:
        ratio = Fraction(1)
        for (n, hit), times in tries.items():
            h = Fraction(rate(n))
            changed = r * h / (r * h + 1 - h)
            ratio *= (changed / h if hit else (1 - changed) / (1 - h)) ** times
        mean += ratio / 12
    return min(1, 1 / mean)


def plain_rows(rate, ended, unfinished):
    tries = sorted(tries_of(ended, unfinished))
    rows = []
    for stated, run in groupby(tries, key=lambda each: rate(each[0])):
        places, hits = zip(*run)
        share = Fraction(sum(hits), len(hits))
        rows.append([places[0], places[-1], len(hits), sum(hits), stated, share])
    return rows


def assert_as_defined(model, rate, ended, unfinished):
    audit = model.audit(ended, unfinished=unfinished)
    p_value = plain_p_value(rate, ended, unfinished)
    expected = sum(rate(n) or 0 for n, _ in tries_of(ended, unfinished))
    for digits in (1, 30):
        assert audit.p_value(digits) == Decimal(f"{bp.Exact(p_value):.{digits - 1}e}")
        assert audit.expected(digits) == Decimal(f"{bp.Exact(expected):.{digits - 1}e}")
    assert (audit.hits, audit.expected(), audit.p_value()) == (len(ended), expected, p_value)
    rows = [list(row.values()) for row in audit.table(exact=True).records()]
    assert rows == plain_rows(rate, ended, unfinished)


# waits


def test_waits_of_one_player_and_of_several():
    assert bp.waits([False, False, True, False]) == ([3], [1])
    assert bp.waits([True, True]) == ([1, 1], [])
    assert bp.waits([]) == bp.waits([], by=[]) == ([], [])
    assert bp.waits([0, 0, 0, 1, 1, 0, 0], by=list("abcbaca")) == ([2, 2], [1, 2])


@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["Nan", 7, ("Ann", 2)]))))
def test_interleaved_players_have_the_waits_of_their_own_rows(rows):
    ended, unfinished = [], []
    for player in {player for _, player in rows}:
        *whole, rest = "".join("x" if hit else "." for hit, p in rows if p == player).split("x")
        ended += [len(misses) + 1 for misses in whole]
        unfinished += [len(rest)] if rest else []
    found = bp.waits([hit for hit, _ in rows], by=[player for _, player in rows])
    assert list(map(sorted, found)) == [sorted(ended), sorted(unfinished)]


@pytest.mark.parametrize(
    "hits",
    [
        (0, 0, 1, 0),
        [0.0, np.False_, np.int8(1), bp.Exact(0)],
        ["False", " false", "TRUE", "0"],
        np.array([0, 0, 1, 0], dtype=bool),
        np.ma.array([0, 0, 1, 0]),
        pd.Series([0, 0, 1, 0], index=[9, 3, 3, 1], dtype="boolean"),
        (n == 2 for n in range(4)),
    ],
)
def test_hits_as_people_hold_them(hits):
    ended, unfinished = bp.waits(hits, by=pd.Categorical(["Ann"] * 4))
    assert (ended, unfinished) == ([3], [1])
    assert type(ended[0]) is type(unfinished[0]) is int


@pytest.mark.parametrize(
    "column",
    [
        *([1, gap] for gap in (None, np.nan, pd.NA, pd.NaT, np.ma.masked, Decimal("nan"), "")),
        np.array([1, np.nan], dtype="float32"),
        np.ma.array([1, 0], mask=[False, True]),
        pd.Series([True, None], dtype="boolean"),
        pd.Series(["1", None], dtype="category"),
    ],
)
def test_a_missing_entry_is_refused(column):
    with pytest.raises(bp.InputError, match=r"hits has a missing entry, .* at position 1"):
        bp.waits(column)
    with pytest.raises(bp.InputError, match=r"by has a missing entry, .* at position 1"):
        bp.waits([True, False], by=column)


@pytest.mark.parametrize(
    ("hits", "by", "cause"),
    [
        ([3, 5], None, "True or False, not 3"),
        ([0.5], None, "True or False, not 0.5"),
        (["miss"], None, "True or False, not 'miss'"),
        ("0010", None, "one column"),
        ({True, False}, None, "one column in order"),
        ([[0, 1]], None, "one column"),
        (pd.DataFrame({0: [1], 1: [0]}), None, "one column"),
        ([0, 1], "ab", "by must be one column"),
        ([0, 1], [("Ann", 1), ("Ann", np.nan)], "missing"),
        ([0, 1], ["Ann"], "hits has 2 and by has 1"),
        (pd.Series([0, 1]), pd.Series(["Ann", "Bo"])[::-1], "different indexes"),
    ],
)
def test_what_is_not_a_log_is_refused(hits, by, cause):
    with pytest.raises(bp.InputError, match=cause):
        bp.waits(hits, by)


def test_a_log_may_pass_a_million_tries():
    assert bp.waits(np.arange(1_000_003) == 1_000_000) == ([1_000_001], [2])


def test_a_last_chance_that_repeats_is_one_range_of_tries():
    chances = [Fraction(1, 1000 + n) for n in range(1999)] + [Fraction(1, 10**6)]
    with bp.options(effort=0.1):
        audit = bp.first_success(chances).audit([10**6])
        assert len(audit.table().records()) == 2000
        expected = sum(chances) + chances[-1] * (10**6 - 2000)
        assert abs(Fraction(audit.expected(digits=12)) - expected) < 1e-11


# The figures


def test_a_stingy_flat_rate():
    audit = TENTH.audit([30, 45, 28, 51], unfinished=[40, 3])
    assert (audit.hits, audit.tries, audit.expected()) == (4, 197, bp.Exact("19.7"))
    assert audit.p_value(digits=5) == Decimal("0.00060033")


CHANCES = st.sampled_from([Fraction(text) for text in ("0", "1/50", "1/3", "1/2", "1")])
LENGTHS = st.lists(st.integers(1, 9), max_size=8)


@given(st.lists(CHANCES, min_size=1, max_size=6).filter(lambda c: c[-1] > 0), LENGTHS, LENGTHS)
def test_any_rates_and_any_log(chances, ended, unfinished):
    def rate(n):
        return None if 1 in chances[: n - 1] else chances[min(n, len(chances)) - 1]

    assert_as_defined(bp.first_success(chances), rate, ended, unfinished)


MODELS = {
    "soft pity": SOFT,
    "a flat rate": TENTH,
    "a lasting second rate": bp.first_success(["1/5"] * 3 + ["1/10"]),
    "a guarantee": bp.Banner("1/5", hard=20, featured="1/2").pulls(),
    "two items": TENTH.sum_of(2),
    "capped": TENTH.capped(60),
    "the first of two": TENTH.min_with(bp.first_success([0] * 5 + ["1/7"])).capped(70),
    "the last of two": TENTH.max_with(30),
    "shifted": TENTH + 7,
    "shifted back": (TENTH - 20).given(at_least=3),
    "cut short": TENTH.given(at_most=50),
    "in threes": TENTH * 3,
    "with gaps": bp.distribution({2: 1, 3: 1, 40: 2, 77: 1}),
    "coupons": bp.Collection(5).draws(),
    "a hall": bp.BINGO90.calls("row", 2),
    "certain": bp.distribution({30: 1}),
}


@pytest.mark.parametrize("name", MODELS)
def test_every_kind_of_law(name):
    model = MODELS[name]

    def rate(n):
        return model.pmf(n) / model.sf(n - 1) if n <= model.support()[1] else None

    late = model.quantile(["0.9", "0.99", "0.999"])
    assert_as_defined(model, rate, late, [late[-1] - 1, 0])


def test_a_law_whose_fractions_are_out_of_reach():
    model = bp.BINGO90.calls("row", 10**6)
    ended = [8, 7, 8, 8]
    with mpmath.workdps(60):
        one_card = bp.BINGO90.calls("row")
        waiting = [mpmath.mpmathify(one_card.sf(n)) ** 10**6 for n in range(9)]
        rates = [1 - waiting[n] / waiting[n - 1] for n, _ in tries_of(ended, [])]
        factors = [mpmath.mpf(r.numerator) / r.denominator for r in FACTORS]
        mean = sum(r**4 / mpmath.fprod(1 - h + r * h for h in rates) for r in factors) / 12
        p_value, expected = (Decimal(mpmath.nstr(x, 20)) for x in (1 / mean, sum(rates)))
    audit = model.audit(ended)
    assert (audit.p_value(20), audit.expected(20)) == (p_value, expected)
    assert p_value < 1
    assert [row["to"] for row in audit.table().records()] == [4, 5, 6, 7, 8]


def test_hazards_that_differ_only_far_out_are_not_one_run():
    nearly = bp.first_success(["1/3", bp.Exact(1, 3) + bp.Exact(1, 10**50), "1/3"])
    assert [row["to"] for row in nearly.audit([9]).table().records()] == [1, 2, 9]


@pytest.mark.parametrize(
    ("ended", "unfinished", "cause"),
    [
        ([2], [], "a hit on try 2, where none is possible"),
        ([1], [4], "a miss on try 4, where a hit is certain"),
        ([10**15], [], "a miss on try 4, where a hit is certain"),
    ],
)
def test_a_log_that_is_ruled_out(ended, unfinished, cause):
    audit = bp.first_success(["1/2", 0, "1/2", 1]).audit(ended, unfinished=unfinished)
    assert audit.p_value() == audit.p_value(5) == 0
    assert "p = 0," in str(audit.table())
    assert cause in str(audit.table())


def test_a_p_value_of_exactly_one():
    assert TENTH.audit([]).p_value() == TENTH.audit([], unfinished=[0]).p_value(9) == 1
    assert bp.Banner("1/2").pulls().audit([1]).p_value(40) == 1  # L(r) + L(1/r) = 2
    assert bp.distribution({5: 1}).audit([5] * 100_000).p_value() == 1
    assert TENTH.audit([10] * 100_000).p_value() == 1  # with no fraction for E


@pytest.mark.parametrize(("rate", "tries"), [("1/10", 10**13), ("1e-30", 10**32)])
def test_an_astronomical_wait(rate, tries):
    audit = bp.Banner(rate).pulls().audit([], unfinished=[tries])
    with mpmath.workdps(90):
        h = mpmath.mpmathify(bp.Exact(rate))
        mean = sum((1 - h + h * r.numerator / r.denominator) ** -tries for r in FACTORS) / 12
        assert audit.p_value(12) == Decimal(mpmath.nstr(1 / mean, 12))
    assert audit.table().records()[0]["tries"] == tries


def test_refusals_give_advice_that_works():
    audit = SOFT.audit([80] * 10_000)
    with pytest.raises(bp.TooLarge, match="pass digits=15"):
        audit.p_value()
    assert 0 < audit.p_value(15) < Decimal("1e-1000")
    with pytest.raises(bp.TooLarge, match="too small for a Decimal"):
        TENTH.audit([10**30]).p_value(3)
    with pytest.raises(bp.TooLarge, match="a wait this long"):
        TENTH.sum_of(2).audit([10**12]).p_value(3)


@pytest.mark.parametrize("digits", [2, 3, 5])
def test_the_bounds_on_a_hazard_hold_with_few_digits(digits):
    model = bp.Collection(5).draws()
    tries = range(5, 40)
    for n, (low, high) in zip(tries, hazard_bounds(model._law, tries, Intervals(digits))):
        assert low <= model.hazard(n) <= high


@given(st.integers(0, 5), st.integers(1, 9), st.integers(0, 99), st.sampled_from([2, 3, 20]))
def test_the_bounds_on_the_evidence_hold_for_any_hazard_within(hits, tries, percent, digits):
    intervals = Intervals(digits)
    ends = (Decimal(percent) / 100, Decimal(percent + 1) / 100)
    low, high = evidence_bounds(hits, {tries: [ends]}, intervals)
    for end in ends:
        assert low <= evidence(hits, {bp.Exact(end): tries}) <= high


# Reading a log


@pytest.mark.parametrize(
    ("observed", "unfinished", "cause"),
    [
        ([0], [], "from 1 up, not 0"),
        ([-3], [], "from 1 up, not -3"),
        ([2.5], [], "whole number of tries from 1 up, not 2.5"),
        ([3], [-1], "unfinished must be a whole number of tries from 0 up, not -1"),
        ([3], ["1/2"], "unfinished must be a whole number"),
        ([1, True], [], r"waits\(hits\)"),
        (np.array([True, True]), [], r"waits\(hits\)"),
        (([3], [1]), [], "ended, unfinished = waits"),
        ([3, 4], [False, True], "not a mask"),
        ([3, None], [], "missing"),
        (np.ma.array([3, 4], mask=[0, 1]), [], "missing"),
        ([3], pd.Series([1, None], dtype="Int64"), "missing"),
        (3, [], "must be a list"),
    ],
)
def test_what_is_not_a_wait_is_refused(observed, unfinished, cause):
    with pytest.raises(bp.InputError, match=cause):
        TENTH.audit(observed, unfinished=unfinished)


@pytest.mark.parametrize("model", [TENTH - 1, TENTH / 2, TENTH + "1/2", -TENTH])
def test_the_model_must_be_a_wait(model):
    with pytest.raises(bp.InputError, match="whole values from 1 up"):
        model.audit([3])


def test_a_log_as_people_hold_it():
    plain = TENTH.audit([3, 40], unfinished=[7])
    assert TENTH.audit(pd.Series([40.0, 3.0]), unfinished=np.array([7, 0])) == plain
    assert (TENTH / 2 * 2).audit(iter(["3", "40"]), unfinished=iter([7])) == plain


# The object


def test_an_audit_pickles_and_its_table_verifies():
    audit = SOFT.audit([76, 23, 76, 95], unfinished=[61])
    assert repr(audit) == f"<Audit: a log of 4 hits in 331 tries, held against ({SOFT.rules})>"
    assert pickle.loads(pickle.dumps(audit)).table() == audit.table()
    text = audit.table(digits=3, style="percent", caption=True).to_json()
    assert bp.Table.from_json(text).verify() == []
    assert "[23, 76, 76, 95]" in text
    assert bp.Table.from_json(text.replace("[23, 76, 76, 95]", "[76, 76, 95]")).verify()
    assert bp.Table.from_json(SOFT.audit([]).table(style="one in").to_json()).verify() == []


def test_an_audit_of_own_rules_pickles_and_is_not_checkable():
    model = bp.Process(0, lambda _: [(1, "1/4"), (0, "3/4")]).steps(until=lambda won: won == 1)
    audit = pickle.loads(pickle.dumps(model.audit([30, 2])))
    assert audit.p_value() == plain_p_value(lambda _: Fraction(1, 4), [30, 2], [])
    assert "not checkable" in str(audit.table().verify())


def test_a_notebook_shows_the_table_and_the_test():
    page = TENTH.audit([30, 45, 28, 51], unfinished=[40, 3])._repr_html_()
    assert "<td>197</td>" in page
    assert "4 observed, 19.7 expected. p = 0.000600," in page


# The level and the power


def soft_rate(n, base=0.006):
    return 1 if n == 90 else base + 0.06 * max(n - 73, 0)


def stops_at_a_budget(hits, expected):
    return False


def stops_at_the_first_hit(hits, expected):
    return hits == 1


def stops_when_ahead(hits, expected):
    return hits > expected


def simulated(generator, players, stops, base):
    """A log of players who each have 10 to 400 pulls to spend."""
    hits, by = [], []
    for player in range(players):
        since = won = expected = 0
        for _ in range(generator.randint(10, 400)):
            since += 1
            hits.append(generator.random() < soft_rate(since, base))
            by.append(player)
            expected += soft_rate(since)
            if hits[-1]:
                since, won = 0, won + 1
            if stops(won, expected):
                break
    ended, unfinished = bp.waits(hits, by)
    return SOFT.audit(ended, unfinished=unfinished)


def rejected(logs, players, stops, base=0.006):
    generator = random.Random(1)
    audits = (simulated(generator, players, stops, base) for _ in range(logs))
    return sum(audit.p_value(6) <= Decimal("0.05") for audit in audits)


SIZES = [(20, 60), pytest.param(200, 300, marks=pytest.mark.slow)]


@pytest.mark.parametrize("stops", [stops_at_a_budget, stops_at_the_first_hit, stops_when_ahead])
@pytest.mark.parametrize(("logs", "players"), SIZES)
def test_an_honest_game_is_seldom_rejected(logs, players, stops):
    assert rejected(logs, players, stops) <= 0.05 * logs


@pytest.mark.parametrize("logs", [10, pytest.param(200, marks=pytest.mark.slow)])
def test_a_base_rate_of_two_thirds_the_stated_one_is_found(logs):
    assert rejected(logs, 300, stops_at_a_budget, base=0.004) >= 0.8 * logs


def test_the_level_holds_exactly_for_one_who_stops_once_the_test_rejects():
    """Every log of up to 40 tries at 1 in 4, of which the p-value needs only the two counts."""
    model, level = bp.Banner("1/4").pulls(), Decimal("0.2")
    playing, stopped = {0: Fraction(1)}, 0
    for tries in range(1, 41):
        following = Counter()
        for hits, chance in playing.items():
            following[hits] += chance * 3 / 4
            following[hits + 1] += chance / 4
        playing = {}
        for hits, chance in following.items():
            if model.audit([1] * hits, unfinished=[tries - hits]).p_value(9) <= level:
                stopped += chance
            else:
                playing[hits] = chance
    assert Fraction(1, 50) < stopped <= level
