"""The settings that the two lessons with a polynomial share, and the points that they give."""

from typing import ClassVar, Self

from shrinklab.analysis.cache import cached
from shrinklab.analysis.keys import Choice, Name, Number
from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.analysis.lessons.polynomial import (
    MOST_DEGREE,
    Scatter,
    curve_columns,
    data_scatter,
    example_scatter,
)
from shrinklab.analysis.spec import MOST_SEED
from shrinklab.analysis.study import Analysis
from shrinklab.figures.lessons.curves import MOST_POINTS
from shrinklab.figures.live import Gesture, Points
from shrinklab.pages.course.steps import LessonView


class CurveView(LessonView):
    on = Choice("The example, or a column of the sidebar's data", SOURCES)
    feature = Name("That column. Unset, the one most related to the outcome")
    degree = Number("The polynomial's degree", MOST_DEGREE, 1, MOST_DEGREE)

    # Each lesson has its own defaults for these.
    points: ClassVar[Points]
    n: ClassVar[Number[int]]
    seed: ClassVar[Number[int]]

    @property
    def uses_data(self) -> bool:
        return self.on == "data"

    @property
    def uses_lam(self) -> bool:
        return False

    def columns(self, analysis: Analysis) -> list[str]:
        if columns := cached(curve_columns, analysis.study):
            return columns
        raise Unsuited("These data have no numeric column with enough different values.")

    def across(self, analysis: Analysis) -> str:
        columns = self.columns(analysis)
        return self.feature if self.feature in columns else columns[0]

    def scatter(self, analysis: Analysis) -> Scatter:
        if self.uses_data:
            columns, across = self.columns(analysis), self.across(analysis)
            return data_scatter(analysis.study, columns, across, self.n, self.seed)
        example = example_scatter(self.n, self.seed)
        return example if self.points is None else example.with_points(self.points)

    def edited(self, gesture: Gesture) -> Self:
        points = gesture.applied_to(self.points or example_scatter(self.n, self.seed).points)
        if len({y for _, y in points}) == 1:
            raise ValueError("Level points leave nothing to predict.")
        return self.replace(points=points)

    def unedited(self) -> Self:
        return self.replace(points=None)


def sample_keys(fewest: int, count: int, seed: int) -> tuple[Points, Number[int], Number[int]]:
    return (
        Points("The example's points. Unset, a sample", reach=12, least=fewest, most=MOST_POINTS),
        Number("Points in a sample", count, max(fewest, 5), MOST_POINTS),
        Number("The sample; **New sample** adds 1", seed, 0, MOST_SEED),
    )
