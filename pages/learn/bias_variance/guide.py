"""The guide and the experiments of /bias-variance."""

import numpy as np

from shrinklab.analysis.lessons.refits import Tradeoff, tradeoff
from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.bias_variance.view import View, simulation_of

only = View.hide.all_but
CLOUD = View(hide=only())
STRONG = 1.0


def _ridge(view: View) -> Tradeoff:
    return tradeoff(simulation_of(view), 0.0)


def _the_cloud_under_a_penalty() -> Answer:
    result, truth = _ridge(CLOUD), simulation_of(CLOUD).truth[0]
    weak, strong = result.coefs[:, [0, int(np.argmin(np.abs(result.lams - STRONG)))], 0].T
    drifts = abs(strong.mean() - truth) > strong.std()
    return Answer(
        2 if strong.std() > weak.std() else int(drifts),
        f"The scatter of x1’s coefficient falls from {number(weak.std(), 2)} to "
        f"{number(strong.std(), 2)}, but its average sinks to {number(strong.mean(), 2)}, against "
        f"a true {number(truth)}. The penalty pulls towards 0, not towards the truth. This steady "
        "miss, the thick line, is **bias**.",
    )


def _with_more_rows() -> Answer:
    few, many = (each.lams[each.best] for each in map(_ridge, (View(), View(n=100))))
    return Answer(
        0 if many < few / 1.5 else 2 if many > 1.5 * few else 1,
        f"The best λ falls from {number(few, 2)} to {number(many, 2)}. More rows cut the variance "
        "by themselves, so there is less of it to buy off with bias.",
    )


STEPS = [
    Step(
        "One model, many samples",
        "Real data have many inputs, called **features**: x1, x2 and so on, each with a "
        "coefficient. We invented a truth with 20 features, drew 200 samples of 30 rows each, and "
        "fitted each sample with almost no penalty. A blue dot shows two of one fit’s "
        "coefficients, and their scatter from sample to sample is **variance**.",
        Setup(CLOUD, Penalty.RIDGE),
    ),
    Step(
        "Add the penalty",
        "The cloud is centred on the truth, but you only ever get one dot, and it may lie far "
        "out. Now we fit the same 200 samples with ridge, at a λ of about 1.",
        Setup(CLOUD, Penalty.RIDGE),
        Question(
            "What will the cloud do?",
            ["Tighten around the truth", "Tighten, and drift off the truth", "Spread out"],
            Setup(CLOUD.replace(at=STRONG), Penalty.RIDGE),
            _the_cloud_under_a_penalty,
        ),
    ),
    Step(
        "The trade",
        "The test error is the sum of three parts: noise that no model can predict, the bias "
        "squared, and the variance. Slide λ: as it grows, variance falls and bias rises. Their "
        "sum is lowest in between, so a little bias is worth having.",
        Setup(View(), Penalty.RIDGE),
    ),
    Step(
        "More data",
        "The ring marks the best λ for samples of 30 rows. Suppose that each sample had 100.",
        Setup(View(), Penalty.RIDGE),
        Question(
            "The best λ would then be…",
            ["Smaller", "About the same", "Larger"],
            Setup(View(n=100), Penalty.RIDGE),
            _with_more_rows,
        ),
    ),
    Step(
        "Lasso or ridge?",
        "The lasso sets coefficients to 0, so it wins where only a few features matter: a "
        "**sparse** truth. Press Play to spread the same signal over more and more features, and "
        "ridge takes the lead. Here we could pick each λ by knowing the truth; the next lesson "
        "does without.",
        Setup(View(view="density")),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Ridge’s cloud",
        "Ridge’s dots shrink towards 0 but never land on an axis, as many of the lasso’s do.",
        View(),
        Penalty.RIDGE,
    ),
    Experiment(
        "Plenty of rows",
        "100 rows for 5 features leave little variance, so a penalty gains almost nothing.",
        View(n=100, p=5),
    ),
    Experiment(
        "More features than rows",
        "With 80 features and 30 rows, the best lasso has a third less error than least squares.",
        View(p=80),
    ),
    Experiment(
        "Correlated features",
        "At small λ the cloud is a slanted streak: what one feature gains, its neighbour loses.",
        View(corr=0.9, nonzero=2, at=0),
    ),
]
