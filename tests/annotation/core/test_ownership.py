"""Only the core writes what follows from votes and verdicts."""

import ast

from tests.support.processes import CHECKOUT

STATE = {"free_slots", "begun", "completed_at", "outcome", "settled_by", "ballot", "results_seen_at"}
OWNED = {"Pair", "Assignment", "Sighting", "pairs", "assignments", "sightings"}
WRITES = {"update", "create", "bulk_create", "bulk_update", "get_or_create", "delete"}


def writes_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr in STATE:
            yield node.lineno
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in WRITES:
            chain = ast.unparse(node.func).partition("(")[0].split(".")
            if OWNED & set(chain[:-1]) or STATE & {each.arg for each in node.keywords}:
                yield node.lineno


def test_the_search_finds_each_way_of_writing():
    source = (
        "rows.update(free_slots=1)\npair.outcome = ''\nproject.pairs.filter(x=1).delete()\nPair.objects.all()"
    )
    assert sorted(writes_in(source)) == [1, 2, 3]


def test_no_feature_writes_a_pairs_state():
    paths = [
        path for app in ("annotation", "workspace", "summarizer") for path in (CHECKOUT / app).rglob("*.py")
    ]
    outside = [path for path in paths if not {"core", "migrations"} & set(path.relative_to(CHECKOUT).parts)]
    assert len(outside) > 100
    assert [(path.name, line) for path in outside for line in writes_in(path.read_text())] == []
