"""Every example in the README and the manual."""

import doctest
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from matplotlib import pyplot

from bingoprob.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {p.name: p for p in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def read(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", read(page), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def output(command, capsys):
    assert main(shlex.split(command)) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_sessions(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    session = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page, page, 0
    )
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(session)
    pyplot.close("all")
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands(page, capsys):
    for example in "".join(blocks(page, "console")).split("$ bingoprob ")[1:]:
        command, _, expected = example.partition("\n")
        assert output(command, capsys).rstrip() == expected.rstrip()


@pytest.mark.parametrize("page", pages_with("python"))
def test_scripts(page, tmp_path):
    for script, expected in zip(blocks(page, "python"), blocks(page, "text"), strict=True):
        if "import stormpy" in script:
            pytest.importorskip("stormpy")
        (tmp_path / "script.py").write_text(script, encoding="utf-8")
        command = [sys.executable, "script.py"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == expected


def test_the_first_command_prints_the_ninety_ball_table(capsys):
    command = re.search(r"bin/bingoprob (.*)", read("README.md"))[1]
    rows = [line.split() for line in output(command, capsys).splitlines()[1:87]]
    assert [row[0] for row in rows] == [str(n) for n in range(5, 91)]
    assert rows[35][:3] == ["40", "0.044472", "0.989424"]


def test_the_figures_can_be_redrawn(tmp_path):
    runpy.run_path(str(ROOT / "docs/figures/draw.py"))["draw_all"](tmp_path)
    kept = {path.name for path in (ROOT / "docs/figures").glob("*.png")}
    assert {path.name for path in tmp_path.iterdir()} == kept


def links(page):
    """The file and the anchor of each link within the repository."""
    found = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", read(page))
    return [(PAGES[page].parent / (path or page), anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path.name)


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {path.name for path, _ in links("README.md")} == {
        "README.md",
        "index.md",  # the site's front page, which is the README
    }
