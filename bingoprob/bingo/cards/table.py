"""Cards in a table that holds more than their cells, or whose header orders its columns.

Each reader here gives None where the text is no such table, and `text.py` then reads it.
"""

import re
from itertools import groupby, pairwise

from bingoprob.bingo.cards.cells import (
    FEWEST_ON_A_CARD,
    LETTERS,
    TICKET_CELLS,
    TICKET_NUMBERS,
    TICKET_WIDTH,
    Sheet,
    count_numbers,
    is_cell,
    is_number,
    is_word,
    plain_word,
    split_at_slashes,
    with_free_centre,
)
from bingoprob.errors import InputError, short_repr
from bingoprob.reading.tables import Line, is_numbering, separators_in, split_table

_NAME_HEADING = re.compile(
    r"(?:card|ticket|board|player|serial|name)?[ _]?(?:id|no\.?|number|name|#)?"
)
_WHOLE_CARD = [f"{letter}{row}" for row in range(1, 6) for letter in LETTERS.lower()]
_SHORTEST_RUN = 3  # of numbers in a row or a list, or of headings such as n1, n2, n3
_SMALLEST_CARD = 9  # cells, of a card on one line
_MOST_TITLES = 10  # lines above a data frame; each try at its header reads the whole table
_LONGEST_ROW = TICKET_WIDTH


def split_cards(texts: list[str], words: bool) -> list[Line]:
    """Every line's cells, under one separator."""
    if words or not any(map(_has_a_run, texts)):
        return split_table(texts).lines
    return split_table(texts, _separators_in_a_row).lines


def _has_a_run(text: str) -> bool:
    return len(re.findall(r"\d+", text)) >= _SHORTEST_RUN


def _separators_in_a_row(line: Line, separator: str) -> int:
    """A title's commas say nothing of the rows."""
    return separators_in(line, separator) if _has_a_run(line.text) else 0


def _headings(line: Line) -> list[str]:
    return [cell.lower() for cell in line.cells]


# A header that picks out the cells


def under_header(table: list[Line], words: bool) -> Sheet | None:
    """The cells, if a header picks them out or puts them in another order."""
    for n, line in enumerate(table):
        if n <= _MOST_TITLES:
            sheet = _under_frame_header(line, table[n + 1 :], words)
            if sheet is not None:
                return sheet
        kept = _ordered(_headings(line), words)
        if kept is not None:
            return _under_ordering_header(_headings(line), kept, table[n + 1 :], words)
        if count_numbers(line) > 1:
            return None
    return None


def _ordered(headings: list[str], words: bool) -> list[int] | None:
    """The columns that a header gives to the cells: B I N G O, B1 to O5, or such as n1, n2, n3."""
    for wanted in (list(LETTERS.lower()), _WHOLE_CARD):
        if sorted(heading for heading in headings if heading in wanted) == sorted(wanted):
            return [headings.index(heading) for heading in wanted]
    runs: dict[str, list[tuple[int, int]]] = {}  # for each stem, its numbers and their columns
    for column, heading in enumerate(headings):
        match = re.fullmatch(r"([a-z]+)[ _]?(\d{1,3})", heading)
        if match:
            runs.setdefault(match[1], []).append((int(match[2]), column))
    if not runs:
        return None
    stem = max(sorted(runs), key=lambda each: len(runs[each]))
    counts, columns = zip(*sorted(runs[stem]))
    if len(counts) < _SHORTEST_RUN or any(b != a + 1 for a, b in pairwise(counts)):
        return None
    if words:  # "round 1", "round 2" and "round 3" may well be balls
        are_balls = stem not in ("col", "column", "word", "cell")
    else:  # so are B1, B2 and B3; but N1 is none
        are_balls = (stem, counts[0]) != ("n", 1) and all(is_number(headings[i]) for i in columns)
    return None if are_balls else list(columns)


