"""The guide and the experiments of /classification."""

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.classification.classes import logistic
from shrinklab.pages.learn.classification.view import View

only = View.hide.all_but
SMALLEST = View.strength.low
APART = View(example="apart")


def _without_a_penalty() -> Answer:
    classes = APART.classes
    last, before, first = logistic(classes, 0.0, (SMALLEST, 1e-4, 0.01)).steepness
    return Answer(
        2 if classes.separable() and last > before else 1,
        f"Their size goes from {number(first)} at λ = 0.01 to {number(before)} at 0.0001 and "
        f"{number(last)} at 0.000001, with no end. Every point is on its right side, so a steeper "
        "S always fits a little better. Soon the model is certain even of points beside the line.",
    )


STEPS = [
    Step(
        "Yes or no",
        "Now the outcome is Yes or No, such as ill or well. Each point is one case, placed by its "
        "two features. The model draws a straight **boundary**, and predicts Yes on one side and "
        "No on the other.",
        Setup(View(strength=SMALLEST, hide=only()), Penalty.RIDGE),
        by_hand="Drag a point across the boundary, and watch it turn.",
        drags=True,
    ),
    Step(
        "How sure?",
        "**Logistic regression** adds up coefficient × feature as before, then bends that sum "
        "into a probability with an S-shaped curve. The boundary is where it gives 50%. Larger "
        "coefficients make the S steeper, and the shaded bands narrower.",
        Setup(View(strength=SMALLEST, hide=only("probability", "curve")), Penalty.RIDGE),
        by_hand="Drag a Yes point deep among the No points: the model grows less sure.",
        drags=True,
    ),
    Step(
        "The same penalty",
        "The loss now charges for giving a low probability to what really happened, and the "
        "penalty is added just as before. Press Play: ridge shrinks the coefficients, and the "
        "probabilities soften towards 50%. At small λ the coefficients level off.",
        Setup(View(strength=SMALLEST, hide=only("probability", "path", "scrubber")), Penalty.RIDGE),
    ),
    Step(
        "A perfect split",
        "These classes are **separable**: a straight line parts them with no mistake. That is "
        "common when there are many features and few rows.",
        Setup(APART.replace(strength=0.1, hide=only("probability")), Penalty.RIDGE),
        Question(
            "As λ falls towards 0, what do the coefficients do?",
            ["Shrink to 0", "Level off, as before", "Grow without limit"],
            Setup(
                APART.replace(strength=SMALLEST, hide=only("probability", "path", "scrubber")),
                Penalty.RIDGE,
            ),
            _without_a_penalty,
        ),
    ),
    Step(
        "The penalty holds them",
        "Any λ above 0 makes steepness cost something, so there is a finite answer, with room for "
        "doubt near the boundary. The lasso still selects: here it has set the coefficient of x₂ "
        "to exactly 0, so the boundary stands upright. That is the whole course; next, fit a file "
        "of your own.",
        Setup(APART.replace(strength=0.15, hide=only("probability", "path", "scrubber"))),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Off to infinity",
        "The coefficients still climb at the smallest λ, and the S has become a cliff.",
        APART.replace(strength=SMALLEST),
        Penalty.RIDGE,
    ),
    Experiment(
        "Held by ridge",
        "The same points, still with no mistake, but now there is doubt near the boundary.",
        APART.replace(strength=0.1),
        Penalty.RIDGE,
    ),
    Experiment(
        "Lasso drops a feature",
        "The coefficient of x₂ is exactly 0, so the boundary stands upright.",
        APART.replace(strength=0.15),
    ),
]
