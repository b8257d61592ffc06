"""The model-labelled links, edits and ratings of the sample's rewrites, by a project's segment ids."""

import csv
from typing import NamedTuple

from annotation.core.pair_ids import ends_of
from corpora.models import Project, Segment
from monalign.demo.projects import SAMPLE


class Words(NamedTuple):
    sentence: int
    text: str


class Labels:
    def __init__(self, project: Project) -> None:
        ids = dict(Segment.objects.of(project).values_list("name", "pk"))
        self.names = {pk: name for name, pk in ids.items()}
        self.links = {ends_of(ids[row["a"]], ids[row["b"]]) for row in _rows("rewrites-gold.tsv")}
        # By an original sentence, and then by a question of the scheme.
        self.ratings: dict[int, dict[str, int]] = {}
        for row in _rows("rewrites-ratings.tsv"):
            original = ids[row.pop("original")]
            self.ratings[original] = {question: int(rating) for question, rating in row.items()}

        def words(sentence: str, text: str) -> Words | None:
            return Words(ids[sentence], text) if sentence else None

        self.edits = [
            (row["operation"], words(row["original"], row["old"]), words(row["simple"], row["new"]))
            for row in _rows("rewrites-edits.tsv")
        ]

    def are_linked(self, one: int, other: int) -> bool:
        return ends_of(one, other) in self.links


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((SAMPLE / name).read_text("utf-8").splitlines(), delimiter="\t"))
