"""Cards and calls as people save them."""

import json
import pickle
from fractions import Fraction

import pytest

import bingoprob as bp
from bingoprob import BINGO75, BINGO90, Card, Game
from bingoprob.cli import main

A = [
    [7, 26, 35, 51, 73],
    [14, 23, 44, 55, 63],
    [6, 19, None, 48, 64],
    [12, 22, 32, 54, 70],
    [11, 16, 33, 47, 69],
]
B = [
    [5, 19, 31, 60, 74],
    [14, 29, 33, 59, 64],
    [13, 16, None, 49, 75],
    [1, 17, 45, 46, 61],
    [2, 25, 42, 54, 68],
]
TICKET = [
    [4, 0, 21, 0, 45, 0, 62, 0, 83],
    [0, 12, 0, 33, 0, 51, 66, 71, 0],
    [9, 17, 0, 38, 0, 58, 0, 0, 90],
]
PAIR, NAMED = [A, B], [("Ann", A), ("Bob Ray", B)]
FRUIT = "Apple, fig\nice cream, Kale\n\nFIG, date\nplum, apple"


def line(cells, mark=","):
    return mark.join("" if cell is None else str(cell) for cell in cells)


def rows(card, form="{}", mark=","):
    return "".join(form.format(line(row, mark), n=n) + "\n" for n, row in enumerate(card, 1))


def flat(card):
    return [cell for row in card for cell in row]


def lettered(card):
    return {letter: [n for n in column if n] for letter, column in zip("BINGO", zip(*card))}


FILES = {
    "indented": json.dumps({"cards": PAIR}, indent=4),
    "nested": json.dumps(PAIR),
    "ids": json.dumps([{"id": n, "grid": card, "marked": [1]} for n, card in enumerate(PAIR)]),
    "keyed by id": json.dumps({"x": A, "y": B}, indent=1),
    "letters": json.dumps([lettered(card) for card in PAIR], sort_keys=True),
    "rows of letters": json.dumps([[dict(zip("BINGO", row)) for row in card] for card in PAIR]),
    "a card a line": f"{json.dumps(A)}\n{json.dumps({'id': 2, 'card': B})}\n",
    "with calls": json.dumps({"called": [1, 2], "boards": PAIR}),
    "parsed": {"cards": PAIR},
    "parsed list": PAIR,
    "names": "".join(rows(card, name + ",{}") for name, card in NAMED),
    "a name once": "".join(name + rows(card, ",{}") for name, card in NAMED),
    "numbered": "card,row,B,I,N,G,O\n" + rows(A, "1,{n},{}") + rows(B, "2,{n},{}"),
    "remarks": rows(A + B, '{},"sold, 2 left"'),
    "reordered": "O;G;N;I;B\n" + rows([row[::-1] for row in A + B], mark=";"),
    "numbered columns": "c5,c4,c3,c2,c1\n" + rows([row[::-1] for row in A + B]),
    "a total": rows(A, "Ann,{}") + rows(B, "Bob,{}") + "Total,1,2,3,4,5",
    "a date": "Date: 1 2 3 4 2026\n" + rows(A, ",{}") + "\n" + rows(B, ",{}"),
    "no header": "name,a,b,c,d\n" + rows(A + B, mark=" ").replace("  ", " * "),
    "calls first": line(range(1, 30)) + "\n\n" + rows(A) + "\n" + rows(B),
    "lettered calls first": "G57 B7 O70\n\n" + rows(A) + "\n" + rows(B),
}


@pytest.mark.parametrize("name", FILES)
def test_formats(name):
    assert [list(map(list, card.rows)) for card in Card.several(FILES[name], 5)] == PAIR


@pytest.mark.parametrize("name", [name for name in FILES if "numbered c" not in name])
def test_one_card_is_not_made_of_two(name):
    with pytest.raises(bp.InputError, match=r"Card\.several"):
        Card(FILES[name])


