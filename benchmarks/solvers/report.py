"""The results as Markdown."""

import math
import os
import platform
from itertools import groupby
from pathlib import Path
from statistics import geometric_mean

from threadpoolctl import threadpool_info

from shrinklab.solvers import FAMILIES

from .race import HEAT_PATIENCE, OURS, PATIENCE, SLACK, Race, Timing

_WORK = {"cv": "10-fold cross-validation", "path": "One path", "fit": "One fit at the middle λ"}

_METHOD = f"""\
Times are in milliseconds on one thread, from raw X and y, at 100 values of λ; the best of the runs
that start within 0.6 s or the solver's limit. In brackets is the worst objective excess, as a
share of the null loss, above a lower bound from duality. Shrinklab is certified at every λ of
every fold, or it shows as failed. Memory is the rise in peak resident size, which includes a few
MB of library code.

Peers run at their default tolerance, with missing cells already filled in. glmnet is the better of
its two modes. adelie, celer, skglm and the SVD are cross-validated by a plain loop over the folds.
So is scikit-learn's ridge. skglm runs on the tuned shapes only.

`>` marks a peer that was stopped at that time: {PATIENCE} times the fastest peer so far plus
{SLACK} s, or 50 times Shrinklab's time (ridge: 10; shapes not tuned to: 3) plus 0.2 s.

In the other families the excess is above Shrinklab's certified answer, and `incomplete` marks a
peer that did not return every λ. Python peers are cross-validated by a plain loop, without scoring.
A peer is cross-validated only if it came within {HEAT_PATIENCE} times the fastest on one path."""


def _penalty(race: Race) -> str:
    return {1.0: "lasso", 0.0: "ridge"}.get(race.l1_ratio, f"ρ = {race.l1_ratio}")


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value >= 10 else f"{value:.2g}"


def _cell(timing: Timing | None) -> str:
    if timing is None:
        return ""
    if timing.status in ("failed", "incomplete"):
        return timing.status
    time = _number(1000 * timing.seconds)
    if timing.status == "stopped":
        return f"> {time}"
    return time if math.isnan(timing.excess) else f"{time} ({timing.excess:.0e})"


def _speed_up(race: Race) -> float:
    best, own = race.fastest_peer(), race.timings[OURS]
    return best.seconds / own.seconds if best and own.status == "finished" else math.nan


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _race_table(races: list[Race]) -> str:
    names = list(dict.fromkeys(name for race in races for name in race.timings))
    rows = []
    for race in races:
        best, (n, p) = race.fastest_peer(), race.size
        bound = "> " if best and best.status == "stopped" else ""
        memory = (race.timings[OURS].extra_bytes, best.extra_bytes if best else math.nan, 8 * n * p)
        rows.append(
            [
                f"{race.shape} {n:,} × {p:,}",
                _penalty(race),
                f"**{bound}{_number(_speed_up(race))}×**" if best else "",
                *(_cell(race.timings.get(name)) for name in names),
                " / ".join("–" if math.isnan(size) else _number(size / 1e6) for size in memory),
            ]
        )
    header = ["Shape", "Penalty", "Against the fastest peer", *names, "MB: ours / that peer / X"]
    return _table(header, rows)


def _means(races: list[Race]) -> str:
    ratios: dict[str, list[float]] = {}
    for race in races:
        if not math.isnan(_speed_up(race)):
            ratios.setdefault(_penalty(race), []).append(_speed_up(race))
    return " ".join(
        f"{name.capitalize() if name.isalpha() else name}: geometric mean "
        f"{_number(geometric_mean(values))}×, least {_number(min(values))}×."
        for name, values in ratios.items()
    )


def _threads_table(races: list[Race]) -> str:
    rows = []
    for race in races:
        if two := race.two_threads:
            one = race.timings[OURS]
            gain = f"{one.seconds / two.seconds:.2f}×"
            rows.append(
                [f"{race.family} {race.shape}", _penalty(race), _cell(one), _cell(two), gain]
            )
    return _table(["Shape", "Penalty", "One thread", "Two threads", "Gain"], rows) if rows else ""


def _machine(labels: list[str], absent: list[str]) -> str:
    cpu = Path("/proc/cpuinfo").read_text().partition("model name")[2].splitlines()
    blas = {
        f"{i['internal_api']} {i['version']} ({i.get('architecture')})" for i in threadpool_info()
    }
    return (
        f"{cpu[0].partition(': ')[2] if cpu else platform.machine()}, {os.cpu_count()} cores. "
        f"Python {platform.python_version()}, {', '.join([*dict.fromkeys(labels), *sorted(blas)])}."
        + (f" Not installed: {', '.join(absent)}." if absent else "")
    )


def report(races: list[Race], labels: list[str], absent: list[str]) -> str:
    def section(race: Race) -> tuple[int, bool, int]:
        return list(FAMILIES).index(race.family), not race.tuned, list(_WORK).index(race.work)

    blocks = [_machine(labels, absent), _METHOD]
    for (_, untuned, _), group in groupby(sorted(races, key=section), section):
        members = sorted(group, key=lambda race: -math.ceil(race.l1_ratio) - (race.l1_ratio == 1))
        title = _WORK[members[0].work] + (", on shapes not tuned to" if untuned else "")
        blocks += [
            f"### {members[0].family}: {title}",
            _race_table(members),
            "" if untuned else _means(members),
        ]
    if threads := _threads_table(races):
        blocks += ["### Cross-validation on two threads", threads]
    return "\n\n".join(filter(None, blocks))
