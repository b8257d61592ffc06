from django.urls import include, path

from annotation import urls as annotation
from monalign.api import docs

urlpatterns = [
    path("", include(annotation.calls)),
    path("", docs.index, name="api-index"),
    path("docs/", docs.docs, name="api-docs"),
    path("schema/", docs.schema, name="api-schema"),
    path("", include("accounts.api.urls")),
    path("", include("corpora.api.urls")),
    path("", include("workspace.api.urls")),
    path("", include("summarizer.api.urls")),
]
