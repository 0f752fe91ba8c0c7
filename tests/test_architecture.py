"""The layers, the public names, and what importing costs."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bingoprob as bp

ROOT = Path(__file__).parent.parent
LAYERS = [
    "version",
    "errors",
    "stored",
    "public",
    "runtime",
    "display",
    "numbers",
    "reading",
    "kernels",
    "recipes",
    "symbolic",
    "formulas",
    "distributions",
    "tables",
    "markov",
    "collecting",
    "packs",
    "gacha",
    "bingo",
    "report",
    "cli",
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield "." * node.level + (node.module or "")


def test_each_layer_imports_only_from_those_above_it():
    modules = [
        path for path in (ROOT / "bingoprob").rglob("*.py") if path.parent.name != "bingoprob"
    ]
    for path in [*modules, ROOT / "bingoprob/errors.py"]:
        layer = path.relative_to(ROOT / "bingoprob").parts[0].removesuffix(".py")
        allowed = LAYERS[: LAYERS.index(layer) + 1] + [""] * (layer in ("report", "cli"))
        if path.name == "audit.py":  # a Distribution makes an Audit, which makes a Table
            allowed.append("tables")
        for name in imports(path):
            package, inner, *_ = [*name.split("."), ""]
            assert package not in ("", "random", "secrets"), path
            assert package != "numpy" or (name, path.parent.name) == ("numpy", "scipy_bridge"), path
            assert package != "bingoprob" or inner in allowed, (path, name)


def test_the_one_user_of_numpy_makes_no_randomness_of_its_own():
    paths = sources("distributions/scipy_bridge")
    assert paths
    for path in paths:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert "random" not in {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def sources(*layers):
    return [path for layer in layers for path in (ROOT / "bingoprob" / layer).rglob("*.py")]


def test_output_layers_touch_no_private_member_of_another():
    for path in sources("tables", "report", "cli"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                names = [node.attr]
            elif isinstance(node, ast.Call) and ast.unparse(node.func) == "getattr":
                names = [ast.unparse(node.args[1]).strip("'")]
            else:
                continue
            # A name such as mpmath's _mpf_ is a protocol, and not private.
            assert not [n for n in names if n.startswith("_") and not n.endswith("_")], path


def test_tables_open_distributions_only_through_readings():
    allowed = {"", ".distribution", ".readings", ".values", ".wording"}
    for path in sources("tables"):
        for name in imports(path):
            if name.startswith("bingoprob.distributions"):
                assert name.removeprefix("bingoprob.distributions") in allowed, (path, name)


def test_reports_and_the_command_stand_on_the_public_interface():
    public = {getattr(getattr(bp, name), "__module__", None) for name in bp.__all__}
    shared = ("errors", "version", "stored", "public", "reading.arguments", "bingo.presets")
    allowed = {"bingoprob", *public, *(f"bingoprob.{name}" for name in shared)}
    for path in sources("report", "cli"):
        own = ("bingoprob.runtime", f"bingoprob.{path.parent.name}")
        for name in imports(path):
            if name.startswith("bingoprob"):
                assert name in allowed or name.startswith(own), (path, name)


@pytest.mark.parametrize("name", [name for name in bp.__all__ if callable(getattr(bp, name))])
def test_everything_public_has_a_docstring_with_an_example(name):
    value = getattr(bp, name)
    members = [m for m in vars(value) if m[0] != "_"] if isinstance(value, type) else []
    methods = {m: getattr(value, m) for m in members if inspect.isroutine(getattr(value, m))}
    assert [k for k, v in {name: value, **methods}.items() if ">>>" not in (v.__doc__ or "")] == []


def test_oracles_import_nothing_of_ours():
    names = {name for path in (ROOT / "tests/oracles").glob("*.py") for name in imports(path)}
    assert names
    assert {name.partition(".")[0] for name in names} - {"oracles"} <= sys.stdlib_module_names


def test_importing_loads_no_extra():
    code = "import sys, bingoprob; print({'matplotlib', 'tqdm', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def reference_sections():
    """The code in each section of the reference, as one text."""
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    return [" ".join(re.findall(r"`[^`]+`", part)) for part in re.split(r"\n#+ ", reference)]


@pytest.mark.parametrize("name", bp.__all__)
def test_every_public_name_is_in_the_reference(name):
    """A member must stand in a section that names its class, and a method with its arguments."""
    code = " ".join(part for part in reference_sections() if re.search(rf"\b{name}\b", part))
    assert code
    value = getattr(bp, name)
    ours = [c for c in getattr(value, "__mro__", ()) if c.__module__.startswith("bingoprob")]
    for member in (m for kind in ours for m in vars(kind) if m[0] != "_"):
        is_method = inspect.isroutine(getattr(value, member))
        ending = r"\(" if is_method else r"\b"
        assert re.search(rf"\b{member}{ending}", code), member
