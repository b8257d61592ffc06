"""How routes become the OpenAPI schema. `common.api.describing` says what each takes and gives."""

import re
from typing import Annotated, Any, TypedDict

from django.urls import resolve
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

from common.api.shapes import shape

# A heading of the docs, and the words in an address, after the project's id, that come under it.
HEADINGS = {
    "Account": "me accounts",
    "Projects": "projects overview loss",
    "People": "members invitations join",
    "Uploads and imports": "uploads imports",
    "Documents": "topics documents segments flags",
    "Candidates": "candidates rankings selections",
    "Your own model": "predictions own-models",
    "Screening": "screen screenings",
    "Judging": "queue votes history neighbours",
    "Guidelines and calibration": "guidelines labels calibration",
    "Results": "results verdicts agreement pairs",
    "Steering": "status trends annotators votes-needed catch-up document-ties contradictions quick-votes",
    "Side by side": "side-by-side proposed-pairs",
    "Recall": "yield recall recall-checks audits pilots",
    "Automatic alignment": "goal automatic",
    "Precision": "precision-checks",
    "Groups": "groups",
    "Review": "review",
    "Exports": "exports restricted-documents",
    "Releases": "releases",
    "Moving a project": "project-file arrivals earlier-annotators",
    "Summaries": "summaries summary-jobs",
    "Jobs": "jobs processes",
}
_ERRORS = {
    "400": "The request is wrong, and sending it again can't succeed.",
    "401": "No token or sign-in, or one that no longer works.",
    "403": "Your role does not allow it.",
    "404": "There is no such thing, or you are no member of its project.",
    "406": "The `Accept` header rules out JSON.",
    "409": "A rule forbids it as things stand. `code` names the rule.",
    "5XX": "A fault (500), no database (503) or a full disk (507).",
}
_BODY_ERRORS = {"413": "The request is too large.", "415": "The body is neither JSON nor a form."}


class ErrorDetail(TypedDict):
    code: Annotated[str, "For programs."]
    message: Annotated[str, "For people."]
    fields: Annotated[dict[str, list[str]], "What is wrong with each field or filter."]


class Error(TypedDict):
    error: ErrorDetail


class Schema(AutoSchema):
    def get_operation_id(self) -> str:
        route = resolve(re.sub(r"{\w+}", "1", self.path)).url_name or ""
        return self.method.lower() + route.removeprefix("api").replace("-", "_")

    def get_auth(self) -> list[Any]:
        """The pages' own sign-in works too, but it is nothing that a script should use."""
        return [{"token": []}]

    def get_tags(self) -> list[str]:
        word = re.sub(r"^/api/v1/(projects/{project_id}/(?=.))?", "", self.path).partition("/")[0]
        return [heading for heading, words in HEADINGS.items() if word in words.split()]

    def get_summary(self) -> str:
        return self._sentences()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        roles = {"leads_only": "For leads.", "admins_only": "For admins."}
        return " ".join(
            [*self._sentences()[1:], *(roles[key] for key in roles if getattr(self.view, key, 0))]
        )

    def _sentences(self) -> list[str]:
        return re.split(r"(?<=\.)\s+", super().get_description(), maxsplit=1)

    def get_serializer_name(self, serializer: serializers.Serializer, direction: Any) -> str:
        # The generator adds "Request" to the names of requests itself.
        return re.sub("(Request|Reply|Serializer)$", "", type(serializer).__name__)

    def map_parsers(self) -> list[Any]:
        """Forms are taken too, but they lose types, so only files are described as one."""
        body: Any = self.get_request_serializer()
        fields = body().fields.values() if body else []
        has_file = any(isinstance(getattr(each, "child", each), serializers.FileField) for each in fields)
        return ["multipart/form-data" if has_file else "application/json"]

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        if direction == "response" and isinstance(serializer, serializers.ModelSerializer):
            # A field with a default is optional in a request, but a reply has it all the same.
            schema["required"] = sorted(schema["properties"])
        return schema

    def _get_request_body(self, direction: Any = "request") -> Any:
        body = super()._get_request_body(direction)
        if body:
            for content in body["content"].values():
                self.registry[content["schema"]["$ref"].rpartition("/")[2], "schemas"].schema[
                    "additionalProperties"
                ] = False
        return body

    def _get_response_for_code(self, serializer: Any, *args: Any, **options: Any) -> Any:
        # The generator takes a serializer for a reply, but no bare field, which an object with any keys is.
        if isinstance(getattr(serializer, "response", None), serializers.DictField):
            schema = self._map_serializer_field(serializer.response, "response")
            serializer = OpenApiResponse(schema, serializer.description)
        return super()._get_response_for_code(serializer, *args, **options)

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        content = {"application/json": {"schema": self.resolve_serializer(shape(Error), direction).ref}}
        errors = _ERRORS | (_BODY_ERRORS if self.method in ("POST", "PUT", "PATCH") else {})
        described = {status: {"description": errors[status], "content": content} for status in sorted(errors)}
        return super()._get_response_bodies(direction) | described


def finish(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    token = {"type": "http", "scheme": "bearer", "description": "Make one on the page of your account."}
    result["components"]["securitySchemes"] = {"token": token}
    return result | {"tags": [{"name": heading} for heading in HEADINGS]}
