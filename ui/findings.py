"""The diagnosis of the current study, with a button for each remedy."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shrinklab.analysis.cache import cached
from shrinklab.analysis.diagnosis.checks import Finding, Remedy, diagnose, leaks, passed_checks
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets.wording import counted, listed
from shrinklab.ui import links
from shrinklab.ui.text import plain


def show_diagnosis(study: Study, controls: DeltaGenerator) -> None:
    """The findings stand under the picture; a link among the controls says that they are there."""
    findings = cached(diagnose, study)
    serious = sum(finding.serious for finding in findings)
    if any(finding.check == "leak" for finding in findings):
        badge = ":orange-badge[:material/warning: Possible leak]"
    elif serious:
        badge = f":orange-badge[:material/warning: {counted(serious, 'warning')}]"
    elif findings:
        badge = f":gray-badge[:material/info: {counted(len(findings), 'note')}]"
    else:
        badge = ":gray-badge[:material/check: Checks passed]"
    controls.markdown(f"[{badge}](#diagnosis)", width="content")

    st.markdown("##### Diagnosis")
    _show(findings)
    if passed := passed_checks(study, findings):
        st.caption(plain(f"Looked for and not found: {listed(passed, len(passed))}."))


def show_leaks(study: Study) -> None:
    """Of all diagnoses this one is about the columns, and it makes every score worthless."""
    _show(cached(leaks, study))


def _show(findings: list[Finding]) -> None:
    for place, finding in enumerate(findings):
        words, action = st.container(border=True).columns([4, 1], vertical_alignment="center")
        icon = ":orange[:material/warning:]" if finding.serious else ":gray[:material/info:]"
        words.markdown(f"{icon} **{plain(finding.title)}.** {plain(finding.detail)}")
        if remedy := finding.remedy:
            key = f"remedy-{place}"
            action.button(remedy.label, key, on_click=_apply, args=(remedy,), width="stretch")


def _apply(remedy: Remedy) -> None:
    links.write(remedy.applied_to(links.read(Spec)))
