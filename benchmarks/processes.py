"""Running a Python module as a user would, and measuring it. Needs Linux or macOS."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float

    @property
    def cost(self) -> str:
        return f"{self.cpu_seconds:6.1f} s of CPU {self.peak_megabytes:5.0f} MB"


def compile_packages() -> None:
    """As installing does. Where Python is told to write no bytecode, every start would compile them."""
    for package in Path(__file__).parents[1].glob("*/__init__.py"):
        compileall.compile_dir(package.parent, quiet=1)


# A child's peak memory starts from its parent's, so a small process in between does the measuring.
def measured(module: str, *arguments: object) -> Run:
    command = [sys.executable, "-m", __name__, module, *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, check=False, encoding="utf-8")
    if run.returncode:
        raise RuntimeError(f"{module} failed:\n{run.stderr}")
    output, _, figures = run.stdout.rpartition("\0")
    return Run(output, *map(float, figures.split()))


def main() -> None:
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, "-m", *sys.argv[1:]])
    _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print("\0", time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
    sys.exit(os.waitstatus_to_exitcode(status))


if __name__ == "__main__":
    main()
