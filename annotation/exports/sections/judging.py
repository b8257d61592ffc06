"""Who judged, for how long, and how the pairs were settled."""

from collections import Counter

from django.db.models import Count

from annotation.candidates.pace import LONGEST_JUDGMENT_MS
from annotation.exports.contents import Contents, few_on
from annotation.exports.sections.section import Section, in_words
from annotation.labels import DISPUTED, POSITIVE, UNSURE, decisive_labels
from annotation.models import SettledBy, Vote
from common.wording import counted

_SINGLE = "single vote"
_WAYS: dict[str, str] = {
    SettledBy.VOTES: "by unanimous votes",
    _SINGLE: "by a single vote",
    SettledBy.ADJUDICATED: "by a project lead's decision",
    SettledBy.JOINT: "by the annotators' joint decision",
    SettledBy.IMPORTED: "by imported labels",
    SettledBy.IDENTICAL: "as identical passages, without votes",
}


def votes(contents: Contents) -> Section:
    counts = Counter[str]()
    for each in contents.vote_counts:
        counts[contents.names.by_id[each.annotator]] += each.votes
    by_annotator, total = dict(sorted(counts.items())), counts.total()
    hours = round(sum(each.milliseconds for each in contents.vote_counts) / 3_600_000, 3)
    pairs = contents.results.exclude(ballot="").count()
    labels = ", ".join(f"“{label}”" for label in decisive_labels(with_partial=contents.project.with_partial))
    time = (
        f"The votes took {hours:,.2f} hours, with at most {LONGEST_JUDGMENT_MS // 1000} seconds counted "
        "for each."
    )
    who = (
        f"Using Monalign, {counted(len(by_annotator), 'annotator')} gave {counted(total, 'vote')} on "
        f"{counted(pairs, 'pair')} ({labels} or “{UNSURE}”), each without seeing another's vote."
    )
    sentences = [who, time] if hours else [who] if total else ["No pair has been judged in Monalign."]
    return Section(
        heading="Judging",
        blocks=[" ".join(sentences)],
        data={"votes_by_annotator": by_annotator, "hours": hours},
        sentences=sentences,
        rows=[
            ("Annotators", f"{len(by_annotator):,}"),
            ("Pairs judged", f"{pairs:,}"),
            ("Votes", f"{total:,}"),
            ("Hours of judging", f"{hours:,.2f}" if hours else "not recorded"),
        ],
    )


def imported_work(contents: Contents) -> Section:
    imported = few_on(Vote.objects.imported(), contents.results)
    found = imported.aggregate(votes=Count("pk"), annotators=Count("author", distinct=True))
    sentence = (
        f"Apart from these, {counted(found['votes'], 'vote')} by {counted(found['annotators'], 'annotator')} "
        "came from earlier work; the agreement and the hours given here leave them out."
    )
    sentences = [sentence] if found["votes"] else []
    rows = [("Imported votes", f"{found['votes']:,}")] if found["votes"] else []
    return Section(blocks=sentences, data={"imported": found}, sentences=sentences, rows=rows)


def settlement(contents: Contents) -> Section:
    found = sorted(contents.results.values_list("settled_by", "outcome").annotate(Count("pk")))
    settled = {way: sum(count for by, _, count in found if by == way) for way in _WAYS}
    aligned = {way: sum(n for by, outcome, n in found if by == way and outcome in POSITIVE) for way in _WAYS}
    disputed = sum(count for _, outcome, count in found if outcome == DISPUTED)
    alignments, rejected = sum(aligned.values()), sum(settled.values()) - sum(aligned.values())
    settled[_SINGLE] = (
        contents.results.filter(settled_by=SettledBy.VOTES).exclude(ballot__contains=" ").count()
    )
    settled[SettledBy.VOTES] -= settled[_SINGLE]
    ways = [f"{count:,} {_WAYS[way]}" for way, count in settled.items() if count]
    sentences = [f"Pairs were settled as follows: {in_words(ways)}."] if ways else []
    if disputed:
        sentences.append(f"We left out {counted(disputed, 'pair')} still in dispute.")
    sentences.append(
        f"The result is {counted(alignments, 'alignment')} and {counted(rejected, 'rejected pair')}."
    )
    return Section(
        heading="How the pairs were settled",
        blocks=[" ".join(sentences)],
        data={"alignments_settled_by": {str(way): count for way, count in sorted(aligned.items()) if count}},
        sentences=sentences,
        rows=[
            *((f"Settled {_WAYS[way]}", f"{count:,}") for way, count in settled.items() if count),
            ("Still disputed", f"{disputed:,}"),
            ("Alignments", f"{alignments:,}"),
            ("Rejected pairs", f"{rejected:,}"),
        ],
    )
