"""Pitfalls that change what is reported. Each function gives a scene and where it opens."""

import numpy as np
from markupsafe import Markup

from shrinklab.analysis.penalties import Penalty
from shrinklab.datasets.wording import counted, number
from shrinklab.figures.axes import Axis
from shrinklab.figures.frames import Frames
from shrinklab.figures.lam import lam_scrubber
from shrinklab.figures.lessons.marks import percent
from shrinklab.figures.scene import Scene, Scrubber
from shrinklab.figures.words import bold, sentence
from shrinklab.pages.lab.pitfalls import leakage, p_values
from shrinklab.pages.lab.pitfalls.contrast import WRONG, Contrast
from shrinklab.pages.lab.pitfalls.leakage import Leak
from shrinklab.pages.lab.pitfalls.p_values import LEVEL, SHUFFLES
from shrinklab.solvers.arrays import Floats


def _padded(rows: list[Floats]) -> Floats:
    longest = max(map(len, rows))
    return np.array([np.pad(row, (0, longest - len(row)), constant_values=np.nan) for row in rows])


def _leak_scene(
    title: str, leak: Leak, how: tuple[str, str], noun: str, penalty: Penalty, note: str
) -> Scene:
    texts = [counted(size, noun) for size in leak.sizes]
    label = f"{noun.capitalize()}s"
    contrast = Contrast(title, how, penalty, Scrubber(label, leak.sizes, texts, 2))
    sides = leak.wrong, leak.right
    wrong, right = (_padded([each.predicted for each in side]) for side in sides)
    contrast.predictions(_padded([each.actual for each in leak.right]), wrong, right)
    r2 = np.array([[each.r2 for each in side] for side in sides])
    reported = Axis("R² that cross-validation reports", (min(r2.min(), 0) - 0.05, 1))
    contrast.cost(Axis(f"{label} (log scale)", log=True), reported, *r2)
    readouts = [_leak_readout(text, r2[0, i], r2[1, i], penalty) for i, text in enumerate(texts)]
    return contrast.scene(readouts, all(each.certified for side in sides for each in side), note)


def _leak_readout(size: str, wrong: float, right: float, penalty: Penalty) -> Markup:
    gap = wrong - right
    if abs(gap) < 5e-4:
        verdict = "The leak makes no difference to speak of."
    elif gap < 0:
        verdict = f"Here the leak happens to lower it, by {-gap:.3f}."
    else:
        verdict = f"The leak flatters it by {'only ' * bool(gap < 0.02)}{gap:.3f}."
    return sentence(
        "With {}, cross-validation reports R² = {} the wrong way and {} the right way. {}",
        bold(size),
        bold(f"{wrong:.3f}".replace("-", "−"), WRONG),
        bold(f"{right:.3f}".replace("-", "−"), penalty),
        verdict,
    )


def scaling_scene(l1_ratio: float, seed: int) -> tuple[Scene, float]:
    leak, how = leakage.scaling_first(l1_ratio, seed), ("scaled on all rows", "scaled in each fold")
    note = (
        f"Diabetes data, {leakage.FOLDS} folds. Each dot is a row, predicted from the other folds."
    )
    return _leak_scene(
        "Scaling before splitting", leak, how, "row", Penalty.of(l1_ratio), note
    ), 100


def selecting_scene(l1_ratio: float, seed: int) -> tuple[Scene, float]:
    leak, penalty = leakage.selecting_first(l1_ratio, seed), Penalty.of(l1_ratio)
    how = "picked on all rows", "picked in each fold"
    note = (
        f"{leakage.NOISE_ROWS} rows of pure noise, so no model’s true R² is above 0. The "
        f"{leakage.KEPT} candidates most correlated with y are picked; {leakage.FOLDS} folds."
    )
    return _leak_scene("Selecting before splitting", leak, how, "candidate", penalty, note), 1000


def p_value_scene(_l1_ratio: float, seed: int) -> tuple[Scene, float]:
    tests, colour = p_values.after_selection(seed), Penalty.LASSO
    how = "pick and test on the same rows", "test on other rows"
    contrast = Contrast("p-values after selection", how, colour, lam_scrubber(tests.lams))
    sides = tests.same_rows, tests.other_rows
    shares = [100 * p_values.histograms(side) for side in sides]
    reach = 0, 1.1 * np.max(shares)
    middles = np.arange(LEVEL / 2, 1, LEVEL)
    panels = contrast.pair(Axis("p-value", (0, 1), grid=False), Axis("Share of tests (%)", reach))
    for (panel, shade), share in zip(panels, shares, strict=True):
        panel.bars(middles[:1], Frames(share[:, :1]), shade, thickness=0.9 * LEVEL)
        panel.bars(middles[1:], Frames(share[:, 1:]), f"{shade}/0.35", thickness=0.9 * LEVEL)
        panel.hline(100 * LEVEL, "ink", width=1, dash="dot")
        panel.text(1, 100 * LEVEL, "a valid test is flat", "muted", anchor="end", shift=(0, -22))
        labels = Frames([f"{percent(first / 100)} “significant”" for first in share[:, 0]])
        heights = Frames(np.maximum(share.max(axis=1), 100 * LEVEL))
        panel.text(0, heights, labels, shade, anchor="start", shift=(2, -11), size=13)
    alarms = Axis(f"Tests with p < {LEVEL} (%)", reach)
    contrast.cost(Axis("Penalty strength λ"), alarms, *(share[:, 0] for share in shares))
    readouts = [
        sentence(
            "No feature matters. At λ = {}, {} of the {} picks have p &lt; {} on the rows that "
            "picked them. Tested on other rows, {} of {} do; a valid test promises {} on average.",
            bold(number(lam)),
            bold(percent(shares[0][i, 0] / 100), WRONG),
            f"{np.isfinite(sides[0][i]).sum():,}",
            LEVEL,
            bold(percent(shares[1][i, 0] / 100), colour),
            f"{np.isfinite(sides[1][i]).sum():,}",
            percent(LEVEL),
        )
        for i, lam in enumerate(tests.lams)
    ]
    note = (
        f"The diabetes target, shuffled {SHUFFLES} times. The lasso picks; least squares then "
        "tests each pick. The right way picks on half of the rows."
    )
    return contrast.scene(readouts, tests.certified, note), float(tests.lams[16])
