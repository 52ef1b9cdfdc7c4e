"""What the controls of /path do."""

from tests.app import App


def test_among_400_features_one_can_be_picked_out_and_ridge_offers_the_lasso():
    app = App("path?data=simulated&sim_p=400&penalty=ridge&lam=0")
    assert "minimum-norm" in app.readout
    app.choose("Pick out", "x377")
    assert "The coefficient of x377 is" in app.readout
    assert "x377" in app.drawn

    app.pick("Entries and exits")
    assert "Ridge has no threshold" in app.text
    app.click("Switch to lasso")
    assert "found by LARS" in app.drawn


def test_the_page_says_why_s3_is_zero():
    app = App("path?view=entries&lam=0.1038").pick("Why is it zero?").choose("Feature", "S3")
    assert "S3 is zero" in app.step(-1).readout
    assert "It enters at λ = 0.06233" in app.readout
    assert "is over the threshold" in app.scrub(60).readout
    assert app.query["feature"] == "S3"
