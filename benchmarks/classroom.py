"""A class of 30 on one server, on loopback: `python -m benchmarks.classroom`.

Starts its own server, with a budget of 1 GB, and stops it. Exits with status 1 on any error or
leak, or if the server passes its budget.
"""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event

import numpy as np
import psutil

from benchmarks.heavy_visitors import HEAVY, large_job
from benchmarks.students import Answer, Student
from shrinklab.pages import PAGES
from tests.browser.driver import serve
from tests.browser.files import csv_of

STUDENTS = 30
ROUNDS = 5
INTERACTIONS_A_ROUND = 7  # for each student: 1,050 in all
THINKING_SECONDS = (1.0, 5.0)
BUDGET_MB = 1024
MEGABYTE = 2**20
ADDRESSES = [page.address for page in PAGES]


def interact(student: Student, seed: int) -> list[Answer]:
    """Any page, with any built-in data and penalty, and often a λ that nobody else has."""
    chance = random.Random(seed)
    answers = []
    for _ in range(INTERACTIONS_A_ROUND):
        time.sleep(chance.uniform(*THINKING_SECONDS))
        data = chance.choice(["diabetes", "hitters", "credit"])
        penalty = chance.choice(["lasso", "ridge", "elastic-net"])
        lam = chance.choice(["min", "1se", f"{chance.uniform(0.1, 20):.4f}"])
        page = chance.choice(ADDRESSES)
        answers.append(student.visit(page, f"data={data}&penalty={penalty}&lam={lam}"))
    return answers


def summary(answers: list[Answer]) -> str:
    middle, slow = np.percentile([1000 * answer.seconds for answer in answers], [50, 95])
    return f"median {middle:.0f} ms, 95th percentile {slow:.0f} ms"


def lesson(students: list[Student], process: psutil.Process) -> list[str]:
    answers: list[Answer] = []
    megabytes = []
    with ThreadPoolExecutor(STUDENTS) as pool:
        arrivals = list(pool.map(lambda student: student.visit(""), students))
        for first_seed in range(0, ROUNDS * STUDENTS, STUDENTS):
            for part in pool.map(interact, students, range(first_seed, first_seed + STUDENTS)):
                answers += part
            megabytes.append(process.memory_info().rss // MEGABYTE)
    print(f"All {STUDENTS} arrive in the same instant: {summary(arrivals)}.")
    print(f"{len(answers):,} interactions: {summary(answers)}.")
    print(f"Memory after each fifth of them, MB: {', '.join(map(str, megabytes))}.")
    return [error for answer in arrivals + answers for error in answer.errors]


def privacy(students: list[Student], port: int) -> list[str]:
    """All upload at once, each with a column name of their own; then a stranger opens each link."""
    secrets = [f"own{number:02}col" for number in range(len(students))]

    def owners(answer: Answer) -> list[str]:
        return [secret for secret in secrets if secret.encode() in answer.content]

    def check(student: Student, secret: str) -> list[str]:
        student.visit("path", "data=diabetes")
        student.upload("marks.csv", csv_of([secret, "hours", "y"]))
        own = student.visit("path", student.query)
        stranger = Student(port)
        borrowed = stranger.visit("path", student.query)
        stranger.leave()
        right = owners(own) == [secret] and not owners(borrowed)
        return own.errors + borrowed.errors + ([] if right else [f"wrong data near {secret}"])

    with ThreadPoolExecutor(STUDENTS) as pool:
        faults = [fault for found in pool.map(check, students, secrets) for fault in found]
    print(f"{len(students)} uploads at once, each link opened by a stranger: {len(faults)} faults.")
    return faults


def beside_heavy_visitors(students: list[Student], port: int, process: psutil.Process) -> list[str]:
    """Five of the class keep coming back with large requests, while the others go on."""
    over, others = Event(), students[len(HEAVY) :]

    def insist(name: str) -> list[Answer]:
        answers = []
        while not over.is_set():
            student = Student(port)
            answers.append(HEAVY[name](student))
            over.wait(20)
            student.leave()
        return answers

    def peak() -> int:
        most = 0
        while not over.wait(0.01):
            most = max(most, process.memory_info().rss // MEGABYTE)
        return most

    before = process.memory_info().rss // MEGABYTE
    with ThreadPoolExecutor(STUDENTS + 1) as pool:
        watch, heavy = pool.submit(peak), {name: pool.submit(insist, name) for name in HEAVY}
        try:
            answers = [
                answer
                for first in range(1000, 1000 + 3 * STUDENTS, STUDENTS)
                for part in pool.map(interact, others, range(first, first + STUDENTS))
                for answer in part
            ]
        finally:
            over.set()
    print(f"Beside {len(HEAVY)} heavy visitors, {len(answers)} interactions: {summary(answers)}.")
    faults = [fault for answer in answers for fault in answer.errors]
    faults += [alert for answer in answers for alert in answer.alerts if "of memory" in alert]
    for name, results in heavy.items():
        faults += [error for answer in results.result() for error in answer.errors]
        outcomes = {" ".join(answer.alerts) or "Drawn." for answer in results.result()}
        slowest = max(answer.seconds for answer in results.result())
        print(f"  {name}, answered within {slowest:.1f} s:", *sorted(outcomes), sep="\n    ")
    time.sleep(10)
    after = process.memory_info().rss // MEGABYTE
    print(f"Memory, MB: {before} before, at most {watch.result()}, {after} after they had left.")
    return faults + ["the server passed its budget"] * (watch.result() > BUDGET_MB)


def abandoned_job(port: int, process: psutil.Process) -> list[str]:
    heavy, light = Student(port), Student(port)
    light.visit("path")
    large_job(heavy)
    time.sleep(2)
    visit = partial(light.visit, "path")
    answers = [visit(f"lam={0.5 + step / 10}") for step in range(20)]
    busy = process.cpu_percent(0.3)
    print(f"Beside one visitor's large job ({busy:.0f}% CPU): {summary(answers)}.")
    heavy.leave()
    left = time.perf_counter()
    while process.cpu_percent(0.1) > 15:
        if time.perf_counter() - left > 20:
            return ["the abandoned job did not stop"]
    print(f"The job stopped {time.perf_counter() - left:.1f} s after its visitor left.")
    light.leave()
    return [] if busy > 50 else ["the large job had ended before it was abandoned"]


def main() -> None:
    env = {"NUMBA_THREADING_LAYER": "workqueue", "SHRINKLAB_MEMORY_MB": str(BUDGET_MB)}
    with serve(env=env) as server:
        process = psutil.Process(server.process.pid)
        teacher = Student(server.port)
        for address in ADDRESSES:
            teacher.visit(address)
        teacher.leave()
        students = [Student(server.port) for _ in range(STUDENTS)]
        faults = lesson(students, process)
        faults += beside_heavy_visitors(students, server.port, process)
        faults += privacy(students, server.port)
        for student in students:
            student.leave()
        faults += abandoned_job(server.port, process)
    print(f"Errors: {len(faults)}.", *sorted(set(faults)), sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
