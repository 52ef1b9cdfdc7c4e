"""The pitfalls in words: each one's name, its moral, its scene and the reason behind it."""

from collections.abc import Callable
from dataclasses import dataclass

from shrinklab.figures.scene import Scene
from shrinklab.pages.lab.pitfalls import mistake_scenes, validation_scenes


@dataclass(frozen=True)
class Pitfall:
    label: str
    lead: str
    scene: Callable[[float, int], tuple[Scene, float]]  # of ρ and a seed
    reason: str


PITFALLS = {
    "units": Pitfall(
        "Unscaled",
        "On raw columns, the unit that a feature was recorded in decides how hard it is penalised.",
        mistake_scenes.units_scene,
        r"""
Record a height in metres where it was in centimetres, and its coefficient must be 100 times larger
to say the same thing. The lasso then charges 100 times as much for it, and ridge 10,000 times. A
λ small enough to let that column back in leaves all the others almost unpenalised.

In the other direction the column goes nearly free. That can even help, when it happens to be a
true feature. **Standardise**, unless the columns share a unit and you mean to keep it.
""",
    ),
    "scaling": Pitfall(
        "Scaling first",
        "Scaling before the split lets validation rows into training. The leak is usually slight.",
        validation_scenes.scaling_scene,
        r"""
The spreads of all rows differ little from those of the training rows, and they say nothing about
how a feature relates to the target. So the reported error moves little, and in either direction.

It is still free to avoid: **scale inside each fold**, as Shrinklab does. The same habit protects
you from the leak that does matter, selecting features first.
""",
    ),
    "selecting": Pitfall(
        "Selecting first",
        "Pick features on all rows, and cross-validation can find signal in pure noise.",
        validation_scenes.selecting_scene,
        r"""
Among $p$ useless features on $n$ rows, the best correlates with the target at about
$\sqrt{2\ln(p)/n}$ by chance. Picked on all rows, it was picked for fitting the validation rows too,
so they are no longer new.

**Every step that looks at the target belongs inside the fold.**
""",
    ),
    "intercept": Pitfall(
        "Intercept",
        "Penalise the intercept, and the model depends on where the zero of y happens to lie.",
        mistake_scenes.intercept_scene,
        r"""
With centred columns, a penalised intercept is $S(\bar y, \lambda_1)/(1 + \lambda_2)$, where $S$ is
the soft threshold. The lasso takes off at most $\lambda_1$, so its cost levels out. Ridge takes off
a share, so its cost grows with the square of the offset: degrees Celsius and kelvins give
different models. Where the columns are not centred, the slopes bend to make up the loss.

**Leave the intercept out of the penalty**; do not add a column of ones.
""",
    ),
    "stopping": Pitfall(
        "Stopping early",
        "The objective all but stops falling well before the coefficients have arrived.",
        mistake_scenes.stopping_scene,
        r"""
Correlated columns make a long, flat valley. Coordinate descent zigzags along it, and each sweep
gains little while the coefficients still have far to go. Predictions settle long before the
coefficients and the selection do.

**Stop on the optimality conditions**, and say so when they are not met. Shrinklab checks them for
every fit.
""",
    ),
    "alpha": Pitfall(
        "“alpha”",
        "The same name and the same number mean different penalties in different libraries.",
        mistake_scenes.alpha_scene,
        r"""
| Where | Loss | Penalty |
|---|---|---|
| scikit-learn `Lasso`, `ElasticNet` | RSS / 2n | `alpha` is the strength, `l1_ratio` the mix |
| scikit-learn `Ridge` | RSS | `alpha` times ‖β‖² |
| Many textbooks and tutorials | ½RSS | The strength is n times that of `Lasso` |
| glmnet | RSS / 2n | `lambda` is the strength; `alpha` is the **mix** |

Neither convention is wrong, and either model may predict better. The mistake is to carry the
number across. **Convert it, or tune it again.**
""",
    ),
    "p-values": Pitfall(
        "p-values",
        "A feature picked for looking good tends to pass a test of whether it looks good.",
        validation_scenes.p_value_scene,
        r"""
A t-test assumes that the features were fixed before the target was seen. The lasso picks those
that correlate most with it, so the test sees only the lucky tail. The harder it selects, the worse
this gets; with nothing left out, the test is valid again.

**Pick on some rows and test on others**, or report how stable the selection is.
""",
    ),
    "outlier": Pitfall(
        "Outlier",
        "“L1 is robust” is true of an L1 loss. The lasso has an L1 penalty and a squared loss.",
        mistake_scenes.outlier_scene,
        r"""
Under a squared loss a row pulls in proportion to its residual, without limit, and the penalty on
the coefficients does nothing to stop it. Under an absolute loss every row pulls equally hard,
however far off it is.

**Look at the residuals, or use a robust loss.** An absolute loss is somewhat less precise on clean
normal data, and it does not resist a row that lies far out in x.
""",
    ),
}
