"""The ways to take a model away."""

from functools import partial

import streamlit as st

from shrinklab.analysis import costs
from shrinklab.analysis.admission import admitted
from shrinklab.analysis.export import downloads
from shrinklab.analysis.export.equivalents import equivalents
from shrinklab.analysis.export.scripts import python_script, r_script
from shrinklab.analysis.result import Result
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.figures.report import report_html
from shrinklab.ui import layout, links
from shrinklab.ui.tables import download
from shrinklab.ui.text import plain


def exports(result: Result) -> None:
    name = partial(downloads.file_name, result.study)
    model, study, predictor = result.model, result.study, result.predictor
    with st.container(horizontal=True, vertical_alignment="center"):
        # Made in the page's run, not on download, so that slow ones show their progress.
        saved = result.saved.to_text()
        download("Save the model", name("model.json"), lambda: saved)
        st.markdown(
            "One small file with no rows, which predicts without your data.", width="content"
        )
        layout.page_link("saved-model", "Open one")
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted, ready = st.button("Make the report"), st.container(width="content")
        row_level = st.checkbox("Include row-level plots")
    if wanted:
        with admitted("The report", costs.report(study.size, result.analysis.spec.mix)):
            report = report_html(Result(result.analysis, nested=True), row_level=row_level)
        with ready:
            download("Download the report", name("report.html"), lambda: report)

    with st.container(horizontal=True, gap="xsmall"):
        download(
            "Coefficients", name("coefficients.csv"), partial(downloads.coefficients_csv, model)
        )
        download("Path", name("path.csv"), partial(downloads.path_csv, study))
        download(
            "CV table", name("cross-validation.csv"), partial(downloads.cross_validation_csv, study)
        )
        download(
            "Rows used",
            name("rows.csv"),
            partial(downloads.rows_csv, model, predictor),
            costs.export(study.size),
        )
        download("Python script", "model.py", partial(python_script, result))
        download("R script", "model.R", partial(r_script, result))
        if links.get(Source.data) != UPLOAD:
            download(
                plain(study.table.name), study.table.name, partial(downloads.table_csv, study.table)
            )
    st.caption(
        plain(
            f"Each script reads {study.table.name} as it is and prints the coefficients, or "
            "predicts a new file. For a figure, point at it on any page and choose PNG or SVG."
        )
    )
    st.markdown("**The same model elsewhere**")
    for equivalent in equivalents(model):
        where, setting = st.columns([2, 3], vertical_alignment="center")
        where.markdown(f"{equivalent.where}  \n:small[:gray[{equivalent.condition}]]")
        setting.code(equivalent.setting, language=None, wrap_lines=True)
