"""A notebook's process stays as it was."""

import os
import subprocess
import sys

import pytest

from tests.support.processes import CHECKOUT
from tests.support.sample import SAMPLE

pytestmark = pytest.mark.system

EVERY_JOB = """
import csv, gc, logging, os, signal, sys, threading, warnings
import numpy, scipy.special, scipy.sparse, threadpoolctl

def state():
    return (
        dict(os.environ), os.getcwd(), os.nice(0) if hasattr(os, "nice") else 0, csv.field_size_limit(),
        gc.get_threshold(), logging.root.level, list(logging.root.handlers), logging.root.manager.disable,
        signal.getsignal(signal.SIGINT), threading.active_count(), list(warnings.filters), numpy.geterr(),
        {each["num_threads"] for each in threadpoolctl.threadpool_info()}, sys.stdout.encoding,
    )

before = state()
import monalign
documents = monalign.read_documents([sys.argv[1] + "/reports", "table.csv", "page.html", "blank.txt"])
assert len(documents.notices) == 1
assert monalign.rank(documents) and monalign.summarize(documents)
assert monalign.align(documents, labels=sys.argv[1] + "/gold.tsv").ask(1)
assert monalign.agreement([1, 0], [1, 0])["kappa"] == 1
assert [(one, other) for one, other in zip(before, state()) if one != other] == []
assert not {"django", "rest_framework", "celery", "pandas"} & set(sys.modules)
"""


def run(script, folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    environment |= {"PYTHONPATH": str(CHECKOUT), "MONALIGN_DATA_DIR": str(folder / "data")}
    command = [sys.executable, "-c", script, *arguments]
    result = subprocess.run(command, env=environment, cwd=folder, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_the_functions_load_no_django_print_nothing_and_change_nothing(tmp_path):
    (tmp_path / "table.csv").write_text("id,text\n1,The wall gave way at night.\n")
    (tmp_path / "page.html").write_text(
        "<html><body><p>The sea came over the wall at night.</p></body></html>"
    )
    (tmp_path / "blank.txt").touch()
    assert run(EVERY_JOB, tmp_path, SAMPLE) == ""
    assert len(list(tmp_path.iterdir())) == 3


def test_importing_the_package_loads_nothing_else(tmp_path):
    script = "import sys; old = set(sys.modules); import monalign; print(*set(sys.modules) - old)"
    loaded = run(script, tmp_path).split()
    assert [name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names] == ["monalign"]
