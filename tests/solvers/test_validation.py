"""Folds, progress and threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeCV
from threadpoolctl import threadpool_info, threadpool_limits

from shrinklab.solvers import assign_folds, cross_validate, fit_path, validation
from shrinklab.solvers.jobs import Job, single_threaded_blas
from shrinklab.solvers.quadratic.training import QuadraticTraining

LAMS = [1.0, 0.1, 0.01]


def blas_threads():
    """By library, since they are listed in no fixed order."""
    pools = (pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return {pool["filepath"]: pool["num_threads"] for pool in pools}


def test_folds_are_seeded_and_balanced(regression):
    ids = assign_folds(103, 10, seed=4)
    assert set(np.bincount(ids)) == {10, 11}
    assert (ids != assign_folds(103, 10, seed=5)).any()
    X, y = regression(103)
    by_seed, by_ids = cross_validate(X, y, seed=4), cross_validate(X, y, folds=ids)
    assert_array_equal(by_seed.fold_errors, by_ids.fold_errors)
    assert by_seed.edge is None and by_seed.lam_1se > by_seed.lam_min


def test_ids_may_be_text_or_pairs(regression):
    X, y = regression()
    ids = np.arange(100) % 3
    expected = cross_validate(X, y, lams=LAMS, folds=ids).fold_errors
    pairs = [(np.flatnonzero(ids != k), np.flatnonzero(ids == k)) for k in range(3)]
    for folds in (["abc"[k] for k in ids], ids - 7.5, pairs, iter(pairs)):
        assert_allclose(cross_validate(X, y, lams=LAMS, folds=folds).fold_errors, expected)
    repeated = cross_validate(X, y, lams=LAMS, folds=2 * pairs)
    assert_allclose(repeated.fold_errors, np.vstack((expected, expected)))


@pytest.mark.parametrize("p", [5, 850])
def test_time_ordered_folds_see_only_their_training_rows(regression, p):
    X, y = regression(p=p)
    X[::9, 0] = np.nan
    result = cross_validate(X, y, lams=LAMS, folds=[(range(k), range(k, k + 30)) for k in (40, 70)])
    for errors, k in zip(result.fold_errors, (40, 70), strict=True):
        predictions = fit_path(X[:k], y[:k], lams=LAMS).predict(X[k : k + 30])
        assert_allclose(errors, np.mean((predictions - y[k : k + 30, None]) ** 2, axis=0))


def test_leave_one_out_agrees_with_the_closed_form_for_ridge(regression):
    X, y = regression(2000)
    result = cross_validate(X, y, 0, lams=LAMS, folds=np.arange(2000), standardize=False)
    peer = RidgeCV(alphas=1999 * np.array(LAMS), store_cv_results=True).fit(X, y)
    assert_allclose(result.fold_errors, peer.cv_results_, atol=1e-9)


def test_a_given_grid_is_sorted_and_never_extended(regression):
    result = cross_validate(*regression(noise=0), lams=[0.1, 1, 0.01, 0.1])
    assert result.lams.tolist() == [1, 0.1, 0.1, 0.01] and result.edge == "smallest"


@pytest.mark.parametrize("shape", [(300, 80), (40, 850)])
def test_threads_change_nothing_and_leave_blas_as_it_was(regression, shape):
    X, y = regression(*shape)
    expected, before = cross_validate(X, y, folds=4, threads=1), blas_threads()
    with ThreadPoolExecutor(4) as visitors:
        for result in visitors.map(
            lambda t: cross_validate(X, y, folds=4, threads=t), (1, 2, 3, 2)
        ):
            assert_array_equal(result.fold_errors, expected.fold_errors)
    assert blas_threads() == before


def test_blas_is_restored_when_the_first_job_is_not_the_last_to_end():
    with ThreadPoolExecutor(1) as passing:
        original = passing.submit(threadpool_limits, 2, "blas").result()
    first, second, before = single_threaded_blas.held(), single_threaded_blas.held(), blas_threads()
    with ThreadPoolExecutor(1) as visitor:
        visitor.submit(first.__enter__).result()
        with second:
            visitor.submit(first.__exit__, None, None, None).result()
            during = blas_threads()
        after = blas_threads()
        visitor.submit(original.restore_original_limits).result()
    assert after == before and min(during.values()) == 1 < max(before.values())


@pytest.mark.parametrize("call", [fit_path, cross_validate])
@pytest.mark.parametrize("p", [5, 850])
def test_progress_rises_to_one_on_the_calling_thread(regression, call, p):
    seen = []
    call(*regression(p=p), progress=lambda done: seen.append((done, threading.get_ident())))
    shares, threads = zip(*seen, strict=True)
    assert set(threads) == {threading.get_ident()}
    assert list(shares) == sorted(shares) and shares[0] == 0 and shares[-1] == 1


class LeftError(Exception):
    pass


def test_an_exception_in_progress_stops_running_and_waiting_pieces():
    started, running = [], threading.Event()

    def endless(meter):
        started.append(meter)
        running.set()
        while True:
            meter.check()

    def leave(done):
        if running.is_set():
            raise LeftError

    with pytest.raises(LeftError):
        Job(leave, threads=2, heavy=True).run([endless] * 10, until=1.0)
    assert len(started) <= 2


def test_an_abandoned_job_leaves_no_thread_behind(regression):
    def leave(done):
        if done > 0.1:
            raise LeftError

    before = blas_threads()
    with pytest.raises(LeftError):
        cross_validate(*regression(400, 300), folds=400, progress=leave, threads=2)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("shrinklab")]
    assert blas_threads() == before


def test_wide_ridge_folds_form_no_coefficients_unless_rounding_demands_it(regression, monkeypatch):
    solved, solve = [], QuadraticTraining.solve
    monkeypatch.setattr(
        QuadraticTraining, "solve", lambda *given: solved.append(1) or solve(*given)
    )
    X, y = regression(30, 900)
    assert cross_validate(X, y, 0, folds=3).converged.all() and len(solved) == 1
    smooth = X[:, :3] @ X[:3]
    assert cross_validate(smooth, y, 0, lams=[1e-6], folds=3).converged.all() and len(solved) == 5


@pytest.mark.parametrize("shape", [(30, 4), (25, 25), (20, 300)])
@pytest.mark.parametrize("intercept", [True, False])
def test_leave_one_out_ridge_by_formula_is_that_by_refitting(
    regression, shape, intercept, monkeypatch
):
    (X, y), (n, p), lams = regression(*shape), shape, np.geomspace(100, 0.01, 5)
    X, factors = X * np.linspace(0.5, 3, p) + 1, np.linspace(0.5, 1.5, p)
    ids, weights = np.random.default_rng(0).permutation(n), 2.0 * (np.arange(n) != 3)
    monkeypatch.delattr(validation._Folds, "score")  # no fold is fitted
    options = {"standardize": False, "intercept": intercept, "penalty_factors": factors}
    found = cross_validate(X, y, 0, lams=lams, folds=ids, weights=weights, **options)
    A, trained, held_out = np.c_[X, np.full(n, float(intercept))], [], []
    for row in (row for row in np.argsort(ids) if weights[row]):
        rest = (np.arange(n) != row) & (weights > 0)
        ridge, gram = np.diag(np.append(factors, 0)), A[rest].T @ A[rest] / rest.sum()
        gram[-1, -1] = 1
        coefs = [
            np.linalg.solve(gram + lam * ridge, y[rest] @ A[rest] / rest.sum()) for lam in lams
        ]
        squares = (y - np.array(coefs) @ A.T) ** 2
        trained.append(squares[:, rest].mean(axis=1))
        held_out.append(squares[:, row])
    assert found.converged.all()
    assert_allclose(found.fold_errors, held_out, rtol=1e-6)
    assert_allclose(found.train_error, np.mean(trained, axis=0), rtol=1e-6)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
@pytest.mark.parametrize("gaps", [False, True])
def test_folds_that_share_their_sums_and_screen_are_fits_of_their_own(regression, family, gaps):
    X, y = regression(40, 900)
    y = y if family == "gaussian" else 1.0 * (y > 0)
    X[:, 1] += 1e6
    X[0, 0], X[:, 5], X[:, 6] = 1e7, 3.0, np.arange(40) == 1  # each undoes a subtraction
    if gaps:
        X[::3, 2] = X[np.arange(40) % 4 > 0, 7] = np.nan
    ids, weights = np.arange(40) % 4, np.linspace(0.2, 3, 40)
    found = cross_validate(X, y, 0.9, family=family, folds=ids, weights=weights)
    assert found.converged.all()
    for fold, errors in enumerate(found.fold_errors):
        kept, options = ids != fold, {"lams": found.lams, "family": family}
        etas = fit_path(X[kept], y[kept], 0.9, weights=weights[kept], **options).linear_predictor(X)
        scores = [found.metric.score(y[~kept], eta[~kept], weights[~kept]) for eta in etas.T]
        assert_allclose(errors, scores, rtol=1e-4)
