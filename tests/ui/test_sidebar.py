"""The choice of data."""

from tests.app import App
from tests.browser.files import csv_of


def test_a_wrong_file_is_refused_and_the_previous_data_stay():
    app = App("path?penalty=ridge").upload("mine.csv", csv_of(["height", "age", "weight"]))
    before = app.readout, app.query
    app.upload("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 8)
    assert "photo.png was not loaded" in app.alerts
    assert (app.readout, app.query) == before
    assert "photo.png" not in app.click("Dismiss").alerts


def test_the_upload_survives_a_look_at_other_data():
    app = App("path").upload("mine.csv", csv_of(["height", "age", "weight"]))
    assert "of 10 features" in app.choose("Data", "Diabetes").readout
    assert "file" not in app.query
    assert "of 2 features" in app.choose("Data", "mine.csv").readout


def test_the_simulator_is_seeded_by_the_link():
    link = "path?data=simulated&sim_p=400&sim_seed="
    first, again, other = (App(link + seed) for seed in "778")
    assert "of 400 features" in first.readout
    assert first.picture == again.picture != other.picture
