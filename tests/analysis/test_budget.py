import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from weakref import WeakSet

import numpy as np
import pytest

from shrinklab.analysis import budget, cache, memory, progress
from shrinklab.analysis.admission import Cost, admitted, guarded_by
from shrinklab.analysis.budget import Budget, Refused, Run, Unapproved
from shrinklab.analysis.cache import MEGABYTE, Pins, Store
from shrinklab.analysis.lazy import turn


def megabytes(amount, seconds=0.0):
    return Cost(amount * MEGABYTE, seconds)


class Server:
    """A budget of 1,000 MB, of which 900 are for large work and the idle server takes 200."""

    def __init__(self):
        self.store = Store(2000 * MEGABYTE, shared=True)
        self.budget = Budget(1000 * MEGABYTE, lambda: 200 * MEGABYTE + self.store._load)
        self.budget.most_long_jobs = 1

    def keep(self, key, amount, pins=None):
        return self.store.get(key, lambda: np.broadcast_to(np.uint8(), amount * MEGABYTE), pins)

    def holds(self, key):
        return key in self.store._entries


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(cache, "_stores", WeakSet())
    monkeypatch.setattr(memory, "give_back", lambda: None)
    return Server()


def test_what_can_never_fit_is_refused_with_both_sizes(server):
    with pytest.raises(Refused, match=r"Fitting needs about 1\.5 GB .* at most 700 MB"):
        server.budget.enter("a", "Fitting", megabytes(1536))


def test_work_waits_for_room_and_small_work_goes_past_it(server):
    enter = server.budget.try_enter
    assert enter("a", "", megabytes(695))
    assert not enter("b", "", megabytes(400))
    assert enter("c", "", megabytes(10))
    server.budget.charge("a", None)
    assert enter("b", "", megabytes(400))


def test_long_jobs_take_turns_and_short_ones_do_not(server):
    enter = server.budget.try_enter
    assert enter("a", "", megabytes(1, 60))
    assert not enter("b", "", megabytes(1, 60))
    assert enter("c", "", megabytes(1, 5))


def test_spare_results_make_room_but_another_visitor_s_view_stays(server):
    other = Pins()
    server.keep("in view", 300, other)
    server.keep("spare", 300)
    with pytest.raises(Refused, match="only 100 MB is free"):
        server.budget.enter("a", "", megabytes(500))
    assert server.holds("spare")
    server.budget.enter("a", "", megabytes(350))
    assert server.holds("in view") and not server.holds("spare")


def test_new_work_may_replace_the_same_visitor_s_last(server):
    own = Pins()
    server.keep("last", 500, own)
    with own.renewed():
        with pytest.raises(Refused):
            server.budget.enter("stranger", "", megabytes(500), Pins())
        server.budget.enter("own", "", megabytes(500), own)
    assert not server.holds("last")


def test_a_large_result_goes_when_its_visitor_does(server):
    pins = Pins()
    server.keep("large", 600, pins)
    assert cache.drop_large() == 0
    del pins
    assert cache.drop_large() == 600 * MEGABYTE


def test_failed_work_gives_its_room_back(server):
    with pytest.raises(ZeroDivisionError), Run(server.budget).admitted("", megabytes(600)):
        raise ZeroDivisionError
    assert server.budget.try_enter("b", "", megabytes(600))


def test_waiting_for_work_that_itself_waits_for_room_is_no_deadlock(server):
    first_in, second_in = threading.Event(), threading.Event()

    def first():
        with guarded_by(Run(server.budget)), admitted("", megabytes(600)):
            first_in.set()
            second_in.wait(10)
            with turn("the same fit"):
                return "first"

    def second():
        first_in.wait(10)
        with guarded_by(Run(server.budget)), turn("the same fit"):
            second_in.set()
            with admitted("", megabytes(600)):
                return "second"

    with ThreadPoolExecutor(2) as pool:
        jobs = [pool.submit(first), pool.submit(second)]
        assert [job.result(20) for job in jobs] == ["first", "second"]


def test_long_work_needs_approval_and_its_parts_need_no_more(server):
    unapproved = Run(server.budget, approved=False)
    with pytest.raises(Unapproved), unapproved.admitted("", megabytes(1, 11)):
        pass
    with unapproved.admitted("", megabytes(1, 9)), unapproved.admitted("", megabytes(50, 9)):
        pass
    with Run(server.budget).admitted("", megabytes(1, 3600)):
        assert not server.budget.try_enter("b", "", megabytes(1, 3600))


def test_work_that_outruns_its_estimate_is_stopped_with_a_better_one(server, monkeypatch):
    monkeypatch.setattr(budget.time, "monotonic", count().__next__)
    run = Run(server.budget, approved=False)
    with progress.also_reported_to(run.progressed), pytest.raises(Unapproved) as stopped:
        for _ in range(100):
            progress.task("Waiting")(0.0)
        for second in range(20):
            progress.task("Fitting")(second / 300)
    assert (stopped.value.label, stopped.value.seconds) == ("Fitting", pytest.approx(300))


@pytest.mark.parametrize("file", ["memory.max", "memory/memory.limit_in_bytes"])
def test_the_default_follows_a_container_s_limit(tmp_path, file):
    machine = memory.default_limit(tmp_path)
    (tmp_path / "memory").mkdir()
    (tmp_path / file).write_text("max\n")
    assert memory.default_limit(tmp_path) == machine
    (tmp_path / file).write_text("1000000\n")
    assert memory.default_limit(tmp_path) == 900_000
