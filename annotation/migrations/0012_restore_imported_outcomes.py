from collections import defaultdict

from django.db import migrations, models


def number(apps, schema_editor):
    """Until now the ids counted up."""
    apps.get_model("annotation", "Pair")._base_manager.update(serial=models.F("pk"))


def restore(apps, schema_editor):
    """A surplus side-by-side vote could turn a pair that imported votes had settled into a dispute."""
    pairs = apps.get_model("annotation", "Pair")._base_manager
    votes = apps.get_model("annotation", "Vote")._base_manager
    suspects = pairs.filter(votes_needed=0, outcome="disputed", verdicts=None)
    given = defaultdict(dict)
    imported = votes.filter(pair__in=suspects, standing="imported").order_by("pk")
    for pair_id, author_id, label in imported.values_list("pair", "author", "label"):
        given[pair_id][author_id] = label
    for pair_id, by_author in given.items():
        label, *others = set(by_author.values())
        if not others and label != "unsure":
            pairs.filter(pk=pair_id).update(outcome=label, settled_by="imported")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0011_queue_without_holder")]

    operations = [migrations.RunPython(step, migrations.RunPython.noop) for step in (number, restore)]
