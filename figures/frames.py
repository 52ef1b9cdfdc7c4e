"""Values that change from frame to frame, and how numbers travel to the browser."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Frames:
    """One row a frame: numbers of shape (frames,) or (frames, points), or texts.

    Where frames repeat, give each row once and let `index` name the row of each frame.
    """

    rows: ArrayLike | Sequence[Any]
    index: ArrayLike | None = None

    def __len__(self) -> int:
        return len(self.rows if self.index is None else self.index)  # type: ignore[arg-type]


Values = ArrayLike | Frames


def numbers(values: Values) -> NDArray[np.float64]:
    rows = values.rows if isinstance(values, Frames) else values
    return np.atleast_1d(np.asarray(rows, dtype=np.float64))


def typed_array(values: ArrayLike) -> dict[str, str]:
    """Plotly's binary array. Single precision is finer than any screen, and half the size."""
    with np.errstate(over="ignore"):
        packed = np.asarray(values, dtype="<f4").tobytes()
    return {"dtype": "f4", "bdata": b64encode(packed).decode()}


def pack_numbers(values: Values) -> dict[str, Any]:
    array = numbers(values)
    width = array.size // len(array) if isinstance(values, Frames) else array.size
    return {**typed_array(array), "width": width, **_motion(values)}


def pack_texts(texts: Sequence[Any] | Frames) -> dict[str, Any]:
    return {"rows": texts.rows if isinstance(texts, Frames) else [texts], **_motion(texts)}


def _motion(values: object) -> dict[str, Any]:
    if not isinstance(values, Frames):
        return {}
    index = None if values.index is None else np.asarray(values.index).tolist()
    return {"frames": len(values), "index": index}


def one_frame(packed: Any, frame: int) -> Any:
    """Any packed content, with all that moves cut down to one frame."""
    if isinstance(packed, list):
        return [one_frame(part, frame) for part in packed]
    if not isinstance(packed, dict):
        return packed
    if type(packed.get("frames")) is not int:
        return {key: one_frame(part, frame) for key, part in packed.items()}
    row = packed["index"][frame] if packed["index"] else frame
    if "rows" in packed:
        return pack_texts(packed["rows"][row])
    values, width = np.frombuffer(b64decode(packed["bdata"]), "<f4"), packed["width"]
    return pack_numbers(values[row * width : (row + 1) * width])


def joined(curves: ArrayLike) -> NDArray[np.float64]:
    """Many curves (…, curves, points) as one line with gaps (…, curves × (points + 1))."""
    array = np.asarray(curves, dtype=np.float64)
    gaps = np.full((*array.shape[:-1], 1), np.nan)
    return np.concatenate([array, gaps], axis=-1).reshape(*array.shape[:-2], -1)
