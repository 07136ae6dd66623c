"""The docs' commands and examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from core import demo, store
from dashboard.components.chart import Chart

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
GROUPS = ("import", "user", "token", "feed", "notify", "tariff", "target")  # of commands with two words


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def run_python(page):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    return names


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data/examples", tmp_path / "data/examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_commands_run_in_order_and_write_their_files(wattloom, in_a_clone):
    lines = "".join(blocks(ROOT / "docs/command-line.md", "sh")).replace("\\\n", "").splitlines()
    assert lines
    for _, *arguments in map(shlex.split, lines):
        outcome = wattloom(*arguments)
        assert outcome.code == 0, (arguments, outcome.err)
        if "--out" in arguments:
            assert Path(arguments[arguments.index("--out") + 1]).stat().st_size


@named(PAGES)
def test_every_command_and_option_that_is_mentioned_exists(page, wattloom):
    text = page.read_text(encoding="utf-8").replace("\\\n", "").replace("KIND", "meters")
    for words, rest in re.findall(r"(?:^|`)wattloom((?: [a-z]+){1,2})([^`\n#]*)", text, re.M):
        command = words.split()[: 2 if words.split()[0] in GROUPS else 1]
        described = wattloom(*command, "--help")
        assert described.code == 0, command
        assert [option for option in re.findall(r"--[a-z-]+", rest) if option not in described.out] == []


@pytest.mark.slow
@named([page for page in PAGES if blocks(page, "python") and page.name != "architecture.md"])
def test_the_python_examples_run_in_an_empty_workspace(page, in_a_clone):
    made = run_python(page).keys() - {"__builtins__"}
    assert made
    assert store.datasets(), "An example works on a dataset, which it must make"


def test_the_example_page_draws():
    page = run_python(ROOT / "docs/architecture.md")["PAGE"]
    view = page.view_of({"top": "4"}, demo.install("meters"))
    assert page.layout(view)
    bars = page.slots["bars"].draw(view)
    assert isinstance(bars, Chart)
    assert len(bars.table()) == 4
    assert "m²" in page.slots["headline"].draw(view).finding


@named(PAGES)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
