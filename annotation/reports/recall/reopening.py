"""An audit's pool is what was open when it was drawn, so a pair that reopens later stays outside it."""

from typing import Any

from django.dispatch import receiver

from annotation.core.settling import reopening
from annotation.models import Audit, PairQuerySet


@receiver(reopening)
def keep_out_of_audits(project_id: int, pairs: PairQuerySet, **_signal: Any) -> None:
    for audit in Audit.objects.filter(project=project_id, drawn_at__isnull=False):
        audit.reopened.add(*pairs.filter(completed_at__lte=audit.drawn_at).values_list("pk", flat=True))
