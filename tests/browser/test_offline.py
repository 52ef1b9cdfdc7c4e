"""The player with no server: in a file, a site or a notebook, and the figures that it exports."""

import io
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from shrinklab.analysis.study import Study
from shrinklab.datasets import read_table
from shrinklab.figures import standalone
from shrinklab.figures.path import path_scene
from shrinklab.figures.standalone import Shown
from tests.browser.driver import Visitor
from tests.browser.hands import place
from tests.studies import spec_of

NAMES = [f"Monthly {word} in thousands of EUR" for word in ("revenue", "cost", "<b>rent</b>")]
# The texts that run over the picture's edge or over another text.
CLASHES = """() => {
    const page = document.documentElement.getBoundingClientRect();
    const texts = [...document.querySelectorAll("text")]
        .filter((text) => text.textContent && !text.closest("[aria-hidden]"));
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const before = (a, b) => a.right <= b.left || a.bottom <= b.top + 2;
    const clashes = (a) => a.left < 0 || a.right > page.right
        || boxes.some((b) => a !== b && !before(a, b) && !before(b, a));
    return texts.filter((_, i) => clashes(boxes[i])).map((text) => text.textContent);
}"""


@pytest.fixture(scope="module")
def scene():
    X = np.random.default_rng(0).normal(size=(40, 4))
    X[:, 3] += X[:, :3] @ [9, -6, 3]
    text = "\n".join(",".join(map(str, row)) for row in [[*NAMES, "y"], *X.round(2)])
    return path_scene(Study(read_table(text.encode(), "shops.csv"), spec_of("y")))


@pytest.fixture
def read(browser, tmp_path):
    """Opens HTML from disk, and waits for that many players."""
    reader = Visitor(browser, "file:", scheme="dark")

    def opened(html, players=1):
        (tmp_path / "page.html").write_text(html, "utf-8")
        reader.page.goto((tmp_path / "page.html").as_uri())
        reader.page.locator('.sl-player[aria-busy="false"]').nth(players - 1).wait_for()
        return reader

    yield opened
    reader.context.close()
    assert reader.errors == []
    assert all(url.startswith(("file:", "blob:", "data:")) for url in reader.requests)


def test_pointing_names_a_bar_and_lights_its_curve(read, scene, tmp_path):
    standalone.write_assets(tmp_path / "assets")
    head = f'<!doctype html><meta charset="utf-8">{standalone.asset_tags("assets/")}'
    reader = read(head + str(standalone.embedded(Shown(scene, 10))))
    curves, bars = reader.player.locator(".sl-panel").all()
    reader.page.mouse.move(*place(bars.locator(".nsewdrag"), down=0.85))
    assert bars.locator(".sl-tip").inner_text() == NAMES[2]
    lit = curves.locator(".sl-lit path").first
    assert lit.get_attribute("stroke") == bars.locator(".sl-lit path").get_attribute("fill")

    on_curve = lit.evaluate("""(path) => {
        const { x, y } = path.getPointAtLength(80).matrixTransform(path.getScreenCTM());
        return [x, y];
    }""")
    reader.page.mouse.move(1, 1)
    assert not reader.player.locator(".sl-lit path").count()
    reader.page.mouse.move(*on_curve)
    assert curves.locator(".sl-tip").inner_text() == NAMES[2]
    assert bars.locator(".sl-lit path").count() == 1


def test_a_notebook_holds_several_players_beside_its_own_modules(read, scene):
    requirejs = (
        "<script>define = () => { throw Error('taken for a module') }; define.amd = {}</script>"
    )
    outputs = "".join(standalone.inline_html(scene, frame) for frame in (3, 40))
    reader = read(f'<!doctype html><meta charset="utf-8">{requirejs}{outputs}', players=2)
    reader.player.get_by_role("button", name="Step").click()
    players = reader.page.locator(".sl-player").all()
    assert [player.get_attribute("data-frame") for player in players] == ["4", "40"]
    assert reader.page.evaluate("window.Plotly") is None


def test_exported_figures_are_fit_for_print(read, scene, tmp_path):
    reader = read(standalone.html_page("Shops", [Shown(scene, 10)]))
    position = reader.player.locator(".sl-value").inner_text()
    png = Image.open(io.BytesIO(reader.download("PNG")))
    assert png.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert png.width >= 7 * 300
    assert png.convert("RGBA").getpixel((1, 1)) == (255, 255, 255, 255)

    files = []
    for button in reader.player.get_by_role("button", name="SVG").all():
        with reader.page.expect_download() as started:
            button.click()
        files.append(tmp_path / started.value.suggested_filename)
        started.value.save_as(files[-1])
    assert files[1].name == f"coefficient-path-the-model-at-this-lambda-{position[4:]}.svg"
    for file in files:
        texts = {"".join(text.itertext()) for text in ET.parse(file).iterfind(".//{*}text")}
        assert texts >= {*NAMES, position}
        assert "rgba" not in file.read_text("utf-8")
        reader.page.goto(Path(file).as_uri())
        assert reader.page.evaluate(CLASHES) == []
