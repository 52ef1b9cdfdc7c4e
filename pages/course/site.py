"""The course as a static site: the app's guides and scenes, in files that also open from disk."""

import re
from pathlib import Path
from shutil import copyfile

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from shrinklab.analysis.cache import MEGABYTE, Store, kept_in
from shrinklab.figures.standalone import Shown, asset_tags, embedded, write_assets
from shrinklab.pages import PAGES, Page
from shrinklab.pages.course.order import LESSONS, neighbour, picture_of, steps_of
from shrinklab.pages.course.steps import Setup

_TEMPLATES = Path(__file__).parent / "templates"
_ICON = Path(__file__).parents[2] / "ui" / "icon.svg"
_ASSETS = "assets"


def write_site(folder: Path | str) -> Path:
    """Write the site into `folder`, and return its first page. Other files there are left alone."""
    folder = Path(folder)
    assets, home = folder / _ASSETS, PAGES[0]
    assets.mkdir(parents=True, exist_ok=True)
    write_assets(assets)
    for file in _TEMPLATES / "site.css", _TEMPLATES / "site.js", _ICON:
        copyfile(file, assets / file.name)
    templates = _environment()

    def write(page: Page, template: str, **values: object) -> None:
        html = templates.get_template(f"{template}.html.jinja").render(page=page, **values)
        (folder / _file_of(page)).write_text(html, "utf-8")

    with kept_in(Store(128 * MEGABYTE)):
        view = home.module("view")
        write(home, "home", purpose=view.PURPOSE, setup=Setup(view.View()))
        for lesson in LESSONS:
            write(lesson, "lesson")
    onward = neighbour(LESSONS[-1], 1)
    assert onward
    write(onward, "own_file")
    return folder / _file_of(home)


def _environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"file": _file_of, "terms": _with_terms, "steps": steps_of}
    templates.globals |= {
        "lessons": LESSONS,
        "neighbour": neighbour,
        "player": _player,
        "asset_tags": asset_tags(f"{_ASSETS}/"),
    }
    return templates


def _file_of(page: Page) -> str:
    return "index.html" if page is PAGES[0] else f"{page.address}.html"


def _with_terms(text: str) -> Markup:
    return Markup(re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", escape(text)))


def _player(page: Page, setup: Setup, autoplay: bool = False) -> Markup:
    picture = picture_of(page, setup)
    return embedded(Shown(picture.scene, picture.frame), autoplay)
