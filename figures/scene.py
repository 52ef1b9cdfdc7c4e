"""A scene: linked panels, a sentence for each frame, and what the scrubber stands for."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import numpy as np
from markupsafe import escape
from numpy.typing import ArrayLike, NDArray

from shrinklab.figures.frames import Frames, one_frame, pack_texts
from shrinklab.figures.panel import Panel
from shrinklab.figures.theme import FONT, PALETTE


@dataclass(frozen=True)
class TextPanel:
    """Text beside the plots, such as a formula with this frame's numbers. `Markup` is kept."""

    text: str | Frames
    title: str = ""
    width: float = 1.0

    def packed(self) -> dict[str, Any]:
        return {"title": self.title, "width": self.width, "text": _pack_html(self.text)}


@dataclass(frozen=True)
class Scrubber:
    """`values` holds one distinct number a frame (λ, an update count); links carry that number."""

    label: str
    values: ArrayLike
    texts: Sequence[str]
    frames_per_second: float = 20
    strides: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Sizes of step by name, each with the frames that it stops at. By default every frame."""


class Scene:
    """Packed once, when it is made, so that a cached scene costs nothing to show again.

    `panels` is one row of panels or a list of rows. Without a scrubber the scene stands still.
    `height` scales the room that the panels take.
    """

    def __init__(
        self,
        title: str,
        panels: Sequence[Panel | TextPanel] | Sequence[Sequence[Panel | TextPanel]],
        readout: str | Frames = "",
        scrubber: Scrubber | None = None,
        *,
        note: str = "",
        height: float = 1.0,
    ) -> None:
        self.title = title
        self.values: NDArray[np.float64] = np.asarray(scrubber.values if scrubber else [0], float)
        rows: Any = panels if isinstance(panels[0], Sequence) else [panels]
        content = {
            "title": title,
            "rows": [[panel.packed() for panel in row] for row in rows],
            "readout": _pack_html(readout),
            "note": note,
            "height": height,
            "palette": PALETTE,
            "font": FONT,
            "scrubber": scrubber and _pack_scrubber(scrubber),
        }
        _check_frame_counts(content, len(self.values))
        # ASCII, since one λ in a string makes Python hold all of it three times over once sent.
        self.json = json.dumps(content, separators=(",", ":"), default=_plain)
        self.id = blake2b(self.json.encode(), digest_size=8).hexdigest()

    @property
    def nbytes(self) -> int:
        return len(self.json)

    def frame_of(self, value: float) -> int:
        """The frame nearest to a value of the scrubber."""
        inside = np.clip(value, self.values.min(), self.values.max())
        return int(np.argmin(np.abs(self.values - inside)))

    def frame_json(self, frame: int) -> str:
        """The panels and sentences of one frame alone."""
        content = json.loads(self.json)
        scrubber = content["scrubber"] and {"texts": content["scrubber"]["texts"]}
        shown = {"rows": content["rows"], "readout": content["readout"], "scrubber": scrubber}
        return json.dumps(one_frame(shown, frame), separators=(",", ":"))


def _pack_html(text: str | Frames) -> dict[str, Any]:
    if isinstance(text, Frames):
        rows: Any = text.rows
        return pack_texts(Frames([escape(row) for row in rows], text.index))
    return pack_texts(escape(text))


def _pack_scrubber(scrubber: Scrubber) -> dict[str, Any]:
    return {
        "label": scrubber.label,
        "values": np.asarray(scrubber.values, float),
        "texts": pack_texts(Frames(scrubber.texts)),
        "rate": scrubber.frames_per_second,
        "strides": dict(scrubber.strides),
    }


def _check_frame_counts(content: object, expected: int) -> None:
    if isinstance(content, dict):
        if content.get("frames", expected) != expected:
            raise ValueError(f"A mark has {content['frames']} frames; the scene has {expected}.")
        content = [value for key, value in content.items() if key not in ("figure", "whole")]
    if isinstance(content, list):
        for part in content:
            if isinstance(part, dict | list):
                _check_frame_counts(part, expected)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else list(value)
