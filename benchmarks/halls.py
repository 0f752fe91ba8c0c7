"""The winners of a 75-ball hall of 900 cards, and a night of five games in it."""

from functools import partial

import bingoprob as bp
from bingoprob import BINGO75, Prize

CARDS = 900
# The other names of the manual have fewer steps than the last four of these.
WINS = ["line", "six pack", "blackout", "3 lines", "crazy H", "crazy Z", "nine pack"]
JACKPOT = [Prize("blackout", 1000, within=52), Prize("blackout", 150)]
PROGRAMME = [{"line": 50}, {"corners": 50}, {"X": 75}, {"six pack": 75}, JACKPOT]


def mean_winners(win):
    return BINGO75.winners(win, CARDS).mean(digits=6)


def table_of_winners(win):
    return str(bp.table(BINGO75.winners(win, CARDS)))


def plain_winners():
    from plain_hall import mean_winners

    return mean_winners(CARDS, digits=6)


def sheet(cards):
    return str(BINGO75.night(PROGRAMME, cards, round_up=1, minimum=5).table())


def jobs():
    for win in WINS:
        target = 2.5 if win == "line" else 8
        yield f"900 cards, {win}: mean winners", partial(mean_winners, win), target
        yield f"900 cards, {win}: their table", partial(table_of_winners, win), target
    yield "a night's sheet, 900 cards", partial(sheet, CARDS), 20
    attendance = bp.distribution({600: 1, 900: 2, 1200: 1})
    yield "a night's sheet, 600 to 1,200 cards", partial(sheet, attendance), 40
