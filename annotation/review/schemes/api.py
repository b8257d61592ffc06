import datetime
from dataclasses import asdict
from typing import TypedDict

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Scheme
from annotation.review.schemes.questions import Question
from annotation.review.schemes.starters import Starter, starters
from annotation.review.schemes.versions import save_scheme, scheme_file
from common.api.describing import described
from common.downloads import attachment
from corpora.access import FileAPIView, LeadAPIView, ProjectAPIView, require_lead


class SchemeRequest(serializers.Serializer):
    questions = serializers.JSONField(
        help_text="A list, as in the replies or a scheme's file. A question needs only a `name`, a `kind` "
        "and its `options`, which may be plain names."
    )
    summary = serializers.CharField(
        max_length=200, allow_blank=True, default="", help_text="What has changed."
    )
    seen = serializers.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        required=False,
        help_text="The version that you began from, or 0. If there is a later one, yours is refused.",
    )


class SchemeReply(TypedDict):
    number: int
    summary: str
    author: str
    created_at: datetime.datetime
    questions: list[Question]


def _shown(scheme: Scheme) -> dict:
    return {name: getattr(scheme, name) for name in SchemeReply.__annotations__}


class SchemesView(ProjectAPIView):
    @described(page_of=SchemeReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The versions of the review's questions, the latest first."""
        return self.page(
            self.member.project.schemes.order_by("-number"), lambda page: list(map(_shown, page))
        )

    @described(SchemeReply, body=SchemeRequest, status=201)
    def post(self, request: Request, project_id: int) -> Response:
        """Save a new version. Answers that were given stay as they are."""
        require_lead(self.member)
        return Response(_shown(save_scheme(member=self.member, **self.body(SchemeRequest))), status=201)


class SchemeFileView(FileAPIView):
    @described(files=["application/json"])
    def get(self, request: Request, project_id: int, scheme_number: int) -> HttpResponseBase:
        """One version as a file, which the scheme's page loads in any project."""
        project = self.member.project
        return attachment(scheme_file(project, get_object_or_404(project.schemes, number=scheme_number)))


class StartersView(LeadAPIView):
    @described(page_of=Starter)
    def get(self, request: Request, project_id: int) -> Response:
        """Schemes to begin with."""
        return self.page(
            list(starters().values()),
            lambda page: [each | {"questions": list(map(asdict, each["questions"]))} for each in page],
        )
