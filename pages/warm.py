"""Compiles every kernel that a page can reach, so that no visitor waits for one."""

from shrinklab.datasets import Simulation
from shrinklab.pages.lab.solvers.ladder import time_ladder
from shrinklab.pages.lab.solvers.race import race
from shrinklab.solvers import warm_up


def compile_all() -> None:
    warm_up()
    race(Simulation(), 1.0, 0.05)
    time_ladder(fixed_sweeps=1, budget=0.0)
