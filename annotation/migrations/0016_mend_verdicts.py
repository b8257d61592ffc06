"""The first release did not mark the verdicts that each voter confirmed, and lowered the number of votes of
a decided pair when one of them was set aside."""

from django.db import migrations
from django.db.models import F


def mark_confirmed(apps, schema_editor):
    verdicts = apps.get_model("annotation", "Verdict")._base_manager
    posts = apps.get_model("annotation", "Post")._base_manager.filter(is_proposal=True).order_by("pk")
    joint = verdicts.filter(kind="joint", is_undo=False, pair__in=posts.values("pair")).exclude(label="")
    for verdict in list(joint.select_related("pair")):
        before = posts.filter(pair=verdict.pair_id, created_at__lte=verdict.created_at)
        proposed = dict(before.values_list("author", "label"))
        voters = {verdict.author_id, *(int(vote.partition(":")[0]) for vote in verdict.pair.ballot.split())}
        agreeing = {author for author, label in proposed.items() if label == verdict.label}
        if len(agreeing) > 1 and agreeing >= voters:
            verdicts.filter(pk=verdict.pk).update(confirmed=True)


def raise_votes_needed(apps, schema_editor):
    pairs = apps.get_model("annotation", "Pair")._base_manager
    decided = pairs.filter(settled_by__in=("adjudicated", "joint"), calibration=None)
    for decision in apps.get_model("annotation", "SetAside")._base_manager.all():
        lowered = decided.filter(
            pk__in=decision.votes.values("pair"), verdicts__created_at__lte=decision.created_at
        )
        lowered.filter(completed_at__lte=decision.created_at).update(votes_needed=F("votes_needed") + 1)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0015_taking_back")]

    operations = [
        migrations.RunPython(mark_confirmed, migrations.RunPython.noop),
        migrations.RunPython(raise_votes_needed, migrations.RunPython.noop),
    ]
