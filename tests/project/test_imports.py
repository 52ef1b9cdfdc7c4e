"""Imports run down the layers, never up, and all by the one name `shrinklab`."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from shrinklab.pages import PAGES

ROOT = Path(__file__).parents[2]
LAYERS = ["pages", "ui", "figures", "analysis", "solvers", "datasets"]
FORBIDDEN = {
    "pages": ([], []),
    "ui": (LAYERS[:1], []),
    "figures": (LAYERS[:2], ["streamlit"]),
    "analysis": (LAYERS[:3], ["streamlit", "plotly"]),
    "solvers": ([*LAYERS[:4], "datasets"], ["streamlit", "plotly", "pandas"]),
    "datasets": (LAYERS[:5], ["streamlit", "plotly"]),
}


def imports(file):
    """Each name in full, with a dot at its end."""
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (f"{alias.name}." for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, file
            yield from (f"{node.module}.{alias.name}." for alias in node.names)


def offenders(files, packages):
    prefixes = tuple(f"{package}." for package in packages)
    return {
        (file.name, name) for file in files for name in imports(file) if name.startswith(prefixes)
    }


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_imports_nothing_above_it(layer):
    files, (above, libraries) = list((ROOT / layer).rglob("*.py")), FORBIDDEN[layer]
    assert files
    assert (
        offenders(files, [*(f"shrinklab.{name}" for name in above), *libraries, *LAYERS]) == set()
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.address)
def test_a_page_imports_no_other_and_keeps_streamlit_to_its_controls(page):
    files = list((ROOT / "pages" / page.folder).rglob("*.py"))
    others = [
        f"shrinklab.pages.{other.folder.replace('/', '.')}" for other in PAGES if other != page
    ]
    assert offenders(files, others) == set()
    # A long page.py is a package, page/, with one file a part.
    pure = [file for file in files if "page" not in (file.stem, file.parent.name)]
    assert offenders(pure, ["streamlit", "shrinklab.ui"]) == set()


def test_every_page_folder_is_in_the_menu():
    folders = {file.parent for file in (ROOT / "pages").rglob("view.py")}
    assert folders == {ROOT / "pages" / page.folder for page in PAGES}


def run(code, folder=ROOT):
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_app_starts_without_scikit_learn_and_loads_nothing_twice():
    run(
        "import sys, shrinklab.cli, shrinklab.ui.shell, shrinklab.pages.home.page\n"
        f"assert not set(sys.modules) & {{'sklearn', *{LAYERS}}}"
    )


def test_it_imports_beside_another_package_named_datasets(tmp_path):
    (tmp_path / "datasets.py").write_text("OTHER = True")
    run(
        f"import sys; sys.path.append({str(ROOT)!r})\n"
        "import datasets, shrinklab.analysis.study, shrinklab.figures.path\n"
        "assert datasets.OTHER and shrinklab.datasets.BUILTINS",
        tmp_path,
    )
