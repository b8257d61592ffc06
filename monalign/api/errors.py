"""The API's one shape of error: `{"error": {"code", "message", "fields"}}`."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from common.errors import InputError, Refused
from common.ids import LARGEST_ID


class _Conflict(exceptions.APIException):
    status_code = 409


class OneShapeMiddleware:
    """Gives the API's shape to the errors that arise outside its views."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if not request.path_info.startswith("/api/"):
            return response
        is_json = response.get("Content-Type", "").startswith("application/json")
        # Sent on to the address with its slash, most clients would turn a POST into a GET and report success.
        lacks_slash = response.status_code == 301 and request.method != "GET"
        if lacks_slash or (response.status_code >= 400 and not is_json):
            response = _in_shape(response)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    def process_view(self, request: HttpRequest, view: Any, args: Any, arguments: dict[str, Any]) -> None:
        """No row has such an id, and SQLite can't even be asked."""
        if any(isinstance(value, int) and value > LARGEST_ID for value in arguments.values()):
            raise Http404


def _in_shape(response: HttpResponse) -> JsonResponse:
    code, message = {
        301: ("not_found", _("This address ends with a slash.")),
        404: ("not_found", _("There is nothing at this address. /api/v1/docs/ lists the routes.")),
        405: ("method_not_allowed", _("This address does not take that method.")),
        500: ("server_error", _("Something went wrong on the server. Its log has the cause.")),
    }.get(response.status_code, ("invalid", _("The server can't take this request. Its log has the cause.")))
    return JsonResponse(
        {"error": {"code": code, "message": message, "fields": {}}},
        status=404 if response.status_code == 301 else response.status_code,
        headers={"Allow": response["Allow"]} if "Allow" in response else {},
    )


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    api_error = _as_api_error(error)
    if api_error is None:
        return None
    response = exception_handler(api_error, context)
    assert response is not None
    response.data = {"error": _describe(api_error)}
    return response


def _as_api_error(error: Exception) -> exceptions.APIException | None:
    match error:
        case Refused():
            return _Conflict(str(error), error.code)
        case InputError():
            return exceptions.ParseError(str(error), "invalid")
        case Http404():
            return exceptions.NotFound()
        case PermissionDenied():
            return exceptions.PermissionDenied(str(error) or None)
        case exceptions.APIException():
            return error
    return None


def _describe(error: exceptions.APIException) -> dict[str, Any]:
    if isinstance(error.detail, exceptions.ErrorDetail):
        return {"code": error.detail.code, "message": error.detail, "fields": {}}
    details = error.detail if isinstance(error.detail, dict) else {"non_field_errors": error.detail}
    fields = {name: _messages(detail) for name, detail in details.items()}
    message = " ".join(f"{name}: {' '.join(messages)}" for name, messages in fields.items())
    return {"code": "invalid", "message": message, "fields": fields}


def _messages(detail: Any) -> list[str]:
    if isinstance(detail, str):
        return [detail]
    parts = detail.values() if isinstance(detail, dict) else detail
    return [message for part in parts for message in _messages(part)]
