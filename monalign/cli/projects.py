"""The project that `--project` names, by its id or else its name."""

import argparse

from django.db.models import QuerySet

from accounts.models import User
from common.errors import InputError
from common.ids import is_id
from corpora.models import Project
from corpora.projects import create_project
from corpora.readers.reports import listing
from corpora.text.languages import check_language


def project_to_export(name: str | None) -> Project:
    """A server's only project needs no naming."""
    if not Project.objects.exists():
        raise InputError("There is no project in this installation's data. Is --data-dir right?")
    project = _find(name)
    if project is None:
        raise InputError(f"There is no project {name!r}. {_choices(Project.objects.all())}")
    return project


def project_to_import_into(arguments: argparse.Namespace) -> Project | None:
    """None if it is still to be made."""
    name = arguments.project.strip()
    project = _find(name)
    if project:
        _require_settings(project, arguments)
    elif not arguments.create:
        others = _choices(Project.objects.all()) if Project.objects.exists() else ""
        remedy = "" if arguments.create is None else ": add --create to make it"
        raise InputError(f"There is no project {name!r}{remedy}. {others}".strip())
    return project


def make_project(arguments: argparse.Namespace) -> Project:
    name, longest = arguments.project.strip(), Project.name.field.max_length or 0
    if not 0 < len(name) <= longest:
        raise InputError(f"A project's name has 1 to {longest} characters.")
    return create_project(
        lead=lead_named(arguments.lead),
        name=name,
        language=arguments.language or "en",
        unit=arguments.unit or "paragraph",
        with_partial=arguments.partial,
    )


def lead_named(name: str | None) -> User | None:
    lead = User.objects.filter(username=name).first()
    if name and lead is None:
        raise InputError(f"There is no account named {name!r}.")
    return lead


def _find(name: str | None) -> Project | None:
    found = Project.objects.all()
    if name is not None:
        by_id = found.filter(pk=int(name)) if is_id(name) else None
        found = by_id or found.filter(name=name)
    if len(found) > 1:
        raise InputError(f"There is more than one such project. {_choices(found)}")
    if found.filter(deleting__isnull=False).exists():
        raise InputError("Documents of this project are being deleted. Try again once the server is done.")
    return found.first()


def _choices(projects: QuerySet[Project]) -> str:
    known = [f"{name} ({pk})" for pk, name in projects.order_by("pk").values_list("pk", "name")]
    return f"Give --project one of: {listing(known, 20)}."


def _require_settings(project: Project, arguments: argparse.Namespace) -> None:
    asked = {"language": arguments.language and check_language(arguments.language), "unit": arguments.unit}
    for setting, value in asked.items():
        if value and value != getattr(project, setting):
            raise InputError(f"The project's {setting} is {getattr(project, setting)}, not {value}.")
    if arguments.partial and not project.with_partial:
        raise InputError("The project was made without the label partial.")
