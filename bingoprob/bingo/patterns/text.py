"""Reading a win as people write it: "double line", "2 rows", "line or corners", a picture."""

import re
from dataclasses import dataclass, field

from bingoprob.bingo.patterns.grid import NAMED_SHAPES
from bingoprob.bingo.patterns.pictures import looks_like_picture, read_picture
from bingoprob.bingo.patterns.tree import Drawn, Named, Node, at_least, join
from bingoprob.errors import InputError, short_repr, unknown
from bingoprob.numbers.numerals import tidy
from bingoprob.reading.arguments import is_list, plain_words, read_count, read_list

_NAMES = {name: name for name in ("line", "hardway line", *NAMED_SHAPES)} | {
    "coverall": "blackout",
    "full house": "blackout",
    "full card": "blackout",
    "four corners": "corners",
    "4 corners": "corners",
    "hardway": "hardway line",
    "6 pack": "six pack",
    "9 pack": "nine pack",
    "letter x": "x",
    "+": "plus",
    "stamp": "postage stamp",
    "number": "cell",
    "large diamond": "diamond",
    "little diamond": "small diamond",
    "picture frame": "frame",
    "regular bingo": "line",
    "block of 9": "nine pack",
    "block of nine": "nine pack",
    "small picture frame": "inside square",
}
_NAMES |= {f"{row} line": f"{row} row" for row in ("top", "middle", "bottom")}
_NAMES |= dict.fromkeys(("centre row", "centre line", "center row", "center line"), "middle row")
_NAMES |= {name[-1]: name for name in NAMED_SHAPES if name.startswith("letter ")}
_SPELLINGS = {text.replace(" ", ""): name for text, name in _NAMES.items()}
_TWO_LINES = "double bingo"  # "bingo" alone is no name, since so many titles hold that word
_DRAW_IT = 'Any other pattern can be drawn, as in "X...X/.X.X./..X../..X../..X.."'
NUMBER_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
_COUNTS = {word: n for n, word in enumerate(NUMBER_WORDS.split(), 1)} | {
    "a": 1,
    "any": 1,
    "single": 1,
    "double": 2,
    "triple": 3,
}
_NUMBER = rf"\d+|{'|'.join(NUMBER_WORDS.split())}"
_COUNT = rf"(?:at least |any )?(\d+ ?|(?:{'|'.join(_COUNTS)}) )"
_ANY_CELLS = re.compile(rf"(?:any|early|quick|jaldi) ?({_NUMBER})(?: numbers| cells)?")
# "or" and "and" as words of their own, as in line-or-corners; their signs; and brackets.
_JOINTS = re.compile(r"(?i)([-_]?(?<![a-z])(?:or|and)(?![a-z])(?:[-_](?=[a-wyz\d]))?|[|&()])")


class _UnknownName(Exception):
    """Words that name no pattern. Only `parse` pays for finding the nearest name."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self.name = words.removeprefix("crazy ")  # any name may follow that word


@dataclass
class _Bracket:
    """What has been read since a bracket opened, as in `2 of (`."""

    count: int = 1
    choices: list[list[Node]] = field(default_factory=lambda: [[]])  # an "or" of "and"s

    def node(self) -> Node:
        return at_least(self.count, join("or", [join("and", parts) for parts in self.choices]))


def drawn(picture: object, anywhere: bool = False, rotate: bool = False) -> Drawn:
    if is_list(picture):
        rows = read_list(picture, "a picture")
        _refuse_cells(rows)
        picture = rows
    read = read_picture(picture)
    if not read.cells:
        raise InputError(
            f"the picture {short_repr(picture)} marks no cell: put an X on each that counts"
        )
    return Drawn(read, anywhere, rotate)


def _refuse_cells(rows: list[object]) -> None:
    """[(0, 0), (1, 1)] would draw a blank row and a full one, but it is how cells are listed."""
    pairs = [row for row in rows if isinstance(row, tuple) and list(map(type, row)) == [int, int]]
    if len(set(pairs)) == len(rows) and (0, 0) in pairs:
        raise InputError(
            f'{short_repr(rows)} looks like a list of (row, column): draw the cells, as in "X./.X"'
        )


def is_pattern(text: str) -> bool:
    try:
        _parse(text)
    except (InputError, _UnknownName):
        return False
    return True


def parse(text: str) -> Node:
    try:
        return _parse(text)
    except _UnknownName as error:
        names, aliases = dict.fromkeys(_NAMES.values()), [*_NAMES, _TWO_LINES]
        raise unknown("pattern", error.name, names, aliases, _DRAW_IT) from None


def _parse(text: str) -> Node:
    """Brackets nest to any depth, so this keeps a stack. "and" binds more tightly than "or"."""
    outer: list[_Bracket] = []
    bracket = _Bracket()
    just_closed: Node | None = None
    split = _JOINTS.split(tidy(text))
    pieces = split[::2]
    joints = [*split[1::2], ""]  # the one that follows each piece
    for piece, joint in zip(pieces, joints):
        if joint == "(":
            counted = re.fullmatch(rf"(?:{_COUNT}of)?", plain_words(piece))
            if just_closed or not counted:
                raise InputError(f'a bracket in {short_repr(text)} needs "or" or "and" before it')
            outer.append(bracket)
            bracket = _Bracket(_count(counted[1] or "1", piece))
            continue
        if just_closed and piece.strip():
            raise InputError(f'a bracket in {short_repr(text)} needs "or" or "and" after it')
        bracket.choices[-1].append(just_closed or _single(piece))
        just_closed = None
        if joint == ")":
            if not outer:
                raise InputError(f"{short_repr(text)} closes a bracket that it never opened")
            just_closed = bracket.node()
            bracket = outer.pop()
        elif joint == "|" or "or" in joint.lower():
            bracket.choices.append([])
    if outer:
        raise InputError(f"{short_repr(text)} leaves a bracket open")
    return bracket.node()


def _spelled(words: str) -> str | None:
    joined = words.replace(" ", "")
    return _SPELLINGS.get(joined) or _SPELLINGS.get(joined.removesuffix("s"))


def _name(words: str) -> Named | None:
    name = _spelled(words)
    if name is not None:
        return Named(name)
    name = _spelled(words.removeprefix("crazy"))
    if name is None:
        return None
    if name in NAMED_SHAPES and name != "cell":
        return Named(f"crazy {name}")
    return Named(name)  # it is the same in every turn, or is the game's to define


def _count(word: str, text: str) -> int:
    word = word.strip()
    return _COUNTS.get(word) or read_count(word, f"the count in {short_repr(text)}", 1)


def _single(text: str) -> Node:
    """A picture, a name, "any 5", or a count and a name."""
    upright = text.rstrip().removesuffix(" turned any way")
    picture = upright.removesuffix(" anywhere")
    if looks_like_picture(picture):
        return drawn(picture, anywhere=picture != upright, rotate=upright != text.rstrip())
    if re.match(r"\s*-\d", text):
        raise InputError(f"the count in {short_repr(text)} must be at least 1")
    words = plain_words(text)
    if words.removeprefix("any ").replace(" ", "") == _TWO_LINES.replace(" ", ""):
        return at_least(2, Named("line"))
    named = _name(words.removeprefix("any "))
    if named is not None:
        return named
    cells = _ANY_CELLS.fullmatch(words)
    if cells is not None:
        return at_least(_count(cells[1], text), Named("cell"))
    counted = re.fullmatch(rf"{_COUNT}(.+)", words)
    if counted is None:
        raise _UnknownName(words)
    named = _name(counted[2])
    if named is None:
        raise _UnknownName(counted[2])
    return at_least(_count(counted[1], text), named)
