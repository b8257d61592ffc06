"""The disk that a project takes on SQLite, through a real server. It needs the development requirements.

python -m benchmarks.disk DATA_FOLDER [--against CHECKOUT]
"""

import lzma
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any

import requests

from benchmarks.gold_sets import data_parser
from tests.support.processes import CHECKOUT, Server

# 4.5 MB of text.
PARAGRAPHS = 27_500
QUEUED = 30_000
# Long enough for the server's workers to write a sign of life, at which SQLite trims its log.
_SETTLING_SECONDS = 10
_MAKE_TOKEN = (
    "from accounts.tokens import issue_token\n"
    "print(issue_token(user=User.objects.create_user('lead'), name='benchmark'))"
)


class Lead:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._headers = f"{url}/api/v1/projects/", {"Authorization": f"Bearer {token}"}

    def call(self, method: str, path: str, **options: Any) -> Any:
        response = requests.request(method, self._url + path, headers=self._headers, timeout=600, **options)
        response.raise_for_status()
        return response.json() if response.content else None

    def run(self, path: str, **options: Any) -> None:
        """Starts a job in the first project, and waits for its end."""
        job = self.call("POST", f"1/{path}", **options)["job"]
        while (found := self.call("GET", f"1/jobs/{job}/"))["active"]:
            time.sleep(0.5)
        if found["state"] != "done":
            raise SystemExit(found["error"])

    def longest_wait_while_deleting(self) -> float:
        """Of the saves in the second project."""
        waits = [0.0]
        with ThreadPoolExecutor(1) as pool:
            deleting = pool.submit(self.call, "DELETE", "1/")
            while not deleting.done():
                start = time.perf_counter()
                self.call("PATCH", "2/", json={"name": f"Other {len(waits)}"})
                waits.append(time.perf_counter() - start)
                time.sleep(0.05)
        deleting.result()
        return max(waits)


def measure(checkout: Path, python: str, corpus: bytes, folder: Path) -> Iterator[tuple[str, str]]:
    def sizes() -> str:
        time.sleep(_SETTLING_SECONDS)
        files = (folder / f"monalign.sqlite3{suffix}" for suffix in ("", "-wal"))
        return " + ".join(f"{file.stat().st_size / 1e6:.0f}" for file in files)

    def command(*words: object) -> str:
        line = [python, "-m", *map(str, words)]
        return subprocess.check_output(line, cwd=checkout, env=server.environment, text=True).strip()

    environment = {"MONALIGN_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
    with Server(environment=environment, program=(python, "-m", "monalign"), cwd=checkout) as server:
        lead = Lead(server.url, command("django", "shell", "--verbosity", 0, "--command", _MAKE_TOKEN))
        for name in ("Reuters", "Other"):
            lead.call("POST", "", json={"name": name})
        lead.run("uploads/", files={"files": ("reuters.jsonl", corpus)}, data={"preview": False})
        yield "MB of database + log, uploaded", sizes()
        lead.run("rankings/", json={"method": "adaptive"})
        yield "ranked by adaptive", sizes()
        command("monalign", "backup", folder / "backup.zip")
        yield "MB of backup", f"{(folder / 'backup.zip').stat().st_size / 1e6:.1f}"
        lead.run("rankings/", json={"method": "adaptive", "min_words": 3})
        yield "ranked again", sizes()
        lead.run("selections/", json={"count": QUEUED})
        wait = lead.longest_wait_while_deleting()
        yield "deleted", sizes()
        yield "longest wait of a save meanwhile", f"{wait:.2f} s"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="another, with its own .venv")
    arguments = parser.parse_args()
    with lzma.open(arguments.data / "scale/reuters.jsonl.xz") as file:
        corpus = b"".join(islice(file, PARAGRAPHS))
    checkouts = {CHECKOUT: sys.executable}
    if arguments.against:
        checkouts[arguments.against] = str(arguments.against.resolve() / ".venv/bin/python")
    for checkout, python in checkouts.items():
        print(checkout)
        with tempfile.TemporaryDirectory() as folder:
            for name, figure in measure(checkout, python, corpus, Path(folder)):
                print(f"  {name:<34}{figure:>12}", flush=True)


if __name__ == "__main__":
    main()
