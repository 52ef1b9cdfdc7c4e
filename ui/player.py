"""The player as a Streamlit component."""

from collections.abc import Callable, Mapping
from secrets import token_urlsafe
from typing import Any

import streamlit as st

from shrinklab.figures.live import Live, Place
from shrinklab.figures.standalone import Shown
from shrinklab.figures.view import Picture
from shrinklab.ui import links
from shrinklab.ui.live import ADDRESS, Channel, Timed, channels, timed_gestures
from shrinklab.ui.player_routes import FILES
from shrinklab.ui.startup import player_component


def player(
    picture: Picture,
    *,
    live: Live[Any] | None = None,
    gestures: Mapping[str, Callable[[Place], None]] | None = None,
    autoplay: bool = False,
    name: str = "main",
) -> None:
    """Show a picture. On release, the scrubber's value goes to the picture's cursor.

    `live` makes it follow a held point or slider. `gestures` is for a click that changes more than
    the page's own view: it names what to call with the point. With `autoplay` the scene plays
    once, up to the picture's frame. A page's second player needs its own `name`.
    """
    scene, frame, callbacks = picture.scene, picture.frame, gestures or {}
    shown_scenes().append(Shown(scene, frame))
    key, cursor = f"player-{name}", picture.cursor
    heard = max((at for at, _ in _sent(key)), default=0.0)
    # Only `listen` holds the channel, and Streamlit drops that with the player.
    channel = Channel((live, heard), cursor) if live else None

    def listen() -> None:
        nonlocal heard
        for at, gesture in _sent(key):
            if at <= heard:
                continue
            heard = at
            if channel:
                links.apply(channel.commit(at, gesture))
            if gesture.action == "scrub" and cursor:
                links.put(cursor, gesture.point[0])
            elif gesture.name in callbacks:
                callbacks[gesture.name](gesture.point)

    data = {
        "name": name,
        "scene": scene.json,
        "id": scene.id,
        "frame": frame,
        "autoplay": autoplay,
        "heard": heard,
        "gestures": [*callbacks, *(live.gestures if live else [])],
        "sliders": [slider.packed(live.view) for slider in live.sliders] if live else [],
        "live": channel and {"address": ADDRESS, "secret": _open(key, channel)},
        "page": links.session().page,
        "files": FILES,
    }
    player_component()(key=key, data=data, on_gestures_change=listen)


def _sent(key: str) -> Timed:
    return timed_gestures(st.session_state.get(key, {}).get("gestures") or [])


def _open(key: str, channel: Channel) -> str:
    """Returns the secret by which this visitor's browser reaches the channel."""
    secret: str = st.session_state.setdefault(f"secret-of-{key}", token_urlsafe())
    if earlier := channels.get(secret):
        channel.store = earlier.store
    channels[secret] = channel
    return secret


def shown_scenes() -> list[Shown]:
    """The scenes on the page so far."""
    scenes: list[Shown] = st.session_state.setdefault("shown_scenes", [])
    return scenes
