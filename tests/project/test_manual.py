"""The manual's examples run, its links lead somewhere, and it names every key of a link."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from shrinklab.pages import PAGES
from shrinklab.ui.links import SHARED
from tests.project import link_keys

ROOT = Path(__file__).parents[2]
MANUAL = {file: file.read_text("utf-8") for file in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def examples(language):
    return [
        pytest.param(code, id=f"{file.name}-{number}")
        for file, text in sorted(MANUAL.items())
        for number, code in enumerate(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))
    ]


def output_of(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("code", examples("python"))
def test_python_examples_run(code, tmp_path):
    output_of("-c", code, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(ROOT)})


@pytest.mark.parametrize("session", examples("console"))
def test_commands_print_what_the_manual_shows(session):
    command, shown = session.removeprefix("$ shrinklab ").split("\n", 1)
    assert output_of("cli.py", *shlex.split(command), cwd=ROOT) == shown


def test_links_within_the_project_lead_somewhere():
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    for file, text in MANUAL.items():
        prose = re.sub(r"`[^`]*`", "", text)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = (file.parent / path).resolve() if path else file
            assert target.exists(), (file.name, path)
            assert not anchor or anchor in anchors(target.read_text("utf-8")), (file.name, anchor)


def test_the_manual_s_link_keys_are_those_of_the_code():
    assert MANUAL[link_keys.FILE] == link_keys.page_of_keys(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.address)
def test_no_key_of_a_page_hides_a_shared_one(page):
    assert not page.module("view").View.keys.keys() & SHARED.keys()
