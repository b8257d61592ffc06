"""What `monalign export` does."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from accounts.models import User
from annotation.exports import formats
from annotation.models import Pair
from annotation.reports.agreement.of_project import count_waiting
from common.downloads import Download
from common.errors import InputError, Refused
from corpora.models import Member, Project, Role
from monalign.backup.upgrading import bring_up_to_date
from monalign.cli.output import warn, write_bytes
from monalign.cli.projects import project_to_export
from workspace.transfer.layout import SUFFIX

_BY_SUFFIX = {".tsv": "tsv", ".jsonl": "jsonl", ".csv": "csv", ".xlsx": "xlsx", SUFFIX: "project"}


def export_to_disk(arguments: argparse.Namespace) -> None:
    bring_up_to_date()
    project = project_to_export(arguments.project)
    taker = lead_who_takes(project, arguments.lead)
    name = arguments.format or _BY_SUFFIX.get((arguments.output or Path()).suffix.lower(), "archive")
    # A generator, so that no vote becomes final unless there is somewhere to write.
    write_bytes(arguments.output, _content(project, taker, name, arguments), binary=_is_binary(name))
    if name != "project":
        _say_what_is_left_out(project, arguments)
    if taker and taker.annotates:
        warn(f"Taken by {taker}, whose votes on these pairs are now final.")


def _is_binary(name: str) -> bool:
    return name == "project" or "charset" not in formats.FORMATS[name].content_type


def _content(
    project: Project, taker: Member | None, name: str, arguments: argparse.Namespace
) -> Iterator[bytes]:
    if name != "project":
        file = _export(project, taker, name, arguments)
    else:
        file = _project_file(project, taker, arguments)
    for warning in file.warnings:
        warn(warning)
    yield from file.content


def _export(project: Project, taker: Member | None, name: str, arguments: argparse.Namespace) -> Download:
    if arguments.yes and (arguments.automatic or formats.FORMATS[name].usual.get("automatic")) != "all":
        warn("The option --yes has an effect only on a project file, or with automatic links.")
    try:
        return formats.export(
            project=project, taker=taker, name=name, options=vars(arguments), confirmed=arguments.yes
        )
    except Refused as error:
        if error.code != "predictions_unopened":
            raise
        raise InputError(
            f"For {taker}: {error} Add --yes to confirm, or name another lead with --lead."
        ) from None


def _project_file(project: Project, taker: Member | None, arguments: argparse.Namespace) -> Download:
    # Here, as it loads the ranking code, which no other format needs.
    from workspace.transfer.leaving import take_project

    try:
        return take_project(project=project, taker=taker, options=vars(arguments), confirmed=arguments.yes)
    except Refused as error:
        remedy = "Add --yes, or name another lead with --lead."
        raise InputError(f"{taker} judges pairs. {error} {remedy}") from None


def lead_who_takes(project: Project, name: str | None) -> Member | None:
    if name is None:
        return project.members.filter(role=Role.LEAD).order_by("pk").first()
    user = User.objects.filter(username=name).first()
    if user and (user.is_superuser or project.members.filter(user=user, role=Role.LEAD).exists()):
        # Here, as it loads the API framework.
        from corpora.access import membership

        return membership(user, project.pk)
    raise InputError(f"{name!r} is neither a lead of this project nor an admin.")


def _say_what_is_left_out(project: Project, arguments: argparse.Namespace) -> None:
    marked = 0 if arguments.text in ("all", "none") else project.documents.filter(restricted=True).count()
    counts = {
        "Disputed pairs, not among the alignments": Pair.objects.filter(project=project).disputed().count(),
        "Pairs waiting for a vote, left out": count_waiting(project),
        "Documents not to be passed on, whose text is left out": marked,
    }
    for what, count in counts.items():
        if count:
            warn(f"{what}: {count:,}.")
