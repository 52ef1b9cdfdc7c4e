"""A small clinical table with one outcome of each kind, text columns and missing cells."""

import numpy as np
import pandas as pd

OUTCOMES = {
    "binomial": {"target": "ill"},
    "poisson": {"target": "visits", "exposure": "years"},
    "cox": {"target": "status", "time": "days"},
    "gaussian": {"target": "cost"},
}


def patients(family, rows=150, seed=0):
    rng = np.random.default_rng(seed)
    age, marker = rng.integers(30, 85, rows), np.exp(rng.normal(1, 0.8, rows)).round(2)
    ward, sex = rng.choice(["A", "B", "C"], rows), rng.choice(["f", "m"], rows)
    risk = (age - 57) / 20 + 0.9 * (np.log(marker) - 1) + 0.7 * (ward == "B")
    frame = pd.DataFrame({"age": age, "marker": marker, "ward": ward, "sex": sex})
    frame["size"] = rng.integers(1, 4, rows)
    frame.loc[5::23, "marker"] = np.nan
    if family == "binomial":
        frame["ill"] = np.where(risk - 0.8 > rng.logistic(size=rows), "Yes", "no")
    elif family == "poisson":
        frame["years"] = rng.uniform(0.5, 3, rows).round(1)
        frame["visits"] = rng.poisson(frame["years"] * np.exp(risk / 2))
    elif family == "cox":
        death, leaving = rng.exponential(np.exp(-risk)), rng.exponential(2, rows)
        frame["days"] = np.ceil(20 * np.minimum(death, leaving))  # many are tied
        frame["status"] = np.where(death < leaving, 2, 1)
    else:
        frame["cost"] = np.exp(5 + risk + rng.normal(0, 0.3, rows)).round(2)
    return frame


def as_csv(frame):
    return frame.to_csv(index=False).encode()
