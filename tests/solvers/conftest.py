import os
import subprocess

import numpy as np
import pytest

from shrinklab.solvers import split_penalty, standardized
from tests.programs import require


@pytest.fixture(scope="session")
def regression():
    """Gaussian columns, and y = 3·x0 − 2·x1 + noise."""

    def make(n=100, p=5, noise=1.0, seed=0):
        random = np.random.default_rng(seed)
        X = random.standard_normal((n, p))
        return X, 3 * X[:, 0] - 2 * X[:, 1] + noise * random.standard_normal(n)

    return make


@pytest.fixture(scope="session")
def assert_optimal():
    """Rechecks a path's certificate from the rows, with none of the solvers' arithmetic."""

    def check(X, y, path, **options):
        assert path.converged.all()
        problem = standardized(X, y, **options)
        A, coefs, factors = problem.X, path.std_coefs, problem.factors
        l1, l2 = split_penalty(path.lams[:, None], path.l1_ratio, problem.scaling.y_scale)
        correlations = (problem.y - coefs @ A.T) @ A / len(A)
        violations = np.where(
            coefs != 0,
            np.abs(correlations - factors * (l2 * coefs + l1 * np.sign(coefs))),
            np.abs(correlations) - factors * l1,
        )
        norms = np.sqrt(np.mean(A**2, axis=0))
        terms = np.sqrt(np.mean(problem.y**2)) + np.abs(coefs) @ norms
        assert (violations <= np.maximum(1e-7 * l1, 1e-12 * np.outer(terms, norms))).all()

    return check


R_START = """
suppressMessages(library(glmnet))
glmnet.control(fdev = 0)
say <- function(...) cat(sprintf("%.17g", c(...)), "\\n")
for (file in dir(pattern = "txt$")) assign(sub(".txt", "", file), as.matrix(read.table(file)))
"""


@pytest.fixture
def run_r(tmp_path):
    """Runs R code on these arrays, as matrices. Returns the numbers of each call of `say`."""

    def run(code, **arrays):
        for name, values in arrays.items():
            np.savetxt(tmp_path / f"{name}.txt", values)
        (tmp_path / "script.R").write_text(R_START + code)
        command = [require("Rscript"), "script.R"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        if "no package called" in done.stderr and not os.environ.get("CI"):
            pytest.skip("R's glmnet is not installed")
        assert done.returncode == 0, done.stderr
        return [list(map(float, line.split())) for line in done.stdout.splitlines()]

    return run
