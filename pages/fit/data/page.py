"""The controls and text of /data."""

from dataclasses import replace
from itertools import islice

import pandas as pd
import streamlit as st

from shrinklab.analysis.cache import cached
from shrinklab.analysis.outcome_choice import OutcomeQuestion
from shrinklab.analysis.source import UPLOAD, Source
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Study
from shrinklab.datasets import (
    DataError,
    OpenQuestion,
    ReadOptions,
    Role,
    Table,
    build_design,
    default_role,
    target_choices,
)
from shrinklab.datasets.columns import codes_note
from shrinklab.datasets.wording import counted, quoted
from shrinklab.pages.course.page import next_link
from shrinklab.pages.fit.data.profile import profile, uses
from shrinklab.pages.fit.data.view import VIEWS, View
from shrinklab.ui import layout, links, outcome, state, uploads, widgets
from shrinklab.ui.findings import show_leaks
from shrinklab.ui.reading import option_widgets, show_decisions, table_widgets
from shrinklab.ui.tables import name_width, show_notes, table_size
from shrinklab.ui.text import plain

MOST_COLUMNS = 500
PREVIEW_ROWS = 200
_REPAIRS_SHOWN, _MOST_REPAIRS = 2, 50
_HOW = "Double-click a role to change it."


def show() -> None:
    table, study = state.current_table(), study_or_reason()
    table = table if isinstance(study, DataError) else study.table
    layout.heading("Data", summary(table, study))
    if links.get(Source.data) != UPLOAD:
        uploads.uploader("Fit your own table: CSV, Excel, Parquet, Stata or SPSS", "page")
    with layout.controls():
        shown = widgets.segments(View.show, "Show", VIEWS)
        reading_controls(table)
        names = column_filter(table)
        reset_button()
    notes(table, study)
    if shown == "columns":
        columns_table(table, study, names)
    else:
        preview(table, names)
    next_link()


def study_or_reason() -> Study | DataError:
    """This page must stand when the roles allow no fit, since it is where they are put right."""
    try:
        return state.current_analysis().study
    except DataError as error:
        return error


def summary(table: Table, study: Study | DataError) -> str:
    size = f"{table.name} has {counted(table.n_rows, 'row')} and {len(table.columns):,} columns."
    if isinstance(study, DataError):
        return plain(size)
    rows, features = study.design.X.shape
    return plain(
        f"{size} The fit predicts {quoted(study.design.target)} from "
        f"{counted(features, 'feature')} on {rows:,} rows."
    )


def reading_controls(table: Table) -> None:
    if links.get(Source.data) != UPLOAD:
        return
    given = uploads.uploads().options
    with st.popover("Reading options", icon=":material/tune:"):
        of_table, of_file = st.columns(2, gap="medium", width=520)
        with of_table:
            table_widgets("current", given, uploads.reread)
        with of_file:
            if table.format in ("text", "workbook"):
                option_widgets("current", given, table.understood, table.sheets, uploads.reread)
        with st.container(horizontal=True):
            automatic = ReadOptions()
            st.button(
                "Reset all", on_click=uploads.reread, args=(automatic,), disabled=given == automatic
            )
            st.button("Remove the file", on_click=uploads.remove)


def column_filter(table: Table) -> tuple[str, ...]:
    """The columns to list: those that match the search box, which only wide tables have."""
    wanted = ""
    if len(table.columns) > 30:
        wanted = links.get(View.find) or ""
        st.text_input(
            "Find a column",
            width=150,
            placeholder="Find a column",
            label_visibility="collapsed",
            **widgets.bind(View.find, wanted),
        )
    matches = (name for name in table.columns if wanted.casefold() in name.casefold())
    return tuple(islice(matches, MOST_COLUMNS))


def reset_button() -> None:
    if links.get(Spec.roles):
        st.button("Reset roles", on_click=links.put, args=(Spec.roles, {}))
    if (read := links.get(Spec.read)).leave_out:
        everyone = replace(read, leave_out=())
        st.button("Use all rows", on_click=links.put, args=(Spec.read, everyone))


def notes(table: Table, study: Study | DataError) -> None:
    """What needs the user stands above the table, with the first repairs. The rest is folded."""
    repairs = [decision for decision in table.decisions if not decision.open]
    told = {decision.text for decision in repairs}
    routine = [note for note in table.notes if note not in told]
    if isinstance(study, OpenQuestion):
        uploads.show_questions(study.questions)
    elif isinstance(study, OutcomeQuestion):
        outcome.ask(study)
    elif isinstance(study, DataError):
        st.error(plain(str(study)))
    else:
        show_leaks(study)
        routine += [*study.design.notes, *filter(None, [cached(_codes_note, study)])]
    first, others = repairs[:_REPAIRS_SHOWN], repairs[_REPAIRS_SHOWN:_MOST_REPAIRS]
    with st.container(gap=None):
        show_decisions(first, uploads.change_reading, "repair")
    if others or routine:
        parts = [counted(len(others), "more repair")] * bool(others)
        parts += [counted(len(routine), "note")] * bool(routine)
        with st.expander(" and ".join(parts), icon=":material/notes:"), st.container(gap=None):
            show_decisions(others, uploads.change_reading, "folded")
            show_notes(routine)


