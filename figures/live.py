"""What a lesson declares so that its picture follows the hand.

A gesture turns the page's view into another. While the hand holds, the player asks for one frame of
that view; on release, the view goes to the link. Importing this loads no numerical library.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, get_args

from shrinklab.analysis.keys import Key, Point, Settings, bounded, finite

if TYPE_CHECKING:
    from shrinklab.figures.view import Picture

V = TypeVar("V", bound=Settings)
Action = Literal["move", "add", "remove", "click", "slide", "scrub"]
Place = tuple[float, float]


@dataclass(frozen=True)
class Gesture:
    """What the hand did to the handle, set of points, panel or slider called `name`."""

    name: str
    action: Action
    point: Place
    """In the panel's coordinates. A slider or the scrubber gives its value as x."""
    index: int = 0
    """Which point of a set."""

    @classmethod
    def from_json(cls, sent: Any) -> "Gesture":
        """Raises ValueError for anything but what the player sends."""
        match sent:
            case {"name": str(name), "action": action, "point": [x, y]}:
                index = sent.get("index", 0)
                if action in get_args(Action) and type(index) is int:
                    return cls(name, action, (finite(x), finite(y)), index)
        raise ValueError("Not a gesture.")

    def applied_to(self, points: Iterable[Any]) -> tuple[Place, ...]:
        """A set of points after this move, addition or removal."""
        places = [(float(x), float(y)) for x, y in points]
        if self.action == "add":
            return (*places, self.point)
        bounded(self.index, 0, len(places) - 1)
        places[self.index : self.index + 1] = [] if self.action == "remove" else [self.point]
        return tuple(places)


def moves(key: Key[Place]) -> Callable[[V, Gesture], V]:
    """The gesture that puts its point in `key`."""
    return lambda view, gesture: view.replace(**{key.name: gesture.point})


class Points(Key[tuple[Place, ...] | None]):
    """From `least` to `most` points, written `x,y,x,y`. Unset, the page chooses."""

    def __init__(self, meaning: str, reach: float, least: int, most: int) -> None:
        super().__init__(meaning, None)
        self.least, self.most = least, most
        self._point = Point(meaning, (0, 0), reach)
        self.accepts = (
            f"{least} to {most} pairs of numbers from {-reach:g} to {reach:g}, as x,y,x,y"
        )

    def parse(self, text: str) -> tuple[Place, ...]:
        parts = text.split(",", 2 * self.most)
        bounded(len(parts), 2 * self.least, 2 * self.most)
        pairs = zip(parts[::2], parts[1::2], strict=True)
        return tuple(self._point.parse(",".join(pair)) for pair in pairs)

    def format(self, value: tuple[Place, ...] | None) -> str:
        return ",".join(map(self._point.format, value or ()))

    def to_json(self, value: tuple[Place, ...] | None) -> Any:
        return self.format(value)


@dataclass(frozen=True)
class Slider:
    """A number of the view, over `values`. `then` may change other settings to suit it."""

    key: Key[Any]
    label: str
    values: Iterable[float]
    text: Callable[[float], str] = "{:g}".format
    then: Callable[[Any], Any] = lambda view: view

    def packed(self, view: Settings) -> dict[str, Any]:
        # As a link would hold them, or the view's own value would join them as a near twin.
        values = {self.key.parse(self.key.format(value)) for value in self.values}
        current = getattr(view, self.key.name)
        offered = sorted(values if current is None else values | {current})
        return {
            "name": self.key.name,
            "label": self.label,
            "values": offered,
            "texts": [self.text(value).replace("-", "−") for value in offered],
            "index": 0 if current is None else offered.index(current),
        }


@dataclass(frozen=True)
class Live(Generic[V]):
    """`draw` gives the picture of any view; only the frame that it stands at is used.

    `gestures` says, for the name of a handle, a set of points or a clickable panel, what view a
    gesture on it leads to.
    """

    view: V
    draw: Callable[[V], "Picture"]
    gestures: Mapping[str, Callable[[V, Gesture], V]] = field(default_factory=dict)
    sliders: Sequence[Slider] = ()

    def after(self, gestures: Iterable[Gesture], cursor: Key[Any] | None = None) -> V:
        """The view that gestures lead to. One that a link could not hold is passed over."""
        view = self.view
        for gesture in gestures:
            try:
                view = _as_linked(self._changed(view, gesture, cursor), view)
            except ValueError:
                continue
        return view

    def _changed(self, view: V, gesture: Gesture, cursor: Key[Any] | None) -> V:
        value = gesture.point[0]
        if gesture.action == "scrub":
            own = cursor is not None and view.keys.get(cursor.name) is cursor
            return view.replace(**{cursor.name: value}) if cursor and own else view
        if gesture.action == "slide":
            for slider in self.sliders:
                if slider.key.name == gesture.name:
                    slid: V = slider.then(_as_linked(view.replace(**{gesture.name: value}), view))
                    return slid
        elif gesture.name in self.gestures:
            return self.gestures[gesture.name](view, gesture)
        return view


def changes(before: Settings, after: Settings) -> dict[Key[Any], Any]:
    values = {key: getattr(after, name) for name, key in after.keys.items()}
    return {key: value for key, value in values.items() if value != getattr(before, key.name)}


def _as_linked(view: V, before: V) -> V:
    """With each changed value rounded and bounded as in a link. Raises ValueError."""
    changed = {key: value for key, value in changes(before, view).items() if value != key.default}
    return view.replace(**{key.name: key.parse(key.format(v)) for key, v in changed.items()})
