"""The guide and the experiments of /grouping."""

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.pages.course.steps import Answer, Experiment, Question, Setup, Step
from shrinklab.pages.learn.grouping.twins import L2S, over_fresh_samples
from shrinklab.pages.learn.grouping.view import View

only = View.hide.all_but
CLOUD = View(view="cloud", l2=0, hide=only())
SOME_L2 = 5.0


def _the_cloud_under_some_ridge() -> Answer:
    coefs, _ = over_fresh_samples(CLOUD.twins, CLOUD.l1)
    gaps = coefs[..., 0] - coefs[..., 1]
    before, after = gaps[0], gaps[np.searchsorted(L2S, SOME_L2)]
    return Answer(
        0 if after.std() > before.std() / 2 else 2 if np.abs(after).mean() < 0.2 else 1,
        f"The gap between the twins varied by {number(before.std(), 2)}, and now by "
        f"{number(after.std(), 2)}. Ridge charges for squares, and 1² + 1² is only half of "
        "2² + 0², so an even split is cheapest. This is the **grouping effect**.",
    )


STEPS = [
    Step(
        "Twins",
        "Two features are nearly copies, like a height measured twice: call them **twins**. The "
        "data say that their coefficients add up to about 2, but hardly how to split that. The "
        "lasso charges the same for any split, so its answer, one dot for each sample, jumps "
        "all along this line.",
        Setup(CLOUD),
    ),
    Step(
        "Add some ridge",
        "We keep the lasso’s λ₁ and add a small λ₂, which makes it an elastic net.",
        Setup(CLOUD),
        Question(
            "Where will the dots go?",
            ["Stay along the line", "To its ends: one twin wins", "To its middle: an even split"],
            Setup(CLOUD.replace(l2=SOME_L2)),
            _the_cloud_under_some_ridge,
        ),
    ),
    Step(
        "What it costs",
        "This is one sample, followed as λ₂ grows. Press Play: first the twins’ coefficients "
        "meet, while their sum barely moves. Only then does the sum shrink, so a small λ₂ buys a "
        "steady split for very little bias.",
        Setup(View(hide=only())),
        by_hand="Slide the correlation: less alike, the twins need no help to share.",
        sliders=[View.corr],
    ),
    Step(
        "More features than rows",
        "With 60 features and only 20 rows, the lasso can keep at most 20, however many matter. "
        "The map shows every pair of λ₁ and λ₂, stronger in colour where more features are kept. "
        "Slide λ₂ up from 0, and the elastic net’s curve breaks through that ceiling.",
        Setup(View(view="corners", l2=0)),
    ),
    Step(
        "All in or all out",
        "Here are four groups of related features, A to D, and a feature’s ribbon ends where the "
        "penalty drops it; at 100% all are gone. The elastic net only tends to keep a group "
        "together, since it is never told the groups. The **group lasso** is told, and a group’s "
        "ribbons always end together.",
        Setup(View(view="groups")),
    ),
]

EXPERIMENTS = [
    Experiment(
        "Distant cousins",
        "At correlation 0.8 the data tell the two apart, and the lasso too splits fairly evenly.",
        View(corr=0.8),
    ),
    Experiment(
        "More λ₁, with λ₂",
        "Three times the λ₁ takes only a little off each twin. It is λ₂ that evens the split.",
        View(l1=3.0, l2=5.0),
    ),
    Experiment(
        "Only 20 rows",
        "With few rows the lasso drops one twin outright. Scrub λ₂ up, and it comes back.",
        View(n=20),
    ),
    Experiment(
        "Exact copies",
        "Now any split fits equally well, and the twin that descent visits first takes everything.",
        View(corr=1.0),
    ),
]
