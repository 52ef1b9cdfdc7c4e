"""What each step of a guide, and each Try button, tells the reader to notice is so."""

import re
from functools import cache

import numpy as np
import pytest

from shrinklab.analysis.lessons.polynomial import along_degree, along_lam, true_curve
from shrinklab.analysis.lessons.refits import tradeoff
from shrinklab.analysis.penalties import Penalty
from shrinklab.figures.lessons.overfitting import DEGREES, Sweep, fresh_curves, lam_grid
from shrinklab.pages.course.order import LESSONS, example_analysis, page_at, picture_of, steps_of
from shrinklab.pages.course.steps import Setup
from shrinklab.pages.learn.bias_variance.view import simulation_of
from shrinklab.pages.learn.choosing_lambda.view import result_of
from shrinklab.pages.learn.classification.classes import LAMS, logistic
from shrinklab.pages.learn.descent.runs import Runner, Toy
from shrinklab.pages.learn.geometry.geometry import EXAMPLE_LAMS, example_pair
from shrinklab.pages.learn.grouping.twins import L2S, along_l2, over_fresh_samples
from tests.shown import readouts


class Shown:
    """A step or an experiment, by its title."""

    def __init__(self, address, title, revealed=False):
        self.page = page = page_at(address)
        if page in LESSONS:
            steps = {step.title: step.setup_after(revealed) for step in steps_of(page)}
            trials = page.module("guide").EXPERIMENTS
        else:
            steps, trials = {}, page.module("page").EXPERIMENTS
        self.setup = (steps | {t.label: Setup(t.view, t.penalty) for t in trials})[title]
        self.view, self.analysis = self.setup.view, example_analysis(self.setup)
        self.l1_ratio = self.analysis.spec.l1_ratio

    def says(self, at=None):
        picture = cached_picture(self.page, self.setup)
        return readouts(picture.scene)[picture.frame if at is None else picture.scene.frame_of(at)]

    def numbers(self, pattern, at=None):
        found = re.search(pattern.replace("#", r"(−?[\d.,]*\d(?:e−?\d+)?)"), self.says(at))
        return [float(text.replace("−", "-").replace(",", "")) for text in found.groups()]


cached_picture = cache(picture_of)


def falls(values):
    return bool((np.diff(values) < 1e-9).all())


def test_every_question_has_the_answer_that_its_reason_argues_for():
    answers = [
        step.question.options[step.question.answer().right]
        for lesson in LESSONS
        for step in steps_of(lesson)
        if step.question
    ]
    assert answers == [
        "Degree 3",
        "Tighten, and drift off the truth",
        "Smaller",
        "Somewhere in between",
        "A diamond",
        "Exactly 0",
        "Between 0 and 0.8",
        "At a corner: one becomes 0",
        "Exactly 0",
        "Over ten times as many",
        "To its middle: an even split",
        "Grow without limit",
    ]


def polynomial(title, address="overfitting"):
    shown = Shown(address, title)
    scatter = shown.view.scatter(shown.analysis)
    return shown, scatter, along_degree(scatter, list(DEGREES), 0.0, 0.0)


def test_overfitting():
    shown, scatter, fits = polynomial("Let it bend")
    assert (len(scatter.points), len(scatter.test)) == (12, 60)
    assert falls(fits.errors(scatter.points))
    assert "passes through every training point" in shown.says(11)
    assert np.abs(fits.std_coefs[-1]).max() > 100 > np.abs(fits.std_coefs[2]).max()

    shown, lams = Shown("overfitting", "Charge for size"), lam_grid(scatter)
    ridge = along_lam(scatter, shown.view.degree, shown.l1_ratio, lams)
    test = ridge.errors(scatter.test)
    assert falls(np.linalg.norm(ridge.std_coefs, axis=1))
    assert test.min() < test[0] / 4 and test.min() < test[-1] / 2
    tamed = Shown("overfitting", "Tame it with ridge")
    assert tamed.numbers("test error #")[0] < test[0] / 3

    x = np.linspace(0.5, 9.5, 50)
    spread = fresh_curves(scatter, Sweep(11, (0.0, 0.05), 0.0), x).std(axis=1).max(axis=1)
    gentle = fresh_curves(scatter, Sweep((3,), 0.0, 0.0), x).std(axis=1).max()
    assert spread[0] > 4 * max(spread[1], gentle)

    zeros, degree = Shown("overfitting", "A second penalty").numbers("exactly 0: # of #")
    assert zeros > degree / 2
    _, many, fits = polynomial("Five times the points")
    assert fits.errors(many.test)[-1] < 1.25 * fits.errors(many.test).min()


def bias_and_variance(title):
    shown = Shown("bias-variance", title)
    return tradeoff(simulation_of(shown.view), shown.l1_ratio)


