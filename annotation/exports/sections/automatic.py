"""What a model aligned. It is never passed off as people's work."""

from dataclasses import asdict

from annotation.candidates.automatic.versions import current_version
from annotation.exports.contents import Contents
from annotation.exports.markup import plain
from annotation.exports.sections.section import Section, in_words
from annotation.models import AutomaticRun, AutomaticVersion
from annotation.reports.automatic.changes import changes_since
from annotation.reports.automatic.sources import count_by_source
from annotation.reports.groups.gathering import AUTOMATIC
from common.wording import counted

_HEADING = "Automatic alignment"


def automatic(contents: Contents) -> Section:
    version = contents.version
    if version is None:
        if current_version(contents.project) is None:
            return Section()
        left_out = "A model has aligned further pairs of this project. This export holds none of them."
        return Section(_HEADING, [left_out], {"automatic": None}, [left_out])
    sources = count_by_source(version, contents.results)
    outdated, links = (
        changes_since(version, contents.results).segments,
        sum(each.links for each in sources if each.source == AUTOMATIC),
    )
    sentences = [
        *_how(version),
        f"It added {counted(max(version.links, links), 'automatic link')}, those with a probability of at "
        f"least {version.threshold:g} (version {version.number}).",
        *([f"Later judgments or changes leave {links:,} of them."] if links < version.links else []),
        "They are no votes and stay out of the agreement, and a pair with all its votes overrules the model.",
    ]
    if outdated:
        sentences.append("The documents changed afterwards, and new passages have no automatic links.")
    data = {
        "version": version.number,
        "threshold": version.threshold,
        "labels": version.run.labels,
        "semantic_model": version.run.model.get("semantic_model") or None,
        "other_models": version.run.model.get("other_models", []),
        "links": links,
        "sources": list(map(asdict, sources)),
        "outdated": outdated,
    }
    kinds = [
        f"- {each.source}: {counted(each.links, 'link')}; groups: "
        + ", ".join(f"{count:,} of type {kind}" for kind, count in each.groups.items())
        for each in sources
        if each.links
    ]
    by_source = ["By source, where a group with any automatic link counts as automatic:", "\n".join(kinds)]
    blocks = [plain(" ".join(sentences)), *(by_source if kinds else [])]
    return Section(_HEADING, blocks, {"automatic": data}, sentences, [("Automatic links", f"{links:,}")])


def _how(version: AutomaticVersion) -> list[str]:
    run = version.run
    fitted = f"fitted to {counted(run.labels, 'settled pair')}" if run.labels else "with no labels"
    return [f"Monalign's aligner, {fitted}, gave the other pairs a probability.", *further_inputs(run)]


def further_inputs(run: AutomaticRun) -> list[str]:
    """A sentence, if it used more than the texts and the labels."""
    inputs = [f"the predictions of {name}" for name in run.model.get("other_models", [])]
    if run.model.get("screening"):
        inputs.append("what screeners kept and dropped")
    if run.model.get("semantic_model"):
        inputs.append(f"sentence embeddings from {run.model['semantic_model']}")
    return [f"It also used {in_words(inputs)}."] if inputs else []
