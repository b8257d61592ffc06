"""The jobs that this app runs."""

from annotation.candidates.automatic import aligning, goal
from annotation.candidates.imports import importing
from annotation.candidates.imports.options import KINDS
from annotation.candidates.predictions import importing as predictions
from annotation.candidates.predictions import queueing
from annotation.candidates.ranking import filling, learning, leftovers, scoring
from annotation.exports.releases import freezing
from annotation.reports.precision import checks
from annotation.reports.recall import audits, method_comparisons
from annotation.reports.recall.check import drawing
from annotation.reports.recall.running import estimating, refreshing
from annotation.review import choosing
from annotation.screening import listing
from common.errors import InputError
from corpora.models import UploadKind
from corpora.uploads.lifecycle import JOBS_BY_UPLOAD_KIND
from jobs.registry import CHORES, Urgency, register

register("rank", scoring.rank_project, explained=(InputError,), replaces=True)
register("rank-topics", scoring.rank_topics, explained=(InputError,))
register("preview-earlier-work", importing.preview_work, explained=(InputError,))
register("earlier-work", importing.import_work, explained=(InputError,))
JOBS_BY_UPLOAD_KIND.update(dict.fromkeys(KINDS, ("preview-earlier-work", "earlier-work")))
register("preview-predictions", predictions.preview_predictions, explained=(InputError,))
register("predictions", predictions.import_predictions, explained=(InputError,))
JOBS_BY_UPLOAD_KIND[UploadKind.PREDICTIONS] = ("preview-predictions", "predictions")
register("rank-by-predictions", queueing.rank_by_predictions, explained=(InputError,), replaces=True)
register("fill", filling.fill_queue, explained=(InputError,), urgency=Urgency.HIGH)
register("refit", learning.refit, explained=(InputError,), urgency=Urgency.HIGH)
register("goal", goal.plan_queue, explained=(InputError,), urgency=Urgency.HIGH, replaces=True)
register("align", aligning.align_project, explained=(InputError,), replaces=True)
register("align-topics", aligning.align_topics, explained=(InputError,))
register(listing.JOB_KIND, listing.list_pairs, explained=(InputError,), urgency=Urgency.HIGH)
register(
    choosing.JOB_KIND, choosing.choose_groups, explained=(InputError,), urgency=Urgency.HIGH, replaces=True
)
register(freezing.JOB_KIND, freezing.freeze, explained=(InputError,))
register("audit", audits.draw, explained=(InputError,), replaces=True)
register(checks.JOB_KIND, checks.draw, explained=(InputError,), replaces=True)
register(drawing.JOB_KIND, drawing.draw, explained=(InputError,), replaces=True)
register(
    refreshing.JOB_KIND,
    estimating.estimate_recall,
    explained=(InputError,),
    urgency=Urgency.LOW,
    replaces=True,
)
register("pilot", method_comparisons.compare_methods, explained=(InputError,), replaces=True)
CHORES.append(leftovers.clear_unused_candidates)
