"""Taking a project file. It holds the votes on open pairs, so whoever takes it has seen them."""

import tempfile
from collections.abc import Iterator, Mapping
from typing import IO, Any

from django.utils.translation import gettext as _

from annotation.exports.options import Options
from annotation.models import Comparison
from common.chunks import pieces
from common.downloads import ZIP, Download, file_name
from common.errors import Refused
from common.transactions import snapshot
from corpora.models import Member, Project
from workspace.transfer.exposure import note_votes_seen
from workspace.transfer.layout import SUFFIX
from workspace.transfer.writing import project_file


def take_project(
    *, project: Project, taker: Member | None, options: Mapping[str, Any], confirmed: bool
) -> Download:
    """A lead who annotates has to confirm that they give up the open pairs."""
    pseudonyms = Options.read(options).names == "pseudonyms"
    if taker:
        _require_may_see(taker, confirmed=confirmed)
        # Before, so that the file says what its taker has seen; and after, for the votes cast meanwhile.
        note_votes_seen(taker)
    spool = tempfile.TemporaryFile()  # noqa: SIM115
    with snapshot():
        spool.writelines(project_file(project, pseudonyms=pseudonyms))
    if taker:
        note_votes_seen(taker)
    return Download(file_name(project.name, SUFFIX), ZIP, _sent(spool))


def _require_may_see(member: Member, *, confirmed: bool) -> None:
    if obstacle := obstacle_for(member):
        raise Refused(obstacle, "would_unblind")
    if member.annotates and not confirmed:
        message = _(
            "A project file shows the votes on open pairs. Confirm that you will never be asked those pairs, "
            "and that your own votes become final."
        )
        raise Refused(message, "not_confirmed")


def obstacle_for(member: Member) -> str:
    """Work side by side judges pairs that are not rows yet, so nothing could keep those from the taker."""
    others = Comparison.objects.filter(project=member.project).exclude(annotator__user=member.user)
    if member.annotates and others.exists():
        return _(
            "Others have compared documents side by side, and the file would show you their links. "
            "Ask an admin, or a lead who doesn't judge pairs, to take it."
        )
    return ""


def _sent(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from pieces(spool)
