"""The guide and the experiments of /geometry."""

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.geometry.geometry import example_pair
from shrinklab.pages.learn.geometry.view import View

only = View.hide.all_but
# Here ridge's coefficients keep their signs, so only a corner can give a zero.
PLAIN = View(ls=(2.6, 0.8), corr=0.4, at=1.5, regions=False)
TOUCHING = PLAIN.replace(hide=only("budget"))


def _where_the_diamond_is_touched() -> Answer:
    ridge, lasso = (
        example_pair(PLAIN.ls, PLAIN.corr, l1_ratio, (PLAIN.at,)).solutions[0]
        for l1_ratio in (0.0, 1.0)
    )
    return Answer(
        int(not lasso.all()),
        f"There β₁ is {number(lasso[0])} and β₂ exactly {number(lasso[1])}, where ridge left it at "
        f"{number(ridge[1])}. A corner sticks out to meet the ring, and every corner lies on an "
        "axis, where the other coefficient is 0.",
    )


STEPS = [
    Step(
        "A map of the loss",
        "Each point is a pair of coefficients, and its **loss** is half the training error that "
        "they give. Least squares is the bottom of this valley, and the rings are its contour "
        "lines. These ellipses tilt because the two features are **correlated**: they rise and "
        "fall together, so one can partly stand in for the other.",
        Setup(PLAIN.replace(hide=only())),
        by_hand="Slide the correlation. At 0 the rings are circles.",
        sliders=[View.corr],
    ),
    Step(
        "Ridge: stay in the circle",
        "Charging a price λ gives the same fit as setting a **budget** t on the coefficients’ "
        "size. The best fit within the budget is where a ring first touches the allowed shape. "
        "Slide λ: the circle shrinks and the fit slides towards 0, but stays off the axes.",
        Setup(TOUCHING, Penalty.RIDGE),
    ),
    Step(
        "Lasso: stay in the diamond",
        "Keep the same rings and the same λ, but swap the circle for the lasso’s diamond.",
        Setup(TOUCHING, Penalty.RIDGE),
        Question(
            "Where will a ring first touch the diamond?",
            ["On a side: both coefficients stay", "At a corner: one becomes 0"],
            Setup(TOUCHING),
            _where_the_diamond_is_touched,
        ),
    ),
    Step(
        "The path",
        "Press Play to raise λ. The fit slides down a side of the shrinking diamond, "
        "reaches the corner, and stays there. The graph shows each coefficient against λ, the "
        "**path**: β₂ reaches 0 first, then β₁.",
        Setup(PLAIN.replace(at=0.4)),
    ),
    Step(
        "Zeros are no accident",
        "Other data would put least squares somewhere else. Wherever it lands in the shaded "
        "bands, the lasso gives an exact zero. Slide λ, and see the bands widen.",
        Setup(TOUCHING.replace(regions=True, ls=(2.6, 0.35), at=0.75)),
        by_hand="Drag the least-squares point in and out of a band.",
        drags=True,
    ),
    Step(
        "A shape in between",
        "The **elastic net** charges both penalties at once. Its shape bulges like the circle "
        "but keeps the diamond’s corners, so it too can give zeros. Slide λ: the lasso reaches "
        "its corner first, the elastic net later, and ridge never.",
        Setup(TOUCHING.replace(compare=True)),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Diamond against circle",
        "The diamond is touched at a corner, so β₂ is 0. Scrub λ: ridge’s β₂ never gets there.",
        PLAIN.replace(compare=True),
    ),
    Experiment(
        "Nearly identical features",
        "The lasso gives nearly all to one feature. Ridge and the elastic net split almost evenly.",
        View(compare=True, corr=0.99, ls=(1.9, 0.7), at=1.5, regions=False),
    ),
    Experiment(
        "See the creases",
        "The lasso’s lowest point sits in a crease along an axis. Ridge’s bowl has none.",
        PLAIN.replace(compare=True, view="surface"),
    ),
    Experiment(
        "Two of my features",
        "The other coefficients are held at their fit, so the dot is your real fit.",
        View(on="data"),
    ),
]