def _codes_note(study: Study) -> str | None:
    features = study.design.features
    return codes_note(study.table.columns[f.column] for f in features if f.level is None)


def columns_table(table: Table, study: Study | DataError, names: tuple[str, ...]) -> None:
    target = state.current_target()
    roles = _roles(table, study, names, target)
    fates = {} if isinstance(study, DataError) else cached(_uses, study)
    rows = [
        (
            p.name,
            p.kind,
            roles[p.name],
            p.missing,
            p.shares,
            p.correlation,
            fates.get(p.name),
            p.values,
        )
        for p in cached(profile, table, target, names)
    ]
    config = {
        "name": st.column_config.TextColumn("Column", pinned=True, width=name_width(names)),
        "kind": st.column_config.TextColumn("Type", width=85),
        "role": st.column_config.SelectboxColumn(
            "Role",
            options=[role.value for role in Role],
            required=True,
            width=_role_width(roles),
            help=_HOW,
        ),
        "missing": st.column_config.NumberColumn("Missing", width=62, format="localized"),
        "shares": st.column_config.BarChartColumn(
            "Distribution", y_min=0, y_max=1, width=90, color="gray"
        ),
        "correlation": st.column_config.NumberColumn(
            "r with target",
            format="%.2f",
            width=95,
            help="Pearson's correlation. For three or more levels, that of the level means.",
        ),
        "use": st.column_config.TextColumn("In the fit", width=215),
        "values": st.column_config.TextColumn("Values"),
    }
    key = _editor_key(names, roles)
    st.data_editor(
        pd.DataFrame(rows, columns=list(config)).astype({"kind": str, "role": str}),
        key=key,
        on_change=_edited,
        args=(key, table, roles),
        column_config=config,
        disabled=[column for column in config if column != "role"],
        placeholder="",
        **table_size(len(rows)),
    )
    shown = f" Listed: {len(names):,} of {len(table.columns):,} columns."
    st.caption(_HOW + shown * (len(names) < len(table.columns)))


def preview(table: Table, names: tuple[str, ...]) -> None:
    rows = min(PREVIEW_ROWS, table.n_rows)
    cells = {name: table.columns[name].cells(rows) for name in names}
    frame = pd.DataFrame(cells, index=table.row_numbers[:rows])
    plainly = st.column_config.NumberColumn(format="%.10g")
    config = {name: plainly for name in names if table.columns[name].numeric}
    size = table_size(rows)
    size["hide_index"] = False
    st.dataframe(frame, column_config=config, placeholder="", **size)
    st.caption(f"The first {counted(rows, 'row')}, as understood. Empty cells are missing.")
    if table.head and links.get(Source.data) == UPLOAD:
        with st.expander("The first lines of the file"):
            st.code("\n".join(table.head), language=None, line_numbers=True)


def _role_width(roles: dict[str, Role]) -> int:
    return 160 if Role.UNPENALISED_CATEGORY in roles.values() else 105


def _uses(study: Study) -> dict[str, str]:
    return uses(study.table, study.design)


def _roles(
    table: Table, study: Study | DataError, names: tuple[str, ...], target: str
) -> dict[str, Role]:
    if not isinstance(study, DataError):
        return {name: study.design.roles[name] for name in names}
    chosen = {**links.get(Spec.roles), target: Role.TARGET}
    return {name: chosen.get(name) or default_role(table.columns[name]) for name in names}


def _editor_key(names: tuple[str, ...], roles: dict[str, Role]) -> str:
    """The editor lays its edits over our data, so it is replaced once they no longer hold.

    Replacing it after every edit would lose the place in a long table.
    """
    version: int = st.session_state.get("roles-version", 0)
    edits = st.session_state.get(f"roles-{version}", {}).get("edited_rows", {})
    if any(row >= len(names) or edit["role"] != roles[names[row]] for row, edit in edits.items()):
        version = st.session_state["roles-version"] = version + 1
    return f"roles-{version}"


def _edited(key: str, table: Table, shown: dict[str, Role]) -> None:
    names, edits = list(shown), st.session_state[key]["edited_rows"]
    for row, edit in edits.items():
        if edit.get("role") and edit["role"] != shown[names[row]]:
            try:
                _assign(table, names[row], Role(edit["role"]))
            except DataError as error:
                links.session().notices.append(str(error))


def _assign(table: Table, name: str, role: Role) -> None:
    roles = {other: given for other, given in links.get(Spec.roles).items() if other != name}
    if role is Role.TARGET:
        if name not in cached(target_choices, table):
            build_design(table, name)  # to say why not
        links.put(Spec.target, name)
        outcome.target_changed()
    elif name == state.current_target():
        raise DataError(f"{quoted(name)} is the target. Choose another target first.")
    else:
        if role is Role.WEIGHT:
            roles = {other: given for other, given in roles.items() if given is not Role.WEIGHT}
        if role is not default_role(table.columns[name]) or name in state.current_spec().reserved:
            roles[name] = role
    links.put(Spec.roles, roles)
