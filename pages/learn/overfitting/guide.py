"""The guide and the experiments of /overfitting."""

import numpy as np

from shrinklab.analysis.lessons.polynomial import along_degree, example_scatter
from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.figures.lessons.overfitting import POINTS, SEED
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.overfitting.view import View

only = View.hide.all_but
TAMED = View(scrub="lam", strength=0.046)


def _on_new_points() -> Answer:
    scatter = example_scatter(POINTS, SEED)
    errors = along_degree(scatter, [1, 3, 11], 0.0, 0.0).errors(scatter.test)
    line, gentle, wild = map(number, errors)
    return Answer(
        int(np.argmin(errors)),
        f"The **test error** is {line} at degree 1, {gentle} at degree 3 and {wild} at degree 11. "
        "The line is too stiff for the pattern. The wiggly curve has learnt the noise in these "
        "twelve points, which new points do not share: that is **overfitting**.",
    )


STEPS = [
    Step(
        "Points and a line",
        "Here are twelve measurements, the **training points**, and the best straight line. "
        "Each grey stroke is a miss. **Least squares** picks the line with the smallest average "
        "squared miss, and that average is the **training error**.",
        Setup(View(degree=1, hide=only("misses"))),
        by_hand="Drag a point, and watch the line follow.",
        drags=True,
    ),
    Step(
        "Let it bend",
        "Give the fit x² and x³ as well as x, and it can bend. The highest power is the curve’s "
        "**degree**. Press Play, or drag the slider under the picture: each degree lowers the "
        "training error, until at 11 the curve passes through every point.",
        Setup(View(degree=3, hide=only("misses"))),
    ),
    Step(
        "Is a perfect fit good?",
        "A curve is for predicting points that it has not seen. So we measure 60 more from the "
        "same source, the **test points**, and keep them out of the fit.",
        Setup(View(hide=only())),
        Question(
            "Which curve will miss the test points least?",
            ["Degree 1, the line", "Degree 3", "Degree 11, the perfect fit"],
            Setup(View(degree=3, hide=only("test", "errors"))),
            _on_new_points,
        ),
    ),
    Step(
        "Wiggles need huge numbers",
        "The curve is a sum: so much of x, plus so much of x², and so on. Each “so much” is a "
        "**coefficient**, like a line’s slope. Slide the degree down and up: the wild curves "
        "need coefficients in the hundreds, which almost cancel each other.",
        Setup(View(hide=only("coefficients"))),
        by_hand="Move one point a little, and see how far the curve swings.",
        drags=True,
    ),
    Step(
        "Charge for size",
        "Keep degree 11, but add a **penalty** to the training error: a charge for large "
        "coefficients. **Ridge** charges for the sum of their squares, and the number **λ** "
        "(lambda) sets the price. Press Play to raise λ from tiny (1e−8 is 0.00000001) to large: "
        "the coefficients collapse and the curve calms down, until too high a price flattens it.",
        Setup(View(scrub="lam", hide=only("test", "errors", "coefficients")), Penalty.RIDGE),
    ),
    Step(
        "Measure again",
        "Each thin curve is fitted to a fresh sample: the same x values, measured again with new "
        "noise. With no penalty they fan out wildly around the true pattern. Raise λ, and they "
        "come to agree.",
        Setup(View(scrub="lam", fresh=True, hide=only("truth")), Penalty.RIDGE),
    ),
    Step(
        "A second penalty",
        "The **lasso** charges for the sum of the coefficients’ sizes, without squaring them. It "
        "calms the curve too, but look at the rings: most coefficients are exactly 0, so those "
        "powers are gone from the model. Lessons 4 to 6 show why.",
        Setup(TAMED.replace(hide=only("coefficients"))),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Tame it with ridge",
        "The degree is still 11, yet a small λ has cut the test error to a fraction.",
        TAMED,
        Penalty.RIDGE,
    ),
    Experiment(
        "Fresh samples",
        "At degree 11 each sample gives a different curve. Scrub down to degree 3, and they agree.",
        View(fresh=True, hide=frozenset({"test"})),
    ),
    Experiment(
        "Five times the points",
        "With 60 points, degree 11 hardly overfits: more data do a penalty’s job.",
        View(n=60),
    ),
    Experiment(
        "One of my columns",
        "The same experiment on twelve of your rows. Scrub the degree, and compare the two errors.",
        View(on="data", degree=7),
    ),
]
