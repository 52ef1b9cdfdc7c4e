"""The player as a Streamlit component."""

from collections.abc import Callable, Mapping
from pathlib import Path

import streamlit as st

from shrinklab.figures.assets import PLAYER_CSS, PLAYER_JS
from shrinklab.figures.standalone import Shown
from shrinklab.figures.view import Picture
from shrinklab.ui import links
from shrinklab.ui.server import PLOTLY_ADDRESS

Gesture = Callable[[tuple[float, float]], None]

_JS = PLAYER_JS + Path(__file__).with_suffix(".js").read_text("utf-8")


def player(
    picture: Picture, *, gestures: Mapping[str, Gesture] | None = None, name: str = "main"
) -> None:
    """Show a picture. On release, the scrubber's value goes to the picture's cursor.

    `gestures` names what to call with the point of a released handle or a click. A page's second
    player needs its own `name`.
    """
    scene, frame = picture.scene, picture.frame
    shown_scenes().append(Shown(scene, frame))
    key = f"player-{name}"

    def moved() -> None:
        if picture.cursor:
            links.put(picture.cursor, float(st.session_state[key]["position"]["value"]))

    def gestured() -> None:
        gesture = st.session_state[key]["gesture"]
        if gestures and gesture["name"] in gestures:
            x, y = gesture["point"]
            gestures[gesture["name"]]((float(x), float(y)))

    messages = st.session_state.get(key, {}).values()
    data = {
        "scene": scene.json,
        "id": scene.id,
        "frame": frame,
        "heard": max((message["time"] for message in messages if message), default=0),
        "page": links.session().page,
        "plotly": PLOTLY_ADDRESS,
    }
    component = st.components.v2.component(
        "shrinklab_player", js=_JS, css=PLAYER_CSS, isolate_styles=False
    )
    component(key=key, data=data, on_position_change=moved, on_gesture_change=gestured)


def shown_scenes() -> list[Shown]:
    """The scenes on the page so far."""
    scenes: list[Shown] = st.session_state.setdefault("shown_scenes", [])
    return scenes
