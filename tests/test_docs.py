"""The manual and the help say what the product does."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import generate
import pytest
from support import ROOT

import kgeval
from kgeval.cli.main import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = dict(generate.commands())


def test_the_references_are_up_to_date():
    assert [page.name for page, text in generate.pages() if page.read_text() != text] == [], "Run `make docs`."


@pytest.mark.parametrize("path", COMMANDS)
def test_every_help_has_an_example(cli, path):
    printed = cli(*path.split()[1:], "--help").stdout
    assert re.search(rf"Examples?:\n(?:.+\n)*? +kgeval .*{path.split()[-1] * (path != 'kgeval')}", printed)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_that_is_shown_parses(page):
    blocks = "".join(re.findall(r"```(?:sh|yaml)\n(.*?)```", page.read_text(), re.DOTALL)).replace("\\\n", "")
    for line in re.findall(r"^(?: *- run: )?kgeval (.*?)(?: >.*| \| .*)?$", blocks, re.MULTILINE):
        command, words = main, shlex.split(line, comments=True)
        while isinstance(command, click.Group):
            _, (name, *words), _ = command.make_parser(click.Context(command)).parse_args(words)
            command = command.commands[name]
        assert command.make_context("kgeval", words).args == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if heading else []
        assert not heading or heading in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_version(cli):
    assert cli("--version").stdout == f"kgeval, version {kgeval.__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("val", "validate"),
        ("check --fail", "--fail-under"),
        ("query contradicti", "contradictions"),
        ("check --from kg", "kg-gen"),
    ],
)
def test_completion_in_bash(typed, offered):
    script = f"""
        eval "$(_KGEVAL_COMPLETE=bash_source kgeval)"
        COMP_WORDS=(kgeval {typed}); COMP_CWORD={len(typed.split())}
        _kgeval_completion kgeval; echo "${{COMPREPLY[@]}}"
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True)
    assert done.stdout.split() == [offered]


def test_an_example_is_copied_and_never_overwritten(cli, tmp_path):
    folder = tmp_path / "my suite"
    assert cli("example", "wiki", "--out", folder).exit_code == 0
    assert kgeval.check(folder / "healthy", folder).exit_code() == 0
    (folder / "gold.json").write_text("edited")
    assert cli("example", "wiki", "--out", folder).exit_code == 2
    assert (folder / "gold.json").read_text() == "edited"
