"""Writing the command's answers: tables, summaries, formulas and figures."""

from __future__ import annotations

import html
import json
import re
from argparse import Namespace
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import sympy

from bingoprob import Distribution, Table, __version__, plot, summary, table
from bingoprob.cli import values
from bingoprob.errors import InputError, TooLarge, short_repr
from bingoprob.reading.arguments import plain_words, read_choice
from bingoprob.report.plots import require_matplotlib
from bingoprob.tables.summaries import named_statistics

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS: dict[str, Callable[..., str]] = {
    "text": str,
    "csv": Table.to_csv,
    "markdown": Table.to_markdown,
    "latex": Table.to_latex,
    "json": Table.to_json,
    "html": Table.to_html,
}

_MEASURES = ("pmf", "cdf", "sf", "hazard")
_FORMULA_VARIABLES = {"cdf": "n", "pgf": "z"}
_MARKDOWN_PUNCTUATION = re.compile(r"[!-+./<-@\[-`{-~-]")


def chosen_format(args: Namespace) -> str:
    name = read_choice(args.format, "format", FORMATS)
    given = _latex_options(args)
    is_latex_table = name == "latex" and not getattr(args, "formula", None)
    if given and not is_latex_table:
        flag = next(iter(given)).replace("_", "-")
        raise InputError(f"--{flag} is for a table with --format latex")
    return name


def _latex_options(args: Namespace) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in ("label", "math", "two_column")}
    return {name: value for name, value in options.items() if value not in (None, False)}


def cell_options(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("places", "digits", "exact", "style", "caption")}


def written(result: Table, args: Namespace) -> str:
    return FORMATS[chosen_format(args)](result, **_latex_options(args))


def save_figure(path: str, draw: Callable[[Axes], object]) -> None:
    require_matplotlib()
    from matplotlib.figure import Figure  # a bare Figure needs no display

    figure = Figure(figsize=(6.4, 4), layout="constrained")
    draw(figure.subplots())
    try:
        figure.savefig(path, dpi=200)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot write the plot {short_repr(path)}: {error}") from None


def _transformed(column: Distribution, args: Namespace) -> Distribution:
    for name in ("min_of", "max_of", "sum_of", "plus", "capped", "times"):
        value = getattr(args, name)
        if value is not None:
            column = getattr(column, name)(value)
    return column


def _summary(column: Distribution, percentiles: list[str], args: Namespace) -> str:
    names = ["mean", "median", "mode", *percentiles]
    # The JSON has each cell as it is written, where the records have only its number.
    [texts] = json.loads(summary(column, show=names, **cell_options(args)).to_json())["rows"]
    return ", ".join(f"{name} {text}" for name, text in zip(names, texts))


def _lead(label: str) -> str:
    return f"{label}: " if label else ""


def _asked_to_show(args: Namespace) -> tuple[Any, list[str]]:
    """The measures in `--show`, and its percentiles."""
    measures, percentiles = [], []
    for name in named_statistics(" ".join(args.show or [])):
        if name.endswith("%"):
            percentiles.append(name)
        elif re.search(r"\d", name):
            raise InputError(f"--show takes a percentile with its sign, such as 99%, not {name}")
        else:
            measures.append(read_choice(name, "measure", _MEASURES))
    return measures or ["pmf", "cdf"], list(dict.fromkeys(percentiles))


def distribution(result: Distribution, args: Namespace) -> str:
    return distributions({"": result}, args)


def distributions(results: Mapping[str, Distribution], args: Namespace) -> str:
    """A table with a column for each label, or the formulas; and the plot, if one is asked for."""
    values.at_most_one(args, "min_of", "max_of", "sum_of")
    form = chosen_format(args)
    measures, percentiles = _asked_to_show(args)
    columns = {label: _transformed(result, args) for label, result in results.items()}
    if len(columns) == 1:  # a lone column needs no label
        [column] = columns.values()
        columns = {"": column}

    if args.log and args.plot is None:
        raise InputError("--log needs --plot FILE")
    if percentiles and (form != "text" or args.formula is not None):
        raise InputError(
            f"--show {percentiles[0]} goes in the summary, which stands only under a table with "
            "--format text"
        )
    rows = None
    if args.at:
        rows = values.points(args.at, "--at")
    if args.plot is not None:
        percent = plain_words(args.style) == "percent"
        draw = partial(plot, columns, show=measures[:1], at=rows, log=args.log, percent=percent)
        save_figure(args.plot, lambda ax: draw(ax=ax))
    if args.formula is not None:
        return _formulas(columns, args.formula, form)

    made = table(columns, show=measures, at=rows, quantity=args.quantity, **cell_options(args))
    text = written(made, args)
    if form != "text":
        return text
    summaries = [
        _lead(label) + _summary(column, percentiles, args) for label, column in columns.items()
    ]
    return "\n".join([text, "", *summaries])


def _formulas(columns: Mapping[str, Distribution], asked: str, form: str) -> str:
    """What `--formula` prints."""
    kind = read_choice(asked, "formula", _FORMULA_VARIABLES)
    if form == "csv":
        raise InputError("a formula has no rows for --format csv: use text or json")
    variable = _FORMULA_VARIABLES[kind]
    if kind == "cdf":
        formulas = {label: column.cdf_formula(variable) for label, column in columns.items()}
    else:
        formulas = {label: column.pgf(variable) for label, column in columns.items()}
    if form != "json":
        return "\n".join(_labelled(label, formula, form) for label, formula in formulas.items())
    document = {
        "format": "bingoprob-formula",
        "format_version": 1,
        "library_version": __version__,
        "kind": kind,
        "variable": variable,
        "formulas": [
            {
                "label": label,
                "model": str(columns[label].rules),
                "text": _printed(formula),
                "latex": _printed(formula, sympy.latex),
            }
            for label, formula in formulas.items()
        ],
    }
    return json.dumps(document, indent=2)


def _labelled(label: str, formula: object, form: str) -> str:
    label = " ".join(label.split())
    if form == "latex":
        comment = f"% {label}\n" if label else ""
        return comment + _printed(formula, sympy.latex)
    if form == "markdown":
        escaped = _MARKDOWN_PUNCTUATION.sub(r"\\\g<0>", label)
        heading = f"{escaped}:\n\n" if label else ""
        return f"{heading}$$\n{_printed(formula, sympy.latex)}\n$$\n"
    if form == "html":
        return f"<p>{html.escape(_lead(label))}<code>{html.escape(_printed(formula))}</code></p>"
    return _lead(label) + _printed(formula)


def _printed(formula: object, printer: Callable[[object], str] = str) -> str:
    try:
        return printer(formula)
    except ValueError:  # Python's limit on the digits of an integer
        raise TooLarge("this formula has numbers too long to print; choose a smaller job") from None
