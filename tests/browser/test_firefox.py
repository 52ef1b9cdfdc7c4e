from tests.browser.files import HITTERS
from tests.browser.firefox import firefox


def test_drawing_dragging_uploading_and_sharing(server, tmp_path):
    file = tmp_path / "Hitters.csv"
    file.write_bytes(HITTERS)
    with firefox(tmp_path) as tab:
        assert "at a corner" in tab.open(f"{server.url}/geometry?corr=-0.5").read(".sl-readout")
        assert tab.read(".sl-marks", "getBoundingClientRect().width") > 100
        assert "on a side" in tab.drag("#sl-handle-lasso", down=-70).read(".sl-readout")

        said = tab.open(f"{server.url}/path?penalty=ridge").upload(file).read(".sl-readout")
        assert "ridge keeps 19 of 19 features" in said
        link = tab.drag(".sl-share").read("input.link", "value")
        assert "needs its file" in tab.open(link).read("h1")
        assert tab.upload(file).read(".sl-readout") == said
    # Leaving a page cancels the fonts that it was still fetching.
    assert [error for error in tab.errors if "downloadable font" not in error] == []
