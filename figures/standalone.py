"""Scenes as one HTML file that works offline, and the player's files."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from shrinklab.figures.assets import FOLDER, PLAYER_CSS, PLAYER_JS, PLOTLY_JS
from shrinklab.figures.scene import Scene
from shrinklab.figures.theme import FONT, PALETTE


@dataclass(frozen=True)
class Shown:
    """A scene at one of its frames."""

    scene: Scene
    frame: int = 0


def html_page(title: str, parts: Sequence[Shown | str]) -> str:
    """A page of scenes and text. Text is escaped unless it is `Markup`."""
    body = Markup("\n").join(_scene(part) if isinstance(part, Shown) else part for part in parts)
    colours = "".join(
        f"--sl-{name}:light-dark({light},{dark});" for name, (light, dark) in PALETTE.items()
    )
    return (
        (FOLDER / "page.html")
        .read_text("utf-8")
        .format(
            title=escape(title),
            style=f":root{{{colours}font-family:{FONT}}}"
            + (FOLDER / "page.css").read_text("utf-8")
            + PLAYER_CSS,
            body=body,
            plotly=PLOTLY_JS.read_text("utf-8"),
            player=PLAYER_JS,
        )
    )


def _scene(shown: Shown) -> Markup:
    # Inside a script element only "<" can end the data early, and JSON can spell it otherwise.
    data = Markup(shown.scene.json.replace("<", "\\u003c"))
    template = Markup('<div data-start="{}"><script type="application/json">{}</script></div>')
    return template.format(shown.frame, data)
