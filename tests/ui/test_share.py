"""What a link gives to whoever opens it."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.app import App
from tests.browser.files import csv_of

SECRET = csv_of(["salary_band", "tenure", "bonus"])


def test_a_lambda_off_the_grid_is_shown_exactly():
    app = App("path?penalty=ridge&lam=3")
    assert "At λ = 3, ridge" in app.readout
    assert app.query == {"penalty": "ridge", "lam": "3"}


def test_bad_values_fall_back_with_a_notice():
    app = App("path?penalty=rigid&lam=-1&data=simulated&sim_n=99999999&target=nope&roles=[")
    for given in ["penalty=rigid", "lam=-1", "sim_n=99999999", "target=nope", "roles=["]:
        assert f"“{given}” was ignored" in app.text
    assert "lasso" in app.readout
    assert app.query == {"data": "simulated"}


def test_a_link_on_an_upload_asks_for_the_file_and_then_gives_the_view():
    sender = App("path").upload("staff.csv", SECRET).pick("Ridge").scrub(30)
    assert set(sender.query) >= {"data", "file", "penalty", "lam"}

    recipient = App(sender.link)
    assert "needs its file" in recipient.text
    assert sender.query["target"] == "salary_band"
    assert "tenure" not in recipient.everything
    recipient.upload("other.csv", csv_of(["salary_band", "tenure", "bonus"], seed=1))
    assert "not the file that this link was made on" in recipient.text
    recipient.upload("saved again.csv", SECRET.replace(b",", b";"))
    assert recipient.picture == sender.picture


# People keep links. Add to this list; never edit an entry to make it pass.
KEPT_LINKS = [
    "norms?view=ball&q=1.5&ls=1.2,-0.7",
    "geometry?mix=0.3&view=objective&compare=1&ls=2,-1&corr=0.9&at=0.5",
    "soft-threshold?data=hitters&on=data&feature=Hits&lam=20",
    "descent?on=toy&step=part&order=random&race=greedy&start=warm&at=2.4",
    "grouping?view=cloud&corr=0.9&size=3&n=40&l1=3&l2=5",
    'data?data=credit&target=Limit&roles={"Age":"ignored"}&show=rows',
    "path?data=simulated&sim_n=50&sim_p=30&sim_pattern=blocks&sim_seed=4&view=why&feature=x2",
    "cross-validation?folds=5&fold_repeats=2&fold_seed=3&each_fold=1&standardize=0&intercept=0",
    "stability?by=group&threshold=0.7&halves=50&seed=2&lam=1se",
    "model?penalty=ridge&lam=3&holdout=0.25&holdout_seed=1&show=scores",
    "bias-variance?view=selections&n=40&p=10&noise=1",
    "pitfalls?pitfall=outlier&seed=3",
    "solvers?corr=0.5&strength=0.1&at=10",
]


@pytest.mark.parametrize("link", KEPT_LINKS)
def test_links_that_people_have_kept_open_whole(link):
    app = App(link)
    assert app.query == dict(parse_qsl(urlsplit(link).query))
    assert "was ignored" not in app.text
