"""The content security policy, which is the same for every response."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def content_policy(get_response: Handler) -> Handler:
    def with_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's pages for debugging have their styles and scripts inline.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            response["Content-Security-Policy"] = _POLICY
        return response

    return with_policy
