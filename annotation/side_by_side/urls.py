from django.urls import path

from annotation.side_by_side import api, listing_api, passage_views, views

_DOCUMENTS = "side-by-side/<int:document_id>/<int:other_id>/"

pages = [
    path("side-by-side/", views.comparisons, name="comparisons"),
    path("side-by-side/next/", views.next_comparison, name="next-comparison"),
    path(_DOCUMENTS, views.compare, name="compare"),
    path("search/", passage_views.search, name="search"),
    path("passages/<int:segment_id>/", passage_views.passage, name="passage"),
]

calls = [
    path(_DOCUMENTS, api.ComparisonView.as_view(), name="api-comparison"),
    path(_DOCUMENTS + "links/", api.LinksView.as_view(), name="api-links"),
    path(_DOCUMENTS + "choices/", api.ChoicesView.as_view(), name="api-choices"),
    path(_DOCUMENTS + "suggestions/", api.SuggestionsView.as_view(), name="api-suggestions"),
    path(_DOCUMENTS + "finish/", api.SubmitView.as_view(), name="api-finish"),
    path(_DOCUMENTS + "reopen/", api.ReopenView.as_view(), name="api-reopen"),
    path("side-by-side/", listing_api.ComparisonsView.as_view(), name="api-comparisons"),
    path("side-by-side/next/", listing_api.NextComparisonsView.as_view(), name="api-next-comparisons"),
    path("segments/<int:segment_id>/nearest/", listing_api.NearestView.as_view(), name="api-nearest"),
    path("proposed-pairs/", api.ProposalsView.as_view(), name="api-proposed-pairs"),
]
