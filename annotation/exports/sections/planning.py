"""How many votes the pairs got, and which votes a lead set aside."""

from collections import Counter
from typing import Any

from django.db.models import Count

from annotation.core.rule import Rule
from annotation.exports.contents import Contents
from annotation.exports.evidence import FATES, pairs_set_aside
from annotation.exports.markup import plain
from annotation.exports.sections.section import Section, in_words
from annotation.labels import read_summary
from annotation.models import SetAside
from common.wording import counted


def votes_per_pair(contents: Contents) -> Section:
    rule, sizes = Rule.of(contents.project), Counter[int]()
    for summary, count in contents.results.exclude(ballot="").values_list("ballot").annotate(Count("pk")):
        sizes[len(read_summary(summary))] += count
    parts = [f"{counted(size, 'vote')} on {counted(pairs, 'pair')}" for size, pairs in sorted(sizes.items())]
    sentences = [f"We collected {in_words(parts)}."] if set(sizes) - {2} else []
    if sizes and rule.double_percent:
        sentences.append(_second_votes(contents, rule))
    if sizes[1]:
        sentences.append("Agreement leaves out the pairs with one vote.")
    by_size = {str(size): pairs for size, pairs in sorted(sizes.items())}
    return Section(
        blocks=[" ".join(sentences)] if sentences else [],
        data={"pairs_by_votes": by_size},
        sentences=sentences,
    )


def _second_votes(contents: Contents, rule: Rule) -> str:
    """The draw is claimed only where it accounts for the votes of every pair."""
    if not contents.results.exclude(ballot="").exclude(votes_needed=rule.in_sql()).exists():
        return f"Each pair had a chance of {rule.double_percent}% of being drawn for a second vote."
    return (
        f"The last rule was one vote a pair, and two on a random {rule.double_percent}%. Pairs kept the "
        "votes that they got under an earlier rule, in calibration or side by side, so those with several "
        "votes need not be a random sample."
    )


def set_aside(contents: Contents) -> Section:
    decisions = SetAside.objects.filter(annotator__project=contents.project).order_by("pk")
    records = [_record(contents, decision) for decision in decisions]
    sentences = [_sentence(record) for record in records]
    total = sum(record["votes"] for record in records if not record["restored"])
    return Section(
        blocks=[plain(sentence) for sentence in sentences],
        data={"set_aside": records},
        sentences=sentences,
        rows=[("Votes set aside", f"{total:,}")] if total else [],
    )


def _record(contents: Contents, decision: SetAside) -> dict[str, Any]:
    pairs = pairs_set_aside(contents, decision)
    return {
        "annotator": contents.names.by_id[decision.annotator_id],
        "date": decision.created_at.date().isoformat(),
        "only_too_quick": decision.only_quick,
        "reason": contents.names.within(decision.reason),
        **{fate: pairs.filter(fate=fate).count() for fate in FATES},
        "votes": decision.vote_count,
        "verdicts": decision.verdicts.count(),
        "restored": decision.restored_at and decision.restored_at.date().isoformat(),
        "restored_as_surplus": decision.restored_as_surplus,
    }


def _sentence(record: dict[str, Any]) -> str:
    which = " that were too quick to have been read" if record["only_too_quick"] else ""
    deed = (
        f"On {record['date']} a lead set aside {counted(record['votes'], 'vote')} by {record['annotator']}"
        f"{which}, giving the reason “{record['reason']}”."
    )
    if record["restored"]:
        return (
            f"{deed} A lead restored them on {record['restored']}; {record['restored_as_surplus']:,} had "
            "lost their place by then, and count for nothing."
        )
    alone = f" This also undid {counted(record['verdicts'], 'joint verdict')} that they had entered alone."
    return (
        f"{deed} They count in no label and no agreement figure.{alone if record['verdicts'] else ''} "
        f"Of their pairs, {record['judged_again']:,} have since been completed by others, and "
        f"{record['kept_their_verdict']:,} kept a verdict given before."
    )
