"""The job "Align the rest": learn from the complete pairs, predict topic by topic, then publish a version."""

import json
from pathlib import PurePath

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from aligner.cores import single_threaded_algebra
from aligner.identical import are_identical
from aligner.linking import DEFAULT_THRESHOLD, Model, align_topic, learn
from aligner.pool import Pool, build_pool
from aligner.pools import Labels
from aligner.topics import Topic
from annotation.candidates.automatic.links import learnt_from, packed
from annotation.candidates.automatic.materials import Materials, numbering_of
from annotation.candidates.automatic.versions import add_version, current_version
from annotation.candidates.predictions.feeding import aligner_inputs
from annotation.candidates.ranking.identical import accept_pairs, identical_pairs
from annotation.candidates.ranking.topics import embedder_for
from annotation.labels import NOT, POSITIVE
from annotation.models import Annotator, AutomaticRun, Pair, TopicPredictions
from common.errors import InputError, Refused
from common.transactions import snapshot
from corpora.models import Document, Member
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim

SEGMENTS_IN_A_PART = 4000
_TOPICS_IN_A_WRITE = 20
_LEARNT = 0.3


@transaction.atomic
def start_aligning(*, member: Member) -> AutomaticRun:
    """The verdicts on identical passages are this member's."""
    project = member.project
    lock_project(project.pk)
    if not Document.objects.of(project).exists():
        raise Refused(_("There are no documents to align yet. Add some first."), "no_documents")
    if project.jobs.active().filter(kind="align").exists():
        raise Refused(_("The rest is being aligned already."), "busy")
    ranking = project.rankings.defer("curve").current()
    run = project.automatic_runs.create(scope=project.scope, min_words=project.min_words)
    run.job = enqueue_in_turn(
        project,
        "align",
        _("Align the rest"),
        run_id=run.pk,
        author_id=Annotator.objects.of(member).pk,
        semantic_model=ranking.semantic_model if ranking else "",
    )
    run.save(update_fields=["job"])
    return run


def align_project(claim: Claim, run_id: int, author_id: int, semantic_model: str) -> None:
    run = _run(run_id)
    # With no parts, this is a first attempt or one that begins again, so it learns from today's pairs.
    if not claim.job.parts.exists():
        materials, labels = _learn(claim, run, semantic_model)
        parts = _parts(materials)
        if len(parts) > 1:
            claim.report(_LEARNT, _("Aligning"))
            shared = {"run_id": run_id, "author_id": author_id, "semantic_model": semantic_model}
            claim.split("align-topics", [{"topic_ids": part, **shared} for part in parts])
            return
        _predict(claim, run, materials, labels, author_id, start=_LEARNT)
    with claim.publishing():
        run.published_at = timezone.now()
        run.save(update_fields=["published_at"])
        current = current_version(run.project)
        add_version(run, current.threshold if current else DEFAULT_THRESHOLD)


def align_topics(
    claim: Claim, run_id: int, topic_ids: list[int], author_id: int, semantic_model: str
) -> None:
    run = _run(run_id)
    _predict(claim, run, *_material_and_labels(run, semantic_model, topic_ids), author_id, start=0)


def _run(run_id: int) -> AutomaticRun:
    run = AutomaticRun.objects.select_related("project").filter(pk=run_id).first()
    if run is None:
        raise InputError(_("A later automatic alignment has taken this one's place."))
    return run


def _material_and_labels(
    run: AutomaticRun, semantic_model: str, topic_ids: list[int] | None = None
) -> tuple[Materials, Labels]:
    def pool_of(_number: int, topic: Topic) -> Pool:
        embeddings = embedder_for(semantic_model).embed(topic.texts) if semantic_model else None
        return build_pool(topic, run.scope, run.min_words, embeddings=embeddings)

    with snapshot():
        materials, results = (
            Materials(run.project, numbering_of(run.project, topic_ids), pool_of),
            learnt_from(run),
        )
        return materials, materials.labels(results.filter(outcome__in=(*POSITIVE, NOT)), results)


@single_threaded_algebra()
def _learn(claim: Claim, run: AutomaticRun, semantic_model: str) -> tuple[Materials, Labels]:
    progress = claim.reporter(0, _LEARNT, _("Learning from the settled pairs"))
    with claim.holding():
        # With the lock, a pair is completed wholly before this moment or wholly after it.
        lock_project(run.project_id)
        run.learnt_until = timezone.now()
        run.topics.all().delete()
    materials, labels = _material_and_labels(run, semantic_model)
    run.model = {
        "aligner": json.loads(learn(materials.corpus, labels, progress).to_json()),
        "semantic_model": PurePath(semantic_model).name,
        "other_models": aligner_inputs(run.project_id),
        "screening": materials.has_screened,
    }
    run.labels, run.segments = len(labels), materials.numbering.segments
    with claim.holding():
        run.save(update_fields=["learnt_until", "model", "labels", "segments"])
    return materials, labels


def _parts(materials: Materials) -> list[list[int]]:
    parts, room = list[list[int]](), 0
    for number, topic_id in enumerate(materials.numbering.topic_ids.tolist()):
        if room <= 0:
            parts.append([])
            room = SEGMENTS_IN_A_PART
        parts[-1].append(topic_id)
        room -= len(materials.numbering.segment_ids(number))
    return parts


@single_threaded_algebra()
def _predict(
    claim: Claim, run: AutomaticRun, materials: Materials, labels: Labels, author_id: int, start: float
) -> None:
    model, count = Model.from_json(json.dumps(run.model["aligner"])), materials.corpus.count
    progress = claim.reporter(start, 0.98, _("Aligning"))
    done, identical = list[TopicPredictions](), list[Pair]()
    for number, topic_id in enumerate(materials.numbering.topic_ids.tolist()):
        material, ids = materials.load(number), materials.numbering.segment_ids(number)
        links = align_topic(model, material, labels[labels.topic == number])
        # A label that is taken back must not live on as a prediction.
        own = np.flatnonzero(~links.labelled & ~are_identical(material.topic.texts, links.a, links.b))
        data = packed(ids[links.a[own]], ids[links.b[own]], links.probability[own])
        done.append(TopicPredictions(run=run, topic_id=topic_id, data=data))
        identical += identical_pairs(run.project, topic_id, material.topic, ids, material.pool.groups)
        if len(done) == _TOPICS_IN_A_WRITE or number == count - 1:
            accept_pairs(claim, run.project, identical, author_id)
            with claim.holding():
                # A part that was interrupted has stored some already.
                TopicPredictions.objects.bulk_create(done, ignore_conflicts=True)
            done, identical = [], []
        progress((number + 1) / count)
