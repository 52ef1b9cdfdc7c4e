"""A lesson's page, guided or free, with its Try buttons and the way on."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from shrinklab.analysis.lessons.errors import Unsuited
from shrinklab.analysis.lessons.fitted import SOURCES
from shrinklab.analysis.spec import Spec
from shrinklab.figures.view import Picture
from shrinklab.pages.course.curve_view import CurveView
from shrinklab.pages.course.order import LESSONS, neighbour
from shrinklab.pages.course.page.guide import current_page, enter, guided, style
from shrinklab.pages.course.steps import Experiment, LessonView
from shrinklab.ui import layout, links, state, widgets
from shrinklab.ui.player import player
from shrinklab.ui.sidebar import penalty_controls

_PAGES = Path(__file__).parents[2]


def lesson(
    title: str,
    lead: str,
    controls: Callable[[], None],
    trials: Sequence[Experiment],
    below: Callable[[], None] | None = None,
) -> None:
    """`controls` and `below` draw what free exploration has above and under the picture."""
    page = current_page()
    style()
    if number := links.get(LessonView.guide):
        layout.heading(f"{LESSONS.index(page) + 1}\\. {title}")
        guided(number)
        return
    layout.heading(title, lead)
    row, buttons = layout.controls(), st.container(key="experiments")
    picture = None
    try:
        with row:
            controls()
            own_penalty()
        module, view, analysis = page.module("view"), links.current_view(), state.current_analysis()
        picture = module.picture(view, analysis)
    except Unsuited as reason:
        st.info(str(reason))
    with buttons:
        experiments(trials, picture)
    if picture:
        player(picture, live=module.live(view, analysis))
        if below:
            below()
    files = _PAGES / page.folder / "mathematics.md", _PAGES / "course" / "notation.md"
    layout.derivation("\n\n".join(file.read_text("utf-8") for file in files))
    next_link()


def own_penalty() -> None:
    """Without a sidebar, the choice of penalty stands among the picture's controls."""
    if not (view := links.current_view()).has_sidebar:
        penalty_controls(view)


def experiments(trials: Sequence[Experiment], picture: Picture | None) -> None:
    """One button a trial. What to notice is said until more than the scrubber has moved."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="trials"):
        if current_page() in LESSONS:
            st.button("Start the guide", type="primary", on_click=enter, args=(1,))
        st.caption("Try", width="content")
        for trial in trials:
            st.button(trial.label, on_click=_start, args=(trial,))
    tried, view = st.session_state.get("tried"), links.current_view()
    if picture and tried and tried in trials:
        free = [
            key
            for key in view.keys.values()
            if key.of_data or key in (LessonView.guide, picture.cursor)
        ]
        same_penalty = view.uses_data or links.get(Spec.penalty) is tried.penalty
        if same_penalty and view.without(*free) == tried.view.without(*free):
            st.container(key="notice").markdown(f"**{tried.label}.** {tried.notice}")


def _start(trial: Experiment) -> None:
    st.session_state["tried"] = trial
    links.start_over({} if trial.view.uses_data else {Spec.penalty: trial.penalty})
    links.write(trial.view)
    if not trial.view.uses_data:
        links.put(Spec.mix, Spec.mix.default)
    if trial.lam is not None:
        links.put(Spec.lam, trial.lam)
    if isinstance(trial.view, LessonView):
        links.put(LessonView.guide, 0)


def next_link() -> None:
    """The way to the next lesson or Fit page, if there is one."""
    if onward := neighbour(current_page(), 1):
        name = "Fit your own file" if onward.address == "data" else onward.name
        icon = {"icon": ":material/arrow_forward:", "icon_position": "right"}
        layout.page_link(onward.address, f"Next: {name}", **icon)


def curve_controls(view: CurveView) -> None:
    """Which points a lesson with a polynomial shows."""
    keys = type(view)
    if widgets.segments(keys.on, "Show", SOURCES) == "data":
        analysis = state.current_analysis()
        widgets.column(keys.feature, "Column", view.columns(analysis), view.across(analysis))
    another = {keys.seed: (view.seed + 1) % (keys.seed.high + 1), keys.points: None}
    st.button("New sample", icon=":material/casino:", on_click=links.apply, args=(another,))
