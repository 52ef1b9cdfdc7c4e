"""Shrinklab's navigation. Run it with `streamlit run app.py`."""

from functools import partial

import streamlit as st

from shrinklab.pages import PAGES, Page
from shrinklab.ui import server, startup


def show(page: Page) -> None:
    startup.fetch_player(page.address)
    shell = startup.load_shell()
    # The home page needs only ridge, which compiles in a fraction of the lasso's time.
    if page is not PAGES[0]:
        startup.load_solvers()
    edits_model = page.folder.startswith("fit/")
    shell(page.address, page.module("view").View, page.module("page"), edits_model)
    if page is PAGES[0]:
        startup.load_solvers_meanwhile()


def main() -> None:
    startup.dress_page()
    pages = st.session_state["pages"] = {}
    sections: dict[str, list[st.Page]] = {}
    for page in PAGES:
        pages[page.address] = st.Page(
            partial(show, page), title=page.title, url_path=page.address, default=page is PAGES[0]
        )
        sections.setdefault(page.section, []).append(pages[page.address])
    st.navigation(sections, position="hidden" if st.context.is_embedded else "top").run()


# Given a function, Streamlit does not take the folder `pages` for a set of scripts.
app = st.App(main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
