"""Whole jobs, from an uploaded file: `python -m benchmarks.jobs [FAMILY | SHAPE | JOB]…`.

Each view is opened after the one before it, in one session, so only the first pays for the
cross-validation, and "predict" needs "fit" before it. Times are the server's, without drawing, and
with the kernels compiled.
"""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

from shrinklab import cli
from tests.app import App

# Rows, numeric columns, and the levels of one category.
SHAPES = {
    "usual": (1_000, 50, 100),
    "rows": (10_000, 50, 100),
    "columns": (1_000, 500, 100),
    "levels": (10_000, 50, 1_000),
    "wide": (1_000, 5_000, 0),
}
VIEWS = {
    "path": "path?view=coefficients",
    "freedom": "path?against=dof",
    "entries": "path?view=entries",
    "why": "path?view=why",
    "diagnosis": "cross-validation?view=curve",
    "mix": "cross-validation?view=mix",
    "criteria": "cross-validation?view=criteria",
    "stability": "stability?by=feature",
    "model": "model?show=coefficients",
    "scores": "model?show=scores",
    "effect": "model?show=effect",
    "row": "model?show=row",
    "export": "model?show=export",
}
# Of the view "export", which includes making them.
DOWNLOADS = [
    "Save the model",
    "Coefficients",
    "Path",
    "CV table",
    "Rows used",
    "Python script",
    "R script",
]
COMMANDS = ["fit", "report", "predict"]
FAMILIES = ["gaussian", "binomial", "poisson", "cox"]


def table(family: str, rows: int, columns: int, levels: int) -> bytes:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(3)).add_prefix("x")
    signal = frame.to_numpy()[:, :10] @ np.linspace(0.5, 0.1, 10)
    if levels:
        codes = random.integers(levels, size=rows)
        frame["site"] = [f"s{code}" for code in codes]
        signal += random.normal(0, 0.5, levels)[codes]
    if family == "cox":
        frame["time"] = random.exponential(np.exp(-signal)).round(5)
    frame["y"] = {
        "gaussian": (signal + random.normal(size=rows)).round(3),
        "binomial": 1 * (signal + random.logistic(size=rows) > 0),
        "poisson": random.poisson(np.exp(0.5 + signal / 2)),
        "cox": 1 * (random.random(rows) < 0.7),
    }[family]
    return frame.to_csv(index=False).encode()


def timings(family: str, content: bytes, jobs: list[str]) -> Iterator[float]:
    outcome = {"target": "y", "family": family} | ({"time": "time"} if family == "cox" else {})
    app = App("data").upload("made.csv", content)
    link = "&".join(f"{key}={value}" for key, value in (app.query | outcome).items())
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "made.csv")
        file.write_bytes(content)
        for job in jobs:
            start = time.perf_counter()
            if job in VIEWS:
                app.open(f"{VIEWS[job]}&{link}")
                if "a link alone does not start it" in app.text:
                    app.click("Start")
                for label in DOWNLOADS if job == "export" else ():
                    app.download(label)
            else:
                options = [f"--{key}={value}" for key, value in outcome.items()]
                options += [f"--report={folder}/report.html"] * (job == "report")
                model = f"{folder}/model.json"
                fitting = ["fit", str(file), *options, f"--save={model}"]
                with Path(folder, "printed.txt").open("w") as printed, redirect_stdout(printed):
                    cli.main(["predict", model, str(file)] if job == "predict" else fitting)
            yield time.perf_counter() - start


def main() -> None:
    def chosen(names: list[str]) -> list[str]:
        return [name for name in names if name in sys.argv] or names

    jobs = chosen([*VIEWS, *COMMANDS])
    print(f"| Family | Shape | {' | '.join(jobs)} |\n|---|---|{'--:|' * len(jobs)}")
    for family in chosen(FAMILIES):
        for small in (300, 10, 10), (100, 600, 0), (2000, 10, 500):
            list(timings(family, table(family, *small), ["path", "entries"]))
        for shape in chosen([*SHAPES]):
            found = timings(family, table(family, *SHAPES[shape]), jobs)
            print(f"| {family} | {shape} |", *(f"{seconds:.1f} |" for seconds in found), flush=True)


if __name__ == "__main__":
    main()
