"""Visitors who each ask for much memory or much work, with a link or a small file."""

import io
import json
from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import numpy as np
from openpyxl import Workbook  # type: ignore[import-untyped, unused-ignore]

from benchmarks.students import Answer, Student

LARGE_JOB = (
    "stability",
    "data=simulated&sim_n=2000&sim_p=1000&sim_nonzero=200&penalty=elastic-net",
)


def all_categories(student: Student) -> Answer:
    roles = json.dumps({f"x{j}": "category" for j in range(1, 13)})
    query = {"data": "simulated", "sim_n": 2000, "sim_p": 12, "roles": roles}
    return student.visit("path", urlencode(query))


def many_levels(student: Student, rows: int) -> Answer:
    random = np.random.default_rng(rows)
    shops = random.integers(1000, size=rows)
    sales = shops % 50 + random.integers(50, size=rows)
    lines = (f"s{shop},{sold}" for shop, sold in zip(shops, sales, strict=True))
    return _upload(student, "shops.csv", "\n".join(["shop,sales", *lines]).encode())


def far_cell(student: Student) -> Answer:
    book, file = Workbook(), io.BytesIO()
    sheet = book.worksheets[0]
    for row in [("x", "y"), *((i, i * i % 7) for i in range(20))]:
        sheet.append(row)
    sheet.cell(1_000_000, 45, "a stray remark")
    book.save(file)
    return _upload(student, "book.xlsx", file.getvalue())


def large_job(student: Student) -> Answer:
    """Presses Start unless it is refused at once, and does not wait for the end."""
    answer = student.visit(*LARGE_JOB)
    if "Start" in answer.buttons:
        student.ask(*LARGE_JOB, press=answer.buttons["Start"])
    return answer


def _upload(student: Student, name: str, content: bytes) -> Answer:
    student.visit("path")
    student.upload(name, content)
    return student.visit("path")


HEAVY: dict[str, Callable[[Student], Answer]] = {
    "A link that makes 24,000 features": all_categories,
    "1,000 levels in 50,000 rows": partial(many_levels, rows=50_000),
    "1,000 levels in 10,000 rows": partial(many_levels, rows=10_000),
    "A workbook with one far cell": far_cell,
    "Stability selection on 2,000 × 1,000": large_job,
}
