"""Redraw the manual's figures: python docs/figures/draw.py [folder]."""

import contextlib
import doctest
import sys
import tempfile
from pathlib import Path

from matplotlib import pyplot
from matplotlib.figure import Figure

import bingoprob as bp

SIZE = (6.4, 4)  # inches


def ninety_ball(ax):
    halls = {1: "1 card", 100: "100 cards"}
    wins = ("1 row", "2 rows", "3 rows")
    curves = {f"{w}, {label}": bp.BINGO90.calls(w, m) for m, label in halls.items() for w in wins}
    bp.plot(curves, show="cdf", ax=ax)


def seventy_five_ball(ax):
    bp.plot(bp.BINGO75.calls("line"), ax=ax)


def halls(ax):
    sizes = [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 500, 1000, 2000, 5000, 10_000]
    games = {"lettered": bp.BINGO75, "unlettered": bp.Game(5, 5, 75, free="centre")}
    means = {k: {m: game.calls(cards=m).mean(10) for m in sizes} for k, game in games.items()}
    bp.plot_trend(means, fit={"unlettered": bp.fit_power_law(means["unlettered"], floor=4)}, ax=ax)


def pity(ax):
    bp.plot(bp.Collection(36, pity=bp.Pity(cost=10)).draws(), ax=ax)
    ax.set_xticks(range(36, 109, 9))


def drawn_by(page):
    """The first figure that a page's own examples save."""
    text = (Path(__file__).parents[1] / page).read_text(encoding="utf-8")
    names = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for example in doctest.DocTestParser().get_examples(text):
            if "savefig" in example.source:
                break
            exec(example.source, names)
    figure = names["ax"].figure
    figure.set_size_inches(SIZE)
    pyplot.close(figure)
    return figure


def draw_all(folder):
    figures = {"rates": drawn_by("rates.md")}
    for draw in (ninety_ball, seventy_five_ball, halls, pity):
        figures[draw.__name__] = Figure(figsize=SIZE, layout="constrained")
        draw(figures[draw.__name__].subplots())
    for name, figure in figures.items():
        figure.savefig(Path(folder) / f"{name}.png", dpi=130, metadata={"Software": None})


if __name__ == "__main__":
    draw_all(sys.argv[1] if sys.argv[1:] else Path(__file__).parent)
