"""What a route takes and gives, for the OpenAPI schema."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, wraps
from typing import Any, TypeVar, cast, get_args, get_origin

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from common.api.fields import PageQuery
from common.api.shapes import shape
from common.downloads import WARNING_HEADER

Handler = TypeVar("Handler", bound=Callable[..., Any])
Kind = type[serializers.Serializer]


def described(
    reply: type | None = None,
    *,
    page_of: type | None = None,
    files: Iterable[str] = (),
    status: int | tuple[int, ...] | None = None,
    body: Kind | None = None,
    query: Kind | None = None,
    choices: Mapping[str, Iterable[str]] | None = None,
) -> Callable[[Handler], Handler]:
    """The answer is a `reply`, a page of a list, a file of one of these media types, or else nothing.

    A reply is only described, never passed through its serializer. `choices` lists the values of the
    address's arguments. A field or filter that is not described is refused, so that none is misspelt unseen.
    """
    queries = [kind for kind in (query, PageQuery if page_of else None) if kind]
    content = _page_shape(page_of) if page_of else reply and _reply_shape(reply)
    statuses = status if isinstance(status, tuple) else (status or (200 if content else 204),)
    answers: dict[Any, Any] = {(200, kind.partition(";")[0]): _file(kind) for kind in files}
    answers = answers or {code: OpenApiResponse(content, _STATUSES[code]) for code in statuses}
    arguments = [
        OpenApiParameter(name, str, "path", enum=list(values)) for name, values in (choices or {}).items()
    ]
    describe = extend_schema(request=body, parameters=[*arguments, *queries], responses=answers)

    def decorate(handler: Handler) -> Handler:
        @wraps(handler)
        def checked(view: Any, request: Request, **arguments: Any) -> Any:
            _refuse_unknown(request.query_params, _names(*queries))
            if isinstance(request.data, Mapping):
                _refuse_unknown(request.data, _names(body) if body else ())
            response = handler(view, request, **arguments)
            if body and _has_parts(body) and (ignored := sorted(set(_ignored(body(), request.data)))):
                names = ", ".join(json.dumps(name[:100]) for name in ignored[:10])
                response[WARNING_HEADER] = f"These fields have no effect here: {names}."
            return response

        return cast(Handler, describe(checked))

    return decorate


_STATUSES = {200: "Done.", 201: "Made.", 202: "Started, as a job.", 204: "Done, with nothing to say."}


def _reply_shape(reply: Any) -> Any:
    if get_origin(reply) is dict:
        return serializers.DictField(child=shape(get_args(reply)[1])())
    return shape(reply)


def _file(media_type: str) -> OpenApiResponse:
    return OpenApiResponse(
        OpenApiTypes.ANY if media_type == "application/json" else OpenApiTypes.BINARY, "A file."
    )


@cache
def _names(*kinds: Kind) -> tuple[str, ...]:
    return tuple(name for kind in kinds for name in kind().get_fields())


def _refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            advice = (
                _("Unknown field: use %s.") % ", ".join(known)
                if known
                else _("Unknown field: none is taken here.")
            )
            raise serializers.ValidationError({name[:100]: advice})


@cache
def _has_parts(kind: Kind) -> bool:
    parts = (getattr(field, "child", field) for field in kind().get_fields().values())
    return any(isinstance(part, serializers.Serializer) for part in parts)


def _ignored(field: Any, given: Any) -> Iterator[str]:
    """The unknown fields of the objects within a body, which their serializers pass over."""
    if isinstance(field, serializers.Serializer) and isinstance(given, Mapping):
        for name, value in given.items():
            yield from _ignored(field.fields[name], value) if name in field.fields else [name]
    elif isinstance(given, list):
        for item in given:
            yield from _ignored(getattr(field, "child", None), item)


@cache
def _page_shape(item: type) -> Kind:
    fields = {
        "count": serializers.IntegerField(help_text="On all pages together."),
        "next": serializers.URLField(allow_null=True),
        "previous": serializers.URLField(allow_null=True),
        "results": shape(item)(many=True),
    }
    name = item.__name__.removesuffix("Serializer").removesuffix("Reply")
    return type(f"{name}Page", (serializers.Serializer,), fields)
