"""Taking a project file. It holds the votes on open pairs, so whoever takes it has seen them."""

from collections.abc import Iterator, Mapping
from typing import IO, Any

from django.utils.translation import gettext as _

from annotation.core.predictions import warning
from annotation.exports.options import Options
from common.chunks import pieces
from common.downloads import ZIP, Download, file_name
from common.errors import Refused
from common.scratch import scratch_file
from common.transactions import snapshot
from corpora.models import Member, Project
from workspace.transfer.exposure import holds_predictions, note_votes_seen
from workspace.transfer.layout import SUFFIX
from workspace.transfer.writing import project_file


def take_project(
    *, project: Project, taker: Member | None, options: Mapping[str, Any], confirmed: bool
) -> Download:
    """A lead who annotates has to confirm that they give up the open pairs."""
    given = Options.read(options, ["names"], pairs="", text="all")
    if taker:
        if taker.annotates and not confirmed:
            message = _(
                "A project file shows the votes on open pairs, and the others' links side by side. Confirm "
                "that you will never be asked those pairs or documents, and that your own votes become final."
            )
            message += f" {warning()}" if holds_predictions(project) else ""
            raise Refused(message, "not_confirmed")
        # Before, so that the file says what its taker has seen; and after, for the votes cast meanwhile.
        note_votes_seen(taker)
    spool = scratch_file()
    with snapshot():
        spool.writelines(project_file(project, pseudonyms=given.names == "pseudonyms"))
    if taker:
        note_votes_seen(taker)
    return Download(file_name(project.name, SUFFIX), ZIP, _sent(spool), given.warnings(options, "project"))


def _sent(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        yield from pieces(spool)
