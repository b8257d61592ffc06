"""The dataset's README. It is written last, as it counts the rows."""

from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version

from django.db.models import Max

from aligner.groups import GROUP_TYPES
from annotation.exports.cards import front_matter
from annotation.exports.contents import Contents
from annotation.exports.markup import fenced, latex, plain
from annotation.exports.methods import Methods
from annotation.exports.sections import agreement, candidates, judging, precision, recall, review
from annotation.exports.sections.automatic import further_inputs
from annotation.exports.seq2seq.licences import Credit, hub_name
from annotation.exports.seq2seq.rows import COLUMNS, UNSPLIT, Dataset
from annotation.reports.groups.gathering import AUTOMATIC, MAKERS
from common.wording import counted

_MOST_LICENCES = 20
_COLUMNS = {
    "`source`, `target`": "the group's segments in each document, joined by spaces in reading order. The "
    "source is on the earlier side. Where sides don't tell, it is the document that came first",
    "`type`": "`1:1`, `1:n`, `n:1` or `n:m` segments",
    "`made_by`": "`verified`: people settled its links, here or in imported work. `identical`: the same "
    "text, accepted without votes. `automatic`: a model made one of its links or more, which nobody judged",
    "`probability`": "the model's probability of its weakest link; 1 where every link is settled",
    "`complete`": "whether no pair that is likely to belong to it is unjudged. Otherwise it may lack a "
    "segment. It is never true of an automatic group",
    "`copy`": "whether source and target are the same, word for word",
    "`label`": "`similar`; `partial` if any link is; or `automatic`",
    "`settled_by`": "the ways in which its links were settled",
    "`topic`, and the rest": "its topic, and the document, side and segments' ids of source and target",
}
_KINDS = {
    "choice": "one option",
    "several": "a list of options",
    "rating": "the mean of the ratings, from {low} to {high}",
    "edits": "a list of labelled spans, with starts and ends in the code points of `source` and `target`",
}
_LEFT_OUT = {
    "withheld": "with a document that is not to be passed on",
    "copy": "copies, on request",
    "identical": "identical, in a topic for validation or test",
    "incomplete": "verified but incomplete, in a topic for validation or test",
    "shared": "sharing the text of a segment with a held-out split",
}


def card(dataset: Dataset, credited: list[Credit]) -> str:
    contents, project = dataset.contents, dataset.contents.project
    licences = Counter(each.licence for each in credited)
    head = front_matter(
        {split: f"data/{split}.jsonl" for split in reversed(dataset.counts)},
        COLUMNS | dataset.review.types(),
        {},
        language=[project.language],
        license=sorted(set(map(hub_name, licences))),
        pretty_name=project.name,
        task_categories=["text-generation"],
    )
    chosen = Methods(contents, [candidates.selections, candidates.other_origins])
    judged = Methods(
        contents, [judging.votes, judging.imported_work, agreement.agreement, agreement.imported]
    )
    columns = [f"| {name} | {holds} |" for name, holds in (_COLUMNS | _of_review(dataset)).items()]
    reviewed = Methods(contents, [review.review])
    works = chosen.works | judged.works | reviewed.works
    sections = {
        "Rows": _rows(dataset),
        "Columns": ["\n".join(["| column | holds |", "|---|---|", *columns])],
        "Splits": _splits(dataset),
        "How the verified groups were chosen": [
            "They are no random sample of the corpus: people judged the pairs that were put before them.",
            chosen.markdown_paragraph(),
        ],
        "Agreement": [judged.markdown_paragraph()],
        "Precision": _precision(dataset),
        "Recall": [Methods(contents, [recall.recall]).markdown_paragraph()],
        "The review": [reviewed.markdown_paragraph()],
        "Licence": _licences(licences),
        "How to cite": _citation(contents),
        "References": ["\n".join(f"- {work.in_full}" for work in works.values())],
    }
    blocks = [
        f"# {plain(project.name)}",
        f"Groups of aligned {project.unit}s in {project.language_name}, a row for each, made with Monalign.",
    ]
    for heading, paragraphs in sections.items():
        if said := list(filter(None, paragraphs)):
            blocks += [f"## {heading}", *said]
    return head + "\n\n".join(blocks) + "\n"


