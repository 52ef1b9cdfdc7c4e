"""A category of many levels is kept sparse, and nothing that is computed from it differs."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import issparse

from shrinklab.analysis.diagnosis.influence import cooks_distances
from shrinklab.analysis.penalties import Penalty
from shrinklab.analysis.predictions import predict
from shrinklab.analysis.result import Result
from shrinklab.analysis.spec import Spec
from shrinklab.analysis.study import Analysis
from shrinklab.datasets import Role, encoding, read_table
from shrinklab.pages.fit.path.zeros import account_for
from tests.app import App


def shops(rows=2000, levels=420):
    random = np.random.default_rng(0)
    codes, size = random.integers(levels, size=rows), random.lognormal(size=rows).round(3)
    signal = np.log(size) + random.normal(size=levels)[codes]
    frame = pd.DataFrame({"shop": [f"s{code}" for code in codes], "size": size})
    frame["year"], frame["w"] = random.integers(1990, 2020, rows), random.integers(1, 4, rows)
    frame["area"] = (size * random.uniform(9, 11, rows)).round(1)
    frame["sales"] = (signal + random.normal(size=rows)).round(2)
    frame["open"] = np.where(signal + random.logistic(size=rows) > 0, "yes", "no")
    frame.loc[::97, ["size", "shop"]] = None
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize("target", ["sales", "open"])
def test_sparse_and_dense_designs_give_the_same_results(target, monkeypatch):
    table = read_table(shops(), "shops.csv")
    settings = {"penalty": Penalty.ELASTIC_NET, "logs": ("size",), "holdout": 0.2, "folds": 3}
    spec = Spec(target=target, roles={"w": Role.WEIGHT}, **settings)

    def numbers(sparse):
        result = Result(Analysis(table, spec))
        study, model = result.study, result.model
        assert issparse(study.design.X) == sparse
        account = account_for(study, study.path, 5)
        found = [study.cv.val_error, model.fit.coef, cooks_distances(model), account.left]
        found += [predict(result.predictor, table).values, [*result.honest.linear]]
        return found + [model.relaxed.coef, study.freedom(study.path)] * study.quadratic

    ours = numbers(sparse=True)
    monkeypatch.setattr(encoding, "_FULLEST", 0)
    for found, expected in zip(ours, numbers(sparse=False), strict=True):
        assert_allclose(found, expected, rtol=1e-4, atol=1e-6)


def test_every_view_draws():
    app = App("path").upload("shops.csv", shops()).choose("Target", "sales")
    link = app.link.partition("?")[2]
    views = """path?view=entries path?view=why cross-validation?view=criteria model?show=effect
    stability?halves=20&by=group model?show=row geometry?on=data soft-threshold?on=data
    descent?on=all descent?on=pair grouping?view=data overfitting?on=data model?lam=0"""
    for view in views.split():
        assert app.open(f"{view}&{link}&folds=3").alerts == "", view
        assert app.readout, view
