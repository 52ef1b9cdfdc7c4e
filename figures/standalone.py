"""Scenes that play with no server: as one file, in a static site, or in a notebook."""

import gzip
import shutil
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from shrinklab.figures.assets import FOLDER, PLAYER_CSS, PLAYER_JS, PLOTLY_JS
from shrinklab.figures.scene import Scene
from shrinklab.figures.theme import FONT, PALETTE

_TEMPLATES = Environment(loader=FileSystemLoader(FOLDER), autoescape=True)
_COLOURS = "".join(f"--sl-{name}:light-dark({a},{b});" for name, (a, b) in PALETTE.items())
_STYLE = f":root{{color-scheme:light dark;{_COLOURS}font-family:{FONT}}}\n{PLAYER_CSS}"
_SCRIPT = f"(() => {{\n{PLAYER_JS}\nwindow.Player = Player;\nmountAll(document, Plotly);\n}})();\n"


@dataclass(frozen=True)
class Shown:
    """A scene at one of its frames."""

    scene: Scene
    frame: int = 0


def embedded(shown: Shown, autoplay: bool = False) -> Markup:
    """The element in which the player's script starts a player."""
    # Inside a script element only "<" can end the data early, and JSON can spell it otherwise.
    data = Markup(shown.scene.json.replace("<", "\\u003c"))
    template = Markup('<div data-start="{}"{}><script type="application/json">{}</script></div>')
    return template.format(shown.frame, " data-autoplay" * autoplay, data)


def html_page(title: str, parts: Sequence[Shown | str]) -> str:
    """One file of scenes and text. Text is escaped unless it is `Markup`."""
    return _TEMPLATES.get_template("page.html").render(
        title=title,
        style=_STYLE,
        parts=[embedded(part) if isinstance(part, Shown) else part for part in parts],
        plotly=PLOTLY_JS.read_text("utf-8"),
        player=_SCRIPT,
    )


def write_assets(folder: Path) -> None:
    """The files that all pages of a site share."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(PLOTLY_JS, folder / "plotly.min.js")
    (folder / "player.js").write_text(_SCRIPT, "utf-8")
    (folder / "player.css").write_text(_STYLE, "utf-8")


def asset_tags(prefix: str) -> Markup:
    """For the head of a page. They are not modules, which a browser will not load from disk."""
    return Markup(
        '<link rel="stylesheet" href="{0}player.css">\n'
        '<script defer src="{0}plotly.min.js"></script>\n'
        '<script defer src="{0}player.js"></script>'
    ).format(prefix)


def inline_html(scene: Scene, frame: int = 0) -> str:
    """A player for a notebook's `_repr_html_`. It loads nothing, and needs no other output."""
    return _TEMPLATES.get_template("inline.html").render(
        style=PLAYER_CSS,
        scene=embedded(Shown(scene, frame)),
        player=PLAYER_JS,
        plotly=_packed_plotly(),
    )


@cache
def _packed_plotly() -> str:
    return b64encode(gzip.compress(PLOTLY_JS.read_bytes(), 6, mtime=0)).decode()
