"""What the controls of /stability do."""

import re

from tests.app import App


def test_the_bound_can_be_brought_to_one_and_the_link_shows_the_same():
    app = App("stability?data=simulated&sim_p=60&sim_pattern=independent&halves=50")
    assert "promises nothing" in app.readout
    app.click("Allow one false selection")
    assert float(re.search(r"at most ([\d.]+)", app.readout)[1]) <= 1
    assert "Why no p-values?" in app.everything
    assert App(app.link).readout == app.readout


def test_groups_are_counted_and_ridge_keeps_its_own_lam():
    app = App("stability?penalty=ridge&halves=50").pick("By correlated group")
    assert "in the group of S1 and S2, lasso chooses at least one" in app.readout
    before = app.picture
    app.scrub(10)
    assert app.picture != before
    assert "at" in app.query and "lam" not in app.query
