"""What the annotators were told, and how they calibrated."""

from collections import Counter
from dataclasses import asdict

from annotation.core.voting import labels_of
from annotation.exports.contents import Contents
from annotation.exports.markup import fenced, markdown_table
from annotation.exports.sections.section import Section, in_words
from annotation.reports.agreement.of_project import agreement_of
from annotation.reports.agreement.wording import as_lines
from common.wording import counted


def labels_and_tags(contents: Contents) -> Section:
    project = contents.project
    labels, tags = labels_of(project), dict(project.tags.values_list("code", "name"))
    renamed = [f"“{name}” for “{code}”" for code, name in labels.items() if code in project.renamed_labels]
    sentences = [f"The annotators saw {in_words(renamed)}."] if renamed else []
    if tags:
        offered = in_words([f"“{name}”" for name in tags.values()])
        sentences.append(f"In the queue, a positive vote could be tagged {offered}.")
    named = [(f"label {code}", name) for code, name in labels.items()]
    named += [(f"tag {code}", name) for code, name in tags.items()]
    return Section(
        blocks=["The codes in these files, as annotators saw them:", markdown_table(named)]
        if sentences
        else [],
        sentences=sentences,
    )


def calibration(contents: Contents) -> Section:
    blocks, rounds, total = [], [], 0
    for each in contents.project.calibration_rounds.order_by("number"):
        pairs = contents.results.filter(calibration=each).count()
        measured = agreement_of(contents.project, contents.results, contents.names.by_id, calibration=each)
        blocks += [
            f"Round {each.number}, on {counted(pairs, 'complete pair')}:",
            fenced("\n".join(as_lines(measured))),
        ]
        rounds.append({"round": each.number, "pairs": pairs, "agreement": asdict(measured)})
        total += pairs
    sentence = (
        f"In {counted(len(rounds), 'calibration round')}, the annotators were all given the same "
        f"{counted(total, 'pair')}; these are in the corpus, but not in its agreement."
    )
    return Section(
        heading="Calibration",
        blocks=[sentence, *blocks] if rounds else [],
        data={"calibration": rounds},
        sentences=[sentence] if rounds else [],
        rows=[("Calibration pairs", f"{total:,}")] if rounds else [],
    )


def guideline_versions(contents: Contents) -> Section:
    by_version = Counter[int]()
    for each in contents.vote_counts:
        if each.guidelines_version is not None:
            by_version[each.guidelines_version] += each.votes
    votes = dict(sorted(by_version.items()))
    latest = contents.project.guidelines_version
    under = in_words([f"{count:,} under version {number}" for number, count in votes.items()])
    sentences = [f"The guidelines had {latest} versions; of the votes, we collected {under}."]
    sentences = sentences if latest > 1 and votes else []
    return Section(
        blocks=sentences,
        data={"guidelines_version": latest, "votes_by_guidelines_version": votes},
        sentences=sentences,
    )


def guidelines(contents: Contents) -> Section:
    text = None if contents.withheld else contents.project.guidelines
    return Section(heading="Guidelines", blocks=[fenced(text)] if text else [], data={"guidelines": text})
