import datetime
from dataclasses import asdict
from typing import Annotated, Any, TypedDict

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.exports.formats import FORMATS
from annotation.exports.options import CHOICES, HELP
from annotation.exports.releases import freezing
from annotation.exports.releases.changes import ReleaseChanges
from annotation.exports.releases.listing import changes_for, releases_of
from annotation.exports.releases.withdrawing import withdraw_release
from annotation.models import Release, ReleaseFile, Withdrawal
from common.api.describing import described
from common.downloads import attachment
from corpora.access import FileAPIView, LeadAPIView
from corpora.models import Member

MOST_NOTE_CHARACTERS = 5000


class ReleaseFileQuery(serializers.Serializer):
    confirm = serializers.BooleanField(
        default=False, help_text="With automatic links: a lead who judges gives up checking their precision."
    )


class ReleaseRequest(ReleaseFileQuery):
    name = serializers.CharField(max_length=40, help_text="Such as 1.0.")
    note = serializers.CharField(max_length=MOST_NOTE_CHARACTERS, allow_blank=True, default="")
    authors = serializers.CharField(
        max_length=MOST_NOTE_CHARACTERS,
        allow_blank=True,
        default="",
        help_text="For CITATION.cff, one on each line: “Family name, Given names”, or a team's name.",
    )
    text = serializers.ChoiceField(("unrestricted", "none"), default="unrestricted", help_text=HELP["text"])
    names = serializers.ChoiceField(CHOICES["names"], default="real", help_text=HELP["names"])
    automatic = serializers.ChoiceField(CHOICES["automatic"], default="none", help_text="The model's links.")


class ReleasedFile(TypedDict):
    id: int
    name: str
    size: int
    sha256: str
    withdrawn_at: datetime.datetime | None
    withdrawal: Annotated[Withdrawal | None, "Why it was withdrawn."]


class ReleaseReply(TypedDict):
    id: int
    name: str
    note: str
    authors: str
    options: dict[str, str]
    created_by: str
    frozen_at: datetime.datetime
    files: list[ReleasedFile]


class StartedRelease(TypedDict):
    id: int
    job: Annotated[int, "The release is listed once this is done."]


def start(member: Member, given: dict[str, Any]) -> Release:
    """From what `ReleaseRequest` has checked."""
    about = {name: given[name] for name in ("name", "note", "authors")}
    return freezing.start_release(member=member, options=given, confirmed=given["confirm"], **about)


def _shown(release: Release) -> dict[str, Any]:
    files = [
        {name: getattr(file, name) for name in ReleasedFile.__annotations__}
        | {"withdrawal": file.withdrawal or None}
        for file in release.files.all()
    ]
    stored = {
        name: getattr(release, name) for name in ("id", "name", "note", "authors", "options", "frozen_at")
    }
    return stored | {"created_by": release.created_by.name, "files": files}


class ReleasesView(LeadAPIView):
    @described(page_of=ReleaseReply)
    def get(self, request: Request, project_id: int) -> Response:
        """The releases with their files and checksums, the latest first."""
        return self.page(releases_of(self.member.project), lambda page: list(map(_shown, page)))

    @described(StartedRelease, body=ReleaseRequest, status=202)
    def post(self, request: Request, project_id: int) -> Response:
        """Freeze the results under a name. Makes your votes on complete pairs final."""
        release = start(self.member, self.body(ReleaseRequest))
        return Response({"id": release.pk, "job": release.job_id}, status=202)


class ReleaseChangesView(LeadAPIView):
    @described(ReleaseChanges)
    def get(self, request: Request, project_id: int, release_id: int) -> Response:
        """What has changed since. Makes your votes on complete pairs final."""
        release = get_object_or_404(releases_of(self.member.project), pk=release_id)
        return Response(asdict(changes_for(self.member, release)))


class WithdrawReleaseView(LeadAPIView):
    while_archived = True

    @described()
    def post(self, request: Request, project_id: int, release_id: int) -> Response:
        """Delete its files for good. Their names and checksums stay on record."""
        withdraw_release(release=get_object_or_404(releases_of(self.member.project), pk=release_id))
        return Response(status=204)


class ReleaseFileView(FileAPIView, LeadAPIView):
    @described(
        files=sorted({"text/plain", *(FORMATS[name].content_type for name in freezing.FORMATS)}),
        query=ReleaseFileQuery,
    )
    def get(self, request: Request, project_id: int, release_id: int, file_id: int) -> HttpResponseBase:
        """One file, as it was frozen. Makes your votes on complete pairs final."""
        file = get_object_or_404(
            ReleaseFile, release__in=releases_of(self.member.project), release=release_id, pk=file_id
        )
        confirmed = self.query(ReleaseFileQuery)["confirm"]
        return attachment(freezing.take_file(member=self.member, file=file, confirmed=confirmed))
