"""A view is a value: a page's own settings. A function of it gives the picture."""

from dataclasses import dataclass
from typing import Any

from shrinklab.analysis.keys import Key, Settings
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.figures.scene import Scene


class PageView(Settings):
    @property
    def uses_data(self) -> bool:
        """Whether the picture is of the sidebar's data, rather than of an example of its own."""
        return True


@dataclass(frozen=True)
class Picture:
    """A scene, the setting that its scrubber moves, and where the scrubber stands."""

    scene: Scene
    cursor: Key[Any] | None = None
    at: float | None = None  # None: the last frame

    @classmethod
    def of(
        cls, scene: Scene, view: PageView, cursor: Key[Any], opening: float | None = None
    ) -> "Picture":
        """At the view's value of `cursor`, or at `opening` while that is unset."""
        at = getattr(view, cursor.name)
        return cls(scene, cursor, opening if at is None else at)

    @classmethod
    def along_lam(cls, scene: Scene, analysis: Analysis) -> "Picture":
        return cls(scene, Spec.lam, analysis.lam)

    @property
    def frame(self) -> int:
        return len(self.scene.values) - 1 if self.at is None else self.scene.frame_of(self.at)
