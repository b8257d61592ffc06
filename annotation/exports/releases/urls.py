from django.urls import path

from annotation.exports.releases import api, views

pages = [
    path("releases/", views.releases, name="releases"),
    path("releases/<int:release_id>/files/<int:file_id>/", views.download, name="release-file"),
    path("releases/<int:release_id>/withdraw/", views.withdraw, name="withdraw-release"),
]
calls = [
    path("releases/", api.ReleasesView.as_view(), name="api-releases"),
    path("releases/<int:release_id>/changes/", api.ReleaseChangesView.as_view(), name="api-release-changes"),
    path(
        "releases/<int:release_id>/files/<int:file_id>/",
        api.ReleaseFileView.as_view(),
        name="api-release-file",
    ),
    path(
        "releases/<int:release_id>/withdraw/", api.WithdrawReleaseView.as_view(), name="api-withdraw-release"
    ),
]
