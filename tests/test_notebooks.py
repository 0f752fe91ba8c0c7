"""What IPython's own formatter makes of each object."""

import re
from html.parser import HTMLParser

import pytest
from IPython.core.formatters import DisplayFormatter

import bingoprob as bp

LABEL = "<b>$1 & $2</b>"


def displayed(value):
    formatter = DisplayFormatter()
    formatter.active_types = formatter.format_types
    return formatter.format(value)[0]


class Page(HTMLParser):
    """The tags of an object's HTML, its whole text, and the cells of each of its tables."""

    def __init__(self, value):
        super().__init__()
        self.tags, self.text, self.tables, self._in_cell = set(), "", [], False
        self.feed(displayed(value)["text/html"])

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self._in_cell = tag in ("td", "th")
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif self._in_cell:
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self._in_cell = False

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.tables[-1][-1][-1] += data

    def pictures(self):
        return ["/".join("".join(c or "." for c in row) for row in rows) for rows in self.tables]


@pytest.mark.parametrize(
    ("win", "pictures"),
    [
        ("corners", ["X...X/...../...../...../X...X"]),
        ("small picture frame", ["...../.XXX./.X.X./.XXX./....."]),
        ("X.X/.X.", ["X.X/.X."]),
        ("XXXXXX anywhere and top row", ["XXXXXX/" + "/".join(["......"] * 4)]),
        ("30 rows", []),
    ],
)
def test_a_pattern_is_drawn(win, pictures):
    assert Page(bp.Pattern(win)).pictures()[:1] == pictures


@pytest.mark.parametrize("win", ["line", "3 lines", "any 12", "six pack or 2 rows", "row and X"])
def test_a_few_of_many_shapes_are_drawn_and_each_wins(win):
    pictures = Page(bp.Pattern(win)).pictures()
    assert 1 < len(pictures) <= 6
    for picture in pictures:
        with pytest.raises(bp.InputError, match="already make"):
            bp.Game(5, 5).given(marked=picture).calls(win)


def test_a_card_is_a_grid():
    assert Page(bp.Card("1 2 / * 4")).tables == [[["1", "2"], ["FREE", "4"]]]
    card = bp.Card([[LABEL, "fig"], ["kale", "nut"]], words=True)
    assert Page(card).tables[0][0] == [LABEL, "fig"]


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        (bp.Exact(1, 3), r"$\displaystyle \frac{1}{3} \approx 0.3333333333$"),
        (bp.Exact(-1, 4), r"$\displaystyle - \frac{1}{4} = -0.25$"),
        (bp.Exact(7), "$7$"),
        (bp.Exact(1, 3) ** 200, r"$\approx 3.76486195 \times 10^{-96}$"),
        (bp.Exact(2**700_000 + 1, 2**700_001), r"$\approx 0.5$"),
    ],
    ids=range(5),
)
def test_an_exact_is_typeset(value, latex):
    assert displayed(value)["text/latex"] == latex
    assert len(displayed(value)["text/plain"]) < 80


def test_a_distribution_shows_its_rules_and_first_rows():
    pulls = bp.Banner("1/4").pulls()
    page = Page(pulls)
    assert pulls.rules in page.text
    assert page.tables[0][:2] == [["pulls", "pmf", "cdf"], ["1", "0.2500", "0.2500"]]


def test_labels_stay_text():
    pays = bp.BINGO75.pay_table([bp.Prize("line", 2, name=LABEL)], calls=30)
    best = bp.Choices(LABEL, lambda _: {LABEL: [(0, 1, 3)]}).cheapest(lambda at: at == 0)
    for value in (pays, best, pays.table()):
        page = Page(value)
        assert "b" not in page.tags
        assert page.tables[0][1][0] == LABEL
    assert "b" not in Page(pays.payout()).tags


def test_stages_show_their_rows():
    assert Page(bp.BINGO90.stages(["row", "full house"])).tables[0][2][1] == "full house"


def test_a_dear_result_shows_only_its_rules_and_still_answers():
    dear = [
        bp.BINGO90.stages(["row", "2 rows", "3 rows"], 10**6),
        bp.BINGO75.pay_table(
            [bp.Prize(f"{k} lines", k, within=30 + k) for k in range(1, 9)], pay="supersede"
        ),
        bp.Collection(weights=range(1, 400)).draws(),
    ]
    for value in dear:
        page = Page(value)
        assert value.rules[:100] in page.text
        assert not page.tables
    assert dear[0].calls(0).median() > 5


def test_a_label_that_cannot_be_printed_raises_nothing():
    class Action:
        def __str__(self):
            raise RuntimeError

    best = bp.Choices(1, lambda _: {Action(): [(0, 1, 3)]}).cheapest(lambda at: at == 0)
    assert set(displayed(best)) == {"text/plain", "text/html"}


def test_a_long_table_shows_its_ends_and_stays_whole_elsewhere():
    table = bp.table(bp.Banner("1%").pulls(), at=range(1, 301))
    [rows] = Page(table).tables
    assert [row[0] for row in rows[10:13]] == ["10", "⋮", "291"]
    assert "300 rows" in Page(table).text
    for text in (str(table), repr(table), table.to_html(), displayed(table)["text/plain"]):
        assert re.search(r"\b150\b", text)


def test_boosters_and_boxes_show_their_contents_with_labels_as_text():
    boosters = bp.Boosters([bp.Rarity(LABEL, 3, copies=2, earn=1)], [LABEL, {LABEL: "1/2"}])
    for model, row in [
        (boosters, [LABEL, "3", "2", "3/2", "1", ""]),
        (bp.Box({LABEL: 4}), [LABEL, "4"]),
    ]:
        page = Page(model)
        assert page.tables[0][1:] == [row]
        assert "b" not in page.tags
