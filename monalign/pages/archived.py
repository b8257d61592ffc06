"""An archived project's pages offer nothing that would be refused."""

import re
from urllib.parse import urlsplit

from django import template
from django.http import HttpRequest
from django.urls import resolve
from django.utils.safestring import SafeString

register = template.Library()

# Users' text is escaped, so these find only the templates' own tags.
_POST_FORM = re.compile(r'<form\b([^>]*\bmethod="post"[^>]*)>.*?</form>', re.DOTALL)
_ACTION = re.compile(r'\saction="([^"]*)"')
_CONTROL = re.compile(r"<(?:button|input|select|textarea)\b")


@register.simple_block_tag
def read_only_if_archived(content: SafeString, request: HttpRequest) -> SafeString:
    """Disables each form whose view is not marked `while_archived`. Links take `unless-archived`."""
    member = getattr(request, "member", None)
    if not (member and member.project.archived_at):
        return content

    def locked(form: re.Match[str]) -> str:
        action = _ACTION.search(form[1])
        view = resolve((action and urlsplit(action[1]).path) or request.path).func
        return form[0] if getattr(view, "while_archived", False) else _CONTROL.sub(r"\g<0> disabled", form[0])

    return SafeString(_POST_FORM.sub(locked, content))
