import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.solvers.contenders import Task, shrinklab, standardised_columns
from benchmarks.solvers.race import LikelihoodJudge, Race
from benchmarks.solvers.shapes import shapes_of


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_it_scores_each_solver_and_names_the_absent():
    command = [sys.executable, "-m", "benchmarks.solvers", "--shapes", "small", "--work", "fit"]
    command += ["--peers", "scikit-learn", "glmnet", "--rscript", "no-such-program"]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    assert "Not installed: glmnet." in output
    row = next(line for line in output.splitlines() if line.startswith("| small"))
    own_excess = row.split("|")[4].split("(")[1].rstrip(") ")
    assert float(own_excess) < 1e-9 and "failed" not in row


@pytest.mark.parametrize("family", ["binomial", "poisson", "cox"])
def test_a_worse_or_shorter_answer_is_found_out(family, tmp_path):
    X, y = shapes_of(family)["small"].make()
    lams, race = np.array([0.1, 0.01]), Race(family, "small", X.shape, True, "path", 0.5)
    judge = LikelihoodJudge(tmp_path, race, standardised_columns(X), y, lams)
    best = np.column_stack(shrinklab(Task("path", X, y, lams, 0.5, family=family)))

    def judged(answer):
        answer.tofile(tmp_path / "answer.bin")
        return judge.is_complete(), judge.excess()

    assert judged(best) == (True, 0) and judged(best[:1]) == (False, pytest.approx(0))
    for scale in (0.99, 1.01):
        assert 1e-7 < judged(best * [1, 1, *[scale] * X.shape[1]])[1] < 1e-3
