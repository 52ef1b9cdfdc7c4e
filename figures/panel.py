"""One pair of axes: a Plotly figure for what stands still, and marks for what moves.

Pass `Frames` for any coordinate and the mark moves. The player draws moving marks over the figure
without going through Plotly, whose redraw is too slow to follow a scrubber. Every text given here
is treated as plain text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from markupsafe import escape
from numpy.typing import ArrayLike, NDArray

from shrinklab.figures import theme
from shrinklab.figures.axes import Axis
from shrinklab.figures.features import ShortName, whole_name
from shrinklab.figures.frames import Frames, Values, numbers, pack_numbers, pack_texts, typed_array

Dash = Literal["solid", "dash", "dot"]
Symbol = Literal["circle", "diamond", "square"]
Hover = str | Sequence[str] | None

EDGES = (-np.inf, np.inf)


@dataclass(frozen=True)
class Series:
    """Names for the bars or dots of one mark, or for the curves of a `joined` line.

    Pointing at one names it, and lights whatever has that name in the scene. `order` says which
    name each has, if not the one in its own place.
    """

    names: Sequence[str]
    colours: Sequence[str] | None = None
    order: Values | None = None

    def packed(self) -> dict[str, Any]:
        order = None if self.order is None else pack_numbers(self.order)
        return {"names": [*map(whole_name, self.names)], "colours": self.colours, "order": order}


class Panel:
    def __init__(
        self,
        x: Axis,
        y: Axis,
        *,
        title: str = "",
        width: float = 1.0,
        equal: bool = False,
    ) -> None:
        """`width` is the panel's share of its row; `equal` makes circles round."""
        self.x, self.y = x, y
        self.title, self.width, self.equal = title, width, equal
        self.leads = False
        """Whether this panel, and not the scene's first, stands above the controls on a phone."""
        self.traces: list[dict[str, Any]] = []
        self.marks: list[dict[str, Any]] = []
        self.layout: dict[str, Any] = {}
        self.gestures: dict[str, Any] = {"handles": []}
        self._top: Axis | None = None
        self._whole = _whole_names([x.label, y.label, *(text for _, text in y.ticks or [])])
        self._drawn: tuple[list[NDArray[np.float64]], ...] = ([], [])

    def line(
        self,
        x: Values,
        y: Values,
        colour: str = "ink",
        *,
        width: float = 2,
        dash: Dash = "solid",
        fill: str | None = None,
        reveal: Frames | None = None,
        name: str | None = None,
        hover: Hover = None,
        front: bool = False,
        series: Series | None = None,
    ) -> None:
        """A curve, broken at NaN. `reveal` is how many of its points each frame shows.

        `name` puts it in the legend. `front` lifts a still line over the moving marks before it.
        """
        style = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
        if fill:
            style |= {"fill": "toself", "fillcolor": fill}
        mark = {"kind": "line", "colour": colour, "width": width, "dash": dash, "fill": fill}
        self._draw(x, y, style, mark, name, hover, reveal, front, series)

    def dots(
        self,
        x: Values,
        y: Values,
        colour: str = "ink",
        *,
        size: float = 8,
        symbol: Symbol = "circle",
        hollow: bool = False,
        reveal: Frames | None = None,
        name: str | None = None,
        hover: Hover = None,
        front: bool = False,
        series: Series | None = None,
    ) -> None:
        """Points; those at NaN are left out."""
        marker = {"color": colour, "size": size, "symbol": f"{symbol}-open" if hollow else symbol}
        mark = {"kind": "dots", "colour": colour, "size": size, "symbol": symbol, "hollow": hollow}
        self._draw(
            x, y, {"mode": "markers", "marker": marker}, mark, name, hover, reveal, front, series
        )

    def bars(
        self,
        places: Values,
        lengths: Values,
        colour: str = "ink",
        *,
        horizontal: bool = False,
        thickness: float = 0.7,
        name: str | None = None,
        hover: Hover = None,
        series: Series | None = None,
    ) -> None:
        """Bars from zero; `thickness` is in the units of `places`."""
        style = {
            "type": "bar",
            "orientation": "h" if horizontal else "v",
            "width": thickness,
            "marker": {"color": colour, "line": {"width": 0}},
        }
        mark = {"kind": "bars", "colour": colour, "horizontal": horizontal, "thickness": thickness}
        x, y = (lengths, places) if horizontal else (places, lengths)
        self._draw(x, y, style, mark, name, hover, series=series)
        across = numbers(places)
        self._drawn[horizontal].extend([across - thickness / 2, across + thickness / 2])
        self._drawn[not horizontal].append(np.zeros(1))

    def vline(
        self, x: Values, colour: str = "ink", *, width: float = 1.5, dash: Dash = "solid"
    ) -> None:
        """A rule from bottom to top. An infinite coordinate always means the panel's edge."""
        self.line(x, EDGES, colour, width=width, dash=dash, front=True)

    def hline(
        self, y: Values, colour: str = "ink", *, width: float = 1.5, dash: Dash = "solid"
    ) -> None:
        self.line(EDGES, y, colour, width=width, dash=dash, front=True)

    def text(
        self,
        x: Values,
        y: Values,
        labels: str | Sequence[str] | Frames,
        colour: str = "ink",
        *,
        anchor: Literal["start", "middle", "end"] = "middle",
        shift: tuple[float, float] = (0, 0),
        size: float = 12,
    ) -> None:
        """Labels at points, moved by `shift` pixels (right, down) and kept inside the panel."""
        mark = {"kind": "text", "colour": colour, "anchor": anchor, "shift": shift, "size": size}
        self._draw(x, y, {}, {**mark, "labels": pack_texts(labels)}, front=True)
        self._whole |= _whole_names(labels.rows if isinstance(labels, Frames) else labels)

    def top_axis(self, label: str, ticks: Sequence[tuple[float, str]]) -> None:
        """A second set of labels for the x axis, along the top."""
        self._top = Axis(label, log=self.x.log, ticks=ticks, grid=False)

    def scrub_along(self, x: ArrayLike) -> None:
        """Dragging across the panel shows the frame whose `x` is nearest to the pointer."""
        self.gestures["scrub"] = typed_array(x)

    def handle(self, name: str, x: float, y: float, label: str, colour: str = "accent") -> None:
        """A point to drag or move by arrow keys. Its gestures are called `name`."""
        look = {"label": label, "colour": colour, "symbol": "circle", "size": 14}
        self.gestures["handles"].append({"name": name, "points": [[float(x), float(y)]], **look})

    def points(
        self,
        name: str,
        places: ArrayLike,
        label: str,
        colour: str = "ink",
        *,
        symbol: Symbol = "circle",
        size: float = 9,
        least: int = 1,
        most: int = 100,
        adds: bool = False,
    ) -> None:
        """Points (n, 2) to drag and remove. With `adds`, a click on the panel adds one."""
        points = np.asarray(places, dtype=float).reshape(-1, 2)
        look = {"label": label, "colour": colour, "symbol": symbol, "size": size}
        rules = {"many": True, "least": max(least, 1), "most": most, "adds": adds}
        self.gestures["handles"].append({"name": name, "points": points, **look, **rules})
        for drawn, along in zip(self._drawn, points.T, strict=True):
            drawn.append(along)

    def clickable(self, name: str) -> None:
        """The page hears, by `name`, where the panel is clicked."""
        self.gestures["click"] = name

    def figure(self) -> dict[str, Any]:
        """The still part, as a Plotly figure."""
        x_axis, y_axis = self.x.layout(self._drawn[0]), self.y.layout(self._drawn[1])
        # These labels cannot collide, so Plotly need not measure each of them.
        y_axis |= {"ticklabelstandoff": 3, "ticklabeloverflow": "allow", "tickangle": 0}
        if self.equal:
            x_axis["constrain"] = y_axis["constrain"] = "domain"
            y_axis["scaleanchor"] = "x"
        has_legend = any(trace.get("showlegend") for trace in self.traces)
        margin = {"l": self.y.room(), "r": 12, "t": 8, "b": 44}
        layout = {**theme.LAYOUT, "xaxis": x_axis, "yaxis": y_axis, "margin": margin}
        layout |= {"showlegend": has_legend, "barmode": "overlay"}
        traces = self.traces or [_EMPTY]
        if self._top:
            top = {**self._top.layout([]), "range": x_axis["range"], "showline": False}
            layout["xaxis2"] = {**top, "overlaying": "x", "side": "top", "tickangle": 0}
            layout["xaxis2"]["automargin"] = True
            traces = [*traces, {**_EMPTY, "xaxis": "x2"}]
        return {"data": traces, "layout": layout | self.layout}

    def packed(self) -> dict[str, Any]:
        follows = [name for name, axis in (("xaxis", self.x), ("yaxis", self.y)) if axis.follows]
        shape = {"title": self.title, "width": self.width, "follows": follows, "whole": self._whole}
        return {
            **shape,
            "leads": self.leads,
            "figure": self.figure(),
            "marks": self.marks,
            **self.gestures,
        }

    def _draw(
        self,
        x: Values,
        y: Values,
        style: dict[str, Any],
        mark: dict[str, Any],
        name: str | None = None,
        hover: Hover = None,
        reveal: Frames | None = None,
        front: bool = False,
        series: Series | None = None,
    ) -> None:
        self._drawn[0].append(numbers(x))
        self._drawn[1].append(numbers(y))
        self._whole |= _whole_names(name)
        trace = {**_EMPTY, **style, "name": escape(name or ""), "showlegend": bool(name)}
        moving = any(isinstance(values, Frames) for values in (x, y, reveal))
        if series:
            mark = {**mark, "series": series.packed(), "under": not (front or moving)}
        if front or moving or series:
            shown = None if reveal is None else pack_numbers(reveal)
            self.marks.append({**mark, "x": pack_numbers(x), "y": pack_numbers(y), "reveal": shown})
            if moving or hover is None:
                self.traces += [trace] * bool(name)
                return
        xs, ys = np.broadcast_arrays(numbers(x), numbers(y))
        trace |= {"x": typed_array(xs), "y": typed_array(ys)}
        if hover is not None:
            texts = escape(hover) if isinstance(hover, str) else [escape(text) for text in hover]
            trace |= {"hoverinfo": "text", "hovertext": texts}
        self.traces.append(trace)


def _whole_names(labels: object) -> dict[str, str]:
    """What each shortened name among some labels, or lists of labels, stands for."""
    if isinstance(labels, list | tuple):
        return {short: whole for part in labels for short, whole in _whole_names(part).items()}
    return {labels: labels.whole} if isinstance(labels, ShortName) else {}


# Plotly draws an axis or a legend entry only for a trace, even one with nothing in it.
_EMPTY = {"type": "scatter", "x": [None], "y": [None], "hoverinfo": "skip", "showlegend": False}
