from django.urls import include, path

from annotation.api import (
    calibration,
    candidates,
    exports,
    guidelines,
    history,
    judging,
    recall,
    results,
    segments,
)
from annotation.imports import urls as imports
from annotation.sidebyside import urls as side_by_side

_project = [
    # Addresses are tried in order, and these make up most requests.
    path("votes/", judging.VotesView.as_view(), name="api-votes"),
    path("queue/", judging.QueueView.as_view(), name="api-queue"),
    path("neighbours/", segments.NeighboursView.as_view(), name="api-neighbours"),
    *imports.calls,
    *side_by_side.calls,
    path("candidates/", candidates.CandidatesView.as_view(), name="api-candidates"),
    path("rankings/", candidates.RankingsView.as_view(), name="api-rankings"),
    path("rankings/paper/", candidates.PaperProtocolView.as_view(), name="api-paper-protocol"),
    path("rankings/<int:ranking_id>/", candidates.RankingView.as_view(), name="api-ranking"),
    path("selections/", candidates.SelectionsView.as_view(), name="api-selections"),
    path("selections/withdraw/", candidates.WithdrawView.as_view(), name="api-withdraw"),
    path("selections/<int:selection_id>/", candidates.SelectionView.as_view(), name="api-selection"),
    path("yield/", recall.YieldView.as_view(), name="api-yield"),
    path("audits/", recall.AuditsView.as_view(), name="api-audits"),
    path("audits/costs/", recall.AuditCostsView.as_view(), name="api-audit-costs"),
    path("audits/<int:audit_id>/", recall.AuditView.as_view(), name="api-audit"),
    path("pilots/", recall.PilotsView.as_view(), name="api-pilots"),
    path("pilots/<int:pilot_id>/", recall.PilotView.as_view(), name="api-pilot"),
    path("queue/put-off/", judging.PutOffView.as_view(), name="api-put-off"),
    path("votes/surplus/", judging.SurplusView.as_view(), name="api-surplus"),
    path("results/", results.ResultsView.as_view(), name="api-results"),
    path("verdicts/", results.VerdictsView.as_view(), name="api-verdicts"),
    path("verdicts/<int:verdict_id>/undo/", results.UndoVerdictView.as_view(), name="api-undo-verdict"),
    path("pairs/<int:pair_id>/discussion/", results.DiscussionView.as_view(), name="api-discussion"),
    path("pairs/<int:pair_id>/proposal/", results.ProposalView.as_view(), name="api-propose-label"),
    path("history/", history.HistoryView.as_view(), name="api-history"),
    path("flags/", segments.FlagsView.as_view(), name="api-flags"),
    path("segments/<int:segment_id>/flag/", segments.FlagView.as_view(), name="api-flag"),
    path("segments/<int:segment_id>/recut/", segments.RecutView.as_view(), name="api-recut"),
    path("guidelines/", guidelines.GuidelinesView.as_view(), name="api-guidelines"),
    path("guidelines/read/", guidelines.ReadView.as_view(), name="api-guidelines-read"),
    path("guidelines/examples/", guidelines.ExamplesView.as_view(), name="api-examples"),
    path("guidelines/examples/<int:example_id>/unpin/", guidelines.UnpinView.as_view(), name="api-unpin"),
    path("labels/", guidelines.LabelsView.as_view(), name="api-labels"),
    path("calibration/", calibration.RoundsView.as_view(), name="api-rounds"),
    path("calibration/<int:round_id>/", calibration.RoundView.as_view(), name="api-round"),
    path("calibration/<int:round_id>/close/", calibration.CloseRoundView.as_view(), name="api-close-round"),
    path("agreement/", results.AgreementView.as_view(), name="api-agreement"),
    path("exports/", exports.ExportsView.as_view(), name="api-exports"),
    path("exports/<slug:name>/", exports.ExportView.as_view(), name="api-export"),
    path("restricted-documents/", exports.RestrictedView.as_view(), name="api-restricted"),
]

urlpatterns = [path("projects/<int:project_id>/", include(_project))]
