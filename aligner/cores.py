"""Spreading work over the machine's cores. numpy, scipy and the kernel let other threads run meanwhile."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread has its own buffers of about 100 MB, and beyond this many they wait for memory anyway.
_MOST_THREADS = 16
_LEAST_PAIRS_FOR_THREADS = 200_000


def thread_count() -> int:
    usable = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. It runs only a little ahead of the caller, so memory is bounded and stopping is quick."""
    with ThreadPoolExecutor(thread_count(), initializer=_give_way) as executor:
        yield from _a_little_ahead(executor, function, items)


def in_processes(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The same for work in many small steps, which threads would take in turn. For the commands only."""
    with ProcessPoolExecutor(thread_count(), initializer=_start_process) as executor:
        yield from _a_little_ahead(executor, function, items)


def _a_little_ahead(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    for item in items:
        running.append(executor.submit(function, item))
        if len(running) > 2 * thread_count():
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


@contextmanager
def single_threaded_algebra() -> Iterator[None]:
    """For work on many small matrices. BLAS's idle threads would spin on the cores of the other workers."""
    with threadpool_limits(1):
        yield


def _start_process() -> None:
    # Ctrl-C is the parent's to report, and each core already has a process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)


def in_threads_if_many(
    pairs: int, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Few pairs don't repay starting threads, and a page that waits for them must not give way."""
    return in_threads(function, items) if pairs >= _LEAST_PAIRS_FOR_THREADS else map(function, items)


def _give_way() -> None:
    """Votes come first. Only on Linux is niceness a thread's own; the thread that writes must keep its."""
    if sys.platform == "linux":
        os.nice(10)
