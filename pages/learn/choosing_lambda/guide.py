"""The guide and the experiments of /choosing-lambda."""

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import number
from shrinklab.pages.course.order import example_analysis
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.choosing_lambda.view import View, result_of

only = View.hide.all_but
SMALLEST = 1e-6


def _ridge(**settings: object) -> Setup:
    return Setup(View(**settings), Penalty.RIDGE)


def _lowest_validation_error() -> Answer:
    result, best = result_of(View(), example_analysis(_ridge()))
    errors = result.error
    return Answer(
        0 if best == 0 else 2 if best == len(errors) - 1 else 1,
        f"The error falls from {number(errors[0])} to {number(errors[best])} at "
        f"λ = {number(result.lams[best])}, then climbs to {number(errors[-1])}: a U. At small λ "
        "the curves chase noise and swing past the points left out. At large λ they are too "
        "flat to reach them. Press Play to see both.",
    )


STEPS = [
    Step(
        "Training error cannot choose",
        "So far we judged λ by test points or by a known truth, and real data come with neither. "
        "Here are 30 points and a ridge curve of degree 11. Slide λ: the training error is always "
        "lowest at the smallest λ, so it would always choose the most overfitted curve.",
        _ridge(strength=SMALLEST, refit=True, hide=only("ahead", "training")),
    ),
    Step(
        "Make your own test points",
        "Deal the points into five groups, called **folds**. Lift one fold out, fit the curve to "
        "the rest, and measure how far it misses the points that it never saw. Press Step three "
        "times to see this done for fold 1.",
        _ridge(scrub="folds", strength=0.01, at=0, hide=only("errors")),
    ),
    Step(
        "Every fold takes a turn",
        "One fold is only six points, so its error is partly luck. Press Play to give every fold "
        "a turn. This is **cross-validation**, and the average of the folds’ errors is the "
        "**validation error**: an estimate of the test error that needs no new points.",
        _ridge(scrub="folds", strength=0.01, at=3, hide=only("errors")),
        by_hand="Afterwards, drag one point far from the rest: its fold’s bar shoots up.",
        drags=True,
    ),
    Step(
        "Now try every λ",
        "That was one λ. We repeat the whole round for each of 49 values, starting at the "
        "smallest. The picture shows all five folds’ curves at once, and their errors so far.",
        _ridge(strength=SMALLEST, hide=only("errors", "folds")),
        Question(
            "Where will the validation error be lowest?",
            ["At the smallest λ", "Somewhere in between", "At the largest λ"],
            _ridge(hide=only("errors", "folds", "ahead", "minimum")),
            _lowest_validation_error,
        ),
    ),
    Step(
        "The minimum is uncertain",
        "The folds disagree, so their average is uncertain. The band shows by how much: one "
        "**standard error** (SE) either way. The **1-SE rule** takes the largest λ whose error is "
        "within one SE of the minimum: the calmest curve that is about as good.",
        _ridge(rule="1se", hide=only("errors", "ahead", "minimum", "one-se")),
    ),
    Step(
        "Fit once more, to everything",
        "The folds’ curves were only for choosing λ. The final model is fitted to all the points, "
        "at the λ chosen. Cross-validation never saw the dashed true pattern, and its curve lies "
        "close to it.",
        _ridge(refit=True, hide=only("errors", "ahead", "minimum", "one-se")),
        by_hand="Drag, add or remove points, and watch the minimum move.",
        drags=True,
    ),
]

EXPERIMENTS = [
    Experiment(
        "Play the folds",
        "Press Play. Each curve is judged only on the ringed points, which it never saw.",
        View(scrub="folds", at=0),
        Penalty.RIDGE,
    ),
    Experiment(
        "Only two folds",
        "Each curve now sees half the points, and at this λ the error is twice that with five.",
        View(k=2, strength=1e-4),
        Penalty.RIDGE,
    ),
    Experiment(
        "A line needs no penalty",
        "At degree 1 there is nothing to tame: the U has lost its left side.",
        View(degree=1),
        Penalty.RIDGE,
    ),
    Experiment(
        "One of my columns",
        "The same on 30 of your rows. Press New sample, and see how far the minimum moves.",
        View(on="data"),
    ),
]