def _of_review(dataset: Dataset) -> dict[str, str]:
    asked = {
        f"`review_{each.id}`": f"“{plain(each.name)}”: {_KINDS[each.kind].format(**vars(each))}"
        + "".join(f"; `{option.id}` is “{plain(option.name)}”" for option in each.options)
        for each in dataset.review.questions
    }
    reviewers = "how many people reviewed it. A `review_` column is null where none did, or they still differ"
    return {"`reviewers`": reviewers, **asked} if asked else {}


def _rows(dataset: Dataset) -> Iterator[str]:
    kinds = (*MAKERS, *GROUP_TYPES)
    lines = [f"| split | topics | rows | {' | '.join(kinds)} |", "|---" + "|---:" * (len(kinds) + 2) + "|"]
    for split, topics in reversed(dataset.topics.items()):
        counts = dataset.counts.get(split, Counter())
        cells = [len(topics), sum(counts[maker] for maker in MAKERS), *(counts[kind] for kind in kinds)]
        lines.append(f"| {split} | {' | '.join(f'{cell:,}' for cell in cells)} |")
    yield "\n".join(lines)
    if len(dataset.counts) < len(dataset.topics):
        yield "A split with no row has no file."
    yield f"Rows that are not automatic and may lack a segment (`complete` is false): {dataset.incomplete:,}."
    if dataset.left_out:
        yield "Groups left out:"
        yield "\n".join(
            f"- {why}: {dataset.left_out[key]:,}" for key, why in _LEFT_OUT.items() if dataset.left_out[key]
        )


def _splits(dataset: Dataset) -> Iterator[str]:
    if UNSPLIT in dataset.topics:
        yield "The export was made without splits, so nothing is held out."
        return
    yield (
        "Whole topics are held out. The SHA-256 of a topic's name, read as a fraction, puts it in test below "
        "0.1, in validation below 0.2, and otherwise in train. So a topic's split never changes."
    )
    yield (
        "The validation and test splits hold only groups that are verified and complete. "
        "The automatic and identical groups of their topics are in no split. A row is left out if one of "
        "its segments has the text of a segment in test or, for a row of train, in validation."
    )
    yield (
        "That a group is complete is an estimate: no pair is unjudged that the two documents' wording and "
        "order point to, or to which the automatic alignment gives a fair chance, and none is in dispute. "
        "Groups that are easy to complete, such as close 1:1 rewrites, may be more common in the held-out "
        "splits than in the corpus."
    )


def _precision(dataset: Dataset) -> Iterator[str]:
    contents = dataset.contents
    if contents.version is None or not any(counts[AUTOMATIC] for counts in dataset.counts.values()):
        yield "No row is automatic."
        return
    number, labels = contents.version.number, counted(contents.version.run.labels, "label")
    made = (
        f"The automatic rows come from version {number} of the project's automatic alignment, which learnt "
        f"from {labels} and takes links with a probability of {contents.version.threshold:g} or more. "
        "It learnt from the pairs that were judged in every topic, held-out ones too."
    )
    yield " ".join([made, *map(plain, further_inputs(contents.version.run))])
    yield Methods(contents, [precision.precision]).markdown_paragraph()
    yield (
        "A group is right only if all its links are and none is missing, so groups are wrong more often "
        "than links."
    )


def _licences(licences: Counter[str]) -> Iterator[str]:
    yield "Each text stays under its document's terms. `documents.tsv` has their sources and licences."
    shown = sorted(licences.items(), key=lambda each: (-each[1], each[0]))[:_MOST_LICENCES]
    lines = [f"| {plain(name) or 'not stated'} | {count:,} |" for name, count in shown]
    if rest := licences.total() - sum(count for _name, count in shown):
        lines.append(f"| others | {rest:,} |")
    yield "\n".join(["| licence | documents |", "|---|---:|", *lines])


def _citation(contents: Contents) -> Iterator[str]:
    """Dated by the results, so that the same project gives the same file."""
    project = contents.project
    year = (contents.results.aggregate(last=Max("completed_at"))["last"] or project.created_at).year
    automatic = (
        f", with version {contents.version.number} of its automatic alignment" if contents.version else ""
    )
    yield "Cite the corpus, with its makers' names as `author`, and the documents' sources."
    yield fenced(
        f"@misc{{corpus{year},\n  title = {{{{{latex(project.name)}}}}},\n  year = {{{year}}},\n"
        f"  note = {{Aligned corpus made with Monalign {version('monalign')}{automatic}}},\n}}"
    )
