"""Values that only the command takes: lists in one argument, ranges, and files."""

import codecs
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from bingoprob import Pity
from bingoprob.errors import InputError, short_repr, warn
from bingoprob.reading.arguments import read_count, read_integer, read_list

_SPACED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:\s\d{3})+")  # 1 200: one number, or two?
_COMMA_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+")  # 10,100: likewise
_ONE_NUMBER = re.compile(r"0,\d+%?(?:x\d+)?|\d+,\d+%|\d+(?:,\d{3})*,0\d\d")  # 0,5  1,5%  1,000
_RANGE_MARK = re.compile(r"\.\.|(?<=\d)[-–:]")
_FRACTION = re.compile(r"-?\d*[./]\d+")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx, .ods and .xls files begin


def _words(argument: str) -> list[str]:
    """What spaces or semicolons set apart. "5 %", "1 / 2" and "1 in 2" are one word each."""
    text = re.sub(r" +", " ", argument).replace(" %", "%")
    text = re.sub(r" ?/ ?| in ", "/", text)
    words = [word.strip(",") for word in re.split(r"[\s;]+", text)]
    return [word for word in words if word]


def _entries(arguments: list[str], name: str) -> list[str]:
    """Commas split a list, unless spaces or semicolons do or the commas could be a number's own."""
    if len(arguments) == 1 and _SPACED_THOUSANDS.fullmatch(arguments[0]):
        raise InputError(f"{name} {arguments[0]!r} is ambiguous: drop the spaces, or the quotes")
    words = []
    for argument in arguments:
        words += _words(argument)
    if len(words) != 1 or _ONE_NUMBER.fullmatch(words[0]):
        return words
    if _COMMA_THOUSANDS.fullmatch(words[0]):
        raise InputError(
            f"{name} {words[0]!r} is ambiguous: split a list with spaces, or drop the commas"
        )
    return words[0].split(",")


def _range(entry: str, name: str) -> list[int]:
    ends = [read_integer(end, name) for end in _RANGE_MARK.split(entry, maxsplit=1)]
    if ends[0] > ends[-1]:
        raise InputError(f"the range {short_repr(entry)} in {name} runs backwards")
    return read_list(range(ends[0], ends[-1] + 1), name)


def integers(arguments: list[str], name: str) -> list[int]:
    """Whole numbers, and ranges such as 10..40 or 10-40 that include both ends."""
    values: list[int] = []
    for argument in arguments:
        if argument.startswith("0,"):  # among whole numbers, 0,5 is a list
            values.append(0)
        for entry in _entries([argument.removeprefix("0,")], name):
            values += _range(entry, name)
    return values


def points(arguments: list[str], name: str) -> list[int | str]:
    """Whole numbers and ranges, or fractions such as 0.25 and 1/3 for the library to read."""
    values: list[int | str] = []
    for argument in arguments:
        if _FRACTION.fullmatch(argument):
            values.append(argument)
        else:
            values += integers([argument], name)
    return values


def numbers(arguments: list[str], name: str) -> list[str]:
    """Numbers for the library to read, where 20x50 repeats 20 fifty times."""
    values = []
    for entry in _entries(arguments, name):
        value, *repeat = re.split(r"[x×*]", entry, maxsplit=1)
        count = 1
        if repeat:
            count = read_count(repeat[0], f"the repeat in {short_repr(entry)}", 1)
        values += [value for _ in read_list(range(count), name)]  # read_list bounds the count
    return values


def count_or_list(typed: str, name: str) -> str | list[str]:
    """One whole number, which may be typed as 1,200, or a list of them, where 2x50 repeats 2."""
    if _COMMA_THOUSANDS.fullmatch(typed) or _SPACED_THOUSANDS.fullmatch(typed):
        return typed
    if typed.startswith("0,"):  # among whole numbers, 0,5 is a list
        return ["0", *numbers([typed.removeprefix("0,")], name)]
    listed = numbers([typed], name)
    return listed[0] if len(listed) == 1 else listed


def file_text(path: str, encoding: str | None = None, *, words: bool = False) -> str:
    """A file's text; "-" is stdin. `words` says that its letters matter, as those of balls do."""
    try:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {short_repr(path)}: {error.strerror}") from None
    if not data.strip(codecs.BOM_UTF8 + b" \t\r\n"):
        raise InputError(f"{short_repr(path)} is empty")
    if data.startswith(_WORKBOOKS):
        raise InputError(f"{short_repr(path)} is a workbook, not text: save its sheet as CSV")
    if encoding is not None:
        return _decoded(data, encoding, path)
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        if words:
            warn(
                f"{short_repr(path)} is not Unicode, so its words were read as Windows-1252: "
                "if it is in another encoding, name that, as in --encoding cp1251"
            )
        return data.decode("cp1252", "replace")


def _decoded(data: bytes, encoding: str, path: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(
            f"unknown --encoding {short_repr(encoding)}: use a name such as utf-8, cp1251 or "
            "shift_jis"
        ) from None
    except ValueError as error:
        raise InputError(f"{short_repr(path)} is not in --encoding {encoding}: {error}") from None


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Those of these flags that were typed."""
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def pity(args: Namespace) -> Pity | None:
    rules = given(args, "earn", "spend")
    if args.pity is not None:
        return Pity(args.pity, **rules)
    if rules:
        raise InputError(f"--{next(iter(rules))} needs --pity COST")
    return None


def at_most_one(args: Namespace, *names: str) -> None:
    flags = [f"--{name.replace('_', '-')}" for name in given(args, *names)]
    if len(flags) > 1:
        raise InputError(f"give {flags[0]} or {flags[1]}, not both")
