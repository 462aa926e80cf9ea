import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from wenmai.files import processes
from wenmai.files.processes import ProcessPool, batched


def test_batches_end_at_a_count_or_a_size():
    sizes = [1, 1, 1, 1 << 30, 1]
    assert list(batched(sizes, 3, int)) == [[1, 1, 1], [1 << 30], [1]]


def test_the_batch_of_a_killed_worker_is_done_again(monkeypatch):
    def double(main, batch):
        if batch == [3] and os.getpid() != main:
            os._exit(1)
        return batch * 2

    monkeypatch.setattr(processes, "core_count", lambda: 2)
    with closing(ProcessPool(0)) as pool:
        results = list(pool.map(partial(double, os.getpid()), ([n] for n in range(12))))
    assert results == [[n, n] for n in range(12)]


def test_an_error_in_a_batch_is_raised_after_the_results_before_it():
    with ThreadPoolExecutor() as executor:
        results = ProcessPool(0, executor).map(lambda batch: 6 // batch[0], [[2], [0], [1]])
        assert next(results) == 3
        with pytest.raises(ZeroDivisionError):
            next(results)