def _under_ordering_header(
    headings: list[str], kept: list[int], below: list[Line], words: bool
) -> Sheet | None:
    blocks = _rows(below, headings, words)
    has_other_columns = sum(map(bool, headings)) > len(kept)
    is_telling = words or has_other_columns or kept != sorted(kept) or len(kept) == len(_WHOLE_CARD)
    if not blocks or not is_telling:
        return None
    for line in Sheet(blocks).lines:
        if _ordered(_headings(line), words) and not is_number(line.cells[-1]):
            raise InputError(f"{line.where} is a header unlike the first: use one order")
        if len(line.cells) <= max(kept[:-1]) or any(line.cells[len(headings) :]):
            return None
    return _sheet(blocks, headings, kept, _name_column(headings))


def _under_frame_header(header: Line, below: list[Line], words: bool) -> Sheet | None:
    """A data frame is saved with its index, which has no heading, and may number its columns."""
    numbered = [cell for cell in header.cells if cell.isdecimal()]
    if len(header.filled) < 2 or len(numbered) == 1 or not is_numbering(numbered):
        return None
    below = [line for line in below if line.filled != header.filled]
    blocks = _rows([_with_missing_free(line) for line in below], [], words)
    rows = Sheet(blocks).lines
    if len({len(row.cells) for row in rows}) != 1:
        return None
    headings = _headings(header)
    is_printed = len(rows[0].cells) == len(headings) + 1 and bool(rows[0].cells[-1])
    if is_printed:  # then not even an empty cell stands over the index
        headings.insert(0, "")
    if len(headings) != len(rows[0].cells) or headings[0] or not headings[-1]:
        return None
    from_one = numbered[:1] == ["1"]
    if from_one and not _repeats(numbered, rows):  # it may be a row of a card
        return None
    kept = [i for i, heading in enumerate(headings) if heading.isdecimal()]
    kept = kept or _ordered(headings, words) or []
    index = [row.cells[0] for row in rows]
    if is_index(index):
        kept = kept or [i for i, heading in enumerate(headings) if not _names_no_cell(heading)]
    elif is_printed or from_one or not all(index) or not any(row.cells[-1] for row in rows):
        return None  # any other index needs a header that leaves no doubt
    if len(kept) < 2:
        return None
    name_column = _name_column(headings)
    if name_column is None and not any(map(is_cell, index)):
        name_column = 0
    return _sheet(blocks, headings, kept, name_column)


def _with_missing_free(line: Line) -> Line:
    """A data frame prints an empty cell as NaN or <NA>."""
    return line.with_cells(["*" if cell in ("NaN", "<NA>") else cell for cell in line.cells])


