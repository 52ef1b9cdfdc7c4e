"""Time the laboratory's scenes, at the pages' defaults and at the heaviest that a link can ask.

Usage: python -m benchmarks.laboratory [heaviest]
"""

import sys
from collections.abc import Callable
from functools import partial

from shrinklab.datasets import Simulation
from shrinklab.figures.scene import Scene
from shrinklab.pages.lab.pitfalls.catalogue import PITFALLS
from shrinklab.pages.lab.solvers.ladder import time_ladder
from shrinklab.pages.lab.solvers.race_scene import race_scene
from shrinklab.pages.lab.solvers.stopwatch import timed
from shrinklab.pages.learn.bias_variance.regime_scenes import density_scene, width_scene
from shrinklab.pages.learn.bias_variance.tradeoff_scenes import tradeoff_scene

Build = Callable[[], tuple[Scene, float]]


def resampled(simulation: Simulation, l1_ratio: float) -> list[Build]:
    return [
        partial(make, simulation, l1_ratio) for make in (tradeoff_scene, density_scene, width_scene)
    ]


def defaults() -> list[Build]:
    return [
        *resampled(Simulation(30, 20, 5, "ar1", 0.3, 2.0), 1.0),
        *(partial(pitfall.scene, 1.0, 0) for pitfall in PITFALLS.values()),
        partial(race_scene, Simulation(200, 50, 10, "ar1", 0.9), 1.0, 0.05),
    ]


def heaviest() -> list[Build]:
    return [
        *resampled(Simulation(100, 100, 100, "ar1", 0.95, 10.0), 0.5),
        partial(race_scene, Simulation(1000, 200, 10, "ar1", 0.99), 0.5, 0.001),
    ]


def main() -> None:
    heavy = "heaviest" in sys.argv
    for build in defaults():
        build()  # loads the kernels
    for build in heaviest() if heavy else defaults():
        (scene, _), seconds = timed(build)
        print(f"{scene.title:34}{1000 * seconds:7.0f} ms{scene.nbytes / 1000:6.0f} kB")
    if not heavy:
        ladder = time_ladder(20)
        print(f"\n{'The ladder, in ms, at p =':34}" + "".join(f"{p:8}" for p in ladder.features))
        for name, times in ladder.seconds.items():
            print(f"{name:34}" + "".join(f"{1000 * each:8.2f}" for each in times))


if __name__ == "__main__":
    main()
