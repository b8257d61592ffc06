"""What was judged document against document."""

from collections import Counter

from annotation.exports.contents import Contents
from annotation.exports.sections.section import Section, in_words
from annotation.exports.unpartnered import change_of, unpartnered
from common.wording import counted


def side_by_side(contents: Contents) -> Section:
    submitted = contents.submitted_documents
    if not submitted:
        return Section()
    pairs, settled = sum(each.pairs for each in submitted), sum(each.settled for each in submitted)
    unlinked = sum(each.unlinked for each in submitted)
    changes: Counter[str] = Counter()
    for own, other, ids in unpartnered(contents):
        changes[change_of(own, other)] += len(ids)
    sentences = [
        f"Annotators independently linked {counted(len(submitted), 'document pair')} side by side, with "
        f"suggested partners, which judged all {counted(pairs, 'segment pair')} between those documents. "
        f"Agreement covers them. The counts of votes, pairs and hours leave out the {unlinked:,} that nobody "
        "linked and that were never queued, and the time spent side by side."
    ]
    if found := [f"{count:,} {change}" for change, count in sorted(changes.items()) if count]:
        sentences.append(
            f"Of the segments in {counted(settled, 'fully settled document pair')}, those with no "
            f"partner are {in_words(found)}."
        )
    return Section(
        heading="Documents linked side by side",
        blocks=[" ".join(sentences)],
        data={
            "side_by_side": {
                "finished": len(submitted),
                "settled": settled,
                "pairs": pairs,
                "unlinked": unlinked,
                **dict(sorted(changes.items())),
            }
        },
        sentences=sentences,
        rows=[("Document pairs linked side by side", f"{len(submitted):,}")],
    )