@pytest.mark.parametrize("form", ["{}", "Card {n}: {}", "CARD{n},{}"])
@pytest.mark.parametrize("order", [flat, lambda card: flat(zip(*card))])
@pytest.mark.parametrize("gap", [True, False])
def test_a_lettered_line_shows_its_order(form, order, gap):
    cards = Card.several(rows([[n for n in order(c) if n or gap] for c in PAIR], form), 5)
    win = "top line or L"
    assert BINGO75.calls(win, cards).mean() == BINGO75.calls(win, PAIR).mean()
    assert BINGO75.given([7, 26, 35, 51]).calls("row", cards).pmf(1) == Fraction(1, 71)


def test_a_line_with_no_rows():
    text = "id;numbers\n" + rows([range(1, 16), range(16, 31), range(31, 46)], "T{n};{}", ";")
    cards = Card.several(text, 3)
    assert [card.rows[0][0] for card in cards] == [1, 16, 31]
    assert Card.several(rows([card.rows[0] for card in cards]), 3, columns=5) == cards
    one = BINGO90.calls("full house")
    assert BINGO90.calls("3 rows", cards).cdf(20) == 3 * one.cdf(20)
    assert BINGO90.calls("any 1", cards).pmf(1) == Fraction(1, 2)
    assert Card.several("Ann," + line(flat(TICKET)), 3) == [Card(TICKET)]


@pytest.mark.parametrize("header", ["ID,NUMBERS", "id," + line(f"n{n}" for n in range(1, 16))])
def test_an_id_is_no_ball(header):
    numbers = [tuple(range(11, 26)), tuple(range(21, 36))]
    assert [
        card.rows[0] for card in Card.several(f"{header}\n{rows(numbers, '{n},{}')}", 3)
    ] == numbers


def test_a_dated_title_is_no_named_row():
    assert Card("Friday 25 12 2026\n,19,10,\n,58,72,").rows == ((19, 10), (58, 72))


def test_zero_is_a_ball_where_its_cell_is_not_free():
    card, game = Card("0 1 / 2 3"), Game(2, 2, 6)
    assert card == Card("FREE 1 / 2 3")
    assert repr(pickle.loads(pickle.dumps(Card(card)))) == "Card('0 1 / 2 3')"
    assert game.calls("row", card).cdf(2) == Fraction(2, 15)
    assert game.given("0").calls("row", card).pmf(1) == Fraction(1, 5)
    assert Game(2, 2, 6, free="X./..").calls("row", card).pmf(1) == Fraction(1, 6)
    shares = Game(2, 2, 6, lettered=True)
    assert shares.given([0, 3]).calls(cards=2).mean() == shares.given([1, 4]).calls(cards=2).mean()
    assert shares.calls("row", ["0 3 / 2 5"]).cdf(2) == Fraction(2, 15)


@pytest.mark.parametrize(
    "called", [["APPLE", "Ice  Cream"], "apple, ice cream", "sep=;\napple;ice cream"]
)
@pytest.mark.parametrize("text", [FRUIT, "Fruit bingo\n" + FRUIT.replace(", ", "\t")])
def test_words(text, called):
    game, cards = Game(2, 2, 8), Card.several(text, 2, words=True)
    expected = game.given([1, 3]).calls("row", ["1 2 / 3 4", "2 5 / 6 1"])
    assert game.given(called).calls("row", cards).mean() == expected.mean()
    assert game.given(called).calls("row", 2).mean() == game.given([1, 3]).calls("row", 2).mean()


def test_an_accent_may_be_typed_apart():
    assert Card("CAFE\u0301, fig", words=True).rows == (("caf\xe9", "fig"),)


def test_numbered_words_are_no_header():
    text = "Round 2, Round 1, Round 3\nfig, kale, plum"
    assert Card(text, words=True).rows[0] == ("round 2", "round 1", "round 3")
    assert Card(text.replace("Round", "col"), words=True).rows == (("kale", "fig", "plum"),)


