"""What the API's views share: reading a request, and the one shape of a list."""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.response import Response
from rest_framework.serializers import Serializer, ValidationError
from rest_framework.views import APIView

from common.api.fields import PageQuery


class BaseAPIView(APIView):
    def body(self, kind: type[Serializer]) -> dict[str, Any]:
        """The request's body. A PATCH need hold only what changes."""
        return _validated(kind, self.request.data, partial=self.request.method == "PATCH")

    def query(self, kind: type[Serializer]) -> dict[str, Any]:
        # As a plain dictionary, or a filter that is left out would count as a box that is not ticked.
        return _validated(kind, self.request.query_params.dict())

    def page(self, rows: Any, show: type[Serializer] | Callable[[list[Any]], Any]) -> Response:
        """`rows` need an order with no ties. `show` is their serializer, or a function of a page of them."""
        assert getattr(rows, "ordered", True), "Pages of rows in no order would overlap."
        paging = LimitOffsetPagination()
        paging.default_limit = self.query(PageQuery)["limit"]
        page: list[Any] = paging.paginate_queryset(rows, self.request) or []
        results = show(page, many=True).data if isinstance(show, type) else show(page)
        return paging.get_paginated_response(results)


def _validated(kind: type[Serializer], data: Any, *, partial: bool = False) -> dict[str, Any]:
    if data is None:
        raise ValidationError(_("No data provided"))
    return dict(_validator(kind, partial=partial).run_validation(data))


@cache
def _validator(kind: type[Serializer], *, partial: bool) -> Serializer:
    """It keeps nothing of a request, and making its fields takes several times as long as checking them."""
    return kind(partial=partial)
