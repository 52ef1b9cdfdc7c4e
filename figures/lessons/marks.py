"""Marks and phrases that the lessons and the laboratory share."""

from collections.abc import Sequence

import numpy as np

from shrinklab.datasets.wording import number
from shrinklab.figures.axes import Axis, spread
from shrinklab.figures.panel import Panel

# Labels stacked from the bottom of a panel to its top would number this many.
_LABEL_ROWS = 15
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def name_curves(panel: Panel, x: float, curves: Sequence[tuple[str, float, str]]) -> None:
    """Write each (name, height, colour) beside x, moved apart where they would collide."""
    assert panel.y.range, "Labels are spaced within a known range."
    heights = np.clip([height for _, height, _ in curves], *panel.y.range)
    values = np.r_[panel.y.range, heights]
    low, high, *wanted = np.log(values) if panel.y.log else values
    gap = (high - low) / _LABEL_ROWS
    placed = spread(wanted, gap, low + gap / 2, high - gap / 2)
    for (name, _, colour), y in zip(curves, np.exp(placed) if panel.y.log else placed, strict=True):
        panel.text(x, y, name, colour, anchor="start", shift=(8, 0), size=13)


def feature_names(p: int) -> list[str]:
    return [f"x{j + 1}" for j in range(p)]


def feature_axis(p: int) -> Axis:
    """Features 1 to p along x, with ticks at whole features only."""
    every = next((step for step in (1, 5, 10, 20) if p <= 6 * step), 50)
    ticks = [(float(j), f"x{j}") for j in sorted({1, *range(every, p + 1, every)})]
    return Axis("Feature", ticks=ticks, grid=False)


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    if 0 < share < 1e-4:
        return "under 0.01%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{number(100 * share, 2)}%"


def compared(value: float, reference: float) -> str:
    """How a positive value stands to another, in words that the other's name can follow."""
    ratio = value / reference
    if abs(ratio - 1) < 5e-4:
        return "within 0.05% of"
    if ratio >= 2:
        return f"{number(ratio, 2)} times"
    return f"{percent(abs(ratio - 1))} {'above' if ratio > 1 else 'below'}"


def raised(exponent: int) -> str:
    return str(exponent).translate(_RAISED)


def power_ticks(low: float, high: float, every: int) -> list[tuple[float, str]]:
    """Ticks at the powers of ten whose exponents are multiples of `every`."""
    exponents = range(int(np.ceil(np.log10(low))), int(np.log10(high) // 1) + 1)
    return [(10.0**k, f"10{raised(k)}" if k else "1") for k in exponents if k % every == 0]


def fewer_samples(count: int, usual: int) -> str:
    """What a readout starts with when a held slider leaves no time for all the samples."""
    return f"From the first {count} samples: " if count < usual else ""
