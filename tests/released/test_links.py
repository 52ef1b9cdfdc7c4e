"""Links and file fingerprints of format version 1 show what they showed at commit 987a2bc."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from shrinklab.datasets import read_table
from tests.app import App
from tests.tables import public_table

RECORD = json.loads(Path(__file__).with_name("links-1.json").read_text("utf-8"))
NUMBER = re.compile(r"(?<![\d.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")


def numbers_on(app):
    words = NUMBER.findall(f"{app.readout}\n{app.text}".replace("−", "-"))
    tables = [table.value.select_dtypes("number").to_numpy(float) for table in app.test.dataframe]
    return np.concatenate(
        [[float(word.replace(",", "")) for word in words], *map(np.ravel, tables)]
    )


@pytest.mark.parametrize("case", RECORD["links"], ids=lambda case: case["link"])
def test_a_link_shows_the_same_numbers(case):
    app = App(case["link"])
    if name := case.get("file"):
        app.upload(name, RECORD["files"][name]["text"].encode(), "uploader-page")
    assert app.alerts == ""
    if "position" in case:
        (shown,) = app.shown
        assert shown.scene.values[shown.frame] == pytest.approx(case["position"], rel=1e-6)
    now = numbers_on(app)
    assert [x for x in case["numbers"] if not np.isclose(now, x, rtol=1e-5, atol=0).any()] == []


@pytest.mark.parametrize("name", RECORD["files"])
def test_a_file_has_the_same_fingerprint(name):
    file = RECORD["files"][name]
    assert read_table(file["text"].encode(), name).fingerprint == file["fingerprint"]


@pytest.mark.parametrize("name", RECORD["public files"])
def test_a_public_file_has_the_same_fingerprint(name):
    assert public_table(name).fingerprint == RECORD["public files"][name]
