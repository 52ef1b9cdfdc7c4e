"""What the lessons' controls do."""

import numpy as np
import pytest

from tests.app import App

ONE_FEATURE = b"dose,response\n" + b"".join(b"%d,%d\n" % (i * 7 % 13, i % 5) for i in range(30))


def test_scrubbing_evens_out_the_twins_and_a_link_restores_it():
    app = App("grouping")
    assert "0.5923 and 1.486" in app.readout
    app.scrub(25)
    assert app.query["l2"] == "5"
    assert "0.9913 and 1.014" in app.readout
    assert App(app.link).readout == app.readout


def test_every_view_of_grouping_draws():
    app = App("grouping?view=corners")
    assert "elastic net keeps" in app.readout
    assert "varies by" in app.pick("Fresh samples").readout
    assert "Group lasso keeps all of A and B." in app.pick("Group lasso").readout
    assert "group of S3" in app.pick("My data").readout
    assert "No two features" in App("grouping?view=data&data=sparse").text


def test_a_thinned_run_can_be_opened_up_anywhere():
    app = App("descent?on=toy&corr=0.999&at=3000")
    assert "Thinned: updates 1 to" in app.drawn
    app.click("Show every step here")
    before = int(app.step().query["at"])
    assert before > 2000
    assert int(app.step().query["at"]) == before + 1


def test_stepping_by_part_keeps_stepping_by_part():
    app = App("descent?on=toy&corr=0.99&step=part&at=57.8")
    assert [app.step().query["at"] for _ in range(3)] == ["58", "58.2", "58.4"]
    far = float(app.scrub(len(app.scene.values) - 20).query["at"])
    assert far > 500
    assert [float(app.step().query["at"]) - far for _ in range(7)] == pytest.approx(
        np.arange(1, 8) / 5
    )


def test_descent_counts_features_as_the_model_does():
    assert "keeps 0 of 10" in App("descent?lam=45.16003&at=10").readout


def test_geometry_opens_on_data_with_the_fit_clear_of_least_squares():
    app = App("geometry?on=data")
    assert float(app.query["lam"]) > 5
    again = App(app.pick("CV minimum").link)
    assert "lam" not in again.query and again.scene.values[again.frame] < 2


def test_geometry_in_three_dimensions_and_on_an_upload():
    app = App("geometry").click("See the creases")
    assert "ridge gives" in app.readout
    before = app.picture
    assert app.slide("Turn", 40).picture != before
    app.click("Two of my features").choose("Up", "AGE")
    assert "βAGE = exactly" in app.readout
    assert "ignored" not in app.choose("Across", "AGE").text
    app.scrub(10)
    assert float(app.query["lam"]) < 1
    app.upload("one.csv", ONE_FEATURE)
    assert "With one feature" in app.readout


def test_the_threshold_follows_either_scrubber_and_the_data():
    app = App("soft-threshold")
    assert "catches zero" in app.readout
    app.scrub(110).pick("λ")
    assert "β = 2.5 − 1.5 = 1." in app.readout
    app.scrub(60)
    assert "z = 2.5 is within the dead zone ±3" in app.readout
    assert app.query == {"z": "2.5", "scrub": "lam", "strength": "3"}
    app.click("My data at the 1-SE λ").choose("Follow", "AGE")
    assert "For AGE" in app.readout and "catches zero" in app.readout
