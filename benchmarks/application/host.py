"""Builds the large project in the checkout that it is run from, and serves it to against.py.

The file is run by its path, under that checkout's Python. So it may use only what the first release's
benchmark has too. It writes a line of JSON when it is ready, and another for each line that it reads.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def serve(database: str, data: Path, pairs: int) -> None:
    from benchmarks.application.installation import Installation

    with Installation() as installation:
        installation.open_database(database)
        # These import models, which Django allows only once it is set up.
        from annotation.models import Vote
        from benchmarks.application.large_project import LargeProject
        from benchmarks.application.moving_data import time_import
        from benchmarks.application.trial import _vacuum

        large = LargeProject(data)
        installation.start_servers()
        time_import(installation, large, data, pairs)
        large.add_pairs(complete=pairs * 4 // 10, begun=pairs // 10, waiting=pairs // 2)
        _vacuum()
        print(json.dumps({"url": installation.server.url, **_describe(large)}, default=int), flush=True)
        for _ in sys.stdin:
            counted = Vote.objects.filter(assignment__isnull=False).values_list("uuid", "pair", "label")
            print(json.dumps(list(counted), default=str), flush=True)
        for process in installation.processes():
            assert "Traceback" not in process.output, process.output


def _describe(large: Any) -> dict[str, Any]:
    from django.db.models import Count, Sum

    from benchmarks.application.pages import addresses

    pages, seen = {}, Counter[str]()
    for name, address, person in addresses(large):
        seen[name] += 1
        pages[name + f" ({seen[name]})" * (seen[name] > 1)] = (address, person.name)
    pairs = large.project.topics.latest("pk").pairs.values_list("outcome", "free_slots")
    return {
        "project": large.project.pk,
        "people": {
            person.name: (person.user.pk, {name: each.value for name, each in person.client.cookies.items()})
            for person in (large.lead, large.admin, *large.crowd)
        },
        "crowd": [person.name for person in large.crowd],
        "pages": pages,
        "fingerprint": sorted(pairs.annotate(Count("pk"), Sum("a"), Sum("b"))),
    }


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    serve(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