def test_words_in_the_command(tmp_path, capsys):
    (path := tmp_path / "cards.csv").write_text(FRUIT)
    command = ["calls", "--game", "2x2", "--balls", "8", "--win", "row", "--card", str(path)]
    assert main(command) == 2
    assert "--words" in capsys.readouterr().err
    assert (
        main([*command, "--words", "--called", "apple", "ice cream", "--at", "1", "--exact"]) == 0
    )
    assert "1/2" in capsys.readouterr().out


def test_too_many_named_cards_point_to_random_ones():
    with bp.options(effort="1e-6"), pytest.raises(bp.TooLarge, match="random cards") as caught:
        BINGO75.calls("2 lines", PAIR)
    assert (caught.value.mends[-1].argument, caught.value.mends[-1].value) == ("cards", 2)


def fruit():
    return Card.several(FRUIT, 2, words=True)


REFUSED = {
    "a card of 5 rows, but each needs 1": lambda: Card.several(FILES["indented"], 1),
    "a card of 10 rows": lambda: Card.several(json.dumps(A + B), 5),
    "a card of 5 rows, but each needs 2": lambda: Card.several(f"{rows(A)}\n{rows(B)}", 2),
    "a card of 4 rows": lambda: Card.several(rows(A[:4], "Al,{}") + rows(A[4:] + B, "Bo,{}"), 5),
    "not valid JSON": lambda: Card.several(FILES["indented"][:-30], 5),
    "same key twice": lambda: Card.several('{"a": [[1]], "a": [[2]]}', 1),
    "nested too deeply": lambda: Card("[" * 100_000),
    "sort the rows": lambda: Card("row,B,I,N,G,O\n1,1,2,3,4,5\n3,6,7,8,9,10"),
    "holds '2b'": lambda: Card.several(FILES["names"].replace("26", "2b"), 5),
    "holds '7e0'": lambda: Card.several("Al,7e0,1,2,3\nAl,5e0,4,6,8", 2),
    "'Bo lost', is not a card": lambda: Card.several(f"Al,{line(range(1, 16))}\nBo,lost", 3),
    "records no rows": lambda: BINGO90.calls("row", [line(range(1, 16))]),
    '"line" depends on them': lambda: BINGO75.calls("line", [line(sorted(filter(None, flat(A))))]),
    "both 0 and 6": lambda: Game(2, 2, 6).calls("row", ["0 1 / 2 3", "1 2 / 3 6"]),
    "both 0 and 5": lambda: Game(2, 2, 5).given([5]).calls("row", ["0 1 / 2 3"]),
    "both 0 and 7": lambda: Game(2, 2, 7).given([0]).given("7"),
    "at least 1, not 0": lambda: BINGO75.given([0]),
    "words=True": lambda: Card.several(FRUIT, 2),
    "6 distinct words": lambda: Game(2, 2, 5).calls("row", fruit()),
    "the word 'fig' twice": lambda: Card("fig, FIG", words=True),
    "among words": lambda: Card("fig, 7", words=True),
    "mix numbers with words": lambda: Game(2, 2, 9).given([1]).calls("row", fruit()),
    "runs words together": lambda: Game(2, 2, 9).given(["fig plum"]).calls("row", fruit()),
    "one phrase or several": lambda: BINGO90.given("fig plum"),
    "'B7x' is not a ball": lambda: BINGO90.given(["B7x"]),
    "'fig' is not a ball": lambda: BINGO90.given("7, fig"),
    "only in an unlettered game": lambda: BINGO75.given("fig"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refused(cause):
    with pytest.raises(bp.InputError) as caught:
        REFUSED[cause]()
    assert cause in str(caught.value)


LINES = [(4, 12, 17, 23, 28, 31, 36, 44, 49, 52, 58, 63, 71, 77, 85), tuple(range(5, 80, 5))]


@pytest.mark.parametrize(
    "form",
    ["{n},Ann:{}", "{n};Ann: {}", "Card {n}:{}", "{n},Ann,{}", "id:{n},{}", "{n}. {}", "{n},{}"],
)
def test_a_label_gives_no_ball_and_takes_none(form):
    cards = Card.several(rows(LINES, form), 3, columns=5)
    assert [card.rows[0] for card in cards] == LINES


LABELS = [
    "Ann{n}: ",
    "Ann=",
    "Ann = ",
    "Ann - ",
    "Mary-Jo -> ",
    "Card {n} - ",
    "{n},Ann=",
    "[{n}] ",
]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("mark", ", ")
def test_a_label_in_any_form(label, mark):
    cards = Card.several(rows(LINES, label + "{}", mark), 3, columns=5)
    assert [card.rows[0] for card in cards] == LINES


@pytest.mark.parametrize("label", ["", *LABELS])
@pytest.mark.parametrize("mark", ", ")
def test_a_card_on_each_line_keeps_its_rows(label, mark):
    tickets = [(balls[0::3], balls[1::3], balls[2::3]) for balls in LINES]
    texts = [
        label.format(n=n) + " / ".join(line(row, mark) for row in ticket)
        for n, ticket in enumerate(tickets, 1)
    ]
    assert [card.rows for card in Card.several("\n".join(texts), 3)] == tickets
    assert Card(texts[0]).rows == tickets[0]


@pytest.mark.parametrize("label", ["Ann=", "Ann = ", "Ann -> ", "Ann;", "Ann\t", "Ann | "])
def test_a_label_never_joins_a_word(label):
    with pytest.raises(bp.InputError, match=r"line 1: .*may open with a label"):
        Card(f"{label}fig,oat\nkale,plum", words=True)


@pytest.mark.parametrize("label", ["Ann: ", "Ann - ", "[Ann] ", "1. "])
def test_a_label_that_could_be_part_of_a_phrase(label):
    text = f"{label}fig,oat\nkale,plum\n"
    with pytest.raises(bp.InputError, match=r"line 1: .*may open with a label"):
        Card.several(text * 2, 2, words=True)
    with pytest.warns(UserWarning, match="may open with a label"):
        assert Card(text, words=True).rows[0][0] == f"{label}fig".lower()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["E=mc2,a", '"Ann=fig",a', "Abba - SOS,Queen - Flash"])
def test_a_phrase_is_no_label(text):
    assert Card(text, words=True).rows == (tuple(text.lower().replace('"', "").split(",")),)


def test_other_layouts():
    columns = [f"{letter}: {line(column)}" for letter, column in zip("BINGO", zip(*A))]
    assert Card.several("\n".join(columns * 2), 5) == [Card(A)] * 2
    assert Card.several(f"1\n{rows(A)}2\n{rows(B)}", 5) == [Card(A), Card(B)]
    assert Card("|B|I|N|G|O|\n|--|--|--|--|--|\n" + rows(A, "|{}|", "|")) == Card(A)


def test_a_data_frame_with_an_empty_cell():
    frame = pytest.importorskip("pandas").DataFrame(A, columns=list("BINGO"))
    for text in (
        frame.to_string(),
        frame.astype("Int64").to_string(),
        frame.to_csv(sep=";", decimal=","),
        frame.to_json(),
    ):
        assert Card(text) == Card(A)


def test_a_label_on_a_lone_line():
    assert Card("1,Ann:" + line(LINES[0])).rows == (LINES[0],)


@pytest.mark.parametrize("columns", [None, list("BINGO"), list("abcde"), range(1, 6)])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_data_frame_with_its_index(columns, separator):
    pandas = pytest.importorskip("pandas")
    first, second = (pandas.DataFrame(card, columns=columns) for card in (B, A))
    assert Card(first.to_csv(sep=separator)) == Card(B)
    assert Card(first.fillna(0).astype(int).to_string()) == Card(B)
    for text in (
        pandas.concat([first, second]).to_csv(sep=separator),
        pandas.concat([first, second], ignore_index=True).to_csv(sep=separator),
        first.to_csv(sep=separator) + second.to_csv(sep=separator),
        pandas.concat([first, second]).to_csv(sep=separator, header=False),
    ):
        assert Card.several(text, 5, columns=5) == [Card(B), Card(A)]


def test_other_data_frames():
    assert Card(",0,1\n0,fig,ice cream\n1,kale,plum", words=True).rows[1] == ("kale", "plum")
    assert Card.several("0,1,2,3,4\n" + rows(A), 5) == [Card(A)]
    named = "," + line(range(15)) + "\n" + rows(LINES, "T{n},{}")
    assert [card.rows[0] for card in Card.several(named, 3)] == LINES
    assert Card(",1,2\n0,3,4").rows == ((None, 1, 2), (None, 3, 4))


def spoilt(old, new):
    """Two cards, with a fault in the second, which is on lines 7 to 11."""
    return Card.several(rows(A) + "\n" + rows(B).replace(old, new), 5)


PLACED = {
    "line 1, .*unlike the other rows": lambda: Card.several("Ann - " + rows(B, mark=" "), 5),
    "line 2: .*unlike the lines": lambda: Card.several("1 2 / 3 4\n5 6 7 8", 2),
    "card 2: .* 14 twice, on line 8 and line 9": lambda: spoilt("13", "14"),
    "card 2: line 8 holds '2x'": lambda: spoilt("29", "2x"),
    "card 2: line 8 has 4 cells": lambda: spoilt("29,", ""),
    "card 2, from line 7: .* 4 rows": lambda: spoilt("2,25,42,54,68", "\n" + rows(A)),
    "card 2, from line 6, has 2": lambda: Card.several(rows(A + B[:2]), 5),
    r"card 2 \(line 8\) has 39": lambda: BINGO75.calls("line", spoilt("29", "39")),
    r"row 3 of card 2 \(line 9\)": lambda: BINGO75.calls("line", spoilt(",,", ",40,")),
    "card 2: line 2 has 14 balls": lambda: Card.several(rows([LINES[0], LINES[1][1:]]), 3),
    "card 1 is one line of 14 balls": lambda: BINGO90.calls("row", [line(LINES[0][1:])]),
    "row 1 of card 2: .*2.5": lambda: Card.several([[[1, 2]], [[2.5, 3]]], 1),
    "line 1, .*unlike the other cards": lambda: Card.several(
        f"Ann {line(LINES[0], ' ')}\n{line(LINES[1], ' ')}", 3
    ),
    "line 1 may open with the card's own": lambda: Card.several(rows(LINES, "{n},{} (sold)"), 3),
    "line 1: 0, 1, 2... may number": lambda: Card.several(rows([range(15), *LINES]), 3),
    "line 2: .*opens a quote": lambda: Card('a,b,c\n"d,e,f\ng,h,i', words=True),
    "line 1: 'Ann: fig' may open": lambda: Card.several("Ann: fig,a\nBo: oat,b", 1, words=True),
}


@pytest.mark.parametrize("cause", PLACED)
def test_an_error_names_the_card_and_its_line(cause):
    with pytest.raises(bp.InputError, match=cause):
        PLACED[cause]()


def test_words_in_another_encoding(tmp_path, capsys):
    path = tmp_path / "cards.csv"
    path.write_text("кот,дом\nлес,сад", encoding="cp1251")
    command = "calls --game 2x2 --balls 5 --win row --words --called кот --at 1 --exact --card"
    command = [*command.split(), str(path)]
    assert main([*command, "--encoding", "cp1251"]) == 0
    out, err = capsys.readouterr()
    assert ("1  1/4" in out, err) == (True, "")
    assert main(command) == 0
    assert "warning" in capsys.readouterr().err
    for wrong, cause in (("utf-8", "is not in"), ("nonesuch", "unknown"), ("hex", "unknown")):
        assert main([*command, "--encoding", wrong]) == 2
        assert f"{cause} --encoding" in capsys.readouterr().err


def columns(card, form="{letter}: {}", mark=", "):
    return "".join(
        form.format(line(balls, mark), letter=letter) + "\n"
        for letter, balls in lettered(card).items()
    )


COLUMNS = [
    "{letter}: {}",
    "{letter}:{},",
    "{letter} {}",
    "{letter} - {}.",
    "{letter} = [{}]",
    "{letter}) {}",
    "{letter};{};sold",
    "- **{letter}**: {}",
    "Column {letter}: {}",
    "Ann,{letter},{}",
]


@pytest.mark.parametrize("form", COLUMNS)
@pytest.mark.parametrize("mark", [", ", " ", ";", "\t"])
def test_a_column_on_each_line(form, mark):
    first, second = (columns(card, form, mark) for card in PAIR)
    assert Card(first) == Card(first.lower()) == Card(A)
    text = f"Hall B, 12 March 2026\n{first}\nCard 2\n{second}"
    assert Card.several(text, 5) == Card.several(text, 5, columns=5) == [Card(A), Card(B)]


@pytest.mark.parametrize(
    "text",
    [
        columns(A).replace("32, 33", "32, 33,"),  # as a spreadsheet pads a short line
        columns(A).replace("44, ", "44, , "),
        columns(A).replace("44, ", "44, Frei, "),
        columns(A).replace("\n", "\n\n"),
        columns(A, mark="-"),
        " / ".join(columns(A).splitlines()),
        "\n".join(sorted(columns(A).splitlines())),
        "\n".join(line(f"{letter}{n}" for n in balls) for letter, balls in lettered(A).items()),
    ],
)
def test_other_ways_to_type_columns(text):
    assert Card(text) == Card(A)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("23, ", "", "line 2: column I has 4 cells"),
        ("44, ", "44, 4O, ", "line 3: column N holds '4O'"),
        ("33", "33, ll", "line 3: column N holds 'll'"),
        ("G:", "B:", "no line of numbers for its column G"),
        ("G:", "Q:", "line 4: .* unlike the lines that hold a column each"),
    ],
)
def test_a_fault_in_a_column(old, new, cause):
    with pytest.raises(bp.InputError, match=cause):
        Card(columns(A).replace(old, new))


