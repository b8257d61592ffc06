"""Time and memory of backup and restore on SQLite, beside Django's dumpdata and loaddata.

python -m benchmarks.backup    (it makes its own data)
"""

import itertools
import os
import random
import tempfile
from pathlib import Path

import django

from benchmarks.processes import measured

# The peers, which take longer, run on the first only.
VOTES = (10_000, 100_000)
SEGMENTS = 1000


def add_project(votes: int) -> None:
    """Two annotators' votes on pairs of one document's segments."""
    from annotation.models import Assignment, Pair, Vote
    from common.transactions import batches
    from corpora.models import Project, Segment

    project = Project.objects.create(name="Benchmark")
    topic, upload = project.topics.create(name="topic"), project.uploads.create()
    document = project.documents.create(topic=topic, upload=upload, name="document")
    segments = Segment.objects.bulk_create(
        Segment(project=project, document=document, name=str(n), start=n, end=n + 1, content_words=1)
        for n in range(SEGMENTS)
    )
    annotators, chance = [project.annotators.create(name=name) for name in "ab"], random.Random(0)
    for batch in batches(itertools.islice(itertools.combinations(segments, 2), votes // 2)):
        pairs = Pair.objects.bulk_create(
            Pair(project=project, topic=topic, a=a, b=b, position=0, score=chance.random()) for a, b in batch
        )
        for slot, author in enumerate(annotators):
            cast = Vote.objects.bulk_create(
                Vote(pair=p, author=author, label="not", sequence=1) for p in pairs
            )
            Assignment.objects.bulk_create(
                Assignment(pair=vote.pair, annotator=author, slot=slot, vote=vote) for vote in cast
            )


def measure(folder: Path, votes: int) -> None:
    archive, dump = folder / "backup.zip", folder / "dump.jsonl"
    runs = {"monalign backup": measured("monalign", "backup", archive)}
    runs["monalign restore"] = measured("monalign", "restore", archive, "--data-dir", folder / str(votes))
    if votes == VOTES[0]:
        runs["dumpdata"] = measured("django", "dumpdata", "--format", "jsonl", "--output", dump, "-v", 0)
        runs["loaddata"] = measured("django", "loaddata", dump)
    for name, run in runs.items():
        print(f"{votes:>9,} votes  {name:<17} {run.cost}", flush=True)
    print(f"{votes:>9,} votes  archive of {archive.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            MONALIGN_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="monalign.settings"
        )
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        for before, votes in itertools.pairwise((0, *VOTES)):
            add_project(votes - before)
            measure(Path(folder), votes)


if __name__ == "__main__":
    main()
