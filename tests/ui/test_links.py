"""Which settings a page shows, changes and puts in its link."""

import streamlit as st

from shrinklab.ui import links
from tests.app import App

FILE = ("y,a,b\n" + "".join(f"{i * i % 17},{i},{i * 7 % 11}\n" for i in range(30))).encode()


def labels(block):
    return {getattr(element, "label", None) for element in block}


def test_an_example_has_no_controls_for_data_or_the_models_lam():
    assert labels(App("/geometry").test.sidebar) - {None} <= {"Penalty"}
    assert {"Data", "Penalty", "Strength λ"} <= labels(App("/geometry?on=data").test.sidebar)


def test_a_lesson_starts_from_the_model_and_never_changes_it():
    app = App("/path?penalty=ridge&lam=3&data=hitters")
    assert app.open("/pitfalls").query == {"penalty": "ridge"}
    assert app.choose("Penalty", "lasso").query == {}
    assert app.open("/geometry?on=data&data=hitters&lam=1se").query["lam"] == "1se"
    assert app.open("/path").query == {"penalty": "ridge", "lam": "3", "data": "hitters"}


def test_other_data_reset_lam_in_the_model_and_in_the_lesson():
    app = App("/path?lam=3").open("/soft-threshold?on=data&lam=5").choose("Data", "hitters")
    assert app.query == {"on": "data", "data": "hitters"}
    assert app.open("/path").query == {"data": "hitters"}


def test_a_link_to_an_example_neither_names_nor_needs_an_upload():
    app = App("/path").upload("mine.csv", FILE)
    assert app.open("/pitfalls").query == {}
    assert app.open("/path").query["data"] == "upload"
    old = App("/geometry?data=upload&file=0123456789ab&target=Salary&penalty=ridge")
    assert old.shown and old.query == {"penalty": "ridge"}
    assert old.open("/path").shown


def test_a_bad_value_falls_back_with_a_notice():
    app = App("/geometry?corr=7&penalty=best")
    assert "“corr=7” was ignored" in app.alerts and "“penalty=best” was ignored" in app.alerts
    assert app.query == {}


def test_back_to_an_address_without_settings_means_the_defaults():
    app = App("/path").choose("Penalty", "ridge").open("/model")
    assert app.query == {"penalty": "ridge"}
    assert app.back("/path").query == {}


def test_back_to_other_data_drops_what_spoke_of_the_later_ones():
    app = App("/geometry?on=data").open("/path?data=hitters&lam=30").back("/geometry?on=data")
    assert app.open("/path").query == {}


def test_a_choice_that_lapses_is_no_fault_of_a_link():
    app = App("/path?view=why&feature=BMI").choose("Target", "BMI")
    assert app.alerts == "" and "feature" not in app.query


def test_a_second_click_on_a_rule_cannot_unset_it():
    (rules,) = (w for w in App("/path").test.sidebar.segmented_control if w.label == "Strength λ")
    assert rules.proto.required


def test_go_switches_page_with_exactly_the_given_settings(monkeypatch):
    def show():
        st.button("On", on_click=links.go, args=("norms", {"view": "ball"}))

    monkeypatch.setattr("shrinklab.pages.fit.path.page.show", show)
    app = App("/norms?q=2").open("/path?data=hitters").click("On")
    assert (app.page, app.query) == ("norms", {"view": "ball"})
    assert app.open("/path").query == {"data": "hitters"}
