"""The guide and the experiments of /norms."""

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.norms.norms import nearest_in_ball, norm
from shrinklab.pages.learn.norms.priors import Belief
from shrinklab.pages.learn.norms.view import View

only = View.hide.all_but
BUDGET = View(view="ball", hide=only("budget"))
PRIOR = View(view="prior", z=0.8, hide=only())


def _the_walkers_reach() -> Answer:
    diagonal = 5 * float(norm((1, 1), 2) / norm((1, 1), 1))
    return Answer(
        0 if np.isclose(diagonal, 5) else 1 if diagonal > 5 else 2,
        "Along a street the walker gets 5 away from A. On a diagonal, the zigzag gets only "
        f"{number(diagonal)} away. So the shape has four sharp corners, on the axes.",
    )


def _the_fit_in_the_diamond() -> Answer:
    (_, round_fit), (_, fit) = nearest_in_ball(BUDGET.ls, np.array([2.0, 1.0]))
    return Answer(
        2 if fit == 0 else 0 if np.isclose(fit, round_fit) else 1,
        f"It was {number(round_fit)} in the circle. The diamond’s corner sticks out, so it is the "
        "nearest point for a whole range of places, and at that corner β₂ is 0.",
    )


def _with_more_rows() -> Answer:
    few, many = (
        Belief(np.array([PRIOR.z]), PRIOR.sigma**2 / rows, np.array([PRIOR.tau]), laplace=True)
        for rows in (PRIOR.n, 100)
    )
    return Answer(
        0 if many.mode[0] == 0 else 1 if many.mode[0] < PRIOR.z else 2,
        f"The mode moves from {number(few.mode[0])} to {number(many.mode[0])}. More rows make the "
        f"likelihood narrower, so the same prior counts for less: λ falls from "
        f"{number(few.lam[0])} to {number(many.lam[0])}.",
    )


STEPS = [
    Step(
        "Two ways to measure",
        "Lasso and ridge differ only in how they measure size, and a way to measure is called a "
        "**norm**. From A to B, a walker on the streets covers 4 + 3 = 7, the **L1 norm**, and "
        "a crow covers √(4² + 3²) = 5, the **L2 norm**. Press Play to race them.",
        Setup(View(at=0, hide=only())),
    ),
    Step(
        "Everything within reach",
        "The places that the crow can reach by flying 5 or less fill a circle. The walker, too, "
        "may go 5 or less, but only along and across.",
        Setup(View(hide=only())),
        Question(
            "What shape can the walker reach?",
            ["The same circle", "An upright square", "A diamond"],
            Setup(View(hide=only("reach"))),
            _the_walkers_reach,
        ),
    ),
    Step(
        "A penalty is a distance from zero",
        "We write β (beta) for a coefficient. The lasso charges each one its size, as the L1 norm "
        "does, and ridge its square, as the L2 norm does: the size to the power q = 1 or q = 2. "
        "Near 0, ridge’s price is almost flat, so it has no reason to remove a small coefficient.",
        Setup(View(view="ball", hide=only("price"))),
    ),
    Step(
        "Or a budget",
        "Now each point of the plane is a pair of coefficients, β₁ and β₂. Least squares would "
        "choose the marked point, but we allow only pairs within distance 1 of zero, a shape "
        "called the **ball**. The fit is the allowed point nearest to least squares.",
        Setup(BUDGET.replace(q=2)),
        Question(
            "Swap ridge’s circle for the lasso’s diamond. Then β₂ is…",
            ["The same", "Smaller, but not 0", "Exactly 0"],
            Setup(BUDGET),
            _the_fit_in_the_diamond,
        ),
    ),
    Step(
        "Why q = 1 is special",
        "Slide q: above 1 the corners are rounded off, and the zero is lost. Below 1 the ball "
        "caves in, which makes the best fit very hard to find among many features. Only the "
        "diamond has corners and no dents.",
        Setup(View(view="ball", q=1.2, hide=only("price", "budget"))),
        by_hand="Set q to 1, and drag least squares to see how often the fit stays in a corner.",
        drags=True,
    ),
    Step(
        "Or a belief",
        "Read downwards: the **prior** is what we believed about a coefficient beforehand, the "
        "**likelihood** is what the data say, peaking at their estimate z, and the **posterior** "
        "is the two multiplied. Its peak, the **mode**, is the penalised fit. A bell-shaped "
        "(Gaussian) prior gives ridge; a pointed (Laplace) one gives the lasso, and holds the mode "
        "at 0 while z is small.",
        Setup(PRIOR),
    ),
    Step(
        "More data, same belief",
        "With 10 rows the data say z = 0.8, and the pointed prior still holds the "
        "mode at 0. Suppose that 100 rows said the same.",
        Setup(PRIOR),
        Question(
            "Where would the lasso’s mode be?",
            ["Still exactly 0", "Between 0 and 0.8", "At 0.8"],
            Setup(PRIOR.replace(n=100)),
            _with_more_rows,
        ),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Where the distances agree",
        "Along an axis all three norms are equal, and the diamond’s corner touches the circle.",
        View(b=(5, 0)),
    ),
    Experiment(
        "Spikes below q = 1",
        "At q = 0.5 the ball caves in and the price is steepest at 0, so zeros come easily.",
        View(view="ball", q=0.5),
    ),
    Experiment(
        "A zero mode, a non-zero mean",
        "At z = 0.8 the Laplace posterior peaks at exactly 0, yet most of it lies to the right.",
        View(view="prior", z=0.8),
    ),
    Experiment(
        "More data, less λ",
        "With 100 rows the likelihood is narrow, λ is a tenth as large, and both modes are near z.",
        View(view="prior", z=0.8, n=100),
    ),
]
