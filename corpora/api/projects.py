"""Projects and their settings."""

from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import AccountAPIView
from accounts.models import User
from common.api.describing import described
from common.api.fields import Number, cleaned
from common.errors import Refused
from corpora.access import ProjectAPIView, projects_of, require_lead
from corpora.archiving import require_not_archived, set_archived
from corpora.forms import MAX_GUIDELINES_CHARACTERS, NewProjectForm, ProjectSettingsForm
from corpora.goals import MOST_HOURS
from corpora.models import Goal, Member, Project, Role, Scope, Unit
from corpora.models.projects import HIGHEST_MIN_WORDS
from corpora.projects import create_project
from corpora.text.languages import language_names


class _Settings(serializers.Serializer):
    name = serializers.CharField(max_length=120)
    language = serializers.ChoiceField(list(language_names()), default="en", help_text="An ISO 639-1 code.")
    unit = serializers.ChoiceField(Unit.values, default=Unit.PARAGRAPH.value)
    with_partial = serializers.BooleanField(default=False, help_text="Adds the label `partial`.")
    min_words = serializers.IntegerField(
        min_value=0,
        max_value=HIGHEST_MIN_WORDS,
        default=0,
        help_text="Segments with fewer content words aren't paired.",
    )


class ProjectChange(_Settings):
    archived = serializers.BooleanField(required=False, help_text="An archived project is read-only.")


class NewProjectRequest(_Settings):
    guidelines = serializers.CharField(max_length=MAX_GUIDELINES_CHARACTERS, allow_blank=True, default="")
    annotates = serializers.BooleanField(default=True, help_text="Whether you will judge pairs too.")
    goal = serializers.ChoiceField(
        Goal.values,
        required=False,
        help_text="It is only kept: send it to `goal/` to act on it.",
    )
    hours = Number(min_value=0, max_value=MOST_HOURS, required=False, help_text="The team's, for the goal.")


class ProjectQuery(serializers.Serializer):
    name = serializers.CharField(required=False, help_text="The whole name.")
    language = serializers.CharField(required=False)
    archived = serializers.BooleanField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "archived" in attrs:
            attrs["archived_at__isnull"] = not attrs.pop("archived")
        return attrs


class OwnMembership(serializers.Serializer):
    role = serializers.ChoiceField(Role.values)
    annotates = serializers.BooleanField()


class ListedProject(serializers.ModelSerializer):
    scope = serializers.ChoiceField(Scope.values, help_text="Which segments are paired.")
    sides = serializers.ListField(child=serializers.CharField())
    membership = OwnMembership(allow_null=True, help_text="Yours. Null for an admin who has not joined.")

    class Meta:
        model = Project
        fields = [
            *("id", "name", "language", "unit", "with_partial", "min_words", "scope", "sides"),
            *("membership", "created_at", "archived_at"),
        ]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        instance.membership = next(iter(instance.own_members), None)
        return super().to_representation(instance)


class ProjectReply(ListedProject):
    label_names = serializers.DictField(child=serializers.CharField(), help_text="As people see the labels.")
    language_notice = serializers.CharField(allow_null=True, help_text="What the language has to do without.")

    class Meta(ListedProject.Meta):
        fields = [
            *ListedProject.Meta.fields,
            *("label_names", "language_notice", "guidelines", "guidelines_version", "topics_in_turn"),
        ]


def shown_project(user: User, project_id: int) -> dict[str, Any]:
    return ProjectReply(_with_membership(user).get(pk=project_id)).data


def _with_membership(user: User) -> QuerySet[Project]:
    own = Prefetch("members", Member.objects.filter(user=user), to_attr="own_members")
    return projects_of(user).prefetch_related(own)


class ProjectsView(AccountAPIView):
    @described(page_of=ListedProject, query=ProjectQuery)
    def get(self, request: Request) -> Response:
        """Your projects, newest first. An admin gets all."""
        projects = _with_membership(self.user).filter(**self.query(ProjectQuery)).defer("guidelines")
        return self.page(projects.order_by("-pk"), ListedProject)

    @described(ProjectReply, body=NewProjectRequest, status=201)
    def post(self, request: Request) -> Response:
        """Make a project, with you as its lead. Without guidelines, it gets the starting ones."""
        project = create_project(lead=self.user, **cleaned(NewProjectForm(self.body(NewProjectRequest))))
        return Response(shown_project(self.user, project.pk), status=201)


class ProjectSettingsView(ProjectAPIView):
    while_archived = True

    @described(ProjectReply)
    def get(self, request: Request, project_id: int) -> Response:
        """A project's settings and guidelines."""
        return Response(shown_project(self.user, project_id))

    @described(ProjectReply, body=ProjectChange)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change a project's settings, or archive or restore it. For leads.

        Documents fix the language and the unit, and pairs fix the labels.
        """
        require_lead(self.member)
        changes, project = self.body(ProjectChange), self.member.project
        archived = changes.pop("archived", None)
        with transaction.atomic():
            if archived is False:
                set_archived(project=project, archived=False)
            if changes:
                _change_settings(project, changes)
            if archived:
                set_archived(project=project, archived=True)
        return Response(shown_project(self.user, project_id))


def _change_settings(project: Project, changes: dict[str, Any]) -> None:
    require_not_archived(project)
    present = {name: getattr(project, name) for name in ProjectSettingsForm.base_fields}
    form = ProjectSettingsForm(present | changes, instance=project)
    for name, field in form.fields.items():
        if field.disabled and changes.get(name, present[name]) != present[name]:
            raise Refused(f"{name}: {field.help_text}", "fixed")
    cleaned(form)
    form.save()
