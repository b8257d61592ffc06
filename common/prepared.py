"""Querysets that are turned into SQL once. Building a small query costs several times as much as running it.

    @prepared
    def _slots(pair_ids: list[int], annotator: Annotator) -> QuerySet[Assignment]:
        return Assignment.objects.filter(pair__in=pair_ids, annotator=annotator.pk)

    _slots([3, 4], annotator).rows()

The function runs once, with a placeholder for each positional argument, or for each column of a model's
instance. So it can pass these on to filters, but not branch on them. None is no value, and a list holds
ids. Keyword arguments arrive as they are, and each choice gets SQL of its own.
"""

from collections.abc import Callable, Sequence
from functools import wraps
from types import SimpleNamespace
from typing import Any, Generic, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable
from django.db.models.sql import UpdateQuery

from common.statements import Placeholder, Statement

P = ParamSpec("P")
Row = TypeVar("Row")


def prepared(build: Callable[P, "QuerySet[Any, Row]"]) -> Callable[P, "Ready[Row]"]:
    statements: dict[tuple, Statement] = {}

    @wraps(build)
    def given(*arguments: P.args, **choices: P.kwargs) -> Ready[Row]:
        return Ready(build, statements, arguments, choices)

    return given


class Ready(Generic[Row]):
    """A prepared query with its arguments. Rows come in no order but the queryset's own."""

    def __init__(self, build: Callable, statements: dict, arguments: tuple, choices: dict[str, Any]) -> None:
        self._build, self._statements, self._arguments, self._choices = build, statements, arguments, choices

    def rows(self, limit: int | None = None) -> list[Row]:
        return self._run(_Select, limit)

    def first(self) -> Row | None:
        return next(iter(self._run(_Select, 1)), None)

    def exists(self) -> bool:
        return self.count(1) > 0

    def count(self, limit: int | None = None) -> int:
        return self._run(_Count, limit)[0][0]

    def update(self, **changes: Any) -> None:
        """An expression becomes a part of the SQL, so it must be the same in every call."""
        sets = tuple(
            (name, value if hasattr(value, "resolve_expression") else place)
            for place, (name, value) in enumerate(changes.items(), len(self._arguments))
        )
        self._statement(_Update, sets).run((*self._arguments, *changes.values()))

    def _run(self, kind: type, limit: int | None) -> list:
        if limit is None or limit == 1:
            return self._statement(kind, limit).run(self._arguments)
        return self._statement(kind, _GIVEN).run((*self._arguments, limit))

    def _statement(self, kind: type, detail: Any) -> Statement:
        key = (kind, detail, *self._choices.items())
        if (statement := self._statements.get(key)) is None:
            stand_ins = (_stand_in(place, argument) for place, argument in enumerate(self._arguments))
            queryset = self._build(*stand_ins, **self._choices)
            statement = self._statements[key] = kind(self._build.__name__, queryset, detail)
        return statement


# A limit that comes as the last argument.
_GIVEN = Placeholder(-1)


def _stand_in(place: int, argument: Any) -> Any:
    if not isinstance(argument, Model):
        return Placeholder(place)
    columns = ["pk", *(field.attname for field in argument._meta.concrete_fields)]
    return SimpleNamespace(**{column: Placeholder(place, column) for column in columns})


def _limited(sql: str, parameters: tuple, limit: Any) -> tuple[str, tuple]:
    return (sql, parameters) if limit is None else (f"{sql} LIMIT %s", (*parameters, limit))


class _Count(Statement):
    def __init__(self, name: str, queryset: QuerySet, limit: Any) -> None:
        sql, parameters = _limited(*queryset.order_by().values("pk").query.sql_with_params(), limit)
        super().__init__(name, f"SELECT COUNT(*) FROM ({sql}) counted", parameters)


class _Update(Statement):
    def __init__(self, name: str, queryset: QuerySet, sets: tuple[tuple[str, Any], ...]) -> None:
        query: Any = queryset.query.chain(UpdateQuery)
        query.add_update_values({field: Placeholder(to) if type(to) is int else to for field, to in sets})
        super().__init__(name, *query.sql_with_params())


class _Select(Statement):
    """Of instances, with their `select_related`, or of `values_list`."""

    def __init__(self, name: str, queryset: Any, limit: Any) -> None:
        compiler = self._compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        super().__init__(name, *_limited(sql, parameters, limit))
        columns = [column for column, _sql, _alias in compiler.select]
        self._converters, self._shape = compiler.get_converters(columns), queryset._iterable_class
        assert self._shape in (ModelIterable, ValuesListIterable, FlatValuesListIterable)
        if self._shape is ModelIterable:
            assert not queryset.query.annotation_select
            self._instance = _Instances(compiler.klass_info, columns)

    def run(self, arguments: Sequence[Any]) -> list:
        rows: Any = super().run(arguments)
        if rows and self._converters:
            rows = self._compiler.apply_converters(rows, self._converters)
        if self._shape is ModelIterable:
            return list(map(self._instance, rows))
        return [row[0] if self._shape is FlatValuesListIterable else tuple(row) for row in rows]


class _Instances:
    """Makes a row's instance as unpickling does. `Model.__init__` takes longer than most queries."""

    def __init__(self, selected: dict[str, Any], columns: list) -> None:
        self._model = selected["model"]
        places = {columns[place].target.attname: place for place in selected["select_fields"]}
        self._places, self._key = list(places.items()), places[self._model._meta.pk.attname]
        joined = selected.get("related_klass_infos", ())
        assert not any(each["reverse"] for each in joined)
        self._related = [(each["field"].name, _Instances(each, columns)) for each in joined]

    def __call__(self, row: tuple) -> Model | None:
        if row[self._key] is None:
            return None
        instance, state = self._model.__new__(self._model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        state.fields_cache = {name: related(row) for name, related in self._related}
        vars(instance).update({name: row[place] for name, place in self._places}, _state=state)
        return instance
