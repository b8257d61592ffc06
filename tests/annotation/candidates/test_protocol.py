"""Where the SVSM paper's protocol does not fit."""

import pytest
from django.utils.html import escape

from tests.support.corpus import upload_segments

LONG = "Storm waves flooded harbour streets, wrecked fishing boats, closed schools, damaged bridges."
ELEVEN, TEN = LONG.replace(", damaged bridges", " overnight"), LONG.replace(", damaged bridges", "")


@pytest.mark.parametrize(
    ("unit", "sides", "short", "expected"),
    [
        ("paragraph", ("", ""), 1, []),
        ("paragraph", ("", ""), 2, ["leaves out 10% of your segments (2 of 20)"]),
        ("sentence", ("old", "new"), 0, ["this project aligns sentences", "Your documents have sides"]),
    ],
)
def test_the_page_and_the_api_warn_from_the_projects_own_facts(project, lead, unit, sides, short, expected):
    project.unit = unit
    project.save()
    texts = [TEN] * short + [ELEVEN] * (10 - short)
    upload_segments(lead, {("storm", sides[0], "a"): texts, ("storm", sides[1], "b"): [LONG] * 10})
    page, before = lead.page("candidates"), lead.get("api-candidates").json()["protocol_warnings"]
    assert all(words in said and escape(said) in page for words, said in zip(expected, before, strict=True))
    assert ("does not fit" in page) == bool(expected)
    assert f'class="button" href="{lead.url("screening")}"' in page
