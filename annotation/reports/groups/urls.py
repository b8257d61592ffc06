from django.urls import path

from annotation.reports.groups import api, views

pages = [
    path("groups/", views.groups, name="groups"),
    path("groups/missing-links/", views.missing_links, name="missing-links"),
]
calls = [
    path("groups/", api.GroupsView.as_view(), name="api-groups"),
    path("groups/counts/", api.GroupCountsView.as_view(), name="api-group-counts"),
    path("groups/missing-links/", api.MissingLinksView.as_view(), name="api-missing-links"),
]
