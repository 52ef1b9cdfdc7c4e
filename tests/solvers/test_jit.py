"""The kernel cache, tried in fresh processes on a small package of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shrinklab import solvers

ROOT = Path(__file__).parents[2]
CALLEE = "from ..jit import kernel\n@kernel\ndef callee():\n    return {}\n"
CALLER = (
    "from .jit import kernel\nfrom .below.callee import callee\n"
    "@kernel\ndef caller():\n    return callee()\n"
)


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "outer" / "inner"
    (folder / "below").mkdir(parents=True)
    shutil.copy(Path(solvers.__file__).with_name("jit.py"), folder)
    (folder / "below" / "callee.py").write_text(CALLEE.format(1))
    (folder / "caller.py").write_text(CALLER)
    return folder


def call(package, name, **variables):
    """The kernel's value and its count of cache hits, with only this import name on the path."""
    code = f"from {name}.caller import caller; print(caller(), len(caller.stats.cache_hits))"
    environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    output = subprocess.check_output(
        [sys.executable, "-B", "-c", code],
        cwd=package.parents[name.count(".")],
        env=environment | variables,
    )
    return tuple(map(int, output.split()))


def test_a_second_process_finds_the_kernel_in_the_cache(package):
    assert [call(package, "inner") for _ in range(2)] == [(1, 0), (1, 1)]


def test_editing_a_callee_in_a_subfolder_recompiles_its_caller(package):
    call(package, "inner")
    (package / "below" / "callee.py").write_text(CALLEE.format(2))
    assert call(package, "inner") == (2, 0)


def test_it_runs_where_nothing_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.touch()  # a file in the way stops even root from making the folder
    assert call(package, "inner", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == (1, 0)


def test_warm_up_compiles_every_kernel_that_python_calls():
    solvers.warm_up()
    entries = [
        solvers.quadratic.active_set._follow_path,
        solvers.reference.descent._plan_greedy,
        solvers.reference.descent._replay,
        solvers.quadratic.moments._add_missing,
        solvers.optimality.violation,
        solvers.products._write_product,
        solvers.quadratic.ridge._tridiagonalise,
        solvers.quadratic.screen._largest,
        solvers.quadratic.dual_newton._follow_path,
        solvers.newton.batch.iterate,
        solvers.sparse.conjugate_gradients.solve,
        solvers.families.cox._apply_updates,
        solvers.families.ranking._concordant_weight,
        solvers.soft_threshold,
        solvers.coordinate_update,
    ]
    assert all(entry.signatures for entry in entries)


def test_squared_error_compiles_no_kernel_of_another_family():
    code = (
        "import sys, numba, numpy as np; from shrinklab.solvers import cross_validate\n"
        "X = np.random.default_rng(0).normal(size=(40, 5)); cross_validate(X, X[:, 0] + X[:, 1])\n"
        "for name, module in list(sys.modules.items()):\n"
        "    for value in vars(module).values() if name.startswith('shrinklab.') else ():\n"
        "        if numba.extending.is_jitted(value) and value.signatures: print(value.__module__)"
    )
    used = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "active_set" in used
    assert not [part for part in ("newton", "families", "sparse") if part in used]
