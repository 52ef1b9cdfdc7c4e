"""What a visitor sees while work goes on."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shrinklab.analysis import progress

# Work that ends sooner than this shows nothing, and a bar is redrawn no more often.
QUIET_SECONDS = 0.25


@contextmanager
def progress_shown() -> Iterator[None]:
    """A bar for work that reports its progress, and a spinner for any other.

    Streamlit stops a script at its next element once the visitor has changed something or left.
    So drawing the bar is also what ends abandoned work.
    """
    corner = st.container(key="progress")
    place = corner.empty()
    drawn = time.monotonic()

    def draw(label: str, fraction: float) -> None:
        nonlocal drawn
        if time.monotonic() - drawn >= QUIET_SECONDS:
            place.progress(min(max(fraction, 0.0), 1.0), f"{label}…")
            drawn = time.monotonic()

    with corner.spinner("Working…"), progress.reported_to(draw):
        yield
    place.empty()
