"""The course at one size, on an installation of its own."""

from pathlib import Path

from benchmarks.application.figures import Figure
from benchmarks.application.installation import Installation
from benchmarks.million.corpus import make_corpus


def measure(data: Path, document_pairs: int) -> list[Figure]:
    corpus = make_corpus(data, document_pairs)
    with Installation() as installation:
        installation.open_database("postgresql")
        installation.start_servers(workers=2)
        # It imports models, which Django allows only once it is set up.
        from benchmarks.million.course import Course

        figures = list(Course(installation, corpus).run())
        for process in installation.processes():
            assert "Traceback" not in process.output, process.output
        return figures
