"""The most memory that any one process holds during a step."""

import threading
from contextlib import suppress
from typing import Self

import psutil

from tests.support.processes import Process

_SECONDS_BETWEEN_LOOKS = 0.5


class PeakMemory:
    """Of these processes and their children, resident. It includes what they kept from earlier steps."""

    def __init__(self, processes: list[Process]) -> None:
        self.megabytes = self.megabytes_before = 0.0
        self._processes, self._done = processes, threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def __enter__(self) -> Self:
        self._look()
        self.megabytes_before = self.megabytes
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()
        self._look()

    def _watch(self) -> None:
        while not self._done.wait(_SECONDS_BETWEEN_LOOKS):
            self._look()

    def _look(self) -> None:
        for process in self._processes:
            for each in (psutil.Process(process.child.pid), *process.children()):
                with suppress(psutil.NoSuchProcess):
                    self.megabytes = max(self.megabytes, each.memory_info().rss / 1e6)
