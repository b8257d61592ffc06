"""Nothing that a program written against the first release may name is gone."""

import json

import pytest

from monalign.api.docs import openapi
from tests.released.interface import interface
from tests.released.kept import KEPT, files_in
from tests.support.routes import table

_NAMES = json.loads((KEPT / "interface.json").read_text())
_PROSE = {"description", "summary", "title", "example", "examples", "tags", "info"}
# The generator's hash of a list of choices, which changes when the list gains one.
_PROSE |= {"x-spec-enum-id"}
# Those whose keys are names, which may happen to be `title` or `summary`.
_MAPS = {"properties", "schemas"}
_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern")


def _facts(node, path=()):
    """Each value with the way to it. A list counts as a set."""
    if isinstance(node, dict):
        yield path
        for key, value in node.items():
            if key not in _PROSE or (path and path[-1] in _MAPS):
                yield from _facts(value, (*path, key))
    elif isinstance(node, list):
        for item in node:
            named = (f"{item['in']} {item['name']}",) if path[-1] == "parameters" else ()
            yield from _facts(item, path + named)
    else:
        yield (*path, node)


def _is_input(fact):
    if fact[:2] == ("components", "schemas"):
        return len(fact) > 2 and fact[2].endswith("Request")
    return "parameters" in fact or "requestBody" in fact


def _is_demand(fact):
    return (
        _is_input(fact) and len(fact) > 2 and fact[-2] in ("required", *_LIMITS) and fact[-3] != "properties"
    )


@pytest.fixture(scope="module")
def schemas():
    released = json.loads(files_in("schema.zip")["schema.json"])
    return set(_facts(released)), set(_facts(json.loads(json.dumps(openapi()))))


def test_the_schema_loses_nothing(schemas):
    released, today = schemas
    assert sum("operationId" in fact for fact in released) == 155
    assert {fact for fact in released - today if not _is_demand(fact)} == set()


def test_no_released_call_demands_more(schemas):
    released, today = schemas

    def was_there(fact):
        # A new parameter is a demand on its operation, if it is required.
        return (
            fact[:3] in released
            if fact[-2:] == ("required", True) and "parameters" in fact
            else fact[:-2] in released
        )

    assert {fact for fact in today - released if _is_demand(fact) and was_there(fact)} == set()


def test_each_route_is_open_to_whom_it_was():
    """test_routes.py holds the application to today's table."""
    lines = (KEPT / "routes.txt").read_text().splitlines()
    released = [line.split() for line in lines if line and not line.startswith("#")]
    assert [line for line in released if line not in table()] == []


def test_addresses_flags_settings_and_job_kinds_are_all_there():
    today = interface()
    assert [(kind, name) for kind, names in _NAMES.items() for name in names if name not in today[kind]] == []
