"""A view is a value: a page's own settings. A function of it gives the picture."""

from dataclasses import dataclass
from typing import Any, ClassVar

from shrinklab.analysis.keys import Key, Settings
from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.figures.scene import Scene


class PageView(Settings):
    """A page's own settings. It also says which shared ones act on it.

    The sidebar shows only those, and a link holds only those.
    """

    also_uses: ClassVar[tuple[type[Settings], ...]] = ()
    """Shared tables besides `Source` and `Spec` that act on this page."""

    @property
    def uses_data(self) -> bool:
        """Whether the picture is of the user's data, rather than of an example of its own."""
        return True

    @property
    def uses_penalty(self) -> bool:
        """Whether the choice of penalty acts, and with it the elastic net's ρ."""
        return True

    @property
    def uses_mix(self) -> bool:
        """Whether ρ acts whichever penalty is chosen, as when all three are drawn."""
        return False

    @property
    def uses_lam(self) -> bool:
        return self.uses_data

    @property
    def has_sidebar(self) -> bool:
        """If not, the page itself draws whichever shared controls it wants."""
        return True

    def shared_keys(self) -> dict[str, Key[Any]]:
        """The shared settings that act on this view."""
        keys = Source.keys | Spec.keys
        for table in self.also_uses:
            keys |= table.keys
        acts = {
            Spec.penalty.name: self.uses_penalty,
            Spec.mix.name: self.uses_penalty or self.uses_mix,
            Spec.lam.name: self.uses_lam,
        }
        return {name: key for name, key in keys.items() if acts.get(name, self.uses_data)}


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
