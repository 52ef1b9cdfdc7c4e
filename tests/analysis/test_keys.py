import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shrinklab.analysis.keys import Number, Point, Position
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.source import Source
from shrinklab.analysis.spec import Spec
from shrinklab.datasets import ReadOptions, Role

KEYS = [*(Source.keys | Spec.keys).values(), Point("point", (0.0, 0.0), 3), Position("")]


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        (Spec.penalty, "elastic-net", Penalty.ELASTIC_NET),
        (Spec.lam, "3", 3.0),
        (Spec.lam, "1se", "1se"),
        (Spec.mix, "0.25", 0.25),
        (Spec.standardize, "0", False),
        (Spec.roles, '{"a,\\"b":"ignored"}', {'a,"b': Role.IGNORED}),
        (Spec.read, '{"separator":";","header_row":2}', ReadOptions(";", 2)),
        (Point("point", (0.0, 0.0), 3), "-1.5,2", (-1.5, 2.0)),
    ],
)
def test_the_text_of_a_link_is_stable(key, text, value):
    assert key.parse(text) == value
    assert key.format(value) == text


@pytest.mark.parametrize("text", ["nan", "inf", "-1", "11", "2.5", "", "1e400", "9" * 5000])
def test_a_whole_number_outside_its_bounds_is_refused(text):
    with pytest.raises(ValueError):
        Number("n", 5, 0, 10).parse(text)


@settings(derandomize=True, max_examples=150)
@given(st.text() | st.floats().map(str) | st.sampled_from(["[]", '{"a":[]}', '{"sheet":1}', "1,"]))
def test_any_text_is_refused_or_survives_a_round_trip(text):
    for key in KEYS:
        written = None
        with suppress(ValueError):
            written = key.format(key.parse(text))
        if written is not None:
            assert key.format(key.parse(written)) == written


FULL = Spec(
    read=ReadOptions(";", 2),
    target="y",
    roles={"a": Role.WEIGHT},
    penalty=Penalty.ELASTIC_NET,
    mix=0.25,
    lam=0.5,
    standardize=False,
    folds=4,
    holdout=0.2,
)


def test_a_spec_is_a_frozen_value():
    assert len({FULL, FULL.replace(), FULL.replace(folds=10), FULL.without(Spec.folds)}) == 2
    with pytest.raises(AttributeError):
        FULL.lam = 1.0
    with pytest.raises(TypeError, match="lambda_"):
        Spec(lambda_=1)


def test_a_spec_survives_a_link_and_a_file():
    assert Spec.from_link(FULL.to_link()) == FULL
    exact = FULL.replace(lam=1 / 3, mix=0.001, folds=400)
    assert Spec.from_json(json.loads(json.dumps(exact.to_json()))) == exact


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"folds": "4"}, {"lam": -1}, {"new": 1}, {"roles": []}]
)
def test_a_damaged_or_newer_spec_is_refused(change):
    with pytest.raises(ValueError):
        Spec.from_json(FULL.to_json() | change)


def test_settings_that_are_not_in_use_cause_no_refit():
    idle = Spec(target="y", lam=3.0, mix=0.2, holdout_seed=4, fold_column="site")
    assert idle.along_path() == Spec(target="y")
