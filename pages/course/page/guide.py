"""A lesson's guide: one step's text beside its picture, with Previous and Next."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.spec import Spec
from shrinklab.pages import Page
from shrinklab.pages.course.order import LESSONS, example_analysis, neighbour, page_at, steps_of
from shrinklab.pages.course.steps import LessonView, Question, Setup, Step
from shrinklab.ui import links
from shrinklab.ui.player import player

_STYLE = (Path(__file__).parents[1] / "course.css").read_text("utf-8")
_OWN_KEYS = LessonView.guide, LessonView.guess


def style() -> None:
    st.container(key="course-style").markdown(f"<style>{_STYLE}</style>", unsafe_allow_html=True)


def current_page() -> Page:
    return page_at(links.session().page)


def arrive(guided_by_default: bool = False) -> None:
    """The menu leads into the guide. A link that names no step is free exploration.

    Lessons whose bare address was never free exploration are `guided_by_default`.
    """
    view, number = links.current_view(), links.get(LessonView.guide)
    steps = steps_of(current_page())
    if number and number > len(steps):
        links.reject(LessonView.guide, f"a whole number from 0 to {len(steps)}")
    elif not view.without(*_OWN_KEYS).to_link():
        newcomer = links.session().navigated or (guided_by_default and not links.session().link)
        if number or (number is None and newcomer):
            enter(number or 1, links.get(LessonView.guess))


def enter(number: int, guess: int = 0) -> None:
    """Set the whole view to that of a step of this lesson."""
    step = steps_of(current_page())[number - 1]
    guess = guess if step.question else 0
    links.start_over({})
    links.write(step.setup_after(guess).view.replace(guide=number, guess=guess))


def _leave(setup: Setup) -> None:
    """The picture stays, with all its parts and controls."""
    links.write(links.current_view().replace(guide=0, guess=0, hide=frozenset()))
    links.put(Spec.penalty, setup.penalty)
    links.put(Spec.mix, Spec.mix.default)


def _go(page: Page, last: bool) -> None:
    step = (
        {LessonView.guide.name: str(len(steps_of(page)) if last else 1)} if page in LESSONS else {}
    )
    links.go(page.address, step)


def guided(number: int) -> None:
    page, view = current_page(), links.current_view()
    step, guess = steps_of(page)[number - 1], links.get(LessonView.guess)
    setup = step.setup_after(guess)
    # A step is about an example, whatever else a link adds to it.
    if view.uses_data:
        enter(number, guess)
        view = links.current_view()
    module, analysis = page.module("view"), example_analysis(setup)
    picture, live = module.picture(view, analysis), module.live(view, analysis)
    scrubbed = [picture.cursor] if picture.cursor else []
    changed = view.without(*_OWN_KEYS, *scrubbed) != setup.view.without(*scrubbed)

    with st.container(key="guided"):
        with st.container(key="guide"):
            _buttons(page, number)
            st.markdown(f"**{step.title}**\n\n{step.text}")
            if step.question:
                _question(step.question, number, guess)
            _footer(step, setup, number, guess, changed)
        with st.container(key="guide-picture"):
            sliders = [slider for slider in live.sliders if slider.key in step.sliders]
            gestures = live.gestures if step.drags else {}
            player(picture, live=replace(live, gestures=gestures, sliders=sliders))


def _buttons(page: Page, number: int) -> None:
    """Above the text, so that they stay under the pointer from step to step."""
    count = len(steps_of(page))

    def move(direction: int) -> None:
        if 1 <= number + direction <= count:
            enter(number + direction)
        elif other := neighbour(page, direction):
            _go(other, last=direction < 0)

    with st.container(key="guide-buttons", horizontal=True, vertical_alignment="center"):
        st.button("Previous", on_click=move, args=(-1,))
        st.caption(f"Step {number} of {count}", text_alignment="center")
        st.button("Next", type="primary", on_click=move, args=(1,))


def _question(question: Question, number: int, guess: int) -> None:
    with st.container(key="question", gap="xsmall"):
        st.markdown(f"*{question.prompt}*")
        if guess:
            answer = cached(question.answer)
            st.markdown(f"{question.verdict(guess - 1, answer)} {answer.reason}")
            return
        for place, option in enumerate(question.options, 1):
            st.button(option, on_click=enter, args=(number, place), width="stretch")


def _footer(step: Step, setup: Setup, number: int, guess: int, changed: bool) -> None:
    if step.by_hand:
        st.container(key="by-hand").markdown(f":material/touch_app: {step.by_hand}")
    with st.container(key="guide-footer", horizontal=True):
        st.button("Explore freely", type="tertiary", on_click=_leave, args=(setup,))
        if changed:
            st.button("Reset the picture", type="tertiary", on_click=enter, args=(number, guess))