def test_cards_named_by_letters_are_no_columns():
    text = "".join(f"Card {letter}: {line(LINES[0])}\n" for letter in "ABCDEFGHIJKLMNOP")
    assert [card.rows[0] for card in Card.several(text, 3)] == [LINES[0]] * 16


def test_columns_in_the_command(tmp_path, capsys):
    (path := tmp_path / "card.txt").write_text(columns(A))
    command = "calls --win row --called 6 19 48 --at 1 --exact --card"
    assert main([*command.split(), str(path)]) == 0
    assert "1/72" in capsys.readouterr().out


def centred(word):
    return [[[word if n is None else n for n in row] for row in card] for card in PAIR]


LAYOUTS = {
    "spaces": lambda a, b: rows(a + b, mark=" "),
    "json": lambda a, b: json.dumps([a, b]),
    "names": lambda a, b: rows(a, "Ann,{}") + rows(b, "Bob,{}"),
    "lists beside names": lambda a, b: rows(a, "Ann,{}", " ") + rows(b, "Bob,{}", " "),
    "header": lambda a, b: "card,B,I,N,G,O\n" + rows(a, "1,{}") + rows(b, "2,{}"),
    "one line": lambda a, b: rows([flat(a), flat(b)]),
    "one named line": lambda a, b: rows([flat(a), flat(b)], "Card {n}: {}"),
    "slashes": lambda a, b: "\n".join("Ann," + " / ".join(map(line, card)) for card in (a, b)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("word", ["Frei", "⭐", "Free!", "免费", "(libre)"])
def test_any_word_in_the_centre_is_free(layout, word):
    cards = Card.several(LAYOUTS[layout](*centred(word)), 5)
    assert [flat(card.rows) for card in cards] == [flat(A), flat(B)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("slip", ["4O", "l7", "lO", "44?"])
def test_a_mistyped_number_is_not_free(layout, slip):
    with pytest.raises(bp.InputError) as caught:
        Card.several(LAYOUTS[layout](*centred(slip)), 5)
    assert "words=" not in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        rows(A).replace("23", "Frei"),
        rows(A, mark="-"),
        rows(A, "<td>{}</td>", "</td><td>"),
        rows(A + B) + "1,2,3,fig,oat\n" * 5,
        json.dumps([A, B, [list("abcde")] * 5]),
    ],
)
def test_words_are_not_advised_for_numbers(text):
    with pytest.raises(bp.InputError) as caught:
        Card.several(text, 5)
    assert "words=" not in str(caught.value)


def by_column(card):
    return json.dumps(list(zip(*card)))


@pytest.mark.parametrize(
    "ask",
    [
        lambda: BINGO75.calls("line", Card(by_column(A))),
        lambda: BINGO75.calls("line", Card(list(lettered(A).values()))),
        lambda: BINGO90.calls("row", Card(by_column(TICKET))),
        lambda: BINGO90.calls("row", Card(by_column(Card(TICKET).rows))),
        lambda: Game(2, 2, 9, free=".X/..").calls("row", Card("1 2 / * 3")),
        lambda: Card.several(by_column(TICKET), 3),
        lambda: Card.several(rows(zip(*TICKET)), 3, columns=5),
        lambda: Card.several("1 2 / 3 4 / 5 6", 2, columns=3),
    ],
)
def test_an_error_says_that_a_card_would_fit_if_transposed(ask):
    with pytest.raises(bp.InputError, match="would fit if transposed"):
        ask()


def test_transposing_is_not_advised_where_it_would_not_help():
    with pytest.raises(bp.InputError, match=r"column 1 takes 1 to 15$"):
        BINGO75.calls("line", Card(by_column(A).replace("14", "74")))


def test_a_name_wrapped_in_its_cell():
    text = "name,numbers\n" + rows(LINES, '"Ann\nRay {n}",{}')
    assert [card.rows[0] for card in Card.several(text, 3)] == LINES


def test_a_free_centre_between_empty_margins():
    text = rows(map(flat, centred("Frei")), ",Card {n},{},,")
    assert [flat(card.rows) for card in Card.several(text, 5)] == [flat(A), flat(B)]


@pytest.mark.parametrize("label", ["", "Ann: "])
@pytest.mark.parametrize("count", [1, 2])
def test_the_slash_of_a_free_centre_ends_no_row(label, count):
    texts = [label + " / ".join(line(row, " ") for row in card) for card in centred("N/A")]
    assert Card.several("\n".join(texts[:count]), 5) == [Card(A), Card(B)][:count]


@pytest.mark.parametrize(
    "form", ["Row {n}={}", ",Row {n}={}", ",,Row {n}: {}", ",Ann,{}", ", , {n}. {}", "id=1,{}"]
)
def test_a_label_takes_no_ball_and_a_margin_adds_no_cell(form):
    assert Card(rows(A, form)) == Card(A)


def test_a_ball_in_a_remark_is_refused():
    with pytest.raises(bp.InputError, match="line 1: 'Row 1=7' may hold a ball"):
        Card(rows(A, "Ann,Row {n}={}"))


def test_a_dash_before_numbers_with_decimal_points():
    cells = [f"{n}.0" if n else "Free!" for n in flat(A)]
    assert flat(Card("Ann - " + line(cells, " ")).rows) == flat(A)


def test_a_free_centre_after_a_serial_number_and_a_name():
    text = rows(map(flat, centred("Frei")), "{n},Ann {n},{}")
    assert [flat(card.rows) for card in Card.several(text, 5)] == [flat(A), flat(B)]
