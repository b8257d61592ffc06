"""How many of the model's links are right. Every check that was begun is counted, so none can be hidden."""

from dataclasses import asdict

from annotation.candidates.automatic.versions import current_version
from annotation.exports.contents import Contents
from annotation.exports.sections.section import Section
from annotation.reports.precision.findings import Precision, finished_checks
from common.wording import counted


def precision(contents: Contents) -> Section:
    project, version = contents.project, current_version(contents.project)
    if version is None:
        return Section()
    finished = finished_checks(project, contents.results)
    drawn = project.precision_checks.exclude(drawn_at=None)
    abandoned = drawn.exclude(abandoned_at=None).count()
    unfinished = drawn.count() - abandoned - len(finished)
    measured = next((each for each in reversed(finished.values()) if each.version == version.number), None)
    sentences = [
        measured.sentence
        if measured
        else "The precision of this version's automatic links was not measured.",
        *(_other_check(each) for each in finished.values() if each is not measured),
    ]
    for count, fate in ((abandoned, "abandoned"), (unfinished, "not finished")):
        if count:
            sentences.append(f"{counted(count, 'check')} {'was' if count == 1 else 'were'} {fate}.")
    data = {
        "measured": measured and asdict(measured),
        "finished_checks": [asdict(each) | {"seed": check.seed} for check, each in finished.items()],
        "abandoned_checks": abandoned,
        "unfinished_checks": unfinished,
    }
    blocks = [" ".join(sentences)]
    if measured:
        blocks.append(
            "A group is right only if all its links are, so groups are wrong more often than links."
        )
    row = ("Precision of automatic links (95% interval)", _figures(measured) if measured else "not measured")
    return Section("Precision of the automatic links", blocks, {"precision": data}, sentences, [row])


def _other_check(found: Precision) -> str:
    sample = counted(found.sampled, "link")
    return f"Another check, of {sample} of version {found.version}, gave {_figures(found)}."


def _figures(found: Precision) -> str:
    low, high = found.bounds
    return f"{found.share:.1%} ({low} to {high}{', outdated' if found.outdated else ''})"
