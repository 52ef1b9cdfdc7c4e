"""What the controls of the Lab's pages do."""

import pytest

from tests.app import App


def test_the_cloud_follows_lambda_and_the_link_restores_it():
    app = App("bias-variance")
    assert "That is the lowest on the curve" in app.readout
    cloud = app.picture
    app.scrub(59)
    assert app.picture != cloud
    assert "variance 0 =" in app.readout
    assert App(app.link).readout == app.readout


def test_each_view_of_bias_and_variance_tells_its_story():
    app = App("bias-variance?view=selections&penalty=ridge")
    assert "5 of 5 true features and 15 of 15 false ones" in app.readout
    app.pick("Sparse or dense")
    assert "below ridge’s" in app.readout
    app.scrub(8)
    assert "below lasso’s" in app.readout
    app.pick("p near n")
    assert "With 28 features and 30 rows" in app.readout


def test_every_pitfall_shows_wrong_beside_right():
    app = App("pitfalls")
    first = app.readout
    assert "its effect comes out as 0;" in first
    app.click("New sample")
    assert app.query == {"seed": "1"}
    assert app.readout != first
    for label, words in {
        "Scaling first": "With 100 rows",
        "Selecting first": "The leak flatters it",
        "Intercept": "the penalised intercept is",
        "Stopping early": "above its minimum",
        "“alpha”": "keeps 5 of 20 features in scikit-learn’s Lasso, and 19",
        "p-values": "picks have p < 0.05",
        "Outlier": "the lasso’s slope",
    }.items():
        app.pick(label)
        assert words in app.readout
        assert app.drawn.index("Wrong") < app.drawn.index("Right")


def test_the_race_names_every_method():
    app = App("solvers")
    names = app.drawn
    for name in ("Coordinate", "Subgradient", "ISTA", "FISTA", "LARS", "Closed form"):
        assert name in names
    app.click("Uncorrelated")
    assert "coordinate descent finished" in app.readout


def test_the_ladder_runs_on_request_only_and_a_link_carries_its_times():
    app = App("solvers?view=ladder&sweeps=5")
    assert "Press **Time the ladder**" in app.text and app.shown == []
    app.click("Time the ladder")
    app.scrub(0)
    assert "At p = 10" in app.readout
    assert "Single precision with 5 sweeps is off by" in app.readout
    assert App(app.link).picture == app.picture
    assert app.choose("Fixed sweeps in float32", 10).shown == []


@pytest.mark.parametrize(
    "times", ["1", "1:1:1", "1" + ":0" * 12, "1,1" + ":1" * 12, "nan" + ":1" * 12]
)
def test_timings_that_the_page_could_not_have_written_are_ignored(times):
    app = App(f"solvers?view=ladder&times={times}")
    assert "was ignored" in app.alerts and app.shown == []