def test_bias_and_variance():
    mean, truth = Shown("bias-variance", "One model, many samples").numbers("averages # .* is #")
    assert mean == pytest.approx(truth, rel=0.05)
    ridge = bias_and_variance("The trade")
    assert falls(ridge.variance) and falls(-ridge.squared_bias[10:])
    assert 0 < ridge.best < len(ridge.lams) - 1 and ridge.coefs.all()
    rivals = Shown("bias-variance", "Lasso or ridge?")
    assert "below ridge’s" in rivals.says() and "below lasso’s" in rivals.says(20)

    plenty, wide = map(bias_and_variance, ("Plenty of rows", "More features than rows"))
    assert plenty.error.min() > 0.99 * plenty.least_squares_error
    assert wide.error.min() / wide.least_squares_error == pytest.approx(2 / 3, abs=0.05)
    streak = bias_and_variance("Correlated features")
    assert np.corrcoef(streak.coefs[:, 0, :2].T)[0, 1] < -0.6


def validated(title):
    shown = Shown("choosing-lambda", title)
    return result_of(shown.view, shown.analysis)


def test_choosing_lambda():
    result, at = validated("Training error cannot choose")
    assert (at, len(result.lams), np.bincount(result.fold_of).tolist()) == (0, 49, [6] * 5)
    assert falls(result.training_error[::-1])
    assert "Measure how far it misses fold 1" in Shown(
        "choosing-lambda", "Make your own test points"
    ).says(3)
    assert 3 * result.error.min() < min(result.error[0], result.error[-1])
    assert validated("The minimum is uncertain")[1] == result.one_se > result.lowest + 1
    final, at = validated("Fit once more, to everything")
    x = np.linspace(0.5, 9.5, 50)
    assert np.abs(final.whole.at(x)[at] - true_curve(x)).mean() < 0.4

    halves, at = validated("Only two folds")
    assert halves.error[at] / result.error[at] == pytest.approx(2, abs=0.1)
    line, _ = validated("A line needs no penalty")
    assert line.error[0] < 1.03 * line.error.min()


def test_norms():
    assert "7 from A by the streets and 5 in" in Shown("norms", "Two ways to measure").says()
    price = Shown("norms", "A penalty is a distance from zero")
    assert "0.1 costs 0.1," in price.says() and "0.1 costs 0.01," in price.says(2)
    exponents = Shown("norms", "Why q = 1 is special")
    assert "exactly 0" in exponents.says(1) and "exactly 0" not in exponents.says()
    assert "caves in" in exponents.says(0.8)
    belief = Shown("norms", "More data, same belief")
    assert "z = 0.8" in belief.says() and "the mode is exactly 0" in belief.says()
    assert "exactly 0" not in belief.says(2)

    assert "5 from A by the streets and 5 in" in Shown("norms", "Where the distances agree").says()
    assert "exactly 0" in Shown("norms", "Spikes below q = 1").says()
    few = Shown("norms", "A zero mode, a non-zero mean")
    assert few.numbers("exactly 0, but the mean is #")[0] > 0.3
    lam, *modes = Shown("norms", "More data, less λ").numbers("λ = #: the mode is #.* both #")
    assert lam == pytest.approx(few.numbers("λ = #")[0] / 10) and min(modes) > 0.7


def paths(title):
    """Coefficients along λ under the lasso, the elastic net and ridge, and the place of λ."""
    view = Shown("geometry", title).view
    lams = tuple(sorted({*EXAMPLE_LAMS, view.at}))
    pairs = [example_pair(view.ls, view.corr, ratio, lams) for ratio in (1.0, 0.5, 0.0)]
    return *(pair.solutions for pair in pairs), lams.index(view.at)


@pytest.mark.parametrize(
    "title",
    ["Ridge: stay in the circle", "The path", "A shape in between", "Diamond against circle"],
)
def test_in_the_plain_geometry_only_corners_give_zeros(title):
    lasso, net, ridge, _ = paths(title)
    assert (ridge > 0).all()
    first, second = np.argmax(lasso == 0, axis=0)
    assert 0 < second < first and not lasso[second:, 1].any()
    assert second < np.argmax(net[:, 1] == 0)


def test_geometry():
    assert Shown("geometry", "A map of the loss").view.corr > 0
    for title in "Zeros are no accident", "Diamond against circle", "See the creases":
        assert "β₂ = exactly 0" in Shown("geometry", title).says()
    *every, at = paths("Nearly identical features")
    lasso, net, ridge = (coefs[at, 0] / coefs[at].sum() for coefs in every)
    assert lasso > 0.9 and max(net, ridge) < 0.52


def test_soft_threshold():
    def shown(title):
        return Shown("soft-threshold", title)

    assert "0.9 / (1 + 1.5) = 0.36" in shown("Ridge divides").says()
    assert "exactly 0" in shown("Why it sticks").says(1.5)
    assert "catches zero" in shown("The slope jumps").says()
    assert "misses zero" in shown("The slope jumps").says(1.55)
    assert "(2.2 − 0.75) / (1 + 0.75)" in shown("The elastic net does both").says()
    assert "2.2 − 1.5 = 0.7" in shown("Escape the dead zone").says()
    assert "no dead zone" in shown("Ridge has no kink").says()
    assert ["exactly 0" in shown("Turn λ up").says(lam) for lam in (1.75, 1.8)] == [False, True]