def is_index(cells: list[str]) -> bool:
    """Whether a column counts the rows, of the whole file or of each card."""
    if cells[0] not in cells[1:]:
        return is_numbering(cells)
    height = cells.index(cells[0], 1)
    return is_numbering(cells[:height]) and cells == cells[:height] * (len(cells) // height)


def _repeats(numbers: list[str], rows: list[Line]) -> bool:
    return any(cell in numbers for row in rows for cell in row.cells)


def is_name_heading(heading: str) -> bool:
    """Whether a column under it can only name the card, as one under "number" need not."""
    return heading.lower() not in ("", "number") and _names_no_cell(heading.lower())


def _names_no_cell(heading: str) -> bool:
    return heading == "row" or bool(_NAME_HEADING.fullmatch(heading))


def _name_column(headings: list[str]) -> int | None:
    """The card's own name tells more than its player's."""
    found = [i for i, each in enumerate(headings) if each and _NAME_HEADING.fullmatch(each)]
    return min(found, key=lambda i: headings[i].startswith(("player", "name")), default=None)


# The rows of a table, and the cards that they make


def _rows(table: list[Line], headings: list[str], words: bool) -> list[list[Line]]:
    """The runs of lines that are no header, title or total."""

    def is_row(line: Line) -> bool:
        if _headings(line) == headings:
            return False
        if words:
            return len(line.filled) > 1
        if is_summary(line):
            return False
        # A row full of slips must be refused later, and not skipped as a title.
        has_slips = len(line.filled) > _SHORTEST_RUN and re.search(r"\d", "".join(line.filled[1:]))
        return count_numbers(line) > 1 or bool(has_slips)

    return [list(run) for are_rows, run in groupby(table, is_row) if are_rows]


def is_summary(line: Line) -> bool:
    """Whether a line has the totals, or the balls that were called."""
    label = "".join(line.filled[:1]).lower().rstrip("s:")
    return label in ("total", "sum", "call", "called", "drawn")


def _sheet(
    blocks: list[list[Line]], headings: list[str], kept: list[int], name_column: int | None
) -> Sheet:
    """The `kept` columns, in a block for each name if the rows of a card share one."""
    lines = Sheet(blocks).lines
    if "row" in headings:
        _check_order(lines, headings.index("row"))
    firm = False
    if name_column is not None:
        runs = _by_name(lines, name_column)
        names = [run[0].cell(name_column).lower() for run in runs]
        is_scattered = len(set(names)) < len(names) and not names[0].startswith("row")
        if len(runs) < len(lines):
            blocks = runs
            firm = True
        elif is_scattered and len(kept) <= _LONGEST_ROW:
            raise InputError("the rows of each card lie apart: sort the table by its names")
    picked = []
    for block in blocks:
        picked.append([line.with_cells([line.cell(i) for i in kept]) for line in block])
    return Sheet(picked, firm)


def _check_order(lines: list[Line], column: int) -> None:
    first = lines[0].cell(column)
    for before, line in pairwise(lines):
        last, row = before.cell(column), line.cell(column)
        if re.fullmatch(r"\d{1,8}", last) and row not in (str(int(last) + 1), first):
            raise InputError(
                f"{line.where} has row {short_repr(row)} after row {last}: sort the rows"
            )


def _by_name(lines: list[Line], column: int) -> list[list[Line]]:
    """A card's name is on each of its rows, or on the first alone."""
    runs: list[list[Line]] = []
    present = ""
    for line in lines:
        name = plain_word(line.cell(column))
        if not runs or name not in ("", present):
            runs.append([])
            present = name
        runs[-1].append(line)
    return runs


# A card on each line, with a slash between its rows


def between_slashes(texts: list[str]) -> Sheet | None:
    """A block for each line such as "Ann: 1 2 3 / 4 5 6"."""
    blocks = []
    others = []
    for n, text in enumerate(texts, 1):
        parts = []
        if "/" in text:
            parts = split_table(split_at_slashes(text.removeprefix(opening_label(text)))).lines
        rows = [Line(f"line {n}", part.cells, text) for part in parts]
        if len(rows) > 1 and len(rows[0].cells) > len(rows[1].cells) and is_word(rows[0].cells[0]):
            rows[0] = rows[0].with_cells(rows[0].cells[1:])  # a name, as in "Ann,1,2 / 3,4"
        freed = [row.with_cells(with_free_centre(row.cells)) for row in rows]
        if len(rows) > 1 and all(map(_is_plain_row, freed)):
            blocks.append(rows)
        else:
            others.append(Line(f"line {n}", re.findall(r"\w+", text), text))
    if not blocks:
        return None
    for line in others:
        is_row = count_numbers(line) > _SHORTEST_RUN or _is_plain_row(line)
        if is_row and not is_summary(line):
            raise line.error(f"{short_repr(line.text)} is unlike the lines that hold a card each")
    return Sheet(blocks, firm=True)


def _is_plain_row(line: Line) -> bool:
    return count_numbers(line) > 1 and all(map(is_cell, line.cells))


# Numbers beside names or remarks, with no header to pick them out

_MARK = r"[,;|\t]"
_LABEL = re.compile(rf"(?:\d+ ?{_MARK} ?(?=[^\W\d]))?(?P<name>[^:,;|\t]+):(?P<space> )?")
# Ann = or Card 1 -, before a run of numbers. A dash among dashes is a blank.
_LINKED_LABEL = re.compile(
    rf"(?:\d+ ?{_MARK} ?)?(?P<name>[^\W\d][^:=,;|\t]*?)(?: *(?:[-=]>|=|→) *| +- +)"
    r"(?=(?:[BINGO]?\d+(?:\.0+)?|\*)?(?:[ ,;|\t/]+(?:[BINGO]?\d+(?:\.0+)?|\*|(?i:free)|"
    r"(?![-._])[^\d ,;|\t/]+(?=[ ,;|\t]+\d))){2})"  # the last is a word for the free cell
)
_MARGIN = re.compile(rf"^(?:{_MARK} *)+")  # a spreadsheet's empty cells
_LIST_NUMBER = re.compile(r"#\d+ |\[\d+,?\] |\(\d+\) |\d+[.):] ")
_KEY = re.compile(rf"{_NAME_HEADING.pattern}|nr|seat|table|book|strip|sheet|game")  # as in id:7
_LABEL_AND_BALL = re.compile(r"(?P<name>[^\W\d].*?) *(?:[:=→]|[-=]>) *\d\d?(?:\.0+)?")
_SLIP = re.compile(r"\d.{0,2}|\d+;\d+|[-+]?[\d.,]+(?:[eE][-+]?\d+)?")
_LONGEST_LABEL = 100  # characters; it bounds the work of matching
_FEWEST_ON_ONE_LINE = 4  # numbers; a lone line with fewer is a title, such as a date


def beside_text(texts: list[str]) -> Sheet | None:
    """The numbers, if some column beside them holds names or remarks."""
    split = _split_after_labels(texts)
    table = _spread(split)
    top = next((n for n, line in enumerate(table) if count_numbers(line) > 1), 0)
    above = [_headings(line) for line in table[:top] if line.filled]
    headings = above[-1] if above else []
    blocks = _rows(table[top:], headings, words=False)
    rows = Sheet(blocks).lines
    taken = {row.where for row in rows}
    if not _are_rows(rows, [line for line in table if line.where not in taken]):
        return None

    columns: dict[int, list[str]] = {}
    for row in rows:
        for i, cell in enumerate(row.cells):
            columns.setdefault(i, []).append(cell)
    text_columns = {i for i, cells in columns.items() if _is_text(cells)}
    if any(_is_title(row, text_columns) for row in rows):
        return None
    headings, named = _named_columns(headings, split[top], len(columns))
    remarks = text_columns - _centre_column(columns, text_columns)
    kept = [i for i in columns if i not in remarks | named]
    if remarks != text_columns:  # a card with a free centre has no other blanks
        kept = [i for i in kept if any(columns[i])]
    numbers = [count_numbers(row) for row in rows]
    is_lone_title = len(rows) == 1 and numbers[0] < _FEWEST_ON_ONE_LINE
    is_mostly_blank = len(kept) * len(rows) > TICKET_WIDTH * sum(numbers)
    if not (text_columns or named) or is_lone_title or len(kept) < 2 or is_mostly_blank:
        return None

    kept = _without_serial_numbers(kept, columns, remarks, rows[0])
    # Drop the empty margins: before a name, and at the end unless that is a ticket's last column.
    start = next((i for i in kept if any(columns[i])), 0)
    last_name = max((i for i in remarks if i < start), default=-1)
    kept = [i for i in kept if i > last_name]
    while len(kept) not in (1, TICKET_WIDTH, TICKET_CELLS) and not any(columns[kept[-1]]):
        kept.pop()
    if last_name == kept[0] - 1 and last_name in remarks:
        _refuse_ball_in_label(rows, last_name, len(kept))
    if min(numbers) >= TICKET_NUMBERS:
        _refuse_lost_cards([line for line in table[top:] if line.where not in taken], headings)
    name_column = _name_column(headings)
    if name_column not in named:
        name_column = 0 if 0 in text_columns else None
    return _sheet(blocks, headings, kept, name_column)


def opening_label(text: str) -> str:
    """What opens a line and names it, such as "Card 1: ", "Ann:", "1,Ann:", "Ann - " or "1. "."""
    inside = _MARGIN.sub("", text)
    if inside != text:
        label = opening_label(inside)
        is_before_balls = label and re.match(r"[\d*]", inside.removeprefix(label))
        return text.removesuffix(inside) + label if is_before_balls else ""
    match = _LIST_NUMBER.match(text)
    if match and re.match(r" *[\d*]", text[match.end() :]):
        return match[0]
    match = _LINKED_LABEL.match(text[:_LONGEST_LABEL])
    if match and _is_name(match["name"]):
        return match[0]
    match = _LABEL.match(text)
    if match is None:
        return ""
    if match["space"]:
        return match[0]
    name = match["name"].strip().lower()
    is_numbered_key = re.fullmatch(rf"(?:{_KEY.pattern}) ?\d+", name) and not name.isdecimal()
    is_name = name[-1:].isalpha() and not _KEY.fullmatch(name)
    if (is_name or is_numbered_key) and re.match(r"\d\d?\b", text[match.end() :]):
        return match[0]
    return ""


def _is_name(text: str) -> bool:
    """Unlike "B7" or "Ann 4 12", which hold cells, or the key of "id=7". "Card 1" is a name."""
    *words, last = text.split()
    if re.fullmatch(r"(?i)(?:\w+_)?id", last):
        return False
    if last.isdecimal():
        return bool(words) and _is_numbered(words[-1].lower())
    return not any(map(is_cell, [*words, last]))


def _is_numbered(word: str) -> bool:
    return word == "row" or bool(_KEY.fullmatch(word))


def _split_after_labels(texts: list[str]) -> list[Line]:
    """The lines, with a label as their first cell whatever marks it holds."""
    labels = {f"line {n}": opening_label(text) for n, text in enumerate(texts, 1)}
    rests = [text.removeprefix(label) for text, label in zip(texts, labels.values())]
    lines = []
    for line in split_cards(rests, words=False):
        label = labels[line.where]
        if label:
            label_alone = _MARGIN.sub("", label)
            name = label_alone.strip()
            if _LIST_NUMBER.fullmatch(label_alone):  # as a bare number, it would look like a slip
                name = f"row {name}"
            line = line._replace(cells=[name, *line.cells], text=label + line.text)
        lines.append(line)
    return lines


def _spread(lines: list[Line]) -> list[Line]:
    """With each cell that lists numbers made into one cell for each."""
    spread = []
    row_lengths = set()
    for line in lines:
        cells = []
        for cell in line.cells:
            parts = re.split(r"[\s,;]+", cell)
            if len(parts) in row_lengths or len(parts) >= _SMALLEST_CARD:  # unlike 26 Dec 2026
                freed = with_free_centre(parts)
            else:
                freed = parts
            if len(parts) >= _SHORTEST_RUN and all(map(is_cell, freed)):
                row_lengths.add(len(parts))
                cells += parts
            else:
                cells.append(cell)
        spread.append(line.with_cells(cells))
    return spread


def _are_rows(rows: list[Line], others: list[Line]) -> bool:
    """A title with numbers in it is no row: it would leave true rows out, or lie askew to them."""
    if not rows:
        return False
    numbers = [count_numbers(row) for row in rows]
    if max(numbers) - min(numbers) > 1 and min(numbers) < _SMALLEST_CARD:
        return False
    for line in others:
        cells = re.split(r"[\s,;|]+", line.text)
        if any(map(is_number, cells)) and all(map(is_cell, cells)):
            return False
    forms = {(bool(opening_label(row.text)), bool(re.search(_MARK, row.text))) for row in rows}
    return len(forms) == 1


def _is_text(cells: list[str]) -> bool:
    """A slip such as 2l is no remark, though it be alone in its column."""
    strays = [cell for cell in cells if not is_cell(cell)]
    has_slips = any(_SLIP.fullmatch(cell) for cell in strays)
    return bool(strays) and not has_slips and not any(map(is_number, cells))


def _centre_column(columns: dict[int, list[str]], text_columns: set[int]) -> set[int]:
    """Where each line is a card, a column of words in the middle of its numbers is no remark."""
    numbered = [i for i, cells in columns.items() if any(map(is_number, cells))]
    if numbered and numbered[0] + 1 in text_columns:  # a serial number, before a name
        del numbered[0]
    half = len(numbered) // 2
    if len(numbered) < FEWEST_ON_A_CARD or len(numbered) % 2 == 1:
        return set()
    centre = numbered[half] - 1
    if centre in text_columns and numbered[half - 1] == centre - 1:
        return {centre}
    return set()


def _is_title(row: Line, text_columns: set[int]) -> bool:
    strays = {i for i, cell in enumerate(row.cells) if not is_cell(cell)}
    among_numbers = [
        i
        for i in strays - text_columns
        if i > 0 and is_number(row.cell(i - 1)) and is_number(row.cell(i + 1))
    ]
    if len(among_numbers) == 1:  # it may be the free cell
        strays.remove(among_numbers[0])
    return len(strays) > 1 and any(row.cells[i].isalpha() for i in strays - text_columns)


def _named_columns(headings: list[str], first: Line, width: int) -> tuple[list[str], set[int]]:
    """The headings, unless they are a title, and the columns that they give to names.

    A header has a cell over every column, or over a list of numbers.
    """
    typed_width = len(first.cells)
    if opening_label(first.text):
        typed_width -= 1
    is_over_list = len(headings) == typed_width < width
    is_over_list |= len(headings) == 2 and headings[1].startswith("number")
    is_over_each = len(headings) == typed_width == width and all(headings)
    if len(headings) < 2 or not (is_over_list or is_over_each):
        return [], set()
    named = {i for i, each in enumerate(headings) if is_name_heading(each)}
    if is_over_list:  # only the first heading is sure to be over its own column
        named &= {0}
        if not headings[0]:
            named.add(0)  # a data frame's index
    return headings, named


def _without_serial_numbers(
    kept: list[int], columns: dict[int, list[str]], text_columns: set[int], first: Line
) -> list[int]:
    """A card's cells lie side by side, so a lone number before its name is no ball."""
    used = [i for i in kept if any(columns[i])]
    if len(used) <= _SHORTEST_RUN:
        return kept
    if any(used[0] < i < used[1] for i in text_columns):
        return [i for i in kept if i > used[0]]
    after = columns.get(used[-1] + 1, [""])
    is_numbered = len(used) >= _SMALLEST_CARD and is_numbering(columns[used[0]])
    if is_numbered and all(re.match(r"\d\d?\b\D*$", cell) for cell in after):
        raise InputError(
            f"{first.where} may open with the card's own number, and {short_repr(after[0])} may "
            "hold a ball: give each ball a cell of its own, or add a header"
        )
    return kept


def _refuse_ball_in_label(rows: list[Line], column: int, width: int) -> None:
    """A cell such as "Ann=6" is no mere name, before rows that are one short of a usual size."""
    if width + 1 not in (len(LETTERS), TICKET_NUMBERS, len(_WHOLE_CARD)):
        return
    for row in rows:
        match = _LABEL_AND_BALL.fullmatch(row.cell(column))
        if match and not _KEY.fullmatch(match["name"].lower()):
            raise row.error(
                f"{short_repr(match[0])} may hold a ball: give it a cell of its own, or remove it"
            )


def _refuse_lost_cards(skipped: list[Line], headings: list[str]) -> None:
    """Where each line is a card, one that is skipped would not be missed."""
    for line in skipped:
        filled = [cell.lower() for cell in line.filled]
        if len(filled) > 1 and filled != headings and not is_summary(line):
            raise InputError(
                f"{line.where}, {short_repr(' '.join(line.cells))}, is not a card: remove it"
            )
