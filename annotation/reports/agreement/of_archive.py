"""Agreement from a corpus archive, as its datasheet gives it. Needs no database."""

import csv
import json
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.labels import VoteSummary
from common.errors import InputError
from common.label_words import fold_label
from common.zipping import ZIP_ERRORS
from corpora.readers import SourceFile
from corpora.readers.limits import DEFAULT_LIMITS
from corpora.readers.rows import Table
from corpora.readers.tables import read_table

_DATASHEET, _VOTES, _LEFT_OUT = "datasheet.json", "votes.tsv", "left_out.tsv"
REVIEW_ANSWERS = "review_answers.jsonl"


@contextmanager
def reading_an_archive() -> Iterator[None]:
    try:
        yield
    except (*ZIP_ERRORS, csv.Error, LookupError, ValueError, TypeError, AttributeError):
        raise InputError("That is not a Monalign corpus archive, or it is damaged.") from None


def archive_files(path: Path) -> dict[str, bytes]:
    """Those that agreement needs, from an archive, its folder, or its votes.tsv there. Otherwise none."""
    folder: Path | zipfile.Path = path.parent if path.name == _VOTES else path
    with reading_an_archive():
        if path.is_file() and zipfile.is_zipfile(path):
            folder = zipfile.Path(path)
            DEFAULT_LIMITS.check("unpacked_bytes", sum(entry.file_size for entry in folder.root.infolist()))
        names = [
            name for name in (_DATASHEET, _VOTES, _LEFT_OUT, REVIEW_ANSWERS) if (folder / name).is_file()
        ]
        return {name: (folder / name).read_bytes() for name in names} if _DATASHEET in names else {}


def review_ratings(files: dict[str, bytes]) -> dict[str, Counter[VoteSummary]]:
    """By the id of each question of the review that was answered with numbers."""
    rated: dict[str, dict[int, list[tuple[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for answer in map(json.loads, files.get(REVIEW_ANSWERS, b"").splitlines()):
        for key, value in answer.items() if answer["status"] == "counted" else ():
            if key.startswith("review_") and isinstance(value, int):
                rated[key.removeprefix("review_")][answer["group"]].append((answer["reviewer"], str(value)))
    return {
        question: Counter(tuple(sorted(each)) for each in groups.values())
        for question, groups in rated.items()
    }


class ArchiveVotes:
    """The team's votes outside calibration, or those of one round, or the imported ones."""

    def __init__(self, calibration_round: int | None, *, imported: bool) -> None:
        self._round, self._imported = str(calibration_round or ""), imported

    def summaries(self, votes: Table, files: dict[str, bytes]) -> Counter[VoteSummary]:
        by_pair: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        sizes, summaries = {}, Counter[VoteSummary]()
        for row in votes.rows:
            if self._covers(row.cell("status"), row.cell("calibration_round")):
                pair = row.cell("a"), row.cell("b")
                by_pair[pair][row.cell("annotator")] = fold_label(row.cell("label"))
                sizes[pair] = int(row.cell("pairs") or 1)
        for pair, labels in by_pair.items():
            if summary := tuple(sorted(vote for vote in labels.items() if vote[1])):
                summaries[summary] += sizes[pair]
        if _LEFT_OUT in files:
            for row in read_table(SourceFile(_LEFT_OUT, files[_LEFT_OUT]), ["votes"], "utf-8").rows:
                given = json.loads(row.cell("imported_votes" if self._imported else "votes"))
                if given and (self._imported or row.cell("calibration_round") == self._round):
                    summaries[tuple(sorted(given.items()))] += int(row.cell("pairs"))
        return summaries

    def _covers(self, status: str, calibration_round: str) -> bool:
        if self._imported:
            return status == "imported"
        if self._round:
            return status == "calibration" and calibration_round == self._round
        return status in ("counted", "unlinked")

    def stated(self, files: dict[str, bytes]) -> dict[str, Any] | None:
        """The datasheet's agreement for these votes."""
        datasheet = json.loads(files[_DATASHEET])
        if not self._round:
            return datasheet.get("imported_agreement") if self._imported else datasheet["agreement"]
        rounds = {str(each["round"]): each["agreement"] for each in datasheet["calibration"]}
        if self._round not in rounds:
            raise InputError(f"The archive has no calibration round {self._round}.")
        return rounds[self._round]
