"""Making a release, and giving out its files."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import IO, Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.core.results import open_answers
from annotation.exports import formats
from annotation.exports.contents import Contents
from annotation.exports.options import Options
from annotation.exports.releases.changes import record_state
from annotation.exports.releases.citation import citation
from annotation.exports.releases.exposure import note_release_seen
from annotation.exports.releases.withdrawing import withdraw_restricted
from annotation.models import Annotator, Release, ReleaseChunk, ReleaseFile, ReviewedGroup
from annotation.review.regrouping import catch_up
from common.chunks import pieces
from common.downloads import Download, file_name
from common.errors import InputError, Refused
from common.scratch import scratch_file
from common.transactions import snapshot
from corpora.models import Member
from corpora.projects import enqueue_in_turn, lock_project
from jobs.claims import Claim

JOB_KIND = "release"
TAKES = ("text", "names", "automatic")
# A format that has nothing to give, such as `review` in a project that doesn't review, is left out.
FORMATS = ("archive", "tsv", "seq2seq", "review")
_NAME = re.compile(r"\w[\w.+ -]*")


@dataclass(frozen=True)
class _Made:
    name: str
    spool: IO[bytes]
    size: int
    sha256: str
    documents: list[int]


@transaction.atomic
def start_release(
    *,
    member: Member,
    name: str,
    note: str = "",
    authors: str = "",
    options: Mapping[str, Any],
    confirmed: bool = False,
) -> Release:
    """It counts as fetching the results. `confirmed` heeds the warning before automatic links."""
    project = member.project
    if not _NAME.fullmatch(name):
        raise InputError(_("A release's name has letters, digits, dots and hyphens, such as 1.0."))
    given = formats.effective(project, Options.read(options, TAKES))
    if given.text == "all":
        raise InputError(_("A release never holds the text of a document that is not to be passed on."))
    lock_project(project.pk)
    if project.jobs.active().filter(kind=JOB_KIND).exists():
        raise Refused(_("A release is being made. Wait for it, or cancel it."), "busy")
    if project.releases.filter(name__iexact=name).exclude(frozen_at=None).exists():
        raise Refused(
            _("There is a release called %s already, and it never changes. Choose another name.") % name,
            "name_taken",
        )
    if (
        not formats.results_for(project, member, given, confirmed).aligned().exists()
        and given.automatic == "none"
    ):
        raise Refused(
            _("No pair is settled as aligned yet, so there is nothing to release."), "no_alignments"
        )
    project.releases.filter(frozen_at=None).delete()
    chosen = {each: getattr(given, each) for each in TAKES}
    release = project.releases.create(
        name=name, note=note, authors=authors, options=chosen, created_by=Annotator.objects.of(member)
    )
    release.job = enqueue_in_turn(project, JOB_KIND, _("Make the release %s") % name, release_id=release.pk)
    release.save(update_fields=["job"])
    return release


def freeze(claim: Claim, release_id: int) -> None:
    release = Release.objects.select_related("project").filter(pk=release_id, frozen_at=None).first()
    if release is None:
        raise InputError(_("Another release has taken this one's place."))
    catch_up(release.project)
    with ExitStack() as spools:
        with snapshot():
            release.frozen_at = timezone.now()
            made = [_spooled(spools.enter_context(scratch_file()), *each) for each in _files(claim, release)]
            record_state(release)
        sums = "".join(f"{each.sha256}  {each.name}\n" for each in made)
        made.append(
            _spooled(spools.enter_context(scratch_file()), "SHA256SUMS", iter([sums.encode()]), set())
        )
        claim.report(0.8, _("Storing the files"))
        with claim.holding():
            release.files.all().delete()
        for each in made:
            _store(claim, release, each)
    with claim.publishing():
        lock_project(release.project_id)
        release.save()
        # A document may have been marked while the files were made.
        withdraw_restricted(release.project_id)


def _files(claim: Claim, release: Release) -> Iterator[tuple[str, Iterator[bytes], set[int]]]:
    """Each one's name and content, and the documents whose text it holds, which are known once it is read."""
    project, stem = (
        release.project,
        f"{file_name(release.project.name, '')[:50]}-{release.name.replace(' ', '-')}",
    )
    reviewed = ReviewedGroup.objects.of(project).complete()
    for place, name in enumerate(FORMATS):
        claim.report(0.8 * place / len(FORMATS), _("Writing the files"))
        chosen = formats.FORMATS[name]
        options = replace(chosen.options({}), **release.options)
        # Its readers include those who review, so it holds no answer on a group that may be asked again.
        contents = Contents(project, project.pairs.complete(), options, reviewed=reviewed, is_public=True)
        try:
            chosen.check(Contents(project, contents.results, options, reviewed=reviewed))
        except Refused:
            continue
        yield stem + chosen.suffix, chosen.write(contents), contents.quoted
    yield "CITATION.cff", iter([citation(release).encode()]), set()


def _spooled(spool: IO[bytes], name: str, content: Iterator[bytes], documents: set[int]) -> _Made:
    digest = hashlib.sha256()
    for piece in content:
        digest.update(piece)
        spool.write(piece)
    return _Made(name, spool, spool.tell(), digest.hexdigest(), sorted(documents))


def _store(claim: Claim, release: Release, made: _Made) -> None:
    with claim.holding():
        file = release.files.create(
            name=made.name, size=made.size, sha256=made.sha256, documents=made.documents
        )
    made.spool.seek(0)
    for piece in pieces(made.spool):
        with claim.holding():
            file.chunks.create(data=piece)


def take_file(*, member: Member, file: ReleaseFile, confirmed: bool = False) -> Download:
    """It counts as fetching the results, and the predictions too if the release holds automatic links."""
    if file.withdrawn_at:
        raise Refused(_("This file has been withdrawn. %s") % file.get_withdrawal_display(), "withdrawn")
    formats.results_for(
        member.project, member, Options(automatic=file.release.options["automatic"]), confirmed
    )
    open_answers(member)
    note_release_seen(Annotator.objects.of(member), file.release)
    kinds = {each.suffix: each.content_type for each in formats.FORMATS.values()}
    kind = next(
        (kinds[suffix] for suffix in kinds if file.name.endswith(suffix)), "text/plain; charset=utf-8"
    )
    return Download(file.name, kind, _content(file))


def _content(file: ReleaseFile) -> Iterator[bytes]:
    """It is whole, even if the file is withdrawn meanwhile."""
    with snapshot():
        yield from map(
            bytes,
            ReleaseChunk.objects.filter(file=file).order_by("pk").values_list("data", flat=True).iterator(4),
        )
