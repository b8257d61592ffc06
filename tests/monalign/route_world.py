"""A project with one of everything, so that every route has something to show."""

import io
import uuid

import numpy as np
from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.contenttypes.models import ContentType
from django.utils import timezone

from accounts.first_admin import issue_setup_token
from accounts.resets import reset_path
from accounts.tokens import issue_token
from annotation.candidates.imports.importing import start_import
from annotation.candidates.predictions.arrays import packed
from annotation.candidates.predictions.importing import start_predictions
from annotation.candidates.ranking.arrays import CANDIDATE
from annotation.exports.formats import FORMATS
from annotation.review.schemes.starters import starters
from corpora.models import Project
from corpora.projects import invite
from jobs.running import run_ready_jobs
from tests.summarizer.asking import ask, latest
from tests.support.automatic import make_version
from tests.support.judged import annotator_of
from tests.support.people import Person
from tests.support.reviewing import answer, begin, decide, fetch, release
from workspace.models import Arrival


def arguments_in(project, lead, ann, ben):
    """The values for routes' arguments, by `argument` or by `route argument`. All of a list's are tried."""
    agreed, disputed = ann.judge(["similar", "similar"])
    ben.judge(["similar", "not"])
    lead.decide(disputed, "similar")
    issue_token(user=ann.user, name="script")
    invitation = invite(project=project, role="annotator")
    for model in (AccessAttempt, AccessFailureLog, AccessLog):
        model.objects.create(
            username="nobody", **({"failures_since_start": 1} if model is AccessAttempt else {})
        )
    ask(lead)
    summary = latest()
    quoted = summary.summary.sentences[0]
    ranking = project.rankings.current()
    spare = Person("spare").user
    table = ("pairs.csv", io.BytesIO(b"text_a,text_b\nOne.,Two.\n"))
    earlier_work = start_import(project=project, kind="pairs", file=table, preview=True)
    pair = project.pairs.get(pk=agreed)
    table = ("encoder.csv", io.BytesIO(f"a,b,score\n{pair.a.name},{pair.b.name},0.25\n".encode()))
    predictions = start_predictions(project=project, file=table, preview=True)
    # Without a job, which a browser test's server could take and not finish in time.
    model = project.own_models.create(name="encoder", kind="scores")
    packed(model, pair.topic_id, np.array([(*pair.ends, 0.25)], CANDIDATE)).save()
    run_ready_jobs()
    version = make_version(project, dict.fromkeys(project.pairs.open().values_list("a", "b")[:3], 0.9))
    return {
        **_of_the_review(project, lead, ann, ben),
        **{
            f"{name} upload_id": earlier_work.pk
            for name in (
                "import-preview",
                "as-predictions",
                "api-import",
                "api-confirm-import",
                "undo-import",
                "api-undo-import",
            )
        },
        **{
            f"{name} upload_id": predictions.pk
            for name in ("predictions-preview", "api-prediction-table", "api-confirm-predictions")
        },
        "model_id": model.pk,
        "project_id": project.pk,
        "document_id": project.documents.earliest("pk").pk,
        "other_id": project.documents.order_by("pk")[1].pk,
        "segment_id": project.segments.earliest("pk").pk,
        "upload_id": project.uploads.earliest("pk").pk,
        "annotator_id": project.annotators.get(user=ann.user).pk,
        "set_aside_id": annotator_of(ben).set_asides.create(decided_by=annotator_of(lead), reason="None.").pk,
        "member_id": ben.member.pk,
        "invitation_id": invitation.pk,
        "job_id": project.jobs.earliest("pk").pk,
        "pair_id": agreed,
        "verdict_id": ann.decide(agreed, "similar", "joint").json()["id"],
        "example_id": lead.call("api-examples", pair=agreed).json()["id"],
        "round_id": project.calibration_rounds.create(number=1, usual_votes=2, closed_at=timezone.now()).pk,
        "user_id": spare.pk,
        "token_id": ann.user.api_tokens.get().pk,
        "api-join token": invitation.token,
        "topic_id": project.topics.earliest("pk").pk,
        "ranking_id": ranking.pk,
        "selection_id": ranking.selections.earliest("pk").pk,
        "audit_id": project.audits.create(ranking=ranking, size=2, seed=1).pk,
        "screening_id": project.screenings.create(ranking=ranking, question="Any?").pk,
        "recall_check_id": project.recall_checks.create(ranking=ranking, size=2, seed=1).pk,
        "number": version.number,
        "check_id": project.precision_checks.create(version=version, size=2, seed=1).pk,
        "pilot_id": project.pilots.create().pk,
        "join token": invitation.token,
        "setup token": issue_setup_token(),
        "reset-password uidb64": reset_path(spare).split("/")[-3],
        "reset-password token": reset_path(spare).split("/")[-2],
        "download name": list(FORMATS),
        "api-export name": ["archive", "tsv"],
        "arrival_id": Arrival.objects.create(user=ann.user).pk,
        "admin:app_list app_label": ["accounts", "corpora", "annotation"],
        "admin:auth_user_password_change id": spare.pk,
        "admin:view_on_site content_type_id": ContentType.objects.get_for_model(Project).pk,
        "admin:view_on_site object_id": project.pk,
        "summary_id": summary.pk,
        "summary_job_id": summary.summary_job_id,
        "summary-source document_id": summary.document_ids[quoted.document_index],
        "summary-source start": quoted.start,
        "extension": "json",
        "url": "no-such-page",
    }


def _of_the_review(project, lead, ann, ben):
    begin(lead, starters()["reuse"]["questions"])
    for person, closeness in ((ann, "verbatim"), (ben, "rewritten")):
        for group in fetch(person)["groups"]:
            answer(person, group, changes=[], closeness=closeness, signals=[], certainty=3)
    verdict = decide(lead, group, closeness="verbatim").json()
    lead.call("api-undo-group-verdict", verdict["id"])
    made = release(lead)
    return {
        "scheme_number": 1,
        "group_verdict_id": verdict["id"],
        "release_id": made["id"],
        "file_id": made["files"][0]["id"],
    }


def bodies_in(arguments):
    """What to POST where an empty body would be turned away before the route asks who is calling."""
    pair = {"pair": arguments["pair_id"]}
    return {
        "api-put-off": pair,
        "api-votes": pair | {"uuid": uuid.uuid4(), "sequence": 0, "label": "not"},
    }