def test_descent():
    def run(title, order="cyclic", revealed=False):
        shown = Shown("descent", title, revealed)
        return Runner(order).run(
            Toy(shown.view.corr, shown.view.toy_lam, shown.l1_ratio).task(), 9999
        )

    assert "Add 1.9 × x1 back" in Shown("descent", "Inside one move").says()
    assert "Converged after" in Shown("descent", "Nearly identical features").says()
    lasso, net = (
        run("Nearly identical features", revealed=True),
        run("A little ridge widens the valley"),
    )
    assert net.sweeps < lasso.sweeps / 5 and np.ptp(net.coef) < np.ptp(lasso.coef) / 5
    backwards = run("A narrow valley", "reversed")
    assert backwards.coef == pytest.approx(lasso.coef, abs=1e-5) and backwards.sweeps > 300


def twins(title):
    view = Shown("grouping", title).view
    return along_l2(*view.twins.draw(), view.l1)[0][:, :2]


def test_grouping():
    view = Shown("grouping", "Twins").view
    lasso = over_fresh_samples(view.twins, view.l1)[0][0]
    assert lasso.sum(axis=1) == pytest.approx(2, abs=0.15) and np.ptp(lasso[:, 0]) > 1.8
    coefs, some = twins("What it costs"), np.searchsorted(L2S, 2)
    assert np.ptp(coefs[some]) < np.ptp(coefs[0]) / 10
    assert coefs[some].sum() > 0.98 * coefs[0].sum() > 2 * coefs[-1].sum()
    wide = Shown("grouping", "More features than rows")
    assert wide.numbers("keeps # of 60", 0)[0] <= 20 < wide.numbers("keeps # of 60", 20)[0]
    groups = Shown("grouping", "All in or all out")
    texts = readouts(cached_picture(groups.page, groups.setup).scene)
    assert not any("part" in text.partition("Group lasso")[2] for text in texts)
    assert "part of" in groups.says().partition("Elastic net")[2]

    assert np.ptp(twins("Distant cousins")[0]) < 0.2
    at = np.searchsorted(L2S, 5)
    assert coefs[at] - twins("More λ₁, with λ₂")[at] == pytest.approx(0.013, abs=0.005)
    few = twins("Only 20 rows")
    assert not few[0].all() and few[at].all()
    assert "visits first" in Shown("grouping", "Exact copies").says()


def classified(title):
    shown = Shown("classification", title)
    fits = logistic(shown.view.classes, shown.l1_ratio, tuple(sorted({*LAMS, shown.view.strength})))
    return fits, int(np.searchsorted(fits.lams, shown.view.strength))


def test_classification():
    mixed, _ = classified("The same penalty")
    assert not mixed.classes.separable() and falls(mixed.steepness)
    assert mixed.steepness[0] == pytest.approx(mixed.steepness[8], rel=0.01)
    assert mixed.probabilities(mixed.classes.X)[-1] == pytest.approx(0.5, abs=0.1)
    for title in "A perfect split", "Held by ridge":
        apart, at = classified(title)
        assert apart.classes.separable() and apart.mistakes[at] == 0
        assert np.abs(apart.probabilities(apart.classes.X)[at] - 0.5).min() < 0.25
    apart, at = classified("Off to infinity")
    assert at == 0 and apart.steepness[0] > 1.15 * apart.steepness[8]
    for title in "The penalty holds them", "Lasso drops a feature":
        lasso, at = classified(title)
        assert (lasso.coefs[at] == 0).tolist() == [False, True]


def test_the_pitfalls_experiments_show_the_wrong_way_losing():
    units = Shown("pitfalls", "Millimetres to metres")
    wrong, right = units.numbers("test error is #, .* way’s #")
    assert "comes out as 0;" in units.says() and wrong > 2 * right
    offset, intercept = Shown("pitfalls", "Ridge on the intercept").numbers("With # .*? is #")
    assert intercept < offset - 3
    reports = "R² = # the wrong way and #"
    wrong, right = Shown("pitfalls", "Signal from pure noise").numbers(reports)
    assert wrong > 0.3 > 0.05 > right
    wrong, right = Shown("pitfalls", "Scaling first, on 20 rows").numbers(reports)
    assert abs(wrong - right) < 0.05


def test_the_solvers_experiments():
    assert "coordinate descent finished" in Shown("solvers", "Uncorrelated").says(25)
    assert "finished" not in Shown("solvers", "Nearly collinear").says()
    wide = Shown("solvers", "More features than rows")
    wanted, by_subgradient = wide.numbers("zero: # at .*, # by subgradient")
    assert wanted > 100 and by_subgradient == 0
    ridge = Shown("solvers", "Ridge’s closed form")
    assert ridge.setup.penalty is Penalty.RIDGE
    assert "one linear system" in cached_picture(ridge.page, ridge.setup).scene.json
