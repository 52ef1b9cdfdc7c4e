"""Saved models of format version 1 predict what they predicted when they were saved."""

import json
from pathlib import Path

import pytest

import shrinklab

FOLDER = Path(__file__).with_name("models-1")
PREDICTIONS = json.loads((FOLDER / "predictions.json").read_text("utf-8"))


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("family", PREDICTIONS)
def test_a_saved_model_opens_whole_and_predicts_the_same(family, tmp_path):
    model = shrinklab.load(FOLDER / f"{family}.json")
    predicted = model.predict(FOLDER / "new.csv").tolist()
    # Only the last digit of exp and log may differ from one machine to another.
    assert predicted == pytest.approx(PREDICTIONS[family], rel=1e-13)
    model.save(tmp_path / "again.json")
    again, stored = (
        json.loads(f.read_bytes()) for f in (tmp_path / "again.json", FOLDER / f"{family}.json")
    )
    assert again == stored
