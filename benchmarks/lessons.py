"""Time what Python does for one update while a lesson's point or slider is held.

Usage: python -m benchmarks.lessons

25 updates a second leave 40 ms for this, the network and the browser together.
"""

from functools import partial
from statistics import median
from timeit import repeat
from typing import Any
from urllib.parse import parse_qsl

from shrinklab.figures.live import Live
from shrinklab.pages.course.order import example_analysis, page_at
from shrinklab.pages.course.steps import Setup

VIEWS = [
    "home",
    "overfitting",
    "overfitting?scrub=lam",
    "overfitting?fresh=1",
    "bias-variance",
    "choosing-lambda",
    "choosing-lambda?scrub=folds",
    "norms",
    "norms?view=ball",
    "norms?view=prior",
    "geometry",
    "geometry?compare=1",
    "geometry?view=surface",
    "soft-threshold",
    "descent?on=toy",
    "descent?on=toy&corr=0.999",
    "grouping",
    "grouping?view=cloud",
    "grouping?view=corners",
    "grouping?view=groups",
    "classification",
]


def one_update(live: Live[Any]) -> str:
    picture = live.draw(live.view)
    return picture.scene.frame_json(picture.frame)


def main() -> None:
    print("| View | Median of 15, ms | Frame, kB |\n|---|--:|--:|")
    for link in VIEWS:
        address, _, query = link.partition("?")
        module = page_at(address).module("view")
        view = module.View.from_link(dict(parse_qsl(query)))
        update = partial(one_update, module.live(view, example_analysis(Setup(view))))
        size, seconds = len(update()), median(repeat(update, number=1, repeat=15))
        print(f"| /{link} | {1000 * seconds:.1f} | {size / 1000:.0f} |")


if __name__ == "__main__":
    main()
