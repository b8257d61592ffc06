"""What the pages of every app share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.serializers import Serializer

from common.errors import InputError
from common.ids import is_id


def posted(request: HttpRequest) -> Any:
    """A form's data: None unless the form was sent, even where it was sent empty."""
    return request.POST if request.method == "POST" else None


def page_of(request: HttpRequest, items: Any, size: int = 100) -> Page:
    return Paginator(items, size).get_page(request.GET.get("page"))


def number_in(request: HttpRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    return int(value) if is_id(value) else None


def back_or(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form names in `next`, if that is one of ours."""
    page = request.POST.get("next", "")
    is_ours = page.startswith("/") and url_has_allowed_host_and_scheme(page, allowed_hosts=None)
    return redirect(page if is_ours else otherwise)


def text_in(request: HttpRequest, name: str) -> str:
    """What was typed into a search box. PostgreSQL would refuse a NUL."""
    return request.GET.get(name, "").replace("\0", "").strip()


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


def require_valid(form: BaseForm) -> dict[str, Any]:
    """For a form too small to be shown again with its errors."""
    if not form.is_valid():
        raise InputError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


def as_the_api_takes(kind: type[Serializer], data: Any) -> dict[str, Any]:
    """A page's fields, held to the rules of the API's request for the same write."""
    request = kind(data=data)
    if not request.is_valid():
        raise InputError(" ".join(str(error) for errors in request.errors.values() for error in errors))
    return dict(request.validated_data)
