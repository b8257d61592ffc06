"""What the corpus holds, and what this export leaves out of it."""

import json

from annotation.core.results import count_outcomes, retired_results
from annotation.exports.contents import Contents
from annotation.exports.markup import markdown_table
from annotation.exports.rejoining import READING_CHOICES
from annotation.exports.sections.section import Section, in_words
from annotation.labels import decisive_labels
from common.wording import counted
from corpora.counts import corpus_counts
from corpora.models import UploadKind

_COUNT_NAMES = {
    "topics": "Topics",
    "documents": "Documents",
    "segments": "Segments",
    "queued": "Pairs put in the queue",
    "complete": "Pairs with all their votes",
    "aligned": "Settled as aligned",
    "rejected": "Settled as not aligned",
    "disputed": "Disputed, and not yet settled",
    "open": "Without all their votes, and not exported",
    "votes": "Votes that count",
}


def counts(contents: Contents) -> Section:
    project = contents.project
    found = corpus_counts(project) | count_outcomes(contents.results) | {"queued": project.pairs.count()}
    found["open"] = found["queued"] - found["complete"]
    found["votes"] = sum(each.votes for each in contents.vote_counts)
    labels = decisive_labels(with_partial=project.with_partial)
    sides = (
        f", on the sides {in_words([f'“{side}”' for side in project.sides])}"
        if len(project.sides) > 1
        else ""
    )
    unlinked = ", nor in `unlinked.tsv`," if contents.submitted_documents else ""
    return Section(
        heading="Counts",
        blocks=[
            markdown_table([(title, f"{found[name]:,}") for name, title in _COUNT_NAMES.items()]),
            f"A pair that is not in `judged.tsv` as `not`{unlinked} is no negative, and a segment that is "
            "in no alignment may still have a partner.",
            "The figures here can be recomputed from the archive's other files; `monalign agreement ARCHIVE` "
            "does so for agreement. On record here alone are the rankings and samples that were chosen, and "
            "the numbers that include pairs without all their votes, as those pairs stay hidden.",
        ],
        data={
            "name": project.name,
            "language": project.language,
            "unit": project.unit,
            "labels": list(labels),
            "label_names": project.label_names,
            "tags": dict(project.tags.values_list("code", "name")),
            "sides": project.sides,
            "counts": {name: found[name] for name in _COUNT_NAMES},
        },
        sentences=[
            f"The corpus consists of {counted(found['documents'], 'document')} in "
            f"{project.language_name}{sides}, "
            f"with {counted(found['segments'], project.unit)} in {counted(found['topics'], 'topic')}."
        ],
        rows=[
            ("Topics", f"{found['topics']:,}"),
            ("Documents", f"{found['documents']:,}"),
            (f"{project.unit.capitalize()}s", f"{found['segments']:,}"),
        ],
    )


def omissions(contents: Contents) -> Section:
    blocks = []
    if contents.options.pairs == "aligned":
        blocks.append(
            "The pairs that were rejected or are disputed, with their votes and verdicts. The figures cover "
            "them all the same. `left_out.tsv` counts them, which gives the numbers of pairs and votes, and "
            "agreement; recomputing the others takes an archive with the judged negatives."
        )
    if contents.options.names == "pseudonyms":
        blocks.append("The annotators' names, which are replaced by pseudonyms.")
    if contents.withheld:
        blocks.append(
            f"The text, title and other columns of {counted(contents.withheld, 'document')}, and "
            "what may quote "
            "them: the guidelines, and the notes and reasons on their pairs. With your own copy of "
            "the documents, "
            "`monalign add-text ARCHIVE PATH... -o FILE` puts the text back and checks it."
        )
    return Section(
        heading="Left out when this archive was made",
        blocks=blocks,
        data={
            "pairs": contents.options.pairs,
            "names": contents.options.names,
            "documents_without_text": contents.withheld,
            "read_with": _ways_of_reading(contents),
        },
    )


def automatic_file(contents: Contents) -> Section:
    said = "The automatic links, which nobody judged, are in `automatic.tsv` alone, and in no count above."
    return Section(blocks=[said] if contents.version else [])


def resegmenting(contents: Contents) -> Section:
    segments = contents.project.segments.filter(retired=True).count()
    pairs = retired_results(contents.project).count()
    sentence = (
        f"We split, joined or excluded {counted(segments, 'badly cut segment')}, and left out "
        f"{counted(pairs, 'pair')} that had been judged with them."
    )
    sentences = [sentence] if segments else []
    return Section(
        blocks=sentences, data={"retired": {"segments": segments, "pairs": pairs}}, sentences=sentences
    )


def _ways_of_reading(contents: Contents) -> list[dict]:
    """The choices at upload that decide a document's text, so that another copy can be read alike."""
    uploads = contents.project.uploads.exclude(published_at=None).exclude(kind=UploadKind.PREDICTIONS)
    chosen = uploads.values_list("options", flat=True)
    given = (each for options in chosen for each in (options, *options.get("by_file", {}).values()))
    ways = ({name: each[name] for name in (*READING_CHOICES, "columns") if each.get(name)} for each in given)
    return list(map(json.loads, sorted({json.dumps(way, sort_keys=True) for way in ways if way})))
