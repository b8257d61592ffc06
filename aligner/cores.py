"""Spreading work over the machine's cores. numpy, scipy and the kernel let other threads run meanwhile."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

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
    threads = thread_count()
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads, initializer=_give_way) as executor:
        for item in items:
            running.append(executor.submit(function, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def in_threads_if_many(
    pairs: int, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Few pairs don't repay starting threads, and a page that waits for them must not give way."""
    return in_threads(function, items) if pairs >= _LEAST_PAIRS_FOR_THREADS else map(function, items)


def _give_way() -> None:
    """Votes come first. Only on Linux is niceness a thread's own; the thread that writes must keep its."""
    if sys.platform == "linux":
        os.nice(10)
