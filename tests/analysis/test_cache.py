import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from shrinklab.analysis.cache import MEGABYTE, Store


def fill(store, key, megabytes):
    return store.get(key, lambda: np.zeros(megabytes * MEGABYTE, np.uint8))


def test_the_least_recently_used_result_makes_room():
    store = Store(10 * MEGABYTE)
    old, used = fill(store, "old", 4), fill(store, "used", 4)
    fill(store, "new", 4)
    assert fill(store, "used", 4) is used
    assert fill(store, "old", 4) is not old


def test_one_result_larger_than_the_store_stays_but_two_do_not():
    store = Store(6 * MEGABYTE)
    large = fill(store, "large", 20)
    fill(store, "its scene", 1)
    assert fill(store, "large", 20) is large
    fill(store, "another", 20)
    assert fill(store, "large", 20) is not large


def test_one_computation_does_not_hold_up_another():
    store, both = Store(MEGABYTE), threading.Barrier(2, timeout=10)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda key: store.get(key, both.wait), "ab")) == [0, 1]


def test_visitors_who_ask_at_once_share_one_computation():
    store, together, runs = Store(MEGABYTE), threading.Barrier(8, timeout=10), []

    def compute():
        runs.append(1)
        threading.Event().wait(0.05)
        return object()

    def ask(_):
        together.wait()
        return store.get("same", compute)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(ask, range(8)))) == len(runs) == 1
