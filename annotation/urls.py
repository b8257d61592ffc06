"""Each feature lists its own `pages` and API `calls`, all under a project's address."""

from django.urls import include, path

from annotation.candidates.automatic import urls as goal
from annotation.candidates.imports import urls as imports
from annotation.candidates.predictions import urls as predictions
from annotation.candidates.ranking import urls as ranking
from annotation.disputes import urls as disputes
from annotation.exports import urls as exports
from annotation.exports.releases import urls as releases
from annotation.judging import urls as judging
from annotation.reports.agreement import urls as agreement
from annotation.reports.automatic import urls as automatic
from annotation.reports.groups import urls as groups
from annotation.reports.own_models import urls as own_models
from annotation.reports.precision import urls as precision
from annotation.reports.recall import urls as recall
from annotation.reports.recall.check import urls as recall_checks
from annotation.reports.screening import urls as screenings
from annotation.reports.statistics import urls as statistics
from annotation.review import urls as review
from annotation.screening import urls as screening
from annotation.side_by_side import urls as side_by_side
from annotation.team.calibration import urls as calibration
from annotation.team.guidelines import urls as guidelines
from annotation.team.planning import urls as planning
from annotation.team.resegmenting import urls as resegmenting

# Addresses are tried in order, and most requests are votes.
_FEATURES = (
    judging,
    screening,
    review,
    side_by_side,
    disputes,
    ranking,
    goal,
    automatic,
    imports,
    predictions,
    own_models,
    agreement,
    screenings,
    recall,
    recall_checks,
    precision,
    groups,
    statistics,
    calibration,
    guidelines,
    planning,
    resegmenting,
    exports,
    releases,
)
_PROJECT = "projects/<int:project_id>/"

pages = [path(_PROJECT, include([page for feature in _FEATURES for page in feature.pages]))]
calls = [path(_PROJECT, include([call for feature in _FEATURES for call in feature.calls]))]
