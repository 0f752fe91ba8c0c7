"""Seeded chains of operations on small models of every kind."""

import random

import bingoprob as bp


def _ladder(level):
    return [(level + 1, "1/2"), (max(level - 1, 0), "1/3"), (level, "1/6")]


NAMES = {**vars(bp), "ladder": _ladder}

MODELS = [
    "distribution({1: 1, 2: 1, 3: 1})",
    "distribution({-1: 1, 0: 1})",
    "distribution({-3: 1, 0: 2, 4: 1})",
    "distribution({'1/2': 1, 2: 3})",
    "Game(2, 2, 12).calls('row')",
    "Game(2, 2, 11).calls('blackout')",
    "Game(2, 3, 14, lettered=False).calls('row', 3)",
    "Game(2, 2, 6, lettered=True).calls('line', 3)",
    "Game(2, 2, 4, replace=True).calls('row')",
    "Game(2, 2, 6).hits(3)",
    "Game(2, 2, 6).winners('row', 3)",
    "Game(2, 2, 6).winners('row', 4, within=3)",
    "Game(2, 2, 6).share('row', 1, 3)",
    "Game(2, 2, 6).pay_table({'row': 2, 'blackout': 5}, calls=4).payout()",
    "Collection(3).draws()",
    "Collection(4, pack=2).draws(3)",
    "Collection(2, copies=2).draws()",
    "Collection(weights=[1, 2], blank='1/4').draws()",
    "Collection(4).distinct(5)",
    "Collection(weights=[1, 1, 2]).distinct(3)",
    "Collection(4, pity=Pity(4)).draws()",
    "Collection(3, pity=Pity(2, spend='asap')).draws()",
    "Collection(copies=[2, 1, 0]).draws()",
    "Game(2, 2, 6).night([{'row': 5}, [Prize('X', 2, within=5)]], 3, round_up=1).cost()",
    "Banner('1/3', featured='1/2', among=3).pulls()",
    "Banner('1/2').pulls()",
    "Banner('1/3').pulls(2)",
    "Banner('1/3').items(4)",
    "Banner('1/4', hard=4).items(6)",
    "Banner('10%', soft=3, step='30%').pulls()",
    "Banner('10%', soft=5, step='15%', hard=9, featured='1/2', guarantee=True).pulls()",
    "Banner('1/4', hard=3, featured='1/2').pulls()",
    "Banner('1/4', hard=4, featured=['1/3', '1/2', 1]).pulls(2)",
    "Banner('1%', spark=10).pulls(2)",
    "Banner('1/4', ceiling=3, spark=3).items(3)",
    "Banner(schedule=['1/4', '1/2']).pulls()",
    "Process(0, ladder).steps(lambda level: level == 2)",
    "Process(0, lambda k: {k + 1: '1/3', k: '2/3'}).steps(lambda k: k == 2)",
    "Process(1, ladder).outcome(lambda level: level in (0, 3))",
    "Process(0, ladder).after(3)",
    "first_success([0, '1/3', '1/2'])",
    "Banner('1/2').pulls().priced([1, 0, 2], per=2, cycle=True)",
    "Banner('1/2').pulls().minus(Banner('2/3').pulls())",
    "(3 - Collection(3).draws())",
    "Boosters([Rarity('a', 2), Rarity('b', 1)], ['a', {'a': '1/2', 'b': '1/2'}]).packs()",
    "Boosters([Rarity('a', 2, copies=2, earn=1, cost=2)], [{'a': '1/2'}] * 2).packs()",
    "Boosters([Rarity('a', 3, copies=2)], ['a', {'a': '1/2'}]).held('a', 3)",
    "Box({'A': 3, 'other': 9}).draws({'A': 2})",
    "Box({'A': 2, 'B': 1, 'other': 4}).draws({'A': 1, 'B': 1})",
    "Box({'A': 4, 'other': 5}).count('A', 6)",
]


def built(text):
    return eval(text, NAMES)


def _operation(chooser, dist):
    """Its numbers are near the Distribution's own values, so that they cut its cases."""
    inside = dist.quantile(chooser.choice(["1/50", "1/4", "1/2", "4/5"]))
    low, other = f"'{inside + chooser.randint(-1, 1)}'", chooser.choice(MODELS)
    high = f"'{inside + chooser.randint(1, 9)}'"
    return chooser.choice(
        [
            f"given(at_least={low})",
            f"given(at_most={high})",
            f"given({low}, {high})",
            f"capped({high})",
            f"max_with({low})",
            f"max_with({other})",
            f"min_with({other})",
            f"plus({other})",
            f"plus({chooser.choice([-3, -1, 1, 2, 4])})",
            f"times({chooser.choice(['2', '3', repr('1/2'), repr('3/2')])})",
            f"times({chooser.choice(['-1', repr('-3/2')])})",
            f"minus({other})",
            f"priced({chooser.choice(['3', '[2, 1]', '[1, 2], cycle=True'])}, per=2)",
            "max_of(2)",
            "min_of(2)",
            "sum_of(2)",
            f"capped({high}).map(abs)",
            f"capped({high}).mix(lambda x: {other} if x < {inside.__floor__() + 1} else 2)",
        ]
    )


def chain(seed):
    """A model and up to four operations, as the Python text that makes them."""
    chooser = random.Random(seed)
    text = MODELS[seed % len(MODELS)]
    for _ in range(chooser.randint(1, 4)):
        longer = f"{text}.{_operation(chooser, built(text))}"
        try:
            built(longer)
        except bp.InputError:  # given what is impossible, or priced and not a count
            continue
        text = longer
    return text
