"""Leave-one-out ridge against scikit-learn's `RidgeCV`: `python -m benchmarks.leave_one_out`.

`RidgeCV` scales nothing, so it is the same work as `standardize=False`. By default each fold finds
its own scales, which no formula covers; that is timed too, where it takes under a minute.
"""

import timeit
from collections.abc import Callable
from functools import partial

from sklearn.linear_model import RidgeCV
from threadpoolctl import threadpool_limits

from shrinklab.solvers import cross_validate, lambda_grid

from .solvers.shapes import SHAPES


def milliseconds(work: Callable[[], object]) -> float:
    first = timeit.timeit(work, number=1)
    return 1000 * min([first, *timeit.repeat(work, number=1, repeat=3 if first < 1 else 0)])


def main() -> None:
    print("| Shape | RidgeCV, ms | Unscaled, ms | Scaled in each fold, ms |\n|---|--:|--:|--:|")
    for name in "small", "corr", "mid", "square", "wide":
        X, y = SHAPES[name].make()
        lams = lambda_grid(X, y, 0.0, standardize=False)
        ours = partial(cross_validate, X, y, 0.0, lams=lams, folds=len(y), threads=1)
        ours(folds=2)
        with threadpool_limits(1):
            theirs = milliseconds(partial(RidgeCV(alphas=lams * (len(y) - 1)).fit, X, y))
            unscaled = milliseconds(partial(ours, standardize=False))
            scaled = f"{milliseconds(ours):,.0f}" if len(y) <= 1000 else ""
        size = f"{name} {len(y):,} × {X.shape[1]:,}"
        print(f"| {size} | {theirs:,.1f} | {unscaled:,.1f} | {scaled} |", flush=True)


if __name__ == "__main__":
    main()
