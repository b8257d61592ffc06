import pytest
from django import forms
from django.test.html import parse_html

from common.long_select import LongSelect


@pytest.mark.parametrize("value", [None, "", 7, '"><b>'])
def test_it_renders_what_django_s_select_does(value):
    choices = [("", "Any"), (7, "Seven & more"), ('"><b>', "<script>")]
    own, usual = (
        kind({"aria-label": '"Topic"'}, choices).render("topic", value, {"id": "it", "required": True})
        for kind in (LongSelect, forms.Select)
    )
    assert parse_html(own) == parse_html(usual)
