"""Sphinx's settings, and the pages that are made from the docstrings."""

import inspect
import shutil
from pathlib import Path

import bingoprob

project = "bingoprob"
release = bingoprob.__version__

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = f"{project} {release}"
html_show_copyright = False

# Links to headings, and dollar signs, are read as GitHub reads them: "$5 or $10" is money.
myst_heading_anchors = 3
myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_space = False
myst_dmath_allow_digits = False

smartquotes_action = "D"  # dashes only: "line" is typed with straight quotes

# Docstrings put code in single backticks, and give their types in words.
default_role = "literal"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True}
napoleon_google_docstring = False
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"
add_module_names = False


def write_page(folder: Path, title: str, directives: list[str]) -> None:
    parts = [f"{title}\n{'=' * len(title)}", ".. currentmodule:: bingoprob", *directives]
    (folder / f"{title}.rst").write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def write_api(folder: Path) -> None:
    """A page for each public class and module, one for the functions and one for the presets."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    functions, presets = [], []
    for name in bingoprob.__all__:
        value = getattr(bingoprob, name)
        if inspect.isclass(value):
            write_page(folder, name, [f".. autoclass:: {name}"])
        elif inspect.ismodule(value):
            write_page(folder, name, [f".. automodule:: {value.__name__}"])
        elif callable(value):
            functions.append(f".. autofunction:: {name}")
        else:
            presets.append(f".. data:: {name}\n\n   A `{type(value).__name__}`: {value.rules}.")
    write_page(folder, "functions", functions)
    write_page(folder, "presets", presets)


write_api(Path(__file__).parent / "api")
