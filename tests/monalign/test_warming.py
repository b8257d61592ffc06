from unittest.mock import Mock

from django.template import engines
from django.template.loaders import filesystem
from drf_spectacular.generators import SchemaGenerator

from monalign.api.docs import openapi
from monalign.warming import warm_up


def test_a_warm_server_neither_reads_a_pages_templates_nor_makes_the_schema(lead, monkeypatch):
    engines["django"].engine.template_loaders[0].reset()
    openapi.cache_clear()
    warm_up()
    for owner, name in ((filesystem.Loader, "get_contents"), (SchemaGenerator, "get_schema")):
        monkeypatch.setattr(owner, name, Mock(side_effect=AssertionError))
    assert "Storm" in lead.page("project")
    assert lead.client.get("/api/v1/schema/").json()["paths"]
