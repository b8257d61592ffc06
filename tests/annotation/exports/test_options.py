"""An option takes effect or gives a warning."""

import pytest

from annotation.exports.formats import FORMATS
from annotation.exports.options import CHOICES
from monalign.cli import _parse
from monalign.cli.exporting import export_to_disk
from tests.support.judged import annotator_of
from tests.support.replay import replayed
from tests.support.rewrites import STORM_LINKS, Two, upload_rewrites


@pytest.fixture
@replayed
def two(project, lead):
    upload_rewrites(lead)
    return Two()


@pytest.mark.system
def test_each_option_changes_the_file_or_is_named_in_a_warning(two, lead, ann, ben, cat):
    lead.call("api-labels", tags=[{"name": "Split", "key": "v"}])
    for person, ends, label in ((cat, (1, 0), "not"), (ann, (0, 0), "similar")):
        two.propose(lead, *ends)
        person.vote(person.batch()[-1], label, tags=["split"] * (label == "similar"))
    lead.call("api-set-aside", annotator_of(cat).pk, votes=1, reason="Careless.")
    for person in (ann, ben):
        two.submit(person), Two("library").submit(person, {(0, 0): "similar"})
    for name in FORMATS.keys() - {"review"}:
        format_ = FORMATS[name]
        usual = lead.download(name)
        others = {option: values[-1] for option, values in CHOICES.items()}
        others["pairs"] = "aligned" if format_.usual_pairs == "judged" else "judged"
        if name == "seq2seq":
            # This project has no copies.
            del others["copies"]
            others["splits"] = "none"
        if name in ("training", "seq2seq"):
            # With no text there is nothing to train on.
            del others["text"]
        for option, value in others.items():
            response = lead.get("api-export", name, **{option: value})
            assert response.status_code == 200, (name, option)
            is_named = f"{option}={value} has no effect" in response.get("Monalign-Warning", "")
            assert is_named == (response.getvalue() == usual), (name, option)


def test_the_page_and_the_command_warn_too(two, lead, tmp_path, capsys):
    lead.download("groups", splits="topic")
    assert "splits=topic has no effect on this groups export" in lead.page("export")
    for name, option in (("groups", "--splits=topic"), ("project", "--text=none"), ("tsv", "--yes")):
        export_to_disk(_parse(["export", "--format", name, option, "-o", str(tmp_path / name)]))
        assert option[2:] in capsys.readouterr().err
        assert (tmp_path / name).stat().st_size


def test_tags_on_a_link_made_side_by_side_give_a_warning(two, ann):
    assert "Monalign-Warning" not in two.choose(ann, STORM_LINKS)
    partner = {"segment": two.first[1], "tags": ["split"]}
    response = two.call(ann, "choices", choices=[{"segment": two.second[3], "partners": [partner]}])
    assert response["Monalign-Warning"] == 'These fields have no effect here: "tags".'
    assert (1, 3) in two.links(ann)
