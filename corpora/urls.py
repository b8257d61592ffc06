from django.urls import include, path

from corpora.views import documents, jobs, people, projects, uploads

_project = [
    path("settings/", projects.project_settings, name="project-settings"),
    path("documents/", documents.documents, name="documents"),
    path("documents/<int:document_id>/", documents.document, name="document"),
    path("uploads/", uploads.upload, name="upload"),
    path("uploads/paste/", uploads.paste, name="paste"),
    path("uploads/<int:upload_id>/", uploads.preview, name="preview"),
    path("uploads/<int:upload_id>/file/", uploads.preview_file, name="preview-file"),
    path("uploads/<int:upload_id>/confirm/", uploads.confirm, name="confirm-upload"),
    path("uploads/<int:upload_id>/discard/", uploads.discard, name="discard-upload"),
    path("people/", people.people, name="people"),
    path("people/<int:member_id>/", people.change_member, name="change-member"),
    path("people/<int:member_id>/remove/", people.remove_member, name="remove-member"),
    path("invitations/", people.invite, name="invite"),
    path("invitations/<int:invitation_id>/revoke/", people.revoke_invitation, name="revoke-invitation"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel_job, name="cancel-job"),
    path("jobs/<int:job_id>/retry/", jobs.retry_job, name="retry-job"),
]

urlpatterns = [
    path("projects/<int:project_id>/", include(_project)),
    path("join/<slug:token>/", people.join, name="join"),
]
