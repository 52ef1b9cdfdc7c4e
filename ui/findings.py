"""The diagnosis of the current model, with a button for each remedy."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shrinklab.analysis.cache import cached
from shrinklab.analysis.diagnosis.finding import Finding, Remedy
from shrinklab.analysis.diagnosis.leaks import leaks
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, listed
from shrinklab.ui import links, state
from shrinklab.ui.text import plain


def show_diagnosis(result: Result, controls: DeltaGenerator | None = None) -> None:
    """The findings stand under the picture; a link among the controls says that they are there.

    Leaks are not among them: `show_leaks` puts those above the picture.
    """
    findings, passed = [found for found in result.findings if found.check != "leak"], result.passed
    if controls is not None:
        controls.markdown(f"[{_badge(result.findings, len(passed))}](#diagnosis)", width="content")
    st.markdown("##### Diagnosis")
    _show(findings)
    if passed:
        st.caption(
            plain(
                f"Looked for and not found: {listed(passed, len(passed))}. No check can tell "
                "whether these are the right rows and columns for your question."
            )
        )


def _badge(findings: list[Finding], passed: int) -> str:
    if serious := sum(finding.serious for finding in findings):
        return f":orange-badge[:material/warning: {counted(serious, 'warning')}]"
    if findings:
        return f":gray-badge[:material/info: {counted(len(findings), 'note')}]"
    return f":gray-badge[:material/search: Looked for {passed} faults]"


def show_leaks(study: Study) -> None:
    """Of all diagnoses this one is about the columns, and it makes every score worthless."""
    _show(cached(leaks, study))


def saved_heading() -> list[str]:
    """What a saved page says of the data and the model that it shows."""
    result = Result(state.current_analysis())
    model = result.model
    return [f"{model.study.table.name}: {model.summary}", *(leak.text for leak in result.leaks)]


def _show(findings: list[Finding]) -> None:
    for place, finding in enumerate(findings):
        box = st.container(border=True, horizontal=True, vertical_alignment="center")
        icon = ":orange[:material/warning:]" if finding.serious else ":gray[:material/info:]"
        box.markdown(f"{icon} **{plain(finding.title)}.** {plain(finding.detail)}", width="stretch")
        if remedy := finding.remedy:
            box.button(
                remedy.label, f"remedy-{finding.check}-{place}", on_click=_apply, args=(remedy,)
            )


def _apply(remedy: Remedy) -> None:
    links.write(remedy.applied_to(links.read(Spec)))
