"""What `monalign predictions` does."""

import argparse
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from annotation.candidates.predictions.changing import change_model, remove_model
from annotation.candidates.predictions.queueing import queue_by_model
from annotation.candidates.predictions.to_score import DEFAULT_PER_SEGMENT, Wanted, pairs_to_score
from annotation.core.results import open_results
from annotation.models import OwnModel
from annotation.reports.own_models.comparing import Against, Compared
from annotation.reports.own_models.disagreements import described_rows, open_disagreements
from annotation.reports.own_models.wording import coverage, shown
from common.errors import InputError, Refused
from common.label_words import fold_name
from common.lines import tsv_lines
from common.transactions import batches
from corpora.models import Member, Project
from corpora.readers.reports import listing
from jobs.models import Job, State
from monalign.backup.upgrading import bring_up_to_date
from monalign.cli.exporting import lead_who_takes
from monalign.cli.importing import see_through
from monalign.cli.output import open_output, warn, write_bytes
from monalign.cli.projects import project_to_export


def act(arguments: argparse.Namespace) -> None:
    bring_up_to_date()
    project = project_to_export(arguments.project)
    of_the_project = {"list": _list, "to-score": _to_score}
    of_a_model = {
        "compare": _compare,
        "disagreements": _disagreements,
        "queue": _queue,
        "set": _set,
        "remove": _remove,
    }
    if arguments.action in of_the_project:
        of_the_project[arguments.action](project, arguments)
    else:
        of_a_model[arguments.action](_model_named(project, arguments.model), arguments)


def _model_named(project: Project, name: str) -> OwnModel:
    models = {fold_name(each.name): each for each in project.own_models.with_figures()}
    if fold_name(name) not in models:
        others = f"It has {listing(list(models.values()), 20)}." if models else "Bring one in with `import`."
        raise InputError(f"The project has no model {name!r}. {others}")
    return models[fold_name(name)]


def _viewer(project: Project, arguments: argparse.Namespace) -> Member:
    viewer = lead_who_takes(project, arguments.lead)
    if viewer is None:
        raise InputError("The project has no lead. Name an admin with --lead.")
    return viewer


@contextmanager
def _with_the_remedy(viewer: Member) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        if error.code != "predictions_unopened":
            raise
        raise InputError(f"{viewer}: {error} Add --yes, or name another lead with --lead.") from None


def _say(lines: Iterable[str]) -> None:
    with open_output(None) as output:
        output.writelines(f"{line}\n" for line in lines)


def _write_table(path: Path | None, rows: Iterable[Iterable[object]]) -> None:
    write_bytes(path, (line.encode() for line in tsv_lines(rows)), binary=False)


def _list(project: Project, arguments: argparse.Namespace) -> None:
    fields = ("name", "kind", "predictions", "lowest", "highest", "aligns_from", "feeds_aligner")
    models = project.own_models.with_figures()
    _write_table(None, [fields, *([getattr(model, name) for name in fields] for model in models)])


def _to_score(project: Project, arguments: argparse.Namespace) -> None:
    wanted = Wanted(
        pairs=arguments.pairs,
        per_segment=arguments.per_segment or DEFAULT_PER_SEGMENT,
        count=arguments.count,
        new_to=_model_named(project, arguments.new_to) if arguments.new_to else None,
        restricted=arguments.restricted,
    )
    viewer, suffix = _viewer(project, arguments), (arguments.output or Path()).suffix.lower()
    file_type = arguments.format or ("jsonl" if suffix == ".jsonl" else "tsv")
    with _with_the_remedy(viewer):
        file = pairs_to_score(viewer, wanted, file_type, confirmed=arguments.yes)
    write_bytes(arguments.output, file.content, binary=False)


def _compare(model: OwnModel, arguments: argparse.Namespace) -> None:
    viewer = _viewer(model.project, arguments)
    comparison = Compared(model, open_results(viewer)).summary()
    if arguments.json:
        _say([json.dumps({"model": model.name, **asdict(comparison)}, ensure_ascii=False)])
    else:
        at = "" if model.gives_labels else f" at a cutoff of {comparison.cutoff:g}"
        _say(_in_words(f"{model.name}{at}, against the team", comparison.team))
        if comparison.imported:
            _say(["", *_in_words(f"{model.name}{at}, against imported labels", comparison.imported)])
    if viewer.annotates:
        warn(f"Seen by {viewer}, whose votes on the complete pairs are now final.")


def _in_words(title: str, against: Against) -> list[str]:
    figures = against.figures
    names = ("precision", "recall", "f1", "kappa", "auc")
    lines = [f"{name:<10} {shown(getattr(figures, name))}" for name in names] if figures.pairs else []
    return [title, *lines, *coverage(against)]


def _disagreements(model: OwnModel, arguments: argparse.Namespace) -> None:
    viewer = _viewer(model.project, arguments)
    with _with_the_remedy(viewer):
        found = open_disagreements(viewer, model, confirmed=arguments.yes)
    rows = [
        (a["name"], b["name"], each["score"], each["outcome"], each["settled_by"], a["text"], b["text"])
        for batch in batches(found, 400)
        for each in described_rows(model.project, batch)
        for a, b in [(each["a"], each["b"])]
    ]
    _write_table(arguments.output, [("a", "b", "score", "outcome", "settled_by", "text_a", "text_b"), *rows])


def _queue(model: OwnModel, arguments: argparse.Namespace) -> None:
    ranking = queue_by_model(
        model=model, count=arguments.count, at_least=arguments.at_least, keep_queue=arguments.keep_queue
    )
    _finish(ranking.job)
    for selection in ranking.selections.all():
        _finish(selection.job)
    added = model.project.pairs.filter(selection__ranking=ranking).count()
    _say([f"Queued by {model.name}: pairs {added:,}."])


def _finish(job: Job | None) -> None:
    assert job is not None
    see_through(job)
    if job.state != State.DONE:
        raise InputError(job.error or "The job was cancelled.")


def _set(model: OwnModel, arguments: argparse.Namespace) -> None:
    changes = {
        name: value for name, value in vars(arguments).items() if name in ("name", "cutoff", "feeds_aligner")
    }
    if not changes:
        raise InputError("Give --name, --cutoff, --feeds-aligner or --no-feeds-aligner.")
    change_model(model=model, **changes)


def _remove(model: OwnModel, arguments: argparse.Namespace) -> None:
    remove_model(model=model)
    _say([f"Removed {model.name}: predictions {model.predictions:,}."])
