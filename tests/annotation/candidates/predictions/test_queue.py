import io
import json

from annotation.candidates.automatic.links import predictions
from annotation.candidates.automatic.versions import current_version
from annotation.candidates.imports.importing import start_import
from annotation.models import CandidateChunk, OpenedPredictions, Pair
from corpora.models import Document
from jobs.running import run_ready_jobs
from monalign.backup.derived import compute_derived
from tests.support.own_models import model_of
from tests.support.people import Person, rows_of

LOGITS = "a,b,score\nx:1,y:1,-1\nx:2,y:2,6\nx:3,y:3,3\nx:4,y:4,0.1\nx:1,y:2,-4\nx:1,x:2,5\n"


def queue(lead, model, **choice):
    assert lead.call("api-queue-by-model", model, **choice).status_code == 202
    run_ready_jobs()
    return [f"{pair.a.name} {pair.b.name}" for pair in Pair.objects.order_by("rank")]


def to_score(person, **query):
    rows = rows_of(person.get("api-pairs-to-score", **query).getvalue())
    return [f"{row['a']} {row['b']}" for row in rows]


def test_its_best_pairs_replace_those_that_nobody_has_begun(documents, lead, ann):
    lead.rank("overlap")
    lead.select(count=10)
    model = model_of(lead, LOGITS)
    assert queue(lead, model) == ["x:2 y:2", "x:3 y:3"]
    assert queue(lead, model, at_least=0.1) == ["x:2 y:2", "x:3 y:3", "x:4 y:4"]
    assert queue(lead, model, count=1) == ["x:2 y:2"]
    ann.judge(["similar"])
    assert queue(lead, model, count=1) == ["x:2 y:2", "x:3 y:3"]
    assert queue(lead, model, count=1, keep_queue=True) == ["x:2 y:2", "x:3 y:3", "x:4 y:4"]
    assert "scores no pair that high" in lead.call("api-queue-by-model", model, at_least=7).text
    assert "The predictions of <bdi>encoder</bdi>" in lead.page("candidates")
    assert "by the predictions of the model “encoder”" in lead.archive()["DATASHEET.md"].decode()


def test_its_ranking_is_restored_and_audited_and_goes_with_its_predictions(documents, project, lead):
    model = model_of(lead, LOGITS)
    queue(lead, model, count=1)
    CandidateChunk.objects.all().delete()
    compute_derived()
    lead.select(threshold=0.45)
    assert sorted(Pair.objects.values_list("score", flat=True)) == [0.7, 1]
    lead.submit("audit", size=14)
    assert Pair.objects.count() > 10
    model_of(lead, LOGITS, replace=True)
    assert project.rankings.current() is None
    assert "no longer holds" in lead.page("candidates")


def test_imported_pairs_are_scored_without_a_ranking_and_put_in_its_order(documents, project, lead):
    assert lead.get("api-pairs-to-score").json()["error"]["code"] == "not_ranked"
    start_import(
        project=project, kind="pairs", file=("p.csv", io.BytesIO(b"a,b\nx:1,y:1\nx:3,y:3\ny:2,x:2\n"))
    )
    run_ready_jobs()
    assert to_score(lead) == ["x:1 y:1", "x:2 y:2", "x:3 y:3"]
    queue(lead, model_of(lead, LOGITS))
    assert list(Pair.objects.order_by("position").values_list("a__name", flat=True)) == ["x:2", "x:3", "x:1"]


def test_the_pairs_to_score_are_each_segments_best_that_are_not_judged(documents, project, lead, ann, ben):
    lead.upload({"copy.txt": "Elsewhere."}, topic="other", copies="keep")
    lead.rank("overlap")
    same_town = [f"x:{n} y:{n}" for n in (1, 2, 3, 4)]
    assert (len(to_score(lead, per_segment=4)), to_score(lead, per_segment=1)) == (16, same_town)
    assert to_score(lead, per_segment=4, count=4) == same_town
    model = model_of(lead, "a,b,score\nx:1,y:1,1\nx:2,y:1,0\n")
    assert to_score(lead, per_segment=1, new_to=model) == same_town[1:]
    lead.select(count=2)
    for person in (ann, ben):
        person.judge(["similar", "similar"])
    judged, left = to_score(lead, pairs="judged"), to_score(lead, per_segment=1)
    assert len(judged) == 2 and sorted(judged + left) == same_town == to_score(
        lead, per_segment=1, pairs="both"
    )
    Document.objects.filter(name="y").update(restricted=True)
    assert to_score(lead) == []
    row = json.loads(
        lead.get("pairs-to-score", type="jsonl", restricted="true", count="").getvalue().splitlines()[0]
    )
    assert list(row) == ["a", "b", "topic", "text_a", "text_b"]


def test_a_lead_who_judges_is_warned_once_the_candidates_are_the_models(documents, project, lead):
    judge = Person("judge", project, "lead")
    lead.rank("overlap")
    assert to_score(judge) and not OpenedPredictions.objects.exists()
    queue(lead, model_of(lead, LOGITS))
    assert judge.get("api-pairs-to-score").json()["error"]["code"] == "predictions_unopened"
    assert len(to_score(judge, confirm=True)) == 4 and OpenedPredictions.objects.exists()


def test_the_aligner_comes_to_follow_a_model_that_the_settled_pairs_bear_out(documents, project, lead):
    """The texts suggest the same town, but the model and the gold say the next one."""
    scores = {f"x:{a},y:{b}": int(b == a % 4 + 1) for a in (1, 2, 3, 4) for b in (1, 2, 3, 4)}
    model = model_of(lead, "\n".join(["a,b,label", *(f"{pair},{score}" for pair, score in scores.items())]))
    gold = "\n".join(["a,b,label", *(f"{pair},{scores[pair]}" for pair in list(scores)[:12])])
    start_import(project=project, kind="gold", file=("gold.csv", io.BytesIO(gold.encode())))
    unasked = tuple(
        project.segments.filter(name__in=("x:4", "y:1")).order_by("pk").values_list("pk", flat=True)
    )

    def chance():
        lead.submit("automatic")
        found = predictions(current_version(project), project.pairs.complete())
        return sum(p for _topic, rows in found for a, b, p in rows.tolist() if (a, b) == unasked)

    with_it = chance()
    assert current_version(project).run.model["other_models"] == ["encoder"]
    lead.submit("change-own-model", model, name="encoder")
    assert with_it > chance()
