from django.urls import path

from annotation.review import api, views
from annotation.review.disputes import api as disputes
from annotation.review.schemes import api as schemes
from annotation.review.schemes import views as scheme_pages
from annotation.review.screen import api as screen

pages = [
    path("review/", views.review, name="review"),
    path("review/stop/", views.stop, name="stop-review"),
    path("review/reviewers/<int:annotator_id>/set-aside/", views.set_aside, name="review-aside"),
    path("review/scheme/", scheme_pages.scheme, name="scheme"),
    path("review/scheme/<int:scheme_number>/", scheme_pages.download_scheme, name="scheme-file"),
    path("review/groups/", views.screen, name="review-groups"),
    path("review/figures/", views.figures, name="review-figures"),
    path("disputes/groups/", views.disputes, name="group-disputes"),
]
calls = [
    path("review/queue/", screen.ReviewQueueView.as_view(), name="api-review-queue"),
    path("review/answers/", screen.GroupAnswersView.as_view(), name="api-review-answers"),
    path("review/", api.ReviewView.as_view(), name="api-review"),
    path("review/stop/", api.StopReviewView.as_view(), name="api-stop-review"),
    path(
        "review/reviewers/<int:annotator_id>/set-aside/",
        api.ReviewAsideView.as_view(),
        name="api-review-aside",
    ),
    path("review/schemes/", schemes.SchemesView.as_view(), name="api-schemes"),
    path("review/schemes/starters/", schemes.StartersView.as_view(), name="api-starter-schemes"),
    path(
        "review/schemes/<int:scheme_number>/file/", schemes.SchemeFileView.as_view(), name="api-scheme-file"
    ),
    path("review/figures/", api.ReviewFiguresView.as_view(), name="api-review-figures"),
    path("review/results/", disputes.GroupResultsView.as_view(), name="api-review-results"),
    path("review/verdicts/", disputes.GroupVerdictsView.as_view(), name="api-group-verdicts"),
    path(
        "review/verdicts/<int:group_verdict_id>/undo/",
        disputes.UndoGroupVerdictView.as_view(),
        name="api-undo-group-verdict",
    ),
]
