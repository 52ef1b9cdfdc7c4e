"""Writes the manual's page of link keys from the tables in the code: `make docs`."""

from pathlib import Path

from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.pages import PAGES

FILE = Path(__file__).parents[2] / "docs" / "link-keys.md"
HEAD = """# Link keys

Every key of a [link](links.md). `make docs` writes this page from the tables in the code.
"""


def table(title, keys):
    lines = [f"\n## {title}\n", "| Key | Values | Default | Meaning |", "|---|---|---|---|"]
    for name, key in keys.items():
        default = "" if key.default is None else key.format(key.default)
        default = "" if default in ("", "{}", "[]") else f"`{default}`"
        lines.append(f"| `{name}` | {key.accepts} | {default} | {key.meaning} |")
    return "\n".join(lines) + "\n"


def page_of_keys():
    tables = {"The data": Source.keys, "The analysis": Spec.keys}
    tables |= {f"/{page.address}": page.module("view").View.keys for page in PAGES}
    return HEAD + "".join(table(title, keys) for title, keys in tables.items() if keys)


if __name__ == "__main__":
    FILE.write_text(page_of_keys(), "utf-8")
