"""The SVSM paper's way of choosing pairs, and where it doesn't fit a project."""

from django.utils.translation import gettext as _

from aligner.protocol import PAPER_MIN_WORDS, PAPER_THRESHOLD
from annotation.candidates.ranking.scoring import start_ranking
from annotation.models import Ranking
from corpora.counts import count_segments
from corpora.models import Project, Scope, Unit

# A few headlines and captions are short in any corpus.
_SHORT_SHARE_TO_WARN = 0.1


def start_paper_protocol(*, project: Project) -> Ranking:
    return start_ranking(
        project=project,
        method="svsm",
        scope=Scope.ALL,
        min_words=PAPER_MIN_WORDS,
        then_queue_above=PAPER_THRESHOLD,
    )


def protocol_warnings(project: Project) -> list[str]:
    warnings = []
    counts = count_segments(project, PAPER_MIN_WORDS)
    if project.unit == Unit.SENTENCE:
        warnings.append(
            _(
                "The protocol was made for paragraphs, and this project aligns sentences. On those, its word "
                "minimum and threshold can lose most of the alignments."
            )
        )
    if counts["short"] and counts["short"] >= _SHORT_SHARE_TO_WARN * counts["segments"]:
        message = _(
            "The word minimum leaves out %(share)s of your segments (%(short)s of %(all)s), and with them "
            "every alignment that they are in."
        )
        shown = {"short": f"{counts['short']:,}", "all": f"{counts['segments']:,}"}
        warnings.append(message % (shown | {"share": f"{counts['short'] / counts['segments']:.0%}"}))
    if len(project.sides) > 1:
        warnings.append(
            _(
                "Your documents have sides, which the protocol ignores: it also queues pairs within one "
                "document and within one side."
            )
        )
    return warnings
