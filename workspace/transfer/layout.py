"""The project file's tables and their order, from the models. See docs/reference/project-file.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db.models import Field, Model, QuerySet

from corpora.models import Project
from workspace.transfer.rules import CARRIED, Rule

FORMAT = "monalign-project"
FORMAT_VERSION = 1
SUFFIX = ".monalign"
MANIFEST = "monalign-project.json"
PROJECT = Project._meta.label


@dataclass(frozen=True)
class Table:
    model: Any
    rule: Rule

    @property
    def label(self) -> str:
        return self.model._meta.label

    @property
    def file_name(self) -> str:
        return f"{self.label}.jsonl"

    @property
    def fields(self) -> list[Field]:
        """A key to something that stays behind, such as an account or a job, stays behind too."""
        return [
            field
            for field in self.model._meta.concrete_fields
            if not field.primary_key
            and field.name not in self.rule.without
            and (not field.is_relation or target_of(field) in CARRIED)
        ]

    def rows_of(self, project: Project) -> QuerySet:
        path = "__".join([*(path_to_project(self.model) or ()), "pk"])
        return self.model._base_manager.filter(self.rule.only, **{path: project.pk}).order_by(
            *self.rule.order
        )


def target_of(field: Any) -> str:
    return field.related_model._meta.label


def path_to_project(model: type[Model], *, through_optional: bool = False) -> tuple[str, ...] | None:
    """The shortest chain of foreign keys."""
    chains: list[tuple[Any, tuple[str, ...]]] = [(model, ())]
    for reached, path in chains:
        if reached is Project:
            return path
        for key in _keys(reached):
            if (through_optional or not key.null) and all(
                key.related_model is not seen for seen, _ in chains
            ):
                chains.append((key.related_model, (*path, key.name)))
    return None


@cache
def tables() -> dict[str, Table]:
    """Each comes after those that it refers to, but for an optional key that closes a circle."""
    found = {label: Table(apps.get_model(label), rule) for label, rule in CARRIED.items()}
    for table in list(found.values()):
        for field in table.model._meta.many_to_many:
            if target_of(field) in CARRIED:
                links = Table(field.remote_field.through, Rule())
                found.setdefault(links.label, links)
    needs = {label: list(_needs(table)) for label, table in found.items()}
    return {label: found[label] for label in TopologicalSorter(needs).static_order()}


def _keys(model: Any) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field.is_relation]


def _needs(table: Table) -> Iterator[str]:
    yield from (ids.model for ids in table.rule.ids.values())
    for field in table.fields:
        if field.is_relation and not (field.null and _leads_to(field.related_model, table.model)):
            yield target_of(field)


def _leads_to(start: Any, goal: Any) -> bool:
    reached = [start]
    for model in reached:
        reached += {key.related_model for key in _keys(model)} - set(reached)
    return goal in reached
