"""Threads and processes that share arrays. No write may be lost."""

import concurrent.futures
import multiprocessing

import numpy as np
from only_numpy import fill_columns


def threads_write_through_masks(n):
    x, label = np.zeros(4 * n * n), np.arange(4 * n * n) % 64

    def fill(j):
        x[label == j] = j + 1

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(fill, range(64)))
    return int((x == 0).sum()), x.sum()


def threads_write_through_where(n):
    x, label = np.zeros(n * n), np.arange(n * n) % 16
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda j: np.add(label, 1.0, out=x, where=label == j), range(16)))
    return int((x == 0).sum()), x.sum()


def threads_write_through_a_librarys_ufunc(n):
    from scipy.special import j0

    return int((fill_columns(j0, 50 * n) == 0).sum())


def forked_workers_write_to_shared_memory(n):
    if "fork" not in multiprocessing.get_all_start_methods():
        return None
    out = np.asarray(multiprocessing.RawArray("d", 4))
    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=out.__setitem__, args=(k, k + 1)) for k in range(4)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    raw = bytearray(2)
    np.asarray(raw)[0] = 5
    return out.tolist(), raw[0]


def joblib_workers_have_numpy(n):
    import joblib
    import scipy.fft

    def work(x):
        spectrum = scipy.fft.dct(x)
        np.asarray(spectrum)[0] = 9
        return np.__name__, type(x).__module__, spectrum[0], isinstance(np.ones(2).sum(), float)

    return joblib.Parallel(2)(joblib.delayed(work)(np.zeros(n)) for _ in range(2))
